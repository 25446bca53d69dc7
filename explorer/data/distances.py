"""Hop distances between all pairs of a connected network."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numba import njit

from explorer.cached import cached
from explorer.data.arrays import Array, Floats, Nodes
from explorer.errors import ExplorerError

MAX_NODES = 20_000
_BATCH = 64  # one bit of a machine word for each search
_LONGEST_WHOLE_DIAMETER = 12  # lcm(1..12) is the last to fit in 16 bits


@dataclass(frozen=True, eq=False)
class Distances:
    """`table[s, t]` is d(s, t), in the narrowest unsigned type that holds it."""

    table: Array

    @cached
    def diameter(self) -> int:
        return int(self.table.max())

    @cached
    def closeness(self) -> Floats:
        """For each node s, the sum of 1/d(s, t) over t ≠ s."""
        reciprocal = np.append(0.0, 1.0 / np.arange(1, self.diameter + 1))
        return np.array([reciprocal[row].sum() for row in self.table])

    @cached
    def whole_reciprocals(self) -> tuple[Array, int]:
        """1/d as small whole numbers over a common denominator, which is returned too.

        Row s holds t < s, and rows are packed end to end. Sums of these are exact, and several
        times faster than division. Where no denominator fits, it is 0 and the array is empty.
        """
        if self.diameter > _LONGEST_WHOLE_DIAMETER:
            return np.empty(0, np.int16), 0
        denominator = math.lcm(*range(1, self.diameter + 1))
        numerator = np.append(0, denominator // np.arange(1, self.diameter + 1))
        numerator = numerator.astype(np.uint8 if denominator < 256 else np.int16)
        rows = [numerator[row[:source]] for source, row in enumerate(self.table)]
        return np.concatenate(rows), denominator


def hop_distances(indptr: Nodes, indices: Nodes) -> Distances:
    """Search breadth-first from every node, 64 searches at a time and on all cores."""
    count = len(indptr) - 1
    if count > MAX_NODES:
        raise ExplorerError(
            f"This network has {count:,} connected nodes; trees are limited to {MAX_NODES:,}, "
            "because all distances are held in memory."
        )

    def search(table: Array) -> bool:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            limit = np.iinfo(table.dtype).max
            batches = range(0, count, _BATCH)
            return all(pool.map(lambda at: _search(indptr, indices, at, table, limit), batches))

    table: Array = np.zeros((count, count), np.uint8)
    if not search(table):
        table = np.zeros((count, count), np.uint16)
        search(table)
    return Distances(table)


@njit(cache=True, nogil=True)
def _search(indptr: Nodes, indices: Nodes, first: int, table: Array, limit: int) -> bool:
    """Fill one batch of columns; give up if a distance passes `limit`."""
    count = len(table)
    width = min(_BATCH, count - first)
    seen = np.zeros(count, np.int64)
    arrived = np.zeros(count, np.int64)
    arriving = np.zeros(count, np.int64)
    frontier = np.empty(count, np.int32)
    upcoming = np.empty(count, np.int32)
    for bit in range(width):
        frontier[bit] = first + bit
        seen[first + bit] = arrived[first + bit] = 1 << bit
    size, hops = width, 0
    while size:
        if hops > limit:
            return False
        reached = 0
        for node in frontier[:size]:
            searches = arrived[node]
            arrived[node] = 0
            for bit in range(width):
                if searches >> bit & 1:
                    table[node, first + bit] = hops
            for neighbour in indices[indptr[node] : indptr[node + 1]]:
                fresh = searches & ~seen[neighbour]
                if fresh:
                    if not arriving[neighbour]:
                        upcoming[reached] = neighbour
                        reached += 1
                    arriving[neighbour] |= fresh
                    seen[neighbour] |= fresh
        frontier, upcoming, arrived, arriving = upcoming, frontier, arriving, arrived
        size, hops = reached, hops + 1
    return True
