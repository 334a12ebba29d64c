"""Seeded null models: each keeps what is innocent about its input and breaks the rest."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction

import numpy as np

from firsthand.errors import InputError
from firsthand.statistics.arguments import finite, floats, positive, share, whole, within
from firsthand.statistics.graphs import Graph, Node, Weights

_DAY_S = 86_400


def random_graph(g: Weights, *, seed: int) -> Graph:
    """The same weights on distinct random pairs of the same nodes. Loops stay where they are."""
    graph = Graph.of(g)
    edges = graph.matrix.tocoo(copy=True)
    free = edges.row != edges.col
    edges.row[free], edges.col[free] = _pairs(len(graph.nodes), int(free.sum()), _generator(seed))
    return Graph.from_arrays(graph.nodes, edges.row, edges.col, edges.data)


def swap_edges(g: Weights, *, seed: int, rounds: int = 10) -> Graph:
    """A rewiring with no new loop or repeat, in which every node keeps its number of edges in and out."""
    graph, rng = Graph.of(g), _generator(seed)
    edges, n = graph.matrix.tocoo(), len(graph.nodes)
    source, target = edges.row.astype(np.int64), edges.col.astype(np.int64)
    for _ in range(whole("rounds", rounds)):
        pairs = rng.permutation(len(graph))[: len(graph) // 2 * 2].reshape(2, -1)
        offered = target[pairs[::-1]]
        keys = np.r_[(source[pairs] * n + offered).ravel(), source * n + target]
        _, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
        new = (counts[which[: pairs.size]] == 1).reshape(pairs.shape)
        # Without the coin, two edges would swap back and forth in step with the rounds.
        taken = (new & (source[pairs] != offered)).all(axis=0) & (rng.random(pairs.shape[1]) < 0.75)
        target[pairs[:, taken]] = offered[:, taken]
    return Graph.from_arrays(graph.nodes, source, target, edges.data)


def add_weak_edges(g: Weights, count: int, *, seed: int, weight: float = 1) -> Graph:
    """Adds `weight` to `count` distinct random pairs of the graph's nodes."""
    graph = Graph.of(g)
    source, target = _pairs(len(graph.nodes), whole("count", count), _generator(seed))
    return graph + Graph.from_arrays(graph.nodes, source, target, np.full(len(source), weight))


def honest_communities(sizes: Iterable[int], inside: float, between: float, *, seed: int) -> Graph:
    """Nodes from 0 in blocks of `sizes`. Each ordered pair is an edge by chance `inside` or `between`."""
    inside, between, rng = share("inside", inside), share("between", between), _generator(seed)
    counts = [whole("sizes", size) for size in sizes]
    block, n = np.repeat(np.arange(len(counts)), counts), sum(counts)
    ends = _pairs(n, rng.binomial(n * (n - 1), between), rng)
    parts, first = [ends[:, block[ends[0]] != block[ends[1]]]], 0
    for size in counts:
        parts.append(first + _pairs(size, rng.binomial(size * (size - 1), inside), rng))
        first += size
    source, target = np.hstack(parts)
    return Graph.from_arrays(range(n), source, target, np.ones_like(source))


def permute_stakes(deltas: Mapping[Node, Iterable[float]], *, seed: int) -> dict[Node, list[float]]:
    """Deals each period's stake changes out among the actors again."""
    actors, rng = sorted(deltas), _generator(seed)
    rows = [floats("deltas", deltas[actor]) for actor in actors]
    if len({len(row) for row in rows}) > 1:
        raise InputError("deltas: every actor needs the same number of periods")
    return dict(zip(actors, rng.permuted(np.array(rows), axis=0).tolist(), strict=True))


def permute_times(times: Iterable[float], groups: Iterable[Hashable], *, seed: int) -> list[float]:
    """Shuffles times among the events of each group: give each event's object, or its period."""
    values, rng = floats("times", times), _generator(seed)
    members = defaultdict(list)
    for place, group in enumerate(groups):
        members[group].append(place)
    if sum(map(len, members.values())) != len(values):
        raise InputError("groups: one is needed for each time")
    shuffled = values.copy()
    for places in members.values():
        shuffled[places] = rng.permutation(values[places])
    return [float(time) for time in shuffled]


def rotate_days(
    times: Iterable[float], start: float, days: int, *, seed: int, day: float = _DAY_S
) -> list[float]:
    """Moves a series on by whole days, wrapping round the `days` from `start`: daily rhythm is kept."""
    start, days, day = finite("start", start), whole("days", days, 2), positive("day", day)
    since, span = floats("times", times) - start, finite("days", days * day)
    if ((since < 0) | (since >= span)).any():
        raise InputError(f"times: all must lie within {days} days from start")
    return [float(time) for time in start + (since + _generator(seed).integers(1, days) * day) % span]


def _generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(whole("seed", seed))


def _pairs(n: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Two rows: the sources and targets of distinct ordered pairs that are not loops."""
    if count > n * (n - 1):
        raise InputError(f"count: {n} nodes have only {n * (n - 1)} ordered pairs")
    source, other = np.divmod(rng.choice(n * (n - 1), count, replace=False), max(1, n - 1))
    return np.array([source, other + (other >= source)])


def empirical_p(null: Iterable[float], x: float) -> float:
    """The share of samples at least as large as `x`, counting `x` itself: never 0."""
    samples = floats("null", null)
    return (1 + int((samples >= finite("x", x)).sum())) / (len(samples) + 1)


def null_threshold(null: Iterable[float], alpha: float) -> float | None:
    """Flag what is strictly above this. None where the samples are too few for `alpha`."""
    samples = sorted(floats("null", null).tolist())
    if share("alpha", alpha) == 1:
        raise InputError("alpha: must be below 1")
    # In floats (1 - 0.7) * 10 is just over 3, which would round up to the wrong rank.
    rank = math.ceil((1 - Fraction(str(float(alpha)))) * (len(samples) + 1))
    return float(samples[rank - 1]) if rank <= len(samples) else None


def wilson_interval(k: int, n: int, z: float = 1.959964) -> tuple[float, float] | None:
    """The confidence interval of a rate of `k` in `n`; 95% by default."""
    n, z = whole("n", n), positive("z", z)
    within("k", whole("k", k), 0, n)
    if not n:
        return None
    p, pull = k / n, finite("z", z * z) / n
    centre, reach = p + pull / 2, math.hypot(z * math.sqrt(p * (1 - p) / n), pull / 2)
    return (centre - reach) / (1 + pull) if k else 0.0, (centre + reach) / (1 + pull) if k < n else 1.0
