"""The places to drop files, and the form that shrinks a network."""

from functools import partial
from typing import Any

import panel as pn

from explorer.data.samplers import SAMPLERS, shrink
from explorer.reading.file import MAX_BYTES
from explorer.ui.common.button import Button
from explorer.ui.common.controls import data_select, number, select, toolbar
from explorer.ui.common.data_choice import shared_entry
from explorer.ui.common.dropper import Dropper
from explorer.ui.common.text import Markup, heading
from explorer.ui.common.visit import Visit
from explorer.ui.data.model import Upload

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


def sources(visit: Visit, upload: Upload) -> Any:
    droppers: list[Any] = []
    for role, words in _ROLES.items():
        droppers.append(Markup(heading(*words)))
        droppers.append(Dropper(partial(upload.take, role), partial(upload.remove, role)))
    sampler = select("Sampler", list(SAMPLERS), 150)
    nodes, seed = number("Nodes", 30, 100, start=2), number("Seed", 0, 80, start=0)
    button = Button(
        "Shrink", "play", lambda: _shrink(visit, nodes.value, sampler.value, seed.value)
    )
    return pn.Column(
        *droppers,
        Markup(heading("Shrink a network", "", "Go on with a connected sample of it.")),
        toolbar(data_select("Network", visit.network), sampler, nodes, seed, button),
        width=410,
    )


def _shrink(visit: Visit, nodes: int, sampler: str, seed: int) -> None:
    source, visit.jobs.error = visit.network.source, ""
    visit.jobs.start(
        visit,
        lambda job: shrink(shared_entry(source, job), nodes, sampler, seed),
        lambda sample: visit.use(sample, "evolve"),
        "Sampling",
    )
