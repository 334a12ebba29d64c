"""How much an outcome owes to each actor. Copies cover for each other, so an actor should be a whole root."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from firsthand.errors import InputError
from firsthand.statistics.arguments import all_finite, finite, within

SHAPLEY_EXACT_UP_TO = 12

Actor = TypeVar("Actor", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Shapley(Generic[Actor]):
    """Each actor's value. `orderings` is how many were sampled, or None where the values are exact."""

    values: Mapping[Actor, float]
    standard_errors: Mapping[Actor, float]
    orderings: int | None

    @property
    def exact(self) -> bool:
        return self.orderings is None


def leave_one_out(actors: Iterable[Actor], v: Callable[[frozenset[Actor]], float]) -> dict[Actor, float]:
    """For each actor, how far the outcome `v(frozenset)` moves without it."""
    listed = _distinct(actors)
    everyone = frozenset(listed)
    whole = finite("v", v(everyone))
    return {actor: finite("v", abs(whole - v(everyone - {actor}))) for actor in listed}


def shapley(
    actors: Iterable[Actor], v: Callable[[frozenset[Actor]], float], *, orderings: int = 200, seed: int = 0
) -> Shapley[Actor]:
    """What each actor adds to `v(frozenset)`, on average over orders of arrival.

    The values sum to v(all) less v(none). They are exact up to `SHAPLEY_EXACT_UP_TO` actors, and sampled
    beyond. Copies cover for each other, so an actor should be a whole root.
    """
    listed = _distinct(actors)
    within("orderings", orderings, 2)
    within("seed", seed, 0, 2**32 - 1)
    exact = len(listed) <= SHAPLEY_EXACT_UP_TO
    with np.errstate(all="ignore"):  # an overflow is refused below
        values, errors = _exact(listed, v) if exact else _sampled(listed, v, orderings, seed)
    return Shapley(
        dict(zip(listed, all_finite("v", values), strict=True)),
        dict(zip(listed, all_finite("v", errors), strict=True)),
        None if exact else orderings,
    )


def _distinct(actors: Iterable[Actor]) -> list[Actor]:
    listed = sorted(actors, key=repr) if isinstance(actors, set | frozenset) else list(actors)
    if len(set(listed)) < len(listed):
        raise InputError("actors: one is given twice")
    return listed


def _exact(
    actors: Sequence[Actor], v: Callable[[frozenset[Actor]], float]
) -> tuple[list[float], list[float]]:
    subsets: list[frozenset[Actor]] = [frozenset()]  # at the index whose bits are their members
    for actor in actors:
        subsets += [subset | {actor} for subset in subsets]
    n, outcomes = len(actors), np.array(all_finite("v", map(v, subsets)))
    chances = np.array([1 / (n * math.comb(n - 1, len(subset))) for subset in subsets[:-1]])
    values = []
    for bit in (1 << place for place in range(n)):
        without = np.flatnonzero(np.arange(len(subsets)) & bit == 0)
        gains = (outcomes[without | bit] - outcomes[without]) * chances[without]
        values.append(math.fsum(all_finite("v", gains.tolist())))
    return values, [0.0] * n


def _sampled(
    actors: Sequence[Actor], v: Callable[[frozenset[Actor]], float], orderings: int, seed: int
) -> tuple[list[float], list[float]]:
    stream = np.random.RandomState(seed)  # unlike `Generator`, it gives the same numbers in every release
    gains = np.empty((orderings, len(actors)))
    for row in gains:
        order = stream.permutation(len(actors))
        arrivals = [actors[place] for place in order]
        row[order] = np.diff(all_finite("v", (v(frozenset(arrivals[:n])) for n in range(len(actors) + 1))))
    scale = float(np.abs(gains).max()) or 1.0
    errors = (gains / scale).std(axis=0, ddof=1) / math.sqrt(orderings) * scale
    return (gains / orderings).sum(axis=0).tolist(), errors.tolist()
