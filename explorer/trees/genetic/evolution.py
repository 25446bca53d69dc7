"""The genetic algorithm, one generation at a time."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np

from explorer.compiling import compiling_ahead
from explorer.cores import core_count
from explorer.data.arrays import Array, Floats
from explorer.data.network import Network
from explorer.errors import require_whole
from explorer.stopping import StoppableThreads, checkpoint
from explorer.trees.draws import seeded_generator
from explorer.trees.genetic.moves import Kind, Move
from explorer.trees.genetic.own_operators import crossed, mutated, selected_ranks
from explorer.trees.local_search.improving import improve
from explorer.trees.menus.growing import Order
from explorer.trees.menus.starts import fitted_tree, grown_tree, topical_tree
from explorer.trees.operators import crossover, graft, mutate, roulette_shares, tournament_shares
from explorer.trees.optimum import evident_optimum
from explorer.trees.scoring.criteria import LOCAL_FITNESS, TOPICS, TREE_STEP_FITNESS
from explorer.trees.scoring.tree_step import best_tree_step_tree
from explorer.trees.settings import Settings
from explorer.trees.starts import (
    baseline_tree,
    breadth_first_tree,
    central_roots,
    depth_first_tree,
    hub_first_tree,
    promising_roots,
    random_tree,
    shortest_path_tree,
)
from explorer.trees.tree import Tree

_MIN_NODES_FOR_THREADS = 600  # below this, handing work over costs more than the work

_ROUNDING = 1e-12  # a smaller gain is rounding error
_SELECTIONS = {"roulette": roulette_shares, "tournament": tournament_shares}
_CROSSOVERS = {"path": crossover, "graft": graft}
_DRAWS = 2_000  # to estimate the chances under a user's selection

Mapper = Callable[..., Iterable[Any]]


@dataclass(frozen=True, eq=False, repr=False)
class Generation:
    """One population of a run, as `generations` yields it.

    Attributes
    ----------
    index : int
        The number of the generation. The starting population has 0.
    population : tuple of Tree
        The trees, from best to worst.
    scores : numpy.ndarray
        Their scores, in the same order.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> len(next(ex.generations(data, method="paper")).population)
    24
    """

    index: int
    population: tuple[Tree, ...]
    scores: Floats

    @property
    def best(self) -> Tree:
        """The best tree of the population."""
        return self.population[0]

    @property
    def worst(self) -> Tree:
        """The worst tree of the population."""
        return self.population[-1]

    def __repr__(self) -> str:
        return f"Generation({self.index}, best {self.scores[0]:.5f}, worst {self.scores[-1]:.5f})"


class StoppingRule:
    """Tracks each generation's best score, and tells when the run should stop."""

    def __init__(self, network: Network, settings: Settings, bests: Iterable[float]) -> None:
        self._settings, self._least_cost = settings, np.inf
        optimum, criterion = starting_optimum(network, settings), settings.criterion
        self._optimal_cost = -np.inf if optimum is None else criterion.sign * criterion(optimum)
        self._index = self._improved_at = -1
        for best in bests:
            self.add(best)

    def add(self, best: float) -> None:
        self._index += 1
        cost = self._settings.criterion.sign * best
        if cost < self._least_cost - _ROUNDING:
            self._least_cost, self._improved_at = cost, self._index

    @property
    def is_met(self) -> bool:
        patience = self._settings.patience
        has_stalled = patience > 0 and self._index - self._improved_at >= patience
        is_solved = self._least_cost <= self._optimal_cost + _ROUNDING
        return is_solved or has_stalled or self._index >= self._settings.generations


def starting_optimum(network: Network, settings: Settings) -> Tree | None:
    """The best tree there is, if the run starts from it and so has nothing to search for."""
    may_stop = settings.start == "varied" and settings.patience > 0 and not settings.own_operators
    if not (may_stop and settings.criterion.is_built_in):
        return None
    return evident_optimum(network, settings.criterion)


def breed(
    network: Network,
    settings: Settings,
    threads: int | None = None,
    since: Generation | None = None,
    bests: Iterable[float] = (),
) -> Generator[Generation, None, None]:
    """Yield the starting population and each later generation, until the run ends.

    Every tree draws from a generator seeded by (seed, generation, position), so neither
    `threads` nor the caller's pace can change a result. To go on from a generation, give it as
    `since`, with the best score of each generation before it.
    """
    threads = core_count() if threads is None else require_whole("threads", threads, 1, 1024)
    criterion = settings.criterion
    with compiling_ahead("explorer.trees.genetic.rehearsal"):
        criterion(baseline_tree(network, criterion))  # builds the tables before threads need them
    uses_threads = is_heavy(network, settings) and criterion.thread_safe and threads != 1
    with StoppableThreads(threads) as pool:
        mapper: Mapper = pool.map if uses_threads else map
        generation = since or _first_generation(network, settings, mapper)
        stopping = StoppingRule(network, settings, bests)
        while True:
            yield generation
            stopping.add(generation.scores[0])
            if stopping.is_met:
                return
            generation = _next_generation(generation, settings, mapper)


def is_heavy(network: Network, settings: Settings) -> bool:
    """Whether a generation is worth handing to other threads."""
    return settings.local_search or network.node_count >= _MIN_NODES_FOR_THREADS


def _first_generation(network: Network, settings: Settings, mapper: Mapper) -> Generation:
    start = _start_factory(network, settings)

    def scored(position: int) -> tuple[Tree, float]:
        checkpoint()
        tree = start(position, seeded_generator(settings.first_seed, 0, position))
        return tree, settings.criterion(tree)

    return _ranked(0, list(mapper(scored, range(settings.population))), settings)


def _start_factory(
    network: Network, settings: Settings
) -> Callable[[int, np.random.Generator], Tree]:
    """A function that makes the starting tree for a position in the population."""
    if isinstance(settings.start, Tree):
        tree = own_start(settings.start, network)
        return lambda position, rng: tree
    if network.menu:
        present = baseline_tree(network)
        return lambda position, rng: present
    if optimum := starting_optimum(network, settings):
        return lambda position, rng: optimum
    if network.is_limited or (settings.criterion == TOPICS and settings.start == "varied"):
        return partial(_menu_start, baseline_tree(network, settings.criterion), settings)
    match settings.start:
        case "depth-first":
            return lambda position, rng: depth_first_tree(network, rng)
        case "random":
            return lambda position, rng: random_tree(network, rng)
        case "breadth-first":
            return lambda _, rng: breadth_first_tree(network, int(rng.integers(network.node_count)))
    given = [baseline_tree(network, settings.criterion)]
    if settings.criterion in (LOCAL_FITNESS, TREE_STEP_FITNESS):
        given.append(best_tree_step_tree(network))
    choose, grow = promising_roots, hub_first_tree
    if network.is_weighted:
        choose, grow = central_roots, shortest_path_tree
    roots = choose(network, seeded_generator(settings.first_seed, 0, settings.population))

    def varied_tree(position: int, rng: np.random.Generator) -> Tree:
        if position < len(given):
            return given[position]
        return grow(network, roots[(position - len(given)) % len(roots)])

    return varied_tree


def own_start(tree: Tree, network: Network) -> Tree:
    """The user's starting tree in the run's network, changed where it breaks a constraint."""
    if tree.network is network or network.root is None:
        return tree.within(network)
    return fitted_tree(tree, baseline_tree(network))


def _menu_start(
    baseline: Tree, settings: Settings, position: int, rng: np.random.Generator
) -> Tree:
    if settings.start != "varied":
        return grown_tree(baseline, cast(Order, settings.start), rng)
    if position == 0:
        return baseline
    if settings.criterion == TOPICS:
        return topical_tree(baseline, rng)
    return grown_tree(baseline, "breadth-first", rng)


def _next_generation(parents: Generation, settings: Settings, mapper: Mapper) -> Generation:
    index, child_count = parents.index + 1, settings.population - settings.elite
    mates = [parents.population[rank] for rank in select(parents, settings)]
    mating_mapper: Mapper = map if settings.own_operators else mapper  # may not be thread-safe
    pairs = mating_mapper(partial(mate, mates, index, settings), range(0, child_count, 2))
    children = [child for pair in pairs for child in pair]
    elite = list(zip(parents.population, parents.scores, strict=True))[: settings.elite]
    scored = mapper(partial(improve_and_score, index, settings), children, range(child_count))
    return _ranked(index, [*elite, *scored], settings)


def select(parents: Generation, settings: Settings) -> Array:
    """The ranks of the trees that mate. Draws are independent, so consecutive ones form pairs."""
    rng = seeded_generator(settings.seed, parents.index + 1, settings.population)
    count = settings.population - settings.elite
    if callable(settings.selection):
        return selected_ranks(settings.selection, parents.population, parents.scores, count, rng)
    return rng.choice(settings.population, count, p=selection_shares(parents, settings))


def selection_shares(parents: Generation, settings: Settings) -> Floats:
    """Each rank's chance to be drawn. For a user's selection it is estimated from many draws."""
    if not callable(settings.selection):
        return _SELECTIONS[settings.selection](parents.scores, settings.criterion)
    rng = seeded_generator(settings.seed, parents.index + 1, settings.population)
    ranks = selected_ranks(settings.selection, parents.population, parents.scores, _DRAWS, rng)
    return np.bincount(ranks, minlength=settings.population) / _DRAWS


def mate(
    mates: list[Tree],
    index: int,
    settings: Settings,
    position: int,
    moves: list[Move] | None = None,
) -> list[Tree]:
    """Recombine and mutate the pair at a position. A last tree without a mate only mutates."""
    checkpoint()
    rng = seeded_generator(settings.seed, index, position)
    pair: Sequence[Tree] = mates[position : position + 2]
    if len(pair) == 2 and callable(settings.crossover):
        pair = crossed(settings.crossover, pair[0], pair[1], rng)
        if moves is not None:
            moves.append(Move(Kind.OWN_CROSSOVER, -1, children=tuple(t.parent for t in pair)))
    elif len(pair) == 2:
        pair = _CROSSOVERS[str(settings.crossover)](pair[0], pair[1], rng, moves)
    children = []
    for number, tree in enumerate(pair):
        if moves is not None:
            moves.append(Move(Kind.HOST, number))
        if callable(settings.mutation):
            child = mutated(settings.mutation, tree, rng)
            if moves is not None:
                moves.append(Move(Kind.OWN_MUTATION, number, children=(child.parent,)))
        else:
            child = mutate(tree, settings.mutation * settings.decay ** (index - 1), rng, moves)
        children.append(child)
    return children


def improve_and_score(
    index: int, settings: Settings, child: Tree, position: int
) -> tuple[Tree, float]:
    """Apply local search to a child if that is turned on, and score it."""
    checkpoint()
    if settings.local_search:
        rng = seeded_generator(settings.seed, index, position, 1)
        child = improve(child, settings.criterion, rng)
    return child, settings.criterion(child)


def _ranked(index: int, scored: list[tuple[Tree, float]], settings: Settings) -> Generation:
    scores = np.array([score for _, score in scored])
    order = settings.criterion.ranking(scores)
    return Generation(index, tuple(scored[position][0] for position in order), scores[order])
