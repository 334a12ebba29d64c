"""A claim's figure with one voice per origin, and its veridicality score.

Of the score's features, E is 1 - 1/n for n paths, or roots if those are fewer. P is the share present of
source id or address, artifact hash, builder or valid signature, time and evidence class, averaged over the
origins' first items. C is the origins against the claim or outlying, over the others, and at most 1.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from firsthand.commands.grade.rule.quantities import Quantity
from firsthand.model import Origin
from firsthand.statistics import robust
from firsthand.statistics.influence import Shapley, shapley
from firsthand.statistics.scores import coherence, independent_evidence, veridicality

_MEANINGS = {
    "C": "contradiction",
    "P": "provenance",
    "U": "unfalsifiability",
    "R": "inflated rhetoric",
    "S": "drift from the record",
    "E": "independent evidence",
    "X": "formal checks passed",
}
# What is not seen is taken as middling, never as clean; but no check is taken to have been passed.
_ASSUMED = {**dict.fromkeys("CPURS", 0.5), "X": 0.0}


@dataclass(frozen=True, slots=True)
class Term:
    """One feature. `contribution` is in log-odds of trust, and `share` is its part of all their sizes."""

    feature: str
    meaning: str
    value: float
    observed: bool
    contribution: float
    share: float


@dataclass(frozen=True, slots=True)
class Veridicality:
    """An uncalibrated score from 0 to 1. It is not a probability, and no gate uses it."""

    value: float
    terms: tuple[Term, ...]


def assessment(independent: int, provenance: float | None, sides: tuple[int, int] | None) -> Veridicality:
    """`sides` counts the origins that agree and that do not. None is what could not be observed."""
    observed = {"E": independent_evidence(independent)}
    if provenance is not None:
        observed["P"] = provenance
    if sides is not None:
        observed["C"] = 1 - coherence(*sides)
    features: Mapping[str, float] = _ASSUMED | observed
    score = veridicality(features)
    total = sum(map(abs, score.contributions.values()))
    terms = (
        Term(
            name, _MEANINGS[name], _round(features[name]), name in observed, _round(c), _round(abs(c) / total)
        )
        for name, c in score.contributions.items()
    )
    return Veridicality(_round(score.value), tuple(terms))


def _round(value: float) -> float:
    """Machines differ in the last bits of an exponential, and a bundle must recompute on any of them."""
    return round(value, 6) + 0.0


SHAPLEY_MAX_ORIGINS = 200  # the work grows with the square of their number
_SHAPLEY_WORK = 400_000
_ORDERINGS = (20, 500)


@dataclass(frozen=True, slots=True)
class Voice:
    """What one origin says: the robust aggregate of its items' figures."""

    origin: str  # its first item
    value: float
    items: int  # those of its items that give a figure
    outlier: bool
    without: float | None  # the consensus without this origin; None if it is the only one


@dataclass(frozen=True)
class Figure:
    """A claim's figure. `consensus`, `median` and `mad` are of the voices, and None when there are none."""

    consensus: float | None
    median: float | None
    mad: float | None
    mean: float | None  # of every item's figure, echoes and all
    unit: str
    items: int
    voices: tuple[Voice, ...]  # lowest first

    @property
    def outliers(self) -> tuple[Voice, ...]:
        return tuple(voice for voice in self.voices if voice.outlier)

    def shift(self, voice: Voice) -> float | None:
        """How far the consensus moves if this origin is left out."""
        return (
            None if voice.without is None or self.consensus is None else abs(self.consensus - voice.without)
        )

    @cached_property
    def pulls(self) -> Shapley[str] | None:
        """Shapley values, or None past `SHAPLEY_MAX_ORIGINS`.

        With no origins the outcome is taken to be the consensus, so that the values are pulls up and down
        that sum to nothing, and do not depend on where the scale has its zero. A wild origin has a large
        pull from the orders in which it comes first, even where leaving it out changes nothing.
        """
        if len(self.voices) > SHAPLEY_MAX_ORIGINS:
            return None
        values, start = {voice.origin: voice.value for voice in self.voices}, self.consensus or 0.0

        def outcome(origins: frozenset[str]) -> float:
            return robust.aggregate(sorted(map(values.__getitem__, origins))) if origins else start

        fewest, most = _ORDERINGS
        return shapley(
            values, outcome, orderings=min(most, max(fewest, _SHAPLEY_WORK // (len(values) ** 2 + 1)))
        )


def figure(origins: Sequence[Origin], given: Mapping[str, Quantity]) -> Figure:
    """`given` holds the figures of one claim's items by id. Those in no origin enter only the mean."""
    said = sorted(
        (robust.aggregate(values), origin.first, len(values))
        for origin in origins
        if (values := sorted(given[member].value for member in origin.members if member in given))
    )
    mean = robust.mean([each.value for each in given.values()]) if given else None
    unit = max((each.unit for each in given.values()), default="")
    if not said:
        return Figure(None, None, None, mean, unit, len(given), ())
    ordered = [value for value, _, _ in said]
    kept = robust.kept(ordered)
    without: Sequence[float | None] = robust.aggregates_without(ordered) if len(said) > 1 else [None]
    voices = tuple(
        Voice(first, value, count, place not in kept, without[place])
        for place, (value, first, count) in enumerate(said)
    )
    spread = robust.median(ordered), robust.mad(ordered)
    return Figure(robust.aggregate(ordered), *spread, mean, unit, len(given), voices)
