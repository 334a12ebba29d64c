"""Turns an entailment model's reading of a claim's hits into offers of evidence.

`python -m benchmarks.refute` fits `WEIGHTS` on SciFact and Climate-FEVER together, and sets the bar so that
at most 5% and 7% of their true claims are hit. It cross-validates the fit, but the design was chosen on the
same claims.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from firsthand.commands.check.support.by_meaning import Scores
from firsthand.commands.falsify.model import Hit, Offer, Relation
from firsthand.commands.falsify.passages import (
    RESTATED,
    HitPassage,
    Similarities,
    is_opposed,
    is_rebuttal,
    passages,
    snippet,
)
from firsthand.text.figure import DATES, Figure, missing
from firsthand.text.language import ENGLISH, language_of
from firsthand.text.numbers import figures
from firsthand.text.words import terms

WEIGHTS = (-1.249, 0.152, 0.141, 0.143, 0.825, 0.269)
"""Of a constant, log odds of contradiction and of entailing the negation, the lean, coverage and opposition.

Models see contradiction between any two different statements on one subject, so their word is not enough.
"""

FURTHER_MARGIN = 0.8  # a second contrary page can falsify, so it must pass the bar by this much
_LIKELY = 0.5
_SURE = 0.9
_CERTAIN = 0.98
_RELEVANCE_SCALE = 0.15  # a passage this much less relevant has 1/e of the say in the lean


@dataclass(frozen=True, slots=True)
class PassageScores:
    """What the model made of one passage."""

    passage: HitPassage
    entailment: float
    contradiction: float
    features: tuple[float, ...]  # none unless contradiction is the likeliest reading
    outright: bool  # it denies the claim in the claim's own words, which no number of echoes outweighs

    def margin(self, weights: Sequence[float] = WEIGHTS) -> float:
        """How far it passes the bar for contrary evidence; below 0 it is none."""
        if not self.features:
            return -math.inf
        margin = math.fsum(w * x for w, x in zip(weights, self.features, strict=True))
        return max(margin, FURTHER_MARGIN) if self.outright else margin


def challenge(
    claim: str, hits: Sequence[Hit], scores: Scores, similarities: Similarities | None = None
) -> tuple[Offer, ...]:
    """Contrary offers first."""
    readings = sorted(read(claim, hits, scores, similarities), key=lambda one: -one.margin())
    against = [one for n, one in enumerate(readings) if one.margin() >= (FURTHER_MARGIN if n else 0)]
    found = [
        (one, _most_contrary(claim, one.passage, scores), Relation.DISCONFIRMS, one.contradiction)
        for one in against
    ]
    found += [
        (one, one.passage.candidates[0].sentence.text, Relation.SUPPORTS, one.entailment)
        for one in readings
        if one.entailment >= _SURE
    ]
    return tuple(
        Offer(one.passage.page.url, snippet(claim, sentence), relation, score)
        for one, sentence, relation, score in found
    )


def read(
    claim: str, hits: Sequence[Hit], scores: Scores, similarities: Similarities | None
) -> list[PassageScores]:
    """The model's view of each passage worth reading."""
    chosen = passages(claim, hits, similarities)
    if not chosen:
        return []
    chances = scores([(one.premise, claim) for one in chosen])
    says = [math.exp((one.relevance - chosen[0].relevance) / _RELEVANCE_SCALE) for one in chosen]
    leans = [_log_odds(contradiction) - _log_odds(entailment) for entailment, _, contradiction in chances]
    lean = math.fsum(say * each for say, each in zip(says, leans, strict=True)) / math.fsum(says)
    doubted = [one for one, chance in zip(chosen, chances, strict=True) if chance[2] >= _LIKELY]
    denials = iter(scores([(one.premise, _negation(claim)) for one in doubted]))
    readings = []
    for passage, (entailment, _, contradiction) in zip(chosen, chances, strict=True):
        if contradiction < _LIKELY:
            readings.append(PassageScores(passage, entailment, contradiction, (), outright=False))
            continue
        first, denial = passage.candidates[0], next(denials)[0]
        opposed = is_opposed(claim, first.sentence.text)
        features = 1.0, _log_odds(contradiction), _log_odds(denial), lean, passage.coverage, float(opposed)
        rebuts = contradiction >= _SURE and is_rebuttal(claim, first)
        restates = contradiction >= _CERTAIN and passage.coverage >= RESTATED
        readings.append(PassageScores(passage, entailment, contradiction, features, rebuts or restates))
    return readings


def _negation(claim: str) -> str:
    """What a real refutation entails, and a passage that merely says something else does not."""
    return f"It is not true that {claim[0].lower() + claim[1:] if claim[1:2].islower() else claim}"


def _most_contrary(claim: str, passage: HitPassage, scores: Scores) -> str:
    """The sentence to quote. Among sure ones, that which denies the claim in words is the plainest."""
    own = passage.candidates
    if len(own) == 1:
        return own[0].sentence.text
    chances = scores([(one.premise, claim) for one in own])
    merits = [
        (c >= _SURE and is_rebuttal(claim, one), c) for one, (_, _, c) in zip(own, chances, strict=True)
    ]
    return own[merits.index(max(merits))].sentence.text


_NAME = r"[A-Z][\w.-]*+(?: [A-Z][\w.-]*+){0,3}+(?!['’])"
_LIMIT = re.compile(
    rf"\b(?P<place>(?i:in|at|across|within|outside|throughout|for) (?:the |its )?{_NAME})"
    r"|\b(?i:among|excluding) (?:the |its )?[\w-]+|\b[\w-]+ alone\b"
    r"|\b[\w-]+ (?:division|subsidiary|branch|unit|arm|office|plant|department|segment|region|campus)\b"
    r"|\b(?i:of (?:these|those|them|which|whom))\b"
)
_FOREIGN_LIMIT = re.compile(  # "in" and a name, where capitals mark names; and "of these" or "alone"
    r"\b(?P<place>(?i:in|im|en|em|au|aux|dans|na|no|nel|nella|i|w|v|в|во) [A-ZÀ-ÞĀ-ŽА-Я][\w-]*+)"
    r"|\b(?i:davon|darunter|allein|dont|de (?:ellos|ellas)|dos quais|di cui|waarvan|varav|w tym|из них)\b"
)
_NO_PLACE = re.compile(
    r"(?:in|for) (?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)(?:\.|[a-z]*(?:ary|ber)|ch|il|e|y|ust)?$",
    re.I,
)
_IS_A_RATE = re.compile(r"%|\b(?:per ?cent|average|median|mean|rate)\b", re.I)


def part_named(claim: str, passage: str) -> str:
    """The words that limit the passage's figure to a part of what the claim is about; empty if none do.

    A part that is larger than the claimed whole does contradict it, unless the figure is a rate.
    """
    claimed, stated = _amounts(claim), _amounts(passage)
    if not claimed or not stated or is_opposed(claim, passage):
        return ""
    if not (disputed := missing(claimed, stated)):
        return ""
    if not _IS_A_RATE.search(claim) and min(one.value for one in stated) > max(one.value for one in disputed):
        return ""
    limits = _LIMIT if language_of(f"{claim} {passage}") == ENGLISH else _FOREIGN_LIMIT
    for limit in limits.finditer(passage):
        words = limit[0].rstrip(".")
        # "The bridge in Sydney carries" says which bridge, and not which part of its traffic.
        names_the_subject = limit["place"] and 0 < limit.start() < stated[0].start and words[0].islower()
        if names_the_subject and not passage[: limit.start()].rstrip().endswith((",", "that")):
            continue
        named = set(terms(words))
        if not _NO_PLACE.match(words) and not (named and named <= set(terms(claim))):
            return words
    return ""


def _amounts(text: str) -> list[Figure]:
    return [one for one in figures(text) if one.kind not in DATES]


def _log_odds(chance: float) -> float:
    """Finite at 0 and 1, as probabilities come rounded."""
    return math.log((chance + 0.002) / (1.002 - chance))
