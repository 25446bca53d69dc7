"""Laying out Wikipedia trees, beside two spring layouts."""

import random

import igraph
import networkx as nx
import numpy as np
import shapely

import explorer as ex
from explorer.plots.trees.layout import tree_layout
from tests.benchmarks.measure import report, timed


def crossings(points, pairs):
    lines = shapely.linestrings(np.asarray(points, float)[pairs])
    return shapely.STRtree(lines).query(lines, "crosses").shape[1] // 2


def by_networkx(tree):
    places = nx.spring_layout(nx.Graph(tree.pairs().tolist()), seed=0)
    return [places[node] for node in range(len(places))]


def by_igraph(tree):
    random.seed(0)
    graph = igraph.Graph(len(tree.parent), tree.pairs().tolist())
    return graph.layout_fruchterman_reingold().coords


def main(_unit):
    data = ex.load("wikipedia")
    tree_layout(ex.baseline(data).shape)  # compiles
    tree = ex.evolve(data, method="paper").best
    ways = {"ours": lambda t: tree_layout(t.shape), "igraph": by_igraph, "networkx": by_networkx}
    for name, lay_out in ways.items():
        seconds, points = timed(lambda lay_out=lay_out: lay_out(tree))
        report(name, f"{seconds:.3f} s | {crossings(points, tree.pairs()):,} crossings")
