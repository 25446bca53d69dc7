"""Edge exchange for stretch in deep trees, and in trees with constraints.

`exchange` adds up a subtree's rows of weights anew for each edge, which in a deep tree takes time
that grows with the cube of its size. Here a climb goes from a node towards the root. Its subtree
only grows on the way, also when it moves, so each row is added once a climb. The work is counted,
and ends when the budget does.
"""

from typing import NamedTuple

import numpy as np
from numba import njit, uint64

from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.constraints import Limits
from explorer.data.heat_bath import heat_bath_step
from explorer.data.shape import Shape, index_tree, reroot
from explorer.stopping import Flag, checkpoint, stop_flag
from explorer.trees.local_search.exchange import attachment_cost
from explorer.trees.menus.growing import count_children
from explorer.trees.tree import Tree

_ROUNDING = 1e-5  # as a share of the cut's weight; smaller gains are errors of 32-bit sums
_EDGE, _MOVE, _MEMBER = 4, 24, 120  # the steps that these take, where a row takes one a node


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
    for done, temperature in enumerate(temperatures * closeness.mean()):
        steps_each = steps // (len(temperatures) - done)
        steps -= _sweep(
            network.limits, weights, parent, temperature, steps_each, least_size, rng, stop_flag()
        )
        checkpoint()
    return Tree.unchecked(network, parent)


@njit(cache=True, nogil=True)
def _sweep(
    limits: Limits,
    weights: _Weights,
    parent: Nodes,
    temperature: float,
    budget: int,
    least_size: int,
    rng: np.random.Generator,
    stopping: Flag,
) -> int:
    """Consider each edge at most once, changing `parent` in place. Return the steps taken."""
    count, steps = len(parent), 0
    preorder, position, size, depth = index_tree(parent)
    children, is_done = count_children(parent), np.zeros(count, np.bool_)
    across, running = np.empty(count, np.float32), np.zeros(count + 1)
    is_added, can_lead = np.empty(count, np.bool_), np.empty(count, np.bool_)
    cost, known, path = np.empty(count), np.empty(count, np.bool_), np.empty(count, np.int32)
    # Small subtrees first, in nearly random order, so that climbs are long.
    for top in np.argsort(np.maximum(size, least_size) + rng.random(count)):
        if is_done[top] or size[top] < least_size:
            continue
        across[:], is_added[:] = 0, False
        while parent[top] >= 0 and not is_done[top]:
            if steps >= budget or stopping[0]:
                return steps
            is_done[top] = True
            first, stop, home = position[top], position[top] + size[top], parent[top]
            for member in preorder[first:stop]:
                if not is_added[member]:
                    _add_row(across, weights, member)
                    is_added[member], steps = True, steps + count
            _sum_cut_weights(preorder, first, stop, weights, across, running)
            steps += _EDGE * count + _MEMBER * size[top]
            shape, cut = (
                Shape(parent, preorder, position, size, depth),
                running[stop] - running[first],
            )
            known[:] = False
            known[top] = known[preorder[0]] = True
            cost[top] = cost[preorder[0]] = 0.0
            now = attachment_cost(home, shape, first, running, cut, cost, known, path)
            inner, outer, least, total_weight = top, home, now - _ROUNDING * cut, 1.0
            for a in preorder[first:stop]:
                # To lead the subtree, a node takes its parent as a child, and so on up to the top.
                can_lead[a] = a == top or (can_lead[parent[a]] and _may_hang(limits, parent[a], a))
                if not can_lead[a] or (a != top and children[a] >= limits.max_children):
                    continue
                for b in limits.parents[limits.indptr[a] : limits.indptr[a + 1]]:
                    is_full = b != home and children[b] >= limits.max_children
                    if first <= position[b] < stop or is_full or (a == top and b == home):
                        continue
                    total = attachment_cost(a, shape, first, running, cut, cost, known, path)
                    total += attachment_cost(b, shape, first, running, cut, cost, known, path)
                    is_chosen, least, total_weight = heat_bath_step(
                        total, least, total_weight, temperature, rng
                    )
                    if is_chosen:
                        inner, outer = a, b
            if inner != top or outer != home:
                parent[top] = -1
                reroot(parent, inner)
                parent[inner] = outer
                preorder, position, size, depth = index_tree(parent)
                children, steps = count_children(parent), steps + _MOVE * count
            top = outer
    return steps


@njit(cache=True, nogil=True, inline="always")
def _may_hang(limits: Limits, child: int, above: int) -> bool:
    low, high = limits.indptr[child], limits.indptr[child + 1]
    at = low + np.searchsorted(limits.parents[low:high], above)
    return at < high and limits.parents[at] == above


@njit(cache=True, nogil=True, error_model="numpy")
def _add_row(across: Array, weights: _Weights, node: int) -> None:
    """Add a node's visits over its distance to each other node."""
    hops, visits, own = weights.table[node], weights.visits[node], across[node]
    for other in range(len(across)):
        across[other] += visits / np.float32(hops[other])
    across[node] = own


@njit(cache=True, nogil=True)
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
