"""Claims with declared provenance, their keys, and the gate that asks for more than one root.

Roots and `signature_ok` are the caller's word; nothing here proves them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from firsthand.errors import InputError
from firsthand.statistics.arguments import within

KEY_PARTS = ("subject", "predicate", "object", "time_scope", "modality")
NEEDED = ("source_id", "root_authority", "artifact_hash")

Project = Callable[[Any], Sequence[str]]
"""A payload's subject, predicate, object, time scope and modality, with case, units and aliases settled."""


@dataclass(frozen=True, slots=True)
class Provenance:
    """Where a claim says that it comes from. Nothing here proves it, not even `signature_ok`."""

    source_id: str
    root_authority: str
    artifact_hash: str
    builder_id: str | None = None
    timestamp_utc: str | float | None = None
    evidence_class: str = ""
    signature_ok: bool = False
    key_id: str = field(default="", kw_only=True)  # of the key that signed it, if one did


@dataclass(frozen=True, slots=True)
class Claim:
    """A positive `weight` asserts the payload, and a negative one retracts it."""

    id: str
    payload: Any
    weight: int
    provenance: Provenance

    def __post_init__(self) -> None:
        if not isinstance(self.weight, Integral):
            raise InputError(f"weight: {self.weight!r} is not a whole number")


@dataclass(frozen=True, slots=True)
class Gate:
    """What `anti_consensus_gate` found. Each of `roots` is the first by alphabet of a group in `merged`."""

    passed: bool
    roots: tuple[str, ...]
    reason: str
    claims: tuple[Claim, ...]
    merged: tuple[tuple[str, ...], ...]

    def __bool__(self) -> bool:
        return self.passed


def validate_provenance(p: Provenance) -> bool:
    """Whether source, root and artifact hash are all given, and `signature_ok` is true."""
    return all((getattr(p, name) or "").strip() for name in NEEDED) and p.signature_ok in (True,)


def validate_claim(c: Claim) -> bool:
    """Whether its provenance is valid. A retraction can be."""
    return validate_provenance(c.provenance)


def canonical_key(claim: Claim, project: Project) -> tuple[str, ...]:
    """What is claimed, without who claims it, so that different roots meet under one key.

    It is the five strings that your `project(payload)` returns: subject, predicate, object, time scope and
    modality.
    """
    key = project(claim.payload)
    parts = () if isinstance(key, str) else tuple(key)
    if len(parts) != len(KEY_PARTS) or not all(isinstance(part, str) for part in parts):
        raise InputError(f"project: must give five strings ({', '.join(KEY_PARTS)}), not {key!r}")
    return parts


def source_scoped_key(claim: Claim, project: Project) -> tuple[str, ...]:
    """The canonical key with the root and the evidence class, for removing duplicates."""
    return (*canonical_key(claim, project), claim.provenance.root_authority, claim.provenance.evidence_class)


def group_by_canonical(claims: Iterable[Claim], project: Project) -> dict[tuple[str, ...], list[Claim]]:
    """Each key's claims, in the order given."""
    groups: dict[tuple[str, ...], list[Claim]] = {}
    for claim in claims:
        groups.setdefault(canonical_key(claim, project), []).append(claim)
    return groups


def anti_consensus_gate(claims: Iterable[Claim], min_roots: int = 2, require_valid: bool = True) -> Gate:
    """Whether one key's claims, net of retractions, have `min_roots` roots that share no artifact or key."""
    within("min_roots", min_roots, 1)
    given = tuple(claims)
    counted = [c for c in given if account(c)[0] and (validate_claim(c) or not require_valid)]
    standing = net_support(counted)
    merged = _merge(standing)
    reason = f"{len(merged)} independent {'root' if len(merged) == 1 else 'roots'}, {min_roots} needed"
    if dropped := len(given) - len(counted):
        reason += f"; {dropped} of {len(given)} claims dropped for their provenance"
    return Gate(len(merged) >= min_roots, tuple(group[0] for group in merged), reason, given, merged)


def account(claim: Claim) -> tuple[str, str, str]:
    """The root, source and artifact under which weights are summed."""
    p = claim.provenance
    root, source, artifact = (
        (part or "").strip() for part in (p.root_authority, p.source_id, p.artifact_hash)
    )
    return root.casefold(), source, artifact


def net_support(claims: Sequence[Claim]) -> list[Claim]:
    """The assertions whose account still has a positive sum."""
    sums: Counter[tuple[str, str, str]] = Counter()
    for claim in claims:
        sums[account(claim)] += claim.weight
    return [claim for claim in claims if claim.weight > 0 and sums[account(claim)] > 0]


def _merge(claims: Iterable[Claim]) -> tuple[tuple[str, ...], ...]:
    """The connected groups of roots, where an artifact or a signing key connects its holders."""
    near: dict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
    roots = set()
    for claim in claims:
        root, _, artifact = account(claim)
        roots.add(root)
        for tie in (("artifact", artifact), ("key", claim.provenance.key_id)):
            if tie[1]:
                near["root", root].add(tie)
                near[tie].add(("root", root))
    groups, seen = [], set()
    for root in sorted(roots):
        reached, waiting = [], [("root", root)]
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                reached.append(node)
                waiting += near[node]
        if reached:
            groups.append(tuple(sorted(name for kind, name in reached if kind == "root")))
    return tuple(groups)
