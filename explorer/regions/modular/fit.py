"""Run the method `modular`: fit the null model, and build the hierarchy at each stage."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from explorer.data.dataset import Dataset
from explorer.regions.checking.mask import Mask
from explorer.regions.hierarchy import Hierarchy, Stage
from explorer.regions.merges import Merges
from explorer.regions.models.baselines import fixed_strengths
from explorer.regions.models.gravity import Gravity
from explorer.regions.modular.annealing import anneal
from explorer.regions.modular.fragments import without_fragments
from explorer.regions.modular.levels import Levelled
from explorer.regions.modular.target import Target, refit_gravity_with_tree
from explorer.regions.ordering import merges_of
from explorer.regions.settings import RegionSettings

MAX_PLACES = 500_000
MAX_SPATIAL_PLACES = 12_000


def modular_stages(
    data: Dataset, settings: RegionSettings, notes: tuple[str, ...]
) -> Iterator[Stage]:
    everything = Mask.of_all(len(data.names))
    gravity = Gravity(data, settings.decay) if settings.spatial else None
    baseline = gravity.fit(everything) if gravity else fixed_strengths(data, everything)
    target = plain = Target(baseline, everything)
    baseline_value = plain.baseline_deviance
    if gravity and not settings.hold_decay:
        target = refit_gravity_with_tree(plain, gravity, settings.seed)
    expectation, flows = target.expectation, data.flows.both_ways()

    def hierarchy(merges: Merges, likelihood: float, is_final: bool) -> Hierarchy:
        return Hierarchy(
            dataset=data,
            settings=settings,
            merges=merges,
            w_out=expectation.w_out,
            w_in=expectation.w_in,
            distance_model=expectation.distance_model,
            g_parameters=expectation.g_parameters,
            loop_f=None,
            objective_value=target.deviance(likelihood),
            baseline_value=baseline_value,
            notes=notes,
            is_final=is_final,
        )

    def intermediate(tree: Levelled) -> Hierarchy:
        return hierarchy(merges_of(tree.parts, tree.f, flows), tree.likelihood, False)

    graph = target.graph()
    for tree, done in anneal(graph, np.random.default_rng(settings.seed), settings.effort):
        if done < 1:
            yield Stage(done, partial(intermediate, tree))
    yield Stage(1.0, partial(hierarchy, *without_fragments(graph, tree, flows), True))
