"""Why a claim has its status, and what to do about it, in words."""

from collections.abc import Mapping, Sequence

from firsthand.commands.check.result import CitationCheck, Concern, Finding, Status
from firsthand.commands.check.support.judging import Support
from firsthand.model import Origin
from firsthand.pages.page import Fetch

# For an unverified claim, the first of these that any of its citations has.
_SHORTFALLS = {
    Support.CONTRADICTED: (
        "a cited page says otherwise",
        "Correct the claim to what the page says, or remove it.",
    ),
    Support.SUPPORTED: (
        "the pages that say this are retracted or are about another period",
        "Find a source that stands and that covers the claim's period.",
    ),
    Support.PARTIAL: (
        "only part of this was confirmed on the cited pages",
        "Read the passage. Narrow the claim to what it says, or cite a source for the rest.",
    ),
    Support.NOT_FOUND: (
        "this was not found on the cited pages that were read, which does not make it false",
        "Quote the passage that states it, cite another source, or tag it [unverified].",
    ),
}
_NOT_JUDGED = (
    "a cited page was read but not judged, which does not make this false",
    "Read the passage, or have it judged by meaning with --judge model or an endpoint.",
)
# For a page that differs from the claim but cannot dispute it.
_SET_ASIDE = {
    Concern.OTHER_PERIOD: (
        "the cited page is about another period, so it neither supports nor disputes this",
        "Find a source that covers the claim's period.",
    ),
    Concern.RETRACTED: (
        "the cited page is retracted, so it neither supports nor disputes this",
        "Find a source that stands.",
    ),
}

_DETAILS = "Correct the citation's details."
_STUDY = "Read the study itself, and cite it."
_REMEDIES = {
    Concern.NO_SUPPORT: "Drop the citation that adds nothing.",
    Concern.RETRACTED: "Drop the retracted source.",
    Concern.EXPRESSION_OF_CONCERN: "Read the publisher's notice, and mention it or find another source.",
    Concern.NO_SUCH_WORK: "Find the work and give its DOI, or drop the reference.",
    Concern.WRONG_ADDRESS: _DETAILS,
    Concern.WRONG_TITLE: _DETAILS,
    Concern.WRONG_AUTHOR: _DETAILS,
    Concern.WRONG_VENUE: _DETAILS,
    Concern.WRONG_YEAR: _DETAILS,
    Concern.STALE: "Give the claim a date, or find a newer source.",
    Concern.SELF_INTEREST: "Say that this is the vendor's own statement.",
    Concern.STUDY_UNREAD: _STUDY,
    Concern.STUDY_DISAGREES: _STUDY,
}


def remedies(findings: Sequence[Finding]) -> list[str]:
    """What to do about these findings, each said once."""
    return list(dict.fromkeys(_REMEDIES[found.concern] for found in findings if found.concern in _REMEDIES))


def reason_and_advice(
    status: Status,
    citations: Sequence[CitationCheck],
    origins: Sequence[Origin],
    against: Sequence[CitationCheck],
    set_aside: Mapping[str, Concern],
) -> tuple[str, str]:
    shown = [origin for origin in origins if origin.shown]
    if status is Status.VERIFIED:
        how = "with no link found between them" if shown[0].basis is None else "that each show a source"
        return f"supported by pages from {len(shown)} origins {how}", ""
    if status is Status.CONTESTED:
        return (
            f"supported, but {against[0].url} says otherwise",
            "Report the disagreement, or tag it [contested].",
        )
    if status is Status.SINGLE_SOURCE and len(origins) > 1:
        pages = sum(len(origin.members) for origin in origins)
        silent = pages - sum(len(origin.members) for origin in shown)
        who = f"{silent} of them {'does' if silent == 1 else 'do'} not show" if shown else "none shows"
        return (
            f"supported by {pages} pages, but independence was not shown: {who} evidence of "
            f"{'their' if shown and silent > 1 else 'its'} own or a named source",
            "Cite a page that did its own reporting or measuring, or tag it [single-source].",
        )
    if status is Status.SINGLE_SOURCE:
        pages = len(origins[0].members)
        reason = "supported by one page" if pages == 1 else f"supported by {pages} pages, all from one origin"
        return reason, "Find an independent source, or tag it [single-source]."
    return _unverified(citations, set_aside)


def joint_reason_and_advice(status: Status, pages: int) -> tuple[str, str]:
    """For a claim that no page states alone."""
    reason = f"supported by {pages} pages together, each stating part of it"
    if status is Status.VERIFIED:
        return f"{reason}; every part has two origins that each show a source", ""
    return (
        f"{reason}; its weakest part rests on one origin",
        "Find an independent source for each part, or tag it [single-source].",
    )


def uncompared_reason_and_advice(later: str, earlier: str, fault: str) -> tuple[str, str]:
    """For a claim that would be verified, if only one of its pages were known not to retell another."""
    return (
        f"supported, but independence was not shown: {later} may be a rewrite of {earlier}, "
        f"and meaning was not compared ({fault})",
        "Check again where the sentence encoder can be had, cite another source, or tag it [single-source].",
    )


def _unverified(citations: Sequence[CitationCheck], set_aside: Mapping[str, Concern]) -> tuple[str, str]:
    if not citations:
        return (
            "it cites nothing that leads to an address",
            "Cite a source by its address, or by the id that it was given under.",
        )
    void = [one for one in citations if one.support is Support.CONTRADICTED and one.url in set_aside]
    for support, wording in _SHORTFALLS.items():
        if support is Support.PARTIAL and any(one.not_judged for one in citations):
            return _NOT_JUDGED  # that page may state all of it
        if any(citation.support is support and citation not in void for citation in citations):
            return wording
    if void:
        return _SET_ASIDE[set_aside[void[0].url]]
    states = {citation.fetch for citation in citations}
    if states <= {Fetch.DEAD, Fetch.SOFT_404}:
        return "no cited page is there", "Find where the page moved to, or cite another source."
    if states == {Fetch.NOT_FETCHED}:
        return (
            "no cited page was opened",
            "Check again with the pages: online, or from an archive that holds them.",
        )
    return "no cited page could be read", "Open the pages yourself, or cite a copy that can be read."
