"""What the panels share."""

from typing import Any, NamedTuple

import panel as pn

from explorer.state.region_analyses import RegionAnalyses
from explorer.state.regions import Regions
from explorer.widgets.region_map import RegionMap

WAITING = "This needs the search, and then its checks, to run to their end."


class Context(NamedTuple):
    regions: Regions
    analyses: RegionAnalyses
    map: RegionMap


def column(*parts: Any) -> Any:
    return pn.Column(*parts, sizing_mode="stretch_both", min_height=0, min_width=0)


def chart() -> Any:
    return pn.pane.HoloViews(sizing_mode="stretch_both", margin=(0, 5), linked_axes=False)
