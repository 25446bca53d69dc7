"""The pages of the app, in the groups of its header."""

from importlib import import_module
from typing import Any, NamedTuple

from explorer.ui.compare.page import ComparePage
from explorer.ui.controls.view import View
from explorer.ui.data.page import DataPage
from explorer.ui.evolve.page import EvolvePage
from explorer.ui.game.page import GamePage
from explorer.ui.inside.page import InsidePage
from explorer.ui.navigate.page import NavigatePage
from explorer.ui.regions.page import RegionsPage
from explorer.ui.runs.page import RunsPage
from explorer.ui.state.page import Page
from explorer.ui.studies.page import StudiesPage


class Group(NamedTuple):
    title: str
    purpose: str
    pages: tuple[Page[Any], ...]


GROUPS = (
    Group(
        "Trees",
        "find a tree to navigate a network by",
        (EvolvePage(), InsidePage(), GamePage(), ComparePage(), NavigatePage()),
    ),
    Group("Regions", "find them in flows", (RegionsPage(),)),
    Group("", "For both", (DataPage(), RunsPage(), StudiesPage())),
)
PAGES = tuple(page for group in GROUPS for page in group.pages)


def view_of(name: str) -> type[View[Any]]:
    """It is imported on demand, since some views take a second to import."""
    view: type[View[Any]] = getattr(
        import_module(f"explorer.ui.{name}.view"), f"{name.title()}View"
    )
    return view
