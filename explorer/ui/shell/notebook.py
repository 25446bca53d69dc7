"""The app's widgets, in a notebook."""

import builtins
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import panel as pn

from explorer.data.dataset import Dataset, require_dataset
from explorer.declaring import takes
from explorer.errors import ExplorerError, require_whole
from explorer.region_calls import hierarchy_to_save
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.partition import Partition
from explorer.trees.comparison import good_bad_ugly
from explorer.trees.run import Run
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree
from explorer.ui.compare.page import ComparePage
from explorer.ui.compare.scene import MOST_RUNS, Comparison
from explorer.ui.controls.export_menu import Downloads, export_menu
from explorer.ui.controls.status import Status
from explorer.ui.controls.view import View as PageView
from explorer.ui.game.page import Game, GamePage
from explorer.ui.inside.page import InsidePage, with_children, with_pair
from explorer.ui.private import NotebookColumn, NotebookLink, is_extension_loaded
from explorer.ui.runs.opening import showing_new
from explorer.ui.shell.header import UndoButtons
from explorer.ui.shell.one_tree import OneTreePage, OneTreeView
from explorer.ui.shell.pages import PAGES, view_of
from explorer.ui.state.data import Data
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.trees.watched import Watched
from explorer.ui.updates import embed

_SENT: dict[str | None, str | None] = {}  # by page and by cell, the run that last sent the scripts


class View(pn.viewable.Viewer):
    """A live widget. `state` is all that is on show, and the other properties read from it."""

    def __init__(self, page: PageView[Any], height: int, **params: Any) -> None:
        super().__init__(**params)
        self.tab = tab = page.tab
        status, downloads, undo = (
            Status(tab, floats=False),
            Downloads(tab.jobs),
            UndoButtons(tab, "plain"),
        )
        exports = export_menu(page.exporters, downloads, "chip")
        tools = status.progress, pn.HSpacer(), NotebookLink(), downloads, undo, exports
        self._panel = NotebookColumn(
            status.errors,
            page.layout,
            pn.Row(*tools, height=38, sizing_mode="stretch_width"),
            sizing_mode="stretch_width",
            height=height,
            styles={"background": "white"},
        )
        embed(self._panel)
        for draw in (page.draw, undo.draw):
            tab.on_change(draw)
            draw()

    @property
    def state(self) -> Any:
        if self.tab.scene is None:  # the answer to a click is on its way
            self.tab.jobs.wait(until=lambda: self.tab.scene)
        return self.tab.scene

    @property
    def tree(self) -> Tree:
        return self.state.tree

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
    if isinstance(subject, Dataset):
        watched = Watched(Data(subject), Settings.of(**settings))
        return _live(lambda state, _: state.having(watched), height)
    if isinstance(subject, Run | Hierarchy | Partition):
        result = hierarchy_to_save(subject) if isinstance(subject, Partition) else subject
        return _live(lambda state, results: showing_new(state, result, results), height)
    if isinstance(subject, Tree):
        _start_notebook()
        tab = Tab([OneTreePage(subject)])
        tab.refresh()
        return View(OneTreeView(tab), height)
    if isinstance(subject, Sequence) and all(isinstance(run, Run) for run in subject):
        return _live(partial(_comparing, list(subject)), height)
    raise TypeError(f"Cannot view a {type(subject).__name__}; for data, call explorer.load first.")


def _comparing(runs: list[Run], state: State, _: Results) -> State:
    good_bad_ugly(runs)  # refuses runs that cannot be compared
    dataset = runs[0].dataset
    given = tuple(run if run.dataset is dataset else replace(run, dataset=dataset) for run in runs)
    state = state.changed(Watched, data=Data(dataset)).on(ComparePage.name)
    return state.having(Comparison(runs=min(len(runs), MOST_RUNS), given=given))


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
    number = 0 if pair is None else require_whole("pair", pair, 1)

    def first(state: State, _: Results) -> State:
        state = state.having(Watched(Data(run.dataset), run.settings)).on(InsidePage.name)
        return with_pair(with_children(state, generation), number)

    return _live(first, height)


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
    game = Game(require_dataset(data), require_whole("seed", seed, 0))
    return _live(lambda state, _: state.having(game).on(GamePage.name), height)


def _live(first: Callable[[State, Results], State], height: int) -> View:
    _start_notebook()
    tab = Tab(PAGES)
    tab.begin(lambda state: first(state, tab.results), has_fallback=False)
    tab.jobs.wait()  # so that the cell's first output is already a picture
    if tab.jobs.error:
        raise ExplorerError(tab.jobs.error)
    return View(view_of(tab.state.page)(tab, in_app=False), height)


def _start_notebook() -> None:
    """Put Panel's scripts into the cell's output, so that nothing is fetched from the internet.

    They are large, so they go only where they may be missing: to a page that has been loaded anew,
    and to a cell that had them, since running it again has wiped its output.
    """
    shell = getattr(builtins, "get_ipython", lambda: None)()
    request = getattr(shell, "parent_header", None) or {}
    page, cell = request.get("header", {}).get("session"), request.get("metadata", {}).get("cellId")
    run = request.get("msg_id")
    were_lost = _SENT and cell and (page not in _SENT or _SENT.get(cell, run) != run)
    if were_lost or not is_extension_loaded():
        pn.extension(inline=True)
        _SENT[page] = _SENT[cell] = run
