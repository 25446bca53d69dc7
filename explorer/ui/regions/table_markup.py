"""Regions, their scores and the places that change region, as markup."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from explorer.regions.partitions.partition import Partition
from explorer.ui.style.legends import region_badge
from explorer.ui.style.text import counted, link

PAGE = 60  # regions
_MAX_LETTERS = 100  # in the short list of a region's members
_MAX_MEMBERS = 10_000
_MAX_FLOWS = 8
_MAX_MOVES, _MAX_MOVERS = 200, 60
# A heading, what it means, and a format.
_COLUMNS = {
    "flow_from": ("size", "The flow that starts in it, loops included", ""),
    "flow_from_per_period": ("a period", "Its size in a mean period, which a rule tests", ""),
    "supply_containment": ("supply", "The share of the flow from it that ends in it", ".1%"),
    "demand_containment": ("demand", "The share of the flow to it that starts in it", ".1%"),
    "pieces": ("pieces", "Connected pieces on the map; 1 is contiguous", "d"),
    "stability": ("stability", "Mean overlap with its best match in refits", ".2f"),
}
_SCORES = {
    "regions": ("regions", ",.0f"),
    "kept_inside": ("flow kept inside", ".1%"),
    "lowest_containment": ("lowest self-containment", ".1%"),
    "failing_rule": ("below the least share or size", ",.0f"),
    "in_pieces": ("in several pieces", ",.0f"),
    "modularity": ("modularity", ".3f"),
}


def amount(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= value < 1e12 else f"{value:.4g}"


def _cell(row: Mapping[str, Any], name: str, format_: str) -> str:
    """A share that depends on unknown flows is shown as its bound, if it has one."""
    value = row[name]
    if pd.isna(value):
        if row.get(f"{name}_at_least", 0) > 0:
            return f"≥&nbsp;{row[f'{name}_at_least']:{format_}}"
        if row.get(f"{name}_at_most", 1) < 1:
            return f"≤&nbsp;{row[f'{name}_at_most']:{format_}}"
        return "unknown" if row.get(f"{name}_at_most") == 1 else "–"
    return format(value, format_) if format_ else amount(value)


def table_markup(
    partition: Partition,
    page: int,
    labels: Sequence[str] = (),
    colours: Sequence[str] = (),
    opened: int | None = None,
) -> str:
    """One page of `Partition.table`. Its links send "page", and with `colours` also "open"."""
    table = partition.table()
    page = min(page, (len(table) - 1) // PAGE)
    columns = [column for column in _COLUMNS if column in table]
    heads = "".join(f'<th title="{_COLUMNS[c][1]}">{_COLUMNS[c][0]}</th>' for c in columns)
    rows = [f"<tr><th></th>{heads}</tr>"]
    for region, row in table.iloc[page * PAGE :][:PAGE].to_dict("index").items():
        name = f"<b>{escape(row['name'])}</b>"
        if colours:
            button = link("open", region, row["name"], "name")
            name = f"{region_badge(region, colours[region])}{button}"
        cells = "".join(f"<td>{_cell(row, c, _COLUMNS[c][2])}</td>" for c in columns)
        more = "" if row.get("meets_rule", True) else "<b>Cannot meet the rule.</b> "
        if more and row.get("unknown_pairs"):
            more = "<b>Not known to meet the rule.</b> "
        if region == opened:
            more += _details(partition, region, row)
        elif labels:
            more += _first_few(labels, partition.members[region])
        rows.append(f'<tr><td class="region">{name}</td>{cells}</tr>')
        if more:
            rows.append(f'<tr><td class="members" colspan="{1 + len(columns)}">{more}</td></tr>')
    pages = _pages(page, len(table))
    return f'{pages}<table class="regions">{"".join(rows)}</table>{pages}'


def _pages(page: int, count: int) -> str:
    if count <= PAGE:
        return ""
    first, last = page * PAGE + 1, min((page + 1) * PAGE, count)
    links = [f"{first:,} to {last:,} of {count:,}"]
    if page:
        links.append(link("page", page - 1, "Previous"))
    if last < count:
        links.append(link("page", page + 1, "Next"))
    return f"<div>{' · '.join(links)}</div>"


def _first_few(labels: Sequence[str], members: Any) -> str:
    texts = [labels[member] for member in members[:_MAX_LETTERS]]
    shown = max(int((np.cumsum([len(text) + 2 for text in texts]) <= _MAX_LETTERS).sum()), 1)
    rest = f" and {len(members) - shown:,} more" if shown < len(members) else ""
    return escape(", ".join(texts[:shown]) + rest)


def _details(partition: Partition, region: int, row: dict[str, Any]) -> str:
    flows = partition.flows().query("origin != destination and flow > 0")
    lines = [
        f"Flow from it <b>{amount(row['flow_from'])}</b>, to it <b>{amount(row['flow_to'])}</b>, "
        f"within it <b>{amount(row['flow_within'])}</b>."
    ]
    for words, own, other in (
        ("Sends most to", "origin", "destination_name"),
        ("Gets most from", "destination", "origin_name"),
    ):
        largest = flows[flows[own] == region].nlargest(_MAX_FLOWS, "flow")
        pairs = zip(largest[other], map(amount, largest["flow"]), strict=True)
        if listed := " · ".join(map(" ".join, pairs)):
            lines.append(f"<b>{words}</b> {escape(listed)}")
    members = partition.members[region]
    names = " · ".join(partition.dataset.names[at] for at in members[:_MAX_MEMBERS])
    rest = " … The exported table has them all." if len(members) > _MAX_MEMBERS else ""
    lines.append(f"<b>{counted(len(members), 'place')}</b> {escape(names)}{rest}")
    return "".join(f"<p>{line}</p>" for line in lines)


def scores_markup(scores: pd.DataFrame) -> str:
    heads = "".join(f"<th>{escape(label[:30])}</th>" for label in scores.index)
    rows = (
        f"<tr><td>{words}</td>"
        + "".join(f"<td><b>{_cell(row, name, format_)}</b></td>" for _, row in scores.iterrows())
        + "</tr>"
        for name, (words, format_) in _SCORES.items()
        if name in scores
    )
    return f"<table><tr><th></th>{heads}</tr>{''.join(rows)}</table>"


def moves_markup(moves: Iterable[tuple[str, Sequence[str]]]) -> str:
    """Each move is markup that says from where to where, and the names of the places."""
    rows, moves = [], iter(moves)
    for between, names in islice(moves, _MAX_MOVES):
        rest = f" and {len(names) - _MAX_MOVERS:,} more" if len(names) > _MAX_MOVERS else ""
        rows.append(f"<p>{between} {escape(' · '.join(names[:_MAX_MOVERS]))}{rest}</p>")
    if further := sum(len(names) for _, names in moves):
        rows.append(f"<p>And {counted(further, 'more place')}.</p>")
    return "".join(rows)
