"""A code host's pushes: each is put in the ledger as it arrives, and later fetched, recorded and scanned.

The ledger is the queue. A delivery waits until there is a push event for it, so any run takes up what an
earlier one left, and the order of receipt holds however the runs are scheduled.
"""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from firsthand.commands.reuse.code.folders import named_folder, place_of
from firsthand.commands.reuse.code.git import open_git
from firsthand.commands.reuse.code.history import Reader, brought
from firsthand.commands.reuse.code.webhooks import Delivery, Host, Mirror
from firsthand.commands.reuse.disputes import Dispute, DisputeStatus, Outcome
from firsthand.commands.reuse.first_seen import PUSH, RepositoryRecord
from firsthand.commands.reuse.run import disputes as reuse_disputes
from firsthand.commands.reuse.run.repositories import remember
from firsthand.commands.reuse.run.scan import Shelf, open_index, repository_of, scan
from firsthand.errors import FirsthandError, InputError, NotAllowedError
from firsthand.ledger import clock
from firsthand.ledger.history.events import Event, WeightChange, chain, digest
from firsthand.ledger.store import Store
from firsthand.ledger.view import View
from firsthand.model import Progress, no_progress
from firsthand.shared_options import File
from firsthand.web.settings import default_cache_dir


@dataclass(frozen=True, slots=True)
class Push:
    """What recording a push did.

    Attributes:
        commits: Those that it brought, which are now known to be its pusher's.
        replay: Whether it was in the ledger already, so that nothing was written.
    """

    commits: tuple[str, ...]
    replay: bool


def record_push(
    ledger: File,
    repository_path: File,
    *,
    name: str,
    pusher: str,
    ref: str,
    before: str,
    after: str,
    received: datetime | float | None = None,
    owner: str = "",
) -> Push:
    """Record a push that a host vouches for, and index the repository. `scan([], ledger=…)` then compares.

    Args:
        repository_path: The repository or a mirror of it, which already holds `after`.
        pusher: The account that the host authenticated, never a commit's author.
        before: The ref's commit before the push; all zeros for a new ref.
        after: The ref's commit after it; all zeros for a deletion.
        received: When the host saw it, as Unix seconds or a time (UTC unless it says). The default is now.
        owner: The account that the repository belongs to.
    """
    name, pusher, owner = name.strip(), pusher.strip(), owner.strip()
    before, after, seconds = before.lower(), after.lower(), _seconds(received)
    for what, text in {"name": name, "pusher": pusher, "owner": owner or name}.items():
        if not (text and text.isprintable()):
            raise InputError(f"{text!r} cannot be the {what} of a push")
    if not re.fullmatch(r"refs/[^\0- ]+", ref):
        raise InputError(f"{ref!r} is not the full name of a ref", hint="Write it like refs/heads/main.")
    for commit in (before, after):
        if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", commit):
            raise InputError(f"{commit!r} is not the full id of a commit")
    folder = named_folder(repository_path)
    place = place_of(folder, [folder])
    if place.git is None:
        raise InputError(place.warning or f"{repository_path} is not a git repository")
    index = open_index(ledger, pusher, create=True)
    record = index.records.setdefault(name, RepositoryRecord(name))
    if (ref, before, after) in record.pushes:
        return Push(tuple(record.pushes[ref, before, after]["commits"]), replay=True)
    with open_git(*place.git) as git:
        if after.strip("0") and not git.sizes([after]):
            raise InputError(
                f"{repository_path} does not hold {after}", hint="Fetch the push, then record it."
            )
        reader = Reader(place, git)
        if tip := git.commit_of(after):  # a later push may have left it on no branch
            reader.history += git.reachable(tip, reader.history)
        remember(index, {name: reader}, mirror=True)
        was = repository_of(record)
        reader.update(index, name, was.role, owner or was.owner, no_progress)
        Shelf({name: reader}, index).prints(record.sightings(), no_progress)
        push = {"ref": ref, "before": before, "after": after, "pusher": pusher, "received": seconds}

        def decide(record: RepositoryRecord) -> list[WeightChange]:
            return record.pushing(push | {"commits": brought(git, record, ref, before, after, seconds)})

        written = index.write(name, decide)
    return Push(tuple(record.pushes[ref, before, after]["commits"]), replay=not written)


def _seconds(received: datetime | float | None) -> float:
    if isinstance(received, datetime):
        received = received.replace(tzinfo=received.tzinfo or UTC).timestamp()
    seconds = time.time() if received is None else float(received)
    if not 0 <= seconds < 253_370_000_000:
        raise InputError(f"{received} is not a time in Unix seconds")
    return seconds


DELIVERY, ALIAS = "delivery", "alias"
HOST = "code host"
"""Who writes what no person did. No login has a space in it."""
RETRY_S = 86_400  # so long, any new push retries a waiting one; later, only a push to its own repository
"""For how long a push that could not be fetched is tried again with every other."""


@dataclass(frozen=True, slots=True)
class Received:
    """What became of a delivery. A replay is still `waiting` if its push is yet to be recorded."""

    repository: str
    replay: bool
    waiting: bool


@dataclass(frozen=True, slots=True)
class Applied:
    """How many pushes were recorded, and why each repository that still has one waiting does."""

    pushes: int
    failed: Mapping[str, FirsthandError]
    warnings: tuple[str, ...] = ()


def receive(ledger: File, delivery: Delivery, received: float) -> Received:
    """Store who pushed what, and when (in Unix seconds). A push that is there already writes nothing."""
    hosted, pusher = delivery.repository, delivery.pusher
    # A push from `after` to `after` brings no commit: they are scanned, and no pusher gets them.
    push = {
        "ref": delivery.ref,
        "before": delivery.before if pusher else delivery.after,
        "after": delivery.after,
    }
    with Store(ledger).writing() as view:
        names = _Names(view)
        name = names.of("repository", hosted.id, hosted.full_name)
        key = (name, _push_id(name, push))
        if known := [event for event in view.named({key[1]}) if event.kind == DELIVERY]:
            return Received(name, replay=True, waiting=bool(_unrecorded(known, view.in_scope(PUSH, name))))
        who = names.of("account", pusher.id, pusher.login) if pusher else ""
        parent = hosted.parent
        payload = push | {
            "id": delivery.id,
            "received": received,
            "pusher": who,
            "login": pusher.login if pusher else "",
            "owner": names.of("account", hosted.owner.id, hosted.owner.login),
            "repository_id": str(hosted.id),
            "full_name": hosted.full_name,
            "default_branch": hosted.default_branch,
            "parent": names.of("repository", parent.id, parent.full_name) if parent else "",
        }
        view.append(
            chain(
                view.head(), [*names.new, WeightChange(DELIVERY, key, 1, payload)], who or HOST, clock.now()
            )
        )
    return Received(name, replay=False, waiting=True)


def apply(ledger: File, host: Host, *, retry: str = "", progress: Progress = no_progress) -> Applied:
    """Record the waiting pushes in order of receipt, then scan once and open disputes.

    A repository that cannot be fetched holds up no other. `retry` names one to try, however old its push.
    """
    store = Store(ledger)
    mirrors = default_cache_dir() / "mirrors" / digest(str(store.path or store.name))[:16]
    mirrors.mkdir(mode=0o700, parents=True, exist_ok=True)
    unscanned = mirrors / "unscanned"  # outlasts a run that is killed between recording and scanning
    tried: set[int] = set()
    failed: dict[str, FirsthandError] = {}
    count = 0
    with FileLock(mirrors / "lock"):
        # Again until none is left: a fetch may bring commits whose delivery arrived meanwhile.
        while batch := [event for event in _waiting(ledger, retry) if event.seq not in tried]:
            tried.update(event.seq for event in batch)
            unscanned.touch()
            count += _record(ledger, host, mirrors, batch, failed, progress)
        warnings: tuple[str, ...] = ()
        if unscanned.exists():
            found = scan([], ledger=ledger, writer=HOST, progress=progress)
            _dismiss_forks(ledger, found.disputes)
            warnings = found.warnings
            unscanned.unlink()
    return Applied(count, failed, warnings)


class _Names:
    """The name that each of the host's ids had when it was first seen, which no other id may then take."""

    def __init__(self, view: View) -> None:
        self._known = {event.key: str(event.payload["name"]) for event in view.of_kind(ALIAS)}
        self.new: list[WeightChange] = []

    def of(self, what: str, id: int, name: str) -> str:
        key = (what, f"{what} {id}")
        if key not in self._known:
            taken = any(k[0] == what and each.lower() == name.lower() for k, each in self._known.items())
            self._known[key] = f"{name}+{id}" if taken else name
            self.new.append(WeightChange(ALIAS, key, 1, {"name": self._known[key]}))
        return self._known[key]


def _push_id(name: str, push: Mapping[str, Any]) -> str:
    return digest([name, push["ref"], push["before"], push["after"]])[:32]


def _unrecorded(deliveries: Iterable[Event], pushes: Iterable[Event]) -> list[Event]:
    recorded = {_push_id(push.key[0], push.payload) for push in pushes}
    return [event for event in deliveries if event.name not in recorded]


def _waiting(ledger: File, retry: str) -> list[Event]:
    with Store(ledger).reading() as view:
        waiting = _unrecorded(view.of_kind(DELIVERY), view.of_kind(PUSH))
    since = time.time() - RETRY_S
    due = {retry, *(event.key[0] for event in waiting if event.payload["received"] > since)}
    return sorted((event for event in waiting if event.key[0] in due), key=lambda e: e.payload["received"])


def _record(
    ledger: File,
    host: Host,
    folder: Path,
    batch: Sequence[Event],
    failed: dict[str, FirsthandError],
    progress: Progress,
) -> int:
    pushes: defaultdict[str, list[Mapping[str, Any]]] = defaultdict(list)
    for event in batch:
        pushes[event.key[0]].append(event.payload)
    mirrors = {}
    for name, own in pushes.items():
        failed.pop(name, None)
        try:
            mirrors[name] = _rewound(host, folder, own)
        except FirsthandError as error:
            failed[name] = error
    count = 0
    for done, event in enumerate(batch):
        progress("recording pushes", done, len(batch))
        name, push = event.key[0], event.payload
        if mirror := mirrors.get(name):
            mirror.move(push["ref"], push["after"])
            try:
                _record_one(ledger, mirror, name, push)
                count += 1
            except FirsthandError as error:
                failed[name] = error
    return count


def _rewound(host: Host, folder: Path, pushes: Sequence[Mapping[str, Any]]) -> Mirror:
    """The mirror as it stood before these pushes, so that a later one cannot hide what an earlier brought."""
    last = pushes[-1]
    mirror = Mirror(folder / f"{int(last['repository_id'])}.git", host)
    ends = [push[end] for push in pushes for end in ("after", "before")]
    mirror.fetch(last["full_name"], ends, last["default_branch"])
    here = [push for push in pushes if mirror.holds(push["after"])]
    for ref, before in {push["ref"]: push["before"] for push in reversed(here)}.items():
        mirror.move(ref, before)
    return mirror


def _record_one(ledger: File, mirror: Mirror, name: str, push: Mapping[str, Any]) -> None:
    if not mirror.holds(push["after"]):
        raise FirsthandError(f"{name} no longer has {push['after']}, which was pushed to {push['ref']}")
    record_push(
        ledger,
        mirror.path,
        name=name,
        pusher=push["pusher"] or HOST,
        ref=push["ref"],
        before=push["before"],
        after=push["after"],
        received=push["received"],
        owner=push["owner"],
    )


def _dismiss_forks(ledger: File, disputes: Iterable[Dispute]) -> None:
    """A fork shares its parent's code in the open. A dispute that anyone has touched is left to people."""
    with Store(ledger).reading() as view:
        parents = {event.key[0]: event.payload["parent"] for event in view.of_kind(DELIVERY)}

    def root(name: str) -> str:
        for _ in parents:
            if not parents.get(name):
                break
            name = parents[name]
        return name

    for each in disputes:
        if (
            each.status is DisputeStatus.OPEN
            and len(each.history) == 1
            and root(each.origin) == root(each.consumer)
        ):
            reason = f"the code host shows that both are {root(each.origin)} or forks of it"
            with suppress(NotAllowedError):  # a commit's author may go by any name, ours included
                reuse_disputes.resolve(ledger, each.id, Outcome.DISMISSED, reason=reason, writer=HOST)
