"""One visit of the app. `panel serve explorer --address 127.0.0.1` runs this file for each."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import panel as pn

from explorer.data.dataset import Dataset
from explorer.ui.shell.address import go_to
from explorer.ui.shell.frame import Frame
from explorer.ui.shell.store import COOKIE, STORE, secret_from
from explorer.ui.shell.workspace import Workspace


def build_page(datasets: Sequence[Dataset] = ()) -> Any:
    secret = secret_from(pn.state.cookies.get(COOKIE))
    workspace = Workspace(datasets, STORE.enter(secret))
    # Bokeh empties this module when a visit ends, so the callback must not need its globals.
    pn.state.on_session_destroyed(workspace.closer(partial(STORE.leave, secret)))
    asked = pn.state.session_args or {}
    go_to(workspace, {name: texts[-1].decode(errors="replace") for name, texts in asked.items()})
    # What is ready by then is in the page as it arrives.
    workspace.jobs.wait(at_most=0.25, until=lambda: workspace.evolution.drawing)
    return Frame(workspace, f"{COOKIE}={secret}").page


if __name__.startswith("bokeh_app"):
    build_page().servable("Hierarchy Explorer")
