"""The regions as a table, their names and captions, and how much the hierarchy explains."""

from html import escape
from typing import Any

from explorer.regions.checking.held_out import no_hierarchy_note
from explorer.regions.partitions.cut import Annotations
from explorer.regions.partitions.naming import LONGEST_TEXT
from explorer.ui.controls.entry_box import EntryBox
from explorer.ui.controls.layout import column
from explorer.ui.controls.view import View
from explorer.ui.regions.actions import captioned, renamed
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.regions.table_markup import amount, table_markup
from explorer.ui.state.state import State
from explorer.ui.style.text import Markup, link
from explorer.ui.updates import update, when_changed

_HINT = "<div>Self-containment has a supply and a demand side. Click a name for more.</div>"
_CAPTIONS = {"title": "Title", "source_line": "Source line"}


class TablePanel(SidePanel):
    """A click on a region's name opens its row, and a box to rename it."""

    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self._table = Markup(on_click=self._clicked, scrolls=True)
        self._quality = Markup(on_click=self._clicked)
        self._page, self._opened = 0, ""  # the id of the main place of the open region
        hidden: dict[str, Any] = {
            "visible": False,
            "sizing_mode": "stretch_width",
            "max_length": LONGEST_TEXT,
        }
        self._name = EntryBox("Name", view.does_in_scene(self._renamed), **hidden)
        self._captions = {
            name: EntryBox(label, view.does_in_scene(captioned, name), **hidden)
            for name, label in _CAPTIONS.items()
        }
        self.layout = column(self._table, self._name, *self._captions.values(), self._quality)

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        opened, annotations = (
            self._open_region(sliced),
            self.view.tab.state.of(Annotations, scene.dataset),
        )
        self._draw(sliced, self._page, opened)
        name = "" if opened is None else sliced.partition.names[opened]
        update(self._name, value=name, visible=opened is not None)
        for caption, box in self._captions.items():
            update(box, value=getattr(annotations, caption))

    @when_changed
    def _draw(self, sliced: Sliced, page: int, opened: int | None) -> None:
        table = table_markup(sliced.partition, page, sliced.basemap.labels, sliced.colours, opened)
        self._table.object, self._quality.object = _HINT + table, _summary(sliced)

    def _open_region(self, sliced: Sliced) -> int | None:
        regions = sliced.partition.named_after.items()
        return next((at for at, own in regions if own.main_place == self._opened), None)

    def _clicked(self, action: str, number: int) -> None:
        sliced = self.view.tab.scene and self.view.tab.scene.sliced
        if action == "page":
            self._page = number
        elif action == "open" and sliced and number in sliced.partition.named_after:
            is_open = number == self._open_region(sliced)
            self._opened = "" if is_open else sliced.partition.named_after[number].main_place
        elif action == "captions":
            for box in self._captions.values():
                box.visible = not box.visible
        self.view.draw()

    def _renamed(self, state: State, scene: RegionsScene, name: str) -> State:
        region = scene.sliced and self._open_region(scene.sliced)
        return renamed(state, scene, region, name) if region else state


def _summary(sliced: Sliced) -> str:
    hierarchy, notes = sliced.shown, sliced.partition.notes
    if (doubt := no_hierarchy_note(hierarchy.settings)) in hierarchy.notes:
        notes = [doubt, *notes]
    warnings = "".join(f"<b>{escape(note)}</b><br>" for note in notes)
    loops = "" if hierarchy.loop_level is None else f" Loops lie at h = {hierarchy.loop_level:.3g}."
    return (
        f"{warnings}{link('captions', 0, 'Title and source')} · "
        f"The hierarchy removes <b>{hierarchy.explained:.1%}</b> of the baseline’s misfit: "
        f"{hierarchy.settings.objective} <b>{amount(hierarchy.objective_value)}</b>, against "
        f"{amount(hierarchy.baseline_value)} from {hierarchy.settings.baseline_name}.{loops}"
    )
