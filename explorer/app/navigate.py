"""The Navigate page."""

from explorer.app.page import Page, following
from explorer.data.dataset import Dataset
from explorer.state.workspace import Workspace
from explorer.widgets.controls import data_select
from explorer.widgets.navigate import NavigateView


def build(workspace: Workspace) -> Page:
    def turn_to(dataset: Dataset | None) -> None:
        run = workspace.evolution.kept
        workspace.navigation.turn_to(dataset, run.best if run and run.dataset is dataset else None)

    leading = [data_select("Network", workspace.network)]
    view = NavigateView(workspace.navigation, workspace.jobs, leading)
    return following(workspace.network, view, turn_to)
