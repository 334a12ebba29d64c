"""Where sentences begin and end, in any language, in time proportional to the text."""

import re
from collections.abc import Iterable, Iterator

from firsthand.text.json import without_surrogates

Span = tuple[int, int]

_LINE = re.compile(r"[^\n\u2028\u2029]+")
_WRAPPED_CHARS = 45  # a shorter line that ends without a stop is a heading or an item of a list
_CHUNK_CHARS = 5000  # the splitter's time grows faster than its input
_STOP_THEN_MORE = re.compile(r"[^\w\s,'’()%$-]\s*\S")
# The splitter takes these words for abbreviations, which they are only before a number.
_NO_ABBREVIATION = re.compile(r" (?:May|no|art|ill|ore|fig|min|sec)\. +(?=[A-Z][a-z]|[AI] )")
_FINISHED = '.!?"”|。！？।؟'


def sentence_spans(text: str) -> list[Span]:
    """Each sentence's start and end, without the white space around it.

    A line break ends a sentence, unless the line was only wrapped, as in a PDF or an email.
    """
    return [span for block in paragraph_spans(text, line_spans(text)) for span in sentences_in(text, *block)]


def is_question(sentence: str) -> bool:
    """Closing quotation marks, an emoji or a footnote's marker may follow the question mark."""
    ending = sentence[-4:] + sentence.rstrip("\"”’'»)!* ")[-1:]
    return any(mark in ending for mark in "?？؟")


def line_spans(text: str) -> Iterator[Span]:
    """The lines that are not blank."""
    return (line.span() for line in _LINE.finditer(text) if not line[0].isspace())


def paragraph_spans(text: str, lines: Iterable[Span]) -> list[Span]:
    """The given lines, with each long, unfinished one joined to the line that continues it."""
    blocks: list[Span] = []
    before = ""
    for start, end in lines:
        line = text[start:end].strip()
        unfinished = len(before) >= _WRAPPED_CHARS and before[-1] not in _FINISHED and before[0] != "#"
        goes_on = unfinished and (line[0].islower() or before.rsplit(" ", 1)[-1].islower())
        if goes_on and start == blocks[-1][1] + 1:
            blocks[-1] = (blocks[-1][0], end)
        else:
            blocks.append((start, end))
        before = line
    return blocks


def sentences_in(text: str, start: int, end: int) -> list[Span]:
    """The sentences of one paragraph, in which a line break is only a space."""
    block = text[start:end].replace("\n", " ").replace("\r", " ")
    starts = _starts(block) if _STOP_THEN_MORE.search(block) else [0]
    spans = []
    for left, right in zip(starts, [*starts[1:], len(block)], strict=True):
        piece = block[left:right]
        if words := piece.strip():
            first = start + left + len(piece) - len(piece.lstrip())
            spans.append((first, first + len(words)))
    return spans


def _starts(block: str) -> list[int]:
    from sentencex import get_sentence_boundaries

    block = without_surrogates(block)  # the splitter refuses a lone surrogate
    starts, at = [0], 0
    while at < len(block):
        for found in get_sentence_boundaries("en", block[at : at + _CHUNK_CHARS])[1:]:
            words = found["text"].lstrip()
            if _can_open(words):
                starts.append(at + found["start_index"] + len(found["text"]) - len(words))
        # The last sentence of a chunk may be cut short, so the next chunk starts with it.
        is_cut = at + _CHUNK_CHARS < len(block) and starts[-1] > at
        at = starts[-1] if is_cut else at + _CHUNK_CHARS
    return sorted({*starts, *(found.end() for found in _NO_ABBREVIATION.finditer(block))})


def _can_open(words: str) -> bool:
    """A word in lower case follows an abbreviation, unless it is a name such as "mRNA" or "p53"."""
    first = words[:40].partition(" ")[0]
    is_plain = first[:1].islower() and first.islower() and not any(map(str.isdecimal, first))
    return not is_plain and any(map(str.isalpha, words))
