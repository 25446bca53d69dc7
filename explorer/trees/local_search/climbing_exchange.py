"""Edge exchange in deep trees, and with constraints, lengths or demand.

`exchange` adds up a subtree's rows of weights anew for each edge, which in a deep tree takes time
that grows with the cube of its size. Here a climb goes from a node towards the root. Its subtree
only grows on the way, also when it moves, so each row is added once a climb. The work is counted,
and ends when the budget does.

With lengths, each step along the tree counts by its length, and the new edge by its length times
the weight of the cut. With demand, the sums run over the ends of trips alone.
"""

from typing import NamedTuple

import numpy as np
from numba import uint64

from explorer.compiling import inlined, inner, kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.constraints import Limits
from explorer.data.heat_bath import heat_bath_step
from explorer.data.shape import Shape, index_tree, reroot
from explorer.data.trips import PairWeights
from explorer.stopping import Flag, checkpoint, stop_flag
from explorer.trees.local_search.exchange import attachment_cost
from explorer.trees.local_search.route_index import Routes, list_ends, move_subtree
from explorer.trees.menus.growing import count_children
from explorer.trees.tree import Tree

_ROUNDING = 1e-5  # as a share of the cut's weight; smaller gains are errors of 32-bit sums
_EDGE, _MOVE, _MEMBER = 4, 24, 120  # the steps that these take, where a row takes one a node
_TURN, _FREE_MEMBER, _PAIR = 1_000, 30, 2  # more of them, for `climb_routes`
_COOLING, _SWEEPS_TO_COOL = 40, 40  # with fewer sweeps, the start is less hot
_IDLE_HEAT = 1.5  # of subtrees without trips, in typical edges' lengths


class _Weights(NamedTuple):
    """A pair weighs `visits[s] * visits[t] / table[s, t]`. `closeness` sums that for each node."""

    table: Array
    visits: Array
    closeness: Floats


def climb(
    tree: Tree, temperatures: Floats, steps: int, least_size: int, rng: np.random.Generator
) -> Tree:
    """Anneal by edge exchange, with a sweep at each temperature while its share of steps lasts.

    Subtrees of under `least_size` nodes stay where they are. Temperatures are as in `anneal`.
    """
    network, parent = tree.network, tree.shape.parent.copy()
    visits, closeness = network.search_visits.astype(np.float32), network.visited_closeness
    weights = _Weights(network.distances.table, visits, closeness)
    across = np.empty(len(parent), np.float32)
    for done, temperature in enumerate(temperatures * closeness.mean()):
        effort = temperature, steps // (len(temperatures) - done), least_size
        steps -= _sweep(network.limits, weights, None, parent, across, *effort, rng, stop_flag())
        checkpoint()
    return Tree.unchecked(network, parent)


def climb_routes(
    tree: Tree,
    pairs: PairWeights,
    hottest: float,
    steps: int,
    sweeps: int,
    rng: np.random.Generator,
) -> Tree:
    """`climb` with lengths and any weights of pairs. It cools as the steps or the sweeps run out.

    The first and the last sweeps are greedy. An edge's temperature grows with the square root of
    its cut's weight, so that trunks and side roads both move. The unit is what it costs to take
    an average end of trips one typical edge further from all others.
    """
    network, parent = tree.network, tree.shape.parent.copy()
    limits, count = network.limits, len(pairs.totals)
    lengths, up = network.length_matrix[limits.children, limits.parents], network.lengths_up(parent)
    unit = np.median(up[up > 0])
    ends, before = np.empty(count, np.int32), np.zeros(len(parent) + 1, np.int32)
    routes, across = Routes(pairs, lengths / unit, up / unit, ends, before), np.empty(count)
    spent, temperature = 0, 0.0
    for done in range(1, sweeps + 1):
        effort = temperature, steps - spent, 1
        spent += _sweep(limits, None, routes, parent, across, *effort, rng, stop_flag())
        checkpoint()
        if spent >= steps:
            break
        expected = min(sweeps, steps * done / max(spent, 1))
        start = hottest * np.sqrt(pairs.totals.mean()) * min(1, expected / _SWEEPS_TO_COOL) ** 1.5
        temperature = float(start / _COOLING ** (done / expected)) if done < expected - 2 else 0.0
    return Tree.unchecked(network, parent)


@kernel
def _sweep(
    limits: Limits,
    weights: _Weights | None,
    routes: Routes | None,
    parent: Nodes,
    across: Array,
    temperature: float,
    budget: int,
    least_size: int,
    rng: np.random.Generator,
    stopping: Flag,
) -> int:
    """Consider each edge at most once, changing `parent` in place. Return the steps taken.

    It takes either `weights` or `routes`, and numba leaves out the branches of the other.
    """
    count, steps = len(parent), 0
    preorder, position, size, depth = index_tree(parent)
    children, is_done = count_children(parent), np.zeros(count, np.bool_)
    is_added, can_lead = np.empty(count, np.bool_), np.empty(count, np.bool_)
    cost, known, path = np.empty(count), np.empty(count, np.bool_), np.empty(count, np.int32)
    shape, running = Shape(parent, preorder, position, size, depth), np.zeros(count + 1)
    is_free = limits.indptr[preorder[0]] < limits.indptr[preorder[0] + 1]  # limits fix the root
    if routes is not None:
        list_ends(routes, shape, 0, count)
    # Small subtrees first, in nearly random order, so that climbs are long.
    for top in np.argsort(np.maximum(size, least_size) + rng.random(count)):
        if is_done[top] or size[top] < least_size:
            continue
        added = summed = 0  # the ends whose rows are in `across`, and in `running`
        while parent[top] >= 0 and not is_done[top]:
            if steps >= budget or stopping[0]:
                return steps
            is_done[top] = True
            first, stop, home = position[top], position[top] + size[top], parent[top]
            low, high, length = first, stop, 1.0
            if routes is not None:
                low, high, length = routes.before[first], routes.before[stop], routes.up[top]
                is_stuck = size[top] == 1 and limits.indptr[top + 1] - limits.indptr[top] == 1
                if is_stuck or high - low == len(across):
                    top = home
                    continue
            is_idle = low == high
            if not (added or is_idle):
                across[:], is_added[:] = 0, False
            if weights is not None:
                for member in preorder[first:stop]:
                    if not is_added[member]:
                        _add_row(across, weights, member)
                        is_added[member], steps = True, steps + count
                _sum_cut_weights(preorder, first, stop, weights, across, running)
                steps += _EDGE * count + _MEMBER * size[top]
            cut, heat = running[high] - running[low], temperature
            if routes is not None:
                steps += _TURN + (_FREE_MEMBER if is_free else _MEMBER) * size[top]
                if high - low > added:
                    steps += _add_pairs(across, routes, low, high, is_added)
                if high - low > summed:
                    steps += _sum_cut_pairs(routes, low, high, across, running)
                cut = 1.0 if is_idle else max(running[high] - running[low], 0.0)
                heat = _IDLE_HEAT * (temperature > 0) if is_idle else temperature * np.sqrt(cut)
            added = summed = high - low
            if is_idle:
                now = _way_to_traffic(home, shape, routes)
            else:
                known[:] = False
                known[top] = known[preorder[0]] = True
                cost[top] = cost[preorder[0]] = 0.0
                now = attachment_cost(home, shape, first, running, cut, cost, known, path, routes)
            inner, outer, least, total_weight = top, home, now - _ROUNDING * cut, 1.0
            dropped = length
            for a in preorder[first : first + 1 if is_idle else stop]:
                # To lead the subtree, a node takes its parent as a child, and so on up to the top.
                if not is_free:
                    above = parent[a]
                    can_lead[a] = a == top or (can_lead[above] and _may_hang(limits, above, a))
                    if not can_lead[a] or (a != top and children[a] >= limits.max_children):
                        continue
                for link in range(limits.indptr[a], limits.indptr[a + 1]):
                    b = limits.parents[link]
                    if first <= position[b] < stop or (a == top and b == home):
                        continue
                    if b != home and children[b] >= limits.max_children:
                        continue
                    if is_idle:
                        total = _way_to_traffic(b, shape, routes)
                    else:
                        total = 0.0
                        for end in (a, b):
                            total += attachment_cost(
                                end, shape, first, running, cut, cost, known, path, routes
                            )
                    if routes is not None:
                        total += (routes.lengths[link] - dropped) * cut
                    is_chosen, least, total_weight = heat_bath_step(
                        total, least, total_weight, heat, rng
                    )
                    if is_chosen:
                        inner, outer = a, b
                        if routes is not None:
                            length = routes.lengths[link]
            if inner != top or outer != home:
                children[home], children[top] = children[home] - 1, children[top] - 1
                children[outer], children[inner] = children[outer] + 1, children[inner] + 1
                if routes is not None:
                    steps += _EDGE * (size[top] + abs(position[outer] - first))
                    move_subtree(routes, shape, top, inner, outer, length, path)
                    summed = 0
                if weights is not None:
                    parent[top] = -1
                    reroot(parent, inner)
                    parent[inner] = outer
                    preorder, position, size, depth = index_tree(parent)
                    shape = Shape(parent, preorder, position, size, depth)
                    steps += _MOVE * count
            top = outer
    return steps


@inner
def _way_to_traffic(node: int, shape: Shape, routes: Routes | None) -> float:
    """How far a node is from the edges that carry trips.

    No score depends on a subtree without trips. Hung by its shortest way, it offers the best
    bypass when a busy edge is dropped.
    """
    way = 0.0
    if routes is not None:
        before, position = routes.before, shape.position
        while before[position[node]] == before[position[node] + shape.size[node]]:
            way, node = way + routes.up[node], shape.parent[node]
    return way


@inner
def _add_pairs(across: Floats, routes: Routes, low: int, high: int, is_added: Array) -> int:
    """Add the rows that are lacking among those of some ends. Return the steps taken."""
    pairs, steps, mass = routes.pairs, high - low, 0.0
    for end in routes.ends[low:high]:
        if is_added[end]:
            continue
        is_added[end] = True
        if len(pairs.indptr):
            for at in range(pairs.indptr[end], pairs.indptr[end + 1]):
                across[pairs.partners[uint64(at)]] += pairs.amounts[uint64(at)]
            steps += _PAIR * int(pairs.indptr[end + 1] - pairs.indptr[end])
        elif len(pairs.table):
            row, own = pairs.table[end], pairs.mass[end]
            for other in range(len(across)):
                across[other] += own * row[other] * pairs.mass[other]
            steps += len(across)
        else:
            mass += pairs.mass[end]
            across[end] -= pairs.mass[end] ** 2  # no node has trips to itself
    if mass:
        for other in range(len(across)):
            across[other] += mass * pairs.mass[other]
    return steps


@inner
def _sum_cut_pairs(routes: Routes, low: int, high: int, across: Floats, running: Floats) -> int:
    """`_sum_cut_weights` over the ends of trips, of which those from `low` to `high` are inside."""
    total = 0.0
    for at in range(len(across)):
        end = uint64(routes.ends[at])
        total += routes.pairs.totals[end] - across[end] if low <= at < high else across[end]
        running[at + 1] = total
    return _PAIR * len(across)


@inlined
def _may_hang(limits: Limits, child: int, above: int) -> bool:
    low, high = limits.indptr[child], limits.indptr[child + 1]
    at = low + np.searchsorted(limits.parents[low:high], above)
    return at < high and limits.parents[at] == above


@inner
def _add_row(across: Array, weights: _Weights, node: int) -> None:
    """Add a node's visits over its distance to each other node."""
    hops, visits, own = weights.table[node], weights.visits[node], across[node]
    for other in range(len(across)):
        across[other] += visits / np.float32(hops[other])
    across[node] = own


@inner
def _sum_cut_weights(
    preorder: Nodes, first: int, stop: int, weights: _Weights, across: Array, running: Floats
) -> None:
    """Fill `running` with prefix sums, in preorder, of each node's weight across the cut."""
    total = 0.0
    for at in range(len(preorder)):
        node = uint64(preorder[at])
        to_subtree = across[node] * weights.visits[node]
        total += weights.closeness[node] - to_subtree if first <= at < stop else to_subtree
        running[at + 1] = total
