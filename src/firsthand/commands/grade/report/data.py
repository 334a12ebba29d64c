"""A grade as JSON. The fields are a contract: add, never remove."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import islice
from json.encoder import encode_basestring_ascii as _quoted
from typing import Any

from firsthand.bundle.format import details_record
from firsthand.commands.grade.report.findings import roots_reason
from firsthand.commands.grade.report.outline import ranked
from firsthand.commands.grade.report.wording import asks_basis, meaning_data
from firsthand.commands.grade.result import ClaimGrade, Grade, LinkFields, Listing, gate, listing
from firsthand.commands.grade.rule.figures import SHAPLEY_MAX_ORIGINS, Figure, Veridicality
from firsthand.commands.grade.rule.link_evidence import sentence
from firsthand.commands.grade.rule.provenance import Roots
from firsthand.commands.grade.rule.tracing import Ints
from firsthand.commands.grade.story import Story, story
from firsthand.model import Basis, Details, Link, LinkKind, Origin
from firsthand.parallel.processes import map_in_processes
from firsthand.render.json_text import Written, json_text, records
from firsthand.render.text import timestamp

_STEP_DETAILS = ("author", "source", "via", "earlier", "old", "new", "words")
_FEWEST_JOBS = 4  # take about as long as workers take to start
_MOST_WORKERS = 4  # more would wait for the one process that writes


def every_link(whole: Listing, links: Ints) -> Iterator[LinkFields]:
    """Any workers end once the links are used up or dropped."""
    mapper = partial(
        map_in_processes,
        fewest_jobs=_FEWEST_JOBS,
        most_workers=_MOST_WORKERS,
        doing=lambda _: "putting links into words",
    )
    return whole.fields(links, mapper)


_NAMES = {kind: f'"kind": "{kind}", "state": "{kind.state}"' for kind in LinkKind}
_UNSOURCED = ', "basis": "unsourced", "source": null, "via": [], "basis_item": null, "basis_words": ""'


def grade_json(grade: Grade, *, min_paths: int | None = None) -> Iterator[str]:
    """The whole grade as JSON text: the same bytes for the same result."""
    return json_text(_document(grade, min_paths))


def preamble(grade: Grade, min_paths: int | None) -> dict[str, Any]:
    """The fields that say how a result was reached and whether it passed."""
    rule, min_paths = grade.rule, grade.needed(min_paths)
    return {
        "rule": {
            "id": rule.id,
            "version": rule.version,
            "sources_version": rule.sources_version,
            "ignore": [kind.value for kind in rule.ignore],
        },
        "rings": _rings(grade),
        "meaning": meaning_data(grade.meaning),
        "gate": None if min_paths is None else gate(grade, min_paths).outcome,
        "min_paths": min_paths,
        "short": [] if min_paths is None else [claim.claim for claim in grade.short_of(min_paths)],
    }


def _rings(grade: Grade) -> dict[str, Any] | None:
    terms, search = grade.terms.rings, grade.rings
    if terms is None or search is None:
        return None
    return {
        "window_s": terms.window_s,
        "fdr": terms.fdr,
        "events": search.events,
        "not_searched": search.not_searched,
        "limits": list(search.limits),
        "found": [{"members": list(ring.members), "evidence": ring.evidence} for ring in search.found],
    }


def link_records(links: Iterable[Link]) -> Written:
    return Written(_links((k.item, k.earlier, k.kind, k.decisive, (k.details, k.flags)) for k in links))


def origin_records(origins: Iterable[Origin]) -> Written:
    return Written(_origin(origin.members, _basis(origin)) for origin in origins)


def origin_data(origin: Origin) -> dict[str, Any]:
    """What parsing one of `origin_records` gives."""
    data: dict[str, Any] = json.loads(_origin(origin.members, _basis(origin)))
    return data


def path_counts(claim: ClaimGrade) -> dict[str, int]:
    """A rule that does not ask for a basis has only the one count."""
    if not asks_basis(claim):
        return {"paths": claim.paths}
    return {"paths": claim.paths, "paths_at_most": claim.paths_at_most, "shown": claim.shown}


def _document(grade: Grade, min_paths: int | None) -> dict[str, Any]:
    return {
        **preamble(grade, min_paths),
        "read_as": list(map(asdict, grade.read_as)),
        "value": grade.terms.value,
        "require_provenance": grade.terms.require_provenance,
        "retracted": list(grade.retracted),
        "overrules": records(map(asdict, grade.terms.overrules)),
        **_selection(grade),
        "claims": _claims(grade.claims),
    }


def _selection(grade: Grade) -> dict[str, Any]:
    if grade.selection is None:
        return {}
    return {"selection": {**asdict(grade.selection), "ranking": [claim.claim for claim in ranked(grade)]}}


def _claims(claims: Sequence[ClaimGrade]) -> Iterator[dict[str, Any]]:
    """Links and reasons are put into words in batches that run on across claims: write each claim in turn."""
    if claims:
        whole = Listing.joined(list(map(listing, claims)))
        links, reasons = every_link(whole, whole.links), whole.reasons_unknown(whole.unknown())
        yield from (_claim(claim, links, reasons, len(claims)) for claim in claims)


def _claim(
    claim: ClaimGrade, links: Iterator[LinkFields], reasons: Iterator[str], claims: int
) -> dict[str, Any]:
    found = listing(claim)
    return {
        "claim": claim.claim,
        "items": claim.items,
        "authors": claim.authors,
        **path_counts(claim),
        "unknown": list(claim.unknown),
        "unknown_reasons": dict(zip(claim.unknown, reasons, strict=False)),
        "origins": Written(_origins(found, against=False)),
        "against": Written(_origins(found, against=True)),
        "links": Written(_links(islice(links, len(found.links)))),
        "boilerplate": list(claim.boilerplate),
        "story": _story(story(claim, claims)),
        **({"figure": _figure(claim.figure)} if claim.figure else {}),
        **({"provenance": _provenance(claim.provenance)} if claim.provenance else {}),
        **({"veridicality": _veridicality(claim.veridicality)} if claim.veridicality else {}),
    }


def _story(told: Story) -> dict[str, Any]:
    """A step has only the fields that apply to its kind."""
    return {
        "span": told.span and list(map(timestamp, told.span)),
        "undated": told.undated,
        "against": told.against,
        "steps": [
            {"kind": step.kind, "item": step.item, "time": timestamp(step.time) or None, "items": step.items}
            | {name: value for name in _STEP_DETAILS if (value := getattr(step, name))}
            for step in told.steps
        ],
        "steps_left_out": told.steps_left_out,
        "links_not_read": told.links_not_read,
    }


def _figure(figure: Figure) -> dict[str, Any]:
    pulls = figure.pulls
    return {
        **{name: getattr(figure, name) for name in ("consensus", "median", "mad", "mean", "unit", "items")},
        "outliers": [voice.origin for voice in figure.outliers],
        "shapley": {
            "state": "capped" if pulls is None else "exact" if pulls.exact else "sampled",
            "orderings": pulls and pulls.orderings,
            "max_origins": SHAPLEY_MAX_ORIGINS,
        },
        "voices": [
            {
                **asdict(voice),
                "leave_one_out": figure.shift(voice),
                "shapley": pulls and pulls.values[voice.origin],
                "shapley_error": pulls and pulls.standard_errors[voice.origin],
            }
            for voice in figure.voices
        ],
    }


def _provenance(roots: Roots) -> dict[str, Any]:
    return {
        "key": roots.key and list(roots.key),
        "roots": list(map(list, roots.groups)),
        "reason": roots_reason(roots),
        "items": [{**asdict(each), "faults": list(each.faults)} for each in roots.attestations],
    }


def _veridicality(score: Veridicality) -> dict[str, Any]:
    return {"score": score.value, "calibrated": False, "terms": list(map(asdict, score.terms))}


def _origins(claim: Listing, *, against: bool) -> Iterator[str]:
    ids, footings = claim.items.id, claim.tracing.footings
    plain_basis = "" if footings is None else _UNSOURCED
    for rows in claim.origins(against=against).each():
        basis = _basis(claim.origin(rows[:1])) if footings and rows[0] in footings else plain_basis
        yield _origin([ids[row] for row in rows], basis)


def _origin(members: Sequence[str], basis: str) -> str:
    return f'{{"first": {_quoted(members[0])}, "members": [{", ".join(map(_quoted, members))}]{basis}}}'


def _basis(origin: Origin) -> str:
    """The fields that follow an origin's members."""
    if origin.basis is None or origin.basis is Basis.UNSOURCED:
        return _UNSOURCED if origin.basis else ""
    source, item = ("null" if name is None else _quoted(name) for name in (origin.source, origin.basis_item))
    return (
        f', "basis": "{origin.basis}", "source": {source}, "via": [{", ".join(map(_quoted, origin.via))}], '
        f'"basis_item": {item}, "basis_words": {_quoted(origin.basis_words)}'
    ) + (f', "basis_note": {_quoted(origin.basis_note)}' if origin.basis_note else "")


def _details(details: Details) -> str:
    """The commonest forms are written by hand, since a result may hold millions."""
    key, words, share = details.key, details.words, details.share
    filled = sum(map(bool, details))
    if key and filled == 1:
        return f'{{"key": {_quoted(key)}}}'
    if words and filled == 1 and share is None:
        return f'{{"words": {_quoted(words)}}}'
    if words and share and filled == 2:
        return f'{{"words": {_quoted(words)}, "share": {share}}}'
    if details.score and details.tokens and filled == 2:
        return f'{{"score": {details.score}, "tokens": [{", ".join(map(_quoted, details.tokens))}]}}'
    return json.dumps(details_record(details))


def _links(links: Iterable[LinkFields]) -> Iterator[str]:
    return (
        f'{{"item": {_quoted(item)}, "earlier": {_quoted(earlier)}, {_NAMES[kind]}, '
        f'"evidence": {_quoted(sentence(kind, details))}, '
        f'"details": {_details(details)}, "decisive": {"true" if decisive else "false"}, '
        f'"flags": [{", ".join(map(_quoted, flags)) if flags else ""}]}}'
        for item, earlier, kind, decisive, (details, flags) in links
    )
