"""The undirected, connected network that trees span."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, shortest_path

from explorer.cached import cached, cached_once
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.constraints import Constraints, Limits, PresentMenu
from explorer.data.distances import Distances, hop_distances
from explorer.data.flows import Flows
from explorer.data.geography.places import Places
from explorer.data.lengths import both_ways, links_of
from explorer.data.originals import Originals
from explorer.data.topics.folders import NO_FOLDERS, Folders, folders_of, is_path
from explorer.data.topics.relatedness import Relatedness
from explorer.data.topics.sections import sections_of
from explorer.data.topics.sitewide import topical_links
from explorer.data.topics.walks import walked
from explorer.data.trips import AllTrips, ListedTrips
from explorer.errors import ExplorerError
from explorer.stopping import checkpoint

MAX_NODES = 2_000_000
MAX_EXACT_NODES = 12_000
MAX_TOPICS_NODES = 100_000
_MAX_FOR_SCIPY = 100  # nodes; it is quick enough there, and has nothing to compile
_SEARCH_SAMPLE = 128
_HELD_OUT_SAMPLE = 512
_LEAST_VISITS = 1e-3  # as a share of the mean


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes are numbered from 0; `indices[indptr[v]:indptr[v + 1]]` are the neighbours of v.

    A network with `constraints` has only the trees that obey them. It shares its tables of
    distances with `plain`, which is the same network without them.

    `lengths` has one for each entry of `indices`. `demand` has the trips between two nodes, both
    ways together, above the diagonal. Without the first, links count as hops, and without the
    second all pairs count alike.

    `site_links` has the links as they are listed, if the nodes are the pages of a site.
    """

    DIRECTION_NOTE: ClassVar[str] = "Trees ignore the direction of links."
    COMPONENT_NOTE: ClassVar[str] = "Trees span the largest connected component"

    ids: tuple[str, ...]
    names: tuple[str, ...]
    indptr: Nodes
    indices: Nodes
    notes: tuple[str, ...] = ()
    originals: Originals = field(default_factory=Originals)
    constraints: Constraints = field(default_factory=Constraints)
    plain: "Network | None" = None
    lengths: Floats | None = None
    demand: sparse.csr_array | None = None
    places: Places | None = None
    site_links: sparse.csr_array | None = None

    @classmethod
    def from_flows(
        cls,
        flows: Flows,
        names: tuple[str, ...],
        places: Places | None = None,
        lengths: sparse.csr_array | None = None,
        demand: sparse.csr_array | None = None,
    ) -> "Network":
        """Forget direction and weights, and keep the largest connected component."""
        if len(flows.ids) > MAX_NODES:
            raise ExplorerError(
                f"There are {len(flows.ids):,} nodes; trees are limited to {MAX_NODES:,}."
            )
        linked = flows.weights.astype(bool) if lengths is None else links_of(lengths)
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
            notes.append(cls.DIRECTION_NOTE)
        if (flows.weights.data != 1).any() and demand is None:
            notes.append("Trees ignore the weights of links.")
        if len(kept) < len(flows.ids):
            notes.append(f"{cls.COMPONENT_NOTE}: {len(kept):,} of {len(flows.ids):,} nodes.")
        if lengths is not None:
            lengths = both_ways(lengths[kept][:, kept])
        if demand is not None:
            demand = _demand_among(demand, kept, notes)
            if lengths is None:
                notes.append(
                    "Each link counts as one hop, since none has a length (option: length)."
                )
        elif lengths is not None and len(kept) > MAX_EXACT_NODES:
            notes.append(_too_many_pairs(len(kept)))
        elif len(kept) > MAX_EXACT_NODES:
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
            lengths=None if lengths is None else lengths.data,
            demand=demand,
            places=places and (places if len(kept) == len(flows.ids) else places.among(kept)),
            site_links=linked[kept][:, kept] if _are_pages(flows.ids) else None,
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
        """Whether it is too large for the hops between all nodes."""
        return self.node_count > MAX_EXACT_NODES

    @property
    def is_estimated(self) -> bool:
        """Whether scores are estimates. A demand needs the distances of its own pairs alone."""
        return self.is_sampled and self.demand is None

    @property
    def is_weighted(self) -> bool:
        """Whether it has lengths or a demand."""
        return self.lengths is not None or self.demand is not None

    @cached
    def length_matrix(self) -> sparse.csr_array:
        """The symmetric matrix of the edges' lengths, which are 1 where none were given."""
        if self.lengths is None:
            return self.graph
        return sparse.csr_array((self.lengths, self.indices, self.indptr), self.adjacency.shape)

    def lengths_up(self, parent: Nodes) -> Floats:
        """The length of each node's edge to its parent in a tree, and 0 at the root."""
        above = np.where(parent < 0, np.arange(len(parent)), parent)
        return np.asarray(self.length_matrix[np.arange(len(parent)), above])

    @cached_once
    def trips(self) -> ListedTrips | AllTrips:
        """The pairs that count for `cost`, and for stretch where the network `is_weighted`."""
        if self.plain and self.visits is None:
            return self.plain.trips
        trips: ListedTrips | AllTrips
        if self.demand is not None:
            trips = ListedTrips.of(self.length_matrix, self.demand)
        else:
            if self.is_sampled:
                raise ExplorerError(_too_many_pairs(self.node_count))
            mass = np.ones(self.node_count) if self.visits is None else self.visits
            trips = AllTrips.of(self.length_matrix, mass)
        if not trips.travel:
            raise ExplorerError("Every trip has the length 0, so there is no travel to shorten.")
        return trips

    @cached_once
    def distances(self) -> Distances:
        """The distances that a search may use: all of them, or those to a sample of nodes."""
        if self.plain:
            return self.plain.distances
        if self.is_sampled:
            return self._sample(0, _SEARCH_SAMPLE)
        nodes = np.arange(self.node_count, dtype=np.int32)
        if self.node_count <= _MAX_FOR_SCIPY:
            return Distances(shortest_path(self.adjacency, unweighted=True).astype(np.uint8), nodes)
        return hop_distances(self.indptr, self.indices, nodes)

    @cached_once
    def held_out_distances(self) -> Distances:
        """The distances for reported scores: all, or a sample that the search does not use."""
        if self.plain:
            return self.plain.held_out_distances
        if not self.is_sampled:
            return self.distances
        return self._sample(_SEARCH_SAMPLE, _SEARCH_SAMPLE + _HELD_OUT_SAMPLE)

    @cached_once
    def relatedness(self) -> Relatedness:
        """All by which `topics` judges a heading."""
        if self.node_count > MAX_TOPICS_NODES:
            raise ExplorerError(
                f"The criterion topics is limited to {MAX_TOPICS_NODES:,} nodes, and this network "
                f"has {self.node_count:,}."
            )
        if self.menu:
            return Relatedness(sections=sections_of(self.menu, self.folders))
        if self.plain and self.is_site == self.plain.is_site:
            return self.plain.relatedness
        return Relatedness(*walked(self.topical_links), self.folders or NO_FOLDERS)

    @property
    def is_site(self) -> bool:
        """Whether its nodes are a site's pages, and `topics` is to go by that."""
        return self.site_links is not None and not self.constraints.ignores_folders

    @cached
    def topical_links(self) -> sparse.csr_array:
        """`adjacency`, without the links of a site that say nothing about a page's topic."""
        if self.menu:
            return (self.menu.links + self.menu.links.T).tocsr()
        return topical_links(self.site_links) if self.is_site else self.adjacency

    @cached_once
    def folders(self) -> Folders | None:
        if not self.is_site:
            return None
        return self.plain.folders if self.plain else folders_of(self.ids, self.site_links)

    @property
    def menu(self) -> PresentMenu | None:
        """The site's present menu, if one was given."""
        return self.constraints.menu

    @property
    def root(self) -> int | None:
        """The node at which all trees are rooted, if there is one."""
        return self.constraints.root

    @property
    def is_limited(self) -> bool:
        """Whether its constraints rule some spanning trees out."""
        return self.constraints.limits is not None

    @property
    def limits(self) -> Limits:
        """The limits on a tree's edges. Without any, a node may hang under each neighbour."""
        return self.constraints.limits or Limits(self.indptr, self.indices, self.node_count)

    @property
    def visits(self) -> Floats | None:
        """Each node's visits, with a mean of 1, if scores are weighted by them."""
        return self.constraints.visits

    @cached
    def search_visits(self) -> Floats:
        """The visits that local search uses. None is 0, so that every node gets a fair place."""
        if self.visits is None:
            return np.ones(self.node_count)
        return np.maximum(self.visits, _LEAST_VISITS)

    @cached_once
    def visited_closeness(self) -> Floats:
        """For each node s, the sum over t ≠ s of both nodes' `search_visits` over d(s, t)."""
        if self.visits is None:
            return self.distances.closeness
        visits, sums = self.search_visits, np.empty(self.node_count)
        for node, hops in enumerate(self.distances.table):
            checkpoint()
            sums[node] = (visits / np.maximum(hops, 1)).sum() - visits[node]
        return sums * visits

    @cached
    def derived(self) -> dict[str, Array]:
        """Where the layers above keep arrays that depend on the network alone."""
        return {}

    def _sample(self, first: int, stop: int) -> Distances:
        # The same for every run, so that scores of different trees compare pair by pair.
        shuffled = np.random.default_rng(0).permutation(self.node_count).astype(np.int32)
        return hop_distances(self.indptr, self.indices, shuffled[first:stop])

    def __repr__(self) -> str:
        return f"Network({self.node_count:,} nodes, {self.edge_count:,} edges)"


def _are_pages(ids: tuple[str, ...]) -> bool:
    """A menu may have added some headings that are no pages."""
    return 4 * sum(map(is_path, ids)) > 3 * len(ids)


def _demand_among(demand: sparse.csr_array, kept: Array, notes: list[str]) -> sparse.csr_array:
    within = demand[kept][:, kept]
    if within.nnz == 0:
        raise ExplorerError("No demand runs between two nodes of the tree.")
    if within.nnz < demand.nnz:
        lost = demand.sum() - within.sum()
        notes.append(f"Demand of nodes outside the tree, left out: {lost:,.10g}.")
    return sparse.triu(within + within.T, format="csr").sorted_indices()


def _too_many_pairs(count: int) -> str:
    return (
        f"Without a demand, lengths and the criterion cost are limited to {MAX_EXACT_NODES:,} "
        f"nodes, and this network has {count:,}. Give the trips that count (option: demand)."
    )
