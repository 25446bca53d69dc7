"""The page of a visit's runs."""

from functools import partial

from explorer.exports.offers import later
from explorer.exports.saved import SAVED_NAME, saved_content
from explorer.ui.common.dropper import Dropper
from explorer.ui.common.export_menu import Downloads
from explorer.ui.common.page import Page
from explorer.ui.common.text import Markup, heading
from explorer.ui.runs.view import RunList
from explorer.ui.shell.workspace import Workspace


def build(workspace: Workspace) -> Page:
    downloads = Downloads(workspace.jobs)
    view = RunList(
        workspace.open,
        lambda result: downloads.send(SAVED_NAME, later(partial(saved_content, result))),
        Markup(heading("Reopen a saved run")),
        Dropper(workspace.upload.reopen),
        downloads,
    )
    return Page(
        view,
        lambda: view.show(workspace.results(), workspace.current, workspace.regions.k),
        offers=view.offers,
    )
