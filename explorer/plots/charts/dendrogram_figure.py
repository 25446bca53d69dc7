"""The dendrogram above the flow matrix, both in the tree's order."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from bokeh.models import (
    CDSView,
    ColumnDataSource,
    CustomJS,
    FixedTicker,
    HoverTool,
    LogColorMapper,
    Range1d,
    TapTool,
)
from bokeh.models.annotations import ColorBar, Span
from bokeh.plotting import figure

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.charts.level_scale import LevelScale
from explorer.plots.labels import hide_overlaps, shortened
from explorer.plots.style import FONT, plain_log_ticks, ring_hovered, style_chart
from explorer.regions.hierarchy import Hierarchy

_MOST_CELLS = 200  # along each side of the matrix; more places are summed in blocks
_FEWEST_BRANCHES, _MOST_BRANCHES = 120, 1_000  # below those, a cluster is drawn as one bar
_MOST_HOVERABLE = 20_000
_MOST_LABELS, _LONGEST_LABEL = 65, 12
_LABELS_OF_MORE, _MOST_TRIED = 40, 400
# Bokeh takes a drag that starts after a pause for a long press, which moves nothing.
_HELD = """
const { event_name, y } = cb_obj
if (event_name == "press") cut.isHeld = Math.abs(y - cut.location) < 0.04 * (up.end - up.start)
else if (cut.isHeld) cut.location = y
"""


class DendrogramFigure:
    """`on_cut` gets the level that the cut is dragged to. `hovered` is shared with the maps."""

    def __init__(self, on_cut: Callable[[float], object], hovered: Any) -> None:
        shared: dict[str, Any] = {
            "x_range": Range1d(start=0, end=1),
            "tools": "",
            "sizing_mode": "stretch_both",
            "min_border_left": 58,
            "min_border_right": 8,
        }
        self.dendrogram = tree = figure(
            y_range=Range1d(start=0, end=1), y_axis_label="level h", **shared
        )
        self.matrix = matrix = figure(
            y_range=Range1d(start=1, end=0),
            y_axis_label="origin",
            x_axis_label="destination",
            **shared,
        )
        for plot in (tree, matrix):
            style_chart(plot)
            plot.grid.visible = False
        tree.xaxis.visible = False
        tree.yaxis.ticker = self._level_ticker = FixedTicker(ticks=[])
        matrix.xaxis.ticker = matrix.yaxis.ticker = []

        self._branches = ColumnDataSource(
            {key: [] for key in ("x0", "y0", "x1", "y1", "colour", "width")}
        )
        tree.segment(
            "x0",
            "y0",
            "x1",
            "y1",
            source=self._branches,
            color="colour",
            line_width="width",
        )
        self._bars = ColumnDataSource(
            {key: [] for key in ("left", "right", "low", "high", "colour")}
        )
        tree.quad("left", "right", "high", "low", source=self._bars, color="colour", line_width=0)
        self._leaves = ColumnDataSource({key: [] for key in ("at", "to", "name", "foot")})
        self._labels = ColumnDataSource({"x": [], "y": [], "label": []})
        labels = tree.text(
            "x", "y", "label", source=self._labels, angle=np.pi / 2, anchor="center_right",
            y_offset=3, text_font={"value": FONT}, text_font_size="10px", text_color=palette.INK,
        )  # fmt: skip
        hide_overlaps(tree, labels, ("x", "y", "label"), is_upright=True)
        columns = [
            plot.vstrip("at", "to", source=self._leaves, color=None, line_width=0)
            for plot in (tree, matrix)
        ]
        for plot, column in zip((tree, matrix), columns, strict=True):
            plot.vstrip(
                "at",
                "to",
                source=self._leaves,
                view=CDSView(filter=hovered),
                color=palette.INK,
                alpha=0.2,
            )
            ring = ring_hovered(hovered)
            plot.add_tools(HoverTool(renderers=[column], tooltips="@name", callback=ring, limit=1))
        self._selected = ColumnDataSource({"from": [], "until": []})
        for plot in (tree, matrix):
            plot.vstrip(
                "from", "until", source=self._selected, color=palette.SELECTED, fill_alpha=0.15,
                line_alpha=0.4,
            )  # fmt: skip
        self._columns = columns
        self._scale, self._position = LevelScale(0, 1), 0.5
        self._cut = Span(
            location=0.5,
            dimension="width",
            editable=True,
            line_color=palette.SELECTED,
            line_width=4,
            line_alpha=0.8,
        )

        def dragged(attr: str, old: float, new: float) -> None:
            if new != self._position:  # otherwise `show` has moved it
                on_cut(self._scale.level(new))

        self._cut.on_change("location", dragged)
        tree.add_layout(self._cut)
        for event in ("press", "pressup"):
            held = CustomJS(args={"cut": self._cut, "up": tree.y_range}, code=_HELD)
            tree.js_on_event(event, held)

        self._ratios = colours = LogColorMapper(palette=palette.MATRIX, nan_color="#ffffff")
        self._cells = ColumnDataSource({"image": [], "side": []})
        cells = matrix.image("image", 0, 0, "side", "side", source=self._cells)
        cells.glyph.color_mapper = colours
        self._blocks = ColumnDataSource({"first": [], "stop": [], "width": []})
        matrix.quad(
            "first",
            "stop",
            "first",
            "stop",
            source=self._blocks,
            fill_color=None,
            line_color="#000000",  # on the pale matrix, in the dark theme too
            line_width="width",
        )
        self._ratio_scale = ColorBar(
            color_mapper=colours,
            height=8,
            padding=0,
            title="flow, over what the places’ sizes would suggest (white: none)",
            title_text_font_style="normal",
            title_text_color=palette.MUTED,
            major_label_text_color=palette.MUTED,
            background_fill_color=None,
        )
        matrix.add_layout(self._ratio_scale, "below")
        self._hierarchy: Hierarchy | None = None
        self._branch_count = 0
        self._drawn = self._ends = np.empty(0, int)

    def show(
        self,
        hierarchy: Hierarchy,
        labels: tuple[str, ...],
        regions: Array,
        colours: Sequence[str],
        level: float | None,
    ) -> None:
        """The tree is drawn down to about twice as many clusters as the cut leaves.

        A cut by rule has no `level`, and no line.
        """
        count = int(regions.max()) if level is None else hierarchy.count_at(level)
        wanted = _FEWEST_BRANCHES * (1 + 2 * count // _FEWEST_BRANCHES)
        branches = min(wanted, _MOST_BRANCHES, hierarchy.most_regions)
        if hierarchy is not self._hierarchy:
            self._draw_matrix(hierarchy)
        if hierarchy is not self._hierarchy or branches != self._branch_count:
            self._hierarchy, self._branch_count = hierarchy, branches
            self._draw_tree(hierarchy, labels, branches)
        merges, ordered = hierarchy.merges, regions[hierarchy.merges.order]
        runs = np.cumsum(np.diff(ordered, prepend=0) != 0)
        is_one_region = runs[merges.starts] == runs[merges.starts + merges.sizes - 1]
        # Packed as RGBA, thousands of colours are one array, and the browser parses none.
        packed = [int(f"{colour[1:]}ff", 16) for colour in (palette.EDGE, *colours[1:])]
        of_node = np.array(packed, np.uint32)[np.where(is_one_region, ordered[merges.starts], 0)]
        self._branches.data["colour"] = np.tile(of_node[self._drawn], 3)
        self._bars.data["colour"] = of_node[self._ends]
        edges = np.flatnonzero(np.diff(ordered, prepend=-1, append=-1))
        is_region = ordered[edges[:-1]] > 0
        self._blocks.data = {
            "first": edges[:-1][is_region],
            "stop": edges[1:][is_region],
            "width": np.full(is_region.sum(), np.clip(20 / is_region.sum(), 0.7, 2.5)),
        }
        self._cut.visible = level is not None
        if level is not None:
            self._position = float(self._scale.position(level))  # first, or it counts as a drag
            self._cut.location = self._position

    def select(self, places: Array) -> None:
        """Shade the leaves of some places."""
        assert self._hierarchy
        is_selected = np.isin(self._hierarchy.merges.order, places)
        edges = np.flatnonzero(np.diff(is_selected, prepend=False, append=False))
        self._selected.data = {"from": edges[::2], "until": edges[1::2]}

    def on_tap(self, action: Callable[[int], object]) -> None:
        """Report the place whose leaf, or column of the matrix, is clicked."""

        def tapped(attr: str, old: list[int], new: list[int]) -> None:
            if new:
                self._leaves.selected.indices = []
                action(new[0])

        for plot, column in zip((self.dendrogram, self.matrix), self._columns, strict=True):
            plot.add_tools(TapTool(renderers=[column]))
        self._leaves.selected.on_change("indices", tapped)

    def _draw_tree(self, hierarchy: Hierarchy, labels: tuple[str, ...], branches: int) -> None:
        merges, count = hierarchy.merges, len(labels)
        drawn = merges.splits[: branches - 1][::-1]
        self._scale = scale = LevelScale.around(hierarchy.linkage[drawn, 2])
        height, x = np.full(2 * count - 1, scale.low), merges.starts + merges.sizes / 2
        self._drawn, parts = count + drawn, merges.parts[drawn]
        height[self._drawn] = top = scale.position(hierarchy.linkage[drawn, 2])
        for node, pair in zip(self._drawn, parts, strict=True):
            x[node] = x[pair].mean()
        left, right = parts.T
        self._branches.data = {
            "x0": np.concatenate([x[left], x[left], x[right]]),
            "y0": np.concatenate([height[left], top, height[right]]),
            "x1": np.concatenate([x[left], x[right], x[right]]),
            "y1": np.tile(top, 3),
            "colour": [palette.EDGE] * 3 * len(top),
            "width": np.full(3 * len(top), np.clip(150 / branches, 0.6, 2)),
        }
        span, is_whole = scale.high - scale.low, branches == hierarchy.most_regions
        self._ends = ends = np.empty(0, int) if is_whole else np.setdiff1d(parts, self._drawn)
        self._bars.data = {
            "left": merges.starts[ends],
            "right": merges.starts[ends] + merges.sizes[ends],
            "low": np.full(len(ends), scale.low - 0.05 * span),
            "high": np.full(len(ends), scale.low),
            "colour": [palette.EDGE] * len(ends),
        }
        listed = count if count <= _MOST_HOVERABLE else 0
        self._leaves.data = {
            "at": merges.starts[:listed],
            "to": merges.starts[:listed] + 1,
            "name": list(hierarchy.dataset.names[:listed]),
            "foot": np.full(listed, scale.low),
        }
        named, bar = _landmarks(hierarchy), 0 if is_whole else 0.05
        texts = [shortened(labels[place], _LONGEST_LABEL) for place in named]
        self._labels.data = {
            "x": merges.starts[named] + 0.5,
            "y": np.full(len(named), scale.low - bar * span),
            "label": texts,
        }
        room = 0.06 + bar + 0.034 * max(map(len, texts))
        self.dendrogram.y_range.update(start=scale.low - room * span, end=scale.high + 0.02 * span)
        ticks, axis = scale.ticks(), self.dendrogram.yaxis[0]
        self._level_ticker.ticks = list(ticks)
        axis.update(major_label_overrides=ticks, bounds=tuple(scale))
        self.dendrogram.x_range.update(end=count)
        self.matrix.y_range.update(start=count)

    def _draw_matrix(self, hierarchy: Hierarchy) -> None:
        count, flows = len(hierarchy.ids), hierarchy.dataset.flows.both_ways().tocoo()
        side = min(count, _MOST_CELLS)
        block = hierarchy.merges.starts[:count].astype(int) * side // count
        cells = np.bincount(block[flows.row] * side + block[flows.col], flows.data, side**2)
        cells = cells.reshape(side, side)
        expected = np.outer(cells.sum(axis=1) / cells.sum(), cells.sum(axis=0))
        ratio = cells / np.where(expected > 0, expected, np.nan)
        # The colours reach about as far as the strongest blocks, which grow with the places.
        reach = float(np.clip(np.nanquantile(ratio, 1 - 1 / side), 8, 100))
        self._ratios.update(low=1 / reach, high=reach)
        plain_log_ticks(self._ratio_scale, 1 / reach, reach)
        # In sparse flows most pairs have none, and their colour would drown the rest.
        ratio[cells == 0] = np.nan
        image = np.maximum(ratio, 1 / reach).astype(np.float32)
        self._cells.data = {"image": [image], "side": [count]}


def _landmarks(hierarchy: Hierarchy) -> list[int]:
    """The places to label, from the busiest: all, or as many as have room."""
    count, starts, named = len(hierarchy.ids), hierarchy.merges.starts, list[int]()
    room = 1 if count <= _MOST_LABELS else count / _LABELS_OF_MORE
    for place in np.argsort(-hierarchy.dataset.flows.traffic, kind="stable")[:_MOST_TRIED].tolist():
        if (np.abs(starts[named] - starts[place]) >= room).all():
            named.append(place)
    return named
