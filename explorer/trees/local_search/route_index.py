"""What edge exchange keeps of a tree with lengths or demand, and how a move changes that.

Indexing a whole tree anew would take most of the time of a sweep, so a move shifts one stretch of
the preorder instead.
"""

from typing import NamedTuple

import numpy as np

from explorer.compiling import inner
from explorer.data.arrays import Floats, Nodes
from explorer.data.shape import Shape
from explorer.data.trips import PairWeights


class Routes(NamedTuple):
    """`lengths` has one for each entry of `Limits.parents`, and `up` for each node's own edge.

    `ends` lists the ends of trips in preorder, and `before[p]` counts those before position p.
    """

    pairs: PairWeights
    lengths: Floats
    up: Floats
    ends: Nodes
    before: Nodes


@inner
def list_ends(routes: Routes, shape: Shape, first: int, stop: int) -> None:
    """Bring `position`, `ends` and `before` up to date with a stretch of the preorder."""
    listed = routes.before[first]
    for at in range(first, stop):
        node = shape.preorder[at]
        shape.position[node] = at
        if routes.pairs.end[node] >= 0:
            routes.ends[listed], listed = routes.pairs.end[node], listed + 1
        routes.before[at + 1] = listed


@inner
def move_subtree(
    routes: Routes, shape: Shape, top: int, inner: int, outer: int, length: float, spare: Nodes
) -> None:
    """Drop the edge above `top`, and hang its subtree by `inner` under `outer`. Depths go stale."""
    parent, preorder, position, size, _ = shape
    first, count = position[top], size[top]
    node = parent[top]
    while not position[node] <= position[outer] < position[node] + size[node]:
        size[node], node = size[node] - count, parent[node]
    meeting, node = node, np.int32(outer)
    while node != meeting:
        size[node], node = size[node] + count, parent[node]

    # From `inner` up, each node lists what it held but for the child, which is now its parent.
    parent[top], node, above = -1, np.int32(inner), np.int32(outer)
    listed, skipped = 0, position[inner]
    while node >= 0:
        low, high, taken = position[node], position[node] + size[node], listed
        for at in range(low, high - taken):
            spare[listed], listed = preorder[at if at < skipped else at + taken], listed + 1
        size[node], skipped = count - taken, low
        routes.up[node], length = length, routes.up[node]
        parent[node], above, node = above, node, parent[node]

    if position[outer] < first:
        start = low = position[outer] + 1
        high = first + count
        for at in range(first - 1, start - 1, -1):
            preorder[at + count] = preorder[at]
    else:
        low, high = first, position[outer] + 1
        start = high - count
        for at in range(first, start):
            preorder[at] = preorder[at + count]
    for at in range(count):
        preorder[start + at] = spare[at]
    list_ends(routes, shape, low, high)
