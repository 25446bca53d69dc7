"""The bar at the top: the two tools with their pages, Undo, and the switches of the look."""

from html import escape
from typing import Any

from explorer.plots import palette
from explorer.ui.controls.layout import toolbar
from explorer.ui.shell.address import SWITCHES
from explorer.ui.shell.pages import GROUPS
from explorer.ui.state.tab import Tab
from explorer.ui.style.icons import icon
from explorer.ui.style.text import Markup
from explorer.ui.updates import update, when_changed


class Header:
    def __init__(self, tab: Tab, *tools: Any) -> None:
        self._tab, self._undo = tab, UndoButtons(tab, "tool")
        layout: dict[str, Any] = {"sizing_mode": None, "margin": 0}
        self._tabs = Markup(on_click=self._clicked, styles={"flex": "1 1 auto"}, **layout)
        self._switches = Markup(on_click=self._clicked, width=74, **layout)
        self.layout = toolbar(self._tabs, self._undo, *tools, self._switches)
        styles = {"background": palette.BEST, "justify-content": "flex-end"}
        self.layout.param.update(margin=0, styles=self.layout.styles | styles)

    def show(self) -> None:
        self._undo.draw()
        self._draw(self._tab.state.page, self._tab.theme)

    @when_changed
    def _draw(self, chosen: str, theme: frozenset[str]) -> None:
        groups = []
        for title, purpose, pages in GROUPS:
            buttons = "".join(
                f'<button role="tab" data-action="{page.name}" data-node="0" '
                f'aria-selected="{str(page.name == chosen).lower()}">{page.title}</button>'
                for page in pages
            )
            caption = f"<b>{title}:</b> {purpose}" if title else purpose
            groups.append(f'<div class="group"><div>{caption}</div>{buttons}</div>')
        self._tabs.object = (
            f'<div class="tabs" role="tablist"><h1>Hierarchy Explorer</h1>{"".join(groups)}</div>'
        )
        self._switches.object = "".join(
            _icon_button(name, title, "tool", f'aria-pressed="{str(name in theme).lower()}"')
            for name, title in SWITCHES.items()
        )

    def _clicked(self, name: str, _: int) -> None:
        if name in self._tab.pages:
            self._tab.turn_to(name)
        elif name in SWITCHES:
            self._tab.theme ^= {name}
            self._tab.refresh()


class UndoButtons(Markup):
    def __init__(self, tab: Tab, style: str) -> None:
        super().__init__(
            on_click=self._clicked, sizing_mode=None, margin=0, width=74, align="center"
        )
        self._tab, self._style = tab, style

    def draw(self) -> None:
        history = self._tab.history
        buttons = (
            _icon_button(name, name.capitalize(), self._style, "" if steps else "disabled")
            for name, steps in (("undo", history.past), ("redo", history.future))
        )
        update(self, object="".join(buttons))

    def _clicked(self, action: str, _: int) -> None:
        if action == "undo":
            self._tab.undo()
        else:
            self._tab.redo()


def _icon_button(name: str, title: str, style: str, more: str) -> str:
    return (
        f'<button class="{style}" data-action="{name}" data-node="0" title="{escape(title)}" '
        f"{more}>{icon(name)}</button>"
    )
