"""The dendrogram with its cut, above the flows in its order."""

import numpy as np

from explorer.plots.charts.dendrogram_figure import DendrogramFigure
from explorer.ui.controls.layout import column, figure_pane
from explorer.ui.controls.view import View
from explorer.ui.regions.actions import cut_at, selected
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.style.text import Markup, heading


class DendrogramPanel(SidePanel):
    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self._figures = DendrogramFigure(view.does_in_scene(cut_at, gesture="drag"), main.hovered)
        self._figures.on_tap(view.does_in_scene(selected))
        title = heading(
            "Dendrogram and flows",
            "",
            "Drag the red line to cut; a rule has none. Regions are blocks of strong flows.",
        )
        plots = (self._figures.dendrogram, self._figures.matrix)
        self.layout = column(Markup(title), *map(figure_pane, plots))

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        partition = sliced.partition
        self._figures.show(
            sliced.shown, scene.basemap.labels, partition.numbers, sliced.colours, partition.level
        )
        self._figures.select(scene.selection.members if scene.selection else np.empty(0, int))
