"""The page of the good, the bad and the ugly, within the app."""

from collections.abc import Mapping
from typing import Any

from explorer.data.dataset import Dataset
from explorer.ui.common.address import whole_number
from explorer.ui.common.controls import data_select
from explorer.ui.common.page import Opener, Page, PageView, Watched
from explorer.ui.common.visit import Visit
from explorer.ui.compare.model import MOST_RUNS, Comparison


class ComparePage(Page):
    name, title = "compare", "Good, bad and ugly"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model = Comparison(visit.jobs, visit.results)
        self.choice.param.watch(self._follow, "dataset")

    def build(self) -> PageView:
        from explorer.ui.compare.view import CompareView

        return CompareView(self.model, [data_select("Network", self.choice)])

    def enter(self) -> None:
        self.choice.load()
        self._follow()

    def address(self) -> dict[str, Any]:
        return super().address() | {"runs": self.model.run_count, "first": self.model.seed}

    def watched(self) -> Watched:
        return [(self.model, ["placed"])]

    def opener(self, values: Mapping[str, str]) -> Opener:
        open_run = super().opener(values)
        count = whole_number(values, "runs", 5, 1, MOST_RUNS)
        seed = whole_number(values, "first", 0, 0, 2**53)

        def show(dataset: Dataset) -> None:
            open_run(dataset)
            self.model.param.update(run_count=count, seed=seed)

        return show

    def _follow(self, *_: Any) -> None:
        """The runs take a while, so they are made only while the page is in view."""
        if self.is_shown:
            self.model.turn_to(self.choice.dataset)
