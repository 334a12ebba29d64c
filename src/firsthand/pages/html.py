"""Reads an HTML page. trafilatura says which paragraphs are main text; their words stay the page's own."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from lxml import etree
from lxml.html import HtmlElement

from firsthand.pages.extractor import bare_extraction
from firsthand.pages.markup import absolute, paragraphs_of, parse, remove_unseen
from firsthand.pages.metadata import MetaTags, describe
from firsthand.pages.notices import has_challenge, is_abstract_only, with_notices, with_state
from firsthand.pages.page import Page
from firsthand.pages.paragraphs import Paragraph, set_references_apart, with_text
from firsthand.text.credits import is_source_line

# Past these, the extractor's time grows faster than the page, and link density alone picks the main text.
_MAX_EXTRACTED_ELEMENTS = 20_000
_MAX_ELEMENTS = 200_000
_MAX_DEPTH = 200
_STANDFIRST_REACH = 15
_SIGN_OFF_REACH = 5  # paragraphs after the main text, among which its "Source:" line may stand
_MAX_INTERRUPTION = 3  # lines of links or furniture, after which the main text has ended
_PIECE = 20  # letters enough that two paragraphs seldom share them by chance
_NOT_LETTERS = re.compile(r"[\W\d_⁰¹²³⁴-⁹]+")
_SENTENCE_END = re.compile(r"[.。][\"”“»’)]?(?:\[[^\[\]]{1,20}\]|[⁰¹²³⁴-⁹])*$")


def read_html(url: str, markup: str) -> Page:
    cut = next(
        (tag.start() for n, tag in enumerate(re.finditer("<[^/]", markup)) if n == _MAX_ELEMENTS), None
    )
    tree, gave_up = parse(markup[:cut])
    _flatten(tree)
    declared = MetaTags(tree)
    base = next((absolute(element.get("href", ""), url) for element in tree.iter("base")), "") or url
    is_small = tree.xpath("count(//*)") <= _MAX_EXTRACTED_ELEMENTS
    page = describe(url, tree, declared, guess=is_small)
    is_challenge = has_challenge(tree)
    remove_unseen(tree)
    extracted = _extract(tree) if is_small else []
    paragraphs = set_references_apart(_mark_main(paragraphs_of(tree, base), extracted))
    page = with_text(page, paragraphs)
    if cut or gave_up:
        page = replace(page, reason="only the beginning was read: the page is too large or too deeply nested")
    page = replace(page, abstract_only=is_abstract_only(page, declared))
    is_paper = bool(page.doi or page.abstract_only or declared.meta("citation_title"))
    page = with_notices(page, paragraphs, is_paper=is_paper)
    return with_state(page, markup, declared, is_challenge=is_challenge)


def _flatten(tree: HtmlElement) -> None:
    """Lay what is nested deeper than any real layout side by side."""
    for parent in tree.xpath("/*" * _MAX_DEPTH):
        remove_unseen(parent)
        text = " ".join(parent.itertext())
        del parent[:]
        parent.text = re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text)


def _extract(tree: HtmlElement) -> list[str]:
    plain = deepcopy(tree)
    etree.strip_tags(plain, "sup", "sub")  # which the extractor would write into its text
    document = bare_extraction(plain, include_comments=False)
    return (getattr(document, "text", None) or "").splitlines()


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text)


def _pieces(letters: str) -> list[str]:
    return [letters[at : at + _PIECE] for at in range(0, len(letters) - _PIECE + 1, _PIECE)]


def _is_prose(paragraph: Paragraph) -> bool:
    return 2 * sum(link.end - link.start for link in paragraph.links) < len(paragraph.text)


def _passed_over(paragraphs: Sequence[Paragraph], first: int, last: int) -> set[int]:
    """Sentences that the extractor left out, within the main text or under a headline just above it."""
    above = range(max(0, first - _STANDFIRST_REACH), first)
    start = next((index for index in above if paragraphs[index].is_heading), first)
    return {
        index
        for index, paragraph in enumerate(paragraphs[start:last], start)
        if not paragraph.apart
        and len(paragraph.text) > 4 * _PIECE
        and paragraph.text.endswith(tuple('.!?"”“»。'))
        and _is_prose(paragraph)
    }


def _heads(paragraph: Paragraph) -> bool:
    """A section's heading often names what its sentences are about."""
    place = paragraph.place
    return paragraph.is_heading and place.is_content and not (paragraph.apart or place.is_furniture)


def _declared_main(paragraphs: Sequence[Paragraph], first: int, last: int) -> set[int]:
    """Statements that the markup, or the main text on both sides, shows to be the page's own.

    The extractor keeps one article of several, and drops short sections and closed tabs.
    """
    found, interruption = set(), 0
    for index, paragraph in enumerate(paragraphs):
        place = paragraph.place
        if paragraph.apart or place.is_furniture or not _is_prose(paragraph):
            interruption += index > last
            continue
        goes_on = place.is_content and interruption <= _MAX_INTERRUPTION
        is_sentence = _SENTENCE_END.search(paragraph.text[-80:]) and paragraph.text.count(" ") > 2
        is_entry = index > last and not interruption and place.is_content and not paragraph.is_heading
        if (goes_on or place.is_section or first < index < last) and (
            is_sentence or paragraph.is_row or (is_entry and re.search(r"\w .*\d", paragraph.text[:200]))
        ):
            found.add(index)
    return found


def _mark_main(paragraphs: Sequence[Paragraph], extracted: Sequence[str]) -> list[Paragraph]:
    """A short line or a table row is too common to place by its words, so it goes by its neighbours."""
    letters = ["" if paragraph.apart else _letters(paragraph.text) for paragraph in paragraphs]
    lines = [_letters(line) for line in extracted]
    joined, whole = "".join(lines), set(lines)
    wanted = {piece for own in letters for piece in _pieces(own)}
    found = wanted.intersection(joined[at : at + _PIECE] for at in range(len(joined)))
    main = {
        i for i, own in enumerate(letters) if 2 * sum(p in found for p in _pieces(own)) > len(own) // _PIECE
    }
    if not main:
        return [replace(p, apart=p.apart or not (_is_prose(p) or is_source_line(p.text))) for p in paragraphs]
    main |= _passed_over(paragraphs, min(main), max(main))
    for order in (range(min(main), len(paragraphs)), range(max(main), -1, -1)):
        beside_main = False
        for index in order:
            paragraph = paragraphs[index]
            belongs = letters[index] in whole or (
                (paragraph.is_row or not letters[index]) and _is_prose(paragraph)
            )
            beside_main = index in main or (beside_main and belongs and not paragraph.apart)
            if beside_main:
                main.add(index)
    main |= _declared_main(paragraphs, min(main), max(main))
    main |= {index - 1 for index in main if index and _heads(paragraphs[index - 1])}
    closing = enumerate(paragraphs[min(main) : max(main) + 1 + _SIGN_OFF_REACH], min(main))
    main |= {index for index, p in closing if p.links and not p.apart and is_source_line(p.text)}
    return [replace(paragraph, apart=index not in main) for index, paragraph in enumerate(paragraphs)]
