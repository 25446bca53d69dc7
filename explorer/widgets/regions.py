"""A hierarchy of places, sliced on a map."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import panel as pn

from explorer.data.arrays import Array
from explorer.plots.region_figure import RegionFigure
from explorer.regions.objectives import OBJECTIVES
from explorer.regions.settings import METHODS
from explorer.state.regions import Regions
from explorer.widgets.controls import Echo, number, segmented, select, toolbar
from explorer.widgets.legends import region_legend
from explorer.widgets.slider import Slider
from explorer.widgets.text import Markup, heading, provenance

_SIDE_BY_SIDE = (2, 5, 12)
_MOST_ON_SLIDER = 60


class RegionsView(pn.viewable.Viewer):
    """One large section with its legend, and three small ones. `leading` controls stand first."""

    def __init__(self, regions: Regions, leading: Sequence[Any] = (), **params: Any) -> None:
        super().__init__(**params)
        self._regions, self._echo = regions, Echo()
        self._inputs = {
            "method": select("Method", list(METHODS), 120),
            "objective": select("Objective", list(OBJECTIVES), 130),
            "seed": number("Seed", 0, 90, start=0),
        }
        self._toolbar = toolbar(*leading, *self._inputs.values())
        self._by = segmented(["By number", "By level"])
        self._k = Slider("Regions", lambda k: regions.cut(k=k), start=1)
        self._level = Slider(
            "Level h", lambda level: regions.cut(level=level), digits=3, visible=False
        )
        self._side_counts = [number("Regions", k, 120, start=1) for k in _SIDE_BY_SIDE]
        self._side_notes = [Markup(align="center") for _ in _SIDE_BY_SIDE]
        self._maps = [
            pn.pane.Bokeh(sizing_mode="stretch_both", margin=0)
            for _ in range(1 + len(_SIDE_BY_SIDE))
        ]
        self._figures: list[RegionFigure] = []
        self._ground: object = None
        self._title, self._quality, self._provenance = Markup(), Markup(), Markup()
        self._legend = Markup(scrolls=True)

        self._echo.on_input(list(self._inputs.values()), self._refit)
        self._echo.on_input(self._side_counts, self._show_sides)
        self._by.param.watch(self._switch_slider, "value")
        regions.param.watch(self._follow_settings, "settings")
        regions.param.watch(self._show_hierarchy, "hierarchy")
        regions.param.watch(self._show_cut, ["k", "level"], precedence=1)
        self._follow_settings()
        self._show_hierarchy()

    @property
    def _flow(self) -> Array:
        weights = self._regions.hierarchy.dataset.flows.weights
        return weights.sum(axis=0) + weights.sum(axis=1)

    def _refit(self) -> None:
        values = {name: widget.value or 0 for name, widget in self._inputs.items()}
        self._regions.fit(settings=replace(self._regions.settings, **values))

    def _follow_settings(self, *_: Any) -> None:
        with self._echo.muted():
            for name, widget in self._inputs.items():
                widget.value = getattr(self._regions.settings, name)

    def _switch_slider(self, event: Any) -> None:
        self._k.visible = event.new == "By number"
        self._level.visible = not self._k.visible

    def _show_hierarchy(self, *_: Any) -> None:
        hierarchy, ground = self._regions.hierarchy, self._regions.ground
        if hierarchy is None:
            return
        dataset = hierarchy.dataset
        if ground is not self._ground:
            self._ground, self._figures = ground, []
            for pane in self._maps:
                first = self._figures[0] if self._figures else None
                self._figures.append(
                    RegionFigure(
                        ground, dataset.names, self._flow, bool(first), first and first.hovered
                    )
                )
                pane.object = self._figures[-1].plot
        self._quality.object = (
            f"The hierarchy removes <b>{hierarchy.explained:.1%}</b> of the baseline’s misfit: "
            f"{hierarchy.settings.objective} <b>{_amount(hierarchy.objective_value)}</b>, against "
            f"{_amount(hierarchy.baseline_value)} from the places’ sizes alone."
        )
        counts = f"{len(dataset.names):,} places, {dataset.flows.weights.nnz:,} flows"
        self._provenance.object = provenance(dataset, counts, [*hierarchy.notes, *dataset.notes])
        self._show_sides()
        self._show_cut()

    def _show_cut(self, *_: Any) -> None:
        regions, hierarchy = self._regions, self._regions.hierarchy
        if hierarchy is None:
            return
        section, given = regions.section.to_numpy(), hierarchy.attainable(regions.k)
        self._figures[0].show(section)
        tied = "" if given == regions.k else f" (no level gives {regions.k})"
        grey = (
            " Grey: no data." if regions.ground.outlines and regions.ground.backdrop_names else ""
        )
        self._title.object = heading(
            f"{given} region{'s' * (given > 1)}{tied}",
            f"· level h = {regions.level:.3f}",
            f"Places of one colour exchange more than their sizes would suggest.{grey}",
        )
        self._legend.object = region_legend(
            section, hierarchy.dataset.names, regions.ground.labels, self._flow
        )
        most = min(int(hierarchy.levels.index[-1]), _MOST_ON_SLIDER)
        self._k.param.update(end=max(most, regions.k), value=regions.k)
        self._level.value = regions.level

    def _show_sides(self) -> None:
        hierarchy = self._regions.hierarchy
        for figure, count, note in zip(
            self._figures[1:], self._side_counts, self._side_notes, strict=False
        ):
            given = hierarchy.attainable(count.value or 1)
            figure.show(hierarchy.section(given).to_numpy())
            tied = "" if given == count.value else f"<b>{given} shown</b><br>"
            note.object = f"{tied}h = {hierarchy.levels[given]:.3f}"

    def __panel__(self) -> Any:
        sides = [
            pn.Row(
                pn.Column(count, note, width=130, align="center"),
                pane,
                sizing_mode="stretch_both",
                min_width=0,
            )
            for count, note, pane in zip(
                self._side_counts, self._side_notes, self._maps[1:], strict=True
            )
        ]
        main = pn.Column(self._title, self._maps[0], sizing_mode="stretch_both", min_width=0)
        legend = pn.Column(
            self._legend,
            self._quality,
            sizing_mode="stretch_both",
            styles={"flex": "0 0 32%", "gap": "6px"},
            min_height=0,
        )
        return pn.Column(
            self._toolbar,
            pn.Row(main, legend, sizing_mode="stretch_both", min_height=0),
            pn.Row(self._by, self._k, self._level, sizing_mode="stretch_width", margin=(0, 5)),
            pn.Row(*sides, height=150, sizing_mode="stretch_width", margin=(0, 5)),
            self._provenance,
            sizing_mode="stretch_both",
        )


def _amount(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= value < 1e12 else f"{value:.4g}"
