"""What the panels have in common."""

from typing import Any

from explorer.exports.exporters import Exporters
from explorer.ui.controls.view import View
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.style.text import link


class SidePanel:
    """It is built when it is first opened, and drawn only while it is in view."""

    layout: Any

    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        self.view, self.main = view, main

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        raise NotImplementedError

    def exporters(self, scene: RegionsScene, sliced: Sliced) -> Exporters:
        return {}

    def waiting(self, sliced: Sliced) -> str:
        """Why a result is not there, as markup. A click on its link should `carry_on`."""
        if not sliced.shown.is_final:
            return "This needs the search to be at its end."
        if self.view.tab.results.is_stuck:
            return f"This was stopped. {link('on', 0, 'Carry on')}"
        return "This is being worked out."

    def carry_on(self, *_: object) -> None:
        self.view.tab.carry_on()
