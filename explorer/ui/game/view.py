"""Beat the algorithm."""

from functools import partial
from typing import Any

import panel as pn

from explorer.exports.exporters import Exporters, picture_exporters, table_exporters
from explorer.exports.tables.tree_files import edge_table
from explorer.plots import palette
from explorer.plots.charts.trajectory import Trajectory
from explorer.plots.legend import BASELINE_KEY, Key, Picture
from explorer.plots.trees.edge_figure import EdgeFigure, edge_keys
from explorer.trees.optimum import gap
from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Select
from explorer.ui.controls.layout import figure_pane, toolbar
from explorer.ui.controls.view import View
from explorer.ui.game.board import BOARDS
from explorer.ui.game.page import (
    Game,
    GameScene,
    clicked,
    on_board,
    revealed,
    taken_back,
    with_new_start,
)
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, counted, heading
from explorer.ui.updates import update

_KEYS = edge_keys(
    tree="the tree",
    link="other links",
    new="to come in",
    cycle="to go out",
    path="swap it with one of these",
)
_CURVE_KEYS = (
    Key("line", palette.BEST, "your own swaps"),
    Key("line", palette.RIVAL, "the paper’s algorithm, by generation", 3, (7, 3, 2, 3)),
    BASELINE_KEY,
    Key("line", palette.OPTIMUM, "optimum", dashes=(2, 3)),
)


class GameView(View[GameScene]):
    def __init__(self, tab: Tab, in_app: bool = True) -> None:
        super().__init__(tab, in_app)
        self._figure = EdgeFigure(500, arrows=False)
        self._figure.on_tap(self.does_in_scene(clicked))
        self._curve = Trajectory("stretch", logarithmic=False)
        self._curve.plot.xaxis.axis_label = "swaps"
        self._title, self._score = Markup(), Markup()
        self._board = Select("Network", BOARDS, 240, self.does(on_board), visible=in_app)
        self._back = Button("Take back", "undo", self.does(taken_back), variant="contained")
        bar = toolbar(
            self._board,
            self._back,
            Button("New start", "step", self.does(with_new_start)),
            Button("Show the optimum", "end", self.does(revealed)),
        )
        board = _titled(self._title, self._figure.plot, _KEYS)
        side = _titled(self._score, self._curve.plot, _CURVE_KEYS, styles={"flex": "0 0 38%"})
        self.layout = self.page_of([bar], pn.Row(board, side, sizing_mode="stretch_both"))

    def show_controls(self, state: State) -> None:
        game = state.of(Game)
        self._board.display(game.board)
        update(self._back, disabled=not (game.moves or game.picked))

    def show_scene(self, state: State, scene: GameScene) -> None:
        dataset, points, _, optimum, rival = scene.board
        edges = {"tree": scene.edges, "path": scene.partners}
        if scene.picked:
            edges["cycle" if scene.picked in scene.edges else "new"] = {scene.picked}
        self._figure.show(dataset.network, points, edges)
        self._title.object = heading(_title(scene), "", _advice(scene))
        self._score.object = _score(scene)
        span = max(10, len(scene.trees) - 1)
        scores = {at: [tree.stretch] * 3 for at, tree in enumerate(scene.own_trees)}
        bests = rival.history["best"].tolist()[: span + 1]
        self._curve.show(
            scores, len(scores) - 1, span, rival.baseline.stretch, optimum.stretch, bests
        )

    def exporters_of(self, state: State, scene: GameScene) -> Exporters:
        title = f"Stretch {scene.tree.stretch:.4f}"
        reached = f"Stretch {scene.own_trees[-1].stretch:.4f}"
        return table_exporters(tree=partial(edge_table, scene.tree)) | picture_exporters(
            tree=lambda: Picture(title, [("", self._figure.plot)], _KEYS),
            swaps=lambda: Picture(reached, [("", self._curve.plot)], _CURVE_KEYS),
        )


def _titled(title: Markup, plot: Any, keys: Any, **layout: Any) -> Any:
    parts = title, figure_pane(plot), Markup(legend(keys))
    return pn.Column(*parts, sizing_mode="stretch_both", min_width=0, **layout)


def _title(scene: GameScene) -> str:
    swaps, own = len(scene.trees) - 1, len(scene.own_trees)
    if scene.tree is scene.board.optimum:
        return "The optimum"
    if own < len(scene.trees):
        return f"The optimum, and then {counted(swaps - own, 'swap')}"
    return f"Your tree after {counted(swaps, 'swap')}"


def _advice(scene: GameScene) -> str:
    if scene.picked is None:
        return "Click a grey link to add it, or a blue edge to take it out."
    if scene.picked not in scene.edges:
        return "That closes a cycle. Click the orange edge that is to go."
    if scene.partners:
        return "That cuts the tree in two. Click the orange link that is to join it again."
    return "No other link joins these two parts. Try another edge."


def _score(scene: GameScene) -> str:
    stretch, optimum, rival = scene.tree.stretch, scene.board.optimum, scene.board.rival
    was_shown = len(scene.own_trees) < len(scene.trees)
    verdict = "the optimum" if was_shown else "you found the optimum!"
    if left := gap(stretch, optimum.stretch):
        verdict = f"{left:.1%} above the optimum"
    population, elite = rival.settings.population, rival.settings.elite
    bred = population + rival.best_generation * (population - elite)
    return heading(
        f"Stretch {stretch:.4f}",
        f"· {verdict}",
        f"The optimum is {optimum.stretch:.4f}. From the same start, the paper’s algorithm "
        f"tries {bred:,} trees to reach {rival.best.stretch:.4f}.",
    )
