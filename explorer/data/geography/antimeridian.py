"""Cutting shapes where they cross the 180th meridian."""

import numpy as np
import shapely
from shapely import Geometry
from shapely.affinity import translate


def within_one_turn(shape: Geometry) -> Geometry:
    """The same valid shape with all longitudes from −180 to 180, and no edge the long way round.

    >>> fiji = shapely.Polygon([(179, -17), (-179, -17), (-179, -16), (179, -16)])
    >>> sorted(part.bounds[::2] for part in within_one_turn(fiji).geoms)
    [(-180.0, -179.0), (179.0, 180.0)]
    """
    if shapely.get_dimensions(shape) < 2:
        return shapely.transform(shape, lambda at: at - (360, 0) * np.round(at[:, :1] / 360.000001))
    west, _, east, _ = shape.bounds
    if west < -180 or east > 180 or east - west > 180:
        shape = shapely.union_all(
            [
                _enclosed(p.exterior) ^ shapely.union_all([*map(_enclosed, p.interiors)])
                for p in _polygons(shape)
            ]
        )
    return _valid(shape)


def _valid(shape: Geometry) -> Geometry:
    """Its area alone: cutting leaves stray lines and points."""
    areas = shapely.MultiPolygon(_polygons(shape))
    return shapely.make_valid(areas, method="structure", keep_collapsed=False)


def _polygons(shape: Geometry) -> list[Geometry]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if part.geom_type == "Polygon" and not part.is_empty]


def _enclosed(ring: Geometry) -> Geometry:
    lon, lat = shapely.get_coordinates(ring).T
    steps = np.abs(np.diff(lon))
    # An edge across the whole map is taken as intended if the outline is valid with it.
    if not (np.isin(steps[steps > 180], 360).all() and ring.is_simple):
        lon = np.unwrap(lon, period=360)
    if abs(lon[-1] - lon[0]) > 180:  # it goes round a pole
        lon, lat = np.append(lon, lon[[-1, 0]]), np.append(lat, [np.copysign(90, lat.mean())] * 2)
    area = _valid(shapely.Polygon(np.column_stack([lon, lat])))
    world = shapely.box(-180, -90, 180, 90)
    return shapely.union_all([_valid(translate(area, turn) & world) for turn in (-360, 0, 360)])
