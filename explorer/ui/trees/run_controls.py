"""The lists that several pages on trees have."""

from typing import Any

from explorer.plots.trees.tree_figure import MEASURES
from explorer.ui.controls.choices import Segments, Select
from explorer.ui.controls.view import DataSelect, Handler, View
from explorer.ui.state.data import NETWORKS
from explorer.ui.trees.presets import PRESETS
from explorer.ui.trees.watched import PRICE, Watched, with_network, with_preset


def network_select(view: View[Any]) -> DataSelect:
    return DataSelect(view, "Network", NETWORKS, with_network)


def colour_select(on_pick: Handler) -> Select:
    return Select("Colour by", {name.capitalize(): name for name in MEASURES}, 150, on_pick)


def layout_switch(on_pick: Handler) -> Segments:
    """It passes whether springs are wanted."""
    return Segments({"Map": False, "Springs": True}, on_pick, visible=False)


class PresetSelect(Select):
    """Settings that are no preset show as a further entry."""

    def __init__(self, view: View[Any]) -> None:
        super().__init__("Method", (), 165, view.does(with_preset))

    def show_run(self, watched: Watched) -> None:
        name = watched.preset_name
        self.display(name, list(dict.fromkeys([*PRESETS, PRICE, name])))
