"""Puts each text for or against its claim. Whatever is in doubt is unknown, which adds no path."""

import re
from collections.abc import Mapping, Sequence

from firsthand.commands.grade.claims.pile import Pile, opening, share
from firsthand.commands.grade.claims.selection import Models, Side
from firsthand.errors import ModelUnavailable
from firsthand.model import Chances, Stance
from firsthand.text.language import ENGLISH, language_of
from firsthand.text.sentences import is_question, sentence_spans
from firsthand.text.words import DOUBTS, NEGATIONS, listed, without_idioms, words

_DENIALS = NEGATIONS | frozenset(
    listed(
        "myth false falsely wrong wrongly untrue denied denies deny denying denial hoax debunked debunks "
        "fake lie lies satire bogus baseless unfounded nonsense refuted refutes dismissed dismisses rejected "
        "rejects disputed disputes"
    )
)
_ENTAILS, _CONTRADICTS, _SURELY_CONTRADICTS = 0.5, 0.5, 0.9
_NO_CONTRADICTION = 0.1
_TELLS = 0.4  # of the claim's words
_RETORT_WORDS = 8  # as in "That is not true."
_THE_REPORT = frozenset(listed("report reports story claim claims rumor rumors rumour rumours this that"))
_UNTRUE = re.compile(r"(?:\bnot?|n['’]t) (?:\w+ )?(?:true|truth|accurate|correct|the case)\b", re.I)
_SUPPOSING = frozenset(listed("if whether unless should imagine suppose hope wish doubt doubts"))


def find_sides(
    pile: Pile, claims: Mapping[str, Sequence[int]], models: Models, budget: int
) -> tuple[dict[int, Side], str | None]:
    """Each text's side, and why a model was missing, if one was. The most copied passages are read first."""
    sides: dict[int, Side] = {}
    asked: dict[tuple[str, str], list[int]] = {}
    for claim, texts in claims.items():
        weights = pile.weights(claim)
        for text in texts:
            passage, sentence = _passage(pile.sentences(text), weights)
            if _repeats(sentence, passage, claim):
                sides[text] = Side(Stance.FOR, "wording", passage)
            else:
                sides[text] = Side(Stance.NEUTRAL, "past-budget", passage)
                asked.setdefault((passage, claim), []).append(text)
    shortlist = sorted(asked, key=lambda pair: -pile.copies[asked[pair]].sum())[:budget]
    in_english = {pair: all(language_of(each) == ENGLISH for each in pair) for pair in shortlist}
    unavailable = None
    for english in (True, False):
        pairs = [pair for pair in shortlist if in_english[pair] == english]
        try:
            answers = zip(pairs, models.entailment(pairs, english) if pairs else [], strict=True)
            judged = [
                Side(_stance(passage, claim, pile.weights(claim), chances, english), "model", passage)
                for (passage, claim), chances in answers
            ]
        except ModelUnavailable as error:
            unavailable = error.reason
            judged = [Side(Stance.NEUTRAL, "without-model", passage) for passage, _ in pairs]
        for pair, side in zip(pairs, judged, strict=True):
            sides.update(dict.fromkeys(asked[pair], side))
    return sides, unavailable


def denials(text: str) -> frozenset[str]:
    return _DENIALS.intersection(words(without_idioms(text)))


def _passage(sentences: Sequence[str], weights: dict[str, float]) -> tuple[str, str]:
    """The opening, the sentence with most of the claim and what may deny it; and that sentence alone."""
    if not sentences:
        return "", ""
    best = max(range(len(sentences)), key=lambda n: share(weights, sentences[n]))
    passage = opening(sentences)
    disputing = (each for each in sentences if _disputes(each, weights))
    for sentence in (sentences[best], *filter(denials, sentences[best + 1 : best + 2]), next(disputing, "")):
        if sentence not in passage:
            passage += f" {sentence}"
    return passage, sentences[best]


def _disputes(sentence: str, weights: dict[str, float]) -> bool:
    """Whether it negates a word of the claim, or calls something false that may be the claim.

    A correction often comes last, and speaks of "the report" without saying it again.
    """
    if not (found := denials(sentence)):
        return False
    said = words(without_idioms(sentence))
    negated = (" ".join(said[n + 1 : n + 3]) for n, word in enumerate(said) if word in NEGATIONS)
    if _UNTRUE.search(sentence) or any(share(weights, each) for each in negated):
        return True
    return bool(found - NEGATIONS) and (share(weights, sentence) > 0 or not _THE_REPORT.isdisjoint(said))


def _repeats(sentence: str, passage: str, claim: str) -> bool:
    """Whether the sentence is the claim word for word, and nothing near it doubts or denies."""
    said, claimed = words(sentence), words(claim)
    doubts = (DOUBTS | _DENIALS).intersection(words(passage.replace(sentence, "")))
    return said == claimed and not doubts and not is_question(sentence)


def _stance(passage: str, claim: str, weights: dict[str, float], chances: Chances, english: bool) -> Stance:
    """The model finds a contradiction in another figure or day, and no entailment where a detail is left out.

    So in English a denial needs its words, and a sentence that passes on much of the claim is for it.
    """
    entails, _, contradicts = chances
    sentences = [passage[start:end] for start, end in sentence_spans(passage)]
    disputes = any(_disputes(each, weights) and denials(each) != denials(claim) for each in sentences)
    if entails >= _ENTAILS:
        return Stance.NEUTRAL if disputes else Stance.FOR
    if not english:
        return Stance.AGAINST if contradicts >= _SURELY_CONTRADICTS else Stance.NEUTRAL
    telling = [each for each in sentences if share(weights, each) >= _TELLS]
    brief = [each for each in sentences if len(words(each)) <= _RETORT_WORDS and denials(each)]
    if disputes or any(bool(denials(each)) != bool(denials(claim)) for each in telling + brief):
        return Stance.AGAINST if contradicts >= _CONTRADICTS else Stance.NEUTRAL
    asserts = any(not is_question(each) and _SUPPOSING.isdisjoint(words(each)) for each in telling)
    return Stance.FOR if asserts and contradicts < _NO_CONTRADICTION else Stance.NEUTRAL
