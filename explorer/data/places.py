"""Where nodes are on the globe."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely import Geometry

from explorer.cached import cached
from explorer.data.arrays import Array, Floats

_EARTH_RADIUS_KM = 6371.0088


@dataclass(frozen=True)
class Place:
    """An outline or a point, in degrees of longitude and latitude, with a short map label."""

    name: str
    code: str
    shape: Geometry


@dataclass(frozen=True, eq=False)
class Places:
    """One place for each node, and the outlines without data that are drawn beneath them."""

    nodes: tuple[Place, ...]
    backdrop: tuple[Place, ...]

    @cached
    def has_outlines(self) -> bool:
        return bool((shapely.get_dimensions([place.shape for place in self.nodes]) == 2).all())

    @cached
    def neighbours(self) -> Array:
        """The pairs of places whose outlines touch."""
        shapes = [place.shape for place in self.nodes]
        pairs = shapely.STRtree(shapes).query(shapes, "intersects").T
        return pairs[pairs[:, 0] < pairs[:, 1]]

    def great_circle_distances(self) -> Floats:
        """Kilometres between the places' centres, which are taken in space, not in degrees.

        A shape with parts on both sides of the antimeridian so gets its centre among them.
        """
        parts, owner = shapely.get_parts([place.shape for place in self.nodes], return_index=True)
        lon, lat = np.radians(shapely.get_coordinates(shapely.centroid(parts)).T)
        weight = shapely.area(parts) * np.cos(lat) + 1e-30
        axes = (np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat))
        centres = np.column_stack([np.bincount(owner, weight * axis) for axis in axes])
        centres = centres / np.linalg.norm(centres, axis=1, keepdims=True)
        return 2 * _EARTH_RADIUS_KM * np.arcsin(np.minimum(cdist(centres, centres) / 2, 1))
