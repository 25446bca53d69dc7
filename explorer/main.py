"""The page frame. `panel serve explorer --address 127.0.0.1` runs this file once a visit."""

from collections.abc import Sequence
from typing import Any

import panel as pn
import panel_material_ui as pmui
from panel.util import edit_readonly

from explorer.app.compare import compare_page
from explorer.app.evolve import evolve_page
from explorer.app.navigate import navigate_page
from explorer.app.page import Page
from explorer.app.regions import regions_page
from explorer.data.dataset import Dataset
from explorer.state.workspace import Workspace
from explorer.widgets.controls import THEME
from explorer.widgets.status import Status

PAGES = (
    ("Evolve", evolve_page),
    ("Good, bad and ugly", compare_page),
    ("Navigate", navigate_page),
    ("Regions", regions_page),
)


def build_page(datasets: Sequence[Dataset] = ()) -> Any:
    """One visitor's app. A page is built when it is first opened, and kept."""
    workspace = Workspace(datasets)
    # Bokeh empties this module when a visit ends, so the callback must not need its globals.
    pn.state.on_session_destroyed(lambda _: workspace.jobs.close())
    opened: dict[int, tuple[Page, Any]] = {}
    status = Status(workspace.jobs)
    body = pn.Column(status.errors, sizing_mode="stretch_both", min_height=560, margin=(4, 8))
    tabs = pmui.TabMenu(
        items=[title for title, _ in PAGES],
        active=0,
        margin=(0, 30),
        sx={
            "& .MuiTab-root": {"color": "#ffffffcc", "fontSize": "1rem"},
            "& .MuiTab-root.Mui-selected": {"color": "white"},
            "& .MuiTabs-indicator": {"backgroundColor": "white", "height": "3px"},
        },
    )

    def turn(to: int, away: int | None = None) -> None:
        with pn.io.hold():
            if away is not None:
                workspace.jobs.error = ""
                opened[away][0].leave()
                opened[away][1].visible = False
            if to not in opened:
                page = PAGES[to][1](workspace)
                opened[to] = page, pn.Column(page.content, sizing_mode="stretch_both", min_height=0)
                body.append(opened[to][1])
            opened[to][1].visible = True
            opened[to][0].enter()

    tabs.param.watch(lambda event: turn(event.new, event.old), "active")
    turn(0)
    frame = pmui.Page(
        title="Hierarchy Explorer",
        header=[tabs, status.progress],
        main=[body],
        theme_config=THEME,
        theme_toggle=False,
        busy_indicator=None,
        sx={"& .MuiToolbar-root": {"minHeight": "48px"}},
    )
    # The frame follows the whole server's busy flag, and walks all of its models at each change.
    with edit_readonly(frame):
        frame.busy = False
    return frame


if __name__.startswith("bokeh_app"):
    build_page().servable()
