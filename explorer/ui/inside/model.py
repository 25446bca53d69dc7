"""One mating of the run on the Evolve page, stepped through."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import param

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.data.network import MAX_EXACT_NODES, Network
from explorer.data.shape import edges_of
from explorer.errors import ExplorerError
from explorer.footprints import memory_needed
from explorer.plots.trees.edge_figure import MOST_LAID_OUT
from explorer.plots.trees.network_layout import network_layout
from explorer.plots.trees.tree_figure import Drawing
from explorer.trees.genetic.evolution import breed
from explorer.trees.genetic.mating import Mating, pair_count, trace_mating
from explorer.trees.menus.constraining import network_for
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree
from explorer.ui.jobs.jobs import Job, Jobs
from explorer.ui.state.player import Timeline
from explorer.ui.state.readiness import Model, Readiness
from explorer.ui.trees.breeding import reported

_MOST_NEW_EDGES = 20


class Traced(NamedTuple):
    """A mating, and where the nodes of each mate are drawn in each scene."""

    dataset: Dataset
    settings: Settings
    mating: Mating
    points: list[list[Array]]


class Inside(Model):
    traced = param.ClassSelector(class_=Traced)

    def __init__(self, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._jobs, self.timeline = jobs, Timeline(speed=0.5)
        self._asked: tuple[Dataset, Settings, int] | None = None
        self._again: Callable[[], object] = bool
        jobs.on_poll(self._tick)
        self.timeline.param.watch(lambda *_: setattr(jobs, "busy", True), ["wanted", "playing"])

    @property
    def generation(self) -> int:
        """The generation that the children on show join."""
        return self.traced.mating.parents.index + 1 if self.traced else 1

    @property
    def pair(self) -> int:
        return self.traced.mating.pair if self.traced else 0

    def turn_to(
        self,
        dataset: Dataset,
        settings: Settings,
        generation: int,
        pair: int | None = None,
        move: int | None = None,
    ) -> None:
        """Follow a pair whose children join a generation, or the last if the run ends before."""
        is_under_way = self._jobs.is_running(self) and self._asked == (
            dataset,
            settings,
            generation,
        )
        if is_under_way and pair is None and move is None:
            return
        old, self._asked = self.traced, (dataset, settings, generation)
        known = None
        if old and (old.dataset, old.settings, self.generation) == (dataset, settings, generation):
            known = old.mating.parents
        self._jobs.drop(self)
        if known and pair in (None, self.pair):
            self.readiness = Readiness.READY
            if move is not None:
                self.timeline.seek(move)
            return
        is_same_run = old is not None and (old.dataset, old.settings) == (dataset, settings)
        self.readiness = Readiness.READY if is_same_run else Readiness.WORKING
        self._again = partial(self.turn_to, dataset, settings, generation, pair, move)

        def work(job: Job) -> Traced:
            network = network_for(dataset, settings)
            if network.is_sampled:
                raise ExplorerError(
                    f"A mating is drawn for up to {MAX_EXACT_NODES:,} nodes. Shrink the "
                    "network under Your data."
                )
            parents = known
            if parents is None:
                latest = None
                for step in reported(breed(network, settings), job, settings):
                    parents, latest = latest, step
                    if step.index == generation:
                        break
            if parents is None:
                raise ExplorerError(
                    "This run ends at its start, so it has no mating. If that is because no tree "
                    "is better, choose Paper or Easy to watch."
                )
            mating = trace_mating(parents, settings, pair and min(pair, pair_count(settings) - 1))
            return Traced(dataset, settings, mating, _layouts(network, mating, job))

        def show(traced: Traced) -> None:
            last = len(traced.mating.scenes) - 1
            self.timeline.rewind(last)
            self.param.update(traced=traced, readiness=Readiness.READY)
            self.timeline.param.update(last=last, wanted=min(move or 0, last))

        def stopped() -> None:
            if is_same_run:
                self.timeline.param.trigger("shown")  # the boxes go back to what is on show
            else:
                self.readiness = Readiness.STOPPED

        memory = memory_needed(dataset, settings)
        self._jobs.start(self, work, show, "Breeding up to that generation", stopped, memory=memory)

    def try_again(self) -> None:
        self._jobs.error = ""
        self._again()

    def _tick(self) -> bool:
        timeline = self.timeline
        if self.traced is None:
            return False
        timeline.tick()
        if timeline.shown != timeline.wanted:
            timeline.arrive(timeline.wanted)
        return timeline.playing


def _layouts(network: Network, mating: Mating, job: Job) -> list[list[Array]]:
    """A large mate is laid out anew once it has many new edges, which would fill the picture."""
    if network.node_count <= MOST_LAID_OUT:
        return [[network_layout(network)] * 2] * len(mating.scenes)
    drawings: dict[int, Drawing] = {}
    layouts: list[list[Array]] = []
    for scene in mating.scenes:
        for at, side in enumerate(scene.sides):
            job.report(len(layouts) / len(mating.scenes), "Drawing the mating")
            if at not in drawings or _new_edges(side.parent, drawings[at].tree) > _MOST_NEW_EDGES:
                drawings[at] = Drawing.of(Tree.unchecked(network, side.parent))
        layouts.append([drawing.points for drawing in drawings.values()])
    return layouts


def _new_edges(parent: Array, tree: Tree) -> int:
    children, parents = edges_of(parent).T
    return int(((tree.parent[children] != parents) & (tree.parent[parents] != children)).sum())
