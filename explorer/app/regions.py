"""The Regions page."""

from explorer.app.page import Page
from explorer.reading.catalogue.entries import CATALOGUE
from explorer.state.workspace import MIGRATION, Workspace
from explorer.widgets.button import Button
from explorer.widgets.controls import data_select
from explorer.widgets.regions import RegionsView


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
