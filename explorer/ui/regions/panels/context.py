"""What the panels share."""

from collections.abc import Callable
from typing import Any, NamedTuple

import panel as pn

from explorer.ui.jobs.jobs import Jobs
from explorer.ui.regions.analyses import RegionAnalyses
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.model import Regions

DropArea = Callable[[Callable[[str, bytes], object]], Any]


class Context(NamedTuple):
    """A notebook has no `drop_area`: there, files are read in Python."""

    regions: Regions
    analyses: RegionAnalyses
    map: RegionMap
    jobs: Jobs
    drop_area: DropArea | None


def column(*parts: Any) -> Any:
    return pn.Column(*parts, sizing_mode="stretch_both", min_height=0, min_width=0)


def chart() -> Any:
    return pn.pane.HoloViews(sizing_mode="stretch_both", margin=(0, 5), linked_axes=False)
