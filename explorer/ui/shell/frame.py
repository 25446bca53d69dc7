"""The frame around the pages of one tab."""

from collections.abc import Hashable
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

import panel as pn

from explorer.ui.controls.export_menu import Downloads, export_menu
from explorer.ui.controls.status import Status
from explorer.ui.controls.view import View
from explorer.ui.shell.address import SWITCHES, address_of, go_to, lesson_of
from explorer.ui.shell.header import Header
from explorer.ui.shell.lesson_view import LessonStrip, lesson_menu
from explorer.ui.shell.pages import view_of
from explorer.ui.shell.window import Window
from explorer.ui.state.tab import Tab
from explorer.ui.style.theme import Theme
from explorer.ui.updates import batched, update


class Frame:
    """One visitor's app. A page's view is built when it is first opened, and kept."""

    def __init__(self, tab: Tab, cookie: str) -> None:
        self._tab = tab
        self.views: dict[str, View[Any]] = {}
        self.window = Window(self._press, self._go_back, tab.take_over, cookie=cookie, key=tab.key)
        self._stop: Hashable = self._stop_for_back()
        status, downloads = Status(tab, floats=True), Downloads(tab.jobs)
        self._lesson, self._theme = LessonStrip(tab), Theme(margin=0, width=0)
        # Panel would add up the least heights of all pages, the hidden ones too.
        self._body = pn.Column(
            status.errors, self._lesson, status.progress,
            sizing_mode="stretch_both", styles={"min-height": "560px"}, margin=(4, 8),
        )  # fmt: skip
        exports = export_menu(lambda: self.views[tab.state.page].exporters(), downloads, "tool")
        self._header = Header(tab, lesson_menu(tab), exports, downloads, self.window, self._theme)
        self.page = pn.Column(self._header.layout, self._body, sizing_mode="stretch_both", margin=0)
        tab.on_change(self._draw)
        self._draw()

    @batched()
    def _draw(self) -> None:
        tab, name = self._tab, self._tab.state.page
        is_new = name not in self.views
        if is_new:
            self.views[name] = view_of(name)(tab)
        for own, view in self.views.items():
            update(view.layout, visible=own == name)
        self.views[name].draw()
        if is_new:
            self._body.append(self.views[name].layout)
        self._header.show()
        self._lesson.draw()
        update(self._theme, **{switch: switch in tab.theme for switch in SWITCHES})
        before, self._stop = self._stop, self._stop_for_back()
        step = self.window.step
        if before is not None and before != self._stop:
            step += 1
        update(self.window, query=urlencode(address_of(tab)), step=step)

    def _stop_for_back(self) -> Hashable:
        lesson = lesson_of(self._tab)
        return self._tab.subject, lesson and (lesson.name, lesson.stop)

    def _go_back(self, query: str) -> None:
        self._stop = None
        go_to(self._tab, dict(parse_qsl(query)))
        self.window.returns += 1

    def _press(self, key: str) -> None:
        tab = self._tab
        actions: dict[str, Any] = {"undo": tab.undo, "redo": tab.redo}
        if (tab.scene and tab.scene.timeline) or tab.page.frame(tab.state) is not None:
            actions |= {
                "play": tab.play_or_pause,
                "forward": tab.step,
                "back": partial(tab.step, -1),
            }
        if key in actions:
            actions[key]()
