"""A page is a few pure functions of the state. It has no state of its own."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from explorer.data.dataset import Dataset
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.player import Timeline
from explorer.ui.state.results import Results
from explorer.ui.state.state import State


class Scene:
    """All that a view draws, besides the state itself. A subclass is a frozen dataclass."""

    @property
    def is_final(self) -> bool:
        """False while it stands in for what the state asks for."""
        return True

    @property
    def timeline(self) -> Timeline | None:
        return None

    def keep_in(self, belongings: Belongings) -> None:
        """Add any runs or fits to the visitor's."""


S = TypeVar("S", bound=Scene)


class Page(Generic[S]):
    """`name` is the page's name in the address, and `speed` its usual frames a second."""

    name: ClassVar[str]
    title: ClassVar[str]
    speed: ClassVar[float] = 10

    def scene(self, state: State, results: Results) -> S | None:
        """Ask for all that the state needs. None says that there is nothing to show yet."""
        raise NotImplementedError

    def address(self, state: State, results: Results) -> dict[str, Any]:
        return {}

    def opened(self, state: State, values: Mapping[str, str], results: Results) -> State:
        """The state that an address describes. A wrong value is refused."""
        return state

    def subject(self, state: State) -> Hashable:
        """What the page is about, such as data and settings. Back goes from one to another."""
        return None

    def started(self, state: State, given: Sequence[Dataset]) -> State:
        """The state of a new tab."""
        return state

    def entered(self, state: State) -> State:
        """The state when the visitor comes from another page."""
        return state

    def settled(self, state: State, scene: S) -> State:
        """The state once results have shown what it can mean, such as where a run ends."""
        return state

    def cancelled(self, state: State, results: Results) -> State:
        """A state that asks for no more than was made, if there is such a one."""
        return state

    def frame(self, state: State) -> int | None:
        """The frame that the state asks for, if it names one."""
        return None

    def at_frame(self, state: State, frame: int) -> State:
        return state
