"""Choosing and regrouping items by their columns, wherever they were read from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from firsthand.errors import InputError
from firsthand.model import Item, Items
from firsthand.parallel.work import Spread

OWN_CLAIM = "claim"
"""The column of `Items.extra` that keeps an item's own claim when another column groups the items."""

_SPACING = re.compile(r"[\W_]+")


def folded(text: str) -> str:
    return " ".join(text.casefold().split())


def one_spelling(claims: Sequence[str]) -> list[str]:
    """Claims that differ only in case or white space take their commonest spelling; ties go by alphabet."""
    uses = Counter(claims)
    chosen: dict[str, str] = {}
    spelling = {}
    for claim in sorted(uses, key=lambda claim: (-uses[claim], len(claim), claim)):
        spelling[claim] = chosen.setdefault(folded(claim), claim)
    return [spelling[claim] for claim in claims]


def spellings(items: Items, names: Iterable[str]) -> list[str]:
    """The extra columns that have one of these names, in any case or spacing; best first."""
    plain = {column: _SPACING.sub("", column.casefold()) or column for column in sorted(items.extra)}
    wanted = dict.fromkeys(_SPACING.sub("", name.casefold()) or name for name in names)
    return [column for name in wanted for column in plain if plain[column] == name]


def merged(items: Items, columns: Sequence[str]) -> Sequence[str]:
    """Each row's first cell that is not blank among these extra columns."""
    if len(columns) <= 1:
        return items.extra[columns[0]] if columns else [""] * len(items)
    return [next(filter(None, cells), "") for cells in zip(*(items.extra[c] for c in columns), strict=True)]


def named_column(items: Items, name: str) -> Sequence[str]:
    """The column that a user means: an extra one, or else a field."""
    if name in items.extra:
        others = [c for c in spellings(items, [name]) if c != name]
        return merged(items, [name, *others])
    if found := spellings(items, [name]):
        return merged(items, found)
    if folded(name) in Item.__slots__:
        return ["" if cell is None else str(cell).strip() for cell in getattr(items, folded(name))]
    if not len(items):
        return []
    raise InputError(
        f"the items have no column {name!r}",
        hint=f"They have: {', '.join(map(repr, [*Item.__slots__, *items.extra][:40]))}.",
    )


def only(items: Items, rows: Sequence[int]) -> Items:
    """These rows, given in rising order."""
    if len(rows) == len(items):
        return items

    def kept(cells: Sequence[Any]) -> Sequence[Any]:
        return cells.only(rows) if isinstance(cells, Spread) else [cells[row] for row in rows]

    fields = {name: kept(getattr(items, name)) for name in Item.__slots__}
    return Items(**fields, extra={name: kept(cells) for name, cells in items.extra.items()})


def regrouped(items: Items, groups: Sequence[str]) -> Items:
    """The items under other claims. An id that two rows of one group have gets `#2`, `#3` and so on."""
    spelling = {folded(group): group for group in sorted(set(groups), reverse=True)}
    claims = [spelling[folded(group)] for group in groups]
    taken = set(zip(claims, items.id, strict=True))
    last: dict[tuple[str, str], int] = {}
    ids = []
    for claim, given in zip(claims, items.id, strict=True):
        name, number = given, last.get((claim, given), 0) + 1
        while number > 1 and (claim, name := f"{given}#{number}") in taken:
            number += 1
        last[claim, given] = number
        ids.append(name)
    return replace(items, id=ids, claim=claims, extra={OWN_CLAIM: items.claim, **items.extra})


BASIS, SOURCE, ROOT = "basis", "basis_source", "root_authority"


ROOT_COLUMNS = (ROOT, f"provenance.{ROOT}", "provenance.root", "provenance.authority")


_REPOST = re.compile(r"(?:credited|unsourced): repost of (.+?)(?: at (\d{4}-[\d:T-]{14}\+00:00))?", re.S)


class Repost(NamedTuple):
    """Whose post an item repeats, and when that was written. It is kept in the item's `basis` cell."""

    account: str
    time: float | None = None

    def __str__(self) -> str:
        if self.time is None:
            return f"repost of {self.account}"
        return f"repost of {self.account} at {datetime.fromtimestamp(int(self.time), UTC).isoformat()}"


def repost_in(cell: str) -> Repost | None:
    """The repost that a `basis` cell declares, if it declares one."""
    if not (found := _REPOST.fullmatch(cell)):
        return None
    account = " ".join(found[1].split())
    with suppress(ValueError):
        return Repost(account, datetime.fromisoformat(found[2] or "").timestamp())
    return Repost(account)
