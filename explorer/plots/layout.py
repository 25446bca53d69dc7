"""Where to draw the nodes of a tree: a radial start, relaxed by springs."""

import numpy as np
from numba import njit

from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.shape import Shape
from explorer.plots.repulsion import repulsion

_STIFFNESS = 2.5  # a spring's pull grows with this power of its length
_DAMPING = 0.3
_SOFTENING = 0.1
_THIN = 7  # times as long as wide
_FEWEST_TO_COIL = 30


def tree_layout(
    shape: Shape, like: Array | None = None, steps: int = 20, stiffness: float = _STIFFNESS
) -> Array:
    """Positions within the square from -1 to 1, one row a node. Root the tree at its centroid.

    With `like`, the positions of an earlier tree on the same nodes, branches keep their order and
    the picture its orientation.

    At rest, each edge's spring balances the push on the whole subtree below it. Steps move edges
    towards that balance, rather than nodes along their forces, so that a few of them settle a
    tree at every scale.
    """
    bearing = _bearings(shape, like)
    siblings = np.lexsort((bearing, shape.parent, shape.depth))
    edges = _radial_edges(shape.parent, shape.size, siblings)
    points = _from_edges(shape.parent, shape.preorder, edges)
    for step in range(steps):
        tension = _subtree_sums(shape.parent, shape.preorder, repulsion(points, _SOFTENING))
        strength = np.hypot(*tension.T)[:, None] + 1e-12
        rest = tension * strength ** (1 / stiffness - 1)
        edges += _DAMPING * min(1, 2 * (1 - step / steps)) * (rest - edges)
        points = _from_edges(shape.parent, shape.preorder, edges)
    return _fitted(_turned(_coiled(_turned(points, None)), like))


def _bearings(shape: Shape, like: Array | None) -> Floats:
    """An angle for each subtree, by which siblings are ordered around their parent."""
    if like is None:  # the golden angle spreads the large branches among the small
        rank = np.empty(len(shape.size))
        rank[np.lexsort((-shape.size, shape.parent))] = np.arange(len(rank))
        return rank * (np.sqrt(5) - 1) / 2 % 1
    centred = (like - like[shape.preorder[0]]).astype(float)
    sums = _subtree_sums(shape.parent, shape.preorder, centred) @ (1, 1j)
    sums[shape.preorder[0]] = 1
    return np.angle(sums * np.conj(sums[shape.parent]))


def _turned(points: Floats, like: Array | None) -> Floats:
    """Turn a picture to match the last one, or else to lie along the horizontal."""
    plane = (points - points.mean(axis=0)) @ (1, 1j)
    if like is None:
        turn = -np.angle((plane**2).sum()) / 2
    else:
        turn = np.angle(((like @ (1, 1j)) * np.conj(plane)).sum())
    plane *= np.exp(1j * turn)
    return np.column_stack([plane.real, plane.imag])


def _coiled(points: Floats) -> Floats:
    """Roll a long, thin picture into a spiral. A depth-first tree would else be one line."""
    along, across = (points - points.min(axis=0)).T
    if along.max() < _THIN * across.max() or len(points) < _FEWEST_TO_COIL:
        return points
    pitch = max(1.1 * across.max(), along.max() / 200)
    radius = np.sqrt(pitch**2 + pitch * along / np.pi)
    angle = 2 * np.pi * radius / pitch
    return (radius + across)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])


def _fitted(points: Floats) -> Array:
    low, high = points.min(axis=0), points.max(axis=0)
    return ((2 * points - low - high) / max((high - low).max(), 1e-12)).astype(np.float32)


@njit(cache=True, nogil=True)
def _radial_edges(parent: Nodes, size: Nodes, siblings: Array) -> Floats:
    """Give each subtree a wedge as wide as its size, and point its edge along the middle."""
    edges = np.zeros((len(parent), 2))
    width = np.full(len(parent), 2 * np.pi)
    free = np.full(len(parent), -np.pi)
    for node in siblings[1:]:
        above = parent[node]
        width[node] = width[above] * size[node] / (size[above] - 1)
        free[node] = free[above]
        free[above] += width[node]
        angle = free[node] + width[node] / 2
        length = (size[node] * np.sqrt(size[above])) ** (1 / _STIFFNESS)
        edges[node, 0], edges[node, 1] = length * np.cos(angle), length * np.sin(angle)
    return edges


@njit(cache=True, nogil=True)
def _from_edges(parent: Nodes, preorder: Nodes, edges: Floats) -> Floats:
    points = np.zeros_like(edges)
    for node in preorder[1:]:
        for axis in range(2):
            points[node, axis] = points[parent[node], axis] + edges[node, axis]
    return points


@njit(cache=True, nogil=True)
def _subtree_sums(parent: Nodes, preorder: Nodes, values: Floats) -> Floats:
    sums = values.copy()
    for node in preorder[:0:-1]:
        for axis in range(2):
            sums[parent[node], axis] += sums[node, axis]
    return sums
