"""The page Studies, within the app."""

from collections.abc import Mapping
from typing import Any

from explorer.data.dataset import Dataset
from explorer.errors import require_choice
from explorer.studies.plans import STUDIES, sweepable
from explorer.trees.scoring.criteria import CRITERIA
from explorer.ui.state.address import whole_number
from explorer.ui.state.page import Opener, Page, PageView, Watched
from explorer.ui.state.tab import Visit
from explorer.ui.studies.model import MAX_RUNS, REGION_SWEEP, TREE_SWEEP, Request, Studies


class StudiesPage(Page):
    name, title = "studies", "Studies"
    shares_the_run = False

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model, self.choice = Studies(visit.jobs), visit.studied
        self._kept = visit.belongings.of_pages
        self.model.shown = self._kept.get(self.name)
        if self.model.shown:
            self.model.asked = self.model.shown.request
        self.model.param.watch(self._keep, "shown", onlychanged=False)

    def _keep(self, _: Any) -> None:
        self._kept[self.name] = self.model.shown

    def build(self) -> PageView:
        from explorer.ui.studies.view import StudiesView

        return StudiesView(self.model, self.choice)

    def enter(self) -> None:
        self.choice.load()

    def address(self) -> dict[str, Any]:
        values: dict[str, Any] = self.choice.address()
        shown = self.model.shown
        if shown and shown.study.dataset is self.choice.dataset:
            values |= {name: value for name, value in shown.request._asdict().items() if value}
        return values

    def watched(self) -> Watched:
        return [(self.choice, ["dataset"]), (self.model, ["shown"])]

    def opener(self, values: Mapping[str, str]) -> Opener:
        if "study" not in values:
            return lambda _: None
        request = _request_in(values)

        def show(dataset: Dataset) -> None:
            shown, self.model.asked = self.model.shown, request
            if not (shown and shown.request == request and shown.study.dataset is dataset):
                self.model.run(dataset, request)

        return show


def _request_in(values: Mapping[str, str]) -> Request:
    study = require_choice("study", values["study"], [*STUDIES, TREE_SWEEP, REGION_SWEEP])
    request = Request(study, whole_number(values, "runs", 10, 1, MAX_RUNS))
    if "criterion" in values:
        criterion = require_choice("criterion", values["criterion"], CRITERIA)
        request = request._replace(criterion=criterion)
    if study in STUDIES:
        return request
    known = sweepable(study == REGION_SWEEP)
    return request._replace(
        method=require_choice("method", values.get("method", ""), known["method"].choices),
        parameter=require_choice("parameter", values.get("parameter", ""), known),
        values=values.get("values", ""),
    )
