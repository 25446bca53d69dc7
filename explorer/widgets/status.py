"""Progress and errors of background work, and the one callback that brings results to the page."""

from html import escape
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.state.jobs import Jobs
from explorer.widgets.controls import button
from explorer.widgets.text import Markup

_POLL_MILLISECONDS = 20
_CARD = {
    "position": "absolute",
    "max-height": "none",
    "left": "50%",
    "transform": "translateX(-50%)",
    "z-index": "20",
    "border-radius": "8px",
    "box-shadow": "0 2px 12px rgba(0, 0, 0, 0.3)",
    "align-items": "center",
    "padding": "4px 8px",
}


class Status(pn.viewable.Viewer):
    """Cards that float over the page, so that nothing moves when they come and go."""

    def __init__(self, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._jobs = jobs
        self._activity = Markup(align="center")
        self._bar = pmui.LinearProgress(width=160, margin=(0, 10), align="center")
        self._progress = pn.Row(
            self._activity,
            self._bar,
            button("Cancel", "close", jobs.cancel, variant="text"),
            width=520,
            visible=False,
            styles=_CARD | {"top": "200px", "background": "white"},
        )
        self._message = Markup(margin=10, styles={"overflow-wrap": "anywhere"})
        self._error = pn.Row(
            self._message,
            button(
                "Dismiss",
                "close",
                lambda: setattr(jobs, "error", ""),
                variant="text",
                color="error",
            ),
            width=760,
            visible=False,
            styles=_CARD | {"top": "110px", "background": "#fdeded"},
        )
        self._poller = pn.state.add_periodic_callback(self._poll, _POLL_MILLISECONDS, start=False)
        jobs.param.watch(self._show, ["activity", "fraction", "error"])
        jobs.param.watch(self._follow, "busy")
        self._loaded = False
        pn.state.onload(self._begin)

    def _begin(self) -> None:
        """Changes that reach a browser while it builds the page can be lost, so wait for it."""
        self._loaded = True
        self._show()
        self._follow()

    def _poll(self) -> None:
        with pn.io.hold():  # one message for the whole frame
            self._jobs.poll()

    def _follow(self, *_: Any) -> None:
        if self._loaded and self._jobs.busy != self._poller.running:
            self._poller.running = self._jobs.busy

    def _show(self, *_: Any) -> None:
        jobs = self._jobs
        self._activity.object = f"<b>{escape(jobs.activity)}…</b>"
        self._bar.param.update(
            variant="indeterminate" if jobs.fraction is None else "determinate",
            value=min(100, round(100 * (jobs.fraction or 0))),
        )
        self._progress.visible = bool(jobs.activity)
        self._message.object = f'<b role="alert" style="font-weight: 400">{escape(jobs.error)}</b>'
        self._error.visible = bool(jobs.error)

    def __panel__(self) -> Any:
        return pn.Column(
            self._progress,
            self._error,
            height=0,
            sizing_mode="stretch_width",
            styles={"position": "relative"},
        )
