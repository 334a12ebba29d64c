"""Finds and opens the repositories of a scan. Each gets a name of its own: in a ledger, the one it had."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from firsthand.commands.reuse.code.fingerprinting import is_code
from firsthand.commands.reuse.code.folders import place_of, repositories_in
from firsthand.commands.reuse.code.git import UnreadableError, open_git, shown
from firsthand.commands.reuse.code.history import Reader
from firsthand.commands.reuse.code.manifests import is_statement
from firsthand.commands.reuse.first_seen import RepositoryRecord
from firsthand.commands.reuse.model import RepositoryRole
from firsthand.ledger.history.events import canonical

if TYPE_CHECKING:
    from firsthand.commands.reuse.run.index import CodeIndex


def roles_of(
    given: dict[RepositoryRole, list[Path]], known: set[Path], skipped: Counter[str], warnings: list[str]
) -> dict[Path, RepositoryRole]:
    """Every repository named. One that is named as an upstream or starter is not also a member."""
    roles: dict[Path, RepositoryRole] = {}
    unsplit = []
    for role, folders in given.items():
        for folder in dict.fromkeys(folders):
            alone = role is RepositoryRole.MEMBER and len(set(folders)) == 1 and folder not in known
            found = repositories_in(folder, skipped, _marks_project if alone else None)
            roles |= dict.fromkeys(found, role)
            if (
                role is RepositoryRole.MEMBER
                and found == [folder]
                and folder not in known
                and _may_be_several(folder)
            ):
                unsplit.append(shown(folder.name))
    if unsplit:
        others = f" and {len(unsplit) - 1:,} more like it" if unsplit[1:] else ""
        warnings.append(
            f"a folder of folders was read as one repository: {unsplit[0]}{others}; "
            f"to compare those inside with each other, name them as {unsplit[0]}/*"
        )
    return roles


def _marks_project(name: str) -> bool:
    return is_code(name) or is_statement(name)


def _may_be_several(folder: Path) -> bool:
    inner = repositories_in(folder, Counter(), _marks_project)
    return len(inner) > 1 and not any(each.name == "src" or each.suffix == ".dist-info" for each in inner)


def open_readers(
    stack: ExitStack, paths: Sequence[Path], given: Sequence[Path], skipped: Counter[str], warnings: list[str]
) -> Iterator[Reader]:
    """One that cannot be read is an error if it was named itself, and is otherwise counted."""

    def opened(path: Path) -> Reader:
        place = place_of(path, given)
        return Reader(place, stack.enter_context(open_git(*place.git)) if place.git else None)

    with ThreadPoolExecutor(4) as pool:  # most of the time goes in waiting for git
        futures = [pool.submit(opened, path) for path in paths]
    for path, future in zip(paths, futures, strict=True):
        try:
            reader = future.result()
        except UnreadableError as error:
            if path in given:
                raise
            skipped["unreadable repository"] += 1
            warnings.append(str(error))
        else:
            warnings.extend(filter(None, [reader.place.warning]))
            yield reader


def known_places(index: "CodeIndex | None") -> dict[Path, tuple[str, bool]]:
    """The name that each folder was indexed under, and whether it is a host's mirror."""
    rows = index.get("places") if index else {}
    return {Path(json.loads(key)): tuple(json.loads(value)) for key, value in rows.items()}


def remember(index: "CodeIndex", readers: Mapping[str, Reader], *, mirror: bool) -> None:
    known = known_places(index)
    new = {
        canonical(str(reader.place.path)): canonical([name, mirror]).encode()
        for name, reader in readers.items()
        if known.get(reader.place.path, ("",))[0] != name
    }
    if new:
        index.put(places=new)


def named(readers: Sequence[Reader], index: "CodeIndex | None", warnings: list[str]) -> dict[str, Reader]:
    """A folder keeps its first name. A new folder takes that name over if the old one is gone or was a
    host's mirror, and it holds one of the commits recorded, if any were.
    """
    known, records = known_places(index), index.records if index else {}
    standing = {name for path, (name, mirror) in known.items() if not mirror and os.path.isdir(path)}  # noqa: PTH112
    found: dict[str, Reader] = {}
    new = []
    for reader in readers:
        name = known.get(reader.place.path, ("",))[0]
        if not name or name in found:
            new.append(reader)
        else:
            found[name] = reader
    wanted = Counter(name for reader in new for name in reader.place.names())
    for reader in new:
        names = list(reader.place.names())
        free = (
            name
            for name in chain(names, (f"{names[0]}#{number}" for number in count(2)))
            if name not in found
            and wanted[name] < 2
            and (name not in records or (name not in standing and _continues(reader, records[name])))
        )
        hosted = (name for name in names if name in records and name not in found.keys() | standing)
        name = next((n for n in hosted if wanted[n] < 2 and _shares(reader, records[n])), None) or next(free)
        if name != names[0] and name not in records:
            warnings.append(f"more than one repository is called {names[0]}; one is shown as {name}")
        found[name] = reader
    return dict(sorted(found.items()))


def _shares(reader: Reader, record: RepositoryRecord) -> bool:
    return not record.commits.keys().isdisjoint(reader.history)


def _continues(reader: Reader, record: RepositoryRecord) -> bool:
    return not record.commits or _shares(reader, record)
