"""The large map with its cut, and three small ones."""

from typing import Any

import panel as pn
from bokeh.models import IndexFilter

from explorer.data.arrays import Array
from explorer.exports.pictures import map_title
from explorer.io.catalogue import label_of
from explorer.plots import palette
from explorer.plots.backdrop import no_image, on_zoom, shade_edges
from explorer.plots.flow_lines import MOST_LINES, Lines, add_lines, flow_lines, no_lines
from explorer.plots.legend import MISFIT_KEYS, Key, Picture, region_keys
from explorer.plots.region_figure import RegionFigure
from explorer.state.jobs import Jobs
from explorer.state.regions import Regions
from explorer.widgets.controls import figure_pane, number, on_value, segmented, tick_box
from explorer.widgets.shading import Shading
from explorer.widgets.slider import Slider
from explorer.widgets.text import Markup, heading, link

_SIDE_BY_SIDE = (2, 5, 12)
_MOST_ON_SLIDER = 60


class SmallMap:
    """A still map that follows the ground of the large one."""

    def __init__(self, main: "RegionMap") -> None:
        self._main = main
        self._figure: RegionFigure | None = None
        self.pane = figure_pane()

    def show(self, regions: Array) -> None:
        large = self._main.figure
        assert large
        if self._figure is None or self._figure.ground is not large.ground:
            self._figure = RegionFigure(large.ground, large.dataset, True, self._main.hovered)
            self.pane.object = self._figure.plot
        self._figure.show(regions)


class RegionMap(pn.viewable.Viewer):
    """A click drills into a region. Panels may lay lines over the map, or fade places."""

    def __init__(self, regions: Regions, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._regions = regions
        self.figure: RegionFigure | None = None
        self.hovered = IndexFilter([], syncable=False)
        self._pane = figure_pane()
        self._title = Markup(on_click=lambda *_: regions.drill(None))
        self._by = segmented(["By number", "By level"])
        self._k = Slider("Regions", self._cut_to_count, start=1)
        self._level = Slider(
            "Level h", lambda level: regions.cut(level=level), digits=3, visible=False
        )
        self._with_flows = tick_box("Flows", align="center")
        self._sides = [
            (number("Regions", k, 75, start=1), Markup(margin=(0, 5)), SmallMap(self))
            for k in _SIDE_BY_SIDE
        ]
        self._overlay: Lines | None = None
        self._shading = Shading(
            jobs,
            "Drawing the flows",
            self._shade,
            lambda: setattr(self._with_flows, "value", []),
        )

        for count, _, _ in self._sides:
            on_value(count, self._show_sides)
        on_value(self._by, self._switch_slider)
        on_value(self._with_flows, self._show_lines)

    def show(self, is_new: bool) -> None:
        """Follow the state. `is_new` says that the hierarchy is another one."""
        regions, hierarchy = self._regions, self._regions.hierarchy
        if self.figure is None or self.figure.ground is not regions.ground:
            self.figure = RegionFigure(regions.ground, hierarchy.dataset, False, self.hovered)
            self.figure.on_tap(regions.drill)
            self._lines, self._image = add_lines(self.figure.plot)
            on_zoom(self.figure.plot, self._shade)
            self._pane.object, self._overlay = self.figure.plot, None
            self._shading.forget()
            self._show_lines()
        if is_new:
            self._show_sides()
        section = regions.section.to_numpy()
        self.figure.show(section, regions.focus)
        given, asked = int(section.max()), regions.k
        sentence = "Places of one colour exchange more than their sizes"
        sentence += (
            " and distances would suggest." if hierarchy.settings.spatial else " would suggest."
        )
        if regions.focus is None:
            title = f"{given} region{'s' * (given > 1)}" + f" (no level gives {asked})" * (
                given != asked
            )
            back = (
                " Grey: no data."
                if regions.ground.outlines and regions.ground.backdrop_names
                else ""
            )
            back += " Click one to drill in."
        else:
            title, asked = f"One region in {given} part{'s' * (given > 1)}", given
            back = " " + link("back", 0, "Back to all regions")
        self._title.object = (
            f"{heading(title, f'· level h = {regions.level:.3f}')}<div>{sentence}{back}</div>"
        )
        self._k.param.update(end=max(*regions.cuts(_MOST_ON_SLIDER), asked, 2), value=asked)
        self._level.value = regions.level

    def picture(self) -> Picture:
        regions = self._regions
        assert self.figure
        keys = region_keys(regions.hierarchy.dataset, regions.section)
        if self._overlay is not None:
            keys += MISFIT_KEYS
        elif self._with_flows.value:
            keys.append(Key("line", palette.MUTED, "flows: heavier is more"))
        return Picture(map_title(regions.hierarchy, regions.k), [("", self.figure.plot)], keys)

    def sides_picture(self) -> Picture:
        hierarchy = self._regions.hierarchy
        counts = [hierarchy.attainable(count.value) for count, _, _ in self._sides]
        panels = [
            (f"{k} regions", side[2].pane.object)
            for k, side in zip(counts, self._sides, strict=True)
        ]
        keys = region_keys(hierarchy.dataset, hierarchy.section(max(counts)))
        return Picture(label_of(hierarchy.dataset), panels, keys, len(panels))

    def lay_over(self, lines: Lines | None) -> None:
        if lines is not self._overlay:
            self._overlay = lines
            self._show_lines()

    def _cut_to_count(self, count: int) -> None:
        regions = self._regions
        if regions.focus is not None:
            cuts = regions.cuts(_MOST_ON_SLIDER)
            count = cuts[min(cuts, key=lambda given: abs(given - count))]
        regions.cut(k=count)

    def _switch_slider(self) -> None:
        self._k.visible = self._by.value == "By number"
        self._level.visible = not self._k.visible

    def _show_sides(self, *_: Any) -> None:
        hierarchy = self._regions.hierarchy
        for count, note, small in self._sides if self.figure else ():
            given = hierarchy.attainable(count.value)
            small.show(hierarchy.section(given).to_numpy())
            note.object = (
                f"<b>{given} shown</b><br>" * (given != count.value)
                + f"h = {hierarchy.levels[given]:.3f}"
            )

    @property
    def _has_many_flows(self) -> bool:
        return len(self._regions.hierarchy.dataset.flows.pair_sums[1]) > MOST_LINES

    def _show_lines(self, *_: Any) -> None:
        if self.figure is None:
            return
        regions, lines = self._regions, self._overlay
        if lines is None and self._with_flows.value and not self._has_many_flows:
            lines = flow_lines(regions.hierarchy, regions.ground.points)
        self._lines.data = lines or no_lines()
        self._shade()

    def _shade(self) -> None:
        """Many flows are drawn by datashader, again after each zoom."""
        assert self.figure
        image, points = self._image, self._regions.ground.points
        if not (self._with_flows.value and self._has_many_flows):
            self._shading.forget()
            if image.data["image"]:
                image.data = no_image()
            return
        pairs, sums = self._regions.hierarchy.dataset.flows.pair_sums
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
        return pn.Column(
            self._title,
            self._pane,
            pn.Row(
                self._by,
                self._k,
                self._level,
                self._with_flows,
                sizing_mode="stretch_width",
                margin=(0, 5),
            ),
            pn.Row(*sides, height=120, sizing_mode="stretch_width", margin=(0, 5, 4, 5)),
            sizing_mode="stretch_both",
            min_width=0,
        )
