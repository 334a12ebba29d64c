"""Tells a table's own total and average rows from its evidence, by their labels and by arithmetic.

They are left out before the rule runs, while every column is still at hand, so a bundle does not hold them.
Their place in the table plays no part, since the order of rows never changes a grade.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from firsthand.columns import named_column, only
from firsthand.commands.grade.rule.quantities import Quantity, number_in
from firsthand.model import Items
from firsthand.statistics import robust

_SUMS = (
    r"(?:grand |sub-? ?)?total[es]?|sum|summe|gesamt|insgesamt|somme|suma|totaal|итого|всего|合計|合计|总计"
)
_MIDDLES = r"average|avg\.?|mean|median|overall|mittelwert|durchschnitt|moyenne|promedio|среднее|平均"
_WORDS = f"{_SUMS}|{_MIDDLES}"
_OF_A_MIDDLE = re.compile(_MIDDLES, re.IGNORECASE)
_LABEL = re.compile(rf"\W*(?:{_WORDS})\W*", re.IGNORECASE)
_IN_A_LABEL = re.compile(
    rf"(?<!\w)(?:{_WORDS})(?!\w)", re.IGNORECASE
)  # "Total cost", but also "Total Energy"
_LABEL_CHARACTERS = 40
_FEWEST_SUMMED = 3  # two figures often add up to a third by chance
_TELLING_DIGITS = 3  # and so do round ones


def without_totals(items: Items, column: str) -> tuple[Items, tuple[str, ...]]:
    """The items less the rows that sum up the others' figures in this column, and a warning if any go."""
    claims: dict[str, dict[int, float]] = defaultdict(dict)
    for row, value in enumerate(map(cache(number_in), named_column(items, column))):
        if value is not None:
            claims[items.claim[row]][row] = value
    table = _Table(items)
    everything = _Figures(
        [v for own in claims.values() for row, v in own.items() if row not in table.labelled]
    )
    gone: set[int] = set()
    for values in claims.values():
        plain = {row: value for row, value in values.items() if row not in table.labelled}
        labelled = values.keys() - plain.keys()
        # A total of several claims stands in none of them.
        others = _Figures(list(plain.values())) if plain and labelled else everything
        if others.count >= max(2, len(labelled)):
            gone.update(filter(table.holds_only_a_label, labelled))
            gone.update(row for row in labelled if table.sums_up(row, values[row], others))
        gone.update(_unlabelled_sums(items, plain))
    if not gone:
        return items, ()
    warning = (
        f"{_named(items, gone)}: left out as the table's total or average; "
        "if it is evidence, give it a text or an address"
    )
    return only(items, [row for row in range(len(items)) if row not in gone]), (warning,)


class _Table:
    """`labelled` has the rows with a word like "total" in a short cell, and no other author or text."""

    def __init__(self, items: Items) -> None:
        spoken = (items.author, items.content, items.url)
        self._names = (items.id, items.claim)
        self._columns = (*spoken, items.title, items.publisher, *items.extra.values())
        marked = {row for row, claim in enumerate(items.claim) if _is_label(claim)}
        for column in (items.id, *self._columns):
            labels = set(filter(_has_label, set(column)))
            marked.update(row for row, cell in enumerate(column if labels else ()) if cell in labels)
        self.labelled = {
            row for row in marked if all(not column[row] or _has_label(column[row]) for column in spoken)
        }

    def holds_only_a_label(self, row: int) -> bool:
        cells, names = [column[row] for column in self._columns], [column[row] for column in self._names]
        worded = [cell for cell in cells if cell not in names and any(map(str.isalpha, cell))]
        return any(map(_is_label, (*names, *worded))) and all(
            _is_label(cell) or number_in(cell) is not None for cell in worded
        )

    def sums_up(self, row: int, value: float, others: "_Figures") -> bool:
        """Whether the figure is what its label says, rounded to as many decimals as it has."""
        labels = filter(_has_label, (column[row] for column in (*self._names, *self._columns)))
        expected = others.middles if any(map(_OF_A_MIDDLE.search, labels)) else (others.total,)
        slack = 0.501 * 10.0 ** min(0, int(_decimal(value).as_tuple().exponent))
        return any(each is not None and abs(each - value) <= slack for each in expected)


class _Figures:
    def __init__(self, values: Sequence[float]) -> None:
        self.count, self.total = len(values), sum(values)
        self.middles = (robust.mean(values), robust.median(values)) if values else ()


def _unlabelled_sums(items: Items, values: dict[int, float]) -> list[int]:
    """A sum under a label in any language, or none: too exact for chance, or the one row with no author."""
    rows = [row for row in _sums(values) if not (items.content[row] or items.url[row])]
    nameless = [row for row in values if not items.author[row]] if rows else []
    return [
        row
        for row in rows
        if nameless == [row] or len(_decimal(values[row]).as_tuple().digits) >= _TELLING_DIGITS
    ]


def total_warnings(items: Items, figures: Sequence[Quantity | None]) -> list[str]:
    """Of the rows that are graded, those that may still be a total: an author may be called Total."""
    claims: dict[str, dict[int, float]] = defaultdict(dict)
    for row, figure in enumerate(figures):
        if figure:
            claims[items.claim[row]][row] = figure.value
    texts = (items.author, items.title, items.content, items.url, items.publisher)
    suspects: set[int] = set()
    for values in claims.values():
        suspects.update(
            row for row in values if any(_is_label(c[row]) for c in (items.id, items.claim, *texts))
        )
        suspects.update(row for row in _sums(values) if not any(column[row] for column in texts))
    if not suspects:
        return []
    return [
        f"{_named(items, suspects)}: looks like a table's total or average, and was counted as evidence; "
        "if it is one, remove or retract it"
    ]


def _sums(values: dict[int, float]) -> list[int]:
    """The rows whose figure is the sum of the others."""
    if sum(map(bool, values.values())) <= _FEWEST_SUMMED or not (half := sum(values.values()) / 2):
        return []
    return [row for row, value in values.items() if math.isclose(value, half)]


def _is_label(cell: str) -> bool:
    return len(cell) <= _LABEL_CHARACTERS and bool(_LABEL.fullmatch(cell))


def _has_label(cell: str) -> bool:
    return len(cell) <= _LABEL_CHARACTERS and bool(_IN_A_LABEL.search(cell))


def _decimal(value: float) -> Decimal:
    return Decimal(repr(value)).normalize()


def _named(items: Items, rows: set[int]) -> str:
    more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
    return f"item {min(items.id[row] for row in rows)!r}{more}"
