"""Local search for local fitness, with incremental scoring.

Hanging a subtree S under another parent changes only the tree distances between S and the rest. So
a pair's share can change in two ways. Its source has neighbours both inside and outside S, which
few nodes do. Or its target is in S, and then a source with all its neighbours outside suggests the
same ones for every such target.
"""

from typing import NamedTuple

import numpy as np
from numba import uint64

from explorer.compiling import inlined, inner, kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.constraints import Limits
from explorer.data.heat_bath import heat_bath_step
from explorer.data.shape import Shape, index_tree
from explorer.stopping import Flag, checkpoint, stop_flag
from explorer.trees.menus.growing import count_children, move_child
from explorer.trees.tree import Tree

_MOST_PLACES = 6  # parents that are compared at a time, the present one included
_FAR = 30_000  # more than any distance in a tree with exact scores
_ROUNDING = 1e-3


class _Links(NamedTuple):
    """The network, with its distances and each node's visits."""

    indptr: Nodes
    indices: Nodes
    hops: Array
    visits: Array


def improve_fitness(tree: Tree, temperature: float, steps: int, rng: np.random.Generator) -> Tree:
    """Move random subtrees to better parents until the steps are spent, cooling down to 0.

    The unit of temperature is the share of one pair.
    """
    network, parent = tree.network, tree.shape.parent.copy()
    visits = network.search_visits.astype(np.float32)
    links = _Links(network.indptr, network.indices, network.distances.table, visits)
    in_tree = np.empty((len(parent), len(parent)), np.int16)
    _search(links, network.limits, parent, in_tree, temperature, steps, rng, stop_flag())
    checkpoint()
    return Tree.unchecked(network, parent)


@kernel
def _search(
    links: _Links,
    limits: Limits,
    parent: Nodes,
    in_tree: Array,
    hottest: float,
    budget: int,
    rng: np.random.Generator,
    stopping: Flag,
) -> None:
    count, steps = len(parent), 0
    shape, children = Shape(parent, *index_tree(parent)), count_children(parent)
    _fill_tree_distances(shape, in_tree)
    places, is_inside = np.empty(_MOST_PLACES, np.int32), np.zeros(count, np.bool_)
    while steps < budget and not stopping[0]:
        top, steps = int(rng.random() * count), steps + 200
        # A large subtree is dear to price, so it is tried less often.
        if parent[top] < 0 or rng.random() ** 2 * shape.size[top] > 4:
            continue
        members = shape.preorder[shape.position[top] : shape.position[top] + shape.size[top]]
        is_inside[members] = True
        offered = _draw_places(limits, parent, children, is_inside, top, places, rng)
        if offered > 1:
            worth, work = _price(links, in_tree, members, is_inside, places[:offered])
            temperature = hottest * max(0.0, 1 - 1.25 * steps / budget)
            best, least, total_weight, steps = 0, -worth[0] - _ROUNDING, 1.0, steps + work
            for at in range(1, offered):
                is_chosen, least, total_weight = heat_bath_step(
                    -worth[at], least, total_weight, temperature, rng
                )
                best = at if is_chosen else best
            if best:
                _update_tree_distances(in_tree, members, is_inside, places[best])
                move_child(parent, children, top, places[best])
                shape = Shape(parent, *index_tree(parent))
                steps += 40 * count * (len(members) + 2)
        is_inside[members] = False


@inner
def _draw_places(
    limits: Limits,
    parent: Nodes,
    children: Nodes,
    is_inside: Array,
    top: int,
    places: Nodes,
    rng: np.random.Generator,
) -> int:
    """Fill `places` with the present parent and a random few others, and return their number."""
    places[0], found = parent[top], 0
    for other in limits.parents[limits.indptr[top] : limits.indptr[top + 1]]:
        if other != parent[top] and not is_inside[other] and children[other] < limits.max_children:
            found += 1
            slot = found if found < len(places) else 1 + int(rng.random() * found)
            if slot < len(places):
                places[slot] = other
    return min(found + 1, len(places))


@kernel
def _price(
    links: _Links, in_tree: Array, members: Nodes, is_inside: Array, places: Nodes
) -> tuple[Floats, int]:
    """For each place, the sum of the shares that depend on it; and the steps that this took."""
    count, worth = len(in_tree), np.zeros(len(places))
    inner_links = np.zeros(count, np.int32)
    for member in members:
        for other in links.indices[links.indptr[member] : links.indptr[member + 1]]:
            inner_links[other] += 1
    outer_visits = np.where(is_inside, np.float32(0), links.visits)
    scratch, steps = np.empty((4, count), np.int16), 30 * len(links.indices)
    for source in range(count):
        neighbours = links.indices[links.indptr[source] : links.indptr[source + 1]]
        if inner_links[source] == 0:
            steps += _from_outside(links, in_tree, source, members, places, worth)
        elif inner_links[source] < len(neighbours):
            _border_to_inside(links, in_tree, source, members, is_inside, places, worth)
            _border_to_outside(
                links, in_tree, source, members[0], is_inside, places, outer_visits, scratch, worth
            )
            steps += len(neighbours) * (count + 30 * len(members) * len(places))
            steps += 3 * count * len(places)
    return worth, steps + 5 * len(links.indices) * len(places)


@inner
def _from_outside(
    links: _Links, in_tree: Array, source: int, members: Nodes, places: Nodes, worth: Floats
) -> int:
    """Add a source's shares for the targets in the subtree, where it has no neighbour there.

    Only differences between places matter, so nothing is added if all suggest one same neighbour.
    """
    low, high, indices = links.indptr[source], links.indptr[source + 1], links.indices
    first_choice, base, steps = -1, -1.0, 0
    for at in range(len(places)):
        place, nearest, choice, ties = uint64(places[at]), _FAR, 0, 0
        for link in range(low, high):
            apart = in_tree[place, uint64(indices[uint64(link)])]
            ties = 1 if apart < nearest else ties + (apart == nearest)
            choice = link if apart < nearest else choice
            nearest = min(nearest, apart)
        if at == 0 and ties == 1:
            first_choice = choice
        if ties == 1 and choice == first_choice:
            continue
        right = 0.0
        for link in range(choice, high):
            if in_tree[place, uint64(indices[uint64(link)])] == nearest:
                right += _nearer_visits(links, source, indices[link], members)
        steps += 15 * len(members) * ties
        if at == 0:
            base = right / ties
            continue
        if base < 0:
            base = _nearer_visits(links, source, indices[first_choice], members)
        worth[at] += links.visits[source] * (right / ties - base)
    return steps


@inlined
def _nearer_visits(links: _Links, source: int, neighbour: int, targets: Nodes) -> float:
    """The visits of the targets to which a step to the neighbour is on a shortest path."""
    total = 0.0
    for at in range(len(targets)):
        target = uint64(targets[at])
        is_right = links.hops[target, uint64(neighbour)] < links.hops[target, uint64(source)]
        total += links.visits[target] * is_right
    return total


@inner
def _border_to_inside(
    links: _Links,
    in_tree: Array,
    source: int,
    members: Nodes,
    is_inside: Array,
    places: Nodes,
    worth: Floats,
) -> None:
    """Add the shares of a source with neighbours on both sides, for the targets in the subtree."""
    neighbours = links.indices[links.indptr[source] : links.indptr[source + 1]]
    for target in members:
        hops, way_out = links.hops[target], in_tree[members[0], target] + 1
        for at in range(len(places)):
            nearest, suggested, right = _FAR, 0, 0
            for other in neighbours:
                apart = (
                    in_tree[target, other]
                    if is_inside[other]
                    else way_out + in_tree[places[at], other]
                )
                if apart < nearest:
                    nearest, suggested, right = apart, 0, 0
                if apart == nearest:
                    suggested, right = suggested + 1, right + (hops[other] < hops[source])
            worth[at] += links.visits[source] * links.visits[target] * right / suggested


@inner
def _border_to_outside(
    links: _Links,
    in_tree: Array,
    source: int,
    top: int,
    is_inside: Array,
    places: Nodes,
    outer_visits: Array,
    scratch: Array,
    worth: Floats,
) -> None:
    """Add the shares of a source with neighbours on both sides, for the targets outside.

    For each target, the nearest neighbours outside do not depend on the place. Those inside are
    the ones nearest to the top, and the place decides only whether they win, tie or lose.
    """
    neighbours = links.indices[links.indptr[source] : links.indptr[source + 1]]
    nearest, outer, outer_right, inner_right = scratch[0], scratch[1], scratch[2], scratch[3]
    nearest[:], outer[:], outer_right[:], inner_right[:] = _FAR, 0, 0, 0
    here, level, inner = links.hops[source], _FAR, 0
    for other in neighbours:
        if is_inside[other]:
            level = min(level, in_tree[top, other])
    for other in neighbours:
        there, apart = links.hops[other], in_tree[other]
        if not is_inside[other]:
            for t in range(len(here)):
                stays, joins = np.int16(apart[t] >= nearest[t]), np.int16(apart[t] <= nearest[t])
                outer[t] = outer[t] * stays + joins
                outer_right[t] = outer_right[t] * stays + (joins & np.int16(there[t] < here[t]))
                nearest[t] = min(nearest[t], apart[t])
        elif in_tree[top, other] == level:
            inner += 1
            for t in range(len(here)):
                inner_right[t] += there[t] < here[t]
    for at in range(len(places)):
        beyond, total = in_tree[places[at]], np.int64(0)
        way_out, inners = np.int16(level + 1), np.int16(inner)
        for t in range(len(here)):
            apart_inside = np.int16(beyond[t] + way_out)
            takes_inner, takes_outer = apart_inside <= nearest[t], apart_inside >= nearest[t]
            right = np.int16(inner_right[t] * takes_inner + outer_right[t] * takes_outer)
            suggested = np.int16(inners * takes_inner + outer[t] * takes_outer)
            # Whole numbers add up alike in any order, so every processor makes the same moves.
            share = np.float32(right) / np.float32(suggested) * outer_visits[t]
            total += np.int32(share * np.float32(2**16))
        worth[at] += links.visits[source] * total / 2**16


@inner
def _fill_tree_distances(shape: Shape, in_tree: Array) -> None:
    parent, preorder, position, size, depth = shape
    for node in preorder:
        in_tree[preorder[0], node] = depth[node]
    for node in preorder[1:]:
        row, above = in_tree[node], in_tree[parent[node]]
        for other in range(len(row)):
            row[other] = above[other] + 1
        for other in preorder[position[node] : position[node] + size[node]]:
            row[other] -= 2


@inner
def _update_tree_distances(in_tree: Array, members: Nodes, is_inside: Array, place: int) -> None:
    for other in range(len(in_tree)):
        if not is_inside[other]:
            beyond = in_tree[place, other] + 1
            for member in members:
                in_tree[member, other] = in_tree[other, member] = (
                    beyond + in_tree[members[0], member]
                )
