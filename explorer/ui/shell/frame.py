"""The frame around the pages of one visitor."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

import panel as pn

from explorer.exports.exporters import Exporters
from explorer.ui.controls.export_menu import Downloads, export_menu
from explorer.ui.controls.status import Status
from explorer.ui.private import ControlGuard
from explorer.ui.shell.address import address_of, go_to
from explorer.ui.shell.header import header
from explorer.ui.shell.left_pages import LeftPages
from explorer.ui.shell.lesson_view import lesson_menu, lesson_strip
from explorer.ui.shell.window import Window
from explorer.ui.shell.workspace import Workspace
from explorer.ui.state.page import PageView
from explorer.ui.style.theme import Theme
from explorer.ui.updates import batched


class Frame:
    """One visitor's app. A page is built when it is first opened, and kept."""

    def __init__(self, workspace: Workspace, cookie: str) -> None:
        self._workspace, jobs = workspace, workspace.jobs
        self._views: dict[str, PageView] = {}
        self._layouts: dict[str, pn.Column] = {}
        self._shown = ""
        status, downloads = Status(jobs), Downloads(jobs)
        self._left = LeftPages(workspace)
        self._window = Window(self._press, self._go_back, self._left.remember, cookie=cookie)
        # Panel would add up the least heights of all pages, the hidden ones too.
        self._body = pn.Column(
            status.errors, lesson_strip(workspace), status.floating_progress(),
            sizing_mode="stretch_both", styles={"min-height": "560px"}, margin=(4, 8),
        )  # fmt: skip
        look = {"dark": workspace.param.dark, "projector": workspace.param.projector}
        tools = lesson_menu(workspace), export_menu(self._exporters, downloads, "tool")
        theme, guard = Theme(margin=0, width=0, **look), ControlGuard(margin=0, width=0)
        unseen = downloads, self._window, theme, guard
        self.page = pn.Column(
            header(workspace, self._left.turn_to, *tools, *unseen),
            self._body,
            sizing_mode="stretch_both",
            margin=0,
        )
        workspace.param.watch(self._turn, "page")
        workspace.on_change(self._write_address)
        self._turn()

    def _exporters(self) -> Exporters:
        return self._views[self._shown].exporters() if self._shown else {}

    def _turn(self, *_: Any) -> None:
        name, pages = self._workspace.page, self._workspace.pages
        if not name:
            return
        with batched():
            if self._shown:
                pages[self._shown].leave()
                self._layouts[self._shown].visible = False
            if name not in self._views:
                view = self._views[name] = pages[name].build()
                pages[name].looks.tie(getattr(view, "looks", {}))
                self._layouts[name] = pn.Column(view, sizing_mode="stretch_both", min_height=0)
                self._body.append(self._layouts[name])
            self._shown, self._layouts[name].visible = name, True
            pages[name].enter()
            self._window.queries = self._left.queries()
            self._write_address()

    def _write_address(self, *_: Any) -> None:
        workspace = self._workspace
        is_on_its_way = workspace.jobs.is_running(workspace)
        if workspace.page and not is_on_its_way:
            self._window.query = urlencode(address_of(workspace))

    def _go_back(self, query: str) -> None:
        self._window.query = ""
        go_to(self._workspace, dict(parse_qsl(query)))

    def _press(self, action: str) -> None:
        timeline = self._workspace.pages[self._shown].timeline if self._shown else None
        if timeline:
            {"play": timeline.toggle, "forward": timeline.step}.get(action, timeline.back)()
