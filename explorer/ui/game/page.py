"""The page Beat it, within the app."""

from collections.abc import Mapping
from typing import Any

from explorer.errors import require_choice
from explorer.ui.game.model import BOARDS, Game
from explorer.ui.state.address import whole_number
from explorer.ui.state.page import Opener, Page, PageView, Watched
from explorer.ui.state.tab import Visit

_MAX_SWAPS = 500


class GamePage(Page):
    name, title = "game", "Beat it"
    shares_the_run = False

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.model = Game(visit.jobs)

    def build(self) -> PageView:
        from explorer.ui.game.view import GameView

        return GameView(self.model)

    def enter(self) -> None:
        if self.model.board is None and not self.visit.jobs.is_running(self.model):
            self.model.begin()

    def address(self) -> dict[str, Any]:
        values = {"board": self.model.source, "first": self.model.seed}
        if moves := self.model.moves:
            values["swaps"] = ".".join(moves)
        return values

    def watched(self) -> Watched:
        return [(self.model, ["trees"])]

    def opener(self, values: Mapping[str, str]) -> Opener:
        board = require_choice("board", values.get("board", "florentine"), BOARDS.values())
        seed = whole_number(values, "first", 0, 0, 2**53)
        moves = values["swaps"].split(".")[:_MAX_SWAPS] if values.get("swaps") else []
        return lambda _: self.model.begin(board, seed, moves)
