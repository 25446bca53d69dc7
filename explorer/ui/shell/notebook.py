"""The app's widgets, in a notebook."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import panel as pn

from explorer.data.dataset import Dataset, require_dataset
from explorer.declaring import takes
from explorer.errors import ExplorerError, require_whole
from explorer.plots.trees.tree_figure import Drawing
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.library_calls import hierarchy_to_save
from explorer.regions.partitions.partition import Partition
from explorer.trees.run import Run
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree
from explorer.ui.compare.model import MOST_RUNS, Comparison
from explorer.ui.compare.view import CompareView, facts
from explorer.ui.controls.export_menu import Downloads, export_menu
from explorer.ui.controls.status import Status
from explorer.ui.evolve.view import EvolveView
from explorer.ui.game.model import Game
from explorer.ui.game.view import GameView
from explorer.ui.inside.model import Inside
from explorer.ui.inside.view import InsideView
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.private import ControlGuard, NoEcho, NotebookColumn, is_extension_loaded
from explorer.ui.regions.model import Regions
from explorer.ui.regions.view import RegionsView
from explorer.ui.state.belongings import Belongings
from explorer.ui.trees.tree_view import TreeView
from explorer.ui.trees.watching import Evolution
from explorer.ui.updates import embed


class View(pn.viewable.Viewer):
    """A live widget. `state` is its model, and its properties read what is on show."""

    def __init__(self, widget: Any, state: Any, jobs: Jobs, height: int, **params: Any) -> None:
        super().__init__(**params)
        self.state, self.jobs = state, jobs
        status, downloads = Status(jobs), Downloads(jobs)
        tools = (
            status.progress,
            pn.HSpacer(),
            NoEcho(margin=0, width=0),
            ControlGuard(margin=0, width=0),
            downloads,
            export_menu(widget.exporters, downloads, "chip"),
        )
        self._panel = NotebookColumn(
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

    @property
    def regions(self) -> Partition:
        return self.state.partition

    def __panel__(self) -> Any:
        return self._panel


@takes(Settings)
def view(
    subject: Dataset | Run | Sequence[Run] | Tree | Hierarchy | Partition,
    *,
    height: int = 680,
    **settings: Any,
) -> View:
    """Show the app's page for a data set or a result, live, in a notebook.

    Parameters
    ----------
    subject : Dataset, Run, list of Run, Tree, Hierarchy or Partition
        A data set opens Evolve at its start, and a run opens it at the run's end. Several runs
        give their good, bad and ugly, a tree its drawing, and a hierarchy or a cut of one its map.
    height : int
        The height in pixels.
    **settings

    Returns
    -------
    View
        It appears when it ends a cell. Its `tree`, `run`, `section` and `regions` read what is on
        show.

    Examples
    --------
    >>> import explorer as ex
    >>> view = ex.view(ex.load("karate"), method="paper")
    >>> view.run.last_generation
    0
    """
    if settings and not isinstance(subject, Dataset):
        raise TypeError("Settings go with a data set; a result has its own.")
    _start_notebook()
    jobs = Jobs()
    state: Any
    widget: Any
    if isinstance(subject, Dataset | Run):
        first = subject.settings if isinstance(subject, Run) else Settings.of(**settings)
        state = Evolution(jobs, first, Belongings())
        if isinstance(subject, Run):
            state.open(subject)
        else:
            state.restart(subject)
        widget = EvolveView(state, jobs)
    elif isinstance(subject, Hierarchy | Partition):
        state = Regions(jobs, Belongings())
        state.reopen(hierarchy_to_save(subject) if isinstance(subject, Partition) else subject)
        widget = RegionsView(state, jobs)
    elif isinstance(subject, Tree):
        widget = TreeView(jobs)
        widget.display(Drawing.of(subject))
        widget.title.object = facts(subject)
        state = widget.figure
    elif isinstance(subject, Sequence) and all(isinstance(run, Run) for run in subject):
        state = Comparison(jobs, Belongings(), run_count=min(max(len(subject), 1), MOST_RUNS))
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
    """Step through one mating of a run, move by move, in a notebook.

    Parameters
    ----------
    run : Run
        The run that the mating is part of.
    generation : int
        The generation that the children join, from 1.
    pair : int, optional
        Which pair of that generation, from 1. By default, one in which much happens.
    height : int
        The height in pixels.

    Returns
    -------
    View
        It appears when it ends a cell.

    Examples
    --------
    >>> import explorer as ex
    >>> run = ex.evolve(ex.load("florentine"), method="paper", generations=3)
    >>> ex.view_mating(run, generation=2).state.generation
    2
    """
    require_whole("generation", generation, 1, run.last_generation)
    _start_notebook()
    jobs = Jobs()
    state = Inside(jobs)
    index = None if pair is None else require_whole("pair", pair, 1) - 1
    state.turn_to(run.dataset, run.settings, generation, index)
    return _live(InsideView(state), state, jobs, height)


def view_game(data: Dataset, seed: int = 0, *, height: int = 560) -> View:
    """Improve a tree by hand, against the optimum, in a notebook.

    Parameters
    ----------
    data : Dataset
        The network. One of over 16 nodes is shrunk, so that its optimum can be found.
    seed : int
        Decides the first tree.
    height : int
        The height in pixels.

    Returns
    -------
    View
        It appears when it ends a cell. Its `tree` is the player's tree.

    Examples
    --------
    >>> import explorer as ex
    >>> ex.view_game(ex.load("florentine")).tree.stretch > 1
    True
    """
    _start_notebook()
    jobs = Jobs()
    state = Game(jobs, source=require_dataset(data))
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
