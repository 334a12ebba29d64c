"""One key for a work that some item gives under two, such as a DOI and a PMID, or a name and an address.

Nothing is looked up. What an item says holds on its own side of its own claim, so a claim is graded the same
alone as among others. It holds for earlier items too: two names of one work were never two origins.
"""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from firsthand.commands.grade.rule.compared_text import texts_of
from firsthand.commands.grade.rule.declared import Entries, Sources
from firsthand.commands.grade.rule.tracing import Ints
from firsthand.model import Items
from firsthand.sources.identifiers import is_scholarly
from firsthand.sources.scanning import same_works

_Side = TypeVar("_Side", bound=Hashable)


def one_key_each(texts: Iterable[tuple[_Side, str]]) -> dict[tuple[_Side, str], str]:
    """By side and key, the key that takes its place: an identifier before an address, and a name last."""
    better: dict[tuple[_Side, str], str] = {}

    def best(side: _Side, key: str) -> str:
        passed = []
        while (side, key) in better:
            passed.append((side, key))
            key = better[side, key]
        better.update(dict.fromkeys(passed, key))
        return key

    for side, text in dict.fromkeys(texts):
        for pair in same_works(text):
            kept, *others = sorted({best(side, key) for key in pair}, key=_preference)
            better.update({(side, key): kept for key in others})
    return {(side, key): best(side, key) for side, key in list(better)}


def _preference(key: str) -> tuple[bool, bool, str]:
    return key.startswith("name:"), not is_scholarly(key), key


def with_one_key_each(sources: Sources, items: Items, side: Ints) -> Sources:
    """Only a text that cites several works, and one of them by name or identifier, is read again."""
    works = sources.named.works
    several = works.where(np.bincount(works.rows)[works.rows] > 1)
    codes = np.unique(several.codes)
    may_pair = [key.startswith("name:") or is_scholarly(key) for key in several.keys(codes)]
    rows = np.unique(several.rows[np.isin(several.codes, codes[may_pair])]).tolist()
    if not (same := one_key_each(zip(side[rows].tolist(), texts_of(items, rows), strict=True))):
        return sources
    replaced = {key for _, key in same}
    changed = Entries.of(
        (row, same.get((int(side[row]), key), key)) for row, key in works.where_key(replaced.__contains__)
    )
    works = (works.where_key(lambda key: key not in replaced) + changed).sorted()
    own = {row: same.get((int(side[row]), key), key) for row, key in sources.own.items()}
    return Sources(own, replace(sources.named, works=works))
