"""The large map with its cut, and three small ones."""

from collections.abc import Sequence
from functools import partial
from html import escape
from textwrap import shorten

import numpy as np
import panel as pn
from bokeh.models import IndexFilter

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.exports.pictures import picture_of_map
from explorer.plots import palette
from explorer.plots.backdrop import FULL_VIEW, no_image, on_zoom, shade_edges, viewport_of
from explorer.plots.labels import shortened
from explorer.plots.legend import MISFIT_KEYS, Key, Picture
from explorer.plots.maps.basemap import Basemap
from explorer.plots.maps.colouring import colours_beside, region_colours
from explorer.plots.maps.flow_lines import (
    MOST_LINES,
    add_lines,
    flow_lines,
    misfit_lines,
    no_lines,
    worst_misses,
)
from explorer.plots.maps.map_sheet import region_keys
from explorer.plots.maps.region_figure import RegionFigure
from explorer.plots.maps.selection_layer import SelectionLayer, selection_keys
from explorer.reading.catalogue.entries import label_of
from explorer.regions.hierarchy import Hierarchy, level_text
from explorer.regions.partitions.cut import Cut
from explorer.regions.partitions.partition import Partition, of_hierarchy
from explorer.regions.partitions.selection import Selection
from explorer.ui.controls.choices import TickBox
from explorer.ui.controls.entry_box import count_box
from explorer.ui.controls.layout import figure_pane
from explorer.ui.controls.name_search import NameSearch
from explorer.ui.controls.shading import Shading
from explorer.ui.controls.view import View
from explorer.ui.regions.actions import drilled, found, stepped_up, tapped
from explorer.ui.regions.cut_controls import CutControls
from explorer.ui.regions.editing import edit_links, picking
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.regions.state import Regions
from explorer.ui.style.text import Markup, counted, heading, link
from explorer.ui.updates import update, when_changed

_LONGEST_TITLE = 100


class SmallMap:
    """A still map that rings the place under the mouse on the large one."""

    def __init__(self, hovered: IndexFilter) -> None:
        self._hovered, self.pane = hovered, figure_pane()

    def show(self, scene: RegionsScene, regions: Array, preferred: Sequence[str] = ()) -> list[str]:
        """Draw regions in their `preferred` colours where neighbours allow; return those used."""
        self._make_figure(scene.basemap, scene.dataset)
        colours = [palette.NO_DATA]
        if regions.any():
            colours = region_colours(regions, scene.basemap.neighbours, preferred=preferred)
        self._figure.show(regions, colours)
        return colours

    @when_changed
    def _make_figure(self, basemap: Basemap, dataset: Dataset) -> None:
        self._figure = RegionFigure(basemap, dataset, True, self._hovered)
        self.pane.object = self._figure.plot


class RegionMap:
    """A click selects a place. Two of the panels draw on the map too."""

    def __init__(self, view: View[RegionsScene]) -> None:
        self._view, self.hovered = view, IndexFilter(indices=[], syncable=False)
        self._pane, self._title = figure_pane(), Markup()
        self._steps = Markup(on_click=self._clicked)
        self._search = NameSearch("Find a place", self._found, width=170, margin=(6, 5, 0, 5))
        self._must_follow = False
        self._with_flows = TickBox("Flows", view.sets(Regions, "flows"))
        self._cut = CutControls(view, self._with_flows)
        self._sides = [
            (
                count_box("Regions", 75, view.sets(Regions, f"small_{at}"), start=1),
                Markup(margin=(0, 5)),
                SmallMap(self.hovered),
            )
            for at in (1, 2, 3)
        ]
        untick = partial(view.sets(Regions, "flows"), False)
        self._shading = Shading(view.tab.jobs, "Drawing the flows", self._shade, untick)
        sides = (
            pn.Row(
                pn.Column(count, note, width=85, align="center"),
                small.pane,
                sizing_mode="stretch_both",
                min_width=0,
            )
            for count, note, small in self._sides
        )
        self._small = pn.Row(*sides, height=120, sizing_mode="stretch_width", margin=(0, 5, 4, 5))
        self.layout = pn.Column(
            pn.Row(self._title, self._search, sizing_mode="stretch_width"),
            self._steps, self._pane, self._cut.layout, self._cut.of_rule, self._small,
            sizing_mode="stretch_both", min_width=0,
        )  # fmt: skip

    def show(self, scene: RegionsScene) -> None:
        regions, sliced = scene.regions, scene.sliced
        self._make_figure(scene.basemap, scene.dataset)
        self._with_flows.display(regions.flows)
        self._cut.show(scene)
        self._colour(sliced, self.figure)
        self._show_selection(scene)
        update(self._title, object=_heading(scene))
        update(self._steps, object=_steps(scene, sliced) if sliced else "&nbsp;")
        self._fade(scene.partition if _is_faded(scene) else None, self.figure)
        self._show_lines(
            sliced.shown if sliced else None, regions.flows, self._has_misfits(scene), self.figure
        )
        # The small maps are sections by number, so a rule's sliders take their room.
        update(self._small, visible=regions.way != "rule")
        for (box, _, _), count in zip(self._sides, regions.small_counts, strict=True):
            update(box, value=count)
        if regions.way != "rule":
            # A period's colours depend on the cut.
            basis = sliced if sliced is None or sliced.period else sliced.shown
            self._show_sides(basis, regions.small_counts, self.figure)

    def follow(self) -> None:
        """Go to the selection when it is next drawn."""
        self._must_follow = True

    def picture(self, scene: RegionsScene, sliced: Sliced) -> Picture:
        return picture_of_map(self.figure, sliced.partition, sliced.colours, self._line_keys(scene))

    def keys(self, scene: RegionsScene, sliced: Sliced) -> list[Key]:
        """A short legend, for a picture in which the map is one panel."""
        return [*region_keys(sliced.partition, sliced.colours), *self._line_keys(scene)]

    def sides_picture(self, scene: RegionsScene, sliced: Sliced) -> Picture:
        counts = [sliced.shown.capped_k(count) for count in scene.regions.small_counts]
        panels = [
            (f"{k} regions", small.pane.object)
            for k, (_, _, small) in zip(counts, self._sides, strict=True)
        ]
        finest = of_hierarchy(sliced.shown, Cut(max(counts)), sliced.asked.annotations)
        finest = finest.after_edits(0)
        keys = [Key("", "", f"The {max(counts)} regions:")]
        keys += region_keys(finest, _colours_at(sliced, max(counts)))
        return Picture(label_of(sliced.shown.dataset), panels, keys, len(panels))

    def _found(self, at: int | None) -> None:
        self.follow()
        self._view.does_in_scene(found)(at)

    def _clicked(self, action: str, number: int) -> None:
        view = self._view
        if action == "drill":
            view.does_in_scene(drilled)()
        elif action == "pick":
            view.does(picking)(number)
        elif action == "up":
            view.does(stepped_up)()
        elif action == "back":
            view.sets(Regions, "drill")(None)
        else:
            self._found(None)

    def _show_selection(self, scene: RegionsScene) -> None:
        sliced, selection = scene.sliced, scene.selection
        partition = sliced.partition if sliced else None
        self._offer(scene.dataset, partition)
        update(self._search, shown=selection.name if selection else "")
        self._mark(partition, selection, self._layer)
        self._keep_in_view(scene.regions.place)
        if self._must_follow and sliced and scene.is_final:
            self._must_follow = False
            if selection:
                self._layer.go_to(selection)
            else:
                self.figure.zoom_to(sliced.focus)

    @when_changed
    def _offer(self, dataset: Dataset, partition: Partition | None) -> None:
        names = [f"{name} (region)" for name in partition.names] if partition else []
        self._search.offer((*dataset.names, *names), (*dataset.flows.ids, *names))

    @when_changed
    def _mark(
        self, partition: Partition | None, selection: Selection | None, layer: SelectionLayer
    ) -> None:
        layer.show(partition, selection)

    @when_changed
    def _keep_in_view(self, _place: str | None) -> None:
        """Otherwise a new selection leaves the zoom alone."""
        selection, viewport = self._view.tab.scene.selection, viewport_of(self.figure.plot)
        if selection and viewport is not FULL_VIEW:
            (left, right), (bottom, top), _, _ = viewport
            x, y = self.figure.basemap.points[selection.centre]
            if not (left < x < right and bottom < y < top):
                self.follow()

    def _has_misfits(self, scene: RegionsScene) -> bool:
        return scene.regions.panel == "fit" and not self._view.tab.is_playing

    def _line_keys(self, scene: RegionsScene) -> Sequence[Key]:
        keys = selection_keys(scene.selection) if scene.selection else []
        if self._has_misfits(scene):
            keys += MISFIT_KEYS
        elif scene.regions.flows:
            keys.append(Key("line", palette.MUTED, "flows: heavier is more"))
        if _is_faded(scene):
            keys.append(Key("", "", "Pale places are unstable in refits."))
        return keys

    @when_changed
    def _make_figure(self, basemap: Basemap, dataset: Dataset) -> None:
        self.figure = RegionFigure(basemap, dataset, False, self.hovered)
        self.figure.on_tap(self._view.does_in_scene(tapped))
        self._lines, self._image = add_lines(self.figure.plot)
        self._layer = SelectionLayer(self.figure)
        self._must_follow = self._view.tab.scene.regions.place is not None
        on_zoom(self.figure.plot, self._shade)
        self._pane.object = self.figure.plot

    @when_changed
    def _colour(self, sliced: Sliced | None, figure: RegionFigure) -> None:
        if sliced:
            figure.show_partition(sliced.partition, sliced.colours, sliced.focus)
        else:
            nowhere = np.zeros(len(figure.dataset.names), int)
            figure.show_partition(Partition(figure.dataset, nowhere), [palette.NO_DATA])

    @when_changed
    def _fade(self, regions: Partition | None, figure: RegionFigure) -> None:
        figure.fade(regions.place_stability if regions else None)

    @when_changed
    def _show_sides(self, _basis: object, counts: tuple[int, ...], _figure: RegionFigure) -> None:
        scene = self._view.tab.scene
        for (_, note, small), count in zip(self._sides, counts, strict=True):
            if scene.sliced is None:
                small.show(scene, np.zeros(len(scene.dataset.names), int))
                note.object = ""
                continue
            hierarchy = scene.sliced.shown
            given = hierarchy.capped_k(count)
            small.show(scene, hierarchy.merges.cut(given), _colours_at(scene.sliced, given))
            shown = f"<b>{given} shown</b><br>" if given != count else ""
            note.object = shown + hierarchy.describe_cut(given)

    @when_changed
    def _show_lines(
        self, hierarchy: Hierarchy | None, flows: bool, misfits: bool, figure: RegionFigure
    ) -> None:
        lines, self.misses = no_lines(), worst_misses(hierarchy) if hierarchy and misfits else []
        if misfits:
            lines = misfit_lines(self.misses, figure.basemap.points)
        elif hierarchy and flows and not _has_many_flows(hierarchy):
            lines = flow_lines(hierarchy, figure.basemap.points)
        self._lines.data = lines
        self._shading.forget()
        self._shade()

    def _shade(self) -> None:
        """Many flows are drawn by datashader, again after each zoom."""
        scene, image = self._view.tab.scene, self._image
        sliced = scene.sliced if isinstance(scene, RegionsScene) else None
        if not (sliced and scene.regions.flows and _has_many_flows(sliced.shown)):
            if image.data["image"]:
                image.data = no_image()
            return
        (pairs, sums), points = sliced.shown.dataset.flows.pair_sums, scene.basemap.points
        self._shading.update(
            self.figure.plot,
            lambda viewport: shade_edges(points, pairs, viewport, palette.MUTED, (0, 200), sums),
            lambda made, _: setattr(image, "data", made),
        )


def _is_faded(scene: RegionsScene) -> bool:
    return bool(scene.sliced and scene.partition.refits) and scene.regions.panel == "how-many"


def _has_many_flows(hierarchy: Hierarchy) -> bool:
    return len(hierarchy.dataset.flows.pair_sums[1]) > MOST_LINES


def _colours_at(sliced: Sliced, k: int) -> list[str]:
    return colours_beside(sliced.partition, k, sliced.basemap.neighbours)


def _heading(scene: RegionsScene) -> str:
    sliced = scene.sliced
    if sliced is None:
        places = counted(len(scene.dataset.names), "place")
        return heading(places, "· no regions yet", "They appear with the search’s first step.")
    partition, hierarchy = sliced.partition, sliced.shown
    title, detail = counted(partition.count, "region"), f"· level h = {level_text(sliced.level)}"
    besides = " and distances" if hierarchy.settings.spatial else ""
    sentence = f"Places of one region exchange more than their sizes{besides} would suggest."
    if rule := partition.cut.rule:
        detail, sentence = "· by rule", f"{rule.describe().capitalize()}."
    elif hierarchy.count_at(sliced.level) != hierarchy.capped_k(sliced.k):
        detail += ", within a tie"
    if partition.edits:
        detail += f" · {counted(len(partition.edits), 'edit')} by hand"
    if not hierarchy.is_final:
        detail += " · unfinished search"
    elif not scene.is_final:
        detail += " · the next map is on its way"
    if other := partition.compared:
        sentence += f" Red: {escape(shorten(other.label, _LONGEST_TITLE))}."
    if sliced.drill:
        title = f"{shorten(partition.label, _LONGEST_TITLE)} in {counted(partition.count, 'part')}"
    elif hierarchy.merges.aside:
        sentence += " Grey: in no region."
    elif scene.basemap.outlines and scene.basemap.backdrop_names:
        sentence += " Grey: no data."
    own = sliced.asked.annotations.title, sliced.period
    if prefix := ", ".join(shorten(text, _LONGEST_TITLE) for text in own if text):
        title = f"{prefix}: {title}"
    return f"{heading(title, detail)}<div>{sentence}</div>"


def _steps(scene: RegionsScene, sliced: Sliced) -> str:
    """Where one can go from here. There is always a line, so that the map holds still."""
    steps, selection = [], scene.selection
    if sliced.drill:
        steps.append(link("back", 0, "Back to all regions"))
        if sliced.drill.above:
            steps.append(link("up", 0, "One step up"))
    if selection is None:
        steps.append("Click a place to see why it is there.")
    else:
        steps.append(link("clear", 0, "Clear selection"))
    if selection and len(selection.members) > 1:
        name = shortened(sliced.partition.names[selection.region])
        steps.append(link("drill", 0, f"Drill into {name}"))
    steps = edit_links(scene) if scene.regions.picking else steps + edit_links(scene)
    return f'<div class="steps">{" · ".join(steps)}</div>'
