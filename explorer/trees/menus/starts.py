"""Trees to start from that obey the limits of a menu."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from explorer.data.arrays import Floats, Nodes
from explorer.data.constraints import PresentMenu
from explorer.data.network import Network
from explorer.errors import ExplorerError, some
from explorer.trees.draws import kernel_seed
from explorer.trees.menus.feasibility import no_room, require_room
from explorer.trees.menus.growing import UNPLACED, Order, count_children, grow
from explorer.trees.menus.headings import choose_headings
from explorer.trees.menus.operators import adopt
from explorer.trees.tree import Tree
from explorer.trees.validity import InvalidTree

_TRIES = 3


def capped_breadth_first(network: Network) -> Nodes:
    """The parents of the breadth-first tree in which each node takes its best-linked children."""
    limits = network.limits
    for seed in range(_TRIES):
        parent = _root_alone(network)
        grow(limits, parent, _merit(network), "random" if seed else "breadth-first", seed)
        children = count_children(parent)
        if children.max() <= limits.max_children:
            return parent
        if seed == 0:
            require_room(network.ids, limits)
    raise no_room(network.ids, limits, children)


def grown_tree(baseline: Tree, order: Order, rng: np.random.Generator) -> Tree:
    """Grow a tree from the root. Breadth-first, it prefers well-linked children, with noise."""
    network = baseline.network
    merit = rng.random(network.node_count)
    if order == "breadth-first":
        merit = (1 + merit) * _merit(network)
    return _completed(baseline, _root_alone(network), merit, order, kernel_seed(rng))


def topical_tree(baseline: Tree, rng: np.random.Generator) -> Tree:
    """Choose headings from the top down, and hang the other pages below them breadth-first."""
    network = baseline.network
    visits = np.ones(network.node_count) if network.visits is None else network.visits
    root = int(baseline.shape.preorder[0])
    parent = choose_headings(network.limits, root, network.relatedness, visits, rng)
    return _completed(baseline, parent, _merit(network), "breadth-first", kernel_seed(rng))


def fitted_tree(tree: Tree, baseline: Tree) -> Tree:
    """Change a tree as little as is easy, so that it obeys the constraints of the baseline."""
    network = baseline.network
    count, number = network.node_count, {id_: at for at, id_ in enumerate(network.ids)}
    root = int(baseline.shape.preorder[0])
    edges = [(number[a], number[b]) for a, b in tree.id_edges() if a in number and b in number]
    if not edges:
        raise InvalidTree("The starting tree has no edge among the nodes that the root reaches.")
    given = np.maximum(_search_from(root, np.array(edges), count, False), -1)
    parent = _allowed_part(network, given, root)
    return _completed(baseline, parent, _merit(network), "breadth-first", 0)


def fitted_menu(network: Network, menu: PresentMenu) -> Nodes:
    """The parents of the present menu, changed only where it breaks another constraint."""
    limits = network.limits
    parent = _allowed_part(network, menu.shape.parent, int(menu.shape.preorder[0]))
    grow(limits, parent, _merit(network), "breadth-first")
    if count_children(parent).max() > limits.max_children:
        parent = capped_breadth_first(network)
    may_stay = limits.children[limits.parents == menu.shape.parent[limits.children]]
    adopt(limits, parent, menu.shape.parent, may_stay[np.argsort(menu.shape.position[may_stay])])
    if menu.spare_moves(parent) < 0:
        moved = [network.ids[page] for page in menu.moved(parent)]
        raise ExplorerError(
            f"max_moves is {menu.max_moves:,}, but the other constraints move {len(moved):,} pages "
            f"of the menu: {some(moved)}. Raise it, or loosen them."
        )
    return parent


def _allowed_part(network: Network, given: Nodes, root: int) -> Nodes:
    """What the root reaches by those of the given edges that are allowed, and by kept ones."""
    limits = network.limits
    has_no_choice, children = np.diff(limits.indptr) == 1, limits.children
    is_taken = (limits.parents == given[children]) | has_no_choice[children]
    allowed = np.column_stack([limits.parents, children])[is_taken]
    parent = np.maximum(_search_from(root, allowed, len(given), True), UNPLACED).astype(np.int32)
    parent[root] = -1
    return parent


def _search_from(root: int, edges: Nodes, count: int, is_directed: bool) -> Nodes:
    """Each node's parent along the edges. It is far below zero where the root does not reach."""
    links = sparse.csr_array((np.ones(len(edges)), tuple(edges.T)), (count, count))
    return breadth_first_order(links, root, is_directed)[1]


def _completed(baseline: Tree, parent: Nodes, merit: Floats, order: Order, seed: int) -> Tree:
    """Under a tight cap the growth may find no room, and the baseline then stands in."""
    limits = baseline.network.limits
    grow(limits, parent, merit, order, seed)
    if count_children(parent).max() > limits.max_children:
        return baseline
    return Tree.unchecked(baseline.network, parent)


def _root_alone(network: Network) -> Nodes:
    parent = np.full(network.node_count, UNPLACED, np.int32)
    parent[network.root] = -1
    return parent


def _merit(network: Network) -> Floats:
    """Each node's possible children, and its visits in a like unit."""
    links = np.bincount(network.limits.parents, minlength=network.node_count).astype(float)
    return links if network.visits is None else links + network.visits
