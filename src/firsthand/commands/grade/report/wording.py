"""The sentences that every form of a grade shares. Users' text in them is for each form to escape."""

import re
from collections import Counter
from dataclasses import asdict
from typing import Any

import numpy as np

from firsthand.commands.grade.result import ClaimGrade, Grade, Groups, Listing, gate, listing
from firsthand.commands.grade.rule.tracing import UNSOURCED
from firsthand.commands.grade.rule.versions import Meaning
from firsthand.model import Item, Link, LinkKind, Origin
from firsthand.render.basis import origin_name, some_names
from firsthand.render.text import counted, moment, one_line
from firsthand.sources.parties import party_key, publisher_key


def meaning_data(meaning: Meaning | None) -> dict[str, Any] | None:
    if meaning is None:
        return None
    return {
        "model": meaning.model,
        "budget": asdict(meaning.budget),
        "compared": meaning.compared,
        "not_compared": {why: getattr(meaning, why) for why in ("too_short", "past_budget", "without_model")},
        "unavailable": meaning.unavailable,
    }


def meaning_sentence(meaning: Meaning | None) -> str:
    """With a space before it. It is empty where no claim had two groups with enough text to compare."""
    if meaning is None or not (meaning.compared or meaning.past_budget or meaning.without_model):
        return ""
    budget = meaning.budget
    reasons = (
        (meaning.without_model, "without the model, which could not be loaded"),
        (
            meaning.past_budget,
            f"past the budget of {budget.groups_a_claim:,} groups a claim, {budget.groups:,} in all "
            f"and {budget.characters:,} characters",
        ),
        (meaning.too_short, "too short"),
    )
    left = "; ".join(f"{count:,} {why}" for count, why in reasons if count)
    if not meaning.compared:
        return f" Meaning was not compared for {counted(meaning.not_compared, 'group')} ({left})."
    rest = f", and not for {meaning.not_compared:,} ({left})" if left else ""
    return f" Meaning was compared for {counted(meaning.compared, 'group')}{rest}."


def asks_basis(claim: ClaimGrade) -> bool:
    """Whether the claim was graded by a rule under which an origin must be shown."""
    return listing(claim).tracing.footings is not None


def shown_and_unsourced(claim: Listing, *, against: bool) -> tuple[Groups, Groups]:
    """One side's origins, largest first. Under a rule that asks for no basis, none is unsourced."""
    ranked, footings = claim.origins(against=against).largest_first(), claim.tracing.footings
    firsts = ranked.rows[np.cumsum(ranked.sizes) - ranked.sizes].tolist()
    shown = np.array([footings is None or row in footings for row in firsts], np.bool_)
    by_row = np.repeat(shown, ranked.sizes)
    return Groups(ranked.rows[by_row], ranked.sizes[shown]), Groups(
        ranked.rows[~by_row], ranked.sizes[~shown]
    )


def first_label(item: Item) -> str:
    """What to call the item that stands for an origin. With no time, nothing shows that it came first."""
    return "undated" if item.time is None else "first"


def named_origin(claim: Listing, first: int) -> tuple[Origin, str]:
    """The origin that starts at this row, without its echoes, and its name."""
    origin, items = claim.origin([first]), claim.items
    row = (claim.tracing.footings or {}).get(first, UNSOURCED).row
    if origin.source or row is None:
        return origin, origin_name(origin)
    named = (name for name in (items.publisher[row], items.author[row]) if party_key(name))
    speaker = next(named, "") or publisher_key("", items.url[row])
    return origin, origin_name(origin, speaker or f"item {items.id[row]}")


def item_noun(claim: ClaimGrade) -> str:
    """What to call the items: by their kind only where every one has the fields that show it."""
    found = listing(claim)
    items, rows = found.items, found.rows.tolist()
    if all(items.title[row] and items.publisher[row] for row in rows):
        return "article"
    return "post" if all(items.thread[row] and items.author[row] for row in rows) else "item"


CAUTION = "No link found is not proof of independence, and paths are not truth."
HOW_TO_DECLARE = "To declare what an item rests on, add a column basis that says 'own' or 'credited: NAME'."

_NAMES_READ = 3
_REST = re.compile(r"(?<=\.)( (?:[\d,]+|It|None) [a-z ]+\.)+$")


def gate_sentence(grade: Grade, min_paths: int) -> str:
    if grade.retracted and min_paths and not grade.claims:
        return "Gate failed: every item has been retracted."
    noun = "independent root" if grade.terms.require_provenance else "independent path"
    if grade.claims and grade.rule.settings.needs_basis and not grade.terms.require_provenance:
        return _shown_gate_sentence(grade, min_paths)
    needed, short = counted(grade.needed(min_paths) or 0, noun), len(grade.short_of(min_paths))
    return {
        "pass": f"Gate passed: every claim has at least {needed}.",
        "fail": f"Gate failed: {short:,} of {counted(len(grade.claims) + len(grade.emptied), 'claim')} "
        f"{'has' if short == 1 else 'have'} fewer than {needed}.",
        "untested": "Gate not tested: there are no items.",
    }[gate(grade, min_paths).outcome or "pass"]


def _shown_gate_sentence(grade: Grade, min_paths: int) -> str:
    needed, claims = counted(min_paths, "path"), counted(len(grade.claims) + len(grade.emptied), "claim")
    counts = "Paths are the origins that are shown."
    if short := len(grade.short_of(min_paths)):
        has = "has" if short == 1 else "have"
        return f"Gate failed: {short:,} of {claims} {has} fewer than {needed}. {counts} {HOW_TO_DECLARE}"
    if bare := sum(map(_only_unsourced, grade.claims)):
        counts = f"In {bare:,} of {claims} no origin was shown: unsourced items together count as 1 path."
    return f"Gate passed: every claim has at least {needed}. {counts}"


def _only_unsourced(claim: ClaimGrade) -> bool:
    return claim.paths > claim.shown


def headline(claim: ClaimGrade) -> str:
    """`36 articles → 1 origin: CNN. 4 more name no source.` Its numbers add up to the claim's items."""
    if not asks_basis(claim):
        return f"{_offered(claim)} → {counted(claim.paths, 'independent path')}"
    found, noun = listing(claim), item_noun(claim)
    shown, unsourced = (len(groups.rows) for groups in shown_and_unsourced(found, against=False))
    rest = [
        (unsourced if shown else 0, "names no source", "name no source"),
        (len(found.origins(against=True).rows), "is against the claim", "are against the claim"),
        (len(claim.unknown), "could not be judged", "could not be judged"),
    ]
    if shown:
        answer = f"{counted(shown, noun)} → {counted(claim.shown, 'origin')}: {origin_names(claim)}"
    elif unsourced:
        none = "It names no source" if unsourced == 1 else "None of them names a source"
        answer = f"{counted(unsourced, noun)} → no origin shown. {none}"
    else:
        answer = f"{counted(claim.items, noun)} → no origin"
    more = " more" if shown or unsourced else ""
    others = (f" {n:,}{more} {one if n == 1 else many}." for n, one, many in rest if n)
    return f"{answer.removesuffix('.')}.{''.join(others)}"


def answer_and_rest(said: str) -> tuple[str, str]:
    """A headline's answer, and the sentences after it that count the other items."""
    rest = _REST.search(said)
    return (said[: rest.start()], rest[0].strip()) if rest else (said, "")


def _offered(claim: ClaimGrade) -> str:
    authors = counted(claim.authors, "author") if claim.authors else "no named authors"
    return f"{counted(claim.items, 'item')}, {authors}"


def origin_names(claim: ClaimGrade) -> str:
    """The largest few of the origins that are shown; empty under a rule that names none."""
    if not asks_basis(claim):
        return ""
    if not claim.shown:
        return "no origin shown"
    found = listing(claim)
    largest = shown_and_unsourced(found, against=False)[0].each(_NAMES_READ)
    return some_names([named_origin(found, rows[0])[1] for rows in largest], claim.shown)


def tally(claim: ClaimGrade) -> str:
    """The counts behind a headline that names origins; empty where the headline holds them itself."""
    if not asks_basis(claim):
        return ""
    said = f"{_offered(claim)}, {counted(claim.paths, 'path')}"
    if _only_unsourced(claim):
        said += ", only because unsourced items together count as one"
    if claim.paths_at_most > claim.paths:
        said += f"; at most {claim.paths_at_most:,}, if every unsourced group had an origin of its own"
    return f"{said}."


def basis_lead(origin: Origin) -> str:
    """What stands before the words that show a basis, or alone where the input declares it."""
    note = f", {one_line(origin.basis_note, 120)}" if origin.basis_note else ""
    return f"shown by {origin.basis_item or origin.first}{note}"


def overview(grade: Grade) -> str:
    """The answer in one line, for any number of claims."""
    if len(grade.claims) <= 1:
        return headline(grade.claims[0]) if grade.claims else "No items to grade"
    claims = Counter(min(claim.shown, 3) for claim in grade.claims)
    names = ("no path", "1 path", "2 paths", "3 or more paths")
    if grade.rule.settings.needs_basis:
        names = ("no origin shown", "1 origin", "2 origins", "3 or more origins")
    spread = ", ".join(f"{claims[paths]:,} with {names[paths]}" for paths in sorted(claims))
    items = sum(claim.items for claim in grade.claims)
    return f"{counted(items, 'item')}, {counted(len(grade.claims), 'claim')} → {spread}"


def claim_name(claim: ClaimGrade) -> str:
    return claim.claim or "(no claim named)"


def rule_sentence(grade: Grade) -> str:
    ignored = f", ignoring {', '.join(grade.rule.ignore)} links" if grade.rule.ignore else ""
    searched = _rings_sentence(grade) + meaning_sentence(grade.meaning)
    return f"Rule {grade.rule.id} version {grade.rule.version}{ignored}.{searched}"


def _rings_sentence(grade: Grade) -> str:
    terms, search = grade.terms.rings, grade.rings
    if terms is None or search is None:
        return ""
    if search.not_searched:
        return f" Rings could not be looked for: {search.not_searched}."
    found = counted(len(search.found), "ring") if search.found else "No ring"
    return (
        f" {found} found in {counted(search.events, 'event')} "
        f"(window {terms.window_s:g} s, false discovery rate {terms.fdr:g})."
    )


def byline(item: Item) -> str:
    """An item's id, with its author and time where it has them."""
    parts = (item.id, item.author.strip(), "" if item.time is None else moment(item.time))
    return " · ".join(filter(None, parts))


def opening(item: Item) -> str:
    """What an item says, from its title on; for one with no text, its address."""
    return opening_of(item.title, item.content, item.url)


def opening_of(title: str, content: str, url: str) -> str:
    title, content = title.strip(), content[:2_000].strip()
    return f"{title}: {content}" if title and content else title or content or url


def evidence(link: Link) -> str:
    """A link's evidence, without repeating an id where a thread is named after its first item."""
    return (
        "in its thread" if link.kind is LinkKind.THREAD and link.evidence == link.earlier else link.evidence
    )


def echoes(number: int) -> str:
    return counted(number, "echo", "echoes") if number else "no echoes"
