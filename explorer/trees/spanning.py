"""A spanning tree from edges in order of preference (Kruskal, 1956)."""

import numpy as np
from numba import njit
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from explorer.data.arrays import Array, Nodes
from explorer.data.network import Network
from explorer.trees.tree import Tree


def first_spanning_tree(network: Network, edges: Nodes) -> Tree:
    """Take each edge in turn that closes no cycle. Together the edges must connect the network."""
    count = network.node_count
    low, high = edges[_joins_parts(edges, count)].T
    links = sparse.csr_array((np.ones(len(low), bool), (low, high)), shape=(count, count))
    _, parent = breadth_first_order(links, 0, directed=False)
    return Tree(network, np.maximum(parent, -1).astype(np.int32))


@njit(cache=True, nogil=True)
def _joins_parts(edges: Nodes, count: int) -> Array:
    leader = np.arange(count)
    taken = np.zeros(len(edges), np.bool_)
    for at in range(len(edges)):
        a, b = _find(leader, edges[at, 0]), _find(leader, edges[at, 1])
        taken[at] = a != b
        leader[a] = b
    return taken


@njit(cache=True, nogil=True, inline="always")
def _find(leader: Array, node: int) -> int:
    while leader[node] != node:
        leader[node] = leader[leader[node]]
        node = leader[node]
    return node
