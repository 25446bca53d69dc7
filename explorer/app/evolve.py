"""The Evolve page."""

from explorer.app.page import Page
from explorer.state.workspace import Workspace
from explorer.widgets.controls import data_select
from explorer.widgets.evolve import EvolveView


def build(workspace: Workspace) -> Page:
    evolution = workspace.evolution
    view = EvolveView(evolution, workspace.jobs, [data_select("Network", workspace.network)])
    return Page(view, workspace.network.load, evolution.set_aside, view.offers, evolution.timeline)
