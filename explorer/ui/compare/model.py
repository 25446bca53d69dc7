"""Three trees side by side."""

from typing import Any

import param

from explorer.data.dataset import Dataset
from explorer.footprints import memory_needed
from explorer.plots.tree_figure import Drawing
from explorer.trees.comparison import Choice, good_bad_ugly
from explorer.trees.evolution import breed
from explorer.trees.run import Run
from explorer.trees.settings import Settings
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree
from explorer.ui.common.jobs import Job, Jobs
from explorer.ui.common.progress import reported
from explorer.ui.common.results import Results

MOST_RUNS = 50


class Slot(param.Parameterized):
    """One of the three places. A `choice` of None stands for the baseline."""

    choice = param.ClassSelector(class_=Choice)
    drawing = param.ClassSelector(class_=Drawing)
    is_default = param.Boolean(True, doc="Whether it holds what the paper would put there.")


class Comparison(param.Parameterized):
    """Three trees of the runs that a visitor has made on the current data set."""

    dataset = param.ClassSelector(class_=Dataset)
    run_count = param.Integer(5, bounds=(1, MOST_RUNS))
    seed = param.Integer(0, bounds=(0, None), doc="The first run's; the others count on from it.")
    baseline = param.ClassSelector(class_=Tree)
    placed = param.Event(doc="Fires when the slots hold other trees.")

    def __init__(self, jobs: Jobs, results: Results, **params: Any) -> None:
        super().__init__(**params)
        self._jobs, self.results = jobs, results
        self.slots = (Slot(), Slot(), Slot())
        self._asked: Dataset | None = None

    @property
    def current_runs(self) -> list[Run]:
        return [run for run in self.results.runs if run.dataset is self.dataset]

    @property
    def drawings(self) -> list[Drawing]:
        """The slots' trees; none until the first runs have ended."""
        return [slot.drawing for slot in self.slots if slot.drawing]

    def turn_to(self, dataset: Dataset | None) -> None:
        """Compare on a data set, unless that is done or under way."""
        if dataset is not None and dataset is not self._asked:
            self._asked = dataset
            self.compare()

    def compare(self) -> None:
        """Make the paper's runs, and show their good, bad and ugly."""
        dataset = self._asked or self.dataset
        if dataset is None:
            return
        seeds = range(self.seed, self.seed + self.run_count)

        def work(job: Job) -> list[Run]:
            runs: list[Run] = []
            for seed in seeds:
                settings = Settings.of(method="paper", seed=seed)
                job.report(len(runs) / len(seeds), f"Run {len(runs) + 1} of {len(seeds)}")
                bred = reported(
                    breed(dataset.network, settings), job, settings, len(runs), len(seeds)
                )
                runs.append(Run.collect(dataset, settings, bred))
            return runs

        self._jobs.drop(*self.slots)
        memory = memory_needed(dataset, Settings.of("paper"))
        self._jobs.start(self, work, self.open, "Evolving trees", memory=memory)

    def open(self, runs: list[Run]) -> None:
        """Show the good, the bad and the ugly of finished runs."""
        choices, self._asked = good_bad_ugly(runs), runs[0].dataset

        def work(job: Job) -> tuple[Tree, list[Drawing]]:
            baseline = baseline_tree(runs[0].dataset.network)
            _ = baseline.scores()
            return baseline, [_scored_drawing(choice, baseline, job) for choice in choices]

        def show(result: tuple[Tree, list[Drawing]]) -> None:
            self._jobs.drop(*self.slots)
            self.results.add_runs(*runs)
            self.param.update(dataset=runs[0].dataset, baseline=result[0])
            for slot, choice, drawing in zip(self.slots, choices, result[1], strict=True):
                slot.param.update(choice=choice, drawing=drawing, is_default=True)
            self.param.trigger("placed")

        self._jobs.start(self, work, show, "Measuring the trees")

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
