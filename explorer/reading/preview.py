"""A table as it will be read, for a person to check."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from explorer.reading.column import on_common_texts
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.tables.listing import Applied

_ROWS, _CLOSING_ROWS, _COLUMNS, _NODES = 12, 4, 60, 12


class Node(NamedTuple):
    id: str
    name: str
    flow: float
    is_kept: bool


@dataclass
class Preview:
    """`recipe` has the user's options and the proposed ones.

    `names` are those of the columns, and `references` are how an option names each.
    `parts` has what the options member, sheet and graph may be. `rows` has some lines from the top
    and the end, by number. `header` and `left_out` are the lines among them that are no links.
    `roles` has the option that uses a column. `largest` has the nodes with most flow, kept or not.
    """

    recipe: ReadOptions = field(default_factory=ReadOptions)
    parts: dict[str, list[str]] = field(default_factory=dict)
    rows: dict[int, list[str]] = field(default_factory=dict)
    header: set[int] = field(default_factory=set)
    left_out: set[int] = field(default_factory=set)
    names: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    roles: dict[int, str] = field(default_factory=dict)
    largest: list[Node] = field(default_factory=list)


def preview(proposal: Proposal) -> Preview:
    """Describe a file as far as it was read, even if questions or an error remain."""
    recipe, table, columns = proposal.recipe, proposal.table, proposal.columns
    found = Preview(recipe, proposal.parts)
    if table is None:
        return found
    lines = kept = table.lines
    if columns:
        found.names, kept = columns.names[:_COLUMNS], columns.table.lines
        found.references = [columns.reference(at) for at in range(len(found.names))]
        table = table.take(slice(None), slice(table.width - columns.table.width, None))
    if columns and (applied := proposal.applied):
        found.roles, found.largest = columns.roles(recipe), _largest(applied)
        is_kept = np.ones(len(kept), bool)  # a matrix's row of zeros lists no link, but is read
        is_kept[applied.listing.rows] = False
        is_kept[applied.rows] = True
        kept = kept[is_kept]
    first = int(np.searchsorted(lines, recipe.first_row or 0))
    if recipe.header == "yes" and table.header is None:
        found.header = set(lines[first:][: recipe.header_rows or 1].tolist())
    # A filter can leave out all of the first rows, so the first kept ones are shown too.
    shown = lines[:first][-2 * _ROWS :], lines[first:][:_ROWS], kept[:3], lines[-_CLOSING_ROWS:]
    rows = np.unique(np.searchsorted(lines, np.concatenate(shown)))
    for line, cells in zip(lines[rows].tolist(), table.rows(rows), strict=True):
        found.rows[line] = cells[:_COLUMNS]
    found.left_out = set(lines[rows][~np.isin(lines[rows], kept)].tolist()) - found.header
    return found


def _largest(applied: Applied) -> list[Node]:
    links, kept = applied.before_exclusion, applied.links
    sources, targets = on_common_texts(links.sources, links.targets)
    weights = None if links.weights is None else np.nan_to_num(links.weights)
    sent, received = (np.bincount(end.codes, weights, len(end.texts)) for end in (sources, targets))
    flow = sent + received
    present = {*kept.sources.present(), *kept.targets.present()}
    largest = [at for at in np.argsort(-flow, kind="stable")[:_NODES] if flow[at] > 0]
    return [
        Node(id_, kept.names.get(id_, id_), float(flow[at]), id_ in present)
        for at, id_ in zip(largest, sources.texts[largest], strict=True)
    ]
