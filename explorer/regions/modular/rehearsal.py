"""The kernels that a fit needs after its start, for `compiling_ahead`."""

import numpy as np
from scipy import sparse

from explorer.regions.modular.crossover import best_of
from explorer.regions.modular.graph import Graph, Pairs
from explorer.regions.modular.levels import Levelled
from explorer.regions.modular.moves import move_subtrees
from explorer.regions.ties import split_ties
from explorer.stopping import stop_flag


def rehearse() -> None:
    """The slowest to compile comes first, and then the last to be needed."""
    flows = sparse.csr_array(1 - np.eye(2))
    graph = Graph(Pairs.of(flows), Pairs.of(flows), np.ones((2, 2)))
    tree = Levelled(np.array([[0, 1]], np.int32), np.ones(1), np.ones(1))
    nobody, rng = np.zeros(0, np.uint32), np.random.default_rng(0)
    move_subtrees(graph, tree, np.zeros((4, 3), np.uint32), nobody, 0.0, rng, stop_flag())
    split_ties(tree.parts, tree.f, 1, flows)
    best_of(graph, tree, tree)
