"""A small still map of a data set, by which one sees whether its places are right."""

import numpy as np
import shapely

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.plots.maps.land import land_around
from explorer.plots.maps.projection import Projection

_WIDTH, _HEIGHT, _MARGIN = 680, 340, 10
_LARGEST_FLOWS = 30


def thumbnail(dataset: Dataset) -> str:
    """SVG of the places and the largest flows, or "" without places. A page's style colours it."""
    places = dataset.places
    if places is None or not places.is_placed.any():
        return ""
    beneath, count = places.outlines_beneath, len(places.nodes)
    projection = Projection.suiting(np.append(places.shapes, [place.shape for place in beneath]))
    if not (places.has_outlines or beneath):
        beneath = land_around(places.shapes[places.is_placed], projection)
    flat = projection.project(np.append(places.shapes, [place.shape for place in beneath]))
    main = _largest_parts(flat[:count])
    left, bottom, right, top = shapely.total_bounds(main)
    unit = max((right - left) / _WIDTH, (top - bottom) / _HEIGHT, 1e-3)
    middle = np.array([left + right, bottom + top]) / 2

    def on_page(points: Array) -> Array:
        return np.asarray((points - middle) / (unit, -unit))

    flat = shapely.transform(flat, on_page)
    centres = on_page(shapely.bounds(shapely.centroid(main))[:, :2])
    paths = [f'<path class="land" d="{_rings(flat[count:])}"/>']
    if places.has_outlines:
        paths.append(f'<path class="areas" d="{_rings(flat[:count])}"/>')
    else:
        dots = np.unique(centres[places.is_placed].round(), axis=0)
        size, spots = np.clip(150 / len(dots) ** 0.5, 3, 12), np.repeat(dots[:, None], 2, axis=1)
        paths.append(f'<path class="points" stroke-width="{size:.0f}" d="{_lines(spots)}"/>')
    pairs, sums = dataset.flows.pair_sums
    is_drawn = places.is_placed[pairs].all(axis=1)
    largest = pairs[is_drawn][np.argsort(-sums[is_drawn], kind="stable")[:_LARGEST_FLOWS]]
    paths.append(f'<path class="flows" d="{_lines(centres[largest])}"/>')
    width, height = _WIDTH + 2 * _MARGIN, _HEIGHT + 2 * _MARGIN
    return (
        f'<svg class="small-map" role="img" viewBox="{-width // 2} {-height // 2} {width} {height}"'
        f' aria-label="A map of the places and the largest flows">{"".join(paths)}</svg>'
    )


def _largest_parts(shapes: Array) -> Array:
    """Overseas territories must not widen the map."""
    parts, owner = shapely.get_parts(shapes, return_index=True)
    by_size = np.argsort(shapely.area(parts), kind="stable")
    largest = np.full(len(shapes), None)
    largest[owner[by_size]] = parts[by_size]
    return largest


def _rings(shapes: Array) -> str:
    rings = shapely.get_rings(shapely.get_parts(shapely.simplify(shapes, 0.8)))
    corners, ring = shapely.get_coordinates(rings[shapely.length(rings) > 3], return_index=True)
    return _lines(np.split(corners, np.flatnonzero(np.diff(ring)) + 1)) if len(ring) else ""


def _lines(lines: Array | list[Array]) -> str:
    numbers = (np.rint(line).astype(int).ravel().tolist() for line in lines)
    return "".join(f"M{' '.join(map(str, own))}" for own in numbers)
