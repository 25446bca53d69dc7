"""The page Inside, within the app. It follows the run of Evolve."""

from collections.abc import Mapping
from typing import Any

from explorer.data.dataset import Dataset
from explorer.trees.settings import MAX_GENERATIONS, Settings
from explorer.ui.controls.layout import data_select
from explorer.ui.inside.model import Inside
from explorer.ui.state.address import whole_number
from explorer.ui.state.page import Opener, Page, PageView, Watched
from explorer.ui.state.readiness import Readiness
from explorer.ui.state.tab import Visit
from explorer.ui.trees.preset_select import preset_select

_OWN_VALUES = ("children", "pair", "move")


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
        if self.model.traced and self.model.is_ready and self._followed == self._place:
            values["children"] = self.model.generation
            values["pair"] = self.model.pair + 1
            values["move"] = max(self.model.timeline.shown, 0)
        return values

    def watched(self) -> Watched:
        return [(self.model.timeline, ["shown"])]

    def opener(self, values: Mapping[str, str]) -> Opener:
        of_evolve = max(whole_number(values, "generation", 1, 0, MAX_GENERATIONS), 1)
        generation = whole_number(values, "children", of_evolve, 1, MAX_GENERATIONS)
        pair = whole_number(values, "pair", 1, 1, 1_000) - 1 if "pair" in values else None
        move = whole_number(values, "move", 0, 0, 10_000)

        def show(dataset: Dataset) -> None:
            self._followed = self._place
            self.model.turn_to(dataset, self.visit.evolution.settings, generation, pair, move)

        return show

    def what_holds(self, own: dict[str, str], run: dict[str, str]) -> dict[str, str]:
        of_run = {name: own[name] for name in own if name not in _OWN_VALUES}
        return own if of_run == run else {}

    @property
    def _place(self) -> tuple[Dataset | None, Settings, int]:
        evolution = self.visit.evolution
        return evolution.dataset, evolution.settings, max(evolution.wanted, 1)

    def _follow(self, *_: Any) -> None:
        dataset, settings, generation = place = self._place
        is_due = place != self._followed or self.model.readiness is Readiness.STOPPED
        if self.is_shown and dataset and is_due:
            self._followed = place
            self.model.turn_to(dataset, settings, generation)
