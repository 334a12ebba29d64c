"""Takes from each page's text what the statuses need, so that the text itself need not be kept."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from firsthand.commands.check.claims import Citation, Claim, Reference, Report
from firsthand.commands.check.result import CitationCheck, Concern, Finding
from firsthand.commands.check.statuses.attribution import page_credits, speaks_of_a_study, work_key
from firsthand.commands.check.statuses.concerns import misattributions
from firsthand.commands.check.statuses.evidence import Opened, Reading
from firsthand.commands.check.statuses.own_pages import heading_of, names_for_itself
from firsthand.commands.check.support.judging import Judgement, Question, Support
from firsthand.commands.grade.result import Terms
from firsthand.commands.grade.rule.backing import Backing, Ground, How, read_backing
from firsthand.commands.grade.rule.copying import COPY_SHARE
from firsthand.commands.grade.rule.crediting import is_one_of
from firsthand.commands.grade.rule.grading import choose_rule, grade_items
from firsthand.commands.grade.rule.link_evidence import excerpt
from firsthand.commands.grade.rule.relevance import CLOSING_CHARACTERS
from firsthand.model import Item, Items, Link, LinkKind
from firsthand.pages.page import Page, PageLink
from firsthand.sources.address import host_of
from firsthand.sources.identifiers import can_be_credited, is_primary
from firsthand.sources.parties import publisher_key
from firsthand.text.credentials import moved_by_redaction, redacted
from firsthand.text.credits import credits_in, is_source_line
from firsthand.text.own_evidence import reports_a_study
from firsthand.text.parties import Name, tokens_of, with_names
from firsthand.text.sentences import Span, sentence_spans

_REACH = 600  # characters on each side of a passage, in which its neighbours are sought
_UNNAMED_ISSUERS = frozenset({"company", "firm", "release"})
_SIGN_OFF_WEIGHT = 0.3  # as a dateline's, so that any credit in the story says more
_LINK_WEIGHT = 0.9  # just under a credit in the passage's own words


def page_backing(page: Page, claim: str, passages: Sequence[Span]) -> Backing:
    """`passages` are the whole sentences in which the page speaks to the claim."""
    backing = read_backing(page.text, claim, passages=passages)
    grounds = [*_own_word(page.text, passages), *backing.grounds, *_linked_works(page, passages)]
    said = " ".join(" ".join(page.text[start:end] for start, end in passages).split())

    def in_passage(ground: Ground) -> bool:
        return ground.words.partition("…")[0].strip() in said

    if any(ground.chain and ground.founds and in_passage(ground) for ground in grounds):
        # The passage says whose word this is, so the writer's own work elsewhere is on something else.
        grounds = [ground for ground in grounds if ground.how is not How.WITNESS or in_passage(ground)]
    elif not any(ground.founds for ground in grounds) and (words := reports_a_study(page.text)):
        grounds.append(Ground(How.WITNESS, 1, excerpt(words)))
    return replace(backing, grounds=tuple(sorted(grounds, key=lambda ground: -ground.weight)))


def with_sign_offs(backing: Backing, credits: Sequence[str]) -> Backing:
    """The backing of a page that is signed, as a whole, by these wires or issuers."""
    signed = tuple(
        Ground(How.REPORT, _SIGN_OFF_WEIGHT, f"the page is credited to {name}", (name,), leads=True)
        for name in credits
        if not is_one_of(name, [backing.outlet])
    )
    return replace(backing, grounds=backing.grounds + signed, outlet=backing.outlet or "".join(credits[:1]))


def nearby_links(page: Page, passages: Sequence[Span]) -> tuple[str, ...]:
    """The works on other sites that a neighbouring sentence or a closing "Source:" line links to."""
    around = [_with_neighbours(page.text, *passage) for passage in passages]
    near = (link for link, _ in _outside(page) if _touches(link, around) or _signs_off(page.text, link))
    return tuple(sorted({link.url for link in near}))


def _own_word(text: str, passages: Sequence[Span]) -> Iterator[Ground]:
    """In "Acme ordered ten, the company said", the company is the one that the passage opens with."""
    for said in (text[start : min(end, start + _REACH)] for start, end in passages):
        credited = {credit.party.name for credit in credits_in(said, text)}
        if (
            credited
            and credited <= _UNNAMED_ISSUERS
            and isinstance(name := with_names(tokens_of(said), text)[0], Name)
        ):
            yield Ground(How.STATEMENT, 1, excerpt(said), (name.text,))


def _linked_works(page: Page, passages: Sequence[Span]) -> Iterator[Ground]:
    """Any link can tie two pages, but most are only further reading. These are given as the source."""
    around = [_with_neighbours(page.text, *passage) for passage in passages]
    for link, key in _outside(page):
        within = [(start, end) for start, end in passages if _touches(link, [(start, end)])]
        words = page.text[slice(*within[0])] if within else _line_at(page.text, link)
        is_quoted = any(link.start <= start and end <= link.end for start, end in within)
        is_study = within and (is_primary(key) or speaks_of_a_study(page.text[link.start : link.end]))
        is_labelled = is_source_line(words) and (_touches(link, around) or _signs_off(page.text, link))
        if is_quoted or is_study or is_labelled:
            site = None if ":" in key.partition("/")[0] else publisher_key("", link.url)
            yield Ground(How.WORK, _LINK_WEIGHT, excerpt(words), (key,), (site,) if site else ())


def _outside(page: Page) -> Iterator[tuple[PageLink, str]]:
    """Each link to a work on another site, with the work's key."""
    own = host_of(page.final_url or page.url)
    for link in page.links:
        if host_of(link.url) != own and (key := work_key(link.url)) and can_be_credited(key):
            yield link, key


def _touches(link: PageLink, spans: Sequence[Span]) -> bool:
    return any(link.start < end and start < link.end for start, end in spans)


def _signs_off(text: str, link: PageLink) -> bool:
    """Further up, a "Source:" line is as likely to stand under a chart."""
    return link.end > len(text) - CLOSING_CHARACTERS and is_source_line(_line_at(text, link))


def _line_at(text: str, link: PageLink) -> str:
    before = text[max(0, link.start - _REACH) : link.start].rpartition("\n")[2]
    return before + text[link.start : link.start + _REACH].partition("\n")[0]


def _with_neighbours(text: str, start: int, end: int) -> Span:
    reach = max(0, start - _REACH)
    before, after = list(sentence_spans(text[reach:start])), list(sentence_spans(text[end : end + _REACH]))
    return reach + before[-1][0] if before else start, end + after[0][1] if after else end


MAX_COMPARED_CHARACTERS = 300_000
_COPIED_CHARACTERS = 200
_SECOND_SENTENCE_CHARACTERS = 30
_WHOLE_PAGE_SHARE = 0.9
_SENTENCE_REACH = 600
_LEANS_BACK = re.compile(
    r"(?:It|Its|They|Their|He|She|This|These|That|Of those|Among them|The (?:same )?"
    r"(?:study|paper|survey|report|trial|analysis|poll|company|firm|authors|researchers|team|results?|findings))\b"
)
# A short sentence that only says where the one before it comes from.
_POINTS_TO_SOURCE = re.compile(
    r" (?:\(?(?:Sources?|Via)\b[^.!?\n]{0,60}"
    r"|[^.!?\n]{0,40}\b(?:has the (?:details|story|numbers|data)"
    r"|(?:study|paper|report|source|data) (?:is )?here))"
    r"(?:[.!]\)?(?!\S)|$)",
    re.M,
)


def open_pages(pages: Mapping[str, Page]) -> dict[str, Opened]:
    """Strip each page of its text, noting whom it credits as a whole and which other pages hold that text."""
    shared = _shared_texts(pages)
    return {
        url: Opened(
            replace(page, text="", other_text="", links=()),
            bool(page.text),
            page_credits(page),
            shared.get(url, ""),
            heading_of(page),
            names_for_itself(page),
        )
        for url, page in pages.items()
    }


def question(claim: Claim, citation: Citation, page: Page) -> Question:
    return Question(
        claim.text, page.text, page.title, page.other_text, citation.quote, citation.url,
        claim.context, claim.subject, claim.read_as,
    )  # fmt: skip


def reading(claim: str, citation: Citation, page: Page, judgement: Judgement | None) -> Reading:
    """What the page gave for one claim. There is no judgement where it could not be read."""
    findings = tuple(misattributions(citation, page))
    if judgement is None or (page.is_teaser and judgement.support is Support.NOT_FOUND):
        reason = page.reason or "the page has no readable text"
        if citation.snippet:
            reason += (
                f"; the vendor's snippet is not an opened page, and is not counted: “{citation.snippet}”"
            )
        return Reading(
            CitationCheck(citation.url, Support.UNREADABLE, None, "", reason, page.fetch), findings=findings
        )
    if page.abstract_only and judgement.quote_found is False and not judgement.passage:
        reason = "The quote is not in the abstract, and the rest of the work was not read."
        return Reading(
            CitationCheck(citation.url, Support.UNREADABLE, None, "", reason, page.fetch), findings=findings
        )
    if judgement.quote_found is False and not page.is_teaser:
        findings += (Finding(Concern.QUOTE_MISSING, citation.url, judgement.reason),)
    check = CitationCheck(
        citation.url, judgement.support, judgement.score, judgement.passage, judgement.reason, page.fetch
    )
    spans = sorted({_whole_sentences(page.text, start, end) for start, end in judgement.spans})
    links = {
        link.url
        for link in page.links
        if any(link.start <= end and start < link.end for start, end in spans) and work_key(link.url)
    }
    context = "\n".join(page.text[start:end].strip() for start, end in spans) or judgement.passage
    read = Reading(check, "" if judgement.misleads else context, tuple(sorted(links)), findings)
    if judgement.support is Support.UNREADABLE or not judgement.passage:
        return read
    return replace(read, backing=page_backing(page, claim, spans), nearby_links=nearby_links(page, spans))


def _whole_sentences(text: str, start: int, end: int) -> tuple[int, int]:
    reach = max(0, start - _SENTENCE_REACH)
    around = [(reach + a, reach + b) for a, b in sentence_spans(text[reach : end + _SENTENCE_REACH])]
    starts = [left for left, _ in around if left <= start] or [start]
    first = starts[-2] if len(starts) > 1 and _LEANS_BACK.match(text, starts[-1]) else starts[-1]
    last = next((right for _, right in around if right >= end), end)
    pointer = _POINTS_TO_SOURCE.match(text, last)
    return first, pointer.end() if pointer else last


def _shared_texts(pages: Mapping[str, Page]) -> dict[str, str]:
    items = [
        Item(url, content=page.text[:MAX_COMPARED_CHARACTERS]) for url, page in pages.items() if page.text
    ]
    if len(items) < 2:
        return {}
    text_only = choose_rule("origins", set(LinkKind) - {LinkKind.TEXT})
    (graded,) = grade_items(Items.of(items), Terms(text_only)).claims
    links = [link for link in graded.links if link.decisive]
    families: dict[str, list[Link]] = {}  # by page, the links among all the copies of its text
    for link, words in zip(links, graded.shared_words(links), strict=True):
        pieces = [words.item_text[start:end] for start, end in words.item_spans]
        if _is_copy(pieces, min(len(words.item_text), len(words.earlier_text))):
            family = [*families.get(link.earlier, ()), *families.get(link.item, ()), link]
            families |= {url: family for each in family for url in (each.item, each.earlier)}
    return {
        url: f"in two of {len(family) + 1} copies, {family[0].evidence}" if family[1:] else family[0].evidence
        for url, family in families.items()
    }


def _is_copy(pieces: list[str], page_length: int) -> bool:
    """Pages cited for one claim may well share the sentence that states it, so one sentence is no copy."""
    copied = sum(map(len, pieces))
    if copied >= _WHOLE_PAGE_SHARE * page_length:
        return True
    longest = max((end - start for piece in pieces for start, end in sentence_spans(piece)), default=0)
    return copied - longest >= _SECOND_SENTENCE_CHARACTERS and copied >= min(
        _COPIED_CHARACTERS, COPY_SHARE * page_length
    )


def redacted_report(report: Report) -> Report:
    if (clean := redacted(report)) is report:
        return report
    moved = moved_by_redaction(report.text)

    def placed(claims: tuple[Claim, ...]) -> tuple[Claim, ...]:
        return tuple(replace(one, span=(moved(one.span[0]), moved(one.span[1]))) for one in claims)

    references: dict[str, Reference] = {}  # two may have differed only in a password
    for one in clean.references:
        first = references.get(one.url, one)
        references[one.url] = replace(first, cited=first.cited or one.cited)
    return replace(
        clean, claims=placed(clean.claims), uncited=placed(clean.uncited), references=(*references.values(),)
    )
