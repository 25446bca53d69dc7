"""What a visitor sees, as the values of an address, and back."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl

from explorer.declaring import Setting
from explorer.errors import ExplorerError, require_choice
from explorer.ui.shell.lessons import LESSONS
from explorer.ui.state.address import value_in, whole_number
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab

SWITCHES = {"projector": "Large type, for a projector", "dark": "Dark theme"}


@dataclass(frozen=True)
class Lesson:
    """A stop's remark holds for as long as the tab has the `subject` that the stop opened."""

    name: str = ""
    stop: int = 0
    subject: Hashable = None


def lesson_of(tab: Tab) -> Lesson | None:
    lesson = tab.state.of(Lesson)
    return lesson if lesson.subject == tab.subject else None


def address_of(tab: Tab) -> dict[str, str]:
    values = {"page": tab.state.page} | tab.page.address(tab.state, tab.results)
    values |= {name: "on" for name in SWITCHES if name in tab.theme}
    if lesson := lesson_of(tab):
        values |= {"lesson": lesson.name, "stop": lesson.stop + 1}
    return {name: str(value) for name, value in values.items()}


def open_address(tab: Tab, values: Mapping[str, str]) -> None:
    """For a new tab, which takes its theme from the address too."""
    tab.begin(lambda state: _opened(tab, state, values, is_new=True))


def go_to(tab: Tab, values: Mapping[str, str]) -> None:
    """If anything in the address is wrong, say so and change nothing."""
    tab.results.stopped.clear()
    tab.player.is_playing = False
    tab.act(lambda state: _opened(tab, state, values))


def go_to_stop(tab: Tab, lesson: str, at: int) -> None:
    if 0 <= at < len(LESSONS[lesson]):
        values = dict(parse_qsl(LESSONS[lesson][at].address))
        go_to(tab, values | {"lesson": lesson, "stop": str(at + 1)})


def _opened(tab: Tab, state: State, values: Mapping[str, str], is_new: bool = False) -> State:
    try:
        if is_new:
            given = (name for name in SWITCHES if name in values)
            tab.theme = frozenset(n for n in given if value_in(values, Setting(bool, n, "")))
        page = tab.pages[require_choice("page", values.get("page", "evolve"), tab.pages)]
        state = page.opened(state.on(page.name), values, tab.results)
        if "lesson" not in values:
            return state.having(Lesson())
        name = require_choice("lesson", values["lesson"], LESSONS)
        stop = whole_number(values, "stop", 1, 1, len(LESSONS[name])) - 1
    except ExplorerError as error:
        raise ExplorerError(f"This address cannot be opened. {error}") from None
    return state.having(Lesson(name, stop, (page.name, page.subject(state))))
