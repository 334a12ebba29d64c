"""Items as rows for the `origins` reference, which takes its source and party keys ready-made."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from datetime import UTC, datetime

import numpy as np

from firsthand.commands.grade.rule.backing import quotation_keys
from firsthand.commands.grade.rule.basis import MOST_ON_ONE_SUBJECT, Bases, declared_footings
from firsthand.commands.grade.rule.compared_text import compared_text
from firsthand.commands.grade.rule.relevance import is_stated, telling_sentences
from firsthand.commands.grade.rule.rings import RingVoice, ring_entries
from firsthand.commands.grade.rule.same_works import one_key_each
from firsthand.commands.grade.rule.versions import RuleVersion
from firsthand.compat.spotcheck.order import Row
from firsthand.model import Item, Items, Stance
from firsthand.sources.accounts import authors_and_publisher, credited_handles
from firsthand.sources.keys import source_key
from firsthand.sources.parties import credits_by_label, own_credits, party_keys, publisher_key
from firsthand.sources.scanning import mentions
from firsthand.text.parties import name_keys


def keyed_rows(items: Items, rule: RuleVersion, rings: Iterable[RingVoice] = ()) -> list[Row]:
    """Each item's fields that are not blank, and under "keys" what the real rule reads out of them.

    `is` holds the work that the row is, and `cites`, `handles` and `credits` the works, @handles and
    originators that it names. `credited_as` holds the credited originators that are its own author, publisher
    or site. `authors`, `publishers` and `funders` are the parties behind it.
    """
    listed = [items[row] for row in range(len(items))]
    named = [mentions(compared_text(item.content, item.title)) for item in listed]
    credited = credits_by_label(key for found in named for key in found.credits)
    in_rings = ring_entries(items.author, items.claim, rings)
    sides = [(item.claim, item.stance or Stance.FOR) for item in listed]
    texts = [compared_text(item.content, item.title) for item in listed]
    same = one_key_each(zip(sides, texts, strict=True)) if rule.joins_references else {}
    rows = []
    for row, (item, found) in enumerate(zip(listed, named, strict=True)):
        authors, publisher = party_keys(item.author), publisher_key(item.publisher, item.url)
        handles = found.handles
        if rule.reads_accounts:
            authors, publisher = authors_and_publisher(item.author, item.publisher, item.url)
            handles = credited_handles(compared_text(item.content, item.title), handles)
        site = publisher_key("", item.url) if item.publisher else None
        parties = filter(None, (*authors, publisher, site))
        own = source_key(item.url) or ""
        keys = {
            "is": [same.get((sides[row], own), own)],
            "cites": {same.get((sides[row], key), key) for key in found.works},
            "handles": handles,
            "credits": found.credits,
            "credited_as": {key for party in parties for key in own_credits(party, credited)},
            "rings": {key for holder, key in in_rings if holder == row},
            "authors": authors,
            "publishers": [publisher],
            "funders": party_keys(item.funder),
        }
        held = {name: sorted(filter(None, each)) for name, each in keys.items() if any(each)}
        rows.append({**_fields(item), "keys": held})
    if rule.needs_basis:
        bases = Bases(items, np.zeros(len(items), np.int64), declared_footings(items))
        for row, fields in enumerate(rows):
            fields["shows"] = _shown(bases, row)
        in_a_pile = Bases(items, bases.side, bases.declared, mixed={0})
        for row, fields in enumerate(rows if len(rows) > MOST_ON_ONE_SUBJECT else ()):
            fields["shows_in_a_pile"] = _shown(in_a_pile, row)
    return rows


def _shown(bases: Bases, row: int) -> Row:
    """What the real rule reads of one row alone.

    `backing` holds its credits and own evidence (`grounds`), each with its weight and words, and its
    quotations. `names` says whose story it is, and `signed` is the name in its dateline. `basis`, `source`
    and `declared` give its basis, where the input declares one or the row is the work itself. `speaks` is
    whether it can speak for its group, and `claim_is_stated` whether its claim is more than a label. Names
    and quotations are matched by `name_keys` and `quotation_keys`.
    """
    group, declared = bases.alone(row), row in bases.declared
    item = bases.items[row]
    names = [*group.names, *(name for each in group.backing.grounds for name in (*each.chain, *each.also))]
    read = {
        "backing": json.loads(json.dumps(asdict(group.backing))),
        "names": list(group.names),
        "signed": group.signed,
        "basis": group.given and str(group.given.basis),
        "source": group.given and group.given.source,
        "declared": declared,
        "speaks": declared or bool(bases.backings[row].grounds or bases.backings[row].quotations),
        "telling": telling_sentences(compared_text(item.content, item.title), item.claim),
        "claim_is_stated": is_stated(bases.items.claim[row]),
        "name_keys": {name: list(map(sorted, name_keys(name))) for name in names},
        "quotation_keys": {each: quotation_keys(each) for each in group.backing.quotations},
    }
    return {name: value for name, value in read.items() if value}


def _fields(item: Item) -> Row:
    time = None if item.time is None else datetime.fromtimestamp(item.time, UTC).isoformat()
    return {name: str(value) for name, value in {**asdict(item), "time": time}.items() if value}
