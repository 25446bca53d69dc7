"""One mating of a run, move by move, with a place for each node."""

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.data.network import MAX_EXACT_NODES, Network
from explorer.data.shape import edges_of
from explorer.errors import ExplorerError
from explorer.footprints import memory_needed
from explorer.plots.trees.edge_figure import MOST_LAID_OUT
from explorer.plots.trees.network_layout import network_layout
from explorer.plots.trees.tree_figure import Drawing
from explorer.trees.genetic.evolution import Generation, breed
from explorer.trees.genetic.mating import Mating, pair_count, trace_mating
from explorer.trees.menus.constraining import network_for
from explorer.trees.run import Run
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request

_MOST_NEW_EDGES = 20


@dataclass(frozen=True)
class Parents(Request[Generation]):
    """The generation before `children`, or before the last if the run ends sooner."""

    dataset: Dataset
    settings: Settings
    children: int
    run: Run | None = field(default=None, compare=False)  # the visitor's, which may have been saved

    label = "Breeding up to that generation"
    most_kept: ClassVar[int] = 3

    @property
    def memory(self) -> int:
        return memory_needed(self.dataset, self.settings)

    def work(self, job: Job) -> Generation:
        network = network_for(self.dataset, self.settings)
        if network.is_sampled:
            raise ExplorerError(
                f"A mating is drawn for up to {MAX_EXACT_NODES:,} nodes. Shrink the "
                "network under Your data."
            )
        run = self.run
        if run and run.last_generation and (run.has_ended or self.children <= run.last_generation):
            return run.generation(min(self.children, run.last_generation) - 1)
        parents = latest = None
        bred = run.bred_from(self.children - 1) if run else breed(network, self.settings)
        for generation in bred:
            job.report(generation.index / self.children)
            parents, latest = latest, generation
            if generation.index == self.children:
                break
        if parents is None:
            raise ExplorerError(
                "This run ends at its start, so it has no mating. If that is because no tree "
                "is better, choose Paper or Easy to watch."
            )
        return parents


class Traced(NamedTuple):
    """A mating, and where the nodes of each mate are drawn at each move."""

    mating: Mating
    points: list[list[Array]]


@dataclass(frozen=True)
class Trace(Request[Traced]):
    """Pairs count from 1. For 0, take one in which much happens."""

    parents: Generation
    settings: Settings
    pair: int

    label = "Drawing the mating"
    most_kept: ClassVar[int] = 3

    def work(self, job: Job) -> Traced:
        index = min(self.pair, pair_count(self.settings)) - 1 if self.pair else None
        mating = trace_mating(self.parents, self.settings, index)
        return Traced(mating, _layouts(self.parents.best.network, mating, job))


def _layouts(network: Network, mating: Mating, job: Job) -> list[list[Array]]:
    """A large mate is laid out anew once it has many new edges, which would fill the picture."""
    if network.node_count <= MOST_LAID_OUT:
        return [[network_layout(network)] * 2] * len(mating.scenes)
    drawings: dict[int, Drawing] = {}
    layouts: list[list[Array]] = []
    for scene in mating.scenes:
        for at, side in enumerate(scene.sides):
            job.report(len(layouts) / len(mating.scenes))
            if at not in drawings or _new_edges(side.parent, drawings[at].tree) > _MOST_NEW_EDGES:
                drawings[at] = Drawing.of(Tree.unchecked(network, side.parent))
        layouts.append([drawing.points for drawing in drawings.values()])
    return layouts


def _new_edges(parent: Array, tree: Tree) -> int:
    children, parents = edges_of(parent).T
    return int(((tree.parent[children] != parents) & (tree.parent[parents] != children)).sum())
