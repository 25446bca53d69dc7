"""The strip that carries the tour's remarks, and the menu of lessons."""

from html import escape

from explorer.ui.controls.menu import Menu
from explorer.ui.shell.address import Lesson, go_to_stop, lesson_of
from explorer.ui.shell.lessons import LESSONS
from explorer.ui.state.tab import Tab
from explorer.ui.style.text import Markup, link
from explorer.ui.updates import update


def lesson_menu(tab: Tab) -> Menu:
    tour, *presets = (f"<div>{link('pick', at, name)}</div>" for at, name in enumerate(LESSONS))
    rows = (
        f"{tour}<hr><b>One point each</b>{''.join(presets)}<hr>"
        "Space plays and pauses.<br>The arrow and page keys step.<br>Ctrl-Z undoes."
    )
    return Menu(
        "Lessons",
        lambda: rows,
        lambda at: go_to_stop(tab, [*LESSONS][at % len(LESSONS)], 0),
        "tool",
    )


class LessonStrip(Markup):
    def __init__(self, tab: Tab) -> None:
        super().__init__(on_click=self._clicked)
        self._tab = tab

    def draw(self) -> None:
        lesson = lesson_of(self._tab)
        update(self, object=_card(lesson) if lesson else "", visible=lesson is not None)

    def _clicked(self, action: str, at: int) -> None:
        lesson = lesson_of(self._tab)
        if lesson and action == "stop":
            go_to_stop(self._tab, lesson.name, at)
        else:
            self._tab.act(lambda state: state.having(Lesson()))


def _card(lesson: Lesson) -> str:
    stops, at = LESSONS[lesson.name], lesson.stop
    count = f"{at + 1} of {len(stops)}: " if len(stops) > 1 else ""
    buttons = link("stop", at - 1, "Back", "chip") if at > 0 else ""
    if at + 1 < len(stops):
        buttons += link("stop", at + 1, "Next", "chip")
    return (
        f'<div class="card lesson"><span><b>{count}{escape(stops[at].title)}.</b> '
        f"{escape(stops[at].remark)}</span>{buttons}{link('close', 0, 'Close')}</div>"
    )
