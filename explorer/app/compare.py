"""The page of the good, the bad and the ugly."""

from explorer.app.page import Page
from explorer.state.workspace import Workspace
from explorer.widgets.compare import CompareView
from explorer.widgets.controls import data_select


def compare_page(workspace: Workspace) -> Page:
    network, comparison = workspace.network, workspace.comparison
    watchers = []

    # Its runs take a while, so it follows the choice of network only while it is in view.
    def enter() -> None:
        watchers.append(network.param.watch(lambda event: comparison.turn_to(event.new), "dataset"))
        comparison.turn_to(network.dataset)

    view = CompareView(comparison, [data_select("Network", network)])
    return Page(view, enter, leave=lambda: network.param.unwatch(watchers.pop()))
