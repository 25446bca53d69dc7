"""Tree-step fitness is a sum over the tree's edges, so its optimum is a maximum spanning tree.

A step from x to y is good for the target t when δ = d(x, t) − d(y, t) is 1, and δ is −1, 0 or 1:
that is (|δ| + δ) / 2. Towards t, every other node is left once and entered from all but one of its
tree neighbours, so the δ sum to Σ d(x, t) (2 − degree(x)). Over all targets, an edge xy therefore
adds Σ |δ| − Σ d(x, t) − Σ d(y, t), and the rest is constant.
"""

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Array, Nodes
from explorer.data.network import Network
from explorer.trees.spanning import kruskal_tree
from explorer.trees.tree import Tree


def best_tree_step_tree(network: Network, edges: Nodes | None = None) -> Tree:
    """The tree of highest tree-step fitness among those made of `edges` (by default, of any)."""
    if edges is None:
        edges = network.edges
    return kruskal_tree(network, edges[np.argsort(-edge_worth(network, edges), kind="stable")])


def edge_worth(network: Network, edges: Nodes) -> Array:
    """What each edge adds to twice the number of good steps, but for a constant."""
    table = network.distances.table
    return _differences(edges, table) - table.sum(axis=1, dtype=np.int64)[edges].sum(axis=1)


@kernel
def _differences(edges: Nodes, table: Array) -> Array:
    """Count for each edge the targets that are not equally far from its two ends."""
    counts = np.empty(len(edges), np.int64)
    for at in range(len(edges)):
        x, y = edges[at, 0], edges[at, 1]
        count = np.int16(0)
        for t in range(table.shape[1]):
            count = np.int16(count + (table[x, t] != table[y, t]))
        counts[at] = count
    return counts
