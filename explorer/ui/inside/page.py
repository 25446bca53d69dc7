"""The page inside a generation."""

from typing import Any

from explorer.ui.common.controls import data_select
from explorer.ui.common.page import Page
from explorer.ui.common.preset_select import preset_select
from explorer.ui.inside.view import InsideView
from explorer.ui.shell.workspace import Workspace


def build(workspace: Workspace) -> Page:
    evolution, inside = workspace.evolution, workspace.inside
    view = InsideView(inside, [data_select("Network", workspace.network), preset_select(evolution)])

    def follow(*_: Any) -> None:
        if workspace.page == "inside" and evolution.dataset:
            inside.turn_to(evolution.dataset, evolution.settings, max(evolution.timeline.wanted, 1))

    def enter() -> None:
        workspace.network.load()
        follow()

    evolution.param.watch(follow, ["dataset", "settings"])
    return Page(view, enter, inside.timeline.pause, view.offers, inside.timeline)
