"""xlsx: the sheet that holds the table, with its links and dates.

A `HYPERLINK` formula is a link, and any other gives the value last saved. A cell merged downwards fills each
of its rows.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from firsthand.errors import InputError
from firsthand.files.tables import limits
from firsthand.files.tables.grid import HEADER_WITHIN_ROWS, Row, find_header, is_blank, read_grid
from firsthand.files.tables.records import Tick
from firsthand.files.tables.schema import Schema, listed, quoted
from firsthand.files.tables.table import Linked, Table

_SPAN = re.compile(rb"""(?:mergeCell|hyperlink)\s[^<>]{0,500}?ref=["']([\w$]+:[\w$]+)""")
_LINK_FORMULA = re.compile(r'=\s*HYPERLINK\(\s*"([^"]+)"\s*(?:[,;]\s*"([^"]*)"\s*\)|[,;)])', re.IGNORECASE)
_ZERO_PADDED = re.compile("00+")

Cells = dict[int, dict[int, Any]]
"""The filled cells of a sheet, by row and column."""


def read_workbook(name: str, data: bytes, schema: Schema, tick: Tick) -> Table:
    sheets = _load(name, data)
    scores = {}
    for title, cells in sheets.items():
        top = list(islice((row for row in _rows(cells) if not is_blank(row[1])), HEADER_WITHIN_ROWS))
        score, at = find_header(top, schema)
        scores[title] = (score[0], len(top) > at + 1, score[1])
    if not scores:
        return Table(name, [], [])
    best = max(scores, key=scores.__getitem__)
    table = read_grid(name, _rows(sheets[best]), schema, tick)
    if others := [title for title, score in scores.items() if title != best and score[1]]:
        table.warn(f"read the sheet {quoted(best)}, not {listed(others)}")
    return table


def _load(name: str, data: bytes) -> dict[str, Cells]:
    import openpyxl

    try:
        has_link_formulas = _inspect(name, data)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
            formulas = openpyxl.load_workbook(io.BytesIO(data)) if has_link_formulas else None
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return {sheet.title: _cells(sheet, formulas[sheet.title] if formulas else None) for sheet in visible}
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(
            f"{name}: not a readable xlsx workbook ({quoted(error)})", hint="Save it as xlsx or CSV."
        ) from error


def _inspect(name: str, data: bytes) -> bool:
    """Refuses what would swell in memory, and says whether any formula makes a link."""
    from openpyxl.worksheet.cell_range import CellRange

    limit = limits.unpacked_limit(len(data), limits.MAX_WORKBOOK_BYTES)
    spanned, has_link_formulas = 0, False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limit:
            raise limits.file_too_large(name, limit)
        for part in archive.infolist():
            if "sheet" in part.filename:
                with archive.open(part) as stream:
                    xml = stream.read(part.file_size)
                has_link_formulas |= b"HYPERLINK(" in xml
                sizes = (CellRange(span.decode()).size for span in _SPAN.findall(xml))
                spanned += sum(size["rows"] * size["columns"] for size in sizes)
    if spanned > limits.MAX_SPANNED_CELLS:
        raise InputError(
            f"{name}: merged or linked ranges exceed the limit of {limits.MAX_SPANNED_CELLS:,} cells",
            hint="Save it as CSV.",
        )
    return has_link_formulas


def _cells(sheet: Any, formulas: Any) -> Cells:
    # The public iterators create every cell of the bounding box, which one far-off cell makes enormous.
    cells: Cells = {}
    for (row, column), cell in sheet._cells.items():
        value = _value(cell, formulas.cell(row, column).value if formulas else None)
        if value is not None:
            cells.setdefault(row, {})[column] = value
    for merged in sheet.merged_cells.ranges:  # a cell merged downwards speaks for each row beside it
        value = cells.get(merged.min_row, {}).get(merged.min_col)
        for row in range(merged.min_row + 1, merged.max_row + 1):
            if row in cells:
                cells[row][merged.min_col] = value
    return cells


def _value(cell: Any, formula: object) -> Any:
    value, target = cell.value, cell.hyperlink and cell.hyperlink.target
    if isinstance(formula, str) and (link := _LINK_FORMULA.match(formula)):
        value, target = value or link[2], link[1]
    if cell.data_type == "e":
        return None
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, str) and "_x" in value:
        from openpyxl.utils.escape import unescape

        value = unescape(value)
    if target and (value is None or isinstance(value, str)):
        value = Linked(value or target)
        value.target = target
    return value


def _rows(cells: Cells) -> Iterator[Row]:
    columns = sorted({column for row in cells.values() for column in row})
    for number in sorted(cells):
        yield number, list(map(cells[number].get, columns))
