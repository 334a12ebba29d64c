"""A check for programs: as JSON, whose fields are a contract, and as a claim table for `check` to read."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import count
from typing import Any

from firsthand.commands.check.citations import rows
from firsthand.commands.check.claims import Citation, Claim
from firsthand.commands.check.gate import CheckGate, Problem
from firsthand.commands.check.references.works import ListedWork
from firsthand.commands.check.repair.edits import Edit
from firsthand.commands.check.report import wording
from firsthand.commands.check.report.wording import headline, origins_line
from firsthand.commands.check.result import Check, CitationCheck, ClaimCheck, Concern, SourceCheck, Status
from firsthand.commands.check.statuses.scrutiny import Challenge
from firsthand.commands.check.support.judging import Support
from firsthand.commands.grade.report.data import link_records, origin_records
from firsthand.model import Origin
from firsthand.pages.page import address_of
from firsthand.render.basis import basis_phrase
from firsthand.render.json_text import json_text, record, records
from firsthand.render.text import cell
from firsthand.sources import SOURCES_VERSION


def check_json(check: Check, gate: CheckGate) -> Iterator[str]:
    """The whole check as JSON text: the same bytes for the same result."""
    return json_text(check_document(check, gate))


def check_document(check: Check, gate: CheckGate) -> dict[str, Any]:
    order = check.reading_order()
    return {
        "report": check.report.name,
        "title": check.report.title or None,
        "headline": headline(check),
        "origins_line": origins_line(check),
        "judge": check.judge,
        "as_of": check.as_of or None,
        "tier": check.scrutiny.tier,
        "search": check.scrutiny.search or None,
        "search_judges": list(check.scrutiny.judges),
        "reviewers": records(
            {"name": each.name, "fault": each.fault or None} for each in check.scrutiny.reviewers
        ),
        "sources_version": SOURCES_VERSION,
        "tested": check.tested,
        "gate": gate.outcome,
        "fail_on": [kind.value for kind in gate.fail_on],
        "failing": records(map(_problem, gate.failing)),
        "accepted": records(_problem(problem) for problem in gate.problems if problem in gate.accepted),
        "statuses": {status.value: number for status, number in check.statuses().items()},
        "claims": map(_claim, check.claims, order),
        "edits": records(map(_edit, check.edits)),
        "uncited": records(
            {"text": each.text, "line": each.line, "load_bearing": each.load_bearing}
            for each in check.uncited
        ),
        "sources": records(map(_source, check.sources)),
        "unresolved": records(record(each, omit="entry") for each in check.report.unresolved),
        "references": records(map(_reference, check.references)),
        "paths": check.paths,
        "paths_at_most": check.paths_at_most,
        "origins": origin_records(check.origins),
        "links": link_records(check.links),
        "unknown": list(check.unknown),
        "retraction_unknown": list(check.retraction_unknown),
        "warnings": list(dict.fromkeys((*check.report.warnings, *check.warnings))),
    }


def _claim(claim: ClaimCheck, order: int) -> dict[str, Any]:
    stated = claim.claim
    return record(
        claim,
        "text line status paths paths_at_most",
        {"read_as": stated.read_as or None, "subject": stated.subject or None, "covered": stated.covered},
        {"reading_order": order, "id": stated.id or None, "section": stated.section or None},
        "load_bearing reason",
        {
            "advice": claim.advice or None,
            "citations": records(map(_citation, claim.citations)),
            "study": claim.study and _citation(claim.study),
            "findings": records(map(asdict, claim.findings)),
            "challenge": claim.challenge and _challenge(claim.challenge),
            "reviews": records(
                record(each, "reviewer rating reason", omit="claim") for each in claim.reviews
            ),
            "origins": origin_records(claim.origins),
            "links": link_records(claim.links),
        },
        omit="claim edits uncompared",
    )


def _edit(edit: Edit) -> dict[str, Any]:
    found = {name: None if value == "" else value for name, value in asdict(edit).items()}
    return found | {"advice": wording.proposal(edit)}


def _challenge(challenge: Challenge) -> dict[str, Any]:
    stands_if, against = challenge.stands_if or None, list(map(asdict, challenge.against))
    parts = ("verdict basis", {"stands_if": stands_if}, "tested queries", {"against": against})
    return record(challenge, *parts, omit="claim")


def _citation(cited: CitationCheck) -> dict[str, Any]:
    score, passage = None if cited.score is None else round(cited.score, 4), cited.passage or None
    return record(cited, "url support", {"score": score, "passage": passage}, "reason fetch not_judged")


def _source(source: SourceCheck) -> dict[str, Any]:
    return {name: None if value == "" else value for name, value in asdict(source).items()}


def _reference(work: ListedWork) -> dict[str, Any]:
    stated, found = work.stated, work.record
    return {
        "text": work.text,
        "line": work.line,
        "cited": work.cited,
        "url": work.url or None,
        "lookup": work.lookup,
        "reason": work.reason,
        "answered": list(work.answered),
        "findings": list(map(asdict, work.faults)),
        "stated": {name: value or None for name, value in asdict(stated).items() if name != "credit"},
        "record": found
        and {
            name: getattr(found, name) or None
            for name in ("url", "title", "author", "publisher", "published")
        },
    }


def _problem(problem: Problem) -> dict[str, Any]:
    return {
        "finding": problem.finding.value,
        "line": problem.line,
        "claim": problem.claim,
        "sources": list(problem.sources),
        "marker": problem.is_marker,
    }


Row = dict[str, Any]

_FIRST_COLUMNS = ("id", "claim", "passage", "url", "dates", "independence", "status")
_KEYS = {
    **{key: key for key in _FIRST_COLUMNS},
    **{key: field for field in ("claim", "passage", "dates") for key in rows.COLUMNS[field]},
    "loadbearing": "load_bearing",
}


def check_table(check: Check) -> Iterator[str]:
    """The rows as a `ledger.json`, in the input's order."""
    yield json.dumps(_all_rows(check), indent=2, default=str) + "\n"


def check_csv(check: Check) -> Iterator[str]:
    """The rows, worst first."""
    table = sorted(_all_rows(check), key=lambda row: row["reading_order"])
    columns = list(dict.fromkeys([*_FIRST_COLUMNS, *(key for row in table for key in row)]))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(cell, columns))
    writer.writerows([cell(flat(row.get(key))) for key in columns] for row in table)
    yield text.getvalue()


def _all_rows(check: Check) -> list[Row]:
    """The claims' rows, then one with no address for each sentence that cites nothing."""
    table = list(claim_rows(check, check.claims))
    for order, sentence in enumerate(check.uncited_worst_first(), len(check.claims) + 1):
        row: Row = dict.fromkeys(_FIRST_COLUMNS, "") | {"id": len(table) + 1, "claim": sentence.text}
        row |= {"dates": {}, "status": Status.UNVERIFIED.value, "load_bearing": sentence.load_bearing}
        row |= {"paths": 0, "status_reason": "it cites nothing", "paths_at_most": 0}
        table.append(row | {"findings": Concern.UNCITED.value, "reading_order": order} | _reading(sentence))
    return table


def _reading(claim: Claim) -> Row:
    """Only the subject is read back: `read_as` would go on saying what an edited claim no longer does."""
    return {
        key: value for key, value in (("read_as", claim.read_as), ("claim_subject", claim.subject)) if value
    }


def flat(value: object) -> str:
    """A value as one cell. Dates come out as `pub=…; updated=…`."""
    if isinstance(value, Mapping):
        return "; ".join(f"{key}={part}" for key, part in value.items() if part)
    if isinstance(value, list | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def claim_rows(check: Check, claims: Iterable[ClaimCheck]) -> Iterator[Row]:
    """What the input said, with what was found laid over it. A claim with no source still has a row."""
    sources = {source.url: source for source in check.sources}
    numbers = count(1)
    order = dict(zip(map(id, check.claims), check.reading_order(), strict=True))
    for claim in claims:
        for given, offered, cited in _pairs(claim):
            row: Row = {"id": next(numbers), "claim": claim.text, "passage": "", "url": ""}
            row |= {"dates": {}, "independence": "", "status": ""} | given
            if offered and cited:
                row |= _evidence(row, offered, cited, claim, sources.get(address_of(cited.url)))
            if claim.challenge:
                row["challenge"] = f"{claim.challenge.verdict}: {claim.challenge.basis}"
            if claim.reviews:
                row["reviews"] = [f"{each.reviewer}: {each.rating}: {each.reason}" for each in claim.reviews]
            yield row | {
                "status": claim.status.value,
                "load_bearing": claim.load_bearing,
                "paths": claim.paths,
                "status_reason": claim.reason,
                "paths_at_most": claim.paths_at_most,
                "reading_order": order[id(claim)],
                **_reading(claim.claim),
            }


def _pairs(claim: ClaimCheck) -> Iterator[tuple[Row, Citation | None, CitationCheck | None]]:
    """Each of the input's rows with each citation that it gave; then the citations that no row gave."""
    checked = dict(zip(claim.claim.citations, claim.citations, strict=True))
    left = dict(checked)
    for cells in claim.claim.rows:
        own = [one for one in rows.claims_of_rows([rows.Row(0, cells)])[0].citations if one in checked]
        if not own and rows.cell(cells, "url"):  # a table within a document may cite by marker
            own = [one for one in left if one.quote in rows.cell(cells, "passage")][:1]
        for offered in own:
            left.pop(offered, None)
            yield _renamed(cells), offered, checked[offered]
        if not own:
            yield _renamed(cells), None, None
    yield from (({}, offered, cited) for offered, cited in left.items())
    if not claim.claim.rows and not checked:
        yield {}, None, None


def _renamed(cells: Mapping[str, object]) -> Row:
    """A row under a ledger's own keys. A column of addresses is left out, as each gets a row."""
    row: Row = {}
    for name, value in cells.items():
        key = rows.column_key(name)
        if key in rows.COLUMNS["url"] and rows.claims_of_rows([rows.Row(0, {name: value})])[0].citations:
            continue
        ours = _KEYS.get(key, name)
        row[name if ours in row or ours in cells else ours] = value
    return row


def _evidence(
    row: Row, offered: Citation, cited: CitationCheck, claim: ClaimCheck, source: SourceCheck | None
) -> Row:
    """`passage` is read back as a quote that states the claim, so other page text goes beside it."""
    page = address_of(cited.url)
    said = {"author": offered.author, "venue": offered.venue, "year": offered.year}
    return {
        "passage": offered.quote or (cited.passage if cited.support is Support.SUPPORTED else ""),
        "url": cited.url,
        "dates": _dates(row["dates"], claim.claim.period, source),
        "independence": row["independence"] or _independence(page, claim, source),
        **{key: value for key, value in said.items() if value},
        "support": cited.support.value,
        "fetch": cited.fetch.value,
        "page_passage": cited.passage,
        "findings": " ".join(found.concern for found in claim.findings if address_of(found.url) == page),
        **_basis(next((origin for origin in claim.origins if page in origin.members), Origin(page, ()))),
    }


def _basis(origin: Origin) -> Row:
    """What the origin of a row's page rests on. The keys differ from those that a claim table is read by."""
    return {
        "origin_basis": origin.basis or "",
        "origin_source": origin.source or "",
        "origin_via": "; ".join(origin.via),
        "origin_words": origin.basis_words,
    }


def _dates(given: object, period: str, source: SourceCheck | None) -> Row:
    """The input's dates stand, so that a wrong one is flagged again; the page's fill the gaps."""
    if not isinstance(given, Mapping):
        pairs = (part.partition("=") for part in flat(given).split(";"))
        given = {
            key.strip() if sign else "pub": (value if sign else key).strip() for key, sign, value in pairs
        }
    dates = {"pub": source and source.published, "period": period, "retrieved": None, "updated": None}
    dates |= {key: value for key, value in given.items() if value}
    if source and source.updated:
        dates["updated"] = source.updated
    return {key: value or None for key, value in dates.items()}


def _independence(page: str, claim: ClaimCheck, source: SourceCheck | None) -> str:
    ties = [wording.tie(link) for link in claim.links if link.decisive and link.item == page]
    ties += (
        basis_phrase(origin) or "no earlier source found" for origin in claim.origins if origin.first == page
    )
    producer = ", ".join(filter(None, (source.author, source.publisher))) if source else ""
    return "; ".join(filter(None, (producer, *ties))) or "unknown"
