"""A grade as a bundle, and a bundle graded again."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace

from firsthand.bundle import format_1
from firsthand.bundle.format import (
    Document,
    compare,
    fields,
    link_records,
    origin_records,
    paths_found,
    ring_record,
    rule_name,
    sealed,
    shaped,
    sources_notes,
)
from firsthand.bundle.result import Replay
from firsthand.commands.grade.result import ClaimGrade, Grade, Rule, Terms, empty_claims, gate, unknown_cause
from firsthand.commands.grade.rule.figures import Figure, Veridicality
from firsthand.commands.grade.rule.provenance import Roots
from firsthand.commands.grade.rule.redaction import refuse_signed_credentials
from firsthand.commands.grade.rule.rings import RingSearch, RingTerms
from firsthand.commands.grade.rule.versions import ORIGINS_1, V3, Meaning
from firsthand.errors import InputError
from firsthand.model import Item, Items, Overrule

_MAX_EXTRA_CELLS = 100_000_000
PROVES = (
    "A pass shows that the results follow from these items under this rule. It does not show that the items "
    "are genuine or complete, or that a claim is true."
)
_AS_RECORDED = (
    "The rewrites are taken as the bundle records them. No model was run to find or score them again."
)


@dataclass(frozen=True, slots=True)
class _Settings:
    rule: Rule
    value: str | None
    require_provenance: bool
    min_paths: int | None
    extra_columns: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Row(Item):
    extra: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Bundle:
    version: int
    settings: _Settings
    overrules: tuple[Overrule, ...]
    retracted: tuple[str, ...]
    items: list[_Row]
    results: Document
    emptied: tuple[str, ...] = ()
    rings: RingTerms | None = None
    meaning: Meaning = field(default_factory=Meaning)  # never None, so that a replay asks no model


def grade_bundle(grade: Grade, min_paths: int | None) -> Document:
    terms, items = grade.terms, grade.items
    refuse_signed_credentials(items, "the bundle")
    columns = tuple(sorted(items.extra))
    settings = _Settings(terms.rule, terms.value, terms.require_provenance, min_paths, columns)
    rows = sorted(range(len(items)), key=lambda row: (items.claim[row], items.id[row]))
    if terms.require_provenance and _numbers_ids(grade):
        rows.sort()
    results = _results(grade, min_paths)
    content = {
        "settings": asdict(settings),
        "overrules": [asdict(overrule) for overrule in terms.overrules],
        "retracted": grade.retracted,
        **({"emptied": [claim.claim or "" for claim in grade.emptied]} if grade.emptied else {}),
        "items": [_item(items, row) for row in rows],
        **({"rings": fields(terms.rings, "version window_s fdr events")} if terms.rings else {}),
        **({"meaning": asdict(replace(terms.meaning, unavailable=None))} if terms.meaning else {}),
        "results": results,
    }
    return sealed("grade", PROVES, content)


def replay_grade(bundle: Document, assess: Callable[[Items, Terms], Grade]) -> Replay:
    read = shaped(bundle, _Bundle)
    settings, rule = read.settings, read.settings.rule
    notes = () if rule_name(rule.id, rule.version) == "v3" else sources_notes(rule.sources_version)
    terms = Terms(rule, read.overrules, settings.value, settings.require_provenance, read.rings, read.meaning)
    notes += (_AS_RECORDED,) * bool(rule.settings.compares_meaning and read.meaning.compared)
    if read.version == 1 and rule.settings not in (ORIGINS_1, V3):
        raise InputError(f"malformed: format 1 has no version {rule.version} of the rule")
    grade = replace(assess(_items(read), terms), retracted=read.retracted, emptied=empty_claims(read.emptied))
    stated, results = read.results, _results(grade, settings.min_paths)
    if read.version == 1:
        not_searched = grade.rings.not_searched if grade.rings else None
        stated, results = format_1.grade_results(stated, results, not_searched)
    claims, differences = compare(stated, results, "claim", _found)
    return Replay(f"{rule.id} version {rule.version}", claims, differences, (PROVES, *notes))


def _numbers_ids(grade: Grade) -> bool:
    """Items with one id that meet under one canonical key are numbered by row, so their order must stay."""
    given = set(grade.items.id)
    stated = (each for claim in grade.claims if claim.provenance for each in claim.provenance.attestations)
    return any(each.item not in given for each in stated)


def _item(items: Items, row: int) -> Document:
    cells = {name: getattr(items, name)[row] for name in Item.__slots__}
    cells["extra"] = {name: column[row] for name, column in items.extra.items() if column[row]}
    return {name: cell for name, cell in cells.items() if name == "id" or cell not in ("", None, {})}


def _items(read: _Bundle) -> Items:
    rows, columns = read.items, read.settings.extra_columns
    if len({(row.claim, row.id) for row in rows}) < len(rows):
        raise InputError("malformed: two items of one claim have the same id")
    if len(columns) * len(rows) > _MAX_EXTRA_CELLS:
        raise InputError(f"the extra columns have more than the limit of {_MAX_EXTRA_CELLS:,} cells")
    return replace(
        Items.of(rows), extra={name: [row.extra.get(name, "") for row in rows] for name in columns}
    )


def _results(grade: Grade, min_paths: int | None) -> Document:
    decided = gate(grade, min_paths)
    return {
        "gate": None if grade.needed(min_paths) is None else decided.outcome,
        "short": [claim.claim for claim in decided.failing],
        "claims": [_claim(claim) for claim in grade.claims],
        **({"rings": _rings(grade.rings)} if grade.rings else {}),
    }


def _rings(search: RingSearch) -> Document:
    found = [{"members": ring.members, "acts": ring_record(ring.acts)} for ring in search.found]
    return {"events": search.events, "searched": search.not_searched is None, "found": found}


def _claim(claim: ClaimGrade) -> Document:
    return {
        **fields(claim, "claim items authors paths paths_at_most unknown"),
        "unknown_causes": {item_id: unknown_cause(claim.item(item_id)) for item_id in claim.unknown},
        "origins": origin_records(claim.origins),
        "against": origin_records(claim.against),
        "links": link_records(claim.links),
        "boilerplate": claim.boilerplate,
        **({"figure": _figure(claim.figure)} if claim.figure else {}),
        **({"provenance": _provenance(claim.provenance)} if claim.provenance else {}),
        **({"veridicality": _veridicality(claim.veridicality)} if claim.veridicality else {}),
    }


def _figure(figure: Figure) -> Document:
    outliers = [voice.origin for voice in figure.outliers]
    voices = [fields(voice, "origin value items outlier without") for voice in figure.voices]
    return fields(figure, "consensus median mad mean unit items") | {"outliers": outliers, "voices": voices}


def _provenance(roots: Roots) -> Document:
    stated = [fields(each, "item root weight role signature key_id missing") for each in roots.attestations]
    return {"key": roots.key, "roots": roots.groups, "items": sorted(stated, key=lambda each: each["item"])}


def _veridicality(score: Veridicality) -> Document:
    terms = [fields(term, "feature value observed contribution share") for term in score.terms]
    return {"score": score.value, "calibrated": False, "terms": terms}


def _found(claim: Document) -> str:
    return paths_found(claim["paths"], claim["items"])
