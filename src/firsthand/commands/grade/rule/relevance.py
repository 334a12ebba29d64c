"""How much each sentence of a text bears on a claim, and what in it is quoted.

A sentence weighs more the more of the claim's words it or a neighbour has, and the nearer it is to the top,
which is where writers put their source.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from firsthand.text import credit_words
from firsthand.text.own_evidence import shows_own_evidence
from firsthand.text.sentences import Span, sentence_spans
from firsthand.text.words import listed, terms

READ_CHARACTERS = 6000  # from the start of a text; a quarter as many are read on each side of a passage
_LEAD_CHARACTERS = 1200
CLOSING_CHARACTERS = 400  # where "Source:" and "Via" lines are
LEAD_SENTENCES = 3
SHORT_QUOTATION, _LONG_QUOTATION = 3, 8  # in words; a long one is not searched for credits
_SENTENCE_CHARACTERS = 700
_CLAIM_TERMS = 3  # a claim with fewer is only a label
_NAME_SHARE = 0.6  # a story names its subject all the way through, so a name says less than another word
_NEIGHBOUR_SHARE = {True: 0.7, False: 0.3}  # by whether a sentence is a quotation or leans on its neighbour
_LINE_WEIGHT = 0.5
_POINTER_TERMS = 2  # so few words before a link only point to it, as "More here" does

_QUOTATION = re.compile(
    r"[\"“]([^\"“”\n]{1,1200})(?:[\"”]|$)|(?<![^\s(])['‘]((?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,1200})['’]"
    r"|^>+ ?(.{1,1200})",
    re.M,
)
_QUOTE_MARKS = str.maketrans("", "", '"“”')
_BACKGROUND = re.compile(credit_words.BACKGROUND, re.X | re.I)
_LEANS = re.compile(
    r"^\W*(?:that|this|it|so|these|from)\b|\b(?:news|story|reports?|claims?|rumou?rs?|information|details|findings?"
    r"|figures?|results?|study|survey|data|sources?|first)\b|://|:$",
    re.I,
)
_REFERS = re.compile(r"\b(?:it|this|them|there)\b")
_YEAR = re.compile(r"\b(?:[Ii]n|since|from) (1[89]\d\d|20\d\d)\b")
_SOURCE_LINE = re.compile(
    r"\W*(?:sources?\b(?! [a-z]+ [a-z])|via\b|h/t\b|\w+ \w+ (?:was )?(?:originally|first) ).{1,200}$", re.I
)
_AROUND_A_SENTENCE = " \t\"'“”‘’()[]>*_.,;:!?…-–—"
_LINK = re.compile(r"(?<!\S)(?=\S*/)\S+")
_POINTS_TO_A_WORK = frozenset(
    terms(" ".join((*credit_words.WORKS, *credit_words.PUBLICATIONS)))
    + terms(" ".join(listed("source details video footage photo picture thread read watch evidence proof")))
)
_SOLICITS = re.compile(credit_words.SOLICITS, re.X | re.I)


@dataclass(frozen=True, slots=True)
class RelevantSentence:
    """`unquoted` has a bar in place of each long quotation."""

    text: str
    unquoted: str
    quotations: tuple[str, ...]
    about: float  # how much of the claim it or a neighbour has, from 0 to 1
    weight: float
    leads: bool  # it opens the text, or is a line that gives the source of the whole
    is_aside: bool  # it is about another time, or stands far from all that the text says of the claim
    is_off_topic: bool  # others have the claim's words, and it has none and does not lean on them


def is_stated(claim: str) -> bool:
    """Whether a claim says something, and is not only a label for its items."""
    return bool(_claim_terms(claim))


def telling_sentences(text: str, claim: str) -> list[str]:
    """Those that say the claim or show their writer's evidence, less the marks around them."""
    subject = _claim_terms(claim)
    return [
        sentence.strip(_AROUND_A_SENTENCE)
        for sentence in (text[start:end][:_SENTENCE_CHARACTERS] for start, end in sentence_spans(text))
        if (subject and _share_in(sentence, subject) == 1) or shows_own_evidence(sentence, personal=True)
    ]


class Sentences:
    """The part of a text that is read, as sentences. Each is weighed only when it is asked for.

    With no claim stated, the text's first sentence stands for it.
    """

    def __init__(self, text: str, claim: str, passages: Sequence[Span], *, lead_only: bool) -> None:
        self._text, self._claim, self._passages = text, claim, passages
        self._windows = _windows(text, passages, _LEAD_CHARACTERS if lead_only else READ_CHARACTERS)
        self._spans = [
            (first + start, first + min(end, start + _SENTENCE_CHARACTERS))
            for first, last in self._windows
            for start, end in sentence_spans(text[first:last])
        ]
        self._shares: dict[int, float] = {}
        self.texts = [text[start:end] for start, end in self._spans]

    def lead(self) -> str:
        """The sentences that open the text or are a passage."""
        return " ".join(
            each for n, each in enumerate(self.texts) if n < LEAD_SENTENCES or self._is_passage(n)
        )

    def unquoted(self, n: int) -> tuple[str, tuple[str, ...]]:
        """A sentence less its long quotations, and the quotations that start in it."""
        start, end = self._spans[n]
        after = bisect_right(self._quoted, start, key=re.Match.end)
        return _unquoted(self._text, start, end, self._quoted[after : after + 8])

    def weighed(self, n: int) -> RelevantSentence:
        written, share = self.texts[n], self._share
        unquoted, quotations = self.unquoted(n)
        leans = unquoted != written or bool(_LEANS.search(written))
        about = max(share(n), _NEIGHBOUR_SHARE[leans] * max(share(n - 1), share(n + 1)))
        place = 0 if self._is_passage(n) else n
        by_place = (0.6 if about or not self._is_worded else 0.24) / (1 + place / 4)
        weight = (0.55 * about + by_place) / (1 + place / 25)
        if is_background := self._is_background(n, unquoted):
            weight *= 0.3 if share(n) < 1 else 0.6
        if is_line := bool(_SOURCE_LINE.match(written)):
            weight = max(weight, _LINE_WEIGHT)
        if is_line or (n < LEAD_SENTENCES and not about and not self._is_worded):
            about = 1
        is_judged = is_stated(self._claim) and self._is_worded
        is_aside = is_background or (is_judged and not about)
        is_off_topic = is_judged and not (share(n) or leans or _REFERS.search(written))
        leads = is_line or place < LEAD_SENTENCES
        return RelevantSentence(written, unquoted, quotations, about, weight, leads, is_aside, is_off_topic)

    def links_elsewhere(self, n: int) -> bool:
        """Whether a sentence's address is offered for something other than the claim, as an advert's is.

        It is if the words that bring it in ask the reader to buy, join or give. It is too if they are on
        another subject, do not point to a report, and the address has none of the claim's words either.
        """
        written = self.texts[n]
        label = _LINK.sub(" ", written)
        if label == written:
            return False
        if n and not terms(label):  # an address that stands alone belongs to the sentence before it
            label = _LINK.sub(" ", self.texts[n - 1])
        asks = _SOLICITS.search(label)
        if asks and not self._is_passage(n) and not _SOLICITS.search(self._claim):
            return True
        if not is_stated(self._claim) or not self._is_worded or self._is_passage(n):
            return False
        said = set(terms(label))
        return (
            len(said) > _POINTER_TERMS
            and said.isdisjoint(_POINTS_TO_A_WORK)
            and self._subject.keys().isdisjoint((*said, *terms(written)))
            and not _SOURCE_LINE.match(written)
        )

    def _is_background(self, n: int, unquoted: str) -> bool:
        if n and self._share(n) < 0.6 and any(year not in self._claim for year in _YEAR.findall(unquoted)):
            return True
        return bool(
            _BACKGROUND.search(unquoted.rpartition(", but ")[2]) and not _BACKGROUND.search(self._claim)
        )

    def _is_passage(self, n: int) -> bool:
        start, end = self._spans[n]
        return bool(self._passages) and any(start < last and first < end for first, last in self._passages)

    def _share(self, n: int) -> float:
        if n not in self._shares and 0 <= n < len(self.texts):
            self._shares[n] = 1 if self._is_passage(n) else _share_in(self.texts[n], self._subject)
        return self._shares.get(n, 0)

    @cached_property
    def _subject(self) -> dict[str, float]:
        return _claim_terms(self._claim) or dict.fromkeys(terms(self.texts[0]), 1.0)

    @cached_property
    def _is_worded(self) -> bool:
        """A witness need use none of the claim's words, and then only a sentence's place can weigh it."""
        if self._passages or not is_stated(self._claim):
            return True
        return not self._subject.keys().isdisjoint(terms(self._text[:_LEAD_CHARACTERS]))

    @cached_property
    def _quoted(self) -> list[re.Match[str]]:
        if not any(mark in self._text for mark in "\"“‘'>"):
            return []
        return [
            found for start, end in self._windows for found in _QUOTATION.finditer(self._text, start, end)
        ]


def _share_in(sentence: str, subject: dict[str, float]) -> float:
    """How much of the claim a sentence has, where half of it, or four words, is all."""
    held = sum(subject[term] for term in sorted(subject.keys() & terms(sentence)))
    return min(1, held / min(4, max(2, sum(subject.values()) / 2)))


def _unquoted(
    text: str, start: int, end: int, quoted: Sequence[re.Match[str]]
) -> tuple[str, tuple[str, ...]]:
    unquoted, quotations = text[start:end], []
    for found in (each for each in quoted if each.start() < end):
        said = found[1] or found[2] or found[3]
        length = said.count(" ") + 1
        if length >= SHORT_QUOTATION and found.start() >= start:
            quotations.append(said.strip(" ,."))
        if length >= _LONG_QUOTATION:
            unquoted = unquoted.replace(text[max(start, found.start()) : min(end, found.end())], " | ")
    return unquoted.translate(_QUOTE_MARKS), tuple(quotations)


def _windows(text: str, passages: Sequence[Span], opening: int) -> list[Span]:
    """The stretches of a text that are read, in order and apart."""
    reach = READ_CHARACTERS // 4
    around = [(max(0, start - reach), min(end, start + reach) + reach) for start, end in passages[:4]]
    closing = (max(0, len(text) - CLOSING_CHARACTERS), len(text))
    windows = [(0, opening)]
    for start, end in sorted([*around, closing]):
        if start <= windows[-1][1]:
            windows[-1] = (windows[-1][0], max(end, windows[-1][1]))
        else:
            windows.append((start, end))
    return windows


@lru_cache(maxsize=1024)
def _claim_terms(claim: str) -> dict[str, float]:
    """Each term of a stated claim, with its weight."""
    found = {
        term: 1 if word.islower() or not word[0].isalpha() else _NAME_SHARE
        for word in claim.split()
        for term in terms(word)
    }
    return found if len(found) >= _CLAIM_TERMS and " " in claim else {}
