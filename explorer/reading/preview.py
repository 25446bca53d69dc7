"""A file's first rows, and how they would be read, for a person to check."""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from explorer.errors import ExplorerError
from explorer.reading.graphs.edges import Graph
from explorer.reading.opening import Opened
from explorer.reading.options import ReadOptions
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.edge_list import remaining_links
from explorer.reading.tables.header import with_header
from explorer.reading.tables.layout import layout_of
from explorer.reading.tables.roles import Roles, choose_roles
from explorer.reading.tables.rows import kept_rows
from explorer.reading.tables.table import Table

_ROWS, _COLUMNS = 7, 60


@dataclass
class Preview:
    """`layout` is empty unless it is a table. `names` are an edge list's columns.

    `parts` has what the options member, sheet, graph and weight may be. `rows` has the cells by
    line, and `left_out` the lines among them that are no links. `effects` says what filters did.
    """

    parts: dict[str, list[str]] = field(default_factory=dict)
    layout: str = ""
    rows: dict[int, list[str]] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)
    roles: Roles | None = None
    left_out: set[int] = field(default_factory=set)
    effects: list[str] = field(default_factory=list)


def preview(opened: Opened, options: ReadOptions) -> Preview:
    """Describe a file as far as possible, even if it cannot be loaded with these options."""
    found, table = Preview(dict(opened.parts)), opened.content
    if isinstance(table, Graph):
        found.parts["weight"] = [*table.attributes, "none"]
        return found
    found.layout, found.rows = "matrix", _top(table)
    with suppress(ExplorerError):  # loading will say what is wrong
        found.layout = layout_of(table, options) if len(table) else "edges"
        if found.layout == "edges":
            columns = Columns(with_header(table, options))
            table = columns.table
            found.rows, found.names = _top(table), columns.names[:_COLUMNS]
            found.roles = choose_roles(columns, options)
            kept = kept_rows(columns, found.roles, options)
            found.effects = kept.notes
            rows = kept.rows
            if options.exclude:
                _, rows = remaining_links(columns, found.roles, kept, options)
            # A filter can leave out all of the first rows, so the first kept ones are shown too.
            shown = np.union1d(np.arange(min(len(table), 3)), rows[:_ROWS])[:_ROWS]
            found.rows = _top(table.take(shown))
            found.left_out = set(table.lines[np.setdiff1d(shown, rows[:_ROWS])].tolist())
    return found


def _top(table: Table) -> dict[int, list[str]]:
    rows = zip(table.lines[:_ROWS].tolist(), table.rows(slice(_ROWS)), strict=True)
    return {line: cells[:_COLUMNS] for line, cells in rows}
