"""The strip that carries the tour's remarks, and the menu of lessons."""

from html import escape
from typing import Any

from explorer.ui.common.menu import Menu
from explorer.ui.common.text import Markup, link
from explorer.ui.shell.lessons import LESSONS, Lesson


def lesson_menu(lesson: Lesson) -> Any:
    tour, *presets = (f"<div>{link('pick', at, name)}</div>" for at, name in enumerate(LESSONS))
    rows = (
        f"{tour}<hr><b>One point each</b>{''.join(presets)}<hr>"
        "Space plays and pauses.<br>The arrow and page keys step."
    )
    return Menu(
        "Lessons", lambda: rows, lambda at: lesson.begin([*LESSONS][at % len(LESSONS)]), "tool"
    )


def lesson_strip(lesson: Lesson) -> Any:
    actions = {"back": lambda: lesson.step(-1), "next": lambda: lesson.step(1)}
    strip = Markup(on_click=lambda action, _: actions.get(action, lesson.end)(), visible=False)

    def show(*_: Any) -> None:
        stops, at = lesson.stops, lesson.at
        strip.visible = bool(stops)
        if stops:
            count = f"{at + 1} of {len(stops)}: " if len(stops) > 1 else ""
            buttons = link("back", 0, "Back", "chip") if at > 0 else ""
            if at + 1 < len(stops):
                buttons += link("next", 0, "Next", "chip")
            strip.object = (
                f'<div class="card lesson"><span><b>{count}{escape(stops[at].title)}.</b> '
                f"{escape(stops[at].remark)}</span>{buttons}{link('close', 0, 'Close')}</div>"
            )

    lesson.param.watch(show, ["stops", "at"])
    return strip
