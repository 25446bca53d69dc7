"""The scales side by side, as an icicle or an alluvial chart."""

from functools import partial
from html import escape

from explorer.exports.exporters import Exporters, picture_exporters
from explorer.exports.pictures import alluvial_picture, icicle_picture
from explorer.plots.charts.nesting_charts import Column, NestingFigure, Scales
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

LETTERS_ACROSS = 80


class NestingPanel(SidePanel):
    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self._kind = Segments({"Icicle": False, "Alluvial": True}, view.sets(Regions, "alluvial"))
        self._caption, self._figure = Markup(), NestingFigure(self._tapped)
        self.layout = column(self._kind, self._caption, figure_pane(self._figure.plot))

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        self._kind.display(scene.regions.alluvial)
        if scene.scales:
            self._draw(scene.scales, scene.selection, scene.regions.alluvial)

    def exporters(self, scene: RegionsScene, sliced: Sliced) -> Exporters:
        own = scene.partition, Scales(scene.scales, scene.basemap.neighbours)
        if not scene.scales:
            return {}
        if scene.regions.alluvial:
            return picture_exporters(alluvial=partial(alluvial_picture, *own))
        return picture_exporters(icicle=partial(icicle_picture, *own, scene.selection))

    @when_changed
    def _draw(self, all_: tuple[Partition, ...], own: Selection | None, alluvial: bool) -> None:
        scene = self.view.tab.scene
        scales, regions = Scales(all_, scene.basemap.neighbours, LETTERS_ACROSS), scene.partition
        caption, drawing = scales.alluvial(regions) if alluvial else scales.icicle(regions, own)
        self._figure.show(drawing, own)
        self._caption.object = f"{escape(caption)} Scroll to zoom, or click a bar."

    def _tapped(self, bars: Column, region: int) -> None:
        self.main.follow()
        self.view.does_in_scene(cut_to_region)(bars.regions, region)
