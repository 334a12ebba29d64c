"""The reasons and messages of a check, in the words that bundles of format 1 hold.

`verify` compares a bundle's sentences with these, so an edited one fails, and today's may be reworded freely.
This wording is part of the format: never change it.
"""

from collections.abc import Iterator

from firsthand.commands.check.result import ClaimCheck
from firsthand.commands.check.statuses.concerns import subjects, years_in
from firsthand.commands.check.statuses.evidence import Evidence, Reading
from firsthand.sources.scanning import mentions

Message = tuple[str, str, str]
"""A finding's concern, address and words."""

_SHORTFALLS = {
    "contradicted": "a cited page says otherwise",
    "supported": "the pages that say this are retracted or are about another period",
    "partial": "only part of this was confirmed on the cited pages",
    "not-found": "this was not found on the cited pages that were read, which does not make it false",
}
_SET_ASIDE = {"other-period": "about another period", "retracted": "retracted"}


def reason(claim: ClaimCheck) -> str:
    set_aside = {found.url: found.concern for found in claim.findings if found.concern in _SET_ASIDE}
    if not claim.origins:
        return _unverified(claim, {url: _SET_ASIDE[concern] for url, concern in set_aside.items()})
    for cited in filter(None, (*claim.citations, claim.study)):
        if cited.support == "contradicted" and cited.url not in set_aside:
            return f"supported, but {cited.url} says otherwise"
    if len(claim.origins) > 1:
        said = f"supported by pages from {len(claim.origins)} origins with no link found between them"
    elif (pages := len(claim.origins[0].members)) > 1:
        said = f"supported by {pages} pages, all from one origin"
    else:
        said = "supported by one page"
    challenged = [found.url for found in claim.findings if found.concern in ("falsified", "weakened")]
    return f"{said}, but a search found evidence against it at {challenged[-1]}" if challenged else said


def _unverified(claim: ClaimCheck, set_aside: dict[str, str]) -> str:
    if not claim.citations:
        return "it cites nothing that leads to an address"
    void = [one for one in claim.citations if one.support == "contradicted" and one.url in set_aside]
    for support, said in _SHORTFALLS.items():
        if any(one.support == support and one not in void for one in claim.citations):
            return said
    if void:
        return f"the cited page is {set_aside[void[0].url]}, so it neither supports nor disputes this"
    states = {one.fetch.value for one in claim.citations}
    if states <= {"dead", "soft-404"}:
        return "no cited page is there"
    return "no cited page was opened" if states == {"not-fetched"} else "no cited page could be read"


def messages(claim: ClaimCheck, place: int, evidence: Evidence) -> Iterator[Message]:
    """What each finding could say of this evidence. Whether there is such a finding is compared apart."""
    readings = evidence.readings[place]
    for reading in readings:
        yield from ((found.concern, found.url, found.message) for found in reading.findings)
        yield from ((concern, reading.check.url, said) for concern, said in _of_page(reading, evidence))
        yield from (
            (concern, reading.check.url, said) for concern, said in _of_passage(claim, reading, evidence)
        )
    if study := claim.study:
        for concern, ending in (
            ("retracted", "which has been retracted"),
            ("study-unread", f"which was not read: {study.reason}"),
            ("study-unread", "of which only the abstract was read"),
            ("abstract-only", "of which only the abstract was read"),
            ("study-disagrees", f"which does not bear this out: {study.reason}"),
        ):
            yield concern, study.url, f"the passages credit {study.url}, {ending}"
    for found in claim.findings:
        if found.concern == "circular":
            for address in (reading.address for reading in readings if reading.address != found.url):
                yield "circular", found.url, f"this page and {address} cite each other for it, in a circle"
        elif found.concern in ("falsified", "weakened") and claim.challenge:
            yield found.concern, found.url, claim.challenge.basis
        elif found.concern == "doubted":
            yield "doubted", found.url, _doubts(claim)


def _of_page(reading: Reading, evidence: Evidence) -> Iterator[tuple[str, str]]:
    page, as_of = evidence.opened[reading.address].page, evidence.as_of
    if page.retracted:
        yield "retracted", "this work has been retracted"
    if reading.address in evidence.retracted:
        yield "retracted", "this source is retracted in the ledger"
    yield "abstract-only", "only the abstract was read"
    yield "archived-copy", f"read from an archived copy, {page.archived_url}"
    yield "after-as-of", f"published {page.published}, after the as-of date {as_of}"
    dated = f"last updated {page.updated}" if page.updated > page.published else f"published {page.published}"
    yield "stale", f"{dated}, over two years before {as_of}"


def _of_passage(claim: ClaimCheck, reading: Reading, evidence: Evidence) -> Iterator[tuple[str, str]]:
    page, concerns = evidence.opened[reading.address].page, {found.concern for found in claim.findings}
    if "other-period" in concerns:
        about = f"the claim is about {_span(years_in(claim.claim.period) or years_in(claim.text))}"
        yield "other-period", f"{about}, but the page is from {max(page.published, page.updated)}"
        yield "other-period", f"{about}, but the passage is about {_span(years_in(reading.context))}"
    for name in subjects(claim.text) if "self-interest" in concerns else ():
        yield "self-interest", f"the claim is about {name}, and this is {name}'s own page"
        yield "self-interest", f"the claim is about {name}, and the passage passes on {name}'s own word"
    for key in mentions(reading.context).works if "study-unread" in concerns else ():
        name = key.partition(":")[2]
        yield "study-unread", f'the passages credit "{name}" and give no address for it, so it was not read'


def _span(years: set[int]) -> str:
    return " to ".join(map(str, sorted({min(years), max(years)}))) if years else ""


def _doubts(claim: ClaimCheck) -> str:
    doubts, asked = sum(review.rating != "supported" for review in claim.reviews), len(claim.reviews)
    weight = "high priority" if doubts > 1 else "low confidence"
    said = f"flagged by {doubts} of {asked} reviewer{'s' * (asked > 1)} who answered, so {weight}"
    return f"{said}; the fetched source stands" if claim.origins else said
