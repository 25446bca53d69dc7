"""Equal-area maps that need no tile server."""

from typing import NamedTuple

import numpy as np
import shapely
from pyproj import Proj

from explorer.data.arrays import Array, Floats
from explorer.data.geography.antimeridian import within_one_turn
from explorer.data.geography.places import Place
from explorer.reading.places.atlas import outlines


class _Part(NamedTuple):
    """A part of the US map: its bounds in degrees, its projection, and its place in metres."""

    bounds: tuple[float, float, float, float]
    projection: str
    scale: float = 1.0
    shift: tuple[float, float] = (0, 0)


_NATIONWIDE = 25  # degrees; a smaller part of the country would lie tilted on its map
_NEAR_THE_US, _SHARE_IN_THE_US = 0.1, 0.9  # degrees, and a share of the places
_FURTHEST_TO_SCALE = 28  # degrees from the centre, within which distances are true to 3%
_FURTHEST_LOCAL = 50  # degrees from the centre; further out, north would be far from up
_WIDEST_CENTRED = 240  # degrees of longitude; a wider map is the usual one of the world
_US_PARTS = (
    _Part((-126, 24, -66, 50), "lat_0=37.5 lon_0=-96 lat_1=29.5 lat_2=45.5"),
    _Part((-190, 51, -129, 72), "lat_0=62 lon_0=-154 lat_1=55 lat_2=65", 0.35, (-1.8e6, -1.02e6)),
    _Part((-161, 18, -154, 23), "lat_0=20.5 lon_0=-157 lat_1=8 lat_2=18", 1, (-0.8e6, -1.2e6)),
    _Part((-68, 17, -64, 19), "lat_0=18 lon_0=-66 lat_1=8 lat_2=18", 1, (2.1e6, -1.2e6)),
)
_ALASKA = 1


class Scale(NamedTuple):
    """One scale holds, except as a `note` says within its `bounds`: left, bottom, right and top."""

    note: str = ""
    bounds: tuple[float, float, float, float] = (0, 0, 0, 0)

    def note_for(self, x: tuple[float, float], y: tuple[float, float]) -> str:
        """The note, if what it is about lies within these ranges."""
        left, bottom, right, top = self.bounds
        return self.note if x[0] < right and x[1] > left and y[0] < top and y[1] > bottom else ""


class Projection(NamedTuple):
    """`definition` is PROJ's, about the `meridian`. The US map has `us_parts` in place of both."""

    definition: str
    meridian: float = 0
    is_to_scale: bool = True
    us_parts: tuple[int, ...] = ()

    @classmethod
    def suiting(cls, shapes: Array) -> "Projection":
        """Choose for shapes in degrees.

        The United States get Albers's projection, with Alaska (at 35%), Hawaii and Puerto Rico
        inset. Other places get Lambert's azimuthal projection about their centre, or Equal Earth
        if they spread further.
        """
        lon, lat = _spots(shapes[~shapely.is_empty(shapes)])
        if _span_the_us(lon, lat):
            return cls("", us_parts=tuple(np.unique(_us_part_at(lon, lat)).tolist()))
        # The map is cut where the places leave the widest gap.
        around = np.sort(lon)
        gaps = np.diff(around, append=around[0] + 360)
        span, middle = 360 - gaps.max(), (lat.min() + lat.max()) / 2
        if span > _WIDEST_CENTRED:
            return cls("eqearth", is_to_scale=False)
        meridian = (around[gaps.argmax()] - span / 2 + 180) % 360 - 180
        east, north, centre = np.radians(lon - meridian), np.radians(lat), np.radians(middle)
        nearness = np.sin(north) * np.sin(centre) + np.cos(north) * np.cos(centre) * np.cos(east)
        reach = np.degrees(np.arccos(np.clip(nearness.min(), -1, 1)))
        definition = f"laea lat_0={middle}" if reach <= _FURTHEST_LOCAL else "eqearth"
        return cls(definition, float(meridian), bool(reach <= _FURTHEST_TO_SCALE))

    def project(self, shapes: Array) -> Array:
        """Shapes in degrees, as shapes in metres."""
        flat, known = shapes.copy(), np.flatnonzero(~shapely.is_empty(shapes))
        if not self.us_parts:
            # Long edges, such as a cut along the antimeridian, must bend with the map.
            bending = shapely.segmentize(turned(shapes[known], -self.meridian), 2)
            flat[known] = _projected(bending, self.definition)
            return flat
        parts = _us_part_at(*_spots(shapes[known]))
        for at, part in enumerate(_US_PARTS):
            own = known[parts == at]
            flat[own] = _projected(shapes[own], f"aea {part.projection}", part.scale, part.shift)
        return flat

    def scale(self, shapes: Array) -> Scale | None:
        """That of a map of these shapes in degrees, or None if no one scale holds."""
        if _ALASKA not in self.us_parts:
            return Scale() if self.is_to_scale else None
        shapes = shapes[~shapely.is_empty(shapes)]
        alaska = self.project(shapes[_us_part_at(*_spots(shapes)) == _ALASKA])
        note = f"(Alaska is drawn at {_US_PARTS[_ALASKA].scale:.0%})"
        return Scale(note, tuple(shapely.total_bounds(alaska).tolist()))

    def states(self) -> tuple[Place, ...]:
        """The states in those parts of the US map that have places."""
        states = outlines("us-states")
        parts = _us_part_at(*_spots(np.array([state.shape for state in states])))
        return tuple(own for own, part in zip(states, parts, strict=True) if part in self.us_parts)


FLAT = Projection("eqc R=6371000", is_to_scale=False)  # for a plane, whose unit is not known


def turned(shapes: Array, degrees: float) -> Array:
    """Shapes that are moved east by so much, and cut where they then cross the antimeridian."""
    moved = shapely.transform(shapes, lambda corners: corners + np.array([degrees, 0]))
    west, _, east, _ = shapely.bounds(moved).T
    for at in np.flatnonzero((west < -180) | (east > 180)):
        moved[at] = within_one_turn(moved[at])
    return np.asarray(moved)


def _spots(shapes: Array) -> Floats:
    return np.asarray(shapely.get_coordinates(shapely.point_on_surface(shapes)).T)


def _us_part_at(lon: Floats, lat: Floats) -> Array:
    """The part of the US map in which each point lies, or -1."""
    west = np.where(lon > 170, lon - 360, lon)  # the Aleutians cross the antimeridian
    inside = [shapely.intersects_xy(shapely.box(*part.bounds), west, lat) for part in _US_PARTS]
    return np.select(inside, list(range(len(inside))), -1)


def _span_the_us(lon: Floats, lat: Floats) -> bool:
    parts = _us_part_at(lon, lat)
    if parts.min() != 0 or np.ptp(lon) <= _NATIONWIDE:
        return False
    # Most Canadians live within the same bounds.
    sample = shapely.points(lon, lat)[:: 1 + len(lon) // 200]
    states = shapely.STRtree([state.shape for state in outlines("us-states")])
    near, _ = states.query(sample, "dwithin", _NEAR_THE_US)
    return len(set(near)) >= _SHARE_IN_THE_US * len(sample)


def _projected(
    shapes: Array, projection: str, scale: float = 1.0, shift: tuple[float, float] = (0, 0)
) -> Array:
    forward = Proj(f"+proj={projection.replace(' ', ' +')} +ellps=GRS80")

    def move(points: Floats) -> Floats:
        return np.column_stack(forward(points[:, 0], points[:, 1])) * scale + shift

    return np.asarray(shapely.transform(shapes, move))
