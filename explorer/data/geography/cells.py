"""Areas for places that are only points."""

import numpy as np
import shapely

from explorer.data.arrays import Array
from explorer.data.geography.neighbours import jittered, spacing

_ARC = 5  # segments in a quarter circle
_REACH = 0.9  # of the distance to the third nearest point


def cells_around(points: Array, land: shapely.Geometry | None = None) -> Array:
    """For each point the area nearest to it, as far as the points around it reach, and the land."""
    known = np.isfinite(points[:, 0])
    spots = jittered(points[known])
    room = spacing(spots)
    has_land = land is not None and not land.is_empty
    # A lone point far out, such as an island, must not claim all the sea around it.
    reach = _REACH * np.clip(
        room, np.median(room) / 2, np.quantile(room, 0.995 if has_land else 0.9)
    )
    gap = np.quantile(reach, 0.95) * (3 if has_land else 1)
    discs = shapely.buffer(shapely.points(spots), reach + gap, quad_segs=_ARC)
    covered = shapely.union_all(discs).buffer(-gap, quad_segs=_ARC)
    if has_land:
        shapely.prepare(land)
        # The coasts are coarse, so a port may seem to lie at sea.
        at_sea = shapely.points(spots[~shapely.contains_xy(land, *spots.T)])
        ports = shapely.buffer(at_sea, np.median(reach), quad_segs=_ARC)
        covered = shapely.union_all([covered & land, *ports]).buffer(0)
    shapely.prepare(covered)
    cells = shapely.get_parts(
        shapely.voronoi_polygons(shapely.multipoints(spots), extend_to=covered, ordered=True)
    )
    at_the_edge = ~shapely.contains(covered, cells)
    cells[at_the_edge] = shapely.intersection(cells[at_the_edge], covered)
    areas = np.full(len(points), shapely.Polygon())
    areas[known] = cells
    return areas
