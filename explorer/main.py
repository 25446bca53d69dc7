"""The page frame. `panel serve explorer --address 127.0.0.1` runs this file once a visit."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any
from urllib.parse import urlencode

import panel as pn

import explorer.ui.common.dropper  # noqa: F401  (its script must be in the page from the start)
from explorer.data.dataset import Dataset
from explorer.ui.common.export_menu import Downloads, export_menu
from explorer.ui.common.page import Page
from explorer.ui.common.status import Status
from explorer.ui.common.theme import Theme
from explorer.ui.shell.address import address_of, go_to
from explorer.ui.shell.header import header
from explorer.ui.shell.lesson_view import lesson_menu, lesson_strip
from explorer.ui.shell.lessons import Lesson
from explorer.ui.shell.window import Window
from explorer.ui.shell.workspace import Workspace


class Frame:
    """One visitor's app. A page is built when it is first opened, and kept."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, jobs = workspace, workspace.jobs
        self._opened: dict[str, tuple[Page, Any]] = {}
        self._shown = ""
        status, lesson, downloads = Status(jobs), Lesson(workspace), Downloads(jobs)
        self._window = Window(self._press)
        self._body = pn.Column(
            status.errors, lesson_strip(lesson), status.floating_progress(),
            sizing_mode="stretch_both", min_height=560, margin=(4, 8),
        )  # fmt: skip
        look = {"dark": workspace.param.dark, "projector": workspace.param.projector}
        tools = lesson_menu(lesson), export_menu(lambda: self._page.offers(), downloads, "tool")
        unseen = downloads, self._window, Theme(margin=0, width=0, **look)
        self.page = pn.Column(
            header(workspace, *tools, *unseen), self._body, sizing_mode="stretch_both", margin=0
        )
        workspace.param.watch(self._turn, "page")
        workspace.on_change(self._write_address)
        self._turn()

    @property
    def _page(self) -> Page:
        return self._opened[self._shown][0] if self._shown else Page(None)

    def _turn(self, *_: Any) -> None:
        name = self._workspace.page
        if not name:
            return
        with pn.io.hold():
            if self._shown:
                self._page.leave()
                self._opened[self._shown][1].visible = False
            if name not in self._opened:
                page = import_module(f"explorer.ui.{name}.page").build(self._workspace)
                self._opened[name] = (
                    page,
                    pn.Column(page.content, sizing_mode="stretch_both", min_height=0),
                )
                self._body.append(self._opened[name][1])
            self._shown, self._opened[name][1].visible = name, True
            self._page.enter()
            self._write_address()

    def _write_address(self, *_: Any) -> None:
        if self._workspace.page:
            self._window.query = urlencode(address_of(self._workspace))

    def _press(self, action: str) -> None:
        if timeline := self._page.timeline:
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
