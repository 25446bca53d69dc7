"""The page Regions, within the app."""

from collections.abc import Mapping
from typing import Any

from explorer.data.dataset import Dataset
from explorer.declaring import Setting, parsed_settings
from explorer.reading.catalogue.entries import CATALOGUE
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.settings import RegionSettings
from explorer.ui.common.address import whole_number
from explorer.ui.common.button import Button
from explorer.ui.common.controls import data_select
from explorer.ui.common.page import Opener, Page, PageView, Watched
from explorer.ui.common.visit import MIGRATION, Visit
from explorer.ui.regions.model import Drill, Regions, Wish

_LEVEL = Setting(float, "h", "the level of the cut", high=1)
_MAX_COUNT = 10**6
_SAVED = "saved"  # in place of a step, for a search that was saved before its end


class RegionsPage(Page):
    name, title = "regions", "Regions"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model = Regions(visit.jobs, visit.belongings)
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
        self.visit.on_show = self._on_show
        self.choice.load()

    def _on_show(self) -> tuple[Hierarchy | None, int]:
        return self.model.hierarchy if self.model.is_ready else None, self.model.outer_k

    def address(self) -> dict[str, Any]:
        model = self.model
        values = self.choice.address() | model.settings.changes() | {"k": model.outer_k}
        if model.hierarchy is None or not model.is_ready:
            return values
        if drill := model.drilled:
            values |= {"drill": drill.place, "at": drill.at, "parts": drill.parts}
        elif model.level != model.hierarchy.level_at(model.k):
            values["h"] = model.level
        if model.step is not None:
            values["step"] = model.step
        elif not model.hierarchy.is_final and not model.timeline.playing:
            values["step"] = _SAVED
        return values

    def watched(self) -> Watched:
        cut = ["hierarchy", "settings", "k", "level", "focus", "readiness"]
        return [(self.model, cut), (self.model.timeline, ["shown", "playing"])]

    def opener(self, values: Mapping[str, str]) -> Opener:
        settings = RegionSettings(**parsed_settings(RegionSettings, values))
        wish = Wish(whole_number(values, "k", 5, 1, _MAX_COUNT))
        if "h" in values:
            wish = wish._replace(level=_LEVEL.checked("h", _LEVEL.parsed("h", values["h"])))
        if "drill" in values:
            at, parts = (whole_number(values, name, 1, 1, _MAX_COUNT) for name in ("at", "parts"))
            wish = wish._replace(drill=Drill(values["drill"], at, parts))
        is_saved = values.get("step") == _SAVED
        if "step" in values and not is_saved:
            wish = wish._replace(step=whole_number(values, "step", 0, 0, _MAX_COUNT))

        def show(dataset: Dataset) -> None:
            unfinished = self.visit.belongings.fit_of(dataset, settings, is_final=False)
            if is_saved and unfinished:
                self.model.open(unfinished)
            elif wish.step is None:
                self.model.show_fit(dataset, settings)
            else:
                self.model.fit(dataset, settings)
            self.model.wish_for(wish)

        return show

    def _open(self, event: Any) -> None:
        if isinstance(event.new, Hierarchy):
            self.model.open(event.new)
