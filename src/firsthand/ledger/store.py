"""Transactions on a ledger. Writers take turns, and a batch is there whole, once committed, or not at all."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, inspect, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from firsthand.errors import FirsthandError, InputError, NoLedgerError, missing_extra
from firsthand.ledger.view import EVENTS, REVISIONS, VERSION, View, migrate, tag

WAIT_S = 600
"""How long to wait for another writer."""

_URL = re.compile(r"[a-z][\w+.-]+:/|(postgres\w*|jdbc):|.*\b(password|dbname)\s*=", re.IGNORECASE)
_FORMS = (
    "Name a file, or a URL like postgresql://user:password@host/database, with any @ in the password as %40."
)
_POOLS: dict[tuple[int, Path | URL, bool], Engine] = {}


@dataclass(frozen=True, slots=True)
class Location:
    name: str
    place: Path | URL = field(repr=False)

    def engine(self, create: bool) -> Engine:
        return _POOLS.get((os.getpid(), self.place, create)) or self.new_engine(create, poolclass=NullPool)

    def new_engine(self, create: bool, **pooling: Any) -> Engine:
        if isinstance(self.place, Path):
            uri = f"{self.place.as_uri()}?mode={'rwc' if create else 'rw'}"
            return create_engine(
                "sqlite://",
                creator=lambda: sqlite3.connect(uri, uri=True, timeout=WAIT_S, isolation_level=None),
                poolclass=NullPool,
            )
        try:
            return create_engine(self.place, **pooling)
        except ImportError as error:
            raise missing_extra("a PostgreSQL ledger", "postgres") from error
        except (ArgumentError, ValueError):
            raise InputError("the ledger's URL cannot be read", hint=_FORMS) from None


@contextmanager
def pooled(ledger: str | os.PathLike[str]) -> Iterator[None]:
    """Keep this process's connections open. Writers, who take turns, cannot use up the readers' share."""
    location = locate(ledger)
    engines = {
        (os.getpid(), location.place, write): location.new_engine(
            write, pool_size=size, max_overflow=0, pool_timeout=WAIT_S, pool_pre_ping=True
        )
        for write, size in ((False, 4), (True, 2))
    }
    _POOLS.update(engines)
    try:
        yield
    finally:
        for key, engine in engines.items():
            _POOLS.pop(key, None)
            engine.dispose()


def locate(ledger: str | os.PathLike[str]) -> Location:
    text = os.fspath(ledger)
    if not isinstance(ledger, str) or not _URL.match(text.strip()):
        return _file(text)
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise InputError("the ledger's URL cannot be read", hint=_FORMS) from None
    if url.drivername == "sqlite" and not url.host:
        return _file(url.database or "")
    if url.drivername not in ("postgresql", "postgres", "postgresql+psycopg"):
        raise InputError(f"a ledger cannot be kept at a {url.drivername}:// URL", hint=_FORMS)
    if "@" in f"{url.host}{url.database}{list(url.query)}":  # the tail of a password, read as something else
        raise InputError("the ledger's URL cannot be read", hint=_FORMS)
    name = url.set(query={}).render_as_string(hide_password=True)
    query = {"connect_timeout": "10", "client_encoding": "utf8", **url.query}
    return Location(name, url.set(drivername="postgresql+psycopg", query=query))


def _file(text: str) -> Location:
    if text.strip() in ("", "-") or "\0" in text:
        raise InputError(f"{text!r} cannot name a ledger", hint=_FORMS)
    return Location(text, Path(text).expanduser().absolute())


_BEGIN = {
    ("sqlite", False): ("BEGIN",),
    ("sqlite", True): ("PRAGMA synchronous = EXTRA", "PRAGMA cache_size = -65536", "BEGIN IMMEDIATE"),
    ("postgresql", False): ("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",),
    ("postgresql", True): (
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
        f"SET LOCAL lock_timeout = '{WAIT_S}s'",
        f"SELECT pg_advisory_xact_lock({tag(EVENTS.name)})",
    ),
}
_CHECKED = "firsthand_checked"  # on a pooled connection that has found the ledger's tables before


class DamagedError(InputError):
    """The database cannot read its own file."""


class Store:
    """Holds no connection between calls, so it may be shared by threads and carried across a fork."""

    def __init__(self, ledger: str | os.PathLike[str]) -> None:
        self._location = locate(ledger)
        self.name = self._location.name
        self.path = self._location.place if isinstance(self._location.place, Path) else None

    def is_unmade(self) -> bool:
        """Whether a write would make a new file."""
        return self.path is not None and not os.path.exists(self.path)  # noqa: PTH110 (never raises)

    def is_served(self) -> bool:
        """Whether this process is a server, which reads the ledger at every request."""
        return (os.getpid(), self._location.place, False) in _POOLS

    def reading(self, until: str | None = None) -> AbstractContextManager[View]:
        return self._reading(until, once=False)

    def glancing(self) -> AbstractContextManager[View]:
        """For one query, which needs no transaction around it, nor the three round trips that one takes."""
        return self._reading(None, once=True)

    @contextmanager
    def _reading(self, until: str | None, once: bool) -> Iterator[View]:
        if self.is_unmade():
            raise self._absent()
        with self._transaction(write=False, once=once) as connection:
            if not connection.info.get(_CHECKED) and self._revision(connection) is None:
                raise self._absent()
            connection.info[_CHECKED] = True
            yield View(connection, until)

    @contextmanager
    def writing(self) -> Iterator[View]:
        with self._transaction(write=True) as connection:
            current = connection.info.get(_CHECKED) and connection.scalar(select(VERSION)) == REVISIONS[-1]
            if not current and self._revision(connection) != REVISIONS[-1]:
                migrate(connection)
            yield View(connection)
            connection.commit()
            connection.info[_CHECKED] = True

    @contextmanager
    def _transaction(self, write: bool, once: bool = False) -> Iterator[Connection]:
        # SQLite takes a file of one byte for an empty database, and would write over it.
        if self.path and not self.is_unmade() and (not self.path.is_file() or self.path.stat().st_size == 1):
            raise self._foreign()
        connected = False
        try:
            with self._location.engine(create=write).connect() as connection:
                connected = True
                if once and not self.path:
                    connection.execution_options(isolation_level="AUTOCOMMIT")
                for statement in () if once else _BEGIN[connection.dialect.name, write]:
                    connection.exec_driver_sql(statement)
                yield connection
        except DBAPIError as error:
            raise self._explained(error, connected, write) from None

    def _revision(self, connection: Connection) -> str | None:
        """The schema's version, or None where a ledger may be made."""
        tables = set(inspect(connection).get_table_names())
        if not tables & {VERSION.name, EVENTS.name} and not (tables and self.path):
            return None
        revision = connection.scalar(select(VERSION)) if VERSION.name in tables else None
        if revision is not None and revision not in REVISIONS:
            raise InputError(
                f"{self.name} was written by a newer firsthand (ledger format {revision})",
                hint="Upgrade firsthand. Nothing was changed.",
            )
        if revision is None or EVENTS.name not in tables:
            raise self._foreign()
        return str(revision)

    def _absent(self) -> InputError:
        return NoLedgerError(
            f"there is no ledger at {self.name}",
            hint="Name one with --ledger, or start one with `firsthand ledger add FILE`.",
        )

    def _foreign(self) -> InputError:
        return InputError(
            f"{self.name} is not a ledger",
            hint="Name a ledger, or a new file. An export is read with `firsthand ledger import`.",
        )

    def _explained(self, error: DBAPIError, connected: bool, write: bool) -> FirsthandError:
        code = getattr(error.orig, "sqlite_errorname", "")
        why = str(error.orig).strip().partition("\n")[0]
        if code == "SQLITE_NOTADB":
            return self._foreign()
        if code.startswith("SQLITE_CORRUPT"):
            return DamagedError(f"{self.name} is damaged: {why}", hint="Restore it from a copy or an export.")
        if not connected:
            hint = (
                "Check that the folder is there, and writable."
                if self.path
                else "Check the URL and the server."
            )
            return InputError(f"cannot open {self.name}: {why}", hint=hint)
        if write:
            return FirsthandError(
                f"cannot write to {self.name}: {why}",
                hint="Check the free space and the permissions. It is safe to run the command again.",
            )
        return FirsthandError(f"cannot read {self.name}: {why}")


_KEY = "hashtext('firsthand serve'), hashtext(current_schema())"


@contextmanager
def sole_server(ledger: str | os.PathLike[str]) -> Iterator[None]:
    location = locate(ledger)
    with ExitStack() as stack:
        place = location.place
        if not (_lock_file(stack, place) if isinstance(place, Path) else _lock_schema(stack, location)):
            raise InputError(
                f"another server is running on {location.name}",
                hint="Stop it first, or name another ledger with --ledger.",
            )
        yield


def _lock_file(stack: ExitStack, path: Path) -> bool:
    from filelock import FileLock, Timeout

    with suppress(Timeout):
        stack.enter_context(FileLock(f"{path.resolve()}.lock", timeout=0, thread_local=False))
        return True
    return False


def _lock_schema(stack: ExitStack, location: Location) -> bool:
    engine = location.new_engine(True, poolclass=NullPool, isolation_level="AUTOCOMMIT")
    connection = stack.enter_context(engine.connect())

    def unlock() -> None:
        with suppress(DBAPIError):  # closing frees it too, but not at once
            connection.execute(text(f"SELECT pg_advisory_unlock({_KEY})"))

    if locked := bool(connection.scalar(text(f"SELECT pg_try_advisory_lock({_KEY})"))):
        stack.callback(unlock)
    return locked
