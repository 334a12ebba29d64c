"""Vendored code outside a vendor folder, told by whom its copyright notice names.

A file's notice is its own, or else that of the nearest folder with a licence file. The file is a third
party's only if all of this holds, since taking a repository's own work for another's would hide its copies:

1. The repository's licence files name a holder.
2. The notice has no word in common with those holders, or with the names of the repository and its authors.
3. Under half of the repository's files bear that notice.
4. A second repository holds that party's code in the same way, or the party has a repository in the scan.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from posixpath import dirname

from firsthand.commands.reuse.fingerprints import Prints
from firsthand.commands.reuse.model import Repository, Sighting
from firsthand.commands.reuse.notices import holder, words_of

Party = frozenset[str]  # the words of a holder's name


def third_party_files(
    repositories: Sequence[Repository], files: Sequence[tuple[Sighting, Prints]]
) -> dict[Sighting, frozenset[str]]:
    """Each such file, with the repositories whose licence opens with its holder."""
    held: defaultdict[str, list[tuple[Sighting, Prints]]] = defaultdict(list)
    for seen, prints in files:
        held[seen.repository].append((seen, prints))
    owners: defaultdict[Party, set[str]] = defaultdict(set)
    borrowers: defaultdict[Party, set[str]] = defaultdict(set)
    foreign: dict[Sighting, set[Party]] = {}
    for repository in repositories:
        if licensors := [party for party in map(_party, repository.statements.notices) if party]:
            owners[licensors[0]].add(repository.name)
            foreign |= _foreign(repository, licensors, held[repository.name])
    for seen, parties in foreign.items():
        for party in parties:
            borrowers[party].add(seen.repository)
    return {
        seen: frozenset(name for party in parties for name in owners[party])
        for seen, parties in foreign.items()
        if any(owners[party] or len(borrowers[party]) > 1 for party in parties)
    }


def _foreign(
    repository: Repository, licensors: Sequence[Party], files: Sequence[tuple[Sighting, Prints]]
) -> dict[Sighting, set[Party]]:
    """The files whose notices name only others."""
    names = {repository.name, repository.owner, repository.founder}
    names.update(each.name for each in repository.statements.publishes)
    names.update(name for seen, _ in files for name in (seen.who, seen.email))
    own = set(words_of(" ".join(names).casefold())).union(*licensors)
    folders: defaultdict[str, list[str]] = defaultdict(list)
    for folder, notice in repository.statements.folder_notices:
        folders[folder].append(notice)
    party_of = cache(_party)
    named = {
        seen: set(filter(None, map(party_of, prints.notices or _of_folder(seen.path, folders))))
        for seen, prints in files
    }
    paths: defaultdict[Party, set[str]] = defaultdict(set)
    for seen, parties in named.items():
        for party in parties:
            paths[party].add(seen.path)
    total = len({seen.path for seen in named})
    others = {party for party in paths if own.isdisjoint(party) and 2 * len(paths[party]) < total}
    return {seen: parties for seen, parties in named.items() if parties and parties <= others}


def _party(notice: str) -> Party:
    return frozenset(holder(notice))


def _of_folder(path: str, folders: Mapping[str, Sequence[str]]) -> Sequence[str]:
    while path and path not in folders:
        path = dirname(path)
    return folders.get(path, ())
