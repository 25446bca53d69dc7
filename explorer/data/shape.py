"""The topology of a rooted tree, as the arrays that numba kernels traverse."""

from typing import NamedTuple

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Array, Nodes


class Shape(NamedTuple):
    """The subtree of v is `preorder[position[v] : position[v] + size[v]]`.

    The root's parent is -1.
    """

    parent: Nodes
    preorder: Nodes
    position: Nodes
    size: Nodes
    depth: Nodes


def shape_of(parent: Array) -> Shape:
    """Index a tree that is given by its parents.

    >>> shape_of(np.array([-1, 0, 0, 2])).size.tolist()
    [4, 1, 2, 1]
    """
    parent = np.asarray(parent, dtype=np.int32)
    return Shape(parent, *index_tree(parent))


def centred_shape(parent: Nodes) -> Shape:
    """Root a tree at its centroid, where depths sum to the least, and index it.

    >>> centred_shape(np.array([-1, 0, 1, 2, 3])).parent.tolist()
    [1, 2, -1, 2, 3]
    """
    rows = np.empty((5, len(parent)), np.int32)
    rows[0] = parent
    _centre(rows)  # one call that returns nothing: for a small tree, calls cost most of the time
    return Shape(rows[0], rows[1], rows[2], rows[3], rows[4])


def rooted_shape(parent: Nodes, root: int) -> Shape:
    """Root a copy of a tree at a node, and index it."""
    parent = parent.copy()
    reroot(parent, root)
    return shape_of(parent)


def edges_of(parent: Nodes) -> Nodes:
    """One row of (child, parent) for each edge."""
    children = np.flatnonzero(parent >= 0).astype(np.int32)
    return np.column_stack([children, parent[children]])


def is_below(shape: Shape, nodes: Array, tops: Array | int) -> Array:
    """Whether each node is in the subtree of its top, which holds that top too."""
    offset = shape.position[nodes] - shape.position[tops]
    return np.asarray((offset >= 0) & (offset < shape.size[tops]))


def hops_from(shape: Shape, node: int) -> Nodes:
    """The distance along the tree from one node to all."""
    return rooted_shape(shape.parent, node).depth


def sums_from_root(shape: Shape, values: Array) -> Array:
    """For each node, the sum of its own value and those of its ancestors.

    >>> sums_from_root(shape_of(np.array([-1, 0, 0, 2])), np.array([1, 2, 4, 8])).tolist()
    [1, 3, 5, 13]
    """
    change = np.append(values[shape.preorder], 0)
    np.subtract.at(change, shape.position + shape.size, values)
    return change.cumsum()[shape.position]


def subtree_sums(shape: Shape, values: Array) -> Array:
    """For each node, the sum of its own value and those of its descendants.

    >>> subtree_sums(shape_of(np.array([-1, 0, 0, 2])), np.array([1, 2, 4, 8])).tolist()
    [15, 2, 12, 8]
    """
    running = np.append(0, values[shape.preorder].cumsum())
    return running[shape.position + shape.size] - running[shape.position]


def meeting_nodes(shape: Shape, first: Array, second: Array) -> Nodes:
    """The lowest common ancestor of each pair of different nodes.

    It is the earliest parent of the nodes that follow the one in preorder, up to the other.

    >>> meeting_nodes(shape_of(np.array([-1, 0, 0, 2, 2])), np.array([1, 3]), np.array([3, 4]))
    array([0, 2], dtype=int32)
    """
    count = len(shape.parent)
    earliest = np.empty((count.bit_length(), count), np.int32)  # among 1, 2, 4, ... nodes
    earliest[:] = shape.position[shape.parent[shape.preorder]]
    for row in range(1, len(earliest)):
        half = 1 << row - 1
        np.minimum(earliest[row - 1, :-half], earliest[row - 1, half:], out=earliest[row, :-half])
    level = np.frexp(np.maximum(np.arange(count), 1))[1] - 1  # for each distance in preorder
    one, other = shape.position.take(first), shape.position.take(second)
    low, apart = np.minimum(one, other), np.abs(one - other)
    early, late = level * count + 1, level * count + np.arange(count) - (1 << level) + 1
    windows = (earliest.take(low + start.take(apart)) for start in (early, late))
    return shape.preorder.take(np.minimum(*windows))


def path_between(parent: Array, start: int, end: int) -> list[int]:
    """The nodes on the tree's path, with both ends.

    >>> path_between(np.array([-1, 0, 0, 2]), 1, 3)
    [1, 0, 2, 3]
    """
    towards = parent.astype(np.int32)
    reroot(towards, end)
    path = [start]
    while path[-1] != end:
        path.append(int(towards[path[-1]]))
    return path


@kernel
def reroot(parent: Nodes, root: int) -> None:
    """Make `root` the root, in place, by reversing the parent links above it."""
    node, below = root, -1
    while node != -1:
        above = parent[node]
        parent[node] = below
        node, below = above, node


@kernel
def _centre(rows: Nodes) -> None:
    """Fill the rows of a `Shape` from the parents in the first."""
    reroot(rows[0], _centroid(rows[0]))
    indexed = index_tree(rows[0])
    for row in range(4):
        values = indexed[row]
        for node in range(len(values)):
            rows[row + 1, node] = values[node]


@kernel
def _centroid(parent: Nodes) -> int:
    """Find the centroid. Of two, take the lower number, so that the old root does not matter."""
    count = len(parent)
    waiting, size = np.zeros(count, np.int32), np.zeros(count, np.int32)
    for node in range(count):
        if parent[node] >= 0:
            waiting[parent[node]] += 1
    for start in range(count):
        node = start
        while waiting[node] == 0:  # all of its children have been counted
            waiting[node] = -1
            size[node] += 1
            if 2 * size[node] >= count:
                return node if 2 * size[node] > count else min(node, parent[node])
            size[parent[node]] += size[node]
            node = parent[node]
            waiting[node] -= 1
    return 0


@kernel
def index_tree(parent: Nodes) -> tuple[Nodes, Nodes, Nodes, Nodes]:
    """Return the preorder, and each node's position in it, subtree size and depth."""
    count = len(parent)
    first_child = np.full(count, -1, np.int32)
    next_sibling = np.full(count, -1, np.int32)
    node = -1
    for child in range(count - 1, -1, -1):
        if parent[child] < 0:
            node = child
        else:
            next_sibling[child] = first_child[parent[child]]
            first_child[parent[child]] = child
    preorder = np.empty(count, np.int32)
    position = np.empty(count, np.int32)
    size = np.empty(count, np.int32)
    depth = np.empty(count, np.int32)
    level = 0
    for visited in range(count):
        preorder[visited], position[node], depth[node] = node, visited, level
        if first_child[node] >= 0:
            node, level = first_child[node], level + 1
            continue
        while node >= 0:  # close every subtree that ends here
            size[node] = visited + 1 - position[node]
            if next_sibling[node] >= 0:
                node = next_sibling[node]
                break
            node, level = parent[node], level - 1
    return preorder, position, size, depth
