"""The map on which the trees of a network with places are drawn."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from bokeh.models import ColumnDataSource

from explorer.data.arrays import Array
from explorer.data.network import Network
from explorer.plots import palette
from explorer.plots.maps.basemap import Lines, map_of

_MOST_LINKS = 30_000
_LEAST_PLACED = 0.5
_MARGIN = 0.2  # of land around the nodes
_GROUNDS: WeakKeyDictionary[Network, "Ground"] = WeakKeyDictionary()


class Ground(NamedTuple):
    """Each node's point within the square from -1 to 1, the land, and the links to draw.

    The `unplaced` nodes lie among their neighbours.
    """

    points: Array
    land: Lines
    links: Array
    unplaced: int


def has_map(network: Network) -> bool:
    """Whether enough of its nodes have places."""
    return network.places is not None and network.places.is_placed.mean() >= _LEAST_PLACED


def ground_of(network: Network) -> Ground:
    plain = network.plain or network
    if plain not in _GROUNDS:
        _GROUNDS[plain] = _ground(plain)
    return _GROUNDS[plain]


def _ground(network: Network) -> Ground:
    assert network.places
    basemap = map_of(network.places)
    points, (xs, ys) = basemap.points if basemap.sites is None else basemap.sites, basemap.backdrop
    if basemap.outlines and basemap.sites is None:
        xs, ys = xs + basemap.outlines[0], ys + basemap.outlines[1]
    unplaced, points = int(np.isnan(points[:, 0]).sum()), _among_neighbours(network, points)
    low, high = points.min(axis=0), points.max(axis=0)
    middle, half = (low + high) / 2, max((high - low).max() / 2, 1.0)
    land: Lines = ([], [])
    frame = (high - low) / 2 / half + _MARGIN
    for line in zip(xs, ys, strict=True):
        # In print, land far from the nodes would shrink the tree.
        corners = np.clip((np.transpose(line) - middle) / half, -frame, frame).round(4)
        if (np.abs(corners) < frame.round(4)).all(axis=1).any() or _surrounds(corners):
            land[0].append(corners[:, 0].tolist())
            land[1].append(corners[:, 1].tolist())
    links = network.edges if network.edge_count <= _MOST_LINKS else network.edges[:0]
    return Ground(((points - middle) / half).astype(np.float32), land, links, unplaced)


def _surrounds(corners: Array) -> bool:
    return bool(((corners < 0).any(axis=0) & (corners > 0).any(axis=0)).all())


def _among_neighbours(network: Network, points: Array) -> Array:
    """Put each node without a place at the mean of those neighbours that have one by then."""
    is_known, points = ~np.isnan(points[:, 0]), np.nan_to_num(points)
    while len(waiting := np.flatnonzero(~is_known)):
        links = network.graph[waiting]
        counts = links @ is_known
        points[waiting] = links @ points / np.maximum(counts, 1)[:, None]
        is_known[waiting] = counts > 0
    return points


class GroundLayer:
    """The land and the network's links, beneath what is added to the plot later."""

    def __init__(self, plot: Any) -> None:
        self._ground: Ground | None = None
        self._land = ColumnDataSource({"xs": [], "ys": []})
        self._links = ColumnDataSource(_segments(np.empty((0, 2, 2))))
        plot.patches(
            "xs", "ys", source=self._land, color=palette.NO_DATA, line_color="white",
            level="image", name="Land",
        )  # fmt: skip
        self._lines = plot.segment(
            "x0", "y0", "x1", "y1", source=self._links, color=palette.EDGE, line_width=0.7,
            level="image", name="Links",
        )  # fmt: skip

    def show(self, ground: Ground | None) -> None:
        if ground is self._ground:
            return
        self._ground = ground
        ends = ground.points[ground.links] if ground else np.empty((0, 2, 2))
        self._land.data = dict(zip(("xs", "ys"), ground.land if ground else ([], []), strict=True))
        self._links.data = _segments(ends)
        self._lines.glyph.line_alpha = faintness(ends)


def faintness(ends: Array) -> float:
    """The opacity of links. Long ones, as of flights, would cover the map."""
    crossings = ((ends[:, 0] - ends[:, 1]) ** 2).sum()  # they grow with the square of the length
    return round(float(np.clip(80 / max(crossings, 1), 0.06, 0.7)), 2)


def _segments(ends: Array) -> dict[str, Any]:
    return dict(zip(("x0", "y0", "x1", "y1"), ends.reshape(-1, 4).T.copy(), strict=True))
