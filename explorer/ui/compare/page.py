"""The page of the good, the bad and the ugly."""

from explorer.ui.common.controls import data_select
from explorer.ui.common.page import Page, following
from explorer.ui.compare.view import CompareView
from explorer.ui.shell.workspace import Workspace


def build(workspace: Workspace) -> Page:
    view = CompareView(workspace.comparison, [data_select("Network", workspace.network)])
    return following(workspace.network, view, workspace.comparison.turn_to)
