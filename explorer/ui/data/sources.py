"""The places to drop files, and the form that shrinks a network."""

from functools import partial

import panel as pn

from explorer.data.dataset import Dataset
from explorer.data.samplers import SAMPLERS
from explorer.reading.file import MAX_BYTES
from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Select
from explorer.ui.controls.dropper import drop_area
from explorer.ui.controls.entry_box import count_box
from explorer.ui.controls.layout import toolbar
from explorer.ui.controls.view import View
from explorer.ui.data.inputs import Inputs
from explorer.ui.data.page import DataScene, upload_in, with_dropped_file, with_inputs, with_sample
from explorer.ui.data.rules import shortened
from explorer.ui.state.data import NETWORKS, Data, data_on_offer
from explorer.ui.state.state import State
from explorer.ui.style.text import Markup, heading, link
from explorer.ui.trees.watched import Watched
from explorer.ui.updates import update, when_changed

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


class Sources:
    def __init__(self, view: View[DataScene]) -> None:
        self._tab, parts = view.tab, []
        self._files = {role: Markup(on_click=view.does(_clicked, role)) for role in _ROLES}
        for role, words in _ROLES.items():
            dropper = drop_area(view.tab, partial(with_dropped_file, role))
            parts += [Markup(heading(*words)), self._files[role], dropper]
        self._network, self._sampler = Select("Network", (), 380), Select("Sampler", SAMPLERS, 150)
        self._nodes = count_box("Nodes", 100, value=30, start=2)
        self._seed = count_box("Seed", 80, value=0)
        shrink = Button("Shrink", "play", self._shrink)
        self.layout = pn.Column(
            *parts,
            Markup(heading("Shrink a network", "", "Go on with a connected sample of it.")),
            toolbar(self._network, self._sampler, self._nodes, self._seed, shrink),
            width=410,
            styles={"overflow": "hidden auto", "max-height": "100%"},
        )

    def show(self, state: State, scene: DataScene | None) -> None:
        """Each role's file with a way to remove it, and the files that could take its place."""
        upload = upload_in(state)
        for role, markup in self._files.items():
            chips = [
                link("switch", at, f"Switch to {shortened(file.name)}", "chip")
                for at, other in enumerate(upload.others(role))
                if (file := other.file(role))
            ]
            if file := upload.inputs.file(role):
                text = f"{shortened(file.name)} ✕"
                chips.insert(0, link("remove", 0, text, "chip", f"Remove {file.name}"))
            update(markup, object="".join(chips))
        dataset = scene.reading.dataset if scene and scene.reading else None
        self._offer(dataset, state.of(Watched).data, tuple(self._tab.belongings.datasets))

    @when_changed
    def _offer(self, upload: Dataset | None, network: Data, _own: object) -> None:
        """The list turns to each new upload. A pick in it leaves the other pages alone."""
        options = data_on_offer(NETWORKS, network, self._tab.results)
        if upload and Data(upload) not in options.values():
            options = {f"{upload.title} (as read here)": Data(upload)} | options
        self._network.display(Data(upload) if upload else network, options)

    def _shrink(self) -> None:
        data, sample = (
            self._network.value,
            (self._nodes.value, self._sampler.value, self._seed.value),
        )
        self._tab.attempt(partial(with_sample, Data(data.source, (*data.samples, sample))))


def _clicked(state: State, role: str, action: str, at: int) -> State:
    if action == "remove":
        return with_inputs(state, Inputs.with_file, role, None)
    others = upload_in(state).others(role)
    return with_inputs(state, Inputs.with_file_of, others[at], role) if at < len(others) else state
