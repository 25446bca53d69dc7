"""Trees to start from, and the baseline."""

import numpy as np
from numba import njit
from scipy.sparse.csgraph import breadth_first_order

from explorer.data.arrays import Nodes
from explorer.data.network import Network
from explorer.trees.tree import Tree


def breadth_first_tree(network: Network, root: int) -> Tree:
    """The tree of a breadth-first search that meets neighbours in the order of their ids."""
    _, parent = breadth_first_order(network.adjacency, root)
    return Tree(network, np.maximum(parent, -1).astype(np.int32))


def baseline_tree(network: Network) -> Tree:
    """The breadth-first tree from the node of highest degree."""
    return breadth_first_tree(network, int(network.degrees.argmax()))


def depth_first_tree(network: Network, rng: np.random.Generator) -> Tree:
    """The tree of a depth-first search from a random root, with neighbours in random order."""
    root = int(rng.integers(network.node_count))
    return Tree(network, _depth_first(network.indptr, network.indices.copy(), root, rng))


@njit(cache=True, nogil=True)
def _depth_first(indptr: Nodes, untried: Nodes, root: int, rng: np.random.Generator) -> Nodes:
    unvisited = -2
    parent = np.full(len(indptr) - 1, unvisited, np.int32)
    end = indptr[1:].copy()
    parent[root] = -1
    node = root
    while node >= 0:
        if end[node] == indptr[node]:
            node = parent[node]
            continue
        pick = indptr[node] + int(rng.random() * (end[node] - indptr[node]))
        neighbour = untried[pick]
        end[node] -= 1
        untried[pick] = untried[end[node]]
        if parent[neighbour] == unvisited:
            parent[neighbour] = node
            node = neighbour
    return parent
