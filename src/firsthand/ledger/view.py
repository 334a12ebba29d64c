"""The ledger's tables, and the queries of one transaction. Each gives events oldest first.

A query that a result is computed from refuses an event that does not match its hash, and one that asks for
all of a kind refuses a history with a gap. `events`, `latest` and `rows` check nothing, so that a damaged
ledger can still be looked at and exported.
"""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any, NoReturn

from sqlalchemy import ColumnElement, Connection, Select, column, func, inspect, literal_column, select, table

from firsthand.errors import InputError
from firsthand.ledger.history.entries import ITEM
from firsthand.ledger.history.events import Event, Head, canonical, fault, head_at, stored_hash

REVISIONS = ("1", "2", "3")
"""Every version of the schema, oldest first. Listed here so that opening a ledger needs no alembic."""

_COLUMNS = "seq kind key weight payload actor received previous hash scope_tag name_tag"
EVENTS = table("firsthand_events", *map(column, _COLUMNS.split()))
VERSION = table("firsthand_version", column("version_num"))

_MIGRATING = Lock()  # alembic keeps its context in a global


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    with _MIGRATING:
        command.upgrade(config, "head")


def tag(*parts: str) -> int:
    """A number to index by, however long the text. A reader compares the keys too."""
    text = "\n".join(parts).encode(errors="surrogatepass")
    return int.from_bytes(hashlib.sha256(text).digest()[:8], signed=True)


def as_row(event: Event) -> tuple[Any, ...]:
    return (
        *(event.seq, event.kind, canonical(event.key), event.weight, canonical(event.payload)),
        *(event.by, event.received, event.previous, event.hash),
        *(tag(event.kind, *event.key[:1]), tag(event.name)),
    )


def as_event(row: Sequence[Any]) -> Event:
    seq, kind, key, weight, payload, by, received, previous, own = row[:9]
    return Event(kind, tuple(json.loads(key)), weight, json.loads(payload), seq, by, received, previous, own)


_CHUNK = 5_000
UNREADABLE = (ValueError, TypeError, AttributeError, RecursionError)
_CHAIN_CHECKED_UP_TO = 10_000  # events, which take about a quarter of a second


def _refuse(problem: str) -> NoReturn:
    raise InputError(
        f"the ledger cannot be relied on, as {problem}",
        hint="Run `firsthand ledger verify`, and restore the ledger from a copy or an export.",
    )


def sound_events(rows: Iterable[Sequence[Any]], tell: Callable[[str], None]) -> Iterator[Event]:
    """The events of a whole history, up to the first that fails a check. `tell` hears why it does."""
    head = Head()
    for row in rows:
        try:
            event = as_event(row)
            problem = fault(head, event)
            if not problem and as_row(event) != tuple(row):
                problem = f"event {event.seq} was changed: its stored columns disagree"
        except UNREADABLE:
            problem = f"event {row[0]} was changed: it cannot be read"
        if problem:
            tell(problem)
            return
        head = head_at(event)
        yield event


class View:
    """A ledger as one transaction sees it. With no connection, it is one that is yet to be made."""

    def __init__(self, connection: Connection | None, until: str | None = None) -> None:
        self._connection = connection
        self._until = until
        self._length: int | None = None

    @property
    def connection(self) -> Connection:
        assert self._connection is not None
        return self._connection

    def has(self, table: str) -> bool:
        """A ledger that has only been read since an upgrade lacks the newer tables."""
        return self._connection is not None and inspect(self._connection).has_table(table)

    def head(self) -> Head:
        return next(map(head_at, self.latest(1)), Head())

    def latest(self, count: int) -> list[Event]:
        newest_first = select(EVENTS).order_by(EVENTS.c.seq.desc()).limit(count)
        return list(map(_read, self._run(newest_first)))[::-1]

    def events(self) -> Iterator[Event]:
        return map(_read, self.rows())

    def numbered(self, seq: int) -> Event | None:
        return next(iter(self._where(EVENTS.c.seq == seq)), None)

    def of_kind(self, kind: str) -> list[Event]:
        return self.of_kinds([kind])

    def of_kinds(self, kinds: Collection[str]) -> list[Event]:
        self._require_no_gap()
        return self._where(EVENTS.c.kind.in_(kinds))

    def last_of(self, kinds: Collection[str]) -> Event | None:
        query = select(EVENTS).where(EVENTS.c.kind.in_(kinds)).order_by(EVENTS.c.seq.desc()).limit(1)
        return next(map(_checked, list(self._run(query))), None)

    def after(self, seq: int) -> list[Event]:
        return self._where(EVENTS.c.seq > seq)

    def in_scope(self, kind: str, scope: str = "") -> list[Event]:
        found = self._where(EVENTS.c.scope_tag == tag(kind, scope))
        return [event for event in found if event.kind == kind and event.key[:1] == (scope,)]

    def last_in_scopes(self, kinds: Collection[str]) -> str | None:
        """The hash of the last event of these kinds that has no scope."""
        last = select(func.max(EVENTS.c.seq + 0)).where(EVENTS.c.scope_tag.in_([tag(k, "") for k in kinds]))
        # With the "+ 0" the scope's index is used; without, the table is read from its end.
        query = select(EVENTS.c.hash).where(EVENTS.c.seq == last.scalar_subquery())
        return next((str(row[0]) for row in list(self._run(query))), None)

    def retractions(self) -> list[Event]:
        self._require_no_gap()
        return self._where(EVENTS.c.weight < literal_column("0"))  # a parameter would hide the index

    def named(self, names: Collection[str]) -> list[Event]:
        tags = sorted(set(map(tag, names))) if self._connection else []
        found = []
        for start in range(0, len(tags), _CHUNK):
            found += self._where(EVENTS.c.name_tag.in_(tags[start : start + _CHUNK]))
        return sorted((event for event in found if event.name in names), key=lambda event: event.seq)

    def items_named(self, names: Collection[str]) -> list[Event]:
        return [event for event in self.named(names) if event.kind == ITEM]

    def rows(self) -> Iterator[Sequence[Any]]:
        return self._run(select(EVENTS).order_by(EVENTS.c.seq).execution_options(yield_per=_CHUNK))

    def check_short_chain(self) -> None:
        """Checks every event of a short history, since an edit can also hide a row from a query."""
        if 0 < self._require_no_gap() <= _CHAIN_CHECKED_UP_TO:
            rows = self.connection.execute(select(EVENTS).order_by(EVENTS.c.seq)).all()
            deque(sound_events(rows, _refuse), maxlen=0)

    def _require_no_gap(self) -> int:
        """Gives the number of events, which is counted once in a transaction."""
        if self._length is None and self._connection is not None:
            # Asked apart, each is answered from an index.
            parts = (select(func.count()).select_from(EVENTS), select(func.max(EVENTS.c.seq)))
            count, last = self._connection.execute(select(*(each.scalar_subquery() for each in parts))).one()
            if count != (last or 0):
                _refuse(f"it holds {count:,} events, and the last is event {last}")
            self._length = count
        return self._length or 0

    def damage(self) -> str | None:
        """What SQLite finds wrong with its own pages and indexes."""
        if self._connection is None or self._connection.dialect.name != "sqlite":
            return None
        found = self._connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar()
        return None if found == "ok" else f"the file is damaged: {found}"

    def append(self, events: Iterable[Event]) -> None:
        assert self._connection is not None
        insert = str(EVENTS.insert().compile(dialect=self._connection.dialect))
        names = None if self._connection.dialect.positional else EVENTS.c.keys()
        rows = map(as_row, events)
        while chunk := list(islice(rows, _CHUNK)):
            if names:
                self._connection.exec_driver_sql(
                    insert, [dict(zip(names, row, strict=True)) for row in chunk]
                )
            else:
                self._connection.exec_driver_sql(insert, chunk)

    def _where(self, condition: ColumnElement[bool]) -> list[Event]:
        # Sorted here: to spare itself a sort, SQLite would read the whole table and pass the index by.
        return sorted(map(_checked, self._run(select(EVENTS).where(condition))), key=lambda event: event.seq)

    def _run(self, query: Select[*tuple[Any, ...]]) -> Iterator[Sequence[Any]]:
        if self._connection is None:
            return
        if self._until is not None:
            query = query.where(EVENTS.c.received <= self._until)
        with self._connection.execute(query) as result:
            yield from result


def _read(row: Sequence[Any]) -> Event:
    try:
        return as_event(row)
    except UNREADABLE as error:
        raise InputError(
            f"event {row[0]} of the ledger cannot be read", hint="Run `firsthand ledger verify`."
        ) from error


def _checked(row: Sequence[Any]) -> Event:
    event = _read(row)
    seq, kind, key, weight, payload, by, received, previous, own = row[:9]
    with suppress(*UNREADABLE):
        if own == stored_hash(seq, previous, received, by, kind, f"{key},{weight!r},{payload}"):
            return event
    _refuse(f"event {seq} was changed: it does not match its hash")
