"""The page Your data, within the app."""

from explorer.ui.common.page import Page, PageView
from explorer.ui.common.visit import Visit
from explorer.ui.data.model import Upload


class DataPage(Page):
    name, title = "data", "Your data"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model = Upload(visit.jobs, visit.open)

    def build(self) -> PageView:
        from explorer.ui.data.sources import sources
        from explorer.ui.data.view import UploadView

        return UploadView(self.model, self.visit.use, sources(self.visit, self.model))
