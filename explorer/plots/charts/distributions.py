"""A tree's degrees and depths, as HoloViews charts."""

from collections.abc import Sequence
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh  # registers the backend without touching a notebook's page
import numpy as np

from explorer.plots import palette
from explorer.plots.style import plain_log_ticks, style_chart
from explorer.trees.scoring.structure import Structure


def degree_chart(structure: Structure, peers: Sequence[Structure]) -> Any:
    """The share of nodes with at most each degree (figure 6), on axes that fit all peers."""
    highest = 1.2 * max(2, *(peer.degree.max() for peer in peers))
    degrees, shares = structure.degree_distribution()

    def ticks(plot: Any, _: Any) -> None:
        plain_log_ticks(plot.state.xaxis[0], 1, highest * 10)

    curve = hv.Curve((np.append(degrees, highest), np.append(shares, 1)), "degree", "share")
    return styled(curve, ticks).opts(
        interpolation="steps-post",
        logx=True,
        xlim=(0.9, highest),
        ylim=(0, 1.05),
        yticks=[0, 0.5, 1],
        xlabel="degree (log)",
        ylabel="P(X ≤ degree)",
        color=palette.BEST,
        line_width=2.5,
    )


def depth_chart(structure: Structure, peers: Sequence[Structure]) -> Any:
    """How many nodes lie at each distance from the main hub, on axes that fit all peers."""
    counts = np.bincount(structure.depth)
    deepest = max(peer.depth.max() for peer in peers)
    histogram = hv.Histogram(
        (np.arange(len(counts) + 1) - 0.5, counts), kdims="hops", vdims="nodes"
    )
    return styled(histogram).opts(
        xlim=(-0.5, deepest + 0.5),
        ylim=(0, 1.08 * counts.max()),
        yticks=3,
        xticks=4,
        xlabel="hops to hub",
        fill_color=palette.BEST,
        line_color=palette.BEST,
    )


def styled(element: Any, *hooks: Any) -> Any:
    return element.opts(
        backend="bokeh",
        responsive=True,
        shared_axes=False,
        hooks=[lambda plot, _: style_chart(plot.state), *hooks],
    )
