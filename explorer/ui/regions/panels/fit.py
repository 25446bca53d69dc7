"""Observed against fitted flows, and rival models."""

from typing import Any

import panel as pn

from explorer.plots.charts.fit_charts import decay_chart, models_chart, observed_chart, sample_note
from explorer.plots.legend import MISFIT_KEYS
from explorer.plots.maps.flow_lines import misfit_lines
from explorer.ui.regions.panels.context import Context, chart, column
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, heading


class FitPanel:
    def __init__(self, context: Context) -> None:
        self._context, (self._observed, self._decay, self._models) = (
            context,
            (chart(), chart(), chart()),
        )
        title = heading(
            "Should you believe it?",
            "",
            "Points near the line are well fitted. The map shows the worst misses:",
        )
        self._verdict = Markup(on_click=context.analyses.carry_on)
        self._sample = Markup()
        self._decay_column = column(self._decay)
        self._charts = pn.Row(self._observed, self._decay_column, sizing_mode="stretch_both")
        self.layout = column(
            Markup(title + legend(MISFIT_KEYS)),
            self._charts,
            self._sample,
            self._verdict,
            self._models,
        )
        self._shown: tuple[object, object] = None, None
        self._lines: Any = None

    def show(self) -> None:
        regions, analyses, main = self._context[:3]
        for part in (self._charts, self._sample, self._models):
            part.visible = not regions.timeline.playing
        if regions.timeline.playing:  # charts take too long to draw anew at each step
            self._verdict.object = "The charts appear when the search ends or is paused."
            main.lay_over(None)
            return
        hierarchy, check = regions.shown, analyses.check()
        if hierarchy is not self._shown[0]:
            self._lines = misfit_lines(hierarchy, regions.basemap.points)
            self._observed.object = observed_chart(hierarchy)
            self._sample.object = sample_note(hierarchy)
            self._decay_column.visible = hierarchy.settings.spatial
            self._decay.object = decay_chart(hierarchy) if hierarchy.settings.spatial else None
        if (hierarchy, check) != self._shown:
            self._models.object = check and models_chart(check)
        self._verdict.object = heading("Pairs that the fits never saw") + (
            f"{check.models.idxmin().capitalize()} predicts them best."
            if check
            else analyses.waiting()
        )
        self._shown = hierarchy, check
        main.lay_over(self._lines)
