"""Local search for stretch on networks too large for all distances.

Fitting a tree to a few sampled targets would overfit it to them. Instead 1/d(s, t) is taken
as u(s) u(t), with u a node's closeness in the sample. An edge then costs the u below it times the u
above it, and moving a subtree is scored along the one cycle that the move closes.
"""

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.shape import subtree_sums
from explorer.stopping import checkpoint
from explorer.trees.tree import Tree

_LONGEST_CYCLE = 48  # longer ones are left alone, so that a sweep stays linear on deep trees


def reattach_subtrees(tree: Tree, sweeps: int, rng: np.random.Generator) -> Tree:
    """Move each subtree to the parent that shortens paths most, in up to `sweeps` passes."""
    network, shape = tree.network, tree.shape
    closeness = network.distances.closeness
    parent, mass = shape.parent.copy(), subtree_sums(shape, closeness)
    for _ in range(sweeps):
        checkpoint()
        if not _sweep(network.indptr, network.indices, parent, mass, rng.permutation(len(parent))):
            break
    return Tree.unchecked(network, parent)


@kernel
def _sweep(indptr: Nodes, indices: Nodes, parent: Nodes, mass: Floats, order: Array) -> int:
    """Make one pass over the nodes in `order`, in place, and return the number of moves."""
    total, moves = mass.max(), 0
    marked_by, cost_up = np.full(len(parent), -1, np.int32), np.empty(len(parent))
    for top in order:
        if parent[top] < 0:
            continue
        rest, node, cost = total - mass[top], parent[top], 0.0
        for _ in range(_LONGEST_CYCLE):  # the cost of attaching to each ancestor instead
            marked_by[node], cost_up[node] = top, cost
            cost += 2 * (mass[node] - mass[top]) - rest
            node = parent[node]
            if node < 0:
                break
        best, meeting, least = -1, -1, -1e-9 * total
        for link in range(indptr[top], indptr[top + 1]):
            node, cost = indices[link], 0.0
            for _ in range(_LONGEST_CYCLE):
                if node == top or node < 0:
                    break
                if marked_by[node] == top:
                    if cost + cost_up[node] < least:
                        best, meeting, least = indices[link], node, cost + cost_up[node]
                    break
                cost += rest - 2 * mass[node]
                node = parent[node]
        if best >= 0:
            for node, change in ((np.int64(parent[top]), -mass[top]), (np.int64(best), mass[top])):
                while node != meeting:
                    mass[node] += change
                    node = parent[node]
            parent[top] = best
            moves += 1
    return moves
