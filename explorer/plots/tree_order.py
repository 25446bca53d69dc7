"""The dendrogram above the flow matrix, both in the tree's order."""

from collections.abc import Callable
from typing import Any

import numpy as np
from bokeh.models import (
    CDSView,
    ColorBar,
    ColumnDataSource,
    HoverTool,
    LogColorMapper,
    Range1d,
    Span,
)
from bokeh.plotting import figure
from bokeh.transform import dodge

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.style import FONT, plain_log_ticks, ring_hovered, style_chart
from explorer.regions.hierarchy import Hierarchy

_MOST_CELLS = 300  # a side; more places than that are averaged in blocks
_MOST_LABELS, _LONGEST_LABEL = 65, 9


class TreeOrder:
    """`on_cut` hears where the cut is dragged. `hovered` is shared with the maps."""

    def __init__(self, on_cut: Callable[[float], object], hovered: Any) -> None:
        shared = {
            "x_range": Range1d(0, 1),
            "tools": "",
            "sizing_mode": "stretch_both",
            "min_border_left": 58,
            "min_border_right": 8,
        }
        self.dendrogram = tree = figure(y_range=Range1d(0, 1), y_axis_label="level h", **shared)
        self.matrix = matrix = figure(
            y_range=Range1d(1, 0), y_axis_label="origin", x_axis_label="destination", **shared
        )
        for plot in (tree, matrix):
            style_chart(plot)
            plot.grid.visible = False
        tree.xaxis.visible = False
        tree.yaxis.bounds = (0, 1)
        matrix.xaxis.ticker = matrix.yaxis.ticker = []

        self._branches = ColumnDataSource({key: [] for key in ("x0", "y0", "x1", "y1", "colour")})
        tree.segment(
            "x0",
            "y0",
            "x1",
            "y1",
            source=self._branches,
            color="colour",
            line_width=2,
        )
        self._leaves = ColumnDataSource({"at": [], "to": [], "name": [], "label": []})
        self._labels = tree.text(
            dodge("at", 0.5), 0, "label", source=self._leaves, angle=np.pi / 2,
            anchor="center_right",
            y_offset=3, text_font={"value": FONT}, text_font_size="10px", text_color=palette.INK,
        )  # fmt: skip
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
        self._level = 0.5
        self._cut = Span(
            location=0.5,
            dimension="width",
            editable=True,
            line_color=palette.SELECTED,
            line_width=4,
            line_alpha=0.8,
        )
        self._cut.on_change(
            "location", lambda attr, old, new: new == self._level or on_cut(min(max(new, 0.0), 1.0))
        )
        tree.add_layout(self._cut)

        colours = LogColorMapper(palette=palette.RATIO[8:-8], low=1 / 8, high=8)
        self._cells = ColumnDataSource({"image": [], "side": []})
        matrix.image(
            "image",
            0,
            0,
            "side",
            "side",
            source=self._cells,
            color_mapper=colours,
        )
        self._blocks = ColumnDataSource({"first": [], "stop": []})
        matrix.quad(
            "first",
            "stop",
            "first",
            "stop",
            source=self._blocks,
            fill_color=None,
            line_color="#000000",  # on the pale matrix, in the dark theme too
            line_width=2.5,
        )
        scale = ColorBar(
            color_mapper=colours,
            height=8,
            padding=0,
            title="flow, over what the places’ sizes would suggest",
            title_text_font_style="normal",
            title_text_color=palette.MUTED,
            major_label_text_color=palette.MUTED,
            background_fill_color=None,
        )
        plain_log_ticks(scale, 1 / 8, 8)
        matrix.add_layout(scale, "below")
        self._hierarchy: Hierarchy | None = None

    def show(
        self, hierarchy: Hierarchy, labels: tuple[str, ...], regions: Array, level: float
    ) -> None:
        if hierarchy is not self._hierarchy:
            self._hierarchy = hierarchy
            self._draw(hierarchy, labels)
        merges, ordered = hierarchy.merges, regions[hierarchy.merges.order]
        first = merges.starts[len(regions) :]
        last = first + merges.sizes[len(regions) :] - 1
        whole = np.where(ordered[first] == ordered[last], ordered[first], 0)
        colours = [palette.EDGE, *map(palette.region_colour, range(1, whole.max() + 1))]
        # Packed as RGBA, thousands of colours are one array, and the browser parses none.
        packed = np.array([int(f"{colour[1:]}ff", 16) for colour in colours], np.uint32)
        self._branches.data["colour"] = np.tile(packed[whole], 3)
        edges = np.flatnonzero(np.diff(ordered, prepend=-1, append=-1))
        self._blocks.data = {"first": edges[:-1], "stop": edges[1:]}
        self._cut.location = self._level = level

    def _draw(self, hierarchy: Hierarchy, labels: tuple[str, ...]) -> None:
        merges, count = hierarchy.merges, len(labels)
        height = np.append(np.zeros(count), hierarchy.linkage[:, 2])
        x = merges.starts + 0.5
        for merge, parts in enumerate(merges.parts):
            x[count + merge] = x[parts].mean()
        (left, right), top = merges.parts.T, height[count:]
        self._branches.data = {
            "x0": np.concatenate([x[left], x[left], x[right]]),
            "y0": np.concatenate([height[left], top, height[right]]),
            "x1": np.concatenate([x[left], x[right], x[right]]),
            "y1": np.tile(top, 3),
            "colour": [palette.EDGE] * 3 * len(top),
        }
        at = merges.starts[:count]
        highest, is_labelled = 1.08 * top.max(), count <= _MOST_LABELS
        labels = tuple(label[:_LONGEST_LABEL] for label in labels) if is_labelled else ("",) * count
        self._leaves.data = {
            "at": at,
            "to": at + 1,
            "name": list(hierarchy.dataset.names),
            "label": list(labels),
        }
        self._labels.visible = is_labelled
        room = 0.02 + 0.045 * max(map(len, labels))
        self.dendrogram.y_range.update(start=-room * highest, end=highest)
        self.dendrogram.x_range.end = self.matrix.y_range.start = count

        block = at * min(count, _MOST_CELLS) // count
        flows = hierarchy.dataset.flows.both_ways().tocoo()
        cells = np.zeros((block.max() + 1,) * 2)
        np.add.at(cells, (block[flows.row], block[flows.col]), flows.data)
        expected = np.outer(cells.sum(axis=1) / cells.sum(), cells.sum(axis=0))
        ratio = np.maximum(cells / np.where(expected > 0, expected, np.nan), 1e-3)
        if count <= _MOST_CELLS:
            np.fill_diagonal(ratio, 1)
        self._cells.data = {
            "image": [np.nan_to_num(ratio, nan=1).astype(np.float32)],
            "side": [count],
        }
