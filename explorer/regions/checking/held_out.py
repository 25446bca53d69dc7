"""Score models by their Poisson deviance on held-out pairs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from explorer.cached import cached
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.dataset import Dataset
from explorer.regions.ancestors import lowest_common_merges, sums_below
from explorer.regions.checking.mask import Mask
from explorer.regions.isotonic import isotonic_ratios
from explorer.regions.merges import Merges
from explorer.regions.models.baselines import fitted_strengths, fixed_strengths
from explorer.regions.models.expectation import Expectation
from explorer.regions.models.gravity import Gravity
from explorer.regions.models.objectives import power
from explorer.regions.modular.annealing import anneal
from explorer.regions.modular.fragments import without_fragments
from explorer.regions.modular.graph import Graph
from explorer.regions.modular.levels import merge_sums
from explorer.regions.modular.target import QUICK_EFFORT
from explorer.regions.settings import RegionSettings

FOLDS = 8
_SIGNIFICANT = 2  # standard errors
_PLAIN = {3: 10, 4: 7, 5: 6, 6: 5, 7: 5}  # after so many folds, such a gain needs no more


@dataclass(frozen=True, eq=False)
class Fold:
    """A null model that was fitted on the mask's visible pairs, to be scored on the hidden ones.

    Flows are divided by `unit` internally. The hidden flows of a place without any visible flow are
    not scored, since no model can predict them.
    """

    expectation: Expectation
    mask: Mask

    @cached
    def unit(self) -> float:
        return float(self.expectation.dataset.flows.both_ways().sum())

    @cached
    def training_flows(self) -> sparse.csr_array:
        return self.mask.applied_to(self.expectation.dataset.flows.both_ways())

    @cached
    def training_graph(self) -> Graph:
        return self.expectation.graph(self.mask, self.unit)

    @cached
    def _hidden(self) -> Graph:
        return self.expectation.graph(self.mask.inverted(), self.unit)

    @cached
    def _scored(self) -> tuple[Array, Array, Floats, float]:
        """The hidden flows' origins, destinations and sizes, and their deviance terms without f."""
        flows = self.mask.inverted().applied_to(self.expectation.dataset.flows.both_ways()).tocoo()
        expected = self.expectation.between(*flows.coords) / self.unit
        kept = expected > 0
        origins, destinations = (ends[kept].astype(np.int64) for ends in flows.coords)
        flow = flows.data[kept] / self.unit
        return origins, destinations, flow, (xlogy(flow, flow / expected[kept]) - flow).sum()

    def refit(self, seed: int, effort: float, on_step: Callable[[float], object]) -> Merges:
        """Fit a `modular` hierarchy to the training pairs."""
        for step in anneal(self.training_graph, np.random.default_rng(seed), effort):
            tree, done = step
            on_step(done)
        return without_fragments(self.training_graph, tree, self.training_flows)[0]

    def baseline_deviance(self) -> float:
        """Return the held-out deviance of the null model alone."""
        f = self.training_flows.sum() / self.unit / self.training_graph.expected()
        return float(self._deviance(_cost(self._scored[2].sum(), self._hidden.expected(), f)))

    def tree_deviance(self, merges: Merges) -> float:
        """Return the held-out deviance of a whole hierarchy, with its own levels."""
        f = self._smoothed(merges.f, merge_sums(self.training_graph, merges.parts)[1])
        return float(self._deviance(_cost(*self._hidden_sums(merges.parts), f).sum()))

    def section_deviances(self, merges: Merges) -> Floats:
        """Return the held-out deviance of the section at each k, from 1 to the number of places.

        Each region has one level inside it, and the hierarchy's merges apply between regions.
        """
        parts, count = merges.parts, len(merges.f) + 1
        seen, hidden = merge_sums(self.training_graph, parts), self._hidden_sums(parts)
        f = self._smoothed(isotonic_ratios(parts, *seen), seen[1])
        inside = sums_below(parts, np.column_stack([*seen, *hidden])).T
        f_inside = np.maximum(inside[0] * power(inside[1], -1), f)
        as_one_region = _cost(inside[2], inside[3], f_inside)
        of_node = np.append(np.zeros(count), as_one_region)
        change = _cost(*hidden, f) + of_node[parts].sum(axis=1) - as_one_region
        # Places that are set aside separate at the first split.
        whole, first = as_one_region[-1], change[count - 1 - merges.aside :].sum()
        costs = np.append(whole, whole + first + change[merges.splits].cumsum())
        return self._deviance(np.pad(costs, (0, count - len(costs)), "edge"))

    def partition_deviance(self, labels: Array) -> float:
        """Return the held-out deviance with one level inside each group and one between."""
        places, count = np.argsort(labels, kind="stable"), len(labels)
        # Make each group a cluster of a tree, so that the sums by merge can be reused.
        is_inside = labels[places[1:]] == labels[places[:-1]]
        parts, classes = _tree_of_groups(places, is_inside), np.zeros(count - 1, int)
        classes[: is_inside.sum()] = 1 + labels[places[1:]][is_inside]
        flow, expected, *hidden = (
            np.bincount(classes, sums)
            for sums in (*merge_sums(self.training_graph, parts), *self._hidden_sums(parts))
        )
        f = self._smoothed(flow * power(expected, -1), expected)
        return float(self._deviance(_cost(hidden[0], hidden[1], f).sum()))

    def _hidden_sums(self, parts: Nodes) -> tuple[Array, Floats]:
        origins, destinations, flow, _ = self._scored
        observed = np.bincount(lowest_common_merges(parts, origins, destinations), flow, len(parts))
        return observed, merge_sums(self._hidden, parts)[1]

    def _smoothed(self, f: Floats, expected: Array) -> Floats:
        """Replace f = 0 by the level that predicts half of the smallest flow.

        Otherwise a single hidden flow there would make the deviance infinite.
        """
        unseen, least = expected[f == 0].sum(), self.training_flows.data.min() / self.unit
        lowest = f[f > 0].min()
        if unseen > 0:
            lowest = min(least / 2 / unseen, lowest)
        return np.where(f > 0, f, lowest)

    def _deviance(self, cost: Floats) -> Floats:
        return 2 * self.unit * np.maximum(self._scored[3] + cost, 0)


def _cost(observed: Array | float, expected: Array | float, f: Floats | float) -> Floats:
    return np.asarray(expected * f - xlogy(observed, f))


def _tree_of_groups(places: Array, is_inside: Array) -> Nodes:
    """Build a tree that joins neighbours in a list where `is_inside`, and then the groups."""
    count, runs = len(places), [int(places[0])]
    parts: list[tuple[int, int]] = []
    for place, inside in zip(places[1:].tolist(), is_inside.tolist(), strict=True):
        if inside:
            parts.append((runs.pop(), place))
        runs.append(count + len(parts) - 1 if inside else place)
    while len(runs) > 1:
        parts.append((runs.pop(), runs.pop()))
        runs.append(count + len(parts) - 1)
    return np.array(parts, np.int32)


def fold_masks(data: Dataset, folds: int, seed: int) -> list[Mask]:
    """Make a mask for each fold, leaving out folds without any training flow."""
    masks = Mask.folds(len(data.names), folds, np.random.default_rng(seed))
    pairs = data.flows.weights.nonzero()
    return [mask for mask in masks if mask.shows(*pairs).any()]


def gains_over(deviances: Floats, reference: int) -> tuple[Array, Floats]:
    """Return each column's total gain over the `reference` column, and its standard error."""
    gains = deviances[:, [reference]] - deviances
    spread = gains.std(axis=0, ddof=1) if len(gains) > 1 else np.inf
    return gains.sum(axis=0), np.asarray(spread * np.sqrt(len(gains)))


def beats_the_baseline(deviances: Floats, errors: float = _SIGNIFICANT) -> Array:
    """Tell for each k whether it clearly beats k = 1. Rows are folds, and columns are k."""
    gain, error = gains_over(deviances, 0)
    return np.asarray(gain > errors * error + 1e-9 * deviances[:, 0].sum())


def shows_hierarchy(data: Dataset, settings: RegionSettings) -> bool:
    """Tell by a quick cross-validation whether any section beats the baseline."""
    gravity, by_fold = Gravity(data, settings.decay) if settings.spatial else None, []
    for mask in fold_masks(data, FOLDS, settings.seed):
        fold = Fold(gravity.fit(mask) if gravity else fitted_strengths(data, mask), mask)
        held = fold if gravity else Fold(fixed_strengths(data, mask), mask)
        merges = held.refit(settings.seed, QUICK_EFFORT, lambda _: None)
        by_fold.append(fold.section_deviances(merges))
        errors = _PLAIN.get(len(by_fold))
        if errors and beats_the_baseline(np.array(by_fold), errors).any():
            return True
    return bool(beats_the_baseline(np.array(by_fold)).any())


def no_hierarchy_note(settings: RegionSettings) -> str:
    return (
        f"These flows show no clear hierarchy beyond {settings.baseline_name}: no section predicts "
        "held-out pairs clearly better. The regions may be chance."
    )
