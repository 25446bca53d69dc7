"""Where nodes are on the globe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from explorer.cached import cached
from explorer.data.arrays import Array, Floats
from explorer.data.geography.cells import cells_around
from explorer.data.geography.neighbours import nearby_points, touching_outlines
from explorer.data.geography.plane import Plane

_EARTH_RADIUS_KM = 6371.0088
# Among more, the areas are slow to make, and their rim matters little.
_POINTS_BY_THEIR_AREAS = range(8, 2_001)


class Place(NamedTuple):
    """An outline or a point, in degrees of longitude and latitude, with a short map label."""

    name: str
    code: str
    shape: Geometry


@dataclass(frozen=True, eq=False)
class Places:
    """The place of each node, and a `backdrop` of places without data that maps draw beneath.

    A node whose place is not known has an empty shape. `groups` has the columns that came with the
    places and in which they share values, such as a province, with a text for each node. Places
    in a `plane` are not on the globe, and their degrees only stand for their own coordinates.
    """

    nodes: tuple[Place, ...]
    backdrop: tuple[Place, ...]
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    plane: Plane | None = None

    @classmethod
    def of(
        cls, ids: Sequence[str], placed: Sequence[Place | None], unused: Sequence[Place]
    ) -> "Places":
        nodes = (
            place or Place(id_, id_, shapely.Point())
            for id_, place in zip(ids, placed, strict=True)
        )
        return cls(tuple(nodes), tuple(unused))

    def among(self, nodes: Array) -> "Places":
        groups = {title: tuple(own[node] for node in nodes) for title, own in self.groups.items()}
        groups = {title: labels for title, labels in groups.items() if any(labels)}
        return replace(self, nodes=tuple(self.nodes[node] for node in nodes), groups=groups)

    @property
    def units_a_kilometre(self) -> float:
        """What turns `kilometres` into the places' own unit."""
        return float(self.plane.span / np.radians(_EARTH_RADIUS_KM)) if self.plane else 1.0

    @cached
    def shapes(self) -> Array:
        return np.array([place.shape for place in self.nodes], object)

    @cached
    def is_placed(self) -> Array:
        return np.asarray(~shapely.is_empty(self.shapes))

    @cached
    def has_outlines(self) -> bool:
        return bool((shapely.get_dimensions(self.shapes[self.is_placed]) == 2).all())

    @cached
    def outlines_beneath(self) -> tuple[Place, ...]:
        return tuple(place for place in self.backdrop if shapely.get_dimensions(place.shape) == 2)

    @cached
    def neighbours(self) -> Array:
        """The pairs of places whose outlines touch, or whose points lie side by side."""
        if self.has_outlines:
            return touching_outlines(self.shapes)
        points = np.where(self.is_placed[:, None], _flattened(self.centres), np.nan)
        if self.is_placed.sum() in _POINTS_BY_THEIR_AREAS:
            return touching_outlines(cells_around(points))
        return nearby_points(points)

    @cached
    def centres(self) -> Floats:
        """The centre of each place's largest part, so that overseas territories do not shift it."""
        return centres_of(self.shapes, main_land=True)


def centres_of(shapes: Array, main_land: bool) -> Floats:
    """Return the shapes' centres as rows x, y and z on the unit sphere; zeros if empty."""
    parts, owner = shapely.get_parts(shapes, return_index=True)
    parts, owner = parts[~shapely.is_empty(parts)], owner[~shapely.is_empty(parts)]
    lon, lat = np.radians(shapely.get_coordinates(shapely.centroid(parts)).T)
    weight = shapely.area(parts) * np.cos(lat) + 1e-30
    if main_land:
        largest = np.zeros(len(shapes))
        np.maximum.at(largest, owner, weight)
        weight *= weight == largest[owner]
    axes = (np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat))
    return on_the_globe(np.array([np.bincount(owner, weight * axis, len(shapes)) for axis in axes]))


def _flattened(centres: Floats) -> Floats:
    """Project about the middle stereographically, which keeps each point's nearest neighbours."""
    axes = np.linalg.svd(centres.sum(axis=1)[None])[2]
    up, x, y = axes @ centres
    up *= np.sign(up.sum())
    return np.column_stack([x, y]) / np.maximum(1 + up, 1e-3)[:, None]


def on_the_globe(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=0)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def kilometres(centres: Floats, first: Array, second: Array) -> Floats:
    """Great-circle distances between centres, whose numbers are broadcast."""
    chord = np.sqrt(sum((axis[first] - axis[second]) ** 2 for axis in centres))
    return np.asarray(2 * _EARTH_RADIUS_KM * np.arcsin(np.minimum(chord / 2, 1)))
