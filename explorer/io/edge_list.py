"""Reading a table with one link a row."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from operator import itemgetter

import numpy as np
import pandas as pd

from explorer.data.network import MAX_NODES
from explorer.errors import ExplorerError
from explorer.io.columns import Columns, choose_columns, find_ends
from explorer.io.links import TOTAL_WORDS, Links
from explorer.io.numbers import is_number, is_weight, parse_weights
from explorer.io.options import ReadOptions
from explorer.io.table import Row, Table

LONGEST_TITLE = 20
_SAMPLE = 1_000
_BATCH = 2_000
_ONE_END = "a link needs two ends, and one is missing."


def find_known_header(table: Table) -> int | None:
    """The row near the top that holds known column names."""
    for row, cells in enumerate(table.rows[: LONGEST_TITLE + 1]):
        # A sentence such as "trips from home to work" has the words, but not the width.
        if find_ends(cells) and (table.separator != " " or len(cells) <= _usual_width(table) + 1):
            return row
    return None


def read_edge_list(table: Table, options: ReadOptions) -> Links:
    """Take the title and the header off a table, and read the rest as links."""
    header = take_header(table, options)
    width = width_of(table, header)
    columns = columns_of(table, header, width, options)
    ends = itemgetter(columns.source, columns.target)
    codes, batch = array("i"), list[str]()
    # Ids are looked up in batches: one by one, each lookup would wait for memory.
    number = defaultdict[str, int](count().__next__)
    cells: list[str] = []
    lines, previous = array("q"), 0
    shared = dict[str, str]().setdefault  # millions of rows then hold each weight only once
    rows = table.all_rows()
    for line, row in rows:
        if len(row) != width:
            if len(row) > width:
                raise table.error_on(line, f"{len(row)} cells, where other rows have {width}.")
            if len(row) == 1 and 0 < previous < line - 1 and not _is_total(row):
                _skip_footer(table, line, row, rows)
                break
            row = row + [""] * (width - len(row))
        previous = line
        source, target = ends(row)
        if row == header:
            table.notes.append(f"Repeated header skipped on line {line}.")
        elif source and target:
            batch += source, target
            if len(batch) == _BATCH:
                codes.extend(map(number.__getitem__, batch))
                batch.clear()
                if len(number) > MAX_NODES:
                    raise table.error_on(line, f"this is past the limit of {MAX_NODES:,} nodes.")
            if columns.weight is not None:
                cells.append(shared(row[columns.weight], row[columns.weight]))
                lines.append(line)
        elif _is_total(row):
            table.notes.append(f"Total skipped on line {line}.")
        else:
            raise table.error_on(line, _ONE_END)

    codes.extend(map(number.__getitem__, batch))
    both = pd.Categorical.from_codes(np.array(codes), pd.Index(list(number), dtype=object))
    sources, targets = both[::2], both[1::2]
    weights = None
    if columns.weight is not None:
        weights = parse_weights(
            cells,
            1.0,
            table.separator,
            options.decimal,
            lambda position, cause: table.error_on(lines[position], cause),
            table.notes,
        )
    blanks = [at for at, cell in enumerate(cells) if not cell]
    directed = _stated_direction(table, header)
    return Links(sources, targets, weights, (), directed, table.notes, blanks=blanks)


def width_of(table: Table, header: list[str] | None) -> int:
    rows = table.rows
    if not rows:
        raise ExplorerError(f"{table.name} has no rows of data.")
    width = len(header) if header else _usual_width(table)
    if header is None and table.separator != " ":
        width = max(width, min(3, max(map(len, rows))))
    if width < 2:
        raise table.error(0, f"a link needs two ends, but there is only {rows[0][0]!r}.")
    if header is None and width == 2 and any(len(row) == 3 and is_number(row[2]) for row in rows):
        return 3
    return width


def columns_of(table: Table, header: list[str] | None, width: int, options: ReadOptions) -> Columns:
    def is_numeric(column: int) -> bool:
        cells = [row[column] for row in table.rows[:_SAMPLE] if column < len(row) and row[column]]
        return bool(cells) and 2 * sum(map(is_number, cells)) >= len(cells)

    return choose_columns(table.name, header, width, is_numeric, options, table.notes)


def _is_total(row: list[str]) -> bool:
    return any(cell.casefold().rstrip(":") in TOTAL_WORDS for cell in row)


def _skip_footer(table: Table, line: int, row: list[str], rest: Iterator[Row]) -> None:
    """A closing remark has one cell a line, and is set apart by an empty line."""
    widths = [len(cells) for _, cells in rest]
    if any(width > 1 for width in widths):
        raise table.error_on(line, _ONE_END)
    table.notes.append(f"Closing lines skipped: {len(widths) + 1}, from {row[0]!r}.")


def _stated_direction(table: Table, header: list[str] | None) -> bool | None:
    """What the first comment of SNAP or KONECT says, or Gephi's column Type."""
    words = {word for comment in table.heading[:1] for word in comment.casefold().split()[:1]}
    for column, name in enumerate(header or []):
        if name.casefold() == "type":
            words = {row[column].casefold() for row in table.rows if len(row) > column}
    if words in ({"undirected"}, {"sym"}):
        table.notes.append("Undirected, as the file says (option: direction).")
        return False
    return True if words in ({"directed"}, {"asym"}) else None


def _usual_width(table: Table) -> int:
    widths = Counter(map(len, table.rows[-_SAMPLE:]))
    return max(widths, key=lambda width: (width > 1, widths[width], width))


def take_header(table: Table, options: ReadOptions) -> list[str] | None:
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
    if margin := min(next(at for at, cell in enumerate(row) if cell) for row in table.rows):
        table.rows = [row[margin:] for row in table.rows]
        table.rest = (
            (line, row if any(row[:margin]) else row[margin:]) for line, row in table.rest
        )
