"""Whether two series move together, at what lag and at what frequency. None is undefined for the input."""

import cmath
import math
from collections.abc import Iterable, Mapping
from itertools import combinations, groupby
from typing import Any

import numpy as np

from firsthand.statistics.arguments import Floats, finite, floats, positive, share, whole
from firsthand.statistics.robust import mean

Profile = Iterable[tuple[int, float | None]] | Mapping[int, float | None]
_ROUNDING_POWER = 1e-24  # of a series scaled to 1: what rounding leaves at a frequency that has none


def bin_events(times: Iterable[float], start: float, width: float, n: int) -> list[int]:
    """Counts in `n` half-open bins from `start`, leaving out other times. Use one grid for every actor."""
    start, width, n = finite("start", start), positive("width", width), whole("n", n)
    finite("width", start + n * width)
    counts = np.diff(np.searchsorted(np.sort(floats("times", times)), start + np.arange(n + 1) * width))
    return [int(count) for count in counts]


def cross_correlation(xs: Iterable[float], ys: Iterable[float], lag: int = 0) -> float | None:
    """Pearson's r of `xs[i]` with `ys[i + lag]`, where both exist. At a positive lag, `ys` follows `xs`."""
    return _pearson(floats("xs", xs), floats("ys", ys), whole("lag", lag, -math.inf), 2)


def cross_correlation_profile(
    xs: Iterable[float], ys: Iterable[float], max_lag: int, min_overlap: int = 2
) -> list[tuple[int, float | None]]:
    """`(lag, r)` at each lag up to `max_lag` either way.

    Two pairs always give 1 or -1, so raise `min_overlap` to 8 or more before acting on the result.
    """
    x, y, reach = floats("xs", xs), floats("ys", ys), whole("max_lag", max_lag, -math.inf)
    overlap = max(2, whole("min_overlap", min_overlap))
    return [(lag, _pearson(x, y, lag, overlap)) for lag in range(-reach, reach + 1)]


def significant_lags(profile: Profile, threshold: float) -> list[int]:
    """The lags at which r is at least `threshold` in size, in order."""
    threshold = share("threshold", threshold)
    return sorted(
        lag for lag, r in dict(profile).items() if r is not None and abs(finite("profile", r)) >= threshold
    )


def burst_alignment(profile: Profile, threshold: float) -> list[tuple[int, int]]:
    """The first and last lag of each unbroken run of significant lags."""
    places = enumerate(significant_lags(profile, threshold))
    runs = ([lag for _, lag in run] for _, run in groupby(places, lambda place: place[1] - place[0]))
    return [(run[0], run[-1]) for run in runs]


def spectral_coherence(xs: Iterable[float], ys: Iterable[float], segment: int) -> list[float | None] | None:
    """Welch's coherence at each frequency j / `segment`, over the stretch that both series cover.

    It needs two or more half-overlapping Hann windows. Chance gives about 1 / windows.
    """
    x, y, segment = floats("xs", xs), floats("ys", ys), whole("segment", segment, 2)
    length, step = min(len(x), len(y)), segment - segment // 2
    if length < segment + step:
        return None
    a, b = _transforms(x[:length], segment, step), _transforms(y[:length], segment, step)
    shared = np.abs((a.conj() * b).mean(axis=0)) ** 2
    return [
        min(1.0, float(both / (p * q))) if min(p, q) > _ROUNDING_POWER * segment else None
        for both, p, q in zip(shared, (abs(a) ** 2).mean(axis=0), (abs(b) ** 2).mean(axis=0), strict=True)
    ]


def _transforms(series: Floats, segment: int, step: int) -> np.ndarray:
    pieces = np.lib.stride_tricks.sliding_window_view(_centred(series), segment)[::step]
    hann = 0.5 - 0.5 * np.cos(math.tau * np.arange(segment) / segment)
    return np.fft.rfft((pieces - pieces.mean(axis=1, keepdims=True)) * hann)


def _centred(series: Floats) -> Floats:
    """About its mean and at most 1 in size, so that products neither overflow nor vanish."""
    if series.min() == series.max():
        return np.zeros_like(series)
    scaled = np.ldexp(series, -math.frexp(np.abs(series).max())[1])
    scaled -= scaled.mean()
    return np.asarray(scaled / np.abs(scaled).max())


def _pearson(x: Floats, y: Floats, lag: int, min_overlap: int) -> float | None:
    first, end = max(0, -lag), min(len(x), len(y) - lag)
    if end - first < min_overlap:
        return None
    a, b = _centred(x[first:end]), _centred(y[first + lag : end + lag])
    spread = math.sqrt((a * a).sum() * (b * b).sum())
    return max(-1.0, min(1.0, float((a * b).sum()) / spread)) if spread else None


Phases = Iterable[float | None]
_NO_DIRECTION = 1e-12
_LAST_PHASE = math.nextafter(math.tau, 0)


def phase_locking_with_offset(a: Phases, b: Phases) -> tuple[float, float | None] | None:
    """`phase_locking_value` and `mean_phase_offset` together. Samples with None on a side are skipped."""
    left = [None if phase is None else finite("a", phase) for phase in a]
    right = [None if phase is None else finite("b", phase) for phase in b]
    if len(left) != len(right):
        return None
    both = np.array([pair for pair in zip(left, right, strict=True) if None not in pair], dtype=float)
    if not len(both):
        return None
    z = complex((np.exp(1j * both[:, 0]) * np.exp(-1j * both[:, 1])).mean())
    offset = cmath.phase(z)
    if offset < _NO_DIRECTION - math.pi:  # half a turn, on whichever side rounding left it
        offset = math.pi
    return min(1.0, abs(z)), offset if abs(z) >= _NO_DIRECTION else None


def phase_locking_value(a: Phases, b: Phases) -> float | None:
    """How steady `a - b` is, from 0 to 1 for any constant offset. Chance gives about 1 / sqrt(n)."""
    locking = phase_locking_with_offset(a, b)
    return locking[0] if locking else None


def mean_phase_offset(a: Phases, b: Phases) -> float | None:
    """The circular mean of `a - b` in radians, above -pi and at most pi."""
    locking = phase_locking_with_offset(a, b)
    return locking[1] if locking else None


def epoch_phase(times: Iterable[float], period: float) -> list[float]:
    """Each time as an angle in a fixed period.

    Pass an actor's own events, since on a shared grid everyone is in phase.
    """
    period = positive("period", period)
    turns = floats("times", times) % period / period
    return [min(math.tau * turn, _LAST_PHASE) for turn in turns.tolist()]


def inter_event_phase(events: Iterable[float], samples: Iterable[float]) -> list[float | None]:
    """Each sample as an angle between the events around it; None before the first and from the last on."""
    marks = np.unique(floats("events", events) / 2)  # halves, because a whole gap can overflow
    at = floats("samples", samples) / 2
    return [
        min(math.tau * float((t - marks[k - 1]) / (marks[k] - marks[k - 1])), _LAST_PHASE)
        if 0 < k < len(marks)
        else None
        for t, k in zip(at, np.searchsorted(marks, at, side="right"), strict=True)
    ]


def windowed_delta_covariance(da: Iterable[float], db: Iterable[float], w: int) -> float | None:
    """The population covariance of two actors' last `w` changes in stake."""
    return _covariance(floats("da", da), floats("db", db), whole("w", w, -math.inf))


def covariance_acceleration(da: Iterable[float], db: Iterable[float], w: int) -> float | None:
    """The second difference of `windowed_delta_covariance` over the last three periods."""
    a, b, w = floats("da", da), floats("db", db), whole("w", w, -math.inf)
    now, last, earlier = (_covariance(a[:end], b[:end], w) for end in (None, -1, -2))
    if now is None or last is None or earlier is None:
        return None
    return change if math.isfinite(change := (now - last) - (last - earlier)) else None


def aggregate_acceleration(
    deltas: Mapping[Any, Iterable[float]] | Iterable[Iterable[float]], w: int
) -> float | None:
    """The mean `covariance_acceleration` over the pairs of a group's series for which it is defined."""
    w = whole("w", w, -math.inf)
    group = [floats("deltas", each) for each in (deltas.values() if isinstance(deltas, Mapping) else deltas)]
    pairs = (covariance_acceleration(a, b, w) for a, b in combinations(group, 2))
    defined = [value for value in pairs if value is not None]
    return mean(defined) if defined else None


def _covariance(a: Floats, b: Floats, w: int) -> float | None:
    if len(a) != len(b) or not 2 <= w <= len(a):
        return None
    a, b = a[-w:], b[-w:]
    if a.min() == a.max() or b.min() == b.max():
        return 0.0
    with np.errstate(over="ignore", invalid="ignore"):
        covariance = float(((a - a.mean()) * (b - b.mean())).mean())
    return covariance if math.isfinite(covariance) else None
