"""From events to edges, validated pairs and rings, with each ring's standing against shuffles."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from firsthand.commands.rings.groups import search, weigh_circles
from firsthand.commands.rings.model import (
    Edges,
    Events,
    Floats,
    Ints,
    Pair,
    Risk,
    Settings,
    Ties,
    Wider,
    events_of,
)
from firsthand.commands.rings.pairs import overlap_p, validate_pairs
from firsthand.commands.rings.sweep import MAX_EDGES, Timeline, capped, draws, timeline
from firsthand.errors import InputError
from firsthand.model import Progress, no_progress
from firsthand.statistics.arguments import all_finite, share, within
from firsthand.statistics.nulls import empirical_p
from firsthand.statistics.robust import robust_z


def find_ties(
    events: Events,
    settings: Settings,
    progress: Progress = no_progress,
    *,
    validate: bool = True,
    timing: bool = True,
    repeats: bool = True,
) -> Ties:
    """With `validate` false, the edges alone. `min_weight` trims the edges and plays no part in the tests.

    With `repeats` false, only an author's first event on an object is evidence, as in the search's version 1.
    """
    progress("finding edges", 0, None)
    line = timeline(events, settings.window_s)
    _, edges, caps = capped(line, settings.min_weight)
    if not validate:
        return Ties(edges, (), 0, (), tuple(caps))

    from firsthand.commands.rings.pairs import validate_pairs
    from firsthand.commands.rings.rings import find_rings

    progress("testing pairs", 0, None)
    firsts, close, left_out = capped(line.firsts(), 1, one_way=True)
    validated = validate_pairs(firsts, close, settings.fdr)
    rings, ring_caps = find_rings(line, edges, firsts, close, validated, settings, progress, timing, repeats)
    return Ties(
        edges, validated.pairs, validated.tested, rings, (*caps, *left_out, *validated.caps, *ring_caps)
    )


WIDER_WINDOWS_S = (600.0, 3_600.0)
MAX_WIDER_COMPARISONS = 2_000_000
_LARGEST_P = 0.05


def try_wider(events: Events, settings: Settings, progress: Progress = no_progress) -> tuple[Wider, ...]:
    """What wider windows show, up to the first that shows a ring.

    Each look is another chance of a false alarm, so the error rates are divided by the number of looks,
    the first included.
    """
    looks, tried = 1 + len(WIDER_WINDOWS_S), []
    for window_s in WIDER_WINDOWS_S:
        stricter = replace(settings, window_s=window_s, fdr=settings.fdr / looks)
        if timeline(events, window_s).comparisons - len(events.author) > MAX_WIDER_COMPARISONS:
            tried.append(Wider(window_s, stricter.fdr, None))
            continue
        ties = find_ties(events, stricter, progress)
        # A ring that beat every shuffle has the smallest p that they can give.
        rings = tuple(
            ring
            for ring in ties.rings
            if (ring.risk.p or 1) <= max(_LARGEST_P / looks, 1 / (ring.risk.shuffles + 1))
        )
        tried.append(Wider(window_s, stricter.fdr, rings, ties.caps))
        if rings:
            break
    return tuple(tried)


SHUFFLES = 99
FEWEST_SHUFFLES = 19  # a large log gets fewer shuffles, but with fewer than these p cannot reach 0.05
MAX_SHUFFLED_COMPARISONS = 20_000_000


@dataclass(frozen=True, slots=True)
class Null:
    best: list[float]  # the greatest evidence in each shuffle
    shuffled: str
    searched: str = "group"

    @property
    def caps(self) -> list[str]:
        if len(self.best) == SHUFFLES:
            return []
        return [
            f"The input is large, so risk rests on {len(self.best)} shuffles instead of {SHUFFLES} "
            f"and its p cannot fall below {1 / (len(self.best) + 1):.2g}."
        ]

    def risk(self, evidence: float) -> Risk:
        score = robust_z(self.best, evidence)
        reason = (
            f"Evidence {evidence:.1f}; the best {self.searched} in {len(self.best)} shuffles "
            f"of {self.shuffled} reached {max(self.best):.1f}."
        )
        if score is None:
            reason += " The shuffles do not vary, so there is no scale for a score."
        return Risk(score, empirical_p(self.best, evidence), len(self.best), reason)


def shuffles_for(line: Timeline) -> int:
    return min(max(MAX_SHUFFLED_COMPARISONS // line.comparisons, FEWEST_SHUFFLES), SHUFFLES)


def null_of(firsts: Timeline, circle: Ints, seed: int, progress: Progress) -> tuple[Null, Null]:
    """The best that each search finds: for groups, and among the circles."""
    shuffles = shuffles_for(firsts)
    random = np.random.PCG64(seed)
    timed = firsts.events.time is not None
    best, best_circle = [], []
    for done in range(shuffles):
        progress("shuffling", done, shuffles)
        line = firsts.shuffled(random) if timed else _dealt(firsts, random)
        line, close, _ = capped(replace(line, runs=shuffles), 1, one_way=True)
        found = search(line, close)[1] if timed else surprise(overlap_p(line, close))
        best.append(float(found.max(initial=0)))
        best_circle.append(float(weigh_circles(line, circle)[1].max(initial=0)))
    shuffled = "the times inside each object" if timed else "who acted on what"
    return Null(best, shuffled), Null(best_circle, shuffled, "group that picks the same objects")


def surprise(p: Floats) -> Floats:
    return np.asarray(-np.log(np.maximum(p, np.finfo(float).tiny)))


def _dealt(firsts: Timeline, random: np.random.PCG64) -> Timeline:
    """Authors keep their numbers of events and objects theirs, but for the repeats that the deal makes."""
    order = np.argsort(draws(random, len(firsts.author)), kind="stable")
    events = replace(firsts.events, author=firsts.author[order], object=firsts.object)
    return timeline(events, 0).firsts()


Event = tuple[str, float | None, str]


def co_activity(events: Iterable[Event], window: float) -> dict[tuple[str, str], int]:
    """For each `(a, b)`, how many of a's events have one of b's on the same object within the window."""
    edges = _whole(_timeline(events, window), one_way=False)
    rows = zip(edges.source.tolist(), edges.target.tolist(), edges.weight.tolist(), strict=True)
    return {(edges.names[a], edges.names[b]): int(weight) for a, b, weight in rows}


def validated_pairs(events: Iterable[Event], window: float | None, q: float = 0.01) -> list[Pair]:
    """The pairs that beat chance at a false discovery rate of `q`, smallest p first.

    With no window, or None for every time, the test is of how many objects a pair shares.
    """
    firsts = _timeline(events, window).firsts()
    found = validate_pairs(firsts, _whole(firsts, one_way=True), share("q", q))
    if found.caps:
        raise InputError(f"events: {found.caps[0]}")
    return list(found.pairs)


def tfidf_similarity(events: Iterable[Event]) -> dict[tuple[str, str], float]:
    """The cosine between authors' sets of objects, rare objects counting most. Each pair is in both ways."""
    from scipy.sparse import csr_array

    firsts = _timeline(events, None).firsts()
    names, size = firsts.events.authors, np.bincount(firsts.object)
    if not names:
        return {}
    _whole(firsts, one_way=False)
    weight = (np.log((1 + len(names)) / (1 + size)) + 1)[firsts.object]
    weight /= np.sqrt(np.bincount(firsts.author, weight**2))[firsts.author]
    rows = csr_array((weight, (firsts.author, firsts.object)))
    cosines = (rows @ rows.T).sorted_indices().tocoo()
    cells = zip(cosines.row.tolist(), cosines.col.tolist(), cosines.data.tolist(), strict=True)
    return {(names[a], names[b]): min(cosine, 1.0) for a, b, cosine in cells if a != b}


def as_events(events: Iterable[Event], *, timed: bool = True) -> Events:
    rows = list(events)
    times = [row[1] for row in rows if row[1] is not None]
    if timed and 0 < len(times) < len(rows):
        raise InputError("events: some have a time and some have none")
    time = np.array(all_finite("events", times)) if timed and times else None
    return events_of([row[0] for row in rows], [row[2] for row in rows], time)


def _timeline(events: Iterable[Event], window: float | None) -> Timeline:
    return timeline(as_events(events, timed=window is not None), within("window", window or 0))


def _whole(line: Timeline, *, one_way: bool) -> Edges:
    _, edges, caps = capped(line, 1, one_way=one_way)
    if caps:
        raise InputError(
            f"events: too crowded for the limit of {MAX_EDGES:,} edges",
            hint="firsthand.rings leaves out the most crowded objects and names them.",
        )
    return edges
