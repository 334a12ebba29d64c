"""Every pair of files that share code and reach a score.

A file is two sets. Its runs are winnowed runs of tokens, and its style is its pairs of neighbouring tokens,
which survive when statements are reordered. Strings and numbers keep their spelling, because copiers seldom
change them. A member that n of N files hold weighs ln((N + 1) / n), so templates and idioms count for little.

The overlap of style is a cosine. That of runs is the geometric mean of the cosine and the share of the
lighter file that both hold, so adding code to a copy hides less. The score is the cube root of their product.

The index only spares work: the pairs are exactly those that scoring all against all would give.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from firsthand.commands.reuse.fingerprints import (
    NAME,
    CodeTokens,
    FunctionOutline,
    Hashes,
    Numbers,
    grams,
    winnow,
)
from firsthand.commands.reuse.model import SharedCode
from firsthand.errors import InputError
from firsthand.model import Progress, no_progress

STYLE_GRAM = 2
RUN_WINDOW = 2


@dataclass(frozen=True, slots=True)
class Scoring:
    """The settings that `benchmarks.copies` chooses among, with its choice."""

    run_gram: int = 12
    containment: float = 0.5  # for runs: 0 is a cosine, and 1 the share of the lighter file
    style_power: int = 1


SCORING = Scoring()
RUN_GRAM = SCORING.run_gram

_CALLED_BY_THE_LANGUAGE = frozenset(
    [
        "main",
        "init",
        "run",
        "call",
        "compare",
        "compareTo",
        "equals",
        "hashCode",
        "toString",
        "constructor",
        "cmp",
        "partial_cmp",
        "fmt",
        "Less",
    ]
)
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True, eq=False)
class Bag:
    """Different hashes in rising order, and whether each occurs in code that can be reached."""

    hash: Hashes
    used: NDArray[np.bool_]


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    style: Bag
    runs: Bag
    anchor: NDArray[np.uint32]  # sorted: one a fingerprint, telling apart the repeats of a run
    at: Numbers  # parallel to `anchor`: the run's first token
    line_starts: Numbers  # by line from 1: how many tokens precede it
    functions: tuple[FunctionOutline, ...]
    mark: str = ""  # as in Prints


def profile(tokens: CodeTokens, run_gram: int = RUN_GRAM) -> Profile:
    values = np.where(tokens.shape == NAME, tokens.shape, tokens.spelling)
    used = _reachable(tokens)
    style, runs = grams(values, STYLE_GRAM), grams(values, run_gram)
    at = winnow(runs, RUN_WINDOW)
    at = at[np.argsort(runs[at], kind="stable")]
    runs = runs[at]
    repeat = (np.arange(len(runs)) - runs.searchsorted(runs)).astype(np.uint64)
    anchor = (runs + repeat * _ODD).astype(np.uint32)
    order = np.argsort(anchor, kind="stable")
    return Profile(
        _bag(style, used[: len(style)]),
        _bag(runs, used[at]),
        anchor[order],
        at[order],
        np.bincount(tokens.line).cumsum().astype(np.int32),
        tokens.functions,
        tokens.mark,
    )


def _bag(hashes: Hashes, used: NDArray[np.bool_]) -> Bag:
    ordered = np.sort(hashes)
    distinct = np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))
    return Bag(distinct, np.ones(len(distinct), np.bool_) if used.all() else np.isin(distinct, hashes[used]))


def _reachable(tokens: CodeTokens) -> NDArray[np.bool_]:
    """By token. In a program, a function that nothing reachable names is a template's leftover or padding."""
    used = np.ones(len(tokens.shape), np.bool_)
    if not any(function.name == "main" for function in tokens.functions):
        return used
    waiting: dict[int, list[FunctionOutline]] = {}
    for function in tokens.functions:
        name = function.name.rpartition("::")[2].rpartition(".")[2]
        if name not in _CALLED_BY_THE_LANGUAGE and not name.startswith(("__", "operator", "~")):
            waiting.setdefault(crc32(name.encode()), []).append(function)
            used[function.start : function.stop] = False
    named = tokens.spelling[used].tolist()
    while named and waiting:
        for function in waiting.pop(named.pop(), ()):
            used[function.start : function.stop] = True
            named += tokens.spelling[function.start : function.stop].tolist()
    return used


MIN_TOKENS = 24
_GAP_TOKENS = 24
_START = attrgetter("start")


def shared_passages(a: Profile, b: Profile) -> tuple[SharedCode, ...]:
    """The stretches of `MIN_TOKENS` or more in the order of `a`, or else the one longest."""
    stretches: list[list[int]] = []
    for first, last, shift in _runs(a, b):
        if stretches:
            before = stretches[-1]
            if last <= before[1]:
                continue
            if max(first - before[1], abs(first + shift - before[3])) <= _GAP_TOKENS:
                before[1], before[3] = last, max(before[3], last + shift)
                continue
        stretches.append([first, last, first + shift, last + shift])
    long = [each for each in stretches if each[1] - each[0] + 1 >= MIN_TOKENS]
    chosen = long or sorted(stretches, key=lambda each: each[0] - each[1])[:1]
    ends = np.array(chosen, np.int32).reshape(-1, 4)
    lines_a = a.line_starts.searchsorted(ends[:, :2], "right").tolist()
    lines_b = b.line_starts.searchsorted(ends[:, 2:], "right").tolist()
    return tuple(
        SharedCode(tuple(in_a), tuple(in_b), _function(a, *each[:2]), _function(b, *each[2:]))
        for each, in_a, in_b in zip(chosen, lines_a, lines_b, strict=True)
    )


def _runs(a: Profile, b: Profile) -> list[tuple[int, int, int]]:
    """Anchors that follow each other in both files: first and last token in `a`, and the shift to `b`."""
    there = b.anchor.searchsorted(a.anchor)
    found = (b.anchor.take(there, mode="clip") == a.anchor).nonzero()[0]
    if not len(found):
        return []
    at = a.at[found]
    shift = b.at[there[found]] - at
    order = np.lexsort((at, shift))
    at, shift = at[order], shift[order]
    opens = np.ones(len(at) + 1, np.bool_)
    opens[1:-1] = (shift[1:] != shift[:-1]) | (at[1:] - at[:-1] > _GAP_TOKENS)
    first, last, shift = at[opens[:-1]], at[opens[1:]] + (RUN_GRAM - 1), shift[opens[:-1]]
    # A lone anchor is usually an idiom, matched with another use of it.
    kept = last - first >= min(RUN_GRAM + RUN_GRAM // 2, (last - first).max())
    return sorted(zip(first[kept].tolist(), last[kept].tolist(), shift[kept].tolist(), strict=True))


def _function(file: Profile, first: int, last: int) -> str:
    """The function that holds the middle of a stretch, if it holds most of it."""
    place = bisect_right(file.functions, (first + last) // 2, key=_START)
    if not place:
        return ""
    function = file.functions[place - 1]
    return function.name if 2 * (min(last, function.stop) - max(first, function.start)) > last - first else ""


MAX_PAIRS = 2_000_000
SCORE_MEANING = (
    "how much of the two files' code both hold, from 0 to 1: names and layout are ignored, "
    "and code counts for less the more files hold it"
)

_UNUSED = 0.25  # what code that is never called counts for, in each of the two files
_DIGITS = 4
_UNSEARCHED = 0.75  # of the least overlap that can reach the score, the share left out of the look-up
_ROWS = 128
_CELLS = 2_000_000

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Pair:
    """Two files in name order. In a passage, `a` stands as the origin and `b` as the consumer."""

    a: str
    b: str
    score: float
    passages: tuple[SharedCode, ...]


@dataclass(frozen=True, slots=True)
class Comparison:
    """The result of `compare`: the pairs of files that share code, the highest score first."""

    pairs: tuple[Pair, ...]  # the highest score first
    files: int  # how many were compared
    skipped: Mapping[str, int]  # how many were not, by reason
    min_score: float


class _Vectors:
    """A row a file and a column a hash that several files hold, the commonest first."""

    def __init__(self, bags: Sequence[Bag], containment: float = 0) -> None:
        from scipy.sparse import csr_array

        self.containment = containment
        sizes = [len(bag.hash) for bag in bags]
        hashes = np.concatenate([bag.hash for bag in bags])
        order = hashes.argsort()
        hashes = hashes[order]
        holders = np.diff(np.flatnonzero(np.r_[True, hashes[1:] != hashes[:-1], True]))
        del hashes
        rank = np.empty(len(holders), np.int32)
        rank[np.argsort(-holders, kind="stable")] = np.arange(len(holders))
        column = np.empty(len(order), np.int32)
        column[order] = rank.repeat(holders)
        del order
        holders = -np.sort(-holders)
        self.root_rarity = np.sqrt(np.log((len(bags) + 1) / holders))
        values = self.root_rarity[column]
        values[~np.concatenate([bag.used for bag in bags])] *= _UNUSED
        starts = np.cumsum([0, *sizes], dtype=np.int32)
        self.norm = np.sqrt(np.add.reduceat(values * values, starts[:-1]))
        self.rows: csr_array = csr_array((values, column, starts))[:, : max(1, int((holders > 1).sum()))]
        self.rows.sort_indices()

    def _whole(self, a: Ints, b: Ints) -> Floats:
        """What a pair's shared weight is divided by. It is never less than the lighter file's weight."""
        lighter, heavier = np.minimum(self.norm[a], self.norm[b]), np.maximum(self.norm[a], self.norm[b])
        return np.asarray(lighter * heavier * (lighter / heavier) ** self.containment)

    def overlaps(self, a: Ints, b: Ints) -> Floats:
        sizes = np.diff(self.rows.indptr)
        cuts = np.flatnonzero(np.diff((sizes[a] + sizes[b]).cumsum() // _CELLS)) + 1
        shared = [
            self.rows[these].multiply(self.rows[those]).sum(axis=1)
            for these, those in zip(np.split(a, cuts), np.split(b, cuts), strict=True)
        ]
        return np.asarray(np.minimum(np.concatenate(shared) / self._whole(a, b), 1))

    def candidates(self, least: float) -> Iterator[tuple[Ints, Ints]]:
        """Block by block, every pair with an overlap above 0 that may reach `least`.

        The lighter file of a pair looks the other up. It leaves out its commonest hashes, as many as
        could not reach `least` alone (Bayardo, Ma and Srikant's prefix filter).
        """
        order = np.argsort(self.norm, kind="stable")
        for start in range(0, len(order), _ROWS):
            if start % (16 * _ROWS) == 0:
                heavier = order[start:]
                index = self.rows[heavier].T.tocsr()
            files = order[start : start + _ROWS]
            block = self.rows[files]
            row = np.arange(len(files)).repeat(np.diff(block.indptr))
            most = block.data * self.root_rarity[block.indices]
            total = np.r_[0, most.cumsum()]
            common = total[1:] - total[block.indptr[row]] < _UNSEARCHED * least * self.norm[files[row]] ** 2
            unsearched = np.bincount(row, most * common, len(files))
            block.data[common] = 0
            block.eliminate_zeros()
            found = (block @ index).tocoo()
            a, b = files[found.row], heavier[found.col]
            kept = found.data + unsearched[found.row] >= least * self._whole(a, b)
            kept &= found.col > found.row + start % (16 * _ROWS)
            yield a[kept], b[kept]


class Scorer:
    """Scores pairs of these files, which are given by their places. Every file must have a fingerprint."""

    def __init__(self, profiles: Sequence[Profile], scoring: Scoring = SCORING) -> None:
        self.runs = _Vectors([each.runs for each in profiles], scoring.containment)
        self._style, self._power = _Vectors([each.style for each in profiles]), scoring.style_power

    def scores(self, a: Ints, b: Ints, runs: Floats) -> Floats:
        """`runs` is the overlap of the pairs' runs, so no score is above its cube root."""
        return np.asarray(np.cbrt(runs * self._style.overlaps(a, b) ** self._power).round(_DIGITS))


def find_pairs(
    files: Mapping[str, Profile], min_score: float, progress: Progress = no_progress
) -> tuple[Pair, ...]:
    """Every file must have a fingerprint. Two files that are both marked as a tool's output are no pair."""
    if len(files) < 2:
        return ()
    names = sorted(files)
    profiles = [files[name] for name in names]
    scorer = Scorer(profiles)
    written = np.array([not each.mark for each in profiles])
    least = max(0.0, min_score - 10**-_DIGITS) ** 3
    scored: list[tuple[float, int, int]] = []
    for done, block in enumerate(scorer.runs.candidates(least)):
        progress("comparing files", done * _ROWS, len(names))
        a, b = (side[written[block[0]] | written[block[1]]] for side in block)
        overlap = scorer.runs.overlaps(a, b)
        near = overlap >= least
        a, b, overlap = a[near], b[near], overlap[near]
        scores = scorer.scores(a, b, overlap).clip(10**-_DIGITS, 1)
        columns = (-scores, np.minimum(a, b), np.maximum(a, b))
        scored += zip(*(each[scores >= min_score].tolist() for each in columns), strict=True)
        if len(scored) > MAX_PAIRS:
            raise InputError(
                f"more than {MAX_PAIRS:,} pairs of files score {min_score:g} or more",
                hint="Raise --min-score, or compare a smaller folder.",
            )
    pairs: list[Pair] = []
    for score, one, other in sorted(scored):
        progress("aligning pairs", len(pairs), len(scored))
        pairs.append(Pair(names[one], names[other], -score, shared_passages(profiles[one], profiles[other])))
    return tuple(pairs)
