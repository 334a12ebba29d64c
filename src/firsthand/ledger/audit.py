"""The history as a whole: checks every event, signs where it ends, and writes or reads it as JSON lines."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import msgspec

from firsthand.errors import InputError
from firsthand.files.decoding import open_text
from firsthand.files.tables.inputs import name_of, open_bytes
from firsthand.ledger.history.events import Event, Head, canonical, fault, head_at, replay, state_hash
from firsthand.ledger.view import View, sound_events


@dataclass(frozen=True, slots=True)
class Audit:
    """What `verify` found. `events` and `head` are of the part that holds; `state` needs the whole to."""

    events: int
    head: str
    state: str | None
    problems: tuple[str, ...] = ()
    checkpoint_events: int | None = None  # how many events a checkpoint vouches for, where one holds

    @property
    def ok(self) -> bool:
        return not self.problems


def audit(view: View) -> Audit:
    head = Head()
    problems = list(filter(None, [view.damage()]))

    def sound() -> Iterator[Event]:
        nonlocal head
        for event in sound_events(view.rows(), problems.append):
            head = head_at(event)
            yield event

    state = state_hash(replay(sound()))
    return Audit(head.events, head.hash, None if problems else state, tuple(problems))


def departure(view: View, signed: Head) -> str | None:
    """How a sound history departs from the one that ended at `signed`, if it does."""
    event = view.numbered(signed.events)
    if event is None and signed.events:
        return f"the history was shortened: the checkpoint has {signed.events:,} events, the ledger fewer"
    if event and event.hash != signed.hash:
        return f"the history was rewritten, or is another ledger's: event {event.seq} is not the one signed"
    return None


_TYPE = "application/vnd.firsthand.checkpoint.v1+json"
_MAX_BYTES = 1 << 20


def signed_checkpoint(head: Head, state: str, now: str, key: str | os.PathLike[str]) -> dict[str, Any]:
    from firsthand.files.signing import sign

    statement = {"events": head.events, "head": head.hash, "state": state, "signed": now}
    return sign(canonical(statement).encode(), _TYPE, Path(key))


def read_checkpoint(file: str | os.PathLike[str], key: str | os.PathLike[str]) -> Head | None:
    """The head that this key signed; None if it did not sign this."""
    from firsthand.files.signing import open_envelope

    try:
        with Path(file).open("rb") as stream:
            envelope = json.loads(stream.read(_MAX_BYTES))
        if envelope["payloadType"] != _TYPE:
            raise ValueError(envelope["payloadType"])
        opened = open_envelope(envelope, _TYPE, [Path(key)])
        if not (opened.signature_ok and opened.trusted):
            return None
        statement = json.loads(opened.payload)
        return Head(int(statement["events"]), statement["head"])
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from error
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise InputError(
            f"{file} is not a checkpoint that this release can read",
            hint="`firsthand ledger checkpoint` makes one.",
        ) from error


_FORMAT, _VERSION = "firsthand/ledger", 1
_FIELDS = [each.name for each in fields(Event)]


def event_record(event: Event) -> dict[str, Any]:
    return {"seq": event.seq} | {name: getattr(event, name) for name in _FIELDS}


def export_lines(head: Head, events: Iterable[Event]) -> Iterator[str]:
    yield canonical({"format": _FORMAT, "version": _VERSION, "events": head.events, "head": head.hash}) + "\n"
    for event in events:
        yield canonical(event_record(event)) + "\n"


def read_export(file: str | os.PathLike[str]) -> list[Event]:
    """The events of an export that is whole and whose chain holds."""
    path = os.fspath(file)
    name = name_of(path)
    with open_bytes(path, name) as source, open_text(source, name) as stream:
        return _events(name, stream)


def _events(name: str, stream: Iterable[str]) -> list[Event]:
    lines = ((number, line) for number, line in enumerate(stream, 1) if line.strip())
    header = _header(name, next(lines, (0, ""))[1])
    head, events = Head(), []
    for number, line in lines:
        try:
            event = msgspec.convert(json.loads(line), Event)
            problem = fault(head, event)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            problem = f"not an event ({error})"
        if problem:
            raise InputError(f"{name}, line {number}: {problem}", hint="Nothing was imported.")
        head = head_at(event)
        events.append(event)
    if (head.events, head.hash) != (header.get("events"), header.get("head")):
        raise InputError(
            f"{name} does not end where its header says: it was cut short or changed",
            hint="Nothing was imported. Export it again.",
        )
    return events


def _header(name: str, line: str) -> dict[str, Any]:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != _FORMAT:
        raise InputError(
            f"{name} is not a ledger's export", hint="Items are added with `firsthand ledger add`."
        )
    if header.get("version") != _VERSION:
        raise InputError(f"{name} was written by a newer firsthand", hint="Upgrade firsthand.")
    return header
