"""Equal-area maps that need no tile server."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from pyproj import Proj

from explorer.data.arrays import Array, Floats


class _Part(NamedTuple):
    """A part of the US map: its bounds in degrees, its projection, and its place in metres."""

    bounds: tuple[float, float, float, float]
    projection: str
    scale: float = 1.0
    shift: tuple[float, float] = (0, 0)


_NATIONWIDE = 25  # degrees; a smaller part of the country would lie tilted on its map
_WIDEST_TO_SCALE = 60  # degrees; within that, distances are true to a few percent
_US_PARTS = (
    _Part((-126, 24, -66, 50), "lat_0=37.5 lon_0=-96 lat_1=29.5 lat_2=45.5"),
    _Part((-190, 51, -129, 72), "lat_0=62 lon_0=-154 lat_1=55 lat_2=65", 0.35, (-1.8e6, -1.02e6)),
    _Part((-161, 18, -154, 23), "lat_0=20.5 lon_0=-157 lat_1=8 lat_2=18", 1, (-0.8e6, -1.2e6)),
    _Part((-68, 17, -64, 19), "lat_0=18 lon_0=-66 lat_1=8 lat_2=18", 1, (2.1e6, -1.2e6)),
)


def project(shapes: Sequence[shapely.Geometry]) -> Array:
    """Shapes in degrees, as shapes in metres on an equal-area map.

    The United States get Albers's projection, with Alaska (at 35%), Hawaii and Puerto Rico inset.
    Other places get Lambert's azimuthal projection about their centre, or Equal Earth if they
    spread over the globe.
    """
    flat = np.array(shapes, dtype=object)
    known = ~shapely.is_empty(flat)
    flat[known] = _project_all(flat[known])
    return flat


def scale_note(shapes: Sequence[shapely.Geometry]) -> str | None:
    """What a scale bar must add on the map of these shapes, or None if no one scale holds."""
    lon, lat = shapely.get_coordinates(shapely.point_on_surface(shapes)).T
    if inside := _us_parts(lon, lat):
        return f"(Alaska is drawn at {_US_PARTS[1].scale:.0%})" if inside[1].any() else ""
    return "" if _local_centre(lon, lat) and np.ptp(lat) < _WIDEST_TO_SCALE else None


def _project_all(flat: Array) -> Array:
    lon, lat = shapely.get_coordinates(shapely.point_on_surface(flat)).T
    if inside := _us_parts(lon, lat):
        for part, chosen in zip(_US_PARTS, inside, strict=True):
            flat[chosen] = _projected(
                flat[chosen], f"aea {part.projection}", part.scale, part.shift
            )
        return flat
    centre = _local_centre(lon, lat)
    # Long edges, such as a cut along the antimeridian, must bend with the map.
    return _projected(shapely.segmentize(flat, 2), f"laea {centre}" if centre else "eqearth")


def _us_parts(lon: Floats, lat: Floats) -> list[Array]:
    """Which points lie in each part of the US map, if that map suits them."""
    west = np.where(lon > 170, lon - 360, lon)  # the Aleutians cross the antimeridian
    inside = [shapely.intersects_xy(shapely.box(*part.bounds), west, lat) for part in _US_PARTS]
    is_us = np.any(inside, axis=0).all() and inside[0].any() and np.ptp(west) > _NATIONWIDE
    return inside if is_us else []


def _local_centre(lon: Floats, lat: Floats) -> str:
    """The points' centre as PROJ takes it, or "" if they spread over the globe."""
    around = np.exp(1j * np.radians(lon)).mean()
    is_local = (
        np.abs(np.angle(np.exp(1j * np.radians(lon)) / around)).max() < 1.2 and np.ptp(lat) < 100
    )
    return f"lon_0={np.degrees(np.angle(around))} lat_0={lat.mean()}" if is_local else ""


def _projected(
    shapes: Array, projection: str, scale: float = 1.0, shift: tuple[float, float] = (0, 0)
) -> Array:
    forward = Proj(f"+proj={projection.replace(' ', ' +')} +ellps=GRS80")

    def move(points: Floats) -> Floats:
        return np.column_stack(forward(points[:, 0], points[:, 1])) * scale + shift

    return np.asarray(shapely.transform(shapes, move))
