"""A spanning tree of a network, with its scores."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from explorer.cached import cached
from explorer.data.arrays import Floats, Nodes
from explorer.data.network import Network
from explorer.data.shape import Shape, centred_shape, edges_of, rooted_shape
from explorer.display import columns_html
from explorer.errors import require_choice
from explorer.trees.scoring.scores import SCORE_NAMES, Score, score_names, score_shape
from explorer.trees.scoring.structure import Structure, measure_structure
from explorer.trees.scoring.travel import loads
from explorer.trees.validity import InvalidTree, checked_parents, obeying_parents

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A spanning tree of a network. Its scores are computed on first use.

    Nodes are numbered from 0, in the order of `network.nodes`. `Tree.from_edges` takes the nodes
    themselves.

    Parameters
    ----------
    network : Network
        The network that the tree spans, such as `data.network`. Its `neighbours(v)` gives the
        numbers of the nodes that are linked to node number v.
    parent : array of int
        `parent[v]` is the number of node v's parent, and -1 at the root. It is copied.

    Raises
    ------
    ExplorerError
        If the parents are not a spanning tree of the network. The message says why.

    Examples
    --------
    >>> import networkx as nx
    >>> import explorer as ex
    >>> square = ex.load(nx.cycle_graph(4))
    >>> round(ex.Tree(square.network, [-1, 0, 1, 2]).stretch, 3)
    1.333
    """

    network: Network
    parent: Nodes

    def __post_init__(self) -> None:
        object.__setattr__(self, "parent", checked_parents(self.network, self.parent))

    @classmethod
    def unchecked(cls, network: Network, parent: Nodes) -> "Tree":
        """Make a tree without checking or copying its parents, as the built-in operators do.

        Parents that are not a spanning tree can then crash Python.

        Parameters
        ----------
        network : Network
            The network that the tree spans.
        parent : numpy.ndarray of int32
            Each node's parent, and -1 at the root.

        Returns
        -------
        Tree
            A tree that shares the array.

        Examples
        --------
        >>> import explorer as ex
        >>> tree = ex.baseline(ex.load("florentine"))
        >>> ex.Tree.unchecked(tree.network, tree.parent).parent is tree.parent
        True
        """
        tree = object.__new__(cls)
        vars(tree).update(network=network, parent=parent)
        return tree

    @classmethod
    def from_edges(cls, network: Network, edges: Iterable[tuple[Any, Any]]) -> "Tree":
        """Build a tree from its edges.

        Parameters
        ----------
        network : Network
            The network that the tree spans, such as `data.network`.
        edges : iterable of pairs
            Pairs of nodes or of their text ids, in either direction.

        Returns
        -------
        Tree
            The tree with those edges.

        Raises
        ------
        ExplorerError
            If an edge is not in the network, a node is left out, or there is a cycle.

        Examples
        --------
        >>> import networkx as nx
        >>> import explorer as ex
        >>> square = ex.load(nx.cycle_graph(4))
        >>> ex.Tree.from_edges(square.network, [(0, 1), (1, 2), (2, 3)]).structure.diameter
        3
        """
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
        parent = np.maximum(parent, -1).astype(np.int32)
        return cls.unchecked(network, obeying_parents(network, parent))

    def within(self, network: Network) -> "Tree":
        """Carry the tree over to another network with the same ids.

        Parameters
        ----------
        network : Network
            A network that has all of the tree's edges.

        Returns
        -------
        Tree
            A tree with the same edges, which is scored against that network.

        Examples
        --------
        >>> import explorer as ex
        >>> tree = ex.baseline(ex.load("florentine"))
        >>> tree.within(ex.load("florentine").network).edges() == tree.edges()
        True
        """
        return self if network is self.network else Tree.from_edges(network, self.id_edges())

    @cached
    def shape(self) -> Shape:
        """The tree from its `root`, as arrays: parent, preorder, position, size and depth."""
        root = self.network.root
        return centred_shape(self.parent) if root is None else rooted_shape(self.parent, root)

    @property
    def root(self) -> Hashable:
        """The root that the run was given or chose, and otherwise the tree's centroid."""
        return self.network.nodes[self.shape.preorder[0]]

    @property
    def stretch(self) -> float:
        """Mean tree distance over network distance. Lower is better, and 1 is the least."""
        return self.score("stretch").value

    @property
    def cost(self) -> float:
        """All travel in the tree, over that in the network. Lower is better, and 1 is the least."""
        return self.score("cost").value

    @cached
    def loads(self) -> Floats:
        """By node number, the trips on the edge to the parent in `shape`, both ways together.

        Without a demand, each pair of nodes makes one trip.
        """
        return loads(self.shape, self.network)

    @property
    def local_fitness(self) -> float:
        """How often the neighbour that the tree suggests is on a shortest path. At most 1."""
        return self.score("local_fitness").value

    @property
    def tree_step_fitness(self) -> float:
        """How often the next hop along the tree is on a shortest path. At most 1."""
        return self.score("tree_step_fitness").value

    @property
    def topics(self) -> float:
        """Mean clicks to a page, and more for unrelated headings on the way. Lower is better."""
        return self.score("topics").value

    def score(self, name: str, in_search: bool = False) -> Score:
        """Compute one of the scores, with its standard error.

        Parameters
        ----------
        name : str
            "stretch", "cost", "local-fitness", "tree-step-fitness" or "topics". With lengths or
            a demand, only the first two are defined.
        in_search : bool
            Above 12,000 nodes, estimate from the sample of nodes that the search uses, and not from
            the independent sample that results are reported from.

        Returns
        -------
        Score
            Its `value`, and its `error`, which is None where the value is exact.

        Examples
        --------
        >>> import explorer as ex
        >>> tree = ex.baseline(ex.load("florentine"))
        >>> tree.score("stretch") == (tree.stretch, None)
        True
        """
        name = require_choice("The score", name.replace("-", "_"), (*SCORE_NAMES, "cost", "topics"))
        key = name, in_search and self.network.is_estimated
        if key not in self._scores:
            self._scores[key] = score_shape(name, self.shape, self.network, in_search)
        return self._scores[key]

    @cached
    def _scores(self) -> dict[tuple[str, bool], Score]:
        return {}

    @cached
    def structure(self) -> Structure:
        """The tree's `degree`, `betweenness` and `depth` by node number, its hubs and diameter."""
        return measure_structure(self.shape)

    def clear_cache(self) -> None:
        """Free the cached `shape` and `structure`, which take ten times the parents' memory.

        They are computed again when they are next needed.

        Examples
        --------
        >>> import explorer as ex
        >>> tree = ex.baseline(ex.load("florentine"))
        >>> tree.clear_cache()
        """
        for name in ("shape", "structure", "loads"):
            self.__dict__.pop(name, None)

    def pairs(self) -> Nodes:
        """List the edges by node number, as `parent` has them.

        Returns
        -------
        numpy.ndarray
            One row of (child, parent) for each edge.

        Examples
        --------
        >>> import explorer as ex
        >>> tree = ex.baseline(ex.load("florentine"))
        >>> tree.pairs().shape
        (14, 2)
        """
        return edges_of(self.parent)

    def edges(self) -> list[tuple[Hashable, Hashable]]:
        """List the edges, with the tree rooted at `root`.

        Returns
        -------
        list of tuple
            (child, parent) for each edge. The nodes are those that you gave to `load`, or text ids
            if the data came from a file or the catalogue.

        Examples
        --------
        >>> import networkx as nx
        >>> import explorer as ex
        >>> ex.baseline(ex.load(nx.path_graph(3))).edges()
        [(0, 1), (2, 1)]
        """
        nodes = self.network.nodes
        return [(nodes[a], nodes[b]) for a, b in edges_of(self.shape.parent).tolist()]

    def id_edges(self) -> list[tuple[str, str]]:
        """List the same edges as `edges`, by text id, as files have them.

        Returns
        -------
        list of tuple of str
            (child, parent) for each edge.

        Examples
        --------
        >>> import networkx as nx
        >>> import explorer as ex
        >>> ex.baseline(ex.load(nx.path_graph(3))).id_edges()
        [('0', '1'), ('2', '1')]
        """
        ids = self.network.ids
        return [(ids[a], ids[b]) for a, b in edges_of(self.shape.parent).tolist()]

    def to_networkx(self, directed: bool = False) -> "nx.Graph":
        """Convert the tree to a networkx graph.

        If the data came from a networkx graph, nodes and edges get copies of the attributes that
        they had at loading. Of parallel edges, the last with attributes gives them.

        Parameters
        ----------
        directed : bool
            Whether each edge runs from the parent to the child.

        Returns
        -------
        networkx.Graph or networkx.DiGraph
            The tree. `graph.graph["root"]` is its `root`.

        Examples
        --------
        >>> import explorer as ex
        >>> tree = ex.baseline(ex.load("florentine"))
        >>> graph = tree.to_networkx(directed=True)
        >>> graph.graph["root"], graph.out_degree("Medici")
        ('Medici', 6)
        """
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
        """Collect the scores and the structure measures, as the `score` command does.

        Returns
        -------
        dict
            Plain values that JSON can hold. Hubs are given by text id.

        Examples
        --------
        >>> import explorer as ex
        >>> tree = ex.baseline(ex.load("florentine"))
        >>> tree.scores()["main_hub"]
        'Medici'
        """
        structure, ids = self.structure, self.network.ids
        scores = {name: self.score(name) for name in score_names(self.network)}
        return {
            **{name: score.value for name, score in scores.items()},
            **{f"{name}_error": s.error for name, s in scores.items() if s.error is not None},
            **self._travel_measures(),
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
            **self._menu_measures(),
        }

    def _travel_measures(self) -> dict[str, float]:
        if not self.network.is_weighted:
            return {}
        lengths = self.network.lengths_up(self.shape.parent)
        return {
            "length": float(lengths.sum()),
            "travel": float((lengths * self.loads).sum()),
            "network_travel": self.network.trips.travel,
        }

    def _menu_measures(self) -> dict[str, Any]:
        if self.network.root is None:
            return {}
        shape = self.shape
        return {
            "root": self.network.ids[self.network.root],
            "most_children": int(np.bincount(shape.parent[shape.parent >= 0]).max()),
            "mean_clicks": float(np.average(shape.depth, weights=self.network.visits)),
            "most_clicks": int(shape.depth.max()),
        }

    def facts(self) -> dict[str, Any]:
        """Collect the main measures, rounded for display.

        Returns
        -------
        dict
            Each value under its caption.

        Examples
        --------
        >>> import explorer as ex
        >>> tree = ex.baseline(ex.load("florentine"))
        >>> tree.facts()["main hub"]
        'Medici'
        """
        structure = self.structure
        return {
            **{
                name.replace("_", " "): f"{self.score(name):.4f}"
                for name in score_names(self.network)
            },
            "diameter": structure.diameter,
            "leaves": f"{structure.leaf_share:.0%}",
            "main hub": self.network.names[structure.main_hub],
            "navigational hubs": len(structure.navigation_hubs),
            **self._menu_facts(),
        }

    def _menu_facts(self) -> dict[str, Any]:
        menu = self._menu_measures()
        if not menu:
            return {}
        return {"most children": menu["most_children"], "mean clicks": f"{menu['mean_clicks']:.2f}"}

    def _repr_html_(self) -> str:
        return columns_html(
            f"A spanning tree of {self.network.node_count:,} nodes", {"": self.facts()}
        )

    def __repr__(self) -> str:
        name = score_names(self.network)[0]
        return f"Tree({self.network.node_count:,} nodes, {name} {self.score(name):.5f})"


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
