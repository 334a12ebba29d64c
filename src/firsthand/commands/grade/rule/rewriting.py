"""The `rewrite` link: joins a group to another whose text its first item retells.

`compare_meaning` asks the model and gives a record. `with_rewrites` reads only that record.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from firsthand.commands.grade.rule.compared_text import texts_of
from firsthand.commands.grade.rule.rewrite_scores import (
    Prose,
    Rewrite,
    best_rewrites,
    candidates,
    is_long_enough,
    needed,
    scored,
)
from firsthand.commands.grade.rule.tracing import KINDS, NOBODY, Bools, Ints, NewLink, Tracing, with_links
from firsthand.commands.grade.rule.versions import Meaning, MeaningBudget, ScoredRewrite
from firsthand.errors import InputError, ModelUnavailable
from firsthand.model import Aligned, Details, Encoder, Flag, Items, LinkKind, Progress

LoadEncoder = Callable[[], Encoder]
"""Called only when there is something for the model to read. It may raise `ModelUnavailable`."""


def no_encoder() -> Encoder:
    raise ModelUnavailable("no model was given")


@dataclass(frozen=True, slots=True)
class _Side:
    """The texts of one side of one claim, earliest first."""

    rows: Ints
    prose: list[Prose]
    time: NDArray[np.float64]  # infinite where there is none
    is_first: Bools  # of its group
    pairs: Bools  # by later and earlier text: the model should look at them

    def groups(self, among: Bools) -> int:
        return int(np.count_nonzero(self.is_first & among))

    @property
    def characters(self) -> Ints:
        """What the model must read of each text."""
        return np.where(needed(self.pairs), [sum(map(len, each.passages)) for each in self.prose], 0)


def compare_meaning(
    tracing: Tracing, items: Items, group: Ints, load: LoadEncoder, progress: Progress, budget: MeaningBudget
) -> Meaning:
    """Find the rewrites among the groups that are left. `group` is each row's claim number."""
    side = 2 * group + tracing.against
    is_first = tracing.root == np.arange(len(side))
    groups = np.bincount(side[is_first], minlength=side.max(initial=0) + 1)
    in_all = int(groups[groups > 1].sum())
    fits = (groups > 1) & (groups <= budget.groups_a_claim)
    if in_all > budget.groups or not fits.any():
        return Meaning(budget=budget, past_budget=in_all)

    read = list(_sides(tracing, items, _worth_reading(tracing, side, is_first, fits, budget)))
    too_short = sum(each.groups(~np.array(list(map(is_long_enough, each.prose)))) for each in read)
    sides, cut = _within(read, budget.characters)
    past = in_all - int(groups[fits].sum()) + cut
    found = Meaning(None, budget, in_all - too_short - past, too_short, past)
    if not sides:
        return found
    try:
        encoder = load()
    except ModelUnavailable as error:
        left = sum(each.groups(needed(each.pairs)) for each in sides)
        return replace(found, compared=found.compared - left, without_model=left, unavailable=str(error))
    rewrites = _rewrites(sides, tracing, items, encoder, progress)
    return replace(found, model=encoder.name, rewrites=tuple(rewrites))


def possible_rewrites(tracing: Tracing, items: Items) -> list[tuple[str, str]]:
    """Among the items of one claim, the ids of each later and earlier one that only the model can part."""
    (side,) = _sides(tracing, items, [tracing.order[tracing.root[tracing.order] != NOBODY]])
    return [
        (items.id[row], items.id[earlier]) for row, earlier in side.rows[np.argwhere(side.pairs)].tolist()
    ]


def _worth_reading(
    tracing: Tracing, side: Ints, is_first: Bools, fits: Bools, budget: MeaningBudget
) -> list[Ints]:
    """By side: each group's first item, and the members that are no copies, as far as there is room."""
    is_copy = np.zeros(len(side), np.bool_)
    is_copy[tracing.item[tracing.kind == KINDS.index(LinkKind.TEXT)]] = True
    wanted = fits[side] & (tracing.root != NOBODY) & (is_first | ~is_copy)
    rows = tracing.order[wanted[tracing.order]]
    rows = rows[np.argsort(side[rows], kind="stable")]
    room = min(budget.groups_a_claim, budget.groups // np.count_nonzero(fits))
    by_side = np.split(rows, np.flatnonzero(np.diff(side[rows])) + 1)
    return [own[is_first[own] | (np.cumsum(~is_first[own]) <= room)] for own in by_side]


def _sides(tracing: Tracing, items: Items, by_side: Sequence[Ints]) -> Iterator[_Side]:
    texts = texts_of(items, np.concatenate(by_side).tolist())
    for rows in by_side:
        prose = [Prose.of(next(texts)) for _ in rows]
        root = tracing.root[rows]
        time = np.array([np.inf if (at := items.time[row]) is None else at for row in rows.tolist()])
        may_follow = np.tri(len(rows), dtype=np.bool_) | (time[:, None] == time)
        allowed = may_follow & (root == rows)[:, None] & (root[:, None] != root)
        yield _Side(rows, prose, time, root == rows, allowed & candidates(prose))


def _within(sides: Sequence[_Side], characters: int) -> tuple[list[_Side], int]:
    """The sides that need the model, cut to the budget, and how many groups were cut.

    The cheapest sides come first, and within a side the earliest texts.
    """
    kept, cut = [], 0
    for side in sorted(sides, key=lambda side: side.characters.sum()):
        fits = np.cumsum(side.characters) <= characters
        cut += side.groups(needed(side.pairs) & ~fits)
        within = replace(side, pairs=side.pairs & fits & fits[:, None])
        characters -= int(within.characters.sum())
        if within.pairs.any():
            kept.append(within)
    return kept, cut


def _rewrites(
    sides: Sequence[_Side], tracing: Tracing, items: Items, encoder: Encoder, progress: Progress
) -> list[ScoredRewrite]:
    done, total = 0, sum(int(np.count_nonzero(needed(side.pairs))) for side in sides)

    def count_text() -> None:
        nonlocal done
        progress("comparing meaning", done, total)
        done += 1

    def named(found: Rewrite, rows: list[int]) -> ScoredRewrite:
        row, earlier = rows[found.text], rows[found.earlier]
        return ScoredRewrite(items.claim[row], items.id[row], items.id[earlier], found.score, found.matches)

    rewrites = []
    for side in sides:
        found = scored(side.prose, side.pairs, encoder, count_text)
        found = _surely_earlier(found, side.time)
        rewrites += [
            named(each, side.rows.tolist()) for each in best_rewrites(found, tracing.root[side.rows].tolist())
        ]
    return sorted(rewrites, key=lambda each: (each.claim, each.item))


def _surely_earlier(found: Sequence[Rewrite], time: NDArray[np.float64]) -> list[Rewrite]:
    """Where a text retells one that is dated before it, those of its own date are passed over."""
    dated = {each.text for each in found if time[each.earlier] < time[each.text]}
    return [each for each in found if each.text not in dated or time[each.earlier] < time[each.text]]


def with_rewrites(tracing: Tracing, items: Items, meaning: Meaning) -> Tracing:
    """The tracing with a link for each recorded rewrite. A bundle's record may be false: it is checked."""
    if not meaning.rewrites:
        return tracing
    ends = [(each.claim, name) for each in meaning.rewrites for name in (each.item, each.earlier)]
    wanted = set(ends)
    row_of = {key: row for row, key in enumerate(zip(items.claim, items.id, strict=True)) if key in wanted}
    if len(row_of) < len(wanted):
        raise InputError("malformed: a recorded rewrite names an item that is not there")
    rows = [row_of[key] for key in ends]
    texts, rank = texts_of(items, rows), np.argsort(tracing.order)
    links = []
    for found, row, earlier in zip(meaning.rewrites, rows[::2], rows[1::2], strict=True):
        guessed = bool(rank[earlier] > rank[row])
        joins_two = tracing.root[row] == row and tracing.root[earlier] not in (row, NOBODY)
        in_order = not guessed or items.time[row] == items.time[earlier]
        if not (joins_two and in_order and tracing.against[row] == tracing.against[earlier]):
            raise InputError(f"malformed: the rule does not compare {found.item} with {found.earlier}")
        details = _details(found, next(texts), next(texts))
        links.append(NewLink(row, earlier, LinkKind.REWRITE, details, True, (Flag.GUESSED_ORDER,) * guessed))
    return with_links(tracing, links)


def _details(found: ScoredRewrite, text: str, earlier: str) -> Details:
    aligned = (
        Aligned(text[slice(*match.span)], earlier[slice(*match.earlier_span)], match.score)
        for match in found.matches
    )
    return Details(score=found.score, aligned=tuple(aligned))
