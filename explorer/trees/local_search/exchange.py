"""Edge exchange for stretch, with incremental scoring.

Total stretch is the sum over pairs of w d_T, with w = 1/d. Dropping a tree edge leaves a subtree S
and the rest. Give each node its total w to the other side, and let K be the sum of these on either
side. Joining a in S to b outside then costs A(a) + B(b) plus a constant, where A and B are the
weighted sums of tree distances on each side. A step down to a child changes either by K less twice
the weight below that child, so one pass scores every possible exchange.
"""

import numpy as np
from numba import uint64

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.heat_bath import heat_bath_step
from explorer.data.shape import Shape, centred_shape, index_tree, reroot
from explorer.stopping import Flag, checkpoint, stop_flag
from explorer.trees.local_search.route_index import Routes
from explorer.trees.tree import Tree

_ROUNDING = 1e-7  # as a share of K; smaller gains are rounding errors of 32-bit weights


def anneal(tree: Tree, temperatures: Floats, rng: np.random.Generator, settle: int = 0) -> Tree:
    """Anneal by edge exchange: one sweep at each temperature, then up to `settle` greedy ones.

    A sweep considers replacing each tree edge once. The unit of temperature is the mean cost of
    moving one node one hop further from all others.
    """
    network = tree.network
    weights, closeness = network.distances.reciprocals, network.distances.closeness
    schedule = np.append(temperatures, np.zeros(settle)) * closeness.mean()
    parent = tree.parent
    batch = max(1, 2_000_000 // len(parent) ** 2)  # sweeps before rooting at the centroid again
    for first in range(0, len(schedule), batch):
        parent = centred_shape(parent).parent
        steps = schedule[first : first + batch]
        is_settled = _sweeps(
            network.indptr, network.indices, weights, closeness, parent, steps, rng, stop_flag()
        )
        checkpoint()
        if is_settled:
            break
    return Tree.unchecked(network, parent)


@kernel
def _sweeps(
    indptr: Nodes,
    indices: Nodes,
    weights: Array,
    closeness: Floats,
    parent: Nodes,
    temperatures: Floats,
    rng: np.random.Generator,
    stopping: Flag,
) -> bool:
    """Change `parent` in place. Return True if a greedy sweep found no improvement."""
    count = len(parent)
    preorder, position, size, depth = index_tree(parent)
    across, running, cost = np.empty(count), np.zeros(count + 1), np.empty(count)
    known, climb = np.empty(count, np.bool_), np.empty(count, np.int32)
    order = np.arange(count)
    for temperature in temperatures:
        moved = False
        for turn in range(count):
            if stopping[0]:
                return False
            pick = turn + int(rng.random() * (count - turn))
            top = order[pick]
            order[pick], order[turn] = order[turn], top
            has_one_link = indptr[top + 1] - indptr[top] == 1
            if parent[top] < 0 or (has_one_link and size[top] == 1):
                continue
            shape = Shape(parent, preorder, position, size, depth)
            _sum_cut_weights(shape, top, weights, closeness, across, running)
            first, stop = position[top], position[top] + size[top]
            cut = running[stop] - running[first]
            known[:] = False
            known[top] = known[preorder[0]] = True
            cost[top] = cost[preorder[0]] = 0.0
            now = attachment_cost(parent[top], shape, first, running, cut, cost, known, climb, None)
            inner, outer, least, total_weight = top, parent[top], now - _ROUNDING * cut, 1.0
            for at in range(first, stop):
                a = preorder[at]
                for link in range(indptr[a], indptr[a + 1]):
                    b = indices[link]
                    if first <= position[b] < stop or (a == top and b == parent[top]):
                        continue
                    total = attachment_cost(a, shape, first, running, cut, cost, known, climb, None)
                    total += attachment_cost(
                        b, shape, first, running, cut, cost, known, climb, None
                    )
                    is_chosen, least, total_weight = heat_bath_step(
                        total, least, total_weight, temperature, rng
                    )
                    if is_chosen:
                        inner, outer = a, b
            if inner != top or outer != parent[top]:
                parent[top] = -1
                reroot(parent, inner)
                parent[inner] = outer
                preorder, position, size, depth = index_tree(parent)
                moved = True
        if not moved and temperature == 0:
            return True
    return False


@inlined
def _sum_cut_weights(
    shape: Shape, top: int, weights: Array, closeness: Floats, across: Floats, running: Floats
) -> None:
    """Fill `running` with prefix sums, in preorder, of each node's weight across the cut."""
    parent, preorder, position, size, _ = shape
    count = len(parent)
    for node in range(count):
        across[node] = weights[top, node]
    for at in range(position[top] + 1, position[top] + size[top]):
        member = preorder[at]
        for node in range(count):
            across[node] += weights[member, node]
    for at in range(position[top], position[top] + size[top]):
        across[preorder[at]] = closeness[preorder[at]] - across[preorder[at]]
    total = 0.0
    for pair in range(count // 2):  # two at a time halves the chain of dependent additions
        at = 2 * pair
        one, other = across[uint64(preorder[at])], across[uint64(preorder[at + 1])]
        running[at + 1] = total + one
        total += one + other
        running[at + 2] = total
    running[count] = running[count - 1] + across[preorder[count - 1]]


@inlined
def attachment_cost(
    node: int,
    shape: Shape,
    dropped: int,
    running: Floats,
    cut: float,
    cost: Floats,
    known: Array,
    climb: Nodes,
    routes: Routes | None,
) -> float:
    """Return A or B at a node, relative to the top of its side.

    The subtree S begins at the preorder position `dropped`. With `routes`, edges have lengths,
    and `running` is by the ends of trips.
    """
    steps = 0
    while not known[node]:
        climb[steps], node, steps = node, shape.parent[node], steps + 1
    for step in range(steps - 1, -1, -1):
        above, node = node, climb[step]
        first, stop = shape.position[node], shape.position[node] + shape.size[node]
        gone = cut if first < dropped < stop else 0.0
        if routes is None:
            cost[node] = cost[above] + cut - 2 * (running[stop] - running[first] - gone)
        else:
            below = running[routes.before[stop]] - running[routes.before[first]] - gone
            cost[node] = cost[above] + routes.up[node] * (cut - 2 * below)
        known[node] = True
    return cost[node]
