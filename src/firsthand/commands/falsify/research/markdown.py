"""The Markdown report. Whatever came from a finding, a page or a judge is shown as plain text."""

import re
from collections.abc import Iterator, Sequence

from firsthand.commands.falsify.model import CONTRARY, Assessment
from firsthand.commands.falsify.remedies.model import (
    Action,
    RunSettings,
    caveat,
    gate_of,
    quarantined_by,
    severity,
    timestamp,
    verdict_counts,
)
from firsthand.commands.falsify.remedies.reports import literal

_GATES = {
    "fail": "**Gate: fail.** This blocks: produce no reports or issues from this research yet.",
    "pass": "**Gate: pass.** This does not block, and it does not show any claim to be true.",
    "untested": "**Gate: untested.** No claim was really tested; this is not a clean result.",
}


def markdown_report(
    assessments: Sequence[Assessment], run: RunSettings, actions: Sequence[Action] = (), *, note: str = ""
) -> str:
    """`note` says why the remedies were not applied, where they were not."""
    ordered = sorted(assessments, key=severity)
    remedies = [f"- Finding {literal(a.finding_id)}: **{a.action}**. {literal(a.reason)}" for a in actions]
    sections = {
        "Summary": list(_summary(assessments, run, actions, note)),
        "Verdicts": [line for one in ordered for line in _verdict(one)],
        "Skipped": [f"- Finding {literal(name)}: {literal(reason)}" for name, reason in run.skipped],
        "Contrary evidence": [line for one in ordered for line in _evidence(one)],
        "Remediation queue": remedies,
        "Caveat": [caveat(assessments, run)],
    }
    parts = [f"## {title}\n\n" + "\n".join(lines or ["None."]) for title, lines in sections.items()]
    return "\n\n".join(["# Falsification report", *parts]) + "\n"


def _summary(
    assessments: Sequence[Assessment], run: RunSettings, actions: Sequence[Action], note: str
) -> Iterator[str]:
    untested = sum(not one.tested for one in assessments)
    yield _GATES[gate_of(assessments, run.mode, quarantined_by(actions))] + "\n"
    yield f"- Run: {timestamp(run.now)}, scope {literal(run.scope)}, mode {literal(run.mode)}"
    yield f"- Claims really tested: {len(assessments) - untested} of {len(assessments)}"
    counts = ", ".join(f"{count} {name}" for name, count in verdict_counts(assessments).items())
    yield f"- Verdicts: {counts}" + (f", {untested} of these not tested" if untested else "")
    if note:
        yield f"- Nothing was changed: {literal(note)}"


def _verdict(one: Assessment) -> Iterator[str]:
    yield f"- **{one.label}** {literal(one.claim.id)}: {literal(one.claim.text)}"
    yield f"  - Basis: {literal(one.basis)}"
    for origin in one.origins:
        chain = " → ".join((origin.source or origin.basis_item or origin.first, *origin.via))
        words = f"“{literal(origin.basis_words)}”" if origin.basis_words else literal(origin.basis_note)
        about = f"{origin.basis}: {words}" if origin.shown else "names no source"
        yield f"  - {'Origin' if origin.shown else 'Not counted'}: {literal(chain)}, {about}"
    if one.stands_if:
        yield f"  - Stands if: {literal(one.stands_if)}"
    yield f"  - Queries run: {len(one.queries_executed)}"


def _evidence(one: Assessment) -> Iterator[str]:
    sources = [source for source in one.sources if source.relation in CONTRARY]
    if sources:
        yield f"- Claim {literal(one.claim.id)}, contrary origins: {one.contrary_origins}"
    for source in sources:
        notes = [source.relation.replace("_", " "), "" if source.counts else "does not count", source.note]
        about = literal("; ".join(filter(None, notes)))
        yield f"  - “{literal(source.snippet)}” {_link(source.url)} ({about})"


def _link(url: str) -> str:
    return f"<{url}>" if url.isprintable() and re.fullmatch(r"https?://[^\s<>]+", url) else literal(url)
