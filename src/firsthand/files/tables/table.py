"""One input's wanted columns, with the place of each row for messages."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import count, filterfalse
from pathlib import PurePath
from typing import Any

from firsthand.errors import InputError
from firsthand.files.tables import limits
from firsthand.files.tables.schema import Schema, listed, normal, quoted

# What stands for a nested object, best first: `author: {name: …}`, `content: {rendered: …}`.
_TELLING_KEYS = (
    *("screenname", "username", "handle", "login", "acct", "name", "displayname", "fullname"),
    *("text", "rendered", "value", "date", "url", "href", "id", "oid"),
)
# What people and programs write for no value, in lower case. Sets in the core are fixed by a rule's version.
BLANK_CELLS = frozenset(
    ("", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "<na>", "n.a.", "nan", "none", "null", "unknown")
)
_CHECKED_TOGETHER = 256
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Linked(str):
    """A spreadsheet cell's text, with the address that it links to."""

    target: str


@dataclass(slots=True)
class Table:
    """Cells by field, as the input typed them; a blank is None or "". Absent fields have no entry."""

    name: str
    rows: Sequence[int]
    header: Sequence[str]
    columns: dict[str, list[Any]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    named: dict[str, list[Any]] = field(default_factory=dict)  # by column, if the schema keeps all
    read_as: dict[str, str] = field(default_factory=dict)  # by column: the field that took it
    sources: dict[str, list[str]] = field(default_factory=dict)  # by field: the columns merged into it
    sound: bool = False  # known from its bytes to hold no text that is too long or cannot be stored
    format: str = "table"  # or the export that it was recognised as
    post_keys: set[str] = field(default_factory=set)  # by which a repost may name an export's rows
    originals: dict[int, tuple[str, str]] = field(default_factory=dict)  # by row: its key, and any `Repost`
    doubtful_zones: dict[int, str] = field(default_factory=dict)  # by row: a name that several zones share

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, index: int) -> str:
        return f"{self.name}, row {self.rows[index]}"

    def warn(self, message: str) -> None:
        if (warning := f"{self.name}: {message}") not in self.warnings:
            self.warnings.append(warning)

    def forget(self, *fields: str) -> None:
        """Drops fields, and with them any doubt over which column they were."""
        for name in fields:
            self.columns.pop(name, None)
            self.warnings[:] = [each for each in self.warnings if f"--column {name}=NAME" not in each]

    def cells(self, name: str) -> list[Any]:
        return self.columns.get(name) or [None] * len(self)

    def text(self, name: str) -> list[str]:
        """A field as untrimmed strings that any encoder or database will take."""
        if name not in self.columns:
            return [""] * len(self)
        cells = self.columns[name]
        if self.sound and (kinds := set(map(type, cells))) <= {str, type(None)}:
            return list(cells) if kinds == {str} else [cell or "" for cell in cells]
        texts: list[str] = []
        for start in range(0, len(cells), _CHECKED_TOGETHER):
            texts += self._checked(cells[start : start + _CHECKED_TOGETHER], start, name)
        return texts

    def trimmed(self, name: str) -> list[str]:
        """A short field, less surrounding white space."""
        texts = self.text(name)
        return list(map(str.strip, texts)) if name in self.columns else texts

    def _checked(self, cells: list[Any], start: int, name: str) -> list[str]:
        if set(map(type, cells)) != {str}:
            cells = [
                c if type(c) is str else "" if c is None else self._spell(c, index)
                for index, c in enumerate(cells, start)
            ]
        if max(map(len, cells)) > limits.MAX_ROW_CHARS:
            raise limits.row_too_large(self.where(start + cells.index(max(cells, key=len))))
        if _storable(cells):
            return cells
        self.warn(f"NUL characters or lone surrogates in {name} were read as U+FFFD")
        return [_UNSTORABLE.sub("\ufffd", text) for text in cells]

    def _spell(self, cell: object, index: int) -> str:
        try:
            return spell(cell)
        except RecursionError:
            raise limits.too_deep(self.where(index)) from None

    def fill(self, schema: Schema, cells: Mapping[str, list[Any]], *, keys_vary: bool = False) -> "Table":
        """Gives each field its best column. Where keys vary by row, names that never meet are merged."""
        matches = schema.match(list(cells))
        self.named = dict(cells) if schema.keep_all else {}
        best = {names[0] for name, names in matches.items() if name not in schema.sharing}
        for name, (first, *others) in matches.items():
            column, rivals = cells[first], []
            self.sources[name] = [first]
            if name not in schema.sharing:
                self.read_as[first] = name
            for other in (other for other in others if other not in best):
                if keys_vary and all(
                    a is None or b is None for a, b in zip(column, cells[other], strict=True)
                ):
                    column = [b if a is None else a for a, b in zip(column, cells[other], strict=True)]
                    self.sources[name].append(other)
                    if (doubt := schema.doubt(name, other, ())) and any(cells[other]):
                        self.warn(doubt)
                else:
                    rivals.append(other)
            self.columns[name] = column
            if doubt := schema.doubt(name, first, rivals):
                self.warn(doubt)
            elif rivals and all(cell in (None, "") for cell in column):
                self.warn(f"{name} is empty; to read {listed(rivals)} instead, use --column {name}=NAME")
        if schema.recogniser:
            schema.recogniser.finish(self, schema, cells)
        return self


def spell(cell: object, depth: int = 0) -> str:
    """Any cell as text: 7.0 is "7", a list is its members, an object is its name."""
    if depth > limits.MAX_NESTING:
        raise RecursionError
    match cell:
        case None:
            return ""
        case bool():
            return "true" if cell else "false"
        case float():
            return "" if cell != cell else str(int(cell)) if cell.is_integer() else str(cell)
        case bytes():
            return cell.decode(errors="replace")
        case date():
            return cell.isoformat()
        case list() | tuple():
            return "; ".join(filter(None, (spell(member, depth + 1) for member in cell)))
        case Mapping():
            return _spell_object(cell, depth)
    return str(cell)


def _spell_object(cell: Mapping[Any, object], depth: int) -> str:
    texts = {normal(str(key)): spell(value, depth + 1) for key, value in cell.items()}
    telling = next(filter(None, map(texts.get, _TELLING_KEYS)), None)
    return telling or " ".join(filter(None, texts.values()))


def _storable(texts: Sequence[str]) -> bool:
    try:
        wide = "".join(filterfalse(str.isascii, texts)).encode()  # apart, so that the rest are not widened
        return b"\0" not in wide and "\0" not in "".join(filter(str.isascii, texts))
    except UnicodeEncodeError:
        return False


_MAX_KEYS = 1_000


def other_columns(tables: Sequence[Table], fields: Collection[str]) -> dict[str, list[str]]:
    """Each column that is not itself one of `fields`, across all the tables; blank where one lacks it."""
    found = [dict(_texts(table, fields)) for table in tables]
    names = dict.fromkeys(name for columns in found for name in columns)
    pairs = list(zip(tables, found, strict=True))
    return {
        name: [cell for table, columns in pairs for cell in columns.get(name) or [""] * len(table)]
        for name in names
    }


def _texts(table: Table, fields: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    for column, cells in table.named.items():
        field = table.read_as.get(column)
        if field in fields and field in ("content", normal(column)):
            continue
        for name, spread in _spread(table, column, cells):
            yield name, Table(table.name, table.rows, (), {name: spread}, table.warnings).trimmed(name)
    table.named = {}


def _spread(table: Table, column: str, cells: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    """A column of objects as one column for each key."""
    if not any(issubclass(kind, Mapping) for kind in set(map(type, cells))):
        yield column, cells
        return
    objects = [cell if isinstance(cell, Mapping) else {} for cell in cells]
    keys = dict.fromkeys(key for each in objects for key in each)
    if len(keys) > _MAX_KEYS:
        raise InputError(
            f"{table.name}: the objects in {quoted(column)} have more than {_MAX_KEYS:,} different keys",
            hint="Remove that column.",
        )
    for key in keys:
        yield f"{column}.{key}", [each.get(key) for each in objects]
    plain = [None if isinstance(cell, Mapping) else cell for cell in cells]
    if any(cell is not None for cell in plain):
        yield column, plain


def settle_ids(
    tables: Sequence[Table],
    given: Sequence[str],
    groups: Sequence[str],
    same: Callable[[int, int], bool],
    *,
    lenient: bool = False,
) -> tuple[list[str], list[str]]:
    """Each row's id, and warnings. Rows are counted across tables; `same` says whether two are identical.

    Different rows of one file with one id are an error, unless `lenient`.
    """
    ids = list(given)
    if not any(ids):
        return list(map(str, range(1, len(ids) + 1))), []
    if all(ids) and len(set(ids)) == len(ids):
        return ids, []
    places = [(file, row) for file, table in enumerate(tables) for row in range(len(table))]
    holders: dict[tuple[str, str], list[int]] = {}
    for index, key in enumerate(zip(groups, given, strict=True)):
        if key[1]:
            holders.setdefault(key, []).append(index)
    namer = _Namer(set(holders))
    labels = _labels(tables)
    qualified: list[int] = []
    copies: list[int] = []
    clashes: list[int] = []
    for (group, name), rows in holders.items():
        if len(rows) == 1:
            continue
        across_files = places[rows[0]][0] != places[rows[-1]][0]
        firsts: dict[int, int] = {}
        for index in rows:
            file, row = places[index]
            first = firsts.setdefault(file, index)
            if first != index:
                identical = same(first, index)
                if not identical and not lenient:
                    raise _clash(tables[file], places[first][1], row, name)
                ids[index] = namer.free(group, ids[first])
                (copies if identical else clashes).append(index)
            elif across_files:
                ids[index] = namer.free(group, f"{labels[file]}:{name}")
                qualified.append(index)
    for index, name in enumerate(given):
        if not name:
            ids[index] = namer.free(groups[index], str(index + 1))
    warnings = []
    if qualified:
        warnings.append(
            f"{len(qualified):,} rows share an id with a row of another file, "
            f"so their ids start with the file's name, like {quoted(ids[qualified[0]])}"
        )
    for rows, what in ((copies, "the same as an earlier row"), (clashes, "has the id of a different row")):
        if rows:
            file, row = places[min(rows)]
            more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
            warnings.append(
                f"{tables[file].where(row)}{more}: {what}; kept, under an id like {quoted(ids[min(rows)])}"
            )
    return ids, warnings


class _Namer:
    """Hands out ids that no row of the group has: the one wanted, else that with `#2`, `#3` and so on."""

    def __init__(self, taken: set[tuple[str, str]]) -> None:
        self._taken = taken
        self._last: dict[tuple[str, str], int] = {}

    def free(self, group: str, wanted: str) -> str:
        name = wanted
        suffixes = count(self._last.get((group, wanted), 1) + 1)
        while (group, name) in self._taken:
            self._last[group, wanted] = suffix = next(suffixes)
            name = f"{wanted}#{suffix}"
        self._taken.add((group, name))
        return name


def _labels(tables: Sequence[Table]) -> list[str]:
    """Each file's name, with its folder where the name alone is shared."""
    names = [PurePath(table.name).name for table in tables]
    uses = Counter(names)
    return [name if uses[name] == 1 else table.name for name, table in zip(names, tables, strict=True)]


def _clash(table: Table, first: int, second: int, name: str) -> InputError:
    return InputError(
        f"{table.where(first)} and row {table.rows[second]}: different rows have the id {quoted(name)}",
        hint="Name a column of unique ids with --column id=NAME, or number the rows with --column id=",
    )
