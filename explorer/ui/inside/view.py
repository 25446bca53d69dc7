"""Inside a generation: the population, and one mating move by move."""

from collections.abc import Sequence
from html import escape
from typing import Any

import panel as pn

from explorer.data.shape import edges_of
from explorer.exports.exporters import Exporters, picture_exporters
from explorer.plots import palette
from explorer.plots.charts.population import POPULATION_KEYS, Population
from explorer.plots.legend import Key, Picture
from explorer.plots.trees.edge_figure import EdgeFigure, edge_keys
from explorer.trees.genetic.mating import pair_count
from explorer.ui.controls.curtain import curtained
from explorer.ui.controls.layout import figure_pane, number, on_input, toolbar
from explorer.ui.controls.transport import Transport
from explorer.ui.inside.model import Inside
from explorer.ui.state.readiness import Readiness
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, heading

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


class InsideView(pn.viewable.Viewer):
    """`leading` controls stand first in the toolbar."""

    def __init__(self, inside: Inside, leading: Sequence[Any] = (), **params: Any) -> None:
        super().__init__(**params)
        self._inside = inside
        self._population, self._figures = (
            Population(),
            [EdgeFigure(340, arrows=True) for _ in range(2)],
        )
        self._title, self._story = Markup(), Markup(min_height=74)
        self._captions = [Markup(), Markup()]
        self._mates = [
            pn.Column(caption, figure_pane(figure.plot), sizing_mode="stretch_both", min_width=0)
            for caption, figure in zip(self._captions, self._figures, strict=True)
        ]
        self._generation, self._pair = (
            number("Generation", 1, 100, start=1),
            number("Pair", 1, 75, start=1),
        )
        self._transport = Transport(inside.timeline, "Move", lambda: inside.timeline.seek(0))
        self._toolbar = toolbar(
            *leading, self._generation, self._pair, *self._transport.buttons[:4]
        )
        on_input(self._generation, lambda: inside.generation, lambda _: self._turn(None))
        on_input(self._pair, lambda: inside.pair + 1, lambda pair: self._turn(pair - 1))
        inside.timeline.param.watch(self._show, "shown")
        inside.param.watch(self._show_boxes, "readiness")
        self._show()

    def exporters(self) -> Exporters:
        inside = self._inside
        if not inside.is_ready or inside.traced is None or inside.timeline.shown < 0:
            return {}
        scene = inside.traced.mating.scenes[inside.timeline.shown]
        mates = [
            (letter, f.plot) for letter, f, _ in zip("AB", self._figures, scene.sides, strict=False)
        ]
        return picture_exporters(
            mating=lambda: Picture(f"{scene.title}. {scene.sentence}", mates, _KEYS, 2),
            population=lambda: Picture(
                "Who gets to mate", [("", self._population.plot)], POPULATION_KEYS
            ),
        )

    def _turn(self, pair: int | None) -> None:
        traced = self._inside.traced
        if traced and self._inside.is_ready:
            self._inside.turn_to(traced.dataset, traced.settings, int(self._generation.value), pair)

    def _show_boxes(self, *_: Any) -> None:
        is_stopped = self._inside.readiness is Readiness.STOPPED
        self._generation.visible = self._pair.visible = not is_stopped

    def _show(self, *_: Any) -> None:
        if self._inside.traced is None or self._inside.timeline.shown < 0:
            return
        settings, mating, points = self._inside.traced[1:]
        scene, parents = mating.scenes[self._inside.timeline.shown], mating.parents
        self._generation.param.update(end=settings.generations, value=parents.index + 1)
        self._pair.param.update(end=pair_count(settings), value=mating.pair + 1)
        self._population.show(mating, settings.elite)
        self._title.object = heading(
            f"Parents: generation\N{NO-BREAK SPACE}{parents.index}",
            "",
            "The better a tree, the likelier it is to mate.",
        )
        self._story.object = f'{heading(scene.title)}<p class="route">{escape(scene.sentence)}</p>'
        self._mates[1].visible = len(scene.sides) == 2
        tense = "was " if self._inside.timeline.shown else ""
        for at, (side, rank) in enumerate(zip(scene.sides, mating.ranks, strict=True)):
            score = f"{escape(settings.criterion.name)} {parents.scores[rank]:.4f}"
            self._captions[at].object = f"<b>Mate {'AB'[at]}</b>: {tense}rank {rank + 1}, {score}"
            edges = {"tree": edges_of(side.parent)} | side.marked
            self._figures[at].show(
                parents.best.network,
                points[self._inside.timeline.shown][at],
                edges,
                side.ringed,
                int(side.parent.argmin()),
            )

    def __panel__(self) -> Any:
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
        return pn.Column(
            self._toolbar,
            *curtained(
                self._inside,
                pn.Row(population, mating, sizing_mode="stretch_both"),
                self._transport.scrubber,
            ),
            sizing_mode="stretch_both",
        )
