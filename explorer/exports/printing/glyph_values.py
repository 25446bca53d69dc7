"""Reading what a Bokeh figure shows, for translation to matplotlib or HoloViews."""

from typing import Any

import numpy as np
from bokeh import models

from explorer.data.arrays import Array
from explorer.plots.labels import SCREEN_ONLY

TEXT_ALIGNMENTS = {"center": "center", "center_right": "right", "center_left": "left"}


def as_bokeh(panel: Any) -> Any:
    """The Bokeh figure of a picture's panel, which may be a HoloViews chart."""
    if isinstance(panel, models.Plot):
        return panel
    import holoviews as hv  # slow to import, and not needed for every picture

    return hv.render(panel, backend="bokeh")


def fixed_ticks(axis: Any, range_: Any) -> dict[float, str] | None:
    """The label at each tick, or None if the axis chooses its own ticks."""
    if isinstance(range_, models.FactorRange):
        return {slot + 0.5: str(factor) for slot, factor in enumerate(range_.factors)}
    if not isinstance(axis.ticker, models.FixedTicker):
        return None
    labels = {
        float(tick): getattr(label, "text", label)
        for tick, label in axis.major_label_overrides.items()
    }
    return {tick: labels.get(tick, f"{tick:,.4g}") for tick in axis.ticker.ticks}


class Glyphs:
    """A renderer's properties, with one value for each row that it shows."""

    def __init__(self, renderer: Any, plot: Any) -> None:
        self.glyph, self._data = renderer.glyph, renderer.data_source.data
        self._properties = self.glyph.properties_with_values()
        self._factors = [
            *getattr(plot.x_range, "factors", ()),
            *getattr(plot.y_range, "factors", ()),
        ]
        rows = getattr(renderer.view.filter, "indices", None)
        if rows is None:
            rows = range(max(map(len, self._data.values()), default=0))
        self._rows = list(rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, name: str) -> list[Any]:
        """A property's values. Where it has a colour `mapper`, they are the mapper's input."""
        spec = self._properties[name]
        if hasattr(spec, "field"):
            values = self.column(spec.field)
        else:
            values = [getattr(spec, "value", spec)] * len(self)
        transform = getattr(spec, "transform", None)
        if isinstance(transform, models.Dodge):
            return [value + transform.value for value in values]
        return values

    def has(self, field: str) -> bool:
        return field in self._data

    def column(self, field: str) -> list[Any]:
        column = self._data[field]
        return [column[row] for row in self._rows]

    def mapper(self, name: str) -> Any:
        """The colour scale of a property, or None."""
        transform = getattr(self._properties[name], "transform", None)
        return transform if isinstance(transform, models.ContinuousColorMapper) else None

    def numbers(self, *names: str) -> Array:
        """One row for each property, with categories at the middle of their slots."""
        return np.array([[self._position(value) for value in self[name]] for name in names], float)

    def colours(self, name: str) -> list[str | None]:
        """A property's colours as text, also those that are packed into integers."""
        return [
            f"#{colour:08x}" if isinstance(colour, np.integer) else colour for colour in self[name]
        ]

    def boxes(self) -> Array:
        """The rows left, bottom, right and top, of quads or horizontal bars."""
        if isinstance(self.glyph, models.HBar):
            left, right, middle, height = self.numbers("left", "right", "y", "height")
            return np.array([left, middle - height / 2, right, middle + height / 2])
        return self.numbers("left", "bottom", "right", "top")

    def image(self) -> tuple[Array, tuple[float, float, float, float]]:
        """The pixels from the bottom row up, and their left, bottom, right and top."""
        pixels = self["image"][0]
        if isinstance(self.glyph, models.ImageRGBA):
            pixels = np.ascontiguousarray(pixels).view(np.uint8).reshape(*pixels.shape, 4)
        x, y, width, height = self.numbers("x", "y", "dw", "dh")[:, 0]
        return pixels, (x, y, x + width, y + height)

    def _position(self, value: Any) -> Any:
        return self._factors.index(value) + 0.5 if isinstance(value, str) else value


def shown_glyphs(renderer: Any, plot: Any) -> Glyphs | None:
    """None for a renderer that is hidden or empty, or that only serves the pointer or the zoom."""
    if SCREEN_ONLY in renderer.tags:
        return None
    glyphs = Glyphs(renderer, plot)
    if not renderer.visible or not len(glyphs) or isinstance(renderer.glyph, models.VStrip):
        return None
    if isinstance(renderer.glyph, models.Scatter) and not any(glyphs["size"]):
        return None
    return glyphs


def depth_of(part: Any, position: int) -> int:
    """Where a renderer lies among the layers of its figure. Higher is further in front."""
    return {"underlay": -1, "annotation": 100}.get(part.level, position)
