"""Bundled land outlines, to draw beneath points and around areas."""

import numpy as np
import shapely

from explorer.data.arrays import Array
from explorer.data.geography.places import Place
from explorer.plots.maps.projection import Projection, turned
from explorer.reading.places.atlas import TERRITORIES, outlines

LEAST_SPAN = 2.0  # degrees; on a smaller map the bundled coasts are too coarse
_REACH, _MARGIN = 0.6, 0.05  # of the points' span: what is projected, and what frames them
_NEAR = 0.1  # degrees
_COARSE = 5_000  # metres by which a bundled coast or border may be off
_OF_THE_US = ("US", *TERRITORIES)
_HALF_TURN = 179.999  # nearly, so that the two sides of the map never meet


def land_around(points: Array, projection: Projection) -> tuple[Place, ...]:
    """The countries around these points, in degrees, or none if the map is of a town or the sea."""
    if projection.us_parts:
        return projection.states()
    left, bottom, right, top = shapely.total_bounds(turned(points, -projection.meridian))
    span = max((right - left) * np.cos(np.radians((bottom + top) / 2)), top - bottom)
    if not span >= LEAST_SPAN:
        return ()
    countries = outlines("countries")
    if projection.is_to_scale:
        countries = (
            *(own for own in countries if own.code not in _OF_THE_US),
            *outlines("us-states"),
        )
    tree = shapely.STRtree([country.shape for country in countries])
    sample = points[:: 1 + len(points) // 200]
    on_land, _ = tree.query(sample, "dwithin", _NEAR)
    if 2 * len(set(on_land)) < len(sample):  # such coordinates may not be on the Earth at all
        return ()
    room = _REACH * span
    frame = shapely.box(
        max(left - 2 * room, -_HALF_TURN),
        bottom - room,
        min(right + 2 * room, _HALF_TURN),
        top + room,
    )
    # A long edge would be taken to go the short way round.
    [frame] = turned(np.array([shapely.segmentize(frame, 90)]), projection.meridian)
    near = [countries[at] for at in np.sort(tree.query(frame, "intersects"))]
    parts = _clipped(np.array([country.shape for country in near], object), frame)
    return tuple(
        country._replace(shape=part)
        for country, part in zip(near, parts, strict=True)
        if not part.is_empty
    )


def cropped(land: Array, points: Array) -> Array:
    """Cut projected land to an upright frame around the points."""
    left, bottom, right, top = shapely.total_bounds(points)
    room = _MARGIN * max(right - left, top - bottom)
    return _clipped(land, shapely.box(left - room, bottom - room, right + room, top + room))


def beside(land: Array, areas: Array) -> Array:
    """Fit projected land to more exact areas: no rim along their coast, and no gap inland."""
    coarse = shapely.simplify(areas, _COARSE / 4)
    near = shapely.union_all(shapely.buffer(coarse, _COARSE, quad_segs=1))
    land = shapely.buffer(shapely.make_valid(land), 0)
    touching = np.flatnonzero(shapely.intersects(land, near))
    whole = shapely.union_all(land[touching]).buffer(1)
    gap, land[touching] = (near & whole).buffer(0), shapely.buffer(land[touching] - near, 0)
    # What is left of each country grows back into the gap, and then further into narrow salients.
    for reach, within in ((2, whole), (6, whole.buffer(-2 * _COARSE))):
        for at in touching:
            strip = ((land[at].buffer(reach * _COARSE) & within).buffer(0) & gap).buffer(0)
            land[at], gap = (land[at] | strip).buffer(1), (gap - strip).buffer(0)
    return np.asarray(land)


def _clipped(shapes: Array, frame: shapely.Geometry) -> Array:
    """The areas within a frame, without the lines and points that only touch it."""
    return np.asarray(shapely.buffer(shapely.intersection(shapely.make_valid(shapes), frame), 0))
