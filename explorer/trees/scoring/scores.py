"""A tree's three scores: exact, or estimated from a sample of targets."""

from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.distances import Distances
from explorer.data.network import Network
from explorer.data.shape import Shape, sums_from_root
from explorer.stopping import checkpoint
from explorer.trees.scoring import by_target
from explorer.trees.scoring.stretch import stretch
from explorer.trees.scoring.topics import topics

_BY_TARGET = {
    "stretch": by_target.stretch_by_target,
    "local_fitness": by_target.local_fitness_by_target,
    "tree_step_fitness": by_target.tree_step_fitness_by_target,
}
SCORE_NAMES = tuple(_BY_TARGET)


class Score(NamedTuple):
    """A value with its standard error, which is None where the value is exact."""

    value: float
    error: float | None

    def __format__(self, style: str) -> str:
        if self.error is None:
            return format(self.value, style)
        return f"{self.value:{style}} ± {self.error:{style}} (estimate)"


def score_shape(name: str, shape: Shape, network: Network, distances: Distances) -> Score:
    """The mean of a criterion over the targets of `distances`."""
    checkpoint()
    if name == "topics":
        return Score(topics(shape, network), None)
    if name == "stretch" and distances.is_complete and network.visits is None:
        return Score(stretch(shape, distances), None)
    means = _BY_TARGET[name](shape, network, distances)
    if network.visits is not None:
        pairs = network.visits * by_target.other_visits(network)
        return Score(float(np.average(means, weights=pairs)), None)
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


def _total_tree_distances(shape: Shape) -> Floats:
    """For each node, the sum of d_T to all others. A step down adds n, less twice the subtree."""
    count = len(shape.parent)
    step = np.where(shape.parent >= 0, count - 2.0 * shape.size, shape.depth.sum())
    return sums_from_root(shape, step)
