"""The one form that every kind of file is read into."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

_RAISE = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


class BlockKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    ROW = "row"


class Run(NamedTuple):
    """Text of one look. A run of "\\n" is a wrapped line, and one of "\\t" ends a table's cell."""

    text: str
    line: int = 0
    target: str = ""
    raised: bool = False
    code: bool = False


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    runs: tuple[Run, ...]
    level: int = 0  # of a heading
    number: str = ""  # of an item in a numbered list
    header: tuple[str, ...] = ()  # of a row's table; empty in the header row itself
    depth: int = 0  # how many lists it stands in
    unread: str = ""  # why it is only listed, and not read as part of the report
    bold: bool = False  # a paragraph of one bold line, which may be meant as a heading
    heads_nothing: bool = False  # a heading or bold line with nothing under it


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence, heading or row without its markers, and where it stands."""

    text: str
    kind: BlockKind = BlockKind.PARAGRAPH
    level: int = 0  # of a heading; otherwise how many lists it stands in
    opens: bool = True  # whether it is the first of its block
    cells: tuple[tuple[str, str], ...] = ()  # of a row, each after its column's name; no sources


class Span(NamedTuple):
    start: int
    end: int
    target: str = ""


class NamedWork(NamedTuple):
    """`(Okafor, 2019, 2021)`. It is `formal` if it could be little else than a citation."""

    names: str
    years: tuple[str, ...]
    formal: bool


@dataclass(frozen=True, slots=True)
class Marker:
    """It has one of: a `target`, list `labels`, an author's `work`, a reason to be `dead`, or a `tag`."""

    start: int
    end: int
    target: str = ""
    labels: tuple[str, ...] = ()
    work: NamedWork | None = None
    dead: str = ""
    tag: str = ""
    is_words: bool = False  # part of the sentence, so it stays in the text
    doubtful: bool = False  # a marker only if a list has its entry
    weak: bool = False  # with no entry it is dead all the same, unless its sentence cites something else


CAPTION = "caption"
"""The tag of words that only introduce a citation, and are cut with it."""


@dataclass(slots=True)
class FlatText:
    """Runs as one string. `visible` is `text` with its code blotted out, offset for offset."""

    text: str = ""
    visible: str = ""
    links: list[Span] = field(default_factory=list)
    raised: list[Span] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def as_printed(self) -> str:
        """`text` with its raised digits raised, offset for offset, so that 10⁶ does not read as 106."""
        pieces, at = [], 0
        for start, end, _ in self.raised:
            if re.fullmatch(r"[-−]?\d+", self.text[start:end]):
                pieces += [self.text[at:start], self.text[start:end].translate(_RAISE)]
                at = end
        return "".join(pieces) + self.text[at:]

    def line_at(self, offset: int) -> int:
        return self.lines[max(bisect_right(self.starts, offset) - 1, 0)] if self.lines else 0


def flatten(runs: Iterable[Run]) -> FlatText:
    passage, texts, visible, at = FlatText(), [], [], 0
    for run in runs:
        text = run.text.replace("\n", " ")
        passage.starts.append(at)
        passage.lines.append(run.line)
        if run.target:
            _extend(passage.links, Span(at, at + len(text), run.target))
        if run.raised:
            _extend(passage.raised, Span(at, at + len(text)))
        texts.append(text)
        visible.append("`" * len(text) if run.code else text)
        at += len(text)
    passage.text, passage.visible = "".join(texts), "".join(visible)
    return passage


def _extend(spans: list[Span], span: Span) -> None:
    if spans and (spans[-1].end, spans[-1].target) == (span.start, span.target):
        span = span._replace(start=spans.pop().start)
    spans.append(span)


def source_lines(block: Block) -> list[tuple[Run, ...]]:
    return [tuple(runs) for wrap, runs in groupby(block.runs, lambda run: run.text == "\n") if not wrap]


def cut(runs: Iterable[Run], offsets: Sequence[int]) -> list[tuple[Run, ...]]:
    """The runs in pieces, parted at these rising offsets of their text."""
    pieces: list[list[Run]] = [[]]
    at = 0
    for run in runs:
        start = 0
        while len(pieces) <= len(offsets) and (end := offsets[len(pieces) - 1] - at) < len(run.text):
            pieces[-1].append(run._replace(text=run.text[start:end]))
            pieces.append([])
            start = end
        pieces[-1].append(run._replace(text=run.text[start:]))
        at += len(run.text)
    return [tuple(run for run in piece if run.text) for piece in pieces]


def cells_of(block: Block) -> list[FlatText]:
    cells: list[list[Run]] = [[]]
    for run in block.runs:
        if run.text == "\t":
            cells.append([])
        else:
            cells[-1].append(run)
    return [flatten(cell) for cell in cells]
