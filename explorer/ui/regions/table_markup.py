"""Regions, their scores and the places that change region, as markup."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.regions.partitions.naming import NO_REGION
from explorer.regions.partitions.partition import Partition
from explorer.ui.controls.name_search import plain
from explorer.ui.style.legends import region_badge
from explorer.ui.style.text import counted, link

PAGE = 60  # regions
_MAX_LETTERS = 100  # in the short list of a region's members
_MAX_MEMBERS = 10_000
_MAX_FLOWS = 8
_PAGES_BESIDE = 2  # links on either side of the present page
_MAX_MOVES, _MAX_MOVERS = 200, 60
# A heading, what it means, and a format.
COLUMNS = {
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


class Order(NamedTuple):
    """The column to sort by, and the text that a region's name or one of its places must hold."""

    column: str = "region"
    descending: bool = False
    text: str = ""


def _ordered(partition: Partition, order: Order) -> pd.DataFrame:
    table, wanted = partition.table(), plain(order.text).strip()
    if wanted:
        has_text = [wanted in plain(name) for name in partition.dataset.names]
        has_place = table.index.isin(partition.numbers[has_text])
        table = table[has_place | np.array([wanted in plain(name) for name in table["name"]])]
    column = order.column if order.column in table else "region"
    key = (lambda names: names.map(plain)) if column == "name" else None
    return table.sort_values(column, ascending=not order.descending, kind="stable", key=key)


def _head(column: str, words: str, order: Order | None) -> str:
    if order is None:
        return words
    if column == order.column:
        words += " ▼" if order.descending else " ▲"
    return link(f"sort-{column}", 0, words)


def table_markup(
    partition: Partition,
    page: int | None,
    labels: Sequence[str] = (),
    colours: Sequence[str] = (),
    opened: int | None = None,
    order: Order | None = None,
) -> str:
    """One page of `Partition.table`, or else the page of the `opened` region.

    Its links send "page"; with `colours` also "open", and with an `order` "sort-" and a column.
    """
    table = _ordered(partition, order or Order())
    if table.empty:
        return "<p>No region or place has that in its name.</p>"
    if page is None:
        page = table.index.get_loc(opened) // PAGE if opened in table.index else 0
    page = min(page, (len(table) - 1) // PAGE)
    columns = [column for column in COLUMNS if column in table]
    heads = "".join(
        f'<th title="{COLUMNS[c][1]}">{_head(c, COLUMNS[c][0], order)}</th>' for c in columns
    )
    first = f"{_head('region', 'no.', order)} &nbsp; {_head('name', 'name', order)}"
    rows = [f"<tr><th>{first}</th>{heads}</tr>"]
    for region, row in table.iloc[page * PAGE :][:PAGE].to_dict("index").items():
        name = f"<b>{escape(row['name'])}</b>"
        if colours:
            button = link("open", region, row["name"], "name")
            name = f"{region_badge(region, colours[region])}{button}"
        cells = "".join(f"<td>{_cell(row, c, COLUMNS[c][2])}</td>" for c in columns)
        more = "" if row.get("meets_rule", True) else "<b>Cannot meet the rule.</b> "
        if more and row.get("unknown_pairs"):
            more = "<b>Not known to meet the rule.</b> "
        if region == opened:
            more += _details(partition, region, row)
        elif labels:
            more += _first_few(labels, partition.members[region])
        marks = f' class="chosen" data-place="{region}"' if region == opened else ""
        rows.append(f'<tr{marks}><td class="region">{name}</td>{cells}</tr>')
        if more:
            rows.append(f'<tr><td class="members" colspan="{1 + len(columns)}">{more}</td></tr>')
    pages = _pages(page, len(table))
    return f'{pages}<table class="regions">{"".join(rows)}</table>{pages}'


def _pages(page: int, count: int) -> str:
    if count <= PAGE:
        return ""
    first, last = page * PAGE + 1, min((page + 1) * PAGE, count)
    links = [f"{first:,} to {last:,} of {count:,}. Page"]
    end = (count - 1) // PAGE
    for at in sorted({0, end, *range(page - _PAGES_BESIDE, page + _PAGES_BESIDE + 1)}):
        if 0 <= at <= end:
            style = "current" if at == page else ""
            links.append(link("page", at, str(at + 1), style, f"Page {at + 1}"))
    return f"<div>{' &nbsp; '.join(links)}</div>"


def _first_few(labels: Sequence[str], members: Any) -> str:
    texts = [labels[member] for member in members[:_MAX_LETTERS]]
    shown = max(int((np.cumsum([len(text) + 2 for text in texts]) <= _MAX_LETTERS).sum()), 1)
    rest = f" and {len(members) - shown:,} more" if shown < len(members) else ""
    return escape(", ".join(texts[:shown]) + rest)


def _details(partition: Partition, region: int, row: dict[str, Any]) -> str:
    members, weights = partition.members[region], partition.dataset.flows.both_ways()
    elsewhere = "Other regions" if partition.parent else NO_REGION
    lines = [
        f"Flow from it <b>{amount(row['flow_from'])}</b>, to it <b>{amount(row['flow_to'])}</b>, "
        f"within it <b>{amount(row['flow_within'])}</b>."
    ]
    # The table of flows between all regions would be too slow for a slider.
    for words, by_place in (
        ("Sends most to", weights[members].sum(axis=0)),
        ("Gets most from", weights[:, members].sum(axis=1)),
    ):
        flows = np.bincount(partition.numbers, by_place)
        flows[region] = 0
        largest = np.argsort(-flows, kind="stable")[: min(_MAX_FLOWS, np.count_nonzero(flows))]
        pairs = (f"{partition.names.get(own, elsewhere)} {amount(flows[own])}" for own in largest)
        if listed := " · ".join(pairs):
            lines.append(f"<b>{words}</b> {escape(listed)}")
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
