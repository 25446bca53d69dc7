"""Checking that an array of parents is a spanning tree. The compiled kernels assume that it is."""

from typing import Any

import numpy as np

from explorer.data.arrays import Nodes
from explorer.data.network import Network
from explorer.data.shape import reroot
from explorer.errors import ExplorerError


class InvalidTree(ExplorerError):
    """The parents or edges that were given are not a spanning tree of the network."""


def checked_parents(network: Network, parents: Any) -> Nodes:
    """Return a copy of the parents in the kernels' type, or say what is wrong with them."""
    if not isinstance(network, Network):
        raise TypeError(f"A tree needs a network, such as data.network, not {network!r}.")
    given, count, nodes = np.asarray(parents), network.node_count, network.nodes
    if given.shape != (count,):
        raise _invalid(f"{count:,} nodes need one parent each, but the shape is {given.shape}")
    if given.dtype.kind not in "iuf" or not np.isin(given, np.arange(-1, count)).all():
        raise _invalid(f"a parent must be a node's number from 0 to {count - 1:,}, or -1")
    parent = given.astype(np.int32)
    roots = np.flatnonzero(parent < 0)
    if len(roots) != 1:
        raise _invalid(
            f"exactly one node, the root, must have the parent -1, and {len(roots):,} do"
        )

    children = np.flatnonzero(parent >= 0)
    unlinked = children[~network.adjacency[children, parent[children]]]
    if len(unlinked):
        child, above = nodes[unlinked[0]], nodes[parent[unlinked[0]]]
        raise _invalid(f"they join {child!r} and {above!r}, but the network does not")

    ancestor = np.where(parent < 0, roots[0], parent)
    for _ in range(count.bit_length()):  # each round doubles the steps taken towards the root
        ancestor = ancestor[ancestor]
    in_cycle = ancestor[ancestor != roots[0]]
    if len(in_cycle):
        raise _invalid(f"they form a cycle through {nodes[in_cycle[0]]!r}")
    return obeying_parents(network, parent)


def obeying_parents(network: Network, parent: Nodes) -> Nodes:
    """Root a spanning tree at the network's root, if any, and check it against the limits."""
    if network.root is None:
        return parent
    reroot(parent, network.root)
    limits, nodes = network.limits, network.nodes
    is_allowed = parent < 0
    is_allowed[limits.children[limits.parents == parent[limits.children]]] = True
    if not is_allowed.all():
        child = int(is_allowed.argmin())
        raise InvalidTree(
            f"The tree puts {nodes[child]!r} under {nodes[parent[child]]!r}, which follow_links, "
            "keep or closed forbids."
        )
    children = np.bincount(parent[parent >= 0])
    if children.max() > limits.max_children:
        raise InvalidTree(
            f"The tree gives {nodes[children.argmax()]!r} {children.max():,} children, and "
            f"max_children is {limits.max_children:,}."
        )
    if network.menu and network.menu.spare_moves(parent) < 0:
        raise InvalidTree(
            f"The tree moves {len(network.menu.moved(parent)):,} pages of the menu, and max_moves "
            f"is {network.menu.max_moves:,}."
        )
    return parent


def _invalid(cause: str) -> InvalidTree:
    return InvalidTree(f"These parents are not a spanning tree of the network: {cause}.")
