"""Tells which platform wrote a table, and gives its rows the fields of items.

A repost needs no field of its own. Its text holds the original's address, which is a `source` link, and its
`basis` credits the original's author. So rules, ledgers and bundles treat it as they do any other item.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from itertools import islice
from typing import Any

from firsthand.columns import BASIS, Repost
from firsthand.files.exports import platforms, x
from firsthand.files.exports.by_values import field_like
from firsthand.files.exports.post import Export, Post, Row, at, objects_at
from firsthand.files.tables.schema import PageReader, Schema, listed, normal, quoted
from firsthand.files.tables.table import Table
from firsthand.files.tables.times import read_exact

EXPORTS = (
    *(x.X_V1, x.X_V2, x.X_ARCHIVE, platforms.BLUESKY, platforms.MASTODON, platforms.TELEGRAM),
    *(platforms.REDDIT, platforms.META, platforms.CROWDTANGLE),
)
_SPELLINGS = {spelt: column for export in EXPORTS for spelt, column in export.spellings.items()}
_WRAPPERS = frozenset(("data", "meta", "__twarc", "messages", "chats", "feed", "posts", "statuses"))
_MAPPED = ("id", "content", "title", "author", "time", "url", "thread")
_TRIED_ROWS = 50
_STANDS_FOR_TEXT = ("content", "title", "provenance", "object", "acted on", "to")

Cells = Mapping[str, list[Any]]


@dataclass(frozen=True, slots=True)
class Exports:
    """The `Recogniser` for tables of items. `read_page` comes from the layer above, which reads HTML."""

    read_page: PageReader | None = None

    def wants(self, column: str) -> bool:
        return len(column) < 200 and normal(column) in _SPELLINGS

    def wants_values(self, column: str, cells: Iterable[object]) -> bool:
        return field_like(column, cells) is not None

    def rows_in(self, record: Mapping[Any, Any]) -> Sequence[Row] | None:
        """The posts in an API's response or a chat's export; None for any other record."""
        if _WRAPPERS.isdisjoint(record):
            return None
        for unpack in (x.tweets_of_page, platforms.messages_of_chats, _listed_posts):
            if (rows := unpack(record)) is not None:
                return rows
        return None

    def is_export(self, record: Mapping[Any, Any]) -> bool:
        return self.rows_in(record) is not None or _export_of(record) is not None

    def finish(self, table: Table, schema: Schema, cells: Cells) -> None:
        if "signature" in map(normal, table.header):  # it covers the fields as they were read when signed
            return
        known = {_SPELLINGS[normal(name)]: column for name, column in cells.items() if self.wants(name)}
        if export := next(filter(None, map(_export_of, islice(_rows(known), _TRIED_ROWS))), None):
            _lay_over(table, schema, export, [_post(row, export) for row in _rows(known)])
        else:
            _guess(table, schema, cells)


def _listed_posts(response: Row) -> list[Row] | None:
    """Bluesky's feeds and searches, X's v1.1 search, and Reddit's listings."""
    if at(response, "kind") == "Listing":
        return [each["data"] for each in objects_at(response, "data.children") if "data" in each]
    lists = (objects_at(response, key) for key in ("feed", "posts", "statuses"))
    return next((rows for rows in lists if rows and _export_of(rows[0])), None)


def _rows(columns: Cells) -> Iterator[Row]:
    for cells in zip(*columns.values(), strict=True):
        yield {name: cell for name, cell in zip(columns, cells, strict=True) if cell is not None}


def _export_of(row: Row) -> Export | None:
    return next((export for export in EXPORTS if export.fits(row)), None)


def _post(row: Row, usual: Export) -> Post | None:
    """A plain post may lack every mark of its platform. None is for a row of some other shape."""
    if export := usual if usual.fits(row) else _export_of(row):
        return export.post(row)
    post = usual.post(row)
    return post if post.content else None


def _lay_over(table: Table, schema: Schema, export: Export, posts: Sequence[Post | None]) -> None:
    """The mapping's fields replace those found by name, unless the user chose a column."""
    table.format = export.name
    threads = _threads(posts)
    fields = (*_MAPPED, "publisher") if any(post and post.publisher for post in posts) else _MAPPED
    for name in (name for name in fields if name not in schema.chosen):
        mapped = threads if name == "thread" else [post and getattr(post, name) for post in posts]
        may_be_own = name not in ("content", "url")  # a column that the user added to the export
        cells = [
            new or (old if post is None or (may_be_own and not isinstance(old, Mapping)) else None)
            for post, new, old in zip(posts, mapped, table.cells(name), strict=True)
        ]
        table.forget(name)
        if any(cells) or name == "content":
            table.columns[name] = cells
    for name, where in (("content", export.text), ("author", export.author), ("time", export.time)):
        if name not in schema.chosen:
            table.sources[name] = [where]
    table.sound = False
    table.named = {
        name: cells for name, cells in table.named.items() if _is_worth_keeping(name, cells, export)
    }
    for row, post in enumerate(posts):
        if post:
            table.post_keys.update(filter(None, (post.key or post.id, post.mark)))
            if post.original or post.credited:
                repost = post.credited and str(Repost(post.credited, _seconds(post.written)))
                table.originals[row] = post.original, repost


def _seconds(written: object) -> float | None:
    """ISO 8601, Unix time, or the mail-like form of X's v1.1."""
    if (exact := read_exact(written)) is not None or not isinstance(written, str):
        return exact
    try:
        return read_exact(parsedate_to_datetime(written))
    except (ValueError, OverflowError):
        return None


def _is_worth_keeping(column: str, cells: list[Any], export: Export) -> bool:
    """What was mapped is in the fields already, and a platform's nested objects are no columns."""
    is_nested = any(isinstance(cell, Mapping | list) for cell in cells)
    return column == "provenance" or not (is_nested or normal(column) in export.spellings)


def _threads(posts: Sequence[Post | None]) -> list[str]:
    """Where a platform names only the post replied to, the thread is the top of that chain."""
    parents = {post.key or post.id: post.parent for post in posts if post and post.parent}
    answered = set(parents.values())

    def top(key: str) -> str:
        chain = {key}
        while (parent := parents.get(key, key)) not in chain:
            chain.add(key := parent)
        parents.update(dict.fromkeys(chain, key))
        return key

    def thread(post: Post) -> str:
        key = post.key or post.id
        return post.thread or (top(key) if post.parent or key in answered else "")

    return [thread(post) if post else "" for post in posts]


def declare_reposts(tables: Sequence[Table]) -> None:
    """Gives each repost a basis, unless the user did.

    One whose original is outside the input credits its author. Where the original is there to speak for
    itself, to repost or quote it shows nothing: else a rumour would gain a source by being passed on.
    """
    present = cache(lambda: set().union(*(table.post_keys for table in tables)))
    for table in (table for table in tables if table.originals):
        column = next((name for name in table.named if normal(name) == BASIS), BASIS)
        cells = list(table.named.get(column) or table.cells(BASIS))
        for row, (original, repost) in table.originals.items():
            if original in present():
                basis = f"unsourced: {repost}" if repost else "unsourced"
            else:
                basis = repost and f"credited: {repost}"
            cells[row] = cells[row] or basis
        table.columns[BASIS] = table.named[column] = cells


def _guess(table: Table, schema: Schema, cells: Cells) -> None:
    """Fills text, author and time from the one column whose values fit. Of several, none is taken."""
    lacking = [name for name in ("author", "time") if name not in table.columns]
    if "from" in table.columns and "author" in lacking:
        lacking.remove("author")
    if not any(name in table.columns for name in _STANDS_FOR_TEXT):
        lacking.append("content")
    lacking = [name for name in lacking if name not in schema.chosen]
    taken = {column for columns in table.sources.values() for column in columns}
    likes = {name: field_like(name, each) for name, each in cells.items() if lacking and name not in taken}
    for name in lacking:
        found = [column for column, like in likes.items() if like == name]
        if len(found) == 1:
            table.columns[name], table.sources[name], table.read_as[found[0]] = cells[found[0]], found, name
            table.warn(
                f"read {quoted(found[0])} as {name}, going by its values; "
                f"choose with --column {name}=NAME, or ignore it with --column {name}="
            )
        elif found:
            table.warn(f"{listed(found)} could each be the {name}; choose one with --column {name}=NAME")
