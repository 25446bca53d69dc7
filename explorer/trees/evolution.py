"""The genetic algorithm, one generation at a time."""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.data.network import Network
from explorer.errors import require_whole
from explorer.trees.criteria import LOCAL_FITNESS, TREE_STEP_FITNESS
from explorer.trees.draws import stream
from explorer.trees.local_search import improve
from explorer.trees.moves import Kind, Move
from explorer.trees.operators import crossover, graft, mutate, roulette_shares, tournament_shares
from explorer.trees.settings import Settings
from explorer.trees.starts import (
    baseline_tree,
    breadth_first_tree,
    depth_first_tree,
    hub_first_tree,
    promising_roots,
    random_tree,
)
from explorer.trees.tree import Tree
from explorer.trees.tree_step import best_tree_step_tree

_FEWEST_NODES_FOR_THREADS = 600  # below this, handing work over costs more than the work

_ROUNDING = 1e-12  # equal trees may differ by this much, which is no gain
_SELECTIONS = {"roulette": roulette_shares, "tournament": tournament_shares}

Mapper = Callable[..., Iterable[Any]]


@dataclass(frozen=True, eq=False, repr=False)
class Generation:
    """A population and its scores, from best to worst. The start has index 0."""

    index: int
    population: tuple[Tree, ...]
    scores: Floats

    @property
    def best(self) -> Tree:
        return self.population[0]

    @property
    def worst(self) -> Tree:
        return self.population[-1]

    def __repr__(self) -> str:
        return f"Generation({self.index}, best {self.scores[0]:.5f}, worst {self.scores[-1]:.5f})"


class Ending:
    """Follows the best score of each generation, to tell when a run is over."""

    def __init__(self, settings: Settings, bests: Iterable[float]) -> None:
        self._settings, self._least_cost = settings, np.inf
        self._index = self._improved_at = -1
        for best in bests:
            self.add(best)

    def add(self, best: float) -> "Ending":
        self._index, cost = self._index + 1, self._settings.criterion.sign * best
        if cost < self._least_cost - _ROUNDING:
            self._least_cost, self._improved_at = cost, self._index
        return self

    @property
    def has_come(self) -> bool:
        stalled = 0 < self._settings.patience <= self._index - self._improved_at
        return stalled or self._index >= self._settings.generations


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
    threads = os.cpu_count() if threads is None else require_whole("threads", threads, 1, 1024)
    criterion = settings.criterion
    criterion(baseline_tree(network))  # builds the distance tables once, not once a thread
    if settings.local_search and not network.is_sampled:
        _ = network.distances.reciprocals
    heavy = settings.local_search or network.node_count >= _FEWEST_NODES_FOR_THREADS
    with ThreadPoolExecutor(threads) as pool:
        mapper: Mapper = pool.map if heavy and criterion.thread_safe and threads != 1 else map
        generation = since or _first_generation(network, settings, mapper)
        ending = Ending(settings, bests)
        while True:
            yield generation
            if ending.add(generation.scores[0]).has_come:
                return
            generation = _next_generation(generation, settings, mapper)


def _first_generation(network: Network, settings: Settings, mapper: Mapper) -> Generation:
    start = _starter(network, settings)

    def scored(position: int) -> tuple[Tree, float]:
        tree = start(position, stream(settings.first_seed, 0, position))
        return tree, settings.criterion(tree)

    return _ranked(0, list(mapper(scored, range(settings.population))), settings)


def _starter(network: Network, settings: Settings) -> Callable[[int, np.random.Generator], Tree]:
    """A function that makes the starting tree for a position in the population."""
    match settings.start:
        case Tree() as own:
            tree = own.within(network)
            return lambda position, rng: tree
        case "depth-first":
            return lambda position, rng: depth_first_tree(network, rng)
        case "random":
            return lambda position, rng: random_tree(network, rng)
        case "breadth-first":
            return lambda _, rng: breadth_first_tree(network, int(rng.integers(network.node_count)))
    given = [baseline_tree(network)]
    if settings.criterion in (LOCAL_FITNESS, TREE_STEP_FITNESS):
        given.append(best_tree_step_tree(network))
    roots = promising_roots(network, stream(settings.first_seed, 0, settings.population))
    return lambda position, rng: (
        given[position]
        if position < len(given)
        else hub_first_tree(network, roots[(position - len(given)) % len(roots)])
    )


def _next_generation(parents: Generation, settings: Settings, mapper: Mapper) -> Generation:
    index, places = parents.index + 1, settings.population - settings.elite
    mates = [parents.population[rank] for rank in select(parents, settings)[1]]
    litters = mapper(partial(mate, mates, index, settings), range(0, places, 2))
    children = [child for litter in litters for child in litter]
    elite = list(zip(parents.population, parents.scores, strict=True))[: settings.elite]
    raised = mapper(partial(bring_up, index, settings), children, range(places))
    return _ranked(index, [*elite, *raised], settings)


def select(parents: Generation, settings: Settings) -> tuple[Floats, Array]:
    """Each rank's chance, and the ranks drawn. Draws are independent, so neighbours are mates."""
    wheel = stream(settings.seed, parents.index + 1, settings.population)
    shares = _SELECTIONS[settings.selection](parents.scores, settings.criterion)
    return shares, wheel.choice(len(shares), settings.population - settings.elite, p=shares)


def mate(
    mates: list[Tree],
    index: int,
    settings: Settings,
    position: int,
    moves: list[Move] | None = None,
) -> list[Tree]:
    """Recombine and mutate the pair at a position. An odd one out only mutates."""
    rng = stream(settings.seed, index, position)
    pair: Sequence[Tree] = mates[position : position + 2]
    if len(pair) == 2:
        pair = (crossover if settings.method == "paper" else graft)(pair[0], pair[1], rng, moves)
    rate, children = settings.mutation * settings.decay ** (index - 1), []
    for number, tree in enumerate(pair):
        if moves is not None:
            moves.append(Move(Kind.HOST, number))
        children.append(mutate(tree, rate, rng, moves))
    return children


def bring_up(index: int, settings: Settings, child: Tree, position: int) -> tuple[Tree, float]:
    """A child after any local search, and its score."""
    if settings.local_search:
        rng = stream(settings.seed, index, position, 1)
        child = improve(child, settings.criterion, rng)
    return child, settings.criterion(child)


def _ranked(index: int, scored: list[tuple[Tree, float]], settings: Settings) -> Generation:
    scores = np.array([score for _, score in scored])
    order = settings.criterion.ranking(scores)
    return Generation(index, tuple(scored[position][0] for position in order), scores[order])
