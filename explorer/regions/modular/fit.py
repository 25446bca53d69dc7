"""A search of `modular`, from its baseline to the hierarchy at each stage."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.data.dataset import Dataset
from explorer.regions.baselines import Gravity, held_strengths
from explorer.regions.expectation import Expectation
from explorer.regions.hierarchy import Hierarchy, Stage
from explorer.regions.mask import Mask
from explorer.regions.modular.annealing import anneal
from explorer.regions.modular.levels import Levelled
from explorer.regions.ordering import merges_of
from explorer.regions.settings import RegionSettings

MAX_PLACES = 500_000
MAX_SPATIAL_PLACES = 12_000


@dataclass(frozen=True, eq=False)
class _Task:
    """What all stages share. The search sees flows that add up to 1.

    `best_likelihood` is that of a model that gives every pair its observed flow.
    """

    baseline: Expectation
    settings: RegionSettings
    notes: tuple[str, ...]
    total: float
    best_likelihood: float
    baseline_likelihood: float

    def deviance(self, likelihood: float) -> float:
        return max(2 * self.total * (self.best_likelihood - likelihood), 0.0)

    def hierarchy(self, tree: Levelled, is_final: bool) -> Hierarchy:
        baseline = self.baseline
        return Hierarchy(
            dataset=baseline.dataset,
            settings=self.settings,
            merges=merges_of(tree.parts, tree.f, baseline.dataset.flows.both_ways()),
            w_out=baseline.w_out,
            w_in=baseline.w_in,
            distance_model=baseline.distance_model,
            decay=baseline.decay,
            loop_f=None,
            objective_value=self.deviance(tree.likelihood),
            baseline_value=self.deviance(self.baseline_likelihood),
            notes=self.notes,
            is_final=is_final,
        )


def modular_stages(
    data: Dataset, settings: RegionSettings, notes: tuple[str, ...]
) -> Iterator[Stage]:
    everything, flows = Mask.of_all(len(data.names)), data.flows.both_ways().tocoo()
    if settings.spatial:
        baseline = Gravity(data, settings.decay).fit(everything)
    else:
        baseline = held_strengths(data, everything)
    total = float(flows.sum())
    graph = baseline.graph(everything, total)
    expected = np.maximum(baseline.between(*flows.coords), np.finfo(float).tiny)
    best = (flows.data / total * (np.log(flows.data) - np.log(expected))).sum() - 1
    # Without a hierarchy, one level makes the expected flows add up to the observed.
    task = _Task(baseline, settings, notes, total, float(best), -np.log(graph.expected()) - 1)
    for tree, done in anneal(graph, np.random.default_rng(settings.seed), settings.effort):
        yield Stage(done, partial(task.hierarchy, tree, done == 1))
