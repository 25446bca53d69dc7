"""The Evolve page."""

from explorer.ui.common.controls import data_select
from explorer.ui.common.page import Page
from explorer.ui.evolve.view import EvolveView
from explorer.ui.shell.workspace import Workspace


def build(workspace: Workspace) -> Page:
    evolution = workspace.evolution
    view = EvolveView(evolution, workspace.jobs, [data_select("Network", workspace.network)])
    return Page(view, workspace.network.load, evolution.set_aside, view.offers, evolution.timeline)
