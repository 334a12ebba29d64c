"""Markdown and plain text to blocks, with every address as it was written."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import pairwise, zip_longest

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_block import StateBlock, fence
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from firsthand.commands.check.citations.addresses import SICI_PART, url_at
from firsthand.commands.check.citations.document import Block, BlockKind, Run
from firsthand.commands.check.citations.markers import PAIRED
from firsthand.commands.check.readers import limits
from firsthand.commands.check.readers.html import html_blocks, unread_blocks

# Every line is a key, an item, a comment or indented. Otherwise the dashes are rules around prose.
_FRONT_MATTER = re.compile(
    r"\A\n*--- *\n(?=[\w-]+:)((?:(?:[\w-][\w -]{0,40}:.*|[ \t#\]}-].*)?\n){1,2000}?)(?:---|\.\.\.) *(?:\n|\Z)"
)
# What `check` writes above its claim table is about the claims, and makes none.
_OWN_SUMMARY = re.compile(
    r"\A# (?:[^\n]*\n\n)?[\d,]+ links? → [^\n]*\n\nJudge: .*?\n"
    r"(?=## Claim table\n\n\| claim \| quoted passage \|)",
    re.S,
)
_OWN_FOOTER = re.compile(r"^(?:These are the worst [\d,]+ of |\*Unverified does not mean false, ).*$", re.M)
_WHOLE_FENCE = re.compile(r"\A\s*```(?:markdown|md|text)?\n(.*)\n```\s*\Z", re.S)
_KNOWN_TAG = re.compile(
    r"<!--|</?(?:a|b|i|u|em|strong|su[pb]|br|span|div|p|img|code|small|details|summary|center|cite"
    r"|[ou]l|li|table|t[rdh]|thead|tbody|h[1-6])[\s/>]",
    re.I,
)
_TITLED_DEFINITION = re.compile(r'^(\[[^\[\]\n]{1,100}\]: \S+ ")(.*)(" *)$', re.M)
_BRACKET = re.compile(r"\\.|[\[\]]|\n\n")
# A reference link that shows only such a label is a marker, where `[Atlas]` or `[GPT-4]` is a word.
_MARKER_LABEL = re.compile(
    r"\d{1,3}(?:(?:[:._/-]\w{1,3}){1,3}|[a-z])|(?-i:[a-z])\d{1,3}|@\S+|[^\W\d]{3,}(?:19|20)\d\d\w*", re.I
)
# Quarto, R Markdown and MkDocs put another Markdown file here when they build the document.
_INCLUDES = re.compile(
    r"(?:\{\{< ?include |--8<-- |\{% ?include(?:-markdown|_relative)? |```\{r\b[^{}]{0,200}\bchild ?=)"
    r"[^{}]{1,300}\.[qr]?md\b.{0,200}",
    re.I,
)
_BOLD_LINE = re.compile(r"\W{0,3}(?:\*\*|__)[^*_\n]{1,300}(?:\*\*|__)\W{0,3}")
_MAX_OPEN_BRACKETS = 4
_REWRITES = (
    (re.compile(r"(?<![!\[\\])\[\](?=\(https?://)"), "[1]"),  # a link with no words is a marker
    (re.compile(r"\[\^(?=[\w-]{1,40}\](?!\())"), "&#91;^"),  # footnotes are resolved with the other markers
    (
        re.compile(rf"(\[(?:\d{{1,3}}|{PAIRED}|@\w+)\])(?=\[[\d@][\w:.]{{0,40}}\])"),
        "\\1\u200b",
    ),  # two markers
    (re.compile(rf"(?=<[A-Za-z])(?={SICI_PART})<([^>]*)>"), r"&lt;\1&gt;"),  # part of a DOI, not a link
    (re.compile(r"(\[([A-Za-z]{1,20})\d{1,4}\])(?=\[\2\d{1,4}\])"), "\\1\u200b"),  # as are [S1][S2]
    (
        re.compile(r"(?<=\d)\\\.(\d{1,3})(?= [A-Z]| *$)", re.M),
        r".<sup>\1</sup>",
    ),  # a stop, not a decimal point
    (re.compile(r"(?<![\[^])\^(\\?\[?\d{1,3}(?:[,–-]\d{1,3}){0,20}\\?\]?)\^"), r"<sup>\1</sup>"),  # pandoc's
    (re.compile(r"(?<=\w[.!?])(\*{1,2})(?=\d{1,3}(?:\s|$))"), r"\1<span></span>"),  # lets the emphasis close
    (re.compile(r"\]\(\[?invalid url, do not cite\]?\)", re.I), "](invalid-url-do-not-cite)"),
)


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


def _written_url(state: StateInline, silent: bool) -> bool:
    """Takes an address whole, so that its underscores and stars are not read as emphasis."""
    if silent or not state.src.startswith("://", state.pos):
        return False
    start = state.pos - (5 if state.src[state.pos - 1 : state.pos] == "s" else 4)
    url = url_at(state.src, max(start, 0), state.posMax)
    if state.src[start - 1 : start] == "_":
        url = url.rstrip("_")
    if start + len(url) <= state.pos:
        return False
    # Only a whole entity is undone: `&copy=1` in a query is not a copyright sign.
    state.pending += unescapeAll(state.src[state.pos : start + len(url)])
    state.pos = start + len(url)
    return True


def _closed_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A fence that is never closed, or not before the next one opens, is a stray line with prose below it."""
    if not fence(state, start, end, silent):
        return False
    if silent:
        return True
    token = state.tokens[-1]
    runs_out = len(token.content.removesuffix("\n").split("\n")) >= state.line - start - 1
    if token.content.strip() and (runs_out or re.search(rf"^ {{0,3}}{token.markup}\w", token.content, re.M)):
        state.tokens.pop()
        state.line = start + 1
        state.env["open fences"] = state.env.get("open fences", 0) + 1
        if state.env["open fences"] > limits.MAX_OPEN_FENCES:  # each is read to the end of the file
            raise limits.too_large(state.env["name"], f"{limits.MAX_OPEN_FENCES} code fences left open")
    return True


def _prepare(token: Token) -> None:
    if token.map and token.nesting == 1:
        token.attrSet("data-line", token.map[0] + 1)
    if token.map and token.type == "fence":
        token.type = "html_block"
        token.content = f'<pre data-line="{token.map[0] + 2}">{escape(token.content)}</pre>\n'
    if token.type == "list_item_open" and token.info:
        token.attrSet("value", token.info)
    if token.type == "definition" and token.map:
        label, url, title = (escape(token.meta[key]) for key in ("label", "url", "title"))
        label = label if label.isdecimal() else "^" + re.sub(r"\W", "-", label)[:40]
        entry = f'<p data-line="{token.map[0] + 1}">[{label}]: <a href="{url}">{title or url}</a></p>'
        is_image = re.search(r"^data:|\.(?:png|jpe?g|gif|svg|webp)$", url, re.I)
        token.type, token.content = "html_block", "" if is_image or url.startswith("#") else entry
    for link, shown in pairwise(token.children or ()):
        label = link.meta.get("label", "")
        if label.casefold() == shown.content.casefold() and _MARKER_LABEL.fullmatch(label):
            shown.content = f"[{shown.content}]"
    for child in token.children or ():
        if child.type == "html_inline" and not _KNOWN_TAG.match(child.content):
            child.type = "text"


def _escape_deep_brackets(text: str) -> str:
    """The parser reads on from every open bracket, and only the innermost few can start a link."""
    opened: deque[int] = deque()
    cuts = [0]
    for found in _BRACKET.finditer(text):
        if found[0] == "[":
            opened.append(found.start())
            if len(opened) > _MAX_OPEN_BRACKETS:
                cuts.append(opened.popleft())
        elif found[0] == "]" and opened:
            opened.pop()
        elif found[0] == "\n\n":
            opened.clear()
    return "\\".join(text[start:end] for start, end in pairwise([*cuts, len(text)]))


def front_matter(text: str) -> str:
    return found[1] if (found := _FRONT_MATTER.match(text)) else ""


def markdown_blocks(text: str, name: str) -> list[Block]:
    text = re.sub(r"data:image/[\w+.-]+;base64,[\w+/=]+", "data:image/png;", text)
    limits.check_text(name, len(text))
    unread = unread_blocks(front_matter(text), 2, "the front matter")
    unread += (
        Block(BlockKind.PARAGRAPH, (Run(line.strip(), number),), unread="the included file was not read")
        for number, line in enumerate(text.split("\n"), 1)
        if _INCLUDES.match(line.lstrip())
    )
    for preamble in (_FRONT_MATTER, _OWN_SUMMARY, _OWN_FOOTER):
        text = preamble.sub(lambda found: "\n" * found[0].count("\n"), text)
    if (fenced := _WHOLE_FENCE.match(text)) and "\n```" not in fenced[1]:
        text = "\n" * text.count("\n", 0, fenced.start(1)) + fenced[1]
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    # One title with a quotation mark in it would undo its definition, and all those below it.
    text = _TITLED_DEFINITION.sub(
        lambda found: found[1] + re.sub(r'\\?"', "&quot;", found[2]) + found[3], text
    )
    options = {"inline_definitions": True, "store_labels": True, "maxNesting": limits.MAX_NESTING}
    parser = _Parser("commonmark", options)
    # In a saved report, indented text is prose, and so is what follows a stray tag.
    parser.enable("table").disable(["code", "html_block"])
    parser.inline.ruler.after("text", "written_url", _written_url)
    parser.block.ruler.at("fence", _closed_fence, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    tokens = parser.parse(_escape_deep_brackets(text), {"name": name})
    lines = None
    for token in tokens:
        token.map = lines = token.map or lines  # a table's cells have no line of their own
        if token.level >= limits.MAX_NESTING - 1:
            raise limits.too_large(name, f"{limits.MAX_NESTING} levels of nesting")
        _prepare(token)
    blocks = html_blocks(parser.renderer.render(tokens, parser.options, {}), name, rendered=True)[0]
    titles = dict(_title_lines(tokens))
    return [
        replace(block, bold=block.kind == BlockKind.PARAGRAPH, heads_nothing=titles[block.runs[0].line])
        if block.runs and block.runs[0].line in titles
        else block
        for block in blocks
    ] + unread


def _title_lines(tokens: Sequence[Token]) -> Iterator[tuple[int, bool]]:
    """The line of each heading and bold line, and whether nothing stands under it, not even code.

    What stands above all other text is a title or subtitle, whatever follows it. A heading may head
    another of any level, since writers mix their levels up.
    """
    top = [
        at for at, token in enumerate(tokens) if not token.level and token.nesting >= 0 and token.type != "hr"
    ]
    past_title = False
    for at, below in zip_longest(top, top[1:]):
        token, is_heading = tokens[at], tokens[at].type == "heading_open"
        is_bold = token.type == "paragraph_open" and _BOLD_LINE.fullmatch(tokens[at + 1].content)
        if token.map and (is_heading or is_bold):
            is_closed = below is None or (not is_heading and tokens[below].type == "heading_open")
            yield token.map[0] + 1, is_closed and past_title
        else:
            past_title = True
