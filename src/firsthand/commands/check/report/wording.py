"""The sentences that every form of a check shares. Users' text in them is for each form to escape."""

from collections import Counter
from collections.abc import Iterable

from firsthand.commands.check.gate import (
    NEED_EVERY_DATE,
    NEED_EVERY_PAGE,
    OF_REFERENCES,
    CheckGate,
    never_sought,
    not_looked_up,
)
from firsthand.commands.check.references.works import Lookup
from firsthand.commands.check.repair.edits import Edit, EditKind
from firsthand.commands.check.report.outline import OriginPages, groups
from firsthand.commands.check.report.outline import headline as headline
from firsthand.commands.check.result import (
    Check,
    CitationCheck,
    ClaimCheck,
    Concern,
    Finding,
    SourceCheck,
    Status,
)
from firsthand.commands.check.statuses.attribution import address_key
from firsthand.commands.check.support.judging import NOT_JUDGED, Support
from firsthand.model import Flag, Link, LinkKind
from firsthand.pages.page import Fetch
from firsthand.render.basis import origin_lines, rests_on, site_or_source
from firsthand.render.text import counted, one_line

_VERDICTS = ("falsified", "weakened", "inconclusive", "survived")


def scrutiny_lines(check: Check) -> list[tuple[str, str]]:
    """Labelled lines for the coverage. A step that the tier does not ask for has none."""
    lines = [] if check.scrutiny.tier == "quick" else [("Search", _search(check))]
    if check.scrutiny.reviewers or check.scrutiny.tier == "deep":
        lines.append(("Review", _review(check)))
    return lines


def _share(check: Check, done: int) -> str:
    return f"{done:,} of {counted(sum(claim.load_bearing for claim in check.claims), 'load-bearing claim')}"


def _search(check: Check) -> str:
    scrutiny = check.scrutiny
    if not scrutiny.search:
        return "none is set up (--corpus, --searxng-url), so this is the source check alone"
    if not scrutiny.challenges:
        return "not run, as no claim is load-bearing"
    verdicts = Counter[str](each.verdict for each in scrutiny.challenges)
    counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in _VERDICTS if verdicts[verdict])
    tested = _share(check, sum(each.tested for each in scrutiny.challenges))
    caveat = ". Surviving is no proof" if verdicts["survived"] else ""
    return (
        f"{tested} tested against {scrutiny.search}, judged by {', '.join(scrutiny.judges)}: {counts}{caveat}"
    )


def _review(check: Check) -> str:
    scrutiny = check.scrutiny
    if not scrutiny.reviewers:
        return "not run, as no --reviewer was named"
    faults = [f"{each.name} {each.fault}" for each in scrutiny.reviewers if each.fault]
    if not scrutiny.reviews:
        return "; ".join(["no claim was rated", *faults])
    rated = _share(check, len({each.claim for each in scrutiny.reviews}))
    names = ", ".join(dict.fromkeys(each.reviewer for each in scrutiny.reviews))
    return "; ".join([f"{rated} rated by {names}", *faults, "agreement adds no origin"])


CAUTION = "Unverified does not mean false, and no link found is not proof of independence."

MEANINGS: dict[Status | Concern, str] = {
    Status.CONTESTED: "A cited page supports the claim, but the sources disagree.",
    Status.UNVERIFIED: "No cited page was both read and found to state the claim.",
    Status.SINGLE_SOURCE: "The pages that support the claim show only one origin.",
    Status.VERIFIED: "Pages from two or more origins that are shown support the claim.",
    Concern.QUOTE_MISSING: "The quoted words were not found on the page.",
    Concern.NO_SUPPORT: "This cited page was not found to support any of a claim that others support.",
    Concern.RETRACTED: "The cited work has been retracted.",
    Concern.EXPRESSION_OF_CONCERN: "The publisher has issued an expression of concern about the cited work.",
    Concern.NO_SUCH_WORK: "No such work is in the indexes that answered.",
    Concern.WRONG_ADDRESS: "The work exists, but the reference's DOI or link does not lead to it.",
    Concern.WRONG_TITLE: "The work has another title than the report gives.",
    Concern.WRONG_AUTHOR: "The page names another author than the report does.",
    Concern.WRONG_VENUE: "The page names another venue than the report does.",
    Concern.WRONG_YEAR: "The page gives another year than the report does.",
    Concern.OTHER_PERIOD: "The source is about another period than the claim.",
    Concern.STALE: "The source is old for the date that the report speaks for.",
    Concern.AFTER_AS_OF: "The source is later than the date that the report speaks for.",
    Concern.ABSTRACT_ONLY: "Only the work's abstract could be read.",
    Concern.ARCHIVED_COPY: "An archived copy was read in place of the live page.",
    Concern.SELF_INTEREST: "The source is speaking about itself.",
    Concern.CIRCULAR: "The sources cite each other in a circle.",
    Concern.STUDY_UNREAD: "The study that the pages credit could not be opened.",
    Concern.STUDY_DISAGREES: "The study that the pages credit does not bear the claim out.",
    Concern.FALSIFIED: "A search found well-backed evidence that contradicts the claim.",
    Concern.WEAKENED: "A search found evidence that limits or disputes the claim.",
    Concern.DOUBTED: "A reviewing model rated the claim dubious or wrong.",
    Concern.UNCITED: "The sentence could be checked, and cites nothing.",
}
UNCITED_HEADING = "Checkable sentences that cite nothing"
LOOKUP_HEADINGS = {
    Lookup.NO_SUCH_WORK: "References to no work in the indexes that answered",
    Lookup.WRONG_DETAILS: "References with wrong details",
    Lookup.COULD_NOT_LOOK: "References that could not be looked up",
}

_UNREAD = {
    Fetch.DEAD: "dead",
    Fetch.SOFT_404: "soft-404",
    Fetch.BLOCKED: "blocked",
    Fetch.UNREACHABLE: "unreachable",
    Fetch.OK: "without readable text",
    Fetch.NOT_FETCHED: "not fetched",
}
_TIES = {
    LinkKind.TEXT: "shares its text with",
    LinkKind.SOURCE: "has the same source as",
    LinkKind.CREDIT: "shares a credit with",
    LinkKind.REWRITE: "is a rewrite of",
    LinkKind.THREAD: "is in a thread with",
    LinkKind.RING: "has an author who acts together with that of",
    LinkKind.AUTHOR: "has the same author as",
    LinkKind.PUBLISHER: "has the same publisher as",
    LinkKind.OVERRULE: "was ruled to be one origin with",
    LinkKind.FUNDER: "has the same funder as",
}
_NEEDS: dict[Status | Concern, str] = {
    **dict.fromkeys((Concern.FALSIFIED, Concern.WEAKENED), "a search that tests a claim"),
    **dict.fromkeys((Concern.STALE, Concern.AFTER_AS_OF), "an --as-of date"),
    Concern.DOUBTED: "a reviewer's answer",
}
_AGAINST = 3
_PAPERS = ("doi:", "arxiv:", "pmid:", "pmc:", "pmcid:")


def origins_line(check: Check) -> str:
    """Links and their origins. Unread pages may yet prove to be copies, so they make the count a ceiling."""
    cited = [source for source in check.sources if source.cited]
    if check.is_bare_list:
        return "A list of references, with no claims"
    if not cited:
        dead = len(check.report.unresolved)
        return "No readable citation" + (f" → {counted(dead, 'dead marker')}" if dead else "")
    links = counted(len(cited), "link")
    if not (origins := groups(check)):
        return f"{links} → origins unknown, as the links hide their sources"
    all_read = all(source.readable and not source.in_part for source in cited)
    all_read &= not any(claim.uncompared for claim in check.claims)
    shown = [group.origin for group in origins if group.origin.shown]
    if all_read and shown and shown[0].basis:
        answer = f"{links} → {counted(len(shown), 'origin')}"
        answer += "" if shown[1:] else f": {site_or_source(shown[0])}"
        if silent := sum(len(group.sources) for group in origins if not group.origin.shown):
            answer += f", and {counted(silent, 'link')} with no source shown"
    else:
        ceiling = "at most " if len(origins) > 1 and not (all_read and shown) else ""
        answer = f"{links} → {ceiling}{counted(len(origins), 'origin')}"
    if check.unknown:
        answer += f", and {counted(len(check.unknown), 'link')} whose source is hidden"
    largest, citations = origins[0], sum(source.citations for source in cited)
    if largest.citations > 1:
        answer += f"; {largest.citations:,} of {citations:,} citations rest on one {_noun(largest)}"
    return answer


def _noun(group: OriginPages) -> str:
    keys = {source.key for source in group.sources}
    if len(keys) == 1 and keys.pop().startswith(_PAPERS):
        return "paper"
    return "page" if len(group.sources) == 1 else "origin"


def judge_sentence(check: Check) -> str:
    return f"Judge: {check.judge.rstrip('.')}." + (f" As of {check.as_of}." if check.as_of else "")


def coverage(check: Check) -> list[tuple[str, str]]:
    """What was found and how much of it could be checked, as labelled lines."""
    supports = Counter(cited.support for claim in check.claims for cited in claim.citations)
    cited = [source for source in check.sources if source.cited]
    missed = Counter(source.fetch for source in cited if not source.readable)
    unreadable = supports.pop(Support.UNREADABLE, 0)
    checked = supports.total()
    unjudged = sum(one.not_judged for claim in check.claims for one in claim.citations)
    unread = f"{unreadable - unjudged:,} unreadable" + (f", {unjudged:,} not judged" if unjudged else "")
    in_part = sum(source.in_part for source in cited)
    read = f"{len(cited) - missed.total():,} read" + (f" ({in_part:,} only in part)" if in_part else "")
    if given := sum(source.given and source.readable for source in cited):
        read += f" ({given:,} from the given sources)"
    lines = [
        ("Claims", _parts(f"{len(check.claims):,} found", check.statuses().items())),
        (
            "Citations",
            _parts(
                f"{checked + unreadable:,} found, {unread}, {checked:,} checked",
                ((support.replace("-", " "), supports[support]) for support in Support),
            ),
        ),
        (
            "Pages",
            _parts(
                f"{len(cited):,} cited, {read}, {missed.total():,} not",
                ((word, missed[fetch]) for fetch, word in _UNREAD.items()),
            ),
        ),
    ]
    if uncited := len(check.uncited):
        weighty = sum(bool(sentence.load_bearing) for sentence in check.uncited)
        share = f"{uncited:,} of {counted(uncited + len(check.claims), 'checkable sentence')}"
        lines.insert(1, ("Uncited", _parts(share, [("load-bearing", weighty)])))
    if listed := len(check.references):
        outcomes = ((lookup.replace("-", " "), number) for lookup, number in check.lookups().items())
        references = ("References", _parts(f"{listed:,} listed", outcomes))
        if check.is_bare_list:
            return [references]
        lines.append(references)
    if concerns := Counter(found.concern for claim in check.claims for found in claim.findings):
        lines.append(
            ("Findings", _parts(f"{concerns.total():,} in all", ((kind, concerns[kind]) for kind in Concern)))
        )
    return lines + scrutiny_lines(check)


def _parts(whole: str, counts: Iterable[tuple[str, int]]) -> str:
    parts = ", ".join(f"{number:,} {name}" for name, number in counts if number)
    return f"{whole}: {parts}" if parts else whole


def loose_ends(check: Check) -> dict[str, list[tuple[int, str]]]:
    """Lines of the report that could not be checked, under a heading for each cause that occurs."""
    hidden = set(check.unknown)
    cited = [source for source in check.sources if source.cited]
    unread = [source for source in cited if not source.readable]
    unread.sort(key=lambda source: list(_UNREAD).index(source.fetch))
    # Pages that were never asked for share a few reasons, and naming each page would add nothing.
    skipped = Counter(source.reason for source in unread if source.fetch is Fetch.NOT_FETCHED)
    dead: dict[str, list[int]] = {}
    for each in check.report.unresolved:
        dead.setdefault(f"{each.marker} · {each.reason}", []).append(each.line)
    ends = {
        **{
            heading: [
                (work.line, f"{one_line(work.stated.title or work.text, 100)} · {work.reason}")
                for work in check.references
                if work.lookup is lookup
            ]
            for lookup, heading in LOOKUP_HEADINGS.items()
        },
        "Pages that could not be read": [
            *(
                (source.line, f"{source.url} · {why_unread(source.fetch, source.reason)}")
                for source in unread
                if source.fetch is not Fetch.NOT_FETCHED or skipped[source.reason] == 1
            ),
            *(
                (0, f"{number:,} pages · {why_unread(Fetch.NOT_FETCHED, reason)}")
                for reason, number in skipped.items()
                if number > 1
            ),
        ],
        "Links that hide their source": [
            (source.line, one_line(source.url, 100)) for source in cited if source.url in hidden
        ],
        "Dead markers": [
            (lines[0], text + (f" · used {len(lines):,} times" if lines[1:] else ""))
            for text, lines in dead.items()
        ],
        UNCITED_HEADING: [
            (each.line, ("load-bearing · " if each.load_bearing else "") + f"“{each.text}”")
            for each in check.uncited_worst_first()
        ],
        "Listed but never cited": [
            (source.line, source.url) for source in check.sources if not (source.cited or check.is_bare_list)
        ],
    }
    return {heading: lines for heading, lines in ends.items() if lines}


def why_unread(fetch: Fetch, reason: str) -> str:
    word = _UNREAD[fetch]
    return reason if reason.startswith(word) else f"{word}: {reason}".removesuffix(": ")


def outcome(cited: CitationCheck) -> str:
    """What a page does for a claim, or why it could not be read, in a word or two."""
    if cited.not_judged:
        return "not judged"
    return _UNREAD[cited.fetch] if cited.support is Support.UNREADABLE else cited.support.replace("-", " ")


def explained(cited: CitationCheck) -> str:
    """The outcome with its reason, except where the passage is the reason."""
    if cited.not_judged:
        return cited.reason.replace(NOT_JUDGED, NOT_JUDGED.lower(), 1)
    if cited.support is Support.UNREADABLE:
        return why_unread(cited.fetch, cited.reason)
    if cited.support is Support.SUPPORTED or not cited.reason:
        return outcome(cited)
    return f"{outcome(cited)}: {cited.reason}"


def telling_first(claim: ClaimCheck) -> list[CitationCheck]:
    """A claim's citations, so that cutting the list short never hides a contradiction."""
    order = [Support.CONTRADICTED, *Support]
    return sorted(claim.citations, key=lambda cited: order.index(cited.support))


def tie(link: Link, first: str = "") -> str:
    """Why `link.item` is not independent of an earlier page, which may be the `first` of a list."""
    return tie_to(link, "the first" if link.earlier == first else link.earlier)


def tie_to(link: Link, earlier: str) -> str:
    """As `tie`, with the earlier page under another name. A shared source may be one of the two pages."""
    if link.kind is LinkKind.SOURCE:
        match (address_key(link.item) == link.evidence, address_key(link.earlier) == link.evidence):
            case (True, True):
                return f"is the same work as {earlier}"
            case (False, True):
                return f"leads back to {earlier}"
            case (True, False):
                return f"is the source of {earlier}"
    return f"{_TIES[link.kind]} {earlier}: {link.evidence}"


def finding(claim: ClaimCheck, found: Finding) -> str:
    """Its message, and its page where the claim cites several."""
    is_plain = len(claim.citations) < 2 or not found.url or found.url in found.message
    return found.message if is_plain else f"{found.url} · {found.message}"


def notes(claim: ClaimCheck) -> list[tuple[str, str]]:
    """What the ledger, the search and the reviewers add to a claim, as labelled lines."""
    struck = [link for link in claim.links if Flag.OVERRULED in link.flags and not link.decisive]
    lines = [("ruling", f"{link.item} is not counted as an echo, though it {tie(link)}") for link in struck]
    if challenge := claim.challenge:
        if not challenge.against:  # otherwise a finding gives the verdict
            lines.append(("search", f"{challenge.verdict}: {challenge.basis}"))
        lines += [("against", f"{each.url} · “{each.passage}”") for each in challenge.against[:_AGAINST]]
        if more := len(challenge.against[_AGAINST:]):
            lines.append(("against", f"… and {more:,} more, which --format json lists"))
        if challenge.stands_if:
            lines.append(("holds if", challenge.stands_if))
    return lines + [("review", f"{each.reviewer} · {each.rating}: {each.reason}") for each in claim.reviews]


def reading(claim: ClaimCheck) -> list[tuple[str, str]]:
    """How the report's words were understood, where that is not plain, as labelled lines."""
    lines = [("read as", f"“{claim.claim.read_as}”")] if claim.claim.read_as else []
    if claim.claim.covered:
        lines.append(("cites", "nothing itself; the citation of its paragraph, list or table was used"))
    return lines


def claim_origins(claim: ClaimCheck) -> list[tuple[str, str]]:
    """What the supporting pages rest on, as labelled lines."""
    unsure = [
        ("unknown", f"{later} may be a rewrite of {earlier}") for later, earlier in claim.uncompared[:1]
    ]
    return origin_lines(claim.origins, "supporting page") + unsure


def basis(group: OriginPages) -> str:
    """What one of the report's origins was shown to rest on; empty if nothing."""
    return rests_on(group.origin)


def byline(source: SourceCheck) -> str:
    updated = "" if source.updated in ("", source.published) else f"updated {source.updated}"
    return " · ".join(filter(None, (source.author, source.publisher, source.published, updated)))


def size(group: OriginPages) -> str:
    return f"{counted(len(group.sources), 'link')}, {counted(group.citations, 'citation')}"


def gate_sentence(check: Check, gate: CheckGate) -> str:
    """Empty where there is no gate and something was tested."""
    if gate.outcome is None:
        return ""
    if gate.outcome == "untested" and check.tested:
        if not (unsought := never_sought(check, gate.fail_on)):
            first, *others = gate.unread or gate.undated
            pages = one_line(first, 100) + (f" and {len(others):,} more" if others else "")
            if not gate.unread:
                kind = next(kind for kind in gate.fail_on if kind in NEED_EVERY_DATE)
                return (
                    f"Not tested: --fail-on {kind} needs every cited page's date, and none was found for "
                    f"{pages}. Cite a dated page, or accept this with --write-baseline."
                )
            kind = next(kind for kind in gate.fail_on if kind in NEED_EVERY_PAGE)
            return (
                f"Not tested: --fail-on {kind} needs every cited page, and {pages} could not be read. "
                "Cite a copy that can be read, or accept this with --write-baseline."
            )
        missing = unsought[0]
        if missing in OF_REFERENCES:
            first, *others = not_looked_up(check)
            works = f"“{one_line(first, 100)}”" + (f" and {len(others):,} more" if others else "")
            return (
                f"Not tested: --fail-on {missing} needs every reference, and {works} could not be looked up."
            )
        if check.is_bare_list:
            return f"Not tested: --fail-on {missing} needs claims, and this is only a list of references."
        if missing in (Concern.RETRACTED, Concern.EXPRESSION_OF_CONCERN):
            first, *others = check.retraction_unknown
            works = one_line(first, 100) + (f" and {len(others):,} more" if others else "")
            return (
                f"Not tested: --fail-on {missing} needs each paper's record, and there was none for {works}."
            )
        return f"Not tested: --fail-on {missing} needs {_NEEDS[missing]}, and there was none."
    if gate.outcome == "untested":
        if check.is_bare_list:
            return "Not tested: no reference could be looked up."
        if any(cited.not_judged for claim in check.claims for cited in claim.citations):
            return "Not tested: the judge could not tell whether any page that was read supports its claim."
        if any(claim.citations for claim in check.claims):
            return "Not tested: no cited page could be read, so no claim was compared with its source."
        return "Not tested: the report has no citation that leads to an address."
    accepted = f" The baseline accepts {counted(len(gate.accepted), 'finding')}." if gate.accepted else ""
    found = counted(len(gate.failing), "new finding" if gate.accepted else "finding")
    ending = "passed" if gate.outcome == "pass" else "failed"
    return f"Gate {ending}: {found} under --fail-on {','.join(gate.fail_on)}.{accepted}"


def proposal(edit: Edit) -> str:
    """What to change, and why."""
    old = ", ".join(edit.old)
    match edit.kind:
        case EditKind.CITATION | EditKind.ORIGIN | EditKind.ARCHIVED_COPY:
            what = f"Cite {edit.new}" + (f" instead of {old}" if old else "")
        case EditKind.TAG:
            what = f"Tag it [{edit.new}]"
        case _:
            what = f"Change “{old}” to “{edit.new}”"
    return f"{what}: {edit.reason.rstrip('.')}."
