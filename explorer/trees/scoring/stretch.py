"""Stretch: how much longer paths are in the tree than in the network (eq. 2)."""

from functools import partial

import numpy as np
from numba import int32, uint64

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.distances import Distances
from explorer.data.shape import Shape

_SMALL_SUBTREE = 16  # nodes in a subtree whose pairs are looked up one by one


def stretch(shape: Shape, distances: Distances) -> float:
    """The mean of d_T(s, t) / d(s, t) over ordered pairs s ≠ t.

    d_T(s, t) = depth(s) + depth(t) − 2 shared(s, t), where `shared` is the depth of the lowest
    common ancestor. Only the last term needs a look at pairs. A walk in preorder keeps one row of
    it up to date, and the small subtrees on a node share that row: their rows of 1/d are added up,
    which is nearly as fast as reading them, and multiplied once.
    """
    count = len(shape.parent)
    reciprocals, denominator = distances.whole_reciprocals
    sums = np.zeros(count, np.int16 if denominator else np.float64)
    shared = np.zeros(count, np.int16)
    groups = np.empty((3, count), np.int32)
    tables = distances.table, distances.closeness, reciprocals, denominator
    total = _sum_stretch(
        shape[:], *tables, sums, shared, groups
    )  # numba takes a plain tuple faster
    # Rounding must not report a perfect tree as better than perfect.
    return max(1.0, total / (count * (count - 1)))


@partial(kernel, _nrt=False)
def _sum_stretch(
    shape: tuple[Nodes, ...],
    table: Array,
    closeness: Floats,
    reciprocals: Array,
    denominator: int,
    sums: Array,
    shared: Array,
    groups: Array,
) -> float:
    """Sum d_T / d over all ordered pairs. A "fork" is the root or a node with a large subtree.

    Indices are unsigned, since a check for negative ones would keep loops from being vectorised.
    Nothing is allocated, so reference counting (`_nrt`), which took a quarter of the time, is off.
    """
    parent, preorder, position, size, depth = shape
    most_rows = 32_767 // max(denominator, 1)
    apart = together = 0.0
    current = preorder[0]
    fork_of, highest, lower = groups[0], groups[1], groups[2]
    fork_of[current], highest[current] = current, -1
    for step in range(1, len(parent)):
        node = preorder[step]
        highest[node] = -1
        fork_of[node] = node if size[node] > _SMALL_SUBTREE else fork_of[parent[node]]
    for node in range(len(parent)):  # lists each fork's nodes from the highest down
        apart += depth[node] * closeness[node]
        lower[node], highest[fork_of[node]] = highest[fork_of[node]], node
    for step in range(1, len(parent)):
        fork = preorder[step]
        if size[fork] <= _SMALL_SUBTREE:
            if parent[fork] == preorder[0] or size[parent[fork]] > _SMALL_SUBTREE:
                together += _within_small_subtree(shape, step, table, reciprocals, denominator)
            continue
        while current != parent[fork]:
            for at in range(position[current], position[current] + size[current]):
                shared[uint64(preorder[uint64(at)])] -= 1
            current = parent[current]
        for at in range(step, step + size[fork]):
            shared[uint64(preorder[uint64(at)])] += 1
        current, source, rows, width = fork, highest[fork], 0, highest[fork]
        while source >= 0:
            last = count = 0
            if denominator and rows + 4 <= most_rows:
                last, count = source, 1
                while count < 4 and lower[last] >= 0:
                    last, count = lower[last], count + 1
            if count == 4:
                _add_four_rows(sums, source, lower[source], lower[lower[source]], last, reciprocals)
                source, rows = lower[last], rows + 4
            else:
                _add_row(sums, source, table, reciprocals, denominator)
                source, rows = lower[source], rows + 1
            if rows == most_rows or source < 0:
                together += _flush_sums(sums, shared, width, denominator, rows * depth[fork])
                rows, width = 0, source
    return 2 * apart - 4 * together / max(denominator, 1)


@inlined
def _within_small_subtree(
    shape: tuple[Nodes, ...], first: int, table: Array, reciprocals: Array, denominator: int
) -> float:
    """Sum shared depth / d over the pairs in a small subtree, with depth from its parent."""
    _, preorder, _, size, depth = shape
    stop, above, total = first + size[preorder[first]], depth[preorder[first]] - 1, 0.0
    for one in range(first, stop):
        source = preorder[one]
        common = depth[source]
        for other in range(one + 1, stop):
            target = preorder[uint64(other)]
            common = min(common, depth[uint64(target)] - 1)
            high, low = np.int64(max(source, target)), min(source, target)
            if denominator:
                total += (common - above) * reciprocals[uint64(high * (high - 1) // 2 + low)]
            else:
                total += (common - above) / table[high, low]
    return total


@inlined
def _add_row(sums: Array, source: int, table: Array, reciprocals: Array, denominator: int) -> None:
    """Add 1/d(source, t) for t < source."""
    if denominator:
        row = source * (source - 1) // 2
        for target in range(source):
            sums[uint64(target)] += reciprocals[uint64(row + target)]
    else:
        for target in range(source):
            sums[uint64(target)] += 1 / table[uint64(source), uint64(target)]


@inlined
def _add_four_rows(sums: Array, a: int, b: int, c: int, d: int, reciprocals: Array) -> None:
    """Add the rows of four sources a > b > c > d, which is faster than one at a time."""
    first, second = a * (a - 1) // 2, b * (b - 1) // 2
    third, fourth = c * (c - 1) // 2, d * (d - 1) // 2
    for t in range(d):
        sums[uint64(t)] += (reciprocals[uint64(first + t)] + reciprocals[uint64(second + t)]) + (
            reciprocals[uint64(third + t)] + reciprocals[uint64(fourth + t)]
        )
    for row, stop in ((first, a), (second, b), (third, c)):
        for t in range(stop - d):
            sums[uint64(d + t)] += reciprocals[uint64(row + d + t)]


@inlined
def _flush_sums(sums: Array, shared: Array, width: int, denominator: int, bound: int) -> float:
    """Return the dot product of `sums` and the shared depths, and reset `sums` to zero."""
    total = 0.0
    if not denominator:
        for target in range(width):
            total += sums[uint64(target)] * shared[uint64(target)]
            sums[uint64(target)] = 0
        return total
    piece = (2**31 - 1) // (denominator * bound)  # this many products fit in 32 bits
    for start in range(0, width, piece):
        part = int32(0)
        for offset in range(min(piece, width - start)):
            target = uint64(start + offset)
            part = int32(part + int32(shared[target]) * int32(sums[target]))
            sums[target] = 0
        total += part
    return total
