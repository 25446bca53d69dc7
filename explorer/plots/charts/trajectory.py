"""A score against the generations, growing as a run goes."""

from collections.abc import Mapping, Sequence

import numpy as np
from bokeh.models import BasicTicker, ColumnDataSource, HoverTool, Range1d
from bokeh.models.annotations import Span
from bokeh.plotting import figure

from explorer.data.arrays import Floats
from explorer.plots import palette
from explorer.plots.style import (
    axis_label,
    drop_unused_glyphs,
    padded_limits,
    plain_log_ticks,
    style_chart,
)

_COLUMNS = ("generation", "best", "mean", "worst")


class Trajectory:
    """The best tree's score, the population's mean and spread where known, and the baseline."""

    def __init__(self, label: str, logarithmic: bool) -> None:
        self._logarithmic = logarithmic
        self._shown: object = None
        self.source = ColumnDataSource({column: [] for column in _COLUMNS})
        self.plot = plot = figure(
            x_range=Range1d(start=0, end=1),
            y_range=Range1d(start=1, end=2) if logarithmic else Range1d(start=0, end=1),
            y_axis_type="log" if logarithmic else "linear",
            x_axis_label="generation",
            y_axis_label=axis_label(label, logarithmic),
            tools="",
            sizing_mode="stretch_both",
            min_border_left=62,
            min_border_right=16,
        )
        style_chart(plot)
        plot.xaxis.ticker = BasicTicker(min_interval=1)
        plot.varea(
            "generation", "best", "worst", source=self.source, color=palette.SPREAD, alpha=0.25
        )
        plot.line("generation", "mean", source=self.source, color=palette.SPREAD, line_width=2)
        best = plot.line("generation", "best", source=self.source, color=palette.BEST, line_width=3)
        self._now = ColumnDataSource({"x": [], "y": []})
        plot.scatter("x", "y", source=self._now, size=11, color=palette.BEST, line_color="white")
        self._baseline = Span(
            dimension="width", line_color=palette.BASELINE, line_width=2.5, line_dash="dashed"
        )
        self._optimum = Span(
            dimension="width", line_color=palette.OPTIMUM, line_width=2.5, line_dash="dotted"
        )
        plot.center += [self._baseline, self._optimum]
        self._rival = ColumnDataSource({"generation": [], "rival": []})
        plot.line(
            "generation",
            "rival",
            source=self._rival,
            color=palette.RIVAL,
            line_width=3,
            line_dash="dashdot",
        )
        # A rival that ends at its start has no line.
        self._rival_end = ColumnDataSource({"x": [], "y": []})
        plot.scatter("x", "y", source=self._rival_end, size=9, color=palette.RIVAL, marker="square")
        tips = [("generation", "@generation"), ("best tree", "@best{0.0000}")]
        plot.add_tools(HoverTool(renderers=[best], tooltips=tips, mode="vline"))
        drop_unused_glyphs(plot)

    def show(
        self,
        scores: Mapping[int, Sequence[float] | Floats],
        now: int,
        span: int,
        baseline: float | None,
        optimum: float | None,
        rival: Sequence[float],
    ) -> None:
        """Draw (best, mean, worst) by generation, with a dot at `now`, on an axis up to `span`."""
        table = np.array(list(scores.values()), float).reshape(-1, 3)
        shown = list(scores), table.tobytes(), now, span, baseline, optimum, list(rival)
        if shown == self._shown:  # sending the same data would make the browser repaint
            return
        self._shown = shown
        self.source.data = dict(zip(_COLUMNS, (np.array(list(scores)), *table.T), strict=True))
        self._now.data = {"x": [now], "y": [scores[now][0] if now in scores else np.nan]}
        for line, height in ((self._baseline, baseline), (self._optimum, optimum)):
            line.update(location=height, visible=height is not None)
        if list(rival) != self._rival.data["rival"]:
            self._rival.data = {"generation": list(range(len(rival))), "rival": list(rival)}
            self._rival_end.data = {"x": [len(rival) - 1] if rival else [], "y": list(rival[-1:])}
        self.plot.x_range.update(start=-0.015 * span, end=1.015 * span)
        values = np.append(table, [*rival, *(v for v in (baseline, optimum) if v is not None)])
        if not values.size:
            return
        low, high = padded_limits(float(values.min()), float(values.max()), self._logarithmic)
        if self._logarithmic:
            plain_log_ticks(self.plot.yaxis[0], low, high)
        self.plot.y_range.update(start=low, end=high)
