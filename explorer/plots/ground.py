"""What regions are drawn on: outlines, points on a map, or a network without places."""

from dataclasses import dataclass, field

import numpy as np
import shapely

from explorer.data.arrays import Array
from explorer.data.places import Places
from explorer.data.shape import centred_shape
from explorer.plots.layout import tree_layout
from explorer.plots.projection import project
from explorer.regions.hierarchy import Hierarchy

# x and y of each line, in parts that NaN sets apart. Bokeh would send each array in a message of
# its own, so they are lists.
Lines = tuple[list[list[float]], list[list[float]]]
_DETAIL = 1 / 1500  # of the map's width
_LANDSCAPE = 1.75  # the shape of the pane that a map must fit
_LINKS_A_NODE = 3
_MOST_LINKS = 3_000


@dataclass(frozen=True, eq=False)
class Ground:
    """`points` has a row for each node; `outlines` has a line for each, or is None.

    `borders` has rows x, y and pair, for the lines that pairs of `neighbours` share. `room` is how
    far a label at a node's point is from its outline, as a share of the map's width.
    """

    points: Array
    labels: tuple[str, ...]
    room: Array
    outlines: Lines | None = None
    neighbours: Array = field(default_factory=lambda: np.empty((0, 2), int))
    borders: Array = field(default_factory=lambda: np.empty((3, 0)))
    backdrop: Lines = ([], [])
    backdrop_names: tuple[str, ...] = ()
    links: Array = field(default_factory=lambda: np.empty((0, 2), int))


def ground_for(hierarchy: Hierarchy) -> Ground:
    places = hierarchy.dataset.places
    return _map(places) if places else _network(hierarchy)


def _map(places: Places) -> Ground:
    count, beneath = len(places.nodes), places.outlines_beneath
    flat = project([place.shape for place in (*places.nodes, *beneath)])
    flat = _without_far_parts(flat, count) if places.has_outlines else flat
    left, bottom, right, top = shapely.total_bounds(flat)
    width = max(right - left, top - bottom, 1.0)
    shapes = flat[:count]
    common = {
        "labels": tuple(place.code for place in places.nodes),
        "backdrop": _lines(shapely.boundary(flat[count:]), width),
        "backdrop_names": tuple(place.name for place in beneath),
    }
    if not places.has_outlines:
        return Ground(_xy(shapely.centroid(shapes)), room=np.zeros(count), **common)  # type: ignore[arg-type]

    shapes = shapely.make_valid(shapes, method="structure", keep_collapsed=False)
    # A hole is left unfilled only where it runs the other way round.
    shapes = shapely.orient_polygons(np.where(shapely.is_empty(shapes), shapely.Polygon(), shapes))
    drawn = np.where(shapely.is_empty(shapes), None, shapes)
    circles = shapely.maximum_inscribed_circle(drawn, width * _DETAIL)
    points, centres = _xy(shapely.get_point(circles, 0)), shapely.centroid(shapes)
    edges = shapely.boundary(shapes)
    room = shapely.length(circles)
    roomy = shapely.contains(shapes, centres) & (shapely.distance(centres, edges) > 0.75 * room)
    points[roomy] = _xy(centres[roomy])
    pairs = places.neighbours
    shared = shapely.line_merge(shapely.intersection(edges[pairs[:, 0]], edges[pairs[:, 1]]))
    return Ground(
        points,
        room=room / max(width, _LANDSCAPE * (top - bottom)),
        outlines=_lines(edges, width),
        neighbours=pairs,
        borders=_joined(_lines(shared, width)),
        **common,  # type: ignore[arg-type]
    )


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


def _lines(geometries: Array, width: float) -> Lines:
    gap = np.full((1, 2), np.nan)
    xs, ys = [], []
    for geometry in shapely.simplify(geometries, width * _DETAIL):
        parts = [
            piece
            for part in shapely.get_parts(geometry)
            for piece in (gap, shapely.get_coordinates(part))
        ]
        x, y = np.vstack(parts[1:] or [gap]).round(1).T.tolist()
        xs.append(x)
        ys.append(y)
    return xs, ys


def _joined(lines: Lines) -> Array:
    points = [
        (x, y, at)
        for at, (xs, ys) in enumerate(zip(*lines, strict=True))
        for x, y in zip([*xs, np.nan], [*ys, np.nan], strict=True)
    ]
    return np.array(points).reshape(-1, 3).T


def _network(hierarchy: Hierarchy) -> Ground:
    """Nodes sit where a spring layout of the hierarchy puts them, so every region lies together."""
    dataset, merges = hierarchy.dataset, hierarchy.merges
    count = len(dataset.names)
    parent = np.full(2 * count - 1, -1, np.int32)
    parent[merges.parts] = count + np.arange(count - 1)[:, None]
    points = tree_layout(centred_shape(parent), stiffness=12)[:count]

    pairs, sums = dataset.flows.pair_sums
    strongest = np.argsort(-sums, kind="stable")[: min(_LINKS_A_NODE * count, _MOST_LINKS)]
    return Ground(points, dataset.names, np.zeros(count), links=pairs[strongest])
