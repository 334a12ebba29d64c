"""Writes an edit as replacements in the report's text, in the style that the report already has."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from urllib.parse import quote, unquote

from firsthand.commands.check.citations.addresses import entry_credit, is_url
from firsthand.commands.check.citations.document import Span
from firsthand.commands.check.claims import Citation, Report
from firsthand.commands.check.repair.edits import Edit, EditKind, Replacement
from firsthand.commands.check.repair.locating import Form, TypedCitation, TypedReport, TypedSentence
from firsthand.pages.page import GIVEN, Page, address_of
from firsthand.sources.address import host_of
from firsthand.text.parties import looks_like_a_person

_STATUS_TAG = r"\\?\[(?:single[- ]source|verified|unverified|contested)\\?\]"
_ENTRY = re.compile(r"([ \t]*(?:[-*] )?\\?\[?\^?)(\d{1,3})(\\?\]:?|[.)])[ \t]")
_OPENS = re.compile(r"(?:\\?[\[【]\^?@?[A-Za-z]{0,10}|<sup>)$")
_SHUTS = re.compile(r"\\?[\]】]|</sup>")
_SEPARATOR = re.compile(r"[ \t]*[,;]?[ \t]*$")
_MARKUP = re.compile(r"[\\`*_\[\]<>|$]|&(?=[#\w]+;)")
_MAX_LABEL_CHARACTERS = 80
_INITIALS = r"(?:[A-Z]\.[ -]?)+"


class Writer:
    """Each method gives no replacements for an edit that it cannot place."""

    def __init__(self, typed: TypedReport, report: Report, pages: Mapping[str, Page]) -> None:
        self._typed, self._report, self._pages, self._text = typed, report, pages, typed.text
        self._entries = {reference.url: reference.label for reference in report.references}
        self._listed = {reference.url for reference in report.references if reference.entry_label}
        self._cited = {
            at: {each.url: found for each in claim.citations if (found := typed.citation(sentence, each))}
            for at, sentence in typed.sentences.items()
            if not (claim := report.claims[at]).covered
        }
        self._markers = [each for own in self._cited.values() for each in own.values() if not each.is_words]
        self._links: dict[str, list[TypedCitation]] = defaultdict(list)
        for link in typed.links:
            self._links[address_of(link.target.target)].append(link)
        self._link_words: dict[str, str] = {}
        self._addresses_by_words: dict[str, set[str]] = defaultdict(set)
        for link in (each for each in self._markers if each.form is Form.LINK):
            self._link_words.setdefault(address_of(link.target.target), link.words)
            self._addresses_by_words[link.words].add(address_of(link.target.target))
        self._bracketed = next((each for each in self._markers if self._brackets(each)), None)
        self._last_entry = self._find_last_entry()
        self._new_entries: dict[str, tuple[str, Replacement]] = {}

    def write(self, at: int | None, edit: Edit, *, drops: bool, in_style: bool) -> list[Replacement]:
        """`at` is the claim's place. Unless it `drops` them, a new citation goes beside the old ones."""
        if at is None:
            return self._in_entry(edit, edit.line)
        if not (sentence := self._typed.sentences.get(at)):
            return []
        match edit.kind:
            case EditKind.TAG:
                return [self._tag(sentence, edit.new, is_tagged=bool(self._report.claims[at].tag))]
            case EditKind.FIGURE:
                pattern = rf"(?<![\w.,]){_as_typed(edit.old[0])}(?!\w|[.,]\d)"
                found = self._typed.visible(pattern, max(sentence.start - 4, 0), sentence.end)
                own = [each for each in found if sentence.has_word_in(*each.span())]
                return [self._put(*own[0].span(), edit.new)] if len(own) == 1 else []
            case EditKind.CITATION | EditKind.ORIGIN:
                return self._citation(at, edit.new, edit.old if drops else (), in_style)
            case EditKind.ARCHIVED_COPY:
                own_link = self._cited.get(at, {}).get(edit.old[0])
                is_linked = own_link and own_link.target.target
                link = own_link if is_linked else next(reversed(self._links[address_of(edit.old[0])]), None)
                return [self._readdressed(link, edit.new)] if link else []
            case _:
                return self._detail(at, edit)

    def _put(self, start: int, end: int, new: str) -> Replacement:
        return Replacement(start, self._text[start:end], new)

    def _after_words(self, sentence: TypedSentence, new: str) -> Replacement:
        """Before the markers, so that a paragraph's closing citation still closes it."""
        would_join = self._text[sentence.end : sentence.end + 1] in ("[", "(")
        return Replacement(sentence.end, "", f" {new}{' ' * would_join}")

    def _tag(self, sentence: TypedSentence, tag: str, *, is_tagged: bool) -> Replacement:
        old = next(self._typed.visible(_STATUS_TAG, sentence.start, sentence.reach), None)
        return (
            self._put(*old.span(), f"[{tag}]")
            if old and is_tagged
            else self._after_words(sentence, f"[{tag}]")
        )

    def _citation(self, at: int, url: str, dropped: tuple[str, ...], in_style: bool) -> list[Replacement]:
        cited = self._cited.get(at, {})
        old = sorted((cited[each] for each in dropped if each in cited), key=lambda each: each.start)
        if old and old[0].form in (Form.LINK, Form.ADDRESS) and old[0].is_words:
            return [self._readdressed(old[0], url), *self._removals(old[1:])]
        if old and (new := self._like(old[0], url, in_style)):
            return [
                self._put(old[0].start, old[0].end, new),
                *self._removals(old[1:]),
                *self._entry(url, new),
            ]
        last = max((each for each in cited.values() if not each.is_words), key=lambda e: e.end, default=None)
        if last and not old and (new := self._like(last, url, in_style)):
            return [self._beside(last, new), *self._entry(url, new)]
        sentence, model = self._typed.sentences[at], self._bracketed
        if model and not cited and (new := self._like(model, url, in_style)):
            return [self._after_words(sentence, self._in_brackets(model, new)), *self._entry(url, new)]
        is_plain = is_url(url) and not self._link_words and self._report.name.lower().endswith(".txt")
        link = _target(url) if is_plain else self._link(url, "", in_style)
        return [self._after_words(sentence, f"({link})"), *self._removals(old)]

    def _like(self, model: TypedCitation, url: str, in_style: bool) -> str:
        """The page's marker in the form of another; empty if it has none."""
        if model.form is Form.LINK:
            return self._link(url, model.words, in_style)
        if model.form is Form.ADDRESS:
            return _target(url) if is_url(url) else ""
        if not in_style or model.is_words:
            return ""
        if model.form is Form.WORK:
            author, _, year = entry_credit(self._entries.get(url, ""))
            return f"{_short_names(author)}, {year}" if author else ""
        old = self._text[model.start : model.end]
        labels = [each for each in self._typed.labels.get(url, ()) if each.isdecimal() == old.isdecimal()]
        if labels and url in self._listed:
            return labels[0]
        if labels:
            return _escaped(max(labels, key=lambda each: SequenceMatcher(None, old, each).ratio()), keep="_")
        return self._footnote(model, url) or (self._new_number(url) if old.isdecimal() else "")

    def _footnote(self, model: TypedCitation, url: str) -> str:
        """The label of the page's footnote, as it is written between the brackets of `model`."""
        brackets = self._brackets(model)
        opening = self._text[brackets.start : model.start] if brackets else ""
        notes = [each for each in self._typed.labels.get(url, ()) if f"[^{each}]:" in self._text]
        return f"^{notes[0]}".removeprefix(opening[1:]) if notes and opening in ("[", "[^") else ""

    def _link(self, url: str, model: str, in_style: bool) -> str:
        page = self._pages.get(url)
        number = next((each for each in self._typed.labels.get(url, ()) if each.isdecimal()), "")
        if in_style and url in self._link_words:
            words = self._link_words[url]
        elif in_style and number and re.fullmatch(r"\W*\d{1,3}\W*", model):
            words = re.sub(r"\d+", number, model)
        elif in_style and len(self._addresses_by_words.get(model, ())) > 1:  # such as "source"
            words = model
        else:
            name = (page.publisher or page.title) if page and in_style else ""
            is_fit = 0 < len(name) <= _MAX_LABEL_CHARACTERS and name.isprintable()
            words = _escaped(name if is_fit else (is_url(url) and host_of(url)) or _target(url))
        return f"[{words}]({_target(url)})"

    def _readdressed(self, link: TypedCitation, url: str) -> Replacement:
        if link.form is Form.LINK and is_url(link.words):
            return self._put(link.start, link.end, f"[{_escaped(_target(url))}]({_target(url)})")
        return self._put(link.target.start, link.target.end, _target(url))

    def _brackets(self, marker: TypedCitation) -> Span | None:
        """The brackets around a label that has them to itself."""
        before = self._text[max(marker.start - 16, 0) : marker.start]
        opens, shuts = _OPENS.search(before), _SHUTS.match(self._text, marker.end)
        is_alone = marker.form is Form.LABEL
        return Span(marker.start - len(opens[0]), shuts.end()) if is_alone and opens and shuts else None

    def _in_brackets(self, model: TypedCitation, label: str) -> str:
        start, end, _ = self._brackets(model) or Span(model.start, model.end)
        return self._text[start : model.start] + label + self._text[model.end : end]

    def _beside(self, last: TypedCitation, new: str) -> Replacement:
        if (brackets := self._brackets(last)) and self._text[brackets.start] != "<":
            return Replacement(brackets.end, "", self._in_brackets(last, new))
        if last.form is Form.LABEL:
            return Replacement(last.end, "", f",{new}")
        return Replacement(last.end, "", f"; {new}" if self._text.startswith(")", last.end) else f" {new}")

    def _removals(self, markers: list[TypedCitation]) -> Iterator[Replacement]:
        for marker in (each for each in markers if not each.is_words):
            start, end, _ = (brackets := self._brackets(marker)) or Span(marker.start, marker.end)
            if self._text[start - 1 : start] + self._text[end : end + 1] in ("()", "<>"):
                start, end, brackets = start - 1, end + 1, Span(start, end)
            before = _SEPARATOR.search(self._text[max(start - 4, 0) : start])
            if before and (brackets or marker.form is Form.LINK or before[0].strip()):
                yield self._put(start - len(before[0]), end, "")

    def _find_last_entry(self) -> tuple[int, re.Match[str]] | None:
        """Where the numbered reference list ends, and how its last entry opens."""
        for link in reversed(self._typed.links):
            start, end, _ = self._typed.line_span(self._typed.line_at(link.start))
            opening = _ENTRY.match(self._text, start)
            if opening and opening[2] in self._typed.labels.get(address_of(link.target.target), ()):
                return start + len(self._text[start:end].rstrip("\r\n")), opening
        return None

    def _new_number(self, url: str) -> str:
        """The label of an entry that is added for a page that the list lacks."""
        if not self._last_entry or not is_url(url):
            return ""
        if url not in self._new_entries:
            end, opening = self._last_entry
            used = (int(each) for each in re.findall(r"(?m)(?:\[\^?|^[ \t]*)(\d{1,3})[\].)]", self._text))
            number = max(used, default=int(opening[2])) + 1 + len(self._new_entries)
            above = re.search(
                r"(?:\r?\n|\r){1,2}\Z", self._text[max(opening.start() - 4, 0) : opening.start()]
            )
            line = f"{above[0] if above else chr(10)}{opening[1]}{number}{opening[3]} {_target(url)}"
            self._new_entries[url] = str(number), Replacement(end, "", line)
        return self._new_entries[url][0]

    def _entry(self, url: str, label: str) -> list[Replacement]:
        number, added = self._new_entries.get(url, ("", None))
        return [added] if added and number == label else []

    def _detail(self, at: int, edit: Edit) -> list[Replacement]:
        """In a link's own words, or else in the entry and in a marker that repeats the detail."""
        claim = self._report.claims[at]
        cited = next((each for each in (*claim.citations, *claim.unlinked) if each.url == edit.url), None)
        marker = self._cited.get(at, {}).get(edit.url)
        if marker and marker.form is Form.LINK:
            return [] if marker.is_words else self._corrected(edit, marker.start, marker.target.start)
        changes = self._in_entry(edit, self._entry_line(cited)) if cited else []
        if changes and marker and marker.form is Form.WORK and not marker.is_words:
            if edit.kind is EditKind.YEAR:
                changes.append(self._put(marker.end - 4, marker.end, edit.new))
            elif edit.kind is EditKind.AUTHOR:
                names = _escaped(_authors_like(marker.words, edit.new))
                changes.append(self._put(marker.start, marker.start + len(marker.words), names))
        return changes

    def _entry_line(self, cited: Citation) -> int:
        if cited.entry is not None:
            return self._report.works[cited.entry].line
        links = self._links.get(address_of(cited.url))
        return self._typed.line_at(links[-1].start) if links else 0

    def _in_entry(self, edit: Edit, line: int) -> list[Replacement]:
        if not line:
            return []
        start, end, _ = self._typed.line_span(line)
        wrapped = min(self._typed.paragraph_end(start), self._typed.line_span(line + 3).end)
        return self._corrected(edit, start, end) or self._corrected(edit, start, wrapped)

    def _corrected(self, edit: Edit, start: int, end: int) -> list[Replacement]:
        if edit.kind is EditKind.ADDRESS:
            links = [each for each in self._links[address_of(edit.old[0])] if start <= each.start < end]
            if links:
                return [self._readdressed(links[0], edit.new)]
        new = _authors_like(edit.old[0], edit.new) if edit.kind is EditKind.AUTHOR else edit.new
        found = next(self._typed.visible(rf"(?<!\w){_as_typed(edit.old[0])}(?!\w)", start, end), None)
        if not found or not new.isprintable():
            return []
        if new.endswith(".") and self._text.startswith(".", found.end()):
            new = new[:-1]
        return [self._put(*found.span(), _target(new) if edit.kind is EditKind.ADDRESS else _escaped(new))]


def _as_typed(words: str) -> str:
    """A pattern for the words, though they were wrapped or escaped."""
    return r"\s+".join(
        "".join(each if each.isalnum() else rf"\\?{re.escape(each)}" for each in word)
        for word in words.split()
    )


def _escaped(words: str, keep: str = "") -> str:
    """A page's words, such that Markdown shows them as they are."""
    return _MARKUP.sub(lambda found: found[0] if found[0] in keep else f"\\{found[0]}", words)


def _target(url: str) -> str:
    """An address that cannot end a link or a cell early. A given file is linked by its name."""
    if url.startswith(GIVEN):
        return quote(unquote(url.removeprefix(GIVEN)), errors="replace")
    unsafe = r"""[\s<>"`\\|\[\]\x00-\x1f\x7f-\x9f]"""
    is_balanced = re.fullmatch(r"[^()]*+(?:\([^()]*+\)[^()]*+)*+", url)
    return re.sub(unsafe if is_balanced else f"{unsafe}|[()]", lambda found: quote(found[0]), url)


def _short_names(credit: str) -> str:
    """ "Okafor & Lind" for an entry's "Okafor, N., & Lind, J."."""
    families = re.findall(r"([^\W\d][\w'’ -]*), [A-Z]\b", credit) or [credit]
    return f"{families[0]} et al." if families[2:] or "et al" in credit else " & ".join(families)


def _authors_like(stated: str, right: str) -> str:
    """A page's authors, as "Ada Lind; Moss, Jo", written as the report wrote the wrong ones."""
    people = [" ".join(reversed(name.split(", ", 1))).strip() for name in right.split(";")]
    if not all(map(looks_like_a_person, people)) or "et al" in right:
        return right
    names = [_family_and_initials(name) for name in right.split(";")]
    if re.search(rf", {_INITIALS}|, [A-Z]$", stated):
        written = [f"{family}, {'. '.join(initials)}." for family, initials in names]
        return ", & ".join(filter(None, (", ".join(written[:-1]), written[-1])))
    if re.match(_INITIALS, stated):
        written = [f"{'. '.join(initials)}. {family}" for family, initials in names]
        return " and ".join(filter(None, (", ".join(written[:-1]), written[-1])))
    if re.match(r"[^,]+ [A-Z]{1,3}(?:,|\.?$)", stated):
        return ", ".join(f"{family} {initials}" for family, initials in names)
    families = [family for family, _ in names]
    return (
        f"{families[0]} et al." if families[2:] else (" and " if " and " in stated else " & ").join(families)
    )


def _family_and_initials(name: str) -> tuple[str, str]:
    family, comma, given = name.strip().partition(", ")
    if not comma:
        first, *rest = name.split()
        cut = next((at for at, word in enumerate(rest) if word.islower()), len(rest) - 1)  # "van der Berg"
        family, given = " ".join(rest[cut:]), " ".join([first, *rest[:cut]])
    return family, "".join(word[0] for word in re.findall(r"[^\W\d_]+", given))
