"""The page on which to beat the algorithm."""

from explorer.app.page import Page
from explorer.state.workspace import Workspace
from explorer.widgets.game import GameView


def build(workspace: Workspace) -> Page:
    game = workspace.game
    view = GameView(game)

    def enter() -> None:
        if game.board is None and not workspace.jobs.is_running(game):
            game.begin()

    return Page(view, enter, offers=view.offers)
