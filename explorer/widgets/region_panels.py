"""The panels beside the map. Each has a `layout`, and a `show` for while it is in view."""

from html import escape
from typing import Any, NamedTuple

import panel as pn

from explorer.exports.offers import Offers, picture_offers
from explorer.io.catalogue import label_of
from explorer.plots.fit_charts import by_k_charts, decay_chart, models_chart, observed_chart
from explorer.plots.flow_lines import misfit_lines
from explorer.plots.legend import BASELINE_KEY, MISFIT_KEYS, Key, Picture
from explorer.plots.tree_order import TreeOrder
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions import (
    agreement,
    region_table,
    renumbered_like,
    who_moved,
)
from explorer.state.region_analyses import RegionAnalyses
from explorer.state.regions import Regions
from explorer.widgets.controls import Echo, select
from explorer.widgets.legends import legend, mark, region_badge, region_legend
from explorer.widgets.region_map import RegionMap, SmallMap
from explorer.widgets.text import Markup, heading, link

_WAITING = "This needs the search, and then its checks, to run to their end."


class Context(NamedTuple):
    regions: Regions
    analyses: RegionAnalyses
    map: RegionMap


_SAME_COLOUR = (Key("", "", "Places of one colour are one region. Grey: no data."),)


def _column(*parts: Any) -> Any:
    return pn.Column(*parts, sizing_mode="stretch_both", min_height=0, min_width=0)


def _chart() -> Any:
    return pn.pane.HoloViews(sizing_mode="stretch_both", margin=(0, 5), linked_axes=False)


def _amount(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= value < 1e12 else f"{value:.4g}"


class TablePanel:
    def __init__(self, context: Context) -> None:
        self._context, self._table, self._quality = context, Markup(scrolls=True), Markup()
        self.layout = _column(self._table, self._quality)

    def show(self) -> None:
        regions, analyses, _ = self._context
        hierarchy = regions.hierarchy
        table = region_table(hierarchy.dataset, regions.section)
        if regions.focus is not None:
            table = table.drop(0, errors="ignore")
        elif check := analyses.check(start=False):
            table["stability"] = check.region_stability(regions.k)
        self._table.object = region_legend(table, hierarchy.dataset, regions.ground.labels)
        loops = (
            "" if hierarchy.loop_level is None else f" Loops lie at h = {hierarchy.loop_level:.3g}."
        )
        self._quality.object = (
            f"The hierarchy removes <b>{hierarchy.explained:.1%}</b> of the baseline’s misfit: "
            f"{hierarchy.settings.objective} <b>{_amount(hierarchy.objective_value)}</b>, against "
            f"{_amount(hierarchy.baseline_value)} from {hierarchy.baseline_name}.{loops}"
        )


class DendrogramPanel:
    def __init__(self, context: Context) -> None:
        self._regions = context.regions
        self._figures = TreeOrder(
            lambda level: context.regions.cut(level=level), context.map.hovered
        )
        title = heading(
            "Dendrogram and flows",
            "",
            "Drag the red line to cut. Regions are blocks of strong flows.",
        )
        plots = (self._figures.dendrogram, self._figures.matrix)
        self.layout = _column(
            Markup(title), *(pn.pane.Bokeh(p, sizing_mode="stretch_both", margin=0) for p in plots)
        )

    def show(self) -> None:
        regions = self._regions
        self._figures.show(
            regions.hierarchy, regions.ground.labels, regions.section.to_numpy(), regions.level
        )


class FiguresPanel:
    def __init__(self, context: Context) -> None:
        self._analyses, self._title = context.analyses, Markup()
        self._cells = [(Markup(), SmallMap(context.map)) for _ in range(4)]
        self._columns = [_column(title, small.pane) for title, small in self._cells]
        rows = (pn.Row(*self._columns[at : at + 2], sizing_mode="stretch_both") for at in (0, 2))
        self.layout = _column(self._title, *rows)
        self._shown: object = self

    def show(self) -> None:
        figures = self._analyses.figures()
        if figures is self._shown:
            return
        self._shown = figures
        sentence = "A hierarchy gives any resolution. Without distance, far places can join."
        self._title.object = heading(
            "The paper’s four figures", "", sentence if figures else _WAITING
        )
        for at, column in enumerate(self._columns):
            column.visible = at < len(figures or ())
        for (name, section), (title, small) in zip(
            (figures or {}).items(), self._cells, strict=False
        ):
            assert figures
            title.object = f"<b>{name}</b>: {section.max()} regions"
            small.show(renumbered_like(section, figures["Hierarchy"]).to_numpy())

    def offers(self) -> Offers:
        figures = self._analyses.figures() or {}
        panels = [
            (f"{name}: {section.max()} regions", small.pane.object)
            for (name, section), (_, small) in zip(figures.items(), self._cells, strict=False)
        ]
        picture = Picture("The paper’s four figures", panels, _SAME_COLOUR, 2)
        return picture_offers(four_figures=lambda: picture) if panels else {}


class HowManyPanel:
    def __init__(self, context: Context) -> None:
        self._context, self._charts = context, (_chart(), _chart())
        self._title = Markup(on_click=lambda _, k: context.regions.cut(k=max(k, 1)))
        self.layout = _column(self._title, *self._charts)
        self._shown: object = self

    def show(self) -> None:
        regions, analyses, main = self._context
        check = analyses.check()
        if check and main.figure:
            main.figure.fade(check.place_stability(regions.k).to_numpy())
        if check is self._shown:
            return
        self._shown = check
        sentence = "Finer regions predict better, but can be unstable. Unstable places are pale."
        self._title.object = heading("How many regions?", "", sentence if check else _WAITING)
        self._charts[0].object, self._charts[1].object = (
            by_k_charts(check) if check else (None, None)
        )
        if check:
            suggestion = link("cut", check.suggested_k, f"{check.suggested_k} regions")
            self._title.object += f"{mark(BASELINE_KEY)} Suggested: {suggestion}"


class FitPanel:
    def __init__(self, context: Context) -> None:
        self._context, (self._observed, self._decay, self._models) = (
            context,
            (_chart(), _chart(), _chart()),
        )
        title = heading(
            "Should you believe it?",
            "",
            "Points near the line are well fitted. The map shows the worst misses:",
        )
        self._verdict, self._decay_column = Markup(), _column(self._decay)
        charts = pn.Row(self._observed, self._decay_column, sizing_mode="stretch_both")
        self.layout = _column(
            Markup(title + legend(MISFIT_KEYS)), charts, self._verdict, self._models
        )
        self._shown: tuple[object, object] = None, None
        self._lines: Any = None

    def show(self) -> None:
        regions, analyses, main = self._context
        if regions.timeline.playing:  # charts take too long to draw anew at each step
            main.lay_over(None)
            return
        hierarchy, check = regions.hierarchy, analyses.check()
        if hierarchy is not self._shown[0]:
            self._lines = misfit_lines(hierarchy, regions.ground.points)
            self._observed.object = observed_chart(hierarchy)
            self._decay_column.visible = hierarchy.settings.spatial
            self._decay.object = decay_chart(hierarchy) if hierarchy.settings.spatial else None
        if (hierarchy, check) != self._shown:
            self._models.object = check and models_chart(check)
            sentence = (
                f"{check.models.idxmin().capitalize()} predicts them best." if check else _WAITING
            )
            self._verdict.object = heading("Pairs that the fits never saw", "", sentence)
        self._shown = hierarchy, check
        main.lay_over(self._lines)


class ComparePanel:
    def __init__(self, context: Context) -> None:
        self._regions, self._map, self._echo = context.regions, context.map, Echo()
        self._other, self._small = select("Compare with", [], 420), SmallMap(context.map)
        self._title, self._moves = Markup(), Markup(scrolls=True)
        self._echo.on_input(self._other, self.show)
        self.layout = _column(self._title, self._other, self._small.pane, self._moves)

    def show(self) -> None:
        regions, own = self._regions, self._regions.hierarchy
        others = {
            _fit_label(at, fit): fit
            for at, fit in reversed(list(enumerate(regions.fits)))
            if fit is not own and not fit.ids.intersection(own.ids).empty
        }
        with self._echo.muted():
            kept = self._other.value in others.values()
            other = self._other.value if kept else next(iter(others.values()), None)
            self._other.param.update(options=others, value=other, visible=bool(others))
        self._small.pane.visible = self._moves.visible = bool(others)
        if other is None:
            self._title.object = heading(
                "Who moved?", "", "Fit another year, seed or method first; this one is kept."
            )
            return
        after = own.section(regions.k)
        before = renumbered_like(other.section(regions.k), after)
        moved = who_moved(before, after)
        self._title.object = heading(
            "Who moved?",
            f"· {len(moved):,} places; adjusted Rand index {agreement(before, after):.2f}",
            "From the small map to the large one.",
        )
        self._small.show(before.reindex(own.ids, fill_value=0).to_numpy())
        name = dict(zip(own.ids, own.dataset.names, strict=True))
        self._moves.object = "".join(
            f'<div class="region">{region_badge(old)} → {region_badge(new)}'
            f"<span>{escape(', '.join(name[id_] for id_ in places.index[:60]))}</span></div>"
            for (old, new), places in moved.groupby(["before", "after"])
        )

    def offers(self) -> Offers:
        if self._other.value is None:
            return {}
        now = self._map.picture()
        before = next(
            label for label, fit in self._other.options.items() if fit is self._other.value
        )
        panels = [(before, self._small.pane.object), (now.title, now.panels[0][1])]
        return picture_offers(who_moved=lambda: Picture("Who moved?", panels, now.keys, 2))


def _fit_label(at: int, fit: Hierarchy) -> str:
    settings = fit.settings
    extras = ", spatial" * settings.spatial + ", loops" * settings.loops
    how = f"{settings.method}, {settings.objective}{extras}, seed {settings.seed}"
    return f"{at + 1}. {label_of(fit.dataset)}: {how}"


PANELS = (
    ("Table", TablePanel),
    ("Dendrogram", DendrogramPanel),
    ("Four figures", FiguresPanel),
    ("How many?", HowManyPanel),
    ("Fit", FitPanel),
    ("Compare", ComparePanel),
)
