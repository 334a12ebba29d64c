"""From every version of every file to the copies between repositories."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from posixpath import basename

import numpy as np

from firsthand.commands.reuse import noise
from firsthand.commands.reuse.fingerprints import Prints
from firsthand.commands.reuse.forks import SharedHistory
from firsthand.commands.reuse.holders import Holders, index_files
from firsthand.commands.reuse.model import (
    Arrival,
    File,
    Repository,
    RepositoryRole,
    SharedCode,
    Sighting,
    names_of,
    rank_file,
)
from firsthand.commands.reuse.passages import FingerprintRun, align, describe, joined, owed_parts, twins
from firsthand.commands.reuse.third_parties import third_party_files
from firsthand.model import Progress


@dataclass(frozen=True, slots=True, eq=False)
class Copy:
    """Code that two files share. The origin is taken to be the first holder, which may mean nothing."""

    origin: File
    consumer: File
    passages: tuple[SharedCode, ...]
    shared: frozenset[int]  # the fingerprints in the passages
    evidence: float
    origin_share: float  # of each file's fingerprints, those in the passages
    consumer_share: float


def find_copies(
    repositories: Sequence[Repository],
    files: Sequence[tuple[Sighting, Prints]],
    history: SharedHistory,
    arrivals: Mapping[Sighting, Arrival],
    progress: Progress,
) -> list[Copy]:
    """At most one copy for any two paths, however many versions they have."""
    ranked = _ranked(repositories, files, third_party_files(repositories, files), arrivals)
    if len({file.seen.repository for file in ranked}) < 2:
        return []
    ranked.sort(key=lambda file: (file.rank, file.seen.repository, file.seen.path, file.seen.blob))
    holders, candidates = index_files(ranked)
    by_consumer: dict[tuple[str, str], list[Copy]] = defaultdict(list)
    for done, versions in enumerate(candidates):
        progress("matching", done, len(candidates))
        copies = [copy for pair in versions if (copy := _compare(ranked, holders, history, *pair))]
        if copies:
            best = max(copies, key=lambda copy: copy.evidence)
            by_consumer[best.consumer.seen.repository, best.consumer.seen.path].append(best)
    progress("matching", len(candidates), len(candidates))
    names = {repository.name: names_of(repository) for repository in repositories}
    return [copy for copies in by_consumer.values() for copy in _nearest(copies, names)]


def set_aside(
    repositories: Sequence[Repository],
    files: Sequence[tuple[Sighting, Prints]],
    matched: Collection[Sighting],
) -> Counter[str]:
    """How many of these files `find_copies` took for nobody's work, by reason."""
    marks = Counter(filter(None, (_mark(seen, prints) for seen, prints in files if seen not in matched)))
    return marks + Counter(template=int(noise.template_files(_ranked(repositories, files, {}, {})).sum()))


def _mark(seen: Sighting, prints: Prints) -> str:
    return prints.mark or ("boilerplate" if noise.is_boilerplate(seen.path) else "")


def _ranked(
    repositories: Sequence[Repository],
    files: Sequence[tuple[Sighting, Prints]],
    third_parties: Mapping[Sighting, frozenset[str]],
    arrivals: Mapping[Sighting, Arrival],
) -> list[File]:
    roles = {repository.name: repository.role for repository in repositories}
    return [
        rank_file(
            seen,
            prints,
            roles[seen.repository],
            mark=_mark(seen, prints),
            third_party=third_parties.get(seen),
            arrival=arrivals.get(seen, Arrival()),
        )
        for seen, prints in files
        if len(prints.hash)
    ]


def _compare(
    files: Sequence[File], holders: Holders, history: SharedHistory, earlier: int, later: int
) -> Copy | None:
    origin, consumer = files[earlier], files[later]
    if consumer.role is not RepositoryRole.MEMBER:
        return None
    if consumer.mark == "boilerplate" and basename(consumer.seen.path) == basename(origin.seen.path):
        return None  # the same tool's file, in another folder
    theirs, mine = origin.prints, consumer.prints
    rarity, owed = holders.weigh(mine.hash, earlier, later)
    owed &= ~history.holds(origin.seen.repository, consumer.seen.repository, mine.hash)
    if not owed.any():
        return None
    weight = rarity * owed

    def shape(run: FingerprintRun) -> float:
        return sum(
            dict(zip(mine.hash[run.consumer].tolist(), weight[run.consumer].tolist(), strict=True)).values()
        )

    passages: list[tuple[SharedCode, FingerprintRun]] = []
    verbatim: set[int] = set()
    renamed, evidence = False, 0.0
    in_theirs, in_mine = np.zeros(len(theirs.hash), np.bool_), np.zeros(len(mine.hash), np.bool_)
    for run in (part for whole in align(theirs, mine) for part in owed_parts(whole, mine, owed)):
        parts = list(describe(theirs, mine, run))
        same = owed[run.consumer] & (theirs.spelled[run.origin] == mine.spelled[run.consumer])
        spelled, total = set(mine.hash[run.consumer[same]].tolist()), shape(run)
        alike = total >= noise.MIN_RENAMED or any(
            whole
            and shape(part) >= (noise.MIN_TWIN if twins(theirs, mine, part) else noise.MIN_RENAMED_FUNCTION)
            for _, part, whole in parts
        )
        if alike or len(spelled) >= noise.MIN_PASSAGE:
            verbatim |= spelled
            renamed |= alike
            evidence += total
            in_theirs[run.origin] = in_mine[run.consumer] = True
            shown = [
                (passage, part)
                for passage, part, whole in parts
                if whole or len(part.consumer) >= noise.MIN_PASSAGE
            ]
            passages += shown or [(passage, part) for passage, part, _ in parts]
    if not passages or not (renamed or len(verbatim) >= noise.MIN_VERBATIM):
        return None
    shared, shares = frozenset(mine.hash[in_mine].tolist()), (float(in_theirs.mean()), float(in_mine.mean()))
    return Copy(
        origin, consumer, tuple(joined(theirs, mine, passages)), shared, evidence + len(verbatim), *shares
    )


def _nearest(copies: list[Copy], names: Mapping[str, frozenset[str]]) -> Iterator[Copy]:
    """Of one file's copies, those that a nearer one does not explain.

    A vendored file is a copy of one thing: of the repository that its path names, or else of a file that
    makes up much of it. A stray function in it is its third party's business.
    """

    def named(copy: Copy) -> bool:
        return not names[copy.origin.seen.repository].isdisjoint(copy.consumer.place.names)

    explained: dict[str, set[int]] = defaultdict(set)
    for copy in sorted(copies, key=lambda copy: (not named(copy), -copy.evidence)):
        vendored = copy.consumer.place.vendored
        if vendored and not named(copy) and copy.consumer_share < noise.MIN_VENDORED_SHARE:
            continue
        before = explained["" if vendored else copy.origin.seen.repository]
        if len(copy.shared - before) >= noise.MIN_OWN_SHARE * len(copy.shared):
            before |= copy.shared
            yield copy
