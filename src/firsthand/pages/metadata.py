"""What an HTML page says about itself."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import date
from html import unescape
from itertools import islice
from typing import Any
from urllib.parse import unquote

from lxml.html import HtmlElement

from firsthand.pages.extractor import extract_metadata
from firsthand.pages.markup import absolute, words_of
from firsthand.pages.page import Fetch, Page, Paper
from firsthand.sources.identifiers import DOI_PREFIX, trim_end
from firsthand.text.json import without_surrogates

# English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "jan(?:uary?|vier|v|eiro|uari)?|jänner|enero|gennaio",
    "feb(?:ruary?|rero|braio|ruari)?|févr(?:ier)?|fevereiro",
    "mar(?:ch|s|zo|ço)?|märz?|maart",
    "apr(?:ile?)?|avril|abril",
    "may|mai|mayo|maggio|maio|mei",
    "jun(?:e|i|io|ho)?|juin|giugno",
    "jul(?:y|i|io|ho)?|juillet|luglio",
    "aug(?:ust|ustus)?|août|agosto",
    "sep(?:t|tember|tembre|tiembre)?|settembre|setembro",
    "o[ck]t(?:ober|obre|ubre)?|ottobre|outubro",
    "nov(?:ember|embre|iembre|embro)?",
    "de[cz](?:ember|embro)?|décembre|dici?embre",
)
_MONTH = rf"(?P<m>{'|'.join(_MONTH_NAMES)})\.?"
_YEAR = r"(?P<y>(?:1[6-9]|20)\d\d)"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.)?"
_DAYS = [
    re.compile(rf"(?<!\d){pattern}(?!\d)", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}[-/.年] ?(?P<m>\d\d?)[-/.月] ?(?P<d>\d\d?)",
        rf"{_DAY}[ -](?:de |of )?{_MONTH},?[ -](?:de )?{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_YEAR} {_MONTH} {_DAY}",
        rf"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?{_YEAR}",
        rf"(?P<d>1[3-9]|[23]\d)/(?P<m>\d\d?)/{_YEAR}",
        rf"(?P<m>\d\d?)/(?P<d>1[3-9]|[23]\d)/{_YEAR}",
    )
]
_WHOLE_VALUES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}(?P<m>\d\d)(?P<d>\d\d)(?:T?\d{{4,6}}.*)?",
        rf"{_YEAR}(?:[-/](?P<m>\d\d?))?",
        rf"{_YEAR} {_MONTH}",
        rf"{_MONTH} {_YEAR}",
    )
]
_IN_URL = re.compile(rf"/{_YEAR}[/-](?P<m>[01]\d)(?:[/-](?P<d>[0-3]\d)(?=[/-]|$)|/)")
_PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01", "1601-01-01")
_UPDATE = re.compile("updat|modif|revised|edited|reviewed|aktualis|geändert|stand:|mis à jour|actualiz", re.I)
_PUBLICATION = re.compile("publi[sécq]|pubdate|posted|veröffentlicht|erschienen|erstellt|geschrieben", re.I)
_DATED_BYLINE = re.compile(
    "date|datum|byline|time|meta|author|autor|posted|publish|submitted|info", re.IGNORECASE
)
_ELSEWHERE = re.compile(r"(?:^|[\s_-])(?:comments?|related|sidebar|widget|teaser|recent|popular)(?:$|[\s_-])")
_BYLINE_LENGTH = 160
_BYLINE_REACH = 1500  # characters of text after the headline


def first_date(values: Iterable[str]) -> str:
    """The first value that is a date, as precise as it was written."""
    for value in values:
        matches = [*(day.search(value) for day in _DAYS), *(form.fullmatch(value) for form in _WHOLE_VALUES)]
        if found := next(filter(None, map(_iso, matches)), ""):
            return found
    return ""


def url_date(url: str) -> str:
    return _iso(_IN_URL.search(url.partition("?")[0]))


def labelled_dates(line: str, label: str = "") -> dict[str, str]:
    """A byline's dates under "published", "updated", or "" where no word says which it is."""
    dates: dict[str, str] = {}
    at = 0
    for match in sorted((match for day in _DAYS for match in day.finditer(line)), key=re.Match.start):
        if found := _iso(match):
            dates.setdefault(_kind(line[at : match.start()]) or _kind(label), found)
        at = match.end()
    return dates


def shown_dates(tree: HtmlElement) -> tuple[str, str]:
    """When the page tells its readers that it was published, and updated."""
    labelled: dict[str, set[str]] = {"published": set(), "updated": set(), "": set()}
    near: dict[str, str] = {}
    headlines = tree.xpath("(//article//h1|//main//h1)[1]") or tree.xpath("(//h1)[last()]")
    distance = None
    for element in tree.iter():
        if headlines and element is headlines[0]:
            distance = 0
        elif element.tag not in ("script", "style"):
            for kind, found in _element_dates(element).items():
                labelled[kind].add(found)
                if distance is not None and distance < _BYLINE_REACH:
                    near.setdefault("updated" if kind == "updated" else "published", found)
            if distance is not None:
                distance += len((element.text or "").strip()) + len((element.tail or "").strip())
    only = {kind: min(dates) if len(dates) == 1 else "" for kind, dates in labelled.items()}
    unlabelled = only[""] if only[""] not in labelled["updated"] else ""
    return near.get("published") or only["published"] or unlabelled, near.get("updated") or only["updated"]


def _element_dates(element: HtmlElement) -> dict[str, str]:
    if element.tag == "br":
        signed = (element.tail or "").strip()
        is_date = any(day.fullmatch(signed) for day in _DAYS) and not _is_elsewhere(element)
        return labelled_dates(signed) if is_date else {}
    names = f"{element.get('class', '')} {element.get('itemprop', '')}"
    own = (element.text or "").strip()
    is_byline = element.tag == "time" or _DATED_BYLINE.search(names)
    is_dateline = len(own) < _BYLINE_LENGTH and (_kind(own[:30]) or any(day.fullmatch(own) for day in _DAYS))
    if not (is_byline or is_dateline) or len(list(islice(element.iter(), 30))) == 30:
        return {}
    line = words_of(element)
    if len(line) > _BYLINE_LENGTH:
        return {}
    previous, parent = element.getprevious(), element.getparent()
    lead = (parent.text if previous is None else previous.tail or previous.text) if parent is not None else ""
    dates = labelled_dates(f"{(lead or '').strip()[-25:]} {line} {element.get('datetime', '')}", names)
    if "updated" in dates and dates.get("") == dates["updated"]:
        del dates[""]
    return {} if dates and _is_elsewhere(element) else dates


def _is_elsewhere(element: HtmlElement) -> bool:
    for ancestor in islice(element.iterancestors(), 6):
        if ancestor.tag in ("body", "main") or ancestor.find("h1") is not None:
            break
        if ancestor.tag in ("aside", "nav", "blockquote") or _ELSEWHERE.search(ancestor.get("class", "")):
            return True
    return False


def _kind(words: str) -> str:
    if _PUBLICATION.search(words):
        return "published"
    return "updated" if _UPDATE.search(words) else ""


def _iso(match: re.Match[str] | None) -> str:
    if not match:
        return ""
    month, day = match.groupdict().get("m") or "", match.groupdict().get("d")
    named = (number for number, names in enumerate(_MONTH_NAMES, 1) if re.fullmatch(names, month, re.I))
    try:
        found = date(int(match["y"]), int(month) if month.isdigit() else next(named, 1), int(day or 1))
    except ValueError:
        return ""
    return "" if str(found) in _PLACEHOLDERS else str(found)[: 10 if day else 7 if month else 4]


_WORK = re.compile("Article|Posting|Report|Review$|Recipe|Dataset|Book|Thesis")
_DOI = re.compile(rf"(?:doi:\s*|info:doi/|https?://(?:dx\.)?doi\.org/)?({DOI_PREFIX}\S+)", re.IGNORECASE)
_PUBLISHED = """article:published_time article:published og:published_time og:article:published_time
    datepublished dc.date.issued dcterms.issued parsely-pub-date sailthru.date pubdate publishdate
    publish-date publish_date publication_date published_time article.published originalpublicationdate"""
_UPDATED = """article:modified_time article:modified og:updated_time datemodified
    dcterms.modified dc.date.modified"""
_SCRIPTED_DATE = re.compile(
    r'(?i)"(?:date_?published|(?:first_?)?publish(?:ed)?_?(?:at|date))" ?: ?"([\d-]{10})'
)
_BYLINE = re.compile(r"\b(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or):? ((?:[A-ZÀ-Ý][\w’'.-]+ ){1,2}[A-ZÀ-Ý][\w’'-]+)$")
_MAX_FIELD = 1000


class MetaTags:
    """A page's meta tags, and its JSON-LD about itself rather than about the stories it lists."""

    def __init__(self, tree: HtmlElement) -> None:
        self.tags: dict[str, list[str]] = {}
        for element in tree.iter("meta", "link"):
            name = next(filter(None, map(element.get, ("property", "name", "itemprop", "rel"))), "")
            if value := _clean(element.get("content") or element.get("href") or ""):
                self.tags.setdefault(name.lower(), []).append(value)
        nodes = list(_linked_data(tree))
        self.named = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str)}
        works = [node for node in nodes if _WORK.search(str(node.get("@type")))]
        self.works = works[:1] + [node for node in nodes if "WebPage" in str(node.get("@type"))][:1]

    def meta(self, names: str) -> list[str]:
        """The values of the first of these tags that the page has."""
        return next((self.tags[name] for name in names.split() if name in self.tags), [])

    def linked(self, key: str) -> list[str]:
        """A JSON-LD property's values; for a person or organisation, the name."""
        value: Any = next((work[key] for work in self.works if key in work), [])
        names = []
        for one in value if isinstance(value, list) else [value]:
            if isinstance(one, dict):
                one = one.get("name") or self.named.get(str(one.get("@id")), {}).get("name")
            if isinstance(one, str | bool) and one != "":
                names.append(_clean(str(one)))
        return names


def _paper(url: str, declared: MetaTags) -> Paper | None:
    def values(names: str) -> list[str]:
        return [value for name in names.split() for value in declared.meta(name)]

    if not (titles := values("citation_title")):
        return None
    venues = values("citation_journal_title citation_conference_title citation_journal_abbrev")
    dates = values(
        "citation_cover_date prism.coverdate citation_year citation_publication_date citation_date "
        "citation_online_date prism.publicationdate"
    )
    return Paper(
        titles[0],
        tuple(venues),
        tuple(dict.fromkeys(re.findall(r"\b(?:1[6-9]|20)\d\d", " ".join(dates)))),
        is_preprint=bool(re.search(r"(?i)rxiv|ssrn|openreview|researchsquare", " ".join([url, *venues]))),
        is_conference_paper=bool(values("citation_conference_title")),
    )


def describe(url: str, tree: HtmlElement, declared: MetaTags, *, guess: bool) -> Page:
    """With `guess`, the page's body is searched for what its tags leave out."""
    meta, linked = declared.meta, declared.linked
    guessed: dict[str, Any] = {}
    if guess:
        # An empty range turns off trafilatura's search for a date, which depends on today's.
        no_dates = {"extensive_search": False, "min_date": "2000-01-02", "max_date": "2000-01-01"}
        guessed = extract_metadata(tree, url, date_config=no_dates).as_dict()
    publisher = _first(
        meta("citation_journal_title citation_conference_title og:site_name"), linked("publisher")
    )
    publisher = publisher or _first(meta("citation_publisher dc.publisher application-name"))
    title = _first(
        meta("citation_title"), [guessed.get("title")], meta("og:title"), map(words_of, tree.iter("title"))
    )
    authors = meta("citation_author citation_authors") or linked("author") or meta("dc.creator")
    authors = _names(authors) or _names([guessed.get("author") or ""]) or _names(meta("author"))
    authors = authors or (_bylined(tree) if guess else [])
    published, updated = _dates(url, tree, declared, guess=guess)
    return Page(
        url,
        Fetch.OK,
        canonical=absolute(_first(meta("syndication-source original-source canonical og:url")), url),
        doi=own_doi(meta("citation_doi prism.doi bepress_citation_doi doi") + meta("dc.identifier")),
        title=_without_site(title, publisher),
        author="; ".join(authors),
        publisher=publisher,
        paper=_paper(url, declared),
        funders=tuple(_funders(declared)),
        published=published,
        updated=updated,
    )


def own_doi(values: Iterable[str]) -> str:
    return next((trim_end(match[1]).lower() for v in values if (match := _DOI.fullmatch(unquote(v)))), "")


def _dates(url: str, tree: HtmlElement, declared: MetaTags, *, guess: bool) -> tuple[str, str]:
    meta, linked = declared.meta, declared.linked
    shown_published, shown_updated = shown_dates(tree) if guess else ("", "")
    scholarly = meta("citation_publication_date citation_date citation_online_date prism.publicationdate")
    in_url = url_date(url)
    published = (
        first_date([*scholarly, *linked("datePublished"), *meta(_PUBLISHED)])
        or shown_published
        or in_url
        or _scripted_date(tree)
        or first_date([*linked("dateCreated"), *meta("dcterms.created dc.date dcterms.date date")])
    )
    updated = first_date([*linked("dateModified"), *meta(_UPDATED)]) or shown_updated
    updated = updated if updated > published else ""
    # Tags often give UTC, where the address has the publisher's own day.
    if len(in_url) == len(published) == 10:
        apart = date.fromisoformat(published) - date.fromisoformat(in_url)
        published = in_url if apart.days == 1 else published
    return published, updated


def _scripted_date(tree: HtmlElement) -> str:
    """The one publication date in a page's scripts, which covers JSON-LD that is not valid JSON."""
    found = {day for script in tree.iter("script") for day in _SCRIPTED_DATE.findall(script.text or "")}
    return first_date(found) if len(found) == 1 else ""


def _bylined(tree: HtmlElement) -> list[str]:
    for element in tree.xpath("//*[contains(@class, 'author') or contains(@class, 'byline')]")[:10]:
        if byline := _BYLINE.search(words_of(element)[:120]):
            return [byline[1]]
    return []


def _funders(declared: MetaTags) -> list[str]:
    values = declared.meta("citation_funder citation_funding_source dc.sponsor") or declared.linked("funder")
    return _names(re.sub(r"^citation_funder=|;\s*citation_.*", "", value) for value in values)


def _linked_data(tree: HtmlElement) -> Iterator[dict[str, Any]]:
    for script in tree.iterfind(".//script[@type='application/ld+json']"):
        try:
            data = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        for node in data if isinstance(data, list) else [data]:
            if isinstance(node, dict):
                graph = node.get("@graph")
                members = [node, node.get("mainEntity"), *(graph if isinstance(graph, list) else [graph])]
                yield from (member for member in members if isinstance(member, dict))


def _clean(value: str) -> str:
    return " ".join(without_surrogates(unescape(value[:_MAX_FIELD])).split())


def _first(*groups: Iterable[str | None]) -> str:
    return next((_clean(value) for group in groups for value in group if value), "")


def _names(values: Iterable[str]) -> list[str]:
    names = (
        re.sub(r"(?i)^(?:by|von|par|por):? ", "", _clean(n)) for value in values for n in value.split(";")
    )
    return list(dict.fromkeys(name for name in names if name and not name.startswith("http")))


def _without_site(title: str, publisher: str) -> str:
    return re.sub(rf"(?i) [-|–—·»] {re.escape(publisher)}$", "", title) if publisher else title


_FUNDING = re.compile(
    r"(?:\b(?:This|The present|Our) (?:work|study|research|project|trial|report|paper|survey) "
    r"(?:was|is|has been) (?:\w+ly |in part )?(?:funded|supported|sponsored|financed|commissioned),?"
    r"(?: in part,?| \w+ly)? by|\bFunding (?:was )?provided by|\(Funded by) ([^\n]{3,500})"
)
_SENTENCE_END = re.compile(r"(?<![A-Z])(?<!\b[Nn]o)(?<!\bSt)\.(?:\s|$)|(?<=[A-Z]{2})\.(?:\s|$)|; Clinical")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_BETWEEN = re.compile(r"[,;] (?:and )?| and (?=the |by |an? |[A-Z]{2})")
_LEAD = re.compile(
    r"^(?:by |in part by )?(?:(?:an? )?(?:\w+ )?(?:grants?|awards?|funding|funds) .{0,40}?from )?"
)
_NAME = re.compile(
    r"(?:the )?([A-Z][\w&.'’-]*(?: (?:(?:of|for|and|the|on|de|für|&) )*[A-Z][\w&.'’-]*)*)(?!\w)"
)


def funders_in(text: str) -> tuple[str, ...]:
    """Only from the first sentence in which the work speaks of its own funding."""
    statement = _FUNDING.search(text)
    if not statement:
        return ()
    sentence = " ".join(_SENTENCE_END.split(_ASIDE.sub("", statement[1]))[0].split())
    names = (_NAME.match(_LEAD.sub("", part)) for part in _BETWEEN.split(sentence))
    found = (re.sub(r" ?\b(?:Grants?|Awards?|No\.|\S*\d{3})(?!\w).*", "", name[1]) for name in names if name)
    return tuple(dict.fromkeys(name for name in found if len(name) > 2))
