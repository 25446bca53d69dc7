"""The places to drop files, and the form that shrinks a network."""

from functools import partial
from typing import Any

import panel as pn

from explorer.data.samplers import SAMPLERS, shrink
from explorer.reading.file import MAX_BYTES
from explorer.ui.controls.button import Button
from explorer.ui.controls.dropper import drop_area
from explorer.ui.controls.layout import number, select, toolbar
from explorer.ui.data.model import REFUSED, Upload
from explorer.ui.data.rules import shortened
from explorer.ui.state.data import Source, shared_entry
from explorer.ui.state.tab import Visit
from explorer.ui.style.text import Markup, heading, link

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
        droppers += [_file_in_hand(upload, role), drop_area(partial(upload.take, role))]
    sampler = select("Sampler", list(SAMPLERS), 150)
    nodes, seed = number("Nodes", 30, 100, start=2), number("Seed", 0, 80, start=0)
    network = _network_select(visit, upload)
    button = Button(
        "Shrink",
        "play",
        lambda: _shrink(visit, network.value, nodes.value, sampler.value, seed.value),
    )
    return pn.Column(
        *droppers,
        Markup(heading("Shrink a network", "", "Go on with a connected sample of it.")),
        toolbar(network, sampler, nodes, seed, button),
        width=410,
    )


def _file_in_hand(upload: Upload, role: str) -> Markup:
    """A role's file with a way to remove it, and any other file that could take its place."""

    def act(action: str, _: int) -> None:
        if action == "remove":
            upload.remove(role)
        else:
            upload.switch(action)

    def show(*_: Any) -> None:
        file = upload.inputs.files.get(role)
        parts = []
        if file:
            parts.append(
                link("remove", 0, f"{shortened(file.name)} ✕", "chip", f"Remove {file.name}")
            )
        offered = [file]
        for kind in (role, REFUSED):
            other = upload.others[kind].files.get(role) if kind in upload.others else None
            if other and not any(other is one for one in offered):
                offered.append(other)
                parts.append(link(kind, 0, f"Switch to {shortened(other.name)}", "chip"))
        markup.object = "".join(parts)

    markup = Markup(on_click=act)
    show()
    upload.param.watch(show, ["inputs", "others"], onlychanged=False)
    return markup


def _network_select(visit: Visit, upload: Upload) -> Any:
    """It turns to each new upload. A pick here leaves the network of the other pages alone."""
    widget = select("Network", {}, 380)

    def offer(chosen: Source) -> None:
        options = visit.network.options()
        if upload.dataset and upload.dataset not in options.values():
            options = {f"{upload.dataset.title} (as read here)": upload.dataset} | options
        is_offered = chosen in options.values()
        widget.param.update(options=options, value=chosen if is_offered else visit.network.source)

    offer(upload.dataset or visit.network.source)
    visit.network.param.watch(lambda _: offer(visit.network.source), "dataset")
    visit.network.param.watch(lambda _: offer(widget.value), "offered")
    upload.param.watch(lambda *_: offer(upload.dataset or widget.value), ["reading", "tried"])
    return widget


def _shrink(visit: Visit, source: Source, nodes: int, sampler: str, seed: int) -> None:
    visit.jobs.error = ""
    visit.jobs.start(
        visit,
        lambda job: shrink(shared_entry(source, job), nodes, sampler, seed),
        lambda sample: visit.use(sample, "evolve"),
        "Sampling",
    )
