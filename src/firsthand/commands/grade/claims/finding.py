"""Finds the claims that are going round in a pile, and words each with one of the pile's sentences.

A claim needs two authors and, in a pile of many threads, two threads. Greetings, questions and calls to act
are no claims. Nor is what a few accounts post again and again, which is spam, though `--about` finds it.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from firsthand.columns import folded
from firsthand.commands.grade.claims.grouping import by_words, by_words_and_meaning, mean_vectors
from firsthand.commands.grade.claims.pile import SENTENCE_CHARACTERS, Pile, in_english, opening, prose
from firsthand.commands.grade.claims.selection import Found, Models
from firsthand.commands.grade.claims.stance import denials
from firsthand.errors import ModelUnavailable
from firsthand.model import Encoder, Items
from firsthand.sources.parties import party_key
from firsthand.text.sentences import is_question
from firsthand.text.words import AUXILIARIES, listed, terms, words

_ONE_STORY = 0.28  # the middle of the range that is best in `benchmarks.claims`
_WITHOUT_MEANING = (0.17, 0.15, 0.14)
_READ_OF_A_GROUP, _WORDED_FROM = 3, 8  # texts
_WORDED_FROM_CHARACTERS = 800
_TELLS, _REPEATS = 0.3, 0.6  # shares of a claim's words
_MANY_THREADS, _MANY_AUTHORS, _POSTS_AN_AUTHOR = 10, 25, 2
_FULL_TERMS, _FEWEST_TERMS = 8, 4

_SPEAKERS = frozenset(
    words(
        "i me my we our ours you your yours u let hello hi hey welcome thanks thank congrats please "
        "ich wir du je nous vous tu yo nosotros usted hola gracias eu voce я мы вы ты привет 我 你 您 私"
    )
)
_LEANING = frozenset(
    listed(
        "this that these those it he she they his her their its here there and but or so if when what how why"
    )
)
_CALLS = frozenset(listed("like follow share repost join click buy check subscribe visit try get send read"))
_VERBS = AUXILIARIES | frozenset(
    listed(
        "will would can could may might must said told made took found left lost won cut hit put set shut "
        "sold bought paid gave got went came fell rose broke caught sent held met led ran shot stole began"
    )
)
_AFTER_A_VERB = frozenset(listed("a an the forward about"))
_AFTER_A_NOUN = frozenset(listed("of for and or"))
_NOT_SAID = re.compile(r'"[^"]*"|“[^”]*”|#\w+|^[^:]{1,25}: ')  # quotations, hashtags and a label
_ASIDE = re.compile(r"[:;(—]")
_INFLECTED = re.compile(r"\w{2,}(?:ed|[^sui]s)")
_NOT_A_STATEMENT = re.compile(
    r"[{}<>=|\\_@\[\]→+]|\w/[\w-]+\.\w|(?:\.\.\.|…)$|[!！:：,]\W*$|^[-•/(]|\$[A-Z]|\w/\w+/|\b[a-z]/\w"
)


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
    holders = Counter(term for each in held.values() for term in each)
    scores: dict[str, float] = {}
    for text in _central(pile, texts)[:_WORDED_FROM]:
        for place, sentence in enumerate(pile.sentences(text, _WORDED_FROM_CHARACTERS, whole=True)):
            if is_statement(sentence):
                weights = pile.weights(sentence)
                shared = sum(weight * holders[term] for term, weight in weights.items())
                score = shared * min(1, len(weights) / _FULL_TERMS) / (1 + place / 10)
                is_plain = not denials(sentence) and not _ASIDE.search(sentence)
                scores.setdefault(sentence, score * (1 if is_plain else 0.7))
    if not scores:
        return "", []
    claim = max(scores, key=scores.__getitem__)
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


def is_statement(sentence: str) -> bool:
    """Whether a sentence stands alone and says something: no greeting, question, call or code."""
    said = words(_NOT_SAID.sub(" ", sentence.replace("US", "U.S.")))
    if len(sentence) >= SENTENCE_CHARACTERS or len(set(terms(sentence))) < _FEWEST_TERMS or len(said) < 4:
        return False
    if is_question(sentence) or _NOT_A_STATEMENT.search(sentence) or not _SPEAKERS.isdisjoint(said):
        return False
    lacks_subject = said[0] in ("been", "curious") or (
        said[0].endswith(("ing", "ed", "s")) and said[1] in _AFTER_A_VERB
    )
    is_list_entry = " — " in sentence and _VERBS.isdisjoint(said)
    if in_english(sentence) and (lacks_subject or is_list_entry):
        return False
    has_verb = any(
        word in _VERBS or (_INFLECTED.fullmatch(word) and after not in _AFTER_A_NOUN)
        for word, after in zip(said[1:], [*said[2:], "" if said[-1].endswith("ed") else "of"], strict=True)
    )
    return said[0] not in _LEANING and said[0] not in _CALLS and (has_verb or not in_english(sentence))
