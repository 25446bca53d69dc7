"""The root rule and the scale of f: the two things that the model itself leaves open.

log m is node terms minus a distance along an unrooted tree. Any root, with w rescaled, predicts
the same flows, but gives other regions.
"""

import numpy as np

from explorer.data.arrays import Floats, Nodes, row_blocks
from explorer.data.shape import Shape, shape_of, subtree_sums, sums_from_root
from explorer.regions.fitted.model import Fit
from explorer.regions.fitted.regraft import reroot_with_lengths


def apply_root_rule(fit: Fit, observed: Floats) -> Fit:
    """Root on the inner edge whose two sides have the highest modularity, keeping every m(a, b).

    On that edge, the root is the point from which the places' depths vary the least. A depth is
    log f at a place's lowest cluster. f is then scaled to a geometric mean of 1 over all pairs.
    In a spatial fit, `observed` must be divided by g, or nearness would decide the root.
    """
    count = len(fit.w_out)
    depth_before = fit.log_f[fit.parent[:count]]
    parent, length = _unrooted(fit)
    if len(parent) > count + 1:
        shape = shape_of(parent)
        edge = _most_modular_edge(shape, observed)
        parent, length = _root_at(
            parent, length, edge, _balanced_height(shape, length, edge, count)
        )

    shape = shape_of(parent)
    log_f = np.zeros(len(parent))
    for node in shape.preorder[1:]:
        log_f[node] = log_f[parent[node]] + length[node]
    places = _places_below(shape, count)
    log_f -= (length * places * (places - 1)).sum() / (count * (count - 1))
    # What a place's own edge held, if anything, goes into its strengths.
    rescale = np.exp((depth_before - _own_edges(fit) - log_f[parent[:count]]) / 2)
    return Fit(parent, log_f, fit.w_out * rescale, fit.w_in * rescale, fit.g_parameters)


def _own_edges(fit: Fit) -> Floats:
    """Return, for a place directly below a two-part root, its sibling's edge length; else 0.

    That edge separates only this place from the rest, so it is not an inner edge.
    """
    count = len(fit.w_out)
    own = np.zeros(count)
    parts = np.flatnonzero(fit.parent == fit.parent.argmin())
    if len(parts) == 2 and parts[0] < count <= parts[1]:
        own[parts[0]] = fit.log_f[parts[1]] - fit.log_f[fit.parent[parts[1]]]
    return own


def _unrooted(fit: Fit) -> tuple[Nodes, Floats]:
    """Return parents and edge lengths, after removing a root that has only two children."""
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
    return subtree_sums(shape, (np.arange(len(shape.parent)) < count).astype(float))


def _most_modular_edge(shape: Shape, observed: Floats) -> int:
    """The inner edge, by its lower node, that splits the places with the highest modularity."""
    count = len(observed)
    is_place = shape.preorder < count
    places, before = shape.preorder[is_place], np.append(0, is_place.cumsum())
    edges = count + np.flatnonzero(shape.parent[count:] >= 0)
    first, stop = before[shape.position[edges]], before[(shape.position + shape.size)[edges]]
    # In the tree's order a cluster is a block, whose sum follows from running sums at its corners.
    running, above = np.zeros((count + 1, count + 1)), np.zeros(count)
    for rows in row_blocks(observed):
        down = np.vstack([above, observed[np.ix_(places[rows], places)]]).cumsum(axis=0)[1:]
        running[1:, 1:][rows], above = down.cumsum(axis=1), down[-1]
    inside = running[stop, stop] - running[first, stop] - running[stop, first]
    inside += running[first, first]
    out, into = running[stop, -1] - running[first, -1], running[-1, stop] - running[-1, first]
    return int(edges[(inside - out * into / running[-1, -1]).argmax()])


def _balanced_height(shape: Shape, length: Floats, edge: int, count: int) -> float:
    """Find the point on the edge above a node where both sides have equal mean depth.

    Going up adds to the depths of one side what it takes from the other's, so their variance is
    least there.
    """
    parent, lengths = shape.parent.copy(), length.copy()
    reroot_with_lengths(parent, lengths, edge)
    depth = sums_from_root(shape_of(parent), np.where(parent < 0, 0, lengths))[:count]
    offset = shape.position[:count] - shape.position[edge]
    is_below = (offset >= 0) & (offset < shape.size[edge])
    return float(np.clip((depth[~is_below].mean() - depth[is_below].mean()) / 2, 0, length[edge]))


def _root_at(parent: Nodes, length: Floats, node: int, height: float) -> tuple[Nodes, Floats]:
    """Put a new root on the edge above `node`, and turn the edges above it around."""
    root = len(parent)
    parent, length = np.append(parent, parent[node]), np.append(length, length[node] - height)
    parent[node], length[node] = root, height
    reroot_with_lengths(parent, length, root)
    return parent, length
