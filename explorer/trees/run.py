"""A run of the genetic algorithm, and the library's calls that make one."""

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.cached import cached
from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset, require_dataset
from explorer.data.network import Network
from explorer.declaring import takes
from explorer.display import columns_html
from explorer.errors import ExplorerError, require_whole
from explorer.stopping import interruptible_steps, interruptibly
from explorer.trees.genetic.evolution import Generation, StoppingRule, breed, is_heavy
from explorer.trees.menus.advice import move_table, popular_table
from explorer.trees.menus.constraining import network_for
from explorer.trees.optimum import gap, known_optimum
from explorer.trees.scoring.criteria import COST, CRITERIA, TOPICS, Criterion
from explorer.trees.scoring.scores import require_takes_travel
from explorer.trees.settings import MAX_GENERATIONS, Settings
from explorer.trees.starts import baseline_tree, shortest_tree
from explorer.trees.tree import Tree

Watcher = Callable[[Iterable[Generation]], Iterable[Generation]]


class Record(NamedTuple):
    """What a run keeps of every generation: its best tree, and all scores from best to worst."""

    best: Tree
    scores: Floats


def add_record(records: list[Record], generation: Generation) -> None:
    """Append a generation's record, unless it has been recorded already."""
    if generation.index == len(records):
        if records and records[-1].best is not generation.best:
            records[-1].best.clear_cache()
        records.append(Record(generation.best, generation.scores))


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A run of the genetic algorithm, as `evolve` returns it.

    Attributes
    ----------
    dataset : Dataset
        The data that it ran on.
    settings : Settings
        Every keyword of `evolve`, with the defaults filled in.
    records : tuple of Record
        For each generation, its `best` tree and all its `scores`.
    final : Generation or None
        The whole last population, if it was kept.

    Examples
    --------
    >>> import explorer as ex
    >>> run = ex.evolve(ex.load("florentine"), method="paper", generations=3)
    >>> run.history.shape
    (4, 3)
    """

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
        """Make a run from generations, consuming them to their end.

        Parameters
        ----------
        dataset : Dataset
            The data that they were bred on.
        settings : Settings
            The settings that they were bred with.
        bred : iterable of Generation
            At least one generation.
        earlier : iterable of Record
            The records of any generations before those.

        Returns
        -------
        Run
            The run up to the last of the generations.

        Examples
        --------
        >>> import explorer as ex
        >>> data = ex.load("florentine")
        >>> run = ex.evolve(data, method="paper", generations=3)
        >>> ex.Run.collect(data, run.settings, run.bred_from(0)).history.equals(run.history)
        True
        """
        records = list(earlier)
        for generation in bred:
            add_record(records, generation)
        return cls(dataset, settings, tuple(records), generation)

    def bred_from(self, index: int) -> Generator[Generation, None, None]:
        """Breed the run again, starting no later than a given generation.

        Parameters
        ----------
        index : int
            The first generation that is needed.

        Returns
        -------
        generator of Generation
            It starts at the last generation if that is kept and not after `index`, and else at 0.

        Examples
        --------
        >>> import explorer as ex
        >>> run = ex.evolve(ex.load("florentine"), method="paper", generations=3)
        >>> [generation.index for generation in run.bred_from(1)]
        [0, 1, 2, 3]
        """
        network, final = self.network, self.final
        if final is None or final.index > index:
            return breed(network, self.settings)
        bests = [record.scores[0] for record in self.records[: final.index]]
        return breed(network, self.settings, since=final, bests=bests)

    def resumed(self, generations: int | None = None, watch: Watcher = iter) -> "Run":
        """Continue the run, with the same result as if it had never stopped.

        Parameters
        ----------
        generations : int, optional
            A new limit on the generations. By default the run keeps its own.
        watch : callable
            Wraps the iterator of generations, for example `tqdm` for a progress bar.

        Returns
        -------
        Run
            A new, longer run.

        Examples
        --------
        >>> import explorer as ex
        >>> run = ex.evolve(ex.load("florentine"), method="paper", generations=3)
        >>> run.resumed(5).last_generation
        5
        """
        longer = with_limit(self, generations)
        bred = watch(longer.bred_from(self.last_generation))
        return _collected(self.dataset, longer.settings, bred, self.records)

    def generation(self, index: int, watch: Watcher = iter) -> Generation:
        """Get a whole population. All but the last are bred again from the seed.

        Parameters
        ----------
        index : int
            The generation, from 0 to `last_generation`.
        watch : callable
            Wraps the iterator of generations, for example `tqdm` for a progress bar.

        Returns
        -------
        Generation
            Its trees and scores, from best to worst.

        Examples
        --------
        >>> import explorer as ex
        >>> run = ex.evolve(ex.load("florentine"), method="paper", generations=3)
        >>> len(run.generation(1).population)
        24
        """
        require_whole("generation", index, 0, self.last_generation)
        if self.final and index == self.final.index:
            return self.final
        bred = next((step for step in watch(self.bred_from(index)) if step.index == index), None)
        if bred is None or not np.allclose(
            bred.scores, self.records[index].scores, rtol=1e-9, atol=0
        ):
            raise ExplorerError(
                f"Generation {index} cannot be bred again: the search, or your own code, has "
                "changed since this run. Its best trees and its last population are kept."
            )
        return bred

    @property
    def network(self) -> Network:
        """The network that its trees span. With a root, that is what the root reaches."""
        return self.records[0].best.network

    @property
    def unreached(self) -> list[Hashable]:
        """The nodes of the data that the root does not reach, or that a given menu lacks."""
        ids = tuple(id_ for id_, _ in self.network.constraints.unreached)
        return list(self.dataset.flows.originals.nodes_for(ids))

    @property
    def last_generation(self) -> int:
        """The number of the last generation. The starting population is generation 0."""
        return len(self.records) - 1

    @property
    def has_ended(self) -> bool:
        """Whether the run ran out of generations or of patience, or began at the optimum."""
        return StoppingRule(self.network, self.settings, self.history["best"]).is_met

    @property
    def is_estimated(self) -> bool:
        """Whether the scores are estimates from sampled nodes, as on a very large network."""
        criterion = self.settings.criterion
        return criterion.is_built_in and criterion != TOPICS and self.network.is_estimated

    @property
    def best_generation(self) -> int:
        """The generation in which the best tree first appeared."""
        return int(self.settings.criterion.ranking(self.history["best"].to_numpy())[0])

    @property
    def best(self) -> Tree:
        """The best tree of all generations."""
        return self.records[self.best_generation].best

    @cached
    def baseline(self) -> Tree:
        """The tree of `baseline` that obeys the same constraints, for comparison."""
        return baseline_tree(self.network, self.settings.criterion)

    @cached
    def history(self) -> pd.DataFrame:
        """The best, mean and worst score of each generation, as the search saw them."""
        rows = [(scores[0], scores.mean(), scores[-1]) for _, scores in self.records]
        return pd.DataFrame(rows, columns=["best", "mean", "worst"]).rename_axis("generation")

    def tree(self, generation: int, rank: int = 0, watch: Watcher = iter) -> Tree:
        """Get any tree of the run. Trees that it did not keep are bred again from the seed.

        Parameters
        ----------
        generation : int
            The generation, from 0 to `last_generation`.
        rank : int
            The tree's rank in that generation, where 0 is the best.
        watch : callable
            Wraps the iterator of generations, for example `tqdm` for a progress bar.

        Returns
        -------
        Tree
            The tree at that rank.

        Examples
        --------
        >>> import explorer as ex
        >>> run = ex.evolve(ex.load("florentine"), method="paper", generations=3)
        >>> run.tree(0, rank=23).stretch > run.tree(0).stretch
        True
        """
        require_whole("generation", generation, 0, self.last_generation)
        require_whole("rank", rank, 0, self.settings.population - 1)
        if rank == 0:
            return self.records[generation].best
        return self.generation(generation, watch).population[rank]

    def moves(self) -> pd.DataFrame:
        """List the pages that the best tree moves from their place in the present `menu`.

        Returns
        -------
        pandas.DataFrame
            For each move, the best first: the `node` and its `name`, the headings `from` and `to`,
            its `gain` by the criterion, the `pages` that go along, a `reason`, and the `links`
            that speak for it. The gains add up to the whole.

        Examples
        --------
        >>> import explorer as ex
        >>> data = ex.load("karate")
        >>> run = ex.evolve(data, menu=ex.baseline(data).edges(), max_moves=2)
        >>> len(run.moves())
        2
        """
        return move_table(self.best, self.settings.criterion)

    def popular_and_deep(self) -> pd.DataFrame:
        """List up to 20 pages with over twice the mean visits, three or more clicks from the root.

        Without `visits` their links count. The clicks are those of any present `menu`.

        Returns
        -------
        pandas.DataFrame
            Each page's share and `clicks`, and with a menu its `clicks_after` the moves.

        Examples
        --------
        >>> import explorer as ex
        >>> run = ex.evolve(ex.load("karate"), root="16", generations=0)
        >>> run.popular_and_deep()["node"].tolist()
        ['33', '32', '2']
        """
        return popular_table(self.best)

    def summary(self) -> dict[str, Any]:
        """Collect the best tree's scores, the baseline's and the settings, as in `summary.json`.

        Returns
        -------
        dict
            Plain values that JSON can hold, with the gap to the optimum where that is known.

        Examples
        --------
        >>> import explorer as ex
        >>> run = ex.evolve(ex.load("florentine"), method="paper", generations=3)
        >>> run.summary()["settings"]["crossover"]
        'path'
        """
        return {
            **self._scores_of(self.best),
            "baseline": self._scores_of(self.baseline),
            **self._moves_made(),
            **self._gap(),
            "best_generation": self.best_generation,
            "last_generation": self.last_generation,
            "data": self.dataset.title,
            "data_checksum": self.dataset.checksum,
            "settings": self.settings.describe(),
            "notes": [*self.dataset.notes, *self.network.notes],
            **self._unreached_ids(),
        }

    def _scores_of(self, tree: Tree) -> dict[str, Any]:
        criterion = self.settings.criterion
        own = {criterion.name: criterion(tree)} if criterion in (TOPICS, COST) else {}
        return own | tree.scores()

    def _moves_made(self) -> dict[str, Any]:
        menu = self.network.menu
        if menu is None:
            return {}
        present = self._scores_of(Tree.unchecked(self.network, menu.shape.parent))
        return {"present_menu": present, "moves": len(menu.moved(self.best.shape.parent))}

    def _unreached_ids(self) -> dict[str, list[str]]:
        if self.network.root is None:
            return {}
        return {"unreached": [id_ for id_, _ in self.network.constraints.unreached]}

    def _gap(self) -> dict[str, float]:
        criterion = self.settings.criterion
        optimum = known_optimum(self.network, criterion)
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


def with_limit(run: Run, generations: int | None) -> Run:
    """The same run under another limit on its generations, if one is given."""
    if generations is None:
        return run
    limit = require_whole("generations", generations, run.last_generation, MAX_GENERATIONS)
    return replace(run, settings=replace(run.settings, generations=limit))


@takes(Settings)
def generations(
    data: Dataset,
    *,
    length: str | None = None,
    demand: str | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Iterator[Generation]:
    """Run the genetic algorithm one generation at a time.

    Nothing is bred until you ask for the next generation, so you can stop at any point. The
    keywords are those of `evolve`.

    Parameters
    ----------
    data : Dataset
        The network, from `load`.
    length, demand : str, optional
        "distance" and "flows", as in `evolve`.
    threads : int, optional
        The number of threads; by default, one for each core. It does not change the result.
    **settings

    Returns
    -------
    iterator of Generation
        The starting population, and then each later one.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> [step.index for step in ex.generations(data, method="paper", generations=2)]
    [0, 1, 2]
    """
    checked = Settings.of(**settings)
    network = network_for(require_dataset(data).with_travel(length, demand), checked)
    bred = breed(network, checked, threads)
    if is_heavy(network, checked) and not _has_own_code(checked):
        return interruptible_steps(bred)
    return bred


@takes(Settings)
def evolve(
    data: Dataset,
    *,
    length: str | None = None,
    demand: str | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Run:
    """Evolve a spanning tree that is good to navigate by.

    This is the genetic algorithm of John, Granitzer and Helic (2016), by default with local search.
    Trees span the largest connected component, and ignore direction and weights.

    Where the data has lengths or a demand, stretch and cost go by them. The other built-in criteria
    cannot, and are refused.

    For a tree that can serve as a menu, give a `root`, `max_children`, `follow_links`, edges to
    `keep` or `visits`. Every tree of the run, and its baseline, then obeys them. To improve a
    site's present `menu` by a few moves, give that and `max_moves`.

    Each operator can be your own function, which must draw only from the NumPy generator `rng`:
    `selection(population, scores, rng)` returns one tree of the population, which is sorted from
    best to worst; `crossover(first, second, rng)` returns two trees; and `mutation(tree, rng)`
    returns one.

    Parameters
    ----------
    data : Dataset
        The network, from `load`.
    length : {"distance"}, optional
        Take the links' lengths from the data's places or distances. A column is given to `load`.
    demand : {"flows"}, optional
        Let each pair count by its flow in the data. A file or a frame is given to `load`.
    threads : int, optional
        The number of threads; by default, one for each core. It does not change the result.
    **settings

    Returns
    -------
    Run
        Its `best` tree, the `baseline` to compare it with, and its `history`.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> run = ex.evolve(data, method="paper", seed=1)
    >>> run.best.stretch < run.tree(0).stretch
    True
    >>> def among_the_best(population, scores, rng):
    ...     return population[rng.integers(3)]
    >>> ex.evolve(data, selection=among_the_best).summary()["settings"]["selection"]
    'own among_the_best'
    >>> menu = ex.evolve(data, root="Strozzi", max_children=3, criterion="topics").best
    >>> menu.root, menu.scores()["most_children"]
    ('Strozzi', 3)
    """
    checked = Settings.of(**settings)
    data = require_dataset(data).with_travel(length, demand)
    network = network_for(data, checked)
    return _collected(data, checked, breed(network, checked, threads))


def _collected(
    data: Dataset, settings: Settings, bred: Iterable[Generation], earlier: Iterable[Record] = ()
) -> Run:
    collect = partial(Run.collect, data, settings, bred, earlier)
    return collect() if _has_own_code(settings) else interruptibly(collect)


def _has_own_code(settings: Settings) -> bool:
    """That stays on the caller's thread, where a debugger and Ctrl-C can get into it."""
    return bool(settings.own_operators) or settings.criterion not in CRITERIA.values()


def optimum(data: Dataset, criterion: str | Criterion = "stretch") -> Tree | None:
    """Find a provably best tree, where that is feasible.

    For stretch it is feasible on up to 16 nodes, and on cycles, complete bipartite networks and
    networks with a node linked to all others. For cost, and with lengths or a demand, it is
    feasible on up to 16 nodes. For tree-step fitness it is feasible on up to 12,000 nodes.

    Parameters
    ----------
    data : Dataset
        The network, from `load`.
    criterion : str or Criterion
        What makes a tree good, as in `evolve`.

    Returns
    -------
    Tree or None
        A tree that no other beats, or None if none is known.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> ex.optimum(data).stretch <= ex.baseline(data).stretch
    True
    """
    network, chosen = require_dataset(data).network, Settings.of(criterion=criterion).criterion
    if chosen.is_built_in:
        require_takes_travel(chosen.name, network)
    return known_optimum(network, chosen)


def baseline(data: Dataset, criterion: str | Criterion = "cost") -> Tree:
    """Build the breadth-first tree from the node of highest degree.

    In a network without hubs, such as a grid, it is the best of that tree and those from the four
    most central nodes. A run with constraints has its own baseline, `run.baseline`.

    With lengths or a demand it is the better of the minimum spanning tree and the shortest-path
    tree from the median, which is the node that the ends of all trips have the least way to.

    Parameters
    ----------
    data : Dataset
        The network, from `load`.
    criterion : str or Criterion
        "cost" or "stretch", which decides between those two.

    Returns
    -------
    Tree
        The tree, in which neighbours were visited in the order of their ids.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> ex.baseline(data).facts()["main hub"]
    'Medici'
    """
    return baseline_tree(require_dataset(data).network, Settings.of(criterion=criterion).criterion)


def minimum_spanning_tree(data: Dataset) -> Tree:
    """Build the spanning tree of least total length, which takes no account of trips.

    Parameters
    ----------
    data : Dataset
        A network with lengths, from `load`.

    Returns
    -------
    Tree
        The tree. Of equally long links, that of the lower ids comes first.

    Examples
    --------
    >>> import explorer as ex
    >>> flights = ex.load("us-airports", length="distance", demand="flows")
    >>> round(ex.minimum_spanning_tree(flights).cost, 2)
    1.89
    """
    if require_dataset(data).lengths is None:
        raise ExplorerError(f"{data.title} has no lengths. Load it with the option length.")
    return shortest_tree(data.network)
