"""The genetic algorithm, one generation at a time."""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.network import Network
from explorer.errors import require_whole
from explorer.trees.operators import crossover, mutate, roulette_shares
from explorer.trees.settings import Settings
from explorer.trees.starts import depth_first_tree
from explorer.trees.tree import Tree

_FEWEST_NODES_FOR_THREADS = 600  # below this, handing work over costs more than the work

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


def breed(
    network: Network, settings: Settings, threads: int | None = None
) -> Generator[Generation, None, None]:
    """Yield the starting population and each later generation, until the run ends.

    Every tree draws from a generator seeded by (seed, generation, position), so neither
    `threads` nor the caller's pace can change a result.
    """
    threads = os.cpu_count() if threads is None else require_whole("threads", threads, 1, 1024)
    criterion = settings.criterion
    _ = network.distances.whole_reciprocals, network.distances.closeness  # once, not once a thread
    with ThreadPoolExecutor(threads) as pool:
        parallel = criterion.thread_safe and network.node_count >= _FEWEST_NODES_FOR_THREADS
        mapper: Mapper = pool.map if parallel else map
        generation = _first_generation(network, settings, mapper)
        least_cost, improved_at = np.inf, 0
        while True:
            yield generation
            if criterion.sign * generation.scores[0] < least_cost:
                least_cost, improved_at = criterion.sign * generation.scores[0], generation.index
            stalled = 0 < settings.patience <= generation.index - improved_at
            if stalled or generation.index == settings.generations:
                return
            generation = _next_generation(generation, settings, mapper)


def _first_generation(network: Network, settings: Settings, mapper: Mapper) -> Generation:
    def start(position: int) -> tuple[Tree, float]:
        tree = depth_first_tree(network, np.random.default_rng([settings.seed, 0, position]))
        return tree, settings.criterion(tree)

    return _ranked(0, list(mapper(start, range(settings.population))), settings)


def _next_generation(parents: Generation, settings: Settings, mapper: Mapper) -> Generation:
    index, places = parents.index + 1, settings.population - settings.elite
    wheel = np.random.default_rng([settings.seed, index, settings.population])
    shares = roulette_shares(parents.scores, settings.criterion)
    # The spins are independent, so neighbours in this list are random pairs.
    mates = [parents.population[spin] for spin in wheel.choice(len(shares), places, p=shares)]
    scored = list(zip(parents.population, parents.scores, strict=True))[: settings.elite]
    for litter in mapper(partial(_mate, mates, index, settings), range(0, places, 2)):
        scored.extend(litter)
    return _ranked(index, scored, settings)


def _mate(
    mates: list[Tree], index: int, settings: Settings, position: int
) -> list[tuple[Tree, float]]:
    rng = np.random.default_rng([settings.seed, index, position])
    pair: Sequence[Tree] = mates[position : position + 2]
    if len(pair) == 2:
        pair = crossover(pair[0], pair[1], rng)
    children = [mutate(tree, settings.mutation, rng) for tree in pair]
    return [(child, settings.criterion(child)) for child in children]


def _ranked(index: int, scored: list[tuple[Tree, float]], settings: Settings) -> Generation:
    scores = np.array([score for _, score in scored])
    order = settings.criterion.ranking(scores)
    return Generation(index, tuple(scored[position][0] for position in order), scores[order])
