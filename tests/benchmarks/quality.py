"""The best stretch that each way of making trees has reached after so many seconds."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

import explorer as ex
from explorer.trees.spanning import kruskal_tree
from explorer.trees.starts import breadth_first_tree, random_tree
from tests.benchmarks.measure import report

BUDGETS = (1, 3, 10, 20)


def restarted(method):
    def scores(data):
        for seed in count():
            yield from (step.scores[0] for step in ex.generations(data, method=method, seed=seed))

    return scores


def best_of(make):
    """One tree after another, on both cores and with our scoring."""

    def scores(data):
        network = data.network
        with ThreadPoolExecutor(2) as pool:
            for first in count(0, 16):
                yield min(pool.map(lambda at: make(network, at).stretch, range(first, first + 16)))

    return scores


def from_hub(network, at):
    hubs = np.argsort(-network.degrees, kind="stable")
    return breadth_first_tree(network, int(hubs[at % len(hubs)]))


def minimum(network, at):
    """Without weights every tree is minimal, so links between hubs are made the light ones."""
    noise = np.random.default_rng(at).lognormal(0, 0.1 * (at > 0), network.edge_count)
    weights = noise / network.degrees[network.edges].prod(axis=1, dtype=float)
    links = sparse.csr_array((weights, network.edges.T), shape=network.adjacency.shape)
    edges = np.column_stack(minimum_spanning_tree(links).tocoo().coords)
    return kruskal_tree(network, edges.astype(np.int32))


CONTESTANTS = {
    "`memetic`": restarted("memetic"),
    "breadth-first, hub by hub": best_of(from_hub),
    "minimum spanning trees": best_of(minimum),
    "random spanning trees": best_of(lambda net, at: random_tree(net, np.random.default_rng(at))),
    "`paper`": restarted("paper"),
}


def race(scores, data):
    start, found = time.perf_counter(), []
    for score in scores(replace(data)):  # a copy, which must compute its distances again
        found.append((time.perf_counter() - start, score))
        if found[-1][0] > BUDGETS[-1]:
            break
    return [min((s for at, s in found if at <= budget), default=np.nan) for budget in BUDGETS]


def main(_unit):
    for scores in CONTESTANTS.values():  # compiles
        for name in ("karate", "grid"):
            list(zip(range(2), scores(ex.load(name)), strict=False))
    for name in ("wikipedia", "facebook", "grid"):
        data = ex.load(name)
        for contestant, scores in CONTESTANTS.items():
            report(f"{name} | {contestant}", " | ".join(f"{s:.4f}" for s in race(scores, data)))
