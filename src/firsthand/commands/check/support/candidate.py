"""What a page offers for a claim, before anything is decided: the passage, and what it lacks."""

import re
from dataclasses import dataclass
from itertools import groupby

from firsthand.commands.check.support.judging import Judgement, Question, Support
from firsthand.commands.check.support.page_subjects import on_subject
from firsthand.commands.check.support.passages import Passage, Sentence, select, sentences, split
from firsthand.commands.check.support.quotes import find_quote, fragment_spans
from firsthand.text.figure import DATES, Figure, missing
from firsthand.text.numbers import figures
from firsthand.text.sentences import Span
from firsthand.text.words import names, terms

MAX_CLAIM_CHARS = 3000
_CREDIT = re.compile(r"^according to ([^,\d]{1,80}), |, according to ([^,\d]{1,80})$", re.IGNORECASE)
_LABEL = re.compile(r"(?:^|; |(?<= has ))(?:[\w&/-]+ ){0,3}[\w-]+: \w+|: \w+")  # its capitals show no name
_HEAD_CHARS = 600  # where a page says when it was written
_REACH = 300  # how far around a quote its sentence is looked for


@dataclass(frozen=True, slots=True)
class Candidate:
    question: Question
    statement: str  # what is judged of the claim
    passage: Passage
    premise: str  # the passage in its context
    coverage: float  # the share of the claim's terms in the premise
    absent_figures: tuple[Figure, ...]
    absent_names: tuple[str, ...]  # nowhere on the page
    in_main_text: bool = True

    def verdict(self, support: Support, score: float, reason: str, shown: Passage | None = None) -> Judgement:
        """The answer, with the passage that it rests on."""
        shown = shown or self.passage
        if self.question.quote.strip() and support in (Support.PARTIAL, Support.NOT_FOUND):
            reason = f"The quote is on the page, but was not found to state the claim. {reason}"
        spans = shown.spans if self.in_main_text else ()
        quoted = True if self.question.quote.strip() else None
        return Judgement(support, round(score, 3), reason, shown.text, spans, quoted)

    @property
    def gaps(self) -> str:
        """What the explicit checks missed, in words; empty if nothing."""
        lacking = ", ".join(dict.fromkeys(figure.text for figure in self.absent_figures))
        said = [f"The passage does not give {lacking}."] if lacking else []
        if self.absent_names:
            said.append(f"The page does not mention {', '.join(self.absent_names[:5])}.")
        return " ".join(said)


def gather(question: Question, *, even_if_unrelated: bool = False) -> Candidate | Judgement:
    """The evidence, or the answer where there is none to weigh.

    `even_if_unrelated` is for a judge that can read a page in another language than the claim's.
    """
    if len(question.claim) > MAX_CLAIM_CHARS:
        return Judgement(Support.UNREADABLE, None, f"The claim is over {MAX_CLAIM_CHARS:,} characters long.")
    if not terms(question.claim) or not terms(question.sentence):
        return Judgement(Support.UNREADABLE, None, "The claim has no words to look for.")
    if not question.text.strip() and not (question.quote.strip() and question.other_text.strip()):
        return Judgement(Support.UNREADABLE, None, "The page has no text to compare.")
    if question.quote.strip():
        return _at_quote(question)
    hints = fragment_spans(question.cited_url, question.text)
    passage = select(question.sentence, on_subject(question), hints)
    if not passage.sentences and not even_if_unrelated:
        return Judgement(Support.NOT_FOUND, 0.0, _why_no_passage(question))
    return weigh(question, passage)


def _why_no_passage(question: Question) -> str:
    if set(terms(question.sentence)).isdisjoint(terms(question.text)):
        return (
            'The page\'s text has none of the claim\'s words, other than common ones such as "the" or "we".'
        )
    return "The page has words of the claim only in menus, references or parts about something else."


def weigh(question: Question, passage: Passage, *, in_main_text: bool = True) -> Candidate:
    """Checks the claim's words, figures and names against a passage."""
    premise = passage.in_context(question.title)
    claimed = figures(question.sentence)
    # A quote must hold the figures itself. A date may also come from the title or the dateline.
    absent = missing(claimed, figures(passage.text if question.quote.strip() else premise))
    dated = figures(f"{premise}\n{question.text[:_HEAD_CHARS]}") if absent else []
    absent = [figure for figure in absent if figure.kind not in DATES or missing([figure], dated)]
    statement = _statement(question)
    wanted = set(terms(statement))
    held = {*terms(premise), *terms(" ".join(figure.text for figure in claimed if figure not in absent))}
    known = held.union(*(one.terms for one in sentences(question.text)))
    unknown = [name for name in _whole_names(statement) if known.isdisjoint(terms(name))]
    if unknown:
        page = f"{question.text} {question.other_text} {question.cited_url}"
        known.update(terms(f"{question.other_text} {question.cited_url}"))
        unknown = [
            name for name in unknown if known.isdisjoint(terms(name)) and not _is_spelt_out(name, page)
        ]
    coverage = len(wanted & held) / len(wanted)
    return Candidate(
        question, statement, passage, premise, coverage, tuple(absent), tuple(unknown), in_main_text
    )


def _whole_names(statement: str) -> list[str]:
    """Each run of capitalised words. A page need not have all of a name's words."""
    named = set(names(_LABEL.sub(" ", statement)))
    runs = groupby(re.findall(r"\w+|[^\w\s-]", statement), named.__contains__)
    return list(dict.fromkeys(" ".join(run) for is_name, run in runs if is_name))


def _is_spelt_out(name: str, page: str) -> bool:
    """Whether the page has "United Kingdom" for "UK", or the other way round."""
    if name.isupper() and " " not in name:
        return bool(re.search(r"[\w-]{0,30} (?:(?:of|and|for|the) ){0,2}".join(name[:8]), page))
    return " " in name and "".join(word[0] for word in name.split()) in page.replace(".", "")


def quoted(text: str, spans: tuple[Span, ...]) -> Passage:
    """The quote's parts, with the sentences they are cut from, which may say the opposite."""
    parts = tuple(Sentence(a, b, text[a:b], frozenset(terms(text[a:b]))) for a, b in spans)
    start, end = spans[0][0], spans[-1][1]
    left = max(0, start - _REACH, text.rfind("\n\n", 0, start))
    around = split(text, left, min(len(text), end + _REACH))
    return Passage(
        parts, tuple(one for one in around if any(one.start < b and a < one.end for a, b in spans))
    )


def _statement(question: Question) -> str:
    """Without "according to", which a page does not write about itself."""
    claim = question.sentence
    credit = _CREDIT.search(claim)
    if not credit or not terms(rest := _CREDIT.sub("", claim, count=1)):
        return claim
    page = f"{question.title} {question.cited_url} {question.text} {question.other_text}"
    return rest if set(terms(" ".join(names(credit[0])))) <= set(terms(page)) else claim


def _at_quote(question: Question) -> Candidate | Judgement:
    near = None
    for text in (question.text, question.other_text):
        match = find_quote(question.quote, text)
        if match and match.exact:
            return weigh(question, quoted(text, tuple(match.spans)), in_main_text=text is question.text)
        if match and not near:
            shown = quoted(text, tuple(match.spans))
            reason = f"The quote is not on the page. The nearest words differ: {match.difference}"
            spans = shown.spans if text is question.text else ()
            near = Judgement(Support.NOT_FOUND, 0.0, f"{reason.rstrip('.')}.", shown.text, spans, False)
    return near or Judgement(Support.NOT_FOUND, 0.0, "The quote is not on the page.", quote_found=False)
