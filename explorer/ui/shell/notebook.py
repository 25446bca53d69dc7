"""The app's widgets, in a notebook."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import panel as pn

from explorer.data.dataset import Dataset, require_dataset
from explorer.errors import ExplorerError, require_whole
from explorer.plots.tree_figure import Drawing
from explorer.regions.hierarchy import Hierarchy
from explorer.trees.run import Run
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree
from explorer.ui.common.evolution import Evolution
from explorer.ui.common.export_menu import Downloads, export_menu
from explorer.ui.common.jobs import Jobs
from explorer.ui.common.private import is_extension_loaded
from explorer.ui.common.results import Results
from explorer.ui.common.status import Status
from explorer.ui.common.tree_view import TreeView
from explorer.ui.common.updates import embed
from explorer.ui.compare.model import MOST_RUNS, Comparison
from explorer.ui.compare.view import CompareView, facts
from explorer.ui.evolve.view import EvolveView
from explorer.ui.game.model import Game
from explorer.ui.game.view import GameView
from explorer.ui.inside.model import Inside
from explorer.ui.inside.view import InsideView
from explorer.ui.regions.model import Regions
from explorer.ui.regions.view import RegionsView


class View(pn.viewable.Viewer):
    """A live widget. `state` is its model; `tree`, `run` and `section` read what is on show."""

    def __init__(self, widget: Any, state: Any, jobs: Jobs, height: int, **params: Any) -> None:
        super().__init__(**params)
        self.state, self.jobs = state, jobs
        status, downloads = Status(jobs), Downloads(jobs)
        tools = (
            status.progress,
            pn.HSpacer(),
            downloads,
            export_menu(widget.exporters, downloads, "chip"),
        )
        self._panel = pn.Column(
            status.errors,
            widget,
            pn.Row(*tools, height=38, sizing_mode="stretch_width"),
            sizing_mode="stretch_width",
            height=height,
            styles={"background": "white"},
        )
        embed(self._panel)

    @property
    def tree(self) -> Tree:
        return self.state.tree if isinstance(self.state, Game) else self.state.drawing.tree

    @property
    def run(self) -> Run:
        return self.state.run

    @property
    def section(self) -> pd.Series:
        return self.state.section

    def __panel__(self) -> Any:
        return self._panel


def view(
    subject: Dataset | Run | Sequence[Run] | Tree | Hierarchy, *, height: int = 680, **settings: Any
) -> View:
    """Show the app's widget for a result, live.

    A data set opens Evolve at its start, with `settings` as in `evolve`; a run opens it at the
    run's end. Several runs give their good, bad and ugly; a hierarchy gives its map.
    """
    if settings and not isinstance(subject, Dataset):
        raise TypeError("Settings go with a data set; a result has its own.")
    _start_notebook()
    jobs = Jobs()
    state: Any
    widget: Any
    if isinstance(subject, Dataset | Run):
        state = Evolution(
            jobs, subject.settings if isinstance(subject, Run) else Settings.of(**settings)
        )
        state.open(subject) if isinstance(subject, Run) else state.restart(subject)
        widget = EvolveView(state, jobs)
    elif isinstance(subject, Hierarchy):
        state = Regions(jobs, Results())
        state.open(subject)
        widget = RegionsView(state, jobs)
    elif isinstance(subject, Tree):
        widget = TreeView(jobs)
        widget.display(Drawing.of(subject))
        widget.title.object = facts(subject)
        state = widget.figure
    elif isinstance(subject, Sequence) and all(isinstance(run, Run) for run in subject):
        state = Comparison(jobs, Results(), run_count=min(max(len(subject), 1), MOST_RUNS))
        state.open(list(subject))
        widget = CompareView(state)
    else:
        raise TypeError(
            f"Cannot view a {type(subject).__name__}; for data, call explorer.load first."
        )
    return _live(widget, state, jobs, height)


def view_mating(
    run: Run, generation: int = 1, pair: int | None = None, *, height: int = 620
) -> View:
    """Step through one mating of a run, whose children join a generation. Pairs count from 1."""
    require_whole("generation", generation, 1, run.last_generation)
    _start_notebook()
    state = Inside(jobs := Jobs())
    state.turn_to(
        run.dataset, run.settings, generation, pair and require_whole("pair", pair, 1) - 1
    )
    return _live(InsideView(state), state, jobs, height)


def view_game(data: Dataset, seed: int = 0, *, height: int = 560) -> View:
    """Improve a tree by hand, against the optimum. A network of over 16 nodes is shrunk."""
    _start_notebook()
    state = Game(jobs := Jobs(), source=require_dataset(data))
    state.begin(seed=seed)
    return _live(GameView(state), state, jobs, height)


def _live(widget: Any, state: Any, jobs: Jobs, height: int) -> View:
    jobs.wait()  # so that the cell's first output is already a picture
    if jobs.error:
        raise ExplorerError(jobs.error)
    return View(widget, state, jobs, height)


def _start_notebook() -> None:
    """Send Panel's scripts to the notebook inline, so that nothing is fetched from the internet."""
    if not is_extension_loaded():
        pn.extension(inline=True)
