"""The trees that guide, the routes that they give, and their comparison."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from explorer.data.dataset import Dataset
from explorer.data.shape import path_between
from explorer.plots.trees.tree_figure import Drawing
from explorer.reading.catalogue.entries import load_categories
from explorer.regions.inference import region_stages
from explorer.trees.navigation import (
    AnyGuide,
    category_guide,
    compare_guides,
    search,
    shortest_route,
    tree_guide,
)
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request

Routes = dict[str, list[int]]


@dataclass(frozen=True)
class DrawGuide(Request[Drawing]):
    """A tree, or else the baseline, drawn and scored."""

    dataset: Dataset
    tree: Tree | None = None

    most_kept: ClassVar[int] = 4

    def work(self, job: Job) -> Drawing:
        tree = self.tree or baseline_tree(self.dataset.network)
        _ = tree.stretch
        return Drawing.of(tree, with_map=True)


@dataclass(frozen=True)
class FindRoutes(Request[Routes]):
    """The shortest path, the tree's path and the route of a search."""

    tree: Tree
    source: int
    target: int
    epsilon: float

    is_instant = True

    def work(self, job: Job) -> Routes:
        tree, source, target = self.tree, self.source, self.target
        rng, guide = np.random.default_rng([source, target]), tree_guide(tree)(target)
        return {
            "shortest": shortest_route(tree.network, source, target),
            "tree": path_between(tree.shape.parent, source, target),
            "search": search(tree.network, guide, source, target, rng, self.epsilon),
        }


@dataclass(frozen=True)
class CompareGuides(Request[pd.DataFrame]):
    dataset: Dataset
    trees: tuple[tuple[str, Tree], ...]
    with_regions: bool

    label = "Searching between many pairs"

    def work(self, job: Job) -> pd.DataFrame:
        dataset = self.dataset
        guides: dict[str, AnyGuide] = dict(self.trees)
        if categories := load_categories(dataset):
            guides["Categories"] = category_guide(dataset.network, categories)
        if self.with_regions:
            for stage in region_stages(dataset):
                job.report(stage.done, "Inferring regions")
            hierarchy = stage.hierarchy()
            places = hierarchy.ids.get_indexer(dataset.network.ids)
            guides["Region hierarchy"] = lambda target: hierarchy.distances_between(
                places, places[target]
            )
            job.report(0, self.label)
        pairs = 300 if dataset.network.is_sampled else 1_000
        return compare_guides(dataset, guides | {"No guide": None}, pairs, on_step=job.report)


def far_pair(dataset: Dataset, seed: int) -> tuple[int, int]:
    """Two nodes at random, among those that lie far apart."""
    distances, rng = dataset.network.distances, np.random.default_rng(seed)
    column = rng.integers(len(distances.targets))
    hops = distances.table[:, column]
    source = rng.choice(np.flatnonzero(hops >= max(1, int(hops.max()) - 1)))
    return int(source), int(distances.targets[column])
