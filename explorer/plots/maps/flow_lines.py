"""Flows and misfits as lines on a map."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool
from scipy import sparse

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.backdrop import add_backdrop
from explorer.plots.labels import SCREEN_ONLY, hide_overlaps
from explorer.plots.style import FONT
from explorer.regions.hierarchy import Hierarchy

MOST_LINES = 3_000
_LARGEST_MISFITS, _BUSIEST = 12, 500
Lines = dict[str, Any]


class Miss(NamedTuple):
    """A flow that the fit gets wrong, between the places at two positions."""

    origin: int
    destination: int
    name: str
    observed: float
    fitted: float
    residual: float

    @property
    def amounts(self) -> str:
        fitted = f"{self.fitted:,.0f}" if self.fitted >= 10 else f"{self.fitted:.2f}"
        return f"{self.observed:,.6g} seen, {fitted} fitted"


def add_lines(plot: Any) -> tuple[Any, Any]:
    """Add empty layers for lines and for an image of lines, and return their sources."""
    source = ColumnDataSource(no_lines())
    lines = plot.segment(
        "x0", "y0", "x1", "y1", source=source, line_width="width", color="colour",
        alpha="alpha", line_cap="round"
    )  # fmt: skip
    numbers = plot.text(
        "x", "y", "rank", source=source, anchor="center", text_color="#ffffff", padding=(4, 2),
        background_fill_color="colour", border_radius=8, text_font={"value": FONT},
        text_font_size="12px", text_font_style="bold", level="overlay",
    )  # fmt: skip
    numbers.tags = [SCREEN_ONLY]  # they refer to a list on the page
    hide_overlaps(plot, numbers, ("x", "y", "rank"), spare=6, most=_LARGEST_MISFITS)
    plot.add_tools(
        HoverTool(
            renderers=[lines], tooltips="@words", limit=1, line_policy="interp", visible=False
        )
    )
    return source, add_backdrop(plot, "annotation")


def no_lines() -> Lines:
    ends = ("x0", "y0", "x1", "y1")
    return {key: [] for key in (*ends, "x", "y", "width", "alpha", "colour", "words", "rank")}


def flow_lines(hierarchy: Hierarchy, points: Array) -> Lines:
    """One line for each linked pair, as wide and as dark as its flow in both directions."""
    pairs, sums = hierarchy.dataset.flows.pair_sums
    share, names = sums / sums.max(), hierarchy.dataset.names
    words = [
        f"{names[a]} and {names[b]}: {flow:,.6g}" for (a, b), flow in zip(pairs, sums, strict=True)
    ]
    colours, numbers = [palette.MUTED] * len(sums), [""] * len(sums)
    return _lines(points, pairs, 0.4 + 7 * share, 0.04 + 0.7 * share**0.7, colours, words, numbers)


def worst_misses(hierarchy: Hierarchy) -> list[Miss]:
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
    return [
        Miss(a, b, f"{names[a]} to {names[b]}", observed[at], fitted[at], residual[at])
        for at, (a, b) in zip(worst, pairs[worst].tolist(), strict=True)
    ]


def misfit_lines(misses: Sequence[Miss], points: Array) -> Lines:
    """Numbered from the worst."""
    pairs = np.array([(own.origin, own.destination) for own in misses], int).reshape(-1, 2)
    sizes = np.array([abs(own.residual) for own in misses])
    return _lines(
        points,
        pairs,
        1.5 + 3.5 * sizes / sizes.max(initial=0),
        np.full(len(misses), 0.9),
        [palette.RATIO[-1 if own.residual > 0 else 0] for own in misses],
        [f"{own.name}: {own.amounts}" for own in misses],
        [str(rank) for rank, _ in enumerate(misses, 1)],
    )


def _lines(points: Array, pairs: Array, *columns: Any) -> Lines:
    # Off the middle, the numbers of a flow and of its reverse lie apart.
    ends, spots = points[pairs], 0.6 * points[pairs[:, 0]] + 0.4 * points[pairs[:, 1]]
    return dict(zip(no_lines(), (*ends.reshape(-1, 4).T, *spots.T, *columns), strict=True))
