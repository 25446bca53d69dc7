"""State or country lines, by which a reader finds their way among many small areas."""

import numpy as np
import shapely

from explorer.data.arrays import Array
from explorer.plots.maps.land import LEAST_SPAN
from explorer.reading.places.atlas import outlines

_SAMPLE = 2_000
_WELL_INSIDE = 0.1  # degrees; the bundled outlines can be wrong by nearly as much
_LEAST_PLACES = 3  # in a mean state; with fewer, most borders would be state lines


def states_of(shapes: Array) -> tuple[str, Array]:
    """What divides these shapes in degrees, "state", "country" or "", and the one that each is in.

    Lines are then drawn along the places' own borders, so that the two never differ.
    """
    known, found = ~shapely.is_empty(shapes), np.zeros(len(shapes), int)
    spots = shapely.point_on_surface(shapes[known])
    if np.ptp(shapely.get_coordinates(spots), axis=0).max() < LEAST_SPAN:
        return "", found
    sample = spots[:: 1 + len(spots) // _SAMPLE]
    for word, atlas in (("state", "us-states"), ("country", "countries")):
        units = np.array([unit.shape for unit in outlines(atlas)], object)
        unit, spot = shapely.STRtree(sample).query(units, "contains")
        if len(spot) < 0.8 * len(sample):
            continue
        units = units[[at for at in np.unique(unit) if _holds(units[at], sample[spot[unit == at]])]]
        if not 1 < len(units) <= len(spots) / _LEAST_PLACES:
            break
        unit, spot = shapely.STRtree(spots).query(units, "contains")
        own, astray = np.zeros(len(spots), int), np.setdiff1d(np.arange(len(spots)), spot)
        own[spot], own[astray] = unit, shapely.STRtree(units).nearest(spots[astray])
        found[known] = own
        return word, found
    return "", found


def _holds(unit: shapely.Geometry, spots: Array) -> bool:
    """Whether some lie well inside it. A town on the border may only seem to be across."""
    depth, edge = min(_WELL_INSIDE, np.sqrt(unit.area) / 8), unit.boundary
    return any(not shapely.dwithin(edge, spot, depth) for spot in spots)
