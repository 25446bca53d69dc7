"""The dendrogram with its cut, above the flows in its order."""

from explorer.plots.charts.dendrogram_figure import DendrogramFigure
from explorer.ui.controls.layout import figure_pane
from explorer.ui.regions.panels.context import Context, column
from explorer.ui.style.text import Markup, heading


class DendrogramPanel:
    def __init__(self, context: Context) -> None:
        self._regions = context.regions
        self._figures = DendrogramFigure(
            lambda level: context.regions.cut(level=level), context.map.hovered
        )
        title = heading(
            "Dendrogram and flows",
            "",
            "Drag the red line to cut; a rule has none. Regions are blocks of strong flows.",
        )
        plots = (self._figures.dendrogram, self._figures.matrix)
        self.layout = column(Markup(title), *(figure_pane(p) for p in plots))

    def show(self) -> None:
        regions = self._regions
        self._figures.show(
            regions.shown,
            regions.basemap.labels,
            regions.section.to_numpy(),
            regions.colours,
            regions.partition.level,
        )
