"""Sums and searches on a binary tree of merges.

The first n nodes are the places. Merge i joins the two nodes `parts[i]` into node n + i, and comes
after the merges inside it.
"""

import numpy as np

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Array, Floats, Nodes


def reordered(parts: Array, order: Array) -> Nodes:
    """Renumber the merges of a tree so that they come in the given order."""
    count = len(parts) + 1
    number = np.append(np.arange(count), count + np.argsort(order)).astype(np.int32)
    return number[parts[order]]


def by_level(parts: Array, f: Floats) -> tuple[Nodes, Floats]:
    """Sort the merges from high f to low. Return their parts and their f."""
    order = np.argsort(-f, kind="stable")
    return reordered(parts, order), f[order]


@kernel
def spans(parts: Array) -> tuple[Nodes, Nodes]:
    """Return each node's first position in the leaf order, and its number of places."""
    count = len(parts) + 1
    starts, sizes = np.zeros(2 * count - 1, np.int32), np.ones(2 * count - 1, np.int32)
    for merge in range(count - 1):
        sizes[count + merge] = sizes[parts[merge, 0]] + sizes[parts[merge, 1]]
    for merge in range(count - 2, -1, -1):
        starts[parts[merge, 0]] = starts[count + merge]
        starts[parts[merge, 1]] = starts[count + merge] + sizes[parts[merge, 0]]
    return starts, sizes


@kernel
def node_sums(parts: Array, values: Floats) -> Floats:
    """Sum rows over each node's subtree. `values` has a row for each place, or each node."""
    count, (rows, width) = len(parts) + 1, values.shape
    sums = np.zeros((2 * count - 1, width))
    for column in range(width):
        for node in range(rows):
            sums[node, column] = values[node, column]
        for merge in range(count - 1):
            first, second = parts[merge, 0], parts[merge, 1]
            sums[count + merge, column] += sums[first, column] + sums[second, column]
    return sums


def sums_below(parts: Array, values: Floats) -> Floats:
    """Sum one row per merge over each merge and the merges inside it."""
    count = len(parts) + 1
    return node_sums(parts, np.vstack([np.zeros((count, values.shape[1])), values]))[count:]


@kernel
def lowest_common_merges(parts: Array, first: Array, second: Array) -> Nodes:
    """Find the lowest common ancestor of each pair of different places, as a merge number."""
    starts, latest, row_of = _range_maximum_table(parts)
    merges = np.empty(len(first), np.int32)
    for pair in range(len(first)):
        merges[pair] = _merge_between(starts[first[pair]], starts[second[pair]], latest, row_of)
    return merges


@kernel
def sums_by_merge(parts: Array, indptr: Array, indices: Nodes, values: Floats) -> Floats:
    """For each merge, the sum of a symmetric sparse matrix between its two parts."""
    sums = np.zeros(len(parts))
    if len(values) == 0:
        return sums
    starts, latest, row_of = _range_maximum_table(parts)
    for place in range(len(parts) + 1):
        for entry in range(indptr[place], indptr[place + 1]):
            if indices[entry] < place:
                merge = _merge_between(starts[place], starts[indices[entry]], latest, row_of)
                sums[merge] += values[entry]
    return sums


@kernel
def _range_maximum_table(parts: Array) -> tuple[Nodes, Nodes, Nodes]:
    """Build a sparse table for range-maximum queries over the leaf order.

    Row r has the latest merge in each run of 2^r gaps between neighbouring places.
    """
    gaps, starts = len(parts), spans(parts)[0]
    row_of = np.zeros(gaps + 1, np.int32)
    for width in range(2, gaps + 1):
        row_of[width] = row_of[width // 2] + 1
    latest = np.empty((row_of[gaps] + 1, gaps), np.int32)
    for merge in range(gaps):
        latest[0, starts[parts[merge, 1]] - 1] = merge
    for row in range(1, len(latest)):
        half = 1 << (row - 1)
        for gap in range(gaps - 2 * half + 1):
            latest[row, gap] = max(latest[row - 1, gap], latest[row - 1, gap + half])
    return starts, latest, row_of


@inlined
def _merge_between(one: int, other: int, latest: Nodes, row_of: Nodes) -> int:
    """Look up the lowest common merge of two positions in the leaf order."""
    low, high = min(one, other), max(one, other)
    row = row_of[high - low]
    return max(latest[row, low], latest[row, high - (1 << row)])
