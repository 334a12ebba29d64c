"""A grade as Markdown, to paste into a pull request or a document."""

from collections.abc import Iterable, Iterator, Sequence

from firsthand.commands.grade.report import timeline, wording
from firsthand.commands.grade.report.findings import Section, claim_sections, in_brief, ledger_sections
from firsthand.commands.grade.report.outline import Limits, Outline, ShownOrigin, Side, outline, ranked
from firsthand.commands.grade.report.wording import asks_basis
from firsthand.commands.grade.result import ClaimGrade, Grade
from firsthand.commands.grade.story import story
from firsthand.model import Link
from firsthand.render.text import counted, markdown, one_line

_WHOLE_UP_TO_ITEMS = 100
_TABLE_ROWS = 50
_CLAIMS_IN_DETAIL = 5
_ORIGINS_IN_DETAIL = 15
_STORY_STEPS = 8


def grade_markdown(grade: Grade, *, everything: bool = False, min_paths: int | None = None) -> Iterator[str]:
    whole = everything or sum(claim.items for claim in grade.claims) <= _WHOLE_UP_TO_ITEMS
    claims = ranked(grade)
    detailed = claims if whole else claims[:_CLAIMS_IN_DETAIL]
    limits = Limits() if whole else Limits(_ORIGINS_IN_DETAIL // len(detailed), 3, 5)
    yield f"# {_named(wording.overview(grade))}\n"
    if (min_paths := grade.needed(min_paths)) is not None:
        yield f"\n**{wording.gate_sentence(grade, min_paths)}**\n"
    if len(claims) > 1:
        yield from _claim_table(claims, None if whole else _TABLE_ROWS)
    summarised = len(detailed) < len(claims)
    for claim in detailed:
        name = _text(wording.claim_name(claim), 500)
        if len(claims) > 1:
            yield f"\n## {name}\n\n**{_named(wording.headline(claim))}**\n"
        elif claim.claim:
            yield f"\nClaim: {name}\n"
        if tally := wording.tally(claim):
            yield f"\n{tally}\n"
        shown = outline(claim, limits)
        summarised |= not shown.is_whole
        level = "###" if len(claims) > 1 else "##"
        yield from _sections(claim_sections(claim, whole, everything), level)
        if timeline.is_worth_telling(claim, told := story(claim, len(claims))):
            yield f"\n{level} {timeline.heading(told)}\n\n"
            steps = timeline.lines(told, None if everything else _STORY_STEPS)
            yield from (f"- {markdown(line)}\n" for line in steps)
        yield from _claim(shown, level)
    yield from _sections(ledger_sections(grade, whole), "##")
    if summarised:
        yield "\nThis is a summary of the weakest claims and largest origins; `--all` shows everything.\n"
    yield f"\n*{wording.CAUTION} {wording.rule_sentence(grade)}*\n"


def _text(text: str, limit: int) -> str:
    return markdown(one_line(text, limit))


def _named(headline: str) -> str:
    """A headline holds users' text from its first colon on."""
    counts, colon, names = headline.partition(": ")
    return counts + colon + markdown(names)


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield f"\n| {' | '.join(heads)} |\n|{' --- |' * len(heads)}\n"
    yield from (f"| {' | '.join(row)} |\n" for row in rows)


def _more(number: int, noun: str, plural: str | None = None) -> str:
    return f"\n… and {counted(number, noun, plural)}.\n" if number else ""


def _claim_table(claims: Sequence[ClaimGrade], limit: int | None) -> Iterator[str]:
    named = asks_basis(claims[0])
    rows = [
        (
            _text(wording.claim_name(c), 200),
            f"{c.paths:,}",
            *((f"{c.paths_at_most:,}", markdown(wording.origin_names(c))) if named else ()),
            *(f"{n:,}" for n in (c.items, c.authors, len(c.unknown))),
            *filter(None, [markdown(in_brief(c))]),
        )
        for c in claims[:limit]
    ]
    heads = (
        "claim, weakest first",
        "paths",
        *("at most", "origins") * named,
        "items",
        "authors",
        "unknown",
        "findings",
    )
    yield from _table(heads[: len(rows[0])], rows)
    yield _more(len(claims) - len(rows), "more claim")


def _sections(sections: Iterable[Section], level: str) -> Iterator[str]:
    for section in sections:
        yield f"\n{level} {markdown(section.title)}\n"
        yield from (f"\n{markdown(note)}\n" for note in section.notes)
        if section.rows:
            yield from _table(section.heads, ([_text(cell, 300) for cell in row] for row in section.rows))
        yield _more(section.more, "more row")


def _claim(shown: Outline, level: str) -> Iterator[str]:
    yield from _side(shown.origins, f"{level} Origin")
    yield from _unsourced(shown.unsourced, f"{level} {shown.unsourced_heading}")
    yield from _side(shown.against, f"{level} Against the claim, not a path: origin")
    yield from _unsourced(shown.unsourced_against, f"{level} {shown.unsourced_against_heading}")
    if shown.unknown:
        yield f"\n{level} Could not be judged, and not counted as paths\n"
        rows = (
            (markdown(wording.byline(item)), why, _text(wording.opening(item), 80))
            for item, why in shown.unknown
        )
        yield from _table(("item", "reason", "text"), rows)
        yield _more(shown.more_unknown, "more item")
    if shown.boilerplate:
        yield f"\n{level} Boilerplate, not counted as copying\n\n"
        yield from (f"- {_text(passage, 300)}\n" for passage in shown.boilerplate)
        yield _more(shown.more_boilerplate, "more passage")


def _side(side: Side, heading: str) -> Iterator[str]:
    for number, origin in enumerate(side.shown, 1):
        first = origin.first
        yield f"\n{heading} {number}: {markdown(origin.title)} · {wording.echoes(origin.all_echoes)}\n"
        if origin.origin.basis:
            yield from _basis(origin)
        if said := _text(wording.opening(first.item), 300):
            yield f"\n> {said}\n"
        yield from _links([origin])
        yield _more(origin.left_out, "more echo", "more echoes")
    if side.rest:
        yield f"\n… and {side.rest_sentence}.\n"


def _basis(shown: ShownOrigin) -> Iterator[str]:
    yield "\n"
    if shown.chain:
        yield f"- Chain of credit: {' → '.join(map(markdown, shown.chain))}\n"
    if words := _text(shown.origin.basis_words, 300):
        yield f"- Basis, {markdown(wording.basis_lead(shown.origin))}: “{words}”\n"
    elif shown.origin.basis_note:
        yield f"- Basis, {markdown(wording.basis_lead(shown.origin))}\n"
    label = wording.first_label(shown.first.item).capitalize()
    yield f"- {label}: {markdown(wording.byline(shown.first.item))}\n"


def _unsourced(side: Side, heading: str) -> Iterator[str]:
    if not side.count:
        return
    yield f"\n{heading}\n"
    firsts = ((group.first.item, group.all_echoes) for group in side.shown)
    rows = ((markdown(wording.byline(i)), f"{n:,}", _text(wording.opening(i), 120)) for i, n in firsts)
    yield from _table(("item", "echoes", "text"), rows)
    yield from _links([group for group in side.shown if not group.left_out])
    if side.rest:
        yield f"\n… and {side.rest_sentence}.\n"


def _links(origins: Iterable[ShownOrigin]) -> Iterator[str]:
    rows = [
        (markdown(wording.byline(member.item)) if link is member.links[0] else "", *_link(link))
        for origin in origins
        for member in (origin.first, *origin.echoes)
        for link in member.links
    ]
    if rows:
        yield from _table(("echo", "link", "to", "evidence"), rows)


def _link(link: Link) -> tuple[str, str, str]:
    flags = "".join(f" **{flag}: {flag.meaning}.**" for flag in link.flags)
    kind = f"{'' if link.decisive else 'also '}{link.kind} ({link.state})"
    return kind, markdown(link.earlier), markdown(wording.evidence(link)) + flags
