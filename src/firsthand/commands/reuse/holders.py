"""The first-seen index of code: who first held each fingerprint that several repositories share.

A file is compared only with first holders, so the work stays linear when thousands of files share a
fingerprint, and two copies of one earlier origin are never compared. The index of prose in
`firsthand.matching` keeps one holder; here the order may be unknown, so there can be a few.

A recorded push outranks a commit's date, which anyone can write. But pushes are recorded only from some day
on. So a commit that the ledger held before the push comes first, and one that its repository had before any
push to it was recorded is level with the push.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from firsthand.commands.reuse import noise
from firsthand.commands.reuse.fingerprints import Hashes
from firsthand.commands.reuse.model import File, Precedence

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

MAX_FIRST_HOLDERS = 6  # of a piece of code whose order is unknown; every other holder is compared with these
_ONE_SCAN_S = 3600  # a scan notes its repositories in name order, so a shorter lead tells nothing


@dataclass(frozen=True, slots=True)
class Holders:
    """Files are numbered by their place in rank order."""

    repository: Ints  # by file
    shift: np.uint64  # a fingerprint's key is its hash shifted left by this
    key: Hashes  # sorted; the other arrays are parallel
    rarity: NDArray[np.float64]
    first: Ints  # a row of the files that nothing is known to precede, one a repository; then -1

    def weigh(self, hashes: Hashes, origin: int, consumer: int) -> tuple[NDArray[np.float64], Flags]:
        """Each fingerprint's rarity, and whether the consumer's repository can owe it to the origin's."""
        keys = hashes << self.shift
        row = np.minimum(self.key.searchsorted(keys), len(self.key) - 1)
        first = self.first[row]
        holder = np.where(first >= 0, self.repository[first], -1)
        behind = (holder == self.repository[consumer]).cumsum(axis=1) > 0
        owed = ((holder == self.repository[origin]) & ~behind).any(axis=1)
        return self.rarity[row], owed & (self.key[row] == keys)


def index_files(files: Sequence[File]) -> tuple[Holders, list[list[tuple[int, int]]]]:
    """Index files given in rank order, and give for two paths the (origin, consumer) versions to compare."""
    repository = _number([file.seen.repository for file in files])
    path = _number([(file.seen.repository, file.seen.path) for file in files])
    kept = _new_fingerprints(files, path)
    hashes = np.concatenate([file.prints.hash[new] for file, new in zip(files, kept, strict=True)])
    spelled = np.concatenate([file.prints.spelled[new] for file, new in zip(files, kept, strict=True)])
    places = [file.prints.at[new] for file, new in zip(files, kept, strict=True)]
    owner = np.repeat(np.arange(len(files), dtype=np.int32), [len(each) for each in places])

    # With a posting's number in the low bits of its key, one plain sort gives fingerprint, then rank.
    shift = np.uint64(len(hashes).bit_length())
    hashes <<= shift
    hashes |= np.arange(len(hashes), dtype=np.uint64)
    hashes.sort()
    posting = (hashes & ((np.uint64(1) << shift) - np.uint64(1))).view(np.int64)
    hashes ^= posting.view(np.uint64)
    starts = np.flatnonzero(_changes(hashes))
    held_by = repository.astype(np.int32)[owner[posting]]
    shared = np.minimum.reduceat(held_by, starts) != np.maximum.reduceat(held_by, starts)
    sizes = np.diff(starts, append=len(hashes))
    posting = posting[np.repeat(shared, sizes)]
    row = np.repeat(np.arange(shared.sum()), sizes[shared])

    spellings = np.sort(row << 32 | spelled[posting])
    rarity = noise.rarity(np.bincount(spellings[_changes(spellings)] >> 32))
    file = owner[posting].astype(np.int64)
    first = _first_holders(files, repository, row, file)
    holders = Holders(repository, shift, hashes[starts[shared]], rarity, first)
    return holders, _candidates(holders, path, row, file, np.concatenate(places)[posting], posting)


def _new_fingerprints(files: Sequence[File], path: Ints) -> list[slice | Flags]:
    """By file, the fingerprints to index: those that its path did not hold before.

    A path's last version is indexed whole, so that a copy made a line at a time is still seen as one.
    """
    kept: list[slice | Flags] = [slice(None)] * len(files)
    by_path = np.argsort(path, kind="stable")
    for versions in np.split(by_path, np.flatnonzero(_changes(path[by_path]))[1:]):
        if len(versions) > 2:
            held = np.sort(files[versions[0]].prints.hash)
            for version in versions[1:-1].tolist():
                hashes = files[version].prints.hash
                kept[version] = new = held[np.minimum(held.searchsorted(hashes), len(held) - 1)] != hashes
                added = np.sort(hashes[new])
                held = np.insert(held, held.searchsorted(added), added)
    return kept


def _first_holders(files: Sequence[File], repository: Ints, row: Ints, file: Ints) -> Ints:
    standing, rank = np.array([each.standing for each in files]), _number([each.rank for each in files])
    earliest = _earliest(files, standing, row, file)
    given = (standing == Precedence.STARTER) | noise.template_files(files)
    top = earliest[row]
    level = (rank[file] == rank[top]) | (
        (standing[file] == Precedence.UNDATED) & (standing[top] != Precedence.UPSTREAM)
    )
    older = (standing == Precedence.COMMITTED) & [each.arrival.before_pushes for each in files]
    time = np.array([each.rank[1] for each in files])
    level |= older[file] & (standing[top] == Precedence.PUSHED) & (time[file] <= time[top])
    leading = np.flatnonzero(level & (standing[file] < Precedence.VENDORED) & ~given[top])
    _, once = np.unique(row[leading] * len(files) + repository[file[leading]], return_index=True)
    leading = leading[np.sort(once)]
    column = np.arange(len(leading)) - row[leading].searchsorted(row[leading])
    room = column < MAX_FIRST_HOLDERS
    first = np.full((len(earliest), column[room].max(initial=0) + 1), -1)
    first[row[leading[room]], column[room]] = file[leading[room]]
    return first


def _earliest(files: Sequence[File], standing: Ints, row: Ints, file: Ints) -> Ints:
    """By fingerprint, the file of lowest rank, unless the ledger held a commit with it before that push."""
    earliest = file[_changes(row)]
    noted, pushed = np.array([(each.arrival.noted, each.rank[1]) for each in files]).T
    held_from = np.where(
        noted < pushed, noted - _ONE_SCAN_S, pushed
    )  # a scan may see a commit before its push
    top = earliest[row]
    rival = (standing[top] == Precedence.PUSHED) & (standing[file] == Precedence.COMMITTED)
    ahead = np.flatnonzero(rival & (noted[file] < held_from[top]))
    ahead = ahead[_changes(row[ahead])]
    earliest[row[ahead]] = file[ahead]
    return earliest


def _candidates(
    holders: Holders, path: Ints, row: Ints, file: Ints, at: NDArray[np.int32], posting: Ints
) -> list[list[tuple[int, int]]]:
    """Each fingerprint votes for its first holders. Enough votes close together call for a comparison."""
    once = np.flatnonzero(_changes(row) | _changes(file))
    once = once[np.argsort(posting[once])]
    row, file, at = row[once], file[once], at[once]
    voting, voters, voted = np.arange(len(row)), [], []
    for column in holders.first.T:
        holder = column[row[voting]]
        other = (holder >= 0) & (holders.repository[holder] != holders.repository[file[voting]])
        voting = voting[other]
        voters.append(voting)
        voted.append(holder[other])
    voter, origin = np.concatenate(voters), np.concatenate(voted)
    order = np.argsort(path[origin] * len(row) + voter)
    voter, origin = voter[order], origin[order]
    consumer = file[voter]
    breaks = _changes(path[origin]) | _changes(consumer) | (np.diff(at[voter], prepend=0) > noise.MAX_GAP)
    run = breaks.cumsum() - 1
    weight = holders.rarity[row[voter]]
    dense = np.bincount(run, weight)[run] >= noise.MIN_PASSAGE
    pairs, pair = np.unique(origin[dense] * len(path) + consumer[dense], return_inverse=True)
    votes: dict[tuple[int, int], dict[tuple[int, int], float]] = {}
    paths = path.tolist()
    for both, total in zip(pairs.tolist(), np.bincount(pair, weight[dense]).tolist(), strict=True):
        earlier, later = divmod(both, len(path))
        votes.setdefault((paths[earlier], paths[later]), {})[earlier, later] = total
    return [_versions(each) for each in votes.values() if sum(each.values()) >= noise.MIN_TWIN]


def _versions(votes: dict[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The best-voted pair of versions, and the latest, which hold most of code that grew over time."""
    best = max(votes, key=votes.__getitem__)
    latest = max(later for _, later in votes)
    grown = {(max(o for o, c in votes if c == later), later) for later in (best[1], latest)}
    return sorted({best, *grown})


def _changes(values: NDArray[np.integer]) -> Flags:
    """Where each run of equal values starts."""
    starts = np.ones(len(values), np.bool_)
    starts[1:] = values[1:] != values[:-1]
    return starts


def _number(values: Sequence[object]) -> Ints:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)
