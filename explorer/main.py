"""The page frame. `panel serve explorer --address 127.0.0.1` runs this file once a visit."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any
from urllib.parse import urlencode

import panel as pn
import panel_material_ui as pmui
from panel.util import edit_readonly

import explorer.widgets.dropper  # noqa: F401  (its script must be in the page from the start)
from explorer.app.page import Page
from explorer.data.dataset import Dataset
from explorer.state.address import address_of, go_to
from explorer.state.lessons import Lesson
from explorer.state.workspace import PAGES, Workspace
from explorer.widgets.controls import THEME
from explorer.widgets.export_menu import Downloads, export_menu
from explorer.widgets.lesson import lesson_menu, lesson_strip
from explorer.widgets.status import Status
from explorer.widgets.switches import look_switches
from explorer.widgets.theme import Theme
from explorer.widgets.window import Window

_TITLES = (
    "Evolve",
    "Inside",
    "Beat it",
    "Good, bad and ugly",
    "Navigate",
    "Regions",
    "Studies",
    "Your data",
    "Runs",
)
_TABS = {
    "& .MuiTab-root": {
        "color": "#ffffffcc",
        "fontSize": "0.97rem",
        "minWidth": 0,
        "padding": "12px 10px",
    },
    "& .MuiTab-root.Mui-selected": {"color": "white"},
    "& .MuiTabs-indicator": {"backgroundColor": "white", "height": "3px"},
}


class Frame:
    """One visitor's app. A page is built when it is first opened, and kept."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, jobs = workspace, workspace.jobs
        self._opened: dict[str, tuple[Page, Any]] = {}
        self._shown = ""
        status, lesson, downloads = Status(jobs), Lesson(workspace), Downloads(jobs)
        self._window = Window(self._press)
        self._tabs = pmui.TabMenu(items=list(_TITLES), active=0, margin=(0, 0, 0, 10), sx=_TABS)
        self._body = pn.Column(
            status.errors, lesson_strip(lesson), status.floating_progress(),
            sizing_mode="stretch_both", min_height=560, margin=(4, 8),
        )  # fmt: skip
        look = {"dark": workspace.param.dark, "projector": workspace.param.projector}
        tools = pn.Row(
            pn.HSpacer(),
            lesson_menu(lesson),
            export_menu(lambda: self._page.offers(), downloads, "tool"),
            look_switches(workspace),
            downloads,
            self._window,
            Theme(margin=0, width=0, **look),
            sizing_mode="stretch_width",
            align="center",
        )
        self.page = pmui.Page(
            title="Hierarchy Explorer",
            header=[self._tabs, tools],
            main=[self._body],
            theme_config=THEME,
            theme_toggle=False,
            dark_theme=workspace.dark,
            busy_indicator=None,
            sx={
                "& .MuiToolbar-root": {"minHeight": "48px", "paddingRight": "8px"},
                "& .MuiAppBar-root": {"backgroundColor": "#0072b2", "color": "white"},
                "& .title": {"fontSize": "1.3rem", "whiteSpace": "nowrap"},
            },
        )
        # The frame follows the whole server's busy flag, and walks all of its models at each
        # change.
        with edit_readonly(self.page):
            self.page.busy = False
        self._tabs.param.watch(self._clicked, "active")
        workspace.param.watch(self._turn, "page")
        workspace.param.watch(lambda event: setattr(self.page, "dark_theme", event.new), "dark")
        workspace.on_change(self._write_address)
        self._turn()

    @property
    def _page(self) -> Page:
        return self._opened[self._shown][0] if self._shown else Page(None)

    def _clicked(self, event: Any) -> None:
        if PAGES[event.new] != self._workspace.page:
            self._workspace.jobs.drop(self._workspace)
            self._workspace.jobs.param.update(error="", notice="")
            self._workspace.page = PAGES[event.new]

    def _turn(self, *_: Any) -> None:
        name = self._workspace.page
        if not name:
            return
        with pn.io.hold():
            if self._shown:
                self._page.leave()
                self._opened[self._shown][1].visible = False
            if name not in self._opened:
                page = import_module(f"explorer.app.{name}").build(self._workspace)
                self._opened[name] = (
                    page,
                    pn.Column(page.content, sizing_mode="stretch_both", min_height=0),
                )
                self._body.append(self._opened[name][1])
            self._shown, self._tabs.active, self._opened[name][1].visible = (
                name,
                PAGES.index(name),
                True,
            )
            self._page.enter()
            self._write_address()

    def _write_address(self, *_: Any) -> None:
        if self._workspace.page:
            self._window.query = urlencode(address_of(self._workspace))

    def _press(self, action: str) -> None:
        if timeline := self._page.timeline:
            with pn.io.hold():
                {"play": timeline.toggle, "forward": timeline.step}.get(action, timeline.back)()


def build_page(datasets: Sequence[Dataset] = ()) -> Any:
    workspace = Workspace(datasets)
    # Bokeh empties this module when a visit ends, so the callback must not need its globals.
    pn.state.on_session_destroyed(lambda _: workspace.jobs.close())
    asked = pn.state.session_args or {}
    go_to(workspace, {name: texts[-1].decode(errors="replace") for name, texts in asked.items()})
    # What is ready by then is in the page as it arrives.
    workspace.jobs.wait(at_most=0.25, until=lambda: workspace.evolution.drawing)
    return Frame(workspace).page


if __name__.startswith("bokeh_app"):
    build_page().servable("Hierarchy Explorer")
