"""The page Regions, within the app."""

from collections.abc import Mapping
from typing import Any

from explorer.data.dataset import Dataset
from explorer.declaring import Setting, parsed_settings
from explorer.reading.catalogue.entries import CATALOGUE
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import Cut
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.rule import Rule
from explorer.regions.settings import RegionSettings
from explorer.ui.controls.button import Button
from explorer.ui.controls.layout import data_select
from explorer.ui.regions.model import Panel, Regions
from explorer.ui.regions.scene import Choice, Drill
from explorer.ui.state.address import chosen, whole_number
from explorer.ui.state.page import Opener, Page, PageView, Watched
from explorer.ui.state.tab import MIGRATION, Visit

_LEVEL = Setting(float, "h", "the level of the cut", high=1)
_MAX_COUNT = 10**6
_SAVED = "saved"  # in place of a step, for a search that was saved before its end


class RegionsPage(Page):
    name, title = "regions", "Regions"
    shares_the_run = False

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model = Regions(visit.jobs, visit.belongings)
        self.choice, self.timeline = visit.flows, self.model.timeline
        self.choice.param.watch(lambda event: self.model.turn_to(event.new), "dataset")
        visit.param.watch(self._open, "opened")

    def build(self) -> PageView:
        from explorer.ui.controls.dropper import drop_area
        from explorer.ui.regions.view import RegionsView

        flows, migration = self.choice, CATALOGUE[MIGRATION]
        fetch = Button(
            "Fetch US migration",
            "download",
            lambda: setattr(flows, "source", MIGRATION),
            visible=not migration.at_hand,
        )
        flows.param.watch(lambda *_: setattr(fetch, "visible", not migration.at_hand), "dataset")
        leading = [data_select("Flows", flows), fetch]
        return RegionsView(self.model, self.visit.jobs, leading, drop_area)

    def enter(self) -> None:
        self.visit.on_show = self._on_show
        self.choice.load()

    def leave(self) -> None:
        self.visit.note_on_show()

    def _on_show(self) -> Partition | None:
        return self.model.on_show.whole if self.model.scene and self.model.is_ready else None

    def address(self) -> dict[str, Any]:
        model = self.model
        values = self.choice.address() | model.settings.changes()
        if model.panel is not Panel.TABLE:
            values["panel"] = _key(model.panel)
        if model.hierarchy is None or not model.is_ready:
            return values | _address_of(model.choice)
        values |= _address_of(model.choice if model.is_busy else model.on_show.choice)
        if model.step is not None:
            values["step"] = model.step
        elif not model.hierarchy.is_final and not model.timeline.playing:
            values["step"] = _SAVED
        return values

    def watched(self) -> Watched:
        cut = ["scene", "settings", "readiness", "panel"]
        return [(self.model, cut), (self.model.timeline, ["shown", "playing"])]

    def opener(self, values: Mapping[str, str]) -> Opener:
        settings = RegionSettings(**parsed_settings(RegionSettings, values))
        choice, is_saved, step = _choice_in(values), values.get("step") == _SAVED, None
        if "step" in values and not is_saved:
            step = whole_number(values, "step", 0, 0, _MAX_COUNT)
        panel = chosen(values, "panel", {_key(own): own for own in Panel})

        def show(dataset: Dataset) -> None:
            self.model.wish_for(choice, step)
            self.model.panel = panel
            unfinished = self.visit.belongings.fit_of(dataset, settings, is_final=False)
            if is_saved and unfinished:
                self.model.open(unfinished)
            elif step is None:
                self.model.show_fit(dataset, settings)
            else:
                self.model.show_step(dataset, settings, step)

        return show

    def _open(self, event: Any) -> None:
        if isinstance(event.new, Hierarchy):
            self.model.reopen(event.new)


def _key(panel: Panel) -> str:
    return panel.name.lower().replace("_", "-")


def _address_of(choice: Choice) -> dict[str, Any]:
    values = {"h" if name == "level" else name: own for name, own in choice.cut.keywords().items()}
    if choice.period is not None:
        values["period"] = choice.period
    if drill := choice.drill:
        values |= {"drill": drill.place, "at": drill.at, "parts": drill.parts}
    return values


def _choice_in(values: Mapping[str, str]) -> Choice:
    cut, rule = (
        Cut(whole_number(values, "k", 5, 1, _MAX_COUNT)),
        Rule(**parsed_settings(Rule, values)),
    )
    if rule.given():
        cut = Cut(rule=rule)
    elif "h" in values:
        cut = Cut(level=_LEVEL.checked("h", _LEVEL.parsed("h", values["h"])))
    drill = None
    if "drill" in values:
        at, parts = (whole_number(values, name, 1, 1, _MAX_COUNT) for name in ("at", "parts"))
        drill = Drill(values["drill"], at, parts)
    return Choice(cut, values.get("period"), drill)
