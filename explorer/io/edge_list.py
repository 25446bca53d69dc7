"""Reading a table with one link a row."""

from collections import Counter

from explorer.errors import ExplorerError
from explorer.io.cells import unescape
from explorer.io.columns import choose_columns, find_ends
from explorer.io.links import TOTAL_WORDS, Links
from explorer.io.numbers import is_number, is_weight, parse_weights
from explorer.io.options import ReadOptions
from explorer.io.table import Table

LONGEST_TITLE = 20
_SAMPLE = 1_000


def find_known_header(table: Table) -> int | None:
    """The row near the top that holds known column names."""
    for row, cells in enumerate(table.rows[: LONGEST_TITLE + 1]):
        # A sentence such as "trips from home to work" has the words, but not the width.
        if find_ends(cells) and (table.separator != " " or len(cells) <= _usual_width(table) + 1):
            return row
    return None


def read_edge_list(table: Table, options: ReadOptions) -> Links:
    """Take the title and the header off a table, and read the rest as links."""
    header = _take_header(table, options)
    _drop_footer(table)
    rows = table.rows
    if not rows:
        raise ExplorerError(f"{table.name} has no rows of data.")
    width = len(header) if header else _usual_width(table)
    if header is None and table.separator != " ":
        width = max(width, min(3, max(map(len, rows))))
    if width < 2:
        raise table.error(0, f"a link needs two ends, but there is only {rows[0][0]!r}.")

    def is_numeric(column: int) -> bool:
        cells = [row[column] for row in rows[:_SAMPLE] if column < len(row) and row[column]]
        return bool(cells) and 2 * sum(map(is_number, cells)) >= len(cells)

    if header is None and width == 2 and any(len(row) == 3 and is_number(row[2]) for row in rows):
        width = 3
    columns = choose_columns(table.name, header, width, is_numeric, options, table.notes)

    sources, targets, cells, kept = [], [], [], []
    for at, row in enumerate(rows):
        if len(row) > width:
            raise table.error(at, f"{len(row)} cells, where other rows have {width}.")
        row += [""] * (width - len(row))
        source, target = row[columns.source], row[columns.target]
        if row == header:
            table.notes.append(f"Repeated header skipped on line {table.lines[at]}.")
        elif source and target:
            sources.append(unescape(source))
            targets.append(unescape(target))
            cells.append("" if columns.weight is None else row[columns.weight])
            kept.append(at)
        elif any(cell.casefold().rstrip(":") in TOTAL_WORDS for cell in row):
            table.notes.append(f"Total skipped on line {table.lines[at]}.")
        else:
            raise table.error(at, "a link needs two ends, and one is missing.")

    weights = None
    if columns.weight is not None:
        if missing := cells.count(""):
            table.notes.append(f"Rows without a weight, counted as 1: {missing:,}.")
        weights = parse_weights(
            cells,
            1.0,
            table.separator,
            options.decimal,
            lambda position, cause: table.error(kept[position], cause),
            table.notes,
        )
    return Links(sources, targets, weights, notes=table.notes)


def _usual_width(table: Table) -> int:
    widths = Counter(map(len, table.rows[-_SAMPLE:]))
    return max(widths, key=lambda width: (width > 1, widths[width], width))


def _take_header(table: Table, options: ReadOptions) -> list[str] | None:
    known = None if options.header == "no" else find_known_header(table)
    table.drop_title(_title_length(table) if known is None else known)
    _drop_empty_first_columns(table)
    first = table.rows[0]
    if known is None and options.header != "yes":
        if find_ends(table.commented_header) and len(table.commented_header) == len(first):
            return table.commented_header
        if options.header == "no" or not _is_text_above_numbers(table):
            return None
    del table.rows[0], table.lines[0]
    return first


def _title_length(table: Table) -> int:
    """Leading rows that have another width than the data, and name none of its nodes."""
    width, rows = _usual_width(table), table.rows
    for at, row in enumerate(rows[:LONGEST_TITLE]):
        filled = sum(map(bool, row))
        if filled > 1 and (len(row) == width or _names_a_node(table, at)):
            return at
    return 0


def _names_a_node(table: Table, at: int) -> bool:
    ends = set(table.rows[at][:2])
    return any(not ends.isdisjoint(row[:2]) for row in table.rows[at + 1 :])


def _is_text_above_numbers(table: Table) -> bool:
    first, body = table.rows[0], table.rows[1 : _SAMPLE + 1]
    for column, cell in enumerate(first):
        below = [row[column] for row in body if column < len(row) and row[column]]
        if below and not is_weight(cell) and 2 * sum(map(is_number, below)) > len(below):
            # A row that names nodes is a link, whose stray word must be reported.
            return not _names_a_node(table, 0)
    return False


def _drop_empty_first_columns(table: Table) -> None:
    while not any(row[0] for row in table.rows):
        for row in table.rows:
            del row[0]


def _drop_footer(table: Table) -> None:
    """Skip a closing remark: one cell, set apart by an empty line."""
    rows, lines = table.rows, table.lines
    start = len(rows)
    while start > 1 and len(rows[start - 1]) == 1:
        start -= 1
    if start < len(rows) and lines[start] > lines[start - 1] + 1:
        table.notes.append(f"Closing lines skipped: {len(rows) - start}, from {rows[start][0]!r}.")
        del rows[start:], lines[start:]
