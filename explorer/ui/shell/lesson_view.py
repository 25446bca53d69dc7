"""The strip that carries the tour's remarks, and the menu of lessons."""

from html import escape
from typing import Any

from explorer.ui.controls.menu import Menu
from explorer.ui.shell.address import go_to_stop
from explorer.ui.shell.lessons import LESSONS
from explorer.ui.shell.workspace import Workspace
from explorer.ui.style.text import Markup, link


def lesson_menu(workspace: Workspace) -> Any:
    tour, *presets = (f"<div>{link('pick', at, name)}</div>" for at, name in enumerate(LESSONS))
    rows = (
        f"{tour}<hr><b>One point each</b>{''.join(presets)}<hr>"
        "Space plays and pauses.<br>The arrow and page keys step."
    )

    def begin(at: int) -> None:
        go_to_stop(workspace, [*LESSONS][at % len(LESSONS)], 0)

    return Menu("Lessons", lambda: rows, begin, "tool")


def lesson_strip(workspace: Workspace) -> Any:
    def act(action: str, at: int) -> None:
        if action == "stop" and workspace.lesson:
            go_to_stop(workspace, workspace.lesson[0], at)
        else:
            workspace.lesson = None

    def show(*_: Any) -> None:
        strip.visible = workspace.lesson is not None
        if workspace.lesson is None:
            return
        name, at = workspace.lesson
        stops = LESSONS[name]
        count = f"{at + 1} of {len(stops)}: " if len(stops) > 1 else ""
        buttons = link("stop", at - 1, "Back", "chip") if at > 0 else ""
        if at + 1 < len(stops):
            buttons += link("stop", at + 1, "Next", "chip")
        strip.object = (
            f'<div class="card lesson"><span><b>{count}{escape(stops[at].title)}.</b> '
            f"{escape(stops[at].remark)}</span>{buttons}{link('close', 0, 'Close')}</div>"
        )

    strip = Markup(on_click=act)
    show()
    workspace.param.watch(show, "lesson")
    return strip
