"""What a reader should know of one cited page, whatever it says.

Only a page that states another is flagged. One that states none contradicts nothing.
"""

import re
from collections.abc import Iterator

from firsthand.commands.check.claims import Citation, Claim
from firsthand.commands.check.references.comparing import same_venue
from firsthand.commands.check.result import Concern, Finding
from firsthand.commands.check.statuses.attribution import owner_names, speakers, squash
from firsthand.commands.check.statuses.evidence import Reading, StatusesVersion
from firsthand.commands.check.support.judging import Support
from firsthand.commands.grade.rule.crediting import is_one_of
from firsthand.matching.alphabet import fold
from firsthand.pages.page import Page
from firsthand.sources.address import host_of
from firsthand.sources.identifiers import is_scholarly
from firsthand.sources.keys import source_key
from firsthand.sources.parties import party_keys

STALE_AFTER_MONTHS = 24
_YEARS = re.compile(r"(?<![\d$€£,.])((?:19|20)\d\d)(?:\s?(?:[-–/]|to)\s?((?:19|20)\d\d))?(?![\d%]|[,.]\d)")
_QUANTITY = re.compile(r"[$€£¥]\s?\d|\d[.,]\d|\d\s?(?:%|per ?cent|thousand|[mb]illion|trillion)")


def years_in(text: str) -> set[int]:
    """The years that a text names, those inside a range included."""
    return {year for a, b in _YEARS.findall(text) for year in (int(a), *range(int(a), int(b or a) + 1))}


def date_findings(claim: Claim, reading: Reading, page: Page, as_of: str) -> Iterator[Finding]:
    url, latest = reading.check.url, max(page.published, page.updated)
    claimed = years_in(claim.period) or years_in(claim.text)
    shown = years_in(reading.context)
    if claimed and reading.context and not claimed & (shown | years_in(page.title)):
        about = _span(claimed)
        if latest and int(latest[:4]) < min(claimed):
            yield Finding(
                Concern.OTHER_PERIOD, url, f"the claim is about {about}, but the page is from {latest}"
            )
        elif shown and _year_is_a_period(claim, reading) and not _is_from(page, claimed):
            message = f"the claim is about {about}, but the passage is about {_span(shown)}"
            yield Finding(Concern.OTHER_PERIOD, url, message)
    if not as_of or not latest:
        return
    if page.published[: len(as_of)] > as_of[: len(page.published)]:
        yield Finding(Concern.AFTER_AS_OF, url, f"published {page.published}, after the as-of date {as_of}")
    historical = bool(claimed) and max(claimed) <= int(latest[:4])
    if not historical and _months(as_of, "01") - _months(latest, "12") > STALE_AFTER_MONTHS:
        dated = "last updated" if page.updated > page.published else "published"
        yield Finding(Concern.STALE, url, f"{dated} {latest}, over two years before {as_of}")


def _year_is_a_period(claim: Claim, reading: Reading) -> bool:
    """A year dates a figure. In a claim with no other figure it is the fact itself, and can be disputed."""
    disputed = reading.check.support is Support.CONTRADICTED
    return bool(claim.period) or reading.supports or (disputed and bool(_QUANTITY.search(claim.text)))


def _is_from(page: Page, years: set[int]) -> bool:
    """A page of the claimed year may say "this year", and name only the year that it compares with."""
    return any(date and int(date[:4]) in years for date in (page.published, page.updated))


def _months(date: str, default_month: str) -> int:
    return 12 * int(date[:4]) + int(date[5:7] or default_month)


def _span(years: set[int]) -> str:
    return str(min(years)) if len(years) == 1 else f"{min(years)} to {max(years)}"


_PUBLIC_BODY = re.compile(r"\.(?:gov|edu|mil|int|govt|gouv|ac|europa)(?:\.[a-z]{2})?$|wikipedia\.org$")
_NAME = re.compile(r"\b[a-z]?[A-Z][\w&-]*(?: [A-Z][\w&-]*){0,3}")
_AS_SOURCE_BEFORE = re.compile(r"(?:according to|per|by|from|in|on|told|citing)(?: the)? $", re.I)
_AS_SOURCE_AFTER = re.compile(
    r"(?:['’]s)?(?: [\w-]+){0,2}? (?:report(?:s|ed)?|f(?:ound|inds)|estimate[sd]|survey|study|poll|analysis"
    r"|data|notes?|writes|wrote|forecasts?|predicts?|research)\b|,? \(?\d{4}"
)


def concerns(
    claim: Claim, reading: Reading, page: Page, as_of: str, rule: StatusesVersion
) -> Iterator[Finding]:
    url = reading.check.url
    yield from reading.findings
    if page.retracted:
        yield Finding(Concern.RETRACTED, url, "this work has been retracted")
    elif page.expression_of_concern:
        yield Finding(Concern.EXPRESSION_OF_CONCERN, url, "this work is under an expression of concern")
    if page.abstract_only:
        yield Finding(Concern.ABSTRACT_ONLY, url, "only the abstract was read")
    if page.archived_url:
        yield Finding(Concern.ARCHIVED_COPY, url, f"read from an archived copy, {page.archived_url}")
    yield from date_findings(claim, reading, page, as_of)
    if reading.supports:
        yield from _self_interest(claim.text, reading, page, rule)


def _self_interest(claim: str, reading: Reading, page: Page, rule: StatusesVersion) -> Iterator[Finding]:
    public = _PUBLIC_BODY.search(host_of(page.final_url or page.url))
    owners = set() if public else owner_names(page)
    for subject in subjects(claim):
        if squash(subject) in owners:
            message = f"the claim is about {subject}, and this is {subject}'s own page"
        elif re.search(rf"{re.escape(subject)}['’]s ", claim) and _relays(reading, subject, rule):
            message = f"the claim is about {subject}, and the passage passes on {subject}'s own word"
        else:
            continue
        yield Finding(Concern.SELF_INTEREST, reading.check.url, message)
        return


def _relays(reading: Reading, party: str, rule: StatusesVersion) -> bool:
    if not rule.origins.needs_basis:
        return squash(party) in map(squash, speakers(reading.context))
    return any(is_one_of(party, (*ground.chain[:1], *ground.also)) for ground in reading.backing.grounds[:1])


def subjects(claim: str) -> Iterator[str]:
    """The names that a claim is about, and their leading words; not those that it gives as its source."""
    for found in _NAME.finditer(claim):
        before = claim[max(0, found.start() - 20) : found.start()]
        if not _AS_SOURCE_BEFORE.search(before) and not _AS_SOURCE_AFTER.match(claim, found.end()):
            words = found[0].removeprefix("The ").split()
            yield from (" ".join(words[:count]) for count in range(len(words), 0, -1))


_BYLINE_CHARACTERS = 600
_SMALL_WORDS = frozenset({"et", "al", "and", "the", "of", "for", "in", "on", "by", "journal", "proceedings"})
_PREPRINT = re.compile(r"rxiv|ssrn|openreview|researchgate|pubmed|\bpmc\b", re.I)


def entry_findings(citation: Citation) -> Iterator[Finding]:
    """What looking up its entry showed to be wrong."""
    for fault in citation.faults or ():
        yield Finding(Concern(fault.concern), citation.url, fault.message, fault.stated, fault.right)


def misattributions(citation: Citation, page: Page) -> Iterator[Finding]:
    """An ordinary page's author and publisher are guesses, so it is read more leniently than a record."""
    if citation.faults is not None:
        yield from entry_findings(citation)
        return
    address = page.final_url or page.url
    host = host_of(address)
    preprint = bool(_PREPRINT.search(f"{page.publisher} {address}"))
    top = page.text[:_BYLINE_CHARACTERS]
    if party_keys(page.author) and not _is_named(
        citation.author, [page.author, page.publisher, page.title, top], host
    ):
        message = f"the report gives the author as {citation.author}; the page gives {page.author}"
        yield Finding(Concern.WRONG_AUTHOR, citation.url, message, citation.author, page.author)
    if (
        page.publisher
        and not preprint
        and not same_venue(citation.venue, page.publisher)
        and not _is_named(citation.venue, [page.publisher, page.author, top], host)
    ):
        message = f"the report gives the venue as {citation.venue}; the page gives {page.publisher}"
        yield Finding(Concern.WRONG_VENUE, citation.url, message, citation.venue, page.publisher)
    if (cited := citation.year[:4]).isdecimal() and page.published:
        # A paper is often online, or a preprint, the year before the issue that it is cited by.
        slack = int(
            bool(page.doi or page.paper or citation.venue)
            or preprint
            or is_scholarly(source_key(address) or "")
        )
        first, last = int(page.published[:4]), int(max(page.published, page.updated)[:4])
        is_declared = page.paper is not None and cited in page.paper.years
        if not is_declared and not first - slack <= int(cited) <= last + slack:
            message = f"the report gives the year as {cited}; the page was published {page.published}"
            yield Finding(Concern.WRONG_YEAR, citation.url, message, cited, page.published[:4])


def _words(text: str) -> list[str]:
    return [
        word for word in re.findall(r"[^\W\d_]{2,}", "".join(map(fold, text))) if word not in _SMALL_WORDS
    ]


def _is_named(cited: str, shown: list[str], host: str) -> bool:
    """Whether a word of the cited name is shown, in full, abbreviated or as initials."""
    wanted = _words(cited)
    if not wanted:
        return True
    names = [_words(text) for text in shown]
    words = {word for name in names for word in name} | set(host.split("."))
    initials = {"".join(word[0] for word in name) for name in names}
    return (
        any(word in words or word in initials or (len(word) > 3 and word in squash(host)) for word in wanted)
        or (len(wanted) > 1 and "".join(word[0] for word in wanted) in words)
        or (len(wanted) > 1 and all(any(full.startswith(word) for full in names[0]) for word in wanted))
    )
