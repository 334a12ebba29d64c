"""The result of `verify`, and that of an attested resolution."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

import msgspec

from firsthand.commands.reuse.disputes import Dispute, dispute_of, is_party
from firsthand.commands.reuse.findings import Findings
from firsthand.errors import InputError
from firsthand.gate import GateOutcome
from firsthand.ledger.history.events import Event, Head, fault


class SealState(StrEnum):
    """Whether a digest, signature or signer holds. Only `holds` says that it does."""

    HOLDS = "holds"
    FAILS = "fails"
    UNSIGNED = "unsigned"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Seal:
    """One check of the bundle as a whole, with the parts that it finds changed."""

    standing: SealState
    reason: str
    changes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Recomputed:
    """One claim or fixture. `differences` says where the bundle's result is not the recomputed one."""

    claim: str | None
    found: str
    differences: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.differences


@dataclass(frozen=True, slots=True)
class Replay:
    """What recomputing showed. `differences` are in results that belong to no one claim."""

    rule: str
    claims: tuple[Recomputed, ...]
    differences: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Verification:
    """The result of `verify`. Claims, digest, signature and signer are each judged apart."""

    kind: str
    rule: str
    claims: tuple[Recomputed, ...]
    differences: tuple[str, ...]
    digest: Seal
    signature: Seal
    signer: Seal
    key_id: str | None = None  # of a signature that holds
    notes: tuple[str, ...] = ()  # what a pass does not show

    @property
    def seals(self) -> dict[str, Seal]:
        return {"digest": self.digest, "signature": self.signature, "signer": self.signer}

    @property
    def outcome(self) -> GateOutcome:
        """A bundle with no claims tests nothing, which is not a pass."""
        broken = any(seal.standing is SealState.FAILS for seal in self.seals.values())
        if broken or self.differences or not all(claim.passed for claim in self.claims):
            return "fail"
        return "pass" if self.claims else "untested"

    @property
    def passed(self) -> bool:
        return self.outcome == "pass"


ATTESTATION = "application/vnd.firsthand.attestation.v1+json"


def statement(history: Sequence[Event], id: str, head: Head, now: str) -> dict[str, Any]:
    """It holds the edge, owners and links as the moderator saw them, whatever scans have found since."""
    held = Findings.of(history)
    dispute = dispute_of(held, id)
    if dispute.resolution is None:
        raise InputError(f"dispute {id} is {dispute.status}: only a resolution can be attested")
    held = Findings.of(event for event in history if event.seq <= held.steps[id][-1].seq)
    holders = [held.holders[name] for name in (dispute.origin, dispute.consumer) if name in held.holders]
    barred = dispute_of(held, id).barred
    links = [event for alias, event in held.links.items() if event.weight > 0 and alias in barred]
    events = sorted([*holders, *links, held.edges[id], *held.steps[id]], key=lambda event: event.seq)
    return {
        "resolution": _resolution(dispute),
        "review": dispute.review,
        "events": [asdict(event) for event in events],
        "ledger": {"events": head.events, "head": head.hash},
        "signed": now,
    }


def replay_attestation(stated: Mapping[str, Any], name: str) -> tuple[Replay, Seal]:
    """Whether the events lead to the resolution that is stated, and whether each matches its hash."""
    try:
        events = msgspec.convert(stated["events"], list[Event])
        said = stated["resolution"]
        dispute = dispute_of(Findings.of(events), said["dispute"])
        claim = f"{said['consumer']}'s reuse of {said['origin']}"
        found = f"{said['outcome']} by {said['by']}: {said['reason']}"
        notes = [f"It stood at {stated['signed']}; a later reopening would not show here."]
    except (ValueError, TypeError, LookupError) as error:
        raise InputError(f"{name}: the attestation is malformed: {error}") from error
    differences: tuple[str, ...] = ()
    if dispute.resolution is None or _resolution(dispute) != said:
        differences = ("the events do not end in the resolution that is stated",)
    elif is_party(dispute, dispute.resolution.by):
        differences = (f"{dispute.resolution.by} resolved it, and is a party",)
    if dispute.unlinked:
        unlinked = ", ".join(dispute.unlinked)
        notes.append(f"Nothing shows that the moderator is not a party with no linked account: {unlinked}.")
    if stated.get("review"):
        notes.append(f"By then it needed another look: {stated['review']}.")
    changed = tuple(filter(None, (fault(Head(event.seq - 1, event.previous), event) for event in events)))
    digest = Seal(SealState.HOLDS, "each event matches its hash")
    if changed:
        digest = Seal(SealState.FAILS, "an event does not match its hash", changed)
    return Replay("disputes 1", (Recomputed(claim, found, differences),), (), tuple(notes)), digest


def _resolution(dispute: Dispute) -> dict[str, str]:
    ruled = dispute.resolution
    assert ruled is not None
    origin = ruled.origin or dispute.origin
    return {
        "dispute": dispute.id,
        "origin": origin,
        "consumer": dispute.consumer if origin == dispute.origin else dispute.origin,
        "outcome": ruled.choice,
        "reason": ruled.reason,
        "by": ruled.by,
        "time": ruled.time,
    }
