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
from explorer.ui.controls.curtain import curtained
from explorer.ui.controls.layout import figure_pane, on_input, select, toolbar
from explorer.ui.game.model import BOARDS, Game
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, counted, heading
from explorer.ui.updates import batched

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


class GameView(pn.viewable.Viewer):
    def __init__(self, game: Game, **params: Any) -> None:
        super().__init__(**params)
        self._game = game
        self._figure, self._curve = (
            EdgeFigure(500, arrows=False),
            Trajectory("stretch", logarithmic=False),
        )
        self._curve.plot.xaxis.axis_label = "swaps"
        self._title, self._score = Markup(), Markup()
        self._board = select("Network", BOARDS, 240, visible=game.source in BOARDS.values())
        self._undo = Button("Undo", "again", game.undo, variant="contained")
        self._toolbar = toolbar(
            self._board,
            self._undo,
            Button("New start", "step", lambda: game.begin(seed=game.seed + 1)),
            Button("Show the optimum", "end", game.reveal),
        )
        self._figure.on_tap(game.click)
        on_input(self._board, lambda: game.source, game.begin)
        game.param.watch(self._show, ["trees", "picked"])
        self._show()

    def exporters(self) -> Exporters:
        if self._game.board is None:
            return {}
        title = f"Stretch {self._game.tree.stretch:.4f}"
        reached = f"Stretch {self._game.own_trees[-1].stretch:.4f}"
        edges = table_exporters(tree=partial(edge_table, self._game.tree))
        return edges | picture_exporters(
            tree=lambda: Picture(title, [("", self._figure.plot)], _KEYS),
            swaps=lambda: Picture(reached, [("", self._curve.plot)], _CURVE_KEYS),
        )

    def _show(self, *_: Any) -> None:
        game = self._game
        if game.board is None:
            return
        dataset, points, optimum, rival = game.board
        edges, swaps, stretch = (
            {"tree": game.edges, "path": game.partners()},
            len(game.trees) - 1,
            game.tree.stretch,
        )
        advice = "Click a grey link to add it, or a blue edge to take it out."
        if game.picked:
            is_leaving = game.picked in game.edges
            edges["cycle" if is_leaving else "new"] = {game.picked}
            if not is_leaving:
                advice = "That closes a cycle. Click the orange edge that is to go."
            elif edges["path"]:
                advice = (
                    "That cuts the tree in two. Click the orange link that is to join it again."
                )
            else:
                advice = "No other link joins these two parts. Try another edge."
        left, bests = gap(stretch, optimum.stretch), rival.history["best"].tolist()
        bred = rival.settings.population + rival.best_generation * (
            rival.settings.population - rival.settings.elite
        )
        own = game.own_trees
        was_shown = len(own) < len(game.trees)
        verdict = "the optimum" if was_shown else "you found the optimum!"
        if left:
            verdict = f"{left:.1%} above the optimum"
        title = f"Your tree after {counted(swaps, 'swap')}"
        if game.tree is optimum:
            title = "The optimum"
        elif was_shown:
            title = f"The optimum, and then {counted(swaps - len(own), 'swap')}"
        with batched():
            if self._board.visible:
                self._board.value = game.source
            self._undo.disabled = not (swaps or game.picked)
            self._figure.show(dataset.network, points, edges)
            self._title.object = heading(title, "", advice)
            self._score.object = heading(
                f"Stretch {stretch:.4f}",
                f"· {verdict}",
                f"The optimum is {optimum.stretch:.4f}. From the same start, the paper’s algorithm "
                f"tries {bred:,} trees to reach {rival.best.stretch:.4f}.",
            )
            span = max(10, swaps)
            scores = {at: [tree.stretch] * 3 for at, tree in enumerate(own)}
            self._curve.show(
                scores,
                len(own) - 1,
                span,
                rival.baseline.stretch,
                optimum.stretch,
                bests[: span + 1],
            )

    def __panel__(self) -> Any:
        def column(title: Any, plot: Any, keys: Any, **layout: Any) -> Any:
            pane = figure_pane(plot)
            return pn.Column(
                title, pane, Markup(legend(keys)), sizing_mode="stretch_both", min_width=0, **layout
            )

        board = column(self._title, self._figure.plot, _KEYS)
        side = column(self._score, self._curve.plot, _CURVE_KEYS, styles={"flex": "0 0 38%"})
        return pn.Column(
            self._toolbar,
            *curtained(self._game, pn.Row(board, side, sizing_mode="stretch_both")),
            sizing_mode="stretch_both",
        )
