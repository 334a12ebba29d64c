"""The words that every part shares: items, links and origins."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Progress = Callable[[str, int, int | None], None]
"""Told the stage's name, the units done and, where known, the units in all."""


class Notice(str):
    """A stage that the user should hear of at once, however short the run."""

    __slots__ = ()


def early_warning(warning: str) -> Notice:
    """One of a result's warnings, told as soon as it is known."""
    return Notice(f"warning: {warning}")


def no_progress(stage: str, done: int, total: int | None) -> None:
    """The `Progress` of a caller who does not listen."""


class State(StrEnum):
    """How a link is known."""

    DECLARED = "declared"
    DETECTED = "detected"
    UNKNOWN = "unknown"


class LinkKind(StrEnum):
    """What ties an item to an earlier one, strongest first."""

    OVERRULE = "overrule"
    TEXT = "text"
    SOURCE = "source"
    CREDIT = "credit"
    THREAD = "thread"
    RING = "ring"
    AUTHOR = "author"
    PUBLISHER = "publisher"
    FUNDER = "funder"
    REWRITE = "rewrite"

    @property
    def state(self) -> State:
        return State.DETECTED if self in _DETECTED else State.DECLARED


_DETECTED = (LinkKind.TEXT, LinkKind.RING, LinkKind.REWRITE)


class Basis(StrEnum):
    """What an origin rests on. Only the first two make it a path."""

    OWN = "own"
    CREDITED = "credited"
    UNSOURCED = "unsourced"


class Stance(StrEnum):
    """Which side of its claim an item takes."""

    FOR = "for"
    AGAINST = "against"
    NEUTRAL = "neutral"


class Flag(StrEnum):
    """Something about a link that a reader should look at."""

    ALTERED = "altered"
    CIRCULAR = "circular"
    GUESSED_ORDER = "guessed-order"
    BRIDGE = "bridge"
    OVERRULED = "overruled"

    @property
    def meaning(self) -> str:
        return _FLAG_MEANINGS[self]


_FLAG_MEANINGS = {
    Flag.ALTERED: "changed a number or a negation in what it copied",
    Flag.CIRCULAR: "these items cite each other in a circle",
    Flag.GUESSED_ORDER: "the dates do not show which came first",
    Flag.BRIDGE: "also holds the text of another origin; the two stay apart",
    Flag.OVERRULED: "someone ruled that this link does not make the two one origin",
}


@dataclass(frozen=True, slots=True)
class Item:
    """One thing that says something. A missing field is empty; `time` is in Unix seconds."""

    id: str
    claim: str = ""
    content: str = ""
    title: str = ""
    author: str = ""
    thread: str = ""
    url: str = ""
    time: float | None = None
    publisher: str = ""
    funder: str = ""
    stance: Stance | None = None


@dataclass(frozen=True, slots=True)
class Items:
    """Items by column, all of one length, so that a large input needs no object per row.

    An id is unique within its claim. `extra` holds further columns that the caller asked for.
    """

    id: Sequence[str]
    claim: Sequence[str]
    content: Sequence[str]
    title: Sequence[str]
    author: Sequence[str]
    thread: Sequence[str]
    url: Sequence[str]
    time: Sequence[float | None]
    publisher: Sequence[str]
    funder: Sequence[str]
    stance: Sequence[Stance | None]
    extra: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, items: Sequence[Item]) -> "Items":
        return cls(*([getattr(item, name) for item in items] for name in Item.__slots__))  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, row: int) -> Item:
        return Item(*(getattr(self, name)[row] for name in Item.__slots__))


@dataclass(frozen=True, slots=True)
class ReadAs:
    """How an input was read: its format, and where its text, author and time stood. None is for nowhere."""

    format: str
    text: str | None
    author: str | None
    time: str | None

    @property
    def is_obvious(self) -> bool:
        """Whether it is a plain table whose columns have the usual names."""
        usual = {None, "content", "text", "title", "title, content", "author", "time"}
        return self.format == "table" and {self.text, self.author, self.time} <= usual

    def __str__(self) -> str:
        fields = (("text", self.text), ("author", self.author), ("time", self.time))
        found = "; ".join(f"{name} from {where}" if where else f"no {name}" for name, where in fields)
        return f"Read as {self.format}: {found}."


@dataclass(frozen=True, slots=True)
class Overrule:
    """Someone's ruling that two items are, or are not, one origin. It holds in every claim that has both."""

    a: str
    b: str
    same: bool
    reason: str
    by: str = ""


class ChangeKind(StrEnum):
    NEGATION_ADDED = "negation-added"
    NEGATION_DROPPED = "negation-dropped"
    NUMBER_CHANGED = "number-changed"


@dataclass(frozen=True, slots=True)
class Change:
    """What an echo changed. `old` and `new` are the numbers as written, and empty for a negation."""

    kind: ChangeKind
    old: str = ""
    new: str = ""


@dataclass(frozen=True, slots=True)
class Aligned:
    """A sentence of an item, the earlier item's sentence that says the same, and how alike they are."""

    item: str
    earlier: str
    score: float


@dataclass(frozen=True, slots=True)
class RingActs:
    """What shows that a ring acts together: counts, and no p-value, whose last digits differ by machine."""

    number: int  # the largest ring is 1
    size: int
    named: tuple[str, ...]  # its first few members
    window_s: float
    objects: int = 0  # on how many things its members were together
    example: str = ""  # the one with most of them
    present: int = 0  # how many were there
    start: str = ""  # from when, in UTC; empty if the events have no times


class Details(NamedTuple):
    """A link's evidence as data. Each kind of link fills the few fields that it has.

    It is a tuple because a result may make millions, and send them between processes.
    """

    key: str = ""  # what both items hold: a source, a thread, a party
    name: str = ""  # the credited party, as it was written
    words: str = ""  # the words that the texts share, or those that give the credit
    quotation: str = ""  # a direct quotation that both hold
    share: float | None = None  # of the shorter text, to two places; None where the texts are the same
    change: Change | None = None
    score: float | None = None  # how alike the texts are: in meaning, or under v3 by Jaccard
    tokens: tuple[str, ...] = ()  # under v3, the first that both hold; "…" stands for the rest
    aligned: tuple[Aligned, ...] = ()
    ring: RingActs | None = None
    ruling: Overrule | None = None  # that made the link, or struck it


@dataclass(frozen=True, slots=True)
class Link:
    """Why an item is not independent of an earlier one."""

    item: str
    earlier: str
    kind: LinkKind
    evidence: str  # `details` as a sentence, whose wording may change
    decisive: bool = True  # the link by which the item joins its origin
    flags: tuple[Flag, ...] = ()
    details: Details = field(default_factory=Details)

    @property
    def state(self) -> State:
        return self.kind.state


@dataclass(frozen=True, slots=True)
class Origin:
    """An item that nothing earlier explains, with its echoes. `members` starts with `first`.

    `basis` is None under a rule that does not ask what an origin rests on.
    """

    first: str
    members: tuple[str, ...]
    basis: Basis | None = None
    source: str | None = None  # the party or work that it rests on or is, where that has a name
    via: tuple[str, ...] = ()  # who passed the source's word on, the nearest to the source first
    basis_item: str | None = None  # the member that shows the basis
    basis_words: str = ""  # its words that do
    basis_note: str = ""  # what the input declares of it, such as "a repost of @ann"; never its own words

    @property
    def shown(self) -> bool:
        """Whether it counts as a path."""
        return self.basis is not Basis.UNSOURCED


class Encoder(Protocol):
    """What deciding code is given of a sentence encoder."""

    @property
    def name(self) -> str: ...

    def encode(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """A unit vector for each text, which does not depend on the others."""


Chances = tuple[float, float, float]
"""An entailment model's probabilities of (entail, neutral, contradict)."""
