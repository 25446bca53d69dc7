"""Three trees side by side."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.plots.trees.tree_figure import MEASURES, Drawing
from explorer.trees.comparison import Choice, good_bad_ugly, is_comparable
from explorer.trees.run import Run
from explorer.trees.scoring.criteria import STRETCH
from explorer.trees.settings import Settings
from explorer.trees.starts import baseline_tree
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.state.address import LARGEST, in_address
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.data import Data
from explorer.ui.state.page import Scene
from explorer.ui.state.results import Results
from explorer.ui.trees.breeding import Breed

MOST_RUNS = 50


class Pick(NamedTuple):
    """A tree, as the state names it. Ranks count from 0."""

    settings: Settings
    generation: int
    rank: int


Wish = Pick | Literal["baseline"] | None  # None is what the paper would put there
NO_WISHES = (None, None, None)


@dataclass(frozen=True)
class Comparison:
    """The paper's runs from the seed `first` on, or else the `given` ones.

    The slots' `wishes` hold for as long as the network is `wished_on`.
    """

    runs: int = in_address("runs", 5, low=1, high=MOST_RUNS)
    first: int = in_address("first", 0, high=LARGEST)
    colour: str = in_address("show-colour", MEASURES[0], choices=MEASURES)
    springs: bool = in_address("show-springs", False)
    wishes: tuple[Wish, ...] = NO_WISHES
    wished_on: Data | None = None
    given: tuple[Run, ...] = ()

    def wishes_on(self, data: Data) -> tuple[Wish, ...]:
        return self.wishes if data == self.wished_on else NO_WISHES


class Slot(NamedTuple):
    """The baseline has no `choice`, and a tree that is on its way has no `drawing`."""

    wish: Wish
    choice: Choice | None
    drawing: Drawing | None


@dataclass(frozen=True, eq=False)
class CompareScene(Scene):
    """`runs` are those of the `wanted` number that have ended."""

    dataset: Dataset
    baseline: Drawing
    runs: list[Run]
    wanted: int
    slots: list[Slot]

    @property
    def is_final(self) -> bool:
        return len(self.runs) == self.wanted and all(slot.drawing for slot in self.slots)

    def keep_in(self, belongings: Belongings) -> None:
        for run in [*self.runs, *(slot.choice.run for slot in self.slots if slot.choice)]:
            belongings.keep(run)


@dataclass(frozen=True)
class Measure(Request[Drawing]):
    """A tree of a run, or else the baseline, drawn and scored."""

    dataset: Dataset
    pick: Pick | None = None
    run: Run | None = field(default=None, compare=False)

    @property
    def label(self) -> str:
        if self.run is None or self.pick is None or self.pick.rank == 0:
            return ""
        is_kept = self.run.final and self.run.final.index == self.pick.generation
        return "" if is_kept else "Breeding that tree again"

    def work(self, job: Job) -> Drawing:
        if self.run is None or self.pick is None:
            tree = baseline_tree(self.dataset.network, STRETCH)
            _ = tree.scores()
        elif is_comparable(self.run):
            tree = self.run.tree(self.pick.generation, self.pick.rank)
        else:
            raise ExplorerError("A tree of other nodes, or with visits, cannot stand here.")
        _ = tree.stretch, tree.cost if tree.network.is_weighted else tree.local_fitness
        return Drawing.of(tree, with_map=tree.network.is_weighted)


def compare_scene(data: Data, comparison: Comparison, results: Results) -> CompareScene | None:
    """The baseline comes first, and then the trees of the runs that have ended so far."""
    dataset = data.loaded(results)
    baseline = results.get(Measure(dataset)) if dataset else None
    if dataset is None or baseline is None:
        return None
    runs = list(comparison.given) or ended_runs(dataset, comparison, results)
    usual = good_bad_ugly(runs) if runs else NO_WISHES
    slots = []
    for wish, choice in zip(comparison.wishes_on(data), usual, strict=True):
        if wish == "baseline":
            slots.append(Slot(wish, None, baseline))
            continue
        if isinstance(wish, Pick):
            choice = _chosen(dataset, wish, results)
        pick = choice and Pick(choice.run.settings, choice.generation, choice.rank)
        drawing = choice and results.get(Measure(dataset, pick, choice.run))
        slots.append(Slot(wish, choice, drawing))
    return CompareScene(dataset, baseline, runs, len(comparison.given) or comparison.runs, slots)


def ended_runs(dataset: Dataset, comparison: Comparison, results: Results) -> list[Run]:
    """Ask for all of the paper's runs, and give those before the first that is unfinished."""
    runs: list[Run] = []
    for at in range(comparison.runs):
        settings = Settings.of("paper", seed=comparison.first + at)
        request = Breed(dataset, settings, purpose=f"Run {at + 1} of {comparison.runs}")
        bred = request.bred(results)
        if bred and bred.has_ended and len(runs) == at:
            runs.append(bred.run)
    return runs


def _chosen(dataset: Dataset, pick: Pick, results: Results) -> Choice | None:
    request = Breed(dataset, pick.settings, pick.generation)
    bred = request.bred(results)
    if bred is None or not request.is_answered_by(bred):
        return None
    return Choice(bred.run, min(pick.generation, bred.newest), pick.rank)
