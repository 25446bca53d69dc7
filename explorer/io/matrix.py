"""Reading a table with one origin a row and one destination a column."""

from collections import Counter

import numpy as np

from explorer.errors import ExplorerError, some
from explorer.io.edge_list import LONGEST_TITLE
from explorer.io.links import TOTAL_WORDS, Links
from explorer.io.numbers import is_number, is_weight, parse_weights
from explorer.io.options import ReadOptions
from explorer.io.table import Table


def find_label_row(table: Table) -> int | None:
    """The row near the top whose cells come again down the first column."""
    margin = _margin(table)
    for at, row in enumerate(table.rows[:LONGEST_TITLE]):
        header, body = row[margin:], table.rows[at + 1 :]
        if len(header) < 2 or not body or len(body) > 2 * len(header) + LONGEST_TITLE:
            continue
        down = [cells[margin].casefold() for cells in body if len(cells) > margin]
        width = max(map(len, body)) - margin
        across = {label.casefold() for label in header[width <= len(header) :] if label}
        shared = across.intersection(down)
        cells = [cell for cells in body[:50] for cell in cells[margin + 1 :]]
        if len(shared) < 2 or 2 * sum(map(is_weight, cells)) <= len(cells):
            continue
        # Rows such as "1 2 3" and "2 3 1" are links, though they look alike.
        if is_number(header[0]) and width <= len(header):
            continue
        if 2 * len(shared) >= len(across) or not header[0]:
            return at
    return None


def is_bare_matrix(table: Table) -> bool:
    """Whether the table is a square of numbers that cannot well be an edge list."""
    rows = table.rows
    if len(rows) < 3 or any(len(row) != len(rows) for row in rows):
        return False
    empty_diagonal = all(row[at] in ("0", "0.0") for at, row in enumerate(rows))
    return (len(rows) > 4 or empty_diagonal) and all(is_weight(c) for row in rows for c in row)


def refuse_misplaced_labels(table: Table) -> None:
    """Stop a matrix whose row labels are not in its first column from passing for an edge list."""
    top, body = table.rows[0], table.rows[1:50]
    words = [[cell for cell in row if not is_weight(cell)] for row in body]
    labels = {found[0] for found in words if len(found) == 1 and found[0] in top}
    if len(labels) == len(body) > 1:
        raise ExplorerError(
            f"{table.name} looks like a matrix, whose first column must then hold the rows' "
            "labels. If it is an edge list, set the option layout."
        )


def read_matrix(table: Table, options: ReadOptions) -> Links:
    """Read a matrix, aligned by its labels. One without labels is numbered from 0."""
    table.hold()
    label_row = find_label_row(table)
    if label_row is None and is_bare_matrix(table):
        table.notes.append("A matrix without labels: nodes are numbered from 0 (option: layout).")
        across = down = [str(number) for number in range(len(table.rows))]
        body = table.rows
    else:
        table.drop_title(label_row or 0)
        across, down, body = _split_labels(table)
    first = len(table.rows) - len(body)

    at, columns, cells = [], [], []
    for row, values in enumerate(body):
        if len(values) > len(across):
            raise table.error(first + row, f"{len(values)} weights under {len(across)} labels.")
        for column, cell in enumerate(values):
            # Any mark may stand on the diagonal; only a number there is a loop.
            if cell not in ("", "0") and (down[row] != across[column] or is_number(cell)):
                at.append(row)
                columns.append(column)
                cells.append(cell)
    weights = parse_weights(
        cells,
        0.0,
        table.separator,
        options.decimal,
        lambda position, cause: table.error(first + at[position], cause),
        table.notes,
    )
    ends = [[down[row] for row in at], [across[column] for column in columns]]
    if options.rows is None:
        table.notes.append("A matrix whose rows are taken as origins (option: rows).")
    if options.rows == "destinations":
        ends.reverse()
    if one_sided := {x for x in set(across) ^ set(down) if x.casefold() not in TOTAL_WORDS}:
        table.notes.append(f"Labels on one side only: {some(sorted(one_sided))}.")
    return Links(ends[0], ends[1], np.asarray(weights), [*across, *down], True, table.notes)


def _margin(table: Table) -> int:
    """How many columns on the left are empty, below any title."""
    return min(next(at for at, cell in enumerate(row) if cell) for row in table.rows[-2:])


def _split_labels(table: Table) -> tuple[list[str], list[str], list[list[str]]]:
    margin = _margin(table)
    header, *body = (row[margin:] or [""] for row in table.rows)
    if not body:
        raise ExplorerError(f"{table.name} has labels, but no rows under them.")
    # R leaves the corner cell out.
    has_corner = max(map(len, body)) <= len(header) and header[0] not in (row[0] for row in body)
    across = header[has_corner:]
    while len(body) > 1 and len(body[-1]) == 1 and body[-1][0] not in header:
        table.notes.append(f"Closing line skipped: {body.pop()[0]!r}.")
        table.rows.pop()
    down = [row[0] for row in body]
    if set(across).isdisjoint(down):  # the same labels, with one side in capitals
        spelled = {label.casefold(): label for label in down}
        across = [spelled.get(label.casefold(), label) for label in across]
    for labels, side in ((across, "column"), (down, "row")):
        label, times = Counter(labels).most_common(1)[0] if labels else ("", 0)
        if "" in labels or times != 1:
            wrong = "" if "" in labels else label
            row = 0 if side == "column" else len(down) - down[::-1].index(wrong)
            cause = (
                f"a second {side} is labelled {wrong!r}." if wrong else f"a {side} has no label."
            )
            raise table.error(row, cause)
    return across, down, [row[1:] for row in body]
