"""Watch the genetic algorithm at work."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import panel as pn

from explorer.exports.exporters import Exporters, run_exporters
from explorer.exports.pictures import run_title
from explorer.plots.legend import Key, trajectory_keys
from explorer.trees.tree import Tree
from explorer.ui.controls.curtain import curtained
from explorer.ui.controls.form import Form
from explorer.ui.controls.layout import (
    after_the_picture,
    bind,
    select,
    side_column,
    toolbar,
    unfold,
)
from explorer.ui.controls.transport import Transport
from explorer.ui.evolve.constraints import ConstraintControls
from explorer.ui.evolve.curve import Curve
from explorer.ui.evolve.film import Columns, Film, Values
from explorer.ui.evolve.menu_editor import MenuEditor
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, counted, heading, provenance
from explorer.ui.trees.preset_select import preset_select
from explorer.ui.trees.presets import PRESETS
from explorer.ui.trees.tree_view import TreeView
from explorer.ui.trees.watching import PINNED, UNLIMITED, Evolution
from explorer.ui.updates import batched

_RIVALS = {
    "Nothing": "",
    **{name: name for name in PRESETS},
    "These settings": PINNED,
    "Without limits": UNLIMITED,
}
_ANY_START = "This is where the search begins."
_STARTS = {
    "depth-first": "A depth-first tree is nearly one long path.",
    "random": "A random tree straggles in all directions.",
}


class EvolveView(pn.viewable.Viewer):
    """The best tree and the curves of a run. `leading` controls stand first in the toolbar."""

    def __init__(
        self, evolution: Evolution, jobs: Jobs, leading: Sequence[Any] = (), **params: Any
    ) -> None:
        super().__init__(**params)
        self._evolution = evolution
        form = Form(lambda: evolution.settings, lambda new: evolution.restart(settings=new), jobs)
        evolution.param.watch(form.show, "settings")
        race = select("Race against", _RIVALS, 165)
        bind(race, evolution, "rival", evolution.race)
        self._details = toolbar(*form.shown("folded"), race)
        self._transport = Transport(evolution.timeline, "Generation", evolution.restart)
        self._tree, self._film = TreeView(jobs), Film()
        self.looks = self._tree.looks
        self._transport.scrubber.append(self._film)
        self._curves: list[Curve] = []
        # Panel would replace a `min_height` of 0 with the sum of the curves' heights.
        self._curve_column = pn.Column(
            sizing_mode="stretch_both", styles={"overflow": "hidden auto", "min-height": "0"}
        )
        self._provenance, self._legend = Markup(), Markup()
        self._constraints = ConstraintControls(evolution, jobs).bar
        self._editor = MenuEditor(evolution, jobs, self._tree.figure)
        evolution.param.watch(self._turn, "shows_outline")
        self._toolbar = toolbar(
            *leading,
            preset_select(evolution, jobs),
            *form.shown("always"),
            *self._transport.buttons,
            unfold("Parameters", self._details),
            unfold("Menu", self._constraints),
        )
        evolution.timeline.param.watch(self._show_frame, "shown")
        evolution.timeline.param.watch(self._show_title, "last")
        evolution.timeline.param.watch(lambda _: self._film.stop(), "playing")
        evolution.param.watch(self._show_curves, "scored")
        self._has_curves = False
        self._show_frame()
        self._turn()
        pn.state.onload(self._add_curves)  # so that the tree is drawn sooner

    def _turn(self, *_: Any) -> None:
        self._curve_column.visible = self._legend.visible = not self._evolution.shows_outline
        self._editor.refresh()

    def _add_curves(self) -> None:
        self._has_curves = True
        with batched(freeze=True):
            self._show_curves()

    def exporters(self) -> Exporters:
        evolution, run = self._evolution, self._evolution.run
        if run is None:
            return {}
        of_tree = self._tree.exporters(f"{run_title(run)}, generation {evolution.timeline.shown}")
        return of_tree | run_exporters(run, evolution.rival_curve(), evolution.rival_label)

    def _keys(self) -> list[Key]:
        evolution, rival = self._evolution, ""
        if scores := evolution.rival_curve():
            best = scores[evolution.settings.criterion.ranking(np.array(scores))[0]]
            about = "about " if evolution.is_sampled else ""
            rival = f"{evolution.rival_label}, best {about}{best:,.4f}"
        return trajectory_keys(evolution.optimum is not None, rival)

    def _show_frame(self, *_: Any) -> None:
        evolution, timeline = self._evolution, self._evolution.timeline
        drawing, dataset = evolution.drawing, evolution.dataset
        if timeline.shown < 0 or drawing is None or dataset is None:
            return
        if drawing is not self._tree.figure.drawing:
            self._tree.display(drawing)
            network = drawing.tree.network
            counts = f"{network.node_count:,} nodes, {counted(network.edge_count, 'edge')}"
            if unreached := network.constraints.unreached:
                counts += f"; {len(unreached):,} more not reached from the root"
            if limits := evolution.settings.constraints_text:
                counts += f"; {limits}"
            notes = [*network.notes, *dataset.notes]
            label = self._evolution.belongings.label_of(dataset)
            self._provenance.object = provenance(label, dataset, counts, notes)
        self._show_title()
        self._editor.refresh()
        self._show_curves()
        self._show_film()

    def _show_title(self, *_: Any) -> None:
        if self._evolution.timeline.shown >= 0:
            self._tree.title.object = self._heading(self._evolution.timeline.shown)

    def _show_film(self) -> None:
        evolution, timeline = self._evolution, self._evolution.timeline
        if not (evolution.passed and timeline.playing):
            self._film.stop()
            return
        columns: dict[Tree, Columns] = {}
        frames = []
        for at, drawing in evolution.passed.items():
            if drawing.tree not in columns:
                is_on_show = drawing is evolution.drawing
                columns[drawing.tree] = {} if is_on_show else self._tree.figure.columns_for(drawing)
            values: Values = {
                (self._tree.title, "object"): self._heading(at),
                (self._transport.slider, "value"): at,
                **{(one.title, "object"): one.heading(evolution, at) for one in self._curves},
            }
            frames.append((columns[drawing.tree], values))
        self._film.play(frames, 1 / timeline.speed)

    def _heading(self, generation: int) -> str:
        ending = self._ending() if generation == self._evolution.timeline.last else ""
        return heading(f"Best tree of generation {generation}", ending, self._reading())

    def _ending(self) -> str:
        timeline, settings = self._evolution.timeline, self._evolution.settings
        if timeline.last == settings.generations:
            return "· the last"
        if timeline.last == 0:
            return "· the last, since no tree is better"
        return f"· the last, after {settings.patience} without gain"

    def _reading(self) -> str:
        if self._evolution.timeline.last == 0:
            return "There is nothing to search for."
        if self._evolution.timeline.shown == 0:
            start = self._evolution.settings.start
            looks = _STARTS.get(start, _ANY_START) if isinstance(start, str) else _ANY_START
            return f"{looks} Press Play, and watch it improve."
        return "Look for short branches around a few hubs: they make a tree quick to navigate."

    def _show_curves(self, *_: Any) -> None:
        evolution, criteria = self._evolution, self._evolution.criteria
        if evolution.timeline.shown < 0 or not self._has_curves:
            return
        self._legend.object = legend(self._keys())
        if tuple(curve.criterion for curve in self._curves) != criteria:
            self._curves = [Curve(criterion) for criterion in criteria]
            self._curve_column.objects = [part for curve in self._curves for part in curve.parts]
        for curve in self._curves:
            curve.show(self._evolution)

    def __panel__(self) -> Any:
        curves = side_column(self._curve_column, self._legend, self._editor)
        return pn.Column(
            after_the_picture(self._toolbar),
            self._details,
            self._constraints,
            *curtained(
                self._evolution,
                pn.Row(self._tree, curves, sizing_mode="stretch_both", margin=(4, 0, 0, 0)),
                self._transport.scrubber,
                self._provenance,
            ),
            sizing_mode="stretch_both",
        )
