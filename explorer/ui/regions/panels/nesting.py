"""The scales side by side, as an icicle or an alluvial chart."""

from functools import partial
from html import escape

from explorer.exports.exporters import Exporters, picture_exporters
from explorer.exports.pictures import alluvial_picture, icicle_picture
from explorer.plots.charts.nesting_charts import Scales, select_bars
from explorer.plots.legend import Picture
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.selection import Selection
from explorer.ui.controls.choices import Segments
from explorer.ui.controls.layout import column, figure_pane
from explorer.ui.controls.view import View
from explorer.ui.regions.actions import cut_to_region
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.regions.state import Regions
from explorer.ui.style.text import Markup
from explorer.ui.updates import when_changed

_LETTERS_ACROSS = 80


class NestingPanel(SidePanel):
    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self._kind = Segments({"Icicle": False, "Alluvial": True}, view.sets(Regions, "alluvial"))
        self._caption, self._pane = Markup(), figure_pane()
        self.layout = column(self._kind, self._caption, self._pane)

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        self._kind.display(scene.regions.alluvial)
        if scene.scales:
            self._draw(scene.scales, scene.selection, scene.regions.alluvial)

    def exporters(self, scene: RegionsScene, sliced: Sliced) -> Exporters:
        name = "alluvial" if scene.regions.alluvial else "icicle"
        return picture_exporters(**{name: partial(_picture, scene)}) if scene.scales else {}

    @when_changed
    def _draw(self, _scales: tuple[Partition, ...], selection: Selection | None, _: bool) -> None:
        [(caption, plot)] = _picture(self.view.tab.scene, letters=_LETTERS_ACROSS).panels
        select_bars(plot, self.view.tab.scene.scales, selection, self._tapped)
        plot.sizing_mode = "stretch_both"
        self._caption.object = f"{escape(caption)} Click a bar to see it on the map."
        self._pane.object = plot

    def _tapped(self, scale: Partition, region: int) -> None:
        self.main.follow()
        self.view.does_in_scene(cut_to_region)(scale, region)


def _picture(scene: RegionsScene, **size: int) -> Picture:
    scales = Scales(scene.scales, scene.basemap.neighbours, **size)
    if scene.regions.alluvial:
        return alluvial_picture(scene.partition, scales)
    return icicle_picture(scene.partition, scales, scene.selection)
