"""What a rule finds, as arrays over the input's rows. Both rules return it; `result` gives it names."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from firsthand.commands.grade.rule.link_evidence import Reason
from firsthand.model import Basis, Details, Flag, LinkKind
from firsthand.parallel.work import BATCH_ROWS, Mapper

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

KINDS = tuple(LinkKind)
NOBODY = -1

T = TypeVar("T")


class Footing(NamedTuple):
    """What one origin rests on; `Origin` explains the fields."""

    basis: Basis
    source: str | None = None
    via: tuple[str, ...] = ()
    row: int | None = None
    words: str = ""
    note: str = ""


UNSOURCED = Footing(Basis.UNSOURCED)


@dataclass(frozen=True, slots=True)
class Tracing:
    """Every echo has exactly one decisive link, and following those ends at its `root`."""

    order: Ints  # every row, earliest first within each claim
    root: Ints  # by row: the row that is first of its origin, or NOBODY if it could not be judged
    against: Bools  # by row: graded on the other side of its claim
    item: Ints  # by link, in any order: the later row
    earlier: Ints
    kind: Ints  # index into KINDS
    decisive: Bools
    reasons: Callable[[Ints, Mapper], Iterator[Reason]]  # for the links at these indices, found on demand
    boilerplate: Mapping[int, str] = field(default_factory=dict)  # by row: a passage not counted as copying
    explains: Bools | None = None  # by row: may be an origin; None where every row may
    footings: Mapping[int, Footing] | None = None  # by root, of those shown; None where the rule does not ask


class NewLink(NamedTuple):
    """A link between two rows, for `with_links`."""

    item: int
    earlier: int
    kind: LinkKind
    details: Details
    decisive: bool = True
    flags: tuple[Flag, ...] = ()


def with_links(tracing: Tracing, links: Iterable[NewLink]) -> Tracing:
    """The tracing with these links too, and its roots found again. `footings` are left as they were.

    A decisive link takes the place of its item's earlier decisive one, which stays on show.
    Decisive links must not run in a circle.
    """
    new, count = list(links), len(tracing.item)
    item = np.concatenate([tracing.item, np.array([link.item for link in new], np.int64)])
    earlier = np.concatenate([tracing.earlier, np.array([link.earlier for link in new], np.int64)])
    kinds = np.array([KINDS.index(link.kind) for link in new], np.int64)
    deciding = {link.item: at for at, link in enumerate(new, count) if link.decisive}
    decisive = np.pad(tracing.decisive & ~np.isin(tracing.item, list(deciding)), (0, len(new)))
    decisive[list(deciding.values())] = True
    parent = np.arange(len(tracing.root))
    parent[item[decisive]] = earlier[decisive]
    root = _tops(parent)

    def reasons(asked: Ints, mapper: Mapper) -> Iterator[Reason]:
        added = ((new[at].details, new[at].flags) for at in values(asked[asked >= count] - count))
        return interleaved([tracing.reasons(asked[asked < count], mapper), added], asked >= count)

    return replace(
        tracing,
        root=root if tracing.explains is None else np.where(tracing.explains[root], root, NOBODY),
        item=item,
        earlier=earlier,
        kind=np.concatenate([tracing.kind, kinds]),
        decisive=decisive,
        reasons=reasons,
    )


def _tops(parent: Ints) -> Ints:
    top = parent
    for _ in range(len(parent).bit_length()):
        if np.array_equal(above := top[top], top):
            break
        top = above
    if not np.array_equal(parent[top], top):
        raise ValueError("decisive links run in a circle")
    return top


def values(column: NDArray[Any]) -> Iterator[Any]:
    """A long array as Python's own values, which are made a batch at a time."""
    starts = range(0, len(column), BATCH_ROWS)
    return chain.from_iterable(column[start : start + BATCH_ROWS].tolist() for start in starts)


def interleaved(streams: Sequence[Iterator[T]], which: NDArray[Any]) -> Iterator[T]:
    """For each of `which`, the next value of the stream with that number."""
    return map(next, map(streams.__getitem__, values(which)))
