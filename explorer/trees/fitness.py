"""The two fitness criteria: does the tree suggest a next step on a shortest path?"""

import numpy as np
from numba import njit, uint64

from explorer.data.arrays import Array, Nodes
from explorer.data.network import Network
from explorer.data.shape import Shape

_BLOCK = 1024  # targets per pass, so that a block of rows stays in the cache


def local_fitness(shape: Shape, network: Network) -> float:
    """The mean of |M ∩ M_T| / |M_T| over ordered pairs s ≠ t (eq. 3 to 6).

    M and M_T are the network neighbours of s that are nearest to t in the network and in the tree.
    """
    count = network.node_count
    # A key is 4 d_T + d mod 4: neighbours differ in d by at most 1, so two bits tell them apart.
    narrow = 4 * 2 * int(shape.depth.max()) + 7 <= np.iinfo(np.int16).max
    keys: Array = np.empty((count + 1, min(_BLOCK, count)), np.int16 if narrow else np.int32)
    keys[count] = np.iinfo(keys.dtype).max  # a row for nobody, farther than any neighbour
    total = 0.0
    for first in range(0, count, _BLOCK):
        width = min(_BLOCK, count - first)
        _fill_keys(shape, network.distances.table, first, width, keys)
        total += _sum_shares(network.indptr, network.indices, width, keys)
    return total / (count * (count - 1))


def tree_step_fitness(shape: Shape, network: Network) -> float:
    """The share of ordered pairs whose next hop along the tree is on a shortest network path."""
    count = network.node_count
    return _count_good_steps(shape, network.distances.table) / (count * (count - 1))


@njit(cache=True, nogil=True)
def _fill_keys(shape: Shape, table: Array, first: int, width: int, keys: Array) -> None:
    parent, preorder, position, size, depth = shape
    target_position = position[first : first + width]
    root = preorder[0]
    for target in range(width):
        keys[root, target] = 4 * depth[first + target] + (table[root, first + target] & 3)
    for node in preorder[1:]:
        row, above, hops = keys[node], keys[parent[node]], table[node, first : first + width]
        low, high = position[node], np.int32(position[node] + size[node])
        for target in range(width):
            below = (target_position[target] >= low) & (target_position[target] < high)
            row[target] = (above[target] & ~3) + (-4 if below else 4) + (hops[target] & 3)


@njit(cache=True, nogil=True, fastmath={"reassoc"}, error_model="numpy")
def _sum_shares(indptr: Nodes, indices: Nodes, width: int, keys: Array) -> float:
    """A source that is its own target adds 0 by itself: no neighbour is nearer to it.

    Neighbours are taken four at a time, which saves three in four stores.
    """
    nearest = np.empty(width, keys.dtype)
    wanted = np.empty(width, keys.dtype)
    suggested = np.empty(width, np.int16)
    right = np.empty(width, np.int16)
    far = len(keys) - 1
    total = 0.0
    for source in range(far):
        start, stop = indptr[source], indptr[source + 1]
        for t in range(width):
            nearest[t] = keys[far, t]
        for at in range(start, stop, 4):
            a, b, c, d = _four(indices, at, stop, far)
            for t in range(width):
                nearest[t] = min(nearest[t], keys[a, t], keys[b, t], keys[c, t], keys[d, t])
        for t in range(width):
            wanted[t] = (nearest[t] & ~3) + ((keys[source, t] - 1) & 3)
            nearest[t] |= 3
            suggested[t] = right[t] = 0
        for at in range(start, stop, 4):
            a, b, c, d = _four(indices, at, stop, far)
            for t in range(width):
                w, x, y, z = keys[a, t], keys[b, t], keys[c, t], keys[d, t]
                near, hit = nearest[t], wanted[t]
                suggested[t] += (w <= near) + (x <= near) + (y <= near) + (z <= near)
                right[t] += (w == hit) + (x == hit) + (y == hit) + (z == hit)
        for t in range(width):
            total += right[t] / suggested[t]
    return total


@njit(cache=True, nogil=True, inline="always")
def _four(indices: Nodes, at: int, stop: int, padding: int) -> tuple[int, int, int, int]:
    return (
        uint64(indices[at]),
        uint64(indices[at + 1] if at + 1 < stop else padding),
        uint64(indices[at + 2] if at + 2 < stop else padding),
        uint64(indices[at + 3] if at + 3 < stop else padding),
    )


@njit(cache=True, nogil=True)
def _count_good_steps(shape: Shape, table: Array) -> int:
    parent, preorder, position, size, _ = shape
    total = 0
    for node in preorder[1:]:
        here, above = table[node], table[parent[node]]
        upwards = np.int16(0)
        for target in range(len(here)):
            upwards = np.int16(upwards + (above[target] < here[target]))
        total += int(upwards)
        # Towards the subtree the edge is walked downwards instead.
        for target in preorder[position[node] : position[node] + size[node]]:
            total += int(np.int64(above[target]) - np.int64(here[target]))
    return total
