"""The large map with its cut, and three small ones."""

from collections.abc import Sequence
from html import escape
from textwrap import shorten
from typing import Any

import panel as pn
from bokeh.models import IndexFilter

from explorer.data.arrays import Array
from explorer.exports.pictures import picture_of_map
from explorer.plots import palette
from explorer.plots.backdrop import no_image, on_zoom, shade_edges
from explorer.plots.legend import MISFIT_KEYS, Key, Picture
from explorer.plots.maps.colouring import colours_beside, region_colours
from explorer.plots.maps.flow_lines import MOST_LINES, Lines, add_lines, flow_lines, no_lines
from explorer.plots.maps.map_sheet import region_keys
from explorer.plots.maps.region_figure import RegionFigure
from explorer.reading.catalogue.entries import label_of
from explorer.regions.hierarchy import level_text
from explorer.regions.partitions.cut import Cut
from explorer.regions.partitions.partition import of_hierarchy
from explorer.ui.controls.layout import figure_pane, number, on_value, tick_box
from explorer.ui.controls.shading import Shading
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.regions.cut_controls import CutControls
from explorer.ui.regions.model import Regions
from explorer.ui.style.text import Markup, counted, heading, link

_LONGEST_TITLE = 50
_SIDE_BY_SIDE = (2, 5, 12)


class SmallMap:
    """A still map that follows the basemap of the large one."""

    def __init__(self, main: "RegionMap") -> None:
        self._main = main
        self._figure: RegionFigure | None = None
        self.pane = figure_pane()

    def show(self, regions: Array, preferred: Sequence[str]) -> list[str]:
        """Draw regions in their `preferred` colours where neighbours allow; return those used."""
        large = self._main.figure
        assert large
        if self._figure is None or self._figure.basemap is not large.basemap:
            self._figure = RegionFigure(large.basemap, large.dataset, True, self._main.hovered)
            self.pane.object = self._figure.plot
        colours = region_colours(regions, large.basemap.neighbours, preferred=preferred)
        self._figure.show(regions, colours)
        return colours


class RegionMap(pn.viewable.Viewer):
    """A click drills into a region. Panels may lay lines over the map, or fade places."""

    def __init__(self, regions: Regions, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._regions = regions
        self.figure: RegionFigure | None = None
        self.hovered = IndexFilter(indices=[], syncable=False)
        self._pane = figure_pane()
        self._title = Markup(on_click=lambda *_: regions.drill(None))
        self._with_flows = tick_box("Flows", align="center")
        self._cut = CutControls(regions, self._with_flows)
        self._sides = [
            (number("Regions", k, 75, start=1), Markup(margin=(0, 5)), SmallMap(self))
            for k in _SIDE_BY_SIDE
        ]
        self.looks = {"flows": self._with_flows} | {
            f"small-{at + 1}": count for at, (count, _, _) in enumerate(self._sides)
        }
        self._overlay: Lines | None = None
        self._shading = Shading(
            jobs,
            "Drawing the flows",
            self._shade,
            lambda: setattr(self._with_flows, "value", []),
        )

        for count, _, _ in self._sides:
            on_value(count, self._show_sides)
        on_value(self._with_flows, self._show_lines)

    def display(self, is_new: bool) -> None:
        """Follow the state. `is_new` says that the hierarchy is another one."""
        regions, hierarchy = self._regions, self._regions.shown
        if self.figure is None or self.figure.basemap is not regions.basemap:
            self.figure = RegionFigure(regions.basemap, hierarchy.dataset, False, self.hovered)
            self.figure.on_tap(regions.drill)
            self._lines, self._image = add_lines(self.figure.plot)
            on_zoom(self.figure.plot, self._shade)
            self._pane.object, self._overlay = self.figure.plot, None
            self._shading.forget()
            self._show_lines()
        if is_new or regions.on_show.choice.period:  # a period's colours depend on the cut
            self._show_sides()
        self.figure.show_partition(regions.partition, regions.colours, regions.focus)
        self._title.object = self._heading(regions.partition.count)
        self._cut.show(regions.partition.count)

    def _heading(self, count: int) -> str:
        regions, hierarchy = self._regions, self._regions.shown
        sentence = "Places of one region exchange more than their sizes"
        sentence += (
            " and distances would suggest." if hierarchy.settings.spatial else " would suggest."
        )
        rule = regions.partition.cut.rule
        if rule is not None:
            sentence = f"{rule.describe().capitalize()}."
        if other := regions.partition.compared:
            sentence += f" Red: {escape(shorten(other.label, _LONGEST_TITLE))}."
        if regions.focus is not None:
            parent = shorten(regions.partition.label, _LONGEST_TITLE)
            title = f"{parent} in {counted(count, 'part')}"
            sentence += " " + link("back", 0, "Back to all regions")
        else:
            title = counted(count, "region")
            if hierarchy.merges.aside:
                sentence += " Grey: in no region."
            elif regions.basemap.outlines and regions.basemap.backdrop_names:
                sentence += " Grey: no data."
            sentence += " Click one to drill in."
        cut = f"· level h = {level_text(regions.level)}"
        if rule is not None:
            cut = "· by rule"
        elif hierarchy.count_at(regions.level) != hierarchy.capped_k(regions.k):
            cut += ", within a tie"
        if not hierarchy.is_final:
            cut += " · unfinished search"
        own = regions.annotations.title, regions.on_show.choice.period
        if prefix := ", ".join(shorten(text, _LONGEST_TITLE) for text in own if text):
            title = f"{prefix}: {title}"
        return f"{heading(title, cut)}<div>{sentence}</div>"

    def picture(self) -> Picture:
        regions = self._regions
        assert self.figure
        return picture_of_map(self.figure, regions.partition, regions.colours, self._line_keys())

    def keys(self) -> list[Key]:
        """A short legend, for a picture in which the map is one panel."""
        return [*region_keys(self._regions.partition, self._regions.colours), *self._line_keys()]

    def _line_keys(self) -> Sequence[Key]:
        if self._overlay is not None:
            return MISFIT_KEYS
        return (
            [Key("line", palette.MUTED, "flows: heavier is more")] if self._with_flows.value else []
        )

    def sides_picture(self) -> Picture:
        hierarchy = self._regions.shown
        counts = [hierarchy.capped_k(count.value) for count, _, _ in self._sides]
        panels = [
            (f"{k} regions", side[2].pane.object)
            for k, side in zip(counts, self._sides, strict=True)
        ]
        finest = of_hierarchy(hierarchy, Cut(max(counts)), self._regions.annotations)
        keys = [Key("", "", f"The {max(counts)} regions:")]
        keys += region_keys(finest, self._colours_at(max(counts)))
        return Picture(label_of(hierarchy.dataset), panels, keys, len(panels))

    def lay_over(self, lines: Lines | None) -> None:
        if lines is not self._overlay:
            self._overlay = lines
            self._show_lines()

    def _colours_at(self, k: int) -> list[str]:
        return colours_beside(self._regions.partition, k, self._regions.basemap.neighbours)

    def _show_sides(self, *_: Any) -> None:
        if self.figure is None:
            return
        hierarchy = self._regions.shown
        for count, note, small in self._sides:
            given = hierarchy.capped_k(count.value)
            small.show(hierarchy.merges.cut(given), self._colours_at(given))
            shown = f"<b>{given} shown</b><br>" if given != count.value else ""
            note.object = shown + hierarchy.describe_cut(given)

    @property
    def _has_many_flows(self) -> bool:
        return len(self._regions.shown.dataset.flows.pair_sums[1]) > MOST_LINES

    def _show_lines(self, *_: Any) -> None:
        if self.figure is None:
            return
        regions, lines = self._regions, self._overlay
        if lines is None and self._with_flows.value and not self._has_many_flows:
            lines = flow_lines(regions.shown, regions.basemap.points)
        self._lines.data = lines or no_lines()
        self._shade()

    def _shade(self) -> None:
        """Many flows are drawn by datashader, again after each zoom."""
        assert self.figure
        image, points = self._image, self._regions.basemap.points
        if not (self._with_flows.value and self._has_many_flows):
            self._shading.forget()
            if image.data["image"]:
                image.data = no_image()
            return
        pairs, sums = self._regions.shown.dataset.flows.pair_sums
        self._shading.update(
            self.figure.plot,
            lambda viewport: shade_edges(points, pairs, viewport, palette.MUTED, (0, 200), sums),
            lambda made, _: setattr(image, "data", made),
        )

    def __panel__(self) -> Any:
        sides = [
            pn.Row(
                pn.Column(count, note, width=85, align="center"),
                small.pane,
                sizing_mode="stretch_both",
                min_width=0,
            )
            for count, note, small in self._sides
        ]
        # The small maps are sections by number, so a rule's sliders take their room.
        small_maps = pn.Row(*sides, height=120, sizing_mode="stretch_width", margin=(0, 5, 4, 5))
        rule = self._cut.rule.layout
        small_maps.visible = not rule.visible
        rule.param.watch(lambda event: setattr(small_maps, "visible", not event.new), "visible")
        return pn.Column(
            self._title,
            self._pane,
            self._cut.layout,
            rule,
            small_maps,
            sizing_mode="stretch_both",
            min_width=0,
        )
