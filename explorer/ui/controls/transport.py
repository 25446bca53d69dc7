"""Play, pause, step and scrub."""

from collections.abc import Callable
from typing import Any

import panel as pn
import param
from panel.custom import JSComponent

from explorer.ui.controls.button import Button
from explorer.ui.controls.layout import on_value, select
from explorer.ui.controls.slider import Slider
from explorer.ui.state.player import Timeline
from explorer.ui.style.icons import icon

_SPEEDS = {"1 a second": 1, "2 a second": 2, "5 a second": 5, "10 a second": 10, "Fastest": 60}


class Pacer(JSComponent):
    """Tells a timeline how far the browser lags, so that frames never queue up before a Pause."""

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

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(margin=0, width=0)
        self._timeline = timeline
        timeline.param.watch(self._send, "shown")

    def _send(self, *_: Any) -> None:
        self.sent += 1
        self._timeline.unpainted += 1

    def _handle_msg(self, painted: int) -> None:
        self._timeline.unpainted = self.sent - painted


class Transport:
    """`buttons` and `scrubber` drive a timeline; the page decides where they stand."""

    def __init__(
        self,
        timeline: Timeline,
        unit: str,
        reset: Callable[[], object],
        reset_label: str = "Reset",
    ) -> None:
        self._timeline = timeline
        self._play = Button("Play", "play", timeline.toggle, variant="contained", width=104)
        self._step = Button("Step", "step", timeline.step)
        self._finish = Button("End", "end", lambda: timeline.seek(timeline.horizon))
        speed = select("Speed", _SPEEDS, 140, value=max(timeline.speed, 1))
        on_value(speed, lambda: setattr(timeline, "speed", speed.value))
        self.buttons = [
            self._play,
            self._step,
            self._finish,
            Button(reset_label, "again", reset),
            speed,
        ]
        self.slider = Slider(unit, timeline.seek)
        self.scrubber = pn.Row(self.slider, Pacer(timeline), sizing_mode="stretch_width")
        timeline.param.watch(self._follow, ["playing", "shown", "horizon", "last"])
        self._follow()

    def _follow(self, *_: Any) -> None:
        timeline = self._timeline
        label = "Pause" if timeline.playing else "Play"
        self._play.param.update(label=label, icon=icon(label.lower()))
        self._step.disabled = self._finish.disabled = timeline.at_end
        end = timeline.horizon if timeline.last is None else timeline.last
        self.slider.param.update(end=max(end, 1), value=max(timeline.shown, 0))
        self.slider.visible = timeline.last != 0  # a result without steps has nothing to scrub
