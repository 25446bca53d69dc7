"""The Studies page."""

from explorer.app.page import Page
from explorer.state.workspace import Workspace
from explorer.widgets.studies import StudiesView


def build(workspace: Workspace) -> Page:
    view = StudiesView(workspace.studies, workspace.studied)

    def enter() -> None:
        if workspace.studies.study is None and workspace.network.dataset:
            workspace.studied.choose(workspace.network.dataset)
        workspace.studied.load()

    return Page(view, enter, offers=view.offers)
