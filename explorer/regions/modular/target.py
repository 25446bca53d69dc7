"""The data that `modular` fits a tree to: observed flows, and their null model."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from explorer.cached import cached
from explorer.regions.checking.mask import Mask
from explorer.regions.fitted.model import Fit
from explorer.regions.fitted.rooting import apply_root_rule
from explorer.regions.models.expectation import Expectation
from explorer.regions.models.gravity import Gravity
from explorer.regions.models.objectives import power
from explorer.regions.modular.annealing import anneal
from explorer.regions.modular.graph import Graph
from explorer.regions.modular.levels import MIN_F, Levelled, levelled

QUICK_EFFORT = 0.04
_MAX_REFITS = 5
_STRONG_SHARE, _MIN_GAIN = 0.5, 0.005  # shares of the deviance
_STRONG_GAIN_PER_TRIP = 0.6


@dataclass(frozen=True, eq=False)
class Target:
    """A null model on a mask's visible pairs. `graph` and likelihoods scale their flow to 1."""

    expectation: Expectation
    mask: Mask

    @cached
    def total(self) -> float:
        return float(self.mask.applied_to(self.expectation.dataset.flows.both_ways()).sum())

    def graph(self) -> Graph:
        return self.expectation.graph(self.mask, self.total)

    def deviance(self, likelihood: float) -> float:
        return max(2 * self.total * (self._best_likelihood - likelihood), 0.0)

    @cached
    def baseline_deviance(self) -> float:
        """The deviance without a hierarchy, where one level scales expected to observed flow."""
        return self.deviance(-np.log(self.graph().expected()) - 1)

    @cached
    def _best_likelihood(self) -> float:
        """The likelihood of the saturated model, which gives every pair its observed flow."""
        flows = self.mask.applied_to(self.expectation.dataset.flows.both_ways()).tocoo()
        expected = np.maximum(self.expectation.between(*flows.coords), np.finfo(float).tiny)
        return float((flows.data / self.total * (np.log(flows.data) - np.log(expected))).sum() - 1)


def refit_gravity_with_tree(target: Target, gravity: Gravity, seed: int) -> Target:
    """Refit the gravity model jointly with a quick tree, if that tree shows strong groups.

    Gravity alone mistakes strong groups for size and distance: a place that lies beside its own
    group looks larger than it is.
    """
    rng = np.random.default_rng(seed)
    for refits in range(_MAX_REFITS):
        tree = deque(anneal(target.graph(), rng, QUICK_EFFORT), maxlen=1)[0][0]
        misfit = target.deviance(tree.likelihood)
        if refits == 0 and not _has_strong_groups(target, misfit):
            break
        under = tree.parts, tree.f, target.expectation
        refit = Target(gravity.fit(target.mask, under), target.mask)
        refit_tree = levelled(refit.graph(), tree.parts)
        if not refit.deviance(refit_tree.likelihood) < (1 - _MIN_GAIN) * misfit:
            break
        target = _rooted(refit, refit_tree)
    return target


def _has_strong_groups(target: Target, misfit: float) -> bool:
    """Judge by the share of deviance removed or, for sparse counts, by the gain per trip."""
    gain = target.baseline_deviance - misfit
    return gain > min(
        _STRONG_SHARE * target.baseline_deviance, _STRONG_GAIN_PER_TRIP * target.total
    )


def _rooted(target: Target, tree: Levelled) -> Target:
    """Rescale the strengths by the root rule, since fitting them leaves the root undetermined."""
    own, count = target.expectation, len(tree.f) + 1
    parent = np.full(2 * count - 1, -1, np.int32)
    parent[tree.parts] = count + np.arange(count - 1)[:, None]
    f = np.maximum(tree.f, tree.f[tree.f > MIN_F].min())
    fit = Fit(parent, np.append(np.zeros(count), np.log(f)), own.w_out, own.w_in, own.g_parameters)
    flows = target.mask.applied_to(own.dataset.flows.both_ways()).tocoo()
    without_distance = np.zeros((count, count))
    without_distance[flows.coords] = flows.data * power(own.g_between(*flows.coords), -1)
    rooted = apply_root_rule(fit, without_distance)
    return Target(replace(own, w_out=rooted.w_out, w_in=rooted.w_in), target.mask)
