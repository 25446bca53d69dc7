"""Sobolevsky's search, as published (section IV)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.regions.fitted.model import Fit, Problem, Step
from explorer.stopping import checkpoint

MAX_PLACES = 400
_MIN_GAIN = 1e-5  # a pass that gains less than this share of the objective has gained nothing
_MAX_PASSES = 2_000
_F_RANGE = 1e12  # sparse flows can draw f towards 0 or infinity without end


@dataclass(eq=False)
class _Cluster:
    """A place (with an infinite f) or a cluster of at least two parts."""

    f: float
    members: Array
    parts: list["_Cluster"] = field(default_factory=list)
    above: "_Cluster | None" = None

    def set_parts(self, parts: list["_Cluster"]) -> None:
        """Set the cluster's parts. A part at the cluster's own level is replaced by its parts."""
        self.parts = [
            piece for part in parts for piece in (part.parts if part.f == self.f else [part])
        ]
        for part in self.parts:
            part.above = self
        self.members = np.concatenate([part.members for part in self.parts])

    def clusters(self) -> list["_Cluster"]:
        found = [self]
        for cluster in found:
            found.extend(part for part in cluster.parts if part.parts)
        return found


class _Move(NamedTuple):
    """Set f between the parts `first` and `second` of a cluster, or `first` and all the others."""

    gain: float
    cluster: _Cluster
    first: int
    second: int | None
    f: float


def paper_search(problem: Problem, rng: np.random.Generator) -> Iterator[Step]:
    """Yield the random start, and the fit after each pass through the levels."""
    top = _random_hierarchy(len(problem), rng)
    affinity = np.zeros_like(problem.observed)
    for cluster in top.clusters():
        affinity[np.ix_(cluster.members, cluster.members)] = cluster.f
    w_out, w_in = problem.fit_strengths(affinity)
    value = np.inf
    for passes in range(_MAX_PASSES):
        yield Step(
            _as_fit(top, w_out, w_in, problem.g_parameters), passes / (passes + len(problem))
        )
        before = value
        value = problem.value(affinity, w_out, w_in)
        if before - value <= _MIN_GAIN * value:
            break
        # h runs from low to high, so f from high to low.
        for level in sorted({cluster.f for cluster in top.clusters()}, reverse=True):
            checkpoint()
            clusters = top.clusters()
            ceiling = min((c.f for c in clusters if c.f > level), default=_F_RANGE)
            floor = max((c.f for c in clusters if c.f < level), default=1 / _F_RANGE)
            moves = [
                move
                for cluster in clusters
                if cluster.f == level
                for move in _best_moves(problem, cluster, w_out, w_in, floor, ceiling)
            ]
            best = max(moves, key=lambda move: move.gain)
            if best.gain > 0:
                _apply(best, affinity)
                w_out, w_in = problem.fit_strengths(affinity, w_in, tolerance=1e-4, rounds=10)
                if problem.fits_decay:
                    problem = problem.refit_decay(affinity, w_out, w_in)
    yield Step(_as_fit(top, w_out, w_in, problem.g_parameters), 1.0)


def _random_hierarchy(count: int, rng: np.random.Generator) -> _Cluster:
    loose = [_Cluster(np.inf, np.array([place])) for place in range(count)]
    for h in np.sort(rng.uniform(0.01, 0.99, count - 1)):
        pair = [loose.pop(rng.integers(len(loose))) for _ in range(2)]
        loose.append(_joined(pair, 1 / h - 1))
    return loose[0]


def _joined(parts: list[_Cluster], f: float) -> _Cluster:
    if len(parts) == 1:
        return parts[0]
    cluster = _Cluster(f, parts[0].members)
    cluster.set_parts(parts)
    return cluster


def _best_moves(
    problem: Problem, cluster: _Cluster, w_out: Floats, w_in: Floats, floor: float, ceiling: float
) -> Iterator[_Move]:
    """The best way to lower h for two parts, and the best way to raise it for one."""
    objective, members = problem.objective, cluster.members
    block = np.ix_(members, members)
    others = np.outer(w_out[members], w_in[members]) * problem.gain[block]
    starts = np.cumsum([0, *(len(part.members) for part in cluster.parts[:-1])])

    def between_parts(terms: Floats) -> Floats:
        sums = np.add.reduceat(np.add.reduceat(terms, starts, axis=0), starts, axis=1)
        np.fill_diagonal(sums, 0)
        return sums + sums.T

    def gains(pull: Floats, mass: Floats, low: float, high: float) -> tuple[Floats, Floats]:
        f = np.clip(objective.best_factor(pull, mass), low, high)
        now = np.asarray(cluster.f)
        return objective.cost(pull, mass, now) - objective.cost(pull, mass, f), f

    pull, mass = map(between_parts, objective.terms(problem.observed[block], others))
    gain, f = gains(pull, mass, cluster.f, ceiling)
    first, second = divmod(int(gain.argmax()), len(gain))
    yield _Move(gain[first, second], cluster, first, second, f[first, second])
    gain, f = gains(pull.sum(axis=1), mass.sum(axis=1), floor, cluster.f)
    first = int(gain.argmax())
    yield _Move(gain[first], cluster, first, None, f[first])


def _apply(move: _Move, affinity: Floats) -> None:
    cluster, mover = move.cluster, move.cluster.parts[move.first]
    rest = [part for part in cluster.parts if part is not mover]
    if move.second is not None and len(rest) > 1:
        partner = cluster.parts[move.second]
        rest.remove(partner)
        cluster.set_parts([*rest, _joined([mover, partner], move.f)])
    else:
        partner = _joined(rest, cluster.f)
        cluster.f = move.f
        cluster.set_parts([mover, partner])
    affinity[np.ix_(mover.members, partner.members)] = move.f
    affinity[np.ix_(partner.members, mover.members)] = move.f
    while cluster.above is not None:  # members must stay in the order of the parts
        cluster = cluster.above
        cluster.set_parts(cluster.parts)


def _as_fit(top: _Cluster, w_out: Floats, w_in: Floats, g_parameters: Floats) -> Fit:
    clusters, count = top.clusters(), len(w_out)
    number = {cluster: count + at for at, cluster in enumerate(clusters)}
    parent = np.full(count + len(clusters), -1, np.int32)
    for cluster in clusters:
        for part in cluster.parts:
            parent[number.get(part, part.members[0])] = number[cluster]
    log_f = np.append(np.zeros(count), np.log([cluster.f for cluster in clusters]))
    return Fit(parent, log_f, w_out, w_in, g_parameters)
