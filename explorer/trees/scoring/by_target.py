"""Score a tree for each target separately, so that a sample of targets gives an estimate."""

from collections.abc import Iterator

import numpy as np
from numba import uint64

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.distances import Distances
from explorer.data.network import Network
from explorer.data.shape import Shape
from explorer.data.trips import all_but_own
from explorer.stopping import checkpoint

_BLOCK = 1024  # targets per pass, so that a node's neighbours' rows stay in the cache
_MAX_KEYS = 2**25


def stretch_by_target(shape: Shape, network: Network, distances: Distances) -> Floats:
    """For each target t, the mean of d_T(s, t) / d(s, t) over s ≠ t, weighted by their visits."""
    row = shape.depth[distances.targets]
    sums = sum_ratios(shape, row, distances.targets, distances.table, network.visits, None)
    return sums / other_visits(network, distances)


def local_fitness_by_target(shape: Shape, network: Network, distances: Distances) -> Floats:
    """For each target t, the mean of |M ∩ M_T| / |M_T| over s ≠ t (eq. 3 to 6).

    M and M_T are the network neighbours of s that are nearest to t in the network and in the tree.
    """
    counter = np.zeros(0, np.int16 if network.node_count < 2**15 else np.int32)
    sums = [
        _sum_shares(network.indptr, network.indices, width, keys, counter, network.visits)
        for width, keys in _key_blocks(shape, distances)
    ]
    return np.concatenate(sums) / other_visits(network, distances)


def tree_step_fitness_by_target(shape: Shape, network: Network, distances: Distances) -> Floats:
    """For each target, the share of sources whose next hop along the tree is on a shortest path."""
    target_position = shape.position[distances.targets]
    counts = np.zeros(len(target_position), np.int32 if network.visits is None else float)
    _count_good_steps(shape, target_position, distances.table, network.visits, counts)
    return counts / other_visits(network, distances)


def other_visits(network: Network, distances: Distances) -> Floats | int:
    """For each target the visits of all others, or without visits their number."""
    visits = network.visits
    if visits is None:
        return network.node_count - 1
    return all_but_own(visits)[distances.targets]


def _key_blocks(shape: Shape, distances: Distances) -> Iterator[tuple[int, Array]]:
    """Yield blocks of keys 4 d_T + (d mod 4), with a column for each target.

    Neighbours differ in d by at most 1, so two bits of d are enough.
    """
    count, targets = len(shape.parent), distances.targets
    block = min(_BLOCK, len(targets), max(32, _MAX_KEYS // count // 32 * 32))
    fits_int16 = 4 * 2 * int(shape.depth.max()) + 7 <= np.iinfo(np.int16).max
    keys: Array = np.empty((count + 1, block), np.int16 if fits_int16 else np.int32)
    keys[count] = np.iinfo(keys.dtype).max  # a padding row, farther than any neighbour
    for first in range(0, len(targets), block):
        checkpoint()
        chosen = targets[first : first + block]
        _fill_keys(shape, distances.table, first, chosen, keys)
        yield len(chosen), keys


@kernel
def sum_ratios(
    shape: Shape, row: Array, targets: Nodes, table: Array, visits: Floats | None, up: Floats | None
) -> Floats:
    """Sum d_T / d for each target, updating one `row` of d_T that stays in the CPU cache.

    The row begins as the root's. With the lengths `up` to the parents, the table holds 1/d.
    """
    parent, preorder, position, _, _ = shape
    target_position, sums = position[targets], np.zeros(len(targets))
    current = preorder[0]
    for node in preorder:
        if node != current:
            while current != parent[node]:
                _cross_edge(row, shape, current, target_position, -1, up)
                current = parent[current]
            _cross_edge(row, shape, node, target_position, 1, up)
        current, hops = node, table[node]
        weight = 1.0 if visits is None else visits[node]
        for t in range(len(sums)):
            sums[t] += (
                weight * row[t] / max(hops[t], 1) if up is None else weight * row[t] * hops[t]
            )
    return sums


@inlined
def _cross_edge(
    row: Array, shape: Shape, node: int, target_position: Nodes, downwards: int, up: Floats | None
) -> None:
    """Update the row of d_T for a move down (1) or up (−1) the edge above a node."""
    low, high = shape.position[node], np.int32(shape.position[node] + shape.size[node])
    step = np.int32(downwards) if up is None else downwards * up[node]
    for t in range(len(row)):
        row[t] += -step if (target_position[t] >= low) & (target_position[t] < high) else step


@kernel
def _fill_keys(shape: Shape, table: Array, first: int, targets: Nodes, keys: Array) -> None:
    """Compute each node's keys from its parent's, for one block of targets."""
    parent, preorder, position, size, depth = shape
    width, target_position = len(targets), position[targets]
    root = preorder[0]
    for target in range(width):
        keys[root, target] = 4 * depth[targets[target]] + (table[root, first + target] & 3)
    for node in preorder[1:]:
        row, above, hops = keys[node], keys[parent[node]], table[node, first : first + width]
        low, high = position[node], np.int32(position[node] + size[node])
        for target in range(width):
            below = (target_position[target] >= low) & (target_position[target] < high)
            row[target] = (above[target] & ~3) + (-4 if below else 4) + (hops[target] & 3)


@kernel
def _sum_shares(
    indptr: Nodes, indices: Nodes, width: int, keys: Array, counter: Array, visits: Floats | None
) -> Floats:
    """Sum |M ∩ M_T| / |M_T| over the sources, for each target in a block.

    A source that is the target adds 0, since no neighbour is nearer to it. Neighbours are taken
    four at a time, which saves three stores in four.
    """
    nearest = np.empty(width, keys.dtype)
    wanted = np.empty(width, keys.dtype)
    suggested = np.empty(width, counter.dtype)
    right = np.empty(width, counter.dtype)
    far = len(keys) - 1
    sums = np.zeros(width)
    for source in range(far):
        start, stop = indptr[source], indptr[source + 1]
        for t in range(width):
            nearest[t] = keys[far, t]
        for at in range(start, stop, 4):
            a, b, c, d = _next_four(indices, at, stop, far)
            for t in range(width):
                nearest[t] = min(nearest[t], keys[a, t], keys[b, t], keys[c, t], keys[d, t])
        for t in range(width):
            wanted[t] = (nearest[t] & ~3) + ((keys[source, t] - 1) & 3)
            nearest[t] |= 3
            suggested[t] = right[t] = 0
        for at in range(start, stop, 4):
            a, b, c, d = _next_four(indices, at, stop, far)
            for t in range(width):
                w, x, y, z = keys[a, t], keys[b, t], keys[c, t], keys[d, t]
                near, hit = nearest[t], wanted[t]
                suggested[t] += (w <= near) + (x <= near) + (y <= near) + (z <= near)
                right[t] += (w == hit) + (x == hit) + (y == hit) + (z == hit)
        weight = 1.0 if visits is None else visits[source]
        for t in range(width):
            sums[t] += weight * right[t] / suggested[t]
    return sums


@inlined
def _next_four(indices: Nodes, at: int, stop: int, padding: int) -> tuple[int, int, int, int]:
    """Return the next four neighbours, padded past the end of the list."""
    return (
        uint64(indices[at]),
        uint64(indices[at + 1] if at + 1 < stop else padding),
        uint64(indices[at + 2] if at + 2 < stop else padding),
        uint64(indices[at + 3] if at + 3 < stop else padding),
    )


@kernel
def _count_good_steps(
    shape: Shape, target_position: Nodes, table: Array, visits: Floats | None, counts: Array
) -> None:
    """Count for each target the sources, or their visits, whose next tree hop gets closer to it."""
    parent, preorder, position, size, _ = shape
    for node in preorder[1:]:
        above, low, high = (
            uint64(parent[node]),
            position[node],
            np.int32(position[node] + size[node]),
        )
        for t in range(len(counts)):
            here, there = table[uint64(node), t], table[above, t]
            downwards = (target_position[t] >= low) & (target_position[t] < high)
            is_good = (here < there) if downwards else (there < here)
            if visits is None:
                counts[t] += is_good
            else:
                counts[t] += is_good * visits[above if downwards else uint64(node)]
