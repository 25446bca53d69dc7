"""Subtree prune and regraft (SPR) moves on the unrooted tree, scored incrementally.

Unrooted, the model is m(a, b) = u(a) v(b) exp(−length of the path from a to b). The tree is binary
and hangs from one of its places. Inner edges have lengths from 0 up; a place's own edge may have
any, since u and v can take it over.

Moving a subtree S changes only the pairs between S and the rest. Their pull and mass (see
`Objective`) are summed for each place outside, and passed down and up the tree once. That gives,
for every edge, the best point on it and the best length of the stem in closed form.
"""

import numpy as np

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Floats, Nodes
from explorer.data.heat_bath import heat_bath_step
from explorer.data.shape import index_tree
from explorer.regions.fitted.model import best_factor, scalar_power
from explorer.stopping import Flag

_MIN_FACTOR = float(np.exp(-9))  # limits how much one move can lengthen an edge
_PULL, _MASS, _PATHS = 0, 1, 2  # _PATHS: pull times path length, which only `poisson` needs


@kernel
def reroot_with_lengths(parent: Nodes, length: Floats, root: int) -> None:
    """Make a node the root in place; each edge keeps its length."""
    node, below, step = root, -1, 0.0
    while node >= 0:
        above, next_step = parent[node], length[node]
        parent[node], length[node] = below, step
        node, below, step = above, node, next_step


@kernel
def sweep(
    parent: Nodes,
    length: Floats,
    pull: Floats,
    mass: Floats,
    low: int,
    high: int,
    temperature: float,
    rng: np.random.Generator,
    stopping: Flag,
) -> None:
    """Regraft each subtree to an edge drawn in proportion to exp(−objective / temperature).

    `pull` and `mass` hold both directions of each pair, with u and v but without the tree.
    """
    count, nodes = len(pull), len(parent)
    preorder, position, size, _ = index_tree(parent)
    sibling = _siblings(parent)
    by_low, by_high = np.exp(-low * length), np.exp(-high * length)
    down, up = np.zeros((nodes, 3)), np.zeros((nodes, 3))
    rows, reach = np.empty((2, count)), np.empty((nodes, 2))
    root, order = preorder[0], np.arange(nodes)
    for turn in range(nodes):
        if stopping[0]:
            return
        pick = turn + int(rng.random() * (nodes - turn))
        top = order[pick]
        order[pick], order[turn] = order[turn], top
        if top == root or parent[top] == root:
            continue
        joint, other = parent[top], sibling[top]
        first, stop = position[top], position[top] + size[top]

        rows[:] = 0
        for at in range(first, stop):
            node = preorder[at]
            reach[node, 0] = 1.0 if node == top else reach[parent[node], 0] * by_low[node]
            reach[node, 1] = 1.0 if node == top else reach[parent[node], 1] * by_high[node]
            if node < count:
                low_reach, high_reach = reach[node, 0], reach[node, 1]
                for place in range(count):
                    rows[0, place] += low_reach * pull[node, place]
                    rows[1, place] += high_reach * mass[node, place]

        # Take S out, and close the gap. The old preorder still has parents before children.
        near, far = length[top] + length[other], length[top] + length[joint]
        parent[other], length[other] = parent[joint], length[other] + length[joint]
        by_low[other] *= by_low[joint]
        by_high[other] *= by_high[joint]
        _pair(sibling, other, sibling[joint])
        for node in range(nodes):
            down[node, _PULL] = rows[0, node] if node < count else 0.0
            down[node, _MASS] = rows[1, node] if node < count else 0.0
            down[node, _PATHS] = 0.0
        for at in range(nodes - 1, 0, -1):
            node = preorder[at]
            above = parent[node]
            if node != joint and above != root and not first <= at < stop:
                down[above, _PULL] += down[node, _PULL] * by_low[node]
                down[above, _MASS] += down[node, _MASS] * by_high[node]
                down[above, _PATHS] += down[node, _PATHS] + down[node, _PULL] * length[node]

        target, least, total_weight = other, np.inf, 0.0
        to_node = to_above = 1.0
        for at in range(1, nodes):
            node = preorder[at]
            if node == joint or first <= at < stop:
                continue
            above, beside = parent[node], sibling[node]
            if above == root:
                up_pull, up_mass, up_paths = down[root, _PULL], down[root, _MASS], 0.0
            else:
                up_pull = up[above, _PULL] * by_low[above] + down[beside, _PULL] * by_low[beside]
                up_mass = up[above, _MASS] * by_high[above] + down[beside, _MASS] * by_high[beside]
                up_paths = up[above, _PATHS] + up[above, _PULL] * length[above]
                up_paths += down[beside, _PATHS] + down[beside, _PULL] * length[beside]
            up[node, _PULL], up[node, _MASS], up[node, _PATHS] = up_pull, up_mass, up_paths
            sums = (down[node, _PULL], down[node, _MASS], up_pull, up_mass)
            edge = by_high[node] if high == 1 else by_low[node]
            x, y = _best_point(sums, edge, low, high, node < count, above == root, top < count)
            # A subtree without flow to the rest has no best point, and stays.
            cost = _cost(sums, x, y, low) if x * y > 0 else np.inf
            # The closed form is not exact at every bound, so staying put is a candidate too.
            if node == other:
                staying = _cost(sums, np.exp(-near), np.exp(-far), low)
                if not cost < staying:
                    cost, x, y = staying, np.exp(-near), np.exp(-far)
            if low == 0:
                cost += 2 * (down[node, _PATHS] + up_paths)
            is_chosen, least, total_weight = heat_bath_step(
                cost, least, total_weight, temperature, rng
            )
            if is_chosen:
                target, to_node, to_above = node, x, y

        if total_weight:
            near, far = -np.log(to_node), -np.log(to_above)
        whole = length[target]
        length[top], length[target] = (near + far - whole) / 2, (near - far + whole) / 2
        length[joint] = whole - length[target]
        parent[joint], parent[target] = parent[target], joint
        _pair(sibling, joint, sibling[target])
        _pair(sibling, top, target)
        for node in (np.int64(top), np.int64(target), np.int64(joint)):
            if node >= count and parent[node] != root:
                length[node] = max(length[node], 0.0)
            by_low[node], by_high[node] = np.exp(-low * length[node]), np.exp(-high * length[node])
        if target != other:
            preorder, position, size, _ = index_tree(parent)


@inlined
def _best_point(
    sums: tuple[float, float, float, float],
    edge: float,
    low: int,
    high: int,
    ends_in_place: bool,
    starts_in_place: bool,
    moves_place: bool,
) -> tuple[float, float]:
    """exp(−distance) from the moved subtree to the lower and to the upper end of an edge."""
    pull_below, mass_below, pull_above, mass_above = sums
    root = high - low
    x, y = best_factor(pull_below, mass_below, root), best_factor(pull_above, mass_above, root)
    # y / x falls as the point moves down. A place's own edge stretches as far as is asked.
    lowest = edge if not ends_in_place else _MIN_FACTOR**2 / edge
    highest = 1 / edge if not starts_in_place else edge / _MIN_FACTOR**2
    if y <= x * lowest or y >= x * highest:
        ratio = lowest if y <= x * lowest else highest
        pull = pull_below + pull_above * scalar_power(ratio, low)
        x = best_factor(pull, mass_below + mass_above * scalar_power(ratio, high), root)
        y = x * ratio
    if not moves_place:
        stem = np.sqrt(x * y / edge)
        if stem > 1 or stem < _MIN_FACTOR:
            scale = min(max(stem, _MIN_FACTOR), 1.0) / stem
            x, y = x * scale, y * scale
    return x, y


@inlined
def _cost(sums: tuple[float, float, float, float], x: float, y: float, low: int) -> float:
    """`Objective.cost` for both sides of an edge."""
    pull_below, mass_below, pull_above, mass_above = sums
    if low == 0:
        return 2 * (
            mass_below * x + mass_above * y - pull_below * np.log(x) - pull_above * np.log(y)
        )
    if low < 0:
        return mass_below * x + mass_above * y + pull_below / x + pull_above / y
    return mass_below * x * x + mass_above * y * y - 2 * (pull_below * x + pull_above * y)


@kernel
def _siblings(parent: Nodes) -> Nodes:
    sibling, first_child = np.full_like(parent, -1), np.full_like(parent, -1)
    for node in range(len(parent)):
        if parent[node] >= 0:
            _pair(sibling, node, first_child[parent[node]])
            first_child[parent[node]] = node
    return sibling


@inlined
def _pair(sibling: Nodes, node: int, other: int) -> None:
    sibling[node] = other
    if other >= 0:
        sibling[other] = node
