"""Progress and errors of background work, and the one callback that brings results to the page."""

import time
from html import escape
from typing import Any
from weakref import WeakSet

import panel as pn
from bokeh.server.contexts import BokehSessionContext
from panel.io.callbacks import PeriodicCallback

from explorer.ui.controls.wording import in_screen_words
from explorer.ui.state.tab import Tab
from explorer.ui.style.text import Markup, link
from explorer.ui.updates import batched

_POLL_MILLISECONDS = 20
_PATIENCE = 2.0
_POLLING: WeakSet[Any] = WeakSet()


class Status:
    """Progress that `floats` takes no room. `errors` does, so that it covers no control."""

    def __init__(self, tab: Tab, floats: bool) -> None:
        self._jobs = jobs = tab.jobs
        self._is_loaded, self._rest_until = False, 0.0
        self._style = "card floating" if floats else "card"
        self.progress = Markup(
            on_click=lambda *_: tab.cancel(), width=480, sizing_mode=None, align="center",
            height=0 if floats else None,
        )  # fmt: skip
        self.errors = Markup(on_click=lambda *_: tab.results.tell())
        self._poller = PeriodicCallback(
            callback=self._poll, period=_POLL_MILLISECONDS, background=True, log=False
        )
        jobs.param.watch(self._show, ["activity", "fraction", "error", "notice"])
        jobs.param.watch(self._follow, "busy")
        pn.state.onload(self._begin)

    def _begin(self) -> None:
        """Changes that reach a browser while it builds the page can be lost, so wait for it."""
        self._is_loaded = True
        self._show()
        self._follow()

    def _poll(self) -> None:
        context = pn.state.curdoc and pn.state.curdoc.session_context
        session = context.session if isinstance(context, BokehSessionContext) else None
        if session and session.connection_count == 0:  # the tab was closed
            self._jobs.close()
        started = time.monotonic()
        if started < self._rest_until:
            return
        with batched():  # one message for the whole frame
            self._jobs.poll()
        # One thread draws for all visitors. Each waits its turn, which leaves time for clicks.
        now = time.monotonic()
        self._rest_until = now + _PATIENCE * max(len(_POLLING) - 1, 0) * (now - started)
        # Even a poll that rests takes time, so a crowd polls less often.
        self._poller.period = _POLL_MILLISECONDS * (1 + len(_POLLING) // 8 * 2)

    def _follow(self, *_: Any) -> None:
        if self._is_loaded and self._jobs.busy != self._poller.running:
            self._poller.running, self._rest_until = self._jobs.busy, 0.0
            (_POLLING.add if self._jobs.busy else _POLLING.discard)(self)

    def _show(self, *_: Any) -> None:
        jobs = self._jobs
        value = "" if jobs.fraction is None else f'value="{jobs.fraction:.3f}"'
        self.progress.object = jobs.activity and (
            f'<div class="{self._style}"><b class="line">{escape(jobs.activity)}…</b>'
            f"<progress {value}></progress>{link('cancel', 0, 'Cancel')}</div>"
        )
        kind = 'error" role="alert' if jobs.error else 'error notice" role="status'
        message = in_screen_words(jobs.error or jobs.notice)
        self.errors.object = message and (
            f'<div class="card {kind}"><span>{escape(message)}</span>'
            f"{link('dismiss', 0, 'Dismiss')}</div>"
        )
