"""Splitting a cluster that has more than two parts at one level.

The model does not say how, so the split that gains most modularity is taken. All splits of up to
12 parts are tried. A larger tie is handled 12 parts at a time, along the fit's own merges.
"""

import numpy as np
from scipy import sparse

from explorer.compiling import kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.regions.ancestors import lowest_common_merges, node_sums, spans

_MAX_PIECES = 12


def split_ties(parts: Nodes, f: Floats, free: int, flows: sparse.csr_array) -> tuple[Nodes, Floats]:
    """Rearrange the ties among the first `free` merges, and give each merge's gain when undone.

    A rearranged merge may come before one inside it.
    """
    count, shares = len(f) + 1, (flows / flows.sum()).tocoo()
    starts, patch = spans(parts)[0], _patches(parts, f, free)
    # The pieces of a patch are the nodes just below its merges. List them in the tree's order.
    nodes, owners = parts.ravel(), np.repeat(patch, 2)
    is_piece = (nodes < count) | (patch[np.maximum(nodes - count, 0)] != owners)
    keys = owners[is_piece] * count + starts[nodes[is_piece]]
    pieces, keys = nodes[is_piece][np.argsort(keys)], np.sort(keys)
    firsts = np.searchsorted(keys, np.arange(patch.max() + 2) * count)

    origins, destinations = (ends.astype(np.int64) for ends in shares.coords)
    owner = patch[lowest_common_merges(parts, origins, destinations)]
    between = _flows_between(
        firsts, keys % count, owner, starts[origins], starts[destinations], shares.data
    )
    strengths = node_sums(parts, np.column_stack([shares.sum(axis=1), shares.sum(axis=0)]))
    slots = np.lexsort((-np.arange(count - 1), patch))
    return _best_splits(pieces, firsts, slots, between, strengths)


@kernel
def _patches(parts: Nodes, f: Floats, free: int) -> Array:
    """Number the patches: groups of adjacent tied merges, with at most 12 pieces below each."""
    count = len(f) + 1
    patch, pieces, patches = np.full(count - 1, -1), np.full(count - 1, 2), 0
    for merge in range(count - 2, -1, -1):
        if patch[merge] < 0:
            patch[merge] = patches
            patches += 1
        for part in parts[merge]:
            is_tied = merge < free and part >= count and f[part - count] == f[merge]
            if is_tied and pieces[patch[merge]] < _MAX_PIECES:
                patch[part - count] = patch[merge]
                pieces[patch[merge]] += 1
    return patch


@kernel
def _flows_between(
    firsts: Array, starts: Array, owner: Array, origins: Nodes, destinations: Nodes, flows: Floats
) -> Floats:
    """For each piece, its flow to each piece of the same patch. Places come as positions."""
    between = np.zeros((len(starts), _MAX_PIECES))
    for pair in range(len(flows)):
        first = origin = destination = firsts[owner[pair]]
        for piece in range(first + 1, firsts[owner[pair] + 1]):
            origin += starts[piece] <= origins[pair]
            destination += starts[piece] <= destinations[pair]
        between[origin, destination - first] += flows[pair]
    return between


@kernel
def _best_splits(
    pieces: Nodes, firsts: Array, slots: Array, between: Floats, strengths: Floats
) -> tuple[Nodes, Floats]:
    """Split each patch recursively. Sets of its pieces are bit masks.

    `slots` lists the merge numbers patch by patch, the top one first. They are reused for the new
    merges.
    """
    count, filled = len(slots) + 1, 0
    parts, gains = np.empty((count - 1, 2), np.int32), np.empty(count - 1)
    modularity = np.zeros(1 << _MAX_PIECES)
    for patch in range(len(firsts) - 1):
        first, size = firsts[patch], firsts[patch + 1] - firsts[patch]
        for added in range(size):
            for others in range(1 << added):
                modularity[others | 1 << added] = modularity[others]
            for other in range(added):
                a, b = pieces[first + added], pieces[first + other]
                excess = between[first + added, other] + between[first + other, added]
                excess -= strengths[a, 0] * strengths[b, 1] + strengths[b, 0] * strengths[a, 1]
                for others in range(1 << added):
                    modularity[others | 1 << added] += excess * (others >> other & 1)
        waiting = [((1 << size) - 1, slots[filled])]
        filled += 1
        while waiting:
            whole, merge = waiting.pop()
            best, gains[merge], side = 0, -np.inf, (whole - 1) & whole
            while side:
                gain = modularity[side] + modularity[whole ^ side] - modularity[whole]
                if gain > gains[merge]:
                    best, gains[merge] = side, gain
                side = (side - 1) & whole
            for column, side in enumerate((min(best, whole ^ best), max(best, whole ^ best))):
                if side & (side - 1):
                    parts[merge, column] = count + slots[filled]
                    waiting.append((side, slots[filled]))
                    filled += 1
                else:
                    parts[merge, column] = pieces[first + round(np.log2(side))]
    return parts, gains
