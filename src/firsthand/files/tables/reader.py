"""Sends each input to the reader of its form, which is told by content and not by name."""

import codecs
import io
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias

from firsthand.errors import InputError
from firsthand.files.decoding import FileType, encoding_doubt, file_type, open_text
from firsthand.files.exports import documents
from firsthand.files.tables import limits, parquet
from firsthand.files.tables.grid import read_delimited
from firsthand.files.tables.inputs import InMemory, name_of, open_bytes, peek, read_bytes, size_of, unfence
from firsthand.files.tables.records import (
    COMMENT,
    Lines,
    Tick,
    collector_paused,
    is_by_line,
    read_dicts,
    read_frame,
    read_json,
    read_records,
)
from firsthand.files.tables.schema import Schema, listed, quoted
from firsthand.files.tables.table import Table
from firsthand.files.tables.workbook import read_workbook
from firsthand.model import Progress, no_progress

_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".rst")
_PART_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet", ".zst")


def table_parts(root: Path) -> tuple[list[str], list[str]]:
    """The tables in a folder that holds no texts but a README, and what else there is to tell the user of.

    A folder's name, such as `year=2024`, is not read as a column.
    """
    parts, others = [], []
    for path in walk(root):
        relative = path.relative_to(root)
        if any(step.startswith((".", "_")) for step in relative.parts):  # a writer's marks, like _SUCCESS
            if _suffix(path) in _PART_SUFFIXES:
                others.append(relative.as_posix())
        elif _suffix(path) in _PART_SUFFIXES and not path.is_dir():
            parts.append(str(path))
        elif _suffix(path) in _TEXT_SUFFIXES and path.stem.lower() != "readme" and path.is_file():
            return [], []
        else:
            others.append(relative.as_posix())
    return parts, others


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _saved_pages(root: Path) -> tuple[list[Path], list[str]]:
    """The pages in a folder that holds more of them than of texts and tables, and its other files' names.

    A browser keeps a page's pictures and frames beside it, in `NAME_files`.
    """
    paths = [
        path
        for path in walk(root)
        if not any(step.endswith("_files") for step in path.relative_to(root).parts[:-1])
    ]
    shown = [path for path in paths if not path.name.startswith(".") and path.is_file()]
    pages = [path for path in shown if _suffix(path) in documents.PAGE_SUFFIXES]
    rivals = sum(_suffix(p) in _TEXT_SUFFIXES + _PART_SUFFIXES and p.stem.lower() != "readme" for p in shown)
    others = sorted(path.relative_to(root).as_posix() for path in set(paths).difference(pages))
    return (pages, others) if len(pages) > rivals else ([], [])


def _read_documents(
    name: str, form: str, records: Iterable[dict[str, str]], skipped: list[str], schema: Schema, tick: Tick
) -> Table:
    table = read_records(name, enumerate(records, 1), schema, tick)
    table.format = form
    if skipped:
        table.warn(f"skipped what is not a page: {listed(skipped, 5)}")
    return table


def read_folder(root: Path, schema: Schema, encoding: str | None, tick: Tick) -> Table:
    if schema.recogniser and (read_page := schema.recogniser.read_page):
        pages, others = _saved_pages(root)
        if pages:
            records = documents.saved_pages(root, pages, read_page)
            return _read_documents(str(root), "saved pages", records, others, schema, tick)
    skipped: list[str] = []
    doubts: dict[str, list[str]] = {}
    table = read_records(str(root), enumerate(_records(root, encoding, skipped, doubts), 1), schema, tick)
    for doubt, names in doubts.items():
        table.warn(f"{listed(names, 5)}: {doubt}")
    if not table and skipped:
        raise InputError(
            f"{root}: no text files (.txt, .md, .rst), only {listed(skipped, 5)}",
            hint="To read tables, name the files themselves.",
        )
    if skipped:
        table.warn(f"skipped what is hidden or not a text file: {listed(skipped, 5)}")
    return table


def _records(
    root: Path, encoding: str | None, skipped: list[str], doubts: dict[str, list[str]]
) -> Iterator[dict[str, str]]:
    for path in walk(root):
        relative = path.relative_to(root).as_posix()
        suffix = _suffix(path)
        if path.name.startswith(".") or suffix not in _TEXT_SUFFIXES or not path.is_file():
            skipped.append(relative)
            continue
        data = read_bytes(str(path), str(path))
        if not suffix and b"\0" in data:
            skipped.append(relative)
            continue
        with open_text(data, str(path), encoding) as stream:
            if doubt := encoding_doubt(stream, encoding):
                doubts.setdefault(doubt, []).append(relative)
            content = stream.read(limits.MAX_ROW_CHARS + 1)
        if len(content) > limits.MAX_ROW_CHARS:
            raise limits.row_too_large(str(path))
        yield {"id": relative, "content": content}


def walk(root: Path) -> list[Path]:
    """Every file, and every folder that is not entered because it is hidden or a link."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}") from error

    found = []
    for parent, folders, files in os.walk(root, onerror=refuse):
        closed = [name for name in folders if name.startswith(".") or Path(parent, name).is_symlink()]
        folders[:] = set(folders).difference(closed)
        found += [Path(parent, name) for name in files + closed]
    return sorted(found, key=Path.as_posix)


class DataFrame(Protocol):
    """A pandas or polars dataframe."""

    @property
    def columns(self) -> Any: ...


FilePath: TypeAlias = str | os.PathLike[str]
Inputs: TypeAlias = FilePath | InMemory | Iterable[FilePath] | Iterable[Mapping[str, Any]] | DataFrame
PathReader: TypeAlias = Callable[[list[str], Schema, str | None, Tick], Iterator[Table]]

# A title such as "[Draft] posts" above a CSV header also starts with a bracket.
_JSON_START = re.compile(rf"(?:\s|{COMMENT})*+" r'(?:\{|\[\s*(?:[\[\]{"]|\d+\s*,|$))')
_ROWS_BETWEEN_REPORTS = 5000
_FORMS_HINT = "Save it as CSV, TSV, JSON, JSONL, Parquet or xlsx."


def read_tables(
    inputs: Inputs,
    schema: Schema,
    encoding: str | None = None,
    progress: Progress = no_progress,
    read_paths: PathReader | None = None,
) -> list[Table]:
    """One table for each input. Each has what the schema requires, and together they have rows."""
    done = told = 0

    def tick(rows: int) -> None:
        nonlocal done, told
        done += rows
        if done - told >= _ROWS_BETWEEN_REPORTS:
            told = done
            progress("reading", done, None)

    with collector_paused():
        tables = list(_read_each(inputs, schema, encoding, tick, read_paths or _read_here))
    progress("reading", done, None)
    if not any(tables):
        _refuse_empty(tables, schema)
    for table in tables:
        if table:
            _check_required(table, schema)
        else:
            table.warn("no rows")
    _check_chosen(tables, schema)
    return tables


def _read_each(
    inputs: Any, schema: Schema, encoding: str | None, tick: Tick, read_paths: PathReader
) -> Iterator[Table]:
    if hasattr(type(inputs), "columns"):
        yield read_frame(inputs, schema, tick)
        return
    if isinstance(inputs, InMemory):
        yield read_path(inputs, inputs.name, schema, inputs.encoding or encoding, tick)
        return
    if isinstance(inputs, str | os.PathLike):
        inputs = [inputs]
    if isinstance(inputs, Mapping | bytes) or not isinstance(inputs, Iterable):
        raise InputError(
            f"cannot read rows from a value of type {type(inputs).__name__}",
            hint="Pass a path, a list of paths, a list of dicts, or a dataframe.",
        )
    rest = iter(inputs)
    for first in rest:
        if not isinstance(first, str | os.PathLike):
            yield read_dicts("input", chain([first], rest), schema, tick)
            return
        named = [_files_of(path) for path in chain([first], rest)]
        notes = [note for _, notes in named for note in notes]
        for table in read_paths([path for paths, _ in named for path in paths], schema, encoding, tick):
            table.warnings[:0], notes = notes, []
            yield table


def _files_of(given: object) -> tuple[list[str], list[str]]:
    """The path itself, or the parts in a folder of them; and warnings."""
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{quoted(given)} is not a path", hint="Pass either paths or dicts.")
    path = os.fspath(given)
    if not path or "\0" in path:
        raise InputError(f"{quoted(path)} is not a path")
    is_of_parts = _is_folder(path) and not _saved_pages(Path(path))[0]
    parts, others = table_parts(Path(path)) if is_of_parts else ([], [])
    if parts and others:
        return parts, [f"{name_of(path)}: skipped what is hidden or not a table: {listed(others, 5)}"]
    return parts or [path], []


def _is_folder(path: str) -> bool:
    return path != "-" and os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on an overlong name)


def _read_here(paths: list[str], schema: Schema, encoding: str | None, tick: Tick) -> Iterator[Table]:
    return (read_path(path, name_of(path), schema, encoding, tick) for path in paths)


def read_path(path: str | InMemory, name: str, schema: Schema, encoding: str | None, tick: Tick) -> Table:
    if isinstance(path, str) and _is_folder(path):
        return read_folder(Path(path), schema, encoding, tick)
    with open_bytes(path, name) as source:
        start = peek(source, 16)
        kind = file_type(start)
        if kind is FileType.PARQUET:
            return _read_parquet(name, source, path, schema, tick)
        if start.startswith(b"WARC/") and schema.recogniser and (read_page := schema.recogniser.read_page):
            skipped: list[str] = []
            pages = documents.archived_pages(name, source, read_page, skipped)
            return _read_documents(name, "WARC", pages, skipped, schema, tick)
        if kind not in (None, FileType.ZIP):
            form = "compressed twice" if kind in (FileType.GZIP, FileType.ZSTD) else kind
            raise InputError(f"{name}: this is {form}, which cannot be read", hint=_FORMS_HINT)
        if kind is FileType.ZIP or start.startswith(b"```"):
            _check_one_piece(name, size_of(source))
            if kind is FileType.ZIP:
                return read_workbook(name, source.read(), schema, tick)
            return _read_text(name, io.BytesIO(unfence(source.read())), schema, encoding, tick)
        return _read_text(name, source, schema, encoding, tick)


def _read_parquet(name: str, source: IO[bytes], path: str | InMemory, schema: Schema, tick: Tick) -> Table:
    if isinstance(path, str) and getattr(source, "name", None) == str(Path(path)):
        rows, _ = parquet.parquet_size(name, path)
        return parquet.ParquetRows(name, 0, rows).read(path, schema, tick).table(name, schema)
    with tempfile.TemporaryDirectory() as folder:  # it was piped or packed, and DuckDB reads only files
        copy = Path(folder, "input.parquet")
        with copy.open("wb") as target:
            shutil.copyfileobj(source, target)
        return read_path(str(copy), name, schema, None, tick)


def _read_text(name: str, source: IO[bytes], schema: Schema, encoding: str | None, tick: Tick) -> Table:
    size = _size_in_rows(name, source)
    with open_text(source, name, encoding) as stream:
        if lines := _lines(name, stream, size):
            return lines.read(source, schema, tick).table(name, schema)
        if schema.recogniser and _starts_with(documents.FEED_START, stream):
            _check_one_piece(name, size)
            entries = documents.feed_entries(name, stream.read())
            return _read_documents(name, "RSS or Atom feed", entries, [], schema, tick)
        is_json = _is_json(stream)
        if is_json and size > limits.MAX_FILE_BYTES and not is_by_line(stream):
            _check_one_piece(name, size)
        table = (read_json if is_json else read_delimited)(name, stream, schema, tick)
        if doubt := encoding_doubt(stream, encoding):
            table.warn(doubt)
    return table


def as_lines(name: str, source: IO[bytes], encoding: str | None) -> Lines | None:
    """All the lines of a file, if it is JSON Lines in UTF-8."""
    size = _size_in_rows(name, source)
    with open_text(source, name, encoding) as stream:
        return _lines(name, stream, size)


def _lines(name: str, stream: io.TextIOWrapper, size: int) -> Lines | None:
    is_utf8 = codecs.lookup(stream.encoding).name in ("utf-8", "utf-8-sig")
    return (
        Lines(name, stream.encoding, 0, size) if is_utf8 and _is_json(stream) and is_by_line(stream) else None
    )


def _size_in_rows(name: str, source: IO[bytes]) -> int:
    """Refuses a large file that does not come in rows."""
    size = size_of(source)
    if size > limits.MAX_FILE_BYTES and b"\n" not in peek(source, limits.MAX_ROW_CHARS):
        _check_one_piece(name, size)
    return size


def _is_json(stream: IO[str]) -> bool:
    return _starts_with(_JSON_START, stream)


def _starts_with(pattern: re.Pattern[str], stream: IO[str]) -> bool:
    start = stream.tell()
    found = pattern.match(stream.read(65_536))
    stream.seek(start)
    return found is not None


def _check_one_piece(name: str, size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise limits.file_too_large(name, limits.MAX_FILE_BYTES)


def _refuse_empty(tables: list[Table], schema: Schema) -> None:
    for table in tables:
        if table.header and not schema.score(table.header)[0]:
            _check_required(table, schema)
    raise InputError(f"{', '.join(table.name for table in tables) or 'input'}: no rows")


def _check_required(table: Table, schema: Schema) -> None:
    if group := schema.lacks(table.columns):
        _check_chosen([table], schema)
        names = " or ".join(filter(None, [", ".join(group[:-1]), group[-1]]))
        raise InputError(
            f"{table.name}: no {names} column; found {listed(table.header) or 'none'}",
            hint=f"Name one with --column {group[0]}=NAME. A table's first row must name its columns.",
        )


def _check_chosen(tables: list[Table], schema: Schema) -> None:
    """A column that the user named must be in some input; where it is not in all, they are told."""
    for field, column in schema.chosen.items():
        lacking = [table for table in tables if table and column and field not in table.columns]
        if lacking and not any(field in table.columns for table in tables):
            first = lacking[0]
            raise InputError(f"{first.name}: no column {quoted(column)}; found {listed(first.header)}")
        for table in lacking:
            table.warn(f"no column {quoted(column)}; read as blank")
