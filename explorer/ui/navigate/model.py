"""Finding the way through a network with a tree as guide."""

from enum import Enum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import param

from explorer.data.dataset import Dataset
from explorer.data.shape import path_between
from explorer.footprints import memory_needed
from explorer.plots.trees.tree_figure import Drawing
from explorer.reading.catalogue.entries import load_categories
from explorer.regions.inference import region_stages
from explorer.regions.modular.fit import MAX_PLACES
from explorer.trees.genetic.evolution import breed
from explorer.trees.navigation import (
    AnyGuide,
    category_guide,
    compare_guides,
    search,
    shortest_route,
    tree_guide,
)
from explorer.trees.run import Run
from explorer.trees.settings import Settings
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree
from explorer.ui.jobs.jobs import Job, Jobs
from explorer.ui.state.readiness import Model, Readiness
from explorer.ui.trees.breeding import reported

EVOLVED, PAPER, BASELINE, OWN = "Evolved tree", "Paper’s tree", "Baseline", "Your run’s best"
GUIDES = {"evolved": EVOLVED, "paper": PAPER, "baseline": BASELINE, "own": OWN}
_QUICK_REGIONS = 6_000
_METHODS = {EVOLVED: "memetic", PAPER: "paper"}


class Panel(Enum):
    ROUTES = "Routes"
    GUIDES = "Guides compared"
    OUTLINE = "Outline"
    OWN_SEARCH = "Try it yourself"


class Wish(NamedTuple):
    """What an address asks for. Nodes go by their ids, and the walk by their numbers."""

    ends: tuple[str, ...] = ()
    guide: str = ""
    walk: tuple[int, ...] = ()
    step: int | None = None


class Navigation(Model):
    """The baseline comes at once; the evolved trees and the comparison follow."""

    dataset = param.ClassSelector(class_=Dataset)
    drawings: param.Parameter[dict[str, Drawing]] = param.Parameter(
        {}, doc="The trees that can guide, by name."
    )
    guide = param.String(BASELINE)
    ends: param.Parameter[tuple[int, int]] = param.Parameter(
        (0, 1), doc="The source and the target."
    )
    epsilon = param.Number(0.0, bounds=(0, 1))
    routes: param.Parameter[dict[str, list[int]]] = param.Parameter(
        {}, doc="The shortest path, the tree's path and the search's route."
    )
    walk: param.Parameter[list[int]] = param.Parameter([], doc="The visitor's own route so far.")
    step: param.Parameter[int | None] = param.Parameter(None, doc="None shows whole routes.")
    panel: param.Parameter[Panel] = param.Parameter(Panel.ROUTES)
    is_halted = param.Boolean(False, doc="Whether the work on further guides was stopped.")
    with_regions = param.Boolean(False, doc="Whether the region hierarchy is among the guides.")
    table = param.ClassSelector(class_=pd.DataFrame, doc="What `compare_guides` found.")

    def __init__(self, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._jobs = jobs
        self._asked: tuple[Dataset | None, Tree | None] = None, None
        self._walked_ends: tuple[int, int] | None = None
        self._wished_guide = EVOLVED  # it takes over once its tree is there
        self._draws = 0
        self._wish = Wish()
        self.keeps_guide = False  # whether a new tree of the visitor's leaves the guide as it is
        self.param.watch(self._find_routes, ["drawings", "guide", "ends", "epsilon"])

    @property
    def drawing(self) -> Drawing:
        return self.drawings[self.guide]

    @property
    def coming_guide(self) -> str:
        """The guide once the trees that are being made are there."""
        is_on_its_way = self._wished_guide in _METHODS and not self.is_halted
        return self._wished_guide if is_on_its_way else self.guide

    @property
    def last_step(self) -> int:
        return max(map(len, self.routes.values())) - 1

    def step_to(self, step: int) -> None:
        self.step = step if step < self.last_step else None

    def turn_to(self, dataset: Dataset | None, own: Tree | None = None) -> None:
        """Navigate a data set, with the visitor's own tree as one more guide."""
        if dataset is None:
            return
        if (dataset, own) != self._asked:
            self._asked = dataset, own
            given = {OWN: own} if own else {}

            def draw(_: Job) -> dict[str, Drawing]:
                trees = given | {BASELINE: baseline_tree(dataset.network)}
                return {name: Drawing.of(tree) for name, tree in trees.items()}

            def stopped() -> None:
                self.readiness = Readiness.STOPPED

            self.readiness = Readiness.WORKING
            self._jobs.start(
                self, draw, lambda drawings: self._open(dataset, drawings), "Drawing", stopped
            )
        elif self.is_ready:
            self._grant_wish()
            self.carry_on()

    def try_again(self) -> None:
        asked, self._asked, self._jobs.error = self._asked, (None, None), ""
        self.turn_to(*asked)

    def wish_for(self, wish: Wish) -> None:
        """It is granted when the model next turns to a data set."""
        self._wish = wish

    def _grant_wish(self) -> None:
        wish, self._wish = self._wish, Wish()
        ids = self.drawing.tree.network.ids
        if wish.ends and set(wish.ends) <= set(ids):
            self.ends = ids.index(wish.ends[0]), ids.index(wish.ends[1])
            self.param.update(walk=[self.ends[0]], step=wish.step)
            for node in wish.walk:
                self.go_to(node)
        if wish.guide:
            self.keeps_guide = True
            self.choose(wish.guide)

    @property
    def can_add_regions(self) -> bool:
        return not self.with_regions and self.drawing.tree.network.node_count <= MAX_PLACES

    def carry_on(self, add_regions: bool = False) -> None:
        """Take up cancelled work, or compare again with the region hierarchy too."""
        if add_regions:
            self.param.update(with_regions=True, table=None)
        if self.dataset is not None and not self._jobs.is_running(self):
            self._go_on()

    def choose(self, guide: str) -> None:
        self._wished_guide = guide
        if guide in self.drawings:
            self.guide = guide

    def draw_pair(self) -> None:
        """Pick two nodes at random, among those that lie far apart."""
        if self.dataset is None:
            return
        distances, rng = self.dataset.network.distances, np.random.default_rng(self._draws)
        self._draws += 1
        column = rng.integers(len(distances.targets))
        hops = distances.table[:, column]
        source = rng.choice(np.flatnonzero(hops >= max(1, int(hops.max()) - 1)))
        self.ends = int(source), int(distances.targets[column])

    def go_to(self, node: int) -> None:
        """Take a step of one's own, or go back to a node of the walk."""
        if node in self.walk:
            self.walk = self.walk[: self.walk.index(node) + 1]
        elif node in self.drawing.tree.network.neighbours(self.walk[-1]):
            self.walk = [*self.walk, node]

    def _open(self, dataset: Dataset, drawings: dict[str, Drawing]) -> None:
        is_new = dataset is not self.dataset
        kept = {} if is_new else {n: self.drawings[n] for n in _METHODS if n in self.drawings}
        guide = OWN if OWN in drawings else EVOLVED if EVOLVED in kept else BASELINE
        if is_new or not self.keeps_guide:
            self._wished_guide = OWN if OWN in drawings else EVOLVED
        if self._wished_guide in kept | drawings:
            guide = self._wished_guide
        with param.parameterized.batch_call_watchers(self):
            self.param.update(dataset=dataset, drawings=kept | drawings, guide=guide, table=None)
            if is_new:
                self._walked_ends = None
                self.with_regions = len(dataset.names) <= _QUICK_REGIONS
                self.draw_pair()
        self._grant_wish()
        self.readiness = Readiness.READY
        self._go_on()

    def _halt(self) -> None:
        self.is_halted = True

    def _go_on(self) -> None:
        """Make the next thing that is missing."""
        dataset = self.dataset
        assert dataset
        self.is_halted = False
        name = next((name for name in _METHODS if name not in self.drawings), None)
        if name is None:
            if self.table is None:
                with_regions = self.with_regions
                trees = {
                    n: self.drawings[n].tree
                    for n in (OWN, *_METHODS, BASELINE)
                    if n in self.drawings
                }
                self._jobs.start(
                    self,
                    lambda job: _compare(dataset, trees, with_regions, job),
                    lambda table: setattr(self, "table", table),
                    "Searching between many pairs",
                    self._halt,
                )
            return
        settings = Settings.of(_METHODS[name])

        def evolve(job: Job) -> Drawing:
            bred = reported(breed(dataset.network, settings), job, settings)
            return Drawing.of(Run.collect(dataset, settings, bred).best)

        def add(drawing: Drawing) -> None:
            guide = name if name == self._wished_guide else self.guide
            self.param.update(drawings=self.drawings | {name: drawing}, guide=guide)
            self._go_on()

        self._jobs.start(
            self,
            evolve,
            add,
            f"Evolving the {settings.method} tree",
            self._halt,
            memory=memory_needed(dataset, settings),
        )

    def _find_routes(self, *_: Any) -> None:
        if not self.drawings:
            return
        tree, (source, target) = self.drawing.tree, self.ends
        rng = np.random.default_rng([source, target])
        routes = {
            "shortest": shortest_route(tree.network, source, target),
            "tree": path_between(tree.shape.parent, source, target),
            "search": search(
                tree.network, tree_guide(tree)(target), source, target, rng, self.epsilon
            ),
        }
        walk, step = (self.walk, self.step) if self._walked_ends == self.ends else ([source], None)
        self._walked_ends = self.ends
        self.param.update(routes=routes, walk=walk, step=step)


def _compare(dataset: Dataset, trees: dict[str, Tree], with_regions: bool, job: Job) -> Any:
    guides: dict[str, AnyGuide] = dict(trees)
    if categories := load_categories(dataset):
        guides["Categories"] = category_guide(dataset.network, categories)
    if with_regions:
        for stage in region_stages(dataset):
            job.report(stage.done, "Inferring regions")
        hierarchy = stage.hierarchy()
        places = hierarchy.ids.get_indexer(dataset.network.ids)
        guides["Region hierarchy"] = lambda target: hierarchy.distances_between(
            places, places[target]
        )
        job.report(0, "Searching between many pairs")
    pairs = 300 if dataset.network.is_sampled else 1_000
    return compare_guides(dataset, guides | {"No guide": None}, pairs, on_step=job.report)
