"""Areas and neighbours for places that are only points."""

import numpy as np
import shapely

from explorer.data.arrays import Array

_NEAREST = 3
_REACH = 0.9  # of the distance to the third nearest point


def cells_around(points: Array) -> Array:
    """For each point the area nearest to it, as far as the points around it reach."""
    from scipy.spatial import KDTree  # slow to load

    known = np.isfinite(points[:, 0])
    spots = _jittered(points[known])
    spacing = KDTree(spots).query(spots, [_NEAREST + 1])[0].ravel()
    # A lone point far out, such as an island, must not claim all the sea around it.
    reach = _REACH * np.clip(spacing, np.median(spacing) / 2, np.quantile(spacing, 0.995))
    gap = np.quantile(reach, 0.95)
    discs = shapely.buffer(shapely.points(spots), reach + gap, quad_segs=3)
    land = shapely.union_all(discs).buffer(-gap, quad_segs=3)
    shapely.prepare(land)
    cells = shapely.get_parts(
        shapely.voronoi_polygons(shapely.multipoints(spots), extend_to=land, ordered=True)
    )
    at_the_edge = ~shapely.contains(land, cells)
    cells[at_the_edge] = shapely.intersection(cells[at_the_edge], land)
    areas = np.full(len(points), shapely.Polygon())
    areas[known] = cells
    return areas


def neighbouring_points(points: Array) -> Array:
    """The pairs of points whose cells would touch."""
    from scipy.spatial import Delaunay

    known = np.flatnonzero(np.isfinite(points[:, 0]))
    if len(known) < 4:
        return known[np.column_stack(np.triu_indices(len(known), 1))]
    triangles = Delaunay(_jittered(points[known])).simplices
    return known[triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)]


def _jittered(points: Array) -> Array:
    """Points moved very slightly, so that no two are at one spot and not all lie on one line."""
    jitter = 1e-5 * (np.ptp(points, axis=0).max() or 1)
    return points + jitter * np.random.default_rng(0).normal(size=points.shape)
