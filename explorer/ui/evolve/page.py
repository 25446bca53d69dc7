"""The page Evolve, within the app."""

from explorer.ui.controls.layout import data_select
from explorer.ui.state.page import Page, PageView, Watched
from explorer.ui.state.tab import Visit


class EvolvePage(Page):
    name, title = "evolve", "Evolve"

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.timeline = visit.evolution.timeline

    def build(self) -> PageView:
        from explorer.ui.evolve.view import EvolveView

        visit = self.visit
        return EvolveView(visit.evolution, visit.jobs, [data_select("Network", self.choice)])

    def watched(self) -> Watched:
        return [(self.visit.evolution, ["shows_outline"])]

    def enter(self) -> None:
        self.visit.on_show = lambda: self.visit.evolution.run
        self.choice.load()

    def leave(self) -> None:
        self.visit.evolution.set_aside()
        self.visit.note_on_show()
