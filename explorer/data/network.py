"""The undirected, unweighted, connected network that trees span."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from explorer.cached import cached
from explorer.data.arrays import Nodes
from explorer.data.distances import Distances, hop_distances
from explorer.data.flows import Flows
from explorer.errors import ExplorerError


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes are numbered from 0; `indices[indptr[v]:indptr[v + 1]]` are the neighbours of v."""

    ids: tuple[str, ...]
    names: tuple[str, ...]
    indptr: Nodes
    indices: Nodes
    notes: tuple[str, ...] = ()

    @classmethod
    def from_flows(cls, flows: Flows, names: tuple[str, ...]) -> "Network":
        """Forget direction and weights, and keep the largest connected component."""
        linked = flows.weights.astype(bool)
        if linked.nnz == 0:
            raise ExplorerError("A tree needs at least one link between two different nodes.")
        adjacency = (linked + linked.T).tocsr()
        _, component = connected_components(adjacency, directed=False)
        kept = np.flatnonzero(component == np.bincount(component).argmax())
        adjacency = adjacency[kept][:, kept]
        adjacency.sort_indices()

        notes = []
        if flows.directed:
            notes.append("Trees ignore the direction of links.")
        if (flows.weights.data != 1).any():
            notes.append("Trees ignore the weights of links.")
        if len(kept) < len(flows.ids):
            notes.append(
                f"Trees span the largest connected component: {len(kept):,} of "
                f"{len(flows.ids):,} nodes."
            )
        return cls(
            ids=tuple(flows.ids[node] for node in kept),
            names=tuple(names[node] for node in kept),
            indptr=adjacency.indptr.astype(np.int32),
            indices=adjacency.indices.astype(np.int32),
            notes=tuple(notes),
        )

    @property
    def node_count(self) -> int:
        return len(self.ids)

    @property
    def edge_count(self) -> int:
        return len(self.indices) // 2

    @property
    def degrees(self) -> Nodes:
        return np.diff(self.indptr)

    @cached
    def adjacency(self) -> sparse.csr_array:
        """The symmetric 0/1 matrix of the edges."""
        ones = np.ones(len(self.indices), dtype=bool)
        return sparse.csr_array((ones, self.indices, self.indptr), shape=(self.node_count,) * 2)

    @cached
    def edges(self) -> Nodes:
        """One row for each edge, with the lower node first."""
        return np.column_stack(sparse.triu(self.adjacency).coords).astype(np.int32)

    @cached
    def distances(self) -> Distances:
        """Hop distances between all pairs."""
        return hop_distances(self.indptr, self.indices)

    def __repr__(self) -> str:
        return f"Network({self.node_count:,} nodes, {self.edge_count:,} edges)"
