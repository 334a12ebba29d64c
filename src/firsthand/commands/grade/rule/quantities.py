"""Figures as people type them. One that could be read in two ways is refused, never guessed.

`1,200` is 1200 and `1.200` is 1.2, unless another figure has a decimal comma. A bare number takes its claim's
unit, except beside `5m` (metres or millions) or, if it is at most 1, beside a percentage.
"""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from firsthand.errors import InputError
from firsthand.model import Items
from firsthand.text.number_words import CURRENCY_SIGNS, SCALES, either
from firsthand.text.numbers import digit_readings
from firsthand.text.words import MARKS

_MAX_CHARACTERS = 400
_BLANKS = {"", "-", "--", "?", "n/a", "#n/a", "na", "nan", "none", "null", "unknown"}
_PLAIN = str.maketrans("\u2212\u2013\u2014\u2019", "---'")
_V1_MONEY = r"[a-z]{0,2}[$€£¥₹₩₽]|usd|eur|gbp|jpy|chf|cad|aud|inr|cny"
_V1_POWERS = {"k": 3, "thousand": 3, "million": 6, "mn": 6, "billion": 9, "bn": 9, "trillion": 12, "tn": 12}
_MONEY_POWERS = {"m": 6, "b": 9, "t": 12}  # without a currency these may be metres, bytes and tonnes
_SAME_UNIT = {
    **dict.fromkeys(("percent", "per cent", "pct"), "%"),
    **dict.fromkeys(("usd", "us$", "dollars"), "$"),
    **dict.fromkeys(("eur", "euro", "euros"), "€"),
    "gbp": "£",
}


@dataclass(frozen=True, slots=True)
class _Notation:
    """What a version of the rule accepts in a cell."""

    money: str
    powers: dict[str, int]
    figure: re.Pattern[str]
    unit: re.Pattern[str]


def _notation(money: str, powers: dict[str, int], points: str = "", letters: str = "") -> _Notation:
    figure = (
        r"(?:(?:[~≈]|about|approx\.?|approximately|around|roughly) ?)?"
        rf"(?P<sign>[-+]?) ?(?P<money>{money})? ?(?P<inner>[-+]?)"
        rf"(?P<digits>[.,]?\d+(?:[.,' {points}]\d+)*)(?:e(?P<power>[-+]?\d{{1,3}}))? ?(?P<rest>.*)"
    )
    unit = rf"(?:[%‰°$€£¥₹₩₽]|[^\W\d_])(?:[%°$€£/ .{letters}]|[^\W\d_]|(?<=[a-z])[23])*"
    return _Notation(money, powers, re.compile(figure), re.compile(unit))


_POWERS = {
    word: round(math.log10(size))
    for word, size in SCALES.items()
    if math.log10(size).is_integer() and word not in _MONEY_POWERS
}
_NOTATIONS = {
    1: _notation(_V1_MONEY, _V1_POWERS),
    2: _notation(f"{_V1_MONEY}|{either(CURRENCY_SIGNS)}", _POWERS, "·٫٬", MARKS),
}


@dataclass(frozen=True, slots=True)
class Quantity:
    value: float
    unit: str
    point: str  # the decimal mark that its spelling shows: "." or ",", "?" if either fits, else ""


def read_quantities(
    items: Items, cells: Sequence[str], reading: int = 2
) -> tuple[list[Quantity | None], list[str]]:
    """Each item's figure, None where it gives none, and warnings. A claim's figures share one unit."""
    read: dict[str, Quantity | None] = {}
    for row, cell in enumerate(cells):
        if cell not in read:
            try:
                read[cell] = _parse(cell, _NOTATIONS[reading])
            except ValueError:
                hint = "Give one number, such as 12%, $1,200 or -3.5, or leave the cell empty."
                raise InputError(f"{_place(items, cells, row)} is not a figure", hint=hint) from None
    found = [read[cell] for cell in cells]
    points = {figure.point: row for row, figure in reversed(list(enumerate(found))) if figure}
    if "?" in points and "," in points:
        raise InputError(
            f"{_place(items, cells, points['?'])} is ambiguous, as {_place(items, cells, points[','])} "
            "has a decimal comma",
            hint="Write it with no thousands separator, or with other than three decimals.",
        )
    return found, _check_units(items, cells, found)


def number_in(cell: str) -> float | None:
    """A cell's figure without its unit; None if it holds anything else."""
    try:
        found = _parse(cell, _NOTATIONS[2])
    except ValueError:
        return None
    return found.value if found else None


def _check_units(items: Items, cells: Sequence[str], found: Sequence[Quantity | None]) -> list[str]:
    claims: dict[str, dict[str, int]] = defaultdict(dict)
    fractions: dict[str, int] = {}
    for row, figure in enumerate(found):
        if figure:
            claims[items.claim[row]].setdefault(figure.unit, row)
            if not figure.unit and 0 < abs(figure.value) <= 1:
                fractions.setdefault(items.claim[row], row)
    bare = []
    for claim, units in claims.items():
        rows = [row for unit, row in units.items() if unit]
        if "%" in units and claim in fractions:  # 0.12 may be 12% or 0.12%
            rows.append(fractions[claim])
        elif "" in units and units.keys() & _MONEY_POWERS.keys():
            rows.append(units[""])
        if len(rows) > 1:
            raise InputError(
                f"mixed units in one claim: {' and '.join(_place(items, cells, row) for row in rows[:2])}",
                hint="Give all of a claim's figures in one unit.",
            )
        if rows and "" in units:
            bare.append(f"{_place(items, cells, units[''])} has no unit")
    return [
        f"{first}; figures without one were read in the unit of their claim's others" for first in bare[:1]
    ]


def _place(items: Items, cells: Sequence[str], row: int) -> str:
    return f"{cells[row][:60]!r} (item {items.id[row]!r})"


def _parse(cell: str, notation: _Notation) -> Quantity | None:
    if len(cell) > _MAX_CHARACTERS or re.search(r"\d[²³¹⁰-⁹½¼¾]", cell):
        raise ValueError
    text = " ".join(unicodedata.normalize("NFKC", cell).translate(_PLAIN).lower().split())
    if text in _BLANKS:
        return None
    if not (match := notation.figure.fullmatch(text)) or (match["sign"] and match["inner"]):
        raise ValueError
    power, unit = _scale_and_unit(match["money"] or "", match["rest"], notation)
    digits, point = _digits(match["digits"])
    value = float(f"{match['sign']}{match['inner']}{digits}e{power + int(match['power'] or 0)}")
    if not math.isfinite(value):
        raise ValueError
    return Quantity(value + 0.0, unit, "." if point == "?" and match["money"] in ("$", "£") else point)


def _scale_and_unit(money: str, rest: str, notation: _Notation) -> tuple[int, str]:
    if rest and not notation.unit.fullmatch(rest):
        raise ValueError
    word, _, after = rest.partition(" ")
    is_money = money or re.fullmatch(notation.money, _SAME_UNIT.get(after, after))
    power = notation.powers.get(word) or (_MONEY_POWERS.get(word, 0) if is_money else 0)
    units = (_SAME_UNIT.get(part, part) for part in (money, after if power else rest) if part)
    return power, " ".join(dict.fromkeys(units))


def _digits(typed: str) -> tuple[str, str]:
    """The number as Python spells it, and the decimal mark that it shows."""
    readings = digit_readings(typed)
    if not readings:
        raise ValueError
    if len(readings) == 1:
        point, digits = readings.popitem()
        return digits, point
    return readings["."], "" if readings["."] == readings[","] else "?"
