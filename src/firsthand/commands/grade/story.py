"""A claim's story over time: its earliest item, who credited whom, what changed on the way, and the denials.

It is read off a grade and changes no count. Times are the items' own word. Where they give no order, nothing
is first. Only a bounded number of links is read, and the story says how many were not.

A change is measured against the credited source if that is in the input, and otherwise against the earlier
item of the link. Fair rounding is no change, and negations are read only in copied words.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from firsthand.columns import BASIS, Repost, merged, repost_in, spellings
from firsthand.commands.grade.result import ClaimGrade, Listing, listing, remembered
from firsthand.commands.grade.rule.compared_text import compared_text
from firsthand.commands.grade.rule.crediting import is_one_of
from firsthand.commands.grade.rule.tracing import KINDS, Ints
from firsthand.model import Basis, ChangeKind, Item, Link, LinkKind
from firsthand.sources.keys import source_key
from firsthand.text.retelling import Difference, differences

LINKS_A_CLAIM = 300
LINKS_A_GRADE = 3_000  # shared evenly among the claims
MOST_OF_A_KIND = 8

_CARRIES_WORDS = np.array(
    [kind in (LinkKind.TEXT, LinkKind.SOURCE, LinkKind.CREDIT, LinkKind.REWRITE) for kind in KINDS]
)

StepKind = Literal["original", "first", "credit", "figure", "hedge", "negation", "denial"]
_ORDER: tuple[StepKind, ...] = ("original", "first", "denial", "credit", "figure", "hedge", "negation")


@dataclass(frozen=True, slots=True)
class Step:
    """One turn of the story, told at the earliest item that was seen to take it."""

    kind: StepKind
    item: str
    author: str
    time: float | None
    items: int = 1  # that take the same turn; for `first`, that share the earliest time
    source: str = ""  # the party or work that is credited; for `first`, the account that it reposts
    via: tuple[str, ...] = ()
    earlier: str = ""  # the item that a change is measured against
    old: str = ""  # empty where a hedge or a negation was added
    new: str = ""  # empty where one was dropped
    words: str = ""  # of the item, which show the step


@dataclass(frozen=True, slots=True)
class Story:
    span: tuple[float, float] | None  # None where the times give no order
    undated: int
    against: int  # items that deny the claim
    steps: tuple[Step, ...]  # earliest first, and the undated last
    steps_left_out: int
    links_not_read: int


def story(claim: ClaimGrade, claims: int) -> Story:
    """The story of one of a grade's `claims` claims. The more there are, the fewer links of each are read."""
    most_links = min(LINKS_A_CLAIM, LINKS_A_GRADE // max(claims, 1))
    return remembered(claim, ("story", most_links), lambda: _story(claim, most_links))


def _story(claim: ClaimGrade, most_links: int) -> Story:
    found = listing(claim)
    rows, time_of = found.rows.tolist(), found.items.time
    times = [time for row in rows if (time := time_of[row]) is not None]
    span = (min(times), max(times)) if times else None
    if span and span[0] == span[1] and len(rows) > 1:
        span = None  # one date for all is as likely to be that of the export
    steps, originals = [], []
    if span:
        reposts = _reposts(found, rows)
        first = next(row for row in rows if time_of[row] == span[0])
        step = _step("first", found, first, items=times.count(span[0]))
        steps.append(replace(step, source=reposts[first].account) if first in reposts else step)
        originals = _originals(found, reposts, rows)
        span = (min([span[0], *(step.time for step in originals if step.time is not None)]), span[1])
    against = found.rows[found.tracing.against[found.rows]].tolist()
    denials = _denials(found, against) if against else []
    links, not_read = _links_to_read(found, most_links)
    turns = _merged([*_along(found, links), *_credited_outside(found, rows)])

    taken: Counter[str] = Counter()
    for step in (*originals, *denials, *sorted(turns, key=lambda step: -step.items)):
        taken[step.kind] += 1
        if taken[step.kind] <= MOST_OF_A_KIND:
            steps.append(step)
    left_out = len(originals) + len(denials) + len(turns) + bool(span) - len(steps)
    return Story(
        span, len(rows) - len(times), len(against), tuple(sorted(steps, key=_when)), left_out, not_read
    )


def _when(step: Step) -> tuple[bool, float, int]:
    return step.time is None, step.time or 0, _ORDER.index(step.kind)


def _step(kind: StepKind, found: Listing, row: int, items: int = 1) -> Step:
    return Step(kind, found.items.id[row], found.items.author[row].strip(), found.items.time[row], items)


def _reposts(found: Listing, rows: Sequence[int]) -> dict[int, Repost]:
    if not (columns := spellings(found.items, [BASIS])):
        return {}
    cells = merged(found.items, columns)
    return {row: repost for row in rows if (repost := repost_in(cells[row]))}


def _originals(found: Listing, reposts: Mapping[int, Repost], rows: Sequence[int]) -> list[Step]:
    """The dated posts that are here only as reposts for the claim, each told at the first of those."""
    items, repeats = found.items, dict[Repost, list[int]]()
    for row, repost in reposts.items():
        if repost.time is not None and not found.tracing.against[row]:
            repeats.setdefault(repost, []).append(row)
    times = {repost.time for repost in repeats}
    here = {
        (items.author[row].removeprefix("@"), time // 1)
        for row in (rows if repeats else ())
        if (time := items.time[row]) is not None and time // 1 in times
    }
    steps = (
        Step("original", items.id[held[0]], account, time, len(held))
        for (account, time), held in repeats.items()
        if (account.removeprefix("@"), time) not in here
    )
    return sorted(steps, key=_when)


def _denials(found: Listing, against: list[int]) -> list[Step]:
    """Each origin against the claim, at its earliest item. An item that was not judged stands alone."""
    times, groups = found.items.time, dict[int, list[int]]()
    for row, root in zip(against, found.tracing.root[against].tolist(), strict=True):
        groups.setdefault(row if root < 0 else root, []).append(row)
    steps = (
        _step("denial", found, min(rows, key=lambda row: (times[row] is None, times[row] or 0)), len(rows))
        for rows in groups.values()
    )
    return sorted(steps, key=_when)


def _links_to_read(found: Listing, most: int) -> tuple[Ints, int]:
    """The earliest links by which words passed, copies last, and the number that there is no room for."""
    links, tracing = found.links, found.tracing
    if len(links):
        links = links[_CARRIES_WORDS[tracing.kind[links]] & tracing.decisive[links]]
    if len(links) <= most:
        return links, 0
    is_copy = tracing.kind[links] == KINDS.index(LinkKind.TEXT)
    return links[np.argsort(is_copy, kind="stable")[:most]], len(links) - most


def _credited_outside(found: Listing, rows: Sequence[int]) -> Iterator[Step]:
    """The credits on which origins rest."""
    footings = found.tracing.footings or {}
    for footing in map(footings.__getitem__, filter(footings.__contains__, rows)):
        if footing.basis is Basis.CREDITED and footing.source and footing.row is not None:
            step = _step("credit", found, footing.row)
            yield replace(step, source=footing.source, via=footing.via, words=footing.words)


def _along(found: Listing, links: Ints) -> Iterator[Step]:
    """What each link's item credits, and what it changed."""
    if not len(links):
        return
    tracing = found.tracing
    ends = (tracing.item[links], tracing.earlier[links], tracing.root[tracing.earlier[links]])
    rows = np.unique(ends).tolist()
    item_at = dict(zip(rows, found.fetched(rows), strict=True))
    for link, row, before, root in zip(found.named(links), *(end.tolist() for end in ends), strict=True):
        item, earlier, step = item_at[row], item_at[before], _step("credit", found, row)
        credited = _credited(link, item)
        if credited:
            yield replace(step, source=credited, words=link.details.words)
        # A relay is linked to the first with the same credit, but is measured against the source itself.
        source = next((each for each in (earlier, item_at[root]) if _is(each, credited)), None)
        if source or (item.time is not None and earlier.time is not None and earlier.time < item.time):
            earlier = source or earlier
            for kind, old, new, words in _changes(link, item, earlier):
                yield replace(step, kind=kind, earlier=earlier.id, old=old, new=new, words=words)


def _credited(link: Link, item: Item) -> str:
    """A link may rest on the credit of another member of the item's group, which is not this item's."""
    name, key = link.details.name, link.details.key
    if link.kind is LinkKind.CREDIT and link.details.words:
        return name if name.casefold() in _text(item).casefold() else ""
    return key if link.kind is LinkKind.SOURCE and key != source_key(item.url) else ""


def _is(item: Item, credited: str) -> bool:
    names = filter(None, (item.author, item.publisher))
    return bool(credited) and (source_key(item.url) == credited or is_one_of(credited, names))


def _text(item: Item) -> str:
    return compared_text(item.content, item.title)


def _changes(link: Link, item: Item, earlier: Item) -> list[Difference | tuple[StepKind, str, str, str]]:
    """What the retelling shows and, in copied words, what the rule has flagged as altered."""
    changes: list[Difference | tuple[StepKind, str, str, str]] = [*differences(_text(item), _text(earlier))]
    if (change := link.details.change) is None:
        return changes
    if change.kind is not ChangeKind.NUMBER_CHANGED:
        added = change.kind is ChangeKind.NEGATION_ADDED
        changes.append(("negation", "not" * (not added), "not" * added, ""))
    elif all(kind != "figure" for kind, *_ in changes):
        changes.append(("figure", change.old, change.new, ""))
    return changes


def _merged(steps: Sequence[Step]) -> list[Step]:
    """The earliest of the steps that credit one source or make one change, with the number of their items."""
    alike: dict[tuple[str, ...], list[Step]] = {}
    for step in sorted(steps, key=_when):
        alike.setdefault((step.kind, step.source.casefold(), step.old, step.new), []).append(step)
    return [
        replace(
            group[0],
            items=len({step.item for step in group}),
            via=max((step.via for step in group), key=len),
        )
        for group in alike.values()
    ]
