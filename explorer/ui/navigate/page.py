"""The Navigate page."""

from explorer.data.dataset import Dataset
from explorer.ui.common.controls import data_select
from explorer.ui.common.page import Page, following
from explorer.ui.navigate.view import NavigateView
from explorer.ui.shell.workspace import Workspace


def build(workspace: Workspace) -> Page:
    def turn_to(dataset: Dataset | None) -> None:
        run = workspace.evolution.kept
        workspace.navigation.turn_to(dataset, run.best if run and run.dataset is dataset else None)

    leading = [data_select("Network", workspace.network)]
    view = NavigateView(workspace.navigation, workspace.jobs, leading)
    return following(workspace.network, view, turn_to)
