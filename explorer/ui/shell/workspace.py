"""Everything that belongs to one visitor: the pages, and what they share."""

from collections.abc import Callable, Sequence

import param

from explorer.data.dataset import Dataset
from explorer.ui.compare.page import ComparePage
from explorer.ui.data.page import DataPage
from explorer.ui.evolve.page import EvolvePage
from explorer.ui.game.page import GamePage
from explorer.ui.inside.page import InsidePage
from explorer.ui.navigate.page import NavigatePage
from explorer.ui.regions.page import RegionsPage
from explorer.ui.runs.page import RunsPage
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.page import Page
from explorer.ui.state.tab import Visit
from explorer.ui.studies.page import StudiesPage

# In the order of their tabs.
PAGES: tuple[type[Page], ...] = (
    EvolvePage, InsidePage, GamePage, ComparePage, NavigatePage, RegionsPage, StudiesPage, DataPage,
    RunsPage,
)  # fmt: skip


class Workspace(Visit):
    lesson: param.Parameter[tuple[str, int] | None] = param.Parameter(
        None, doc="The name of the lesson under way, and its stop."
    )

    def __init__(
        self, datasets: Sequence[Dataset] = (), belongings: Belongings | None = None
    ) -> None:
        super().__init__(datasets, belongings)
        self.pages = {page.name: page(self) for page in PAGES}
        for choice in (self.network, self.flows):  # a lesson's remark is about its own data
            choice.param.watch(lambda _: setattr(self, "lesson", None), "dataset")

    def close(self) -> None:
        """The tab has gone. No parameter may change: the views that watch them are taken apart."""
        self.evolution.store_run()
        self.jobs.close()

    def turn_to(self, page: str) -> None:
        if page != self.page:
            self.lesson = None  # its remark is about the page that is being left
        super().turn_to(page)

    def on_change(self, listener: Callable[..., object]) -> None:
        """Hear of all that an address holds."""
        self.param.watch(listener, ["dark", "projector", "lesson"])
        self.network.param.watch(listener, "dataset")
        self.evolution.param.watch(listener, ["dataset", "settings", "rival"])
        self.evolution.timeline.param.watch(listener, "shown")
        for page in self.pages.values():
            page.looks.param.watch(listener, "texts")
            for model, names in page.watched():
                model.param.watch(listener, names)
