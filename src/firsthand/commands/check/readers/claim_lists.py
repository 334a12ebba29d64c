"""The claims of any report or claim table, or of a plain list that cites nothing."""

import io
import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from firsthand.commands.check.citations.rows import COLUMNS, column_key, is_claim_header
from firsthand.commands.check.claims import Claim, Report
from firsthand.commands.check.readers.reader import parse_report, read_report, report_of_rows
from firsthand.errors import InputError
from firsthand.files.decoding import FileType, file_type, read_text
from firsthand.files.tables.grid import read_delimited
from firsthand.files.tables.inputs import InMemory, name_of, read_bytes, unfence
from firsthand.files.tables.records import read_json
from firsthand.files.tables.schema import Field, Schema
from firsthand.files.tables.table import Table
from firsthand.files.tables.workbook import read_workbook

ClaimsInput = str | os.PathLike[str] | bytes | InMemory | Iterable[Mapping[str, Any] | str]

_SCHEMA = Schema((Field("claim", COLUMNS["claim"]), Field("id", ("id", "claim id"))), required=(("claim",),))
_UNFINISHED = re.compile(r"(?:,|\b(?:the|an?|of|in|at|on|to|by|for|from|with|than|and|or|is|are|was|were))$")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,4}[.)])\s+")


def read_claims(source: ClaimsInput, encoding: str | None = None) -> Report:
    """A report that cites sources gives its cited sentences, as it does to `check`."""
    if isinstance(source, bytes):
        return _of_bytes(source, "input", encoding)
    if isinstance(source, InMemory):
        return _of_bytes(source.data, source.name, source.encoding or encoding)
    if not isinstance(source, str | os.PathLike):
        return _of_rows(list(source))
    path = os.fspath(source)
    name = name_of(path)
    if Path(path).suffix.lower() in (".tex", ".ltx") and Path(path).is_file():
        return read_report(path, encoding=encoding)  # its claims may all be in the files that it includes
    report = _of_bytes(read_bytes(path, name), name, encoding)
    # Markers that lead nowhere may be listed in an index beside the file.
    return read_report(path, encoding=encoding) if report.unresolved and Path(path).is_file() else report


def _of_bytes(data: bytes, name: str, encoding: str | None) -> Report:
    try:
        report = parse_report(data, name, encoding=encoding)
    except InputError:
        if claims := _table_claims(data, name, encoding):
            return Report(name, "", "", claims, (), is_table=True)
        raise
    if report.claims:
        return report
    is_text = not file_type(data) and not data.lstrip().startswith(b"<")
    text = read_text(data, name, encoding) if is_text else report.text
    if (
        is_text
        and _is_table(read_text(unfence(data), name, encoding))
        and (claims := _table_claims(data, name, encoding))
    ):
        return Report(name, "", "", claims, (), is_table=True)
    return Report(name, report.title, "", _lines(text), (), warnings=report.warnings)


def _is_table(text: str) -> bool:
    """For content with no telling file name: JSON, or a first line of cells of which one is `claim`."""
    cells = re.split(r"[,;\t]", text.lstrip().partition("\n")[0])
    headed = len(cells) > 1 and any(column_key(cell.strip('" \r')) in COLUMNS["claim"] for cell in cells)
    return headed or bool(re.match(r'\s*(?:\[\s*["{]|\{\s*")', text))


def _of_rows(given: list[Any]) -> Report:
    rows = [{"claim": row} if isinstance(row, str) else row for row in given]
    if not rows:
        return Report("input", "", "", (), ())
    return report_of_rows(
        {**row, "url": None} if isinstance(row, Mapping) and not is_claim_header(row) else row for row in rows
    )


def _table_claims(data: bytes, name: str, encoding: str | None) -> tuple[Claim, ...]:
    """Nothing where it is no table with a claim column, so that the report reader's error stands."""
    if (kind := file_type(data)) is FileType.ZIP:
        return _claims(read_workbook(name, data, _SCHEMA, lambda _: None))
    if kind:
        return ()
    text = read_text(unfence(data), name, encoding)
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(text.lstrip()), list) and all(
            isinstance(each, str) for each in listed
        ):
            return tuple(Claim(each, n, (), id=str(n)) for n, each in enumerate(listed, 1) if each.strip())
    read = read_json if text.lstrip().startswith(("[", "{")) else read_delimited
    return _claims(read(name, io.StringIO(text, newline=""), _SCHEMA, lambda _: None))


def _claims(table: Table) -> tuple[Claim, ...]:
    if "claim" not in table.columns or is_claim_header(table.header):
        return ()
    texts, ids = (
        [" ".join(str("" if cell is None else cell).split()) for cell in table.cells(field)]
        for field in ("claim", "id")
    )
    if not texts:
        raise InputError(f"{table.name}: no claims below the header")
    if "" in texts:
        raise InputError(f"{table.name}, row {table.rows[texts.index('')]}: no claim")
    return tuple(
        Claim(text, line, (), id=name) for text, name, line in zip(texts, ids, table.rows, strict=True)
    )


def _lines(text: str) -> tuple[Claim, ...]:
    """A claim for each line. A start in lower case, or a dangling word before it, marks a wrapped one."""
    lines: list[tuple[int, list[str]]] = []
    open_ended = False
    for number, line in enumerate(text.splitlines(), 1):
        words = line[bullet.end() if (bullet := _BULLET.match(line)) else 0 :].strip()
        wanted = str.isalnum if open_ended and not bullet else str.isalpha
        if not any(map(wanted, words)) or words.startswith("#") or column_key(words) in COLUMNS["claim"]:
            open_ended = False
            continue
        if open_ended and not bullet and _carries_on(lines[-1][1], words):
            lines[-1][1].append(words)
        else:
            lines.append((number, [words]))
        open_ended = words[-1] not in ".!?。"
    return tuple(Claim(" ".join(parts), number, ()) for number, parts in lines)


def _carries_on(before: list[str], words: str) -> bool:
    return bool(_UNFINISHED.search(before[-1])) or (words[0].islower() and not before[0][0].islower())
