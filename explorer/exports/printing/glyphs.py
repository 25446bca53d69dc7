"""Drawing the glyphs of a Bokeh figure on matplotlib axes.

Bokeh exports only through a browser. Translating its few kinds of glyph here gives every picture
of the app an SVG and a PNG, without a second way of drawing each.
"""

from itertools import compress
from typing import Any

import numpy as np
from bokeh import models
from matplotlib import colors
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from explorer.data.arrays import Array
from explorer.exports.printing.glyph_values import TEXT_ALIGNMENTS, Glyphs, depth_of, shown_glyphs
from explorer.plots.labels import IN_PRINT

POINTS_PER_PIXEL = 0.75
_MOST_VECTOR_DOTS = 20_000  # more make a PDF of many megabytes
MARKERS = {"circle": "o", "square": "s", "diamond": "d", "triangle": "^"}


def dash_style(dashes: Any, width: float) -> Any:
    """Convert dashes from Bokeh's pixels to matplotlib's line widths."""
    return (0, [dash / width for dash in dashes]) if len(dashes) else "solid"


def colour_scale(mapper: Any) -> dict[str, Any]:
    """A Bokeh colour mapper as matplotlib's `cmap` and `norm`."""
    norm = colors.LogNorm if isinstance(mapper, models.LogColorMapper) else colors.Normalize
    return {
        "cmap": colors.ListedColormap(mapper.palette).with_extremes(bad=mapper.nan_color),
        "norm": norm(mapper.low, mapper.high, clip=True),
    }


def draw_renderer(axes: Axes, renderer: Any, plot: Any, position: int) -> None:
    if glyphs := shown_glyphs(renderer, plot):
        PAINTERS[type(renderer.glyph).__name__](axes, glyphs, depth_of(renderer, position))


def _rgba(glyphs: Glyphs, part: str) -> Array:
    """The colours of a part, which is "fill", "line" or "text"."""
    name = f"{part}_color"
    if mapper := glyphs.mapper(name):
        scale = colour_scale(mapper)
        rgba = scale["cmap"](scale["norm"](np.array(glyphs[name])))
    else:
        rgba = [colors.to_rgba(colour or "none") for colour in glyphs.colours(name)]
    rgba = np.array(rgba)
    rgba[:, 3] *= glyphs[f"{part}_alpha"]
    return rgba


def _stroke(glyphs: Glyphs) -> dict[str, Any]:
    widths = glyphs.numbers("line_width")[0]
    return {
        "edgecolors": _rgba(glyphs, "line"),
        "linewidths": widths * POINTS_PER_PIXEL,
        "linestyles": dash_style(glyphs["line_dash"][0], widths.max() or 1),
    }


def _scatter(axes: Axes, glyphs: Glyphs, order: int) -> None:
    x, y, size, angle = glyphs.numbers("x", "y", "size", "angle")
    areas = (size * POINTS_PER_PIXEL) ** 2
    drawn = axes.scatter(
        x, y, areas, facecolors=_rgba(glyphs, "fill"), zorder=order, **_stroke(glyphs)
    )
    drawn.set_rasterized(len(x) > _MOST_VECTOR_DOTS)
    shapes = list(zip(glyphs["marker"], angle.tolist(), strict=True))
    paths = {shape: _marker(*shape) for shape in set(shapes)}
    if len(paths) == 1:  # an SVG then defines the marker once
        drawn.set_paths(list(paths.values()))
    else:
        drawn.set_paths([paths[shape] for shape in shapes])


def _marker(name: str, angle: float) -> Path:
    style = MarkerStyle(MARKERS[name])
    shrink = 0.75 if name == "diamond" else 1
    return style.get_path().transformed(
        style.get_transform() + Affine2D().rotate(angle).scale(shrink)
    )


def _segments(axes: Axes, glyphs: Glyphs, order: int) -> None:
    ends = glyphs.numbers("x0", "y0", "x1", "y1").T.reshape(-1, 2, 2)
    axes.add_collection(LineCollection(list(ends), zorder=order, **_stroke(glyphs)))


def _line(axes: Axes, glyphs: Glyphs, order: int) -> None:
    glyph = glyphs.glyph
    axes.plot(
        *glyphs.numbers("x", "y"), color=glyph.line_color, alpha=glyph.line_alpha, zorder=order,
        linewidth=glyph.line_width * POINTS_PER_PIXEL,
        linestyle=dash_style(glyph.line_dash, glyph.line_width),
        solid_capstyle="round" if glyph.line_cap == "round" else None,
    )  # fmt: skip


def _band(axes: Axes, glyphs: Glyphs, order: int) -> None:
    colour = _rgba(glyphs, "fill")[0]
    axes.fill_between(*glyphs.numbers("x", "y1", "y2"), color=colour, linewidth=0, zorder=order)


def _patches(axes: Axes, glyphs: Glyphs, order: int) -> None:
    paths = []
    for xs, ys in zip(glyphs["xs"], glyphs["ys"], strict=True):
        corners = np.column_stack([xs, ys])
        gaps = np.isnan(corners[:, 0])
        codes = np.where(np.append(True, gaps[:-1]), Path.MOVETO, Path.LINETO)
        paths.append(Path(corners[~gaps], codes[~gaps]))
    fill, stroke = _rgba(glyphs, "fill"), _stroke(glyphs)
    if glyphs["line_color"][0] is None and (fill[:, 3] == 1).all():  # or seams would show
        stroke |= {"edgecolors": fill, "linewidths": 0.25}
    axes.add_collection(
        PathCollection(paths, facecolors=fill, zorder=order, transform=axes.transData, **stroke)
    )


def _boxes(axes: Axes, glyphs: Glyphs, order: int) -> None:
    left, bottom, right, top = glyphs.boxes()
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    axes.add_collection(
        PolyCollection(
            list(corners.transpose(2, 0, 1)),
            facecolors=_rgba(glyphs, "fill"),
            zorder=order,
            **_stroke(glyphs),
        )
    )


def _texts(axes: Axes, glyphs: Glyphs, order: int) -> None:
    places = glyphs.numbers("x", "y", "x_offset", "y_offset", "angle").T
    words = zip(glyphs["text"], _rgba(glyphs, "text"), places, strict=True)
    alignment, background = TEXT_ALIGNMENTS[glyphs["anchor"][0]], None
    if glyphs["background_fill_color"][0] is not None:
        background = {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 1.5}
    size = float(glyphs["text_font_size"][0].removesuffix("px")) * POINTS_PER_PIXEL * 0.92
    is_printed = glyphs.column(IN_PRINT) if glyphs.has(IN_PRINT) else [True] * len(glyphs)
    for text, colour, (x, y, dx, dy, angle) in compress(words, is_printed):
        if text and np.isfinite(x):
            axes.annotate(
                text, (x, y), (dx * POINTS_PER_PIXEL, -dy * POINTS_PER_PIXEL),
                textcoords="offset points",
                ha=alignment, va="center", rotation=np.degrees(angle),
                rotation_mode="anchor", color=colour, fontsize=size, bbox=background, zorder=order,
                parse_math=False,
            ).set_in_layout(False)  # fmt: skip


def _image(axes: Axes, glyphs: Glyphs, order: int) -> None:
    pixels, (left, bottom, right, top) = glyphs.image()
    options: dict[str, Any] = {}
    if isinstance(glyphs.glyph, models.Image):
        options = {"interpolation": "nearest", **colour_scale(glyphs.glyph.color_mapper)}
    axes.imshow(
        pixels, extent=(left, right, bottom, top), origin="lower", aspect=axes.get_aspect(),
        zorder=order, **options,
    )  # fmt: skip


PAINTERS = {
    "Scatter": _scatter,
    "Segment": _segments,
    "Line": _line,
    "VArea": _band,
    "Patches": _patches,
    "Quad": _boxes,
    "HBar": _boxes,
    "Text": _texts,
    "Image": _image,
    "ImageRGBA": _image,
}
