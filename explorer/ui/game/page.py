"""The page on which to beat the algorithm."""

from explorer.ui.common.page import Page
from explorer.ui.game.view import GameView
from explorer.ui.shell.workspace import Workspace


def build(workspace: Workspace) -> Page:
    game = workspace.game
    view = GameView(game)

    def enter() -> None:
        if game.board is None and not workspace.jobs.is_running(game):
            game.begin()

    return Page(view, enter, offers=view.offers)
