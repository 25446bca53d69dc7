"""Crossover and mutation that keep a tree within the limits of a menu."""

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Array, Nodes
from explorer.data.constraints import Limits
from explorer.stopping import Flag, checkpoint, stop_flag
from explorer.trees.draws import kernel_seed
from explorer.trees.genetic.moves import Kind, log_move
from explorer.trees.menus.growing import count_children, depth_outside, move_child
from explorer.trees.tree import Tree

_PASSES = 3  # a move that found its parent full may fit after later ones


def grafted(host: Tree, donor: Tree, inside: Array) -> Tree:
    """Give the nodes inside a neighbourhood the donor's parents there, as far as they fit."""
    order = donor.shape.preorder[1:]
    order = order[inside[order] & inside[donor.shape.parent[order]]]
    order = _affordable(host, order[donor.shape.parent[order] != host.shape.parent[order]])
    parent = host.shape.parent.copy()
    adopt(host.network.limits, parent, donor.shape.parent, order)
    return Tree.unchecked(host.network, parent)


def adopt(limits: Limits, parent: Nodes, wanted: Nodes, order: Nodes) -> None:
    """Give some nodes their wanted parents in place, where there is room and no cycle."""
    _adopt(parent, wanted, order, limits.max_children, stop_flag())
    checkpoint()


def mutated_parents(tree: Tree, rate: float, rng: np.random.Generator, log: Array | None) -> Nodes:
    """Give each node, with probability `rate`, another parent that has room, if there is one."""
    parent = tree.shape.parent.copy()
    genes = _affordable(tree, rng.permutation(np.flatnonzero(rng.random(len(parent)) < rate)))
    _mutate(tree.network.limits, parent, genes, kernel_seed(rng), log, stop_flag())
    return parent


def _affordable(tree: Tree, nodes: Array) -> Array:
    """The nodes that have been moved already, and as many others as `max_moves` has room for."""
    menu, parent = tree.network.menu, tree.shape.parent
    if menu is None:
        return nodes
    is_at_home = parent[nodes] == menu.shape.parent[nodes]
    return nodes[~is_at_home | (is_at_home.cumsum() <= menu.spare_moves(parent))]


@kernel
def _adopt(parent: Nodes, wanted: Nodes, order: Nodes, cap: int, stopping: Flag) -> None:
    children = count_children(parent)
    for _ in range(_PASSES):
        for node in order:
            place = wanted[node]
            if place == parent[node] or children[place] >= cap or stopping[0]:
                continue
            if depth_outside(parent, place, node) >= 0:
                move_child(parent, children, node, place)


@kernel
def _mutate(
    limits: Limits, parent: Nodes, genes: Array, seed: int, log: Array | None, stopping: Flag
) -> None:
    np.random.seed(seed)
    children = count_children(parent)
    for node in genes:
        if stopping[0]:
            return
        offered = limits.parents[limits.indptr[node] : limits.indptr[node + 1]]
        for place in np.random.permutation(offered):
            has_room = place != parent[node] and children[place] < limits.max_children
            if has_room and depth_outside(parent, place, node) >= 0:
                log_move(log, Kind.MUTATION.value, node, place)
                move_child(parent, children, node, place)
                break
