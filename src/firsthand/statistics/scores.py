"""Composite scores. Their weights and bands are starting guesses: none is a probability until calibrated."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from firsthand.errors import InputError
from firsthand.statistics.arguments import all_finite, finite, share, within
from firsthand.statistics.claims import Provenance

CLAIM_WEIGHTS = (1.0, 2.0, 1.0, 1.0, 1.0, 2.0, 2.0)
REVIEW_WEIGHTS = (1.0, 1.0, 1.0, 1.0, 1.0, 1.0)
REVIEW_BIAS = -3.0
INTEGRITY_ALERT = 0.8
CLAIM_BANDS = ((0.0, "accept"), (0.25, "needs-root"), (0.5, "quarantine"), (0.75, "untrusted"))
REVIEW_BANDS = ((0.0, "accept"), (0.30, "review"), (0.55, "reject"))


@dataclass(frozen=True, slots=True)
class Score:
    """`value` is the logistic function of `bias` plus the sum of `contributions`."""

    value: float
    band: str
    contributions: Mapping[str, float]
    bias: float = 0.0

    def __float__(self) -> float:
        return self.value


def sigmoid(u: float) -> float:
    """The logistic function σ, without overflow."""
    small = math.exp(-abs(finite("u", u)))
    return (1 if u >= 0 else small) / (1 + small)


def claim_risk(features: Mapping[str, float], weights: Iterable[float] = CLAIM_WEIGHTS) -> Score:
    """σ(C + 2(1 − P) + U + R + S − 2E − 2X), which rises as a claim looks worse. It is uncalibrated.

    The features, each from 0 to 1, are contradiction C, provenance P, unfalsifiability U, inflated rhetoric
    R, drift from the record S, independent evidence E and formal checks passed X. Each of `CLAIM_BANDS`
    starts at its value.
    """
    f = _read(features, "CPURSEX")
    terms = _weighted({**f, "P": 1 - f["P"], "E": -f["E"], "X": -f["X"]}, weights)
    value = _squash(terms, 0)
    return Score(value, _band(value, CLAIM_BANDS), terms)


def veridicality(features: Mapping[str, float], weights: Iterable[float] = CLAIM_WEIGHTS) -> Score:
    """1 − `claim_risk`, in the band of that risk. It is the only score that rises with trust."""
    risk = claim_risk(features, weights)
    return replace(
        risk, value=1 - risk.value, contributions={n: 0 - c for n, c in risk.contributions.items()}
    )


def review_risk(
    features: Mapping[str, float], weights: Iterable[float] = REVIEW_WEIGHTS, bias: float = REVIEW_BIAS
) -> Score:
    """σ(−3 + (1 − P) + (1 − F) + (1 − K) + D + G + H): whether a person should look. It is uncalibrated.

    The features, each from 0 to 1, are provenance P, falsifiability F, coherence K, drift D, surprisal gain G
    and potential harm H. Each of `REVIEW_BANDS` starts at its value. P below 0.35 with F below 0.20 is always
    `reject`.
    """
    f = _read(features, "PFKDGH")
    terms = _weighted({name: 1 - x if name in "PFK" else x for name, x in f.items()}, weights)
    value = _squash(terms, bias)
    vetoed = f["P"] < 0.35 and f["F"] < 0.20
    return Score(value, "reject" if vetoed else _band(value, REVIEW_BANDS), terms, bias)


def integrity_risk(
    features: Mapping[str, float], weights: Mapping[str, float], bias: float | None = None
) -> Score:
    """σ(bias + Σ weight × feature), for your own features, which run from 0 to 1 at their worst.

    The default bias is minus half the sum of the weights. The band is `alert` above `INTEGRITY_ALERT`, and
    otherwise `no-alert`. It is uncalibrated.
    """
    terms = _weighted(_read(features, weights), weights.values())
    bias = -sum(weights.values()) / 2 if bias is None else bias
    value = _squash(terms, bias)
    return Score(value, "alert" if value > INTEGRITY_ALERT else "no-alert", terms, bias)


def _read(features: Mapping[str, float], names: Iterable[str]) -> dict[str, float]:
    if missing := [name for name in names if name not in features]:
        raise InputError(f"features: missing {', '.join(missing)}")
    return {name: share(f"features[{name!r}]", features[name]) for name in names}


def _weighted(terms: Mapping[str, float], weights: Iterable[float]) -> dict[str, float]:
    checked = all_finite("weights", weights)
    if len(checked) != len(terms):
        raise InputError(f"weights: {len(terms)} are needed, not {len(checked)}")
    return {name: weight * x + 0.0 for (name, x), weight in zip(terms.items(), checked, strict=True)}


def _squash(terms: Mapping[str, float], bias: float) -> float:
    return sigmoid(finite("weights", sum(sorted(terms.values())) + finite("bias", bias)))


def _band(value: float, bands: Sequence[tuple[float, str]]) -> str:
    return next(name for start, name in reversed(bands) if value >= start)


def provenance_completeness(p: Provenance) -> float:
    """P: the share present of source, artifact hash, builder or valid signature, time and evidence class."""
    vouched = p.builder_id if (p.builder_id or "").strip() else p.signature_ok or None
    parts = (p.source_id, p.artifact_hash, vouched, p.timestamp_utc, p.evidence_class)
    return sum(part is not None and bool(str(part).strip()) for part in parts) / len(parts)


def independent_evidence(roots: int) -> float:
    """E: nothing for one root, a half for two, and nearer 1 with each more."""
    return 1 - 1 / max(within("roots", roots), 1)


def coherence(supporting: float, contradicting: float) -> float:
    """K, which is 1 − C: 1 with nothing against, and 0 once as much weight is against as for."""
    return max(0.0, 1 - within("contradicting", contradicting) / (within("supporting", supporting) + 1e-9))


def drift(
    now: Mapping[Hashable, float],
    before: Mapping[Hashable, float],
    key_changed: bool = False,
    key_penalty: float = 0.5,
) -> float | None:
    """D: the Jensen-Shannon divergence, in bits, of two tables of counts; None if either is empty.

    A changed key adds `key_penalty`, up to a total of 1.
    """
    p, q, penalty = _shares("now", now), _shares("before", before), within("key_penalty", key_penalty)
    if not p or not q:
        return None
    bits = math.fsum(
        x * math.log2(2 * x / (x + other.get(key, 0)))
        for own, other in ((p, q), (q, p))
        for key, x in own.items()
    )
    return min(1.0, max(0.0, bits / 2) + penalty * key_changed)


def surprisal_gain(with_evidence: float, without_evidence: float) -> float:
    """G: how much more surprising the evidence makes the claim. Scale it to 0 to 1 for a score."""
    return max(0.0, within("with_evidence", with_evidence) - within("without_evidence", without_evidence))


def _shares(name: str, counts: Mapping[Hashable, float]) -> dict[Hashable, float]:
    largest = max((within(name, count) for count in counts.values()), default=0)
    if not largest:
        return {}
    total = math.fsum(count / largest for count in counts.values())
    return {key: part for key, count in counts.items() if (part := count / largest / total)}
