"""The base map that regions are drawn on: outlines, points, or a network without places."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise
from threading import Lock
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.data.geography.cells import cells_around
from explorer.data.geography.neighbours import neighbouring_points
from explorer.data.geography.places import Place, Places
from explorer.data.shape import centred_shape
from explorer.plots.maps.bearings import states_of
from explorer.plots.maps.land import beside, cropped, land_around
from explorer.plots.maps.projection import FLAT, Projection, Scale
from explorer.plots.trees.layout import tree_layout
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import infer_regions
from explorer.regions.partitions.partition import Partition

# x and y of each line, with NaN between its parts. Bokeh would send each array in a message of
# its own, so they are lists.
Lines = tuple[list[list[float]], list[list[float]]]
_DETAIL = 1 / 1500  # of the map's width
_GAP = 1 / 10_000
MOST_LABELLED = 300
_MOST_DOTS = 400  # on land outlines; more are clearer as areas
_POINTS_AS_AREAS = range(8, 20_001)  # fewer give no shape, and more are a pixel each
_LANDSCAPE = 1.75  # the shape of the pane that a map must fit
_TOO_SMALL_TO_SEE = 0.0012
_MOST_IN_A_SMALL_MAP, _RASTER_SIDE = 1_000, 320  # areas, and pixels
_LINKS_A_NODE = 3
_MOST_LINKS = 3_000
_MAPS: WeakKeyDictionary[Places, "_Atlas"] = WeakKeyDictionary()


class Raster(NamedTuple):
    """Very many areas, for a small map: the place at each pixel or -1, and the image's bounds."""

    places: Array
    bounds: tuple[float, float, float, float]

    @classmethod
    def of(cls, shapes: Array) -> "Raster":
        left, bottom, right, top = shapely.total_bounds(shapes).tolist()
        step = max(right - left, top - bottom) / _RASTER_SIDE
        x, y = np.meshgrid(np.arange(left, right, step), np.arange(bottom, top, step))
        pixels = shapely.STRtree(shapely.points(x.ravel() + step / 2, y.ravel() + step / 2))
        places, (place, pixel) = np.full(x.shape, -1, np.int32), pixels.query(shapes, "contains")
        places.flat[pixel] = place
        return cls(places, (left, bottom, x.max() + step, y.max() + step))


@dataclass(frozen=True, eq=False)
class Basemap:
    """`points` has a row for each node; `outlines` has a line for each, or is None.

    `neighbours` has a row for each pair of nodes that lie side by side, and `borders` has rows x, y
    and pair, for the lines between their outlines. `clearance` is the distance from a node's
    label to its outline, as a share of the map's width, and `radii` has it in metres. The outlines
    are cells around `sites` if the places are only points. Without a `scale`, no one holds.

    The map is framed to hold the `backdrop`, while the `land` around it may run off its edges.
    `bearings` has rows x and y of the lines by which it is `divided_by` "state" or "country".
    """

    points: Array
    labels: tuple[str, ...]
    clearance: Array
    neighbours: Array
    outlines: Lines | None = None
    borders: Array = field(default_factory=lambda: np.empty((3, 0)))
    backdrop: Lines = ([], [])
    backdrop_names: tuple[str, ...] = ()
    links: Array = field(default_factory=lambda: np.empty((0, 2), int))
    radii: Array = field(default_factory=lambda: np.empty(0))
    sites: Array | None = None
    scale: Scale | None = None
    land: Lines = ([], [])
    bearings: Array = field(default_factory=lambda: np.empty((2, 0)))
    divided_by: str = ""
    make_raster: Callable[[], Raster] | None = None

    @property
    def raster(self) -> Raster | None:
        return self.make_raster() if self.make_raster else None

    @property
    def is_crowded(self) -> bool:
        """Whether its areas are too many, or their names too long, to label each."""
        return bool(self.outlines) and (len(self.points) > MOST_LABELLED or self.sites is not None)

    @property
    def specks(self) -> Array:
        """Among few areas, those that are too small to see without a dot."""
        is_small = (self.clearance < _TOO_SMALL_TO_SEE) & bool(self.outlines)
        return np.flatnonzero(is_small & (not self.is_crowded))


def basemap_for(hierarchy: Hierarchy) -> Basemap:
    places = hierarchy.dataset.places
    return map_of(places) if places else _network(hierarchy)


def basemap_of_regions(partition: Partition, detail: float = _DETAIL) -> Basemap:
    """Without places, nodes lie where a hierarchy puts them."""
    if partition.dataset.places:
        return map_of(partition.dataset.places, detail)
    return _network(partition.hierarchy or infer_regions(partition.dataset))


def basemap_of_data(dataset: Dataset) -> Basemap:
    """For as long as there is no hierarchy."""
    return (
        map_of(dataset.places) if dataset.places else _laid_out(dataset, _strongest_tree(dataset))
    )


def map_of(places: Places, detail: float = _DETAIL) -> Basemap:
    """Lines are true to `detail`, as a share of the map's width."""
    atlas = _MAPS.setdefault(places, _Atlas())
    with atlas.lock:
        atlas.at_detail = atlas.at_detail or cache(_drawn(places))
        return atlas.at_detail(detail)


@dataclass
class _Atlas:
    lock: Lock = field(default_factory=Lock)
    at_detail: Callable[[float], Basemap] | None = None


def _drawn(places: Places) -> Callable[[float], Basemap]:
    """Do all the work that the detail of the lines does not change."""
    count, beneath = len(places.nodes), places.outlines_beneath
    in_degrees = np.array([place.shape for place in (*places.nodes, *beneath)], object)
    projection = FLAT if places.plane else Projection.suiting(in_degrees)
    land = tuple[Place, ...]()
    if not places.has_outlines and not beneath:
        beneath = land = land_around(places.shapes[places.is_placed], projection)
        in_degrees = np.append(in_degrees, [place.shape for place in land])
    flat = projection.project(in_degrees)
    around = np.empty(0, object)
    if places.has_outlines:
        flat = _without_far_parts(flat, count)
        if not beneath and projection.is_to_scale and not projection.us_parts:
            countries = land_around(places.shapes[places.is_placed], projection)
            around = projection.project(np.array([own.shape for own in countries], object))
            around = beside(around, flat) if countries else around
    elif land and not projection.us_parts:
        around, flat[count:] = flat[count:].copy(), cropped(flat[count:], flat[:count])
    left, bottom, right, top = shapely.total_bounds(flat)
    width = max(right - left, top - bottom, 1.0)
    shapes = flat[:count]
    common: dict[str, Any] = {
        "labels": tuple(place.code for place in places.nodes),
        "backdrop_names": tuple(place.name for place in beneath),
        "scale": projection.scale(in_degrees),
    }

    def setting(detail: float) -> dict[str, Any]:
        backdrop = _lines(shapely.boundary(flat[count:]), width * detail)
        return {"backdrop": backdrop, "land": _lines(shapely.boundary(around), width * detail)}

    if not places.has_outlines:
        points, placed = _xy(shapely.centroid(shapes)), places.is_placed.sum()
        if placed not in _POINTS_AS_AREAS or (beneath and placed < _MOST_DOTS):
            near, none = neighbouring_points(points), np.zeros(count)
            common |= {"clearance": none, "radii": none, "neighbours": near}
            return lambda detail: Basemap(points, **common, **setting(detail))
        shapes = cells_around(points, shapely.union_all(shapely.make_valid(flat[count:])))
        common["sites"] = points

    shapes = shapely.make_valid(shapes, method="structure", keep_collapsed=False)
    # Bokeh leaves a hole unfilled only if its ring runs opposite to the outer ring.
    shapes = shapely.orient_polygons(np.where(shapely.is_empty(shapes), shapely.Polygon(), shapes))
    drawn = np.where(shapely.is_empty(shapes), None, shapes)
    circles = shapely.maximum_inscribed_circle(drawn, width * _DETAIL)
    points, centres = _xy(shapely.get_point(circles, 0)), shapely.centroid(shapes)
    edges = shapely.boundary(shapes)
    clearance = shapely.length(circles)
    centre_is_clear = shapely.contains(shapes, centres) & (
        shapely.distance(centres, edges) > 0.75 * clearance
    )
    points[centre_is_clear] = _xy(centres[centre_is_clear])
    pairs = shapely.STRtree(shapes).query(shapes, "dwithin", width * _GAP).T
    pairs = pairs[pairs[:, 0] < pairs[:, 1]]
    borders = _Borders(shapes, pairs, width * _GAP)
    common["divided_by"], states = states_of(places.shapes)
    if count > _MOST_IN_A_SMALL_MAP:
        common["make_raster"] = cache(partial(Raster.of, shapes))
    dividing = None
    if common["divided_by"] and not places.has_outlines:  # cells have no true borders
        coasts = shapely.union_all(shapely.make_valid(flat[count:])).boundary.buffer(width * _GAP)
        dividing = shapely.boundary(flat[count:]) - coasts

    def at_detail(detail: float) -> Basemap:
        outlines, shared = borders.simplified(width * detail)
        bearings = shared[states[pairs[:, 0]] != states[pairs[:, 1]]]
        if dividing is not None:
            bearings = shapely.simplify(dividing, width * detail)
        return Basemap(
            points,
            bearings=joined(_lines(bearings, 0))[:2],
            clearance=clearance / max(width, _LANDSCAPE * (top - bottom)),
            radii=clearance,
            outlines=_lines(outlines, 0),
            neighbours=pairs,
            borders=joined(_lines(shared, 0)),
            **common,
            **setting(detail),
        )

    return at_detail


class _Borders:
    """Published outlines seldom all meet exactly. There, a border is what lies near the other."""

    def __init__(self, shapes: Array, pairs: Array, gap: float) -> None:
        self._shapes, self._pairs, self._gap = shapes, pairs, gap
        self._is_drawn, is_loose = ~shapely.is_empty(shapes), np.zeros(len(shapes), bool)
        invalid = shapely.coverage_invalid_edges(shapes[self._is_drawn], gap)
        is_loose[self._is_drawn] = ~shapely.is_empty(invalid)
        self._are_loose, self._near = is_loose[pairs].any(axis=1), np.full(len(pairs), None)

    def simplified(self, tolerance: float) -> tuple[Array, Array]:
        """Each shape's outline and each pair's border, with fewer corners.

        An edge that two shapes share is simplified once, or slivers would open between them.
        """
        simple, are_loose = self._shapes.copy(), self._are_loose
        simple[self._is_drawn] = shapely.coverage_simplify(simple[self._is_drawn], tolerance)
        edges, shared = shapely.boundary(shapely.orient_polygons(simple)), self._near.copy()
        shared[~are_loose] = shapely.intersection(*edges[self._pairs[~are_loose].T])
        are_loose = are_loose | shapely.is_empty(shared)
        shared[are_loose] = shapely.simplify(self._near_each_other(are_loose), tolerance)
        return edges, shapely.line_merge(shared)

    def _near_each_other(self, is_wanted: Array) -> Array:
        is_new = is_wanted & shapely.is_missing(self._near)
        first, second = self._pairs[is_new].T
        others, at = np.unique(second, return_inverse=True)
        widened = shapely.buffer(self._shapes[others], self._gap, quad_segs=1)[at]
        edges = shapely.boundary(self._shapes[first])
        self._near[is_new] = shapely.line_merge(shapely.intersection(edges, widened))
        return np.asarray(self._near[is_wanted])


def _without_far_parts(shapes: Array, count: int) -> Array:
    """Leave out what lies far from the nodes' main parts, as Réunion does on a map of Europe."""
    parts, owner = shapely.get_parts(shapes, return_index=True)
    by_size = np.argsort(-shapely.area(parts))
    owners, largest = np.unique(owner[by_size], return_index=True)
    frame = shapely.box(*shapely.total_bounds(parts[by_size[largest[owners < count]]]))
    is_far = shapely.distance(parts, frame) > frame.length / 16
    near = shapes.copy()
    for place in np.unique(owner[is_far]):
        near[place] = shapely.MultiPolygon(parts[(owner == place) & ~is_far].tolist())
    return near


def _xy(points: Array) -> Array:
    """Coordinates, which are NaN for a node without a place."""
    return np.asarray(shapely.bounds(points))[:, :2].copy()


def _lines(geometries: Array, tolerance: float) -> Lines:
    parts, owner = shapely.get_parts(shapely.simplify(geometries, tolerance), return_index=True)
    corners, part = shapely.get_coordinates(parts, return_index=True)
    # NaN separates the parts of a geometry, and a geometry without parts becomes one NaN.
    owners, starts = owner[part], np.flatnonzero(np.diff(part, prepend=-1))
    further = starts[np.diff(owners[starts], prepend=-1) == 0]
    x, y = np.insert(corners.round(1), further, np.nan, axis=0).T.tolist()
    owners = np.insert(owners, further, owners[further])
    bounds = list(pairwise(np.searchsorted(owners, np.arange(len(geometries) + 1)).tolist()))
    xs, ys = ([axis[start:stop] or [np.nan] for start, stop in bounds] for axis in (x, y))
    return xs, ys


def joined(lines: Lines) -> Array:
    """Rows x, y and the number of the line, with NaN after each line."""
    points = [
        (x, y, at)
        for at, (xs, ys) in enumerate(zip(*lines, strict=True))
        for x, y in zip([*xs, np.nan], [*ys, np.nan], strict=True)
    ]
    return np.array(points).reshape(-1, 3).T


def _network(hierarchy: Hierarchy) -> Basemap:
    """Nodes sit where a spring layout of the hierarchy puts them, so every region lies together."""
    count = len(hierarchy.dataset.names)
    parent = np.full(2 * count - 1, -1, np.int32)
    parent[hierarchy.merges.parts] = count + np.arange(count - 1)[:, None]
    return _laid_out(hierarchy.dataset, parent)


def _strongest_tree(dataset: Dataset) -> Array:
    """The parents in a tree of the largest flows. One more node, the last, joins its parts."""
    count, (pairs, sums) = len(dataset.names), dataset.flows.pair_sums
    ranks = np.argsort(np.argsort(-sums, kind="stable")) + 1.0
    starts = np.append(pairs[:, 0], np.arange(count))
    ends = np.append(pairs[:, 1], np.full(count, count))
    costs = np.append(ranks, np.full(count, len(ranks) + 1))
    tree = minimum_spanning_tree(sparse.csr_array((costs, (starts, ends)), shape=(count + 1,) * 2))
    parent = breadth_first_order(tree, count, directed=False)[1]
    return np.asarray(np.maximum(parent, -1), np.int32)


def _laid_out(dataset: Dataset, parent: Array) -> Basemap:
    """The first nodes of a tree are those of the data."""
    count = len(dataset.names)
    points = tree_layout(centred_shape(parent), stiffness=12)[:count]

    pairs, sums = dataset.flows.pair_sums
    strongest = np.argsort(-sums, kind="stable")[: min(_LINKS_A_NODE * count, _MOST_LINKS)]
    near, none = neighbouring_points(points), np.zeros(count)
    return Basemap(points, dataset.names, none, near, links=pairs[strongest], radii=none)
