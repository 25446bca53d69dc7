"""The page Your data, within the app."""

from typing import Any

from explorer.data.dataset import Dataset
from explorer.ui.data.model import Upload
from explorer.ui.state.page import Page, PageView
from explorer.ui.state.tab import Visit

_KEPT = ["inputs", "others", "reading"]


class DataPage(Page):
    name, title = "data", "Your data"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._kept = visit.belongings.of_pages
        self.model = Upload(visit.jobs, visit.open, visit.reopened, **self._kept.get(self.name, {}))
        self.model.param.watch(self._keep, _KEPT, onlychanged=False)

    def _keep(self, *_: Any) -> None:
        self._kept[self.name] = {name: getattr(self.model, name) for name in _KEPT}

    def enter(self) -> None:
        self.choice.param.trigger("offered")  # uploads can be shrunk too
        reading = self.model.reading
        is_unread = reading is not None and not (reading.dataset or reading.problem)
        if is_unread and not self.visit.jobs.is_running(self.model):  # its tab went meanwhile
            self.model.read(self.model.inputs)

    def build(self) -> PageView:
        from explorer.ui.data.sources import sources
        from explorer.ui.data.view import UploadView

        return UploadView(self.model, self.use, sources(self.visit, self.model))

    def use(self, dataset: Dataset, page: str) -> None:
        self.visit.belongings.carry_annotations_to(dataset)
        self.visit.use(dataset, page)
