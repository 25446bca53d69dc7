"""The Regions page."""

from explorer.reading.catalogue.entries import CATALOGUE
from explorer.ui.common.button import Button
from explorer.ui.common.controls import data_select
from explorer.ui.common.page import Page
from explorer.ui.regions.view import RegionsView
from explorer.ui.shell.workspace import MIGRATION, Workspace


def build(workspace: Workspace) -> Page:
    flows, migration = workspace.flows, CATALOGUE[MIGRATION]
    fetch = Button(
        "Fetch US migration",
        "download",
        lambda: setattr(flows, "source", MIGRATION),
        visible=not migration.at_hand,
    )
    flows.param.watch(lambda *_: setattr(fetch, "visible", not migration.at_hand), "dataset")
    view = RegionsView(workspace.regions, workspace.jobs, [data_select("Flows", flows), fetch])
    return Page(view, flows.load, offers=view.offers, timeline=workspace.regions.timeline)
