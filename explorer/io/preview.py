"""A file's first rows, and how they would be read, for a person to check."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from explorer.errors import ExplorerError, Undecided
from explorer.io.columns import Columns, column_names
from explorer.io.edge_list import columns_of, take_header, width_of
from explorer.io.files import layout_of, links_in, open_file
from explorer.io.options import ReadOptions
from explorer.io.source import File
from explorer.io.table import Row

_ROWS, _COLUMNS = 7, 60


class Preview(NamedTuple):
    """`layout` is empty unless it is a table. `names` and `roles` are those of an edge list."""

    parts: dict[str, list[str]]  # what the options member, sheet and weight may be
    layout: str = ""
    rows: tuple[Row, ...] = ()
    names: tuple[str, ...] = ()
    roles: Columns | None = None


def preview(file: File, options: ReadOptions) -> Preview:
    """As much as can be said of a file, also of one that cannot be loaded as it is."""
    found = Preview({})
    try:
        opened = open_file(file, options)
    except Undecided as open_question:
        return Preview({open_question.option: open_question.choices})
    except ExplorerError:
        return found
    found, table = Preview({"member": opened.members, "sheet": opened.sheets}), opened.content
    if isinstance(table, File):
        with suppress(ExplorerError):
            found.parts["weight"] = [
                *links_in(opened, replace(options, weight="none")).attributes,
                "none",
            ]
        return found

    def top() -> tuple[Row, ...]:
        rows = zip(table.lines[:_ROWS], table.rows, strict=False)
        return tuple((line, cells[:_COLUMNS]) for line, cells in rows)

    found = found._replace(layout="matrix", rows=top())
    with suppress(ExplorerError):
        found = found._replace(layout=layout_of(table, options))
        if found.layout == "edges":
            header = take_header(table, options)
            width = width_of(table, header)
            found = found._replace(rows=top(), names=tuple(column_names(header, width)[:_COLUMNS]))
            found = found._replace(roles=columns_of(table, header, width, options))
    return found
