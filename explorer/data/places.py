"""Where nodes are on the globe."""

from dataclasses import dataclass

from shapely import Geometry


@dataclass(frozen=True)
class Place:
    """An outline or a point, in degrees of longitude and latitude, with a short map label."""

    name: str
    code: str
    shape: Geometry


@dataclass(frozen=True)
class Places:
    """One place for each node, and the outlines without data that are drawn beneath them."""

    nodes: tuple[Place, ...]
    backdrop: tuple[Place, ...]
