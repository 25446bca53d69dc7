"""The panels beside the map. Each has a `layout`, and a `show` for while it is in view."""

from explorer.widgets.region_panels.compare import ComparePanel
from explorer.widgets.region_panels.dendrogram import DendrogramPanel
from explorer.widgets.region_panels.figures import FiguresPanel
from explorer.widgets.region_panels.fit import FitPanel
from explorer.widgets.region_panels.how_many import HowManyPanel
from explorer.widgets.region_panels.table import TablePanel

PANELS = (
    ("Table", TablePanel),
    ("Dendrogram", DendrogramPanel),
    ("Four figures", FiguresPanel),
    ("How many?", HowManyPanel),
    ("Fit", FitPanel),
    ("Compare", ComparePanel),
)
