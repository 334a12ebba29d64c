"""Support judged by an entailment model. Words can withhold support, and never give it.

The model reads the whole claim against the passage. It then reads alone each part that it may have passed
over, or that may be the one that fails. `python -m benchmarks.support` measures the thresholds.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from firsthand.commands.check.support.by_wording import (
    GOOD_COVERAGE,
    Difference,
    other_figure_reason,
    word_for_word,
)
from firsthand.commands.check.support.candidate import Candidate, gather
from firsthand.commands.check.support.facts import objection
from firsthand.commands.check.support.judging import Judgement, Question, Support
from firsthand.commands.check.support.page_subjects import on_subject
from firsthand.commands.check.support.passages import Passage, select, sentences, widened
from firsthand.commands.check.support.restrictions import dropped_restrictions, other_starts
from firsthand.model import Chances
from firsthand.text.clauses import clauses
from firsthand.text.figure import DATES, Figure, may_be_respelled, missing, states
from firsthand.text.numbers import figures
from firsthand.text.words import names, terms

Scores = Callable[[Sequence[tuple[str, str]]], Sequence[Chances]]
"""For each (premise, hypothesis), the probabilities of (entail, neutral, contradict)."""

ENTAILED = 0.6
_SURE = 0.98  # asked of a claim with a name or a detail that the page lacks, or with a figure easily mixed up
_DETAIL_TERMS = 3
_CONTRADICTED = 0.9  # asked of both the passage and its best sentence alone
_LEANS_AGAINST = 0.2  # this much contradiction withholds support, whatever the entailment
_MIN_COVERAGE = 0.2  # under this the model is not asked
_ENTAILED_ON_SECOND_LOOK = 0.95  # a second try must do better than the first had to
_SECOND_LOOK_COVERAGE = 0.65
_MOST_PARTS_ASKED = 2  # only to name the one that fails
_MOST_RIVALS = 4  # of the figures that could stand in the place of a wrong one
_ENTAILED_WITH_OTHER_FIGURE = 0.9
_ONE_SENTENCE = 0.75  # a sentence with this share of a claim's terms is a case that the model reads well
_BELOW_THRESHOLD = 0.49
_COMMENT = re.compile(
    r", (?:(?:thereby|thus|further) )?(?:highlight|underscor|underlin|reflect|emphasi[sz]|showcas"
    r"|illustrat|reinforc|indicat|signall?|celebrat|solidify|cement)ing"
    r" (?:the|its|his|her|their) (?!fact\b)[^,;:]{1,150}$"
)
_MAX_COMMENT_TERMS = 6
_RELATIVE_TIME = re.compile(
    r"\b(?:(?:last|this|next|past|previous) (?:year|month|week|spring|summer|autumn|fall|winter)"
    r"|(?:yester|to|mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|ago)\b",
    re.IGNORECASE,
)


def judge_meaning(question: Question, scores: Scores) -> Judgement:
    """The model is not asked where the page has the claim's own words, or hardly any of them."""
    evidence = gather(question)
    if isinstance(evidence, Judgement):
        return evidence
    # A given quote that differs so may have been cut out of its context, which the model would overlook.
    plain = word_for_word(evidence, leaving=() if question.quote.strip() else list(Difference))
    if plain and plain.support in (Support.SUPPORTED, Support.CONTRADICTED):
        return plain
    if evidence.coverage < _MIN_COVERAGE:
        reason = f"The nearest passage has only {evidence.coverage:.0%} of the claim's words."
        return evidence.verdict(Support.NOT_FOUND, 0, reason)
    if evidence.absent_figures:
        if wrong := _wrong_figure(evidence, scores):
            return wrong
        is_close = _share(evidence.statement, evidence.passage.sentences[0].terms) >= _ONE_SENTENCE
        return (is_close and _denial(evidence, scores)) or _short_of_support(evidence, 0, evidence.gaps)
    if why := plain.reason if plain else objection(evidence):
        return replace(_short_of_support(evidence, 0, why), misleads=True)
    return _by_model(evidence, scores)


def _by_model(evidence: Candidate, scores: Scores) -> Judgement:
    ((entailed, _, denied),) = scores([(evidence.premise, evidence.statement)])
    if denied >= _CONTRADICTED and (denial := _denial(evidence, scores)):
        return denial
    if entailed < ENTAILED and denied < _LEANS_AGAINST and (wider := _wider_premise(evidence)):
        (again,) = scores([(wider, evidence.statement)])
        if again[0] >= _ENTAILED_ON_SECOND_LOOK:
            entailed, _, denied = again
    if denied >= _LEANS_AGAINST:
        return _short_of_support(evidence, entailed, "The passage may say otherwise: read it.")
    if entailed < _SURE and evidence.gaps:
        return _short_of_support(evidence, entailed, evidence.gaps)
    parts = _parts(evidence)
    if entailed >= ENTAILED:
        parts = [part for part in parts if entailed < _SURE and _may_be_passed_over(part, evidence)]
    else:
        parts = parts[:_MOST_PARTS_ASKED]
    if failing := next((part for part in parts if not _is_stated(part, evidence, scores)), ""):
        why = f'The passage was not found to state this part: "{failing.rstrip(".")}".'
        return _short_of_support(evidence, entailed, why)
    if entailed < ENTAILED:
        why = "The passage is on the subject, but the model does not find that it states the claim."
        return _short_of_support(evidence, entailed, why)
    for dropped in dropped_restrictions(evidence):
        if scores([(evidence.statement, f"This is about {dropped.phrase}.")])[0][0] < ENTAILED:
            return replace(_short_of_support(evidence, entailed, dropped.reason), misleads=True)
    for stated, claimed in other_starts(evidence):
        if (
            scores([(f"It is counted from the {stated}.", f"It is counted from the {claimed}.")])[0][0]
            < ENTAILED
        ):
            why = f'The page counts this period from "{stated}", and the claim from "{claimed}".'
            return replace(_short_of_support(evidence, entailed, why), misleads=True)
    reason = "The model finds that the passage says this in other words."
    return evidence.verdict(Support.SUPPORTED, entailed, f"{reason} {evidence.gaps}".strip())


def _wrong_figure(evidence: Candidate, scores: Scores) -> Judgement | None:
    """A contradiction, where the claim is supported with just one of the page's figures in place of its own.

    A date is left alone: with another one, the claim may be about another event.
    """
    question, (claimed, *more) = evidence.question, evidence.absent_figures
    if more or claimed.kind in DATES:
        return None
    own = figures(question.sentence)
    rivals = {
        stated.value: (stated, one)
        for one in reversed((*evidence.passage.sentences, *evidence.passage.lead_in))
        for stated in missing(figures(one.reading), own)
        if _excludes(stated, claimed)
    }
    if not 0 < len(rivals) <= _MOST_RIVALS:
        return None
    if scores([(evidence.premise, evidence.statement)])[0][2] < 0.5:
        return None  # both figures may hold, of two things
    fitting = []
    for stated, one in rivals.values():
        text = question.sentence[: claimed.start] + stated.text + question.sentence[claimed.end :]
        mended = gather(replace(question, claim=text, read_as=""))
        if isinstance(mended, Candidate) and not mended.absent_figures and not mended.absent_names:
            answer = judge_meaning(mended.question, scores)
            if answer.support is Support.SUPPORTED:
                fitting.append((stated, one, answer.score or 0))
    if len(fitting) != 1 or fitting[0][2] < _ENTAILED_WITH_OTHER_FIGURE:
        return None
    stated, one, _ = fitting[0]
    return evidence.verdict(Support.CONTRADICTED, 0.0, other_figure_reason(stated, claimed), Passage((one,)))


def _excludes(stated: Figure, claimed: Figure) -> bool:
    """Whether both cannot be true of one thing. Two limits can, and so can a figure and its rounding."""
    is_plain = not any(one.bound[0] or one.range_end for one in (stated, claimed))
    return is_plain and stated.kind == claimed.kind and not may_be_respelled(stated, claimed)


def _wider_premise(evidence: Candidate) -> str:
    """The passage among its neighbours, for a claim that has most of its words there; else empty."""
    question = evidence.question
    if question.quote.strip() or evidence.absent_names or evidence.coverage < _SECOND_LOOK_COVERAGE:
        return ""
    wider = widened(evidence.passage, on_subject(question)).in_context(question.title)
    return wider if len(wider) > 1.2 * len(evidence.premise) else ""


def _parts(evidence: Candidate) -> list[str]:
    """The claim's clauses, if it has several, those with fewest words in the passage first."""
    held, parts = frozenset(terms(evidence.premise)), clauses(_without_comment(evidence.statement))
    return sorted(parts, key=lambda part: _share(part, held)) if len(parts) > 1 else []


def _without_comment(claim: str) -> str:
    """A closing remark such as ", underscoring the danger" says nothing alone, if it adds no name or figure.

    The model therefore judges it only as part of the whole claim.
    """
    found = _COMMENT.search(claim)
    if not found or len(terms(found[0])) > _MAX_COMMENT_TERMS or figures(found[0]):
        return claim
    before = claim[: found.start()]
    return before if set(names(f" {found[0]}")) <= set(names(f" {before}")) else claim


def _may_be_passed_over(part: str, evidence: Candidate) -> bool:
    """Whether the page has no word of a stretch of it, or has another figure that could take its place."""
    held = frozenset(terms(evidence.premise)).union(*(one.terms for one in sentences(evidence.question.text)))
    if any(
        len(list(run)) >= _DETAIL_TERMS
        for is_held, run in groupby(terms(part), held.__contains__)
        if not is_held
    ):
        return True
    claimed = figures(evidence.statement)
    rivals = [other for other in figures(evidence.premise) if not any(states(other, own) for own in claimed)]
    return any(other.kind == figure.kind for figure in figures(part) for other in rivals)


def _is_stated(part: str, evidence: Candidate, scores: Scores) -> bool:
    if _share(part, frozenset(terms(evidence.premise))) <= _MIN_COVERAGE:
        return False
    return scores([(_premise(evidence, part), part)])[0][0] >= 0.5


def _premise(evidence: Candidate, part: str) -> str:
    question = evidence.question
    if question.quote.strip():
        return evidence.passage.text  # the whole was read in its sentences; the quote must also stand alone
    return select(part, on_subject(question), evidence.passage.spans, most=3).in_context(question.title)


def _denial(evidence: Candidate, scores: Scores) -> Judgement | None:
    """Models see contradiction in any two unrelated dates, so one close sentence must show it alone."""
    best = evidence.passage.sentences[0]
    if _share(evidence.statement, best.terms) < GOOD_COVERAGE:
        return None
    if any(figure.kind in DATES for figure in evidence.absent_figures) and len(figures(best.reading)) > 1:
        return None  # another period's figures
    if any(figure.kind in DATES for figure in evidence.absent_figures) and _RELATIVE_TIME.search(best.text):
        return None  # "last year" may be the claim's year
    ((_, _, denied),) = scores([(best.reading, evidence.statement)])
    if denied < _CONTRADICTED:
        return None
    reason = f"The model reads this sentence as contradicting the claim. {evidence.gaps}".strip()
    return evidence.verdict(Support.CONTRADICTED, 0.0, reason, Passage((best,)))


def _short_of_support(evidence: Candidate, entailed: float, why: str) -> Judgement:
    is_close = evidence.coverage >= GOOD_COVERAGE or entailed >= 0.5
    support = Support.PARTIAL if is_close else Support.NOT_FOUND
    return evidence.verdict(support, min(entailed, _BELOW_THRESHOLD), why)


def _share(text: str, held: frozenset[str]) -> float:
    wanted = set(terms(text))
    return len(wanted & held) / len(wanted) if wanted else 1
