"""Watch the genetic algorithm at work."""

from collections.abc import Sequence
from typing import Any

import panel as pn

from explorer.plots.trajectory import Trajectory
from explorer.state.evolution import Evolution
from explorer.state.jobs import Jobs
from explorer.trees.criteria import LOCAL_FITNESS, STRETCH, TREE_STEP_FITNESS, Criterion
from explorer.widgets.controls import toolbar, unfold
from explorer.widgets.evolve_settings import EvolveSettings, criterion_label
from explorer.widgets.legends import trajectory_legend
from explorer.widgets.text import Markup, heading, provenance
from explorer.widgets.transport import Transport
from explorer.widgets.tree_view import TreeView

_MEANING = {
    STRETCH: "How many times longer paths are in the tree.",
    LOCAL_FITNESS: "How often the tree hints at a shortest path.",
    TREE_STEP_FITNESS: "How often the tree's next hop is on a shortest path.",
}


class _Curve:
    """A trajectory with its heading."""

    def __init__(self, criterion: Criterion) -> None:
        self.criterion, self.label = criterion, criterion_label(criterion)
        # An axis label would be typeset if it held "$$", and a user names a custom criterion.
        axis = self.label.lower() if criterion in _MEANING else "score"
        self.trajectory = Trajectory(axis, logarithmic=criterion == STRETCH)
        self.title = Markup()
        plot = pn.pane.Bokeh(self.trajectory.plot, sizing_mode="stretch_both", margin=0)
        self.panel = pn.Column(self.title, plot, sizing_mode="stretch_both", min_height=130)

    def show(self, evolution: Evolution) -> None:
        criterion, timeline = self.criterion, evolution.timeline
        scores, baseline = evolution.curve(criterion), evolution.baseline(criterion)
        span = max(min(evolution.settings.generations, 100 * (timeline.furthest // 100 + 1)), 1)
        self.trajectory.show(scores, timeline.shown, span, baseline)
        now = f"{scores[timeline.shown][0]:,.4f}" if timeline.shown in scores else "…"
        self.title.object = heading(
            f"{self.label} {now}",
            "" if baseline is None else f"· baseline {baseline:,.4f}",
            f"{_MEANING.get(criterion, '')} {criterion.better.capitalize()} is better.",
        )


class EvolveView(pn.viewable.Viewer):
    """The best tree and the curves of a run. `leading` controls stand first in the toolbar."""

    def __init__(
        self, evolution: Evolution, jobs: Jobs, leading: Sequence[Any] = (), **params: Any
    ) -> None:
        super().__init__(**params)
        self._evolution = evolution
        self._settings = EvolveSettings(evolution, jobs)
        self._transport = Transport(evolution.timeline, "Generation", evolution.restart)
        self._tree = TreeView(jobs)
        self._curves: list[_Curve] = []
        self._curve_column = pn.Column(sizing_mode="stretch_both")
        self._provenance = Markup()
        self._toolbar = toolbar(
            *leading,
            *self._settings.choices,
            *self._transport.buttons,
            unfold("Parameters", self._settings.details),
        )
        evolution.timeline.param.watch(self._show_frame, "shown")
        evolution.param.watch(self._show_curves, "scored")
        self._show_frame()

    def _show_frame(self, *_: Any) -> None:
        evolution, timeline = self._evolution, self._evolution.timeline
        if timeline.shown < 0:
            return
        drawing = evolution.drawing
        if drawing is not self._tree.figure.drawing:
            self._tree.show(drawing)
            network = drawing.tree.network
            counts = f"{network.node_count:,} nodes, {network.edge_count:,} edges"
            notes = [*network.notes, *evolution.dataset.notes]
            self._provenance.object = provenance(evolution.dataset, counts, notes)
        self._tree.title.object = heading(
            f"Best tree of generation {timeline.shown}", self._ending(), self._reading()
        )
        self._show_curves()

    def _ending(self) -> str:
        timeline, settings = self._evolution.timeline, self._evolution.settings
        if not timeline.at_end:
            return ""
        if timeline.last == settings.generations:
            return "· the last"
        return f"· the last, after {settings.patience} without gain"

    def _reading(self) -> str:
        if self._evolution.timeline.shown == 0:
            return "A depth-first tree is nearly one long path. Press Play, and watch it grow hubs."
        return "Short branches around a few dark hubs make a tree quick to navigate."

    def _show_curves(self, *_: Any) -> None:
        criteria = self._evolution.criteria
        if tuple(curve.criterion for curve in self._curves) != criteria:
            self._curves = [_Curve(criterion) for criterion in criteria]
            self._curve_column.objects = [curve.panel for curve in self._curves]
        for curve in self._curves:
            curve.show(self._evolution)

    def __panel__(self) -> Any:
        curves = pn.Column(
            self._curve_column,
            Markup(trajectory_legend()),
            sizing_mode="stretch_both",
            styles={"flex": "0 0 41%"},
            min_width=0,
        )
        return pn.Column(
            self._toolbar,
            self._settings.details,
            pn.Row(self._tree, curves, sizing_mode="stretch_both", margin=(4, 0, 0, 0)),
            self._transport.scrubber,
            self._provenance,
            sizing_mode="stretch_both",
        )
