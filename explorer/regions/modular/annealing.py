"""The search of `modular`: cycles of subtree moves, from single places up to large clusters.

A cycle sweeps the graph, contracts the tree's closest clusters into nodes, and does the same on
that coarser graph. The first cycles cool slowly. The last ones are cold, except that small graphs
are reheated, and keep whatever comes out better.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.cores import core_count
from explorer.data.arrays import Floats
from explorer.regions.ancestors import by_level, spans
from explorer.regions.modular.crossover import best_of
from explorer.regions.modular.graph import Graph
from explorer.regions.modular.levels import MIN_F, Levelled, levelled
from explorer.regions.modular.linked import linked, parts_of, replay
from explorer.regions.modular.moves import move_subtrees, subtrees_to_move, swept
from explorer.regions.modular.start import agglomerate
from explorer.stopping import StoppableThreads, checkpoint, stop_flag

# Effort is counted in steps and not in seconds, so that one seed gives one result on any machine.
_WORK, _WORK_PER_NODE, _MAX_CYCLES = 18e6, 100, 24
_MAX_STAGES = 60
_HOTTEST, _COOLEST = 0.06, 0.012
_COARSER, _COOLER, _COARSEST = 3, 0.45, 60
_REHEATED_NODES, _REHEAT_WORK, _MAX_REHEATS = 400, 8e5, 20
_REHEAT = np.append(np.geomspace(1, 0.1, 8), [0, 0])
_REHEAT_RANGE = np.log([0.02, 1])
_CHAINS = 2
_SHARDS, _SHARDED_PAIRS = 4, 40_000
_CACHED_NODES = 20_000  # larger graphs overflow the CPU cache, and are put in leaf order


def anneal(
    graph: Graph, rng: np.random.Generator, effort: float
) -> Iterator[tuple[Levelled, float]]:
    """Yield the start, and the best tree so far with the share of the work that is done."""
    best = tree = levelled(graph, agglomerate(graph))
    yield best, 0.0
    warm = max(round(effort * np.clip(_WORK / _work(graph), 1, _MAX_CYCLES)), 1)
    heats = np.append(np.geomspace(_HOTTEST, _COOLEST, warm), np.zeros(1 + min(warm // 4, 2)))
    stages = np.array_split(heats, min(len(heats), _MAX_STAGES))
    with StoppableThreads(core_count()) as pool:
        search = _Search(rng, pool, _work(graph), effort)
        for done, stage in enumerate(stages, 1):
            for heat in stage:
                if heat == 0:
                    tree = best_of(graph, best, tree)
                tree = search.in_order(graph, tree, partial(search.cycle, heat=heat))
            best = best_of(graph, best, tree)
            yield best, done / (len(stages) + 1)
        tree = search.in_order(graph, best, partial(search.sweeps, heats=np.zeros(1)))
    yield best_of(graph, best, tree), 1.0


_Improver = Callable[[Graph, Levelled], Levelled]


@dataclass(frozen=True)
class _Search:
    rng: np.random.Generator
    pool: Executor
    finest_work: float
    effort: float

    def cycle(self, graph: Graph, tree: Levelled, heat: float) -> Levelled:
        work, apart = _work(graph), int((tree.f <= MIN_F).sum())
        connected = len(graph.strengths) - apart
        if heat == 0 and connected <= _REHEATED_NODES:
            usual = min(_REHEAT_WORK / np.sqrt(work * self.finest_work), _MAX_REHEATS)
            for _ in range(max(round(self.effort * usual), 1)):
                tree = self.reheated(graph, tree)
        else:
            tree = self.sweeps(graph, tree, np.full(round(np.sqrt(self.finest_work / work)), heat))
        if connected <= _COARSEST:
            return tree
        coarser = partial(self.cycle, heat=_COOLER * heat)
        return _on_clusters(graph, tree, apart + connected // _COARSER, coarser)

    def in_order(self, graph: Graph, tree: Levelled, improve: _Improver) -> Levelled:
        """Call `improve`. A large graph is first renumbered in leaf order, for cache locality."""
        count = len(graph.strengths)
        if count <= _CACHED_NODES:
            return improve(graph, tree)
        return _on_clusters(graph, tree, count, improve)

    def sweeps(self, graph: Graph, tree: Levelled, heats: Floats) -> Levelled:
        """Sweep once at each heat. On a large graph, shards of the subtrees move in parallel."""
        if len(graph.flows.values) < _SHARDED_PAIRS or len(graph.strengths) <= _REHEATED_NODES:
            return _swept(graph, tree, heats, self.rng)
        for heat in heats:
            links = linked(tree.parts)
            shards = np.array_split(subtrees_to_move(tree, links, self.rng), _SHARDS)
            tasks = [
                self.pool.submit(
                    move_subtrees, graph, tree, links.copy(), movers, heat, rng, stop_flag()
                )
                for movers, rng in zip(shards, self.rng.spawn(_SHARDS), strict=True)
            ]
            moves = [task.result() for task in tasks]
            checkpoint()
            replay(links, np.vstack(moves), np.cumsum([len(own) for own in moves]))
            tree = levelled(graph, parts_of(links, self.rng))
        return tree

    def reheated(self, graph: Graph, tree: Levelled) -> Levelled:
        tasks = [
            self.pool.submit(
                _swept, graph, tree, np.exp(rng.uniform(*_REHEAT_RANGE)) * _REHEAT, rng
            )
            for rng in self.rng.spawn(_CHAINS)
        ]
        for task in tasks:
            tree = best_of(graph, tree, task.result())
        return tree


def _swept(graph: Graph, tree: Levelled, heats: Floats, rng: np.random.Generator) -> Levelled:
    tree = swept(graph, tree, heats, rng, stop_flag())
    checkpoint()
    return tree


def _work(graph: Graph) -> float:
    """Estimate the cost of one sweep."""
    return len(graph.flows.values) + len(graph.extra.values) + _WORK_PER_NODE * len(graph.strengths)


def _on_clusters(graph: Graph, tree: Levelled, k: int, improve: _Improver) -> Levelled:
    """Improve the tree above its section of k clusters, on the graph between those."""
    count, parts = len(graph.strengths), by_level(tree.parts, tree.f)[0]
    (below, above), (starts, sizes) = np.split(parts, [count - k]), spans(parts)
    clusters = above[above < 2 * count - k]
    clusters = clusters[np.argsort(starts[clusters])]
    fine = np.append(clusters, np.arange(2 * count - k, 2 * count - 1)).astype(np.int32)
    coarse = np.empty(2 * count - 1, np.int32)
    coarse[fine] = np.arange(len(fine))
    contracted = graph.contracted(np.repeat(np.arange(k), sizes[clusters])[starts[:count]])
    improved = improve(contracted, levelled(contracted, coarse[above]))
    return levelled(graph, np.vstack([below, fine[improved.parts]]))
