"""Reading a table with one origin a row and one destination a column."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.errors import ExplorerError, Undecided, one_of, some
from explorer.reading.column import Column
from explorer.reading.ids import number_key, respellings
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.tables.header import LONGEST_TITLE
from explorer.reading.tables.names import find_ends, plain, side_of
from explorer.reading.tables.numbers import is_number, is_weight, number_in, parse_weights
from explorer.reading.tables.table import Table
from explorer.reading.totals import is_total_word

_CORNER_MARK = re.compile(r"[/\\|;]")


def find_label_row(table: Table) -> int | None:
    """Find the row near the top whose cells also occur in the first column."""
    if table.header is not None or len(table) > 2 * table.width + 2 * LONGEST_TITLE:
        return None
    margin = _margin(table)
    first_column = table.column(margin).tolist()
    for at, row in enumerate(table.head[:LONGEST_TITLE]):
        body = [cells[margin:] for cells in table.head[at + 1 : at + 51]]
        if body and _labels_a_matrix(row[margin:], first_column[at + 1 :], body):
            return at
    return None


def _labels_a_matrix(header: list[str], down: list[str], body: list[list[str]]) -> bool:
    if len(header) < 2 or len(down) > 2 * len(header) + LONGEST_TITLE:
        return False
    has_corner = max(map(len, body)) <= len(header)
    corner, across = header[0] if has_corner else None, list(filter(None, header[has_corner:]))
    cells = [cell for row in body for cell in row[1:]]
    holds_weights = 2 * sum(map(is_weight, cells)) > len(cells)
    if across == down and len(set(down)) == len(down) > 2:
        return (
            not (corner and is_number(corner))
            or _are_increasing(down)
            or not any(map(is_number, down))
        )
    shared = shared_labels(down, across)
    if corner == "" and holds_weights:  # the two sides may be different things
        return shared > 1 or (len(across) > 1 and not any(map(is_number, [*across, *down])))
    # Rows such as "1 2 3" and "2 3 1" are links, though they look alike.
    if corner and (is_number(corner) or corner in down):
        return False
    return holds_weights and shared > 1 and 2 * shared >= len(set(across))


def _are_increasing(labels: list[str]) -> bool:
    """Whether these are whole numbers in rising order, as the numbers of zones are."""
    numbers = [int(label) for label in labels if label.isdecimal()]
    return len(numbers) == len(labels) > 3 and numbers == sorted(numbers)


def shared_labels(down: Sequence[str], across: Sequence[str]) -> int:
    changes = respellings("", down, across, "numbers")
    rows, columns = (
        {number_key(changes.get(label, label)).casefold() for label in side}
        for side in (down, across)
    )
    return len(rows & columns - {""})


def is_bare_matrix(table: Table) -> bool:
    """Whether the table is a square of numbers that cannot well be an edge list.

    It may have labels above it, but has none beside it.
    """
    labels, square = _labels_above(table)
    rows, count = square.head, len(square)
    if count < 3 or any(len(row) != count for row in rows) or len(labels) not in (0, count):
        return False
    empty_diagonal = all(number_in(row[at]) == 0 for at, row in enumerate(rows))
    return (count > 4 or empty_diagonal) and all(is_weight(c) for row in rows for c in row)


def _labels_above(table: Table) -> tuple[list[str], Table]:
    if table.header is not None:
        return list(table.header), table
    if len(table) == len(table.head[0]) + 1 and not find_ends(table.head[0]):
        return table.head[0], table.take(slice(1, None))
    return [], table


def refuse_misplaced_labels(table: Table) -> None:
    """Refuse a matrix whose row labels are not in its first column."""
    top, body = table.head[0], table.head[1:50]
    words = [[cell for cell in row if not is_weight(cell)] for row in body]
    labels = {found[0] for found in words if len(found) == 1 and found[0] in top}
    if len(labels) == len(body) > 1:
        raise ExplorerError(
            f"{table.name} looks like a matrix, whose first column must then hold the rows' "
            "labels. If it is an edge list, set the option layout."
        )


def read_matrix(table: Table, options: ReadOptions) -> Links:
    """Read a matrix, aligned by its labels. One without labels is numbered from 0."""
    label_row = find_label_row(table)
    corner = (table.header or table.head[label_row or 0])[_margin(table) :][:1]
    if options.rows is None and corner and rows_are_destinations(corner[0]):
        if not _CORNER_MARK.search(corner[0]):
            raise Undecided(
                f"{table.name}: {corner[0]!r} in the corner could name the rows or the columns. "
                "Set the option rows to 'destinations' or 'origins'.",
                one_of("rows", ["destinations", "origins"]),
            )
        options = replace(options, rows="destinations")
        table = table.noting(f"The rows are destinations, as {corner[0]!r} says (option: rows).")
    if label_row is None and is_bare_matrix(table):
        labels, body = _labels_above(table)
        how = "rows are in the order of the columns" if labels else "nodes are numbered from 0"
        body = body.noting(f"A matrix without labels for its rows: {how} (option: layout).")
        across = down = labels or [str(number) for number in range(len(table))]
    else:
        across, down, body = _split_labels(table.without_title(label_row or 0))
    down, across = meeting_labels(table.name, down, across, options)
    grid = body.cells.to_numpy(object, na_value="NaN")
    rows, columns = np.nonzero((grid != "") & (grid != "0") & (grid != 0))
    cells = Column.of_values(pd.Series(grid[rows, columns], dtype=object), body.clean)
    beyond = (columns >= len(across)) & cells.passes(bool)
    if beyond.any():
        row = rows[beyond.argmax()]
        count = columns[rows == row].max() + 1
        raise body.error(row, f"{count} weights under {len(across)} labels.")
    # Any mark may stand on the diagonal. Only a number there is a loop of known weight.
    own_column = pd.Index(across).get_indexer(pd.Index(down))
    is_mark = (own_column[rows] == columns) & ~cells.passes(is_number)
    kept = np.flatnonzero((columns < len(across)) & ~is_mark)
    parsed = parse_weights(cells, 0.0, body.separator, options)
    weights = parsed.checked(kept, lambda at: body.at(rows[kept[at]]))
    marks = np.flatnonzero(is_mark & cells.passes(bool))
    weights, kept = np.append(weights, np.full(len(marks), np.nan)), np.append(kept, marks)
    entries = sparse.coo_array((weights, (rows[kept], columns[kept])), (len(down), len(across)))
    links = matrix_links(entries, down, across, options)
    notes = [*body.notes, *parsed.notes, *links.notes]
    if options.rows is None:
        notes.append("A matrix whose rows are taken as origins (option: rows).")
    return replace(links, notes=notes, from_a_table=True)


def rows_are_destinations(corner: str) -> bool:
    r"""Tell whether the rows are destinations. A corner such as "To \ From" names rows first."""
    parts = _CORNER_MARK.split(corner)
    of_rows = [part for part in parts if re.search(r"\b(down|rows?)\b", part, re.IGNORECASE)]
    return side_of((of_rows or parts)[0]) > 0 and plain(corner) != "to"  # it points to the columns


def meeting_labels(
    name: str, down: Sequence[str], across: Sequence[str], options: ReadOptions
) -> tuple[list[str], list[str]]:
    changes = respellings(name, down, across, options.ids)
    down, across = ([changes.get(label, label) for label in side] for side in (down, across))
    for side in (down, across):
        label, times = Counter(side).most_common(1)[0]
        if times > 1:
            raise ExplorerError(f"{name}: two rows or two columns are labelled {label!r}.")
    return down, across


def matrix_links(
    entries: Any, down: Sequence[str], across: Sequence[str], options: ReadOptions
) -> Links:
    """The links of a SciPy matrix in COO form. Saying what the rows are gives them a direction."""
    ends = [
        Column(entries.row, np.array(down, object)),
        Column(entries.col, np.array(across, object)),
    ]
    if options.rows == "destinations":
        ends.reverse()
    weights = entries.data.astype(float)
    weights[np.isin(weights, [number_in(marker) for marker in options.missing])] = np.nan
    links = Links(ends[0], ends[1], weights, [*across, *down], True if options.rows else None)
    if one_sided := [x for x in sorted(set(across) ^ set(down)) if not is_total_word(x)]:
        return links.noting(f"Labels on one side only: {some(one_sided)}.")
    return links


def _margin(table: Table) -> int:
    """How many columns on the left are empty, below any title."""
    last_rows = table.rows(slice(-2, None))
    return min(next((at for at, cell in enumerate(row) if cell), 0) for row in last_rows)


def _split_labels(table: Table) -> tuple[list[str], list[str], Table]:
    """The columns' labels, the rows' labels, and the cells between them."""
    table = table.take(slice(None), slice(_margin(table), None))
    header = list(table.header or table.head[0])
    body = table if table.header else table.take(slice(1, None))
    while (
        len(body) > 1 and len(last := body.rows(slice(-1, None))[0]) == 1 and last[0] not in header
    ):
        body = body.take(slice(-1)).noting(f"Closing line skipped: {last[0]!r}.")
    if len(body) == 0 or not header:
        raise ExplorerError(f"{table.name} has labels, but no rows under them.")
    down, widest = body.column(0).tolist(), max(map(len, body.head))
    # R leaves the corner cell out.
    is_label = header[0] != "" and shared_labels(down, header[:1]) > 0
    has_corner = header[0] == "" or (widest <= len(header) and not is_label)
    across, body = header[has_corner:], body.take(slice(None), slice(1, None))
    body, down = _without_unlabelled_totals(body, down, len(across))
    for labels, side in ((across, "column"), (down, "row")):
        label, times = Counter(labels).most_common(1)[0] if labels else ("", 0)
        if "" in labels or times != 1:
            wrong = "" if "" in labels else label
            cause = (
                f"a second {side} is labelled {wrong!r}." if wrong else f"a {side} has no label."
            )
            if side == "column":
                raise table.error(0, cause)
            raise body.error(len(down) - 1 - down[::-1].index(wrong), cause)
    return across, down, body


def _without_unlabelled_totals(
    body: Table, down: list[str], labels: int
) -> tuple[Table, list[str]]:
    """Drop a last row or column that has no label and holds the sums of the others."""

    def values(block: Table) -> Any:
        return np.nan_to_num(
            [list(map(number_in, block.column(at).tolist())) for at in range(block.width)]
        ).T

    if len(down) > 2 and down[-1] == "":
        grid = values(body)
        if np.allclose(grid[-1, :labels], grid[:-1, :labels].sum(axis=0), rtol=0.01):
            body, down = body.take(slice(-1)).noting("A last row of totals is left out."), down[:-1]
    if body.width > labels and any(body.column(labels).present()):
        grid = values(body)
        if np.allclose(grid[:, labels], grid[:, :labels].sum(axis=1), rtol=0.01):
            body = body.take(slice(None), slice(labels)).noting(
                "A last column of totals is left out."
            )
    return body, down
