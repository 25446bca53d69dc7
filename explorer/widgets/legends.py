"""Legends, as markup that stands beside the figures that share them."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
import pandas as pd

from explorer.data.dataset import Dataset
from explorer.plots import palette
from explorer.plots.legend import Key
from explorer.widgets.theme import themed

_MOST_REGIONS = 60
_MOST_MEMBERS = 24
_REGION_COLUMNS = {
    "self_containment": ("stays inside", "The share of its places’ flow that ends in it", ".0%"),
    "pieces": ("pieces", "Connected pieces on the map; 1 is contiguous", "d"),
    "stability": ("stability", "Mean overlap with its best match in refits", ".2f"),
}


_PATHS = {
    "line": "M0 9h22",
    "band": "M0 3h22v12H0z",
    "box": "M6 4h10v10H6z",
    "circle": "M6 9a5 5 0 1 0 10 0A5 5 0 1 0 6 9",
    "diamond": "M11 2 16 9 11 16 6 9z",
    "square": "M5 3h12v12H5z",
}


def legend(keys: Iterable[Key]) -> str:
    spans = (f"<span>{mark(key)}{escape(key.text)}</span>" for key in keys)
    return f'<div class="keys">{"".join(spans)}</div>'


def mark(key: Key) -> str:
    if key.mark == "scale":
        return f'{key.ends[0]:g}<span class="scale"></span>{key.ends[1]:,g} '
    if not key.mark:
        return ""
    colour = themed(key.colour)
    if key.mark in ("band", "box", "circle"):
        style = f"fill: {colour}; opacity: {0.3 if key.mark == 'band' else 1}"
    else:
        dashes = " ".join(map(str, key.dashes)) or "none"
        style = (
            f"fill: none; stroke: {colour}; stroke-width: {key.width}; stroke-dasharray: {dashes}"
        )
    return f'<svg width="22" height="18" style="{style}"><path d="{_PATHS[key.mark]}"/></svg>'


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
