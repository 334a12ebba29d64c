"""What items declare of their provenance: its columns, the signed bytes, and canonical claim keys."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from firsthand.columns import OWN_CLAIM, folded, merged, spellings
from firsthand.errors import InputError
from firsthand.model import Items, Stance
from firsthand.statistics.claims import (
    KEY_PARTS,
    NEEDED,
    Claim,
    Provenance,
    anti_consensus_gate,
    net_support,
    validate_claim,
)

SIGNED_PREFIX = b"firsthand/item/v1\n"
_ALIASES = {
    "source_id": "source",
    "root_authority": "root authority root_id",
    "artifact_hash": "artefact_hash content_hash sha256 hash digest",
    "builder_id": "builder",
    "timestamp_utc": "",
    "evidence_class": "evidence_type",
    "signature_ok": "signature_valid sig_ok",
    "signature": "sig",
    "public_key": "pubkey",
    "weight": "",
    "value": "",
    **dict.fromkeys(KEY_PARTS, ""),
}
_UNSIGNED = ("signature", "public_key", "signature_ok")
_FLAGS = {
    **dict.fromkeys(("true", "yes", "y", "t", "1", "ok", "valid"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0", "invalid", "", "-", "n/a", "na", "null", "none"), False),
}
_WEIGHT = re.compile(r"([-+]?\d{1,18})(?:[.,]0{1,2})?")
# In hex, case and a prefix such as `sha256:` are no part of a hash, so one artifact has one spelling.
_HEX_HASH = re.compile(r"(?:sha-?\d+:)?([0-9a-f]+)", re.IGNORECASE)

Signers = Mapping[int, str | None]
"""By row, for each item that carries a signature: its key's id, or None if the signature fails."""


def column_names(items: Items) -> dict[str, list[str]]:
    """The extra columns that hold each part of the provenance, best first."""
    found = {}
    for name, aliases in _ALIASES.items():
        names = [name, *aliases.split()]
        nested = [f"{outer}.{each}" for outer in ("provenance", "payload") for each in names]
        found[name] = spellings(items, [name, *nested, *names])
    found["timestamp_utc"] += spellings(items, ["provenance.timestamp", "provenance.time"])
    found[OWN_CLAIM] = spellings(items, [OWN_CLAIM]) + spellings(items, ["claim_text", "claim_id"])
    return found


@dataclass(frozen=True, slots=True)
class Declarations:
    """The items' provenance columns, as typed, under their standard names."""

    items: Items
    cells: Mapping[str, Sequence[str]]

    @classmethod
    def of(cls, items: Items) -> "Declarations":
        cells = {name: merged(items, columns) for name, columns in column_names(items).items()}
        return cls(items, cells if OWN_CLAIM in items.extra else {**cells, OWN_CLAIM: items.claim})

    def signatures(self) -> Iterator[tuple[int, str, str]]:
        """The row, signature and public key of each item that carries a signature."""
        pairs = enumerate(zip(self.cells["signature"], self.cells["public_key"], strict=True))
        return ((row, signature, key) for row, (signature, key) in pairs if signature)

    def signed_bytes(self, row: int) -> bytes:
        """What a signature covers; docs/grade.md, "Signed items", is the specification."""
        item = self.items[row]
        parts = {name: cells[row] for name, cells in self.cells.items() if name not in _UNSIGNED}
        parts |= {name: getattr(item, name) for name in ("content", "url", "author", "publisher", "funder")}
        parts |= {
            "claim": folded(parts[OWN_CLAIM]),
            "title": "" if item.title.strip() == parts["subject"] else item.title,
            "stance": item.stance or "",
            "time": "" if item.time is None else str(round(item.time * 1000)),
            "weight": str(self._weight(row)),
        }
        given = {name: part for name, part in parts.items() if part}
        text = json.dumps(given, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        return SIGNED_PREFIX + text.encode()

    def record(self, row: int, signers: Signers) -> Claim:
        """The item as a claim record. A signature that it carries decides, whatever its flag says."""
        holds = signers[row] is not None if row in signers else self._flag(row)
        declared = self.provenance(row, holds, signers.get(row) or "")
        return Claim(self.items.id[row], row, self._weight(row), declared)

    def provenance(self, row: int, signature_ok: bool = False, key_id: str = "") -> Provenance:
        cells = self.cells
        artifact = cells["artifact_hash"][row]
        return Provenance(
            cells["source_id"][row],
            cells["root_authority"][row],
            digest[1].lower() if (digest := _HEX_HASH.fullmatch(artifact)) else artifact,
            cells["builder_id"][row] or None,
            cells["timestamp_utc"][row] or self.items.time[row],
            cells["evidence_class"][row],
            signature_ok,
            key_id=key_id,
        )

    def keys(self) -> list[tuple[str, ...] | None]:
        """Each item's canonical key. A subject alone is none; with no subject, the claim stands for it."""
        rows = zip(self.items.claim, *(self.cells[name] for name in KEY_PARTS), strict=True)
        return [
            tuple(map(folded, (subject or claim, *rest))) if any(rest) else None
            for claim, subject, *rest in rows
        ]

    def _weight(self, row: int) -> int:
        cell = self.cells["weight"][row] or "1"
        if not (match := _WEIGHT.fullmatch(cell.replace("\u2212", "-"))):
            raise InputError(
                f"item {self.items.id[row]!r}: the weight {cell[:60]!r} is not a whole number",
                hint="Write 1 to assert and -1 to retract.",
            )
        return int(match[1])

    def _flag(self, row: int) -> bool:
        cell = self.cells["signature_ok"][row]
        if cell.lower() not in _FLAGS:
            raise InputError(f"item {self.items.id[row]!r}: signature_ok is {cell[:60]!r}, not true or false")
        return _FLAGS[cell.lower()]


def claim_names(claims: Sequence[str], keys: Sequence[tuple[str, ...] | None]) -> list[str]:
    """A name for each key: its items' first claim by alphabet, with the key where that would not tell it."""
    keys_of, wordings = defaultdict(set), defaultdict(set)
    for claim, key in zip(claims, keys, strict=True):
        keys_of[claim].add(key)
        wordings[key].add(claim)
    names = {}
    for key in filter(None, wordings):
        name = min(filter(None, wordings[key]), default="")
        spelt = json.dumps(key, ensure_ascii=False)
        names[key] = name if name and len(keys_of[name]) == 1 else f"{name} {spelt}".lstrip()
    return [claim if key is None else names[key] for claim, key in zip(claims, keys, strict=True)]


Role = Literal["support", "invalid", "retraction", "retracted", "other-side"]
Signature = Literal["verified", "failed", "declared", "none"]


@dataclass(frozen=True, slots=True)
class Attestation:
    """One item's provenance and what came of it. `declared` is the item's own word, and was not checked."""

    item: str
    root: str
    weight: int
    role: Role
    signature: Signature
    key_id: str | None
    faults: tuple[str, ...]  # why the provenance is invalid
    missing: tuple[str, ...] = ()  # the needed columns that are blank

    @property
    def stands(self) -> bool:
        return self.role not in ("retraction", "retracted")


@dataclass(frozen=True, slots=True)
class Roots:
    """A claim's provenance. Each of `groups` counts once: its roots share an artifact or a signing key."""

    key: tuple[str, ...] | None
    groups: tuple[tuple[str, ...], ...]
    attestations: tuple[Attestation, ...]


def find_roots(
    items: Items, records: Sequence[Claim], keys: Sequence[tuple[str, ...] | None], signers: Signers
) -> dict[str, Roots]:
    """By claim. `records` has one for each row, with the row as its payload."""
    claims = defaultdict(list)
    for row, claim in enumerate(items.claim):
        claims[claim].append(row)
    found = {}
    for claim, rows in claims.items():
        sides = defaultdict(list)
        for row in rows:
            if validate_claim(records[row]):
                sides[items.stance[row] or Stance.FOR].append(records[row])
        standing = {record.payload for side in sides.values() for record in net_support(side)}
        attestations = tuple(
            _attestation(records[row], items.id[row], items.stance[row], row in standing, signers)
            for row in rows
        )
        found[claim] = Roots(keys[rows[0]], anti_consensus_gate(sides[Stance.FOR]).merged, attestations)
    return found


def _attestation(
    record: Claim, item: str, stance: Stance | None, stands: bool, signers: Signers
) -> Attestation:
    p = record.provenance
    missing = tuple(name for name in NEEDED if not getattr(p, name))
    faults = [f"no {name}" for name in missing]
    signature: Signature
    if record.payload in signers:
        signature = "verified" if p.signature_ok else "failed"
    else:
        signature = "declared" if p.signature_ok else "none"
    if not p.signature_ok:
        faults.append(
            "signature fails" if signature == "failed" else "no signature, and signature_ok not true"
        )
    role: Role
    if record.weight <= 0:
        role = "retraction"
    elif faults:
        role = "invalid"
    elif not stands:
        role = "retracted"
    else:
        role = "support" if stance in (None, Stance.FOR) else "other-side"
    return Attestation(
        item, p.root_authority, record.weight, role, signature, p.key_id or None, tuple(faults), missing
    )
