"""The root rule and the scale of f: the two things that the model itself leaves open.

log m is node terms minus a distance along an unrooted tree. Any root, with w rescaled, predicts
the same flows, but gives other regions.
"""

import numpy as np

from explorer.data.arrays import Floats, Nodes
from explorer.data.shape import Shape, shape_of, subtree_sums
from explorer.regions.model import Fit
from explorer.regions.regraft import hang_from


def apply_root_rule(fit: Fit) -> Fit:
    """Root where the places hang at the most nearly equal depth, keeping every m(a, b).

    A place's depth is log f at its lowest cluster; the root is the point on an inner edge where
    the variance of these is least. f is then scaled to a geometric mean of 1 over all pairs.
    """
    count = len(fit.w_out)
    depth_before = fit.log_f[fit.parent[:count]]
    parent, length = _unrooted(fit)
    if len(parent) > count + 1:
        parent, length = _root_at(parent, length, *_evenest_point(shape_of(parent), length, count))

    shape = shape_of(parent)
    log_f = np.zeros(len(parent))
    for node in shape.preorder[1:]:
        log_f[node] = log_f[parent[node]] + length[node]
    places = _places_below(shape, count)
    log_f -= (length * places * (places - 1)).sum() / (count * (count - 1))
    # What a place's own edge held, if anything, goes into its strengths.
    rescale = np.exp((depth_before - _own_edges(fit) - log_f[parent[:count]]) / 2)
    return Fit(parent, log_f, fit.w_out * rescale, fit.w_in * rescale, fit.decay)


def _own_edges(fit: Fit) -> Floats:
    """For a place that is one of the root's two parts, the length of the other's edge; else 0.

    That edge parts the place alone from all the rest, so it is no inner edge.
    """
    count = len(fit.w_out)
    own = np.zeros(count)
    parts = np.flatnonzero(fit.parent == fit.parent.argmin())
    if len(parts) == 2 and parts[0] < count <= parts[1]:
        own[parts[0]] = fit.log_f[parts[1]] - fit.log_f[fit.parent[parts[1]]]
    return own


def _unrooted(fit: Fit) -> tuple[Nodes, Floats]:
    """Parents and edge lengths, without a root that is only a point on an edge."""
    count, parent = len(fit.w_out), fit.parent.copy()
    root = int(parent.argmin())
    length = fit.log_f - fit.log_f[parent]
    length[:count] = length[root] = 0
    parts = np.flatnonzero(parent == root)
    if len(parts) > 2 or parts[1] < count:
        return parent, length
    other, top = parts
    parent[other], parent[top] = top, -1
    length[other] += length[top] if other >= count else 0
    length[top] = 0
    return np.delete(parent - (parent > root), root), np.delete(length, root)


def _places_below(shape: Shape, count: int) -> Floats:
    return subtree_sums(shape, 1.0 * (np.arange(len(shape.parent)) < count))


def _evenest_point(shape: Shape, length: Floats, count: int) -> tuple[int, float]:
    """The inner edge (by its lower node) and the height on it, where depths vary the least."""
    parent, places = shape.parent, _places_below(shape, count)
    inside, squares = np.zeros(len(parent)), np.zeros(len(parent))
    for node in shape.preorder[:0:-1]:  # distances to the places below each node
        inside[parent[node]] += inside[node] + places[node] * length[node]
        squares[parent[node]] += squares[node] + length[node] * (
            2 * inside[node] + places[node] * length[node]
        )
    total = inside.copy()
    for node in shape.preorder[1:]:  # and to all places
        step, above = length[node], parent[node]
        outside_less_inside = total[above] - 2 * (inside[node] + places[node] * step)
        total[node] = total[above] + step * (count - 2 * places[node])
        squares[node] = squares[above] + 2 * step * outside_less_inside + count * step**2

    # Going up an edge adds the height to the places below it, and takes it from the others.
    edges = count + np.flatnonzero(parent[count:] >= 0)
    mean, side = total[edges] / count, 2 * places[edges] / count - 1
    covariance = (2 * inside[edges] - total[edges]) / count - mean * side
    height = np.clip(-covariance / (1 - side**2), 0, length[edges])
    variance = squares[edges] / count - mean**2 + 2 * height * covariance
    best = (variance + height**2 * (1 - side**2)).argmin()
    return int(edges[best]), float(height[best])


def _root_at(parent: Nodes, length: Floats, node: int, height: float) -> tuple[Nodes, Floats]:
    """Put a new root on the edge above `node`, and turn the edges above it around."""
    root = len(parent)
    parent, length = np.append(parent, parent[node]), np.append(length, length[node] - height)
    parent[node], length[node] = root, height
    hang_from(parent, length, root)
    return parent, length
