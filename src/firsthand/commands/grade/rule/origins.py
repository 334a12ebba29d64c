"""The rule `firsthand/origins`: an item is an origin if nothing earlier explains it.

The numbered steps are those of docs/rules.md. All claims are traced in one pass.
"""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from operator import is_

import numpy as np

from firsthand.commands.grade.rule.compared_text import read_wording
from firsthand.commands.grade.rule.copying import find_copies
from firsthand.commands.grade.rule.declared import Declared, Known, Linker, declared_links, read_sources
from firsthand.commands.grade.rule.link_evidence import excerpt
from firsthand.commands.grade.rule.links import LinkTable
from firsthand.commands.grade.rule.order import Ordering, by_time, works_first
from firsthand.commands.grade.rule.same_works import with_one_key_each
from firsthand.commands.grade.rule.tracing import KINDS, NOBODY, Bools, Ints, Tracing
from firsthand.commands.grade.rule.versions import RuleVersion
from firsthand.model import Flag, Items, LinkKind, Progress, Stance
from firsthand.parallel.work import Runner, running


@dataclass(slots=True)
class Joined:
    """The links' ends, with any guessed ones turned round, and the origins that they lead to."""

    item: Ints
    earlier: Ints
    decisive: Bools
    root: Ints
    flags: dict[int, Flag]


def join(links: LinkTable, rank: Ints, explains: Bools, may_be_first: Bools, circular: Bools) -> Joined:
    """`may_be_first` marks rows whose place in the order is a guess, `circular` the links in a cycle."""
    weakness = _weakness(links, rank, circular)
    least = np.full(len(rank), np.iinfo(np.int64).max)
    np.minimum.at(least, links.item, weakness)
    decisive = weakness == least[links.item]
    flags = dict.fromkeys(np.flatnonzero(circular).tolist(), Flag.CIRCULAR)
    joined = Joined(links.item.copy(), links.earlier.copy(), decisive, np.arange(len(rank)), flags)
    _follow(joined)

    held = np.flatnonzero(links.holds)
    held = held[np.bincount(links.item[held], minlength=len(rank))[links.item[held]] > 1]
    held = held[np.lexsort((weakness[held], links.item[held]))]
    guessed = held[may_be_first[links.item[held]]]
    _join_under_holders(joined, guessed[np.argsort(rank[links.item[guessed]], kind="stable")])
    _follow(joined)
    bridges = held[joined.root[links.item[held]] != joined.root[links.earlier[held]]]
    flags.update(dict.fromkeys(bridges.tolist(), Flag.BRIDGE))
    joined.root[~explains[joined.root]] = NOBODY
    return joined


def _weakness(links: LinkTable, rank: Ints, circular: Bools) -> Ints:
    """A number for each link, and no two of one item are equal.

    Least is a link in a cycle, then the strongest kind, then the largest share, then the earliest item.
    """
    shares = np.unique(links.share)
    smaller = len(shares) - 1 - np.searchsorted(shares, links.share)
    kind = np.where(circular, 0, links.kind + 1)
    weakness: Ints = (kind * len(shares) + smaller) * len(rank) + rank[links.earlier]
    return weakness


def _follow(joined: Joined) -> None:
    """Set each row's root to where its decisive links end."""
    root = np.arange(len(joined.root))
    root[joined.item[joined.decisive]] = joined.earlier[joined.decisive]
    while not np.array_equal(above := root[root], root):
        root = above
    joined.root = root


def _join_under_holders(joined: Joined, held: Ints) -> None:
    """An undated item that holds several origins' text may be their original: they become its echoes."""
    by_holder = defaultdict(list)
    for link in held.tolist():
        by_holder[int(joined.item[link])].append(link)
    merged_into: dict[int, int] = {}

    def root_of(row: int) -> int:
        path = [int(joined.root[row])]
        while path[-1] in merged_into:
            path.append(merged_into[path[-1]])
        merged_into.update(dict.fromkeys(path[:-1], path[-1]))
        return path[-1]

    for holder, links in by_holder.items():
        for link in links:
            other = int(joined.earlier[link])
            if other == root_of(other) != root_of(holder):
                merged_into[other] = root_of(holder)
                joined.item[link], joined.earlier[link], joined.decisive[link] = other, holder, True
                joined.flags[link] = Flag.GUESSED_ORDER


_NOTHING: Known = {}


def trace(
    items: Items,
    group: Ints,
    rule: RuleVersion,
    ignore: frozenset[LinkKind],
    progress: Progress,
    known: Known = _NOTHING,
    valued: Iterable[int] = (),
    runner: Runner | None = None,
) -> Tracing:
    """Trace every claim. `group` is each row's claim number, and `valued` the rows that give a figure."""
    with running(items.content, runner) as chosen:
        return _trace(items, group, rule, ignore, progress, known, valued, chosen)


def _trace(
    items: Items,
    group: Ints,
    rule: RuleVersion,
    ignore: frozenset[LinkKind],
    progress: Progress,
    known: Known,
    valued: Iterable[int],
    runner: Runner,
) -> Tracing:
    count = len(items)

    # 1. Order each side of each claim.
    against, neutral = (_marked(items.stance, stance) for stance in (Stance.AGAINST, Stance.NEUTRAL))
    side = 3 * group + against + 2 * neutral
    wording = read_wording(items, side, rule, runner, progress)
    sources = read_sources(wording.named, items.url, known)
    if rule.joins_references:
        sources = with_one_key_each(sources, items, side)
    order = by_time(items, side, sources, wording.length)
    ordering = Ordering(order) if LinkKind.SOURCE in ignore else works_first(order, side, sources)
    order, rank = ordering.order, np.argsort(ordering.order)

    # 2. Set aside what cannot be judged. An @mention alone gives nothing to judge.
    explains = wording.substantial.copy()
    explains[sources.named.works.rows] = explains[sources.named.credits.rows] = True
    explains[[*sources.own, *valued]] = True
    explains &= ~neutral

    # 3. Link each item to earlier ones.
    progress("comparing texts", 0, None)
    compared = order[:0] if LinkKind.TEXT in ignore else order[~neutral[order]]
    later = {LinkKind.CREDIT} if rule.needs_basis else set()  # found between groups, in `basis`
    kinds = [kind for kind in KINDS if kind not in ignore | later]
    with ThreadPoolExecutor(1) as pool:  # the short fields are here, and this thread mostly waits
        linking = pool.submit(
            declared_links, items, sources, known, Linker(order, rank, side, explains), kinds, rule
        )
        copies = find_copies(items, wording, compared)
        declared = linking.result()
    del wording  # its shingles are a fifth of all the memory in use
    cycles = [link for link in ordering.circular if not neutral[link[0]]]
    links = LinkTable.of(copies, _with_cycles(declared, cycles, count))
    circular = np.arange(len(links.item)) >= len(links.item) - len(cycles)

    # 4 and 5. Join each to the origin of its strongest link. An item that cites a work is not its original.
    may_be_first = _marked(items.time, None)
    may_be_first[ordering.citing] = False
    joined = join(links, rank, explains, may_be_first, circular)
    return Tracing(
        order=order,
        root=joined.root,
        against=against,
        item=joined.item,
        earlier=joined.earlier,
        kind=links.kind,
        decisive=joined.decisive,
        reasons=partial(links.reasons, flags=joined.flags, items=items, reading=rule.reading),
        explains=explains,
        boilerplate={row: excerpt(passage) for row, passage in copies.boilerplate},
    )


def _marked(column: Iterable[object], value: object) -> Bools:
    return np.fromiter(map(is_, column, repeat(value)), np.bool_)


def _with_cycles(declared: list[Declared], cycles: list[tuple[int, int, str]], count: int) -> list[Declared]:
    """Put the links of citation cycles last, in place of any plain source link between the same rows."""
    if not cycles:
        return declared
    item, earlier = (np.array([link[end] for link in cycles], dtype=np.int64) for end in (0, 1))
    (plain,) = (links for links in declared if links.kind is LinkKind.SOURCE)
    others = (links for links in declared if links is not plain)
    keep = np.flatnonzero(~np.isin(plain.item * count + plain.earlier, item * count + earlier))
    return [
        Declared(plain.kind, plain.item[keep], plain.earlier[keep], plain.key[keep]),
        *others,
        Declared(plain.kind, item, earlier, np.array([key for _, _, key in cycles], object)),
    ]
