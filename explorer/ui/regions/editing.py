"""Moving a place or merging two regions by hand."""

from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.edits import merged, with_edit, without_edit
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.state import Regions
from explorer.ui.state.state import State
from explorer.ui.style.text import link


def can_edit(scene: RegionsScene) -> bool:
    """Edits are made on the regions of all places and periods."""
    sliced = scene.sliced
    return sliced is not None and not (sliced.drill or sliced.period) and sliced.shown.is_final


def edit_links(scene: RegionsScene) -> list[str]:
    """Their action is "pick", which `picking` answers."""
    own = scene.selection
    if own is None or not can_edit(scene):
        return []
    if kind := scene.regions.picking:
        what = "to move it to" if kind == "move" else "to merge with"
        return [f"<b>Click or find the region {what}.</b>", link("pick", 0, "Leave it")]
    links = [] if own.is_region else [link("pick", 1, "Move to…")]
    return [*links, link("pick", 2, "Merge region with…")] if own.region else links


def picking(state: State, number: int) -> State:
    return state.changed(Regions, picking={1: "move", 2: "merge"}.get(number, ""))


def picked(state: State, scene: RegionsScene, place: int) -> State:
    """The selection goes to the region of this place."""
    kind, state = state.of(Regions).picking, picking(state, 0)
    if scene.selection is None:
        return state
    return edited(state, scene, kind, scene.selection.place, int(scene.partition.numbers[place]))


def edited(state: State, scene: RegionsScene, kind: str, place: int, region: int) -> State:
    """Review opens, with the regions before and after."""
    regions = scene.partition
    own = int(regions.numbers[place])
    if not (scene.is_final and can_edit(scene)) or region in (own, SET_ASIDE):
        return state
    if kind == "merge" and own != SET_ASIDE:
        regions = merged(regions, own, region)
    else:
        regions = with_edit(regions, "move", place, region)
    return state.having(regions.annotations, scene.dataset).changed(Regions, panel="review")


def unedited(state: State, scene: RegionsScene, at: int) -> State:
    """Take back the edit at this position among those on show."""
    if not scene.is_final or scene.sliced is None or at >= len(scene.sliced.whole.edits):
        return state
    return state.having(without_edit(scene.sliced.whole, at), scene.dataset)
