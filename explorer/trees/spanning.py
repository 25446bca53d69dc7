"""A spanning tree from edges in order of preference (Kruskal, 1956)."""

import numpy as np

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Array, Nodes
from explorer.data.network import Network
from explorer.trees.tree import Tree


def kruskal_tree(network: Network, edges: Nodes) -> Tree:
    """Keep each edge in turn unless it closes a cycle. The edges must span the network."""
    return Tree.unchecked(network, _kruskal(edges, np.arange(network.node_count, dtype=np.int32)))


@kernel
def _kruskal(edges: Nodes, leader: Nodes) -> Nodes:
    """Return the parents, with node 0 as the root. `leader` is the union-find array."""
    degree, parent = np.zeros(len(leader), np.int32), np.zeros(len(leader), np.int32)
    for at in range(len(edges)):
        a, b = edges[at, 0], edges[at, 1]
        first, second = _find(leader, a), _find(leader, b)
        if first != second:
            leader[first] = second
            degree[a], degree[b] = degree[a] + 1, degree[b] + 1
            parent[a], parent[b] = parent[a] ^ b, parent[b] ^ a
    # `parent` is the XOR of a node's neighbours. Once its children go, its parent remains.
    for node in range(len(leader)):
        while node and degree[node] == 1:
            above = parent[node]
            degree[node], degree[above] = 0, degree[above] - 1
            parent[above] ^= node
            node = above
    parent[0] = -1
    return parent


@inlined
def _find(leader: Array, node: int) -> int:
    while leader[node] != node:
        leader[node] = leader[leader[node]]
        node = leader[node]
    return node
