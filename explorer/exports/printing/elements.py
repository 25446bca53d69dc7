"""The glyphs of a Bokeh figure as HoloViews elements.

A property that is the same in all rows becomes an option. One that varies becomes a value
dimension, which the option names.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import holoviews as hv
import numpy as np
from bokeh import models

from explorer.exports.printing.glyph_values import TEXT_ALIGNMENTS, Glyphs
from explorer.plots.labels import BAR_COLUMNS, IN_PRINT, name_bars

_TRANSPARENT = "#00000000"


class _Style:
    """The options of one element, and the columns that they and its tooltips refer to."""

    def __init__(self, glyphs: Glyphs, tooltips: Any) -> None:
        self._glyphs = glyphs
        self.columns: dict[str, Any] = {}
        self.options: dict[str, Any] = {}
        if tooltips:
            fields = re.findall(r"@(\w+)", str(tooltips))
            self.columns = {field: glyphs.column(field) for field in fields}
            self.options = {"tools": ["hover"], "hover_tooltips": tooltips}

    def set(self, option: str, values: Sequence[Any]) -> None:
        if len(set(values)) == 1:
            first = values[0]
            self.options[option] = first.item() if isinstance(first, np.generic) else first
        else:
            self.columns[option] = values
            self.options[option] = hv.dim(option)

    def copy(self, *names: str) -> None:
        for name in names:
            self.set(name, self._glyphs[name])

    def colour(self, option: str, name: str) -> None:
        if mapper := self._glyphs.mapper(name):
            self.columns["value"] = self._glyphs[name]
            self.options |= {option: hv.dim("value"), **_scale(mapper)}
        else:
            self.set(option, [colour or _TRANSPARENT for colour in self._glyphs.colours(name)])

    def stroke(self, option: str = "line_color") -> None:
        self.colour(option, "line_color")
        self.copy("line_alpha", "line_width")
        self.options["line_dash"] = list(self._glyphs["line_dash"][0]) or "solid"

    def fill(self) -> None:
        self.colour("color", "fill_color")
        self.copy("fill_alpha")

    def element(self, kind: Any, coordinates: dict[str, Any], key_count: int) -> Any:
        """An element whose first `key_count` coordinates are its key dimensions."""
        data = {name: np.asarray(values) for name, values in (coordinates | self.columns).items()}
        names = list(data)
        return kind(data, names[:key_count], names[key_count:]).opts(
            backend="bokeh", **self.options
        )


def to_element(glyphs: Glyphs, tooltips: Any) -> Any:
    """An element with the dimensions x and y, styled as the glyphs are."""
    return _BUILDERS[type(glyphs.glyph).__name__](glyphs, _Style(glyphs, tooltips))


def _scale(mapper: Any) -> dict[str, Any]:
    return {
        "cmap": list(mapper.palette),
        "clim": (mapper.low, mapper.high),
        "cnorm": "log" if isinstance(mapper, models.LogColorMapper) else "linear",
        "clipping_colors": {"NaN": mapper.nan_color},
    }


def _points(glyphs: Glyphs, style: _Style) -> Any:
    style.fill()
    style.stroke()
    style.copy("size", "marker")
    style.set("angle", np.degrees(glyphs["angle"]).tolist())
    x, y = glyphs.numbers("x", "y")
    return style.element(hv.Points, {"x": x, "y": y}, 2)


def _segments(glyphs: Glyphs, style: _Style) -> Any:
    style.stroke("color")
    x, y, x1, y1 = glyphs.numbers("x0", "y0", "x1", "y1")
    return style.element(hv.Segments, {"x": x, "y": y, "x1": x1, "y1": y1}, 4)


def _curve(glyphs: Glyphs, style: _Style) -> Any:
    style.stroke("color")
    x, y = glyphs.numbers("x", "y")
    return style.element(hv.Curve, {"x": x, "y": y}, 1)


def _area(glyphs: Glyphs, style: _Style) -> Any:
    style.fill()
    style.options["line_alpha"] = 0
    x, y, y2 = glyphs.numbers("x", "y1", "y2")
    return style.element(hv.Area, {"x": x, "y": y, "y2": y2}, 1)


def _rectangles(glyphs: Glyphs, style: _Style) -> Any:
    style.fill()
    style.stroke()
    x, y, x1, y1 = glyphs.boxes()
    return style.element(hv.Rectangles, {"x": x, "y": y, "x1": x1, "y1": y1}, 4)


def _polygons(glyphs: Glyphs, style: _Style) -> Any:
    style.fill()
    style.stroke()
    shapes = []
    for row, (xs, ys) in enumerate(zip(glyphs["xs"], glyphs["ys"], strict=True)):
        if np.isfinite(xs).any():
            values = {name: column[row] for name, column in style.columns.items()}
            shapes.append({"x": np.array(xs), "y": np.array(ys), **values})
    polygons = hv.Polygons(shapes, ["x", "y"], list(style.columns))
    return polygons.opts(backend="bokeh", **style.options)


def _labels(glyphs: Glyphs, style: _Style) -> Any:
    x, y, x_offset, y_offset = glyphs.numbers("x", "y", "x_offset", "y_offset")

    def shift(plot: Any, _element: Any) -> None:
        """HoloViews has no option for offsets in pixels, nor to show more names on zooming in."""
        source = plot.handles["source"]
        if len(source.data["x"]) == len(x):  # the caller may have sliced the element
            source.data.update(x_offset=x_offset, y_offset=y_offset)
            plot.handles["glyph"].update(x_offset="x_offset", y_offset="y_offset")
            if glyphs.has(IN_PRINT):
                source.data.update({name: glyphs.column(name) for name in BAR_COLUMNS})
                name_bars(plot.state, plot.handles["glyph_renderer"], len(x))

    style.colour("text_color", "text_color")
    style.copy("text_font_size", "background_fill_color", "background_fill_alpha")
    style.set("angle", np.degrees(glyphs["angle"]).tolist())
    style.options |= {"text_align": TEXT_ALIGNMENTS[glyphs["anchor"][0]], "hooks": [shift]}
    return style.element(hv.Labels, {"x": x, "y": y, "text": glyphs["text"]}, 2)


def _image(glyphs: Glyphs, _style: _Style) -> Any:
    pixels, bounds = glyphs.image()
    if isinstance(glyphs.glyph, models.ImageRGBA):
        return hv.RGB(pixels[::-1], bounds=bounds, vdims=list("RGBA"))
    image = hv.Image(pixels[::-1], vdims="value", bounds=bounds)
    return image.opts(backend="bokeh", **_scale(glyphs.glyph.color_mapper))


_BUILDERS: dict[str, Callable[[Glyphs, _Style], Any]] = {
    "Scatter": _points,
    "Segment": _segments,
    "Line": _curve,
    "VArea": _area,
    "Patches": _polygons,
    "Quad": _rectangles,
    "HBar": _rectangles,
    "Text": _labels,
    "Image": _image,
    "ImageRGBA": _image,
}
