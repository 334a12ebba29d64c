"""Tells the name of an event, as `(Tokyo 2020)`, from an author and a year. The cues are English.

Both are written alike, and many places are surnames too. So a place is not enough: its passage must also
speak of an event. What nothing shows to be an event stays a citation, since a lost one would pass unseen.
"""

import re
from collections.abc import Iterator, Set
from functools import cache
from importlib.resources import files

from firsthand.commands.check.citations.addresses import NAMES, YEAR

_EVENT = (
    r"(?:olympi|paralympi)\w+|games|(?:world|davis|asian) cup|championships?|tournament|marathon|expo|euros?"
    r"|eurovision|summit|festival|biennale|cop ?\d+"
)
_IS_EVENT = re.compile(rf"(?:.* )?(?:{_EVENT})", re.I)
_OF_EVENTS = re.compile(
    rf"\b(?!euros?\b)(?:{_EVENT}|conference|medal\w*|athletes?"
    r"|host(?:ed| city)|(?:won|took) (?:gold|silver|bronze))\b",
    re.I,
)
_ATTENDED = re.compile(rf"\b(?:[Aa]t|[Dd]uring|[Aa]head of|hosted) (?:the )?({NAMES} {YEAR})\b")
_VISITED = re.compile(rf"\b[Ii]n ({NAMES})\b(?!['’]|,? ?[(\[]?\d| et al)")
_HOSTS_WITH_NO_ZONE = "Beijing Rio Sochi PyeongChang Pyeongchang Barcelona Atlanta Turin Milan Glasgow Kyoto"


def shown_names(text: str) -> Iterator[str]:
    """The events that running text names, as in "at Nagano 1998", and the places, as in "in Nagano"."""
    for pattern in (_ATTENDED, _VISITED):
        yield from (found[1] for found in pattern.finditer(text))


def is_event(written: str, passage: str, shown: Set[str]) -> bool:
    """`written` is what the brackets hold, and `shown` has the `shown_names` of the whole report."""
    name, _, year = written.rpartition(" ")
    if "," in name or not year.isdecimal():
        return False
    if written in shown or _IS_EVENT.fullmatch(name):
        return True
    return _OF_EVENTS.search(passage) is not None and (name in shown or name in _places())


@cache
def _places() -> frozenset[str]:
    """The countries and cities of the time zone database, less Antarctic stations, which bear surnames."""

    def rows(table: str) -> list[list[str]]:
        lines = (files("tzdata") / "zoneinfo" / table).read_text(encoding="utf-8").splitlines()
        return [line.split("\t") for line in lines if not line.startswith(("#", "AQ"))]

    countries = (row[1] for row in rows("iso3166.tab"))
    cities = (row[2].rpartition("/")[2].replace("_", " ") for row in rows("zone.tab"))
    return frozenset((*countries, *cities, *_HOSTS_WITH_NO_ZONE.split()))
