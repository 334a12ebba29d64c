"""Which of a check's findings fail a gate, and which of them a baseline already knows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain

from firsthand.commands.check.references.works import Lookup
from firsthand.commands.check.result import Check, ClaimCheck, Concern, Status
from firsthand.commands.check.support.judging import Support
from firsthand.gate import Gate, GateOutcome
from firsthand.pages.page import Fetch, address_of
from firsthand.sources.identifiers import is_scholarly


class Cause(StrEnum):
    """Why a claim is unverified, mildest first."""

    UNREAD = "unread"
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"


@dataclass(frozen=True, slots=True)
class Problem:
    """A status short of `verified`, a concern, a dead marker or an uncited sentence.

    Its line and its message are not its identity.
    """

    finding: Status | Concern
    claim: str  # for a dead marker, the marker
    sources: tuple[str, ...]
    cause: Cause | None = None
    is_marker: bool = False
    line: int = field(default=0, compare=False)
    message: str = field(default="", compare=False)
    load_bearing: bool = field(default=False, compare=False)  # of an uncited sentence

    def covers(self, later: "Problem") -> bool:
        """Whether accepting this accepts `later`, of the same claim and sources: it is no worse."""
        if self.finding is not later.finding:
            return later.finding is Status.SINGLE_SOURCE and self.finding in _UNSOURCED
        causes = [None, *Cause]
        return causes.index(later.cause) <= causes.index(self.cause)


@dataclass(frozen=True, kw_only=True)
class CheckGate(Gate[Problem]):
    """A gate, with what it was asked to fail on and what the baseline accepted."""

    fail_on: tuple[Status | Concern, ...]
    problems: tuple[Problem, ...]  # all of them, in the order to read them
    accepted: frozenset[Problem]
    unread: tuple[str, ...] = ()  # the pages that it needs and lacks, less those that the baseline accepts
    undated: tuple[str, ...] = ()  # the same for the pages whose dates it needs


FINDINGS: dict[str, Status | Concern] = {
    kind.value: kind for kind in (*Status, *Concern) if kind is not Status.VERIFIED
}
"""What a gate can fail on, by name."""

UNCITED = "it cites nothing. Cite a source, or tag it [unverified] or [inference]."

_OF_WHOLE_WORKS = (Concern.NO_SUCH_WORK, Concern.WRONG_ADDRESS, Concern.WRONG_TITLE)
OF_REFERENCES = (*_OF_WHOLE_WORKS, Concern.WRONG_AUTHOR, Concern.WRONG_VENUE, Concern.WRONG_YEAR)
NEED_EVERY_PAGE = (
    Concern.RETRACTED,
    Concern.EXPRESSION_OF_CONCERN,
    Concern.QUOTE_MISSING,
    Concern.STALE,
    Concern.AFTER_AS_OF,
)
"""Any page that was not read could have these. No address shows that it is not a retracted paper's."""
NEED_EVERY_DATE = (Concern.STALE, Concern.AFTER_AS_OF)
_UNSOURCED = (Status.CONTESTED, Status.UNVERIFIED)


def gate(
    check: Check, fail_on: Iterable[Status | Concern] = (), baseline: Iterable[Problem] = ()
) -> CheckGate:
    """Fail on each named concern, and on each named status or a worse one, unless the baseline has it.

    A status also fails on a load-bearing sentence that cites nothing, so deleting a citation mends nothing.
    A dead marker fails any gate, since the source behind it could have any finding.
    `no-such-work` also fails on `wrong-title`, since an invented title may borrow a real DOI.
    A gate on a page's notices, quotes or dates is untested while a page is unread and not in the baseline,
    and one on dates also while a page has none.
    """
    asked = tuple(dict.fromkeys(fail_on))
    barred = set(asked).union(_UNSOURCED if any(isinstance(kind, Status) for kind in asked) else ())
    known = defaultdict(list)
    for problem in baseline:
        known[problem.claim, problem.sources].append(problem)
    found = problems(check)
    accepted = frozenset(
        problem
        for problem in found
        if any(old.covers(problem) for old in known[problem.claim, problem.sources])
    )
    barred |= {Concern.FALSIFIED} if Concern.WEAKENED in barred else set()
    barred |= {Concern.RETRACTED} if Concern.EXPRESSION_OF_CONCERN in barred else set()
    barred |= {Concern.WRONG_TITLE} if Concern.NO_SUCH_WORK in barred else set()
    bars_markers = bool(asked) and (not check.evidence or check.evidence.rule.dead_markers_fail_any_gate)
    failing = tuple(
        problem
        for problem in found
        if (
            problem.finding in barred
            or (problem.load_bearing and Status.UNVERIFIED in barred)
            or (problem.is_marker and bars_markers)
        )
        and problem not in accepted
    )
    outcome: GateOutcome | None = "fail" if failing else "pass" if asked else None
    # A report whose every reference is invented has no page to be tested against.
    is_refuted = bool(check.references) and any(problem.finding in OF_REFERENCES for problem in failing)
    is_refuted |= bars_markers and any(each.is_marker for each in failing) and _has_dead_end(check)
    needs_pages = not check.evidence or check.evidence.rule.gates_need_every_page
    unread = _unread(check, chain(*known.values())) if needs_pages and barred & {*NEED_EVERY_PAGE} else ()
    undated = _undated(check, chain(*known.values())) if needs_pages and barred & {*NEED_EVERY_DATE} else ()
    if not (check.tested or is_refuted) or (
        not failing and (unread or undated or never_sought(check, asked))
    ):
        outcome = "untested"
    return CheckGate(
        outcome, failing, fail_on=asked, problems=found, accepted=accepted, unread=unread, undated=undated
    )


def _has_dead_end(check: Check) -> bool:
    """Whether a marker leads nowhere, and not just to a listed work that could not be looked up."""
    return any(dead.entry is None for dead in check.report.unresolved)


def _unread(check: Check, accepted: Iterable[Problem]) -> tuple[str, ...]:
    """The cited pages of which neither text nor a paper's record was had, and that nobody has accepted."""
    known = {url for each in accepted if each.finding is Status.UNVERIFIED for url in each.sources}
    return tuple(
        source.url
        for source in check.sources
        if source.cited
        and not (source.readable or source.url in known or (is_scholarly(source.key) and source.title))
    )


def _undated(check: Check, accepted: Iterable[Problem]) -> tuple[str, ...]:
    """The cited pages that were read and show no date, and that nobody has accepted."""
    known = {
        url for each in accepted if each.finding is Concern.STALE and not each.claim for url in each.sources
    }
    return tuple(
        source.url
        for source in check.sources
        if source.cited
        and source.readable
        and not (source.published or source.updated or source.url in known)
    )


def to_accept(check: Check) -> list[Problem]:
    """What a baseline records: the problems, and under an empty claim each page that is unread or undated."""
    found = problems(check)
    return [
        *found,
        *(Problem(Status.UNVERIFIED, "", (url,), Cause.UNREAD) for url in _unread(check, found)),
        *(Problem(Concern.STALE, "", (url,)) for url in _undated(check, ()) if check.as_of),
    ]


def joint_outcome(gates: Iterable[CheckGate]) -> GateOutcome | None:
    """Of several reports: they pass only if each does."""
    outcomes = {each.outcome for each in gates}
    worst_first: tuple[GateOutcome, ...] = ("fail", "untested", "pass")
    return next((outcome for outcome in worst_first if outcome in outcomes), None)


def never_sought(check: Check, fail_on: Iterable[Status | Concern]) -> list[Status | Concern]:
    """Those of these findings that this run could not have made, so that their absence shows nothing."""
    challenged = any(each.tested for each in check.scrutiny.challenges)
    sought: dict[Status | Concern, bool] = {
        Concern.FALSIFIED: challenged,
        Concern.WEAKENED: challenged,
        Concern.DOUBTED: bool(check.scrutiny.reviews),
        Concern.RETRACTED: not check.retraction_unknown,
        Concern.EXPRESSION_OF_CONCERN: not check.retraction_unknown,
        Concern.STALE: bool(check.as_of),
        Concern.AFTER_AS_OF: bool(check.as_of),
    }
    of_references = OF_REFERENCES if check.is_bare_list else _OF_WHOLE_WORKS
    sought |= dict.fromkeys(of_references, not not_looked_up(check))
    return [
        kind
        for kind in fail_on
        if not sought.get(kind, True) or (check.is_bare_list and kind not in of_references)
    ]


def not_looked_up(check: Check) -> list[str]:
    """The works that may or may not exist: entries, and identifiers of papers that led to no record."""
    listed = {address_of(work.url) for work in check.references}
    return [work.text for work in check.references if work.lookup is Lookup.COULD_NOT_LOOK] + [
        source.url
        for source in check.sources
        if is_scholarly(source.key) and not (source.readable or source.title or source.url in listed)
    ]


def problems(check: Check) -> tuple[Problem, ...]:
    """Everything that a gate could fail on."""
    markers = (
        Problem(Status.UNVERIFIED, dead.marker, (), is_marker=True, line=dead.line, message=dead.reason)
        for dead in check.report.unresolved
    )
    uncited = (
        Problem(
            Concern.UNCITED,
            each.text,
            (),
            line=each.line,
            message=UNCITED,
            load_bearing=bool(each.load_bearing),
        )
        for each in check.uncited_worst_first()
    )
    claims = (problem for claim in check.worst_first() for problem in claim_problems(claim))
    listed = (
        Problem(
            Concern(fault.concern),
            work.text,
            (work.url,) if work.url else (),
            line=work.line,
            message=fault.message,
        )
        for work in check.references
        if not work.cited  # or its faults are those of the claims that cite it
        for fault in work.faults
    )
    return (*claims, *listed, *markers, *uncited)


def claim_problems(claim: ClaimCheck) -> Iterator[Problem]:
    text = " ".join(claim.text.split())
    if claim.status is not Status.VERIFIED:
        sources = tuple(sorted({address_of(cited.url) for cited in claim.citations}))
        message = f"{claim.reason.rstrip('.')}. {claim.advice}".strip()
        yield Problem(claim.status, text, sources, _cause(claim), line=claim.line, message=message)
    for found in claim.findings:
        yield Problem(found.concern, text, (address_of(found.url),), line=claim.line, message=found.message)


def _cause(claim: ClaimCheck) -> Cause | None:
    if claim.status is not Status.UNVERIFIED:
        return None
    if any(cited.support is Support.CONTRADICTED for cited in claim.citations):
        return Cause.CONTRADICTED
    unread = any(
        cited.support is Support.UNREADABLE and cited.fetch not in (Fetch.DEAD, Fetch.SOFT_404)
        for cited in claim.citations
    )
    return Cause.UNREAD if unread else Cause.UNSUPPORTED
