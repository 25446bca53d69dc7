"""What the frame needs of a page."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol

import param

from explorer.data.dataset import Dataset
from explorer.exports.exporters import Exporters
from explorer.ui.controls.looks import Looks
from explorer.ui.state.data import NAMING_DATA, DataChoice
from explorer.ui.state.player import Timeline
from explorer.ui.state.tab import Visit

Opener = Callable[[Dataset], object]
Watched = list[tuple[param.Parameterized, list[str]]]


class PageView(Protocol):
    """A view may also have `looks`: by name, the controls that change only how it is drawn."""

    def exporters(self) -> Exporters: ...

    def __panel__(self) -> Any: ...


class Page:
    """One page of one visit. Its model is there from the start, and its view is built on demand.

    Attributes
    ----------
    name, title : str
        The page's name in the address, and on its tab.
    shares_the_run : bool
        Whether the page draws on the run of trees, so that its address holds that too.
    outlast_the_data : tuple of str
        The values of its address that the page keeps when it turns to other data.
    choice : DataChoice
        The data that the page shows, and that its address names.
    timeline : Timeline or None
        What the keyboard drives.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    shares_the_run: ClassVar[bool] = True
    outlast_the_data: ClassVar[tuple[str, ...]] = ()

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.choice: DataChoice = visit.network
        self.timeline: Timeline | None = None
        self.looks = Looks()

    @property
    def is_shown(self) -> bool:
        return self.visit.page == self.name

    def build(self) -> PageView:
        """Make the view. It is imported here, since some take a second to import."""
        raise NotImplementedError

    def enter(self) -> None:
        """The visitor comes to the page."""

    def leave(self) -> None:
        """The visitor goes to another page."""

    def address(self) -> dict[str, Any]:
        """What the page shows beyond the run of trees, as values of the address."""
        return self.choice.address()

    def watched(self) -> Watched:
        """The parameters whose changes change the address, beyond those of the run of trees."""
        return []

    def opener(self, values: Mapping[str, str]) -> Opener:
        """Check the page's own values, and return what shows them once the data is loaded."""
        return lambda _: None

    def what_holds(self, own: dict[str, str], run: dict[str, str]) -> dict[str, str]:
        """As much of an address that the page had as goes with a later one of the run of trees."""
        if all(own.get(name) == run.get(name) for name in NAMING_DATA):
            return own
        return {name: own[name] for name in self.outlast_the_data if name in own}
