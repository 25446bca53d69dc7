"""Several named curves, or a cloud of points, as figures that do not update."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from bokeh.models import Range1d
from bokeh.plotting import figure

from explorer.plots import palette
from explorer.plots.legend import BASELINE_KEY, Key
from explorer.plots.style import axis_label, padded_limits, plain_log_ticks, style_chart

_STYLES = (
    (palette.BEST, ()),
    (palette.NAVIGATION_HUB, (9, 5)),
    (palette.OPTIMUM, ()),
    (palette.RIVAL, ()),
    (palette.SPREAD, (8, 3)),
    (palette.INK, (2, 3)),
    (palette.NETWORK, (8, 3)),
    (palette.SELECTED, (2, 3)),
)
MOST_CURVES = len(_STYLES)


def curves_chart(
    curves: Mapping[str, tuple[Any, Any]], x: str, y: str, log: str = ""
) -> tuple[Any, list[Key]]:
    """A figure and its legend. `log` names the logarithmic axis, "x" or "y"."""
    points = np.hstack([np.array(curve, float) for curve in curves.values()])
    plot = _axes(points, x, y, log)
    keys, styles = [], cycle(_STYLES)
    for name, (xs, ys) in curves.items():
        if name == "baseline":
            key = BASELINE_KEY
        else:
            colour, dashes = next(styles)
            key = Key("line", colour, name, dashes=dashes)
        plot.line(
            np.array(xs),
            np.array(ys),
            color=key.colour,
            line_width=key.width,
            line_dash=list(key.dashes),
        )
        if len(xs) == 1:  # a line would not show
            plot.scatter(np.array(xs), np.array(ys), size=9, fill_color=key.colour, line_color=None)
        keys.append(key)
    return plot, keys


def scatter_chart(xs: Any, ys: Any, x: str, y: str, log: str = "") -> Any:
    plot = _axes(np.array([xs, ys]), x, y, log)
    plot.scatter(
        np.array(xs),
        np.array(ys),
        size=4,
        fill_color=palette.BEST,
        fill_alpha=0.35,
        line_color=None,
    )
    return plot


def _axes(points: Any, x: str, y: str, log: str) -> Any:
    options: dict[str, Any] = {}
    ends = {}
    for name, label, values in zip("xy", (x, y), points, strict=True):
        ends[name] = padded_limits(values.min(), values.max(), name == log)
        options |= {
            f"{name}_range": Range1d(start=ends[name][0], end=ends[name][1]),
            f"{name}_axis_type": "log" if name == log else "linear",
            f"{name}_axis_label": axis_label(label, name == log),
        }
    plot = figure(tools="", sizing_mode="stretch_both", min_border_right=16, **options)
    style_chart(plot)
    if log:
        plain_log_ticks(getattr(plot, f"{log}axis")[0], *ends[log])
    return plot
