"""From a fitted tree to `Merges`, whose order decides the section at every k."""

import heapq

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.components import Components
from explorer.regions.ancestors import by_level, reordered, spans
from explorer.regions.merges import Merges
from explorer.regions.ties import split_ties

_SAME_LEVEL = 1e-9  # in log f: smaller differences are rounding error


def merges_of(parts: Array, f: Floats, flows: sparse.csr_array) -> Merges:
    """Put a tree's merges in order, given one cluster for each connected part of the flows.

    Any merges between those clusters are replaced: the parts that count join at f = 0, and the
    others are then set aside. Among tied levels, the split that gains most modularity comes first.
    """
    components = Components.of(flows)
    parts, f = by_level(*_join_components(parts.astype(np.int32), f, components))
    f, aside = _with_equal_ties(f), int((~components.is_counted).sum())
    parts, gains = split_ties(parts, f, len(f) - aside, flows)
    order = _split_order(parts, f, gains, aside)[::-1]
    parts = reordered(parts, order)
    sizes = spans(parts)[1][parts]
    is_swapped = sizes[:, 1] > sizes[:, 0]
    is_swapped[len(f) - aside :] = False
    parts[is_swapped] = parts[is_swapped, ::-1]
    return Merges(parts, f[order], aside)


def _join_components(parts: Nodes, f: Floats, components: Components) -> tuple[Nodes, Floats]:
    """Keep the merges inside each connected component, and join the components at f = 0."""
    count = len(components.labels)
    label, kept = components.labels.tolist(), []
    number, tops = list(range(count)), dict(zip(label, range(count), strict=True))
    joined: list[tuple[int, int]] = []
    for merge, (first, second) in enumerate(parts.tolist()):
        label.append(label[first] if label[first] == label[second] else -1)
        number.append(count + len(joined))
        if label[-1] >= 0:
            tops[label[-1]] = number[-1]
            kept.append(merge)
            joined.append((number[first], number[second]))
    # Joining the two least flows again and again leaves even halves, which gain most modularity.
    is_counted = components.is_counted
    waiting = sorted((components.flow[part], tops[part]) for part in np.flatnonzero(is_counted))
    while len(waiting) > 1:
        (flow, first), (more, second) = heapq.heappop(waiting), heapq.heappop(waiting)
        heapq.heappush(waiting, (flow + more, count + len(joined)))
        joined.append((first, second))
    top = waiting[0][1]
    for part in np.flatnonzero(~is_counted):
        joined.append((top, tops[part]))
        top = count + len(joined) - 1
    return np.array(joined, np.int32), np.append(f[kept], np.zeros(len(joined) - len(kept)))


def _with_equal_ties(falling: Floats) -> Floats:
    """Make equal those levels, sorted from high to low, that differ only by rounding."""
    is_new = np.append(True, falling[1:] < falling[:-1] * (1 - _SAME_LEVEL))
    return falling[is_new][is_new.cumsum() - 1]


def _split_order(parts: Nodes, f: Floats, gains: Floats, aside: int) -> Array:
    """Order the merges from the root down: lowest f first, and among ties the greatest gain."""
    count, children = len(f) + 1, (parts - len(f) - 1).tolist()
    gains[len(f) - aside :] = np.inf
    by_priority = np.lexsort((-gains, f))
    rank, merge_at = np.argsort(by_priority).tolist(), by_priority.tolist()
    order, waiting = [], [rank[count - 2]]
    while waiting:
        merge = merge_at[heapq.heappop(waiting)]
        order.append(merge)
        for child in children[merge]:
            if child >= 0:
                heapq.heappush(waiting, rank[child])
    return np.array(order)
