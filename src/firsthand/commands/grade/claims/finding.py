"""Finds the claims that are going round in a pile, and words each with a sentence or clause from it.

A claim needs two authors and, in a pile of many threads, two threads. Greetings, questions and calls to act
are no claims. Nor is what a few accounts post again and again, which is spam, though `--about` finds it.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from firsthand.columns import folded
from firsthand.commands.grade.claims.grouping import by_words, by_words_and_meaning, mean_vectors
from firsthand.commands.grade.claims.pile import Pile, in_english, opening, prose
from firsthand.commands.grade.claims.selection import Found, Models
from firsthand.commands.grade.claims.stance import denials
from firsthand.commands.grade.claims.statements import DEMANDS, headlines, statements
from firsthand.errors import ModelUnavailable
from firsthand.model import Encoder, Items
from firsthand.sources.parties import party_key
from firsthand.text.words import stem, terms, words

_ONE_STORY = 0.28  # the middle of the range that is best in `benchmarks.claims`
_WITHOUT_MEANING = (0.17, 0.15, 0.14)
_READ_OF_A_GROUP, _WORDED_FROM = 3, 8  # texts
_WORDED_FROM_CHARACTERS = 800
_TELLS, _REPEATS = 0.3, 0.6  # shares of a claim's words
_MANY_THREADS, _MANY_AUTHORS, _POSTS_AN_AUTHOR = 10, 25, 2
_FULL_TERMS, _FEWEST_SHARED = 8, 4
_ASIDE = re.compile(r"[:;(—]")


class _Voices:
    """Who posted each text, and where. An item with no author or thread has one of its own."""

    def __init__(self, pile: Pile, items: Items) -> None:
        self._copies = pile.copies
        self._authors: list[set[str | int]] = [set() for _ in pile.texts]
        self._threads: list[set[str | int]] = [set() for _ in pile.texts]
        keys = {author: party_key(author) for author in set(items.author)}
        has_threads = len(set(items.thread)) >= _MANY_THREADS
        for row, text in enumerate(pile.text_of.tolist()):
            self._authors[text].add(keys[items.author[row]] or row)
            self._threads[text].add((has_threads and items.thread[row]) or row)

    def heard(self, texts: Sequence[int]) -> int:
        """How widely these go round: 0 for what a few accounts paste everywhere, 1 within one thread."""
        authors, threads = (
            len(set().union(*(each[text] for text in texts))) for each in (self._authors, self._threads)
        )
        is_spam = authors < _MANY_AUTHORS and self._copies[list(texts)].sum() > _POSTS_AN_AUTHOR * authors
        return 0 if is_spam else min(authors, threads)


def find_claims(pile: Pile, items: Items, models: Models, budget: int) -> Found:
    """A claim is a statement that two authors make, in two threads."""
    heard = _Voices(pile, items).heard
    not_read, unavailable = 0, None
    try:
        encoder = models.encoder()
        groups = sorted(by_words(pile.vectors), key=heard, reverse=True)
        groups, not_read = _joined_by_meaning(pile, groups, encoder, budget)
    except ModelUnavailable as error:
        groups, unavailable = by_words(pile.vectors, _WITHOUT_MEANING), error.reason
    claims: dict[str, list[int]] = {}
    spelling: dict[str, str] = {}
    for group in sorted(groups, key=heard, reverse=True):
        claim, texts = _worded(pile, sorted(group)) if heard(group) > 1 else ("", [])
        if heard(texts) > 1:
            claims.setdefault(spelling.setdefault(folded(claim), claim), []).extend(texts)
    return Found(claims, not_read, unavailable)


def _joined_by_meaning(
    pile: Pile, groups: list[list[int]], encoder: Encoder, budget: int
) -> tuple[list[list[int]], int]:
    """The first groups joined where they tell one story, then the rest; and how many texts those have."""
    samples: list[list[str]] = []
    for group in groups:
        sample = _central(pile, group)[: min(_READ_OF_A_GROUP, budget)]
        if not sample:
            break
        budget -= len(sample)
        samples.append([opening(pile.sentences(text, 1000)) for text in sample])
    read, rest = groups[: len(samples)], groups[len(samples) :]
    if read:
        openings = sorted({each for sample in samples for each in sample})
        vectors = dict(zip(openings, encoder.encode(openings), strict=True))
        meanings = np.array(
            [np.mean([vectors[each] for each in sample], axis=0) for sample in samples], float
        )
        stories = by_words_and_meaning(mean_vectors(pile.vectors, read), meanings, _ONE_STORY)
        read = [[text for part in story for text in read[part]] for story in stories]
    return read + rest, sum(map(len, rest))


def _central(pile: Pile, texts: list[int]) -> list[int]:
    """The most typical first."""
    if len(texts) <= 2:
        return texts
    cells = pile.vectors[texts].tocoo()
    term = np.unique(cells.col, return_inverse=True)[1]  # so that no group pays for the whole vocabulary
    typical = np.bincount(cells.row, cells.data * np.bincount(term, cells.data)[term], len(texts))
    return [texts[n] for n in np.argsort(-typical, kind="stable")]


def _worded(pile: Pile, texts: list[int]) -> tuple[str, list[int]]:
    """The statement that the group shares most, and the texts on it; none where they share only a topic."""
    held = {text: set(terms(prose(pile.texts[text]))) for text in texts}
    claim = _plainest(pile, texts, Counter(term for each in held.values() for term in each))
    if not claim:
        return "", []
    weights, english = pile.weights(claim), in_english(claim)
    shares = {
        text: sum(weight for term, weight in weights.items() if term in held[text])
        for text in texts
        if in_english(pile.texts[text]) == english
    }
    # The text that the sentence came from proves nothing, so it is left out of the middle.
    others = sorted(shares.values())[:-1]
    if not others or others[len(others) // 2] >= _TELLS:
        return claim, texts
    return claim, [text for text, each in shares.items() if each >= _REPEATS]


def _plainest(pile: Pile, texts: list[int], holders: Counter[str]) -> str:
    """The statement with most of what most texts say, and least else. It is empty if they state nothing."""
    common = {term for term, count in holders.items() if count > len(texts) / 2}
    # A short statement loses, unless the texts agree on no more than it can hold.
    is_brief = _FEWEST_SHARED <= len(common) <= _FULL_TERMS
    full = len(common) if is_brief else _FULL_TERMS

    def score(wording: str, place: int) -> float:
        weights = pile.weights(wording)
        shared = sum(weight * holders[term] for term, weight in weights.items())
        is_plain = not denials(wording) and not _ASIDE.search(wording)
        demands = any(stem(word) not in common for word in DEMANDS.intersection(words(wording)))
        fullness = min(1, len(weights) / full)
        return shared * fullness * (1 if is_plain else 0.7) * (0.5 if demands else 1) / (1 + place / 10)

    sentences = [
        each
        for text in _central(pile, texts)[:_WORDED_FROM]
        for each in enumerate(pile.sentences(text, _WORDED_FROM_CHARACTERS, whole=True))
    ]
    wordings = [(each, place) for place, sentence in sentences for each in statements(sentence)]
    if wordings and is_brief:
        # With no verb, words may name only a topic, unless they hold all that the texts have in common.
        wordings += [
            (each, place)
            for place, sentence in sentences
            for each in headlines(sentence)
            if common.issubset(terms(each))
        ]
    return max(wordings, key=lambda each: score(*each), default=("", 0))[0]
