"""The pairs of nodes that a tree serves: how much each counts, and how far apart it is."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from explorer.cached import cached_once
from explorer.data.arrays import Array, Floats, Nodes, row_blocks
from explorer.data.shortest import map_distances

_MOST_IN_DOUBLE_PRECISION = 4_000  # nodes; beyond, the table's rounding errors average out


class PairWeights(NamedTuple):
    """What each pair pays for a unit of its way in the tree, as kernels take it.

    Only ends of trips have weights, and `end` has each node's number among those, or -1. Either
    `indptr`, `partners` and `amounts` are a symmetric sparse matrix of them, or they are empty and
    a pair weighs `mass[s] * mass[t]`, times `table[s, t]` unless that is empty too.
    `totals` has each end's sum.
    """

    end: Nodes
    indptr: Array
    partners: Array
    amounts: Floats
    mass: Floats
    table: Array
    totals: Floats


@dataclass(frozen=True, eq=False)
class Trips:
    """Trips between nodes, whichever way they run.

    Attributes
    ----------
    volume : numpy.ndarray
        The trips that begin or end at each node.
    remoteness : numpy.ndarray
        For each node, the sum over all others of their volume times their distance.
    travel : float
        The length of all trips in the network.
    apart : float
        The trips whose ends are not at a distance of 0. Only those have a stretch.
    """

    volume: Floats
    remoteness: Floats
    travel: float
    apart: float


@dataclass(frozen=True, eq=False)
class ListedTrips(Trips):
    """A demand. Each pair is listed once, with its `flow` both ways and its `shortest` distance."""

    first: Nodes
    second: Nodes
    flow: Floats
    shortest: Floats

    @classmethod
    def of(cls, lengths: sparse.csr_array, demand: sparse.csr_array) -> "ListedTrips":
        """`demand` has each pair above the diagonal."""
        volume = demand.sum(axis=0) + demand.sum(axis=1)

        def measure(sources: Array, rows: Floats) -> tuple[Floats, Floats]:
            return rows[demand[sources].tocoo().coords], (volume[sources, None] * rows).sum(axis=0)

        parts, remoteness = [], np.zeros(len(volume))
        for part, sums in map_distances(measure, lengths, np.flatnonzero(volume)):
            parts.append(part)
            remoteness += sums
        shortest, flow, (first, second) = np.concatenate(parts), demand.data, demand.tocoo().coords
        travel, apart = float((flow * shortest).sum()), float(flow[shortest > 0].sum())
        return cls(volume, remoteness, travel, apart, first, second, flow, shortest)

    @cached_once
    def for_cost(self) -> PairWeights:
        return self._weights(self.flow)

    @cached_once
    def for_stretch(self) -> PairWeights:
        return self._weights(self.per_length)

    @cached_once
    def per_length(self) -> Floats:
        """Each pair's flow over its distance, and 0 where that is 0."""
        return self.flow * reciprocal(self.shortest)

    def _weights(self, amounts: Floats) -> PairWeights:
        is_end = self.volume > 0
        end, count = np.where(is_end, is_end.cumsum() - 1, -1).astype(np.int32), is_end.sum()
        upper = sparse.csr_array((amounts, (end[self.first], end[self.second])), (count, count))
        both = sparse.csr_array(upper + upper.T)
        matrix = both.indptr.astype(np.uint32), both.indices.astype(np.uint32), both.data
        return PairWeights(end, *matrix, np.empty(0), np.empty((0, 0)), both.sum(axis=1))


@dataclass(frozen=True, eq=False)
class AllTrips(Trips):
    """`mass[s] * mass[t]` trips between all nodes. `closeness[s, t]` is 1/d, or 0 where d is."""

    mass: Floats
    closeness: Array

    @classmethod
    def of(cls, lengths: sparse.csr_array, mass: Floats) -> "AllTrips":
        count, volume = len(mass), mass * all_but_own(mass)
        table = np.empty((count, count), closeness_type(count))

        def measure(sources: Array, rows: Floats) -> Floats:
            table[sources] = reciprocal(rows)
            terms = ((rows, volume), (rows, mass), (rows > 0, mass))
            return np.array([np.einsum("st,t->s", *term) for term in terms])

        remoteness, travel, apart = np.hstack([*map_distances(measure, lengths, np.arange(count))])
        totals = (float((mass * sums).sum()) / 2 for sums in (travel, apart))
        return cls(volume, remoteness, next(totals), next(totals), mass, table)

    @cached_once
    def for_cost(self) -> PairWeights:
        return self._weights(np.empty((0, 0)), self.volume)

    @cached_once
    def for_stretch(self) -> PairWeights:
        table, mass = self.closeness, self.mass
        sums = [np.einsum("st,t->s", table[rows], mass) for rows in row_blocks(table)]
        return self._weights(table, mass * np.concatenate(sums))

    def _weights(self, table: Array, totals: Floats) -> PairWeights:
        everyone, none = np.arange(len(totals), dtype=np.int32), np.empty(0, np.uint32)
        return PairWeights(everyone, none, none, np.empty(0), self.mass, table, totals)


def closeness_type(count: int) -> np.dtype:
    """The type of the table of all pairs."""
    return np.dtype(np.float32 if count > _MOST_IN_DOUBLE_PRECISION else np.float64)


def reciprocal(values: Floats) -> Floats:
    """1/x, and 0 where x is."""
    return np.divide(1.0, values, out=np.zeros(values.shape), where=values > 0)


def all_but_own(values: Floats) -> Floats:
    """For each value, the sum of the others. A difference could cancel to 0.

    >>> all_but_own(np.array([1.0, 2.0, 4.0])).tolist()
    [6.0, 5.0, 3.0]
    """
    before, after = np.cumsum(values[:-1]), np.cumsum(values[:0:-1])[::-1]
    return np.append(0, before) + np.append(after, 0)
