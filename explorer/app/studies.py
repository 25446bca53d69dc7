"""The Studies page."""

from explorer.app.page import Page
from explorer.state.workspace import Workspace
from explorer.widgets.studies import StudiesView


def build(workspace: Workspace) -> Page:
    view = StudiesView(workspace.studies, workspace.studied)

    return Page(view, workspace.studied.load, offers=view.offers)
