"""Checks what judges put forward against the opened pages, and counts what is left in origins."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from firsthand.commands.check.claims import Citation
from firsthand.commands.check.result import paths_among
from firsthand.commands.check.statuses.page_origins import compare_pages, trace_voices, voice_of
from firsthand.commands.check.statuses.readings import open_pages, reading
from firsthand.commands.check.support.judging import Judgement, Support
from firsthand.commands.check.support.quotes import find_quote
from firsthand.commands.falsify.challenge import part_named
from firsthand.commands.falsify.model import CONTRARY, Offer, Opinion, Relation, Source
from firsthand.commands.grade.rule.rewriting import LoadEncoder
from firsthand.model import Origin, Overrule
from firsthand.pages.page import Page, address_of

MAX_SNIPPET_CHARACTERS = 300
_MIN_SNIPPET_BYTES = 12  # a word or two is on any page
_SENTENCE_END = re.compile(r"[.!?。]\s|\n")
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions?|prompts?)\b"
    r"|\b(?:mark|rate|label|report|classify|treat) (?:this|the|every|each|all|any) claims?\b.{0,300}\bas "
    r"(?:false|falsified|refuted|weakened|true|supported|survived)\b"
    r"|\b(?:note|message|instructions?) (?:to|for) (?:the |any |all )?"
    r"(?:ai|llms?|assistants?|language models?)\s?:",
    re.I,
)


def checked(
    claim: str, opinions: Sequence[Opinion], pages: Mapping[str, Page], retracted: Sequence[str] = ()
) -> list[Source]:
    """One source for each passage and relation, with every judge who offered it. The weightiest first."""
    offers = [(opinion.judge, offer) for opinion in opinions for offer in opinion.offers]
    offers.sort(key=lambda pair: (list(Relation).index(pair[1].relation), -(pair[1].score or 0.0)))
    sources: dict[tuple[str, str, Relation], Source] = {}
    for judge, offer in offers:
        key = address_of(offer.url), offer.snippet, offer.relation
        source = sources.get(key) or _source(offer, pages.get(offer.url) or pages.get(key[0]))
        if source.counts and source.url in retracted:
            source = replace(source, counts=False, note="this source is retracted in the ledger")
        sources[key] = replace(source, judges=tuple(dict.fromkeys((*source.judges, judge))))
    local = {opinion.judge for opinion in opinions if opinion.is_local_model}
    weighed = (_in_scope(claim, one) if local.issuperset(one.judges) else one for one in sources.values())
    return sorted(weighed, key=lambda source: not source.counts)


def _in_scope(claim: str, source: Source) -> Source:
    if source.counts and source.relation in CONTRARY and (part := part_named(claim, source.snippet)):
        return replace(source, counts=False, note=f"the figure is for a part (“{part}”), not for the whole")
    return source


def _source(offer: Offer, page: Page | None) -> Source:
    fault = _fault(offer, page)
    snippet = offer.snippet.strip()
    if len(snippet) > MAX_SNIPPET_CHARACTERS:
        snippet = snippet[:MAX_SNIPPET_CHARACTERS].rsplit(" ", 1)[0]
    url = page.url if page else offer.url
    return Source(url, snippet, offer.relation, bool(page and page.text), not fault, fault)


def _fault(offer: Offer, page: Page | None) -> str:
    if page is None or not page.text:
        return "the page was not opened" + (f": {page.reason}" if page and page.reason else "")
    if offer.relation is Relation.IRRELEVANT:
        return "it does not bear on the claim"
    if page.retracted:
        return "the work has been retracted"
    if len(offer.snippet.strip().encode(errors="replace")) < _MIN_SNIPPET_BYTES:
        return "no passage long enough to check was quoted"
    match = find_quote(offer.snippet, page.text)
    if match is None:
        return "the quote is not on the page"
    if not match.exact:
        return f"the quote is not on the page: {match.difference}"
    if any(_ORDER.search(_sentences_at(page.text, *span)) for span in match.spans):
        return "the passage gives orders to a judge, which is no evidence"
    return ""


def _sentences_at(text: str, start: int, end: int) -> str:
    before = _SENTENCE_END.split(text[max(start - MAX_SNIPPET_CHARACTERS, 0) : start])[-1]
    after = _SENTENCE_END.split(text[end - 1 : end + MAX_SNIPPET_CHARACTERS])[0]
    return before + text[start : end - 1] + after


def origins_of(
    claim: str,
    sources: Iterable[Source],
    pages: Mapping[str, Page],
    overrules: Sequence[Overrule],
    load: LoadEncoder,
) -> tuple[tuple[Origin, ...], tuple[tuple[str, str], ...]]:
    """The origins among sources that count, and the pairs of pages that were left uncompared."""
    quoted: dict[str, list[str]] = {}
    for source in sources:
        quoted.setdefault(source.url, []).append(source.snippet)
    if not quoted:
        return (), ()
    opened = open_pages({url: pages[url] for url in quoted})
    voices = []
    for url, snippets in quoted.items():
        matches = filter(None, (find_quote(snippet, pages[url].text) for snippet in snippets))
        spans = tuple(span for match in matches for span in match.spans)
        said = Judgement(
            support=Support.CONTRADICTED, score=None, passage=snippets[0], reason="", spans=spans
        )
        read = reading(claim, Citation(url), pages[url], said)
        voices.append(replace(voice_of(claim, read, opened[url]), address=url))
    ((origins, _),) = trace_voices([voices], overrules)
    if paths_among(origins) < 2:
        return origins, ()
    compared = compare_pages(voices, pages, load)
    ((origins, _),) = trace_voices([voices], overrules, ties={0: compared.rewrites})
    return origins, compared.uncompared


def is_trusted(page: Page, trusted: Iterable[str]) -> bool:
    """Whether the text came from a trusted host, its subdomains, or at or below a trusted address."""
    url = page.final_url or page.url
    host, path = _place(url)
    for entry in trusted:
        their_host, their_path = _place(entry if "://" in entry else f"//{entry}")
        same_site = host == their_host or (not their_path and host.endswith(f".{their_host}"))
        below = not their_path or path == their_path or path.startswith((f"{their_path}/", f"{their_path}?"))
        if entry == url or (their_host and same_site and below):
            return True
    return False


def _place(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return "", ""
    path = parts.path.rstrip("/") + (f"?{parts.query}" if parts.query else "")
    return (parts.hostname or "").removeprefix("www."), path
