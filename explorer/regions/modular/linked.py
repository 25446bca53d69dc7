"""A binary tree with links up and down, on which a subtree can be moved in place."""

import numpy as np

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Array, Nodes

# The columns of a table of links. Its last row is a node above the root, so that the root needs no
# case of its own. The links are unsigned, which spares numba a test for negative indices.
FIRST, SECOND, PARENT = range(3)


@kernel
def linked(parts: Nodes) -> Array:
    """Convert merges to a table with each node's two children and its parent."""
    count = len(parts) + 1
    links, top = np.zeros((2 * count, 3), np.uint32), 2 * count - 1
    for merge in range(count - 1):
        for side in (FIRST, SECOND):
            links[count + merge, side] = parts[merge, side]
            links[parts[merge, side], PARENT] = count + merge
    links[top, FIRST] = links[top, SECOND] = top - 1
    links[top - 1, PARENT] = links[top, PARENT] = top
    return links


@kernel
def postorder(links: Array, rng: np.random.Generator) -> Array:
    """List all nodes in postorder, visiting each node's children in random order."""
    nodes = len(links) - 1
    order, stack = np.empty(nodes, np.uint32), np.empty(nodes, np.uint32)
    stack[0], depth = links[nodes, FIRST], 1
    for at in range(nodes - 1, -1, -1):
        depth -= 1
        node = order[at] = stack[depth]
        if node > nodes // 2:
            side = int(rng.random() < 0.5)
            stack[depth], stack[depth + 1] = links[node, side], links[node, 1 - side]
            depth += 2
    return order


@kernel
def parts_of(links: Array, rng: np.random.Generator) -> Nodes:
    """Convert a table of links back to merges."""
    count = len(links) // 2
    number, parts, merge = np.arange(2 * count), np.empty((count - 1, 2), np.int32), 0
    for node in postorder(links, rng):
        if node >= count:
            parts[merge, 0], parts[merge, 1] = number[links[node, 0]], number[links[node, 1]]
            number[node] = count + merge
            merge += 1
    return parts


@inlined
def sibling_of(links: Array, node: int) -> int:
    joint = links[node, PARENT]
    return links[joint, SECOND] if links[joint, FIRST] == node else links[joint, FIRST]


@kernel
def prune(links: Array, mover: int) -> None:
    """Take a subtree out, with its parent. Its sibling takes that parent's place."""
    _substitute(links, links[mover, PARENT], sibling_of(links, mover))


@kernel
def graft(links: Array, mover: int, target: int) -> None:
    """Put a pruned subtree's parent on the edge above `target`."""
    joint = links[mover, PARENT]
    _substitute(links, target, joint)
    links[joint, FIRST], links[joint, SECOND], links[target, PARENT] = target, mover, joint


@inlined
def _substitute(links: Array, old: int, new: int) -> None:
    above = links[new, PARENT] = links[old, PARENT]
    for side in (FIRST, SECOND):
        if links[above, side] == old:
            links[above, side] = new


@kernel
def replay(links: Array, moves: Array, shard_ends: Array) -> None:
    """Apply the moves that several shards chose, each on its own copy of the tree.

    A move removes the cluster above the moved subtree and creates another in the same row of
    `links`. Clusters therefore get permanent numbers here, and a removed one points to its
    `successor`.
    """
    rows, top = len(links), len(links) - 1
    row_of, cluster_in = np.arange(rows + len(moves)), np.arange(rows)
    successor, start = np.full(len(row_of), -1), 0
    for end in shard_ends:
        meant = np.arange(rows)  # the cluster that each row held in this shard's copy
        for at in range(start, end):
            moved, joined, begun = meant[moves[at, 0]], meant[moves[at, 1]], rows + at
            while successor[joined] >= 0:
                joined = successor[joined]
            meant[moves[at, 2]] = begun
            if successor[moved] >= 0:
                successor[begun] = joined
                continue
            mover, target = row_of[moved], row_of[joined]
            joint, above = links[mover, PARENT], target
            while above != top and above != mover:
                above = np.int64(links[above, PARENT])
            if above == mover or target == joint:
                successor[begun] = joined
                continue
            successor[cluster_in[joint]] = cluster_in[sibling_of(links, mover)]
            row_of[begun], cluster_in[joint] = joint, begun
            prune(links, mover)
            graft(links, mover, target)
        start = end
