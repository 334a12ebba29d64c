"""One item's chain of links back to its origin, as text or JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from firsthand.commands.grade.report import wording
from firsthand.commands.grade.report.data import link_records, origin_data, path_counts, preamble
from firsthand.commands.grade.report.outline import (
    Member,
    members,
)
from firsthand.commands.grade.report.text import basis_lines, link_lines, quotation
from firsthand.commands.grade.report.wording import named_origin
from firsthand.commands.grade.result import ClaimGrade, Grade, item_rows, listing
from firsthand.errors import InputError
from firsthand.model import Origin
from firsthand.render.basis import basis_phrase, credit_chain
from firsthand.render.json_text import json_text
from firsthand.render.text import Screen, Tone, counted, one_line

_ECHOES_NAMED = 10


@dataclass(frozen=True, slots=True)
class _Place:
    claim: ClaimGrade
    steps: list[Member]  # from the item back to its origin
    origin: Origin | None
    side: str | None

    @property
    def role(self) -> str:
        return "unknown" if self.origin is None else "echo" if len(self.steps) > 1 else "origin"

    @property
    def reason(self) -> str | None:
        return self.claim.why_unknown(self.steps[0].item.id) if self.origin is None else None


def explanation_text(grade: Grade, item_id: str, screen: Screen) -> Iterator[str]:
    """Raises `InputError` at once, before any text, if no item has this id."""
    places = _places(grade, item_id)
    return iter(["\n".join("".join(_lines(place, screen)) for place in places)])


def explanation_json(grade: Grade, item_id: str, *, min_paths: int | None = None) -> Iterator[str]:
    """Raises `InputError` at once, before any text, if no item has this id."""
    claims = map(_data, _places(grade, item_id))
    return json_text({**preamble(grade, min_paths), "item": item_id, "claims": claims})


def _places(grade: Grade, item_id: str) -> list[_Place]:
    places = [_place(claim, item_id) for claim in grade.claims if item_id in claim]
    if not places and grade.selection and grade.selection.apart:
        raise InputError(
            f"no graded item has the id {item_id!r}",
            hint=f"{grade.selection.apart:,} of the {grade.selection.items:,} items were not found to be on "
            "a claim, and it may be one of them. To grade it, give it the claim in a column named claim.",
        )
    if not places:
        raise InputError(
            f"no item has the id {item_id!r}",
            hint="An id is from the id column, or else the row's number from 1. --format csv lists them.",
        )
    return places


def _place(claim: ClaimGrade, item_id: str) -> _Place:
    path = [item_id, *(link.earlier for link in claim.chain(item_id))]
    steps = list(members(claim, path).values())
    for side, origins in (("for", claim.origins), ("against", claim.against)):
        for origin in origins:
            if origin.first == path[-1]:
                return _Place(claim, steps, origin, side)
    return _Place(claim, steps, None, None)


def _data(place: _Place) -> dict[str, Any]:
    links = [link for step in place.steps for link in step.links]
    return {
        "claim": place.claim.claim,
        **path_counts(place.claim),
        "role": place.role,
        "side": place.side,
        "reason": place.reason,
        "origin": place.origin and origin_data(place.origin),
        "chain": link_records(link for link in links if link.decisive),
        "other_links": link_records(link for link in links if not link.decisive),
    }


def _verdict(place: _Place) -> str:
    item_id = place.steps[0].item.id
    if place.origin is None:
        return f"{item_id} could not be judged: {place.reason}. It is not counted as a path."
    against = " It is against the claim, and not counted as a path." if place.side == "against" else ""
    if place.role == "origin" and not place.origin.shown:
        return (
            f"{item_id} is no shown origin: it has no link to an earlier item, but names no source.{against}"
        )
    if place.role == "origin" and place.origin.basis:
        return f"{item_id} stands for an origin: no link to an earlier item was found.{against}"
    if place.role == "origin":
        return f"{item_id} is an origin: no link to an earlier item was found.{against}"
    distance = counted(len(place.steps) - 1, "link")
    return f"{item_id} is an echo of {place.origin.first}, {distance} away.{against}"


def _basis(claim: ClaimGrade, origin: Origin, screen: Screen) -> Iterator[str]:
    if not origin.shown:
        yield "\n" + screen.line("The group names no source. Such groups add no path to the origins shown.")
        yield screen.line(wording.HOW_TO_DECLARE, Tone.QUIET)
    elif origin.basis:
        _, name = named_origin(listing(claim), item_rows(claim, [origin.first])[0])
        yield "\n" + screen.line(f"Origin: {name} · {basis_phrase(origin)}", Tone.STRONG)
        yield from basis_lines(origin, credit_chain(origin, counted(len(origin.members), "item")), screen)


def _lines(place: _Place, screen: Screen) -> Iterator[str]:
    yield screen.line(_verdict(place), Tone.STRONG)
    if place.claim.claim:
        yield screen.line(f"Claim: {one_line(place.claim.claim, 500)}")
    yield "\n"
    for step in place.steps:
        last = step is place.steps[-1]
        rail = "  " if last else "│ "
        yield screen.line(wording.byline(step.item), Tone.STRONG, lead="● " if last else "○ ", hang=rail)
        yield quotation(wording.opening(step.item), screen, rail)
        yield from link_lines(step.links, screen, rail)
        yield "" if last else "↓\n"
    if place.origin:
        echoes = place.origin.members[1:]
        named = ", ".join(echoes[:_ECHOES_NAMED]) + (", …" if echoes[_ECHOES_NAMED:] else "")
        first = "The item that stands for it" if place.origin.basis else "The origin"
        yield screen.line(f"{first}, with {wording.echoes(len(echoes))}{named and ': '}{named}", lead="  ")
        yield from _basis(place.claim, place.origin, screen)
    if place.role == "origin":
        yield "\n" + screen.line(wording.CAUTION, Tone.QUIET)
