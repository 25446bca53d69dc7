"""Each region's size and self-containment, against the line of its rule."""

from typing import Any

import holoviews as hv
import numpy as np
from bokeh.models import NumeralTickFormatter

from explorer.plots import palette
from explorer.plots.charts.distributions import styled
from explorer.plots.legend import Key, Picture
from explorer.plots.style import plain_log_ticks
from explorer.regions.partitions.containment import least_containment
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.rule import Rule

_BOKEH = {"backend": "bokeh"}
_TOOLTIPS = [("", "@name"), ("size", "@size{0,0}"), ("self-containment", "@share{0.0%}")]
RULE_KEYS = (
    Key("line", palette.INK, "the rule", 2),
    Key("circle", palette.BEST, "meets it"),
    Key("diamond", palette.SELECTED, "fails it"),
)


def rule_chart(regions: Partition, selected: int = 0) -> Any:
    """A `selected` region is ringed. Where flows are unknown, the known ones place the dot."""
    own = regions.measures.iloc[regions.names.index]
    limits = (regions.cut.rule or Rule()).limits(1)
    share = own["flow_within"] / np.maximum(own["flow_from"], own["flow_to"])
    size = own.get("flow_from_per_period", own["flow_from"])
    dots = own.assign(name=regions.names, size=size, share=share)[size > 0]
    left = min(dots["size"].min(), limits.min_size or np.inf) / 1.6
    right = max(dots["size"].max(), limits.target_size) * 1.6
    bottom = max(min(dots["share"].min(), limits.min_containment) - 0.04, -0.02)
    sizes = np.geomspace(limits.min_size or left, right, 200)
    line = np.column_stack([sizes, np.ones(len(sizes)) * least_containment(sizes, limits)])
    if limits.min_size:
        line = np.vstack([[limits.min_size, 1], line])

    def scatter(rows: Any, **style: Any) -> Any:
        points = hv.Scatter(dots.loc[rows, ["size", "share", "name"]], "size", ["share", "name"])
        return points.opts(tools=["hover"], hover_tooltips=_TOOLTIPS, **style, **_BOKEH)

    def ticks(plot: Any, _: Any) -> None:
        plain_log_ticks(plot.state.xaxis[0], left, right)
        plot.state.yaxis[0].formatter = NumeralTickFormatter(format="0%")

    meets, hollow = dots["meets_rule"], {"fill_alpha": 0, "line_width": 2}
    layers = [
        hv.Curve(line, "size", "share").opts(color=palette.INK, line_width=2, **_BOKEH),
        scatter(meets, color=palette.BEST, size=7 if len(dots) < 300 else 4, alpha=0.6),
        scatter(~meets, color=palette.SELECTED, size=12, marker="diamond", **hollow),
        scatter(dots.index == selected, color=palette.INK, size=15, **hollow),
    ]
    return styled(hv.Overlay([layer for layer in layers if len(layer)]), ticks).opts(
        logx=True,
        xlim=(left, right),
        ylim=(bottom, 1.02),
        xlabel="size: the flow that starts in a region (log)",
        ylabel="self-containment",
    )


def rule_picture(regions: Partition) -> Picture:
    panel = "Regions above and to the right of the line meet the rule.", rule_chart(regions)
    return Picture(regions.description, [panel], RULE_KEYS)
