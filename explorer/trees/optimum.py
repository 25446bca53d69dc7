"""Provably best trees, for the networks and criteria where they can be computed."""

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.network import Network
from explorer.data.shortest import shortest_paths
from explorer.data.trips import reciprocal
from explorer.trees.scoring.criteria import COST, STRETCH, TREE_STEP_FITNESS, Criterion
from explorer.trees.scoring.tree_step import best_tree_step_tree
from explorer.trees.starts import baseline_tree, breadth_first_tree
from explorer.trees.tree import Tree

MAX_OPTIMUM_NODES = 16


def known_optimum(network: Network, criterion: Criterion) -> Tree | None:
    """Return a provably best tree, or None if none is known.

    For tree-step fitness, one is known on any network with exact distances. For stretch, one is
    known on up to 16 nodes, and on families in which a breadth-first tree is best. For cost,
    and with lengths or demand, one is known on up to 16 nodes. A network that is itself a tree has
    only one spanning tree. With limits or visits, no other is known.
    """
    if tree := evident_optimum(network, criterion):
        return tree
    is_small = network.node_count <= MAX_OPTIMUM_NODES
    is_free = not network.is_limited and network.visits is None
    if criterion in (STRETCH, COST) and is_small and is_free:
        return _least_travel_tree(network, _pair_weights(network, criterion))
    return None


def evident_optimum(network: Network, criterion: Criterion) -> Tree | None:
    """Return a provably best tree if it takes no search to find one."""
    if network.edge_count < network.node_count:
        return baseline_tree(network)
    if network.is_sampled or network.is_limited or network.is_weighted:
        return None
    if network.visits is not None:
        return None
    if criterion == TREE_STEP_FITNESS:
        return best_tree_step_tree(network)
    if criterion == STRETCH and _breadth_first_is_best(network):
        return breadth_first_tree(network, int(network.degrees.argmax()))
    return None


def gap(score: float, optimum: float) -> float:
    """Return the distance of a score from the optimum, as a share of the optimum.

    >>> gap(1.5, 1.2)
    0.25
    """
    return round(abs(score - optimum) / (abs(optimum) or 1), 12)


def _breadth_first_is_best(network: Network) -> bool:
    """Whether it is a cycle, has a node linked to all others, or is complete bipartite.

    A cycle's trees are all alike. Elsewhere each edge left out stretches to at least 2, or 3 in a
    bipartite network; the star and the double star meet that bound and stretch nothing else.
    """
    degrees, count = network.degrees, network.node_count
    if degrees.max() in (2, count - 1):
        return True
    side = network.distances.table[0] == 1
    between_sides = side[network.edges].sum(axis=1) == 1
    return bool(between_sides.all() and len(between_sides) == side.sum() * (count - side.sum()))


def _pair_weights(network: Network, criterion: Criterion) -> Floats:
    count, demand = network.node_count, network.demand
    flow = 1 - np.eye(count) if demand is None else (demand + demand.T).toarray()
    if criterion == COST:
        return flow
    if not network.is_weighted:
        return reciprocal(network.distances.table.astype(float))
    return flow * reciprocal(shortest_paths(network.length_matrix, np.arange(count))[0])


def _least_travel_tree(network: Network, weights: Floats) -> Tree:
    """Find the tree of least weighted distance by dynamic programming over subsets, in time 3^n.

    That is the sum over tree edges of their length times the weight of their cut, so the best tree
    on a set of nodes follows from the best trees on its subsets.
    """
    count = network.node_count
    members = np.arange(2**count)[:, None] >> np.arange(count) & 1
    cuts = (np.einsum("sa,ab->sb", members, weights) * (1 - members)).sum(axis=1)
    lengths = network.length_matrix.data
    branch_of, top_of = _best_branches(cuts, network.indptr, network.indices, lengths)

    parent = np.full(count, -1, np.int32)
    pending = [(2**count - 1, 0)]
    while pending:
        nodes, root = pending.pop()
        if nodes != 1 << root:
            branch = branch_of[nodes, root]
            parent[top_of[branch, root]] = root
            pending += [(nodes ^ branch, root), (branch, top_of[branch, root])]
    return Tree.unchecked(network, parent)


@kernel
def _best_branches(
    cuts: Floats, indptr: Nodes, indices: Nodes, lengths: Floats
) -> tuple[Array, Array]:
    """Fill the tables from which the best tree is rebuilt. Sets of nodes are bit masks.

    `branch_of[set, root]` is one subtree below the root in the best tree on that set. `top_of[set,
    node]` is the member through which the set is best attached to an outside node.
    """
    count = len(indptr) - 1
    rooted = np.full((count, len(cuts)), np.inf)
    hung = np.full((count, len(cuts)), np.inf)
    branch_of = np.zeros((len(cuts), count), np.int64)
    top_of = np.zeros((len(cuts), count), np.int64)
    for nodes in range(1, len(cuts)):
        for root in range(count):
            if not nodes >> root & 1:
                continue
            others = nodes ^ 1 << root
            lowest = others & -others  # some branch holds it, so only those are tried
            least, part = (np.inf if others else 0.0), others ^ lowest
            while others:
                cost = rooted[root, nodes ^ part ^ lowest] + hung[root, part | lowest]
                if cost < least:
                    least, branch_of[nodes, root] = cost, part | lowest
                if not part:
                    break
                part = (part - 1) & (others ^ lowest)
            rooted[root, nodes] = least
            for link in range(indptr[root], indptr[root + 1]):
                above, cost = indices[link], least + lengths[link] * cuts[nodes]
                if cost < hung[above, nodes]:
                    hung[above, nodes], top_of[nodes, above] = cost, root
    return branch_of, top_of
