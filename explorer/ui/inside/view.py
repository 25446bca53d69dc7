"""Inside a generation: the population, and one mating move by move."""

from functools import partial
from html import escape

import panel as pn

from explorer.data.shape import edges_of
from explorer.exports.exporters import Exporters, picture_exporters
from explorer.plots import palette
from explorer.plots.charts.population import POPULATION_KEYS, Population
from explorer.plots.legend import Key, Picture
from explorer.plots.trees.edge_figure import EdgeFigure, edge_keys
from explorer.trees.genetic.mating import pair_count
from explorer.trees.settings import Settings
from explorer.ui.controls.entry_box import count_box
from explorer.ui.controls.layout import figure_pane, toolbar
from explorer.ui.controls.transport import Transport
from explorer.ui.controls.view import View
from explorer.ui.inside.page import InsideScene, followed, with_children, with_pair
from explorer.ui.inside.work import Traced
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, heading
from explorer.ui.trees.run_controls import PresetSelect, network_select
from explorer.ui.trees.watched import Watched
from explorer.ui.updates import update, when_changed

_KEYS = (
    *edge_keys(
        tree="points at the parent",
        path="on offer",
        new="taken in",
        old="given up",
        cycle="a cycle",
        mutation="mutated",
    ),
    Key("square", palette.DEGREE_HUB, "root"),
)


class InsideView(View[InsideScene]):
    def __init__(self, tab: Tab, in_app: bool = True) -> None:
        super().__init__(tab, in_app)
        self._data, self._preset = network_select(self), PresetSelect(self)
        self._preset.visible = in_app
        self._generation = count_box("Generation", 100, self.does(with_children), start=1)
        self._pair = count_box("Pair", 75, self.does(with_pair), start=1)
        self._transport = Transport(tab, "Move", partial(tab.seek, 0))
        self._population = Population()
        self._figures = [EdgeFigure(340, arrows=True) for _ in range(2)]
        self._title, self._story = Markup(), Markup(min_height=74)
        self._captions = [Markup(), Markup()]
        self._mates = [
            pn.Column(caption, figure_pane(figure.plot), sizing_mode="stretch_both", min_width=0)
            for caption, figure in zip(self._captions, self._figures, strict=True)
        ]
        population = pn.Column(
            self._title, figure_pane(self._population.plot), Markup(legend(POPULATION_KEYS)),
            sizing_mode="stretch_both", styles={"flex": "0 0 24%"}, min_width=0,
        )  # fmt: skip
        mating = pn.Column(
            self._story,
            pn.Row(*self._mates, sizing_mode="stretch_both"),
            Markup(legend(_KEYS)),
            sizing_mode="stretch_both",
            min_width=0,
        )
        boxes = self._data, self._preset, self._generation, self._pair
        self.layout = self.page_of(
            [toolbar(*boxes, *self._transport.buttons[:4])],
            pn.Row(population, mating, sizing_mode="stretch_both"),
            self._transport.scrubber,
        )

    def show_controls(self, state: State) -> None:
        watched, own, scene = state.of(Watched), followed(state), self.tab.scene
        self._data.show_data(watched.data)
        self._preset.show_run(watched)
        update(self._generation, end=max(watched.settings.generations, 1), value=own.children)
        pair = scene.pair if scene else own.pair or None
        update(self._pair, end=pair_count(watched.settings), value=pair)
        self._transport.show()

    def show_scene(self, state: State, scene: InsideScene) -> None:
        self._draw(scene.traced, state.of(Watched).settings, scene.move)

    def exporters_of(self, state: State, scene: InsideScene) -> Exporters:
        move = scene.traced.mating.scenes[scene.move]
        mates = [(letter, own.plot) for letter, own in zip("AB", self._figures, strict=True)]
        title, panels = f"{move.title}. {move.sentence}", mates[: len(move.sides)]
        return picture_exporters(
            mating=lambda: Picture(title, panels, _KEYS, 2),
            population=lambda: Picture(
                "Who gets to mate", [("", self._population.plot)], POPULATION_KEYS
            ),
        )

    @when_changed
    def _draw(self, traced: Traced, settings: Settings, number: int) -> None:
        mating, points = traced
        move, parents = mating.scenes[number], mating.parents
        self._population.show(mating, settings.elite)
        self._title.object = heading(
            f"Parents: generation\N{NO-BREAK SPACE}{parents.index}",
            "",
            "The better a tree, the likelier it is to mate.",
        )
        self._story.object = f'{heading(move.title)}<p class="route">{escape(move.sentence)}</p>'
        self._mates[1].visible = len(move.sides) == 2
        tense = "was " if number else ""
        for at, (side, rank) in enumerate(zip(move.sides, mating.ranks, strict=True)):
            score = f"{escape(settings.criterion.name)} {parents.scores[rank]:.4f}"
            self._captions[at].object = f"<b>Mate {'AB'[at]}</b>: {tense}rank {rank + 1}, {score}"
            edges, root = {"tree": edges_of(side.parent)} | side.marked, int(side.parent.argmin())
            self._figures[at].show(
                parents.best.network, points[number][at], edges, side.ringed, root
            )
