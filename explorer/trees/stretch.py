"""Stretch: how much longer paths are in the tree than in the network (eq. 2)."""

import numpy as np
from numba import njit

from explorer.data.arrays import Array
from explorer.data.distances import Distances
from explorer.trees.shape import Shape


def stretch(shape: Shape, distances: Distances) -> float:
    """The mean of d_T(s, t) / d(s, t) over ordered pairs s ≠ t.

    d_T(s, t) = depth(s) + depth(t) − 2 shared(s, t), where `shared` is the depth of the lowest
    common ancestor. Only the last term needs a look at pairs, and a walk in preorder keeps one
    row of it up to date.
    """
    count = len(shape.parent)
    reciprocals, denominator = distances.whole_reciprocals
    # Sums are taken in 32 bits, in pieces short enough not to overflow.
    piece = (2**31 - 1) // (max(denominator, 1) * int(shape.depth.max()))
    shared = _shared_depth(shape, distances.table, reciprocals, denominator, piece)
    apart = float((shape.depth * distances.closeness).sum())
    # Rounding must not report a perfect tree as better than perfect.
    return max(1.0, (2 * apart - 4 * shared) / (count * (count - 1)))


@njit(cache=True, nogil=True)
def _shared_depth(
    shape: Shape, table: Array, reciprocals: Array, denominator: int, piece: int
) -> float:
    """Sum shared(s, t) / d(s, t) over t < s."""
    parent, preorder, position, size, _ = shape
    shared = np.zeros(len(parent), np.int16)
    total = 0.0
    current = preorder[0]
    for source in preorder[1:]:
        while current != parent[source]:
            for node in preorder[position[current] : position[current] + size[current]]:
                shared[node] -= 1
            current = parent[current]
        for node in preorder[position[source] : position[source] + size[source]]:
            shared[node] += 1
        current = source
        if denominator:
            row = reciprocals[source * (source - 1) // 2 :]
            for start in range(0, source, piece):
                stop = min(start + piece, source)
                total += _dot(shared[start:stop], row[start:stop])
        else:
            total += _sum_of_ratios(shared[:source], table[source])
    return total / max(denominator, 1)


@njit(cache=True, nogil=True)
def _dot(left: Array, right: Array) -> np.int32:
    total = np.int32(0)
    for at in range(len(left)):
        total = np.int32(total + np.int32(left[at]) * np.int32(right[at]))
    return total


@njit(cache=True, nogil=True, fastmath={"reassoc"}, error_model="numpy")
def _sum_of_ratios(above: Array, below: Array) -> float:
    total = 0.0
    for at in range(len(above)):
        total += above[at] / below[at]
    return total
