"""Hop distances in a connected network: between all pairs, or to a sample of targets."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numba import boolean
from numba.extending import intrinsic

from explorer.cached import cached, cached_once
from explorer.compiling import kernel
from explorer.cores import core_count
from explorer.data.arrays import Array, Floats, Nodes, cell_by_cell, row_blocks
from explorer.stopping import Flag, StoppableThreads, checkpoint, stop_flag

_BATCH = 64  # one bit of a machine word for each search
_LONGEST_WHOLE_DIAMETER = 12  # lcm(1..12) is the last to fit in 16 bits


@dataclass(frozen=True, eq=False)
class Distances:
    """`table[s, i]` is d(s, `targets[i]`), in the narrowest unsigned type that holds it."""

    table: Array
    targets: Nodes

    @property
    def is_complete(self) -> bool:
        """Whether every node is a target, in order."""
        return len(self.targets) == len(self.table)

    @cached
    def diameter(self) -> int:
        return int(self.table.max())

    @cached_once
    def closeness(self) -> Floats:
        """For each node s, the sum of 1/d(s, t) over t ≠ s, scaled up from the targets."""
        reciprocal = np.append(0.0, 1.0 / np.arange(1, self.diameter + 1))
        blocks = (self.table[rows] for rows in row_blocks(self.table))
        others = np.full(len(self.table), len(self.targets))
        others[self.targets] -= 1
        sums = np.concatenate([reciprocal[block].sum(axis=1) for block in blocks])
        return sums * ((len(self.table) - 1) / others)

    @cached_once
    def reciprocals(self) -> Array:
        """1/d for all pairs, and 0 on the diagonal."""
        reciprocal = np.append(0.0, 1.0 / np.arange(1, self.diameter + 1)).astype(np.float32)
        return cell_by_cell(lambda hops: reciprocal[hops], self.table)

    @cached_once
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
        rows = []
        for source, row in enumerate(self.table):
            checkpoint()
            rows.append(numerator[row[:source]])
        return np.concatenate(rows), denominator


def hop_distances(indptr: Nodes, indices: Nodes, targets: Nodes) -> Distances:
    """Search breadth-first from each target, 64 searches at a time and on all cores."""
    with StoppableThreads(core_count()) as pool:
        for dtype in (np.uint8, np.uint16, np.uint32):
            table = np.zeros((len(indptr) - 1, len(targets)), dtype)
            search = partial(
                _search, indptr, indices, targets, table, np.iinfo(dtype).max, stop_flag()
            )
            fits = list(pool.map(search, range(0, len(targets), _BATCH)))
            checkpoint()
            if all(fits):
                break
    return Distances(table, targets)


@intrinsic
def _trailing_zeros(_typing_context: Any, word_type: Any) -> Any:
    """Count a word's trailing zero bits in one instruction. A lookup table is much slower."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(boolean, False))

    return word_type(word_type), generate


@kernel
def _search(
    indptr: Nodes,
    indices: Nodes,
    targets: Nodes,
    table: Array,
    limit: int,
    stopping: Flag,
    first: int,
) -> bool:
    """Fill one batch of columns; give up if a distance passes `limit`."""
    count = len(table)
    width = min(_BATCH, len(targets) - first)
    seen = np.zeros(count, np.int64)
    arrived = np.zeros(count, np.int64)
    arriving = np.zeros(count, np.int64)
    frontier = np.empty(count, np.int32)
    upcoming = np.empty(count, np.int32)
    for bit in range(width):
        frontier[bit] = targets[first + bit]
        seen[frontier[bit]] = arrived[frontier[bit]] = 1 << bit
    size, hops = width, 0
    while size:
        if hops > limit:
            return False
        reached = 0
        for node in frontier[:size]:
            if stopping[0]:
                return False
            searches = arrived[node]
            arrived[node] = 0
            unwritten = searches
            while unwritten:
                table[node, first + _trailing_zeros(unwritten)] = hops
                unwritten &= unwritten - 1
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
