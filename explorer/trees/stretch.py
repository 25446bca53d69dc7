"""Stretch: how much longer paths are in the tree than in the network (eq. 2)."""

import numpy as np
from numba import int32, njit, uint64

from explorer.data.arrays import Array
from explorer.data.distances import Distances
from explorer.data.shape import Shape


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


@njit(cache=True, nogil=True, fastmath={"reassoc"}, error_model="numpy")
def _shared_depth(
    shape: Shape, table: Array, reciprocals: Array, denominator: int, piece: int
) -> float:
    """Sum shared(s, t) / d(s, t) over t < s.

    Indices are unsigned and nothing is sliced: a check for negative indices would keep the loops
    from being vectorised, and every slice counts a reference that all threads contend for.
    """
    parent, preorder, position, size, _ = shape
    shared = np.zeros(len(parent), np.int16)
    total = 0.0
    current = preorder[0]
    for step in range(1, len(parent)):
        source = preorder[step]
        while current != parent[source]:
            for at in range(position[current], position[current] + size[current]):
                shared[uint64(preorder[uint64(at)])] -= 1
            current = parent[current]
        for at in range(step, step + size[source]):
            shared[uint64(preorder[uint64(at)])] += 1
        current = source
        if not denominator:
            for target in range(source):
                total += shared[target] / table[source, target]
            continue
        row = source * (source - 1) // 2
        for start in range(0, source, piece):
            part = int32(0)
            for at in range(min(piece, source - start)):
                weight = reciprocals[uint64(row + start + at)]
                part = int32(part + int32(shared[uint64(start + at)]) * int32(weight))
            total += part
    return total / max(denominator, 1)
