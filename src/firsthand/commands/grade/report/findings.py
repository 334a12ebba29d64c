"""Figures, provenance and the ledger's part, in the words and tables that text, Markdown and HTML share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from firsthand.commands.grade.result import ClaimGrade, Grade
from firsthand.commands.grade.rule.figures import SHAPLEY_MAX_ORIGINS, Figure, Veridicality, Voice
from firsthand.commands.grade.rule.provenance import Attestation, Roots
from firsthand.model import Overrule
from firsthand.render.text import counted

_NAMED = 10
_LARGE_PILE = 200  # items
_SIGNATURES = {
    "verified": "verified, key {key}",
    "failed": "FAILS",
    "declared": "declared, not verified",
    "none": "none",
}
_ROLES = {"support": "yes", "other-side": "no: not for the claim"}


@dataclass(frozen=True, slots=True)
class Section:
    """Users' text in it is for each form to escape."""

    title: str
    notes: Sequence[str]
    heads: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    more: int = 0  # rows left out


def claim_sections(claim: ClaimGrade, whole: bool, everything: bool) -> Iterator[Section]:
    """The score rests mostly on assumed values, so it is shown only where everything was asked for."""
    limit = None if whole else _NAMED
    if claim.provenance:
        yield _provenance(claim.provenance, claim.paths, limit)
    if claim.figure:
        yield _figure(claim.figure, limit)
    if everything and claim.veridicality:
        yield _veridicality(claim.veridicality)


def pile_sections(grade: Grade) -> Iterator[Section]:
    """What was left apart in choosing the items or, for a large pile with no claim, how to choose them."""
    if chosen := grade.selection:
        stances = Counter(each.stance for each in chosen.placed)
        which = "no claim that is going round" if chosen.about is None else "something else"
        whose = "their" if chosen.about is None else "the"
        notes = [
            f"Graded: {counted(len(chosen.placed), 'item')}, with {stances['for']:,} for {whose} claim, "
            f"{stances['against']:,} against it and {stances['unknown']:,} on no clear side. "
            "An item on no clear side is not counted as support."
        ]
        if chosen.about is None and len(grade.claims) > 1:
            notes.append("Claims that many items repeat from few origins are listed first.")
        notes += [f"Limit: {limit}." for limit in chosen.limits]
        yield Section(f"Not graded: {chosen.apart:,} of {counted(chosen.items, 'item')}, on {which}", notes)
    elif len(grade.items) >= _LARGE_PILE and [claim.claim for claim in grade.claims] == [None]:
        advice = 'If they are on several, use --about "a sentence" or --find-claims.'
        yield Section("These items name no claim, so they were graded as one", [advice])


def ledger_sections(grade: Grade, whole: bool, with_rulings: bool = True) -> Iterator[Section]:
    yield from pile_sections(grade)
    limit = None if whole else _NAMED
    if gone := grade.retracted:
        yield Section(f"Retracted: {counted(len(gone), 'item')}, not counted", [_some(gone, limit)])
    if emptied := [claim.claim or "(no claim named)" for claim in grade.emptied]:
        yield Section(
            f"No item left, and so no path: {counted(len(emptied), 'claim')}", [_some(emptied, limit)]
        )
    if with_rulings and (rulings := grade.terms.overrules[::-1]):
        last = {frozenset((r.a, r.b)): r for r in grade.terms.overrules}
        rows = [(r.a, r.b, _ruled(r, last[frozenset((r.a, r.b))]), r.by, r.reason) for r in rulings[:limit]]
        heads = ("item", "item", "ruling", "by", "reason")
        yield Section(f"Overrules in the ledger: {len(rulings):,}", (), heads, rows, len(rulings) - len(rows))


def _ruled(ruling: Overrule, last: Overrule) -> str:
    return ("one origin" if ruling.same else "not one origin") + ("" if ruling is last else " (superseded)")


def in_brief(claim: ClaimGrade) -> str:
    """A claim's roots and figure for a table of claims; empty if neither was asked for."""
    parts = [counted(claim.gated, "root")] if claim.provenance else []
    if figure := claim.figure:
        parts.append(_figure_line(figure))
        if figure.outliers:
            parts.append(f"outliers: {_some([voice.origin for voice in figure.outliers], 3)}")
    return "; ".join(parts)


def roots_reason(roots: Roots) -> str:
    """How many roots a claim has, and what kept it from having more."""
    why: Counter[str] = Counter()
    for each in roots.attestations:
        if each.role != "support":
            why.update(each.faults or [each.role.replace("other-side", "not for the claim")])
    parts = [f"{reason} ({counted(number, 'item')})" for reason, number in why.items()]
    joined = [group for group in roots.groups if len(group) > 1][:_NAMED]
    parts += [f"{_some(group, _NAMED)} share an artifact or a key, and count once" for group in joined]
    named = f" ({_some([group[0] for group in roots.groups], _NAMED)})" if roots.groups else ""
    return "; ".join([counted(len(roots.groups), "independent root") + named, *parts])


def _some(names: Sequence[str], limit: int | None) -> str:
    shown = names[:limit]
    return ", ".join(shown) + (f" and {len(names) - len(shown):,} more" if len(shown) < len(names) else "")


def _provenance(roots: Roots, paths: int, limit: int | None) -> Section:
    notes = ["Roots are declared by the items, not proven."]
    if any(each.key_id for each in roots.attestations):
        notes.append(
            "A signature shows only that its key's holder signed: compare the id with one you trust."
        )
    if paths < len(roots.groups):
        notes.append(f"By their texts and links, the items give only {counted(paths, 'independent path')}.")
    ranked = sorted(roots.attestations, key=lambda each: each.role == "support")[:limit]
    heads = ("item", "root", "weight", "signature", "counts")
    more = len(roots.attestations) - len(ranked)
    return Section(f"Provenance: {roots_reason(roots)}", notes, heads, list(map(_attested, ranked)), more)


def _attested(each: Attestation) -> tuple[str, ...]:
    counts = _ROLES.get(each.role) or f"no: {'; '.join(each.faults) or each.role}"
    signature = _SIGNATURES[each.signature].format(key=(each.key_id or "")[:16])
    return each.item, each.root, f"{each.weight:+}", signature, counts


def _amount(value: float | None, unit: str = "") -> str:
    if value is None:
        return "none"
    size = abs(value)
    digits = f"{size:,.2f}".rstrip("0").rstrip(".") if 1e4 <= size < 1e15 else f"{size:,.6g}"
    sign = "-" if value < 0 else ""
    if unit and unit[0] in "$€£¥₹₩₽":
        return f"{sign}{unit[0]}{digits}{unit[1:]}"
    return f"{sign}{digits}{' ' if unit[:1].isalpha() else ''}{unit}"


def _figure_line(figure: Figure) -> str:
    if not figure.items:
        return "no item gives a figure"
    consensus, mean = _amount(figure.consensus, figure.unit), _amount(figure.mean, figure.unit)
    return (
        f"{consensus} from {counted(len(figure.voices), 'origin')}, "
        f"beside a naive mean of {mean} over {counted(figure.items, 'item')}"
    )


def _figure(figure: Figure, limit: int | None) -> Section:
    title, unit = f"Consensus figure: {_figure_line(figure)}", figure.unit
    if not figure.voices:
        return Section(title, ())
    outliers = _some([f"{v.origin} ({_amount(v.value, unit)})" for v in figure.outliers], limit)
    notes = [
        f"One voice an origin: median {_amount(figure.median, unit)}, MAD {_amount(figure.mad, unit)}. "
        + (f"Outliers, over 3 MADs away: {outliers}." if outliers else "No outliers."),
        _hangs_on(figure, limit),
    ]
    if (pulls := figure.pulls) is None:
        notes.append(f"Shapley values are not computed for more than {SHAPLEY_MAX_ORIGINS} origins.")
    elif not pulls.exact:
        notes.append(f"Shapley values are from {pulls.orderings} sampled orderings, with standard errors.")
    ranked = sorted(figure.voices, key=lambda voice: (not voice.outlier, -(figure.shift(voice) or 0)))[:limit]
    rows = [
        (v.origin, _amount(v.value, unit), f"{v.items:,}", _amount(v.without, unit), _pull(figure, v))
        for v in ranked
    ]
    heads = ("origin", "says", "items", "consensus without it", "Shapley pull")
    return Section(title, notes, heads, rows, len(figure.voices) - len(rows))


def _hangs_on(figure: Figure, limit: int | None) -> str:
    if len(figure.voices) == 1:
        return f"It hangs wholly on {figure.voices[0].origin}."
    most = max(figure.shift(voice) or 0 for voice in figure.voices)
    if not most:
        return "Leaving out any one origin does not move it."
    names = [voice.origin for voice in figure.voices if (figure.shift(voice) or 0) >= most * (1 - 1e-9)]
    return (
        f"It hangs most on {_some(names, limit)}: leaving one out moves it by {_amount(most, figure.unit)}."
    )


def _pull(figure: Figure, voice: Voice) -> str:
    if (pulls := figure.pulls) is None:
        return "not computed"
    pull = pulls.values[voice.origin]
    pull = 0.0 if abs(pull) < 1e-12 * abs(voice.value) else pull
    error = "" if pulls.exact else f" ± {_amount(float(f'{pulls.standard_errors[voice.origin]:.2g}'))}"
    return f"{'+' if pull > 0 else ''}{_amount(float(f'{pull:.3g}'))}{error}"


def _veridicality(score: Veridicality) -> Section:
    rows = [
        (
            t.meaning,
            f"{t.value:.2f}",
            "observed" if t.observed else "not observed: assumed",
            f"{t.contribution:+.2f}",
            f"{t.share:.0%}",
        )
        for t in score.terms
    ]
    note = "Its weights are guesses. It is not a probability, and never replaces the count."
    heads = ("feature", "value", "basis", "term", "share")
    return Section(f"Veridicality: {score.value:.2f} (uncalibrated)", [note], heads, rows)
