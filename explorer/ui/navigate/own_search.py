"""Try a search yourself."""

from html import escape
from itertools import compress
from typing import Any

import numpy as np
import panel as pn

from explorer.trees.navigation import tree_guide
from explorer.ui.controls.layout import on_value, tick_box
from explorer.ui.navigate.model import Navigation
from explorer.ui.navigate.routes import AGAINST, against_links, arrows, outcome
from explorer.ui.style.text import Markup, link

_MOST_CHOICES = 2_500


class OwnSearch(pn.viewable.Viewer):
    """The links of the node where the visitor stands, with or without the tree's hints."""

    def __init__(self, navigation: Navigation, **params: Any) -> None:
        super().__init__(**params)
        self._navigation = navigation
        self.hints = tick_box("Show the tree’s hints")
        self._markup = Markup(on_click=lambda _, node: navigation.go_to(node), scrolls=True)
        on_value(self.hints, self._write)
        navigation.param.watch(self._write, ["walk", "routes"])
        self._write()

    def _write(self, *_: Any) -> None:
        navigation = self._navigation
        dataset = navigation.dataset
        if not navigation.routes or dataset is None:
            return
        tree, walk, target = navigation.drawing.tree, navigation.walk, navigation.ends[1]
        names = tree.network.names
        crumbs = "".join(
            arrow + link("go", node, names[node])
            for arrow, node in zip(arrows(dataset, walk), walk, strict=True)
        )
        if walk[-1] == target:
            shortest, guided = (
                outcome(navigation.routes[name], target) for name in ("shortest", "search")
            )
            body = (
                f"<h2>You arrived in {len(walk) - 1}.</h2>The shortest path: {shortest}. "
                f"The guided search: {guided}."
            )
        else:
            choices = sorted(tree.network.neighbours(walk[-1]).tolist(), key=names.__getitem__)
            labels = {node: names[node] for node in choices}
            if self.hints.value:
                hops_left = tree_guide(tree)(target)
                choices = [choices[at] for at in np.argsort(hops_left[choices], kind="stable")]
                labels = {node: f"{names[node]} ({hops_left[node]})" for node in choices}
            hint = " Brackets give the hops left along the tree." if self.hints.value else ""
            against = against_links(dataset, [walk[-1]] * len(choices), choices)
            for node in compress(choices, against):
                labels[node] = f"← {labels[node]}"
            if any(against):
                hint += f" {AGAINST}"
            body = f"<p>Click your way to <b>{escape(names[target])}</b>.{hint}</p>" + "".join(
                link("go", node, labels[node], "chip") for node in choices[:_MOST_CHOICES]
            )
        self._markup.object = f'<nav class="crumbs">{crumbs}</nav>{body}'

    def __panel__(self) -> Any:
        return pn.Column(self.hints, self._markup, sizing_mode="stretch_both", min_height=0)
