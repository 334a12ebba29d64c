"""Numbers that a few wild values cannot move. None means undefined for this input."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache

from firsthand.statistics.arguments import all_finite, finite, within

MAD_FLOOR = 1e-9
_MADS_KEPT = 3
# What turns a median and a mean absolute deviation into a normal distribution's standard deviation.
_SIGMAS_A_MAD = 1.4826
_SIGMAS_A_MEAN_DEVIATION = 1.2533


def median(xs: Iterable[float]) -> float | None:
    """The middle value, or the midpoint of the middle two."""
    ordered = sorted(all_finite("xs", xs))
    return _middle(ordered) if ordered else None


def mad(xs: Iterable[float]) -> float | None:
    """The median distance from the median (MAD), unscaled."""
    ordered = sorted(all_finite("xs", xs))
    return _middle(_distances(ordered, _middle(ordered))) if ordered else None


def robust_aggregate(xs: Iterable[float]) -> float | None:
    """The median of the values within three MADs of the median. The MAD is at least `MAD_FLOOR`."""
    ordered = sorted(all_finite("xs", xs))
    return aggregate(ordered) if ordered else None


def robust_z(baseline: Iterable[float], x: float) -> float | None:
    """How far `x` is from the baseline's median, in units of 1.4826 MADs.

    Where the MAD is 0, the unit is 1.2533 mean deviations. A constant baseline gives 0 for its own value, and
    None for any other.
    """
    ordered, x = sorted(all_finite("baseline", baseline)), finite("x", x)
    if not ordered:
        return None
    centre = _middle(ordered)
    half_gap = x / 2 - centre / 2  # halves, because a whole difference can overflow
    if (spread := _middle(_distances(ordered, centre))) > MAD_FLOOR:
        z = half_gap / spread / _SIGMAS_A_MAD * 2
    elif (half_mean := mean([abs(b / 2 - centre / 2) for b in ordered])) > MAD_FLOOR / 2:
        z = half_gap / half_mean / _SIGMAS_A_MEAN_DEVIATION
    else:
        return 0.0 if abs(x - centre) <= MAD_FLOOR else None
    return z if math.isfinite(z) else None


def aggregate_by_root(pairs: Iterable[tuple[Hashable, float]]) -> float | None:
    """`robust_aggregate` of `(root, value)` pairs inside each root, or origin, and then across roots."""
    roots = defaultdict(list)
    for root, value in pairs:
        roots[root].append(finite("pairs", value))
    return robust_aggregate(aggregate(sorted(values)) for values in roots.values())


def gini(xs: Iterable[float]) -> float | None:
    """Inequality among values that are not negative: 0 when all are equal."""
    ordered = sorted(within("xs", x) for x in xs)
    if not ordered or not ordered[-1]:
        return None
    scaled, n = [x / ordered[-1] for x in ordered], len(ordered)
    return math.fsum((2 * rank - n + 1) * x for rank, x in enumerate(scaled)) / (n * math.fsum(scaled))


def mean(values: Sequence[float]) -> float:
    """The plain mean of at least one finite value, without overflow."""
    try:
        return math.fsum(values) / len(values)
    except OverflowError:
        largest = max(map(abs, values))
        return math.fsum(value / largest for value in values) / len(values) * largest


def aggregate(ordered: Sequence[float]) -> float:
    """`robust_aggregate` of values that are sorted, finite and at least one."""
    return _middle(ordered, kept(ordered))


def kept(ordered: Sequence[float]) -> range:
    """The places of the sorted values that are not outliers."""
    centre = _middle(ordered)
    return _near(ordered, centre, _middle(_distances(ordered, centre)))


def aggregates_without(ordered: Sequence[float]) -> list[float]:
    """`aggregate` with each of two or more sorted values left out, in n log n: at most 3 medians arise."""
    distances = cache(lambda centre: _distances(ordered, centre))
    results = []
    for place, value in enumerate(ordered):
        centre = _middle(ordered, skip=place)
        spread = _middle(distances(centre), skip=bisect_left(distances(centre), abs(value - centre)))
        results.append(_middle(ordered, _near(ordered, centre, spread), skip=place))
    return results


def _distances(values: Iterable[float], centre: float) -> list[float]:
    return sorted([abs(value - centre) for value in values])


def _near(ordered: Sequence[float], centre: float, spread: float) -> range:
    reach = _MADS_KEPT * max(spread, MAD_FLOOR)
    return range(
        bisect_left(ordered, -reach, key=lambda x: x - centre),
        bisect_right(ordered, reach, key=lambda x: x - centre),
    )


def _middle(ordered: Sequence[float], places: range | None = None, skip: int = -1) -> float:
    """The median of the values at `places`, less the one at `skip`."""
    places = range(len(ordered)) if places is None else places
    count = len(places) - (skipped := skip in places)
    low, high = places.start + (count - 1) // 2, places.start + count // 2
    a, b = ordered[low + (skipped and low >= skip)], ordered[high + (skipped and high >= skip)]
    return (a + b) / 2 if math.isfinite(a + b) else a / 2 + b / 2
