"""Observed and expected flows between pairs of nodes, both ways together, and coarser copies."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.stopping import Flag, checkpoint, stop_flag


class Pairs(NamedTuple):
    """A symmetric matrix in compressed rows."""

    indptr: Array
    indices: Nodes
    values: Floats

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> "Pairs":
        """Each pair's two directions, added up."""
        both = (matrix + matrix.T).tocsr()
        return cls(both.indptr.astype(np.int64), both.indices.astype(np.int32), both.data)


class Graph(NamedTuple):
    """Between a and b, `strengths[a] @ strengths[b][::-1] + extra[a, b]` is expected.

    A row of `strengths` is usually (out, in). `extra` takes unknown pairs out again, or holds all
    that gravity expects. Both add up over the nodes of a cluster, as `flows` does.
    """

    flows: Pairs
    extra: Pairs
    strengths: Floats

    def expected(self) -> float:
        """The sum over all pairs."""
        strengths, totals = self.strengths, self.strengths.sum(axis=0)
        return (
            float((strengths * (totals - strengths)[:, ::-1]).sum() + self.extra.values.sum()) / 2
        )

    def contracted(self, labels: Array) -> "Graph":
        """The graph between groups of nodes, which `labels` numbers from 0."""
        labels, members = labels.astype(np.int32), np.argsort(labels, kind="stable")
        strengths = np.column_stack([np.bincount(labels, column) for column in self.strengths.T])
        flows, extra = (
            Pairs(*_contract(*pairs, labels, members, len(strengths), stop_flag()))
            for pairs in (self.flows, self.extra)
        )
        checkpoint()
        return Graph(flows, extra, strengths.astype(float))


@inlined
def product(strengths: Floats, first: int, second: int) -> float:
    """Return the flow that the strengths of two nodes predict between them."""
    total, last = 0.0, strengths.shape[1] - 1
    for column in range(last + 1):
        total += strengths[first, column] * strengths[second, last - column]
    return total


@kernel
def _contract(
    indptr: Array,
    indices: Nodes,
    values: Floats,
    labels: Nodes,
    members: Array,
    count: int,
    stopping: Flag,
) -> tuple[Array, Nodes, Floats]:
    room = min(len(values), count * (count - 1))
    ends, groups, sums = np.zeros(count + 1, np.int64), np.empty(room, np.int32), np.empty(room)
    slot, filled = np.full(count, -1), 0
    for node in members:
        if stopping[0]:
            break
        group = labels[node]
        for entry in range(indptr[node], indptr[node + 1]):
            other = labels[indices[entry]]
            if slot[other] >= ends[group] and other != group:
                sums[slot[other]] += values[entry]
            elif other != group:
                slot[other], groups[filled], sums[filled] = filled, other, values[entry]
                filled += 1
        ends[group + 1] = filled
    return ends, groups[:filled], sums[:filled]
