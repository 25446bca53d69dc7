"""Legends, as markup that stands beside the figures that share them."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd

from explorer.data.dataset import Dataset
from explorer.data.network import Network
from explorer.plots import palette
from explorer.plots.guide_chart import STRATEGY_STYLES
from explorer.plots.tree_figure import colour_range

_MOST_REGIONS = 60
_MOST_MEMBERS = 24
_REGION_COLUMNS = {
    "self_containment": ("stays inside", "The share of its places’ flow that ends in it", ".0%"),
    "pieces": ("pieces", "Connected pieces on the map; 1 is contiguous", "d"),
    "stability": ("stability", "Mean overlap with its best match in refits", ".2f"),
}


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


def region_badge(region: int) -> str:
    colour = palette.region_colour(region)
    return f'<i style="background: {colour}; color: {palette.ink_on(colour)}">{region or ""}</i>'


def region_legend(table: pd.DataFrame, dataset: Dataset, labels: Sequence[str]) -> str:
    """A `region_table`, with each region named after its busiest place."""
    place = {id_: at for at, id_ in enumerate(dataset.flows.ids)}
    columns = [column for column in _REGION_COLUMNS if column in table]
    heads = "".join(
        f'<th title="{_REGION_COLUMNS[c][1]}">{_REGION_COLUMNS[c][0]}</th>' for c in columns
    )
    rows = [f"<tr><th></th>{heads}</tr>"]
    for region in sorted(table.index, key=lambda region: region or np.inf)[:_MOST_REGIONS]:
        members = [place[id_] for id_ in table.at[region, "members"]]
        title = dataset.names[members[0]] if region else "No flow"
        others = [labels[member] for member in members[bool(region) : _MOST_MEMBERS]]
        if len(members) > _MOST_MEMBERS:
            others.append(f"and {len(members) - _MOST_MEMBERS:,} more")
        cells = [
            format(table.at[region, c], _REGION_COLUMNS[c][2]) if region else "" for c in columns
        ]
        rows.append(
            f'<tr><td class="region">{region_badge(region)}<span><b>{escape(title)}</b> '
            f"{escape(', '.join(others))}</span></td><td>{'</td><td>'.join(cells)}</td></tr>"
        )
    more = f"and {len(table) - _MOST_REGIONS:,} more regions" * (len(table) > _MOST_REGIONS)
    return f"<table>{''.join(rows)}</table>{more}"
