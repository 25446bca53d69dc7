"""The page inside a generation."""

from typing import Any

from explorer.app.page import Page
from explorer.state.workspace import Workspace
from explorer.widgets.controls import data_select
from explorer.widgets.evolve_settings import preset_select
from explorer.widgets.inside import InsideView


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
