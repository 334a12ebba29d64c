"""Support judged by wording alone: only a sentence that the page itself asserts counts as support.

The claim must be the whole sentence or a whole clause. Any word that is left over may restrict it or hold it
at a distance, so only what is known to do neither is passed over. `disowning` reads around the sentence.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from firsthand.commands.check.support.candidate import Candidate, gather
from firsthand.commands.check.support.disowning import may_be_disowned
from firsthand.commands.check.support.judging import NOT_JUDGED, Judgement, Question, Support
from firsthand.commands.check.support.page_subjects import other_subject
from firsthand.commands.check.support.passages import Passage, Sentence, sentences
from firsthand.text.clauses import standalone_clauses
from firsthand.text.figure import DATES, Figure, are_opposite_bounds, may_be_respelled, missing, states
from firsthand.text.numbers import figures
from firsthand.text.sentences import is_question
from firsthand.text.words import (
    AUXILIARIES,
    DOUBTS,
    FILLERS,
    NEGATIONS,
    hyphenated_like,
    signed_words,
    terms,
    uninflected,
    without_idioms,
    words,
)

_MIN_WORDS = 3
_HARMLESS = re.compile(
    r"\[\d{1,3}(?:[,–-] ?\d{1,3}){0,20}\]|(?<=[.,])[⁰¹²³⁴-⁹]+"  # a footnote's marker
    r"|(?<=[^\W\d]{3})(?<!feet|foot|mile|inch|yard)(?<!metre|meter|miles|yards)(?<!metres|meters|inches)"
    r"[⁰¹²³⁴-⁹]+|(?<=\S)\[[a-z]\](?!\w)"  # one after a word, unless it squares a length
    r"|^\W{0,3}(?:[A-Z]{3}[\w ,.]{0,30} [(/][A-Z][\w ]{1,20}[)/] [-–—]{1,2} |\d{1,2}[.)] )"  # a dateline
    r"|^\W{0,3}(?i:(?:and|but) |(?:however|meanwhile|moreover|overall|indeed|in fact|in addition), "
    r"|(?:fact|update|results?|findings?|conclusions?)\W{0,2}: )"
)
_ACRONYM = re.compile(r"((?:[A-Z][\w-]* (?:(?:of|for|and|the) )*){2,6})\(([A-Z]{2,6})\)")
_ASIDE = re.compile(
    r"(?<=\w), (?:(?:which|who) [^,]{1,80}|an? (?:[\w-]+ ){0,3}(?:\w+(?:er|or|ist)|firm|company|charity)), "
)
_NAME = r"(?:the )?[A-Z][\w&.'’-]*+(?: (?:(?:of|for|and|the) ){0,2}[A-Z][\w&.'’-]*+){0,5}"
_EVIDENCE = (
    r"(?:(?i:an?|the|one|our|its|this|these|those) )?"
    r"(?:(?:(?i:new|recent|latest|official|independent|annual)|\d{4}) ){0,2}"
    rf"(?:{_NAME} )??(?i:study|survey|report|paper|trial|analysis|audit|poll|research|figures|data|records"
    rf"|statistics|researchers|scientists|officials)(?: (?:by|from|at|of|in) {_NAME})?"
)
_ISSUER = r"(?:the|a) (?:company|firm|agency|ministry|spokes\w+|(?:press |news )?release|statement)"
_SOURCE = rf"(?:{_EVIDENCE}|{_ISSUER}|(?:[a-z]+ ){{0,3}}{_NAME})"
_FINDS = r"(?:ha(?:s|ve) )?(?:found|finds?|show(?:s|ed|n)?|confirm(?:s|ed)?|report(?:s|ed)?)"
_CREDIT = re.compile(
    rf"^(?:According to {_SOURCE}, |By {_EVIDENCE}, |As {_SOURCE} {_FINDS}, |{_EVIDENCE} {_FINDS} (?:that )?)"
    rf"|, (?:according to {_SOURCE}|(?:said|says|reports) {_SOURCE}"
    rf"|{_SOURCE} (?:{_FINDS}|said|says?|announced|told (?:reporters|{_NAME})))"
    r"(?: (?:on [A-Z][a-z]+day|today|yesterday))?\.?$"
)
_QUOTE_MARK = re.compile(r"""["“”„«»「」‘]|(?<!\w)'(?=\w)""")
_CASED_UNIT = re.compile(
    r"(?:(\d[\d.,]{0,20})\s?|(?<!\w)(?=[kmgt]i?b))([kmgt]i?b(?:ps|it)?|m(?:wh?|hz|v|j|pa))\b", re.I
)
_LETTER_A = re.compile(r"(?<=\w )A\b")  # as in "vitamin A"
_BE = {"is": "is", "are": "is", "was": "was", "were": "was", "be": "be", "been": "be"}
_PRECEDENCE = (Support.SUPPORTED, Support.CONTRADICTED, Support.PARTIAL)


class Difference(Enum):
    """How a sentence with all of a claim's words differs from it, where meaning may yet show support."""

    LONGER_SENTENCE = auto()
    TENSE = auto()
    SUBJECT = auto()


@dataclass(frozen=True, slots=True)
class WordingMatch:
    support: Support
    reason: str
    is_exact: bool = True  # not so where the page credits a source for it, or has other endings
    difference: Difference | None = None


_QUALIFIED = WordingMatch(Support.PARTIAL, "The page has these words, but doubts, quotes or qualifies them.")
_OTHER_TENSE = WordingMatch(
    Support.PARTIAL,
    "The page has the same words, but in another tense or voice.",
    difference=Difference.TENSE,
)
_ONLY_A_PART = WordingMatch(
    Support.PARTIAL,
    "The page has these words, but as part of a sentence that may limit them.",
    difference=Difference.LONGER_SENTENCE,
)


@dataclass(frozen=True, slots=True)
class _Token:
    word: str  # "#" for a figure; empty at the end of the text
    figure: Figure | None = None
    negations: tuple[str, ...] = ()  # those that stand just before it
    auxiliaries: tuple[str, ...] = ()  # likewise

    @property
    def voice(self) -> tuple[list[str], bool]:
        """What tells "is closing", "was closed" and "closed" apart."""
        return [_BE[word] for word in self.auxiliaries if word in _BE], self.word.endswith("ing")


def compare(claim: str, sentence: str) -> WordingMatch | None:
    """`supported`, `contradicted` or `partial`, and why; None unless every word is there, in a row."""
    claim, sentence = hyphenated_like(claim, sentence), hyphenated_like(sentence, claim)
    ours = _tokens(claim)
    if len(ours) <= _MIN_WORDS:
        return None
    found = min(_sentence_findings(ours, sentence), key=rank, default=None)
    if found and is_question(sentence):
        return WordingMatch(Support.PARTIAL, "The page has these words only as a question.")
    if found and len(_QUOTE_MARK.findall(sentence)) > len(_QUOTE_MARK.findall(claim)):
        return found if found is _QUALIFIED else _ONLY_A_PART
    if found and found.support is Support.SUPPORTED and unit_in_other_case(claim, sentence):
        return WordingMatch(Support.PARTIAL, "The page has the same words, but its unit has other capitals.")
    return found


def rank(found: WordingMatch) -> tuple[int, bool]:
    """A page that both makes and denies a statement is taken to be about two things, and to make it."""
    return _PRECEDENCE.index(found.support), not found.is_exact


def _sentence_findings(ours: list[_Token], sentence: str) -> Iterator[WordingMatch]:
    wanted = [uninflected(token.word) for token in ours[:-1]]
    for reading, is_credited in dict(_readings(sentence)).items():
        theirs = _tokens(reading)
        held = [uninflected(token.word) for token in theirs[:-1]]
        if held == wanted:
            found = _finding(ours, theirs)
            yield replace(found, is_exact=False) if is_credited else found
        elif reading == sentence:
            for start in range(len(held) - len(wanted) + 1):
                if held[start] == wanted[0] and held[start : start + len(wanted)] == wanted:
                    yield _within(ours, theirs, start)


def _readings(sentence: str) -> Iterator[tuple[str, bool]]:
    """Each statement that the sentence makes, and whether it credits a source for it."""
    yield sentence, False
    bare = " ".join(_HARMLESS.sub("", sentence).split()).replace(" .", ".")
    shorter = _ASIDE.sub(
        lambda aside: " " if _is_neutral(aside[0]) else aside[0], _ACRONYM.sub(_without_acronym, bare)
    )
    for text in dict.fromkeys((bare, shorter)):
        yield text, False
        first, *others = standalone_clauses(text)
        if others and all(map(_is_neutral, others)):
            yield first, False  # a later clause may hang on a verb in the first
        if (credit := _CREDIT.search(text)) and _is_neutral(credit[0]):
            yield text[: credit.start()] + text[credit.end() :], True


def _without_acronym(match: re.Match[str]) -> str:
    initials = "".join(word[0] for word in match[1].split() if word[0].isupper())
    return match[1] if initials.endswith(match[2]) else match[0]


def _is_neutral(text: str) -> bool:
    return (DOUBTS | NEGATIONS).isdisjoint(words(text))


def _within(ours: list[_Token], theirs: list[_Token], start: int) -> WordingMatch:
    """The claim's words inside a longer statement are never support, and never a contradiction."""
    end = start + len(ours) - 1
    inner = _finding(ours, [*theirs[start:end], _Token("")])
    is_doubted = any(token.negations or token.word in DOUBTS for token in theirs[:start]) or any(
        token.word in DOUBTS for token in theirs[end : end + 3]
    )
    is_same = inner.support is Support.SUPPORTED and not is_doubted
    return _ONLY_A_PART if is_same else _QUALIFIED


def _finding(ours: list[_Token], theirs: list[_Token]) -> WordingMatch:
    pairs = list(zip(ours, theirs, strict=True))
    numbers = [(a.figure, b.figure) for a, b in pairs if a.figure and b.figure]
    changed = [(claimed, stated) for claimed, stated in numbers if not states(stated, claimed)]
    flips = [bool(a.negations) for a, b in pairs if len(a.negations) != len(b.negations)]
    if any(len(token.negations) > 1 for token in (*ours, *theirs)) and flips:
        return _QUALIFIED
    if any(a.voice != b.voice for a, b in pairs):
        return _OTHER_TENSE
    if not changed and not flips:
        if any(_is_qualified(*pair) for pair in numbers) or any(a.negations != b.negations for a, b in pairs):
            return _QUALIFIED
        is_exact = all((a.word, a.auxiliaries) == (b.word, b.auxiliaries) for a, b in pairs)
        return WordingMatch(Support.SUPPORTED, "The page says this almost word for word.", is_exact)
    if len(flips) == 1 and not changed:
        where = "claim" if flips[0] else "page"
        return WordingMatch(
            Support.CONTRADICTED, f"The page has the same statement, but only the {where} negates it."
        )
    # With a second figure changed, it is as likely to be another year's number as a wrong one.
    if len(changed) == 1 and not flips:
        claimed, stated = changed[0]
        if are_opposite_bounds(claimed, stated) and claimed.value == stated.value:
            reason = f"The page says {stated.hedge} {stated.text}, not {claimed.hedge}."
            return WordingMatch(Support.CONTRADICTED, reason)
        is_plain = not claimed.hedge and not stated.hedge and not may_be_respelled(claimed, stated)
        if is_plain and missing([stated], [claimed]):
            return WordingMatch(Support.CONTRADICTED, other_figure_reason(stated, claimed))
    return WordingMatch(Support.PARTIAL, "The page has the same words, but its figures or negations differ.")


def other_figure_reason(stated: Figure, claimed: Figure) -> str:
    """Repair knows by this reason which figure to put for which."""
    return f"The page says the same with {stated.text}, not {claimed.text}."


def _is_qualified(claimed: Figure, stated: Figure) -> bool:
    """Whether only one is a limit or the end of a range, or the page lacks the claim's unit."""
    lacks_unit = bool(claimed.kind) and claimed.kind not in DATES and not stated.kind
    return lacks_unit or (claimed.bound, claimed.range_end) != (stated.bound, stated.range_end)


def unit_in_other_case(claim: str, text: str) -> str:
    """A unit that the text has only with other capitals: "b" is a bit and "B" a byte, "m" milli, "M" mega."""
    stated = _CASED_UNIT.findall(text)
    for match in _CASED_UNIT.finditer(claim):
        unit = match[2]
        alike = [(number, other) for number, other in stated if other.lower() == unit.lower()]
        alike = [pair for pair in alike if pair[0] == match[1]] or alike
        if alike and all(re.findall("[bBmM]", other) != re.findall("[bBmM]", unit) for _, other in alike):
            return unit
    return ""


def _tokens(text: str) -> list[_Token]:
    text = _LETTER_A.sub("Aa", without_idioms(text))
    read: list[_Token] = []
    position = 0
    for figure in figures(text):
        read += [_Token(word) for word in signed_words(text[position : figure.start - figure.lead])]
        read.append(_Token("#", figure))
        position = figure.end + figure.trail
    read += [_Token(word) for word in [*signed_words(text[position:]), ""]]
    tokens: list[_Token] = []
    passed: list[str] = []
    for token in read:
        if token.word in NEGATIONS or token.word in FILLERS:
            passed.append(token.word)
        else:
            negations = tuple(word for word in passed if word in NEGATIONS)
            auxiliaries = tuple(word for word in passed if word in AUXILIARIES)
            tokens.append(_Token(token.word, token.figure, negations, auxiliaries))
            passed = []
    return tokens


GOOD_COVERAGE = 0.5
_SCORE = {Support.SUPPORTED: 1.0, Support.CONTRADICTED: 0.0, Support.PARTIAL: 0.45}

_Run = tuple[Sentence, ...]


def judge_wording(question: Question, why: str = "meaning was not compared") -> Judgement:
    """What is not the page's own sentence is not judged: other words may say the same, or the opposite."""
    evidence = gather(question, even_if_unrelated=True)
    if isinstance(evidence, Judgement):
        return evidence
    best = _best(evidence)
    if not best:
        return not_judged(evidence, f"{why}, and the page does not have this sentence. {evidence.gaps}")
    found, shown = best
    if found.support is Support.PARTIAL:
        return not_judged(evidence, f"{why}. {found.reason}", shown)
    return evidence.verdict(found.support, _SCORE[found.support], found.reason, shown)


def not_judged(evidence: Candidate, why: str, shown: Passage | None = None) -> Judgement:
    """No verdict, with the nearest passage for the reader to judge."""
    return replace(evidence.verdict(Support.UNREADABLE, 0, f"{NOT_JUDGED} {why}".strip(), shown), score=None)


def word_for_word(evidence: Candidate, leaving: Collection[Difference] = ()) -> Judgement | None:
    """The answer where the page has the claim's own words, for a judge that can also read meaning.

    `supported` needs no second look. A sentence with other endings, one credited to a source, and one
    whose difference is among `leaving` give None: they are left to that judge.
    """
    found, shown = _best(evidence) or (None, None)
    if (
        not found
        or found.difference in leaving
        or (found.support is Support.SUPPORTED and not found.is_exact)
    ):
        return None
    return evidence.verdict(found.support, _SCORE[found.support], found.reason, shown)


def _best(evidence: Candidate) -> tuple[WordingMatch, Passage] | None:
    return min(_findings(evidence), key=lambda one: rank(one[0]), default=None)


def _findings(evidence: Candidate) -> Iterator[tuple[WordingMatch, Passage]]:
    question, passage = evidence.question, evidence.passage
    has_quote = bool(question.quote.strip())
    for claim in dict.fromkeys((evidence.statement, question.sentence, question.claim)):
        # A quote must hold the claim, and the sentences that it was cut from must assert it.
        if has_quote and not compare(claim, _joined(passage.sentences)):
            continue
        chosen = _cut_from(evidence) if has_quote else (*passage.sentences, *passage.lead_in)
        for run in _runs(chosen, several=". " in claim):
            if found := compare(claim, _joined(run)):
                yield _in_context(found, run, evidence), passage if has_quote else Passage(run)


def _page(evidence: Candidate) -> str:
    return evidence.question.text if evidence.in_main_text else evidence.question.other_text


def _cut_from(evidence: Candidate) -> _Run:
    spans = evidence.passage.spans
    return tuple(
        one for one in sentences(_page(evidence)) if any(one.start < b and a < one.end for a, b in spans)
    )


def _in_context(found: WordingMatch, run: _Run, evidence: Candidate) -> WordingMatch:
    question, page = evidence.question, _page(evidence)
    if found.support is Support.PARTIAL:
        return found
    if any(may_be_disowned(one, page, question.title) for one in run):
        return _QUALIFIED
    if question.subject:
        before = [one for one in sentences(page) if one.end <= run[0].start][-1:]
        if not set(terms(question.subject)) <= set(terms(_joined((*before, *run)))):
            why = f"The page has these words, but does not say there that they are about {question.subject}."
            return WordingMatch(Support.PARTIAL, why, difference=Difference.SUBJECT)
    elif evidence.in_main_text and (why := other_subject(question, run[0])):
        return WordingMatch(Support.PARTIAL, why)
    return found


def _joined(run: _Run) -> str:
    return " ".join(one.text for one in run)


def _runs(chosen: _Run, *, several: bool) -> list[_Run]:
    """Each sentence and, for a claim of several sentences, each run of neighbours."""
    runs: list[_Run] = [(one,) for one in chosen]
    ordered = sorted(chosen, key=lambda one: one.start)
    for size in (2, 3, 4) if several else ():
        windows = [tuple(ordered[n : n + size]) for n in range(len(ordered) - size + 1)]
        runs += [run for run in windows if all(b.start - a.end <= 2 for a, b in pairwise(run))]
    return runs
