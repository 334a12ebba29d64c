"""A dispute as its events leave it, who may do what to it, and the queue for moderators."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, TypeVar

from firsthand.commands.reuse.findings import Findings, people, sightings, step
from firsthand.commands.reuse.identities import Identities, Person, halves, resembles, spellings
from firsthand.commands.reuse.model import Direction, Edge, Match, Reuse, SharedCode
from firsthand.errors import InputError, NotAllowedError, NotFoundError
from firsthand.ledger.history.entries import PlannedChanges
from firsthand.ledger.history.events import Event
from firsthand.text.credentials import redact, redacted


class AnswerGround(StrEnum):
    """What the later party can answer."""

    INDEPENDENT = "independent-creation"
    UPSTREAM = "shared-upstream"
    GRANT = "licence-grant"


class Outcome(StrEnum):
    """What a moderator can decide."""

    CREDITED = "credited"
    DISMISSED = "dismissed"
    SHARED_ORIGIN = "shared-origin"


class DisputeStatus(StrEnum):
    """Where a dispute stands. An answer leaves it open."""

    OPEN = "open"
    CREDITED = "credited"
    DISMISSED = "dismissed"
    SHARED_ORIGIN = "shared-origin"
    DECLARED = "declared"  # the consumer has since declared the origin
    LAPSED = "lapsed"  # a later scan did not find the copy, or found it the other way round


@dataclass(frozen=True, slots=True)
class Step:
    """One thing that happened to a dispute."""

    action: str  # opened, answered, resolved or reopened
    by: str
    time: str  # of receipt, in UTC
    choice: str = ""  # an answer's ground, or a resolution's outcome
    reason: str = ""
    origin: str = ""  # the repository that a `credited` resolution credits


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A hint for a moderator. It sorts the queue and decides nothing."""

    outcome: Outcome | None
    reason: str


@dataclass(frozen=True, slots=True)
class Dispute:
    """An undeclared copy under review.

    Attributes:
        edge: The copy as it was last found, with its matches and flags.
        presumed_origin: Who first held the code, or was credited; "" where that is unknown.
        respondents: Who may answer.
        parties: Who may not moderate.
        answer: The last answer.
        resolution: The resolution in force.
        review: What scans have found since that resolution, where a moderator should look again.
        version: It changes with each step and each change to the evidence, so that a stale form shows.
        sides: The people of each of the two repositories.
        answering: The spellings under which someone may answer.
        barred: The spellings under which no one may moderate.
        unlinked: The parties who are commits' authors and whom nothing ties to a login.
    """

    id: str
    origin: str
    consumer: str
    status: DisputeStatus
    edge: Edge
    presumed_origin: str
    respondents: tuple[str, ...]
    parties: tuple[str, ...]
    history: tuple[Step, ...]
    answer: Step | None
    resolution: Step | None
    suggestion: Suggestion | None
    review: str = ""
    version: int = 0
    sides: tuple[tuple[str, tuple[Person, ...]], ...] = ()
    answering: frozenset[str] = field(default=frozenset(), repr=False)
    barred: frozenset[str] = field(default=frozenset(), repr=False)
    unlinked: tuple[str, ...] = field(default=(), repr=False)

    @property
    def credited(self) -> str:
        """The repository that the resolution in force credits, if it credits one."""
        return self.resolution.origin if self.resolution else ""

    @property
    def ruled_edge(self) -> Edge:
        """The edge as reports show it: from the repository that was credited, whatever the scan found."""
        return as_ruled(self.edge, self.credited)


def as_ruled(edge: Edge, credited: str) -> Edge:
    ordered = edge.direction != Direction.UNKNOWN
    if not credited or edge.state != Reuse.DETECTED or (ordered and credited == edge.origin):
        return edge
    reason = f"a moderator credited {credited} as the origin. The scan had found that {edge.reason}"
    ruled = replace(edge, direction=Direction.RULED, reason=reason)
    if credited == edge.origin:
        return ruled
    condition = f"if {edge.origin} had it first: " if ordered else ""
    return replace(
        ruled,
        origin=edge.consumer,
        consumer=edge.origin,
        matches=tuple(map(_turned, edge.matches)),
        flags=tuple(replace(flag, reason=condition + flag.reason) for flag in edge.flags),
    )


def _turned(match: Match) -> Match:
    passages = (
        SharedCode(p.consumer_lines, p.origin_lines, p.consumer_function, p.origin_function)
        for p in match.passages
    )
    return Match(match.consumer, match.origin, match.score, tuple(passages))


def dispute_of(held: Findings, id: str) -> Dispute:
    if id not in held.steps:
        raise NotFoundError(
            f"no dispute has the id {id[:100]!r}", hint="`firsthand reuse dispute` lists them."
        )
    edge, events = held.edge(id), held.steps[id]
    history = tuple(map(_step, events))
    answer = next((step for step in reversed(history) if step.action == "answered"), None)
    resolution = history[-1] if history[-1].action == "resolved" else None
    if resolution:
        status = DisputeStatus(resolution.choice)
    elif id in held.gone:
        status = DisputeStatus.LAPSED
    else:
        status = DisputeStatus.DECLARED if edge.state == Reuse.DECLARED else DisputeStatus.OPEN
    ends = edge.origin, edge.consumer
    known = held.identities([edge], ends)
    earlier, later = (_speakers(held, edge, name) for name in ends)
    ordered = edge.direction != Direction.UNKNOWN
    origin = (resolution and resolution.origin) or (edge.origin if ordered else "")
    first = (people(sightings(edge, origin)) or [held.owner(origin)])[0] if origin else ""
    respondents = [*later, *(() if ordered else earlier)]
    authors = people(sightings(edge, edge.origin) + sightings(edge, edge.consumer))
    parties = {*earlier, *later, *authors, *(step.by for step in history if step.action == "answered")}
    parties.update(*(held.past_owners.get(name, ()) for name in ends))
    own = not set(map(known.person, earlier)).isdisjoint(map(known.person, later))
    review = _review(edge, events[-1], id in held.gone) if resolution else ""
    if resolution and spellings(resolution.by) & known.possibly(authors):
        review = f"{resolution.by} resolved it, and has since been found to be a party"
    return Dispute(
        id=id,
        origin=edge.origin,
        consumer=edge.consumer,
        status=status,
        edge=edge,
        presumed_origin=first and known.person(first).name,
        respondents=tuple(sorted({known.person(who).name for who in respondents})),
        parties=tuple(sorted({known.person(who).name for who in parties})),
        history=history,
        answer=answer,
        resolution=resolution,
        suggestion=_suggest(edge, answer, own) if status == DisputeStatus.OPEN else None,
        review=review,
        version=max(events[-1].seq, held.edges[id].seq),
        sides=tuple(
            (name, tuple(dict.fromkeys(map(known.person, [*speakers, *people(sightings(edge, name))]))))
            for name, speakers in zip(ends, (earlier, later), strict=True)
        ),
        answering=_answering(known, respondents, [*earlier, *authors]),
        barred=known.possibly(parties),
        unlinked=tuple(sorted(who for who in parties if halves(who)[1] and not known.person(who).linked)),
    )


def queue(held: Findings) -> tuple[Dispute, ...]:
    """Open disputes, then resolutions to look at again, then the rest; the plainest and largest first."""

    def place(dispute: Dispute) -> tuple[object, ...]:
        suggested = dispute.suggestion.outcome if dispute.suggestion else None
        passages = (passage for match in dispute.edge.matches for passage in match.passages)
        return (
            dispute.status != DisputeStatus.OPEN,
            not dispute.review,
            (Outcome.CREDITED, None, Outcome.SHARED_ORIGIN, Outcome.DISMISSED).index(suggested),
            not dispute.edge.flags,
            -sum(passage.consumer_lines[1] - passage.consumer_lines[0] + 1 for passage in passages),
            dispute.id,
        )

    return tuple(sorted((dispute_of(held, id) for id in held.steps), key=place))


def matched_files(edge: Edge) -> list[tuple[str, str]]:
    return sorted({(match.origin_path, match.consumer_path) for match in edge.matches})


def _step(event: Event) -> Step:
    said = event.payload
    words = (said.get("choice", ""), redact(said.get("reason", "")), said.get("origin", ""))
    return Step(said["action"], event.by, event.received, *words)


def _speakers(held: Findings, edge: Edge, repository: str) -> list[str]:
    """Who speaks for a repository. An author's name can be forged, so it serves only as a last resort."""
    seen = sightings(edge, repository)
    sure = [*filter(None, [held.owner(repository)]), *people(seen, Direction.AUTHENTICATED)]
    founder = held.founder(repository)  # credit falls to the founder where no author is known
    return sure or people(seen) or [founder if halves(founder)[1] else repository]


def _answering(known: Identities, respondents: list[str], everyone: list[str]) -> frozenset[str]:
    """A linked author answers from that account. Another may by name too, if no other party has it."""
    persons = set(map(known.person, respondents))
    others = spellings(*(who for who in everyone if known.person(who) not in persons))
    named = spellings(*(who for who in respondents if not known.account(who)))
    return (named - others) | {person.key for person in persons}


def _suggest(edge: Edge, answer: Step | None, own: bool) -> Suggestion:
    if own:
        return Suggestion(Outcome.DISMISSED, "one person is on both sides, and own work earns no credit")
    if answer and answer.choice == AnswerGround.UPSTREAM:
        return Suggestion(Outcome.SHARED_ORIGIN, "the answer names a shared upstream; scan it to check")
    if edge.direction == Direction.UNKNOWN:
        return Suggestion(None, "nothing shows which came first")
    if answer and answer.choice == AnswerGround.GRANT:
        return Suggestion(Outcome.CREDITED, "reuse under a grant is still reuse")
    if any(map(_claims_to_be_older, edge.matches)):
        return Suggestion(
            None, f"{edge.consumer} dates it before the push: it is backdated, or older than the record"
        )
    if any(match.origin.blob == match.consumer.blob for match in edge.matches):
        return Suggestion(
            Outcome.CREDITED, f"a file is the same byte for byte; the order is {edge.direction}"
        )
    if answer:
        return Suggestion(None, "the answer claims independent creation; read the matches")
    if edge.direction == Direction.AUTHENTICATED:
        return Suggestion(Outcome.CREDITED, "the origin was pushed first, and there is no answer")
    return Suggestion(None, "the order rests on dates that anyone can write")


def _claims_to_be_older(match: Match) -> bool:
    """A push outranks any commit's date, but shows nothing of what was there before pushes were recorded."""
    origin, consumer = match.origin, match.consumer
    pushed_and_dated = (origin.known, consumer.known) == (Direction.AUTHENTICATED, Direction.CLAIMED)
    return pushed_and_dated and (consumer.time or 0) <= (origin.time or 0)


def _review(edge: Edge, resolved: Event, gone: bool) -> str:
    if gone:
        return "a later scan did not find this copy, or found it the other way round"
    if edge.state == Reuse.DECLARED:
        return ""
    if resolved.payload["choice"] == Outcome.CREDITED:
        overturned = resolved.payload["origin"] != edge.origin
        if overturned and edge.direction not in (Direction.UNKNOWN, resolved.payload["direction"]):
            return f"a later scan puts {edge.origin} first ({edge.direction})"
        return ""
    new = set(matched_files(edge)) - set(map(tuple, resolved.payload["files"]))
    return f"pairs of files matched since the resolution: {len(new):,}" if new else ""


MAX_REASON_CHARACTERS = 20_000

Choice = TypeVar("Choice", bound=StrEnum)


def may_answer(dispute: Dispute, by: str) -> bool:
    return bool(spellings(by) & dispute.answering)


def may_moderate(dispute: Dispute, by: str, moderators: Collection[str] | None = None) -> bool:
    """With no list of moderators, anyone may who is not a party and does not seem to be one."""
    listed = moderators is None or bool(spellings(by) & spellings(*moderators))
    return listed and not is_party(dispute, by) and not namesake(dispute, by)


def namesake(dispute: Dispute, by: str) -> str:
    """An unlinked party whom this login may belong to. Linking that author to an account settles it."""
    return next((who for who in dispute.unlinked if resembles(by, who)), "")


def plan_answer(held: Findings, id: str, by: str, ground: str, reason: str) -> PlannedChanges:
    dispute = dispute_of(held, id)
    if not may_answer(dispute, by):
        raise NotAllowedError(
            f"{by} may not answer dispute {id}: only the later party may",
            hint=f"It can be answered by: {', '.join(dispute.respondents)}.",
        )
    choice, reason = _choice(AnswerGround, ground), checked_reason(reason)
    _must_be_open(dispute)
    last = dispute.history[-1]
    if (last.action, last.by, last.choice, last.reason) == ("answered", by, choice, reason):
        return PlannedChanges().note("unchanged", id)
    return PlannedChanges().note(
        "answered", id, step(held, id, {"action": "answered", "choice": choice, "reason": reason})
    )


def plan_resolve(
    held: Findings,
    id: str,
    by: str,
    outcome: str,
    reason: str,
    origin: str | None = None,
    moderators: Collection[str] | None = None,
    version: int | None = None,
) -> PlannedChanges:
    dispute = _moderated(held, id, by, moderators)
    choice, reason = _choice(Outcome, outcome), checked_reason(reason)
    credited = (origin or dispute.origin) if choice == Outcome.CREDITED else ""
    said = {"action": "resolved", "choice": choice, "reason": reason, "origin": credited, "version": version}
    if _is_repeat(held, dispute, by, said):
        return PlannedChanges().note("unchanged", id)
    _must_be_open(dispute)
    payload = said | {
        "origin": _credited(dispute, choice, origin),
        "direction": dispute.edge.direction.value,
        "files": matched_files(dispute.edge),
    }
    return PlannedChanges().note("resolved", id, step(held, id, payload))


def plan_reopen(
    held: Findings,
    id: str,
    by: str,
    reason: str,
    moderators: Collection[str] | None = None,
    version: int | None = None,
) -> PlannedChanges:
    """A party who could reopen could cancel the other's credit at will, so only a moderator may."""
    dispute = _moderated(held, id, by, moderators)
    said = {"action": "reopened", "reason": checked_reason(reason), "version": version}
    if _is_repeat(held, dispute, by, said):
        return PlannedChanges().note("unchanged", id)
    if dispute.resolution is None:
        raise InputError(f"dispute {id} is {dispute.status}: it has no resolution to reopen")
    return PlannedChanges().note("reopened", id, step(held, id, said))


def _is_repeat(held: Findings, dispute: Dispute, by: str, said: dict[str, Any]) -> bool:
    """Whether this very form was the last step, as after a double click. Any other stale one is refused."""
    if said["version"] in (None, dispute.version):
        return False
    last = held.steps[dispute.id][-1]
    if last.by == by and all(last.payload.get(name) == value for name, value in redacted(said).items()):
        return True
    change = f"{last.by} {last.payload['action']} it" if last.seq == dispute.version else "a scan updated it"
    raise InputError(
        f"the dispute has changed since you read it: {change}",
        hint="Nothing was recorded. Read it as it stands now, and then decide.",
    )


def is_party(dispute: Dispute, by: str) -> bool:
    return bool(spellings(by) & dispute.barred)


def _moderated(held: Findings, id: str, by: str, moderators: Collection[str] | None) -> Dispute:
    dispute = dispute_of(held, id)
    if not is_party(dispute, by) and (author := namesake(dispute, by)):
        raise NotAllowedError(
            f"{by} may be {author}, a party to dispute {id} who is linked to no account",
            hint="Another moderator must do this. If that is someone else, link them to their own account.",
        )
    if not may_moderate(dispute, by, moderators):
        why = f"a party to dispute {id}" if is_party(dispute, by) else "not a moderator"
        raise NotAllowedError(f"{by} is {why}", hint="A moderator who is on neither side must do this.")
    return dispute


def _must_be_open(dispute: Dispute) -> None:
    if dispute.status != DisputeStatus.OPEN:
        hint = "A moderator can reopen it." if dispute.resolution else None
        raise InputError(f"dispute {dispute.id} is not open: it is {dispute.status}", hint=hint)


def _credited(dispute: Dispute, outcome: str, origin: str | None) -> str:
    both = f"{dispute.origin} or {dispute.consumer}"
    if outcome != Outcome.CREDITED:
        if origin:
            raise InputError(f"only a credited resolution names an origin, and this one is {outcome}")
        return ""
    if not origin and dispute.edge.direction == Direction.UNKNOWN:
        raise InputError(
            f"nothing shows which side of dispute {dispute.id} came first",
            hint=f"Name the origin to credit: {both}.",
        )
    if origin and origin not in (dispute.origin, dispute.consumer):
        raise InputError(f"the origin must be {both}, not {origin[:100]!r}")
    return origin or dispute.origin


def _choice(among: type[Choice], text: str) -> str:
    try:
        return among("-".join(text.lower().replace("_", " ").split()).replace("license", "licence")).value
    except ValueError as error:
        raise InputError(f"{text[:100]!r} is not one of: {', '.join(among)}") from error


def checked_reason(text: str) -> str:
    if not text.strip():
        raise InputError("a reason is needed", hint="Say why, in words that the other side can check.")
    if len(text) > MAX_REASON_CHARACTERS:
        raise InputError(f"the reason is longer than {MAX_REASON_CHARACTERS:,} characters")
    return text.strip()
