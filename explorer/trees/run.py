"""A run of the genetic algorithm, and the library's calls that make one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from explorer.cached import cached
from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset, require_dataset
from explorer.errors import require_whole
from explorer.trees.criteria import Criterion
from explorer.trees.evolution import Generation, breed
from explorer.trees.optimum import gap, known_optimum
from explorer.trees.settings import Settings
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree

Watcher = Callable[[Iterable[Generation]], Iterable[Generation]]


class Record(NamedTuple):
    """What a run keeps of every generation: its best tree, and all scores from best to worst."""

    best: Tree
    scores: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A record of each generation. `final` is the whole of the last one, where it was kept."""

    dataset: Dataset
    settings: Settings
    records: tuple[Record, ...]
    final: Generation | None = None

    @classmethod
    def collect(cls, dataset: Dataset, settings: Settings, bred: Iterable[Generation]) -> "Run":
        """Follow generations to their end."""
        records = []
        for generation in bred:
            records.append(Record(generation.best, generation.scores))
        return cls(dataset, settings, tuple(records), generation)

    @property
    def last_generation(self) -> int:
        return len(self.records) - 1

    @property
    def best_generation(self) -> int:
        """Where the best tree first appeared. Without an elite it may be lost again."""
        return int(self.settings.criterion.ranking(self.history["best"].to_numpy())[0])

    @property
    def best(self) -> Tree:
        """The best tree of all generations."""
        return self.records[self.best_generation].best

    @cached
    def baseline(self) -> Tree:
        """The breadth-first tree from the top hub, to set the run against."""
        return baseline_tree(self.dataset.network)

    @cached
    def history(self) -> pd.DataFrame:
        """The best, mean and worst score of each generation, as the search saw them."""
        rows = [(scores[0], scores.mean(), scores[-1]) for _, scores in self.records]
        return pd.DataFrame(rows, columns=["best", "mean", "worst"]).rename_axis("generation")

    def tree(self, generation: int, rank: int = 0, watch: Watcher = iter) -> Tree:
        """Any tree of the run, by generation and rank (0 is the best).

        Trees that the run did not keep are bred again from its seed, through `watch`.
        """
        require_whole("generation", generation, 0, self.last_generation)
        require_whole("rank", rank, 0, self.settings.population - 1)
        if rank == 0:
            return self.records[generation].best
        if self.final and generation == self.final.index:
            return self.final.population[rank]
        replay = breed(self.dataset.network, self.settings)
        return next(step for step in watch(replay) if step.index == generation).population[rank]

    def summary(self) -> dict[str, Any]:
        """The best tree's scores, the baseline's, and the settings, as in `summary.json`."""
        return {
            **self.best.scores(),
            "baseline": self.baseline.scores(),
            **self._gap(),
            "best_generation": self.best_generation,
            "last_generation": self.last_generation,
            "data": self.dataset.title,
            "settings": self.settings.describe(),
            "notes": [*self.dataset.notes, *self.dataset.network.notes],
        }

    def _gap(self) -> dict[str, float]:
        criterion = self.settings.criterion
        optimum = known_optimum(self.dataset.network, criterion)
        if optimum is None:
            return {}
        return {"optimum": criterion(optimum), "gap": gap(criterion(self.best), criterion(optimum))}

    def __repr__(self) -> str:
        criterion = self.settings.criterion
        return (
            f"Run({self.settings.label} on {self.dataset.title!r}, {self.last_generation} "
            f"generations: {criterion.name} {criterion.reported(self.best):.5f}, "
            f"baseline {criterion.reported(self.baseline):.5f})"
        )


def generations(
    data: Dataset, *, threads: int | None = None, **settings: Any
) -> Iterator[Generation]:
    """Step the genetic algorithm of John, Granitzer and Helic (2016); the caller drives.

    `settings` are those of `Settings.of`.

    >>> import explorer as ex
    >>> [step.index for step in ex.generations(ex.load("karate"), method="paper", generations=2)]
    [0, 1, 2]
    """
    return breed(require_dataset(data).network, Settings.of(**settings), threads)


def evolve(data: Dataset, *, threads: int | None = None, **settings: Any) -> Run:
    """Run the genetic algorithm to its end. `settings` are those of `Settings.of`.

    >>> import explorer as ex
    >>> run = ex.evolve(ex.load("karate"), method="paper", seed=1)
    >>> bool(run.best.stretch < run.history["best"][0])
    True
    """
    checked = Settings.of(**settings)
    return Run.collect(data, checked, breed(require_dataset(data).network, checked, threads))


def optimum(data: Dataset, criterion: str | Criterion = "stretch") -> Tree | None:
    """A provably best tree, or None where none is within reach (see `known_optimum`)."""
    return known_optimum(require_dataset(data).network, Settings.of(criterion=criterion).criterion)


def baseline(data: Dataset) -> Tree:
    """The breadth-first tree from the node of highest degree."""
    return baseline_tree(require_dataset(data).network)
