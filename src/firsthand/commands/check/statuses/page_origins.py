"""Puts cited pages to the `origins` rule.

An origin belongs to a claim and a page together: what a page is and copies holds for every claim, but
whom it relays is read from the passage that supports this one.

A page is tied to another only by what holds for every claim that it supports.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import numpy as np

from firsthand.commands.check.statuses.attribution import (
    address_key,
    hides_its_source,
    owner_names,
    private_site,
    speakers,
    squash,
    work_key,
)
from firsthand.commands.check.statuses.evidence import (
    LATEST_STATUSES,
    Evidence,
    MeaningComparison,
    Opened,
    PageTie,
    Reading,
)
from firsthand.commands.check.statuses.own_pages import is_own_page
from firsthand.commands.check.statuses.readings import with_sign_offs
from firsthand.commands.grade.result import Particulars, claim_grades
from firsthand.commands.grade.rule import origins as rule
from firsthand.commands.grade.rule.backing import Backing, Ground, How
from firsthand.commands.grade.rule.basis import Bases
from firsthand.commands.grade.rule.crediting import is_one_of
from firsthand.commands.grade.rule.declared import Entry
from firsthand.commands.grade.rule.grading import overruled
from firsthand.commands.grade.rule.rewriting import (
    LoadEncoder,
    compare_meaning,
    possible_rewrites,
    with_rewrites,
)
from firsthand.commands.grade.rule.tracing import NOBODY, Ints, NewLink, Tracing, with_links
from firsthand.commands.grade.rule.versions import MeaningBudget, RuleVersion
from firsthand.matching.overlap import shared_words
from firsthand.model import Details, Flag, Item, Items, Link, LinkKind, Origin, Overrule, no_progress
from firsthand.pages.page import GIVEN, Page
from firsthand.sources.parties import publisher_key
from firsthand.sources.scanning import mentions

MIN_OTHER_WORDS = 12
_MOST_ASKED = 50  # pages of one origin, for whether a credit names one of them
Traced = tuple[tuple[Origin, ...], tuple[Link, ...]]


@dataclass(frozen=True, slots=True)
class CitedPage:
    """A page, with its passage for the claim at hand and that passage's links."""

    address: str
    opened: Opened
    passage: str = ""
    links: tuple[str, ...] = ()
    claim: str = ""
    backing: Backing = field(default_factory=Backing)
    relayed: frozenset[str] = frozenset()  # whose word it passes on, under version 1


def voice_of(
    claim: str, read: Reading, opened: Opened, version: RuleVersion = LATEST_STATUSES.origins
) -> CitedPage:
    voice = CitedPage(
        read.address, opened, read.context, (*read.links, *read.nearby_links), claim, read.backing
    )
    return voice if version.needs_basis else replace(voice, relayed=frozenset(speakers(read.context)))


def own_keys(page: Page) -> list[str]:
    """The keys of the work that a page is, the best first."""
    reached = None if hides_its_source(page) else address_key(page.final_url or page.url)
    keys = (work_key(page.doi), reached, work_key(page.url), work_key(page.canonical))
    return list(dict.fromkeys(filter(None, keys)))


def trace_voices(
    groups: Sequence[Sequence[CitedPage]],
    overrules: Sequence[Overrule] = (),
    version: RuleVersion = LATEST_STATUSES.origins,
    ties: Mapping[int, Sequence[PageTie]] | None = None,
) -> list[Traced]:
    """The origins and links of each group. Addresses are distinct within a group; `ties` are by its place."""
    if not any(groups):
        return [((), ())] * len(groups)
    items, numbers, tracing, bases = linked(groups, version)
    rows = {name: row for row, name in enumerate(zip(numbers.tolist(), items.id, strict=True))}
    if further := list(_further(tracing, rows, ties or {})):
        tracing = with_links(tracing, further)
    tracing, _ = overruled(tracing, items.id, numbers, overrules)
    tracing = bases.footed(tracing) if bases else tracing
    return [
        (claim.origins, claim.links)
        for claim in claim_grades([""] * len(groups), numbers, items, tracing, Particulars())
    ]


def linked(
    groups: Sequence[Sequence[CitedPage]], version: RuleVersion
) -> tuple[Items, Ints, Tracing, Bases | None]:
    """The voices as items, each one's group, the links that need no model, and what reads their bases."""
    voices = [voice for group in groups for voice in group]
    known: dict[LinkKind, list[Entry]] = defaultdict(list)
    row = 0
    for group in groups:
        credits = [{*voice.opened.credits, *voice.relayed} for voice in group]
        credited = sorted(set().union(*credits))
        for voice, own_credits in zip(group, credits, strict=True):
            for kind, key in _keys(voice, own_credits, credited):
                known[kind].append((row, key))
            row += 1
    listed = [_item(voice) for voice in voices]
    items = Items.of(listed)
    numbers = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    tracing = rule.trace(items, numbers, version, frozenset(), no_progress, known)
    if not version.needs_basis:
        return items, numbers, tracing, None
    named = [
        replace(item, claim=voice.claim, publisher=_publisher(voice.opened.page))
        for item, voice in zip(listed, voices, strict=True)
    ]
    together = defaultdict(list)
    for voice, root in zip(voices, tracing.root.tolist(), strict=True):
        together[root].append(voice)
    backings = (
        _backing(voice, together[root]) for voice, root in zip(voices, tracing.root.tolist(), strict=True)
    )
    bases = Bases(Items.of(named), numbers, {}, dict(enumerate(backings)))
    tracing = bases.tied(tracing, frozenset())
    own = list(_own_page_links(voices, numbers, bases.footed(tracing)))
    return items, numbers, with_links(tracing, own) if own else tracing, bases


def _own_page_links(voices: Sequence[CitedPage], numbers: Ints, tracing: Tracing) -> Iterator[NewLink]:
    """Join each origin that rests on a party to those that hold the party's own pages."""
    root, footings = tracing.root.copy(), tracing.footings or {}
    for first, party in ((first, footing.source) for first, footing in footings.items() if footing.source):
        for row in range(*np.searchsorted(numbers, [numbers[first], numbers[first] + 1]).tolist()):
            crediting, own = int(root[first]), int(root[row])
            if own not in (crediting, NOBODY) and _is_by(voices[row], party):
                # The party's own page comes first, unless the origin would then show no source.
                item, earlier = (crediting, own) if own in footings else (own, crediting)
                root[root == item] = earlier
                yield NewLink(item, earlier, LinkKind.CREDIT, Details(key=party.casefold(), name=party))


def _is_by(voice: CitedPage, party: str) -> bool:
    sources = [ground.chain[0] for ground in voice.backing.grounds if ground.founds and ground.chain]
    return is_own_page(voice.opened, party, credits_another=bool(sources) and not is_one_of(party, sources))


def _backing(voice: CitedPage, origin: Sequence[CitedPage]) -> Backing:
    """To point to another page of the same origin shows no more than that page does."""

    def points_inside(ground: Ground) -> bool:
        relays = ground.how in (How.WORK, How.REPORT) and not ground.made
        return any(
            (
                ground.chain[0] in own_keys(other.opened.page)
                or is_one_of(ground.chain[0], owner_names(other.opened.page))
            )
            and (relays or not set(own_keys(voice.opened.page)).isdisjoint(map(work_key, other.links)))
            for other in origin[:_MOST_ASKED]
            if other is not voice
        )

    grounds = tuple(
        replace(ground, founds=False) if ground.chain and points_inside(ground) else ground
        for ground in voice.backing.grounds
    )
    return with_sign_offs(replace(voice.backing, grounds=grounds), voice.opened.credits)


def _further(
    tracing: Tracing, rows: Mapping[tuple[int, str], int], ties: Mapping[int, Sequence[PageTie]]
) -> Iterator[NewLink]:
    """The ties that join the first page of one origin to another origin."""
    root = tracing.root.copy()
    for number, found in ties.items():
        for tie in found:
            row, earlier = rows.get((number, tie.item)), rows.get((number, tie.earlier))
            if row is not None and earlier is not None and root[row] == row != root[earlier]:
                root[root == row] = root[earlier]
                yield NewLink(row, earlier, tie.kind, tie.details, flags=tie.flags)


def circles(voices: Sequence[CitedPage], links: Sequence[Link]) -> list[tuple[str, str]]:
    """Pages that cite each other. The rule knows a page by one public key, so pairs are sought by all."""
    holder = {key: voice.address for voice in voices for key in own_keys(voice.opened.page)}
    cites = {(voice.address, holder.get(work_key(url) or "")) for voice in voices for url in voice.links}
    return [
        (link.item, link.earlier)
        for link in links
        if Flag.CIRCULAR in link.flags or cites >= {(link.item, link.earlier), (link.earlier, link.item)}
    ]


def _item(voice: CitedPage) -> Item:
    page = voice.opened.page
    return Item(
        id=voice.address,
        content=_beyond_the_claim(voice),
        author=page.author,
        # A paper stands under its DOI, so that two papers are not tied by their journal's site.
        url=page.doi or ("" if hides_its_source(page) else page.final_url or page.url),
        time=_seconds(page.published),
        funder=";".join(page.funders),
    )


def _beyond_the_claim(voice: CitedPage) -> str:
    """Every supporting passage says the claim, so only its other words can show that it was copied."""
    text = voice.passage
    for start, end in reversed(shared_words([(text, voice.claim)])[0].item_spans if text else ()):
        text = f"{text[:start]}…{text[end:]}"
    return text if len(text.split()) >= MIN_OTHER_WORDS else ""


def _keys(voice: CitedPage, credits: set[str], credited: list[str]) -> Iterator[tuple[LinkKind, str]]:
    page = voice.opened.page
    keys = own_keys(page) or [voice.address]  # a search page that was read is no work, but is one voice
    for key in filter(None, (*keys, *map(work_key, voice.links), *mentions(voice.passage).works)):
        yield LinkKind.SOURCE, key
    owners = owner_names(page)
    for key in credited:
        if key in credits or squash(key) in owners:
            yield LinkKind.CREDIT, key
    if voice.opened.shared_text:
        yield LinkKind.TEXT, voice.opened.shared_text
    if site := private_site(page.final_url or page.url):
        yield LinkKind.PUBLISHER, site
    if name := publisher_key(_publisher(page), ""):
        yield LinkKind.PUBLISHER, name


def _publisher(page: Page) -> str:
    """A platform or a journal does not speak through what it carries."""
    is_owned = owner_names(page) or private_site(page.final_url or page.url) or page.url.startswith(GIVEN)
    return page.publisher if is_owned and not page.doi else ""


def _seconds(date: str) -> float | None:
    try:
        return datetime.fromisoformat((date + "-01-01")[:10]).replace(tzinfo=UTC).timestamp()
    except ValueError:
        return None


def compare_pages(
    voices: Sequence[CitedPage], pages: Mapping[str, Page], load: LoadEncoder
) -> MeaningComparison:
    """The model is loaded only if some page could be a rewrite of a page of another origin."""
    passages, numbers, tracing, _ = linked([voices], LATEST_STATUSES.origins)
    items = replace(passages, content=[pages[voice.address].text for voice in voices])
    meaning = compare_meaning(tracing, items, numbers, load, no_progress, MeaningBudget())
    (traced,) = claim_grades([""], numbers, passages, with_rewrites(tracing, items, meaning))
    rewrites = tuple(
        PageTie(link.item, link.earlier, link.kind, link.details, link.flags)
        for link in traced.links
        if link.kind is LinkKind.REWRITE
    )
    fault = meaning.unavailable or ("there is too much text" if meaning.past_budget else "")
    uncompared = tuple(possible_rewrites(tracing, items)) if fault else ()
    return MeaningComparison(rewrites, meaning.model or "", fault, uncompared)


def report_origins(
    addresses: Sequence[str],
    supporting: Sequence[Sequence[CitedPage]],
    by_claim: Sequence[Traced],
    evidence: Evidence,
) -> Traced:
    """`supporting` and `by_claim` are parallel to the report's claims."""
    relays, version = _always_relayed(supporting), evidence.rule.origins
    voices = [relays.get(url) or CitedPage(url, evidence.opened[url]) for url in addresses]
    homes: dict[str, list[Origin]] = defaultdict(list)
    for origin in (origin for origins, _ in by_claim for origin in origins):
        for url in origin.members:
            homes[url].append(origin)
    ties = [*_always_linked(by_claim, homes), *_one_source(homes)] if version.needs_basis else []
    ((origins, links),) = trace_voices([voices], evidence.overrules, version, {0: ties})
    return tuple(_with_basis(origin, homes) if version.needs_basis else origin for origin in origins), links


def _always_relayed(supporting: Sequence[Sequence[CitedPage]]) -> dict[str, CitedPage]:
    """Each page, with the works and parties that it credits for every claim that it supports."""
    relays: dict[str, CitedPage] = {}
    for voices in supporting:
        for voice in voices:
            so_far = relays.get(voice.address, voice)
            links = tuple(url for url in so_far.links if url in voice.links)
            relayed = so_far.relayed & voice.relayed
            relays[voice.address] = CitedPage(voice.address, voice.opened, links=links, relayed=relayed)
    return relays


def _always_linked(by_claim: Sequence[Traced], homes: dict[str, list[Origin]]) -> Iterator[PageTie]:
    def always(link: Link) -> bool:
        return all(link.earlier in origin.members for origin in homes[link.item])

    for link in (link for _, links in by_claim for link in links):
        if link.decisive and link.kind is not LinkKind.OVERRULE and always(link):
            yield PageTie(link.item, link.earlier, link.kind, link.details, link.flags)


def _one_source(homes: dict[str, list[Origin]]) -> Iterator[PageTie]:
    """Pages that are cited for different claims, and have them all from one named source."""
    first: dict[str, str] = {}
    for url, origins in homes.items():
        key, *others = {(origin.source or "").casefold() for origin in origins}
        if key and not others and first.setdefault(key, url) != url:
            yield PageTie(url, first[key], LinkKind.CREDIT, Details(key=key, name=origins[0].source or ""))


def _with_basis(origin: Origin, homes: dict[str, list[Origin]]) -> Origin:
    """It rests on what its earliest page was shown to rest on, for the first claim that shows any."""
    for each in (each for url in origin.members for each in homes.get(url, ())):
        if each.shown and each.basis_item in origin.members:
            return replace(each, first=origin.first, members=origin.members)
    return origin
