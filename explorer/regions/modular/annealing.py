"""The search of `modular`: cycles of subtree moves, from single places up to large clusters.

A cycle sweeps the graph, contracts the tree's closest clusters into nodes, and does the same on
that coarser graph. The cycles cool slowly. Then the tree's top, which is all of a small tree, is
annealed again and again, and keeps whatever comes out better, until it has settled.
"""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.compiling import compiling_ahead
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
_WORK, _WORK_PER_NODE, _MAX_CYCLES = 18e6, 100, 18
_MAX_STAGES = 60
_HOTTEST, _COOLEST = 0.06, 0.012
_COARSER, _COOLER, _COARSEST = 3, 0.45, 60
_TOP_NODES, _TOP_WORK, _MAX_ROUNDS, _PATIENCE = 400, 2e5, 6, 2
_TOP_HEATS = np.append(np.geomspace(_HOTTEST, _COOLEST, 8), 0)
_REHEATS, _MAX_REHEATS = 15, 3  # so only the least efforts get fewer
_REHEAT, _REHEAT_RANGE = np.array([1, 0.3, 0]), np.log([0.003, 0.05])
_LEAST_GAIN = 1e-6  # in log-likelihood for each trip
_SHARDS, _SHARDED_PAIRS = 4, 40_000
_CACHED_NODES = 20_000  # larger graphs overflow the CPU cache, and are put in leaf order


def anneal(
    graph: Graph, rng: np.random.Generator, effort: float
) -> Iterator[tuple[Levelled, float]]:
    """Yield the start, and the best tree so far with the share of the work that is done."""
    with compiling_ahead("explorer.regions.modular.rehearsal"):
        best = tree = levelled(graph, agglomerate(graph))
    yield best, 0.0
    most = _MAX_CYCLES if len(graph.strengths) > _TOP_NODES else len(_TOP_HEATS)
    warm = max(round(effort * np.clip(_WORK / _work(graph), 1, most)), 1)
    heats = np.append(np.geomspace(_HOTTEST, _COOLEST, warm), np.zeros(min(warm // 4, 1)))
    stages = np.array_split(heats, min(len(heats), _MAX_STAGES))
    with StoppableThreads(core_count()) as pool:
        search = _Search(rng, pool, _work(graph), effort)
        for done, stage in enumerate(stages, 1):
            for heat in stage:
                tree = search.in_order(graph, tree, partial(search.cycle, heat=heat))
            best = best_of(graph, best, tree)
            yield best, done / (len(stages) + 2)
        best = best_of(graph, best, search.in_order(graph, best, search.last_cycle))
        yield best, (len(stages) + 1) / (len(stages) + 2)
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
        count = round(np.sqrt(self.finest_work / _work(graph)))
        tree = self.sweeps(graph, tree, np.full(count, heat))
        return _coarser(graph, tree, partial(self.cycle, heat=_COOLER * heat))

    def last_cycle(self, graph: Graph, tree: Levelled) -> Levelled:
        if _connected_nodes(tree) <= _TOP_NODES:
            return self.settled(graph, tree)
        count = round(np.sqrt(self.finest_work / _work(graph)))
        return _coarser(graph, self.sweeps(graph, tree, np.zeros(count)), self.last_cycle)

    def settled(self, graph: Graph, tree: Levelled) -> Levelled:
        """Cross the tree with two new ones at a time, until that has gained nothing for a while."""
        tree, idle = self.reheated(graph, tree), 0
        usual = np.clip(_TOP_WORK / np.sqrt(_work(graph) * self.finest_work), 1, _MAX_ROUNDS)
        for _ in range(round(self.effort * usual)):
            before = tree
            chains = [replace(self, rng=rng, finest_work=_work(graph)) for rng in self.rng.spawn(2)]
            for task in [self.pool.submit(chain.anew, graph) for chain in chains]:
                tree = best_of(graph, tree, task.result())
            idle = 0 if tree.likelihood > before.likelihood + _LEAST_GAIN else idle + 1
            if idle >= self.effort * _PATIENCE:
                break
        return tree

    def anew(self, graph: Graph) -> Levelled:
        tree = levelled(graph, agglomerate(graph))
        for heat in _TOP_HEATS:
            tree = self.cycle(graph, tree, heat)
        return self.reheated(graph, tree)

    def reheated(self, graph: Graph, tree: Levelled) -> Levelled:
        """A cycle of brief and mild reheats, which find the last gains far sooner than hot ones."""
        count = min(math.ceil(_REHEATS * self.effort), _MAX_REHEATS)
        for heat in np.exp(self.rng.uniform(_REHEAT_RANGE[0], _REHEAT_RANGE[1], count)):
            tree = best_of(graph, tree, _swept(graph, tree, heat * _REHEAT, self.rng))
        return _coarser(graph, tree, self.reheated)

    def in_order(self, graph: Graph, tree: Levelled, improve: _Improver) -> Levelled:
        """Call `improve`. A large graph is first renumbered in leaf order, for cache locality."""
        count = len(graph.strengths)
        if count <= _CACHED_NODES:
            return improve(graph, tree)
        return _on_clusters(graph, tree, count, improve)

    def sweeps(self, graph: Graph, tree: Levelled, heats: Floats) -> Levelled:
        """Sweep once at each heat. On a large graph, shards of the subtrees move in parallel."""
        if len(graph.flows.values) < _SHARDED_PAIRS or _connected_nodes(tree) <= _TOP_NODES:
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


def _swept(graph: Graph, tree: Levelled, heats: Floats, rng: np.random.Generator) -> Levelled:
    tree = swept(graph, tree, heats, rng, stop_flag())
    checkpoint()
    return tree


def _work(graph: Graph) -> float:
    """Estimate the cost of one sweep."""
    return len(graph.flows.values) + len(graph.extra.values) + _WORK_PER_NODE * len(graph.strengths)


def _connected_nodes(tree: Levelled) -> int:
    return 1 + int((tree.f > MIN_F).sum())


def _coarser(graph: Graph, tree: Levelled, improve: _Improver) -> Levelled:
    """Take the next step of a cycle, if the graph is not coarse enough yet."""
    connected = _connected_nodes(tree)
    if connected <= _COARSEST:
        return tree
    apart = len(graph.strengths) - connected
    return _on_clusters(graph, tree, apart + connected // _COARSER, improve)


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
