"""Flows and misfits as lines on a map."""

from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.backdrop import add_backdrop
from explorer.regions.hierarchy import Hierarchy

MOST_LINES = 3_000
_LARGEST_MISFITS = 12
Lines = dict[str, Any]


def add_lines(plot: Any) -> tuple[Any, Any]:
    """Add empty layers for lines and for an image of lines, and return their sources."""
    source = ColumnDataSource(no_lines())
    lines = plot.segment(
        "x0", "y0", "x1", "y1", source=source, line_width="width", color="colour",
        alpha="alpha", line_cap="round"
    )  # fmt: skip
    plot.add_tools(
        HoverTool(
            renderers=[lines], tooltips="@words", limit=1, line_policy="interp", visible=False
        )
    )
    return source, add_backdrop(plot, "annotation")


def no_lines() -> Lines:
    return {key: [] for key in ("x0", "y0", "x1", "y1", "width", "alpha", "colour", "words")}


def flow_lines(hierarchy: Hierarchy, points: Array) -> Lines:
    """One line a linked pair, as wide and as dark as its flow in both directions."""
    pairs, sums = hierarchy.dataset.flows.pair_sums
    share, names = sums / sums.max(), hierarchy.dataset.names
    words = [
        f"{names[a]} and {names[b]}: {flow:,.6g}" for (a, b), flow in zip(pairs, sums, strict=True)
    ]
    return _lines(
        points, pairs, 0.4 + 7 * share, 0.04 + 0.7 * share**0.7, [palette.MUTED] * len(sums), words
    )


def misfit_lines(hierarchy: Hierarchy, points: Array) -> Lines:
    """The flows that the fit misses by the most, in Pearson residuals."""
    flows, fitted, names = hierarchy.dataset.flows, hierarchy.fitted(), hierarchy.dataset.names
    observed = flows.observed()
    residual = flows.known() * (observed - fitted) / np.sqrt(np.where(fitted > 0, fitted, np.inf))
    size = np.abs(residual if flows.directed else np.triu(residual)).ravel()
    worst = np.argpartition(-size, min(_LARGEST_MISFITS, len(size) - 1))[:_LARGEST_MISFITS]
    worst = worst[size[worst] > 0]
    pairs = np.column_stack(np.divmod(worst, len(names)))
    colours = [palette.RATIO[-1 if residual[a, b] > 0 else 0] for a, b in pairs]
    words = [
        f"{names[a]} to {names[b]}: {observed[a, b]:,.6g} seen, {fitted[a, b]:,.0f} fitted"
        for a, b in pairs
    ]
    return _lines(
        points,
        pairs,
        2 + 5 * size[worst] / max(size.max(), 1e-300),
        np.full(len(pairs), 0.9),
        colours,
        words,
    )


def _lines(points: Array, pairs: Array, *columns: Any) -> Lines:
    return dict(zip(no_lines(), (*points[pairs].reshape(-1, 4).T, *columns), strict=True))
