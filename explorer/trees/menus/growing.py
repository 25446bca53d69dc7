"""Growing a tree from the root within the limits of a menu."""

from typing import Literal

import numpy as np
from scipy import sparse

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.constraints import Limits
from explorer.stopping import Flag, checkpoint, stop_flag
from explorer.trees.draws import random_index

Order = Literal["breadth-first", "depth-first", "random"]
UNPLACED = -2
_ORDERS = ("breadth-first", "depth-first", "random")
_STEPS, _STEPS_A_LINK = 2_000_000, 200  # to spend on making room, before giving up


def links_down(limits: Limits) -> sparse.csr_array:
    """The matrix with a row for each parent, and its possible children as columns."""
    count, ones = len(limits.indptr) - 1, np.ones(len(limits.parents), bool)
    return sparse.csc_array((ones, limits.parents, limits.indptr), (count, count)).tocsr()


def grow(limits: Limits, parent: Nodes, merit: Floats, order: Order, seed: int = 0) -> None:
    """Complete a tree in place. Each node takes the `UNPLACED` children of most merit.

    Nodes that find all their possible parents full make room by moving others. Where that fails,
    some nodes keep too many children, so the caller must check.
    """
    down = links_down(limits).tocoo()
    above, below = down.coords
    has_no_choice = np.diff(limits.indptr) == 1
    ranked = below[np.lexsort((-merit[below], ~has_no_choice[below], above))].astype(np.int32)
    indptr = np.searchsorted(above, np.arange(len(merit) + 1)).astype(np.int32)
    _grow(indptr, ranked, parent, limits.max_children, _ORDERS.index(order), seed)
    steps = _STEPS + _STEPS_A_LINK * len(ranked)
    if _make_room(parent, limits, steps, seed, stop_flag()) and order == "breadth-first":
        _lift(parent, limits, steps, stop_flag())
    checkpoint()


@kernel
def _grow(indptr: Nodes, ranked: Nodes, parent: Nodes, cap: int, order: int, seed: int) -> None:
    """Add one node at a time. Once all open nodes are full, one of them takes a child too many."""
    np.random.seed(seed)
    count, children, next_link = len(parent), count_children(parent), indptr[:-1].copy()
    placed, placed_count = np.empty(count, np.int32), 0
    for node in range(count):
        if parent[node] != UNPLACED:
            placed[placed_count], placed_count = node, placed_count + 1
    open_nodes, first, stop, overfilled = placed.copy(), 0, placed_count, 0
    while placed_count < count:
        is_forced = first == stop
        if order == 2 and not is_forced:
            pick = first + random_index(stop - first)
            open_nodes[first], open_nodes[pick] = open_nodes[pick], open_nodes[first]
        node = placed[overfilled] if is_forced else open_nodes[stop - 1 if order == 1 else first]
        while next_link[node] < indptr[node + 1] and parent[ranked[next_link[node]]] != UNPLACED:
            next_link[node] += 1
        if next_link[node] < indptr[node + 1] and (is_forced or children[node] < cap):
            child = ranked[next_link[node]]
            parent[child], placed[placed_count], open_nodes[stop] = node, child, child
            children[node] += 1
            placed_count, stop = placed_count + 1, stop + 1
        elif is_forced:
            overfilled += 1
        elif order == 1:
            stop -= 1
        else:
            first += 1


@kernel
def _make_room(parent: Nodes, limits: Limits, steps: int, seed: int, stopping: Flag) -> bool:
    """Move children away from overfull nodes. Return whether others had to be stirred up too.

    A child goes to the highest parent with room. If it has none, it may go to a full one, which
    passes the excess on until it meets room.
    """
    np.random.seed(seed)
    count, cap = len(parent), limits.max_children
    children = count_children(parent)
    excess, patience, is_stirred = np.maximum(children - cap, 0).sum(), 0, False
    while excess and steps > 0 and not stopping[0]:
        before = excess
        for node in np.random.permutation(count):
            home = parent[node]
            is_crowded = home >= 0 and children[home] > cap
            # When nothing helps, other nodes move too, since they may block the way.
            if home < 0 or not (is_crowded or (patience > 3 and np.random.random() < 0.1)):
                continue
            place, least = -1, np.inf
            for other in limits.parents[limits.indptr[node] : limits.indptr[node + 1]]:
                depth = depth_outside(parent, other, node)
                steps -= 1 + abs(depth)
                has_room = children[other] < cap
                if other == home or depth < 0 or not (has_room or (is_crowded and patience)):
                    continue
                rank = np.random.random() + (depth * is_crowded if has_room else count)
                if rank < least:
                    place, least = other, rank
            if place >= 0:
                excess += int(children[place] >= cap) - int(is_crowded)
                is_stirred |= not is_crowded
                move_child(parent, children, node, place)
        patience = 0 if excess < before else patience + 1
        steps -= 1 + count // 8
    return is_stirred


@kernel
def _lift(parent: Nodes, limits: Limits, steps: int, stopping: Flag) -> None:
    """Give each node its highest parent with room, until none can rise."""
    children, has_risen = count_children(parent), True
    while has_risen and steps > 0 and not stopping[0]:
        has_risen = False
        for node in range(len(parent)):
            least = depth_outside(parent, parent[node], node) if parent[node] >= 0 else 0
            for other in limits.parents[limits.indptr[node] : limits.indptr[node + 1]]:
                depth = depth_outside(parent, other, node)
                steps -= 1 + abs(depth)
                if 0 <= depth < least and children[other] < limits.max_children:
                    move_child(parent, children, node, other)
                    least, has_risen = depth, True


@kernel
def depth_outside(parent: Nodes, node: int, top: int) -> int:
    """A node's depth, or a negative number if it is in the subtree of `top`."""
    depth = 0
    while node != top and parent[node] >= 0:
        node, depth = parent[node], depth + 1
    return -1 - depth if node == top else depth


@inlined
def move_child(parent: Nodes, children: Array, child: int, place: int) -> None:
    """Give a child another parent, and keep the counts of children right."""
    children[parent[child]] -= 1
    children[place] += 1
    parent[child] = place


@kernel
def count_children(parent: Nodes) -> Nodes:
    children = np.zeros(len(parent), np.int32)
    for above in parent:
        if above >= 0:
            children[above] += 1
    return children
