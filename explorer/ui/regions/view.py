"""A hierarchy of places, sliced on a map."""

from collections.abc import Sequence
from typing import Any

import panel as pn

from explorer.exports.exporters import (
    Exporters,
    exporters_for,
    partition_exporters,
    picture_exporters,
    table_exporters,
)
from explorer.exports.pictures import dendrogram_picture, fit_picture
from explorer.exports.saved.archive import SAVED_NAME
from explorer.exports.saved.result_files import SUMMARY_NAME
from explorer.exports.tables.partition_files import history_tables
from explorer.ui.controls.curtain import curtained
from explorer.ui.controls.form import Form
from explorer.ui.controls.layout import (
    on_input,
    segmented,
    side_column,
    toolbar,
    unfold,
)
from explorer.ui.controls.transport import Transport
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.regions.analyses import RegionAnalyses
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.model import Panel, Regions, panels_for
from explorer.ui.regions.panels import PANELS
from explorer.ui.regions.panels.context import Context, DropArea
from explorer.ui.style.text import Markup, counted, provenance
from explorer.ui.updates import batched


class RegionsView(pn.viewable.Viewer):
    """The map, beside one of several panels. `leading` controls stand first in the toolbar."""

    def __init__(
        self,
        regions: Regions,
        jobs: Jobs,
        leading: Sequence[Any] = (),
        drop_area: DropArea | None = None,
        **params: Any,
    ) -> None:
        super().__init__(**params)
        self._regions = regions
        self._form = Form(lambda: regions.settings, lambda new: regions.fit(settings=new), jobs)
        transport = Transport(regions.timeline, "Search step", regions.fit, "Search again")
        self._steps = transport.slider
        self._details = toolbar(*self._form.shown("folded"), *transport.buttons[3:])
        transport.scrubber.styles = {"flex": "1 1 230px", "align-self": "center"}
        self._toolbar = toolbar(
            *leading,
            *self._form.shown("always"),
            unfold("Parameters", self._details),
            *transport.buttons[:3],
            transport.scrubber,
        )
        self._map, self._provenance = RegionMap(regions, jobs), Markup()
        self.looks = self._map.looks
        self._context = Context(regions, RegionAnalyses(regions, jobs), self._map, jobs, drop_area)
        self._tabs, self._panels = segmented({own.value: own for own in Panel}), dict[Panel, Any]()
        self._side = side_column(self._tabs)
        self._shown: object = None

        on_input(self._tabs, lambda: self._panel, lambda panel: setattr(regions, "panel", panel))
        regions.param.watch(self._show_panel, "panel")
        self._context.analyses.param.watch(self._show_panel, "arrived")
        regions.timeline.param.watch(self._show_panel, "playing")
        regions.param.watch(self._form.show, "settings")
        regions.param.watch(self._show, "scene")
        self._show()

    @property
    def _offered(self) -> list[Panel]:
        scene = self._regions.scene
        return panels_for(scene.whole.dataset if scene else None)

    @property
    def _panel(self) -> Panel:
        """The model's may be one for data that is still on its way."""
        return self._regions.panel if self._regions.panel in self._offered else Panel.TABLE

    def exporters(self) -> Exporters:
        scene = self._regions.scene
        if scene is None or not self._regions.is_ready:
            return {}
        hierarchy = self._regions.shown
        check = self._context.analyses.check(start=False)
        exporters = picture_exporters(
            map=self._map.picture,
            dendrogram=lambda: dendrogram_picture(scene.partition, scene.basemap),
            fit=lambda: fit_picture(hierarchy, check),
        )
        if scene.partition.cut.rule is None:  # else they are not on show
            exporters |= picture_exporters(small_maps=self._map.sides_picture)
        exporters |= getattr(self._panels[self._panel], "exporters", dict)()
        exporters |= exporters_for(check) if check else {}
        exporters |= table_exporters(**history_tables(scene.history)) if scene.history else {}
        exporters |= partition_exporters(scene.partition)
        # The run has all periods, whichever is on show.
        whole = partition_exporters(scene.whole)
        return exporters | {name: whole[name] for name in (SUMMARY_NAME, SAVED_NAME)}

    def _show(self, *_: Any) -> None:
        if self._regions.scene is None:
            return
        hierarchy = self._regions.shown
        is_new, self._shown, dataset = hierarchy is not self._shown, hierarchy, hierarchy.dataset
        with batched():
            self._map.display(is_new)
            self._show_panel()
        self._steps.shows_value = self._regions.has_stages
        self._form.controls["spatial"].disabled = not dataset.has_distances
        self._form.controls["loops"].disabled = not dataset.flows.loops.any()
        counts = f"{len(dataset.names):,} places, {counted(dataset.flows.weights.nnz, 'flow')}"
        label, notes = self._regions.belongings.label_of(dataset), hierarchy.notes + dataset.notes
        self._provenance.object = provenance(label, dataset, counts, notes)

    @batched()  # or changes to a new panel could reach the browser before the panel
    def _show_panel(self, *_: Any) -> None:
        if self._map.figure is None:
            return
        if check := self._context.analyses.check(start=False):
            self._regions.use_check(check)
        chosen = self._panel
        # Setting them again at each step of a search could undo a click that is on its way.
        if (self._tabs.values, self._tabs.value) != (self._offered, chosen):
            self._tabs.param.update(options={own.value: own for own in self._offered}, value=chosen)
        if chosen not in self._panels:  # built when first opened
            self._panels[chosen] = PANELS[chosen](self._context)
            self._panels[chosen].show()
            self._side.append(self._panels[chosen].layout)
        for kind, panel in self._panels.items():
            panel.layout.visible = kind is chosen
        if chosen is not Panel.FIT:
            self._map.lay_over(None)
        if chosen is not Panel.HOW_MANY:
            self._map.figure.fade(None)
        self._panels[chosen].show()

    def __panel__(self) -> Any:
        return pn.Column(
            self._toolbar,
            self._details,
            *curtained(
                self._regions,
                pn.Row(self._map, self._side, sizing_mode="stretch_both", min_height=0),
                self._provenance,
            ),
            sizing_mode="stretch_both",
        )
