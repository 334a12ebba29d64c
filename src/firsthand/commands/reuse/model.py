"""Repositories, who first held each file, and the edges of reuse between them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import IntEnum, StrEnum
from functools import lru_cache
from math import inf

from firsthand.commands.reuse.fingerprints import Prints


class Reuse(StrEnum):
    """The state of an edge."""

    DECLARED = "declared-reuse"
    DETECTED = "detected-copy-undeclared"
    UNOBSERVED = "unobserved-off-host"


class Direction(StrEnum):
    """How an order of events is known, surest first."""

    AUTHENTICATED = "authenticated"  # a host saw the push
    CLAIMED = "claimed"  # a commit's date and author, which anyone can write
    UNKNOWN = "unknown"
    RULED = "ruled"  # a moderator named the origin; reports show this, and no scan finds it


class RepositoryRole(StrEnum):
    """What the user says a repository is."""

    MEMBER = "member"
    UPSTREAM = "upstream"  # public code: it comes before every member
    STARTER = "starter"  # given to everyone: sharing it makes no edge


class Policy(StrEnum):
    """On what terms a repository's owner allows reuse."""

    FREE = "free"
    ATTRIBUTION = "with-attribution"
    DECLARED = "only-when-declared"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Sighting:
    """The first time that a repository held these bytes at this path."""

    repository: str
    path: str
    blob: str  # git's object id of the bytes, in a plain folder too
    commit: str = ""
    who: str = ""  # the pusher where that is authenticated, else the commit's author
    time: float | None = None  # Unix seconds
    known: Direction = Direction.UNKNOWN
    email: str = ""  # the author's, where `who` is the author


@dataclass(frozen=True, slots=True)
class Package:
    """A name in one ecosystem, normalised as that ecosystem compares names."""

    ecosystem: str  # pypi, npm, cargo, go or git
    name: str


@dataclass(frozen=True, slots=True)
class Dependency:
    package: Package
    manifest: str  # the path of the file that declares it


@dataclass(frozen=True, slots=True)
class Statements:
    """What a repository's files say about it."""

    publishes: tuple[Package, ...] = ()
    dependencies: tuple[Dependency, ...] = ()
    licence: str | None = None  # an SPDX expression; "" where it has none, None where one cannot be read
    policy: Policy | None = None
    notices: tuple[str, ...] = ()  # the copyright lines of its licence and notice files
    faults: tuple[str, ...] = ()  # each manifest that could not be read, and why
    folder_notices: tuple[tuple[str, str], ...] = ()  # a folder, and a copyright line of its own licence file


@dataclass(frozen=True, slots=True)
class Repository:
    name: str
    role: RepositoryRole = RepositoryRole.MEMBER
    owner: str = ""  # the account that it belongs to, where that is known
    statements: Statements = Statements()
    founder: str = ""  # its first pusher, or else the author that its earliest commit claims


@dataclass(frozen=True, slots=True)
class SharedCode:
    """One run of shared code. Lines count from 1, and both ends are included."""

    origin_lines: tuple[int, int]
    consumer_lines: tuple[int, int]
    origin_function: str = ""
    consumer_function: str = ""


@dataclass(frozen=True, slots=True)
class Match:
    """A file that holds code of another. Its sides are those of its edge, whose `reason` says why."""

    origin: Sighting
    consumer: Sighting
    score: float
    passages: tuple[SharedCode, ...]
    vendored: bool = False

    @property
    def origin_path(self) -> str:
        return self.origin.path

    @property
    def consumer_path(self) -> str:
        return self.consumer.path


@dataclass(frozen=True, slots=True)
class LicenceFlag:
    """A copy that seems to go against its origin's terms. It is not legal advice."""

    kind: str  # notice-removed, incompatible-licence, no-licence, against-policy or unknown-licence
    reason: str


@dataclass(frozen=True, slots=True)
class Edge:
    """One repository's reuse of another."""

    origin: str
    consumer: str
    state: Reuse
    direction: Direction
    reason: str  # why this state, and how the direction is known
    matches: tuple[Match, ...] = ()
    declared_in: tuple[str, ...] = ()  # the consumer's manifests that name the origin
    flags: tuple[LicenceFlag, ...] = ()


_VENDOR_FOLDERS = frozenset(
    {
        "3rdparty", "bowercomponents", "bundled", "deps", "distpackages", "extern", "external", "externals",
        "jspmpackages", "nodemodules", "pods", "sitepackages", "thirdparty", "vendor", "vendored", "vendors",
    }
)  # fmt: skip
_SOURCE_ROOTS = frozenset({"src", "lib", "python"})
_NOT_A_LETTER = re.compile(r"[\W_]+")
_VERSION = re.compile(r"[-_=@ ]+v?\d+(\.\w+)+$|\.git$")


@dataclass(frozen=True, slots=True)
class PathInRepository:
    """Where a file lies in its repository."""

    vendored: bool
    names: tuple[str, ...]  # of its folders and itself, outermost first; only those below a vendor folder


@lru_cache(maxsize=1 << 14)
def place_of(path: str) -> PathInRepository:
    *folders, file = path.split("/")
    names = [*map(_plain, folders), _plain(file.rsplit(".", 1)[0])]
    for depth, name in enumerate(names[:-1]):
        # At the top of a repository `packages` holds its own work; inside a Python package, other people's.
        nested = depth > 0 and names[depth - 1] not in _SOURCE_ROOTS and file.endswith(".py")
        bundled = name == "dist" and file.endswith((".js", ".mjs", ".cjs"))  # a compiler adds its own helpers
        if name in _VENDOR_FOLDERS or (name == "packages" and nested) or bundled:
            return PathInRepository(True, tuple(names[depth + 1 :]))
    return PathInRepository(False, tuple(names))


def names_of(repository: Repository) -> frozenset[str]:
    """What a folder or a file that holds a copy of this repository would be called."""
    spellings: Iterable[str] = (repository.name, *(each.name for each in repository.statements.publishes))
    return frozenset(_plain(name.rsplit("/", 1)[-1]) for name in spellings) - {""}


def _plain(name: str) -> str:
    return _NOT_A_LETTER.sub("", _VERSION.sub("", name)).casefold()


_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Precedence(IntEnum):
    """A file's right to be taken for the origin of its code, strongest first."""

    STARTER = 0
    UPSTREAM = 1
    PUSHED = 2
    COMMITTED = 3
    UNDATED = 4
    VENDORED = 5
    GENERATED = 6  # by its own word, so it is never an origin but may be a copy


@dataclass(frozen=True, slots=True)
class Arrival:
    """What a ledger shows of when a repository had a commit, whatever the commit's date."""

    noted: float = inf  # when the ledger first held it, in Unix seconds
    before_pushes: bool = False  # the repository had it already when its first push was recorded


@dataclass(frozen=True, slots=True, eq=False)
class File:
    """One version of one path."""

    seen: Sighting
    prints: Prints
    role: RepositoryRole
    place: PathInRepository
    rank: tuple[Precedence, float]  # the lower comes first; of equal ranks, neither is known to
    mark: str = ""  # why it is taken for a tool's output: generated, minified or boilerplate
    third_party: frozenset[str] | None = None  # if its notice is another's, the repositories of that holder
    arrival: Arrival = Arrival()

    @property
    def standing(self) -> Precedence:
        return self.rank[0]


def rank_file(
    seen: Sighting,
    prints: Prints,
    role: RepositoryRole,
    *,
    mark: str,
    third_party: frozenset[str] | None,
    arrival: Arrival,
) -> File:
    place = place_of(seen.path)
    if role is RepositoryRole.STARTER:
        standing = Precedence.STARTER
    elif mark:
        standing = Precedence.GENERATED
    elif place.vendored or third_party is not None:
        standing = Precedence.VENDORED
    elif role is RepositoryRole.UPSTREAM:
        standing = Precedence.UPSTREAM
    elif not _dated(seen):
        standing = Precedence.UNDATED
    else:
        standing = Precedence.PUSHED if seen.known is Direction.AUTHENTICATED else Precedence.COMMITTED
    rank = standing, (seen.time or 0.0) if _dated(seen) else 0.0
    return File(seen, prints, role, place, rank, mark, third_party, arrival)


def order_of(origin: File, consumer: File) -> tuple[Direction, str]:
    """How it is known that the origin came first. The reason is empty where nothing tells."""
    first, second = origin.seen, consumer.seen
    if _dated(first) and _dated(second):
        earlier = (first.time or 0.0) < (second.time or 0.0)
        dates = f"{_event(first)} and {_event(second)}"
        if earlier:
            if first.known is Direction.AUTHENTICATED:
                return Direction.AUTHENTICATED, dates
            return Direction.CLAIMED, f"{dates}; anyone can write a commit's date"
        pushed_and_dated = (origin.standing, consumer.standing) == (Precedence.PUSHED, Precedence.COMMITTED)
        if pushed_and_dated and not consumer.arrival.before_pushes:
            return Direction.AUTHENTICATED, f"{dates}, a date that no recorded push confirms"
    if origin.standing is Precedence.UPSTREAM:
        return Direction.CLAIMED, f"{first.repository} was named as an upstream"
    if first.repository in (consumer.third_party or ()):
        return Direction.UNKNOWN, f"no date shows the order, but it bears the copyright of {first.repository}"
    if consumer.place.vendored:
        return (
            Direction.UNKNOWN,
            f"no date shows the order, but {second.repository} keeps it in a vendor or build folder",
        )
    return Direction.UNKNOWN, ""


def _dated(seen: Sighting) -> bool:
    return seen.time is not None and seen.known is not Direction.UNKNOWN


def _event(seen: Sighting) -> str:
    try:
        when = f"{_EPOCH + timedelta(seconds=seen.time or 0):%Y-%m-%d %H:%M:%S} UTC"
    except OverflowError:
        when = "an impossible date"
    if seen.known is Direction.AUTHENTICATED:
        return f"{seen.repository} received it in a push at {when}"
    return f"a commit of {seen.repository} dates it {when}"
