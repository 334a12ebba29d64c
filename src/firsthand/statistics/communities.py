"""Partitions of a graph, and measures of how much it looks like collusion. Nothing here is random."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from scipy.sparse import csr_array

from firsthand.errors import InputError, LimitError
from firsthand.matching.kernel import Kernel
from firsthand.statistics.arguments import Floats, Ints, finite, whole
from firsthand.statistics.graphs import Graph, Node, Weights, largest_eigenvalue
from firsthand.statistics.robust import robust_z

Partition = Mapping[Node, Hashable]
_MIN_GAIN = 1e-12
_USUAL_SWEEPS = 5


def modularity(g: Weights, partition: Partition) -> float | None:
    """The share of positive weight inside communities, beyond chance. An unlisted node stands alone."""
    graph = Graph.of(g)
    if not graph or not (total := graph.affinity.sum()):
        return None
    numbers: dict[Hashable, int] = {}
    labels = np.array([numbers.setdefault(partition.get(n, object()), len(numbers)) for n in graph.nodes])
    edges = graph.affinity.tocoo()
    inside = edges.data[labels[edges.row] == labels[edges.col]].sum()
    return float(inside / total - ((np.bincount(labels[edges.row], edges.data) / total) ** 2).sum())


def communities(g: Weights) -> dict[Node, int]:
    """Louvain's partition (Blondel et al., 2008), as node to number, with no randomness.

    It uses the positive part of the mean of each edge's two directions. Communities are numbered from 0, in
    the order of their first nodes.
    """
    graph = Graph.of(g)
    labels = np.arange(len(graph.nodes))
    if graph and (total := graph.affinity.sum()):
        level: csr_array[np.float64] = graph.affinity.copy()
        level.data /= total
        move = _move_nodes.sized(level.nnz * _USUAL_SWEEPS)
        while True:
            moved = move(
                level.indptr.astype(np.int64), level.indices.astype(np.int64), level.data, level.sum(axis=1)
            )
            kept, merged = np.unique(moved, return_inverse=True)
            if len(kept) == len(moved):
                break
            labels, edges = merged[labels], level.tocoo()
            level = csr_array((edges.data, (merged[edges.row], merged[edges.col])), shape=(len(kept),) * 2)
    numbers: dict[int, int] = {}
    return {n: numbers.setdefault(c, len(numbers)) for n, c in zip(graph.nodes, labels.tolist(), strict=True)}


def label_propagation(g: Weights, max_iter: int = 100) -> dict[Node, int]:
    """A cruder partition than `communities`, which often merges a whole sparse graph.

    Each node takes its neighbours' heaviest label until none changes.
    """
    max_iter, graph = whole("max_iter", max_iter, 1), Graph.of(g)
    if not graph:
        return {}
    matrix, labels = graph.affinity, np.arange(len(graph.nodes))
    sweep = _spread_labels.sized(matrix.nnz * _USUAL_SWEEPS)
    starts, others = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)
    for _ in range(max_iter):
        if not sweep(starts, others, matrix.data, labels):
            return dict(zip(graph.nodes, labels.tolist(), strict=True))
    raise LimitError(f"max_iter: labels were still changing after {max_iter} sweeps", hint="Raise it.")


def modularity_spike(
    g0: Weights, g1: Weights, method: Callable[[Weights], Partition] = communities
) -> float | None:
    """The rise in modularity, each graph under its own partition. A new tight group can also lower it."""
    before, after = (modularity(graph, method(graph)) for graph in (Graph.of(g0), Graph.of(g1)))
    return None if before is None or after is None else after - before


@Kernel
def _move_nodes(starts: Ints, others: Ints, weights: Floats, degrees: Floats) -> Ints:
    """One level of Louvain, on weights that sum to 1. It ends, because every move raises modularity."""
    labels, totals, pull = np.arange(len(degrees)), degrees.copy(), np.zeros(len(degrees))
    moving = True
    while moving:
        moving = False
        for node in range(len(degrees)):
            own, degree = labels[node], degrees[node]
            for at in range(starts[node], starts[node + 1]):
                if others[at] != node:
                    pull[labels[others[at]]] += weights[at]
            staying = pull[own] - degree * (totals[own] - degree)
            best, best_gain = own, 0.0
            for at in range(starts[node], starts[node + 1]):
                label = labels[others[at]]
                if label != own and pull[label] > 0:
                    gain = 2 * (pull[label] - degree * totals[label] - staying)
                    tied = gain >= best_gain - _MIN_GAIN and (best == own or label < best)
                    if gain > _MIN_GAIN and (tied or gain > best_gain + _MIN_GAIN):
                        best, best_gain = label, gain
                pull[label] = 0
            if best != own:
                totals[own] -= degree
                totals[best] += degree
                labels[node], moving = best, True
    return labels


@Kernel
def _spread_labels(starts: Ints, others: Ints, weights: Floats, labels: Ints) -> bool:
    """One sweep, in place. True if a label changed."""
    pull, changed = np.zeros(len(labels)), False
    for node in range(len(labels)):
        for at in range(starts[node], starts[node + 1]):
            if others[at] != node:
                pull[labels[others[at]]] += weights[at]
        best, most = labels[node], 0.0
        for at in range(starts[node], starts[node + 1]):
            label = labels[others[at]]
            if pull[label] > most or (pull[label] == most > 0 and label < best):
                best, most = label, pull[label]
            pull[label] = 0
        if best != labels[node]:
            labels[node], changed = best, True
    return changed


GRAPH_WEIGHTS = MappingProxyType({"eigenvalue": 0.5, "modularity": 0.5})
GROUP_WEIGHTS = MappingProxyType(
    {
        "eigenvalue_growth": 0.20,
        "modularity_spike": 0.20,
        "covariance_acceleration": 0.15,
        "phase_locking": 0.20,
        "exclusivity": 0.15,
        "influence": 0.10,
    }
)
_NO_EIGENVALUE = 1e-12


@dataclass(frozen=True, slots=True)
class RobustRisk:
    """What `robust_coordination_risk` found. Its `value` is None if `undefined` names a term."""

    value: float | None  # the sum of `contributions`
    contributions: Mapping[str, float]
    undefined: tuple[str, ...]


def eigenvalue_growth(g0: Weights, g1: Weights, max_iter: int = 500) -> float | None:
    """The rise of the largest eigenvalue, as a share of what it was. Plain volume raises it too."""
    before, after = (largest_eigenvalue(g, max_iter=max_iter) for g in (g0, g1))
    if before is None or after is None or abs(before) < _NO_EIGENVALUE:
        return None
    return growth if math.isfinite(growth := (after - before) / abs(before)) else None


def coordination_risk(
    g0: Weights, g1: Weights, alpha: float = 0.5, beta: float = 0.5, max_iter: int = 500
) -> float | None:
    """`alpha` times the eigenvalue's growth plus `beta` times the modularity spike, uncalibrated."""
    alpha, beta, g0, g1 = finite("alpha", alpha), finite("beta", beta), Graph.of(g0), Graph.of(g1)
    growth, spike = eigenvalue_growth(g0, g1, max_iter), modularity_spike(g0, g1)
    return None if growth is None or spike is None else finite("alpha", alpha * growth + beta * spike)


def robust_coordination_risk(
    observed: Mapping[str, float | None],
    null: Mapping[str, Iterable[float]],
    weights: Mapping[str, float] | None = None,
) -> RobustRisk:
    """The weighted sum of each term's `robust_z` against its null samples.

    The weights default to `GROUP_WEIGHTS` if any of its terms is observed, and else to `GRAPH_WEIGHTS`.
    """
    if weights is None:
        weights = GROUP_WEIGHTS if observed.keys() & GROUP_WEIGHTS.keys() else GRAPH_WEIGHTS
    if missing := [term for term in weights if term not in observed or term not in null]:
        raise InputError(f"observed, null: both need {', '.join(missing)}")
    scores = {t: None if (x := observed[t]) is None else robust_z(null[t], x) for t in weights}
    checked = {term: finite("weights", weight) for term, weight in weights.items()}
    terms = {term: checked[term] * z for term, z in scores.items() if z is not None}
    undefined = tuple(term for term in weights if term not in terms)
    return RobustRisk(None if undefined else finite("weights", sum(sorted(terms.values()))), terms, undefined)
