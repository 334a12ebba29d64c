"""What a grade is to count, given a ledger's holdings: its own items, or a file's.

A decision holds for the items that had its ids at the time, and for what replaces them. Within one grade, an
overrule holds in every claim that has both ids.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import product
from typing import Any

from firsthand.columns import folded, only
from firsthand.commands.grade.rule.redaction import redacted_items
from firsthand.ledger.history.entries import (
    Holdings,
    address_key,
    as_items,
    as_overrule,
    derived_ids,
    is_same_item,
    mark,
    marked_id,
    payloads,
)
from firsthand.ledger.history.events import Event
from firsthand.model import Items, Overrule


@dataclass(frozen=True, slots=True)
class Standing:
    """The items that stand, the overrules in force, and the ids of the items that were left out."""

    items: Items
    overrules: tuple[Overrule, ...]
    retracted: tuple[str, ...]
    warnings: tuple[str, ...]
    left_out: Items  # the retracted items themselves


def own_standing(held: Holdings) -> Standing:
    """The ledger's own items, in order of claim and id."""
    events = list(held.items.values())
    items = as_items(events)
    gone = _at_retracted_addresses(held, items)
    retracted = sorted([*(name for _, name in held.retracted), *(items.id[row] for row in gone)])
    overrules = _translated(held, items, [(items, dict(enumerate(items.id)))])
    left_out = as_items([*held.retracted.values(), *(events[row] for row in sorted(gone))])
    return Standing(_without(items, gone), overrules, tuple(retracted), postdated(events), left_out)


def address_standing(held: Holdings, no_items: Items) -> Standing:
    """Every overrule as it was made, and every retracted address."""
    addresses = tuple(sorted(held.retracted_addresses()))
    return Standing(no_items, tuple(map(as_overrule, held.overrules)), addresses, (), no_items)


def file_standing(held: Holdings, items: Items) -> Standing:
    """A file's items less the retracted, with the overrules under the file's own ids.

    The ledger holds an item redacted or, if an earlier release wrote it, as given. Both are looked for.
    """
    clean = redacted_items(items)
    gone = _at_retracted_addresses(held, items)
    known: list[tuple[Items, dict[int, str]]] = []
    doubted: list[list[str]] = []
    for spelt in [items] if clean is items else [items, clean]:
        names, strangers = _ledger_names(held, spelt)
        gone |= _retracted_rows(held, spelt, names)
        known.append((spelt, names))
        doubted.append(strangers)
    warnings = tuple(
        f"the ledger's item {name!r} is not {'row' if name.isdecimal() else 'item'} {name} of this input, "
        "so nothing recorded of it was applied"
        for name in doubted[0]
        if len(doubted) == 1 or name in doubted[1]
    )
    retracted, overrules = tuple(sorted(items.id[row] for row in gone)), _translated(held, items, known)
    return Standing(_without(items, gone), overrules, retracted, warnings, only(items, sorted(gone)))


def _retracted_rows(held: Holdings, items: Items, names: Mapping[int, str]) -> set[int]:
    standing = {name for _, name in held.items}
    # Under another grouping the claims differ, so an item that stands nowhere is known by its content.
    nowhere = {
        (name, mark(event.payload)) for (_, name), event in held.retracted.items() if name not in standing
    }
    return {
        row
        for row, name in names.items()
        if (folded(items.claim[row]), name) in held.retracted
        or (name, mark(_payload_at(items, row))) in nowhere
    }


def postdated(events: Iterable[Event]) -> tuple[str, ...]:
    """A warning of items that claim a time after the ledger received them."""
    late = [
        event.name
        for event in events
        if "time" in event.payload
        and event.payload["time"] > datetime.fromisoformat(event.received).timestamp()
    ]
    more = f" and {len(late) - 1:,} more" if len(late) > 1 else ""
    return (f"item {late[0]!r}{more}: dated later than the ledger received it",) if late else ()


def _without(items: Items, gone: set[int]) -> Items:
    return only(items, [row for row in range(len(items)) if row not in gone]) if gone else items


def _payload_at(items: Items, row: int) -> dict[str, Any]:
    return next(payloads(Items.of([items[row]])))


def _is_among(events: Iterable[Event], items: Items, row: int) -> bool:
    payload = _payload_at(items, row)
    return any(is_same_item(event, items.claim[row], payload) for event in events)


def _ledger_names(held: Holdings, items: Items) -> tuple[dict[int, str], list[str]]:
    """The ledger's id for each row that it knows; and the ids that only look like those of its items."""
    marks: dict[str, set[str]] = defaultdict(set)
    for (_, name), event in (held.items | held.retracted).items():
        marks[name].add(mark(event.payload))
    numbered = (row for row, name in enumerate(items.id) if name == str(row + 1))
    derived = derived_ids(items, numbered if marks else ())
    shared = {name.rpartition("@")[0] for name in marks}
    names, strangers = {}, []
    for row, name in enumerate(items.id):
        if derived.get(row) in marks:
            names[row] = derived[row]
        elif name in shared and (marked := marked_id(name, _payload_at(items, row))) in marks:
            names[row] = marked
        elif name not in marks:
            continue
        elif row in derived and mark(_payload_at(items, row)) not in marks[name]:
            strangers.append(name)
        elif _is_among(held.asserted[name], items, row):
            names[row] = name
        elif any(event.key[0] == folded(items.claim[row]) for event in held.asserted[name]):
            strangers.append(name)
    return names, strangers


def _at_retracted_addresses(held: Holdings, items: Items) -> set[int]:
    keys = {address_key(event.payload["address"]) for event in held.addresses} - {None}
    return {row for row, url in enumerate(items.url if keys else ()) if url and address_key(url) in keys}


def _translated(
    held: Holdings, items: Items, known: Iterable[tuple[Items, Mapping[int, str]]]
) -> tuple[Overrule, ...]:
    """The overrules that bear on these items. An address stands for the items that have it.

    `known` has each spelling of the items, with the ledger's id for the rows that it knows in that spelling.
    """
    ends = {event.payload[end] for event in held.overrules for end in "ab"}
    rows: dict[str, list[tuple[Items, int]]] = defaultdict(list)
    for spelt, names in known:
        for row, name in names.items():
            if name in ends:
                rows[name].append((spelt, row))
    keys = {end: key for end in ends if (key := address_key(end))}
    at: dict[str | None, set[str]] = defaultdict(set)
    for item_id, url in zip(items.id, items.url, strict=True) if keys else ():
        at[address_key(url or item_id)].add(item_id)

    def ids(ruling: Event, end: str) -> list[str]:
        name = ruling.payload[end]
        ruled = held.ruled_on(ruling, name)
        found = {items.id[row] for spelt, row in rows[name] if _is_among(ruled, spelt, row)}
        return sorted(found or (at[keys[name]] if name in keys else ()))

    return tuple(
        replace(as_overrule(ruling), a=a, b=b)
        for ruling in held.overrules
        for a, b in product(ids(ruling, "a"), ids(ruling, "b"))
    )
