"""A repository's commits, pushes and loose files as events, and what was first seen in them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from math import inf
from typing import Any

from firsthand.commands.reuse.identities import author
from firsthand.commands.reuse.model import Arrival, Direction, Sighting
from firsthand.ledger.history.events import Event, WeightChange, digest

REPOSITORY, COMMIT, PUSH, FILES = KINDS = "repository", "commit", "push", "files"


@dataclass(frozen=True, slots=True)
class Commit:
    """A commit, with the code that none of its parents had at that path."""

    id: str
    author: str
    email: str
    time: int | None
    files: Mapping[str, str]  # path: blob
    skipped: Mapping[str, int]
    shallow: bool = False  # its parents are cut off, so any of its files may be older


@dataclass(slots=True)
class RepositoryRecord:
    """One repository's events, summed. Nothing that a commit held is ever forgotten."""

    name: str
    about: Mapping[str, Any] = field(default_factory=dict)
    commits: dict[str, Mapping[str, Any]] = field(default_factory=dict)
    pushes: dict[tuple[str, str, str], Mapping[str, Any]] = field(default_factory=dict)
    loose: dict[str, str] = field(default_factory=dict)  # path: blob, of the files in no commit
    noted: dict[str, float] = field(default_factory=dict)  # commit: when the ledger first held it
    before_pushes: frozenset[str] | None = None  # the commits that it had when its first push was recorded

    def apply(self, change: WeightChange) -> None:
        payload = change.payload
        if change.kind == REPOSITORY:
            self.about = payload
        elif change.kind == COMMIT:
            self.commits[change.key[1]] = payload
            if isinstance(change, Event):
                self.noted.setdefault(change.key[1], datetime.fromisoformat(change.received).timestamp())
        elif change.kind == PUSH:
            # A mirror's sync, from a commit to itself, is nobody's push, and anyone can set up a mirror.
            if self.before_pushes is None:
                synced = payload["before"] == payload["after"]
                self.before_pushes = frozenset(() if synced else self.commits.keys() - payload["commits"])
            self.pushes.setdefault((payload["ref"], payload["before"], payload["after"]), payload)
        elif change.kind == FILES:
            self.loose = {path: blob for path, blob in {**self.loose, **payload["files"]}.items() if blob}

    def arrival(self, commit: str) -> Arrival:
        return Arrival(self.noted.get(commit, inf), commit in (self.before_pushes or ()))

    def lacks(self, commit: str, shallow: bool) -> bool:
        """Whether a commit is new, or was recorded without its author's address or the parents it now has."""
        known = self.commits.get(commit)
        return known is None or "email" not in known or (known["shallow"] and not shallow)

    def noting(self, commits: Iterable[Commit]) -> list[WeightChange]:
        return [
            WeightChange(
                COMMIT,
                (self.name, each.id),
                1,
                {
                    name: getattr(each, name)
                    for name in ("author", "email", "time", "files", "skipped", "shallow")
                },
            )
            for each in commits
            if self.lacks(each.id, each.shallow) or self._read_in_part(each)
        ]

    def _read_in_part(self, commit: Commit) -> bool:
        """Whether a known commit holds files that did not count as code when it was noted."""
        known = self.commits[commit.id]
        return known["shallow"] == commit.shallow and not commit.files.keys() <= known["files"].keys()

    def describing(self, about: Mapping[str, Any]) -> list[WeightChange]:
        return [] if digest(about) == digest(self.about) else [self._change(REPOSITORY, about)]

    def holding(self, loose: Mapping[str, str]) -> list[WeightChange]:
        changed = {path: blob for path, blob in loose.items() if self.loose.get(path) != blob}
        changed |= {path: "" for path in self.loose if path not in loose}
        return [self._change(FILES, {"files": changed})] if changed else []

    def pushing(self, push: Mapping[str, Any]) -> list[WeightChange]:
        replay = (push["ref"], push["before"], push["after"]) in self.pushes
        return [] if replay else [self._change(PUSH, push)]

    def _change(self, kind: str, payload: Mapping[str, Any]) -> WeightChange:
        return WeightChange(kind, (self.name, self.name, digest(payload)[:32]), 1, payload)

    def sightings(self) -> list[Sighting]:
        """Each version of each file once: by its first push, else its first commit, else as it lies."""
        pushed: dict[str, Mapping[str, Any]] = {}
        for each in sorted(self.pushes.values(), key=lambda push: push["received"], reverse=True):
            pushed |= dict.fromkeys(each["commits"], each)
        first: dict[tuple[str, str], Sighting] = {}
        for _, commit, who, time, known in sorted(self._ranked(pushed)):
            email = self.commits[commit].get("email", "") if known is Direction.CLAIMED else ""
            for path, blob in self.commits[commit]["files"].items():
                if (path, blob) not in first:
                    first[path, blob] = Sighting(self.name, path, blob, commit, who, time, known, email)
        for path, blob in self.loose.items():
            first.setdefault((path, blob), Sighting(self.name, path, blob))
        return [first[key] for key in sorted(first)]

    def _ranked(
        self, pushed: Mapping[str, Mapping[str, Any]]
    ) -> Iterable[tuple[tuple[float, ...], str, str, float | None, Direction]]:
        for name, commit in self.commits.items():
            time = commit["time"]
            if push := pushed.get(name):
                received = push["received"]
                yield (0, received, time or 0), name, push["pusher"], received, Direction.AUTHENTICATED
            elif time is None or commit["shallow"]:
                yield (2,), name, "", None, Direction.UNKNOWN
            else:
                yield (1, time), name, commit["author"], float(time), Direction.CLAIMED

    def founder(self) -> str:
        """The first pusher, else the author of the earliest commit, else nobody."""
        pushers = [(push["received"], push["pusher"]) for push in self.pushes.values()]
        authors = (
            (each["time"] or inf, author(each["author"], each.get("email", "")))
            for each in self.commits.values()
            if each["author"]
        )
        return str(min(pushers or authors, default=(0, ""))[1])

    def skipped(self) -> Counter[str]:
        counts: Counter[str] = Counter(self.about.get("skipped", {}))
        for commit in self.commits.values():
            counts.update(commit["skipped"])
        return counts


def records(changes: Iterable[WeightChange]) -> dict[str, RepositoryRecord]:
    scopes: defaultdict[str, list[WeightChange]] = defaultdict(list)
    for change in changes:
        scopes[change.key[0]].append(change)
    found = {name: RepositoryRecord(name) for name in scopes}
    for name, own in scopes.items():
        for change in own:
            found[name].apply(change)
    return found
