"""Finding where an edge list's titles and header end, and its links begin."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from explorer.errors import Answer, ExplorerError, Undecided, some
from explorer.reading.column import on_common_texts
from explorer.reading.options import ReadOptions
from explorer.reading.tables.delimited import split
from explorer.reading.tables.names import find_ends, twin_columns
from explorer.reading.tables.numbers import is_number, is_weight
from explorer.reading.tables.table import Table, trimmed

LONGEST_TITLE = 20
_YEAR = re.compile(r"(19|20)\d\d")


def find_known_header(table: Table, options: ReadOptions) -> int | None:
    """The row near the top that holds known column names, or those that the options give."""
    given = (options.source, options.target, options.weight)
    names = (part for name in given if name for part in (name, *name.split("+")))
    wanted = {name for name in names if name not in ("", "none") and not name.isdecimal()}
    usual_width = _usual_width(table)
    for row, cells in enumerate(table.head[: LONGEST_TITLE + 1]):
        # A sentence such as "trips from home to work" has the words, but not the width.
        is_sentence = table.separator == " " and len(cells) > usual_width + 1
        if is_sentence or all(map(is_weight, cells)):
            continue
        # "start,end,2" is a link between two nodes of those names.
        is_link = any(map(is_number, cells)) and _names_a_node(table, row)
        if not is_link and (find_ends(cells) or not wanted.isdisjoint(cells)):
            return row
        # The headings that span a second row of names, such as Residence and Work, have gaps.
        if all(cells[1:]) and twin_columns(cells) and not _names_a_node(table, row):
            return row
    return None


def with_header(table: Table, options: ReadOptions) -> Table:
    """Split off titles and header. The result's `header` is None if the file has none."""
    if table.header is not None:
        return table
    known = None if options.header == "no" else find_known_header(table, options)
    at = _first_row(table) if known is None else known
    above = table.head[at - 1] if at else []
    table = table.without_title(at)
    margin = min(next((c for c, cell in enumerate(row) if cell), table.width) for row in table.head)
    if 0 < margin < table.width:
        table, above = table.take(slice(None), slice(margin, None)), above[margin:]
    first = table.head[0]
    if known is None and options.header != "yes":
        commented = trimmed(split(table.comments[-1], table.separator)) if table.comments else []
        if find_ends(commented) and len(commented) == len(first):
            return replace(table, header=tuple(commented))
        if options.header == "no":
            return table
        if not _is_text_above_numbers(table, 0) and not _is_numbering_above_text(table):
            _ask_if_header(table)
            return table
    if len(table) == 1:
        raise ExplorerError(f"{table.name} has no rows of data.")
    # R numbers the rows, and gives that column no name.
    if all(
        row[:1] == [str(at)] and len(row) > len(first) for at, row in enumerate(table.head) if at
    ):
        first, above = ["", *first], []
    return replace(table.take(slice(1, None)), header=_names(first, above))


def width_of(table: Table) -> int:
    """Return the number of columns. A row with more cells is an error."""
    if table.header is not None:
        return len(table.header)
    if table.separator != " ":
        return max(map(len, table.head))
    has_weights = any(len(row) == 3 and is_number(row[2]) for row in table.head)
    return max(_usual_width(table), 3 if has_weights else 0)


def _usual_width(table: Table) -> int:
    widths = Counter(map(len, table.head))
    return max(widths, key=lambda width: (width > 1, widths[width], width))


def _first_row(table: Table) -> int:
    """The fullest row of names above the numbers, or else the first row that is no title."""
    width, named = _usual_width(table), list[int]()
    filled = [sum(map(bool, row)) for row in table.head[:LONGEST_TITLE]]
    for at, row in enumerate(table.head[:LONGEST_TITLE]):
        fits = len(row) == width if table.separator == " " else len(row) >= width
        if (
            filled[at] > 1
            and (fits or table.separator != " ")
            and _is_text_above_numbers(table, at)
        ):
            named.append(at)
        elif filled[at] > 1 and (fits or _names_a_node(table, at)):
            return max(reversed(named), key=filled.__getitem__, default=at)
    return 0


def _names_a_node(table: Table, at: int) -> bool:
    ends = set(filter(None, table.head[at][:2]))
    return any(
        not ends.isdisjoint(row[:2]) for row in table.head[at + 1 :] if row != table.head[at]
    )


def _is_text_above_numbers(table: Table, at: int) -> bool:
    for column, cell in enumerate(table.head[at]):
        if is_weight(cell):
            continue
        below = [row[column] for row in table.head[at + 1 :] if column < len(row) and row[column]]
        if 2 * sum(map(is_number, below)) > len(below):
            # A row that names nodes is a link, whose stray word must be reported.
            return not _names_a_node(table, at)
    return False


def _is_numbering_above_text(table: Table) -> bool:
    """Detect the default header 0, 1, 2 that pandas writes for unnamed columns."""
    first, *body = table.head
    names = [cell for cell in first if cell]
    is_numbering = len(names) > 1 and names == [str(at) for at in range(len(names))]
    ends = [cell for row in body for cell in row[len(first) - len(names) :][:2]]
    return is_numbering and bool(ends) and (first[0] == "" or not any(map(is_number, ends)))


def _ask_if_header(table: Table) -> None:
    """Ask whether the first row is a header if its ids, unlike most, occur nowhere else."""
    first = table.head[0]
    if len(table) < 4 or len(first) < 2 or _names_a_node(table, 0):
        return
    if any(is_number(cell) and not _YEAR.fullmatch(cell) for cell in first):
        return
    sources, targets = on_common_texts(table.column(0), table.column(1))
    times = np.bincount(np.append(sources.codes, targets.codes))
    is_tied_in = (times[sources.codes] > 1) | (times[targets.codes] > 1)
    if not is_tied_in[0] and is_tied_in[1:].mean() >= 0.9:
        raise Undecided(
            f"{table.at(0)}: {some(first[:2])} occur in no other row, so this could be a header. "
            "Set the option header to 'yes' or 'no'.",
            [
                Answer("It is a header", (("header", "yes"),)),
                Answer("It is a link", (("header", "no"),)),
            ],
        )


def _names(header: list[str], above: list[str]) -> tuple[str, ...]:
    """Return the column names. Empty or repeated ones get the heading from the row above."""
    names = [" ".join(name.split()) for name in header]
    if sum(map(bool, above)) < 2:
        return tuple(names)
    heading, full = "", []
    for at, name in enumerate(names):
        heading = " ".join("".join(above[at : at + 1]).split()) or heading
        full.append(f"{heading} {name}".strip() if not name or names.count(name) > 1 else name)
    return tuple(full)
