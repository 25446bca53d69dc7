"""Play, pause, step and scrub."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
import param
from panel.custom import JSComponent

from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Select
from explorer.ui.controls.slider import Slider
from explorer.ui.state.player import END, Player
from explorer.ui.state.tab import Tab
from explorer.ui.style.icons import icon
from explorer.ui.updates import update, when_changed

_SPEEDS = {"1 a second": 1, "2 a second": 2, "5 a second": 5, "10 a second": 10, "Fastest": 60}


class Pacer(JSComponent):
    """Tells the player how far the browser lags, so that frames never queue up before a Pause."""

    sent = param.Integer(0)

    _esm = """
    export function render({ model }) {
      model.on("sent", () => {
        const frame = model.sent
        requestAnimationFrame(() => setTimeout(() => model.send_msg(frame)))
      })
      return document.createElement("span")
    }
    """

    def __init__(self, player: Player) -> None:
        super().__init__(margin=0, width=0)
        self._player = player

    @when_changed
    def note(self, _frame: int) -> None:
        self.sent += 1
        self._player.unpainted += 1

    def _handle_msg(self, painted: int) -> None:
        self._player.unpainted = self.sent - painted


class Transport:
    """`buttons` and `scrubber` drive the tab's player; the page decides where they stand."""

    def __init__(
        self, tab: Tab, unit: str, reset: Callable[[], object], reset_label: str = "Reset"
    ) -> None:
        self._tab = tab
        self._play = Button("Play", "play", tab.play_or_pause, variant="contained", width=104)
        self._step = Button("Step", "step", tab.step)
        self._finish = Button("End", "end", partial(tab.seek, END))
        self._speed = Select("Speed", _SPEEDS, 140, self._set_speed)
        again = Button(reset_label, "again", reset)
        self.buttons: list[Any] = [self._play, self._step, self._finish, again, self._speed]
        self.slider, self._pacer = Slider(unit, tab.seek), Pacer(tab.player)
        self.scrubber = pn.Row(self.slider, self._pacer, sizing_mode="stretch_width")

    def _set_speed(self, speed: float) -> None:
        self._tab.player.speeds[self._tab.state.page] = speed

    def show(self) -> None:
        tab = self._tab
        label = "Pause" if tab.is_playing else "Play"
        update(self._play, label=label, icon=icon(label.lower()))
        self._speed.display(tab.speed)
        timeline = tab.scene and tab.scene.timeline
        for button in (self._step, self._finish):
            update(button, disabled=bool(timeline and timeline.at_end))
        if timeline:
            end = timeline.horizon if timeline.last is None else timeline.last
            # A result without steps has nothing to scrub.
            update(self.slider, end=max(end, 1), value=timeline.shown, visible=timeline.last != 0)
            self._pacer.note(timeline.shown)
