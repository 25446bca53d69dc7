"""A tree in a spring layout, updated in place."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from bokeh.models import (
    BoxSelectTool,
    CDSView,
    ColumnDataSource,
    CustomJS,
    HoverTool,
    IndexFilter,
    LogColorMapper,
    TapTool,
)

from explorer.data.arrays import Array
from explorer.data.network import Network
from explorer.plots import palette
from explorer.plots.labels import add_labels, place_labels
from explorer.plots.layout import tree_layout
from explorer.plots.style import canvas
from explorer.trees.tree import Tree

MEASURES = ("betweenness", "degree")
_NAMED = 5
_LEAST_BETWEENNESS = 0.001
_NODE_COLUMNS = ("x", "y", "to_x", "to_y", "width", "size", "value", "degree", "betweenness")


class Drawing(NamedTuple):
    """A tree with a position for each node."""

    tree: Tree
    points: Array

    @classmethod
    def of(cls, tree: Tree, like: "Drawing | None" = None) -> "Drawing":
        _ = tree.structure  # measured here, off the thread that draws
        return cls(tree, tree_layout(tree.shape, like and like.points))


def colour_range(network: Network, measure: str) -> tuple[float, float]:
    """The ends of the colour scale. They depend on the network alone, so its trees compare."""
    return (
        (1, max(2, int(network.degrees.max()))) if measure == "degree" else (_LEAST_BETWEENNESS, 1)
    )


class TreeFigure:
    """`nodes.selected` holds the chosen nodes. `pixels` is about how large it is shown."""

    def __init__(self, pixels: int = 500, hovered: Any = None) -> None:
        self.drawing: Drawing | None = None
        self._measure, self._pixels = MEASURES[0], pixels
        self.nodes = ColumnDataSource({column: [] for column in (*_NODE_COLUMNS, "name")})
        self.plot = plot = canvas()
        self._colours = LogColorMapper(palette=palette.CENTRALITY, low=1, high=2)
        self._edges = plot.segment(
            "x", "y", "to_x", "to_y", source=self.nodes, line_width="width", color=palette.EDGE
        )
        self._edges.nonselection_glyph = None
        fill = {"field": "value", "transform": self._colours}
        dots = plot.scatter(
            "x", "y", size="size", source=self.nodes, fill_color=fill, line_color=None
        )
        dots.nonselection_glyph.fill_alpha = 0.7
        # With nothing to range over, Bokeh would warn and repaint until the first tree comes.
        middle = plot.scatter([-0.1, 0.1], [-0.1, 0.1], size=0, color=None)
        plot.x_range.renderers = plot.y_range.renderers = [dots, middle]

        self._path = ColumnDataSource({"x": [], "y": []})
        plot.line("x", "y", source=self._path, color=palette.SELECTED, line_width=2.5)
        self._marks = ColumnDataSource({key: [] for key in ("x", "y", "marker", "size", "colour")})
        plot.scatter(
            "x", "y", source=self._marks, marker="marker", size="size", line_color="colour",
            fill_color=None, line_width=2.5,
        )  # fmt: skip
        self._labels = add_labels(plot)

        # Figures that share `hovered` ring the same node, without a trip to the server.
        self.hovered = hovered or IndexFilter([], syncable=False)
        plot.scatter(
            "x", "y", source=self.nodes, view=CDSView(filter=self.hovered), size=16,
            fill_color=None, line_color=palette.INK, line_width=2, nonselection_line_alpha=1,
        )  # fmt: skip
        ring = "ring.indices = cb_data.index.indices.slice(0, 1)"
        tips = [("", "@name"), ("degree", "@degree{0,0}"), ("betweenness", "@betweenness{0.000}")]
        callback = CustomJS(args={"ring": self.hovered}, code=ring)
        plot.add_tools(
            HoverTool(renderers=[dots], tooltips=tips, limit=3, callback=callback, visible=False),
            TapTool(renderers=[dots], visible=False),
            BoxSelectTool(renderers=[dots]),
        )
        self.nodes.selected.on_change("indices", lambda attr, old, new: self._annotate())

    def show(self, drawing: Drawing, measure: str) -> None:
        """Draw a tree, coloured by one of `MEASURES`."""
        tree, points = drawing
        network, structure = tree.network, tree.structure
        count = network.node_count
        low, high = colour_range(network, measure)
        value = np.maximum(getattr(structure, measure), low)
        prominence = np.log(value / low) / np.log(high / low)
        dot = np.clip(0.36 * self._pixels / np.sqrt(count), 2, 10)
        above = np.where(tree.shape.parent >= 0, tree.shape.parent, np.arange(count))
        columns = {
            "x": points[:, 0],
            "y": points[:, 1],
            "to_x": points[above, 0],
            "to_y": points[above, 1],
            "width": np.round(min(dot / 4, 1) + 3 * np.sqrt(tree.shape.size / count), 1),
            "size": dot + min(8, self._pixels / 60) * prominence**3,
            "value": value,
            "degree": structure.degree,
            "betweenness": structure.betweenness,
        }
        data = {name: column.astype(np.float32) for name, column in columns.items()}
        same_network = self.drawing is not None and self.drawing.tree.network is network
        self.drawing, self._measure = drawing, measure
        self._colours.update(low=low, high=high)
        if same_network:
            self.nodes.data.update(data)
        else:
            self.nodes.selected.indices = []
            self.nodes.data = data | {"name": list(network.names)}
        self._annotate()

    def select(self, nodes: Sequence[int]) -> None:
        self.nodes.selected.indices = list(nodes)

    def _annotate(self) -> None:
        """Mark the hubs and the selection, and name the most central nodes."""
        if self.drawing is None:
            return
        tree, points = self.drawing
        structure, count = tree.structure, len(points)
        selected = [node for node in self.nodes.selected.indices if node < count]
        marks = [
            (node, marker, size if len(nodes) <= 5 else size / 1.7, colour)
            for nodes, marker, size, colour in (
                (self._thinned(structure.navigation_hubs), "diamond", 30, palette.NAVIGATION_HUB),
                (self._thinned(structure.degree_hubs), "square", 17, palette.DEGREE_HUB),
                (self._thinned(np.array(selected, int)), "circle", 18, palette.SELECTED),
            )
            for node in nodes
        ]
        at, markers, sizes, colours = map(list, zip(*marks, strict=True))
        self._marks.data = {
            "x": points[at, 0], "y": points[at, 1], "marker": markers, "size": sizes,
            "colour": colours,
        }  # fmt: skip

        path = selected[:] if len(selected) == 1 else []
        while path and tree.shape.parent[path[-1]] >= 0:
            path.append(tree.shape.parent[path[-1]])
        self._path.data = {"x": points[path, 0], "y": points[path, 1]}

        central = np.argsort(-getattr(structure, self._measure), kind="stable")[:_NAMED]
        hubs = [structure.main_hub, structure.degree_hubs[0], *central]
        named = list(dict.fromkeys([*selected[:3], *hubs]))[: _NAMED if self._pixels > 400 else 3]
        names = [tree.network.names[node] for node in named]
        self._labels.data = place_labels(points[named], names, self._pixels / 2)

    def _thinned(self, nodes: Array) -> Array:
        """On a spine many hubs lie close, and marks for all would only cover one another."""
        assert self.drawing
        if len(nodes) <= 12:
            return nodes
        cells = np.round(self.drawing.points[nodes] * self._pixels / 30) @ (1, 1j)
        return nodes[np.unique(cells, return_index=True)[1]]
