"""The regions as a table, their names and captions, and how much the hierarchy explains."""

from html import escape
from typing import Any

from explorer.regions.checking.held_out import no_hierarchy_note
from explorer.regions.partitions.cut import Annotations
from explorer.regions.partitions.naming import LONGEST_TEXT
from explorer.ui.controls.entry_box import EntryBox
from explorer.ui.controls.layout import column
from explorer.ui.controls.view import View
from explorer.ui.regions.actions import captioned, region_selected, renamed, sorted_by, unselected
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.regions.state import Regions
from explorer.ui.regions.table_markup import Order, amount, table_markup
from explorer.ui.regions.towns import TownControls
from explorer.ui.state.state import State
from explorer.ui.style.text import Markup, link
from explorer.ui.updates import update, when_changed

_HINT = "<div>Supply and demand are the sides of self-containment. A heading sorts.</div>"
_CAPTIONS = {"title": "Title", "source_line": "Source line"}


class TablePanel(SidePanel):
    """A click on a region's name selects it, which opens its row and a box to rename it."""

    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self._table = Markup(on_click=self._clicked, scrolls=True)
        self._quality = Markup(on_click=self._clicked)
        self._page: int | None = None  # unless one was turned to, that of the selection
        self._filter = EntryBox(
            "Filter by region or place", view.sets(Regions, "filter"), sizing_mode="stretch_width",
            max_length=LONGEST_TEXT,
        )  # fmt: skip
        hidden: dict[str, Any] = {
            "visible": False,
            "sizing_mode": "stretch_width",
            "max_length": LONGEST_TEXT,
        }
        self._name = EntryBox("Name", view.does_in_scene(_renamed), **hidden)
        self._captions = {
            name: EntryBox(label, view.does_in_scene(captioned, name), **hidden)
            for name, label in _CAPTIONS.items()
        }
        self._towns = TownControls(view)
        self._towns.layout.visible = False
        self.layout = column(
            self._filter,
            self._table,
            self._name,
            *self._captions.values(),
            self._towns.layout,
            self._quality,
        )

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        regions, annotations = scene.regions, self.view.tab.state.of(Annotations, scene.dataset)
        opened, order = _open_region(scene), Order(regions.sort, regions.descending, regions.filter)
        self._forget_page(opened, order)
        self._draw(sliced, self._page, opened, order)
        self._towns.show(scene.dataset)
        update(self._filter, value=regions.filter)
        name = "" if opened is None else sliced.partition.names[opened]
        update(self._name, value=name, visible=opened is not None)
        for caption, box in self._captions.items():
            update(box, value=getattr(annotations, caption))

    @when_changed
    def _forget_page(self, _opened: int | None, _order: Order) -> None:
        self._page = None

    @when_changed
    def _draw(self, sliced: Sliced, page: int | None, opened: int | None, order: Order) -> None:
        labels, colours = sliced.basemap.labels, sliced.colours
        table = table_markup(sliced.partition, page, labels, colours, opened, order)
        self._table.object, self._quality.object = _HINT + table, _summary(sliced)

    def _clicked(self, action: str, number: int) -> None:
        view = self.view
        if action == "open":
            view.does_in_scene(_toggled)(number)
        elif action.startswith("sort-"):
            view.does(sorted_by)(action.removeprefix("sort-"))
        elif action == "page":
            self._page = number
            view.draw()
        elif action == "towns":
            self._towns.layout.visible = not self._towns.layout.visible
        elif action == "captions":
            for box in self._captions.values():
                box.visible = not box.visible


def _open_region(scene: RegionsScene) -> int | None:
    return scene.selection.region if scene.selection and scene.selection.region else None


def _toggled(state: State, scene: RegionsScene, region: int) -> State:
    if region == _open_region(scene):
        return unselected(state)
    return region_selected(state, scene, region)


def _renamed(state: State, scene: RegionsScene, name: str) -> State:
    region = _open_region(scene)
    return renamed(state, scene, region, name) if region else state


def _summary(sliced: Sliced) -> str:
    hierarchy, notes = sliced.shown, sliced.partition.notes
    if (doubt := no_hierarchy_note(hierarchy.settings)) in hierarchy.notes:
        notes = [doubt, *notes]
    warnings = "".join(f"<b>{escape(note)}</b><br>" for note in notes)
    loops = "" if hierarchy.loop_level is None else f" Loops lie at h = {hierarchy.loop_level:.3g}."
    return (
        f"{warnings}{link('captions', 0, 'Title and source')} · {link('towns', 0, 'Towns')} · "
        f"The hierarchy removes <b>{hierarchy.explained:.1%}</b> of the baseline’s misfit: "
        f"{hierarchy.settings.objective} <b>{amount(hierarchy.objective_value)}</b>, against "
        f"{amount(hierarchy.baseline_value)} from {hierarchy.settings.baseline_name}.{loops}"
    )
