"""Sends a file to the reader of its form, which is told by content before name."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from firsthand.commands.check.citations.assembly import build_report
from firsthand.commands.check.citations.document import Block
from firsthand.commands.check.citations.entries import Entry
from firsthand.commands.check.citations.given import NONE_GIVEN, GivenNames
from firsthand.commands.check.citations.markers import may_cite_by_key
from firsthand.commands.check.citations.rows import Row, cell
from firsthand.commands.check.claims import Report
from firsthand.commands.check.readers import limits
from firsthand.commands.check.readers.api_answers import read_answer
from firsthand.commands.check.readers.bibliography import (
    bibliography_files,
    read_bibliography,
    whole_bibliography,
)
from firsthand.commands.check.readers.claim_tables import check_header, take_pairs, text_rows, workbook_rows
from firsthand.commands.check.readers.docx import docx_blocks, is_docx
from firsthand.commands.check.readers.html import html_blocks
from firsthand.commands.check.readers.latex import is_latex, latex_settings, read_latex
from firsthand.commands.check.readers.latex_parts import whole_latex
from firsthand.errors import InputError
from firsthand.files.decoding import FileType, encoding_doubt, file_type, open_text, read_text
from firsthand.files.tables.inputs import InMemory, name_of, read_bytes


class NoTextError(InputError):
    """The report is blank, or holds only markup."""


def indexes_beside(article: Path) -> list[Path]:
    try:
        return sorted(article.parent.glob("*url_to_info*.json"))
    except (OSError, ValueError):  # the report's reader words the cause
        return []


def entries_beside(article: Path) -> list[Entry]:
    """From the index with the longest prefix that the article's name shares; failing any, the only one."""
    indexes = indexes_beside(article)
    is_storm = article.suffix == ".txt" or "storm" in article.name.lower()
    best, most = indexes[0] if is_storm and len(indexes) == 1 else None, -1
    for path in indexes:
        prefix = path.name.partition("url_to_info")[0].rstrip("-_. ")
        shared = len(prefix) if article.name.startswith(prefix) else -1
        if shared > most:
            best, most = path, shared
    return _entries(best) if best else []


def _entries(path: Path) -> list[Entry]:
    data = read_bytes(str(path), str(path))
    try:
        index = json.loads(data)
        about = index.get("url_to_info", {})
        return [
            Entry((str(number),), (url,), str(about.get(url, {}).get("title") or url))
            for url, number in sorted(index["url_to_unified_index"].items(), key=lambda pair: int(pair[1]))
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        hint = "It should be JSON with the key url_to_unified_index."
        raise InputError(f"{path}: not a readable STORM index", hint=hint) from error


_HTML = re.compile(r"\s*(?:<!--.{0,2000}?-->\s*)?<(?:!doctype html|html|head|body|meta|\?xml)\b", re.I | re.S)
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")  # left by saving an agent's terminal output
_FORMS_HINT = "Save it as Markdown, text, HTML, DOCX or PDF, with no password."


@dataclass(frozen=True, slots=True)
class ReportFile:
    """A report's bytes, with all else that reading them takes."""

    data: bytes
    name: str
    encoding: str | None = None
    path: Path | None = None  # beside which a bibliography, included files or STORM's index are sought
    given: GivenNames = NONE_GIVEN

    def read(self) -> Report:
        return _parse(self.data, self.name, self.encoding, self.path, self.given)


def report_file(
    source: str | os.PathLike[str] | InMemory, *, encoding: str | None = None, given: GivenNames = NONE_GIVEN
) -> ReportFile:
    """A report or claim table in a file, in memory, or on standard input for `-`."""
    if isinstance(source, InMemory):
        return ReportFile(
            read_bytes(source, source.name), source.name, source.encoding or encoding, None, given
        )
    path = os.fspath(source)
    name = name_of(path)
    if path == "-":
        return ReportFile(read_bytes(path, name), name, encoding, None, given)
    try:
        _check_size(name, Path(path).stat().st_size)
    except (OSError, UnicodeError) as error:
        raise InputError(f"{name}: cannot be read: {getattr(error, 'strerror', error)}") from error
    return ReportFile(read_bytes(path, name), name, encoding, Path(path), given)


def read_report(
    source: str | os.PathLike[str] | InMemory, *, encoding: str | None = None, given: GivenNames = NONE_GIVEN
) -> Report:
    return report_file(source, encoding=encoding, given=given).read()


def files_used_by(report: Path) -> list[Path]:
    """Its bibliographies and included files. A report that cannot be read is refused elsewhere."""
    from firsthand.commands.check.readers.markdown import front_matter

    try:
        if not report.is_file():  # a pipe can be read only once
            return []
        with report.open("rb") as file:
            start = read_text(file.read(limits.MB), report.name, errors="replace")
            if not is_latex(start, report.name):
                return bibliography_files(report, front_matter(_tidied(start)))
            rest = read_text(file.read(limits.MAX_TEXT_CHARS), report.name, errors="replace")
        whole = whole_latex(start + rest, report.name, report)
        return [*bibliography_files(report, latex_settings(whole.text)), *whole.files]
    except (InputError, OSError, ValueError):
        return []


def parse_report(
    data: bytes, name: str, *, encoding: str | None = None, given: GivenNames = NONE_GIVEN
) -> Report:
    """As `read_report`, from bytes. No file is touched, so no bibliography or STORM index is found."""
    return _parse(data, name, encoding, None, given)


def report_of_rows(rows: Iterable[Mapping[str, Any]], given: GivenNames = NONE_GIVEN) -> Report:
    """A claim table held in memory. A claim's line is its first row's number."""
    numbered = [Row(number, row) for number, row in enumerate(rows, 1)]
    for row in numbered:
        if not isinstance(row.cells, Mapping):
            raise InputError(f"input, row {row.line}: not an object with a claim and a url")
    header = dict.fromkeys(str(key) for row in numbered for key in row.cells)
    check_header("input", list(header), len(numbered))
    return _report("input", rows=numbered, given=given)


def _check_size(name: str, size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise limits.too_large(name, f"{limits.MAX_FILE_BYTES // limits.MB} MB")


def _parse(data: bytes, name: str, encoding: str | None, path: Path | None, given: GivenNames) -> Report:
    _check_size(name, len(data))
    kind = file_type(data)
    if kind is FileType.PDF:
        from firsthand.commands.check.readers.pdf import pdf_blocks

        blocks, warnings = pdf_blocks(data, name)
        return _report(name, blocks, warnings=warnings, given=given)
    if kind is FileType.ZIP:
        if is_docx(data, name):
            blocks, works = docx_blocks(data, name)
            return _report(name, blocks, bibliography=works, given=given)
        rows, warnings = workbook_rows(data, name)
        return _report(name, rows=rows, warnings=warnings, given=given)
    if kind is FileType.OLD_OFFICE:
        raise InputError(f"{name}: this is {kind}", hint=_FORMS_HINT)
    with open_text(data, name, encoding) as stream:
        text, doubt = _tidied(stream.read()), encoding_doubt(stream, encoding)
    if "\0" in text.rstrip("\0") or text.startswith("{\\rtf") or name.lower().endswith((".pdf", ".docx")):
        raise InputError(f"{name}: not text, nor a readable PDF or Office file", hint=_FORMS_HINT)
    return _parse_text(text, name, [f"{name}: {doubt}"] if doubt else [], path, given, encoding)


def _tidied(text: str) -> str:
    return _COLOUR.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def _parse_text(
    text: str, name: str, warnings: list[str], path: Path | None, given: GivenNames, encoding: str | None
) -> Report:
    from firsthand.commands.check.readers.markdown import front_matter, markdown_blocks

    if _HTML.match(text) or name.lower().endswith((".html", ".htm", ".xhtml")):
        blocks, title = html_blocks(text, name)
        return _report(name, blocks, title=title, warnings=warnings, given=given)
    if answer := read_answer(text, name, given):
        blocks = markdown_blocks(_tidied(answer.markdown()), name)
        return answer.onto(_report(name, blocks, listed=answer.listed, warnings=warnings, given=given))
    if whole := whole_bibliography(text, name):
        return _report(name, listed=whole[0], warnings=warnings + whole[1])
    if is_latex(text, name):
        joined = whole_latex(text, name, path, encoding)
        latex = read_latex(joined, name)
        works, notes = read_bibliography(path, joined.text, latex.settings)
        warnings = [*warnings, *latex.warnings, *(f"{name}: {note}" for note in notes)]
        return _report(
            name, latex.blocks, listed=latex.entries, bibliography=works, warnings=warnings, given=given
        )
    if table := text_rows(text, name):
        return _report(name, rows=table[0], warnings=warnings + table[1], given=given)
    rows, prose = take_pairs(text.replace("\u00a0", " "))
    blocks = markdown_blocks(prose, name)
    works, notes = read_bibliography(path, text, front_matter(text)) if may_cite_by_key(text) else ([], [])
    warnings = warnings + [f"{name}: {note}" for note in notes]
    report = _report(name, blocks, rows=rows, warnings=warnings, bibliography=works)
    numbers = sum(bool(re.fullmatch(r"\[\d+\]", each.marker)) for each in report.unresolved)
    has_no_list = numbers >= max(1, sum(len(claim.citations) for claim in report.claims))
    listed = entries_beside(path) if has_no_list and path else []
    if listed or given:
        report = _report(
            name, blocks, rows=rows, warnings=warnings, listed=listed, bibliography=works, given=given
        )
    return replace(report, is_markdown=True)


def _report(
    name: str,
    blocks: Sequence[Block] = (),
    *,
    rows: Sequence[Row] = (),
    listed: Sequence[Entry] = (),
    bibliography: Sequence[Entry] = (),
    title: str = "",
    warnings: Sequence[str] = (),
    given: GivenNames = NONE_GIVEN,
) -> Report:
    if not blocks and not rows and not listed:
        raise NoTextError(f"{name}: holds no text")
    worded = {cell(row.cells, "group") for row in rows if cell(row.cells, "claim")} - {""}
    blank = [
        row.line for row in rows if not cell(row.cells, "claim") and cell(row.cells, "group") not in worded
    ]
    if blank:
        raise InputError(f"{name}, row {blank[0]}: no claim", hint="Repeat the claim on each of its rows.")
    try:
        report = build_report(
            name, blocks, rows=rows, listed=listed, bibliography=bibliography, title=title, given=given
        )
    except InputError as error:
        raise InputError(f"{name}: {error}", hint=error.hint) from error
    except RecursionError:
        raise limits.too_large(name, f"{limits.MAX_NESTING} levels of nesting") from None
    return replace(report, warnings=tuple(warnings))
