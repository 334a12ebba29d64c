"""What a text cites, whom it addresses and whom it credits.

Every post passes through here, so each pattern starts with a literal or waits behind a substring test,
and none looks more than a fixed distance from where it starts.

File paths, API endpoints, placeholders, reaction images, licence links, "The study" and "Dune (2021)" are no
works. E-mail addresses, decorators, package scopes, `@everyone` and fenced code hold no handles. Named works
and credits are read in English only, and a credit does not say which of its originator's surveys is meant.
"""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache

from firsthand.sources.address import COMMON_TLDS, MAX_REFERENCE_CHARS
from firsthand.sources.identifiers import ARXIV_ID, DOI_PREFIX, can_be_credited, is_scholarly, trim_end
from firsthand.sources.keys import source_key
from firsthand.sources.named_works import (
    author_year_works,
    bare_credits,
    bracketed_year_works,
    dateline_credits,
    issuer_credit,
    maker_credit,
    release_credits,
    trial_works,
    wire_credit,
    work_named,
)
from firsthand.sources.names import name_before, places_of

_CAPITALISED = (" Report", " Paper", " Study", " Survey", " Data", " Benchmark")
_NOUN_STARTS = (*_CAPITALISED, *map(str.lower, _CAPITALISED), " poll")
_NOUN = re.compile(r"(?<= )(?:[Rr]eport|[Pp]aper|[Ss]tudy|[Ss]urvey|[Dd]ata ?set|[Bb]enchmark|poll)(?![\w-])")
_WIRE_ENDING_IN_P = re.compile(r"P(?:(?<=\bAP)|(?<=\bAFP)|(?<=Associated P)ress)\b")
_RELEASE = re.compile(r"(?:press|news) release\b")
_REPORTED = re.compile(r" report(?:ed|s)\b")
_SHORT_CHARS = 700
"""A text this short rests on whomever it names. A longer one quotes many, and so do independent ones."""

PROSE_CUES = (
    *_NOUN_STARTS, " et al", "(", " trial", "ccording to ", "s release",
    "AP", "AFP", "Associated P", "/PRN", "Reuters",
)  # fmt: skip


def scan_prose(text: str, cues: Container[str], works: set[str], credits: set[str]) -> None:
    """Add the text's named works and credited originators to the two sets."""
    for noun in _NOUN_STARTS:
        if noun in cues:
            for place in places_of(noun, text):
                _read_noun(text, place + 1, works, credits)
    if " et al" in cues:
        works.update(author_year_works(text))
    if "(" in cues:
        credits.update(dateline_credits(text))
        if "2" in text or "9" in text:
            works.update(bracketed_year_works(text))
    if " trial" in cues:
        works.update(trial_works(text))
    if len(text) < _SHORT_CHARS and "ccording to " in cues:
        credits.update(bare_credits(text))
    if "s release" in cues:
        for match in _RELEASE.finditer(text):
            credits.update(issuer_credit(text, match.start(), match.end()))
    if "AP" in cues or "AFP" in cues or "Associated P" in cues:
        for match in _WIRE_ENDING_IN_P.finditer(text):
            credits.update(wire_credit(text, match.end()))
    if "/PRN" in cues:
        credits.update(release_credits(text))
    if "Reuters" in cues:
        for place in places_of("Reuters", text):
            credits.update(wire_credit(text, place + len("Reuters")))


def _read_noun(text: str, start: int, works: set[str], credits: set[str]) -> None:
    if noun := _NOUN.match(text, start):
        name = name_before(text, start)
        if key := work_named(name, noun[0], text, noun.end()):
            works.add(key)
        credits.update(maker_credit(name, noun[0], text, noun.end()))
    elif start > 0 and _REPORTED.match(text, start - 1):
        credits.update(wire_credit(text, start - 1))


@dataclass(frozen=True, slots=True)
class Mentions:
    """Keys found in one text, each tuple sorted and distinct."""

    works: tuple[str, ...] = ()
    handles: tuple[str, ...] = ()
    credits: tuple[str, ...] = ()


_NOTHING = Mentions()
_CJK = r"\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"
_STOP = (
    r"\s<>\"`|^\u2013\u2014\u2018-\u201f\u2026\u2190-\u2bff\u3000-\u303f\uff00-\uffef\U0001f000-\U0001faff"
)
# Chinese and Japanese put no space after an address, but a path may itself be in those scripts.
_REST = re.compile(
    rf"(?:(?![{_CJK}](?<=[A-Za-z0-9].))[^{_STOP}\]\\,;]|\](?![(\[])|\\[_*()#&~.-]|[,;](?!https?:))*+"
)
# The slash after a scheme, a top-level domain or a DOI's prefix.
_SLASH = re.compile(
    r"/(?:(?<=[a-zA-Z]:/)/|(?<=\.[a-zA-Z]{2}/)|(?<=\.[a-zA-Z]{3}/)|(?<=\.[a-z]{4}/)|(?<=\.social/)"
    r"|(?<=\.example/)|(?<=\d{4}/))"
)
_SCHEME_BEFORE = re.compile(r"https?:$", re.I)
_START_BEFORE = re.compile(rf"(?<![\w@./\\~$-])(?:(?:[a-z0-9-]+\.)+([a-z]+)/|{DOI_PREFIX})$", re.I | re.A)
_IDENTIFIER = re.compile(
    rf"\barxiv(?: id| preprint| paper)?[:\s]{{0,3}}(?:{ARXIV_ID})|\bpmid[:#\s]{{0,3}}\d{{4,9}}\b"
    r"|\bpmc\d{5,9}\b|\bisbn(?:-1[03])?[:\s]{0,3}\d[\d-]{8,15}[\dx]\b",
    re.I | re.A,
)
_NOT_A_WORK = re.compile(
    r"[{}$]|\.\.\.|(?://|^)api[.-]|/api(?:/|$)|^(?:https?://)?[^/]+/v\d/|/(?:webhooks?|graphql|rpc|oauth2?)\b"
    r"|/:[a-z]|\byour[_-]?(?:site|domain|server|app|user|name|agent|api|key|token|repo)"
    r"|\bxxx+\b|_placeholder|[/=]\[",
    re.I,
)
_PLACEHOLDER_NEXT = re.compile(r"…|(?<=[/=])<(?!/|br\b)")
_REQUESTS = ("GET ", "POST ", "PUT ", "DELETE ", "PATCH ")
_PLACEHOLDER_HOSTS = frozenset({"example.com", "example.org", "example.net"})
_DECORATION = re.compile(
    r"(?:[\w-]+\.)*(?:kym-cdn\.com|imgflip\.com|giphy\.com|tenor\.com|picsum\.photos|shields\.io|placehold\.co)(?:/|$)"
)
_LICENCE_OR_NAMESPACE = re.compile(
    r"(?:[\w-]+\.)*(?:creativecommons\.org/(?:licenses|publicdomain)|licensebuttons\.net|unlicense\.org"
    r"|(?:opensource|gnu|apache|spdx|opendatacommons)\.org/licen[sc]es?|choosealicense\.com|mit-license\.org"
    r"|mozilla\.org/MPL|schema\.org|w3\.org/(?:(?:19|20)\d\d|ns|XML)|purl\.org/dc|xmlns\.com"
    r"|ogp\.me/ns)(?:/|$)"
)
_TWO_PRODUCTS = re.compile(r"[A-Z]\w*\.[a-z]+/[A-Z][\w.]*")
_LETTER = "A-Za-z0-9_À-ÖØ-öø-ɏЀ-ӿ"
_HANDLE = re.compile(
    rf"@(?<![{_LETTER}/.@=+`\\-]@)([{_LETTER}](?:[{_LETTER}-]|\.(?=[a-z])){{1,63}}+"
    r"(?:@[\w-]{1,63}(?:\.[a-z]+){1,4})?+)"
    rf"(?![{_LETTER}/(@]|\n *(?:def|class|async|public) )"
)
_NOT_A_HANDLE = re.compile(
    r"""[\d._-]+[kmx]?|\d+(?:am|pm|hz|fps)|everyone|here|all|channel|mentions?|user(?:name)?|handle
    |name|you|me|someone|your\w*|latest|param|returns?
    |property|(?:static|class|abstract)method|dataclass|override|media|import|ts-\w+
    |[^@]+\.(?:com|org|net)""",
    re.X,
)
_IDENTIFIER_CUES = ("Xiv", "XIV", "rxiv", "PMID", "PMC", "ISBN")

CUES = ("/", "@", *_IDENTIFIER_CUES, *PROSE_CUES)
"""A text that holds none of these mentions nothing."""


def mentions(text: str, cues: Container[str] | None = None) -> Mentions:
    """The works, handles and credited originators in a text.

    `cues` saves searching: it has every one of `CUES` that the text holds, and may have others.
    """
    cues = text if cues is None else cues
    works: set[str] = set()
    credits: set[str] = set()
    if "/" in cues:
        works.update(_addresses(text))
    for cue in _IDENTIFIER_CUES:
        if cue in cues and cue in text:
            works.update(filter(None, map(source_key, _IDENTIFIER.findall(text))))
            break
    scan_prose(text, cues, works, credits)
    handles = _handles(text) if "@" in cues else ()
    if not (works or handles or credits):
        return _NOTHING
    return Mentions(tuple(sorted(works)), handles, tuple(sorted(credits)))


_TOKEN = re.compile(rf"{_IDENTIFIER.pattern}|\w(?:(?!\]\(|;\D)\S)*", re.I | re.A)
_VERSION_WORD = re.compile(r"pre-?print|published|journal|version", re.I)
_LABEL = re.compile(
    rf"(?:{_VERSION_WORD.pattern}|doi|pmcid|pubmed|central|medline|arxiv|(?:bio|med)rxiv|epub|ecollection|ahead|of"
    r"|print|indexed|for|available|at|as|in|on|now|later|first|the|url"
    r"|\d{1,4}|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\W*",
    re.I,
)
_NAME_REACH = 120
_BEFORE_A_REFERENCE = re.compile(r"(?:[\s,.:(\[<–—-]|\b(?:doi|available at|at)\b){1,20}$", re.I)


def same_works(text: str) -> Iterator[tuple[str, str]]:
    """Pairs of keys that the text gives for one work, as a reference does: "doi:10.5555/ab1. PMID: 1234567".

    Two identifiers are a pair if only labels and a date stand between them. Two of one kind are a list,
    unless one is called the preprint or published version. A name pairs with the reference right after it.
    """
    run: dict[str, str] = {}  # by kind, the identifiers given side by side so far
    is_a_version = False
    for token in _TOKEN.finditer(text):
        if _LABEL.fullmatch(token[0]):
            is_a_version |= bool(_VERSION_WORD.match(token[0]))
            continue
        key = next(filter(can_be_credited, mentions(token[0]).works), "")
        if key and (name := _work_named_before(text, token.start())):
            yield name, key
        kind = key.partition(":")[0]
        if not is_scholarly(key) or (kind in run and not is_a_version):
            run = {}
        if is_scholarly(key):
            yield from ((other, key) for other in list(run.values())[:1])
            run[kind] = key
        is_a_version = False


def _work_named_before(text: str, end: int) -> str | None:
    """The named work that would be lost with the last word before `end`."""
    before = _BEFORE_A_REFERENCE.sub("", text[max(0, end - _NAME_REACH) : end])
    named = {key for key in mentions(before).works if key.startswith("name:")}
    return min(named.difference(mentions(before.rpartition(" ")[0]).works), default=None) if named else None


def _addresses(text: str) -> Iterator[str]:
    """Keys of URLs and DOIs, each found from its first slash."""
    position = 0
    while slash := _SLASH.search(text, position):
        start = _address_start(text, position, slash)
        position = slash.end()
        if start is None or not (rest := _REST.match(text, position)):
            continue
        position = rest.end()
        if position - start > MAX_REFERENCE_CHARS or _PLACEHOLDER_NEXT.match(text, position):
            continue
        if not text.endswith(_REQUESTS, 0, start) and (key := _cited_key(text[start:position])):
            yield key


def _address_start(text: str, floor: int, slash: re.Match[str]) -> int | None:
    if slash[0] == "//":
        match = _SCHEME_BEFORE.search(text, max(floor, slash.start() - 6), slash.start())
        return match.start() if match else None
    match = _START_BEFORE.search(text, max(floor, slash.start() - 80), slash.end())
    return match.start() if match and (match[1] is None or match[1] in COMMON_TLDS) else None


def _before_stray_bracket(reference: str) -> str:
    depth = 0
    for bracket in re.finditer(r"[()\[\]]", reference):
        depth += 1 if bracket[0] in "([" else -1
        if depth < 0:
            return reference[: bracket.start()]
    return reference


@lru_cache(maxsize=8192)
def _cited_key(found: str) -> str | None:
    """None for what has an address's form and cites nothing: endpoints, placeholders, licences, memes."""
    reference = trim_end(_before_stray_bracket(found))
    key = source_key(reference)
    if key is None or key.startswith(("doi:", "arxiv:")):
        return key
    if key in _PLACEHOLDER_HOSTS or _DECORATION.match(key) or _TWO_PRODUCTS.fullmatch(reference):
        return None
    return None if _NOT_A_WORK.search(reference) or _LICENCE_OR_NAMESPACE.match(key) else key


def _handles(text: str) -> tuple[str, ...]:
    prose = " ".join(text.split("```")[::2])
    names = {name.rstrip("-").lower() for name in _HANDLE.findall(prose)}
    return tuple(sorted(f"@{name}" for name in names if not _NOT_A_HANDLE.fullmatch(name)))
