"""Checks what a chat model says about a page. Its verdict counts only with a quote that bears it out."""

from dataclasses import dataclass

from firsthand.commands.check.support.by_wording import Difference, word_for_word
from firsthand.commands.check.support.candidate import Candidate, weigh
from firsthand.commands.check.support.judging import Judgement, Question, Support
from firsthand.commands.check.support.passages import Passage, Sentence, sentences
from firsthand.commands.check.support.quotes import find_quote
from firsthand.text.words import terms

# With the instructions and an answer, this fits a context of 4,096 tokens, which is Ollama's default.
# UTF-8 bytes follow tokens across scripts better than characters do.
MAX_EXCERPT_BYTES = 7_500
MAX_QUOTES = 5
_MAX_REASON_CHARS = 300
_SCORE = {Support.SUPPORTED: 1.0, Support.PARTIAL: 0.45}


@dataclass(frozen=True, slots=True)
class ChatVerdict:
    support: Support
    quotes: tuple[str, ...]
    reason: str


def excerpt(evidence: Candidate, max_bytes: int = MAX_EXCERPT_BYTES) -> str:
    """What the model is shown: the sentences of a given quote, else as much of the page as fits."""
    return "\n".join(" ".join(one.text.split()) for one in _shown(evidence, max_bytes))


def examine(evidence: Candidate, said: ChatVerdict) -> Judgement:
    """The model's verdict if it stands; `partial` if a figure is lacking; else `unreadable`."""
    why = " ".join(said.reason.split())[:_MAX_REASON_CHARS] or "It gave no reason."
    if said.support is Support.NOT_FOUND:
        return evidence.verdict(said.support, 0.0, f"The endpoint found no support: {why}")
    quotes = [quote for quote in said.quotes if quote.strip()][:MAX_QUOTES]
    if not quotes:
        return undecided(
            evidence.question, f'The endpoint\'s "{said.support}" does not count: it quoted nothing.'
        )
    shown = _shown(evidence)
    passage = _find(quotes, shown)
    if passage is None:
        reason = (
            f'The endpoint\'s "{said.support}" does not count: its quote is not in the text it was shown.'
        )
        return undecided(evidence.question, reason)
    checked = evidence if evidence.question.quote.strip() else weigh(evidence.question, passage)
    if said.support is Support.SUPPORTED:
        plain = word_for_word(checked, leaving=[Difference.LONGER_SENTENCE])
        if plain and plain.support is not Support.SUPPORTED:
            return plain
        if checked.absent_figures:
            reason = f'The endpoint said "supported". {checked.gaps}'
            return checked.verdict(Support.PARTIAL, _SCORE[Support.PARTIAL], reason)
        if not set(terms(passage.text)) & set(terms(evidence.question.claim)):
            why += " (Its quote shares no word with the claim: read it.)"
            return checked.verdict(
                Support.PARTIAL, _SCORE[Support.PARTIAL], f'The endpoint said "supported": {why}'
            )
    return checked.verdict(said.support, _SCORE.get(said.support, 0.0), f"The endpoint's reason: {why}")


def undecided(question: Question, reason: str) -> Judgement:
    """No verdict. A given quote has been found by then, or the model would not have been asked."""
    return Judgement(Support.UNREADABLE, None, reason, quote_found=True if question.quote.strip() else None)


def _shown(evidence: Candidate, max_bytes: int = MAX_EXCERPT_BYTES) -> list[Sentence]:
    if evidence.question.quote.strip():
        return list(evidence.passage.lead_in)
    page, wanted = sentences(evidence.question.text), set(terms(evidence.question.claim))
    chosen = {*evidence.passage.sentences, *evidence.passage.lead_in}
    shared = [len(wanted & one.terms) for one in page]
    order = sorted(
        range(len(page)), key=lambda n: (page[n] not in chosen, -max(shared[max(0, n - 1) : n + 2]))
    )
    kept, room = [], max_bytes
    for n in order:
        if (size := len(page[n].text.encode(errors="replace")) + 1) <= room:
            kept.append(n)
            room -= size
    return [page[n] for n in sorted(kept)]


def _find(quotes: list[str], shown: list[Sentence]) -> Passage | None:
    """The whole sentences that hold the quotes, so that a quote cannot leave out a "not"."""
    text, starts = "", []
    for one in shown:
        starts.append(len(text))
        text += f"{one.text} "
    held: dict[Sentence, None] = {}
    for quote in quotes:
        match = find_quote(quote, text)
        if not match or not match.exact:
            return None
        for one, start in zip(shown, starts, strict=True):
            if any(a < start + len(one.text) and start < b for a, b in match.spans):
                held[one] = None
    return Passage(tuple(held))
