"""A check as a bundle, and its statuses concluded again from the recorded evidence alone."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from firsthand.bundle import format_1, format_1_reasons
from firsthand.bundle.format import (
    UPGRADE,
    Document,
    compare,
    fields,
    link_records,
    origin_records,
    sealed,
    shaped,
    sources_notes,
)
from firsthand.bundle.result import Replay
from firsthand.commands.check.claims import Claim, Report
from firsthand.commands.check.gate import FINDINGS, OF_REFERENCES, gate
from firsthand.commands.check.result import Check, CitationCheck, ClaimCheck, SourceCheck
from firsthand.commands.check.statuses.evidence import (
    STATUSES,
    STATUSES_ID,
    Evidence,
    MeaningComparison,
    Opened,
    Reading,
    Together,
)
from firsthand.commands.check.statuses.rule import conclude
from firsthand.commands.check.statuses.scrutiny import Scrutiny
from firsthand.errors import InputError
from firsthand.model import Overrule
from firsthand.sources import SOURCES_VERSION
from firsthand.text.credentials import portable_name, without_folders

PROVES = (
    "A pass shows that the statuses follow from the recorded passages and scores. It does not show that the "
    "judge was right, or that the pages said what was recorded."
)
_SOURCE_FIELDS = (
    "url key cited citations line fetch reason readable final_url title author publisher published updated "
    "sha256"
)


@dataclass(frozen=True, slots=True)
class _Rule:
    id: str
    version: int
    sources_version: int


@dataclass(frozen=True, slots=True)
class _Settings:
    rule: _Rule
    judge: str
    as_of: str
    fail_on: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Observed:
    claim: Claim
    readings: tuple[Reading, ...]
    study: Reading | None
    meaning: MeaningComparison | None = None
    together: Together | None = None


@dataclass(frozen=True, slots=True)
class _Bundle:
    settings: _Settings
    overrules: tuple[Overrule, ...]
    retracted: tuple[str, ...]
    report: Report
    pages: dict[str, Opened]
    evidence: tuple[_Observed, ...]
    results: Document
    scrutiny: Scrutiny | None = None


def check_bundle(check: Check, fail_on: Sequence[str]) -> Document:
    """Holds the report's claims, uncited sentences and references, but no other text or column."""
    if (seen := check.evidence) is None:
        raise InputError("this check has no evidence to bundle", hint="Pass what `check` returned.")
    seen = _portable(seen)
    observed = zip(seen.report.claims, seen.readings, seen.studies, strict=True)
    bundle = _Bundle(
        _Settings(_Rule(STATUSES_ID, seen.version, SOURCES_VERSION), seen.judge, seen.as_of, tuple(fail_on)),
        seen.overrules,
        seen.retracted,
        replace(seen.report, text="", claims=()),
        dict(sorted(seen.opened.items())),
        tuple(
            _Observed(
                replace(claim, rows=()), found, study, seen.meaning.get(place), seen.together.get(place)
            )
            for place, (claim, found, study) in enumerate(observed)
        ),
        _results(check, fail_on),
    )
    content = asdict(replace(bundle, scrutiny=seen.scrutiny))
    if not seen.scrutiny.has_verdicts:
        del content["scrutiny"]
    return sealed("check", PROVES, content)


def _portable(seen: Evidence) -> Evidence:
    """Without the folders that held the report, the corpus, a model or a reviewer."""
    report, scrutiny, name = seen.report, seen.scrutiny, portable_name(seen.report.name)
    warnings = tuple(without_folders(each.replace(report.name, name)) for each in report.warnings)
    scrutiny = replace(
        scrutiny,
        search=without_folders(scrutiny.search),
        judges=tuple(map(without_folders, scrutiny.judges)),
        reviewers=tuple(replace(each, fault=without_folders(each.fault)) for each in scrutiny.reviewers),
    )
    report = replace(report, name=name, warnings=warnings)
    return replace(seen, report=report, judge=without_folders(seen.judge), scrutiny=scrutiny)


def replay_check(bundle: Document) -> Replay:
    read = shaped(bundle, _Bundle)
    settings, rule = read.settings, read.settings.rule
    if rule.id != STATUSES_ID or rule.version not in STATUSES:
        raise InputError(f"unknown rule {rule.id[:100]!r} version {rule.version}", hint=UPGRADE)
    notes = (PROVES, f"The recorded judge: {settings.judge}", *sources_notes(rule.sources_version))
    if bundle["version"] == 1 and rule.version != 1:
        raise InputError(f"malformed: format 1 has no version {rule.version} of the rule")
    evidence = _evidence(read)
    check = conclude(evidence)
    stated, results = read.results, _results(check, settings.fail_on)
    if bundle["version"] == 1:
        reasons = list(map(format_1_reasons.reason, check.claims))
        findings = (
            (claim.text, *message)
            for place, claim in enumerate(check.claims)
            for message in format_1_reasons.messages(claim, place, evidence)
        )
        stated, results = format_1.check_results(stated, results, reasons, findings)
    claims, differences = compare(stated, results, "text", lambda claim: claim["status"])
    return Replay(f"{rule.id} version {rule.version}", claims, differences, notes)


def _evidence(read: _Bundle) -> Evidence:
    readings = [one for seen in read.evidence for one in (*seen.readings, seen.study) if one]
    needed = {*(one.address for one in readings), *(reference.url for reference in read.report.references)}
    if missing := needed - read.pages.keys():
        raise InputError(f"malformed: there is no record of the page {min(missing)[:200]}")
    faults = [fault for work in read.report.works for fault in work.faults]
    faults += (fault for seen in read.evidence for one in seen.claim.unlinked for fault in one.faults or ())
    if strange := {fault.concern for fault in faults} - set(OF_REFERENCES):
        raise InputError(f"malformed: a reference has the unknown finding {min(strange)[:100]!r}")
    return Evidence(
        replace(read.report, claims=tuple(seen.claim for seen in read.evidence)),
        read.settings.judge,
        read.settings.as_of,
        read.pages,
        tuple(seen.readings for seen in read.evidence),
        tuple(seen.study for seen in read.evidence),
        read.overrules,
        read.retracted,
        read.scrutiny or Scrutiny(),
        read.settings.rule.version,
        {place: seen.meaning for place, seen in enumerate(read.evidence) if seen.meaning},
        {place: seen.together for place, seen in enumerate(read.evidence) if seen.together},
    )


def _results(check: Check, fail_on: Sequence[str]) -> Document:
    if strange := set(fail_on) - FINDINGS.keys():
        raise InputError(
            f"cannot fail on {min(strange)[:100]!r}", hint=f"Choose from: {', '.join(FINDINGS)}."
        )
    references = [fields(work, "text line lookup") for work in check.references]
    uncited = [fields(sentence, "text line load_bearing") for sentence in check.uncited]
    return {
        **({"uncited": uncited} if uncited else {}),
        **({"references": references} if references else {}),
        "tested": check.tested,
        "gate": gate(check, [FINDINGS[name] for name in fail_on]).outcome,
        "statuses": check.statuses(),
        "claims": [_claim(claim) for claim in check.claims],
        "sources": [_source(source) for source in check.sources],
        "unresolved": [fields(dead, "marker line reason") for dead in check.report.unresolved],
        "origins": origin_records(check.origins),
        "links": link_records(check.links),
        "unknown": check.unknown,
    }


def _claim(claim: ClaimCheck) -> Document:
    findings = dict.fromkeys((found.concern, found.url) for found in claim.findings)
    return {
        **fields(claim, "text line status paths load_bearing"),
        "citations": [_citation(cited) for cited in claim.citations],
        "study": claim.study and _citation(claim.study),
        "findings": [{"concern": concern, "url": url} for concern, url in findings],
        "origins": origin_records(claim.origins),
        "links": link_records(claim.links),
    }


def _citation(cited: CitationCheck) -> Document:
    score = None if cited.score is None else round(cited.score, 4)
    return fields(cited, "url support reason fetch") | {"score": score, "passage": cited.passage or None}


def _source(source: SourceCheck) -> Document:
    return {name: None if value == "" else value for name, value in fields(source, _SOURCE_FIELDS).items()}
