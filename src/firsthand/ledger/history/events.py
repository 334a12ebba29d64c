"""Events and their hash chain. The hashed bytes are format 1 of docs/ledger.md, and never change."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

GENESIS = "0" * 64
"""What the first event has for the hash of the one before."""

canonical = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), allow_nan=False, check_circular=False
).encode
"""One spelling of a JSON value. It is ASCII, so every database keeps every character, NUL included."""


def digest(value: object) -> str:
    return hashlib.sha256(canonical(value).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class WeightChange:
    """A weight on a key: positive asserts, negative retracts. A key starts with a scope and a name."""

    kind: str
    key: tuple[str, ...]
    weight: int
    payload: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Event(WeightChange):
    """A change as recorded. `received` is UTC to the microsecond, and sorts as text."""

    seq: int
    by: str
    received: str
    previous: str
    hash: str

    @property
    def name(self) -> str:
        return self.key[1] if len(self.key) > 1 else ""


@dataclass(frozen=True, slots=True)
class Head:
    """The end of a history."""

    events: int = 0
    hash: str = GENESIS
    received: str = ""


def _hash(change: WeightChange, seq: int, by: str, received: str, previous: str) -> str:
    return digest([seq, previous, received, by, change.kind, change.key, change.weight, change.payload])


def stored_hash(seq: int, previous: str, received: str, by: str, kind: str, rest: str) -> str:
    """The same hash, where `rest` is the key, weight and payload as stored: they need no encoding again."""
    return hashlib.sha256(
        f"{canonical([seq, previous, received, by, kind])[:-1]},{rest}]".encode()
    ).hexdigest()


def chain(head: Head, changes: Iterable[WeightChange], by: str, now: str) -> Iterator[Event]:
    """The changes as the events after `head`. A clock that was set back does not reorder history."""
    previous, received = head.hash, max(now, head.received)
    for seq, change in enumerate(changes, head.events + 1):
        own = _hash(change, seq, by, received, previous)
        yield Event(change.kind, change.key, change.weight, change.payload, seq, by, received, previous, own)
        previous = own


def fault(head: Head, event: Event) -> str | None:
    """Why this event cannot be the one after `head`, if it cannot."""
    if event.seq != head.events + 1:
        return f"event {head.events + 1} is missing: the next is event {event.seq}"
    if event.hash != _hash(event, event.seq, event.by, event.received, event.previous):
        return f"event {event.seq} was changed: it does not match its hash"
    if event.previous != head.hash:
        return f"event {event.seq} does not follow from the one before"
    if event.received < head.received:
        return f"event {event.seq} is dated before the one before"
    return None


def head_at(event: Event) -> Head:
    return Head(event.seq, event.hash, event.received)


Key = tuple[str, ...]
AnyChange = TypeVar("AnyChange", bound=WeightChange)


def replay(changes: Iterable[WeightChange]) -> dict[Key, int]:
    """The net weight of each kind and key, zeros left out."""
    net: Counter[Key] = Counter()
    for change in changes:
        net[change.kind, *change.key] += change.weight
    return {key: weight for key, weight in net.items() if weight}


def state_hash(state: Mapping[Key, int]) -> str:
    """SHA-256 of the sorted, space-free JSON list of [key, net weight], in UTF-8."""
    pairs = sorted(pair for pair in state.items() if pair[1])
    text = json.dumps(pairs, ensure_ascii=False, separators=(",", ":"))
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def netted(changes: Iterable[AnyChange]) -> list[tuple[AnyChange, int]]:
    """In order of key, each key whose weights do not cancel: its last change of that sign, and the sum."""
    changes = list(changes)
    last = {((change.kind, *change.key), change.weight > 0): change for change in changes if change.weight}
    return [(last[key, weight > 0], weight) for key, weight in sorted(replay(changes).items())]
