"""A tree's scores: exact, or estimated from a sample of targets."""

from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.distances import Distances
from explorer.data.network import Network
from explorer.data.shape import Shape, sums_from_root
from explorer.errors import ExplorerError
from explorer.stopping import checkpoint
from explorer.trees.scoring import by_target
from explorer.trees.scoring.stretch import stretch
from explorer.trees.scoring.topics import topics
from explorer.trees.scoring.travel import cost, weighted_stretch

_BY_TARGET = {
    "stretch": by_target.stretch_by_target,
    "local_fitness": by_target.local_fitness_by_target,
    "tree_step_fitness": by_target.tree_step_fitness_by_target,
}
SCORE_NAMES = tuple(_BY_TARGET)
TRAVEL_NAMES = ("cost", "stretch")  # the scores that take lengths and demand


class Score(NamedTuple):
    """A value with its standard error, which is None where the value is exact."""

    value: float
    error: float | None

    def __format__(self, style: str) -> str:
        if self.error is None:
            return format(self.value, style)
        return f"{self.value:{style}} ± {self.error:{style}} (estimate)"


def score_names(network: Network) -> tuple[str, ...]:
    """The scores that are reported for its trees."""
    return TRAVEL_NAMES if network.is_weighted else SCORE_NAMES


def score_shape(name: str, shape: Shape, network: Network, in_search: bool) -> Score:
    """Score a tree. A sampled network has one sample for the search, and another for reports."""
    checkpoint()
    if name == "cost":
        return Score(cost(shape, network), None)
    if network.is_weighted:
        require_takes_travel(name, network)
        return Score(weighted_stretch(shape, network), None)
    if name == "topics":
        return Score(topics(shape, network), None)
    distances = network.distances if in_search else network.held_out_distances
    if name == "stretch" and distances.is_complete and network.visits is None:
        return Score(stretch(shape, distances), None)
    means = _BY_TARGET[name](shape, network, distances)
    if network.visits is not None:
        return _mean_by_visits(means, network, distances)
    if distances.is_complete:
        return Score(float(means.mean()), None)
    if name == "stretch":
        # Most of the noise is in how deep the sampled targets happen to hang. That is known for
        # every node, so a regression takes it out; otherwise a search would overfit.
        covariate = _total_tree_distances(shape) * network.distances.closeness
        sampled = covariate[distances.targets]
        slope = np.cov(sampled, means)[0, 1] / sampled.var(ddof=1) if np.ptp(sampled) else 0.0
        means = means - slope * (sampled - covariate.mean())
    unsampled = 1 - len(means) / network.node_count
    return Score(float(means.mean()), float(np.sqrt(unsampled * means.var(ddof=1) / len(means))))


def _mean_by_visits(means: Floats, network: Network, distances: Distances) -> Score:
    # A sample may hold no visited node at all.
    visits = network.visits if distances.is_complete else network.search_visits
    assert visits is not None
    pairs = visits[distances.targets] * by_target.other_visits(network, distances)
    mean = float(np.average(means, weights=pairs))
    if distances.is_complete:
        return Score(mean, None)
    return Score(mean, float(np.linalg.norm(pairs * (means - mean)) / pairs.sum()))


def require_takes_travel(name: str, network: Network) -> None:
    """Refuse a score that would ignore the network's lengths or demand."""
    if network.is_weighted and name not in TRAVEL_NAMES:
        given = {"lengths": network.lengths, "a demand": network.demand}
        unused = " or ".join(what for what, value in given.items() if value is not None)
        raise ExplorerError(
            f"The criterion {name.replace('_', '-')} counts hops and cannot use {unused}. "
            "Choose cost or stretch, or leave those out."
        )


def _total_tree_distances(shape: Shape) -> Floats:
    """For each node, the sum of d_T to all others. A step down adds n, less twice the subtree."""
    count = len(shape.parent)
    step = np.where(shape.parent >= 0, count - 2.0 * shape.size, shape.depth.sum())
    return sums_from_root(shape, step)
