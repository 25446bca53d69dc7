"""Weighted links between named nodes."""

import hashlib
import json
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from explorer.cached import cached
from explorer.data.arrays import Array, Floats
from explorer.data.originals import Originals


@dataclass(frozen=True, eq=False)
class Flows:
    """Links as the input lists them, without zeros and with loops apart. Rows are origins.

    An undirected link is held once.
    `ids` is in `id_order`, so that the order of the input's rows cannot change a result.
    `unknown` marks the pairs whose flow was given as not available, which fits leave out.
    `understated` marks the loops that were given so, and the pairs of which only some rows were.
    """

    ids: tuple[str, ...]
    weights: sparse.csr_array
    unknown: sparse.csr_array
    directed: bool
    loops: Floats
    understated: sparse.csr_array
    originals: Originals = field(default_factory=Originals)

    @cached
    def nodes(self) -> tuple[Hashable, ...]:
        """The caller's own node for each id."""
        return self.originals.nodes_for(self.ids)

    def both_ways(self) -> sparse.csr_array:
        """Return the weights, with an undirected link listed in both directions."""
        return self.weights if self.directed else self.weights.maximum(self.weights.T).tocsr()

    @cached
    def with_loops(self) -> sparse.csr_array:
        """`both_ways`, with the loops on the diagonal."""
        return sparse.csr_array(self.both_ways() + sparse.diags_array(self.loops, dtype=float))

    def among(self, nodes: Array) -> "Flows":
        return replace(
            self,
            ids=tuple(self.ids[node] for node in nodes),
            weights=self.weights[nodes][:, nodes],
            unknown=self.unknown[nodes][:, nodes],
            loops=self.loops[nodes],
            understated=self.understated[nodes][:, nodes],
        )

    def checksum(self) -> str:
        """SHA-256 of the ids and the flows, whichever end of an undirected link came first."""
        if self.directed:
            return self.checksum_as_listed()
        weights, unknown = (
            sparse.triu(matrix, format="csr")
            for matrix in (self.both_ways(), self.unknown_both_ways())
        )
        return replace(self, weights=weights, unknown=unknown).checksum_as_listed()

    def checksum_as_listed(self) -> str:
        """Hash the links in the direction in which they were listed, as format 1 did."""
        digest = hashlib.sha256(json.dumps([self.ids, self.directed]).encode())
        for matrix in (self.weights.sorted_indices(), self.unknown.sorted_indices()):
            for part in (matrix.indptr, matrix.indices, matrix.data):
                digest.update(part.astype("<f8").tobytes())
        digest.update(self.loops.astype("<f8").tobytes())
        return digest.hexdigest()

    @cached
    def traffic(self) -> Floats:
        """Each node's flow in and out."""
        return self.weights.sum(axis=0) + self.weights.sum(axis=1)

    @cached
    def volume(self) -> Floats:
        """Each node's flow in and out, loops included."""
        return self.with_loops.sum(axis=0) + self.with_loops.sum(axis=1)

    @cached
    def pair_sums(self) -> tuple[Array, Floats]:
        """Each linked pair of nodes, and its flow in both directions together."""
        sums = sparse.triu(self.weights + self.weights.T).tocoo()
        return np.column_stack(sums.coords), sums.data

    def observed(self) -> Floats:
        """`both_ways` as a dense matrix."""
        return self.both_ways().toarray()

    def unknown_both_ways(self) -> sparse.csr_array:
        """The ordered pairs that `both_ways` leaves unknown."""
        if self.directed:
            return self.unknown
        return ((self.unknown + self.unknown.T) > (self.both_ways() > 0)).tocsr()

    @cached
    def gaps(self) -> sparse.csr_array:
        """The ordered pairs and the loops whose flow may be any amount above `with_loops`."""
        understated = self.understated if self.directed else self.understated + self.understated.T
        return sparse.csr_array(self.unknown_both_ways() + understated)

    def known(self) -> Array:
        """The dense mask of the pairs a ≠ b whose flow is known."""
        return ~(self.unknown_both_ways().toarray() | np.eye(len(self.ids), dtype=bool))


def periods_with_flow(periods: Mapping[str, Flows]) -> dict[str, Flows]:
    """A period without flow between places has no regions, and does not count as one."""
    return {period: own for period, own in periods.items() if own.weights.nnz}


def once_each(weights: sparse.csr_array) -> sparse.csr_array:
    """Drop the second listing of each undirected link that is listed both ways."""
    return sparse.csr_array(weights - sparse.tril(weights.multiply(weights.T > 0)))


def id_order(ids: Sequence[str]) -> list[int]:
    """The permutation that sorts ids: whole numbers by value, then the rest by code point.

    >>> id_order(["b", "10", "9", "a"])
    [2, 1, 3, 0]
    """
    whole_number = re.compile(r"[0-9]+").fullmatch
    keys = [(0, len(id_), id_) if whole_number(id_) else (1, 0, id_) for id_ in ids]
    return sorted(range(len(ids)), key=keys.__getitem__)
