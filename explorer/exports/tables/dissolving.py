"""Merging the outlines of each region into one shape."""

import numpy as np
import shapely
from shapely import Geometry

from explorer.data.arrays import Array
from explorer.data.geography.places import Places

_SLIVER = 0.03  # the mean width of a gap, as a share of the width of the region's typical place


def dissolved(places: Places, members: Array) -> Geometry:
    """The union of some places, without the slivers that lie between imprecise outlines.

    A hole stays if it is wide, as a lake is, if one outline has it, or if another place lies in it.
    """
    shapes = places.shapes[members[places.is_placed[members]]]
    if not places.has_outlines or len(shapes) == 0:
        return shapely.union_all(shapes)
    shapes = shapely.make_valid(shapes, method="structure", keep_collapsed=False)
    if len(shapes) == 1:
        return shapely.orient_polygons(shapes[0])
    union = shapely.union_all(shapes)
    holes = _holes(union)
    widths = 2 * shapely.area(holes) / shapely.length(holes)
    slivers = holes[widths < _SLIVER * np.sqrt(np.median(shapely.area(shapes)))]
    if len(slivers):
        others = np.delete(places.shapes, members)
        meant = shapely.STRtree([*_holes(shapes), *others])
        sliver, own = meant.query(slivers, "intersects")
        covered = shapely.area(
            shapely.intersection(slivers[sliver], shapely.make_valid(meant.geometries[own]))
        )
        is_meant = np.bincount(sliver, covered, len(slivers)) > shapely.area(slivers) / 2
        union = shapely.union_all([union, *slivers[~is_meant]])
    return shapely.orient_polygons(union)


def _holes(shapes: Geometry | Array) -> Array:
    rings = [ring for part in shapely.get_parts(shapes) for ring in part.interiors]
    return np.array([shapely.Polygon(ring) for ring in rings], object)
