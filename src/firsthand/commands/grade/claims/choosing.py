"""Puts a pile's items under claims. They then carry their claim and stance, so a replay needs no model."""

from dataclasses import replace
from typing import Literal

from firsthand.columns import only, regrouped
from firsthand.commands.grade.claims.about import find_about
from firsthand.commands.grade.claims.finding import find_claims
from firsthand.commands.grade.claims.pile import Pile
from firsthand.commands.grade.claims.selection import (
    ABOUT_BUDGET,
    FIND_BUDGET,
    Budget,
    Found,
    Models,
    Placed,
    Selection,
)
from firsthand.commands.grade.claims.stance import find_sides
from firsthand.model import Items, Progress, Stance, early_warning, no_progress

_STANCES: dict[Stance, Literal["for", "against", "unknown"]] = {
    Stance.FOR: "for",
    Stance.AGAINST: "against",
    Stance.NEUTRAL: "unknown",
}


def choose_items(
    items: Items,
    about: str | None,
    models: Models,
    progress: Progress = no_progress,
    budget: Budget | None = None,
) -> tuple[Items, Selection]:
    """The items on the claim `about` or, if that is None, on any claim that is going round."""
    budget = budget or (FIND_BUDGET if about is None else ABOUT_BUDGET)
    progress("finding the items on each claim", 0, None)
    pile = Pile(items)
    if about is None:
        found = find_claims(pile, items, models, budget.meaning)
    else:
        found = find_about(pile, about, models, budget.meaning)
    early = _limits(found, [], None, budget)
    for limit in early:
        progress(early_warning(limit), 0, None)
    progress("reading which side each takes", 0, None)
    sides, unavailable = find_sides(pile, found.claims, models, budget.stance)
    claim_of = {text: claim for claim, texts in found.claims.items() for text in texts}
    rows = [row for row, text in enumerate(pile.text_of.tolist()) if text in claim_of]
    texts = pile.text_of[rows].tolist()
    chosen = regrouped(only(items, rows), [claim_of[text] for text in texts])
    chosen = replace(chosen, stance=[sides[text].stance for text in texts])
    placed = [
        Placed(item, claim, _STANCES[sides[text].stance], sides[text].how, sides[text].passage)
        for claim, item, text in sorted(zip(chosen.claim, chosen.id, texts, strict=True))
    ]
    limits = _limits(found, placed, unavailable, budget)
    for limit in limits[len(early) :]:
        progress(early_warning(limit), 0, None)
    return chosen, Selection(about, len(items), len(items) - len(rows), budget, limits, tuple(placed))


def _limits(found: Found, placed: list[Placed], unavailable: str | None, budget: Budget) -> tuple[str, ...]:
    limits = []
    if found.unavailable:
        limits.append(
            f"items were found by words alone, so rewordings and translations are missed: {found.unavailable}"
        )
    if found.not_read:
        limits.append(
            f"the budget of {budget.meaning:,} passages for meaning was reached; "
            f"texts compared by words alone: {found.not_read:,}"
        )
    if unavailable:
        limits.append(f"a stance that takes a model to read is unknown, and adds no path: {unavailable}")
    if unread := sum(each.how == "past-budget" for each in placed):
        limits.append(
            f"the budget of {budget.stance:,} passages for stance was reached; "
            f"items left unknown, which add no path: {unread:,}"
        )
    return tuple(limits)
