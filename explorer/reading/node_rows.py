"""Reading the two tables of a menu: the edges to keep, and the nodes' visits."""

from collections.abc import Collection

import numpy as np

from explorer.data.menu_columns import CHILD, COUNT, NODE, PARENT, is_parent_first
from explorer.errors import ExplorerError, some
from explorer.reading.file import File
from explorer.reading.opening import open_file
from explorer.reading.options import ReadOptions
from explorer.reading.tables.header import LONGEST_TITLE
from explorer.reading.tables.names import plain
from explorer.reading.tables.numbers import AMBIGUOUS, is_weight, parse_weights
from explorer.reading.tables.table import Table


def read_kept(file: File, nodes: Collection[str]) -> list[tuple[str, str]]:
    """Read `child,parent` rows. `nodes` tell a header with other names from a first row."""
    table, (child, parent), has_header = _two_columns(file, CHILD, PARENT)
    rows = list(zip(table.column(child).tolist(), table.column(parent).tolist(), strict=True))
    if not has_header and len(rows) > 1 and not any(cell in nodes for cell in rows[0]):
        if is_parent_first(rows[0], file.name):
            rows = [(second, first) for first, second in rows]
        table, rows, has_header = table.take(slice(1, None)), rows[1:], True
    for row, (below, above) in enumerate(rows):
        if not below or not (above or has_header):
            raise table.error(row, "an edge to keep needs a child and a parent.")
    edges = [row for row in rows if row[1]]  # an exported table gives the root no parent
    if not edges:
        raise ExplorerError(f"{file.name} has no row with both a child and a parent.")
    return edges


def read_visits(file: File, decimal: str | None = None) -> list[tuple[str, float]]:
    """Read `node,count` rows. An empty count is 0."""
    table, (node, count), has_header = _two_columns(file, NODE, COUNT)
    if not has_header and not is_weight(table.column(count).text_at(0)):
        table = table.take(slice(1, None))
    options = ReadOptions(decimal=decimal)
    counts = parse_weights(table.column(count), 0, table.separator, options)
    if counts.faults:
        row = int(counts.cells.passes(counts.faults.__contains__).argmax())
        cell = counts.cells.text_at(row)
        fault = counts.faults[cell]
        if fault == AMBIGUOUS:  # the app has no such option for visits
            fault += " Or write the counts without either mark."
        raise table.error(row, f"the count {cell!r} {fault}")
    return list(
        zip(table.column(node).tolist(), np.nan_to_num(counts.values).tolist(), strict=True)
    )


def _two_columns(
    file: File, first: tuple[str, ...], second: tuple[str, ...]
) -> tuple[Table, list[int], bool]:
    """The rows below any titles, the two columns, and whether a header named those."""
    table = open_file(file, ReadOptions(layout="edges")).content
    wanted = f"{file.name} must be a table with the columns {first[0]} and {second[0]}"
    if not isinstance(table, Table):
        raise ExplorerError(f"{wanted}.")
    tops = [list(table.header)] if table.header else table.head[:LONGEST_TITLE]
    for row, cells in enumerate(tops):
        names = [plain(cell) for cell in cells]
        found = [
            [names.index(word) for word in words if word in names] for words in (first, second)
        ]
        if all(found):
            body = table if table.header else table.take(slice(row + 1, None))
            return body, [columns[0] for columns in found], True
    titles = next((row for row, cells in enumerate(table.head) if sum(map(bool, cells)) > 1), 0)
    table = table.take(slice(titles, None))
    filled = sorted({at for cells in table.head for at, cell in enumerate(cells) if cell})
    if len(filled) != 2:
        begins = f" It begins with {some(table.head[0])}." if table.head else ""
        raise ExplorerError(f"{wanted}.{begins}")
    return table, filled, False
