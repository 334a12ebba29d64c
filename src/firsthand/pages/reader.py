"""Chooses a reader by what the bytes are, whatever the header says."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from firsthand.files.decoding import detect_encoding, file_type, read_text
from firsthand.pages.metadata import funders_in
from firsthand.pages.notices import has_retracted_title, notice_in
from firsthand.pages.page import Fetch, Page, PageLink
from firsthand.pages.paragraphs import REFERENCES_HEADING, Paragraph, set_references_apart, with_text
from firsthand.sources.identifiers import trim_end
from firsthand.text.json import without_surrogates

MAX_MARKUP_BYTES = 8_000_000

_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|html|head|body|meta|title|script)", re.I)
_TAG = re.compile(r"<(?:html|body|p|div|h1|article|a)[\s>]", re.IGNORECASE)
_REFRESH = re.compile(r"\s*(\d{0,6})(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_MAX_REFRESH_S = 10  # a longer wait is a page that reloads itself or times a session out


def read_page(url: str, body: bytes, content_type: str, text: str | None = None) -> Page:
    """What the bytes served from `url` say. What cannot be read has no text, and a reason.

    A caller who was told their encoding gives their `text` too.
    """
    try:
        page = _read(url, body, content_type.lower(), text)
    except Exception as error:  # Parsers fail in ways of their own, and one page must not end a run.
        page = Page(url, Fetch.OK, f"the page could not be read ({type(error).__name__})")
    return replace(
        page,
        final_url=url,
        funders=page.funders or funders_in(f"{page.text}\n{page.other_text}" if page.doi else page.text),
        retracted=page.retracted or has_retracted_title(page.title),
        sha256=hashlib.sha256(body).hexdigest(),
    )


def refresh_target(refresh: str, url: str) -> str | None:
    """Where a `Refresh` header, such as `0; url=/new`, sends the visitor at once, if anywhere."""
    from firsthand.pages.markup import absolute

    found = _REFRESH.match(refresh)
    if not found or int(found[1] or 0) > _MAX_REFRESH_S:
        return None
    target = absolute(found[2], url)
    return None if target.partition("#")[0] in ("", url) else target


def meta_refresh(body: bytes, url: str) -> str | None:
    """As `refresh_target`, for a page that says so in its markup."""
    from firsthand.pages.markup import parse

    head = body[:65_536]
    if b"refresh" not in head.lower():
        return None
    tree, _ = parse(_decode(head) or "")
    for meta in tree.iter("meta"):
        if meta.get("http-equiv", "").lower() != "refresh":
            continue
        # On a page with something to read, a refresh for visitors without scripts leads to a notice.
        if meta.xpath("ancestor::noscript") and len(body) > 4096:
            continue
        if target := refresh_target(meta.get("content", ""), url):
            return target
    return None


def _read(url: str, body: bytes, content_type: str, text: str | None) -> Page:
    kind = content_type.partition(";")[0].strip()
    if not body.strip():
        return Page(url, Fetch.OK, "the page is empty")
    if re.match(rb"[^<]{0,1024}?%PDF-\d", body):  # a server may print a notice first
        from firsthand.pages.pdf import read_pdf

        return read_pdf(url, body)
    is_media = file_type(body) or kind.startswith(("image/", "audio/", "video/"))
    if text is None and not is_media:
        text = _decode(body[:MAX_MARKUP_BYTES], _allowed(content_type))
    if text is None:
        return Page(url, Fetch.OK, f"not a kind of file that can be read as text ({kind or 'no type given'})")
    is_plain = kind.endswith(("plain", "markdown", "json", "csv"))
    if (_HTML.match(text) and "markdown" not in kind) or (not is_plain and _TAG.search(text)) or "ml" in kind:
        from firsthand.pages.html import read_html

        page = read_html(url, text[:MAX_MARKUP_BYTES])
    elif kind.endswith("pdf"):
        return Page(url, Fetch.OK, "the PDF is broken")
    else:
        page = read_plain(url, text[:MAX_MARKUP_BYTES])
    if len(body) > MAX_MARKUP_BYTES:
        return replace(page, reason=f"only the first {MAX_MARKUP_BYTES // 1_000_000} MB were read")
    return page


def _allowed(content_type: str) -> list[str] | None:
    """The encodings that a header leaves open; None for all. Servers send wrong defaults, UTF-8 above all."""
    from chardet.registry import lookup_encoding

    named = lookup_encoding(content_type.partition("charset=")[2].partition(";")[0].strip("\"' "))
    return None if named in (None, "utf-8") else [str(named), *_USUAL_ENCODINGS]


def _decode(body: bytes, allowed: list[str] | None = None) -> str | None:
    """None for bytes that are not text."""
    found = detect_encoding(body, allowed)
    return found and read_text(body, "the page", found, errors="replace")


_LINK = re.compile(r"\[([^\[\]]{1,300})\]\((https?://(?:[^\s()]|\([^\s()]*\)){1,2000})\)|https?://[^\s<>\"]+")
_STRUCK = re.compile(r"(?<!~)~~(?=[^\s~])[^~]{1,2000}(?<=\S)~~ ?|<(del|s|strike)>[^<]{1,2000}</\1> ?")
_ITEM = re.compile(r"[-*+•▪●|>] |#{1,6} |\[\d+\] |\d{1,2}[.)] ")
_SENTENCE_ENDS = tuple('.!?:"”。')


def read_plain(url: str, text: str) -> Page:
    lines = _json_lines(text) or list(join_lines(text.splitlines()))
    paragraphs = [linked_paragraph(line) for line in lines]
    title = paragraphs[0].text if lines and lines[0].startswith("# ") else ""
    page = with_text(Page(url, Fetch.OK, title=title), set_references_apart(paragraphs))
    if notice := notice_in(page):
        return Page(url, *notice)
    return page if page.text else replace(page, reason="the page has no main text")


def join_lines(raw_lines: Sequence[str]) -> Iterator[str]:
    """Paragraphs from wrapped lines. A line that stops well short of the margin ends one."""
    lines = [" ".join(line.split()) for line in raw_lines]
    pending: list[str] = []
    for index, line in enumerate(lines):
        if not line:
            continue
        following = lines[index + 1] if index + 1 < len(lines) else ""
        margin = max(map(len, lines[max(0, index - 2) : index + 3]))
        is_short = len(line) < margin * (0.85 if line.endswith(_SENTENCE_ENDS) else 0.6)
        runs_on = following[:1].islower() or not (is_short or margin < 30 or len(line) > 200)
        stands_alone = line.startswith(("#", "|")) or any(
            map(REFERENCES_HEADING.fullmatch, (line, following))
        )
        pending.append(line if re.search(r"\w-$", line[-2:]) else line + " ")
        if not following or not runs_on or stands_alone or _ITEM.match(following):
            yield "".join(pending).rstrip()
            pending = []


def linked_paragraph(line: str) -> Paragraph:
    """A Markdown link is shown as its words."""
    line = _STRUCK.sub("", line)
    body = re.sub("^#{1,6} ", "", line)
    pieces, links, at, length = [], [], 0, 0
    for match in _LINK.finditer(body):
        start, shown, target = (
            length + match.start() - at,
            match[1] or match[0],
            match[2] or trim_end(match[0]),
        )
        links.append(PageLink(start, start + len(match[1] or target), target))
        pieces += [body[at : match.start()], shown]
        at, length = match.end(), start + len(shown)
    return Paragraph("".join(pieces) + body[at:], tuple(links), is_heading=body != line)


def _json_lines(text: str) -> list[str]:
    """A line for each value, after the key that it is under. Numbers stay as they were written."""
    try:
        stack = [("", json.loads(text, parse_float=str, parse_int=str))]
    except (ValueError, RecursionError):
        return []
    lines = []
    while stack:
        key, value = stack.pop()
        if isinstance(value, dict):
            stack += [(f"{name[:100]}: ", inner) for name, inner in reversed(value.items())]
        elif isinstance(value, list) and any(isinstance(inner, dict | list) for inner in value):
            stack += [(key, inner) for inner in reversed(value)]
        else:
            shown = ", ".join(map(str, value)) if isinstance(value, list) else value
            line = key + (shown if isinstance(shown, str) else json.dumps(shown))
            lines.append(" ".join(without_surrogates(line).split()))
    return lines
