"""Guides side by side, with error bars."""

from typing import Any

import holoviews as hv
import numpy as np
import pandas as pd
from bokeh.models import PlainText

from explorer.plots import palette
from explorer.plots.charts.distributions import styled
from explorer.plots.legend import STRATEGY_STYLES

_NINETY_FIVE_PERCENT = 1.96


def guide_charts(table: pd.DataFrame) -> tuple[Any, Any]:
    hops = "hops to arrive (dashed: shortest)"
    return (
        _chart(table, "success", "share of searches that arrive", 1),
        _chart(table, "hops", hops, table["shortest"].max()),
    )


def _chart(table: pd.DataFrame, measure: str, label: str, reference: float) -> Any:
    """A column of `compare_guides`, with a row for each guide and a mark for each strategy."""
    guides = list(table.index.unique("guide"))
    layers = [
        hv.VLine(reference).opts(
            color=palette.MUTED, line_dash="dashed", line_width=1.5, backend="bokeh"
        )
    ]
    for shift, (strategy, colour, marker) in zip((0.16, -0.16), STRATEGY_STYLES, strict=True):
        rows = table.xs(strategy, level="strategy")
        value, height = rows[measure].to_numpy(), shift - np.arange(len(guides))
        error = _NINETY_FIVE_PERCENT * rows[f"{measure}_error"].to_numpy()
        bars = hv.Segments(
            (value - error, height, value + error, height), [measure, "guide", "to", "y"]
        )
        marks = hv.Points((value, height), [measure, "guide"])
        layers.append(bars.opts(color=colour, line_width=2.5, backend="bokeh"))
        layers.append(marks.opts(color=colour, marker=marker, size=9, backend="bokeh"))
    values = np.append(table[measure].dropna(), reference)
    room = (
        0.08 * (np.ptp(values) or 0.5)
        + _NINETY_FIVE_PERCENT * table[f"{measure}_error"].fillna(0).max()
    )

    def name_guides(plot: Any, _element: Any) -> None:
        """Bokeh would typeset a plain string that holds "$$"."""
        names = {-row: PlainText(text=str(guide)) for row, guide in enumerate(guides)}
        plot.state.yaxis[0].major_label_overrides = names

    return styled(hv.Overlay(layers), name_guides).opts(
        xlabel=label,
        ylabel="",
        yticks=[-row for row in range(len(guides))],
        xlim=(values.min() - room, values.max() + room),
        ylim=(0.5 - len(guides), 0.5),
    )
