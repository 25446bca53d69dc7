"""The page of a visit's runs."""

from functools import partial

from explorer.app.page import Page
from explorer.exports.offers import later
from explorer.exports.saved import SAVED_NAME, saved_content
from explorer.state.workspace import Workspace
from explorer.widgets.dropper import Dropper
from explorer.widgets.export_menu import Downloads
from explorer.widgets.run_list import RunList
from explorer.widgets.text import Markup, heading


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
