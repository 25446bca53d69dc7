"""The page Regions, as functions of the state."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from explorer.data.dataset import Dataset
from explorer.declaring import Setting, parsed_settings
from explorer.errors import ExplorerError
from explorer.reading.catalogue.entries import CATALOGUE
from explorer.regions.partitions.cut import Cut
from explorer.regions.partitions.rule import Rule
from explorer.regions.settings import RegionSettings
from explorer.ui.regions.scene import RegionsScene, regions_scene
from explorer.ui.regions.searching import Search
from explorer.ui.regions.state import MAX_COUNT, SAVED, Drill, Regions
from explorer.ui.state.address import read, value_in, whole_number, written
from explorer.ui.state.data import MIGRATION, Data, data_in
from explorer.ui.state.page import Page
from explorer.ui.state.player import END
from explorer.ui.state.results import Results
from explorer.ui.state.state import State

_LEVEL = Setting(float, "h", "the level of the cut", high=1)


class RegionsPage(Page[RegionsScene]):
    name, title, speed = "regions", "Map of regions", 5

    def scene(self, state: State, results: Results) -> RegionsScene | None:
        return regions_scene(state, results)

    def address(self, state: State, results: Results) -> dict[str, Any]:
        regions = state.of(Regions)
        values = regions.data.address(results) | regions.settings.changes()
        if not regions.method:
            del values["method"]
        values |= {
            "h" if name == "level" else name: v for name, v in regions.cut.keywords().items()
        }
        if drill := regions.drill:
            values |= {"drill": drill.place, "at": drill.at, "parts": drill.parts}
            values |= {"parts-by": "level"} if drill.by_level else {}
            values |= {"above": "-".join(map(str, drill.above))} if drill.above else {}
        if regions.step is not None:
            values["step"] = "saved" if regions.step == SAVED else regions.step
        return values | written(regions)

    def opened(self, state: State, values: Mapping[str, str], results: Results) -> State:
        before, given = state.of(Regions), parsed_settings(RegionSettings, values)
        settings, cut = RegionSettings(**given), _cut_in(values)
        regions = Regions(
            data=data_in(values, results, before.data),
            settings=settings,
            method="" if settings.method == RegionSettings().method else given.get("method", ""),
            step=_step_in(values),
            cut=cut,
            rule=cut.rule or before.rule,
            drill=_drill_in(values),
            **read(Regions, values),
        )
        return state.having(regions)

    def subject(self, state: State) -> Hashable:
        return state.of(Regions).data, state.of(Regions).settings

    def started(self, state: State, given: Sequence[Dataset]) -> State:
        if given:
            return state.changed(Regions, data=Data(given[0]))
        return (
            state.changed(Regions, data=Data(MIGRATION)) if CATALOGUE[MIGRATION].at_hand else state
        )

    def settled(self, state: State, scene: RegionsScene) -> State:
        regions, sliced = scene.regions, scene.sliced
        if sliced and scene.is_final and sliced.asked.step is None:
            regions = replace(regions, step=None, drill=sliced.drill)
        return state.having(regions)

    def cancelled(self, state: State, results: Results) -> State:
        regions = state.of(Regions)
        dataset = regions.data.loaded(results)
        if dataset is None or regions.step == SAVED:
            return state
        request = Search(dataset, regions.settings, regions.step)
        searched = results.peek(request)
        if searched is None or not searched.stages or request.is_answered_by(searched):
            return state
        return state.changed(Regions, step=len(searched.stages) - 1)

    def frame(self, state: State) -> int | None:
        step = state.of(Regions).step
        return None if step == SAVED else step

    def at_frame(self, state: State, frame: int) -> State:
        return state.changed(Regions, step=None if frame >= END else min(frame, MAX_COUNT))


def _step_in(values: Mapping[str, str]) -> int | None:
    if "step" not in values:
        return None
    return SAVED if values["step"] == "saved" else whole_number(values, "step", 0, 0, MAX_COUNT)


def _cut_in(values: Mapping[str, str]) -> Cut:
    rule = Rule(**parsed_settings(Rule, values))
    if rule.given():
        return Cut(rule=rule)
    if "h" in values:
        return Cut(level=value_in(values, _LEVEL))
    return Cut(whole_number(values, "k", 5, 1, MAX_COUNT))


def _drill_in(values: Mapping[str, str]) -> Drill | None:
    if "drill" not in values:
        return None
    at, parts = (whole_number(values, name, 1, 1, MAX_COUNT) for name in ("at", "parts"))
    texts = values["above"].split("-") if "above" in values else []
    if len(texts) % 2:
        raise ExplorerError("above must have pairs of numbers, such as 5-3.")
    above = tuple(whole_number({"above": text}, "above", 1, 1, MAX_COUNT) for text in texts)
    return Drill(values["drill"], at, parts, values.get("parts-by") == "level", above)
