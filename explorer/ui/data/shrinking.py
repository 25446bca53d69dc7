"""The form that goes on with a connected sample of a network."""

from dataclasses import replace
from functools import partial

from explorer.data.dataset import Dataset
from explorer.data.samplers import SAMPLERS
from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Select
from explorer.ui.controls.entry_box import count_box
from explorer.ui.controls.layout import toolbar
from explorer.ui.data.page import with_sample
from explorer.ui.state.data import NETWORKS, Data, data_on_offer
from explorer.ui.state.tab import Tab
from explorer.ui.updates import when_changed


class ShrinkForm:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._network, self._sampler = Select("Network", (), 380), Select("Sampler", SAMPLERS, 150)
        self._nodes = count_box("Nodes", 100, value=30, start=2)
        self._seed = count_box("Seed", 80, value=0)
        shrink = Button("Shrink", "play", self._shrink)
        self.layout = toolbar(self._network, self._sampler, self._nodes, self._seed, shrink)

    @when_changed
    def show(self, upload: Dataset | None, network: Data, _own: object) -> None:
        """The list turns to each new upload. A pick in it leaves the other pages alone."""
        options = data_on_offer(NETWORKS, network, self._tab.results)
        if upload and Data(upload) not in options.values():
            options = {f"{upload.title} (as read here)": Data(upload)} | options
        self._network.display(Data(upload) if upload else network, options)

    def _shrink(self) -> None:
        data = self._network.value
        sample = self._nodes.value, self._sampler.value, self._seed.value
        self._tab.attempt(partial(with_sample, replace(data, samples=(*data.samples, sample))))
