"""Use a tree for what it is for."""

from typing import Any

import pandas as pd
import panel as pn

from explorer.exports.exporters import Exporters, exporters_for
from explorer.plots.charts.guide_chart import guide_charts
from explorer.plots.legend import STRATEGY_KEYS, Key
from explorer.plots.trees.route_layer import ROUTE_STYLES, RouteLayer
from explorer.plots.trees.tree_figure import Drawing
from explorer.regions.modular.fit import MAX_PLACES
from explorer.trees.navigation import hop_limit
from explorer.trees.tree import Tree
from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Segments, Select, TickBox
from explorer.ui.controls.layout import chart_pane, column, side_column, toolbar
from explorer.ui.controls.name_search import NameSearch
from explorer.ui.controls.slider import Slider
from explorer.ui.controls.view import View
from explorer.ui.navigate.own_search import own_search_markup
from explorer.ui.navigate.page import (
    EPSILONS,
    GUIDES,
    PANELS,
    NavigateLooks,
    NavigateScene,
    at_step,
    journey,
    on_journey,
    walked_to,
    with_end,
    with_random_pair,
)
from explorer.ui.navigate.routes import AGAINST, outcome, route_markup
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.legends import legend, mark
from explorer.ui.style.text import Markup, heading, link
from explorer.ui.trees.outline import Outline
from explorer.ui.trees.run_controls import network_select
from explorer.ui.trees.tree_view import TreeView
from explorer.ui.trees.watched import Watched
from explorer.ui.updates import update, when_changed

_ROUTES = {
    "shortest": ("Shortest path", "It needs a map of the whole network."),
    "tree": ("The tree’s path", "It uses only the tree’s edges."),
    "search": ("Decentralized search", "It takes any link, and asks the tree which seems nearest."),
}
_CLICKS = {
    "outline": "Click a node to find it in the outline.",
    "own_search": "Click a neighbour, here or in the list, to step there.",
}
_LEFT_OUT = (
    " Your run from Evolve is not among these trees, since it has visits or spans only some of the "
    "nodes."
)


def _route_key(name: str) -> Key:
    colour, width, dashes = ROUTE_STYLES[name]
    return Key("line", colour, _ROUTES[name][0], width, dashes)


class NavigateView(View[NavigateScene]):
    """A tree with routes on it, beside one of four panels."""

    def __init__(self, tab: Tab, in_app: bool = True) -> None:
        super().__init__(tab, in_app)
        self._tree, self._next_end = TreeView(self, NavigateLooks, with_search=False), 0
        self._tree.figure.on_select(self._clicked)
        self._layer = RouteLayer(self._tree.figure.plot)
        self._data = network_select(self)
        self._guide = Select("Guide", (), 170, self.does(on_journey, "guide"))
        self._ends = [
            NameSearch(label, self.does_in_scene(with_end, end))
            for end, label in enumerate(("From", "To"))
        ]
        self._search = Select("Search", list(EPSILONS), 130, self.sets(NavigateLooks, "search"))
        self._step = Slider("Step", self.does_in_scene(at_step, gesture="step"))
        self._route_list = Markup(scrolls=True)
        self._chart_title = Markup(on_click=self._go_on)
        self._charts = chart_pane((0, 10)), chart_pane((0, 10))
        self._outline = Outline(lambda node: self._tree.figure.pin([node]))
        self._hints = TickBox("Show the tree’s hints", self.sets(NavigateLooks, "hints"))
        self._hints.align = "start"
        self._walk_to = self.does_in_scene(walked_to)
        self._own_search = Markup(on_click=lambda _, node: self._walk_to(node), scrolls=True)
        self._panels = {
            "routes": column(self._step, self._route_list),
            "guides": column(self._chart_title, *self._charts, Markup(legend(STRATEGY_KEYS))),
            "outline": column(self._outline.layout),
            "own_search": column(self._hints, self._own_search),
        }
        self._panel = Segments(PANELS, self.sets(NavigateLooks, "panel"))
        shuffle = Button("Random pair", "again", self.does(with_random_pair))
        side = side_column(self._panel, *self._panels.values())
        self.layout = self.page_of(
            [toolbar(self._data, self._guide, *self._ends, shuffle, self._search)],
            pn.Row(self._tree.layout, side, sizing_mode="stretch_both", min_height=0),
        )

    def show_controls(self, state: State) -> None:
        looks = state.of(NavigateLooks)
        self._data.show_data(state.of(Watched).data)
        self._search.display(looks.search)
        self._panel.display(looks.panel)
        self._hints.display(looks.hints)
        for name, panel in self._panels.items():
            update(panel, visible=name == looks.panel)

    def show_scene(self, state: State, scene: NavigateScene) -> None:
        looks, tree = state.of(NavigateLooks), scene.drawing.tree
        self._guide.display(scene.wanted, {GUIDES[name]: name for name in scene.guides})
        for box, node in zip(self._ends, scene.ends, strict=True):
            box.offer(tree.network.names, tree.network.ids, node)
        self._tree.show(scene.drawing, looks)
        update(self._tree.title, object=self._heading(scene, looks.panel))
        last, step = max(scene.last_step, 1), journey(state).step
        step = last if step is None else min(step, last)
        shown = {}
        if looks.panel == "routes":
            shown = {name: route[: step + 1] for name, route in scene.routes.items()}
            update(self._step, end=last, value=step)
            update(self._route_list, object=_routes_markup(scene, step))
        elif looks.panel == "own_search":  # it is no fun with the answer in view
            shown = {"search": scene.walk}
            update(self._own_search, object=own_search_markup(scene, looks.hints))
        elif looks.panel == "outline":
            self._show_outline(tree)
        else:
            update(self._chart_title, object=self._chart_heading(scene))
            self._show_charts(scene.table)
        routes = tuple((name, tuple(route)) for name, route in shown.items())
        self._show_routes(self._tree.shown(scene.drawing), scene.ends, routes)

    def exporters_of(self, state: State, scene: NavigateScene) -> Exporters:
        has_routes = state.of(NavigateLooks).panel == "routes"
        keys = [_route_key(name) for name in _ROUTES if has_routes]
        title = f"{self.tab.belongings.label_of(scene.dataset)}: {GUIDES[scene.guide]}"
        exporters = self._tree.exporters(title, keys)
        return exporters | ({} if scene.table is None else exporters_for(scene.table))

    def _heading(self, scene: NavigateScene, panel: str) -> str:
        title, label = GUIDES[scene.guide], self.tab.belongings.label_of(scene.dataset)
        sentence = _CLICKS.get(panel, "Click one node and then another, or find them by name.")
        if scene.wanted != scene.guide:
            sentence = f"The baseline guides until the tree that you chose is there. {sentence}"
        if scene.dataset.network.is_weighted:
            sentence += " Searches and routes count hops, and not lengths or demand."
        if scene.leaves_own_out:
            sentence += _LEFT_OUT
        return heading(
            title, f"· stretch {scene.drawing.tree.score('stretch'):.3f} · {label}", sentence
        )

    def _chart_heading(self, scene: NavigateScene) -> str:
        network = scene.dataset.network
        if scene.table is None:
            waiting = "This comes once all trees are evolved."
            if self.tab.results.is_stuck:
                waiting = f"This was stopped. {link('on', 0, 'Carry on')}"
            return heading("Guides compared") + waiting
        markup = heading(
            "Guides compared",
            "· the same random pairs for all",
            "A good guide arrives often, and in few hops. "
            f"A search gives up after {hop_limit(network)}.",
        )
        if not scene.has_regions and network.node_count <= MAX_PLACES:
            markup += link("regions", 0, "Add the region hierarchy")
        return markup

    @when_changed
    def _show_routes(self, drawing: Drawing, ends: tuple[int, int], routes: Any) -> None:
        shown = {name: list(route) for name, route in routes}
        self._layer.show(drawing.points, shown)
        self._tree.figure.pin([*ends, *shown.get("search", [])[:0:-1]])

    @when_changed
    def _show_outline(self, tree: Tree) -> None:
        self._outline.display(tree)

    @when_changed
    def _show_charts(self, table: pd.DataFrame | None) -> None:
        charts = (None, None) if table is None else guide_charts(table)
        self._charts[0].object, self._charts[1].object = charts

    def _go_on(self, action: str, _: int) -> None:
        if action == "regions":
            self.does(on_journey)("with_regions", True)
        else:
            self.tab.carry_on()

    def _clicked(self, nodes: list[int]) -> None:
        figure, panel = self._tree.figure, self.tab.state.of(NavigateLooks).panel
        if not nodes or figure.drawing is None:
            return
        figure.select([])
        if panel == "outline":
            self._outline.display(figure.drawing.tree, nodes[0])
            figure.pin(nodes[:1])
        elif panel == "own_search":
            self._walk_to(nodes[0])
        else:
            end, self._next_end = self._next_end, 1 - self._next_end
            self.does_in_scene(with_end)(end, nodes[0])


def _routes_markup(scene: NavigateScene, step: int) -> str:
    parts = []
    for name, (title, sentence) in _ROUTES.items():
        route = scene.routes[name]
        visited = route_markup(scene.dataset, route[: step + 1])
        if step + 1 < len(route):
            visited += " → …"
        parts.append(
            f"<h2>{mark(_route_key(name))} {title} "
            f"<span>· {outcome(route, scene.ends[1])}</span></h2>"
            f'{sentence}<p class="route">{visited}</p>'
        )
    return "".join(parts) + (AGAINST if scene.dataset.flows.directed else "")
