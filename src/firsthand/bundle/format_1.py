"""The results that a bundle of format 1 states, from today's. They hold sentences where format 2 has data.

A sentence made from data is written here again in the words of its release, so that the data in it is
compared exactly. That wording is part of the format: never change it. A check's reasons and messages are
in `format_1_reasons.py`.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from firsthand.bundle.format import Document, canonical

_EXCERPT_CHARACTERS = 120
_UNKNOWN = {"neutral": "takes no side", "too-little": "too little to compare", "no-text": "no text"}
_NEGATIONS = {"negation-added": "adds a negation", "negation-dropped": "drops a negation"}
_SIGNATURE_FAULTS = {"failed": "signature fails", "none": "no signature, and signature_ok not true"}
_NOT_SEARCHED = (
    "no two authors acted on the same thing",
    "none of the items' authors is in the events",
    "no item names an author",
    "no item has both an author and a time",
    "no item has a link, a hashtag, a thread or a copied text",
)
_AS_RELEASED = "what the evidence gives"  # stands on both sides for a sentence that was found to be right


def grade_results(
    stated: Document, computed: Document, not_searched: str | None
) -> tuple[Document, Document]:
    """Both results of a grade, ready to be compared. `not_searched` is today's reason, if there is one."""
    computed = computed | {"claims": list(map(_graded_claim, computed["claims"]))}
    if rings := computed.get("rings"):
        computed["rings"] = {
            "events": rings["events"],
            "not_searched": not_searched,
            "found": [{"members": one["members"], "evidence": _ring(one["acts"])} for one in rings["found"]],
        }
        said = stated["rings"].get("not_searched") if isinstance(stated.get("rings"), dict) else None
        if not_searched and not_searched not in _NOT_SEARCHED and said in _NOT_SEARCHED:
            computed["rings"]["not_searched"] = said  # this release words the reason in another way
    return stated, computed


def check_results(
    stated: Document,
    computed: Document,
    reasons: Sequence[str],
    findings: Iterable[tuple[str, str, str, str]],
) -> tuple[Document, Document]:
    """Both results of a check, ready to be compared.

    `reasons` has each claim's, and `findings` all that may be stated: a claim's text, a concern, an address
    and a message.
    """
    right = set(map(canonical, findings))
    claims = [
        _traced(claim)
        | {"reason": reason, "findings": [each | {"message": _AS_RELEASED} for each in claim["findings"]]}
        for claim, reason in zip(computed["claims"], reasons, strict=True)
    ]
    if isinstance(stated.get("claims"), list):
        stated = stated | {"claims": [_stated_claim(claim, right) for claim in stated["claims"]]}
    return stated, _traced(computed) | {"claims": claims}


def _stated_claim(claim: Any, right: Collection[bytes]) -> Any:
    if not isinstance(claim, dict) or not isinstance(claim.get("findings"), list):
        return claim

    def compared(finding: Any) -> Any:
        if not isinstance(finding, dict):
            return finding
        said = [claim.get("text"), *map(finding.get, ("concern", "url", "message"))]
        return finding | {"message": _AS_RELEASED if canonical(said) in right else f"“{said[-1]}”"}

    findings = map(compared, claim["findings"])
    return claim | {"findings": list({canonical(each): each for each in findings}.values())}


def _traced(record: Document) -> Document:
    origins = {
        side: [{"first": each["first"], "members": each["members"]} for each in record[side]]
        for side in ("origins", "against")
        if side in record
    }
    links = [_without(link, "details") | {"evidence": _evidence(link)} for link in record["links"]]
    return _without(record, "paths_at_most") | origins | {"links": links}


def _graded_claim(claim: Document) -> Document:
    reasons = {item: _UNKNOWN[cause] for item, cause in claim["unknown_causes"].items()}
    claim = _without(_traced(claim), "unknown_causes") | {"unknown_reasons": reasons}
    if provenance := claim.get("provenance"):
        claim["provenance"] = provenance | {"items": list(map(_attestation, provenance["items"]))}
    return claim


def _attestation(item: Document) -> Document:
    faults = [*(f"no {name}" for name in item["missing"]), _SIGNATURE_FAULTS.get(item["signature"])]
    return _without(item, "missing") | {"faults": list(filter(None, faults))}


def _without(record: Document, name: str) -> Document:
    return {key: value for key, value in record.items() if key != name}


def _evidence(link: Document) -> str:
    details = link["details"]
    parts = [] if link["kind"] == "overrule" else [_found(details)]
    if change := details.get("change"):
        parts.append(_NEGATIONS.get(change["kind"]) or _cut(f"changes {change['old']} to {change['new']}"))
    if ruling := details.get("ruling"):
        verdict = "are one origin" if ruling["same"] else "are not one origin"
        who = ruling["by"] or "someone"
        parts.append(f"{who} ruled that {ruling['a']} and {ruling['b']} {verdict}: {ruling['reason']}")
    return "; ".join(parts)


def _found(details: Document) -> str:
    if "ring" in details:
        return _ring(details["ring"])
    if "key" in details:
        return str(details["key"])
    if "score" in details:
        return f"Jaccard {details['score']:.2f}; both hold: {', '.join(details.get('tokens', ['no word']))}"
    words = details.get("words", "")
    if "share" in details:
        return f'{details["share"]:.0%} of the shorter text is shared, including "{words}"'
    return f'same text: "{words}"'


def _ring(acts: Document) -> str:
    unnamed = acts["size"] - len(acts["named"])
    more = f" and {unnamed:,} more" if unnamed else ""
    said = f"ring {acts['number']} acts together ({', '.join(acts['named'])}{more})"
    if not (objects := acts["objects"]):
        return said
    how = f"within {acts['window_s']:g} s of each other on" if acts["start"] else "together on"
    when = f" from {acts['start']}" if acts["start"] else ""
    return (
        f"{said}: members were {how} {objects:,} object{'s' * (objects != 1)}, "
        f"such as {acts['present']:,} of them on {acts['example']}{when}"
    )


def _cut(text: str) -> str:
    line = " ".join(text[: 2 * _EXCERPT_CHARACTERS].split())
    return line if len(line) <= _EXCERPT_CHARACTERS else line[:_EXCERPT_CHARACTERS].rstrip() + "…"
