"""A hierarchy of places, sliced on a map."""

from functools import partial

import panel as pn

from explorer.data.dataset import Dataset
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
from explorer.plots.charts.rule_chart import rule_picture
from explorer.reading.catalogue.entries import CATALOGUE
from explorer.regions.settings import RegionSettings
from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Segments
from explorer.ui.controls.form import Form
from explorer.ui.controls.layout import side_column, toolbar, unfold
from explorer.ui.controls.transport import Transport
from explorer.ui.controls.view import DataSelect, View
from explorer.ui.regions.actions import with_flows, with_setting
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.panels.compare import ComparePanel
from explorer.ui.regions.panels.dendrogram import DendrogramPanel
from explorer.ui.regions.panels.figures import FiguresPanel
from explorer.ui.regions.panels.fit import FitPanel
from explorer.ui.regions.panels.how_many import HowManyPanel
from explorer.ui.regions.panels.nesting import NestingPanel
from explorer.ui.regions.panels.over_time import OverTimePanel
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.panels.place import PlacePanel
from explorer.ui.regions.panels.review import ReviewPanel
from explorer.ui.regions.panels.table import TablePanel
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.state import PANELS, Regions
from explorer.ui.state.data import FLOWS, MIGRATION, OTHER_YEARS, Data
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.text import Markup, counted, provenance
from explorer.ui.updates import update, when_changed

_PANELS: dict[str, type[SidePanel]] = {
    "table": TablePanel,
    "place": PlacePanel,
    "review": ReviewPanel,
    "nesting": NestingPanel,
    "dendrogram": DendrogramPanel,
    "figures": FiguresPanel,
    "how-many": HowManyPanel,
    "fit": FitPanel,
    "compare": ComparePanel,
    "over-time": OverTimePanel,
}
# A click on the map swaps these two. Adding one or setting `visible` would paint every map again.
_ALWAYS_BUILT = ("table", "place")
_SHOWN, _HIDDEN = {"display": "", "visibility": ""}, {"display": "none", "visibility": "hidden"}
_WITHOUT_PERIODS = {label: name for label, name in PANELS.items() if name != "over-time"}


class RegionsView(View[RegionsScene]):
    """The map, beside one of several panels."""

    def __init__(self, tab: Tab, in_app: bool = True) -> None:
        super().__init__(tab, in_app)
        self._data = DataSelect(self, "Flows", (*FLOWS, *OTHER_YEARS), with_flows)
        fetch = self.does(with_flows, Data(MIGRATION))
        self._fetch = Button("Fetch US migration", "download", fetch, visible=False)
        self._form = Form(RegionSettings, self.does(with_setting))
        self._transport = transport = Transport(tab, "Search step", self._replay, "Search again")
        transport.scrubber.styles = {"flex": "1 1 230px", "align-self": "center"}
        details = toolbar(*self._form.shown("folded"), *transport.buttons[3:])
        bar = toolbar(
            self._data,
            self._fetch,
            *self._form.shown("always"),
            unfold("Parameters", details),
            *transport.buttons[:3],
            transport.scrubber,
        )
        self._map, self._provenance = RegionMap(self), Markup()
        self._tabs = Segments(
            _WITHOUT_PERIODS,
            self.sets(Regions, "panel"),
            stylesheets=["div button { padding: 0 3.5px; }"],
        )
        self._panels = {name: _PANELS[name](self, self._map) for name in _ALWAYS_BUILT}
        self._side = side_column(self._tabs)
        self.layout = self.page_of(
            [bar, details],
            pn.Row(self._map.layout, self._side, sizing_mode="stretch_both", min_height=0),
            self._provenance,
        )

    def _replay(self) -> None:
        self.tab.seek(0)
        self.tab.play_or_pause()

    def show_controls(self, state: State) -> None:
        regions = state.of(Regions)
        self._data.show_data(regions.data)
        update(self._fetch, visible=self.in_app and not CATALOGUE[MIGRATION].at_hand)
        self._form.show(regions.settings)
        self._transport.show()

    def show_scene(self, state: State, scene: RegionsScene) -> None:
        chosen, sliced = scene.regions.panel, scene.sliced
        self._map.show(scene)
        self._tabs.display(chosen, PANELS if scene.dataset.periods else _WITHOUT_PERIODS)
        if sliced:
            if chosen not in self._panels:
                self._panels[chosen] = _PANELS[chosen](self, self._map)
            self._panels[chosen].show(scene, sliced)
        for name, panel in self._panels.items():
            is_shown = name == chosen and sliced is not None
            if name in _ALWAYS_BUILT:
                update(panel.layout, styles=panel.layout.styles | (_SHOWN if is_shown else _HIDDEN))
            else:
                update(panel.layout, visible=is_shown)
        update(self._side, objects=[self._tabs, *(panel.layout for panel in self._panels.values())])
        update(self._transport.slider, shows_value=bool(scene.searched.stages))
        self._show_data(
            sliced.shown.dataset if sliced else scene.dataset, sliced.shown.notes if sliced else ()
        )

    @when_changed
    def _show_data(self, dataset: Dataset, notes: tuple[str, ...]) -> None:
        self._form.controls["spatial"].disabled = not dataset.has_distances
        self._form.controls["loops"].disabled = not dataset.flows.loops.any()
        counts = f"{len(dataset.names):,} places, {counted(dataset.flows.weights.nnz, 'flow')}"
        label = self.tab.belongings.label_of(dataset)
        self._provenance.object = provenance(label, dataset, counts, notes + dataset.notes)

    def exporters_of(self, state: State, scene: RegionsScene) -> Exporters:
        sliced, check = scene.sliced, scene.check
        if sliced is None:
            return {}
        exporters = picture_exporters(
            map=partial(self._map.picture, scene, sliced),
            dendrogram=partial(dendrogram_picture, sliced.partition, sliced.basemap),
            fit=partial(fit_picture, sliced.shown, check),
        )
        if scene.regions.way != "rule":  # else they are not on show
            exporters |= picture_exporters(
                small_maps=partial(self._map.sides_picture, scene, sliced)
            )
        else:
            exporters |= picture_exporters(rule_chart=partial(rule_picture, sliced.partition))
        exporters |= self._panels[scene.regions.panel].exporters(scene, sliced)
        exporters |= exporters_for(check) if check else {}
        exporters |= table_exporters(**history_tables(sliced.history)) if sliced.history else {}
        exporters |= partition_exporters(sliced.partition)
        # The run has all periods, whichever is on show.
        whole = partition_exporters(sliced.whole)
        return exporters | {name: whole[name] for name in (SUMMARY_NAME, SAVED_NAME)}
