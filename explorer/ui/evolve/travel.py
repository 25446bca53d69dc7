"""The controls for lengths and demand, and the lists of a tree's detours and missing links."""

from typing import Any

import pandas as pd

from explorer.data.shape import path_between
from explorer.data.shortest import shortest_paths
from explorer.plots.legend import Key
from explorer.plots.trees.route_layer import ROUTE_STYLES, RouteLayer
from explorer.plots.trees.tree_figure import Drawing
from explorer.ui.controls.choices import Segments, Select
from explorer.ui.controls.view import View
from explorer.ui.evolve.scene import EvolveLooks, EvolveScene
from explorer.ui.state.state import State
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, heading, link
from explorer.ui.trees.watched import Watched, with_travel
from explorer.ui.updates import update, when_changed

_CHOICES = {
    "length": {"hops": "", "distance": "distance"},
    "demand": {"all pairs alike": "", "the flows": "flows"},
}
_HELD_AS = {"length": "lengths", "demand": "demand"}
_SIDES = {"Curves": "", "Worst detours": "detours", "Links to add": "shortcuts"}
_COLUMNS = {
    "detours": {
        "flow": "trips",
        "shortest": "shortest",
        "in_tree": "by tree",
        "extra_travel": "extra travel",
    },
    "shortcuts": {
        "length": "length",
        "in_tree": "by tree",
        "flow": "trips",
        "saving": "saves",
        "cost": "cost",
    },
}
_HEADINGS = {
    "detours": ("Worst detours", "These pairs add most travel to that of the network."),
    "shortcuts": ("Links that would save most", "Each is added to the tree on its own."),
}


class TravelPanel:
    """`selects` choose lengths and demand. `layout` has a list, whose chosen row is drawn."""

    def __init__(self, view: View[EvolveScene], plot: Any) -> None:
        self.selects = [
            Select(name.capitalize(), (), 150, view.does(with_travel, name)) for name in _CHOICES
        ]
        self.switch = Segments(_SIDES, view.does(_with_side), margin=(2, 10, 6, 10))
        self.layout = Markup(on_click=view.does(_with_row), scrolls=True)
        self._routes, self.keys = RouteLayer(plot), list[Key]()

    def show_controls(self, state: State, scene: EvolveScene | None) -> None:
        watched, dataset = state.of(Watched), scene and scene.run.dataset
        data, has_lists = watched.data, bool(scene and scene.run.network.is_weighted)
        for select, (name, options) in zip(self.selects, _CHOICES.items(), strict=True):
            value, own = getattr(data, name), dataset and getattr(dataset, _HELD_AS[name])
            is_loaded = own is not None and not value
            can_be_had = name == "demand" or bool(dataset and dataset.has_distances)
            options = {"as loaded": ""} if is_loaded else options
            select.display(value, options, disabled=is_loaded, visible=is_loaded or can_be_had)
        side = state.of(EvolveLooks).side
        self.switch.display(side, visible=has_lists and not watched.outline)
        update(self.layout, visible=has_lists and bool(side) and not watched.outline)

    @when_changed
    def show(self, drawing: Drawing, table: pd.DataFrame | None, side: str, row: int) -> None:
        routes, self.keys = {}, []
        if table is not None and 0 < row <= len(table):
            tree, (a, b) = drawing.tree, map(int, table.iloc[row - 1, :2])
            shortest = [a, b]
            if side == "detours":
                parents = shortest_paths(
                    tree.network.length_matrix, table.iloc[[row - 1], 0].to_numpy()
                )[1][0]
                shortest = path_between(parents, a, b)
            routes = {"tree": path_between(tree.shape.parent, a, b), "search": shortest}
            names = "the way by the tree", "the shortest way" if side == "detours" else "the link"
            styles = (ROUTE_STYLES[route] for route in routes)
            self.keys = [
                Key("line", c, name, w) for name, (c, w, _) in zip(names, styles, strict=True)
            ]
        self._routes.show(drawing.points, routes)
        if side:
            update(self.layout, object=_list(drawing, table, side, row) + legend(self.keys))


def _list(drawing: Drawing, table: pd.DataFrame | None, side: str, chosen: int) -> str:
    (title, sentence), names = _HEADINGS[side], drawing.tree.network.names
    if table is None:
        return heading(title, "· on the way")
    if table.empty:
        return heading(title, "", "There are none: every trip takes a shortest way.")
    columns = _COLUMNS[side]
    rows = "".join(f"<th>{words}</th>" for words in ("", *columns.values()))
    for at, (a, b, *_) in enumerate(table.itertuples(index=False), 1):
        cells = "".join(f"<td>{_number(table[name].iloc[at - 1], name)}</td>" for name in columns)
        button = link("row", at, f"{names[a]} – {names[b]}", "name")
        rows += f'<tr class="{"chosen" * (at == chosen)}"><td>{button}</td>{cells}</tr>'
    markup = heading(title, "", f"{sentence} Click one to see it.")
    return f'{markup}<table class="regions">{rows}</table>'


def _number(value: float, column: str) -> str:
    if column == "cost":
        return f"{value:.4f}"
    return f"{value:,.0f}" if 100 <= value < 1e12 else f"{value:.3g}"


def _with_side(state: State, side: str) -> State:
    return state.changed(EvolveLooks, side=side, row=1)


def _with_row(state: State, _action: str, row: int) -> State:
    return state.changed(EvolveLooks, row=row)
