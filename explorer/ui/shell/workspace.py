"""Everything that belongs to one visitor: the pages, and what they share."""

from collections.abc import Callable, Sequence

from explorer.data.dataset import Dataset
from explorer.ui.common.page import Page
from explorer.ui.common.visit import Visit
from explorer.ui.compare.page import ComparePage
from explorer.ui.data.page import DataPage
from explorer.ui.evolve.page import EvolvePage
from explorer.ui.game.page import GamePage
from explorer.ui.inside.page import InsidePage
from explorer.ui.navigate.page import NavigatePage
from explorer.ui.regions.page import RegionsPage
from explorer.ui.runs.page import RunsPage
from explorer.ui.studies.page import StudiesPage

# In the order of their tabs.
PAGES: tuple[type[Page], ...] = (
    EvolvePage, InsidePage, GamePage, ComparePage, NavigatePage, RegionsPage, StudiesPage, DataPage,
    RunsPage,
)  # fmt: skip


class Workspace(Visit):
    def __init__(self, datasets: Sequence[Dataset] = ()) -> None:
        super().__init__(datasets)
        self.pages = {page.name: page(self) for page in PAGES}

    def on_change(self, listener: Callable[..., object]) -> None:
        """Hear of all that an address holds."""
        self.param.watch(listener, ["dark", "projector"])
        self.network.param.watch(listener, "dataset")
        self.evolution.param.watch(listener, ["dataset", "settings", "rival"])
        self.evolution.timeline.param.watch(listener, "shown")
        for page in self.pages.values():
            for model, names in page.watched():
                model.param.watch(listener, names)
