"""The attempts file, the JSON report and the progress log's entry."""

import re
from collections import Counter
from collections.abc import Sequence

from firsthand.commands.falsify.model import Assessment, Relation, Source
from firsthand.commands.falsify.remedies.findings import FOLLOWUPS, Record, digest
from firsthand.commands.falsify.remedies.model import (
    Action,
    RunSettings,
    by_finding,
    caveat,
    contrary_sources,
    gate_of,
    quarantined_by,
    severity,
    timestamp,
    verdict_counts,
)

# An underscore inside a word is no markup, and ids are full of them.
_ACTIVE = re.compile(r"[\\`*\[\]<>|~&#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=/)|(?<=www)\.", re.IGNORECASE)
_JOINERS = "\u200c\u200d"  # ordinary spelling in Persian and in Indic scripts


def literal(text: str) -> str:
    """Text for the middle of a line, where it can start no block, link, tag or emphasis."""
    shown = "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in " ".join(text.split()))
    return _ACTIVE.sub(r"\\\g<0>", shown)


def attempts_name(scope: str) -> str:
    tag = scope.replace(":", "_", 1)
    if not re.fullmatch(r"[\w-]{1,100}", tag, re.ASCII):
        tag = re.sub(r"[^\w-]", "_", tag[:80], flags=re.ASCII) + "_" + digest(scope)[:8]
    return f"falsification_attempts_{tag}.json"


def source_record(source: Source, time: str) -> Record:
    return {
        "url": source.url,
        "fetched_at": time,
        "snippet": source.snippet,
        "relation": source.relation.value,
        "alive": source.alive,
        "counts": source.counts,
        **({"note": source.note} if source.note else {}),
        **({"judges": list(source.judges)} if source.judges else {}),
    }


def claim_record(one: Assessment, time: str) -> Record:
    sources = [source_record(source, time) for source in one.sources]
    return {
        "claim_id": one.claim.id,
        "claim_text": one.claim.text,
        "falsification_criteria": one.claim.criteria,
        "queries_executed": list(one.queries_executed),
        "disconfirming_sources": [source for source in sources if source["relation"] != Relation.SUPPORTS],
        "verdict": one.verdict.value,
        "verdict_basis": one.basis,
        "confidence_delta": one.delta.value,
        "stands_if": one.stands_if,
        "tested": one.tested,
        "model_alone": one.model_alone,
        "contrary_origins": one.contrary_origins,
        "supporting_origins": one.supporting_origins,
        "supporting_sources": [source for source in sources if source["relation"] == Relation.SUPPORTS],
        "finding_sha256": digest(one.claim.target.text),
    }


def deciding_urls(claims: Sequence[Assessment]) -> list[str]:
    return list(dict.fromkeys(source.url for source in contrary_sources(claims) if source.counts))


def json_report(
    slug: str, assessments: Sequence[Assessment], run: RunSettings, actions: Sequence[Action]
) -> Record:
    claims = by_finding(assessments)
    return {
        "topic_slug": slug,
        "generated_at": timestamp(run.now),
        "scope": run.scope,
        "mode": run.mode,
        "gate": gate_of(assessments, run.mode, quarantined_by(actions)),
        "claim_budget": run.claim_budget,
        "query_budget_per_claim": run.query_budget,
        "claims_evaluated": len(assessments),
        "claims_tested": sum(one.tested for one in assessments),
        "queries_executed_total": sum(len(one.queries_executed) for one in assessments),
        "verdicts": verdict_counts(assessments),
        "by_finding": [
            {
                "finding_id": one.finding_id,
                "dimension": one.dimension,
                "verdicts": verdict_counts(claims[one.finding_id]),
                "worst_verdict": min(claims[one.finding_id], key=severity).verdict.value,
            }
            for one in actions
        ],
        "remediation_queue": [
            {
                "finding_id": one.finding_id,
                "action": one.action,
                "reason": one.reason,
                "disconfirming_sources": deciding_urls(claims[one.finding_id]),
            }
            for one in actions
        ],
        "skipped": [{"finding_id": name, "reason": reason} for name, reason in run.skipped],
        "epistemic_caveat": caveat(assessments, run),
    }


def progress_entry(report: Record, followups: int) -> str:
    done = Counter(one["action"] for one in report["remediation_queue"])
    kept = done["annotate"] + done["upgrade"]
    date, budget = report["generated_at"][:10], report["query_budget_per_claim"]
    bullets = {  # "Verdicts" counts claims, and "Remediation" counts findings
        "Scope": literal(report["scope"]),
        "Claims evaluated": report["claims_evaluated"],
        "Queries executed": f"{report['queries_executed_total']} (budget: {budget}/claim)",
        "Verdicts": ", ".join(f"{name}={count}" for name, count in report["verdicts"].items()),
        "Remediation": f"{done['quarantine']} quarantined, {done['downgrade']} downgraded, {kept} annotated",
        "Mode": report["mode"],
        "Gate state": report["gate"],
        "Followups queued": f"{followups} ({date}-{FOLLOWUPS})",
        "Epistemic caveat": report["epistemic_caveat"],
    }
    return f"## {date} — Falsification Gate\n" + "".join(
        f"- {key}: {text}\n" for key, text in bullets.items()
    )
