"""A tree in a spring layout or on its map, updated in place."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from bokeh.models import (
    BoxSelectTool,
    CDSView,
    ColumnDataSource,
    HoverTool,
    IndexFilter,
    LogColorMapper,
    TapTool,
)

from explorer.data.arrays import Array
from explorer.data.network import Network
from explorer.data.shape import path_between
from explorer.plots import palette
from explorer.plots.backdrop import FULL_VIEW, Image, Viewport, add_backdrop, no_image, shade_edges
from explorer.plots.labels import add_labels, place_labels
from explorer.plots.style import MIDDLE, canvas, drop_unused_glyphs, fit_ranges_to, ring_hovered
from explorer.plots.trees.ground import Ground, GroundLayer, ground_of, has_map
from explorer.plots.trees.layout import tree_layout
from explorer.plots.trees.traffic import load_widths
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree

MEASURES = ("betweenness", "degree")
_NAMED = 5
_MOST_GLYPHS, _GLYPHS_OVER_AN_IMAGE = 12_000, 1_200
_MOST_GLYPHS_ON_A_MAP = 20_000
_MOST_FULLY_RELAXED = 2_000  # nodes; beyond, half the steps look much the same
_LEAST_BETWEENNESS = 0.001
_NODE_COLUMNS = ("x", "y", "to_x", "to_y", "width", "size", "value", "degree", "betweenness")
_TIPS = [("", "@name"), ("degree", "@degree{0,0}"), ("betweenness", "@betweenness{0.000}")]
_LOAD_TIP = ("load towards the centre", "@load{0,0.[00]}")

_REFERENCES: WeakKeyDictionary[Network, Array] = WeakKeyDictionary()


def _reference_points(network: Network) -> Array:
    """Where the baseline puts each node. All trees of the network are turned to match."""
    if network not in _REFERENCES:
        _REFERENCES[network] = tree_layout(baseline_tree(network).shape, steps=4)
    return _REFERENCES[network]


class Drawing(NamedTuple):
    """A tree with a position for each node. A large one comes with an image of all its edges.

    One on a map has its `ground`. One in a spring layout may have the same tree `on_map`.
    """

    tree: Tree
    points: Array
    image: Image | None
    ground: Ground | None = None
    on_map: "Drawing | None" = None

    @classmethod
    def of(cls, tree: Tree, with_map: bool = False) -> "Drawing":
        """Lay a tree out. The same tree always gets the same drawing, and a like one a like one."""
        _ = tree.structure  # measured here, off the thread that draws
        count = len(tree.parent)
        steps = int(np.clip(800_000 // count, 4, 10 if count > _MOST_FULLY_RELAXED else 20))
        points = tree_layout(tree.shape, _reference_points(tree.network), steps)
        on_map = cls.placed(tree) if with_map and has_map(tree.network) else None
        return cls(tree, points, None, None, on_map)._ready()

    @classmethod
    def placed(cls, tree: Tree) -> "Drawing":
        """On the map if the nodes have places, and else in a spring layout."""
        if not has_map(tree.network):
            return cls.of(tree)
        ground = ground_of(tree.network)
        return cls(tree, ground.points, None, ground)._ready()

    def _ready(self) -> "Drawing":
        if self.shows_loads:
            load_widths(self.tree.network, self.tree.loads)  # off the thread that draws
        is_large = len(self.points) > (_MOST_GLYPHS_ON_A_MAP if self.ground else _MOST_GLYPHS)
        return self._replace(image=self.shade(FULL_VIEW)) if is_large else self

    def in_layout(self, springs: bool) -> "Drawing":
        """On the map if it has one, unless springs are wanted."""
        return self if springs else self.on_map or self

    @property
    def shows_loads(self) -> bool:
        return self.ground is not None or self.tree.network.is_weighted

    @property
    def marks_hubs(self) -> bool:
        """Hubs count hops and all pairs alike."""
        return not self.tree.network.is_weighted

    def shade(self, viewport: Viewport) -> Image:
        return shade_edges(
            self.points, self.tree.pairs(), viewport, palette.CENTRALITY[12], (60, 255)
        )


def colour_range(network: Network, measure: str) -> tuple[float, float]:
    """The ends of the colour scale. They depend on the network alone, so its trees compare."""
    if measure == "degree":
        return 1, max(2, int(network.degrees.max()))
    return _LEAST_BETWEENNESS, 1


def _sizes_beside_loads(network: Network, dot: float, prominence: Array, rows: Array) -> Array:
    """Dots leave room for the edges' widths. With a demand, their area is for their own trips."""
    if network.demand is None:
        return 0.4 * dot + 3 * prominence**3
    volume = network.trips.volume
    return 0.2 * dot + np.clip(1.6 * dot - 5, 3, 12) * np.sqrt(volume[rows] / volume.max())


class TreeFigure:
    """`pixels` is about how large it is shown. Figures that share `hovered` ring the same node."""

    def __init__(self, pixels: int = 500, hovered: Any = None) -> None:
        self.drawing: Drawing | None = None
        self._measure, self._pixels = MEASURES[0], pixels
        self.nodes = ColumnDataSource({column: [] for column in (*_NODE_COLUMNS, "name")})
        self.plot = plot = canvas()
        self._rows: Array = np.empty(0, int)  # the node in each row of `nodes`
        self._selected: list[int] = []
        self._pinned: list[int] = []
        self._listeners: list[Callable[[list[int]], object]] = []
        self._ground = GroundLayer(plot)
        self._image = add_backdrop(plot, "underlay")
        self._colours = LogColorMapper(palette=palette.CENTRALITY, low=1, high=2)
        self._edges = plot.segment(
            "x",
            "y",
            "to_x",
            "to_y",
            source=self.nodes,
            line_width="width",
            color=palette.EDGE,
            name="Edges",
        )
        fill = {"field": "value", "transform": self._colours}
        dots = plot.scatter(
            "x", "y", size="size", source=self.nodes, fill_color=fill, line_color=None, name="Nodes"
        )
        self.dots = dots
        self._corners = fit_ranges_to(plot, dots)
        self._path = ColumnDataSource({"x": [], "y": []})
        plot.line("x", "y", source=self._path, color=palette.SELECTED, line_width=2.5)
        self._marks = ColumnDataSource({key: [] for key in ("x", "y", "marker", "size", "colour")})
        plot.scatter(
            "x", "y", source=self._marks, marker="marker", size="size", line_color="colour",
            fill_color=None, line_width=2.5, name="Hubs",
        )  # fmt: skip
        self._labels = add_labels(plot)

        self.hovered = hovered or IndexFilter(indices=[], syncable=False)
        plot.scatter(
            "x", "y", source=self.nodes, view=CDSView(filter=self.hovered), size=16,
            fill_color=None, line_color=palette.INK, line_width=2,
        )  # fmt: skip
        callback = ring_hovered(self.hovered)
        self._tips = HoverTool(
            renderers=[dots], tooltips=_TIPS, limit=3, callback=callback, visible=False
        )
        plot.add_tools(
            self._tips,
            TapTool(renderers=[dots], visible=False),
            BoxSelectTool(renderers=[dots]),
        )
        drop_unused_glyphs(plot, dots)
        self.nodes.selected.on_change("indices", self._tapped)

    def show(self, drawing: Drawing, measure: str) -> None:
        """Draw a tree, coloured by one of `MEASURES`."""
        before, self.drawing, self._measure = self.drawing, drawing, measure
        if before is None or before.tree.network is not drawing.tree.network:
            self._rows, self._selected, self._pinned = np.empty(0, int), [], []
        self._ground.show(drawing.ground)
        if bool(before and before.shows_loads) != drawing.shows_loads:
            self._rows = np.empty(0, int)
            self._tips.tooltips = [*_TIPS, _LOAD_TIP] if drawing.shows_loads else _TIPS
            self._edges.glyph.update(
                line_color=palette.BEST if drawing.shows_loads else palette.EDGE,
                line_cap="round" if drawing.shows_loads else "butt",
            )
        if drawing.image or (before and before.image):
            ends = np.array([drawing.points.min(axis=0), drawing.points.max(axis=0)])
            self._corners.data = dict(zip("xy", (ends if drawing.image else MIDDLE).T, strict=True))
        self.show_detail(drawing.image, FULL_VIEW)

    def show_detail(self, image: Image | None, viewport: Viewport) -> None:
        """Draw the nodes: all of them, or over a large tree's image the most central in view."""
        assert self.drawing
        tree, points = self.drawing[:2]
        network, rows = tree.network, np.arange(len(points))
        if image:
            least, most = np.array(viewport[:2]).T
            rows = rows[((points >= least) & (points <= most)).all(axis=1)]
            merit = tree.loads if self.drawing.shows_loads else tree.structure.betweenness
            rows = rows[np.argsort(merit[rows])[-_GLYPHS_OVER_AN_IMAGE:]]
        if image or self._image.data["image"]:
            self._image.data = image or no_image()
        data = self._node_columns(self.drawing, rows)
        low, high = colour_range(network, self._measure)
        self._colours.update(low=low, high=high)
        if np.array_equal(rows, self._rows):
            self.nodes.data.update(data)
        else:
            self._rows = rows
            self.nodes.data = data | {"name": [network.names[node] for node in rows]}
        self._annotate()

    def columns_for(self, drawing: Drawing) -> dict[ColumnDataSource, dict[str, Any]]:
        """What the sources would hold for another small tree of the network on show."""
        return {self.nodes: self._node_columns(drawing, self._rows)} | self._annotations(drawing)

    def _node_columns(self, drawing: Drawing, rows: Array) -> dict[str, Any]:
        tree, points, image = drawing[:3]
        structure, count = tree.structure, len(points)
        low, high = colour_range(tree.network, self._measure)
        value = np.maximum(getattr(structure, self._measure), low)
        prominence = np.log(value[rows] / low) / np.log(high / low)
        dot = np.clip(0.36 * self._pixels / np.sqrt(max(len(rows), 1) * (3 if image else 1)), 2, 10)
        above = np.where(tree.shape.parent[rows] >= 0, tree.shape.parent[rows], rows)
        columns = {
            "x": points[rows, 0],
            "y": points[rows, 1],
            "to_x": points[above, 0],
            "to_y": points[above, 1],
            "width": np.round(
                (0 if image else min(dot / 4, 1)) + 3 * np.sqrt(tree.shape.size[rows] / count), 1
            ),
            "size": dot + min(8, self._pixels / 60) * prominence**3,
            "value": value[rows],
            "degree": structure.degree[rows],
            "betweenness": structure.betweenness[rows],
        }
        if drawing.shows_loads:
            columns["width"] = load_widths(tree.network, tree.loads[rows])
            columns["size"] = _sizes_beside_loads(tree.network, dot, prominence, rows)
        narrow = {name: column.astype(np.float32) for name, column in columns.items()}
        return narrow | ({"load": tree.loads[rows]} if drawing.shows_loads else {})

    def select(self, nodes: Sequence[int]) -> None:
        """Ring and name nodes. For a single node, also show its path to the centre."""
        if list(nodes) != self._selected:
            self._selected = list(nodes)
            self._annotate()
            for listener in self._listeners:
                listener(list(nodes))

    def on_select(self, listener: Callable[[list[int]], object]) -> None:
        self._listeners.append(listener)

    def pin(self, nodes: Sequence[int]) -> None:
        """Name these nodes in place of the hubs, and ring the first two."""
        self._pinned = list(nodes)
        self._annotate()

    def _selected_rows(self) -> list[int]:
        return np.flatnonzero(np.isin(self._rows, self._selected)).tolist()

    def _tapped(self, attr: str, old: list[int], new: list[int]) -> None:
        if sorted(self.nodes.selected.indices) != self._selected_rows():
            self.select([int(self._rows[row]) for row in new if row < len(self._rows)])

    def _annotate(self) -> None:
        if self.drawing is None:
            return
        self.dots.nonselection_glyph.fill_alpha = 0.08 if len(self._selected) > _NAMED else 0.7
        self.nodes.selected.indices = self._selected_rows()
        for source, data in self._annotations(self.drawing).items():
            source.data = data

    def _annotations(self, drawing: Drawing) -> dict[ColumnDataSource, dict[str, Any]]:
        """Marks for the hubs and the selection, and names for the most central nodes."""
        tree, points = drawing[:2]
        structure, has_many = tree.structure, len(self._selected) > _NAMED
        selected = [] if has_many else self._selected  # many are shown by fading the rest
        ringed = np.array([*selected, *self._pinned[:2]], int)
        marks: list[tuple[Any, ...]] = []
        kinds = (
            (structure.navigation_hubs, "diamond", 30, palette.NAVIGATION_HUB),
            (structure.degree_hubs, "square", 17, palette.DEGREE_HUB),
            (ringed, "circle", 18, palette.SELECTED),
        )
        for nodes, marker, size, colour in kinds if drawing.marks_hubs else kinds[-1:]:
            shown = self._without_overlaps(nodes, points)
            shown_size = size if len(shown) <= 5 else size / 1.7
            marks += [(node, marker, shown_size, colour) for node in shown]
        at, markers, sizes, colours = ([mark[part] for mark in marks] for part in range(4))
        of_marks = {
            "x": points[at, 0], "y": points[at, 1], "marker": markers, "size": sizes,
            "colour": colours,
        }  # fmt: skip

        centre = int(tree.shape.preorder[0])
        path = path_between(tree.shape.parent, selected[0], centre) if len(selected) == 1 else []

        central = np.argsort(-getattr(structure, self._measure), kind="stable")[:_NAMED]
        root = tree.network.constraints.root  # a menu's
        hubs = [structure.main_hub, structure.degree_hubs[0], *central]
        if tree.network.demand is not None:  # these hold still from tree to tree
            hubs = list(np.argsort(-tree.network.trips.volume, kind="stable")[:_NAMED])
        if root is not None:
            hubs.insert(0, root)
        if self._pinned:
            candidates, most = self._pinned, 2 * _NAMED
        else:
            candidates, most = [*selected[:3], *hubs], _NAMED if self._pixels > 400 else 3
        named = list(dict.fromkeys(candidates))[:most]
        names = [tree.network.names[node] for node in named]
        if root is not None and root in named:
            names[named.index(root)] = f"root: {tree.network.names[root]}"
        return {
            self._marks: of_marks,
            self._path: {"x": points[path, 0], "y": points[path, 1]},
            self._labels: place_labels(points[named], names, self._pixels / 2),
        }

    def _without_overlaps(self, nodes: Array, points: Array) -> Array:
        """Keep one node in each small area, so that marks do not cover one another."""
        if len(nodes) <= 12:
            return nodes
        cells = np.round(points[nodes] * self._pixels / 30) @ (1, 1j)
        return nodes[np.unique(cells, return_index=True)[1]]
