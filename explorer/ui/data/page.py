"""The page for a visitor's own files, and for shrinking a network."""

from functools import partial

import panel as pn

from explorer.data.samplers import SAMPLERS
from explorer.reading.file import MAX_BYTES
from explorer.ui.common.button import Button
from explorer.ui.common.controls import data_select, number, select, toolbar
from explorer.ui.common.dropper import Dropper
from explorer.ui.common.page import Page
from explorer.ui.common.text import Markup, heading
from explorer.ui.data.view import UploadView
from explorer.ui.shell.workspace import Workspace

_ROLES = {
    "links": (
        "Links or flows",
        "",
        f"Or a saved run. Up to {MAX_BYTES >> 20} MB, also once unpacked.",
    ),
    "places": (
        "Places",
        "· optional",
        "Shapes, or a table of id, lat and lon. US states and counties, and countries, need none.",
    ),
    "distances": ("Distances", "· optional", "Or travel times, to use instead of the map’s."),
}


def build(workspace: Workspace) -> Page:
    upload, parts = workspace.upload, []
    for role, words in _ROLES.items():
        parts += [
            Markup(heading(*words)),
            Dropper(partial(upload.take, role), partial(upload.remove, role)),
        ]
    sampler = select("Sampler", list(SAMPLERS), 150)
    nodes, seed = number("Nodes", 30, 100, start=2), number("Seed", 0, 80, start=0)
    shrink = Button(
        "Shrink", "play", lambda: workspace.shrink(nodes.value, sampler.value, seed.value)
    )
    side = pn.Column(
        *parts,
        Markup(heading("Shrink a network", "", "Go on with a connected sample of it.")),
        toolbar(data_select("Network", workspace.network), sampler, nodes, seed, shrink),
        width=410,
    )
    view = UploadView(upload, workspace.use)
    return Page(pn.Row(side, view, sizing_mode="stretch_both", min_height=0, margin=(10, 0)))
