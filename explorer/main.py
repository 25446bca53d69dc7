"""One visit of the app. `panel serve explorer --address 127.0.0.1` runs this file for each."""

import secrets
from collections.abc import Sequence
from typing import Any

import panel as pn

from explorer.data.dataset import Dataset
from explorer.ui.shell.address import open_address
from explorer.ui.shell.frame import Frame
from explorer.ui.shell.store import STORE


def build_page(datasets: Sequence[Dataset] = ()) -> Any:
    context = pn.state.curdoc and pn.state.curdoc.session_context
    token = getattr(context, "token_payload", {})
    key = token.get("visit") or secrets.token_hex(32)
    tab, leave = STORE.enter(key, datasets), STORE.leave
    # Bokeh empties this module when a visit ends, so the callback must not need its globals.
    pn.state.on_session_destroyed(lambda _: leave(key, tab))
    asked = pn.state.session_args or {}
    open_address(tab, {name: texts[-1].decode(errors="replace") for name, texts in asked.items()})
    # What is ready by then is in the page as it arrives.
    tab.jobs.wait(at_most=0.25, until=lambda: tab.scene)
    if STORE.take_loss(key):
        tab.jobs.error = (
            "While you were away, the app ran short of memory and dropped your uploads and results."
        )
    return Frame(tab, token.get("visit_cookie", "")).page


if __name__.startswith("bokeh_app"):
    build_page().servable("Hierarchy Explorer")
