"""Which places lie side by side."""

import numpy as np
import shapely

from explorer.data.arrays import Array, Floats

_NEAREST = 3
_GAP = 1 / 1_000  # of a typical outline's width
_FURTHEST = 1.5  # times the sum of two points' spacings; further apart, they are on islands


def touching_outlines(shapes: Array) -> Array:
    """The pairs of outlines that touch. Published ones seldom meet exactly, so nearly will do."""
    areas = shapely.area(shapes)
    gap = _GAP * np.sqrt(np.median(areas[areas > 0])) if areas.any() else 0
    tree = shapely.STRtree(shapes)
    pairs = tree.query(shapely.box(*(shapely.bounds(shapes) + gap * np.array([-1, -1, 1, 1])).T)).T
    pairs = pairs[pairs[:, 0] < pairs[:, 1]]
    return pairs[shapely.dwithin(shapes[pairs[:, 0]], shapes[pairs[:, 1]], gap)]


def nearby_points(points: Array) -> Array:
    """`neighbouring_points`, without the pairs that lie far apart for their surroundings."""
    pairs = np.unique(np.sort(neighbouring_points(points)), axis=0)
    known = np.isfinite(points[:, 0])
    room = np.zeros(len(points))
    room[known] = spacing(jittered(points[known]))
    lengths = np.hypot(*(points[pairs[:, 0]] - points[pairs[:, 1]]).T)
    return np.asarray(pairs[lengths <= _FURTHEST * room[pairs].sum(axis=1)])


def spacing(points: Array) -> Floats:
    """Each point's distance to its third nearest, or to the furthest if there are fewer."""
    from scipy.spatial import KDTree  # slow to load

    return np.asarray(KDTree(points).query(points, [min(_NEAREST + 1, len(points))])[0].ravel())


def neighbouring_points(points: Array) -> Array:
    """The pairs of points whose cells would touch."""
    from scipy.spatial import Delaunay

    known = np.flatnonzero(np.isfinite(points[:, 0]))
    if len(known) < 4:
        return known[np.column_stack(np.triu_indices(len(known), 1))]
    triangles = Delaunay(jittered(points[known])).simplices
    return known[triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)]


def jittered(points: Array) -> Array:
    """Points moved very slightly, so that no two are at one spot and not all lie on one line."""
    jitter = 1e-5 * (np.ptp(points, axis=0).max() or 1)
    return points + jitter * np.random.default_rng(0).normal(size=points.shape)
