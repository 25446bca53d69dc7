"""Flows and misfits as lines on a map."""

from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool
from scipy import sparse

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.backdrop import add_backdrop
from explorer.regions.hierarchy import Hierarchy

MOST_LINES = 3_000
_LARGEST_MISFITS, _BUSIEST = 12, 500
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
    """One line for each linked pair, as wide and as dark as its flow in both directions."""
    pairs, sums = hierarchy.dataset.flows.pair_sums
    share, names = sums / sums.max(), hierarchy.dataset.names
    words = [
        f"{names[a]} and {names[b]}: {flow:,.6g}" for (a, b), flow in zip(pairs, sums, strict=True)
    ]
    return _lines(
        points, pairs, 0.4 + 7 * share, 0.04 + 0.7 * share**0.7, [palette.MUTED] * len(sums), words
    )


def misfit_lines(hierarchy: Hierarchy, points: Array) -> Lines:
    """The flows that the fit misses by the most, in Pearson residuals.

    Pairs without flow are looked at only among the busiest places.
    """
    flows, names = hierarchy.dataset.flows, hierarchy.dataset.names
    seen, is_busy = flows.both_ways(), np.zeros((len(names), 1))
    is_busy[np.argsort(-flows.traffic, kind="stable")[:_BUSIEST]] = 1
    busy = sparse.csr_array(is_busy)
    is_candidate = seen + busy @ busy.T > 0
    # For sparse booleans, a > b is "a and not b".
    origins, destinations = (is_candidate > flows.unknown_both_ways()).nonzero()
    kept = origins != destinations if flows.directed else origins < destinations
    pairs = np.column_stack([origins[kept], destinations[kept]])
    observed, fitted = seen[*pairs.T], hierarchy.fitted_between(*pairs.T)
    residual = (observed - fitted) / np.sqrt(np.where(fitted > 0, fitted, np.inf))
    size = np.abs(residual)
    worst = np.argsort(-size, kind="stable")[:_LARGEST_MISFITS]
    worst = worst[size[worst] > 0]
    pairs = pairs[worst]
    colours = [palette.RATIO[-1 if residual[at] > 0 else 0] for at in worst]
    words = [
        f"{names[a]} to {names[b]}: {observed[at]:,.6g} seen, {fitted[at]:,.0f} fitted"
        for at, (a, b) in zip(worst, pairs, strict=True)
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
