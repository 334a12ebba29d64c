"""What stands in a ledger at a given time, and what it holds against findings. Nothing here writes."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from firsthand.columns import folded, one_spelling, only
from firsthand.commands.reuse.findings import DISPUTE
from firsthand.commands.reuse.identities import IDENTITY
from firsthand.errors import InputError
from firsthand.ledger.clock import stamp
from firsthand.ledger.history import verdicts
from firsthand.ledger.history.counted import Standing, address_standing, file_standing, own_standing
from firsthand.ledger.history.decisions import Decision, decisions_in
from firsthand.ledger.history.entries import ITEM, OVERRULE, SOURCE, VERDICT, Holdings
from firsthand.ledger.history.events import Event
from firsthand.ledger.store import Store
from firsthand.ledger.view import View
from firsthand.model import Items
from firsthand.shared_options import File
from firsthand.text.credentials import redact, redacted


def standing(
    ledger: File, *, items: Items | None = None, at: str | datetime | None = None, claim: str | None = None
) -> Standing:
    """What a grade is to count, by the events received up to `at`; only one claim's, if `claim` is given.

    With no `items`, the ledger's own. With a file's, those less the retracted, and the overrules under the
    file's ids. With empty `items`, every overrule as it was made, and the retracted addresses in `retracted`.
    """
    store = Store(ledger)
    with store.reading(None if at is None else _until(at)) as view:
        if not store.is_served():
            view.check_short_chain()
        events = bearing(view)
        held = Holdings.of(events)
        if items is None:
            own = view.of_kind(ITEM) if claim is None else _of_claim(view, claim)
            rulings = [event for event in events if event.kind != ITEM]
            held = replace(Holdings.of(rulings + own), asserted=held.asserted)
    if items is None:
        found = own_standing(held)
        return replace(found, items=replace(found.items, claim=one_spelling(found.items.claim)))
    if not len(items):
        return address_standing(held, items)
    found = file_standing(held, items)
    if claim is None:
        return found
    wanted = folded(claim)
    named = {name for name, each in zip(items.id, items.claim, strict=True) if folded(each) == wanted}
    rows = [row for row, each in enumerate(found.items.claim) if folded(each) == wanted]
    retracted = tuple(name for name in found.retracted if name in named)
    return replace(found, items=only(found.items, rows), retracted=retracted)


def _of_claim(view: View, claim: str) -> list[Event]:
    return [each for name in sorted({claim, redact(claim)}) for each in view.in_scope(ITEM, folded(name))]


def bearing(view: View) -> list[Event]:
    """The events that can bear on a file: overrules, retractions, and the items that these name."""
    events = view.in_scope(OVERRULE) + view.in_scope(SOURCE)
    ruled = {event.payload[end] for event in events for end in "ab" if end in event.payload}
    return events + view.items_named(ruled | {event.name for event in view.retractions()})


def _until(at: str | datetime) -> str:
    """A time without a zone is in UTC, and a bare date means the end of that day."""
    try:
        if isinstance(at, datetime):
            return stamp(at)
        text = at.strip().upper().removesuffix(" UTC")
        clock = "T23:59:59.999999" if re.fullmatch(r"\d{4}-?\d\d-?\d\d", text) else ""
        return stamp(datetime.fromisoformat(text + clock))
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"--at: cannot read {at!r} as a time", hint="Write it like 2026-03-01 or 2026-03-01T14:30Z."
        ) from error


@dataclass(frozen=True, slots=True)
class Retraction:
    """An item or address that no grade counts. `Ledger.retract(id, claim=claim, undo=True)` restores it."""

    seq: int
    id: str
    claim: str | None  # None for an address, which is retracted in every claim
    text: str
    reason: str
    by: str
    received: str


def adverse_verdicts(ledger: File) -> list[Event]:
    """One verdict for each claim that is falsified, then for each that is weakened; the newest first."""
    with Store(ledger).reading() as view:
        events, held = view.of_kind(VERDICT), Holdings.of(bearing(view))
    adverse = (each for each in verdicts.standing_verdicts(events) if verdicts.is_adverse(each.payload))
    found = [now for each in adverse if (now := verdicts.as_it_stands(each, held))]
    worst: dict[str, Event] = {}
    for event in sorted(found, key=lambda event: (verdicts.severity(event.payload), -event.seq)):
        worst.setdefault(event.key[0], event)
    return redacted(list(worst.values()))


def decided(view: View) -> list[Event]:
    """The events that `decisions_in` reads."""
    return sorted(bearing(view) + view.of_kinds((VERDICT, DISPUTE, IDENTITY)), key=lambda event: event.seq)


def decisions(ledger: File) -> list[Decision]:
    """Every decision, the newest first."""
    with Store(ledger).reading() as view:
        events = decided(view)
    return redacted(decisions_in(events))


def retractions(ledger: File) -> list[Retraction]:
    """The retractions in force, the newest first. An item that was replaced or restored is not among them."""
    with Store(ledger).reading() as view:
        last = {(each.key[0], each.name): each for each in view.retractions() if each.kind == ITEM}
        items = [event for event in view.named({name for _, name in last}) if event.kind == ITEM]
        held = Holdings.of(items + view.in_scope(SOURCE))
    found = [_retraction(event, event.payload["address"], None, "") for event in held.addresses]
    for place in held.retracted.keys() & last.keys():
        said = held.retracted[place].payload
        text = said.get("title") or said.get("content") or said.get("url", "")
        found.append(_retraction(last[place], place[1], said["claim"], text))
    return redacted(sorted(found, key=lambda each: -each.seq))


def _retraction(event: Event, id: str, claim: str | None, text: str) -> Retraction:
    return Retraction(event.seq, id, claim, text, event.payload.get("reason", ""), event.by, event.received)
