"""A grade for the terminal: the answer first, then the reasons."""

from collections.abc import Iterable, Iterator, Sequence

from firsthand.commands.grade.report import timeline, wording
from firsthand.commands.grade.report.findings import Section, claim_sections, in_brief, ledger_sections
from firsthand.commands.grade.report.outline import (
    Limits,
    Member,
    Outline,
    ShownOrigin,
    Side,
    outline,
    ranked,
)
from firsthand.commands.grade.report.wording import asks_basis
from firsthand.commands.grade.result import ClaimGrade, Grade
from firsthand.commands.grade.story import story
from firsthand.model import Flag, Link, Origin
from firsthand.render.text import Screen, Tone, counted, one_line

_WHOLE_UP_TO_ITEMS = 40
_SUMMARY_LIMITS = {1: Limits(5, 1, 3), 2: Limits(3, 1, 2), 3: Limits(2, 1, 1)}  # by the number of claims
_SUMMARY_WITH_BASIS = {1: Limits(4, 1, 3), 2: Limits(2, 1, 2), 3: Limits(1, 1, 1)}  # longer origins
_TABLE_ROWS = 20
_STORY_STEPS = 5
_SUMMARISED = "This is a summary. --all shows everything, --explain ID one item, -o report.html a drawing."


def grade_text(
    grade: Grade, screen: Screen, *, everything: bool = False, min_paths: int | None = None
) -> Iterator[str]:
    whole = everything or sum(claim.items for claim in grade.claims) <= _WHOLE_UP_TO_ITEMS
    summary = _SUMMARY_WITH_BASIS if grade.rule.settings.needs_basis else _SUMMARY_LIMITS
    limits = Limits() if whole else summary.get(len(grade.claims))
    claims = ranked(grade)
    yield screen.line(wording.overview(grade), Tone.STRONG)
    yield from (screen.line(one_line(str(each)), Tone.QUIET) for each in grade.read_as if not each.is_obvious)
    summarised = limits is None
    if limits is None:
        yield from _table(claims, screen)
    else:
        for claim in claims:
            shown = outline(claim, limits)
            summarised |= not shown.is_whole
            yield from _heading(claim, screen, alone=len(claims) == 1)
            yield from _sections(claim_sections(claim, whole, everything), screen)
            yield from _story(claim, len(claims), screen, everything)
            yield from _claim(shown, screen)
    yield from _sections(ledger_sections(grade, whole), screen)
    yield "\n"
    if (min_paths := grade.needed(min_paths)) is not None:
        yield screen.line(wording.gate_sentence(grade, min_paths), Tone.STRONG)
    if summarised:
        yield screen.line(_SUMMARISED, Tone.QUIET)
    yield screen.line(f"{wording.CAUTION} {wording.rule_sentence(grade)}", Tone.QUIET)


def link_lines(links: Sequence[Link], screen: Screen, lead: str) -> Iterator[str]:
    """Why an item is an echo: each link's kind, earlier item and evidence, then what its flags mean."""
    told: set[Flag] = set()
    for link in links:
        why = f"{link.kind} link to {link.earlier}: {wording.evidence(link)}"
        yield screen.line(
            *((why, Tone.PLAIN) if link.decisive else (f"also {why}", Tone.QUIET)),
            lead=lead,
            hang=lead + "  ",
        )
        for flag in (flag for flag in link.flags if flag not in told):
            told.add(flag)
            yield screen.line(f"! {flag}: {flag.meaning}", Tone.WARNING, lead=lead, hang=lead + "  ")


def basis_lines(origin: Origin, chain: Sequence[str], screen: Screen) -> Iterator[str]:
    """The chain of credit, and the words that show the basis."""
    if chain:
        yield screen.line(f"chain of credit: {' → '.join(chain)}", lead="  ", hang="    ")
    if origin.basis_words:
        words = one_line(origin.basis_words, 300)
        yield screen.line(f"{wording.basis_lead(origin)}: “{words}”", lead="  ", hang="    ")
    elif origin.basis_note:
        yield screen.line(wording.basis_lead(origin), lead="  ", hang="    ")


def quotation(text: str, screen: Screen, lead: str) -> str:
    """The start of a text in quotation marks, on one line; nothing for no text."""
    start = one_line(text, screen.room(len(lead) + 2))
    return screen.line(f"“{start}”", Tone.QUIET, lead=lead) if start else ""


def _table(claims: Sequence[ClaimGrade], screen: Screen) -> Iterator[str]:
    at_most = asks_basis(claims[0])
    heads = f"  paths{'  at most' * at_most}    items  authors  unknown  "
    yield "\n" + screen.line("claim, weakest first", Tone.QUIET, lead=heads)
    for claim in claims[:_TABLE_ROWS]:
        most = f"{claim.paths_at_most:9,}" if at_most else ""
        counts = f"{claim.paths:7,}{most}{claim.items:9,}{claim.authors:9,}{len(claim.unknown):9,}  "
        yield screen.line(one_line(wording.claim_name(claim), screen.room(len(heads))), lead=counts)
        if names := wording.origin_names(claim):
            yield screen.line(one_line(f"→ {names}", screen.room(6)), Tone.QUIET, lead="      ")
        if found := in_brief(claim):
            yield screen.line(one_line(found), Tone.QUIET, lead="      ")
    if rest := claims[_TABLE_ROWS:]:
        yield screen.line(f"… and {counted(len(rest), 'more claim')}, none of them weaker")


def _sections(sections: Iterable[Section], screen: Screen) -> Iterator[str]:
    for section in sections:
        yield "\n" + screen.line(one_line(section.title), Tone.STRONG)
        yield from (screen.line(one_line(note), lead="  ") for note in section.notes)
        rows = [[one_line(cell, 200) for cell in row] for row in (section.heads, *section.rows) if row]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            lead = "  " + "".join(
                cell.ljust(width + 2) for cell, width in zip(row[:-1], widths, strict=False)
            )
            yield screen.line(row[-1], Tone.QUIET if row is rows[0] else Tone.PLAIN, lead=lead, hang="    ")
        yield _more(section.more, screen)


def _story(claim: ClaimGrade, claims: int, screen: Screen, everything: bool) -> Iterator[str]:
    told = story(claim, claims)
    if timeline.is_worth_telling(claim, told):
        yield "\n" + screen.line(timeline.heading(told), Tone.STRONG)
        for line in timeline.lines(told, None if everything else max(_STORY_STEPS // claims, 2)):
            yield screen.line(line, lead="  ", hang="    ")


def _heading(claim: ClaimGrade, screen: Screen, *, alone: bool) -> Iterator[str]:
    name = one_line(wording.claim_name(claim), 500)
    if not alone:
        yield "\n" + screen.line(f"Claim: {name}", Tone.STRONG, lead="━━ ")
        yield screen.line(wording.headline(claim), Tone.STRONG, lead="   ")
    elif claim.claim:
        yield screen.line(f"Claim: {name}")
    if tally := wording.tally(claim):
        yield screen.line(tally, Tone.QUIET, lead="" if alone else "   ")


def _claim(shown: Outline, screen: Screen) -> Iterator[str]:
    claim = shown.claim
    yield from _side(shown.origins, "Origin", screen)
    yield from _unsourced(shown.unsourced, shown.unsourced_heading, screen)
    if shown.against.count:
        against = f"Against the claim: {counted(shown.against.count, 'origin')}, not counted as paths"
        yield "\n" + screen.line(against, Tone.STRONG)
        yield from _side(shown.against, "Origin against", screen)
    yield from _unsourced(shown.unsourced_against, shown.unsourced_against_heading, screen)
    if claim.unknown:
        unknown = f"Could not be judged: {counted(len(claim.unknown), 'item')}, not counted as paths"
        yield "\n" + screen.line(unknown, Tone.STRONG)
        for item, reason in shown.unknown:
            said = one_line(wording.opening(item), 40)
            yield screen.line(f"{wording.byline(item)}: {reason}{said and f' (“{said}”)'}", lead="  ")
        yield _more(shown.more_unknown, screen)
    if claim.boilerplate:
        aside = f"Boilerplate: {counted(len(claim.boilerplate), 'passage')} set aside, not counted as copying"
        yield "\n" + screen.line(aside, Tone.STRONG)
        yield from (quotation(passage, screen, "  ") for passage in shown.boilerplate)
        yield _more(shown.more_boilerplate, screen)


def _more(number: int, screen: Screen) -> str:
    return screen.line(f"… and {number:,} more", Tone.QUIET, lead="  ") if number else ""


def _side(side: Side, label: str, screen: Screen) -> Iterator[str]:
    for number, origin in enumerate(side.shown, 1):
        yield "\n" + "".join(_origin(origin, f"{label} {number}", screen))
    if side.rest:
        yield "\n" + screen.line(f"… and {side.rest_sentence}")


def _unsourced(side: Side, heading: str, screen: Screen) -> Iterator[str]:
    """Unnumbered, so that they do not read as further origins."""
    if side.count:
        yield "\n" + screen.line(heading, Tone.STRONG)
    for group in side.shown:
        item = group.first.item
        byline = wording.byline(item) + (f" · {wording.echoes(group.all_echoes)}" if group.all_echoes else "")
        said = one_line(wording.opening(item), screen.room(len(byline) + 6))
        yield screen.line(f"{byline}{said and f': “{said}”'}", lead="  ", hang="    ")
        yield from link_lines(group.first.links, screen, "  ")
        if not group.left_out:
            yield from _echoes(group, screen)
    if side.rest:
        yield screen.line(f"… and {side.rest_sentence}", Tone.QUIET, lead="  ")


def _origin(origin: ShownOrigin, label: str, screen: Screen) -> Iterator[str]:
    first = origin.first
    yield screen.line(f"{label}: {origin.title} · {wording.echoes(origin.all_echoes)}", Tone.STRONG)
    if origin.origin.basis:
        yield from basis_lines(origin.origin, origin.chain, screen)
        yield screen.line(f"{wording.first_label(first.item)}: {wording.byline(first.item)}", lead="  ")
    yield quotation(wording.opening(first.item), screen, "  ")
    yield from link_lines(first.links, screen, "  ")
    yield from _echoes(origin, screen)


def _echoes(origin: ShownOrigin, screen: Screen) -> Iterator[str]:
    for echo in origin.echoes:
        yield from _echo(
            echo, screen, last=echo is origin.echoes[-1] and not origin.left_out, brief=origin.left_out > 0
        )
    if origin.left_out:
        yield screen.line(f"… and {origin.left_out:,} more", Tone.QUIET, lead="  └ ")


def _echo(echo: Member, screen: Screen, *, last: bool, brief: bool) -> Iterator[str]:
    rail = "    " if last else "  │ "
    yield screen.line(wording.byline(echo.item), lead="  └ " if last else "  ├ ", hang=rail)
    links = [link for link in echo.links if link.decisive or link.flags] if brief else echo.links
    yield from link_lines(links, screen, rail + "  ")
