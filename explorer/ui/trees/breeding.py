"""What is known of one run while it is being watched."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from explorer.data.dataset import Dataset
from explorer.data.network import Network
from explorer.plots.trees.tree_figure import Drawing
from explorer.trees.genetic.evolution import Generation, breed
from explorer.trees.menus.constraining import network_for
from explorer.trees.optimum import known_optimum
from explorer.trees.run import Record, Run, add_record
from explorer.trees.scoring.criteria import Criterion
from explorer.trees.scoring.scores import Score
from explorer.trees.settings import Settings
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree
from explorer.ui.jobs.jobs import Job

_RECENT = 5  # breeding runs a little ahead of what is on show, and that is what gets saved


@dataclass(eq=False)
class Progress:
    """Only one breeding job at a time touches `source`, `records` and `recent`."""

    dataset: Dataset
    settings: Settings
    records: list[Record] = field(default_factory=list)
    source: Iterator[Generation] | None = None
    recent: deque[Generation] = field(default_factory=lambda: deque(maxlen=_RECENT))
    baseline: Tree | None = None
    optimum: float | None = None
    goal: int = 0
    has_ended: bool = False
    drawings: dict[Tree, Drawing] = field(default_factory=dict)
    scores: dict[tuple[Tree, Criterion], Score] = field(default_factory=dict)

    @property
    def network(self) -> Network:
        """Before the first generation it may take a while, or be refused."""
        return (
            self.records[0].best.network
            if self.records
            else network_for(self.dataset, self.settings)
        )

    def run_up_to(self, index: int) -> Run:
        final = next((one for one in self.recent.copy() if one.index == index), None)
        return Run(self.dataset, self.settings, tuple(self.records[: index + 1]), final)

    def detached(self) -> "Progress":
        """A copy that a cancelled job, which may still hold the generator, cannot touch."""
        return replace(self, records=list(self.records), recent=self.recent.copy(), source=None)

    def breed(self, job: Job) -> None:
        """Breed up to the goal, or to the run's end."""
        if self.source is None and self.records:
            last = len(self.records) - 1
            self.source = self.run_up_to(last).bred_from(last)
        # A generator that was stopped cannot go on, so it is only kept after a whole step.
        source, self.source = self.source or breed(self.network, self.settings), None
        for generation in source:
            if generation.index == len(self.records):
                for tree in self.recent[-1].population[1:] if self.recent else ():
                    tree.clear_cache()
                self.recent.append(generation)
                add_record(self.records, generation)
            job.report(generation.index / max(self.settings.generations, 1))
            if generation.index >= self.goal:
                self.source = source
                return
        self.has_ended = True

    def find_references(self) -> None:
        network, criterion = self.network, self.settings.criterion
        optimum = known_optimum(network, criterion)
        self.optimum = criterion(optimum) if optimum else None
        self.baseline = baseline_tree(network)


def reported(
    bred: Iterable[Generation], job: Job, settings: Settings, done: int = 0, total: int = 1
) -> Iterator[Generation]:
    """Pass generations on, and tell the job how far run `done` + 1 of `total` has come."""
    for generation in bred:
        job.report((done + generation.index / max(settings.generations, 1)) / total)
        yield generation
