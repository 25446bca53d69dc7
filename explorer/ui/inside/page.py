"""The page Inside, within the app. It follows the run of Evolve."""

from collections.abc import Mapping
from typing import Any

from explorer.data.dataset import Dataset
from explorer.trees.settings import MAX_GENERATIONS
from explorer.ui.common.address import whole_number
from explorer.ui.common.controls import data_select
from explorer.ui.common.page import Opener, Page, PageView, Watched
from explorer.ui.common.preset_select import preset_select
from explorer.ui.common.visit import Visit
from explorer.ui.inside.model import Inside


class InsidePage(Page):
    name, title = "inside", "Inside"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model = Inside(visit.jobs)
        self.timeline = self.model.timeline
        self._followed: object = None  # where Evolve stood; if it still does, this page stays too
        visit.evolution.param.watch(self._follow, ["dataset", "settings"])

    def build(self) -> PageView:
        from explorer.ui.inside.view import InsideView

        leading = (
            data_select("Network", self.choice),
            preset_select(self.visit.evolution, self.visit.jobs),
        )
        return InsideView(self.model, leading)

    def enter(self) -> None:
        self.choice.load()
        self._follow()

    def leave(self) -> None:
        self.model.timeline.pause()

    def address(self) -> dict[str, Any]:
        values = super().address()
        values.pop("reached", None)
        if self.model.traced and self.model.is_ready:
            values["generation"] = self.model.generation
            values["pair"] = self.model.pair + 1
            values["move"] = max(self.model.timeline.shown, 0)
        return values

    def watched(self) -> Watched:
        return [(self.model.timeline, ["shown"])]

    def opener(self, values: Mapping[str, str]) -> Opener:
        open_run = super().opener(values)
        generation = max(whole_number(values, "generation", 1, 0, MAX_GENERATIONS), 1)
        pair = whole_number(values, "pair", 1, 1, 1_000) - 1 if "pair" in values else None
        move = whole_number(values, "move", 0, 0, 10_000)

        def show(dataset: Dataset) -> None:
            open_run(dataset)
            self.choice.choose(dataset)
            self.visit.page = self.name  # entering the page picks a mating of its own
            self.model.turn_to(dataset, self.visit.evolution.settings, generation, pair, move)

        return show

    def _follow(self, *_: Any) -> None:
        evolution = self.visit.evolution
        if self.is_shown and evolution.dataset:
            place = evolution.dataset, evolution.settings, max(evolution.timeline.wanted, 1)
            if place != self._followed or not self.model.is_ready:
                self._followed = place
                self.model.turn_to(*place)
