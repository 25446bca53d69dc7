"""The page Navigate, within the app."""

from collections.abc import Mapping
from typing import Any

from explorer.data.dataset import Dataset
from explorer.ui.common.controls import data_select
from explorer.ui.common.page import Opener, Page, PageView, Watched
from explorer.ui.common.visit import Visit
from explorer.ui.navigate.model import Navigation


class NavigatePage(Page):
    name, title = "navigate", "Navigate"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model = Navigation(visit.jobs)
        self.choice.param.watch(self._follow, "dataset")

    def build(self) -> PageView:
        from explorer.ui.navigate.view import NavigateView

        return NavigateView(self.model, self.visit.jobs, [data_select("Network", self.choice)])

    def enter(self) -> None:
        self.choice.load()
        self._follow()

    def address(self) -> dict[str, Any]:
        values = super().address()
        if dataset := self.model.dataset:
            values["from"], values["to"] = (dataset.network.ids[end] for end in self.model.ends)
        return values

    def watched(self) -> Watched:
        return [(self.model, ["ends", "dataset"])]

    def opener(self, values: Mapping[str, str]) -> Opener:
        open_run = super().opener(values)

        def show(dataset: Dataset) -> None:
            open_run(dataset)
            if "from" in values and "to" in values:
                self.model.wished_ends = values["from"], values["to"]

        return show

    def _follow(self, *_: Any) -> None:
        """The trees take a while, so they are made only while the page is in view."""
        if self.is_shown:
            dataset, run = self.choice.dataset, self.visit.evolution.kept
            self.model.turn_to(dataset, run.best if run and run.dataset is dataset else None)
