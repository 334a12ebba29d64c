"""`reuse scan`: who first held each piece of code in some repositories, and who has reused it."""

import os
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from firsthand.commands.reuse.code.fingerprinting import as_text, map_files, print_file
from firsthand.commands.reuse.code.folders import named_folder
from firsthand.commands.reuse.code.git import UnreadableError
from firsthand.commands.reuse.code.history import Index, PassingIndex, Reader
from firsthand.commands.reuse.disputes import Dispute
from firsthand.commands.reuse.edges import find_edges
from firsthand.commands.reuse.findings import inherited
from firsthand.commands.reuse.fingerprints import PRINTS_VERSION, Prints, Skip
from firsthand.commands.reuse.first_seen import RepositoryRecord
from firsthand.commands.reuse.forks import SharedHistory, find_forks
from firsthand.commands.reuse.matching import set_aside
from firsthand.commands.reuse.model import Edge, Repository, RepositoryRole, Sighting, Statements
from firsthand.commands.reuse.options import Files, ScanOptions
from firsthand.commands.reuse.result import Scan, gate
from firsthand.commands.reuse.run.repositories import known_places, named, open_readers, remember, roles_of
from firsthand.errors import InputError
from firsthand.ledger import clock
from firsthand.ledger.history.events import digest
from firsthand.model import Progress
from firsthand.options import with_keywords
from firsthand.parallel.cluster import connect
from firsthand.parallel.work import Runner
from firsthand.shared_options import File

if TYPE_CHECKING:
    from firsthand.commands.reuse.run.index import CodeIndex

MISSING = Skip("content missing")
_FILES_A_WRITE = 500
_SKIP, _PRINTS = b"s", b"p"


def _key(sighting: Sighting, version: int = PRINTS_VERSION) -> str:
    """The path is part of it because it decides the language, and may show that a file is generated."""
    return f"{sighting.blob}/{digest(sighting.path)[:16]}/{version}"


class Shelf:
    def __init__(
        self, readers: Mapping[str, Reader], index: "CodeIndex | None", runner: Runner | None = None
    ) -> None:
        self._readers, self._index, self._runner = readers, index, runner

    def prints(self, sightings: Collection[Sighting], progress: Progress) -> list[Prints | Skip]:
        """One for each sighting. New ones are cached as they are made."""
        keys = {sighting: _key(sighting) for sighting in sightings}
        cached = self._index.get("prints", set(keys.values())) if self._index else {}
        found = {key: _unpacked(value) for key, value in cached.items()}
        lacking = [sighting for sighting, key in keys.items() if key not in found]
        paths: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for sighting in lacking:
            paths[sighting.blob][keys[sighting]] = sighting.path
        total = sum(map(len, paths.values()))
        waiting: deque[tuple[str, str, bytes]] = deque()

        def files() -> Iterator[tuple[str, bytes]]:
            for blob, data in self._read(lacking):
                for key, path in paths[blob].items():
                    if isinstance(data, str):
                        found[key] = Skip(data)
                    else:
                        waiting.append((key, blob, data))
                        yield path, data

        printed = map_files(print_file, files(), self._runner) if lacking else ()
        made = ((*waiting.popleft(), each) for each in printed)
        while batch := list(islice(made, _FILES_A_WRITE)):
            found |= {key: each for key, _, _, each in batch}
            if self._index:
                self._index.put(
                    prints={key: _packed(each) for key, _, _, each in batch},
                    sources={b: zlib.compress(data, 1) for _, b, data, e in batch if isinstance(e, Prints)},
                )
            progress("fingerprinting", len(found) - len(cached), total)
        if self._index:  # the text of a skipped file is not kept, so an earlier version's reason stands
            older = {
                _key(s, v): keys[s] for s in lacking if keys[s] not in found for v in range(1, PRINTS_VERSION)
            }
            kept = self._index.get("prints", older.keys()) if older else {}
            found |= {older[key]: _unpacked(value) for key, value in kept.items() if value[:1] == _SKIP}
        return [found.get(keys[sighting], MISSING) for sighting in sightings]

    def sources(self, sightings: Iterable[Sighting]) -> dict[str, str]:
        """The text of each blob."""
        read = self._read(list(sightings))
        return {blob: as_text(data) for blob, data in read if isinstance(data, bytes)}

    def _read(self, sightings: Collection[Sighting]) -> Iterator[tuple[str, bytes | str]]:
        """Each blob once, from the cache or else from a repository at hand."""
        left = {sighting.blob for sighting in sightings}
        rest = iter(sorted(left))
        while self._index and (some := list(islice(rest, _FILES_A_WRITE))):
            for blob, packed in self._index.get("sources", some).items():
                left.remove(blob)
                yield blob, zlib.decompress(packed)
        held: defaultdict[str, set[str]] = defaultdict(set)
        for sighting in sightings:
            held[sighting.repository].add(sighting.blob)
        for name in sorted(held.keys() & self._readers.keys()):
            for blob, data in self._readers[name].read(sorted(held[name] & left)):
                left.remove(blob)
                yield blob, data


def _packed(prints: Prints | Skip) -> bytes:
    return _SKIP + prints.reason.encode() if isinstance(prints, Skip) else _PRINTS + prints.to_bytes()


def _unpacked(value: bytes) -> Prints | Skip:
    return Skip(value[1:].decode()) if value[:1] == _SKIP else Prints.from_bytes(value[1:])


def run_scan(options: ScanOptions) -> Scan:
    """Find the reuse among these repositories and, with a ledger, all that were indexed in it before.

    Args:
        paths: Git repositories, plain folders, or folders of them. With a ledger there may be none.
    """
    ledger, writer, cluster, progress = options.ledger, options.writer, options.cluster, options.progress
    given = {
        RepositoryRole.MEMBER: _folders(options.paths),
        RepositoryRole.UPSTREAM: _folders(options.upstreams),
        RepositoryRole.STARTER: _folders(options.starters),
    }
    folders = [folder for each in given.values() for folder in each]
    if not folders and ledger is None:
        raise InputError("there is nothing to scan", hint="Name repositories, or a folder of them.")
    lasting = None if ledger is None else open_index(ledger, writer, create=bool(folders))
    index: Index = lasting or PassingIndex()
    skipped: Counter[str] = Counter()
    warnings: list[str] = []
    roles = roles_of(given, set(known_places(lasting)), skipped, warnings)
    with ExitStack() as stack:
        runner = None if cluster is None else stack.enter_context(closing(connect(cluster)))
        readers = named(
            list(open_readers(stack, sorted(roles), folders, skipped, warnings)), lasting, warnings
        )
        if lasting:
            remember(lasting, readers, mirror=False)
        for name, reader in readers.items():
            owner = index.records.get(name, RepositoryRecord(name)).about.get("owner", "")
            try:
                reader.update(index, name, roles[reader.place.path], owner, progress)
            except UnreadableError as error:
                if reader.place.path in folders:
                    raise
                skipped["unreadable repository"] += 1
                warnings.append(str(error))
            if reader.git and reader.git.shallow:
                warnings.append(
                    f"{name} is a shallow clone: when its oldest files were first held is unknown"
                )
        records = [record for _, record in sorted(index.records.items())]
        repositories = tuple(map(repository_of, records))
        shelf = Shelf(readers, lasting, runner)
        files, incomplete = _files(records, shelf, skipped, warnings, progress)
        own = _without_inherited(ledger, records, files) if ledger is not None and files else files
        arrivals = {seen: index.records[seen.repository].arrival(seen.commit) for seen, _ in own}
        edges = find_edges(repositories, own, progress, SharedHistory(records, files), arrivals)
        aside = set_aside(repositories, files, set(_ends(edges)))
        sources = shelf.sources(_ends(edges))
    warnings += [f"{each.name}: {fault}" for each in repositories for fault in each.statements.faults]
    if len(repositories) == 1:
        warnings.append(f"{repositories[0].name} was read as one repository, with no other to compare it to")
    disputes: tuple[Dispute, ...] = ()
    if ledger is not None:
        from firsthand.commands.reuse.run.disputes import record_edges

        # An edge must not lapse because the files that showed it could not be read.
        whole = [each for each in repositories if each.name not in incomplete]
        disputes = record_edges(ledger, whole, edges, writer)
    result = Scan(
        repositories,
        edges,
        files=len(files) - aside.total(),
        without_code=tuple(sorted(index.records.keys() - {seen.repository for seen, _ in files})),
        skipped=dict(sorted((skipped + aside).items())),
        warnings=tuple(warnings),
        disputes=disputes,
        sources=sources,
        forks=find_forks(repositories, records),
    )
    return replace(result, gate=gate(result, options.barred, indexing=ledger is not None).outcome)


scan = with_keywords("scan", ScanOptions, run_scan)


def matched_sources(ledger: File, edges: Iterable[Edge]) -> dict[str, str]:
    """As `Scan.sources`, from the ledger alone. A file that its cache lacks is left out."""
    from firsthand.commands.reuse.run.index import cached
    from firsthand.ledger.store import Store

    blobs = {sighting.blob for sighting in _ends(edges)}
    return {
        blob: as_text(zlib.decompress(data)) for blob, data in cached(Store(ledger), "sources", blobs).items()
    }


def _without_inherited(
    ledger: File, records: Sequence[RepositoryRecord], files: list[tuple[Sighting, Prints]]
) -> list[tuple[Sighting, Prints]]:
    """So that a second clone of a repository does not open its disputes again."""
    from firsthand.commands.reuse.run.disputes import findings

    members = {each.name for each in map(repository_of, records) if each.role is RepositoryRole.MEMBER}
    commits = {record.name: record.commits for record in records}
    left_out = inherited(findings(ledger), commits, (seen for seen, _ in files if seen.repository in members))
    return [file for file in files if file[0] not in left_out]


def _ends(edges: Iterable[Edge]) -> list[Sighting]:
    return [end for edge in edges for match in edge.matches for end in (match.origin, match.consumer)]


def _folders(paths: Files) -> list[Path]:
    return [named_folder(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def open_index(ledger: File, by: str | None, *, create: bool) -> "CodeIndex":
    from firsthand.commands.reuse.run.index import CodeIndex
    from firsthand.ledger.store import Store
    from firsthand.ledger.writer import Writer

    store = Store(ledger)
    name = Writer(store, by).name
    if not create:
        with store.glancing() as view:  # refuses a ledger that is not there
            view.head()
    return CodeIndex(store, name, clock.now)


def repository_of(record: RepositoryRecord) -> Repository:
    about = record.about
    statements = msgspec.convert(about.get("statements", {}), Statements)
    role = RepositoryRole(about.get("role", RepositoryRole.MEMBER))
    return Repository(record.name, role, about.get("owner", ""), statements, record.founder())


def _files(
    records: Sequence[RepositoryRecord],
    shelf: Shelf,
    skipped: Counter[str],
    warnings: list[str],
    progress: Progress,
) -> tuple[list[tuple[Sighting, Prints]], set[str]]:
    """What can be compared, and the repositories of which some content is missing."""
    sightings = [sighting for record in records for sighting in record.sightings()]
    files = []
    missing: Counter[str] = Counter()
    for sighting, prints in zip(sightings, shelf.prints(sightings, progress), strict=True):
        if isinstance(prints, Prints):
            files.append((sighting, prints))
        else:
            skipped[prints.reason] += 1
            missing[sighting.repository] += prints is MISSING
    compared = {sighting.repository for sighting, _ in files}
    for record in records:
        skipped.update(record.skipped())
        if count := missing[record.name]:
            warnings.append(
                f"{record.name}: {count:,} of its files could not be had; scan a full clone of it"
            )
        elif record.name not in compared:
            warnings.append(f"{record.name} has no code to compare")
    return files, set(+missing)
