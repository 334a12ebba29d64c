"""From markers to citations, keeping count of those that lead nowhere."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from firsthand.commands.check.citations.addresses import Byline, entry_credit, is_url, short_credit
from firsthand.commands.check.citations.document import CAPTION, FlatText, Marker, NamedWork
from firsthand.commands.check.citations.entries import Entry, Lists
from firsthand.commands.check.citations.events import is_event, shown_names
from firsthand.commands.check.citations.markers import find_markers, is_dated_key
from firsthand.commands.check.citations.sentences import sentences_of
from firsthand.commands.check.claims import Citation, Reference, Unresolved
from firsthand.commands.check.references.works import ListedWork, WorkKind
from firsthand.errors import InputError
from firsthand.pages.page import address_of
from firsthand.sources.identifiers import is_scholarly
from firsthand.sources.keys import source_key

MAX_CITATIONS = 200_000
_EVENT_REACH = 300  # characters on each side of a name and year, in which an event may be spoken of
NO_ADDRESS = "\0"
"""Leads the `url` of a citation whose entry has none, until the claims are assembled."""


@dataclass(frozen=True, slots=True)
class Style:
    """Which of the markers that ordinary text can resemble this report really uses."""

    bare_digits: bool
    round_brackets: bool
    author_year: bool
    keys: bool
    names: frozenset[str]  # of the events and places that its running text shows


def style_of(passages: Iterable[FlatText], lists: Lists) -> Style:
    """Each is taken for the report's style only where it outnumbers the surer markers."""
    sure = numbers = bare = in_round = works = keys = 0
    names: set[str] = set()
    for passage in passages:
        names.update(shown_names(passage.visible))
        raised = {span.start for span in passage.raised}
        for marker in find_markers(passage, bare_digits=lists.numbered, round_brackets=lists.numbered):
            written = passage.text[marker.start : marker.end]
            if marker.work:
                works += marker.work.formal
            elif marker.dead and marker.weak:
                continue
            elif marker.labels and marker.labels[0][0] == "@":
                keys += not marker.doubtful
                sure += not marker.doubtful
            elif marker.labels and written[0] == "(":
                in_round += 1
            elif marker.doubtful and written[0] in "123456789" and marker.start not in raised:
                bare += 1
            elif not marker.tag:
                sure += 1
                numbers += bool(marker.labels) or not any(map(str.isalpha, written))
    return Style(
        bare_digits=bare > max(sure, in_round),
        round_brackets=in_round > numbers and in_round >= bare,
        author_year=works > max(sure, bare, in_round),
        keys=keys > 0,
        names=frozenset(names),
    )


@dataclass(slots=True)
class Resolver:
    lists: Lists
    style: Style
    cited: set[str] = field(default_factory=set)
    seen: dict[str, tuple[int, str]] = field(default_factory=dict)
    unresolved: list[Unresolved] = field(default_factory=list)
    entry_labels: dict[str, str] = field(default_factory=dict)  # by address
    count: int = 0
    works: list[ListedWork] = field(default_factory=list)
    places: dict[Entry, int | None] = field(default_factory=dict)  # in `works`

    def markers(self, passage: FlatText, place: int, *, cited_beside: bool = False) -> list[Marker]:
        """A weak marker that no list has is dead, unless its sentence or row cites something else."""
        found = find_markers(
            passage, bare_digits=self.style.bare_digits, round_brackets=self.style.round_brackets
        )
        sure = {each for each in found if self._is_citation(each, place)}
        kept = [
            replace(each, weak=False) if each in sure else each
            for each in found
            if each in sure or (each.weak and not self._is_event(each, passage))
        ]
        if len(kept) == len(sure):
            return kept
        explained: set[Marker] = set()
        for sentence in sentences_of(passage.text, kept):
            if cited_beside or any(not (each.weak or each.tag or each.work) for each in sentence.markers):
                explained.update(each for each in sentence.markers if each.weak)
        return [
            Marker(each.start, each.end, tag=CAPTION) if each in explained else each
            for each in kept
            if not (each in explained and each.doubtful)
        ]

    def _is_event(self, marker: Marker, passage: FlatText) -> bool:
        if not marker.work or marker.work.formal or marker.is_words:
            return False
        before = passage.text[max(marker.start - _EVENT_REACH, 0) : marker.start]
        after = passage.text[marker.end : marker.end + _EVENT_REACH]
        return is_event(passage.text[marker.start : marker.end], f"{before} {after}", self.style.names)

    def _is_citation(self, marker: Marker, place: int) -> bool:
        if not marker.doubtful or marker.dead:
            return not marker.weak
        if work := marker.work:
            is_listed = any(self._works(work.names, year) for year in work.years)
            return is_listed or (work.formal and self.style.author_year)
        first = marker.labels[0]
        if first[0] == "@":
            is_listed = any(self.lists.keyed(label, place) for label in marker.labels)
            return is_listed or (self.style.keys and is_dated_key(first[1:]))
        if not first.isdecimal():
            return any(map(self.lists.has_series, marker.labels))
        return all(self.lists.labelled(label, place) for label in marker.labels)

    def _works(self, names: str, year: str) -> list[Entry]:
        """Capitalised words before the name, as in `As Okafor (2021) shows`, are passed over."""
        tails = (names[word.start() :] for word in re.finditer(r"\S+", names))
        return next(filter(None, (self.lists.by_author(tail, year) for tail in tails)), [])

    def resolve(self, marker: Marker, passage: FlatText, place: int, line: int) -> list[Citation]:
        words = passage.text[marker.start : marker.end].strip()
        if marker.target:
            self.note(marker.target, line, words, cited=True)
            return [Citation(marker.target, "", *short_credit(words))]
        if marker.dead:
            self.fail(" ".join(re.sub("[\ue200-\ue202]", " ", words).split()), line, marker.dead)
        if marker.work:
            return self._by_author(marker.work, line)
        citations = []
        for label in dict.fromkeys(marker.labels):
            if label[0] != "@":
                citations += self._through(self.lists.labelled(label, place), f"[{label}]", line)
                continue
            entries = self.lists.keyed(label, place)
            if len({entry.urls for entry in entries}) > 1:
                self.fail(label, line, "several entries have this key")
            else:
                citations += self._through(entries[0] if entries else None, label, line)
        return citations

    def _by_author(self, work: NamedWork, line: int) -> list[Citation]:
        citations = []
        for year in work.years:
            entries, written = self._works(work.names, year), f"{work.names}, {year}"
            if len({entry.urls for entry in entries}) > 1:
                self.fail(written, line, "several entries have this author and year")
            else:
                citations += self._through(entries[0] if entries else None, written, line)
        return citations

    def _through(self, entry: Entry | None, marker: str, line: int) -> list[Citation]:
        place = self.list_work(entry, line) if entry else None
        if entry is None or not entry.urls:
            reason = "its entry gives no address" if entry else "no reference list has this entry"
            self.fail(marker, line, reason, place)
            is_findable = place is not None and self.works[place].stated.title
            return [Citation(f"{NO_ADDRESS}{place}", entry=place)] if is_findable else []
        for url in entry.urls:
            self.note(url, line, entry.words, cited=True)
        if record := entry.record:
            # A web page's "container" is its site, which is no venue to check.
            venue = record.venue if "//doi.org/" in entry.urls[0] else ""
            return [Citation(url, "", record.credit, venue, record.year, entry=place) for url in entry.urls]
        said = entry_credit(entry.words[:1000])
        if place is not None and (work := self.works[place].stated).kind is not WorkKind.OTHER:
            said = Byline(work.credit, "" if work.kind is WorkKind.PREPRINT else work.venue, work.year)
        return [Citation(url, "", *said, entry=place) for url in entry.urls]

    def list_work(self, entry: Entry, line: int, *, is_own_line: bool = False) -> int | None:
        """The entry's place among the works, if it names one."""
        if entry not in self.places:
            for url in entry.urls if entry.labels else ():
                self.entry_labels.setdefault(address_of(url), entry.labels[0])
            work = entry.work()
            self.places[entry] = len(self.works) if work else None
            if work:
                url = min(entry.urls, key=lambda url: not is_scholarly(source_key(url) or ""), default="")
                self.works.append(ListedWork(entry.words, line, work, url))
        if (place := self.places[entry]) is not None and is_own_line:
            self.works[place] = replace(self.works[place], line=line)
        return place

    def fail(self, marker: str, line: int, reason: str, entry: int | None = None) -> None:
        self.spend(1)
        self.unresolved.append(Unresolved(marker, line, reason, entry))

    def note(self, url: str, line: int, label: str, *, cited: bool) -> None:
        self.spend(1)
        url = address_of(url)
        first_line, known = self.seen.get(url, (line, ""))
        says_nothing = (is_url(label) and " " not in label) or not any(map(str.isalpha, label))
        self.seen[url] = first_line, known or ("" if says_nothing else label)
        if cited:
            self.cited.add(url)

    def spend(self, citations: int) -> None:
        self.count += citations
        if self.count > MAX_CITATIONS:
            raise InputError(f"more than the limit of {MAX_CITATIONS:,} citations", hint="Split the report.")

    def references(self) -> tuple[Reference, ...]:
        return tuple(
            Reference(url, line, url in self.cited, label, self.entry_labels.get(url, ""))
            for url, (line, label) in self.seen.items()
        )
