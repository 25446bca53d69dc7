"""Hiding results that belong to earlier choices."""

from typing import Any

import panel as pn

from explorer.ui.state.readiness import Model, Readiness
from explorer.ui.style.text import Markup, link

_STOPPED = (
    '<div class="stopped"><h2>Nothing to show yet</h2>'
    f"The work on these choices was cancelled or refused. {link('again', 0, 'Try again')}</div>"
)
_STYLES = {
    Readiness.READY: {"visibility": "visible", "transition": "none"},
    # Most work ends before anyone could be misled, and hiding would only flicker.
    Readiness.WORKING: {"visibility": "hidden", "transition": "visibility 0s 0.5s"},
    Readiness.STOPPED: {"visibility": "hidden", "transition": "none"},
}


def curtained(model: Model, *parts: Any) -> list[Any]:
    """A column of parts that shows only while the model is ready, and a notice above it."""
    notice = Markup(on_click=lambda *_: model.try_again(), height=0)
    column = pn.Column(*parts, sizing_mode="stretch_both", min_height=0, margin=0)

    def follow(*_: Any) -> None:
        notice.object = _STOPPED if model.readiness is Readiness.STOPPED else ""
        column.styles = _STYLES[model.readiness]

    follow()
    model.param.watch(follow, "readiness")
    return [notice, column]
