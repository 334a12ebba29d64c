"""The first-seen index: every shingle remembers the first text that held it.

A text is then compared only with the few earlier ones that first held its shingles, so the work is
linear in the input however many texts share a phrase. First is a minimum per key, so the index is never
built whole: parts deal their keys into buckets, each shard settles a run of buckets, and the parts read
the answers back in the order in which they dealt.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from firsthand.matching.kernel import Kernel
from firsthand.matching.shingles import Array, Shingles
from firsthand.parallel.work import Held, Runner, exchange

Ints = NDArray[np.int64]

QUOTED, REPEAT = 1, 2
_GOLDEN, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


@dataclass(frozen=True, slots=True)
class Keyed:
    """Texts end to end. Text `t` has the keys from `at[t]` to `at[t + 1]`."""

    key: NDArray[np.uint64]
    mark: NDArray[np.uint8]  # QUOTED, plus REPEAT if the text had this key before
    at: Ints
    size: Ints  # by text: how many different keys it has

    @classmethod
    def of(cls, shingles: Shingles, group: Ints) -> "Keyed":
        """Takes over the arrays of `shingles`."""
        keyed = cls(
            shingles.hash, shingles.quoted.view(np.uint8), shingles.at, np.zeros(len(group), np.int64)
        )
        table = np.full(8 * int(np.diff(keyed.at).max(initial=0)) + 1, -1, np.int32)
        _key.sized(3 * len(keyed.key))(keyed.key, keyed.mark, keyed.at, keyed.size, group, table)
        return keyed

    @classmethod
    def joined(cls, parts: Sequence["Keyed"]) -> "Keyed":
        lengths = np.concatenate([[0], *(np.diff(part.at) for part in parts)])
        key, mark, size = (
            np.concatenate([getattr(p, name) for p in parts]) for name in ("key", "mark", "size")
        )
        return cls(key, mark, np.cumsum(lengths), size)

    def only(self, texts: Ints) -> "Keyed":
        at = np.concatenate([[0], np.cumsum(self.at[texts + 1] - self.at[texts])])
        key, mark = np.empty(at[-1], np.uint64), np.empty(at[-1], np.uint8)
        _copy.sized(len(key))(self.key, self.mark, self.at[texts], at, key, mark)
        return Keyed(key, mark, at, self.size[texts])


@Kernel
def _key(key: Array, mark: Array, at: Array, size: Array, group: Array, table: Array) -> None:
    """The table holds places, so those of earlier texts read as empty and it is never cleared."""
    for text in range(len(size)):
        start, stop = at[text], at[text + 1]
        salt, slots, different = np.uint64(group[text]) * _GOLDEN, 8 * (stop - start), 0
        for here in range(start, stop):
            value = key[here] + salt
            key[here] = value
            slot = np.int64(((value >> _HALF) * np.uint64(slots)) >> _HALF)
            while table[slot] >= start and key[table[slot]] != value:
                slot = slot + 1 if slot + 1 < slots else np.int64(0)
            if table[slot] >= start:
                mark[here] += REPEAT
            else:
                table[slot] = here
                different += 1
        size[text] = different


@Kernel
def _copy(keys: Array, marks: Array, starts: Array, at: Array, key: Array, mark: Array) -> None:
    for text in range(len(starts)):
        shift = starts[text] - at[text]
        for here in range(at[text], at[text + 1]):
            key[here], mark[here] = keys[here + shift], marks[here + shift]


Ranks = NDArray[np.int32]

BEST_VOTED = 3
MIN_VOTES = 2
MIN_VOTE_SHARE = 0.03
SURE_VOTES = 3
SURE_VOTE_SHARE = 0.2
SHARD_KEYS = 1 << 21
BUCKET_KEYS = 1 << 16  # few enough for a bucket's table to stay in the processor's cache


@dataclass(frozen=True, slots=True)
class _Hand:
    """One part's keys for one shard, by bucket, each with the rank of its text."""

    key: NDArray[np.uint64]
    rank: Ranks
    at: Ints


def candidates(
    runner: Runner, parts: Sequence[Held[Keyed]], ranks: Sequence[Held[Ranks]], size: Ints
) -> list[Held[tuple[Ranks, Ranks]]]:
    """For each part, the ranks of the pairs (text, earlier text) worth an exact comparison.

    `ranks` gives each text's place in time, or -1 to leave it out, and `size` is by rank. Each shingle votes
    for its first holder. The best-voted few are taken, and any other whose votes are a sure share of the
    shorter text.
    """
    total = int(size.sum())
    shards = total // SHARD_KEYS + 1
    buckets = total // shards // BUCKET_KEYS + 1
    dealt = [runner.submit(_deal, *part, shards, buckets) for part in zip(parts, ranks, strict=True)]
    settled = [runner.submit(_settle, hands) for hands in exchange(runner, dealt, shards)]
    sizes = runner.hold(size.astype(np.int32))
    return [
        runner.submit(_elect, part, rank, answers, sizes)
        for part, rank, answers in zip(parts, ranks, exchange(runner, settled, len(parts)), strict=True)
    ]


def _deal(part: Keyed, rank: Ranks, shards: int, buckets: int) -> list[_Hand]:
    counts = np.zeros(shards * buckets + 1, np.int64)
    _count.sized(len(part.key))(part.key, part.mark, part.at, rank, counts[1:])
    at = np.cumsum(counts)
    keys, holders = np.empty(at[-1], np.uint64), np.empty(at[-1], np.int32)
    _scatter.sized(len(part.key))(part.key, part.mark, part.at, rank, at[:-1].copy(), keys, holders)
    edges = (at[first : first + buckets + 1] for first in range(0, shards * buckets, buckets))
    return [_Hand(keys[e[0] : e[-1]], holders[e[0] : e[-1]], e - e[0]) for e in edges]


def _settle(hands: Sequence[_Hand]) -> list[tuple[Ranks, Ints]]:
    """For each hand, the first holder of each of its keys, and where its buckets start."""
    key, rank = np.concatenate([h.key for h in hands]), np.concatenate([h.rank for h in hands])
    starts = np.cumsum([0, *(len(hand.key) for hand in hands)])
    at = np.array([hand.at for hand in hands]) + starts[:-1, None]
    most = int(np.diff(at).sum(axis=0).max(initial=0))
    table, entry, least = (np.empty(size, np.int32) for size in (2 * most + 1, most, most))
    _first_holders.sized(3 * len(key))(key, rank, at, table, entry, np.empty(most, np.uint64), least)
    return [(rank[starts[n] : starts[n + 1]], hand.at) for n, hand in enumerate(hands)]


def _elect(
    part: Keyed, rank: Ranks, answers: Sequence[tuple[Ranks, Ints]], size: Ranks
) -> tuple[Ranks, Ranks]:
    holder = np.concatenate([holders for holders, _ in answers])
    cursor = np.cumsum(np.concatenate([[0], *(np.diff(at) for _, at in answers)]))[:-1]
    later, earlier = np.empty((2, BEST_VOTED * len(rank) + len(holder) // SURE_VOTES), np.int32)
    votes, voted = np.zeros(len(size), np.int32), np.empty(len(part.key) + 1, np.int32)
    count = _vote.sized(2 * len(part.key))(
        part.key, part.mark, part.at, rank, cursor, holder, size, votes, voted, later, earlier
    )
    return later[:count].copy(), earlier[:count].copy()


@Kernel
def _place(key: np.uint64, places: int) -> np.int64:
    return np.int64(((key >> _HALF) * np.uint64(places)) >> _HALF)


@Kernel
def _count(key: Array, mark: Array, at: Array, rank: Array, counts: Array) -> None:
    for text in range(len(rank)):
        if rank[text] >= 0:
            for here in range(at[text], at[text + 1]):
                counts[_place(key[here], len(counts))] += 1 if mark[here] < REPEAT else 0


@Kernel
def _scatter(
    key: Array, mark: Array, at: Array, rank: Array, cursor: Array, keys: Array, holders: Array
) -> None:
    for text in range(len(rank)):
        if rank[text] >= 0:
            for here in range(at[text], at[text + 1]):
                if mark[here] < REPEAT:
                    bucket = _place(key[here], len(cursor))
                    there = cursor[bucket]
                    keys[there], holders[there] = key[here], rank[text]
                    cursor[bucket] = there + 1


@Kernel
def _first_holders(
    key: Array, rank: Array, at: Array, table: Array, entry: Array, seen: Array, least: Array
) -> None:
    """Lower each rank to the least that has its key. `at` is by hand and bucket, and the rest is room."""
    for bucket in range(at.shape[1] - 1):
        table[:] = -1
        count = done = 0
        for hand in range(len(at)):
            for here in range(at[hand, bucket], at[hand, bucket + 1]):
                slot = _place(key[here] * _GOLDEN, len(table))
                while table[slot] >= 0 and seen[table[slot]] != key[here]:
                    slot = slot + 1 if slot + 1 < len(table) else np.int64(0)
                if table[slot] < 0:
                    table[slot], seen[count], least[count] = count, key[here], rank[here]
                    count += 1
                number = table[slot]
                entry[done], least[number] = number, min(least[number], rank[here])
                done += 1
        done = 0
        for hand in range(len(at)):
            for here in range(at[hand, bucket], at[hand, bucket + 1]):
                rank[here] = least[entry[done]]
                done += 1


@Kernel
def _vote(
    key: Array, mark: Array, at: Array, rank: Array, cursor: Array, holder: Array, size: Array,
    votes: Array, voted: Array, later: Array, earlier: Array,
) -> int:  # fmt: skip
    count = 0
    for text in range(len(rank)):
        own, cast, others = rank[text], 0, 0
        if own < 0:
            continue
        for here in range(at[text], at[text + 1]):
            if mark[here] < REPEAT:
                bucket = _place(key[here], len(cursor))
                voted[cast] = holder[cursor[bucket]]
                cursor[bucket] += 1
                cast += 1 if voted[cast] != own else 0
        for place in range(cast):
            votes[voted[place]] += 1
        # Keep those with enough votes, once each and in the order of their first; a kept count is negated.
        for place in range(cast):
            other = voted[place]
            if votes[other] >= MIN_VOTES:
                voted[others], votes[other] = other, -votes[other]
                others += 1
            else:
                votes[other] = min(votes[other], 0)
        for turn in range(BEST_VOTED + 1):
            best, most = -1, MIN_VOTES - 1
            for place in range(others):
                found = -np.int64(votes[voted[place]])
                if found > most:
                    share = found / min(size[own], size[voted[place]])
                    if turn < BEST_VOTED and share >= MIN_VOTE_SHARE:
                        best, most = voted[place], int(found)
                    elif turn == BEST_VOTED and found >= SURE_VOTES and share >= SURE_VOTE_SHARE:
                        later[count], earlier[count] = own, voted[place]
                        count += 1
            if best >= 0:
                later[count], earlier[count] = own, best
                count += 1
                votes[best] = 0
        for place in range(others):
            votes[voted[place]] = 0
    return count


_GROWTH = 4
_SIEVE_BITS = 4  # the sieve has 2 ** 4 bits for each run of the directory


def are_common(
    runner: Runner,
    parts: Sequence[Held[Keyed]],
    counted: Sequence[NDArray[np.bool_]],
    keys: Array,
    least: int,
) -> NDArray[np.bool_]:
    """For each key, whether at least so many of the texts marked in `counted` hold it.

    Finding a key costs far more than missing one, so the parts go in growing waves, and a wave does not
    look for what those before it have shown to be common.
    """
    wanted, number = np.unique(keys, return_inverse=True)
    total, done = np.zeros(len(wanted), np.int64), 0
    while done < len(parts) and len(open_ := np.flatnonzero(total < least)):
        wave = range(len(parts))[done : _GROWTH * done + 2]
        table = runner.hold(_table(wanted[open_]))
        asked = [runner.submit(_in_part, parts[part], counted[part], table) for part in wave]
        while asked:
            found, counts = asked.pop(0).result()
            total[open_[found]] += counts
        done = wave.stop
    return total[number] >= least


def _table(wanted: Array) -> tuple[Array, np.uint64, Array, Array]:
    """Sorted keys, a sieve of their top bits, and where each run of the sieve starts among them."""
    bits = len(wanted).bit_length() + 1
    shift = np.uint64(64 - bits - _SIEVE_BITS)
    top = (wanted >> shift).astype(np.int64)
    sieve = np.zeros(1 << bits, np.uint16)
    np.bitwise_or.at(sieve, top >> _SIEVE_BITS, (1 << (top & 15)).astype(np.uint16))
    directory = np.cumsum(np.bincount((top >> _SIEVE_BITS) + 1, minlength=len(sieve) + 1), dtype=np.int32)
    return wanted, shift, sieve, directory


def _in_part(
    part: Keyed, counted: Array, table: tuple[Array, np.uint64, Array, Array]
) -> tuple[Array, Array]:
    counts = np.zeros(len(table[0]), np.int32)
    _count_holders.sized(len(part.key))(part.key, part.mark, part.at, counted, *table, counts)
    found = np.flatnonzero(counts)
    return found, counts[found]


@Kernel
def _count_holders(
    key: Array, mark: Array, at: Array, counted: Array,
    wanted: Array, shift: np.uint64, sieve: Array, directory: Array, counts: Array,
) -> None:  # fmt: skip
    for text in range(len(counted)):
        if counted[text]:
            for here in range(at[text], at[text + 1]):
                top = np.int64(key[here] >> shift)
                run = top >> _SIEVE_BITS
                if (np.int64(sieve[run]) >> (top & 15)) & 1 and mark[here] < REPEAT:
                    for number in range(directory[run], directory[run + 1]):
                        counts[number] += 1 if wanted[number] == key[here] else 0
