"""Use a tree for what it is for."""

from functools import partial
from typing import Any

import panel as pn

from explorer.exports.exporters import Exporters, exporters_for
from explorer.plots.charts.guide_chart import guide_charts
from explorer.plots.legend import STRATEGY_KEYS, Key
from explorer.plots.trees.route_layer import ROUTE_STYLES, RouteLayer
from explorer.trees.navigation import STRATEGIES, hop_limit
from explorer.ui.controls.button import Button
from explorer.ui.controls.curtain import curtained
from explorer.ui.controls.layout import (
    bind,
    data_select,
    on_input,
    segmented,
    select,
    side_column,
    toolbar,
)
from explorer.ui.controls.name_search import NameSearch
from explorer.ui.controls.slider import Slider
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.navigate.model import BASELINE, Navigation, Panel
from explorer.ui.navigate.own_search import OwnSearch
from explorer.ui.navigate.routes import AGAINST, outcome, route_markup
from explorer.ui.state.data import DataChoice
from explorer.ui.style.legends import legend, mark
from explorer.ui.style.text import Markup, heading, link
from explorer.ui.trees.outline import Outline
from explorer.ui.trees.tree_view import TreeView

_ROUTES = {
    "shortest": ("Shortest path", "It needs a map of the whole network."),
    "tree": ("The tree’s path", "It uses only the tree’s edges."),
    "search": ("Decentralized search", "It takes any link, and asks the tree which seems nearest."),
}

_CLICKS = {
    Panel.OUTLINE: "Click a node to find it in the outline.",
    Panel.OWN_SEARCH: "Click a neighbour, here or in the list, to step there.",
}


def _route_key(name: str) -> Key:
    colour, width, dashes = ROUTE_STYLES[name]
    return Key("line", colour, _ROUTES[name][0], width, dashes)


class NavigateView(pn.viewable.Viewer):
    """A tree with routes on it, beside one of four panels."""

    def __init__(
        self, navigation: Navigation, jobs: Jobs, choice: DataChoice, **params: Any
    ) -> None:
        super().__init__(**params)
        self._navigation, self._choice, self._next_end = navigation, choice, 0
        self._tree = TreeView(jobs, with_search=False)
        self._layer = RouteLayer(self._tree.figure.plot)
        self._guide = select("Guide", [BASELINE], 170)
        self._ends = [
            NameSearch(label, partial(self._set_end, end))
            for end, label in enumerate(("From", "To"))
        ]
        strategy = select("Search", dict(STRATEGIES), 130)
        bind(strategy, navigation, "epsilon", lambda value: setattr(navigation, "epsilon", value))
        shuffle = Button("Random pair", "again", navigation.draw_pair)
        self._toolbar = toolbar(
            data_select("Network", choice), self._guide, *self._ends, shuffle, strategy
        )

        self._step = Slider("Step", navigation.step_to)
        self._route_list = Markup(scrolls=True)
        self._chart_title = Markup(
            on_click=lambda action, _: navigation.carry_on(action == "regions")
        )
        self._charts = [
            pn.pane.HoloViews(sizing_mode="stretch_both", margin=(0, 10)) for _ in range(2)
        ]
        self._outline = Outline(lambda node: self._tree.figure.pin([node]))
        own_search = OwnSearch(navigation)
        self.looks = self._tree.looks | {"hints": own_search.hints}
        parts: dict[Panel, list[Any]] = {
            Panel.ROUTES: [self._step, self._route_list],
            Panel.GUIDES: [self._chart_title, *self._charts, Markup(legend(STRATEGY_KEYS))],
            Panel.OUTLINE: [self._outline],
            Panel.OWN_SEARCH: [own_search],
        }
        self._panels = {
            name: pn.Column(*own, sizing_mode="stretch_both", min_height=0)
            for name, own in parts.items()
        }
        self._panel = segmented({panel.value: panel for panel in Panel})

        on_input(self._guide, lambda: navigation.guide, navigation.choose)
        bind(self._panel, navigation, "panel", lambda panel: setattr(navigation, "panel", panel))
        navigation.param.watch(self._turn, "panel")
        self._tree.figure.on_select(self._clicked)
        navigation.param.watch(self._show, ["routes", "walk"], onlychanged=False)
        navigation.param.watch(self._show_routes, "step")
        navigation.param.watch(self._show_table, ["table", "is_halted"])
        self._turn()
        self._show_table()

    def exporters(self) -> Exporters:
        navigation = self._navigation
        if not navigation.is_ready or not navigation.routes or navigation.dataset is None:
            return {}
        keys = [_route_key(name) for name in _ROUTES if navigation.panel is Panel.ROUTES]
        exporters = self._tree.exporters(
            f"{self._choice.label_of(navigation.dataset)}: {navigation.guide}", keys
        )
        return exporters | ({} if navigation.table is None else exporters_for(navigation.table))

    def _set_end(self, end: int, node: int | None) -> None:
        if node is not None:
            source, target = self._navigation.ends
            self._navigation.ends = (source, node) if end else (node, target)

    def _clicked(self, nodes: list[int]) -> None:
        if not nodes:
            return
        navigation = self._navigation
        self._tree.figure.select([])
        if navigation.panel is Panel.OUTLINE:
            self._outline.display(self._navigation.drawing.tree, nodes[0])
            self._tree.figure.pin(nodes[:1])
        elif navigation.panel is Panel.OWN_SEARCH:
            navigation.go_to(nodes[0])
        else:
            end, self._next_end = self._next_end, 1 - self._next_end
            self._set_end(end, nodes[0])

    def _turn(self, *_: Any) -> None:
        for name, panel in self._panels.items():
            panel.visible = name is self._navigation.panel
        self._show()

    def _show(self, *_: Any) -> None:
        navigation = self._navigation
        if not navigation.routes or navigation.dataset is None:
            return
        drawing = navigation.drawing
        self._guide.param.update(options=list(navigation.drawings), value=navigation.guide)
        for box, node in zip(self._ends, navigation.ends, strict=True):
            box.offer(drawing.tree.network.names, drawing.tree.network.ids, node)
        if drawing is not self._tree.figure.drawing:
            self._tree.display(drawing)
            self._outline.display(drawing.tree)
        label = self._choice.label_of(navigation.dataset)
        self._tree.title.object = heading(
            navigation.guide,
            f"· stretch {drawing.tree.score('stretch'):.3f} · {label}",
            _CLICKS.get(navigation.panel, "Click one node and then another, or find them by name."),
        )
        self._show_routes()

    def _show_routes(self, *_: Any) -> None:
        navigation = self._navigation
        if not navigation.routes or navigation.dataset is None:
            return
        last = max(navigation.last_step, 1)
        step = last if navigation.step is None else min(navigation.step, last)
        self._step.param.update(end=last, value=step)
        shown = {name: route[: step + 1] for name, route in navigation.routes.items()}
        if navigation.panel is Panel.OWN_SEARCH:  # it is no fun with the answer in view
            shown = {"search": navigation.walk}
        elif navigation.panel is not Panel.ROUTES:
            shown = {}
        self._layer.show(navigation.drawing.points, shown)
        self._tree.figure.pin([*navigation.ends, *shown.get("search", [])[:0:-1]])
        parts = []
        for name, (title, sentence) in _ROUTES.items():
            route = navigation.routes[name]
            visited = route_markup(navigation.dataset, route[: step + 1])
            if step + 1 < len(route):
                visited += " → …"
            parts.append(
                f"<h2>{mark(_route_key(name))} {title} "
                f"<span>· {outcome(route, navigation.ends[1])}</span></h2>"
                f'{sentence}<p class="route">{visited}</p>'
            )
        if navigation.dataset.flows.directed:
            parts.append(AGAINST)
        self._route_list.object = "".join(parts)

    def _show_table(self, *_: Any) -> None:
        table = self._navigation.table
        if table is None:
            if self._navigation.is_halted:
                waiting = f"This was stopped. {link('on', 0, 'Carry on')}"
            else:
                waiting = "This comes once all trees are evolved."
            self._chart_title.object = heading("Guides compared") + waiting
            self._charts[0].object = self._charts[1].object = None
            return
        limit = hop_limit(self._navigation.drawing.tree.network)
        self._chart_title.object = heading(
            "Guides compared",
            "· the same random pairs for all",
            f"A good guide arrives often, and in few hops. A search gives up after {limit}.",
        )
        if self._navigation.can_add_regions:
            self._chart_title.object += link("regions", 0, "Add the region hierarchy")
        self._charts[0].object, self._charts[1].object = guide_charts(table)

    def __panel__(self) -> Any:
        side = side_column(self._panel, *self._panels.values())
        return pn.Column(
            self._toolbar,
            *curtained(
                self._navigation,
                pn.Row(self._tree, side, sizing_mode="stretch_both", min_height=0),
            ),
            sizing_mode="stretch_both",
        )
