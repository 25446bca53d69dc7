"""The undirected, unweighted, connected network that trees span."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, shortest_path

from explorer.cached import cached, cached_once
from explorer.data.arrays import Nodes
from explorer.data.distances import Distances, hop_distances
from explorer.data.flows import Flows
from explorer.data.originals import Originals
from explorer.errors import ExplorerError
from explorer.stopping import checkpoint

MAX_NODES = 2_000_000
MAX_EXACT_NODES = 12_000
_MAX_FOR_SCIPY = 100  # nodes; it is quick enough there, and has nothing to compile
_SEARCH_SAMPLE = 128
_HELD_OUT_SAMPLE = 512


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes are numbered from 0; `indices[indptr[v]:indptr[v + 1]]` are the neighbours of v."""

    ids: tuple[str, ...]
    names: tuple[str, ...]
    indptr: Nodes
    indices: Nodes
    notes: tuple[str, ...] = ()
    originals: Originals = field(default_factory=Originals)

    @classmethod
    def from_flows(cls, flows: Flows, names: tuple[str, ...]) -> "Network":
        """Forget direction and weights, and keep the largest connected component."""
        if len(flows.ids) > MAX_NODES:
            raise ExplorerError(
                f"There are {len(flows.ids):,} nodes; trees are limited to {MAX_NODES:,}."
            )
        linked = flows.weights.astype(bool)
        if linked.nnz == 0:
            raise ExplorerError("A tree needs at least one link between two different nodes.")
        adjacency = (linked + linked.T).tocsr()
        checkpoint()
        _, component = connected_components(adjacency, connection="strong")  # spares a transpose
        sizes = np.bincount(component)
        kept = np.flatnonzero(component == component[sizes[component].argmax()])
        if len(kept) < len(flows.ids):
            adjacency = adjacency[kept][:, kept]
        adjacency.sort_indices()
        checkpoint()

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
        if len(kept) > MAX_EXACT_NODES:
            notes.append(
                f"Scores are estimates: the search uses distances to {_SEARCH_SAMPLE} sampled "
                f"nodes, and results come from {_HELD_OUT_SAMPLE} others."
            )
        return cls(
            ids=tuple(flows.ids[node] for node in kept),
            names=tuple(names[node] for node in kept),
            indptr=adjacency.indptr.astype(np.int32),
            indices=adjacency.indices.astype(np.int32),
            notes=tuple(notes),
            originals=flows.originals,
        )

    @cached
    def nodes(self) -> tuple[Hashable, ...]:
        """The caller's own node for each node number."""
        return self.originals.nodes_for(self.ids)

    @property
    def node_count(self) -> int:
        return len(self.ids)

    @property
    def edge_count(self) -> int:
        return len(self.indices) // 2

    @property
    def degrees(self) -> Nodes:
        return np.diff(self.indptr)

    def neighbours(self, node: int) -> Nodes:
        return self.indices[self.indptr[node] : self.indptr[node + 1]]

    @cached
    def adjacency(self) -> sparse.csr_array:
        """The symmetric 0/1 matrix of the edges."""
        ones = np.ones(len(self.indices), dtype=bool)
        return sparse.csr_array((ones, self.indices, self.indptr), shape=(self.node_count,) * 2)

    @cached
    def graph(self) -> sparse.csr_array:
        """`adjacency` in floats, so that SciPy's searches need not convert it at each call."""
        return self.adjacency.astype(float)

    @cached
    def edges(self) -> Nodes:
        """One row for each edge, with the lower node first."""
        return np.column_stack(sparse.triu(self.adjacency).coords).astype(np.int32)

    @property
    def is_sampled(self) -> bool:
        """Whether it is too large for all distances, so that scores are estimates."""
        return self.node_count > MAX_EXACT_NODES

    @cached_once
    def distances(self) -> Distances:
        """The distances that a search may use: all of them, or those to a sample of nodes."""
        if self.is_sampled:
            return self._sample(0, _SEARCH_SAMPLE)
        nodes = np.arange(self.node_count, dtype=np.int32)
        if self.node_count <= _MAX_FOR_SCIPY:
            return Distances(shortest_path(self.adjacency, unweighted=True).astype(np.uint8), nodes)
        return hop_distances(self.indptr, self.indices, nodes)

    @cached_once
    def held_out_distances(self) -> Distances:
        """The distances for reported scores: all, or a sample that the search does not use."""
        if not self.is_sampled:
            return self.distances
        return self._sample(_SEARCH_SAMPLE, _SEARCH_SAMPLE + _HELD_OUT_SAMPLE)

    def _sample(self, first: int, stop: int) -> Distances:
        # The same for every run, so that scores of different trees compare pair by pair.
        shuffled = np.random.default_rng(0).permutation(self.node_count).astype(np.int32)
        return hop_distances(self.indptr, self.indices, shuffled[first:stop])

    def __repr__(self) -> str:
        return f"Network({self.node_count:,} nodes, {self.edge_count:,} edges)"
