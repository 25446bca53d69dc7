"""One criterion's trajectory, with its heading."""

import panel as pn

from explorer.plots.charts.trajectory import Trajectory
from explorer.trees.optimum import gap
from explorer.trees.scoring.criteria import (
    LOCAL_FITNESS,
    STRETCH,
    TOPICS,
    TREE_STEP_FITNESS,
    Criterion,
)
from explorer.ui.controls.layout import figure_pane
from explorer.ui.style.text import Markup, heading
from explorer.ui.trees.watching import Evolution

_LEAST_HEIGHT = 170
_MEANING = {
    STRETCH: "How many times longer paths are in the tree.",
    LOCAL_FITNESS: "How often the tree hints at a shortest path.",
    TREE_STEP_FITNESS: "How often the tree's next hop is on a shortest path.",
    TOPICS: "Clicks to a page, and more for unrelated headings.",
}


class Curve:
    def __init__(self, criterion: Criterion) -> None:
        self.criterion, self.label = criterion, criterion.label
        # An axis label would be typeset if it held "$$", and a user names a custom criterion.
        axis = self.label.lower().split()[-1] if criterion in _MEANING else "score"
        self._trajectory = Trajectory(axis, logarithmic=criterion == STRETCH)
        self.plot, self.title = self._trajectory.plot, Markup()
        chart = pn.Column(
            figure_pane(self.plot), sizing_mode="stretch_both", min_height=_LEAST_HEIGHT
        )
        self.parts = self.title, chart

    def show(self, evolution: Evolution) -> None:
        criterion, timeline = self.criterion, evolution.timeline
        is_optimised = criterion == evolution.settings.criterion
        rival = evolution.rival_curve() if is_optimised else []
        baseline = evolution.baseline(criterion)
        optimum = evolution.optimum if is_optimised else None
        span = min(evolution.settings.generations, 100 * (timeline.furthest // 100 + 1))
        self._trajectory.show(
            evolution.curve(criterion),
            timeline.shown,
            max(span, len(rival) - 1, 1),
            baseline and baseline.value,
            optimum,
            rival,
        )
        self.title.object = self.heading(evolution, timeline.shown)

    def heading(self, evolution: Evolution, generation: int) -> str:
        criterion = self.criterion
        now, baseline = evolution.score(criterion, generation), evolution.baseline(criterion)
        optimum = evolution.optimum if criterion == evolution.settings.criterion else None
        sentence = _MEANING.get(criterion, "")
        if now and optimum is not None:
            sentence = f"The optimum is {optimum:,.4f}, a gap of {gap(now.value, optimum):.2%}."
        value = f"{now.value:,.4f}" if now else "…"
        if evolution.is_sampled and criterion in _MEANING:
            value += f" ± {now.error:.4f}" if now else ""
            sentence = "All are estimates from sampled nodes."
        return heading(
            f"{self.label} {value}",
            f"· baseline {baseline.value:,.4f}" if baseline else "",
            f"{sentence} {criterion.better.capitalize()} is better.",
        )
