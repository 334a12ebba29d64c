"""A sparse directed weighted graph, how closed a set of its nodes is, and its leading eigenvector."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import eigh_tridiagonal
from scipy.sparse import csr_array

from firsthand.errors import InputError, LimitError
from firsthand.statistics.arguments import Floats, floats, positive, whole

Node = Any  # hashable, and sortable among the nodes of its graph
Weights = Mapping[tuple[Node, Node], float]
_MAX_TOTAL = {"i": 2.0**62, "f": 1e300}  # below these no sum of weights overflows


@dataclass(frozen=True, eq=False)
class Graph(Mapping[tuple[Node, Node], float]):
    """A sparse, read-only mapping from `(a, b)` to a weight that is not 0. Nodes must be sortable.

    Make one with `Graph.of(mapping)` or `Graph.from_arrays(names, source, target, weight)`. Whole weights
    stay exact up to a total of 2⁶², so taking away what was added restores a graph.
    """

    nodes: tuple[Node, ...]  # the ends of the edges, sorted
    matrix: "csr_array[Any]"

    @classmethod
    def of(cls, g: Weights | Iterable[tuple[tuple[Node, Node], float]]) -> "Graph":
        """From a mapping, or from `((a, b), weight)` entries, which are summed."""
        if isinstance(g, Graph):
            return g
        entries = list(g.items() if isinstance(g, Mapping) else g)
        places: dict[Node, int] = {}
        ends = [places.setdefault(end, len(places)) for (a, b), _ in entries for end in (a, b)]
        weights = [weight for _, weight in entries]
        checked = floats("weight", weights)
        exact = all(abs(weight) < _MAX_TOTAL["i"] and isinstance(weight, Integral) for weight in weights)
        return cls.from_arrays(
            list(places), ends[::2], ends[1::2], np.array(weights, np.int64) if exact else checked
        )

    @classmethod
    def from_arrays(
        cls, names: Sequence[Node], source: ArrayLike, target: ArrayLike, weight: ArrayLike
    ) -> "Graph":
        """From columns whose ends index the distinct `names`. Repeated edges are summed."""
        values = np.asarray(weight)
        checked = floats("weight", values)
        values = values.astype(np.int64) if values.dtype.kind in "biu" else checked
        if (np.abs(checked) / _MAX_TOTAL[values.dtype.kind]).sum() > 1:
            raise InputError(f"weight: the total is over {_MAX_TOTAL[values.dtype.kind]:.2g}")
        ends = np.asarray(source, np.int64), np.asarray(target, np.int64)
        matrix = csr_array((values, ends), shape=(len(names), len(names)))
        matrix.eliminate_zeros()
        used = np.diff(matrix.indptr) > 0
        used[matrix.indices] = True
        try:
            order = sorted(np.flatnonzero(used).tolist(), key=names.__getitem__)
        except TypeError as error:
            raise InputError(f"g: its nodes cannot be sorted: {error}") from error
        if order != list(range(len(names))):
            places = np.array(order, np.int64)
            matrix = matrix[places][:, places].sorted_indices()
        return cls(tuple(names[place] for place in order), matrix)

    def __len__(self) -> int:
        return self.matrix.nnz

    def __iter__(self) -> Iterator[tuple[Node, Node]]:
        edges = self.matrix.tocoo()
        return ((self.nodes[a], self.nodes[b]) for a, b in zip(edges.row, edges.col, strict=True))

    def __getitem__(self, edge: tuple[Node, Node]) -> float:
        a, b = (self.places[end] for end in edge)
        start, end = self.matrix.indptr[a : a + 2]
        at = bisect_left(self.matrix.indices, b, start, end)
        if at == end or self.matrix.indices[at] != b:
            raise KeyError(edge)
        weight: float = self.matrix.data[at].item()
        return weight

    def __add__(self, other: Weights) -> "Graph":
        other = Graph.of(other)
        names = [*self.nodes, *(node for node in other.nodes if node not in self.places)]
        places = {node: place for place, node in enumerate(names)}
        moved = np.array([places[node] for node in other.nodes], np.int64)
        a, b = self.matrix.tocoo(), other.matrix.tocoo()
        return Graph.from_arrays(
            names, np.r_[a.row, moved[b.row]], np.r_[a.col, moved[b.col]], np.r_[a.data, b.data]
        )

    def __neg__(self) -> "Graph":
        return Graph(self.nodes, -self.matrix)

    def __sub__(self, other: Weights) -> "Graph":
        return self + -Graph.of(other)

    def relabel(self, rename: Callable[[Node], Node] | Mapping[Node, Node]) -> "Graph":
        """Nodes given one name become one node. A mapping leaves those it does not list as they are."""
        new = {n: rename.get(n, n) if isinstance(rename, Mapping) else rename(n) for n in self.nodes}
        return Graph.of(((new[a], new[b]), weight) for (a, b), weight in self.items())

    def filter(self, keep: Callable[[Node, Node, float], bool]) -> "Graph":
        return Graph.of(((a, b), weight) for (a, b), weight in self.items() if keep(a, b, weight))

    def out_neighbours(self, node: Node) -> dict[Node, float]:
        return self._row(self.matrix, node)

    def in_neighbours(self, node: Node) -> dict[Node, float]:
        return self._row(self._incoming, node)

    def degree(self, node: Node) -> float:
        """Weight in plus weight out."""
        return sum(self.in_neighbours(node).values()) + sum(self.out_neighbours(node).values())

    @cached_property
    def places(self) -> dict[Node, int]:
        """Each node's row and column in `matrix`."""
        return {node: place for place, node in enumerate(self.nodes)}

    @cached_property
    def symmetric(self) -> "csr_array[np.float64]":
        """The mean of `matrix` and its transpose."""
        return csr_array((self.matrix + self._incoming) * 0.5)

    @cached_property
    def affinity(self) -> "csr_array[np.float64]":
        """The positive part of `symmetric`."""
        return csr_array(self.symmetric.maximum(0))

    @cached_property
    def _incoming(self) -> "csr_array[Any]":
        return self.matrix.T.tocsr()

    @cached_property
    def _positive(self) -> tuple["csr_array[Any]", NDArray[Any], NDArray[Any]]:
        matrix = csr_array(self.matrix.maximum(0))
        return matrix, matrix.sum(axis=1), matrix.sum(axis=0)

    def _row(self, matrix: "csr_array[Any]", node: Node) -> dict[Node, float]:
        if (place := self.places.get(node)) is None:
            return {}
        row = slice(*matrix.indptr[place : place + 2])
        return {self.nodes[n]: w for n, w in zip(matrix.indices[row], matrix.data[row].tolist(), strict=True)}


def internal_density(g: Weights, nodes: Iterable[Node]) -> float | None:
    """Positive directed weight inside the set, without loops, per ordered pair of its members."""
    members = set(nodes)
    if len(members) < 2:
        return None
    inside = _inside(Graph.of(g), members)[1]
    return float(inside.sum() - inside.diagonal().sum()) / (len(members) * (len(members) - 1))


def exclusivity(g: Weights, nodes: Iterable[Node]) -> float | None:
    """The share of the positive weight leaving the members that goes to members."""
    graph = Graph.of(g)
    places, inside = _inside(graph, nodes)
    leaving = graph._positive[1][places].sum()
    return min(1.0, float(inside.sum() / leaving)) if leaving else None


def conductance(g: Weights, nodes: Iterable[Node]) -> float | None:
    """Positive weight crossing the set's border, over the smaller side's volume. A closed set is low."""
    graph = Graph.of(g)
    places, inside = _inside(graph, nodes)
    degrees = np.add(*graph._positive[1:], dtype=float)
    volume = degrees[places].sum()
    smaller = min(volume, np.delete(degrees, places).sum())
    return float(np.clip((volume - 2.0 * inside.sum()) / smaller, 0, 1)) if smaller else None


def _inside(graph: Graph, nodes: Iterable[Node]) -> tuple[NDArray[np.int64], "csr_array[Any]"]:
    places = np.array(sorted({graph.places[node] for node in nodes if node in graph.places}), np.int64)
    return places, graph._positive[0][places][:, places]


def largest_eigenvalue(g: Weights, tol: float = 1e-9, max_iter: int = 500) -> float | None:
    """The algebraically largest eigenvalue, which is the strength of the tightest group.

    Each edge counts as the mean of its two directions.
    """
    tol, max_iter, graph = positive("tol", tol), whole("max_iter", max_iter, 1), Graph.of(g)
    if not graph:
        return None
    if not graph.symmetric.count_nonzero():
        return 0.0
    # On a signed graph the uniform vector can be another eigenvector.
    start = np.random.default_rng(0).uniform(0.5, 1.5, len(graph.nodes))
    matrix, scale = _scaled(graph.symmetric)
    return _leading(matrix, start, tol, max_iter)[0] * scale


def eigenvector_centrality(g: Weights, tol: float = 1e-9, max_iter: int = 500) -> dict[Node, float] | None:
    """Each node's part in the tightest group, at unit length. Weaker components get 0.

    It uses the positive part of the mean of each edge's two directions.
    """
    tol, max_iter, graph = positive("tol", tol), whole("max_iter", max_iter, 1), Graph.of(g)
    if not graph or not graph.affinity.count_nonzero():
        return None
    # From the uniform vector, Lanczos ends where power iteration would, even when components tie.
    matrix, start = _scaled(graph.affinity)[0], np.ones(len(graph.nodes))
    vector = np.zeros_like(start)
    mix = _leading(matrix, start, tol, max_iter)[1]
    for part, (basis, _, _) in zip(mix, _lanczos(matrix, start), strict=False):
        vector += part * basis
    return dict(zip(graph.nodes, (np.abs(vector) / _length(vector)).tolist(), strict=True))


def centrality_drift(g0: Weights, g1: Weights, max_iter: int = 500) -> float | None:
    """The distance between two graphs' centralities, from 0 to the square root of 2."""
    before, after = (eigenvector_centrality(g, max_iter=max_iter) for g in (g0, g1))
    if before is None or after is None:
        return None
    return math.sqrt(math.fsum((before.get(n, 0) - after.get(n, 0)) ** 2 for n in before | after))


def _scaled(matrix: "csr_array[np.float64]") -> tuple["csr_array[np.float64]", float]:
    scale = float(abs(matrix).sum(axis=1).max())
    return csr_array((matrix.data / scale, matrix.indices, matrix.indptr), shape=matrix.shape), scale


def _length(vector: Floats) -> float:
    return math.sqrt((vector * vector).sum())


def _lanczos(matrix: "csr_array[np.float64]", start: Floats) -> Iterator[tuple[Floats, float, float]]:
    """Each basis vector with its two tridiagonal entries.

    ARPACK is passed over because it restarts from a random vector on graphs with few distinct eigenvalues,
    cliques among them, and would split a tie between components differently from run to run.
    """
    previous, vector, beta = start, start / _length(start), 0.0
    while True:
        rest = matrix @ vector - beta * previous
        alpha = float((rest * vector).sum())
        rest -= alpha * vector
        beta = _length(rest)
        yield vector, alpha, beta
        previous, vector = vector, rest / beta


def _leading(
    matrix: "csr_array[np.float64]", start: Floats, tol: float, max_iter: int
) -> tuple[float, Floats]:
    """The largest eigenvalue, and its vector as a mix of the Lanczos basis."""
    alphas: list[float] = []
    betas: list[float] = []
    for step, (_, alpha, beta) in zip(range(max_iter), _lanczos(matrix, start), strict=False):
        alphas.append(alpha)
        values, vectors = eigh_tridiagonal(alphas, betas, select="i", select_range=(step, step))
        if beta * abs(vectors[-1, 0]) <= tol:
            return float(values[0]), np.asarray(vectors[:, 0], np.float64)
        betas.append(beta)
    raise LimitError(f"max_iter: the eigenvalue had not settled after {max_iter} steps", hint="Raise it.")
