"""The panels beside the map. Each has a `layout`, and a `show` for while it is in view."""

from explorer.ui.regions.model import Panel
from explorer.ui.regions.panels.compare import ComparePanel
from explorer.ui.regions.panels.dendrogram import DendrogramPanel
from explorer.ui.regions.panels.figures import FiguresPanel
from explorer.ui.regions.panels.fit import FitPanel
from explorer.ui.regions.panels.how_many import HowManyPanel
from explorer.ui.regions.panels.over_time import OverTimePanel
from explorer.ui.regions.panels.table import TablePanel

PANELS = {
    Panel.TABLE: TablePanel,
    Panel.DENDROGRAM: DendrogramPanel,
    Panel.FIGURES: FiguresPanel,
    Panel.HOW_MANY: HowManyPanel,
    Panel.FIT: FitPanel,
    Panel.COMPARE: ComparePanel,
    Panel.OVER_TIME: OverTimePanel,
}
