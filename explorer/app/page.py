"""What the frame needs of a page."""

from collections.abc import Callable
from typing import Any, NamedTuple

from explorer.data.dataset import Dataset
from explorer.state.data_choice import DataChoice


class Page(NamedTuple):
    """`enter` and `leave` are called as the visitor comes to the page and goes from it."""

    content: Any
    enter: Callable[[], object] = lambda: None
    leave: Callable[[], object] = lambda: None


def following(
    choice: DataChoice, content: Any, turn_to: Callable[[Dataset | None], object]
) -> Page:
    """A page whose work takes a while, and so follows the choice of data only while in view."""
    watchers = []

    def enter() -> None:
        watchers.append(choice.param.watch(lambda event: turn_to(event.new), "dataset"))
        turn_to(choice.dataset)

    return Page(content, enter, leave=lambda: choice.param.unwatch(watchers.pop()))
