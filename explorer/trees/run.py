"""A run of the genetic algorithm, and the library's calls that make one."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from explorer.cached import cached
from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset, require_dataset
from explorer.declaring import takes
from explorer.display import columns_html
from explorer.errors import require_whole
from explorer.trees.criteria import Criterion
from explorer.trees.evolution import Generation, StoppingRule, breed
from explorer.trees.optimum import gap, known_optimum
from explorer.trees.settings import MAX_GENERATIONS, Settings
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree

Watcher = Callable[[Iterable[Generation]], Iterable[Generation]]


class Record(NamedTuple):
    """What a run keeps of every generation: its best tree, and all scores from best to worst."""

    best: Tree
    scores: Floats


def add_record(records: list[Record], generation: Generation) -> None:
    """Record a generation, if it is the next."""
    if generation.index == len(records):
        if records and records[-1].best is not generation.best:
            records[-1].best.slim()
        records.append(Record(generation.best, generation.scores))


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A record of each generation. `final` is the whole of the last one, where it was kept."""

    dataset: Dataset
    settings: Settings
    records: tuple[Record, ...]
    final: Generation | None = None

    @classmethod
    def collect(
        cls,
        dataset: Dataset,
        settings: Settings,
        bred: Iterable[Generation],
        earlier: Iterable[Record] = (),
    ) -> "Run":
        """Follow generations to their end, after any that were recorded `earlier`."""
        records = list(earlier)
        for generation in bred:
            add_record(records, generation)
        return cls(dataset, settings, tuple(records), generation)

    def bred_from(self, index: int) -> Generator[Generation, None, None]:
        """Breed again: from the last generation if that is kept and early enough, else from 0."""
        network, final = self.dataset.network, self.final
        if final is None or final.index > index:
            return breed(network, self.settings)
        bests = [record.scores[0] for record in self.records[: final.index]]
        return breed(network, self.settings, since=final, bests=bests)

    def resumed(self, generations: int | None = None, watch: Watcher = iter) -> "Run":
        """Go on to the end, or up to more `generations`, as if the run had never stopped."""
        if generations is None:
            generations = self.settings.generations
        generations = require_whole(
            "generations", generations, self.last_generation, MAX_GENERATIONS
        )
        longer = replace(self, settings=replace(self.settings, generations=generations))
        bred = watch(longer.bred_from(self.last_generation))
        return Run.collect(self.dataset, longer.settings, bred, self.records)

    def generation(self, index: int, watch: Watcher = iter) -> Generation:
        """A whole population. All but the last are bred again from the seed, through `watch`."""
        require_whole("generation", index, 0, self.last_generation)
        if self.final and index == self.final.index:
            return self.final
        return next(step for step in watch(self.bred_from(index)) if step.index == index)

    @property
    def last_generation(self) -> int:
        return len(self.records) - 1

    @property
    def has_ended(self) -> bool:
        """Whether it ran to its end, or was stopped before."""
        return StoppingRule(self.settings, self.history["best"]).is_met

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
        return self.generation(generation, watch).population[rank]

    def summary(self) -> dict[str, Any]:
        """The best tree's scores, the baseline's, and the settings, as in `summary.json`."""
        return {
            **self.best.scores(),
            "baseline": self.baseline.scores(),
            **self._gap(),
            "best_generation": self.best_generation,
            "last_generation": self.last_generation,
            "data": self.dataset.title,
            "data_checksum": self.dataset.checksum,
            "settings": self.settings.describe(),
            "notes": self.dataset.receipt(),
        }

    def _gap(self) -> dict[str, float]:
        criterion = self.settings.criterion
        optimum = known_optimum(self.dataset.network, criterion)
        if optimum is None:
            return {}
        return {"optimum": criterion(optimum), "gap": gap(criterion(self.best), criterion(optimum))}

    def _repr_html_(self) -> str:
        title = f"{self.settings.label} on {self.dataset.title}, generation {self.last_generation}"
        trees = {"start": self.records[0].best, "best": self.best, "baseline": self.baseline}
        return columns_html(title, {name: tree.facts() for name, tree in trees.items()})

    def __repr__(self) -> str:
        criterion = self.settings.criterion
        return (
            f"Run({self.settings.label} on {self.dataset.title!r}, {self.last_generation} "
            f"generations: {criterion.name} {criterion.reported(self.best):.5f}, "
            f"baseline {criterion.reported(self.baseline):.5f})"
        )


@takes(Settings)
def generations(
    data: Dataset, *, threads: int | None = None, **settings: Any
) -> Iterator[Generation]:
    """Step the genetic algorithm of John, Granitzer and Helic (2016); the caller drives.

    Parameters
    ----------
    **settings

    >>> import explorer as ex
    >>> [step.index for step in ex.generations(ex.load("karate"), method="paper", generations=2)]
    [0, 1, 2]
    """
    return breed(require_dataset(data).network, Settings.of(**settings), threads)


@takes(Settings)
def evolve(data: Dataset, *, threads: int | None = None, **settings: Any) -> Run:
    """Run the genetic algorithm to its end.

    Parameters
    ----------
    **settings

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
