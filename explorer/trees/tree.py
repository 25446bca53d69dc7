"""A spanning tree of a network, with its scores."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from explorer.cached import cached
from explorer.data.arrays import Nodes
from explorer.data.distances import Distances
from explorer.data.network import Network
from explorer.data.shape import Shape, centred_shape, edges_of
from explorer.display import columns_html
from explorer.errors import require_choice
from explorer.trees.scores import SCORE_NAMES, Score, score_shape
from explorer.trees.structure import Structure, measure_structure
from explorer.trees.validity import InvalidTree, checked_parents

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """`parent[v]` is the parent of node v, and -1 at the root. Scores are computed on first use."""

    network: Network
    parent: Nodes

    def __post_init__(self) -> None:
        object.__setattr__(self, "parent", checked_parents(self.network, self.parent))

    @classmethod
    def unchecked(cls, network: Network, parent: Nodes) -> "Tree":
        tree = object.__new__(cls)
        vars(tree).update(network=network, parent=parent)
        return tree

    @classmethod
    def from_edges(cls, network: Network, edges: Iterable[tuple[Any, Any]]) -> "Tree":
        nodes, count = network.nodes, network.node_count
        pairs = _numbered_edges(network, edges)
        if not pairs:
            raise InvalidTree("The tree has no edges.")
        low, high = np.array(sorted(pairs)).T
        unlinked = np.flatnonzero(~network.adjacency[low, high])
        if len(unlinked):
            a, b = nodes[low[unlinked[0]]], nodes[high[unlinked[0]]]
            raise InvalidTree(f"The tree joins {a!r} and {b!r}, but the network does not.")

        links = sparse.csr_array((np.ones(len(low)), (low, high)), shape=(count, count))
        reached, parent = breadth_first_order(links, low[0], directed=False)
        if len(reached) < count:
            apart = np.setdiff1d(np.arange(count), reached)
            raise InvalidTree(
                f"The tree does not span the network: it leaves {len(apart):,} of {count:,} nodes "
                f"unconnected to {nodes[low[0]]!r}, such as {nodes[apart[0]]!r}."
            )
        if len(pairs) >= count:
            raise InvalidTree(
                f"The tree has a cycle: it has {len(pairs):,} edges, where {count:,} nodes "
                f"need {count - 1:,}."
            )
        return cls.unchecked(network, np.maximum(parent, -1).astype(np.int32))

    def within(self, network: Network) -> "Tree":
        return self if network is self.network else Tree.from_edges(network, self.id_edges())

    @cached
    def shape(self) -> Shape:
        """The same tree, rooted at its centroid."""
        return centred_shape(self.parent)

    @property
    def stretch(self) -> float:
        """Mean tree distance over network distance. Lower is better, and 1 is the least."""
        return self.score("stretch").value

    @property
    def local_fitness(self) -> float:
        """How often the neighbour that the tree suggests is on a shortest path. At most 1."""
        return self.score("local_fitness").value

    @property
    def tree_step_fitness(self) -> float:
        """How often the next hop along the tree is on a shortest path. At most 1."""
        return self.score("tree_step_fitness").value

    def score(self, name: str, in_search: bool = False) -> Score:
        """One of the three scores, with its standard error where it is an estimate.

        Only a search asks for `in_search`, which uses the sample that searches may see.
        """
        network = self.network
        name = require_choice("The score", name.replace("-", "_"), SCORE_NAMES)
        distances = network.distances if in_search else network.unseen_distances
        if (name, distances) not in self._scores:
            self._scores[name, distances] = score_shape(name, self.shape, network, distances)
        return self._scores[name, distances]

    @cached
    def _scores(self) -> dict[tuple[str, Distances], Score]:
        return {}

    @cached
    def structure(self) -> Structure:
        """Degrees, betweenness, hubs, depths and diameter."""
        return measure_structure(self.shape)

    def slim(self) -> None:
        """Let go of what is quickly derived again, and takes ten times the room of the parents."""
        self.__dict__.pop("shape", None)
        self.__dict__.pop("structure", None)

    def pairs(self) -> Nodes:
        """One row of (child, parent) for each edge, by node number."""
        return edges_of(self.parent)

    def edges(self) -> list[tuple[Hashable, Hashable]]:
        nodes = self.network.nodes
        return [(nodes[a], nodes[b]) for a, b in edges_of(self.shape.parent).tolist()]

    def id_edges(self) -> list[tuple[str, str]]:
        ids = self.network.ids
        return [(ids[a], ids[b]) for a, b in edges_of(self.shape.parent).tolist()]

    def to_networkx(self, directed: bool = False) -> "nx.Graph":
        import networkx as nx

        nodes, ids, originals = self.network.nodes, self.network.ids, self.network.originals
        graph = nx.DiGraph() if directed else nx.Graph()
        graph.graph["root"] = nodes[self.shape.preorder[0]]
        graph.add_nodes_from(
            (node, dict(originals.node_attributes.get(id_, {})))
            for node, id_ in zip(nodes, ids, strict=True)
        )
        graph.add_edges_from(
            (nodes[parent], nodes[child], originals.of_edge(ids[parent], ids[child]))
            for child, parent in edges_of(self.shape.parent).tolist()
        )
        return graph

    def scores(self) -> dict[str, Any]:
        """All three criteria and the structure measures, as the `score` command prints them."""
        structure, ids = self.structure, self.network.ids
        scores = {name: self.score(name) for name in SCORE_NAMES}
        return {
            **{name: score.value for name, score in scores.items()},
            **{f"{name}_error": s.error for name, s in scores.items() if s.error is not None},
            "nodes": len(ids),
            "diameter": structure.diameter,
            "leaf_share": structure.leaf_share,
            "max_degree": int(structure.degree.max()),
            "max_degree_centrality": float(structure.degree_centrality.max()),
            "max_betweenness": float(structure.betweenness.max()),
            "main_hub": ids[structure.main_hub],
            "mean_depth": float(structure.depth.mean()),
            "degree_hubs": [ids[hub] for hub in structure.degree_hubs],
            "navigation_hubs": [ids[hub] for hub in structure.navigation_hubs],
        }

    def facts(self) -> dict[str, Any]:
        """The main measures, for display."""
        structure = self.structure
        return {
            **{name.replace("_", " "): f"{self.score(name):.4f}" for name in SCORE_NAMES},
            "diameter": structure.diameter,
            "leaves": f"{structure.leaf_share:.0%}",
            "main hub": self.network.names[structure.main_hub],
            "navigational hubs": len(structure.navigation_hubs),
        }

    def _repr_html_(self) -> str:
        return columns_html(
            f"A spanning tree of {self.network.node_count:,} nodes", {"": self.facts()}
        )

    def __repr__(self) -> str:
        return f"Tree({self.network.node_count:,} nodes, stretch {self.score('stretch'):.5f})"


def _numbered_edges(network: Network, edges: Iterable[tuple[Any, Any]]) -> set[tuple[int, ...]]:
    """Each edge as a sorted pair of node numbers. An end may be a node or its text id."""
    by_node = {node: at for at, node in enumerate(network.nodes)}
    by_id = {id_: at for at, id_ in enumerate(network.ids)}

    def number(end: Any) -> int:
        at = by_node.get(end, by_id.get(str(end)))
        if at is None:
            raise InvalidTree(
                f"The tree has the node {end!r}, which is not in the network's largest component."
            )
        return at

    return {tuple(sorted((number(a), number(b)))) for a, b in edges}
