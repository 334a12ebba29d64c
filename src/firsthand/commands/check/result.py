"""The result of `check`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from firsthand.commands.check.claims import Claim, Report, Unresolved
from firsthand.commands.check.references.works import ListedWork, Lookup
from firsthand.commands.check.repair.edits import Edit as Edit
from firsthand.commands.check.statuses.evidence import CitationCheck as CitationCheck
from firsthand.commands.check.statuses.evidence import Concern as Concern
from firsthand.commands.check.statuses.evidence import Evidence
from firsthand.commands.check.statuses.evidence import Finding as Finding
from firsthand.commands.check.statuses.scrutiny import Challenge, Review, Scrutiny
from firsthand.commands.check.support.judging import Support
from firsthand.gate import GateOutcome
from firsthand.model import Link, Origin
from firsthand.pages.page import Fetch


def paths_among(origins: Sequence[Origin], uncompared: Iterable[tuple[str, str]] = ()) -> int:
    """The origins that are shown, or 1 where there are only unsourced ones.

    Two count once if they hold an `uncompared` pair of pages, of which one may be a rewrite of the other.
    """
    home = {url: origin.first for origin in origins for url in origin.members}
    group = {origin.first: origin.first for origin in origins}
    for later, earlier in uncompared:
        if later in home and earlier in home and (old := group[home[later]]) != (new := group[home[earlier]]):
            group = {first: new if its == old else its for first, its in group.items()}
    return len({group[origin.first] for origin in origins if origin.shown}) or min(1, len(origins))


class Status(StrEnum):
    """How well a claim is sourced, worst first. `unverified` does not mean false."""

    CONTESTED = "contested"
    UNVERIFIED = "unverified"
    SINGLE_SOURCE = "single-source"
    VERIFIED = "verified"


@dataclass(frozen=True, slots=True)
class ClaimCheck:
    """A claim's status and its reasons. Origins and links name pages by address, without the fragment."""

    claim: Claim
    status: Status
    reason: str
    advice: str  # what to do about it; empty if nothing
    load_bearing: bool
    citations: tuple[CitationCheck, ...]
    origins: tuple[Origin, ...] = ()  # of the supporting pages
    links: tuple[Link, ...] = ()
    findings: tuple[Finding, ...] = ()
    study: CitationCheck | None = None  # the one work that the passages credit, checked in its turn
    challenge: Challenge | None = None  # None where nothing was searched for
    reviews: tuple[Review, ...] = ()
    edits: tuple[Edit, ...] = field(default=(), compare=False)
    uncompared: tuple[tuple[str, str], ...] = ()  # each page that may be a rewrite, and of which

    @property
    def text(self) -> str:
        return self.claim.text

    @property
    def line(self) -> int:
        return self.claim.line

    @property
    def contradicted(self) -> bool:
        """Whether a cited page says otherwise, and is neither retracted nor about another period."""
        void = {one.url for one in self.findings if one.concern in (Concern.RETRACTED, Concern.OTHER_PERIOD)}
        return any(one.support is Support.CONTRADICTED and one.url not in void for one in self.citations)

    @property
    def misquoted(self) -> bool:
        return any(found.concern is Concern.QUOTE_MISSING for found in self.findings)

    @property
    def is_grave(self) -> bool:
        """Whether something speaks against it, which is worse than nothing speaking for it."""
        return self.contradicted or self.misquoted or self.status is Status.CONTESTED

    @property
    def paths(self) -> int:
        """The origins that are shown among the pages that support the claim; 1 if none is."""
        return paths_among(self.origins, self.uncompared)

    @property
    def paths_at_most(self) -> int:
        """The count if every page that names no source had one of its own."""
        return len(self.origins)


@dataclass(frozen=True, slots=True)
class SourceCheck:
    """One address of the report. What is unknown is empty."""

    url: str  # as cited, without the fragment
    key: str
    cited: bool
    citations: int  # how many citations point to it
    line: int
    fetch: Fetch
    reason: str
    readable: bool
    final_url: str = ""
    title: str = ""
    author: str = ""
    publisher: str = ""
    published: str = ""
    updated: str = ""
    sha256: str = ""
    in_part: bool = False  # only its abstract, or what a paywall lets through, was read
    given: bool = False  # it was read from the sources that the user gave


@dataclass(frozen=True, slots=True)
class Check:
    """Claims in the report's order, and the cited sources sorted into origins, largest first.

    A source that was not read is placed by its address alone, so `origins` is an upper bound.
    `unknown` lists cited addresses that hide their source, such as a redirect that was not followed.
    """

    report: Report
    judge: str
    claims: tuple[ClaimCheck, ...]
    sources: tuple[SourceCheck, ...]
    origins: tuple[Origin, ...]
    links: tuple[Link, ...]
    unknown: tuple[str, ...] = ()
    as_of: str = ""
    warnings: tuple[str, ...] = ()
    evidence: Evidence | None = field(default=None, repr=False, compare=False)  # what a bundle stores
    scrutiny: Scrutiny = field(default_factory=Scrutiny)
    retraction_unknown: tuple[str, ...] = ()  # cited or credited papers that could not be looked up
    uncited: tuple[Claim, ...] = ()  # checkable sentences that cite nothing; `load_bearing` is never None
    gate: GateOutcome | None = field(default=None, compare=False)  # under the run's `fail_on` and baseline
    reference_edits: tuple[Edit, ...] = field(default=(), compare=False)  # to entries that no claim cites
    patch: bytes | None = field(default=None, repr=False, compare=False)  # None unless it is Markdown or text

    @property
    def unresolved(self) -> tuple[Unresolved, ...]:
        """The citations that lead nowhere, each with its `marker`, `line` and `reason`."""
        return self.report.unresolved

    @property
    def edits(self) -> list[Edit]:
        """All that are proposed, in the report's order."""
        return [*(edit for claim in self.claims for edit in claim.edits), *self.reference_edits]

    @property
    def paths(self) -> int:
        """The origins that are shown, over the whole report; 1 if none is."""
        return paths_among(self.origins, (pair for claim in self.claims for pair in claim.uncompared))

    @property
    def paths_at_most(self) -> int:
        return len(self.origins)

    @property
    def references(self) -> list[ListedWork]:
        """The listed works, each with the outcome of its look-up. Links to ordinary pages are left out."""
        return sorted((work for work in self.report.works if work.lookup), key=lambda work: work.line)

    def lookups(self) -> dict[Lookup, int]:
        """How many references have each outcome."""
        counts = Counter(work.lookup for work in self.report.works)
        return {lookup: counts[lookup] for lookup in Lookup}

    @property
    def is_bare_list(self) -> bool:
        """Whether the input holds references and no claims."""
        return not self.claims and not self.uncited and any(work.lookup for work in self.report.works)

    @property
    def tested(self) -> bool:
        """Whether any citation was compared with its page, or any entry of a bare list was looked up.

        A report with none never passes.
        """
        if self.is_bare_list:
            return any(work.lookup is not Lookup.COULD_NOT_LOOK for work in self.references)
        return any(
            cited.support is not Support.UNREADABLE for claim in self.claims for cited in claim.citations
        )

    def statuses(self) -> dict[Status, int]:
        """How many claims have each status."""
        counts = Counter(claim.status for claim in self.claims)
        return {status: counts[status] for status in Status}

    def worst_first(self) -> list[ClaimCheck]:
        """Claims in the order to read them: contradicted, misquoted, contested, unverified, then supported.

        Within each, the load-bearing ones come first.
        """
        severity = list(Status)
        return sorted(
            self.claims,
            key=lambda claim: (
                not (claim.contradicted and claim.status is Status.UNVERIFIED),
                not claim.misquoted,
                not claim.is_grave,
                claim.status is not Status.UNVERIFIED,
                claim.status is Status.VERIFIED and not claim.findings,
                not claim.load_bearing,
                severity.index(claim.status),
                not any(cited.support is Support.CONTRADICTED for cited in claim.citations),
                all(cited.support is Support.UNREADABLE for cited in claim.citations),
                all(cited.fetch in (Fetch.NOT_FETCHED, Fetch.BLOCKED) for cited in claim.citations),
                claim.line,
            ),
        )

    def uncited_worst_first(self) -> list[Claim]:
        """The sentences that cite nothing, the load-bearing ones first."""
        return sorted(self.uncited, key=lambda sentence: not sentence.load_bearing)

    def reading_order(self) -> list[int]:
        """For each of `claims`, its place in `worst_first`, from 1."""
        places = {id(claim): place for place, claim in enumerate(self.worst_first(), 1)}
        return [places[id(claim)] for claim in self.claims]
