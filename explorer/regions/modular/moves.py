"""Subtree moves: a subtree may be regrafted to any edge above a place that it has flow with.

With e(x) and m(x) its observed and expected flow with a cluster x, lying inside x gains
e(x) Δlog f − m(x) Δf, where Δ is the step from the level above x to that of x. Levels are held
during a sweep.
"""

import numpy as np
from numba import int64

from explorer.compiling import inlined, inner, kernel
from explorer.data.arrays import Array, Floats
from explorer.data.heat_bath import heat_bath_step
from explorer.regions.ancestors import node_sums, spans
from explorer.regions.modular.graph import Graph, Pairs, product
from explorer.regions.modular.levels import MIN_F, Levelled, levelled
from explorer.regions.modular.linked import (
    FIRST,
    PARENT,
    SECOND,
    graft,
    linked,
    parts_of,
    postorder,
    prune,
    sibling_of,
)
from explorer.stopping import Flag

_SMALL = 4  # places; larger subtrees move on a coarser graph, where that is cheaper
_MAX_STEPS = 100  # for each pair and node; a star's tree is as deep as it has places
_PRUNING_MARGIN = 5  # temperatures below the best gain
_FLOW, _EXTRA = range(2)
_F, _LOG_F, _GAIN = range(3)


@kernel
def swept(
    graph: Graph, tree: Levelled, heats: Floats, rng: np.random.Generator, stopping: Flag
) -> Levelled:
    """Sweep the tree and refit its levels, once at each heat (a relative temperature)."""
    for heat in heats:
        links = linked(tree.parts)
        move_subtrees(graph, tree, links, subtrees_to_move(tree, links, rng), heat, rng, stopping)
        if stopping[0]:
            break
        tree = levelled(graph, parts_of(links, rng))
    return tree


@kernel
def subtrees_to_move(tree: Levelled, links: Array, rng: np.random.Generator) -> Array:
    """Choose the subtrees to move, in postorder: all small ones, and a few large ones."""
    movers, sizes, count = postorder(links, rng), spans(tree.parts)[1], 0
    for node in movers:
        if sizes[node] <= _SMALL or rng.random() < (_SMALL / sizes[node]) ** 2:
            movers[count] = node
            count += 1
    return movers[:count]


@kernel
def move_subtrees(
    graph: Graph,
    tree: Levelled,
    links: Array,
    movers: Array,
    heat: float,
    rng: np.random.Generator,
    stopping: Flag,
) -> Array:
    """Change `links` in place. Return a row for each move: the subtree, its target and parent."""
    count, top = len(graph.strengths), len(links) - 1
    strengths, levels = node_sums(tree.parts, graph.strengths), _level_table(tree.f)
    mean_flow = graph.flows.values.sum() / count
    sums, waiting = np.zeros((top + 1, 2)), np.zeros(top + 1, np.uint8)
    members, reached = np.empty(top + 1, np.uint32), np.empty(top + 1, np.uint32)
    moves, made = np.empty((len(movers), 3), np.int64), 0
    steps = _MAX_STEPS * (len(graph.flows.values) + len(graph.extra.values) + count)
    for mover in movers:
        if stopping[0]:
            break
        joint, sibling = links[mover, PARENT], sibling_of(links, mover)
        if joint == top or steps < 0:
            continue
        size = _list_members(links, mover, members)
        prune(links, mover)
        _add_up_strengths(links, links[sibling, PARENT], strengths)
        length = _sum_by_cluster(graph, links, members[:size], sums, waiting, reached)
        flow, target = sums[links[top, FIRST], _FLOW], int64(sibling)
        if flow > 0:
            # The temperature is relative, so that small and large places both move.
            temperature = heat * np.sqrt(flow * mean_flow)
            highest = _highest_ratio(mover, reached[:length], strengths, sums)
            target, f = _draw_edge(
                links, mover, strengths, sums, levels, highest, temperature, members, rng
            )
            levels[joint, _F], levels[joint, _LOG_F] = f, np.log(f)
            moves[made, 0], moves[made, 1], moves[made, 2] = mover, target, joint
            made += target != sibling
        graft(links, mover, target)
        _add_up_strengths(links, joint, strengths)
        for at in range(length):
            sums[reached[at], _FLOW] = sums[reached[at], _EXTRA] = 0
        steps -= length + size
    return moves[:made]


@kernel
def _level_table(f: Floats) -> Floats:
    count = len(f) + 1
    levels = np.zeros((2 * count, 3))
    for node in range(2 * count):
        if node < count:
            own = np.inf
        elif node < 2 * count - 1:
            own = f[node - count]
        else:
            own = MIN_F
        levels[node, _F], levels[node, _LOG_F] = own, np.log(own)
    return levels


@inlined
def _list_members(links: Array, mover: int, members: Array) -> int:
    members[0], size, at = mover, 1, 0
    while at < size:
        if members[at] >= len(links) // 2:
            members[size], members[size + 1] = links[members[at], FIRST], links[members[at], SECOND]
            size += 2
        at += 1
    return size


@inner
def _add_up_strengths(links: Array, node: int, strengths: Floats) -> None:
    while node != len(links) - 1:
        first, second = links[node, FIRST], links[node, SECOND]
        for column in range(strengths.shape[1]):
            strengths[node, column] = strengths[first, column] + strengths[second, column]
        node = links[node, PARENT]


@inner
def _sum_by_cluster(
    graph: Graph, links: Array, members: Array, sums: Floats, waiting: Array, reached: Array
) -> int:
    """Sum a pruned subtree's pairs for every cluster, list those reached, and count them.

    Most of the time goes here. Nodes are appended by arithmetic and not under an `if`, since the
    processor could not predict that. `waiting` counts the parts that a cluster has yet to add.
    """
    top, places = len(links) - 1, 0
    for node in members:
        waiting[node] = 1
    for node in members:
        if node <= top // 2:
            places = _add_row(graph.flows, node, _FLOW, sums, waiting, reached, places)
            places = _add_row(graph.extra, node, _EXTRA, sums, waiting, reached, places)
    for node in members:
        waiting[node] = sums[node, _FLOW] = sums[node, _EXTRA] = 0

    waiting[top], at, length = 1, 0, places
    while at < length:
        above = reached[length] = links[reached[at], PARENT]
        length += waiting[above] == 0
        waiting[above] += 1
        at += 1
    at, length = 0, places
    while at < length:
        node = reached[at]
        above = reached[length] = links[node, PARENT]
        sums[above, _FLOW] += sums[node, _FLOW]
        sums[above, _EXTRA] += sums[node, _EXTRA]
        waiting[node] = 0
        waiting[above] -= 1
        length += waiting[above] == 0
        at += 1
    return length


@inlined
def _add_row(
    pairs: Pairs, place: int, column: int, sums: Floats, waiting: Array, reached: Array, length: int
) -> int:
    for entry in range(np.uint64(pairs.indptr[place]), np.uint64(pairs.indptr[place + 1])):
        other = reached[length] = np.uint32(pairs.indices[entry])
        sums[other, column] += pairs.values[entry]
        length += waiting[other] == 0
        waiting[other] = 1
    return length


@inner
def _highest_ratio(mover: int, reached: Array, strengths: Floats, sums: Floats) -> float:
    """Return the highest observed / expected flow with any place, which bounds any cluster's."""
    highest = MIN_F
    for node in reached:
        if node > len(strengths) // 2:  # the places are listed first
            break
        expected = max(product(strengths, mover, node) + sums[node, _EXTRA], 1e-300)
        if sums[node, _FLOW] > highest * expected:
            highest = sums[node, _FLOW] / expected
    return highest


@inner
def _draw_edge(
    links: Array,
    mover: int,
    strengths: Floats,
    sums: Floats,
    levels: Floats,
    highest: float,
    temperature: float,
    stack: Array,
    rng: np.random.Generator,
) -> tuple[int, float]:
    """Draw the node above which a pruned subtree joins, and the level, by heat-bath sampling.

    The walk goes down by the heavier part first, and skips the clusters that could not gain enough
    even if the subtree's whole flow with them lay at the `highest` ratio.
    """
    ceiling, log_highest = levels[mover, _F], np.log(highest)
    least, total_weight, target, level = np.inf, 0.0, np.int64(-1), MIN_F
    stack[0], depth = links[-1, FIRST], 1
    while depth:
        depth -= 1
        node = stack[depth]
        above, flow = links[node, PARENT], sums[node, _FLOW]
        low, log_low, gain = levels[above, _F], levels[above, _LOG_F], levels[above, _GAIN]
        most = gain + flow * (log_highest - log_low - 1 + low / highest)
        if target >= 0 and -most > least + _PRUNING_MARGIN * temperature:
            continue
        expected = max(product(strengths, mover, node) + sums[node, _EXTRA], 1e-300)
        inside = (
            gain + flow * (levels[node, _LOG_F] - log_low) - expected * (levels[node, _F] - low)
        )
        f = max(min(flow / expected, levels[node, _F], ceiling), low)
        if f == levels[node, _F]:
            gain = inside
        elif f > low:
            gain += flow * (np.log(f) - log_low) - expected * (f - low)
        if levels[node, _F] > MIN_F:  # or it would leave its connected part
            is_chosen, least, total_weight = heat_bath_step(
                -gain, least, total_weight, temperature, rng
            )
            if is_chosen:
                target, level = np.int64(node), f
        if node >= len(links) // 2 and levels[node, _F] <= ceiling:
            levels[node, _GAIN] = inside
            heavier = int(sums[links[node, SECOND], _FLOW] > sums[links[node, FIRST], _FLOW])
            for side in (1 - heavier, heavier):
                stack[depth] = links[node, side]
                depth += sums[links[node, side], _FLOW] > 0
    return int(target), level
