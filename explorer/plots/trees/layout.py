"""Where to draw the nodes of a tree: a radial start, relaxed by springs."""

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.data.shape import Shape, subtree_sums, sums_from_root
from explorer.plots.trees.repulsion import repulsion
from explorer.stopping import checkpoint

_STIFFNESS = 2.5  # a spring's pull grows with this power of its length
_DAMPING = 0.3
_SOFTENING = 0.1
_THIN = 7  # times as long as wide
_FEWEST_TO_COIL = 30


def tree_layout(
    shape: Shape, like: Array | None = None, steps: int = 20, stiffness: float = _STIFFNESS
) -> Array:
    """Positions within the square from -1 to 1, one row a node. Root the tree at its centroid.

    With `like`, the positions of another tree on the same nodes, branches keep their order and
    the picture its orientation.

    At rest, each edge's spring balances the push on the whole subtree below it. Steps move edges
    towards that balance, rather than nodes along their forces, so that a few of them settle a
    tree at every scale.
    """
    earlier = None if like is None else like @ (1, 1j)  # a point is a complex number from here on
    edges = _radial_edges(shape, _sibling_angles(shape, earlier))
    for step in range(steps):
        checkpoint()
        tension = subtree_sums(shape, repulsion(sums_from_root(shape, edges), _SOFTENING))
        rest = tension * (np.abs(tension) + 1e-12) ** (1 / stiffness - 1)
        edges += _DAMPING * min(1, 2 * (1 - step / steps)) * (rest - edges)
    points = sums_from_root(shape, edges)
    return _scaled_to_square(_rotated(_coiled(_rotated(points, None)), earlier))


def _sibling_angles(shape: Shape, like: Array | None) -> Floats:
    """An angle for each subtree, by which siblings are ordered around their parent."""
    if like is None:  # the golden angle spreads the large branches among the small
        rank = np.empty(len(shape.size))
        rank[np.lexsort((-shape.size, shape.parent))] = np.arange(len(rank))
        return rank * (np.sqrt(5) - 1) / 2 % 1
    sums = subtree_sums(shape, like - like[shape.preorder[0]])
    sums[shape.preorder[0]] = 1
    return np.angle(sums * np.conj(sums[shape.parent]))


def _radial_edges(shape: Shape, angles: Floats) -> Array:
    """Give each subtree a wedge as wide as its size, and point its edge along the middle."""
    size, is_child = shape.size, shape.parent >= 0
    above = np.where(is_child, size[shape.parent], size + 1)
    width = 2 * np.pi * np.exp(sums_from_root(shape, np.log(size / (above - 1))))
    order = np.lexsort((angles, shape.parent))
    families, before = shape.parent[order], width[order].cumsum() - width[order]
    offset = np.empty(len(size))
    offset[order] = before - before[np.searchsorted(families, families)]
    angle = sums_from_root(shape, offset) + width / 2 - np.pi
    return is_child * (size * np.sqrt(above)) ** (1 / _STIFFNESS) * np.exp(1j * angle)


def _rotated(points: Array, like: Array | None) -> Array:
    """Rotate a layout to match another, or else to lie along the horizontal."""
    points = points - points.mean()
    if like is None:
        return points * np.exp(-0.5j * np.angle((points**2).sum()))
    return points * np.exp(1j * np.angle((like * np.conj(points)).sum()))


def _coiled(points: Array) -> Array:
    """Roll a long, thin picture into a spiral. Otherwise a depth-first tree is one line."""
    along, across = points.real - points.real.min(), points.imag - points.imag.min()
    if along.max() < _THIN * across.max() or len(points) < _FEWEST_TO_COIL:
        return points
    pitch = max(1.1 * across.max(), along.max() / 200)
    radius = np.sqrt(pitch**2 + pitch * along / np.pi)
    return (radius + across) * np.exp(2j * np.pi * radius / pitch)


def _scaled_to_square(points: Array) -> Array:
    rows = np.column_stack([points.real, points.imag])
    low, high = rows.min(axis=0), rows.max(axis=0)
    return ((2 * rows - low - high) / max((high - low).max(), 1e-12)).astype(np.float32)
