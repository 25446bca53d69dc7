"""Legends, as markup that stands beside the figures that share them."""

from collections.abc import Sequence
from html import escape

import numpy as np

from explorer.data.arrays import Array
from explorer.data.network import Network
from explorer.plots import palette
from explorer.plots.guide_chart import STRATEGY_STYLES
from explorer.plots.tree_figure import colour_range

_MOST_REGIONS = 60
_MOST_MEMBERS = 24


def _keys(*keys: tuple[str, str]) -> str:
    return f'<div class="keys">{"".join(f"<span>{mark}{text}</span>" for mark, text in keys)}</div>'


def _icon(shape: str, colour: str, fill: str = "none") -> str:
    style = f'fill="{fill}" stroke="{colour}" stroke-width="2.5"'
    return f'<svg width="22" height="18" {style}><path {shape}/></svg>'


def tree_legend(network: Network, measure: str, with_network: bool = False) -> str:
    low, high = colour_range(network, measure)
    gradient = f"linear-gradient(to right, {', '.join(palette.CENTRALITY[::7])})"
    scale = (
        f'{low:g}<span style="width: 90px; height: 10px; background: {gradient}"></span>{high:,g}'
    )
    return _keys(
        (scale, f" {measure} (log scale)"),
        (_icon('d="M11 2 16 9 11 16 6 9z"', palette.NAVIGATION_HUB), "navigational hub"),
        (_icon('d="M5 3h12v12H5z"', palette.DEGREE_HUB), "degree hub"),
        *[(_icon('d="M0 9h22"', palette.NETWORK), "network links")] * with_network,
    )


def route_key(colour: str, width: float, dashes: Sequence[int]) -> str:
    return _icon(
        f'd="M0 9h22" stroke-width="{width}" stroke-dasharray="{" ".join(map(str, dashes))}"',
        colour,
    )


def strategy_legend() -> str:
    marks = {"circle": "M6 9a5 5 0 1 0 10 0A5 5 0 1 0 6 9", "square": "M6 4h10v10H6z"}
    keys = [
        (_icon(f'd="{marks[mark]}"', "none", colour), name)
        for name, colour, mark in STRATEGY_STYLES
    ]
    return _keys(
        *keys, ("", "ε-greedy explores at random in its first steps. Bars: 95% intervals.")
    )


def trajectory_legend(with_optimum: bool, rival: str) -> str:
    return _keys(
        (_icon('d="M0 9h22"', palette.BEST), "best tree"),
        (_icon('d="M0 9h22"', palette.SPREAD), "mean"),
        (_icon('d="M0 3h22v12H0z" opacity=".3"', "none", palette.SPREAD), "best to worst"),
        (route_key(palette.BASELINE, 2.5, (6, 3)), "breadth-first baseline"),
        *[(route_key(palette.OPTIMUM, 2.5, (2, 3)), "optimum")] * with_optimum,
        *[(route_key(palette.RIVAL, 3, (7, 3, 2, 3)), f"rival: {escape(rival)}")] * bool(rival),
    )


def region_legend(regions: Array, names: Sequence[str], labels: Sequence[str], flow: Array) -> str:
    """Each region by its number, its busiest place, and its other members from busy to quiet."""
    by_flow, rows = np.argsort(-flow, kind="stable"), []
    numbers = sorted(set(regions.tolist()), key=lambda region: region or np.inf)
    for region in numbers[:_MOST_REGIONS]:
        members = by_flow[regions[by_flow] == region]
        title = names[members[0]] if region else "No flow"
        others = [labels[place] for place in members[bool(region) : _MOST_MEMBERS]]
        if len(members) > _MOST_MEMBERS:
            others.append(f"and {len(members) - _MOST_MEMBERS:,} more")
        colour = palette.region_colour(region)
        rows.append(
            f'<div class="region"><i style="background: {colour}; color: {palette.ink_on(colour)}">'
            f"{region or ''}</i><span><b>{escape(title)}</b> "
            f"{escape(', '.join(others))}</span></div>"
        )
    if len(numbers) > _MOST_REGIONS:
        rows.append(f"and {len(numbers) - _MOST_REGIONS:,} more regions")
    return "".join(rows)
