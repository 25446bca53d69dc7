"""The Studies page."""

from explorer.ui.common.page import Page
from explorer.ui.shell.workspace import Workspace
from explorer.ui.studies.view import StudiesView


def build(workspace: Workspace) -> Page:
    view = StudiesView(workspace.studies, workspace.studied)

    return Page(view, workspace.studied.load, offers=view.offers)
