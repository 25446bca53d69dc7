"""Isotonic regression on a tree of merges, so that f never falls from a cluster to its parts."""

import numpy as np

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Array, Floats


@kernel
def isotonic_ratios(parts: Array, pull: Array, mass: Array) -> Floats:
    """Return pull / mass for each merge, pooling adjacent merges that violate the order.

    A merge absorbs the lowest pool inside it for as long as that is lower than its own. The pools
    inside each node are kept in a skew heap. A merge without mass is tied to the one above it.
    """
    merges = len(parts)
    pull, mass = pull.copy(), mass.copy()
    ratio, pool = np.zeros(merges), np.arange(merges)
    below = np.full((merges, 2), -1)  # a merge's two subheaps
    for merge in range(merges):
        first, second = parts[merge, 0] - merges - 1, parts[merge, 1] - merges - 1
        heap = _merge_heaps(max(first, -1), max(second, -1), ratio, below)
        ratio[merge] = pull[merge] / mass[merge] if mass[merge] > 0 else 0.0
        while heap >= 0 and ratio[heap] <= ratio[merge]:
            pull[merge] += pull[heap]
            mass[merge] += mass[heap]
            ratio[merge] = pull[merge] / mass[merge] if mass[merge] > 0 else 0.0
            pool[heap] = merge
            heap = _merge_heaps(below[heap, 0], below[heap, 1], ratio, below)
        below[merge, 0] = heap  # it is now the least of all, so it heads its own heap
    for merge in range(merges - 1, -1, -1):
        ratio[merge] = ratio[pool[merge]]
    return ratio


@inlined
def _merge_heaps(first: int, second: int, key: Floats, below: Array) -> int:
    """Join two skew heaps, and return the head. -1 is the empty heap."""
    head = last = -1
    while first >= 0 or second >= 0:
        if first < 0 or (second >= 0 and key[second] < key[first]):
            first, second = second, first
        if last < 0:
            head = first
        else:
            below[last, 0] = first
        if second < 0:
            break
        last, first = first, below[first, 1]
        below[last, 1] = below[last, 0]
    return head
