"""The page Beat it, as functions of the state."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from explorer.data.dataset import Dataset
from explorer.trees.tree import Tree
from explorer.ui.game.board import (
    BOARDS,
    OPTIMUM,
    Board,
    Edge,
    Replay,
    SetUp,
    edge,
    edges_of,
    partners,
    swap_of,
)
from explorer.ui.state.address import LARGEST, in_address, read, written
from explorer.ui.state.page import Page, Scene
from explorer.ui.state.results import Results
from explorer.ui.state.state import State

_MAX_SWAPS = 500


@dataclass(frozen=True)
class Game:
    """A swap takes two clicks, in either order. `picked` is the edge of the first."""

    board: str | Dataset = in_address("board", "florentine", choices=tuple(BOARDS.values()))
    seed: int = in_address("first", 0, high=LARGEST)
    picked: str = in_address("picked", "")
    moves: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class GameScene(Scene):
    board: Board
    trees: list[Tree]
    picked: Edge | None

    @property
    def tree(self) -> Tree:
        return self.trees[-1]

    @property
    def own_trees(self) -> list[Tree]:
        """The player's trees before the optimum was shown, if it was."""
        return list(takewhile(lambda tree: tree is not self.board.optimum, self.trees))

    @property
    def edges(self) -> set[Edge]:
        return edges_of(self.tree)

    @property
    def partners(self) -> set[Edge]:
        return partners(self.tree, self.picked) if self.picked else set()


def clicked(state: State, scene: GameScene, a: int, b: int) -> State:
    link = edge(a, b)
    if scene.picked and link in scene.partners:
        return _after(state, swap_of(link, scene.picked))
    return state.changed(Game, picked="" if link == scene.picked else "{}-{}".format(*link))


def taken_back(state: State) -> State:
    game = state.of(Game)
    return state.changed(Game, moves=game.moves if game.picked else game.moves[:-1], picked="")


def revealed(state: State) -> State:
    """Take the optimum, as a move that can be taken back."""
    return state if state.of(Game).moves[-1:] == (OPTIMUM,) else _after(state, OPTIMUM)


def on_board(state: State, board: str) -> State:
    return state.having(Game(board, state.of(Game).seed))


def with_new_start(state: State) -> State:
    game = state.of(Game)
    return state.having(Game(game.board, (game.seed + 1) % LARGEST))


def _after(state: State, move: str) -> State:
    return state.changed(Game, moves=(*state.of(Game).moves, move), picked="")


class GamePage(Page[GameScene]):
    name, title = "game", "Beat it"

    def scene(self, state: State, results: Results) -> GameScene | None:
        game = state.of(Game)
        board = results.get(SetUp(game.board, game.seed))
        trees = board and results.get(Replay(board.start, board.optimum, game.moves))
        if board is None or trees is None:
            return None
        links = (edge(*pair) for pair in board.dataset.network.edges.tolist())
        picked = next((link for link in links if "{}-{}".format(*link) == game.picked), None)
        return GameScene(board, trees, picked)

    def address(self, state: State, results: Results) -> dict[str, Any]:
        game = state.of(Game)
        return written(game) | ({"swaps": ".".join(game.moves)} if game.moves else {})

    def opened(self, state: State, values: Mapping[str, str], results: Results) -> State:
        moves = values["swaps"].split(".")[:_MAX_SWAPS] if values.get("swaps") else []
        return state.having(Game(moves=tuple(moves), **read(Game, values)))

    def subject(self, state: State) -> Hashable:
        return state.of(Game).board
