"""The page Navigate, within the app."""

import re
from collections.abc import Mapping
from typing import Any

from explorer.data.dataset import Dataset
from explorer.trees.comparison import is_comparable
from explorer.trees.navigation import STRATEGIES
from explorer.ui.navigate.model import GUIDES, Navigation, Panel, Wish
from explorer.ui.state.address import chosen, whole_number
from explorer.ui.state.page import Opener, Page, PageView, Watched
from explorer.ui.state.tab import Visit

_LEFT_OUT = (
    "Your run from Evolve is not among these trees, since it has visits or spans only some of the "
    "nodes. Its menu is on Evolve."
)


class NavigatePage(Page):
    name, title = "navigate", "Navigate"
    outlast_the_data = "panel", "search"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model = Navigation(visit.jobs)
        self.choice.param.watch(self._follow, "dataset")
        visit.evolution.param.watch(self._follow, "kept")

    def build(self) -> PageView:
        from explorer.ui.navigate.view import NavigateView

        return NavigateView(self.model, self.visit.jobs, self.choice)

    def enter(self) -> None:
        self.choice.load()
        self._follow()

    def leave(self) -> None:
        self.model.keeps_guide = False

    def address(self) -> dict[str, Any]:
        values = super().address()
        model = self.model
        if model.dataset and model.dataset is self.choice.dataset and model.is_ready:
            values["from"], values["to"] = (model.dataset.network.ids[end] for end in model.ends)
            values["guide"] = next(key for key, own in GUIDES.items() if own == model.coming_guide)
            values["search"] = next(key for key, own in STRATEGIES if own == model.epsilon)
            values["panel"] = model.panel.name.lower()
            if model.step is not None:
                values["step"] = model.step
            if len(model.walk) > 1:
                values["walk"] = "-".join(map(str, model.walk[1:]))
        return values

    def watched(self) -> Watched:
        names = ["routes", "walk", "step", "guide", "epsilon", "panel", "readiness", "is_halted"]
        return [(self.model, names)]

    def opener(self, values: Mapping[str, str]) -> Opener:
        panels = {panel.name.lower(): panel for panel in Panel}
        panel = chosen(values, "panel", panels)
        epsilon, guide = chosen(values, "search", dict(STRATEGIES)), chosen(values, "guide", GUIDES)
        ends = (values["from"], values["to"]) if "from" in values and "to" in values else ()
        walk = tuple(map(int, re.findall("[0-9]{1,9}", values.get("walk", ""))))
        step = whole_number(values, "step", 0, 0, 10**9) if "step" in values else None

        def show(dataset: Dataset) -> None:
            self.model.param.update(panel=panel, epsilon=epsilon)
            self.model.wish_for(Wish(ends, guide if "guide" in values else "", walk, step))
            if dataset is self.choice.dataset:
                self._follow()

        return show

    def _follow(self, *_: Any) -> None:
        """The trees take a while, so they are made only while the page is in view."""
        if self.is_shown:
            dataset, run = self.choice.dataset, self.visit.evolution.kept
            is_own = run and run.dataset is dataset and is_comparable(run)
            if run and run.dataset is dataset and not is_own:
                self.visit.jobs.notice = _LEFT_OUT
            self.model.turn_to(dataset, run.best if run and is_own else None)
