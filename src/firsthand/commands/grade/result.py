"""A grade, claim by claim. Counts are ready at once; origins and links are built when asked for."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from firsthand.commands.grade.claims.selection import Selection
from firsthand.commands.grade.rule.compared_text import compared_text
from firsthand.commands.grade.rule.declared import runs
from firsthand.commands.grade.rule.figures import Figure, Veridicality, assessment, figure
from firsthand.commands.grade.rule.link_evidence import Reason, sentence
from firsthand.commands.grade.rule.provenance import Roots
from firsthand.commands.grade.rule.quantities import Quantity
from firsthand.commands.grade.rule.rings import RingSearch, RingTerms
from firsthand.commands.grade.rule.tracing import KINDS, NOBODY, UNSOURCED, Ints, Tracing, values
from firsthand.commands.grade.rule.versions import VERSIONS, Meaning, RuleVersion
from firsthand.errors import InputError
from firsthand.gate import Gate, GateOutcome
from firsthand.matching.overlap import SharedWords, shared_words
from firsthand.model import Item, Items, Link, LinkKind, Origin, Overrule, ReadAs, Stance
from firsthand.parallel.work import Mapper, take
from firsthand.sources.parties import party_key

Piece = TypeVar("Piece")

BATCH = 50_000  # rows put into words together; where texts are spread, each batch is a request

_UNKNOWN = {"neutral": "takes no side", "too-little": "too little to compare", "no-text": "no text"}

LinkFields = tuple[str, str, LinkKind, bool, Reason]
"""A link's item, the earlier one, its kind, whether it is decisive, and its reason."""


@dataclass(frozen=True, slots=True)
class Groups:
    """Origins as runs of rows, each starting with its first."""

    rows: Ints
    sizes: Ints

    def largest_first(self) -> "Groups":
        """Equals keep their order."""
        if len(self.sizes) < 2:
            return self
        order = np.argsort(-self.sizes, kind="stable")
        starts = np.cumsum(self.sizes) - self.sizes
        return Groups(self.rows[runs(starts[order], self.sizes[order])], self.sizes[order])

    def each(self, most: int | None = None) -> Iterator[list[int]]:
        sizes = self.sizes[:most].tolist()
        rows, start = self.rows[: sum(sizes)].tolist(), 0
        for size in sizes:
            yield rows[start : start + size]
            start += size


@dataclass(frozen=True, slots=True)
class Listing:
    """Some rows, earliest first within a claim, and their links in that order, an item's strongest first."""

    rows: Ints
    links: Ints
    items: Items
    tracing: Tracing

    @staticmethod
    def joined(claims: Sequence["Listing"]) -> "Listing":
        """The claims of one grade, one after another."""
        rows, links = np.concatenate([c.rows for c in claims]), np.concatenate([c.links for c in claims])
        return Listing(rows, links, claims[0].items, claims[0].tracing)

    def origins(self, *, against: bool) -> Groups:
        """The origins on one side, earliest first."""
        rows = self.rows[self.tracing.against[self.rows] == against]
        if not len(rows):
            return Groups(rows, rows)
        rows = rows[self.tracing.root[rows] != NOBODY]
        roots = self.tracing.root[rows]
        firsts = rows[roots == rows]
        by_row = np.argsort(firsts)
        place = by_row[np.searchsorted(firsts[by_row], roots)]
        return Groups(rows[np.argsort(2 * place + (roots != rows), kind="stable")], np.bincount(place))

    def origin(self, rows: Sequence[int]) -> Origin:
        """The origin with these members, its first first."""
        members = tuple(take(self.items.id, rows))
        if self.tracing.footings is None:
            return Origin(members[0], members)
        basis, source, via, row, words, note = self.tracing.footings.get(rows[0], UNSOURCED)
        return Origin(
            members[0], members, basis, source, via, None if row is None else self.items.id[row], words, note
        )

    def unknown(self) -> list[int]:
        rows: list[int] = self.rows[self.tracing.root[self.rows] == NOBODY].tolist()
        return rows

    def fetched(self, rows: Sequence[int]) -> list[Item]:
        columns = (getattr(self.items, name) for name in Item.__slots__)
        return list(map(Item, *(take(column, rows) for column in columns)))

    def reasons_unknown(self, rows: Sequence[int]) -> Iterator[str]:
        for start in range(0, len(rows), BATCH):
            yield from map(why_unknown, self.fetched(rows[start : start + BATCH]))

    def links_of(self, rows: Sequence[int]) -> tuple[Link, ...]:
        return self.named(self.links[np.isin(self.tracing.item[self.links], rows)])

    def named(self, links: Ints) -> tuple[Link, ...]:
        return tuple(
            Link(item, earlier, kind, sentence(kind, details), decisive, flags, details)
            for item, earlier, kind, decisive, (details, flags) in self.fields(links)
        )

    def fields(self, links: Ints, mapper: Mapper = map) -> Iterator[LinkFields]:
        """These links, whose details are found as they are asked for."""
        found, id_of = self.tracing, self.items.id.__getitem__
        return zip(
            map(id_of, values(found.item[links])),
            map(id_of, values(found.earlier[links])),
            map(KINDS.__getitem__, values(found.kind[links])),
            values(found.decisive[links]),
            found.reasons(links, mapper),
            strict=True,
        )


def unknown_cause(item: Item) -> str:
    """Why an item could not be judged, as a code that bundles keep."""
    if item.stance is Stance.NEUTRAL:
        return "neutral"
    return "too-little" if (item.content + item.title).strip() else "no-text"


def why_unknown(item: Item) -> str:
    """The reason that an item could not be judged."""
    return _UNKNOWN[unknown_cause(item)]


MIN_ROOTS = 2


@dataclass(frozen=True, slots=True)
class Rule:
    """Which rule gave a result, and with what settings."""

    id: str
    version: int
    sources_version: int | None = None  # of the table of source spellings; v3 does not use it
    ignore: tuple[LinkKind, ...] = ()

    @property
    def settings(self) -> RuleVersion:
        return VERSIONS[self.id, self.version]


@dataclass(frozen=True, slots=True)
class Terms:
    """All that a grade depends on besides its items."""

    rule: Rule
    overrules: tuple[Overrule, ...] = ()  # oldest first
    value: str | None = None  # the column of `Items.extra` that holds each item's figure
    require_provenance: bool = False
    rings: RingTerms | None = None  # None where rings are not looked for
    meaning: Meaning | None = None  # what a model found; where it is given, none is asked

    @property
    def reads_provenance(self) -> bool:
        """Figures come with a score, of which provenance is a part."""
        return self.require_provenance or self.value is not None


@dataclass(frozen=True, slots=True)
class Particulars:
    """What was read beyond the items' fields: by row, and roots by claim. None is what was not asked for."""

    figures: Sequence[Quantity | None] | None = None
    completeness: Sequence[float] | None = None  # of the provenance
    roots: Mapping[str, Roots] | None = None
    sees_variation: bool = False  # how the rule reads words


_NO_PARTICULARS = Particulars()


class ClaimGrade:
    """One claim's items, sorted into origins. `claim` is None for items that name no claim."""

    def __init__(
        self,
        claim: str | None,
        rows: Ints,
        links: Ints,
        items: Items,
        tracing: Tracing,
        particulars: Particulars,
        memo: dict[Hashable, Any] | None = None,
    ) -> None:
        self._memo = memo
        self.claim = claim
        self._rows = rows
        self._links = links
        self._items = items
        self._tracing = tracing
        self._particulars = particulars
        self._listing = Listing(rows, links, items, tracing)

    def __repr__(self) -> str:
        return f"ClaimGrade(claim={self.claim!r}, items={self.items}, paths={self.paths})"

    @property
    def items(self) -> int:
        """How many items were offered. Shown, never a grade."""
        return len(self._rows)

    @cached_property
    def authors(self) -> int:
        """How many different authors are named. Shown, never a grade."""
        names = set(take(self._items.author, np.sort(self._rows).tolist()))
        return len({party_key(name) for name in names} - {None})

    @cached_property
    def paths(self) -> int:
        """The grade: how many origins are shown behind the claim. Unsourced ones alone count as one."""
        return min(self.paths_at_most, 1) if not self.shown else self.shown

    @cached_property
    def shown(self) -> int:
        """How many origins for the claim show what they rest on."""
        footings = self._tracing.footings
        return len(self._roots) if footings is None else sum(map(footings.__contains__, self._roots))

    @property
    def paths_at_most(self) -> int:
        """What `paths` would be if every unsourced origin were independent."""
        return len(self._roots)

    @cached_property
    def _roots(self) -> list[int]:
        rows = self._rows
        roots: list[int] = rows[(self._tracing.root[rows] == rows) & ~self._tracing.against[rows]].tolist()
        return roots

    @cached_property
    def origins(self) -> tuple[Origin, ...]:
        """The origins for the claim, earliest first."""
        return self._origins(against=False)

    @cached_property
    def against(self) -> tuple[Origin, ...]:
        """The origins among the items whose stance is against the claim. They are not paths."""
        return self._origins(against=True)

    @cached_property
    def unknown(self) -> tuple[str, ...]:
        """The items that could not be judged: neither origins nor echoes."""
        return tuple(take(self._items.id, self._listing.unknown()))

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """Every link, in the order of the items; an item's strongest comes first."""
        return self._listing.named(self._links)

    @cached_property
    def boilerplate(self) -> tuple[str, ...]:
        """Passages that items share but that were not counted as copying."""
        found = self._tracing.boilerplate
        return tuple(sorted({found[row] for row in self._rows.tolist() if row in found})) if found else ()

    @cached_property
    def figure(self) -> Figure | None:
        """The consensus of the origins on either side; None unless a value column was named."""
        if (figures := self._particulars.figures) is None:
            return None
        given = {item_id: each for item_id, row in self._row_of.items() if (each := figures[row])}
        return figure((*self.origins, *self.against), given)

    @property
    def provenance(self) -> Roots | None:
        """The declared roots; None unless provenance was required."""
        roots = self._particulars.roots
        return None if roots is None else roots[self.claim or ""]

    @property
    def gated(self) -> int:
        """What a gate counts: roots where provenance is required, and otherwise paths."""
        return self.paths if self.provenance is None else len(self.provenance.groups)

    @cached_property
    def veridicality(self) -> Veridicality | None:
        """An uncalibrated score; None unless figures or provenance were asked for."""
        if (completeness := self._particulars.completeness) is None:
            return None
        shares = [completeness[self._row(origin.first)] for origin in self.origins]
        outliers = {voice.origin for voice in self.figure.outliers} if self.figure else set()
        agreeing = sum(origin.first not in outliers for origin in self.origins)
        comparable = self.figure is not None and len(self.figure.voices) > 1
        sided = comparable or any(self._items.stance[row] for row in self._rows.tolist())
        return assessment(
            min(self.paths, self.gated),
            sum(shares) / len(shares) if shares else None,
            (agreeing, self.paths_at_most - agreeing + len(self.against)) if sided else None,
        )

    def __contains__(self, item_id: object) -> bool:
        return item_id in self._row_of

    def item(self, item_id: str) -> Item:
        """The item with this id, as it was read."""
        return self._items[self._row(item_id)]

    def why_unknown(self, item_id: str) -> str:
        """The reason that one of `unknown` could not be judged."""
        return why_unknown(self.item(item_id))

    def links_of(self, item_ids: Iterable[str]) -> tuple[Link, ...]:
        """The links of these items alone, which in a large claim is much quicker than `links`."""
        return self._listing.links_of([self._row(item_id) for item_id in item_ids])

    def chain(self, item_id: str) -> tuple[Link, ...]:
        """The decisive links from an item back to its origin; none for an origin or an unknown item."""
        steps = []
        row = self._row(item_id)
        while (link := self._decisive_link.get(row)) is not None:
            steps.append(link)
            row = int(self._tracing.earlier[link])
        return self._listing.named(np.array(steps, dtype=np.int64))

    def shared_words(self, links: Sequence[Link]) -> list[SharedWords]:
        """For each link, both items' texts and where they have the same words."""
        rows = [self._row(item_id) for link in links for item_id in (link.item, link.earlier)]
        texts = list(map(compared_text, take(self._items.content, rows), take(self._items.title, rows)))
        return shared_words(list(zip(texts[::2], texts[1::2], strict=True)), self._particulars.sees_variation)

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {self._items.id[row]: row for row in self._rows.tolist()}

    @cached_property
    def _decisive_link(self) -> dict[int, int]:
        links = self._links[self._tracing.decisive[self._links]]
        return dict(zip(self._tracing.item[links].tolist(), links.tolist(), strict=True))

    def _row(self, item_id: str) -> int:
        if item_id not in self._row_of:
            raise InputError(f"no item has the id {item_id!r}")
        return self._row_of[item_id]

    def _origins(self, *, against: bool) -> tuple[Origin, ...]:
        return tuple(map(self._listing.origin, self._listing.origins(against=against).each()))


def listing(claim: ClaimGrade) -> Listing:
    """The claim by row, for writing out. Unlike the claim's own attributes, this is not a public form."""
    return claim._listing


def remembered(claim: ClaimGrade, key: Hashable, work_out: Callable[[], Piece]) -> Piece:
    """A slow piece of a report, which a grade that is `made_to_keep` works out once."""
    memo = {} if claim._memo is None else claim._memo
    if key not in memo:
        memo[key] = work_out()
    piece: Piece = memo[key]
    return piece


def item_rows(claim: ClaimGrade, item_ids: Iterable[str]) -> list[int]:
    return [claim._row(item_id) for item_id in item_ids]


@dataclass(frozen=True, slots=True)
class Grade:
    """The result of `grade`: claims in alphabetical order, and what the reader should know of the input."""

    terms: Terms
    claims: tuple[ClaimGrade, ...]
    items: Items = field(repr=False)
    warnings: tuple[str, ...] = ()
    retracted: tuple[str, ...] = ()  # ids left out because the ledger has taken them back
    rings: RingSearch | None = None
    emptied: tuple[ClaimGrade, ...] = ()  # not among `claims`, as every item of theirs has been retracted
    gate: GateOutcome | None = field(default=None, compare=False)  # under the run's `min_paths`
    selection: Selection | None = None  # how `about` or `find_claims` chose the items
    read_as: tuple[ReadAs, ...] = field(default=(), compare=False)  # each way in which an input was read

    @property
    def rule(self) -> Rule:
        return self.terms.rule

    @property
    def meaning(self) -> Meaning | None:
        """What was compared for meaning; None where the rule has no `rewrite` link or it is ignored."""
        return self.terms.meaning

    def needed(self, min_paths: int | None) -> int | None:
        """What the gate asks of each claim, or None for no gate. Requiring provenance always sets one."""
        return (min_paths or MIN_ROOTS) if self.terms.require_provenance else min_paths

    def short_of(self, min_paths: int | None = None) -> tuple[ClaimGrade, ...]:
        """The claims with fewer paths than this or, where provenance is required, fewer roots.

        A claim whose items have all been retracted has none, so a retraction cannot pass a gate.
        """
        needed = self.needed(min_paths) or 0
        return tuple(claim for claim in (*self.claims, *self.emptied) if claim.gated < needed)


def gate(grade: Grade, min_paths: int | None) -> Gate[ClaimGrade]:
    """Whether every claim has `min_paths`. With no claims nothing was tested, which is not a pass."""
    needed, short = grade.needed(min_paths), grade.short_of(min_paths)
    if not grade.claims:
        return Gate("fail" if grade.retracted and needed else "untested", short)
    return Gate("fail" if short else None if needed is None else "pass", short)


def made_to_keep(grade: Grade) -> Grade:
    """The same grade for many views. It holds every link's evidence, so it can be sent to another process."""
    if not grade.claims:
        return grade
    tracing = grade.claims[0]._tracing
    reasons = list(tracing.reasons(np.arange(len(tracing.item)), map))
    tracing = replace(tracing, reasons=partial(_known_reasons, reasons))
    claims = (
        ClaimGrade(each.claim, each._rows, each._links, each._items, tracing, each._particulars, {})
        for each in grade.claims
    )
    return replace(grade, claims=tuple(claims))


def _known_reasons(reasons: Sequence[Reason], links: Ints, _: Mapper) -> Iterator[Reason]:
    return map(reasons.__getitem__, values(links))


def empty_claims(names: Sequence[str]) -> tuple[ClaimGrade, ...]:
    """Claims with no items, and so no paths."""
    rows, flags = np.empty(0, np.int64), np.empty(0, np.bool_)
    nothing = Tracing(rows, rows, flags, rows, rows, rows, flags, partial(_known_reasons, ()))
    return claim_grades(names, rows, Items.of([]), nothing)


def claim_grades(
    names: Sequence[str],
    group: Ints,
    items: Items,
    tracing: Tracing,
    particulars: Particulars = _NO_PARTICULARS,
) -> tuple[ClaimGrade, ...]:
    """Split a tracing by claim. `group` gives each row's index in `names`."""
    rows = tracing.order[np.argsort(group[tracing.order], kind="stable")]
    rank = np.empty_like(rows)
    rank[rows] = np.arange(len(rows))
    # By item, its decisive link first, then by kind and by the earlier item. One key sorts quickest.
    place = (2 * rank[tracing.item] + ~tracing.decisive) * len(KINDS) + tracing.kind
    links = np.argsort(place * len(rows) + rank[tracing.earlier], kind="stable")
    edges = np.arange(len(names) + 1)
    row_at = np.searchsorted(group[rows], edges).tolist()
    link_at = np.searchsorted(group[tracing.item[links]], edges).tolist()
    return tuple(
        ClaimGrade(
            name or None,
            rows[row_at[n] : row_at[n + 1]],
            links[link_at[n] : link_at[n + 1]],
            items,
            tracing,
            particulars,
        )
        for n, name in enumerate(names)
    )
