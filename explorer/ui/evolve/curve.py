"""One criterion's trajectory, with its heading."""

import panel as pn

from explorer.plots.charts.trajectory import Trajectory
from explorer.trees.optimum import gap
from explorer.trees.scoring.criteria import (
    COST,
    LOCAL_FITNESS,
    STRETCH,
    TOPICS,
    TREE_STEP_FITNESS,
    Criterion,
)
from explorer.ui.controls.layout import figure_pane
from explorer.ui.evolve.scene import EvolveScene
from explorer.ui.style.text import Markup, heading
from explorer.ui.updates import update

_LEAST_HEIGHT = 170
_MEANING = {
    STRETCH: "How many times longer paths are in the tree.",
    COST: "All travel in the tree, over that in the network.",
    LOCAL_FITNESS: "How often the tree hints at a shortest path.",
    TREE_STEP_FITNESS: "How often the tree's next hop is on a shortest path.",
    TOPICS: "Clicks to a page, and more for unrelated headings.",
}


class Curve:
    def __init__(self, criterion: Criterion) -> None:
        self.criterion, self.label = criterion, criterion.label
        # An axis label would be typeset if it held "$$", and a user names a custom criterion.
        axis = self.label.lower().split()[-1] if criterion in _MEANING else "score"
        self._trajectory = Trajectory(axis, logarithmic=criterion in (STRETCH, COST))
        self.plot, self.title = self._trajectory.plot, Markup()
        chart = pn.Column(
            figure_pane(self.plot), sizing_mode="stretch_both", min_height=_LEAST_HEIGHT
        )
        self.parts = self.title, chart

    def show(self, scene: EvolveScene) -> None:
        criterion, optimum = self.criterion, self._optimum(scene)
        is_optimised = criterion == scene.settings.criterion
        rival = scene.rival.curve if scene.rival and is_optimised else []
        baseline = scene.scores.of_baseline.get(criterion)
        span = min(scene.settings.generations, 100 * (scene.reached // 100 + 1))
        self._trajectory.show(
            scene.curve(criterion),
            scene.generation,
            max(span, len(rival) - 1, 1),
            baseline and baseline.value,
            optimum,
            rival,
        )
        update(self.title, object=self.heading(scene, scene.generation))

    def heading(self, scene: EvolveScene, generation: int) -> str:
        criterion, optimum = self.criterion, self._optimum(scene)
        now, baseline = scene.score(criterion, generation), scene.scores.of_baseline.get(criterion)
        sentence = _MEANING.get(criterion, "")
        if now and optimum is not None:
            sentence = f"The optimum is {optimum:,.4f}, a gap of {gap(now.value, optimum):.2%}."
        value = f"{now.value:,.4f}" if now else "…"
        if scene.run.network.is_estimated and criterion in _MEANING:
            value += f" ± {now.error:.4f}" if now else ""
            sentence = "All are estimates from sampled nodes."
        detail = f"· baseline {baseline.value:,.4f}" if baseline else ""
        sentence += f" {criterion.better.capitalize()} is better."
        return f'<div class="curve">{heading(f"{self.label} {value}", detail, sentence)}</div>'

    def _optimum(self, scene: EvolveScene) -> float | None:
        return scene.scores.optimum if self.criterion == scene.settings.criterion else None
