"""What changed between two periods' graphs, and whether a group drew together more than chance allows.

Turning each edge's change into a gain or a loss at random keeps the communities that were always there.
Rewiring the later period keeps how busy each account is. Where the graphs come from events, dealing the
objects anew between the periods keeps the clique that each object makes. The largest p-value counts.

The measures describe the change. The decision rests on the largest eigenvalue alone, because a new
group can lower modularity. It must beat several null models, each of which keeps one innocent explanation.

1. Scale the earlier period to the later one's total weight, and divide each edge's change by the root of
   its size, as for a count. Loops and negative weights are left out.
2. The candidate is the core of the graph of gains. One or two accounts are set aside untested.
3. Test the gains' largest eigenvalue against random signs, with the unusually large part of any change
   moved to a random edge. A community present in both periods does not pass.
4. Test the later period's against rewirings. Accounts that are merely busy do not pass.
5. Flag the group if every p-value is at most alpha. Its risk is the lowest robust z-score. Set it aside and
   search again.

A group needs other accounts around it to stand out from. An honest community that forms has the same graphs
as a cartel, and is flagged like one. So is a group of new accounts, which is how a cartel often arrives, but
it is reported as new and not as grown.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, triu

from firsthand.commands.rings.model import Edges, Events, Floats, Ints, Risk, Settings, merged
from firsthand.commands.rings.sweep import capped, timeline
from firsthand.errors import InputError, LimitError
from firsthand.statistics.arguments import floats, share, whole
from firsthand.statistics.communities import communities, eigenvalue_growth, modularity
from firsthand.statistics.graphs import (
    Graph,
    centrality_drift,
    conductance,
    eigenvector_centrality,
    exclusivity,
    internal_density,
    largest_eigenvalue,
)
from firsthand.statistics.nulls import empirical_p
from firsthand.statistics.robust import robust_z
from firsthand.statistics.timing import covariance_acceleration, windowed_delta_covariance

_DENSE_UP_TO = 150  # nodes for which a dense solver is the quicker
_CORE = 0.5  # of the highest centrality: the least that a member has
_MUTUAL = 0.5  # of the weight: if more is returned in kind, an edge's two directions are one observation
_ORDINARY = 2  # standard deviations of a count: a larger change is too rare to be a habit of its edge
_TIE = 1e-6  # closer than this, relatively, two eigenvalues are equal

Redeal = Callable[[np.random.Generator], tuple[Edges, Edges]]


@dataclass(frozen=True, slots=True)
class Trial:
    rng: np.random.Generator
    shuffles: int
    alpha: float
    max_iter: int
    min_members: int
    stop_early: bool = False  # once p can no longer reach alpha
    redeal: Redeal | None = None


def strongest_gain(
    g0: Graph, g1: Graph, aside: Set[str], trial: Trial
) -> tuple[tuple[str, ...], Risk | None]:
    """The members, most central first, among accounts not set aside. Too few members get no risk."""
    names = sorted({*g0.nodes, *g1.nodes} - aside)
    ends, before, after = _align(g0, g1, names)
    change = _change(before, after)
    gains = np.maximum(change, 0)
    centrality = eigenvector_centrality(
        Graph.from_arrays(names, ends[0], ends[1], gains), max_iter=trial.max_iter
    )
    if centrality is None:
        return (), Risk(None, None, 0, "no group's ties grew faster than the whole")
    top = max(centrality.values())
    ranks = {name: round(value / top, 6) for name, value in centrality.items()}
    members = tuple(sorted((name for name in ranks if ranks[name] >= _CORE), key=lambda name: -ranks[name]))
    if len(members) < trial.min_members:
        return members, None

    def strength(at: Ints, weights: Floats) -> float:
        return _eigenvalue(len(names), at, weights, trial.max_iter)

    # No edge outweighs the group's own heaviest, or one old heavy tie would hide every new group.
    inside = np.array([ranks.get(name, 0) >= _CORE for name in names])[ends].all(axis=0)
    if not after[inside].any():
        return members, None
    present, weights = ends[:, after > 0], np.minimum(after[after > 0], after[inside].max())
    usual = np.minimum(np.abs(change), _ORDINARY * np.sqrt(np.median(weights)))
    rare, rng = np.abs(change) - usual, trial.rng

    def flipped() -> float:
        return strength(ends, (usual + rng.permutation(rare)) * rng.integers(2, size=len(usual)))

    def rewired() -> float:
        return strength(rng.permutation(present.ravel()).reshape(2, -1), weights)

    tests = [
        (*_test(strength(ends, gains), flipped, trial), "the usual turnover of ties"),
        (*_test(strength(present, weights), rewired, trial), "how busy its accounts are"),
    ]
    if (redeal := trial.redeal) and all(p <= trial.alpha for p, _, _ in tests):

        def dealt() -> float:
            one, other = (Graph.from_arrays(e.names, e.source, e.target, e.weight) for e in redeal(rng))
            at, early, late = _align(one, other, names)
            return strength(at, np.maximum(_change(early, late), 0))

        tests.append((*_test(strength(ends, gains), dealt, trial), "which objects fell in which period"))
    p, _, cause = max(tests, key=lambda test: test[0])
    scores = [z for _, z, _ in tests if z is not None]
    reason = (
        f"{len(members)} accounts are closer than turnover or busy accounts explain"
        if p <= trial.alpha
        else f"the group whose ties grew most can be put down to {cause}"
    )
    return members, Risk(min(scores) if len(scores) == len(tests) else None, p, trial.shuffles, reason)


def _align(g0: Graph, g1: Graph, names: list[str]) -> tuple[Ints, Floats, Floats]:
    """The ends of every edge of either period, and its positive weight in each. Loops are left out."""
    places, matrices = {name: place for place, name in enumerate(names)}, []
    for graph in (g0, g1):
        edges = graph.matrix.tocoo()
        a, b = np.array([places.get(node, -1) for node in graph.nodes])[np.array(edges.coords)]
        keep = (a >= 0) & (b >= 0) & (a != b) & (edges.data > 0)
        matrices.append(csr_array((edges.data[keep] * 1.0, (a[keep], b[keep])), shape=(len(names),) * 2))
    if all(m.minimum(m.T).sum() > _MUTUAL * m.sum() for m in matrices):
        matrices = [csr_array(triu(m + m.T)) for m in matrices]
    both = (matrices[0] + 1j * matrices[1]).tocoo()  # one sum lines the two periods up
    return np.array(both.coords, np.int64), both.data.real, both.data.imag


def _change(before: Floats, after: Floats) -> Floats:
    """Each edge's change beyond that of the whole, scaled as a count's noise is: by the root of its size."""
    if not after.any():
        return after
    expected = before / before.sum() * after.sum() if before.any() else before
    change = np.where(np.isclose(after, expected, rtol=1e-9, atol=0), 0, after - expected)
    return np.asarray(change / np.sqrt(after + expected))


def _eigenvalue(n: int, ends: Ints, weights: Floats, max_iter: int) -> float:
    if n > _DENSE_UP_TO:
        graph = Graph(tuple(range(n)), csr_array((weights, (ends[0], ends[1])), shape=(n, n)))
        return largest_eigenvalue(graph, _TIE / 100, max_iter) or 0.0
    matrix = np.bincount(ends[0] * n + ends[1], weights, n * n).reshape(n, n)
    return float(np.linalg.eigvalsh(matrix + matrix.T)[-1] / 2)


def _test(observed: float, draw: Callable[[], float], trial: Trial) -> tuple[float, float | None]:
    """The p-value and robust z of what was observed."""
    null: list[float] = []
    reached = 0
    while len(null) < trial.shuffles:
        null.append(draw() / observed)
        reached += null[-1] >= 1 - _TIE
        if trial.stop_early and (1 + reached) / (trial.shuffles + 1) > trial.alpha:
            break
    return empirical_p(null, 1 - _TIE), robust_z(null, 1)


MAX_SEARCHES = 20
MIN_MEMBERS = 3


@dataclass(frozen=True, slots=True)
class GrowingGroup:
    """Accounts that drew together, most central first. Exclusivity and conductance are the later period's."""

    members: tuple[str, ...]
    risk: Risk
    density_before: float | None
    density_after: float | None
    exclusivity: float | None
    conductance: float | None
    stake_covariance: float | None  # the mean over the members' pairs; None without enough stakes
    covariance_acceleration: float | None
    new_members: tuple[
        str, ...
    ] = ()  # not in the earlier period at all, so nothing of theirs is known to grow


@dataclass(frozen=True, slots=True)
class PeriodChange:
    """Two periods compared. `undefined` says why each measure that is None is so."""

    flagged: bool | None  # None where nothing could be tested
    risk: Risk  # of the strongest candidate, flagged or not
    groups: tuple[GrowingGroup, ...]  # those that beat chance
    eigenvalue_before: float | None
    eigenvalue_after: float | None
    eigenvalue_growth: float | None
    modularity_before: float | None
    modularity_after: float | None
    modularity_spike: float | None
    centrality_drift: float | None
    undefined: Mapping[str, str]
    caps: tuple[str, ...]


def compare_periods(
    before: Edges,
    after: Edges,
    *,
    seed: int = 0,
    stakes: Mapping[str, Sequence[float]] | None = None,
    stake_window: int = 3,
    alpha: float = 0.02,
    shuffles: int = 99,
    max_iter: int = 2000,
    redeal: Redeal | None = None,
) -> PeriodChange:
    """`stakes` holds each account's changes per step, oldest first, on one grid that spans both periods."""
    alpha, shuffles = share("alpha", alpha), whole("shuffles", shuffles, 1)
    if 1 / (shuffles + 1) > alpha:
        raise InputError(f"shuffles: {shuffles} cannot give a p as low as {alpha}", hint="Use more.")
    series = {name: floats("stakes", changes) for name, changes in (stakes or {}).items()}
    if len({len(changes) for changes in series.values()}) > 1:
        raise InputError("stakes: every account needs the same number of steps")
    g0, g1 = (Graph.from_arrays(e.names, e.source, e.target, e.weight) for e in (before, after))
    values, undefined, caps = _measures(g0, g1, max_iter)
    trial = Trial(
        np.random.default_rng(whole("seed", seed)), shuffles, alpha, max_iter, MIN_MEMBERS, redeal=redeal
    )
    flagged, risk, found = _search(g0, g1, trial, caps)
    seen_before = set(before.names)
    groups = tuple(
        GrowingGroup(
            members,
            group_risk,
            internal_density(g0, members),
            internal_density(g1, members),
            exclusivity(g1, members),
            conductance(g1, members),
            *_stake_measures([series[name] for name in members if name in series], stake_window),
            new_members=tuple(name for name in members if name not in seen_before),
        )
        for members, group_risk in found
    )
    return PeriodChange(flagged, risk, groups, **values, undefined=undefined, caps=tuple(caps))


def _search(
    g0: Graph, g1: Graph, trial: Trial, caps: list[str]
) -> tuple[bool | None, Risk, list[tuple[tuple[str, ...], Risk]]]:
    """Sets each group aside once it is judged, because centrality sees only the strongest."""
    if not g0 or not g1:
        return None, Risk(None, None, 0, f"the {'later' if g0 else 'earlier'} period has no edges"), []
    found: list[tuple[tuple[str, ...], Risk]] = []
    aside: set[str] = set()
    try:
        for _ in range(MAX_SEARCHES):
            members, risk = strongest_gain(g0, g1, aside, replace(trial, stop_early=bool(found)))
            if risk is not None:
                if risk.p is None or risk.p > trial.alpha:
                    return bool(found), found[0][1] if found else risk, found
                found.append((members, risk))
            aside.update(members)
        caps.append(f"stopped after {MAX_SEARCHES} searches for a group: weaker groups were not tested")
    except LimitError as error:
        caps.append(f"the search for groups stopped at {error}")
    return (True, found[0][1], found) if found else (None, Risk(None, None, 0, caps[-1]), [])


def _measures(
    g0: Graph, g1: Graph, max_iter: int
) -> tuple[dict[str, float | None], dict[str, str], list[str]]:
    q0, q1 = (modularity(g, communities(g)) for g in (g0, g1))
    measures: dict[str, Callable[[], float | None]] = {
        "eigenvalue_before": lambda: largest_eigenvalue(g0, max_iter=max_iter),
        "eigenvalue_after": lambda: largest_eigenvalue(g1, max_iter=max_iter),
        "eigenvalue_growth": lambda: eigenvalue_growth(g0, g1, max_iter),
        "modularity_before": lambda: q0,
        "modularity_after": lambda: q1,
        "modularity_spike": lambda: None if q0 is None or q1 is None else q1 - q0,
        "centrality_drift": lambda: centrality_drift(g0, g1, max_iter),
    }
    values: dict[str, float | None] = dict.fromkeys(measures)
    undefined, caps = {}, []
    for name, measure in measures.items():
        try:
            values[name] = measure()
        except LimitError as error:
            undefined[name] = str(error)
            caps.append(f"{name} stopped at {error}")
        if values[name] is None:
            undefined.setdefault(name, "a period has no positive weight")
    return values, undefined, caps


def _stake_measures(series: list[Floats], window: int) -> tuple[float | None, float | None]:
    """Means over all pairs, in linear time: the sum's own covariance holds every pair's twice."""
    if len(series) < 2:
        return None, None

    def over_pairs(measure: Callable[[Floats, Floats, int], float | None]) -> float | None:
        own = [measure(changes, changes, window) for changes in (np.sum(series, axis=0), *series)]
        total, *parts = [value for value in own if value is not None] or [0.0]
        return None if None in own else (total - sum(parts)) / (len(series) * (len(series) - 1))

    return over_pairs(windowed_delta_covariance), over_pairs(covariance_acceleration)


def redealer(before: Events, after: Events, settings: Settings) -> Redeal:
    """Each period keeps its number of objects. An object that is in both is dealt as two."""
    authors, early, late = merged(before.authors, after.authors)
    author = np.append(early[before.author], late[after.author])
    acted_on = np.append(before.object, after.object + len(before.objects))
    time = None if before.time is None or after.time is None else np.append(before.time, after.time)
    objects = [*before.objects, *after.objects]
    line = timeline(Events(authors, objects, author, acted_on, time), settings.window_s)
    line = capped(line.only(line.high - line.low > 1), settings.min_weight)[0]

    def redeal(random: np.random.Generator) -> tuple[Edges, Edges]:
        earlier = (random.permutation(len(objects)) < len(before.objects))[line.object]
        one, other = (capped(line.only(part), settings.min_weight)[1] for part in (earlier, ~earlier))
        return one, other

    return redeal
