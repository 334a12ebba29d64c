"""Where a retelling gives another figure than the text before it, or drops or adds a "may".

Sentences are paired by their words, so the texts need not be copies, but must be in one language. Hedges are
read in English only. Finding no difference does not show that there is none.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from firsthand.text.figure import DATES, Figure, may_be_respelled, states
from firsthand.text.numbers import HEDGE_WORDS, NUMBER_WORDS, figures
from firsthand.text.sentences import sentence_spans
from firsthand.text.words import DOUBTS, is_negated, stem, terms, words

CHARACTERS_READ = 3_000
_SENTENCES_READ = 30
_FIGURES_READ = 6  # in a sentence
_SHARE = 0.5  # of the shorter sentence's terms, which two that say the same have in common

# "May" with a capital is a month or a name, and "could not" is no doubt.
_HEDGE = re.compile(
    r"\b(?:may|(?i:might|could(?! not)|possibl[ey]|perhaps|probabl[ey]|allegedly|suspected|unconfirmed))\b"
)
_LESS_THAN_SURE = DOUBTS | {"can", "likely", "appears", "seems", "suggests", "believed", "feared", "expected"}
_NO_SUBJECT = frozenset(map(stem, NUMBER_WORDS | HEDGE_WORDS | _LESS_THAN_SURE))
_ADDRESS = re.compile(r"https?://\S*[^\s.,)]")
_PAUSE = re.compile(r"[,;:.()]")


class Difference(NamedTuple):
    kind: Literal["figure", "hedge"]
    old: str
    new: str
    sentence: str  # of the later text


@dataclass(frozen=True, slots=True)
class _Quantity:
    figure: Figure
    written: str
    before: list[str]  # the nearest terms on either side, which say what is counted
    after: list[str]


class _Sentence:
    """Most sentences have no match in the other text, so all but their terms is read on demand."""

    def __init__(self, text: str) -> None:
        self.text, self.terms = text, frozenset(_subject(text))

    @cached_property
    def quantities(self) -> list[_Quantity]:
        return _quantities(self.text)

    @cached_property
    def hedge(self) -> str:
        return found[0].lower() if (found := _HEDGE.search(self.text)) else ""

    @cached_property
    def hedged(self) -> list[str]:
        """The first terms after the hedge."""
        return _subject(self.text[found.end() :])[:2] if (found := _HEDGE.search(self.text)) else []

    @cached_property
    def is_sure(self) -> bool:
        said = words(self.text.replace("May", ""))
        return not self.hedge and _LESS_THAN_SURE.isdisjoint(said) and "?" not in self.text


def differences(later: str, earlier: str) -> list[Difference]:
    """Each difference once, in the order of the later text."""
    later, earlier = later[:CHARACTERS_READ], earlier[:CHARACTERS_READ]
    if later == earlier:
        return []
    mine, theirs = _read(later), _read(earlier)
    found: dict[tuple[str, ...], Difference] = {}
    kept = {other.text for other in theirs}
    for sentence in mine:
        alike = [other for other in theirs if _say_the_same(sentence, other)]
        if not alike or sentence.text in kept:
            continue
        for each in (*_figures(sentence, alike, mine, theirs), *_hedges(sentence, alike)):
            found.setdefault(each[:3], each)
    return list(found.values())


def _say_the_same(one: _Sentence, other: _Sentence) -> bool:
    return len(one.terms & other.terms) >= max(2, _SHARE * min(len(one.terms), len(other.terms)))


def _figures(
    sentence: _Sentence, alike: list[_Sentence], mine: list[_Sentence], theirs: list[_Sentence]
) -> Iterator[Difference]:
    """A figure that the earlier text lacks, in the place of one that the later text lacks."""
    for new in sentence.quantities:
        olds = (
            old
            for other in alike
            for old in other.quantities
            if _count_the_same(new, sentence, old, other) and not _is_given(old, mine)
        )
        if (old := next(olds, None)) and not _is_given(new, theirs):
            yield Difference("figure", old.written, new.written, sentence.text)


def _is_given(quantity: _Quantity, sentences: list[_Sentence]) -> bool:
    """In any spelling, or fairly rounded."""
    one, others = quantity.figure, (each.figure for sentence in sentences for each in sentence.quantities)
    return any(may_be_respelled(one, other) or states(one, other) or states(other, one) for other in others)


def _count_the_same(new: _Quantity, mine: _Sentence, old: _Quantity, theirs: _Sentence) -> bool:
    """ "40 homes flooded" and "flooded 400 homes" do; "40 people hurt" and "12 people died" do not."""
    if new.figure.kind != old.figure.kind or new.figure.range_end != old.figure.range_end:
        return False
    if not new.figure.kind and new.after and old.after:
        return new.after[0] == old.after[0] and (
            theirs.terms.issuperset(new.after) or mine.terms.issuperset(old.after)
        )
    return not {*new.before, *new.after}.isdisjoint((*old.before, *old.after))


def _hedges(sentence: _Sentence, alike: list[_Sentence]) -> Iterator[Difference]:
    """A statement that one text only ever hedges and the other makes outright."""
    if any(other.is_sure == sentence.is_sure for other in alike):
        return
    other = max(alike, key=lambda each: len(each.terms & sentence.terms))
    sure, unsure = (sentence, other) if sentence.is_sure else (other, sentence)
    if not sure.terms.isdisjoint(unsure.hedged) and is_negated(sure.text) == is_negated(unsure.text):
        yield Difference("hedge", other.hedge, sentence.hedge, sentence.text)


@lru_cache(maxsize=256)
def _read(text: str) -> list[_Sentence]:
    text = _ADDRESS.sub("", text)  # its digits count nothing
    return [_Sentence(text[start:end]) for start, end in sentence_spans(text)[:_SENTENCES_READ]]


def _quantities(text: str) -> list[_Quantity]:
    found = figures(text)[:_FIGURES_READ]
    starts, ends = [*(each.start for each in found[1:]), len(text)], [0, *(each.end for each in found)]
    return [
        _Quantity(
            figure,
            text[figure.start - figure.lead * bool(figure.bound[0]) : figure.end + figure.trail],
            _subject(_PAUSE.split(text[since : figure.start])[-1])[-2:],
            _subject(_PAUSE.split(text[figure.end : until])[0])[:2],
        )
        for figure, since, until in zip(found, ends, starts, strict=False)
        if figure.kind not in DATES
    ]


def _subject(text: str) -> list[str]:
    return [term for term in terms(text) if term not in _NO_SUBJECT and not term.isdigit()]
