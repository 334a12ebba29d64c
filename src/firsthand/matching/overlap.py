"""Exactly how much of the shorter of two texts is in the longer, and in which of the user's own words.

A shingle counts only beside another that is also near it in both texts. A long enough text holds most
common word pairs somewhere, and this keeps those chance meetings out.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from firsthand.matching.first_seen import QUOTED, REPEAT, Ints, Keyed
from firsthand.matching.kernel import Kernel
from firsthand.matching.shingles import SHINGLE_WEIGHT, Array, Words, batches, pair_up, read_words

NEAR_MATCHES = 3
NEAR_WORDS = 30
EDGE_SLACK = 5
SHARED_COST = 2  # in the search for a text's own body, a shared shingle cancels this many of its own
_HALF = np.uint64(32)


@dataclass(frozen=True, slots=True)
class Overlaps:
    """One entry a pair of texts. Counts and positions are in shingles of the shorter one."""

    later: Ints
    earlier: Ints
    shorter: Ints
    longer: Ints
    shared: Ints
    quoted: Ints  # of `shared`: inside quotation marks in the earlier text, so not its own words
    run_start: Ints  # the longest unbroken run
    run_length: Ints
    body: Ints  # the stretch that is most its own, less what is shared inside it
    head: Ints  # shared before that stretch, and at the start of the longer text too
    tail: Ints  # shared after it, and at the end of the longer text too
    own_words: Ints  # in no shared shingle

    def where(self, keep: NDArray[np.bool_]) -> "Overlaps":
        return Overlaps(*(getattr(self, column.name)[keep] for column in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence["Overlaps"]) -> "Overlaps":
        return cls(
            *(np.concatenate([getattr(part, column.name) for part in parts]) for column in fields(cls))
        )


@dataclass(frozen=True, slots=True)
class Shared:
    """The shingles that the pairs' `shared` counts, one entry each."""

    pair: Ints
    key: NDArray[np.uint64]
    quoted: NDArray[np.bool_]


def compare(texts: Keyed, later: Ints, earlier: Ints) -> tuple[Overlaps, Shared]:
    """Compare each pair. The cost is linear in the shorter texts, and in the different longer ones."""
    swap = texts.size[later] > texts.size[earlier]
    shorter, longer = np.where(swap, earlier, later), np.where(swap, later, earlier)
    measures, room = np.zeros((len(later), 8), np.int64), int(texts.size[shorter].sum())
    keys, quoted = np.empty(room, np.uint64), np.empty(room, np.bool_)
    by_longer = np.argsort(longer, kind="stable")
    longest = int(np.diff(texts.at).max(initial=0))
    slots, near = np.empty(8 * longest + 1, np.int32), np.zeros(longest, np.bool_)
    match, recent = np.zeros((2, longest), np.int64)
    count = _compare.sized(4 * room + len(texts.key))(
        texts.key, texts.mark, texts.at, shorter, longer, swap,
        by_longer, slots, match, recent, near, measures, keys, quoted,
    )  # fmt: skip
    shared = Shared(np.repeat(by_longer, measures[by_longer, 0]), keys[:count], quoted[:count])
    return Overlaps(later, earlier, shorter, longer, *measures.T), shared


@Kernel
def _slot(table: Array, long: Array, key: np.uint64) -> np.int64:
    """Where the table has this key's first place in the longer text, or would have it."""
    slot = np.int64(((key >> _HALF) * np.uint64(len(table))) >> _HALF)
    while table[slot] >= 0 and long[table[slot]] != key:
        slot = slot + 1 if slot + 1 < len(table) else np.int64(0)
    return slot


@Kernel
def _align(short: Array, long: Array, table: Array, match: Array, near: Array, recent: Array) -> None:
    """Set `match` to each shingle's place in the longer text, and `near` where it has a neighbour."""
    found = 0
    for here in range(len(short)):
        there = np.int64(table[_slot(table, long, short[here])])
        near[here] = False
        if there < 0:
            continue
        if found:
            # Of a repeated shingle, prefer the place that goes on from the last match.
            ahead = match[recent[found - 1]] + here - recent[found - 1]
            if ahead < len(long) and long[ahead] == short[here]:
                there = ahead
        match[here] = there
        for back in range(max(0, found - NEAR_MATCHES), found):
            other = recent[back]
            if here - other <= NEAR_WORDS and 0 < abs(there - match[other]) <= NEAR_WORDS:
                near[here] = near[other] = True
        recent[found] = here
        found += 1


@Kernel
def _shape(match: Array, near: Array, length: int, long_length: int, out: Array) -> None:
    """Fill in the longest run, and how the shared shingles sit around the text's own body."""
    run = gain = start = body_start = body_stop = best = 0
    out[7] = 0 if near[length - 1] else 1
    for here in range(length):
        out[7] += 0 if near[here] or (here > 0 and near[here - 1]) else 1
        goes_on = run > 0 and match[here] == match[here - 1] + 1
        run = (run + 1 if goes_on else 1) if near[here] else 0
        if run > out[3]:
            out[2], out[3] = here - run + 1, run
        gain += -SHARED_COST if near[here] else 1
        if gain <= 0:
            gain, start = 0, here + 1
        elif gain > best:
            best, body_start, body_stop = gain, start, here + 1
    for here in range(length):
        if body_start <= here < body_stop:
            out[4] += 0 if near[here] else 1
        elif near[here] and here < body_start:
            out[5] += 1 if abs(match[here] - here) <= EDGE_SLACK else 0
        elif near[here]:
            out[6] += 1 if abs((long_length - match[here]) - (length - here)) <= EDGE_SLACK else 0


@Kernel
def _compare(
    key: Array, mark: Array, at: Array, shorter: Array, longer: Array, shorter_is_earlier: Array,
    by_longer: Array, slots: Array, match: Array, recent: Array, near: Array,
    measures: Array, shared: Array, quoted: Array,
) -> int:  # fmt: skip
    placed, count = -1, 0
    for pair in by_longer:
        base, start = at[longer[pair]], at[shorter[pair]]
        long, short = key[base : at[longer[pair] + 1]], key[start : at[shorter[pair] + 1]]
        table = slots[: 8 * len(long) + 1]
        if placed != longer[pair]:
            placed = longer[pair]
            table[:] = -1
            for there in range(len(long)):
                if mark[base + there] < REPEAT:
                    table[_slot(table, long, long[there])] = there
        _align(short, long, table, match, near, recent)
        out = measures[pair]
        for here in range(len(short)):
            if near[here] and mark[start + here] < REPEAT:
                in_quotes = mark[start + here if shorter_is_earlier[pair] else base + match[here]] & QUOTED
                shared[count], quoted[count] = short[here], in_quotes
                count += 1
                out[0] += 1
                out[1] += in_quotes
        if out[0]:
            _shape(match, near, len(short), len(long), out)
    return count


_TEXTS_AT_ONCE = 4096

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class SharedWords:
    """Two texts, each with the character ranges whose words are also in the other."""

    item_text: str
    item_spans: tuple[Span, ...]
    earlier_text: str
    earlier_spans: tuple[Span, ...]


def shared_words(pairs: Sequence[tuple[str, str]], variants: bool = False) -> list[SharedWords]:
    """Mark, in each pair of texts, the runs of three words or more that both hold."""
    if not pairs:
        return []
    words = read_words([text for pair in pairs for text in pair], variants)
    shingles = pair_up(words)

    def spans(text: int, other: int) -> tuple[Span, ...]:
        mine, theirs = (shingles.hash[shingles.at[t] : shingles.at[t + 1]] for t in (text, other))
        edges = np.flatnonzero(np.diff(np.isin(mine, theirs), prepend=False, append=False)).tolist()
        found: list[Span] = []
        for first, stop in zip(edges[::2], edges[1::2], strict=True):
            if stop - first >= min(2, len(mine)):
                start, end = _span(words, text, first, stop - first)
                if found and start <= found[-1][1]:
                    start = found.pop()[0]
                found.append((start, end))
        return tuple(found)

    return [
        SharedWords(a, spans(2 * n, 2 * n + 1), b, spans(2 * n + 1, 2 * n)) for n, (a, b) in enumerate(pairs)
    ]


def passages(texts: Iterable[str], runs: Iterable[tuple[int, int]], variants: bool) -> Iterator[str]:
    """From each text, the words of a run of shingles, given as (first, how many) under that reading."""
    texts, runs = iter(texts), iter(runs)
    while some := list(islice(texts, _TEXTS_AT_ONCE)):
        for batch in batches(some):
            words = read_words(some[batch], variants)
            for number, text in enumerate(some[batch]):
                start, end = _span(words, number, *next(runs))
                yield text[start : end + text.startswith("%", end)]


def _span(words: Words, text: int, first: int, count: int) -> Span:
    base, stop = int(words.at[text]), int(words.at[text + 1])
    last = min(base + first + count - 1, stop - 1)
    weight = words.weight[last]
    while last + 1 < stop and weight < SHINGLE_WEIGHT:
        last += 1
        weight += words.weight[last]
    return int(words.start[base + first]), int(words.end[last])
