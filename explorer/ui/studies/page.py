"""The page Studies, within the app."""

from collections.abc import Mapping
from typing import Any

from explorer.ui.common.page import Opener, Page, PageView, Watched
from explorer.ui.common.visit import Visit
from explorer.ui.studies.model import Studies


class StudiesPage(Page):
    name, title = "studies", "Studies"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model, self.choice = Studies(visit.jobs), visit.studied

    def build(self) -> PageView:
        from explorer.ui.studies.view import StudiesView

        return StudiesView(self.model, self.choice)

    def enter(self) -> None:
        self.choice.load()

    def address(self) -> dict[str, Any]:
        return self.choice.address()

    def watched(self) -> Watched:
        return [(self.choice, ["dataset"])]

    def opener(self, values: Mapping[str, str]) -> Opener:
        return lambda _: None
