"""Texts as hashed word pairs, in any script. Web addresses are left out: they are sources, not words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from firsthand.matching.alphabet import (
    ARABIC_LETTER,
    BESIDE_LATIN,
    IDEOGRAPH,
    IDEOGRAPH_WEIGHT,
    LETTER,
    MIXED,
    SILENT,
    SPACE,
    SYLLABLE_WEIGHT,
    WORD_WEIGHT,
    Alphabet,
    as_latin,
    word_hash,
)
from firsthand.matching.kernel import Kernel

Array = NDArray[Any]

SHINGLE_WEIGHT = 2 * WORD_WEIGHT
MIN_UNTAGGED = 3  # words that must be left for the tags at one end of a text to be dropped
_BATCH_CHARACTERS = 400_000
_HTTP, _HTTPS = np.uint64(word_hash("http")), np.uint64(word_hash("https"))
_COLON, _SLASH, _AT, _UNDERSCORE, _HYPHEN, _HASH, _ZERO, _NINE = map(ord, ":/@_-#09")
_LINE_BREAK, _PLAIN_QUOTE, _LEFT_QUOTE, _RIGHT_QUOTE = map(ord, '\n"“”')
_HALF, _GOLDEN = np.uint64(32), np.uint64(0x9E3779B97F4A7C15)
_ALPHABETS = {variants: Alphabet(variants) for variants in (False, True)}


@dataclass(frozen=True, slots=True)
class Characters:
    """A batch of texts as code points, each text followed by a line break."""

    joined: str
    points: NDArray[np.uint32]
    bounds: NDArray[np.int64]

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Characters":
        joined = "\n".join([*texts, ""])
        points = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
        return cls(joined, points, _bounds(texts))


@dataclass(frozen=True, slots=True)
class Words:
    """The words of a batch of texts, end to end. Text `t` has those from `at[t]` to `at[t + 1]`."""

    hash: NDArray[np.uint64]
    weight: NDArray[np.int64]
    start: NDArray[np.int64]  # character offsets within the word's own text
    end: NDArray[np.int64]
    named: NDArray[np.bool_]  # part of an @name
    quoted: NDArray[np.bool_]  # inside double quotation marks
    at: NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Shingles:
    """The word pairs of texts, end to end. A text's n-th pair starts at its n-th word."""

    hash: NDArray[np.uint64]
    quoted: NDArray[np.bool_]
    at: NDArray[np.int64]


def batches(texts: Sequence[str]) -> Iterator[slice]:
    """Runs of texts small enough for their working arrays to stay small."""
    bounds, start = _bounds(texts), 0
    while start < len(texts):
        stop = min(int(np.searchsorted(bounds, bounds[start] + _BATCH_CHARACTERS)), len(texts))
        yield slice(start, stop)
        start = stop


def _bounds(texts: Sequence[str]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)])


def read_words(texts: Sequence[str] | Characters, variants: bool = False) -> Words:
    """Split one batch of texts into words.

    With `variants`, look-alike letters are one, and #tags and @names at either end of a text are left out.
    """
    characters = texts if isinstance(texts, Characters) else Characters.of(texts)
    points, bounds = characters.points, characters.bounds
    if variants and any(letter in characters.joined for letter in BESIDE_LATIN):
        points = _unmixed(characters)
    alphabet = _ALPHABETS[variants]
    alphabet.learn(points)
    room = len(points)
    hashes = np.empty(room, np.uint64)
    named, quoted = np.empty((2, room), np.bool_)
    weight, start, end = (np.empty(room, np.int64) for _ in range(3))
    at = np.zeros(len(bounds), np.int64)
    tables = (alphabet.role, alphabet.scale, alphabet.shift)
    _read_words.sized(room)(points, bounds, *tables, hashes, weight, start, end, named, quoted, at, variants)
    used = slice(at[-1])
    return Words(hashes[used], weight[used], start[used], end[used], named[used], quoted[used], at)


def _unmixed(characters: Characters) -> NDArray[np.uint32]:
    points, stop = characters.points.copy(), 0
    while found := MIXED.search(characters.joined, stop):
        after = int(np.searchsorted(characters.bounds, found.start(), side="right"))
        start, stop = characters.bounds[after - 1 : after + 1].tolist()
        points[start:stop] = Characters.of([as_latin(characters.joined[start : stop - 1])]).points
    points.flags.writeable = False  # as the original is, or the kernel would be compiled again
    return points


def pair_up(words: Words) -> Shingles:
    """Hash every run of words that weighs as much as two."""
    hashes, at = np.empty(len(words.hash), np.uint64), np.zeros_like(words.at)
    quoted = np.empty_like(words.quoted)
    _pair_up.sized(6 * len(hashes))(words.hash, words.weight, words.quoted, words.at, hashes, quoted, at)
    return Shingles(hashes[: at[-1]], quoted[: at[-1]], at)


def digest(
    words: Words, skip: NDArray[np.int64], filler: NDArray[np.uint64], enough: int
) -> tuple[Array, Array]:
    """Each text's hash, and whether its different words outside `filler` (sorted) weigh `enough`.

    The first `skip` characters, a title, are left out of the hash if the rest is enough by itself.
    """
    hashes, substantial = np.zeros(len(skip), np.uint64), np.zeros(len(skip), np.bool_)
    columns = (words.hash, words.weight, words.start, words.named, words.at)
    seen = np.empty(enough, np.uint64)
    _digest.sized(2 * len(words.hash))(*columns, skip, filler, enough, seen, hashes, substantial)
    return hashes, substantial


@Kernel
def _read_words(
    points: Array, bounds: Array, roles: Array, scale: Array, shift: Array,
    hashes: Array, weight: Array, start: Array, end: Array, named: Array, quoted: Array, at: Array,
    drop_tags: bool,
) -> None:  # fmt: skip
    count = 0
    for text in range(len(bounds) - 1):
        base, stop = bounds[text], bounds[text + 1] - 1
        here, in_quote = base, False
        while here < stop:
            point = points[here]
            role = roles[point]
            if role < LETTER:
                if point == _PLAIN_QUOTE:
                    in_quote = roles[points[here - 1]] < LETTER and roles[points[here + 1]] != SPACE
                elif (point == _LEFT_QUOTE) | (point == _RIGHT_QUOTE) | (point == _LINE_BREAK):
                    in_quote = point == _LEFT_QUOTE and roles[points[here + 1]] != SPACE
                here += 1
                continue
            first, value = here, shift[points[here]]
            here += 1
            # The line break after each text stops this loop and the look-ahead below.
            while roles[points[here]] == SILENT or (role <= ARABIC_LETTER and roles[points[here]] == role):
                if roles[points[here]] == role:
                    value = value * scale[points[here]] + shift[points[here]]
                here += 1
            if value in (_HTTP, _HTTPS) and points[here] == _COLON and points[here + 1] == _SLASH:
                while points[here] < 128 and roles[points[here]] != SPACE:
                    here += 1
                continue
            before = points[first - 1]
            goes_on = count > at[text] and named[count - 1] and end[count - 1] == first - base - 1
            named[count] = role <= ARABIC_LETTER and (
                before == _AT or (goes_on and (before == _UNDERSCORE) | (before == _HYPHEN))
            )
            hashes[count], start[count], end[count] = value, first - base, here - base
            weight[count] = (
                WORD_WEIGHT
                if role <= ARABIC_LETTER
                else IDEOGRAPH_WEIGHT
                if role == IDEOGRAPH
                else SYLLABLE_WEIGHT
            )
            quoted[count] = in_quote
            count += 1
        if drop_tags:
            opening, count = _untagged(points, base, weight, start, end, at[text], count)
            dropped = opening - at[text]
            if dropped:
                count -= dropped
                for to in range(at[text], count):
                    of = to + dropped
                    hashes[to], weight[to], start[to], end[to] = hashes[of], weight[of], start[of], end[of]
                    named[to], quoted[to] = named[of], quoted[of]
        at[text + 1] = count


@Kernel
def _untagged(
    points: Array, base: int, weight: Array, start: Array, end: Array, first: int, stop: int
) -> tuple[int, int]:
    """A text's words from `first` to `stop`, less the tags that close it and then those that open it."""
    closing = stop
    for word in range(stop - 1, first - 1, -1):
        if _opens_tag(points, base + start[word], weight[word]):
            closing = word
        elif word == first or not _is_joined(points, base + end[word - 1], base + start[word]):
            break
    if closing - first >= MIN_UNTAGGED:
        stop = closing
    opening = first
    while opening < stop and (
        _opens_tag(points, base + start[opening], weight[opening])
        or (opening > first and _is_joined(points, base + end[opening - 1], base + start[opening]))
    ):
        opening += 1
    return (opening if stop - opening >= MIN_UNTAGGED else first), stop


@Kernel
def _opens_tag(points: Array, start: int, weight: int) -> bool:
    """A number such as #42 is no tag."""
    is_tag = points[start - 1] == _HASH and not _ZERO <= points[start] <= _NINE
    return bool(weight == WORD_WEIGHT and (is_tag or points[start - 1] == _AT))


@Kernel
def _is_joined(points: Array, end: int, start: int) -> bool:
    return bool(start == end + 1 and (points[end] == _UNDERSCORE) | (points[end] == _HYPHEN))


@Kernel
def _absorb(state: np.uint64, value: np.uint64) -> np.uint64:
    state = (state ^ value) * _GOLDEN
    return (state ^ (state >> _HALF)) * _GOLDEN


@Kernel
def _pair_up(
    words: Array, weight: Array, word_quoted: Array, word_at: Array, hashes: Array, quoted: Array, at: Array
) -> None:
    count = 0
    for text in range(len(word_at) - 1):
        stop = word_at[text + 1]
        for first in range(word_at[text], stop):
            value, total, here = _GOLDEN, 0, first
            while here < stop and total < SHINGLE_WEIGHT:
                value = _absorb(value, words[here])
                total += weight[here]
                here += 1
            if total >= SHINGLE_WEIGHT:
                hashes[count], quoted[count] = value, word_quoted[first]
                count += 1
        at[text + 1] = count


@Kernel
def _has_enough(
    words: Array, weight: Array, named: Array, first: int, stop: int, filler: Array, enough: int, seen: Array
) -> bool:
    total = count = 0
    for here in range(first, stop):
        low, high = 0, len(filler) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if filler[middle] < words[here] else (low, middle)
        fresh = not named[here] and filler[low] != words[here]
        for other in range(count):
            fresh = fresh and seen[other] != words[here]
        if fresh:
            seen[count] = words[here]
            count += 1
            total += weight[here]
            if total >= enough:
                return True
    return False


@Kernel
def _digest(
    words: Array, weight: Array, start: Array, named: Array, at: Array,
    skip: Array, filler: Array, enough: int, seen: Array, hashes: Array, substantial: Array,
) -> None:  # fmt: skip
    for text in range(len(skip)):
        first, stop = at[text], at[text + 1]
        while first < stop and start[first] < skip[text]:
            first += 1
        substantial[text] = _has_enough(words, weight, named, first, stop, filler, enough, seen)
        if not substantial[text]:
            first = at[text]
            substantial[text] = _has_enough(words, weight, named, first, stop, filler, enough, seen)
        value = _GOLDEN
        for here in range(first, stop):
            value = _absorb(value, words[here])
        hashes[text] = value
