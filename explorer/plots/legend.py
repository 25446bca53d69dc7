"""Pictures and their legends. The app draws a legend as HTML, and exports draw it themselves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.maps.projection import Scale
from explorer.plots.trees.traffic import load_widths, sample_loads
from explorer.plots.trees.tree_figure import Drawing, colour_range

SCALE_MARKS = ("scale", "linear scale")
STRATEGY_STYLES = (
    ("greedy", palette.BEST, "circle"),
    ("ε-greedy", palette.NAVIGATION_HUB, "square"),
)


class Key(NamedTuple):
    """One entry of a legend.

    `mark` is line, band, box, circle, diamond, square, one of `SCALE_MARKS`, or empty for words
    alone. A diamond and a square are hollow. Scales run between `ends`: "scale" is logarithmic and
    has the colours `CENTRALITY`, and "linear scale" has the colours `VALUES`.
    """

    mark: str
    colour: str
    text: str
    width: float = 2.5
    dashes: Sequence[int] = ()
    ends: tuple[float, float] = (0, 1)


class RegionLabel(NamedTuple):
    """`spots` has rows of x and y at which it may stand, best first.

    With `is_marked`, the first is its centre, which has a mark. With `is_own`, the user named it.
    """

    number: int
    name: str
    spots: Array
    is_marked: bool
    is_own: bool


class MapSheet(NamedTuple):
    """What a map has in print alone. Without a `scale`, it has no scale bar.

    `labels` go from the largest region down. `places` has rows of x, y and region.
    """

    labels: Sequence[RegionLabel]
    region_count: int
    source_line: str
    notes: Sequence[str]
    scale: Scale | None
    keeps_place_names: bool
    places: Array = np.empty((0, 3))


class Picture(NamedTuple):
    """Bokeh figures or HoloViews charts by their captions, in rows of `columns`, with a legend."""

    title: str
    panels: Sequence[tuple[str, Any]]
    keys: Sequence[Key] = ()
    columns: int = 1
    sheet: MapSheet | None = None


def tree_keys(drawing: Drawing, measure: str, with_network: bool = False) -> list[Key]:
    """The first is the scale of the nodes' colours."""
    network, ground = drawing.tree.network, drawing.ground
    keys = [Key("scale", "", f"{measure} (log scale)", ends=colour_range(network, measure))]
    if drawing.marks_hubs:
        keys += HUB_KEYS
    if drawing.shows_loads:
        loads = sample_loads(network)
        texts = [f"{load:,.12g}" for load in loads]
        texts[-1] += " pairs" if network.demand is None else " trips"
        widths = load_widths(network, loads).tolist()
        keys += [Key("line", palette.BEST, *one) for one in zip(texts, widths, strict=True)]
    if ground and len(ground.links):
        keys.append(Key("line", palette.LINK, "unused link", 1))
    if network.demand is not None:
        keys.append(Key("", "", "Larger dots have more trips."))
    if ground and ground.unplaced:
        keys.append(Key("", "", f"Without a place, put among neighbours: {ground.unplaced:,}."))
    if with_network:
        keys.append(Key("line", palette.NETWORK, "network links"))
    return keys


BASELINE_KEY = Key("line", palette.BASELINE, "baseline", dashes=(6, 3))
HUB_KEYS = (
    Key("diamond", palette.NAVIGATION_HUB, "navigational hub"),
    Key("square", palette.DEGREE_HUB, "degree hub"),
)
MISFIT_KEYS = (
    Key("line", palette.RATIO[-1], "more than fitted", 4),
    Key("line", palette.RATIO[0], "less than fitted", 4),
)
STRATEGY_KEYS = (
    *(Key(mark.replace("square", "box"), colour, name) for name, colour, mark in STRATEGY_STYLES),
    Key("", "", "ε-greedy explores at random in its first steps. Bars: 95% intervals."),
)


def trajectory_keys(baseline: str, with_optimum: bool, rival: str = "") -> list[Key]:
    keys = [
        Key("line", palette.BEST, "best tree"),
        Key("line", palette.SPREAD, "mean"),
        Key("band", palette.SPREAD, "best to worst"),
        BASELINE_KEY._replace(text=baseline),
    ]
    if with_optimum:
        keys.append(Key("line", palette.OPTIMUM, "optimum", dashes=(2, 3)))
    if rival:
        keys.append(Key("line", palette.RIVAL, f"rival: {rival}", 3, (7, 3, 2, 3)))
    return keys
