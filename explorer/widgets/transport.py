"""Play, pause, step and scrub."""

from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as pmui
from bokeh.models import ColumnDataSource, CustomJS

from explorer.state.timeline import Timeline
from explorer.widgets.controls import Echo, button, select

_SPEEDS = {"1 a second": 1, "2 a second": 2, "5 a second": 5, "10 a second": 10, "Fastest": 60}


class Transport:
    """`buttons` and `slider` drive a timeline; the page decides where they stand."""

    def __init__(
        self,
        timeline: Timeline,
        unit: str,
        finish: Callable[[], object],
        reset: Callable[[], object],
    ) -> None:
        self._timeline, self._echo = timeline, Echo()
        self._play = button("Play", "play_arrow", self._toggle, variant="contained", width=104)
        self._step = button("Step", "skip_next", timeline.step)
        self._finish = button("End", "last_page", finish)
        speed = select("Speed", _SPEEDS, 140, value=timeline.speed)
        speed.link(timeline, value="speed")
        self.buttons = [
            self._play,
            self._step,
            self._finish,
            button("Reset", "replay", reset),
            speed,
        ]
        self.slider = pmui.IntSlider(
            label=unit,
            start=0,
            end=1,
            inline_layout=True,
            sizing_mode="stretch_width",
            margin=(0, 20, 0, 10),
        )
        self._echo.on_input(
            self.slider, lambda: timeline.seek(min(self.slider.value, timeline.furthest))
        )
        timeline.param.watch(self._follow, ["playing", "shown", "furthest", "last"])
        self._follow()

    def pace_by(self, plot: Any) -> None:
        """Let play wait for the browser, so that frames never queue up in front of Pause."""
        timeline = self._timeline
        sent, painted = (ColumnDataSource(tags=[0]) for _ in range(2))
        answer = "const n = cb_obj.tags; requestAnimationFrame(() => { painted.tags = n })"
        sent.js_on_change("tags", CustomJS(args={"painted": painted}, code=answer))
        plot.tags = [sent, painted]  # puts both in the plot's document

        def count(*_: Any) -> None:
            timeline.unpainted = sent.tags[0] - painted.tags[0]

        def send(_: Any) -> None:
            sent.tags = [sent.tags[0] + 1]
            count()

        painted.on_change("tags", lambda attr, old, new: count())
        timeline.param.watch(send, "shown")

    def _toggle(self) -> None:
        with pn.io.hold():
            self._timeline.pause() if self._timeline.playing else self._timeline.play()

    def _follow(self, *_: Any) -> None:
        timeline = self._timeline
        label, icon = ("Pause", "pause") if timeline.playing else ("Play", "play_arrow")
        self._play.param.update(label=label, icon=icon)
        self._step.disabled = self._finish.disabled = timeline.at_end
        with self._echo.muted():
            self.slider.param.update(end=max(timeline.furthest, 1), disabled=timeline.furthest == 0)
            if timeline.shown == timeline.wanted or timeline.shown < 0:
                self.slider.value = timeline.wanted
