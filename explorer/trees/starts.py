"""Trees to start from, and the baseline."""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from explorer.compiling import kernel
from explorer.data.arrays import Nodes
from explorer.data.network import Network
from explorer.data.shortest import shortest_paths
from explorer.errors import ExplorerError
from explorer.stopping import checkpoint
from explorer.trees.menus.starts import capped_breadth_first, fitted_menu, fitted_tree
from explorer.trees.scoring.criteria import COST, STRETCH, Criterion
from explorer.trees.spanning import kruskal_tree
from explorer.trees.tree import Tree

_ROOTS_PER_RANKING = 10
_CENTRAL_ROOTS = 4
_HUB_DEGREE = 3.5  # times the mean degree
_MAX_DEPTH_FIRST_NODES = 200_000


def breadth_first_tree(network: Network, root: int) -> Tree:
    """The tree of a breadth-first search that meets neighbours in the order of their ids."""
    checkpoint()
    _, parent = breadth_first_order(network.graph, root)
    return Tree.unchecked(network, np.maximum(parent, -1).astype(np.int32))


def shortest_path_tree(network: Network, root: int) -> Tree:
    """The tree of the shortest ways from a node, by their lengths."""
    return Tree.unchecked(network, shortest_paths(network.length_matrix, np.array([root]))[1][0])


def shortest_tree(network: Network) -> Tree:
    """The minimum spanning tree. Of equally long edges, that of the lower ids comes first."""
    edges = network.edges
    lengths = network.length_matrix[edges[:, 0], edges[:, 1]]
    return kruskal_tree(network, edges[np.argsort(lengths, kind="stable")])


def simple_trees(network: Network) -> list[Tree]:
    """The shortest-path tree from the median and the minimum spanning tree, within any limits."""
    median = int(network.trips.remoteness.argmin())
    trees = [shortest_path_tree(network, median), shortest_tree(network)]
    if not network.is_limited:
        return trees
    capped = Tree.unchecked(network, capped_breadth_first(network))
    return [*(fitted_tree(tree, capped) for tree in trees), capped]


def central_roots(network: Network, rng: np.random.Generator) -> list[int]:
    """Draw roots for shortest-path trees among the nodes that trips have the least way to."""
    central = np.argsort(network.trips.remoteness, kind="stable")
    return list(rng.permutation(central[: max(_ROOTS_PER_RANKING, len(central) // 5)]).tolist())


def baseline_tree(network: Network, criterion: Criterion = COST) -> Tree:
    """The breadth-first tree from the root, or else from the top hub, within any limits.

    In a network without hubs, such as a grid, the node of highest degree may lie at the rim. The
    most central nodes are then tried too, and the tree of least stretch is taken.

    With lengths or a demand it is the best of the `simple_trees`: by stretch if that is the
    criterion, and else by cost. With a present menu, it is that.
    """
    measure = STRETCH if criterion == STRETCH or not network.is_weighted else COST
    key = f"baseline by {measure.name}"
    if key not in network.derived:
        network.derived[key] = _baseline_parents(network, measure)
    return Tree.unchecked(network, network.derived[key].copy())


def baseline_name(network: Network, criterion: Criterion) -> str:
    """What a legend calls the baseline."""
    if network.menu:
        is_changed = len(network.menu.moved(baseline_tree(network).parent)) > 0
        return "present menu, within the limits" if is_changed else "present menu"
    if not network.is_weighted:
        return "breadth-first baseline"
    if network.is_limited:
        return "baseline within the limits"
    parent = baseline_tree(network, criterion).parent
    is_shortest = np.array_equal(parent, shortest_tree(network).parent)
    return f"baseline: {'minimum spanning' if is_shortest else 'shortest-path'} tree"


def _baseline_parents(network: Network, measure: Criterion) -> Nodes:
    if network.menu:
        return fitted_menu(network, network.menu)
    if network.is_weighted:
        return min(simple_trees(network), key=measure).parent
    if network.is_limited:
        return capped_breadth_first(network)
    if network.root is not None:
        return breadth_first_tree(network, network.root).parent
    degrees = network.degrees
    best = breadth_first_tree(network, int(degrees.argmax()))
    has_hubs, is_ring_or_path = degrees.max() >= _HUB_DEGREE * degrees.mean(), degrees.max() <= 2
    if has_hubs or is_ring_or_path:
        return best.parent
    total_hops = network.distances.table.sum(axis=1, dtype=np.int64)
    for root in np.argsort(total_hops, kind="stable")[:_CENTRAL_ROOTS]:
        tree = breadth_first_tree(network, int(root))
        if STRETCH(tree) < STRETCH(best) - 1e-9:
            best = tree
    return best.parent


def depth_first_tree(network: Network, rng: np.random.Generator) -> Tree:
    """The tree of a depth-first search from a random root, with neighbours in random order."""
    if network.node_count > _MAX_DEPTH_FIRST_NODES:
        raise ExplorerError(
            f"A depth-first start is limited to {_MAX_DEPTH_FIRST_NODES:,} nodes: mutating such "
            "a deep tree takes time that grows with the square of its size. Choose another start."
        )
    root = int(rng.integers(network.node_count))
    return Tree.unchecked(network, _depth_first(network.indptr, network.indices.copy(), root, rng))


def random_tree(network: Network, rng: np.random.Generator) -> Tree:
    """Draw a spanning tree uniformly at random (Wilson, 1996)."""
    root = int(network.degrees.argmax())  # any root will do, and walks find a hub soonest
    return Tree.unchecked(network, _loop_erased_walks(network.indptr, network.indices, root, rng))


def hub_first_tree(network: Network, root: int) -> Tree:
    """Build the shortest-path tree that gives each node its parent of highest degree."""
    return Tree.unchecked(network, _hub_first(network.indptr, network.indices, root))


def promising_roots(network: Network, rng: np.random.Generator) -> list[int]:
    """List central, high-degree and random nodes, best first by their trees' stretch."""
    rankings = (-network.distances.closeness, -network.degrees, rng.random(network.node_count))
    roots = np.unique([np.argsort(key, kind="stable")[:_ROOTS_PER_RANKING] for key in rankings])
    return sorted(roots.tolist(), key=lambda root: STRETCH(hub_first_tree(network, root)))


@kernel
def _loop_erased_walks(indptr: Nodes, indices: Nodes, root: int, rng: np.random.Generator) -> Nodes:
    parent = np.full(len(indptr) - 1, -1, np.int32)
    in_tree = np.zeros(len(parent), np.bool_)
    in_tree[root] = True
    for start in range(len(parent)):
        node = start
        while not in_tree[node]:  # a later exit overwrites an earlier one, which erases the loop
            parent[node] = indices[
                indptr[node] + int(rng.random() * (indptr[node + 1] - indptr[node]))
            ]
            node = parent[node]
        node = start
        while not in_tree[node]:
            in_tree[node], node = True, parent[node]
    return parent


@kernel
def _hub_first(indptr: Nodes, indices: Nodes, root: int) -> Nodes:
    count = len(indptr) - 1
    parent, hops = np.full(count, -1, np.int32), np.full(count, -1, np.int32)
    queue, degree = np.empty(count, np.int32), np.empty(count, np.int32)
    for node in range(count):
        degree[node] = indptr[node + 1] - indptr[node]
    queue[0], hops[root], queued = root, 0, 1
    for at in range(len(queue)):
        node = queue[at]
        for link in range(indptr[node], indptr[node + 1]):
            other = indices[link]
            if hops[other] < 0:
                hops[other], parent[other], queue[queued] = hops[node] + 1, node, other
                queued += 1
            elif hops[other] > hops[node] and degree[node] > degree[parent[other]]:
                parent[other] = node
    return parent


@kernel
def _depth_first(indptr: Nodes, untried: Nodes, root: int, rng: np.random.Generator) -> Nodes:
    unvisited = -2
    parent = np.full(len(indptr) - 1, unvisited, np.int32)
    end = indptr[1:].copy()
    parent[root] = -1
    node = root
    while node >= 0:
        if end[node] == indptr[node]:
            node = parent[node]
            continue
        pick = indptr[node] + int(rng.random() * (end[node] - indptr[node]))
        neighbour = untried[pick]
        end[node] -= 1
        untried[pick] = untried[end[node]]
        if parent[neighbour] == unvisited:
            parent[neighbour] = node
            node = neighbour
    return parent
