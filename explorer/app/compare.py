"""The page of the good, the bad and the ugly."""

from explorer.app.page import Page, following
from explorer.state.workspace import Workspace
from explorer.widgets.compare import CompareView
from explorer.widgets.controls import data_select


def build(workspace: Workspace) -> Page:
    view = CompareView(workspace.comparison, [data_select("Network", workspace.network)])
    return following(workspace.network, view, workspace.comparison.turn_to)
