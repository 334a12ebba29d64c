"""What a report shows of a grade. Of a large one it takes the largest origins, and counts what it leaves."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from firsthand.commands.grade.report import wording
from firsthand.commands.grade.report.wording import named_origin, shown_and_unsourced
from firsthand.commands.grade.result import (
    ClaimGrade,
    Grade,
    Groups,
    Listing,
    item_rows,
    listing,
    why_unknown,
)
from firsthand.model import Flag, Item, Link, Origin
from firsthand.render.basis import basis_phrase, credit_chain
from firsthand.render.text import counted


@dataclass(frozen=True, slots=True)
class Limits:
    """The most to show of one claim; None is all. `others` bounds the unknown items and the boilerplate."""

    origins: int | None = None
    echoes: int | None = None
    others: int | None = None


@dataclass(frozen=True, slots=True)
class Member:
    """An item with its links, the decisive one first."""

    item: Item
    links: Sequence[Link]

    @property
    def flags(self) -> list[Flag]:
        return list(dict.fromkeys(flag for link in self.links for flag in link.flags))


@dataclass(frozen=True, slots=True)
class ShownOrigin:
    first: Member
    echoes: list[Member]
    all_echoes: int
    origin: Origin  # for its basis; it lists no echoes
    name: str

    @property
    def basis(self) -> str:
        return basis_phrase(self.origin)

    @property
    def title(self) -> str:
        """Its name and basis or, under a rule that asks for none, its first item."""
        return f"{self.name} · {self.basis}" if self.basis else wording.byline(self.first.item)

    @property
    def chain(self) -> list[str]:
        return credit_chain(self.origin, counted(self.all_echoes + 1, "item"))

    @property
    def left_out(self) -> int:
        return self.all_echoes - len(self.echoes)


@dataclass(frozen=True, slots=True)
class Side:
    """The origins for a claim or against it, or the unsourced groups on one of those sides."""

    shown: list[ShownOrigin]
    rest: list[int]  # the size of each origin left out
    noun: str = "origin"

    @property
    def count(self) -> int:
        return len(self.shown) + len(self.rest)

    @property
    def items(self) -> int:
        return sum(origin.all_echoes + 1 for origin in self.shown) + sum(self.rest)

    @property
    def rest_sentence(self) -> str:
        alone, echoes = self.rest.count(1), sum(self.rest) - len(self.rest)
        detail = f" ({alone:,} with none)" if echoes and alone else ""
        return f"{counted(len(self.rest), f'more {self.noun}')} with {wording.echoes(echoes)}{detail}"


@dataclass(frozen=True, slots=True)
class Outline:
    claim: ClaimGrade
    origins: Side
    unsourced: Side
    against: Side
    unsourced_against: Side
    unknown: list[tuple[Item, str]]  # each with the reason
    boilerplate: Sequence[str]

    @property
    def unsourced_heading(self) -> str:
        counts = "not counted as paths" if self.claim.shown else "together counted as 1 path"
        return f"No source named: {_in_groups(self.unsourced)}, {counts}"

    @property
    def unsourced_against_heading(self) -> str:
        return f"Against the claim, with no source named: {_in_groups(self.unsourced_against)}"

    @property
    def more_unknown(self) -> int:
        return len(self.claim.unknown) - len(self.unknown)

    @property
    def more_boilerplate(self) -> int:
        return len(self.claim.boilerplate) - len(self.boilerplate)

    @property
    def is_whole(self) -> bool:
        sides = (self.origins, self.unsourced, self.against, self.unsourced_against)
        cut = any(side.rest or any(origin.left_out for origin in side.shown) for side in sides)
        return not (cut or self.more_unknown or self.more_boilerplate)


def _in_groups(side: Side) -> str:
    return counted(side.items, "item") + (f" in {counted(side.count, 'group')}" if side.items > 1 else "")


def outline(claim: ClaimGrade, limits: Limits) -> Outline:
    """One claim's origins, largest first, then earliest. Only the links of items shown are put into words."""
    found = listing(claim)
    return Outline(
        claim,
        *_sides(found, limits, against=False),
        *_sides(found, limits, against=True),
        [(item, why_unknown(item)) for item in found.fetched(found.unknown()[: limits.others])],
        claim.boilerplate[: limits.others],
    )


def weakest_first(claims: Iterable[ClaimGrade]) -> list[ClaimGrade]:
    """Fewest paths (or required roots) first; among equals, the claim that most items repeat."""
    return sorted(claims, key=lambda claim: (claim.gated, claim.paths, claim.shown, -claim.items))


def ranked(grade: Grade) -> list[ClaimGrade]:
    """The weakest first or, of claims that were found in a pile, those with most echoes per path."""
    claims = weakest_first(grade.claims)
    return claims if grade.selection is None else sorted(claims, key=_echoes_a_path, reverse=True)


def _echoes_a_path(claim: ClaimGrade) -> float:
    """An item of unknown stance still shows that the claim is going round."""
    against = sum(len(origin.members) for origin in claim.against)
    return (claim.items - against - claim.paths) / max(claim.paths, 1)


def members(claim: ClaimGrade, item_ids: Sequence[str]) -> dict[str, Member]:
    """These items with their links, by id."""
    return dict(zip(item_ids, _members(listing(claim), item_rows(claim, item_ids)), strict=True))


def _members(claim: Listing, rows: Sequence[int]) -> list[Member]:
    links = defaultdict(list)
    for link in claim.links_of(rows) if rows else ():
        links[link.item].append(link)
    return [Member(item, links.get(item.id, ())) for item in claim.fetched(rows)]


def _sides(claim: Listing, limits: Limits, *, against: bool) -> tuple[Side, Side]:
    shown, unsourced = shown_and_unsourced(claim, against=against)
    return _side(claim, shown, limits, "origin"), _side(claim, unsourced, limits, "group")


def _side(claim: Listing, ranked: Groups, limits: Limits, noun: str) -> Side:
    sizes = ranked.sizes.tolist()
    chosen = [[rows[0], *rows[1:][: limits.echoes]] for rows in ranked.each(limits.origins)]
    found = iter(_members(claim, [row for rows in chosen for row in rows]))
    shown = [
        ShownOrigin(next(found), [next(found) for _ in rows[1:]], size - 1, *named_origin(claim, rows[0]))
        for rows, size in zip(chosen, sizes, strict=False)
    ]
    return Side(shown, sizes[len(shown) :], noun)
