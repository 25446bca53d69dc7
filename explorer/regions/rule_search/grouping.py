"""Kernels that treat groups of nodes as single nodes."""

import numpy as np

from explorer.compiling import inner, kernel
from explorer.data.arrays import Array, Floats
from explorer.regions.rule_search.ties import FLOW, Ties


@kernel
def lumps(pairs: Array, least_sizes: Floats) -> Array:
    """Join nodes along the pairs, in order, while either lump is under its least size.

    Returns one node of each node's lump.
    """
    root, sizes = np.arange(len(least_sizes)), np.ones(len(least_sizes))
    for at in range(len(pairs)):
        one, other = _root_of(root, pairs[at, 0]), _root_of(root, pairs[at, 1])
        if one != other and min(sizes[one], sizes[other]) < least_sizes[one]:
            root[one] = other
            sizes[other] += sizes[one]
    for node in range(len(root)):
        root[node] = _root_of(root, root[node])
    return root


@inner
def _root_of(root: Array, node: int) -> int:
    while root[node] != node:
        root[node] = root[root[node]]
        node = root[node]
    return node


@kernel
def contracted(ties: Ties, nodes: Array, group: Array, count: int) -> Ties:
    """The ties between groups of some `nodes`, which are listed group by group.

    Any other node has the group -1.
    """
    first, others, amounts, totals = ties
    most = 0
    for node in nodes:
        most += first[node + 1] - first[node]
    most = min(most, count * count)
    new_first, new_others = np.zeros(count + 1, np.int64), np.empty(most, np.int32)
    new_amounts, new_totals = np.empty((most, 3)), np.zeros((count, 3))
    row_after, rows = np.zeros(count, np.int64), 0  # the latest row with each group, plus 1
    for node in nodes:
        own = group[node]
        for side in range(3):
            new_totals[own, side] += totals[node, side]
        for row in range(first[node], first[node + 1]):
            other = group[others[row]]
            if other == own:
                new_totals[own, 2] += amounts[row, FLOW] / 2
            elif other >= 0 and row_after[other] > new_first[own]:
                for column in range(3):
                    new_amounts[row_after[other] - 1, column] += amounts[row, column]
            elif other >= 0:
                new_others[rows] = other
                for column in range(3):
                    new_amounts[rows, column] = amounts[row, column]
                rows += 1
                row_after[other] = rows
        new_first[own + 1] = rows
    return Ties(new_first, new_others, new_amounts, new_totals)


@kernel
def region_totals(ties: Ties, region: Array) -> Floats:
    """`Ties.totals` by region. Regions have labels below the number of nodes."""
    first, others, amounts, totals = ties
    sums = np.zeros((len(region), 3))
    for node in range(len(region)):
        own = region[node]
        for side in range(3):
            sums[own, side] += totals[node, side]
        for row in range(first[node], first[node + 1]):
            if region[others[row]] == own:
                sums[own, 2] += amounts[row, FLOW] / 2
    return sums
