"""Bundled land outlines, to draw beneath places that are only points."""

import numpy as np
import shapely

from explorer.data.arrays import Array
from explorer.data.geography.places import Place
from explorer.plots.maps.projection import Projection, turned
from explorer.reading.places.atlas import outlines

_LEAST_SPAN = 2.0  # degrees; on a smaller map the bundled coasts are too coarse
_REACH, _MARGIN = 0.3, 0.05  # of the points' span: what is projected, and what is then kept
_NEAR = 0.1  # degrees
_HALF_TURN = 179.999  # nearly, so that the two sides of the map never meet


def land_around(points: Array, projection: Projection) -> tuple[Place, ...]:
    """The countries around these points, in degrees, or none if the map is of a town or the sea."""
    if projection.us_parts:
        return projection.states()
    left, bottom, right, top = shapely.total_bounds(turned(points, -projection.meridian))
    span = max((right - left) * np.cos(np.radians((bottom + top) / 2)), top - bottom)
    if not span >= _LEAST_SPAN:
        return ()
    countries = outlines("countries")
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


def _clipped(shapes: Array, frame: shapely.Geometry) -> Array:
    """The areas within a frame, without the lines and points that only touch it."""
    return np.asarray(shapely.buffer(shapely.intersection(shapely.make_valid(shapes), frame), 0))
