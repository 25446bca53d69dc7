"""The page Regions, within the app."""

from collections.abc import Mapping
from typing import Any

from explorer.data.dataset import Dataset
from explorer.declaring import parsed_settings
from explorer.reading.catalogue.entries import CATALOGUE
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.settings import RegionSettings
from explorer.ui.common.address import whole_number
from explorer.ui.common.button import Button
from explorer.ui.common.controls import data_select
from explorer.ui.common.page import Opener, Page, PageView, Watched
from explorer.ui.common.visit import MIGRATION, Visit
from explorer.ui.regions.model import Regions


class RegionsPage(Page):
    name, title = "regions", "Regions"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model = Regions(visit.jobs, visit.results)
        self.choice, self.timeline = visit.flows, self.model.timeline
        self.choice.param.watch(lambda event: self.model.turn_to(event.new), "dataset")
        visit.param.watch(self._open, "opened")

    def build(self) -> PageView:
        from explorer.ui.regions.view import RegionsView

        flows, migration = self.choice, CATALOGUE[MIGRATION]
        fetch = Button(
            "Fetch US migration",
            "download",
            lambda: setattr(flows, "source", MIGRATION),
            visible=not migration.at_hand,
        )
        flows.param.watch(lambda *_: setattr(fetch, "visible", not migration.at_hand), "dataset")
        return RegionsView(self.model, self.visit.jobs, [data_select("Flows", flows), fetch])

    def enter(self) -> None:
        self.visit.on_show = lambda: (self.model.hierarchy, self.model.k)
        self.choice.load()

    def address(self) -> dict[str, Any]:
        return self.choice.address() | self.model.settings.changes() | {"k": self.model.k}

    def watched(self) -> Watched:
        return [(self.model, ["hierarchy", "k"])]

    def opener(self, values: Mapping[str, str]) -> Opener:
        settings = RegionSettings(**parsed_settings(RegionSettings, values))
        k = whole_number(values, "k", 5, 1, 10**6)

        def show(dataset: Dataset) -> None:
            self.model.fit(dataset, settings)
            self.model.ask_for(k)

        return show

    def _open(self, event: Any) -> None:
        if isinstance(event.new, Hierarchy):
            self.model.open(event.new)
