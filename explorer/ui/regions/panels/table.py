"""The regions as a table, and how much the hierarchy explains."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd

from explorer.data.dataset import Dataset
from explorer.regions.held_out import no_hierarchy_note
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions import region_table
from explorer.ui.common.legends import region_badge
from explorer.ui.common.text import Markup
from explorer.ui.regions.panels.context import Context, column

_MOST_REGIONS = 60
_MOST_LETTERS = 100  # in the list of a region's members
_REGION_COLUMNS = {
    "self_containment": ("stays inside", "The share of its places’ flow that ends in it", ".0%"),
    "pieces": ("pieces", "Connected pieces on the map; 1 is contiguous", "d"),
    "stability": ("stability", "Mean overlap with its best match in refits", ".2f"),
}


def _markup(
    table: pd.DataFrame, dataset: Dataset, labels: Sequence[str], colours: Sequence[str]
) -> str:
    """A `region_table`, with each region named after its busiest place."""
    place = {id_: at for at, id_ in enumerate(dataset.nodes)}
    columns = [column for column in _REGION_COLUMNS if column in table]
    heads = "".join(
        f'<th title="{_REGION_COLUMNS[c][1]}">{_REGION_COLUMNS[c][0]}</th>' for c in columns
    )
    rows = [f"<tr><th></th>{heads}</tr>"]
    for region in sorted(table.index, key=lambda region: region or np.inf)[:_MOST_REGIONS]:
        members = [place[id_] for id_ in table.at[region, "members"]]
        title = dataset.names[members[0]] if region else "In no region"
        others = _first_few([labels[member] for member in members[bool(region) :]])
        cells = [
            format(table.at[region, c], _REGION_COLUMNS[c][2]) if region else "" for c in columns
        ]
        rows.append(
            f'<tr><td class="region">{region_badge(region, colours[region])}'
            f"<span><b>{escape(title)}</b> "
            f"{escape(', '.join(others))}</span></td><td>{'</td><td>'.join(cells)}</td></tr>"
        )
    hidden = len(table) - _MOST_REGIONS
    more = f"and {hidden:,} more regions" if hidden > 0 else ""
    return f"<table>{''.join(rows)}</table>{more}"


def _first_few(labels: list[str]) -> list[str]:
    letters = np.cumsum([len(label) + 2 for label in labels[:_MOST_LETTERS]])
    shown = int((letters <= _MOST_LETTERS).sum())
    return (
        labels if shown == len(labels) else [*labels[:shown], f"and {len(labels) - shown:,} more"]
    )


def _amount(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= value < 1e12 else f"{value:.4g}"


class TablePanel:
    def __init__(self, context: Context) -> None:
        self._context, self._table, self._quality = context, Markup(scrolls=True), Markup()
        self.layout = column(self._table, self._quality)

    def show(self) -> None:
        regions, analyses, _ = self._context
        hierarchy = regions.shown
        table = region_table(hierarchy.dataset, regions.section)
        if regions.focus is not None:
            table = table.drop(SET_ASIDE, errors="ignore")
        elif check := analyses.check(start=False):
            table["stability"] = check.region_stability(regions.k)
        self._table.object = _markup(
            table, hierarchy.dataset, regions.basemap.labels, regions.colours
        )
        loops = (
            "" if hierarchy.loop_level is None else f" Loops lie at h = {hierarchy.loop_level:.3g}."
        )
        doubt = no_hierarchy_note(hierarchy.settings)
        warning = f"<b>{doubt}</b><br>" if doubt in hierarchy.notes else ""
        self._quality.object = warning + (
            f"The hierarchy removes <b>{hierarchy.explained:.1%}</b> of the baseline’s misfit: "
            f"{hierarchy.settings.objective} <b>{_amount(hierarchy.objective_value)}</b>, against "
            f"{_amount(hierarchy.baseline_value)} from {hierarchy.settings.baseline_name}.{loops}"
        )
