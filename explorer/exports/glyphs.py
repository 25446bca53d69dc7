"""Drawing the glyphs of a Bokeh figure on matplotlib axes.

Bokeh exports only through a browser. Translating its few kinds of glyph here gives every picture
of the app an SVG and a PNG, without a second way of drawing each.
"""

from typing import Any

import numpy as np
from bokeh import models
from matplotlib import colors
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from explorer.data.arrays import Array

POINTS_A_PIXEL = 0.75
MARKERS = {"circle": "o", "square": "s", "diamond": "d", "triangle": "^"}
_ANCHORS = {"center": "center", "center_right": "right", "center_left": "left"}


def dash_style(dashes: Any, width: float) -> Any:
    """matplotlib measures dashes in line widths."""
    return (0, [dash / width for dash in dashes]) if len(dashes) else "solid"


def colour_scale(mapper: Any) -> dict[str, Any]:
    return {
        "cmap": colors.ListedColormap(mapper.palette),
        "norm": colors.LogNorm(mapper.low, mapper.high, clip=True),
    }


class Glyphs:
    """A renderer's properties, with one value for each row that it shows."""

    def __init__(self, renderer: Any, plot: Any) -> None:
        self.glyph, self._data = renderer.glyph, renderer.data_source.data
        self._values = self.glyph.properties_with_values()
        self._factors = [
            f for axis in (plot.x_range, plot.y_range) for f in getattr(axis, "factors", ())
        ]
        rows = getattr(renderer.view.filter, "indices", None)
        self._rows = list(range(len(next(iter(self._data.values()), ()))) if rows is None else rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, name: str) -> list[Any]:
        spec = self._values[name]
        if hasattr(spec, "field"):
            column = self._data[spec.field]
            values = [column[row] for row in self._rows]
        else:
            values = [getattr(spec, "value", spec)] * len(self)
        transform = getattr(spec, "transform", None)
        if isinstance(transform, models.Dodge):
            return [value + transform.value for value in values]
        if isinstance(transform, models.LogColorMapper):
            scale = colour_scale(transform)
            return list(scale["cmap"](scale["norm"](np.array(values))))
        return values

    def numbers(self, *names: str) -> Array:
        """Coordinates, with categories at the middle of their slots."""
        return np.array(
            [
                [self._factors.index(v) + 0.5 if isinstance(v, str) else v for v in self[n]]
                for n in names
            ],
            float,
        )

    def colours(self, part: str) -> Array:
        given = [
            f"#{colour:08x}"
            if isinstance(colour, np.integer)
            else "none"
            if colour is None
            else colour
            for colour in self[f"{part}_color"]
        ]
        rgba = np.array([colors.to_rgba(colour) for colour in given])
        rgba[:, 3] *= self[f"{part}_alpha"]
        return rgba

    def stroke(self) -> dict[str, Any]:
        widths = self.numbers("line_width")[0]
        dashes = dash_style(self["line_dash"][0], widths.max() or 1)
        return {
            "edgecolors": self.colours("line"),
            "linewidths": widths * POINTS_A_PIXEL,
            "linestyles": dashes,
        }


def draw_renderer(axes: Any, renderer: Any, plot: Any, order: int) -> None:
    glyphs = Glyphs(renderer, plot)
    if renderer.visible and len(glyphs):
        _DRAW[type(renderer.glyph).__name__](
            axes, glyphs, {"underlay": -1, "annotation": 100}.get(renderer.level, order)
        )


def _scatter(axes: Any, glyphs: Glyphs, order: int) -> None:
    x, y, size, angle = glyphs.numbers("x", "y", "size", "angle")
    if size.any():
        drawn = axes.scatter(
            x,
            y,
            (size * POINTS_A_PIXEL) ** 2,
            facecolors=glyphs.colours("fill"),
            zorder=order,
            **glyphs.stroke(),
        )
        shapes = list(zip(glyphs["marker"], angle.tolist(), strict=True))
        paths = {shape: _marker(*shape) for shape in set(shapes)}
        known = np.flatnonzero(np.isfinite(x))
        drawn.set_paths(
            [paths[shapes[at]] for at in (range(len(x)) if len(paths) > 1 else known[:1])]
        )


def _marker(name: str, angle: float) -> Path:
    style = MarkerStyle(MARKERS[name])
    shrink = 0.75 if name == "diamond" else 1
    return style.get_path().transformed(
        style.get_transform() + Affine2D().rotate(angle).scale(shrink)
    )


def _segments(axes: Any, glyphs: Glyphs, order: int) -> None:
    ends = glyphs.numbers("x0", "y0", "x1", "y1").T.reshape(-1, 2, 2)
    axes.add_collection(LineCollection(list(ends), zorder=order, **glyphs.stroke()))


def _line(axes: Any, glyphs: Glyphs, order: int) -> None:
    glyph = glyphs.glyph
    axes.plot(
        *glyphs.numbers("x", "y"), color=glyph.line_color, alpha=glyph.line_alpha, zorder=order,
        linewidth=glyph.line_width * POINTS_A_PIXEL,
        linestyle=dash_style(glyph.line_dash, glyph.line_width),
    )  # fmt: skip


def _band(axes: Any, glyphs: Glyphs, order: int) -> None:
    colour = glyphs.colours("fill")[0]
    axes.fill_between(*glyphs.numbers("x", "y1", "y2"), color=colour, linewidth=0, zorder=order)


def _patches(axes: Any, glyphs: Glyphs, order: int) -> None:
    paths = []
    for xs, ys in zip(glyphs["xs"], glyphs["ys"], strict=True):
        corners = np.column_stack([xs, ys])
        gaps = np.isnan(corners[:, 0])
        codes = np.where(np.append(True, gaps[:-1]), Path.MOVETO, Path.LINETO)
        paths.append(Path(corners[~gaps], codes[~gaps]))
    fill = glyphs.colours("fill")
    axes.add_collection(
        PathCollection(
            paths, facecolors=fill, zorder=order, transform=axes.transData, **glyphs.stroke()
        )
    )


def _boxes(axes: Any, glyphs: Glyphs, order: int) -> None:
    if isinstance(glyphs.glyph, models.HBar):
        left, right, middle, height = glyphs.numbers("left", "right", "y", "height")
        bottom, top = middle - height / 2, middle + height / 2
    else:
        left, right, bottom, top = glyphs.numbers("left", "right", "bottom", "top")
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    axes.add_collection(
        PolyCollection(
            list(corners.transpose(2, 0, 1)),
            facecolors=glyphs.colours("fill"),
            zorder=order,
            **glyphs.stroke(),
        )
    )


def _texts(axes: Any, glyphs: Glyphs, order: int) -> None:
    places = glyphs.numbers("x", "y", "x_offset", "y_offset", "angle").T
    words = zip(glyphs["text"], glyphs.colours("text"), places, strict=True)
    has_plate = glyphs["background_fill_color"][0] is not None
    plate = {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 1.5} if has_plate else None
    size = float(glyphs["text_font_size"][0].removesuffix("px")) * POINTS_A_PIXEL * 0.92
    for text, colour, (x, y, dx, dy, angle) in words:
        if text and np.isfinite(x):
            axes.annotate(
                text, (x, y), (dx * POINTS_A_PIXEL, -dy * POINTS_A_PIXEL),
                textcoords="offset points",
                ha=_ANCHORS[glyphs["anchor"][0]], va="center", rotation=np.degrees(angle),
                rotation_mode="anchor", color=colour, fontsize=size, bbox=plate, zorder=order,
                parse_math=False,
            ).set_in_layout(False)  # fmt: skip


def _image(axes: Any, glyphs: Glyphs, order: int) -> None:
    image, (x, y, width, height) = glyphs["image"][0], glyphs.numbers("x", "y", "dw", "dh")[:, 0]
    place = {
        "extent": (x, x + width, y, y + height),
        "origin": "lower",
        "aspect": axes.get_aspect(),
    }
    if isinstance(glyphs.glyph, models.ImageRGBA):
        rgba = np.ascontiguousarray(image).view(np.uint8).reshape(*image.shape, 4)
        axes.imshow(rgba, zorder=order, **place)
    else:
        scale = colour_scale(glyphs.glyph.color_mapper)
        axes.imshow(image, interpolation="nearest", zorder=order, **scale, **place)


_DRAW = {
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
    "VStrip": lambda *_: None,  # only ever a target for the pointer
}
