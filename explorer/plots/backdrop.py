"""Many lines as one image, by datashader."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from bokeh.core.property.descriptors import UnsetValueError
from bokeh.models import ColumnDataSource

from explorer.data.arrays import Array
from explorer.plots import palette

_MOST_PIXELS = 1_600


class Viewport(NamedTuple):
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    width: int
    height: int


FULL_VIEW = Viewport((-1, 1), (-1, 1), 600, 600)
Image = dict[str, list[Any]]  # the columns of an image and its place


def viewport_of(plot: Any) -> Viewport:
    """What a figure shows, as the browser last reported it; before that, the layout's square."""
    x_range, y_range = ((axis.start, axis.end) for axis in (plot.x_range, plot.y_range))
    try:
        width, height = plot.inner_width, plot.inner_height
    except UnsetValueError:
        width = height = 0
    if not (width and height and x_range[0] < x_range[1] and y_range[0] < y_range[1]):
        return FULL_VIEW
    return Viewport(x_range, y_range, min(width, _MOST_PIXELS), min(height, _MOST_PIXELS))


def on_zoom(plot: Any, action: Callable[[], object]) -> None:
    for axis in (plot.x_range, plot.y_range):
        for end in ("start", "end"):
            axis.on_change(end, lambda attr, old, new: action())


def add_backdrop(plot: Any, level: str = "image") -> Any:
    """Add an empty image beneath the glyphs, and return its source."""
    source = ColumnDataSource(no_image())
    plot.image_rgba("image", "x", "y", "dw", "dh", source=source, level=level)
    return source


def no_image() -> Image:
    return {key: [] for key in ("image", "x", "y", "dw", "dh")}


def shade_edges(
    points: Array,
    edges: Array,
    viewport: Viewport,
    colour: str = palette.NETWORK,
    opacity: tuple[int, int] = (0, 150),
    weights: Array | None = None,
) -> Image:
    """Columns for `add_backdrop`: the more edges cross a pixel, the more opaque it is."""
    import datashader  # slow to import, and not needed until a network is shown

    (left, right), (bottom, top), width, height = viewport
    ends = pd.DataFrame(points[edges].reshape(-1, 4), columns=["x0", "y0", "x1", "y1"])
    canvas = datashader.Canvas(width, height, viewport.x_range, viewport.y_range)
    ends["weight"] = (
        np.float32(1) if weights is None else (weights / np.median(weights)).astype(np.float32)
    )
    sums = canvas.line(ends, ["x0", "x1"], ["y0", "y1"], datashader.sum("weight"), axis=1)
    crossings = np.nan_to_num(sums.to_numpy())
    darkness = np.log1p(crossings) / np.log1p(max(crossings.max(), 4))
    image = np.empty((height, width, 4), np.uint8)
    image[..., :3] = tuple(bytes.fromhex(colour[1:]))
    image[..., 3] = np.where(crossings, np.interp(darkness, (0, 1), opacity), 0)
    return {
        "image": [image.view(np.uint32)[..., 0]],
        "x": [left],
        "y": [bottom],
        "dw": [right - left],
        "dh": [top - bottom],
    }
