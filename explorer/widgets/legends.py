"""Legends, as markup that stands beside the figures that share them."""

from collections.abc import Sequence
from html import escape

import numpy as np

from explorer.data.arrays import Array
from explorer.data.network import Network
from explorer.plots import palette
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


def trajectory_legend() -> str:
    return _keys(
        (_icon('d="M0 9h22"', palette.BEST), "best tree"),
        (_icon('d="M0 9h22"', palette.SPREAD), "mean"),
        (_icon('d="M0 3h22v12H0z" opacity=".3"', "none", palette.SPREAD), "best to worst"),
        (_icon('d="M0 9h22" stroke-dasharray="6 3"', palette.BASELINE), "breadth-first baseline"),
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
