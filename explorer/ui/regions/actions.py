"""What the controls of the page Regions do to the state."""

from dataclasses import dataclass, replace
from typing import Any

from explorer.data.dataset import Dataset
from explorer.reading.file import File
from explorer.reading.groups import SeveralGroupings, load_groups
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import Annotations, Cut, Groups
from explorer.regions.partitions.partition import Partition, groups_of
from explorer.regions.partitions.rule import PRESETS, VALUES, Rule
from explorer.regions.settings import RegionSettings
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.regions.editing import can_edit, picked
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.state import NO_FIT, SAVED, Drill, GivenGroups, Regions, settings_with
from explorer.ui.state.data import Data
from explorer.ui.state.results import Results
from explorer.ui.state.state import State

_PARTS_AT_FIRST = 3  # of a region that is drilled into
_MAX_GROUPS = 20


def with_flows(state: State, data: Data) -> State:
    if data == state.of(Regions).data:
        return state
    return state.changed(
        Regions,
        data=data,
        step=None,
        drill=None,
        period=None,
        place=None,
        is_region=False,
        filter="",
    )


def with_setting(state: State, name: str, value: Any) -> State:
    """Unless a method was picked, it follows the other settings, there and back."""
    regions = state.of(Regions)
    if name == "method":
        settings = regions.settings.changed(name, value)
        method = "" if value == RegionSettings().method else value
    else:
        method = regions.method
        settings = settings_with(regions.settings, method, **{name: value})
    if settings == regions.settings:
        return state
    return state.changed(Regions, settings=settings, method=method, step=None)


def showing_fit(state: State, data: Data, fit: Hierarchy, cut: Cut) -> State:
    """A fit that was saved brings its names, unless the visitor has given some since."""
    if state.of(Annotations, fit.dataset) == Annotations():
        state = state.having(fit.annotations, fit.dataset)
    follows = settings_with(fit.settings, "") == fit.settings
    return state.changed(
        Regions,
        data=data,
        settings=fit.settings,
        method="" if follows else fit.settings.method,
        step=None if fit.is_final else SAVED,
        cut=cut,
        drill=None,
        period=None,
    )


def cut_into(state: State, count: int) -> State:
    """So many regions, or parts of the region drilled into."""
    if drill := state.of(Regions).drill:
        return state.changed(Regions, drill=drill._replace(parts=count))
    return state.changed(Regions, cut=Cut(count))


def cut_at(state: State, scene: RegionsScene, level: float) -> State:
    """The cut keeps its kind: under By number, a level gives a number."""
    regions, sliced = state.of(Regions), scene.sliced
    if sliced is None:
        return state
    k = sliced.shown.count_at(level)
    if regions.drill:
        return cut_into(state, int((sliced.cuts <= k).sum()))
    return state.changed(Regions, cut=Cut(k) if regions.way == "number" else Cut(level=level))


def cut_by(state: State, scene: RegionsScene, way: str) -> State:
    """The map stays as it is, unless a rule comes in or a tie cannot be told by a level."""
    regions, sliced = state.of(Regions), scene.sliced
    if way == regions.way or sliced is None:
        return state
    if way == "rule":
        return state.changed(Regions, cut=Cut(rule=regions.rule), drill=None)
    if regions.drill:
        return state.changed(Regions, drill=regions.drill._replace(by_level=way == "level"))
    cut = Cut(sliced.partition.count) if way == "number" else Cut(level=sliced.level)
    return state.changed(Regions, cut=cut)


def with_rule(state: State, name: str, value: Any) -> State:
    """A least value pushes its target up, since a slider may pass that."""
    values = vars(state.of(Regions).rule) | {name: value}
    for what in ("containment", "size"):
        if name == f"min_{what}" and values["target_size"] is not None:
            values[f"target_{what}"] = max(values[f"target_{what}"], value)
    return _by_rule(state, values)


def with_kind_of_rule(state: State, kind: str) -> State:
    """A preset, "flat", or "sliding" from the present least values."""
    rule = state.of(Regions).rule
    values = vars(rule) | {"target_containment": None, "target_size": None}
    if kind in PRESETS:
        values |= dict(zip(VALUES, PRESETS[kind], strict=True))
    elif kind == "sliding":
        share, size, _, _ = rule.limits(1)
        values |= {"target_containment": min(round(share + 0.1, 6), 1), "target_size": 10 * size}
    return _by_rule(state, values)


def _by_rule(state: State, values: dict[str, Any]) -> State:
    # A self-containment of 0 still makes it a rule, where a size of 0 only adds words.
    least: dict[str, Any] = {
        "min_containment": values["min_containment"] or 0,
        "min_size": values["min_size"] or None,
    }
    rule = Rule(**values | least)
    return state.changed(Regions, cut=Cut(rule=rule), rule=rule, drill=None)


def selected(state: State, scene: RegionsScene, place: int, is_region: bool = False) -> State:
    """A place outside the region that is drilled into leads back to all regions."""
    focus = scene.sliced.focus if scene.sliced else None
    if focus is not None and not focus[place]:
        state = state.changed(Regions, drill=None)
    id_ = scene.dataset.flows.ids[place]
    return state.changed(Regions, place=id_, is_region=is_region, picking="")


def unselected(state: State) -> State:
    return state.changed(Regions, place=None, is_region=False, picking="")


def tapped(state: State, scene: RegionsScene, place: int) -> State:
    """The place's card takes the room of the table, but of no other panel."""
    if scene.regions.picking and can_edit(scene):
        return picked(state, scene, place)
    if state.of(Regions).panel == "table":
        state = state.changed(Regions, panel="place")
    return selected(state, scene, place)


def region_selected(state: State, scene: RegionsScene, region: int) -> State:
    """A region's card is its row of the table."""
    if scene.sliced is None or region not in scene.partition.members:
        return state
    state = selected(state, scene, scene.partition.namesakes[region].centre, True)
    return (
        state
        if scene.regions.panel == "table"
        else state.changed(Regions, panel="table", filter="")
    )


def found(state: State, scene: RegionsScene, at: int | None) -> State:
    """The names to find are those of the places, and then those of the regions."""
    if at is None:
        return unselected(state)
    is_picking = scene.regions.picking and can_edit(scene)
    if at < len(scene.dataset.names):
        if is_picking:
            return picked(state, scene, at)
        return selected(state, scene, at).changed(Regions, panel="place")
    regions = list(scene.partition.members) if scene.sliced else []
    at -= len(scene.dataset.names)
    if at >= len(regions):
        return state
    if is_picking:
        return picked(state, scene, scene.partition.members[regions[at]][0])
    return region_selected(state, scene, regions[at]).changed(Regions, filter="")


def at_scale(state: State, scene: RegionsScene, at: int) -> State:
    if at >= len(scene.scales) or scene.scales[at] is scene.partition:
        return state
    return state.changed(Regions, cut=scene.scales[at].cut, drill=None)


def cut_to_region(state: State, scene: RegionsScene, scale: Partition, region: int) -> State:
    if scale is not scene.partition:
        state = state.changed(Regions, cut=scale.cut, drill=None)
    return selected(state, scene, scale.namesakes[region].centre, True)


def sorted_by(state: State, column: str) -> State:
    """Amounts go from the largest, and names from A. The same column again turns the order."""
    regions, descending = state.of(Regions), column not in ("region", "name")
    if column == regions.sort:
        descending = not regions.descending
    return state.changed(Regions, sort=column, descending=descending)


def drilled(state: State, scene: RegionsScene) -> State:
    """Look at the parts of the selection's region alone."""
    sliced, selection = scene.sliced, scene.selection
    if sliced is None or selection is None or len(selection.members) < 2:
        return state
    # A region by rule or by hand is no cluster, so no section narrows it down at first.
    at = 1 if sliced.partition.cut.rule or sliced.partition.edits else sliced.k
    by_level, before = state.of(Regions).way == "level", sliced.drill
    above = (*before.above, before.at, before.parts) if before else ()
    place = sliced.shown.ids[selection.place]
    return state.changed(Regions, drill=Drill(place, at, _PARTS_AT_FIRST, by_level, above))


def stepped_up(state: State) -> State:
    drill = state.of(Regions).drill
    if drill is None or not drill.above:
        return state.changed(Regions, drill=None)
    *above, at, parts = drill.above
    return state.changed(Regions, drill=drill._replace(at=at, parts=parts, above=tuple(above)))


def annotated(state: State, dataset: Dataset, **changes: Any) -> State:
    return state.having(replace(state.of(Annotations, dataset), **changes), dataset)


def captioned(state: State, scene: RegionsScene, name: str, text: str) -> State:
    return annotated(state, scene.dataset, **{name: " ".join(text.split())})


def renamed(state: State, scene: RegionsScene, region: int, name: str) -> State:
    current = replace(scene.partition, annotations=state.of(Annotations, scene.dataset))
    return annotated(state, scene.dataset, names=current.renamed({region: name}).annotations.names)


def compared_with(state: State, scene: RegionsScene, other: Groups | int) -> State:
    """Groups, or the number of another fit."""
    if isinstance(other, Groups):
        return _with_groups(state, scene.dataset, other, []).changed(Regions, other=NO_FIT)
    return _with_groups(state, scene.dataset, None, []).changed(Regions, other=other)


@dataclass(frozen=True)
class ReadGroups(Request[list[Groups]]):
    """One for each column that could hold the groups."""

    dataset: Dataset
    file: File

    label = "Reading the groups"

    def work(self, job: Job) -> list[Groups]:
        dataset, file = self.dataset, self.file
        try:
            read = [load_groups(dataset, file)]
        except SeveralGroupings as several:
            read = [load_groups(dataset, file, column=column) for column in several.columns]
        return [groups_of(dataset, series) for series in read]


def with_file_of_groups(file: File, state: State, results: Results) -> State | None:
    dataset = state.of(Regions).data.loaded(results)
    groups = results.get(ReadGroups(dataset, file)) if dataset else None
    if dataset is None or groups is None:
        return None
    if len(groups) > 1:
        results.tell(f"{file.name} has several columns of groups. Pick one in the list.")
    return _with_groups(state, dataset, groups[0], groups)


def _with_groups(
    state: State, dataset: Dataset, compared: Groups | None, new: list[Groups]
) -> State:
    """The groups that were on show stay in the list: those of a saved run are nowhere else."""
    before = state.of(Annotations, dataset).compared
    listed = dict.fromkeys([*state.of(GivenGroups, dataset).groups, *filter(None, [before]), *new])
    state = state.having(GivenGroups(tuple(listed)[-_MAX_GROUPS:]), dataset)
    return annotated(state, dataset, compared=compared)
