"""All that a check saw, without the pages' text. Statuses are computed from this and nothing else."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from firsthand.commands.check.claims import Report
from firsthand.commands.check.statuses.scrutiny import Scrutiny
from firsthand.commands.check.support.judging import NOT_JUDGED, Support
from firsthand.commands.grade.rule.backing import Backing
from firsthand.commands.grade.rule.versions import ORIGINS_1, ORIGINS_2, RuleVersion
from firsthand.model import Details, Flag, LinkKind, Overrule
from firsthand.pages.page import Fetch, Page, address_of
from firsthand.sources.keys import source_key

STATUSES_ID = "firsthand/statuses"


@dataclass(frozen=True, slots=True)
class StatusesVersion:
    """One version of the statuses rule, as the settings that the code runs with."""

    version: int
    origins: RuleVersion  # sorts the cited pages into origins
    finds_idle_citations: bool = True
    dead_markers_fail_any_gate: bool = True
    gates_need_every_page: bool = True


STATUSES_1 = StatusesVersion(
    1, ORIGINS_1, finds_idle_citations=False, dead_markers_fail_any_gate=False, gates_need_every_page=False
)
STATUSES_2 = StatusesVersion(2, ORIGINS_2)

STATUSES = {rule.version: rule for rule in (STATUSES_1, STATUSES_2)}
LATEST_STATUSES = STATUSES[max(STATUSES)]


@dataclass(frozen=True, slots=True)
class Rulings:
    overrules: tuple[Overrule, ...] = ()
    retracted: tuple[str, ...] = ()

    def on(self, pages: Mapping[str, Page]) -> "Rulings":
        """Those that name these pages, under every spelling of their addresses."""
        spellings: dict[str | None, list[str]] = defaultdict(list)
        for address, page in pages.items():
            for key in {source_key(url) for url in (address, page.final_url, page.doi)} - {None}:
                spellings[key].append(address)
        return Rulings(
            tuple(
                replace(ruling, a=a, b=b)
                for ruling in self.overrules
                for a in spellings[source_key(ruling.a)]
                for b in spellings[source_key(ruling.b)]
            ),
            tuple(sorted({address for url in self.retracted for address in spellings[source_key(url)]})),
        )


NO_RULINGS = Rulings()


class Concern(StrEnum):
    """Something about a citation that a reader should know, whatever the claim's status."""

    QUOTE_MISSING = "quote-missing"
    NO_SUPPORT = "no-support"
    RETRACTED = "retracted"
    EXPRESSION_OF_CONCERN = "expression-of-concern"
    NO_SUCH_WORK = "no-such-work"
    WRONG_ADDRESS = "wrong-address"
    WRONG_TITLE = "wrong-title"
    WRONG_AUTHOR = "wrong-author"
    WRONG_VENUE = "wrong-venue"
    WRONG_YEAR = "wrong-year"
    OTHER_PERIOD = "other-period"
    STALE = "stale"
    AFTER_AS_OF = "after-as-of"
    ABSTRACT_ONLY = "abstract-only"
    ARCHIVED_COPY = "archived-copy"
    SELF_INTEREST = "self-interest"
    CIRCULAR = "circular"
    STUDY_UNREAD = "study-unread"
    STUDY_DISAGREES = "study-disagrees"
    FALSIFIED = "falsified"
    WEAKENED = "weakened"
    DOUBTED = "doubted"
    UNCITED = "uncited"  # of a sentence that is no claim, since it has no citation


@dataclass(frozen=True, slots=True)
class Finding:
    """One concern, about one address, in words."""

    concern: Concern
    url: str
    message: str
    stated: str | None = None  # of a wrong detail, what the report gives
    right: str | None = None  # and what the page or record gives


@dataclass(frozen=True, slots=True)
class CitationCheck:
    """What one page does for one claim."""

    url: str  # as cited
    support: Support
    score: float | None
    passage: str
    reason: str
    fetch: Fetch

    @property
    def not_judged(self) -> bool:
        """Whether the page was read, and `support` is `unreadable` only as the judge could not tell."""
        return self.reason.startswith(NOT_JUDGED)


@dataclass(frozen=True, slots=True)
class Opened:
    """One address. `page` keeps its metadata and digest, and has no text or links."""

    page: Page
    readable: bool
    credits: tuple[str, ...] = ()  # for the whole page: a wire's dateline, a press release's issuer
    shared_text: str = ""  # the same words on every page that copies one text, and on that text's page
    heading: str = ""  # its first line, where that stands for a title
    own_names: tuple[str, ...] = ()  # what its text calls its own publisher


@dataclass(frozen=True, slots=True)
class Reading:
    """One page, read for one claim."""

    check: CitationCheck
    context: str = ""  # the passage's whole sentences, and the one before where they lean on it
    links: tuple[str, ...] = ()  # the addresses that `context` links to
    findings: tuple[Finding, ...] = ()
    backing: Backing = field(default_factory=Backing)  # what the page shows for the claim
    nearby_links: tuple[str, ...] = ()  # to other sites, from a neighbouring sentence or a "Source:" line

    @property
    def address(self) -> str:
        return address_of(self.check.url)

    @property
    def supports(self) -> bool:
        return self.check.support is Support.SUPPORTED


@dataclass(frozen=True, slots=True)
class Together:
    """Pages that state a claim between them, though none does alone."""

    pages: tuple[str, ...]
    parts: tuple[tuple[str, ...], ...]  # the pages that state each clause, where every clause has several
    passage: str
    score: float | None


@dataclass(frozen=True, slots=True)
class PageTie:
    """A link between two pages that was found beforehand, and that their keys alone do not give."""

    item: str
    earlier: str
    kind: LinkKind
    details: Details
    flags: tuple[Flag, ...] = ()


@dataclass(frozen=True, slots=True)
class MeaningComparison:
    """What came of comparing the meaning of one claim's pages."""

    rewrites: tuple[PageTie, ...] = ()
    model: str = ""  # empty where none was run
    fault: str = ""  # why some of the pages were not compared
    uncompared: tuple[tuple[str, str], ...] = ()  # then each page that may be a rewrite, and of which


@dataclass(frozen=True, slots=True)
class Evidence:
    """`readings` and `studies` are parallel to the report's claims."""

    report: Report
    judge: str
    as_of: str
    opened: dict[str, Opened]
    readings: tuple[tuple[Reading, ...], ...]
    studies: tuple[Reading | None, ...]
    overrules: tuple[Overrule, ...] = ()  # between addresses
    retracted: tuple[str, ...] = ()  # addresses that the ledger has taken back
    scrutiny: Scrutiny = field(default_factory=Scrutiny)
    version: int = LATEST_STATUSES.version  # of the statuses rule that it was gathered for
    meaning: dict[int, MeaningComparison] = field(default_factory=dict)  # by the claim's place
    together: dict[int, Together] = field(default_factory=dict)  # likewise

    @property
    def rule(self) -> StatusesVersion:
        return STATUSES[self.version]


def with_rulings(evidence: Evidence, rulings: Rulings) -> Evidence:
    """Apply a ledger's rulings to every spelling of the addresses that they name."""
    ruled = rulings.on({address: opened.page for address, opened in evidence.opened.items()})
    return replace(evidence, overrules=ruled.overrules, retracted=ruled.retracted)
