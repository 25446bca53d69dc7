"""A small tree whose edges play different parts, updated in place."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from bokeh.events import MouseMove, Tap
from bokeh.models import CDSView, ColumnDataSource, CustomJS, HoverTool, IndexFilter

from explorer.data.arrays import Array
from explorer.data.network import Network
from explorer.plots import palette
from explorer.plots.labels import add_labels, place_labels
from explorer.plots.legend import Key
from explorer.plots.style import canvas, fit_ranges_to

MOST_LAID_OUT = 100
_MOST_NAMED = 20
_MOST_DRAWN_LARGE = 40  # nodes
_MOST_ARROWS = 15  # of a highlighted part
# Colour, width and dashes, from the bottom layer to the top.
_PARTS = {
    "link": (palette.LINK, 1.5, ()),
    "tree": (palette.BEST, 3, ()),
    "path": (palette.NAVIGATION_HUB, 6, ()),
    "old": (palette.MUTED, 3, (2, 4)),
    "new": (palette.OPTIMUM, 6, ()),
    "mutation": (palette.RIVAL, 6, ()),
    "cycle": (palette.SELECTED, 5, (7, 4)),
}


_SPECKS = {"size": 1, "line_color": None, "fill_alpha": 0.4}  # the nodes of a large tree
_NEAREST_LINK = """
const { x0, y0, x1, y1 } = links.data, { x, y } = cb_obj
let nearest = [], least = 0.09
for (let at = 0; at < x0.length; at++) {
  const dx = x1[at] - x0[at], dy = y1[at] - y0[at]
  const along = ((x - x0[at]) * dx + (y - y0[at]) * dy) / (dx * dx + dy * dy)
  const share = Math.min(Math.max(along, 0), 1)
  const gap = Math.hypot(x - x0[at] - share * dx, y - y0[at] - share * dy)
  if (gap < least) [nearest, least] = [[at], gap]
}
pointed.indices = nearest
if (cb_obj.event_name == "tap") links.selected.indices = nearest
"""


def edge_keys(**words: str) -> list[Key]:
    return [Key("line", _PARTS[part][0], text, *_PARTS[part][1:]) for part, text in words.items()]


class EdgeFigure:
    """`pixels` is about how large it is shown. With `arrows`, an edge points at the parent."""

    def __init__(self, pixels: int, arrows: bool) -> None:
        self._pixels = pixels
        self.plot = plot = canvas(0.22)
        self._edges = {part: ColumnDataSource(_segments(np.empty((0, 2, 2)))) for part in _PARTS}
        self._lines = {}
        for part, (colour, width, dashes) in _PARTS.items():
            source = self._edges[part]
            self._lines[part] = plot.segment(
                "x0",
                "y0",
                "x1",
                "y1",
                source=source,
                color=colour,
                line_width=width,
                line_dash={"value": list(dashes)},
            )
            if arrows and part not in ("link", "old"):
                plot.scatter(
                    "tip_x",
                    "tip_y",
                    source=source,
                    marker="triangle",
                    size="tip",
                    angle="angle",
                    color=colour,
                )
        self._nodes = ColumnDataSource({"x": [], "y": [], "name": []})
        self._dots = plot.scatter(
            "x", "y", source=self._nodes, size=11, fill_color=palette.INK, line_color="white"
        )
        self._rings = ColumnDataSource({"x": [], "y": [], "marker": [], "colour": []})
        plot.scatter(
            "x",
            "y",
            source=self._rings,
            marker="marker",
            size=22,
            fill_color=None,
            line_color="colour",
            line_width=3,
        )
        self._labels = add_labels(plot)
        self._targets = ColumnDataSource(_segments(np.empty((0, 2, 2))))
        plot.add_tools(HoverTool(renderers=[self._dots], tooltips="@name", limit=1, visible=False))
        fit_ranges_to(plot, self._dots)
        self._points: Array | None = None
        self._links: Array = np.empty((0, 2), int)

    def show(
        self, network: Network, points: Array, edges: Mapping[str, Collection[Any]],
        ringed: Sequence[int] = (), root: int | None = None,
    ) -> None:  # fmt: skip
        """Draw edges by their part: tree, path, old, new, mutation or cycle."""
        count = network.node_count
        is_small = count <= MOST_LAID_OUT
        if points is not self._points:
            self._points = points
            self._links = network.edges if is_small else np.empty((0, 2), int)
            self._nodes.data = {"x": points[:, 0], "y": points[:, 1], "name": list(network.names)}
            self._edges["link"].data = _segments(points[self._links])
            self._targets.data = _segments(points[self._links])
            if is_small:
                self._dots.glyph.size = 11 if count <= _MOST_DRAWN_LARGE else 7
            self._dots.glyph.update(
                **({"line_color": "white", "fill_alpha": 1} if is_small else _SPECKS)
            )
        for part in list(_PARTS)[1:]:
            pairs = np.array(list(edges.get(part, ())), int).reshape(-1, 2)
            if part == "tree":
                tip = 11 if count <= _MOST_DRAWN_LARGE else 0
            else:
                tip = 15 if len(pairs) <= _MOST_ARROWS else 0
            self._edges[part].data = _segments(points[pairs], tip)
            width = _PARTS[part][1] * (1 if count <= _MOST_DRAWN_LARGE else 0.6)
            # Hundreds of thick lines would merge into one patch of colour.
            crowding = min(1, (MOST_LAID_OUT / max(len(pairs), 1)) ** 0.5)
            self._lines[part].glyph.update(
                line_width=max(width * crowding, 0.5 if part == "tree" else 1.2),
                line_alpha=max(crowding, 0.6),
            )
        marks = [(node, "circle", palette.SELECTED) for node in ringed]
        if root is not None:
            marks.append((root, "square", palette.DEGREE_HUB))
        at = [node for node, _, _ in marks]
        self._rings.data = {
            "x": points[at, 0],
            "y": points[at, 1],
            "marker": [m[1] for m in marks],
            "colour": [m[2] for m in marks],
        }
        moved: list[int] = []  # the ends of the first edge of each part that changes
        for part in ("new", "mutation", "old"):
            moved.extend(next(iter(edges.get(part, ())), ()))
        if count <= _MOST_NAMED:
            named = list(range(count))
        else:
            named = list(dict.fromkeys([*ringed, *moved, *at]))
        self._labels.data = place_labels(
            points[named], [network.names[n] for n in named], self._pixels / 2
        )

    def on_tap(self, action: Callable[[int, int], object]) -> None:
        """Call `action` with the two ends of the link that is nearest to a click."""
        pointed = IndexFilter(indices=[], syncable=False)
        glow = self.plot.segment(
            "x0", "y0", "x1", "y1", source=self._targets, view=CDSView(filter=pointed),
            line_width=18, line_color=palette.SPREAD, line_alpha=0.35,
        )  # fmt: skip
        glow.selection_glyph = glow.nonselection_glyph = None
        nearest = CustomJS(args={"links": self._targets, "pointed": pointed}, code=_NEAREST_LINK)
        self.plot.js_on_event(Tap, nearest)
        self.plot.js_on_event(MouseMove, nearest)

        def tapped(attr: str, old: list[int], new: list[int]) -> None:
            if new:
                self._targets.selected.indices = []
                action(*self._links[new[0] % len(self._links)].tolist())

        self._targets.selected.on_change("indices", tapped)


def _segments(ends: Array, tip: float = 0) -> dict[str, Array]:
    (x0, y0), (x1, y1) = ends.transpose(1, 2, 0).copy()
    return {
        "x0": x0, "y0": y0, "x1": x1, "y1": y1,
        "tip_x": 0.4 * x0 + 0.6 * x1, "tip_y": 0.4 * y0 + 0.6 * y1,
        "tip": np.full(len(x0), float(tip)),
        "angle": np.arctan2(y1 - y0, x1 - x0) - np.pi / 2,
    }  # fmt: skip
