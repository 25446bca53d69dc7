"""Box plots that fill in as runs finish."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource, FactorRange, HoverTool, Range1d
from bokeh.models.annotations import Span
from bokeh.plotting import figure

from explorer.plots import palette
from explorer.plots.legend import BASELINE_KEY, Key
from explorer.plots.style import axis_label, padded_limits, plain_log_ticks, style_chart

BOX_KEYS = (
    Key("circle", palette.BEST, "one run"),
    Key("band", palette.SPREAD, "the middle half"),
    Key("line", palette.INK, "median"),
)
_MOST_DOTS = 300  # in a box
_BOX_COLUMNS = ("at", "before", "after", "least", "low", "median", "high", "most", "runs")


def box_keys(baseline: float | None) -> list[Key]:
    return list(BOX_KEYS) if baseline is None else [*BOX_KEYS, BASELINE_KEY]


class Boxes:
    """One row for each setting, so that long names can be read. Whiskers span all runs."""

    def __init__(
        self, settings: Sequence[str], varied: str, measure: str, logarithmic: bool = False
    ) -> None:
        self._logarithmic = logarithmic
        self.plot = plot = figure(
            x_range=Range1d(start=1, end=2),
            y_range=FactorRange(factors=list(settings)[::-1]),
            x_axis_type="log" if logarithmic else "linear",
            x_axis_label=axis_label(measure.replace("_", " "), logarithmic),
            y_axis_label=varied,
            tools="",
            sizing_mode="stretch_both",
            min_border_right=20,
        )
        style_chart(plot)
        plot.ygrid.visible = False
        self._boxes = source = ColumnDataSource({column: [] for column in _BOX_COLUMNS})
        self._dots = ColumnDataSource({"value": [], "at": []})
        plot.segment("least", "at", "most", "at", source=source, color=palette.EDGE, line_width=1.5)
        boxes = plot.quad(
            "low", "high", "after", "before", source=source, fill_color=palette.SPREAD,
            fill_alpha=0.35, line_color=palette.BEST,
        )  # fmt: skip
        plot.scatter(
            "value",
            "at",
            source=self._dots,
            size=5,
            fill_color=palette.BEST,
            fill_alpha=0.6,
            line_color=None,
        )
        plot.segment(
            "median", "before", "median", "after", source=source, color=palette.INK, line_width=3
        )
        self._baseline = Span(
            dimension="height",
            line_color=palette.BASELINE,
            line_width=2.5,
            line_dash="dashed",
            visible=False,
        )
        plot.add_layout(self._baseline)
        plot.add_tools(
            HoverTool(renderers=[boxes], tooltips=[("median", "@median"), ("runs", "@runs")])
        )

    def show(self, values: Mapping[str, Sequence[float]], baseline: float | None = None) -> None:
        half = min(0.34, 0.1 * len(values))
        rows: list[Any] = []
        dots: list[Any] = []
        for number, found in enumerate(values.values()):
            at = len(values) - number - 0.5
            if found:
                rows.append(
                    [at, at - half, at + half, *np.percentile(found, range(0, 101, 25)), len(found)]
                )
                # The golden ratio spreads the dots evenly, and adding one moves no other.
                dots += [
                    (v, at + 1.4 * half * ((0.5 + 0.618 * run) % 1 - 0.5))
                    for run, v in enumerate(found[:_MOST_DOTS])
                ]
        table = np.reshape(rows, (-1, len(_BOX_COLUMNS)))
        self._boxes.data = dict(zip(_BOX_COLUMNS, table.T.copy(), strict=True))
        self._dots.data = dict(
            zip(("value", "at"), np.reshape(dots, (-1, 2)).T.copy(), strict=True)
        )
        self._baseline.update(location=baseline, visible=baseline is not None)
        if rows:
            ends = np.append(table[:, 3:8], [baseline] if baseline is not None else [])
            low, high = padded_limits(float(ends.min()), float(ends.max()), self._logarithmic)
            self.plot.x_range.update(start=low, end=high)
            if self._logarithmic:
                plain_log_ticks(self.plot.xaxis[0], low, high)
