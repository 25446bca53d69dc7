"""The regions as a table, their names and captions, and how much the hierarchy explains."""

from functools import partial
from html import escape

from explorer.regions.checking.held_out import no_hierarchy_note
from explorer.regions.partitions.naming import LONGEST_TEXT
from explorer.ui.controls.layout import on_input, text_box
from explorer.ui.regions.panels.context import Context, column
from explorer.ui.regions.table_markup import amount, table_markup
from explorer.ui.style.text import Markup, link

_HINT = "<div>Self-containment has a supply and a demand side. Click a name for more.</div>"
_CAPTIONS = {"title": "Title", "source_line": "Source line"}


class TablePanel:
    """A click on a region's name opens its row, and a box to rename it."""

    def __init__(self, context: Context) -> None:
        self._regions = context.regions
        self._table = Markup(on_click=self._clicked, scrolls=True)
        self._quality = Markup(on_click=self._clicked)
        self._page, self._opened = 0, ""  # the id of the main place of the open region
        self._boxes = {
            name: text_box(label, None) for name, label in {"name": "Name", **_CAPTIONS}.items()
        }
        self._texts = dict.fromkeys(self._boxes, "")
        for name, box in self._boxes.items():
            box.param.update(visible=False, sizing_mode="stretch_width", max_length=LONGEST_TEXT)
            on_input(box, partial(self._texts.get, name), partial(self._typed, name))
        self.layout = column(self._table, *self._boxes.values(), self._quality)

    @property
    def _open_region(self) -> int | None:
        regions = self._regions.partition.named_after.items()
        return next((at for at, own in regions if own.main_place == self._opened), None)

    def show(self) -> None:
        regions, opened = self._regions, self._open_region
        partition = regions.partition
        self._table.object = _HINT + table_markup(
            partition, self._page, regions.basemap.labels, regions.colours, opened
        )
        self._texts["name"] = "" if opened is None else partition.names[opened]
        self._texts |= {name: getattr(regions.annotations, name) for name in _CAPTIONS}
        for name, box in self._boxes.items():
            box.value = self._texts[name]
        self._boxes["name"].visible = opened is not None
        self._quality.object = self._summary()

    def _summary(self) -> str:
        hierarchy, notes = self._regions.shown, self._regions.partition.notes
        if (doubt := no_hierarchy_note(hierarchy.settings)) in hierarchy.notes:
            notes = [doubt, *notes]
        warnings = "".join(f"<b>{escape(note)}</b><br>" for note in notes)
        loops = (
            "" if hierarchy.loop_level is None else f" Loops lie at h = {hierarchy.loop_level:.3g}."
        )
        return (
            f"{warnings}{link('captions', 0, 'Title and source')} · "
            f"The hierarchy removes <b>{hierarchy.explained:.1%}</b> of the baseline’s misfit: "
            f"{hierarchy.settings.objective} <b>{amount(hierarchy.objective_value)}</b>, against "
            f"{amount(hierarchy.baseline_value)} from {hierarchy.settings.baseline_name}.{loops}"
        )

    def _clicked(self, action: str, number: int) -> None:
        named_after = self._regions.partition.named_after
        if action == "page":
            self._page = number
        elif action == "open" and number in named_after:
            self._opened = "" if number == self._open_region else named_after[number].main_place
        elif action == "captions":
            for name in _CAPTIONS:
                self._boxes[name].visible = not self._boxes[name].visible
        self.show()

    def _typed(self, name: str, text: str) -> None:
        if name in _CAPTIONS:
            self._regions.annotate(**{name: " ".join(text.split())})
        elif (region := self._open_region) is not None:
            self._regions.rename(region, text)
        self.show()
