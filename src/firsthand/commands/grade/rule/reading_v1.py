"""How version 1 of the `origins` rule reads numbers and negation. Stored bundles depend on every detail.

Nothing else may use this module: later versions, `check` and `falsify` read through `firsthand.text`.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import filterfalse, pairwise

_NEGATION = r"\b(?:not|no|never|cannot|neither|nor|without|nicht|kein\w{0,2}|pas|não|не)\b|n['’]t\b|[不没未]"
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_UNITS = {w: n for n, w in enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen".split())}
_TENS = {
    w: 10 * n
    for n, w in enumerate(("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), 2)
}
_COUNTS = _UNITS | _TENS
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "mln": 1e6, "b": 1e9, "bn": 1e9, "bln": 1e9, "tn": 1e12}
# A fraction is read as a percentage, so that "half" is "50%".
_FRACTIONS = {"half": 50, "third": 100 / 3, "quarter": 25, "fifth": 20, "tenth": 10}
_FACTORS = _SCALES | _SHORT_SCALES | _FRACTIONS
_SCALE, _UNIT, _PART = "|".join(_SCALES), "|".join(_UNITS), "|".join(_FRACTIONS)
_NUMBER = (
    r"(?:(?:(?<![^\s(])[-+−][$€£]?)?\d+(?:[.,]\d+)*"
    rf"(?:(?:[kmb]| ?(?:ml?n|bl?n|tn))\b)?"
    rf"|\b(?:(?:an?|one|two|three|four|nine)[ -](?:{_PART})s?|half(?: a(?= (?:{_SCALE})))?|a (?:{_SCALE})"
    rf"|(?:{'|'.join(_TENS)})(?:[ -](?:{_UNIT}))?|{_UNIT})\b)(?:[ -](?:{_SCALE})\b){{0,2}}(?: per ?cent\b)?"
)
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_MARK = re.compile(rf"{_NUMBER}|{_NEGATION}|\b(?:{_SCALE}|{_PART}|ml?n|bl?n|tn)s?\b")
_TOKEN = re.compile(
    rf" ?+(?:https?://\S+|(?P<number>{_NUMBER})|(?P<negation>\b[a-z]{{1,6}}n['’]t\b|{_NEGATION})"
    r"|(?P<word>[\u3040-\u9fff]|[^\W\d\u3040-\u9fff]\w*))"
)
# These come and go with a negation ("causes", "does not cause"), so they are no context for one.
_AUXILIARIES = frozenset(
    {"do", "does", "did", "is", "are", "was", "were", "has", "have", "had", "can", "will"}
)
# Likewise these come and go with a number ("30 percent", "nearly 80 percent").
_HEDGES = frozenset(
    {"nearly", "almost", "about", "around", "roughly", "approximately", "over", "just", "only", "some"}
)
_NO_CONTEXT = _AUXILIARIES | _HEDGES
_SENTENCE_END = re.compile(r"[.!?]\s+|\n")
_STEM = 4


@dataclass(frozen=True, slots=True)
class _Number:
    """Equal to another of the same value, however each is written."""

    value: str
    written: str = field(compare=False)


_Read = tuple[list[tuple[str, str]], dict[int, tuple[tuple[_Number, ...], bool]]]


def is_mark(word: str) -> bool:
    plain = word.isascii() and word.rstrip(".,").isalpha()  # then a mark can only start where it does
    return (_MARK.match if plain else _MARK.search)(word) is not None


def unshared(echo: str, earlier: str) -> tuple[_Read, _Read]:
    """Only the sentences that do not stand unchanged in the other text can hold a change."""
    mine, theirs = _SENTENCE_END.split(echo), _SENTENCE_END.split(earlier)
    return _contexts(mine, theirs), _contexts(theirs, mine)


@lru_cache(maxsize=4096)
def _read_number(written: str) -> _Number:
    written = re.sub(r",(?=\d{3}\b)", "", written)
    words = [word.removesuffix("s") for word in re.findall("[a-z]+", written)]
    digits = _DIGITS.search(written)
    if digits and (len(digits[0]) > 15 or not digits[0].replace(".", "", 1).isdecimal()):
        return _Number(written, written)
    counts = [_COUNTS[word] for word in words if word in _COUNTS]
    value = float(digits[0]) if digits else sum(counts or [1])
    for word in words:
        value *= _FACTORS.get(word, 1)
    if not _FRACTIONS.keys().isdisjoint(words):
        value = round(value) if _SCALES.keys().isdisjoint(words) else value / 100
    return _Number(f"{-value if written[0] in '-−' else value:.15g}", written)


def _contexts(sentences: list[str], others: list[str]) -> _Read:
    """Each two neighbouring words and, by place, what stands between the few that have anything."""
    text = " ".join(filterfalse(set(others).__contains__, sentences))
    stems = [""]
    numbers: dict[int, list[_Number]] = defaultdict(list)
    negated = set()
    for number, negation, word in _TOKEN.findall(text):
        if word and word not in _NO_CONTEXT:
            stems.append(word[:_STEM])
        elif number:
            numbers[len(stems) - 1].append(_read_number(number))
        elif negation:
            negated.add(len(stems) - 1)
    marks = {place: (tuple(numbers[place]), place in negated) for place in {*numbers, *negated}}
    return list(pairwise([*stems, "$"])), marks
