"""Reading the two tables of a menu: the edges to keep, and the nodes' visits."""

from collections.abc import Callable, Collection, Sequence
from itertools import product

import numpy as np

from explorer.data.menu_headers import is_count_first, is_parent_first
from explorer.errors import ExplorerError, some
from explorer.reading.file import File
from explorer.reading.opening import open_file
from explorer.reading.options import ReadOptions
from explorer.reading.tables.header import LONGEST_TITLE
from explorer.reading.tables.names import plain
from explorer.reading.tables.numbers import AMBIGUOUS, is_weight, parse_weights
from explorer.reading.tables.table import Table

# The names that pick two columns out of a wider table, the likeliest first.
_EDGE_COLUMNS = (("child", "parent"), ("node", "parent"), ("child", "node"))
_VISIT_COLUMNS = tuple(
    product(("node", "page", "id", "url"), ("count", "visits", "views", "pageviews", "hits"))
)


def read_kept(file: File, nodes: Collection[str]) -> list[tuple[str, str]]:
    """Read `child,parent` rows. `nodes` tell a header with other names from a first row."""

    def is_header(cells: Sequence[str]) -> bool:
        return not any(cell in nodes for cell in cells)

    table, (child, parent), has_header = _two_columns(
        file, _EDGE_COLUMNS, is_header, is_parent_first
    )
    rows = list(zip(table.column(child).tolist(), table.column(parent).tolist(), strict=True))
    for row, (below, above) in enumerate(rows):
        if not below or not (above or has_header):
            raise table.error(row, "an edge to keep needs a child and a parent.")
    edges = [row for row in rows if row[1]]  # an exported table gives the root no parent
    if not edges:
        raise ExplorerError(f"{file.name} has no row with both a child and a parent.")
    return edges


def read_visits(file: File, decimal: str | None = None) -> list[tuple[str, float]]:
    """Read `node,count` rows. An empty count is 0."""

    def is_header(cells: Sequence[str]) -> bool:
        return not is_weight(cells[1])

    table, (node, count), _ = _two_columns(file, _VISIT_COLUMNS, is_header, is_count_first)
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
    file: File,
    known: Sequence[tuple[str, str]],
    is_header: Callable[[Sequence[str]], bool],
    is_reversed: Callable[[Sequence[str], str], bool],
) -> tuple[Table, list[int], bool]:
    """The rows below any titles and header, the two columns, and whether there is a header.

    Without a `known` pair of names, the table must have just two columns. The two functions then
    judge its first row.
    """
    table = open_file(file, ReadOptions(layout="edges")).content
    wanted = f"{file.name} must be a table with the columns {' and '.join(known[0])}"
    if not isinstance(table, Table):
        raise ExplorerError(f"{wanted}.")
    tops = [list(table.header)] if table.header else table.head[:LONGEST_TITLE]
    for row, cells in enumerate(tops):
        names = [plain(cell) for cell in cells]
        for pair in known:
            if set(pair) <= set(names):
                body = table if table.header else table.take(slice(row + 1, None))
                return body, [names.index(name) for name in pair], True
    if not table.header:
        titles = (row for row, cells in enumerate(table.head) if sum(map(bool, cells)) > 1)
        table = table.take(slice(next(titles, 0), None))
    filled = sorted({at for cells in table.head for at, cell in enumerate(cells) if cell})
    if len(filled) != 2:
        begins = f" It begins with {some(table.head[0])}." if table.head else ""
        raise ExplorerError(f"{wanted}.{begins}")
    top = [table.header[at] if table.header else table.column(at).text_at(0) for at in filled]
    if not table.header:
        if len(table) == 1 or not is_header(top):
            return table, filled, False
        table = table.take(slice(1, None))
    return table, filled[::-1] if is_reversed(top, file.name) else filled, True
