"""Three trees side by side."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import param

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.footprints import memory_needed
from explorer.plots.trees.tree_figure import Drawing
from explorer.trees.comparison import Choice, good_bad_ugly, is_comparable
from explorer.trees.genetic.evolution import breed
from explorer.trees.menus.constraining import network_for
from explorer.trees.run import Run
from explorer.trees.settings import Settings
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree
from explorer.ui.jobs.jobs import Job, Jobs
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.readiness import Model, Readiness
from explorer.ui.style.text import counted
from explorer.ui.trees.breeding import reported

MOST_RUNS = 50


class Wish(NamedTuple):
    """A tree for a slot, as an address names it."""

    settings: Settings
    generation: int
    rank: int


class Slot(param.Parameterized):
    """One of the three places. A `choice` of None stands for the baseline."""

    choice = param.ClassSelector(class_=Choice)
    drawing = param.ClassSelector(class_=Drawing)
    is_default = param.Boolean(True, doc="Whether it holds what the paper would put there.")


class Comparison(Model):
    """Three trees of the runs that a visitor has made on the current data set."""

    dataset = param.ClassSelector(class_=Dataset)
    run_count = param.Integer(5, bounds=(1, MOST_RUNS))
    seed = param.Integer(0, bounds=(0, None), doc="The first run's; the others count on from it.")
    baseline = param.ClassSelector(class_=Tree)
    drawn_from = param.String(doc="The runs that give the good, the bad and the ugly, in words.")
    placed = param.Event(doc="Fires when the slots hold other trees.")
    offered = param.Event(doc="Fires when the controls must show the model's values again.")

    def __init__(self, jobs: Jobs, belongings: Belongings, **params: Any) -> None:
        super().__init__(**params)
        self._jobs, self.belongings = jobs, belongings
        self.slots = (Slot(), Slot(), Slot())
        self._asked: Dataset | None = None

    @property
    def current_runs(self) -> list[Run]:
        return [
            run
            for run in self.belongings.runs
            if run.dataset is self.dataset and is_comparable(run)
        ]

    @property
    def drawings(self) -> list[Drawing]:
        """The slots' trees; none until the first runs have ended."""
        return [slot.drawing for slot in self.slots if slot.drawing]

    def turn_to(self, dataset: Dataset | None) -> None:
        """Compare on a data set, unless that is done or under way."""
        if dataset is not None and dataset is not self._asked:
            self.compare(dataset)
        self.param.trigger("offered")

    def try_again(self) -> None:
        self.compare()

    def compare(
        self,
        dataset: Dataset | None = None,
        seeds: range | None = None,
        wishes: Mapping[int, Wish | None] | None = None,
    ) -> None:
        """Make the paper's runs, and show their good, bad and ugly, or `wishes` by slot."""
        self._asked = dataset = dataset or self._asked
        if dataset is None:
            return
        seeds = seeds or range(self.seed, self.seed + self.run_count)

        def run_with(settings: Settings, job: Job, done: int = 0, total: int = 1) -> Run:
            earlier = self.belongings.run_of(dataset, settings)
            if earlier and earlier.has_ended:
                return earlier
            bred = reported(
                breed(network_for(dataset, settings), settings), job, settings, done, total
            )
            return Run.collect(dataset, settings, bred)

        def work(job: Job) -> tuple[list[Run], dict[int, Choice | None]]:
            runs: list[Run] = []
            for seed in seeds:
                job.report(len(runs) / len(seeds), f"Run {len(runs) + 1} of {len(seeds)}")
                runs.append(run_with(Settings.of("paper", seed=seed), job, len(runs), len(seeds)))
            chosen = {
                at: wish and Choice(run_with(wish.settings, job), wish.generation, wish.rank)
                for at, wish in (wishes or {}).items()
            }
            if not all(is_comparable(choice.run) for choice in chosen.values() if choice):
                raise ExplorerError("A tree of other nodes, or with visits, cannot stand here.")
            return runs, chosen

        self._jobs.error = ""
        self._jobs.drop(*self.slots)
        self.readiness = Readiness.READY if dataset is self.dataset else Readiness.WORKING
        self._jobs.start(
            self,
            work,
            lambda made: self.open(*made, seeds),
            "Evolving trees",
            self._stopped,
            memory=memory_needed(dataset, Settings.of("paper")),
        )

    def open(
        self,
        runs: list[Run],
        chosen: Mapping[int, Choice | None] | None = None,
        seeds: range | None = None,
    ) -> None:
        """Show the good, the bad and the ugly of finished runs, or other trees `chosen` by slot."""
        own, self._asked = chosen or {}, runs[0].dataset
        choices = [own.get(at, usual) for at, usual in enumerate(good_bad_ugly(runs))]

        def work(job: Job) -> tuple[Tree, list[Drawing]]:
            baseline = baseline_tree(runs[0].dataset.network)
            _ = baseline.scores()
            return baseline, [_scored_drawing(choice, baseline, job) for choice in choices]

        def show(result: tuple[Tree, list[Drawing]]) -> None:
            self._jobs.drop(*self.slots)
            methods = " and ".join(dict.fromkeys(run.settings.label for run in runs))
            self.drawn_from = f"{counted(len(runs), 'run')} of {methods}"
            self.belongings.add_runs(*runs, *(choice.run for choice in own.values() if choice))
            self.param.update(dataset=runs[0].dataset, baseline=result[0])
            if seeds:
                self.param.update(run_count=len(seeds), seed=seeds.start)
            for at, (slot, drawing) in enumerate(zip(self.slots, result[1], strict=True)):
                slot.param.update(choice=choices[at], drawing=drawing, is_default=at not in own)
            self.readiness = Readiness.READY
            self.param.trigger("placed", "offered")

        self._jobs.start(self, work, show, "Measuring the trees", self._stopped)

    def _stopped(self) -> None:
        if not self.is_ready:
            self.readiness = Readiness.STOPPED
        self.param.trigger("offered")

    def place(self, slot: Slot, choice: Choice | None) -> None:
        """Put any tree of any run, or the baseline, into a slot."""
        baseline = self.baseline

        def show(drawing: Drawing) -> None:
            slot.param.update(choice=choice, drawing=drawing, is_default=False)
            self.param.trigger("placed")

        if baseline is None:
            return
        self._jobs.start(
            slot,
            lambda job: _scored_drawing(choice, baseline, job),
            show,
            "Breeding that tree again",
            stopped=lambda: slot.param.trigger("choice"),
        )


def _scored_drawing(choice: Choice | None, baseline: Tree, job: Job) -> Drawing:
    tree = baseline
    if choice:
        run, generation, rank = choice
        tree = run.tree(generation, rank, lambda bred: reported(bred, job, run.settings))
    _ = tree.stretch, tree.local_fitness
    return Drawing.of(tree)
