"""Scoring Wikipedia trees, beside the libraries that could do it."""

from concurrent.futures import ThreadPoolExecutor

import igraph
import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

import explorer as ex
from tests.benchmarks.measure import fastest, report, timed


def by_scipy(pairs, count):
    links = sparse.csr_array((np.ones(len(pairs)), pairs.T), shape=(count, count))
    return shortest_path(links, directed=False, unweighted=True)


def by_igraph(pairs, count):
    return np.array(igraph.Graph(count, pairs.tolist()).distances())


def by_networkx(pairs, count):
    table = np.empty((count, count))
    for source, hops in nx.all_pairs_shortest_path_length(nx.Graph(pairs.tolist())):
        table[source, list(hops)] = list(hops.values())
    return table


def main(unit):
    data = ex.load("wikipedia")
    network, count = data.network, data.network.node_count
    steps = list(ex.generations(data, method="paper"))
    parents = [tree.parent for step in steps for tree in step.population]

    def row(what, seconds, target=""):
        report(what, f"{1000 * seconds:,.2f} ms | 1/{unit / seconds:,.4g} unit", target)

    def stretch(parent):
        return ex.Tree.unchecked(network, parent).stretch

    row("all trees of a run, one thread", fastest(lambda: [*map(stretch, parents)]) / len(parents))
    with ThreadPoolExecutor(2) as pool:
        seconds = fastest(lambda: [*pool.map(stretch, parents)])
    row("the same, both cores", seconds / len(parents), "1/3000")
    bred = 24 + 19 * steps[-1].index
    row("with breeding", fastest(lambda: ex.evolve(data, method="paper")) / bred, "1/2000")
    row("reading the distance table once", fastest(network.distances.table.max, 50))

    tree, reciprocals = steps[-1].best, network.distances.reciprocals
    for name, peer in (("SciPy", by_scipy), ("igraph", by_igraph), ("networkx", by_networkx)):
        seconds, total = timed(lambda peer=peer: (peer(tree.pairs(), count) * reciprocals).sum())
        assert np.isclose(total / (count * (count - 1)), tree.stretch)
        row(name, seconds)
