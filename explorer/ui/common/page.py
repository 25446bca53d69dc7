"""What the frame needs of a page."""

from collections.abc import Callable
from typing import Any, NamedTuple

from explorer.data.dataset import Dataset
from explorer.exports.offers import Offers
from explorer.ui.common.data_choice import DataChoice
from explorer.ui.common.timeline import Timeline


class Page(NamedTuple):
    """`enter` and `leave` are called as the visitor comes to the page and goes from it.

    `offers` fills the Export menu, and the keyboard drives `timeline`.
    """

    content: Any
    enter: Callable[[], object] = lambda: None
    leave: Callable[[], object] = lambda: None
    offers: Callable[[], Offers] = dict
    timeline: Timeline | None = None


def following(choice: DataChoice, view: Any, turn_to: Callable[[Dataset | None], object]) -> Page:
    """A page whose work takes a while, and so follows the choice of data only while in view."""
    watchers = []

    def enter() -> None:
        choice.load()
        watchers.append(choice.param.watch(lambda event: turn_to(event.new), "dataset"))
        turn_to(choice.dataset)

    return Page(view, enter, lambda: choice.param.unwatch(watchers.pop()), view.offers)
