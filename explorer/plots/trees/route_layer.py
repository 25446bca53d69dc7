"""Routes drawn over a tree."""

from collections.abc import Mapping, Sequence
from typing import Any

from bokeh.models import ColumnDataSource

from explorer.data.arrays import Array
from explorer.plots import palette

# Colour, width and dashes. Widths differ so that routes which share an edge all stay in view.
ROUTE_STYLES = {
    "tree": (palette.NAVIGATION_HUB, 8, ()),
    "search": (palette.SELECTED, 3.5, ()),
    "shortest": (palette.INK, 2, (5, 4)),
}


class RouteLayer:
    def __init__(self, plot: Any) -> None:
        self._sources = {name: ColumnDataSource({"x": [], "y": []}) for name in ROUTE_STYLES}
        for name, (colour, width, dashes) in ROUTE_STYLES.items():
            plot.line(
                "x", "y", source=self._sources[name], color=colour, line_width=width,
                line_dash=list(dashes), line_join="round",
                line_cap="round" if width > 3 else "butt",
            )  # fmt: skip

    def show(self, points: Array, routes: Mapping[str, Sequence[int]]) -> None:
        for name, source in self._sources.items():
            x, y = points[list(routes.get(name, ()))].T
            source.data = {"x": x, "y": y}
