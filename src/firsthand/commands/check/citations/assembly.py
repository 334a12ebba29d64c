"""Walks a document once, writing its readable text and collecting its claims."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse

from firsthand.commands.check.citations import coverage
from firsthand.commands.check.citations.checkable import (
    asserted_particulars,
    heading_states_a_fact,
    is_checkable,
    is_said_by,
)
from firsthand.commands.check.citations.document import (
    CAPTION,
    Block,
    BlockKind,
    FlatText,
    Marker,
    Span,
    Statement,
    cells_of,
    flatten,
)
from firsthand.commands.check.citations.entries import Entry, Lists, separate
from firsthand.commands.check.citations.given import (
    NONE_GIVEN,
    GivenNames,
    with_given_links,
    with_given_markers,
    with_given_row,
)
from firsthand.commands.check.citations.markers import expand
from firsthand.commands.check.citations.resolving import NO_ADDRESS, Resolver, style_of
from firsthand.commands.check.citations.rows import (
    COLUMNS,
    Row,
    addresses_in,
    cell,
    claims_of_rows,
    column_key,
    is_claim_header,
    unread_source,
)
from firsthand.commands.check.citations.sentences import quotation, sentences_of
from firsthand.commands.check.citations.subjects import standalone
from firsthand.commands.check.claims import Citation, Claim, Report
from firsthand.pages.page import address_of
from firsthand.text.words import terms

_HONEST_TAGS = ("unverified", "inference")
_MOST_UNDER_A_HEADING = 100  # sentences that are compared with it
_STATUS_TAGS = ("contested", *_HONEST_TAGS, "single-source", "verified")
_SOURCE_COLUMNS = (*COLUMNS["url"], "ref", "refs", "reference", "references")


def build_report(
    name: str,
    blocks: Sequence[Block],
    *,
    rows: Sequence[Row] = (),
    listed: Sequence[Entry] = (),
    bibliography: Sequence[Entry] = (),
    title: str = "",
    given: GivenNames = NONE_GIVEN,
) -> Report:
    """`rows`, `listed` and `bibliography` come from outside the blocks. Of the last, only cited works show.

    Runs without a line take that of `Report.text`.
    """
    if given:
        blocks = [with_given_links(block, given) for block in blocks]
        rows = [with_given_row(row, given) for row in rows]
    parts = separate(block for block in blocks if not block.unread)
    parts, numbered = with_given_markers(parts, listed, given) if given else (parts, [])
    lists = Lists([*parts, *listed], bibliography)
    passages = (flatten(part.runs) for part in parts if isinstance(part, Block))
    style = style_of(passages, lists)  # a bare digit is never taken for a given source's number
    walk = _Walk(Resolver(Lists([*parts, *listed, *numbered], bibliography) if numbered else lists, style))
    for place, part in enumerate(parts):
        below = parts[place + 1] if place + 1 < len(parts) else None
        walk.read(part, place, above_table=isinstance(below, Block) and below.kind == BlockKind.ROW)
    for entry in listed:
        walk.read(entry, len(parts))
    for block in (block for block in blocks if block.unread):
        walk.resolver.fail(block.runs[0].text[:200], block.runs[0].line or 1, block.unread)
    for row in rows:
        walk.note_unread_source(row)
    for claim in claims_of_rows(rows):
        walk.add_table_claim(claim)
    claims, uncited = walk.finish()
    resolver = walk.resolver
    return Report(
        name=name,
        title=walk.title or title,
        text="\n\n".join(walk.paragraphs),
        claims=tuple(map(_with_unlinked_apart, claims)),
        references=resolver.references(),
        unresolved=tuple(resolver.unresolved),
        is_table=bool(claims) and all(claim.rows for claim in claims),
        uncited=uncited,
        works=tuple(resolver.works),
    )


def _with_unlinked_apart(claim: Claim) -> Claim:
    unlinked = tuple(replace(each, url="") for each in claim.citations if each.url.startswith(NO_ADDRESS))
    linked = tuple(each for each in claim.citations if not each.url.startswith(NO_ADDRESS))
    return replace(claim, citations=linked, unlinked=unlinked) if unlinked else claim


class _Walk:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.paragraphs: list[str] = []
        self.title = ""
        self._length = 0
        self._section = ""
        self._sentences: list[Claim] = []  # every one, since a later line may give it a source
        self._statements: list[Statement] = []  # parallel to them
        self._citations: dict[int, list[Citation]] = {}  # by sentence, for those that have markers
        self._covers: dict[int, list[Citation]] = {}  # by sentence, those of its paragraph, list or table
        self._checkable: set[int] = set()
        self._stating: list[int] = []  # the headings and bold lines that state a fact
        self._maybe_stating: dict[int, set[str]] = {}
        self._cited_paragraphs: list[coverage.CitedParagraph] = []
        self._above: list[int] = []  # the sentence that a line of sources would speak for
        self._unmarked: list[int] = []  # and the rest of its paragraph or list, if that cites nothing
        self._table: list[int] = []  # the rows that cite nothing, until the table's notes end
        self._caption: list[Citation] = []  # of the table that is being read, or is next
        self._last_kind = BlockKind.PARAGRAPH
        self._rows: list[Row] = []
        self._row_places: dict[int, tuple[tuple[int, int], str]] = {}
        self._table_claims: list[Claim] = []

    def _write(self, text: str) -> int:
        start = self._length
        self.paragraphs.append(text)
        self._length += len(text) + 2
        return start

    def _line(self, line: int) -> int:
        return line or 2 * len(self.paragraphs) + 1

    def read(self, part: Block | Entry, place: int, *, above_table: bool = False) -> None:
        if isinstance(part, Entry):
            self.resolver.list_work(part, self._line(part.line), is_own_line=True)
            for url in part.urls:
                self.resolver.note(url, self._line(part.line), part.words, cited=False)
            self._write("".join(f"[{label}] " for label in part.labels) + part.words)
            self._above, self._unmarked, self._table, self._caption = [], [], [], []
        elif part.kind == BlockKind.ROW and not _is_note_row(part):
            self._read_row(part, place)
        else:
            block = Block(BlockKind.PARAGRAPH, part.runs) if part.kind == BlockKind.ROW else part
            self._read_prose(block, place, above_table)
        self._last_kind = part.kind if isinstance(part, Block) else BlockKind.PARAGRAPH

    def _resolve(self, markers: Iterable[Marker], passage: FlatText, place: int) -> list[Citation]:
        return [
            citation
            for marker in markers
            for citation in self.resolver.resolve(
                marker, passage, place, self._line(passage.line_at(marker.start))
            )
        ]

    def _read_prose(self, block: Block, place: int, above_table: bool) -> None:
        passage, is_heading = flatten(block.runs), block.kind == BlockKind.HEADING
        markers = self.resolver.markers(passage, place)
        if is_heading:
            markers = [marker for marker in markers if not marker.doubtful or _stands_out(marker, passage)]
        sentences = sentences_of(passage.as_printed(), markers, whole=is_heading)
        words = " ".join(sentence.text for sentence in sentences)
        has_words = any(map(str.isalnum, words))
        citing = [marker for marker in markers if not marker.tag]
        self._caption = self._caption if coverage.is_table_note(words) else []
        if is_heading or (has_words and coverage.ends_table(words, above_table=above_table)):
            self._table = []
        beside_table = bool(self._table) or above_table
        is_credit = coverage.is_table_credit(words) if beside_table else coverage.is_credit(words)
        if citing and not is_heading and (self._above or beside_table) and (is_credit or not has_words):
            self._read_credit(self._resolve(citing, passage, place), above_table)
            if has_words:
                self._write(words)
            return
        if not has_words:
            for citation in (marker.target for marker in markers if marker.target):
                self.resolver.note(citation, self._line(passage.line_at(0)), "", cited=False)
            self._resolve((marker for marker in markers if not marker.target), passage, place)
            return
        prefix = "#" * block.level + " " if is_heading else ""
        at, first = self._length + len(prefix), len(self._sentences)
        for index, sentence in enumerate(sentences):
            citations = self._resolve(sentence.markers, passage, place)
            if index and citations and coverage.is_credit(sentence.text):
                self._credit([len(self._sentences) - 1], citations)
            elif not index and citations and self._above and not any(map(str.isalnum, sentence.text)):
                self._credit(self._above, citations)  # the full stop after a displayed formula
            else:
                statement = Statement(sentence.text, block.kind, block.level or block.depth, opens=not index)
                self._add(statement, sentence.markers, passage.line_at(sentence.offset), at, citations)
            at += len(sentence.text) + 1
        self._write(prefix + words)
        own = range(first, len(self._sentences))
        self._note_reach(block, own, words, above_table)
        if (is_heading or block.bold) and len(own) == 1 and self._sentences[first].tag not in _HONEST_TAGS:
            if heading_states_a_fact(words, heads_nothing=block.heads_nothing):
                self._stating.append(first)
            elif particulars := asserted_particulars(words):
                self._maybe_stating[first] = particulars
        if len(own) > 1 and citing:
            citing = [marker for marker in markers if marker.tag in ("", CAPTION)]
            closes = coverage.stand_at_end(passage.text, citing) or coverage.is_credit(sentences[-1].text)
            alone = not any(index in self._citations for index in own[:-1])
            inside = coverage.stand_before_the_stop(passage.text, citing)
            self._cited_paragraphs.append(coverage.CitedParagraph(own, closes and alone, inside))
        if is_heading:
            self._section = words
            self.title = self.title or (words if len(self.paragraphs) <= 3 or block.level == 1 else "")

    def _note_reach(self, block: Block, own: range, words: str, above_table: bool) -> None:
        """Gives a note's citations to its table, and keeps what a line of sources below would stand for."""
        citations = [each for index in own for each in self._citations.get(index, ())]
        self._cover(self._table, citations)
        if above_table and not self._table and own:
            last = self._sentences[own[-1]].text
            if block.kind == BlockKind.HEADING or coverage.is_table_note(words):
                self._caption += citations
            elif coverage.introduces_table(last):
                self._caption += self._citations.get(own[-1], ())
        if block.kind != BlockKind.ITEM or self._last_kind != BlockKind.ITEM:
            self._unmarked = []
        self._unmarked += () if citations else filter(self._checkable.__contains__, own)
        self._above = [] if block.kind == BlockKind.HEADING else [len(self._sentences) - 1]

    def _read_credit(self, citations: Sequence[Citation], above_table: bool) -> None:
        """A line that only names sources stands for the table beside it, or else for what is above it."""
        if self._table:
            self._cover(self._table, citations)
            return
        self._cover(self._unmarked, citations)
        if above_table:
            self._caption += citations
        else:
            self._credit(self._above, citations)

    def _cover(self, sentences: Sequence[int], citations: Sequence[Citation]) -> None:
        self.resolver.spend(len(sentences) * len(citations))
        for index in sentences if citations else ():
            self._covers.setdefault(index, []).extend(citations)

    def _credit(self, sentences: Sequence[int], citations: Sequence[Citation]) -> None:
        self.resolver.spend(len(sentences) * max(len(citations), 1))
        for index in sentences:
            self._citations.setdefault(index, []).extend(citations)

    def _add(
        self, sentence: Statement, markers: Sequence[Marker], line: int, at: int, citations: list[Citation]
    ) -> None:
        before = self._sentences[-1] if self._sentences else None
        if any(not marker.tag for marker in markers):
            self._citations[len(self._sentences)] = citations
        tags = {marker.tag for marker in markers}
        is_fact = "load-bearing" in tags or is_checkable(sentence, before.text if before else "")
        if is_fact and tags.isdisjoint(_HONEST_TAGS):
            self._checkable.add(len(self._sentences))
        claim = Claim(
            sentence.text,
            self._line(line),
            (),
            span=(at, at + len(sentence.text)),
            section=self._section,
            context=before.text if before and before.section == self._section else "",
            load_bearing="load-bearing" in tags or None,
            tag=next((tag for tag in _STATUS_TAGS if tag in tags), ""),
        )
        self._sentences.append(claim)
        self._statements.append(sentence)

    def _cell_markers(
        self, passage: FlatText, column: str, place: int, *, of_claims: bool, cited: bool
    ) -> list[Marker]:
        found = self.resolver.markers(passage, place, cited_beside=cited)
        key, end = column_key(column), len(passage.text)
        if of_claims and key == "independence":  # its links name a source's ties, and are no further sources
            for marker in (marker for marker in found if marker.target):
                self.resolver.note(marker.target, self._line(passage.line_at(0)), "", cited=False)
            return []
        if found or key not in _SOURCE_COLUMNS:
            return found
        if re.fullmatch(r"\d{1,3}(?:[, ]+\d{1,3})*", passage.text.strip()):
            return [Marker(0, end, labels=expand(passage.text))]
        return [Marker(0, end, target=url) for url in addresses_in(passage.text)[:1] if of_claims]

    def _read_row(self, block: Block, place: int) -> None:
        line, texts, citations, markers = self._line(block.runs[0].line), [], [], []
        cells: dict[str, object] = {}
        stated: list[tuple[str, str]] = []
        of_claims = is_claim_header(block.header)
        has_source = of_claims or any(
            not marker.tag for marker in self.resolver.markers(flatten(block.runs), place, cited_beside=True)
        )
        for index, passage in enumerate(cells_of(block)):
            name = block.header[index] if index < len(block.header) else ""
            is_source = column_key(name) in _SOURCE_COLUMNS
            found = self._cell_markers(passage, name, place, of_claims=of_claims, cited=has_source)
            cited = self._resolve(found, passage, place)
            text = sentences_of(passage.as_printed(), found, whole=True)[0].text
            urls = (each.url for each in cited if not each.url.startswith(NO_ADDRESS))
            shown = " ".join([text, *urls]).strip() if is_source else text
            cells[name if name and name not in cells else f"{name} {index + 1}".strip()] = shown
            texts += [] if is_source and found else [text]
            stated += [(name, text)] if block.header and not is_source else []
            citations += cited
            markers += found
        words = " | ".join(filter(None, texts))
        if of_claims and (claim := cell(cells, "claim")):
            at = self._write(claim)
            self._rows.append(Row(line, cells, tuple(citations)))
            if not any(not marker.tag for marker in markers):
                self.note_unread_source(self._rows[-1])
            self._row_places[id(cells)] = (at, at + len(claim)), self._section
            self._above, self._table = [], []
            return
        self._add(
            Statement(words, BlockKind.ROW, cells=tuple(stated)), markers, line, self._length, citations
        )
        self._sentences[-1] = replace(self._sentences[-1], context=" | ".join(block.header))
        self._write(words)
        self._above, self._unmarked = [], []
        if not block.header:
            self._table = []
            self._caption = [*(self._caption if self._last_kind != BlockKind.ROW else ()), *citations]
        elif all(marker.tag and marker.tag not in _HONEST_TAGS for marker in markers):
            self._table.append(len(self._sentences) - 1)
            self._cover(self._table[-1:], self._caption)

    def note_unread_source(self, row: Row) -> None:
        if source := unread_source(row):
            self.resolver.fail(source, row.line, "not a web address, DOI or arXiv id")

    def add_table_claim(self, claim: Claim) -> None:
        for citation in claim.citations:
            self.resolver.note(citation.url, claim.line, "", cited=True)
        at = self._write(claim.text)
        self._table_claims.append(replace(claim, span=(at, at + len(claim.text))))

    def _is_said_below(self, heading: int) -> bool:
        """Whether a cited sentence under a heading says what it does."""
        own, cited = self._statements[heading], []
        for index in range(heading + 1, min(heading + _MOST_UNDER_A_HEADING, len(self._statements))):
            below = self._statements[index]
            if below.kind == BlockKind.HEADING and (own.kind != below.kind or below.level <= own.level):
                break
            if index in self._citations or index in self._covers:
                cited.append(below.text)
        return is_said_by(own.text, cited)

    def _not_taken_up(self) -> list[int]:
        """The headings that may be statements, and have a name or figure that no cited sentence has."""
        cited = (*self._citations, *self._covers) if self._maybe_stating else ()
        said = {term for index in cited for term in terms(self._statements[index].text)}
        return [index for index, particulars in self._maybe_stating.items() if not particulars <= said]

    def finish(self) -> tuple[tuple[Claim, ...], tuple[Claim, ...]]:
        """The claims, and the checkable sentences that cite nothing."""
        for paragraph in coverage.covered(self._cited_paragraphs):
            *earlier, last = paragraph.sentences
            self._cover([each for each in earlier if each in self._checkable], self._citations.get(last, ()))
        sentences = [
            replace(claim, subject=subject, read_as=read_as)
            for claim, (subject, read_as) in zip(self._sentences, standalone(self._statements), strict=True)
        ]
        claims = [_cite(sentences[index], cited) for index, cited in sorted(self._citations.items())]
        claims += (
            _cite(replace(sentences[index], covered=True), cited)
            for index, cited in self._covers.items()
            if index not in self._citations
        )
        for claim in claims_of_rows(self._rows):
            span, section = self._row_places[id(claim.rows[0])]
            claims.append(replace(claim, span=span, section=section))
        claims = sorted(claims + self._table_claims, key=lambda claim: claim.span)
        in_table = {claim.text for claim in claims if claim.rows}
        checkable = self._checkable.union(
            filterfalse(self._is_said_below, self._stating), self._not_taken_up()
        )
        bare = (sentences[index] for index in sorted(checkable - {*self._citations, *self._covers}))
        return tuple(claims), tuple(each for each in bare if each.text not in in_table)


def _stands_out(marker: Marker, passage: FlatText) -> bool:
    """Whether it is raised or in square brackets. In a heading, "Phase 2" and "Outlook (2024)" are words."""
    first = passage.text[marker.start]
    is_raised = Span(marker.start, marker.end) in passage.raised or (
        first.isdigit() and not first.isdecimal()
    )
    return is_raised or first == "["


def _is_note_row(row: Block) -> bool:
    """Markdown takes a note typed right under a table for one more row."""
    first, *others = (each.text.strip() for each in cells_of(row))
    return len(row.header) > 1 and not any(others) and coverage.is_table_note(first)


def _cite(claim: Claim, citations: Sequence[Citation]) -> Claim:
    distinct: dict[str, Citation] = {}
    for citation in citations:
        distinct.setdefault(citation.url, citation)
    quote = quotation(claim.text) if len(set(map(address_of, distinct))) == 1 else ""
    return replace(claim, citations=tuple(replace(each, quote=quote) for each in distinct.values()))
