"""What draws a page."""

from collections.abc import Callable, Sequence
from typing import Any, Generic

from explorer.exports.exporters import Exporters
from explorer.ui.controls.choices import Select
from explorer.ui.controls.layout import column, pixels_for
from explorer.ui.state.data import Data, data_on_offer, shared_datasets
from explorer.ui.state.page import S
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.text import Markup, link
from explorer.ui.updates import update, when_changed

Handler = Callable[..., None]
_STOPPED = (
    '<div class="stopped"><h2>Nothing to show yet</h2>'
    f"The work on these choices was cancelled or refused. {link('again', 0, 'Try again')}</div>"
)
_WAITING = '<div class="stopped"><h2>Working on the first picture…</h2></div>'
_SHOWN = {"visibility": "visible", "opacity": "1", "pointer-events": "auto"}
_FADED = _SHOWN | {"opacity": "0.3", "pointer-events": "none"}
_HIDDEN = _SHOWN | {"visibility": "hidden"}


class View(Generic[S]):
    """A view draws the state and its scene, and keeps nothing but figures.

    In a notebook it is not `in_app`, and has no list of data sets and no place to drop a file.
    """

    layout: Any

    def __init__(self, tab: Tab, in_app: bool = True) -> None:
        self.tab, self.in_app = tab, in_app
        self._notice = Markup(on_click=lambda *_: tab.carry_on(), height=0)
        self._picture = column(margin=0)
        self._has_drawn = False

    def show_controls(self, state: State) -> None:
        """Show what the state alone decides."""

    def show_scene(self, state: State, scene: S) -> None:
        raise NotImplementedError

    def exporters_of(self, state: State, scene: S) -> Exporters:
        return {}

    def draw(self) -> None:
        """While the next scene is on its way, the last one stays, and fades."""
        tab, notice, styles = self.tab, "", _SHOWN
        self.show_controls(tab.state)
        if tab.scene:
            self.show_scene(tab.state, tab.scene)
            self._has_drawn = True
        elif tab.results.is_stuck:
            notice, styles = _STOPPED, _HIDDEN
        elif not self._has_drawn:
            notice, styles = _WAITING if tab.is_waiting else "", _HIDDEN
        elif tab.is_waiting:
            styles = _FADED
        update(self._notice, object=notice)
        update(self._picture, styles=styles)

    def exporters(self) -> Exporters:
        return self.exporters_of(self.tab.state, self.tab.scene) if self.tab.scene else {}

    def page_of(self, controls: Sequence[Any], *picture: Any) -> Any:
        """Controls above the parts that show the scene."""
        self._picture.objects = list(picture)
        return column(*controls, self._notice, self._picture, min_height=None)

    def does(self, action: Callable[..., State], *arguments: Any, gesture: str = "") -> Handler:
        """A control's handler. The action gets the state, these arguments and the control's."""

        def handle(*values: Any) -> None:
            self.tab.act(lambda state: action(state, *arguments, *values), gesture)

        return handle

    def does_in_scene(
        self, action: Callable[..., State], *arguments: Any, gesture: str = ""
    ) -> Handler:
        """Like `does`, for an action that takes the scene after the state, and needs one."""

        def act(state: State, *values: Any) -> State:
            return action(state, self.tab.scene, *values) if self.tab.scene else state

        return self.does(act, *arguments, gesture=gesture)

    def sets(self, kind: type, name: str) -> Handler:
        """A control's handler that gives a field of the state the control's value."""
        return self.does(lambda state, value: state.changed(kind, **{name: value}))


class DataSelect(Select):
    """The list of data sets."""

    def __init__(
        self, view: View[Any], caption: str, names: Sequence[str], action: Callable[..., State]
    ) -> None:
        super().__init__(caption, (), 170, view.does(action), visible=view.in_app)
        self._names, self._results = names, view.tab.results

    def show_data(self, data: Data) -> None:
        own = tuple(self._results.belongings.datasets)
        self._fill(data, own, len(shared_datasets()), len(self._results.latest(Data)))
        self.display(data)

    @when_changed
    def _fill(self, data: Data, *_: object) -> None:
        """The titles take a look at the disk, which is too slow for each frame."""
        options = data_on_offer(self._names, data, self._results)
        title = next(title for title, own in options.items() if own == data)
        self.display(data, options, width=min(max(170, pixels_for(title) + 55), 380))
