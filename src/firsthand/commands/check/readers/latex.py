"""A LaTeX document as blocks, by way of Markdown that has the same lines and keeps its citation commands.

What an included file says has the line of the command that includes it.
"""

import json
import re
from dataclasses import replace
from typing import NamedTuple

from firsthand.commands.check.citations.addresses import identifiers, written_urls
from firsthand.commands.check.citations.document import Block, BlockKind, Run
from firsthand.commands.check.citations.entries import Entry
from firsthand.commands.check.readers import limits
from firsthand.commands.check.readers.html import unread_blocks
from firsthand.commands.check.readers.latex_parts import BEGIN, END, UNREAD, WholeLatex

_STARTS_AS_LATEX = re.compile(r"(?:[ \t]*+(?:%.*)?\n)*+[ \t]*\\documentclass")
_KEPT = re.compile(
    r"\\(?:url|doi)\{(?P<url>[^{}\n]{1,2000})\}|\\href\{(?P<href>[^{}\n]{1,2000})\}\{(?P<words>[^{}\n]{0,500})\}"
    r"|~?\\(?!nocite)[A-Za-z]{0,8}[Cc]ite(?!style)[a-z]{0,8}\*?(?:(?:\[[^\[\]]{0,100}\]){0,2}\{[^{}]{1,1000}\})+"
    r"|(?P<comment>(?<!\\)%.*)"
)
_HELD = re.compile("\ue300(\\d+)\ue301")
_FILES = re.compile(r"\\(?:bibliography|addbibresource)(?:\[[^\[\]]{0,100}\])?\{([^{}]{1,1000})\}")
_ITEM = re.compile(r"\\bibitem\s*(?:\[[^\[\]]{0,500}\])?\s*\{([^{}]{1,200})\}")
_HEADING = re.compile(r"^[ \t]*\\(?:chapter|((?:sub){0,2})section)\*?(?=\{)", re.M)
_UNPRINTED = re.compile(
    r"\\(?:label|bibliography(?:style)?|nocite|includegraphics|[vh]space|input|include)\*?(?:\[[^\[\]\n]{0,100}\])?"
    r"\{[^{}\n]{0,1000}\}|\\(?:maketitle|newblock|tableofcontents)\b"
    r"|\\(?:begin|end)\{[\w*]{1,40}\}(?:\[[^\[\]\n]{0,40}\])?(?:\{[^{}\n]{0,100}\})?"
)
_MAX_LINE_CHARACTERS = 20_000


class Latex(NamedTuple):
    blocks: list[Block]
    settings: str  # front matter that names its bibliographies
    entries: list[Entry]  # of `thebibliography`
    warnings: list[str]


def is_latex(text: str, name: str) -> bool:
    return name.lower().endswith((".tex", ".ltx")) or _STARTS_AS_LATEX.match(text) is not None


def latex_settings(text: str) -> str:
    named = _FILES.findall(re.sub(r"(?<!\\)%.*", "", text))
    names = [name.strip() for group in named for name in group.split(",")]
    files = [name if name.endswith((".bib", ".json")) else f"{name}.bib" for name in names]
    return json.dumps({"bibliography": files})


def read_latex(whole: WholeLatex, name: str) -> Latex:
    from pylatexenc.latex2text import LatexNodes2Text

    from firsthand.commands.check.readers.markdown import markdown_blocks

    decoder, held = LatexNodes2Text(), list[str]()

    def hold(found: re.Match[str]) -> str:
        if found["comment"]:
            return "{}"  # so that a line of comment does not end its paragraph
        address = (found["url"] or found["href"] or "").replace("\\", "")
        held.append(
            f"[{found['words']}]({address})" if found["href"] else address or " ".join(found[0].split())
        )
        return f"\ue300{len(held) - 1}\ue301" + "\n{}" * found[0].count("\n")

    def plain(line: str) -> str:
        if len(line) > _MAX_LINE_CHARACTERS:
            raise limits.too_large(name, f"{_MAX_LINE_CHARACTERS:,} characters in a line")
        source = re.sub(r"\\(?:caption|textsuperscript)\b", "", _UNPRINTED.sub("", line)).replace(
            "\\item", "- "
        )
        words = decoder.latex_to_text(source) if re.search(r"[\\{}$~`']|--", source) else source
        words = restored(" ".join(words.split()))
        return words or ("\u200b" if line.strip() == "{}" else "")

    def main_line(line: int) -> int:
        return whole.lines[min(line, len(whole.lines)) - 1] if line else 0

    def restored(text: str) -> str:
        return _HELD.sub(lambda found: held[int(found[1])], text)

    text = _KEPT.sub(hold, whole.text.replace("\ue300", "")).partition(END)[0]
    body_start = text.find(BEGIN)
    unread = _unread_files(text, body_start, whole)
    warnings = [f"{name}: {block.runs[0].text}: {block.unread}" for block in unread]
    if body_start >= 0:
        preamble, _, body = text.partition(BEGIN)
        text = "\n" * preamble.count("\n") + body
        unread += unread_blocks(restored(UNREAD.sub("", preamble)), 1, "the preamble")
    text = UNREAD.sub("", text)
    before, _, rest = text.partition("\\begin{thebibliography}")
    listing, _, after = rest.partition("\\end{thebibliography}")
    items, entries, line, at = list(_ITEM.finditer(listing)), [], before.count("\n") + 1, 0
    for item, end in zip(items, [*(each.start() for each in items[1:]), len(listing)], strict=False):
        line, at = line + listing.count("\n", at, item.start()), item.start()
        words = plain(" ".join(listing[item.end() : end].split()))
        urls = [span.target for span in written_urls(words)] or identifiers(words)[:1]
        entries.append(Entry((f"@{item[1].strip()}",), tuple(urls), words, main_line(line)))
    prose = before + "\n" * listing.count("\n") + after
    prose = _HEADING.sub(lambda found: "#" * (2 + len(found[1] or "") // 3) + " ", prose)
    blocks = [
        replace(block, runs=tuple(run._replace(line=main_line(run.line)) for run in block.runs))
        for block in markdown_blocks("\n".join(map(plain, prose.split("\n"))), name) + unread
    ]
    return Latex(blocks, latex_settings(whole.text), entries, warnings)


def _unread_files(text: str, body_start: int, whole: WholeLatex) -> list[Block]:
    """A file that the preamble lacks is one of TeX's own, or holds macros."""
    blocks, line, at = [], 1, 0
    for mark in UNREAD.finditer(text):
        line, at = line + text.count("\n", at, mark.start()), mark.start()
        file = whole.unread[int(mark[1])]
        if at > body_start or file.is_computed:
            blocks.append(Block(BlockKind.PARAGRAPH, (Run(file.command, line),), unread=file.reason))
    return blocks
