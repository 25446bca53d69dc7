"""The page of the good, the bad and the ugly, within the app."""

from collections.abc import Mapping
from typing import Any

from explorer.data.dataset import Dataset
from explorer.ui.compare.model import MOST_RUNS, Comparison, Wish
from explorer.ui.controls.layout import data_select
from explorer.ui.state.address import under_prefix, whole_number, with_prefix
from explorer.ui.state.page import Opener, Page, PageView, Watched
from explorer.ui.state.tab import Visit
from explorer.ui.trees.settings_address import address_values, settings_in

_LETTERS = "abc"


class ComparePage(Page):
    name, title = "compare", "Good, bad and ugly"
    outlast_the_data = "runs", "first"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model = Comparison(visit.jobs, visit.belongings)
        self.choice.param.watch(self._follow, "dataset")

    def build(self) -> PageView:
        from explorer.ui.compare.view import CompareView

        return CompareView(self.model, [data_select("Network", self.choice)])

    def enter(self) -> None:
        self.choice.load()
        self._follow()

    def address(self) -> dict[str, Any]:
        model = self.model
        values = super().address() | {"runs": model.run_count, "first": model.seed}
        for letter, slot in zip(_LETTERS, model.slots, strict=True):
            if slot.is_default or not model.is_ready or model.dataset is not self.choice.dataset:
                continue
            if slot.choice is None:
                values[letter] = "baseline"
            else:
                run, generation, rank = slot.choice
                tree = address_values(run.settings, self.visit.belongings)
                tree |= {"generation": generation, "rank": rank + 1}
                values |= with_prefix(letter, tree)
        return values

    def watched(self) -> Watched:
        return [(self.model, ["placed"])]

    def opener(self, values: Mapping[str, str]) -> Opener:
        count = whole_number(values, "runs", 5, 1, MOST_RUNS)
        seed = whole_number(values, "first", 0, 0, 2**53)
        wishes: dict[int, Wish | None] = {}
        for at, letter in enumerate(_LETTERS):
            if tree := under_prefix(letter, values):
                settings = settings_in(tree, self.visit.belongings)
                generation = whole_number(tree, "generation", 0, 0, settings.generations)
                rank = whole_number(tree, "rank", 1, 1, settings.population) - 1
                wishes[at] = Wish(settings, generation, rank)
            elif letter in values:
                wishes[at] = None

        def show(dataset: Dataset) -> None:
            self.model.compare(dataset, range(seed, seed + count), wishes)

        return show

    def _follow(self, *_: Any) -> None:
        """The runs take a while, so they are made only while the page is in view."""
        if self.is_shown:
            self.model.turn_to(self.choice.dataset)
