"""What a grade asks of the search for rings, and what it is told. `commands.rings` does the search."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from firsthand.commands.grade.rule.declared import Entry
from firsthand.commands.grade.rule.link_evidence import Reason, ring_in_words
from firsthand.commands.grade.rule.tracing import KINDS, Ints, Tracing, values
from firsthand.model import Details, LinkKind, RingActs
from firsthand.parallel.work import Mapper
from firsthand.sources.parties import party_key, party_keys

RINGS_VERSION = 2
"""Version 1 weighs only an author's first event on an object. Version 2 also counts repeated bursts."""

Event = tuple[str, str, float | None]
"""An author as `party_key` spells it, an object, and Unix seconds."""


@dataclass(frozen=True, slots=True)
class RingTerms:
    """How rings are looked for. With no `events`, they are derived from the graded items."""

    window_s: float
    fdr: float
    events: tuple[Event, ...] | None = None  # sorted
    version: int = RINGS_VERSION

    @property
    def counts_repeats(self) -> bool:
        return self.version > 1


@dataclass(frozen=True, slots=True)
class RingVoice:
    """A ring: authors who count once."""

    members: tuple[str, ...]
    acts: RingActs

    @property
    def key(self) -> str:
        return f"ring {self.acts.number}"

    @property
    def evidence(self) -> str:
        """The sentence of its members' links."""
        return ring_in_words(self.acts)


@dataclass(frozen=True, slots=True)
class RingSearch:
    """The rings found. With a reason `not_searched`, finding none says nothing."""

    found: tuple[RingVoice, ...] = ()
    events: int = 0
    not_searched: str | None = None
    limits: tuple[str, ...] = ()  # what the search left out

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.not_searched:
            return (f"rings could not be looked for: {self.not_searched}",)
        return tuple(f"in looking for rings: {limit}" for limit in self.limits)


def ring_entries(authors: Sequence[str], claims: Sequence[str], rings: Iterable[RingVoice]) -> list[Entry]:
    """The rows by members of a ring, in the claims where more than one of its members speaks."""
    ring_of = {member: ring.key for ring in rings for member in ring.members}
    if not ring_of:
        return []
    members = cache(lambda cell: sorted({party_key(cell) or "", *party_keys(cell)} & ring_of.keys()))
    held = [(row, member) for row, cell in enumerate(authors) for member in members(cell)]
    speakers: dict[tuple[str, str], set[str]] = {}
    for row, member in held:
        speakers.setdefault((claims[row], ring_of[member]), set()).add(member)
    return [(row, ring_of[member]) for row, member in held if len(speakers[claims[row], ring_of[member]]) > 1]


def with_acts(tracing: Tracing, rings: Iterable[RingVoice]) -> Tracing:
    """The tracing, with each `ring` link showing what its ring did in place of its key."""
    acts = {ring.key: Details(ring=ring.acts) for ring in rings}

    def reasons(links: Ints, mapper: Mapper) -> Iterator[Reason]:
        is_ring = values(tracing.kind[links] == KINDS.index(LinkKind.RING))
        for ringed, (details, flags) in zip(is_ring, tracing.reasons(links, mapper), strict=True):
            yield acts[details.key] if ringed else details, flags

    return replace(tracing, reasons=reasons) if acts else tracing
