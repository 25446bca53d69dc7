"""Select the rows of an edge list that are links and pass the `where` tests."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Array
from explorer.errors import Answer, ExplorerError, Undecided
from explorer.reading.links import amount, left_out
from explorer.reading.options import ReadOptions
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.numbers import Weights, is_number, parse_weights
from explorer.reading.tables.roles import Roles
from explorer.reading.tables.table import Table
from explorer.reading.tables.where import apply_test
from explorer.reading.totals import is_total_word

# How R, databases and spreadsheets write a missing value. NA is also Namibia.
_NULLS = ("NA", "N/A", "#N/A", "NULL", "null", "\\N", "NaN", "nan", "None")
_MIN_CODES = 5


class KeptRows(NamedTuple):
    """The selected rows. `weights` covers the whole table; `tested` lists the `where` columns."""

    rows: Array
    weights: Weights | None
    tested: list[int]
    notes: list[str]


def kept_rows(columns: Columns, roles: Roles, options: ReadOptions) -> KeptRows:
    table, notes = columns.table, list[str]()
    weights = values = None
    if roles.weight is not None:
        weights = parse_weights(table.column(roles.weight), np.nan, table.separator, options)
        values = weights.values
    is_kept = ~_repeated_headers(table, roles, notes)
    lacks_end = np.zeros(len(table), bool)
    is_part = max(len(roles.source), len(roles.target)) > 1
    ends = (*roles.source, *roles.target)
    for together in [(at,) for at in ends] if is_part else [ends]:
        lacks_end |= _is_empty(columns, together, is_kept, is_part)
    is_kept &= ~_remarks(table, lacks_end, notes)
    _refuse_extra_cells(columns, is_kept)

    tests = [apply_test(columns, text) for text in options.where]
    for test in tests:
        notes.append(left_out(f"by where {test.text!r}", is_kept & ~test.passed, values))
        is_kept &= test.passed
    lacks_end &= is_kept
    if lacks_end.any():
        _refuse_many_without_end(columns, roles, lacks_end, is_kept)
        notes.append(
            f"Rows left out because an end is missing: {amount(lacks_end, values)} "
            f"(the first is line {table.lines[lacks_end.argmax()]})."
        )
    rows = np.flatnonzero(is_kept & ~lacks_end)
    if len(rows) == 0:
        cause = "no row passes all tests of the option where" if tests else "no row has two ends"
        raise ExplorerError(f"{table.name} has no links: {cause}.")
    return KeptRows(rows, weights, [test.column for test in tests], notes)


def _repeated_headers(table: Table, roles: Roles, notes: list[str]) -> Array:
    """Mark rows that repeat the header, as happens when files are concatenated."""
    repeats = np.zeros(len(table), bool)
    if table.header and not is_number(table.header[roles.source[0]]):
        source, target = (
            table.column(end[0]).passes(table.header[end[0]].__eq__)
            for end in (roles.source, roles.target)
        )
        repeats = source & target
    if repeats.any():
        notes.append(f"Repeated headers skipped: {repeats.sum():,}.")
    return repeats


def _is_empty(columns: Columns, ends: Sequence[int], is_kept: Array, is_part: bool) -> Array:
    """Mark rows that lack one of these ends, in all of which a word such as NA means the same.

    It counts as missing only among codes, or in a row with more NAs.
    """
    own = [columns.table.column(at) for at in ends]
    empty = {"", "(blank)"}  # the latter is Excel's, in a pivot table
    for null in {null for column in own for null in set(_NULLS).intersection(column.texts)}:
        others = {text for column in own for text in column.take(is_kept).present()} - {"", null}
        codes = sum(bool(re.search(r"\d", text)) for text in others)
        is_among_codes = codes >= 0.95 * len(others) and codes >= (1 if is_part else _MIN_CODES)
        has_null = np.any([column.passes(null.__eq__) for column in own], axis=0)
        rows = columns.table.rows(np.flatnonzero(has_null)[:100])
        if is_among_codes or null in ("\\N", "#N/A") or all(row.count(null) > 2 for row in rows):
            empty.add(null)
    return np.asarray(np.any([column.passes(empty.__contains__) for column in own], axis=0))


def _remarks(table: Table, lacks_end: Array, notes: list[str]) -> Array:
    """Mark total rows, and footnotes after the last link."""
    candidates, is_remark = np.flatnonzero(lacks_end), np.zeros(len(table), bool)
    candidates = candidates[-1_000:]
    last_link = len(table) - 1 - int(lacks_end[::-1].argmin())
    closing = []
    for row, cells in zip(candidates.tolist(), table.rows(candidates), strict=True):
        filled = [cell for cell in cells if cell and cell not in _NULLS]
        if not filled:
            is_remark[row] = True
        elif is_total_word(filled[0]) and all(map(is_number, filled[1:])):
            is_remark[row] = True
            notes.append(f"Total skipped on line {table.lines[row]}.")
        elif len(filled) == 1 and _has_other_separator(table, filled[0]):
            raise table.error(row, f"{filled[0]!r} does not use the separator of the other rows.")
        elif len(filled) == 1 and row > last_link and not _is_node(table, filled[0]):
            is_remark[row] = True
            closing.append(filled[0][:60])
    if closing:
        notes.append(f"Closing lines skipped: {len(closing)}, from {closing[0]!r}.")
    return is_remark


def _is_node(table: Table, text: str) -> bool:
    return sum(text in row for row in table.head) > 1


def _has_other_separator(table: Table, cell: str) -> bool:
    """Tell whether a row's only cell is really a link written with another separator."""
    parts = re.split(r"\s*[,;|\t]\s*", cell)
    parts = parts if len(parts) > 1 else cell.split()
    return 1 < len(parts) <= table.width and any(parts[0] in row for row in table.head)


def _refuse_extra_cells(columns: Columns, is_kept: Array) -> None:
    table, width = columns.table, len(columns.names)
    for at in range(width, table.width):
        is_extra = table.column(at).passes(bool) & is_kept
        if is_extra.any():
            row = int(is_extra.argmax())
            count = len(table.rows(slice(row, row + 1))[0])
            raise table.error(row, f"{count} cells, where other rows have {width}.")


def _refuse_many_without_end(
    columns: Columns, roles: Roles, lacks_end: Array, is_kept: Array
) -> None:
    """Ask the user if many rows lack an end, since a blank may mean "as above"."""
    most = (1 / 2 if roles.weight is None else 1 / 4) * is_kept.sum()
    if lacks_end.sum() <= max(most, 1):
        return
    row = int(lacks_end.argmax())
    if lacks_end.sum() == is_kept.sum():
        raise ExplorerError(f"{columns.table.at(row)}: a link needs two ends, and no row has both.")
    ends = (*roles.source, *roles.target)
    cells = {at: columns.table.column(at).text_at(row) for at in ends}
    at = next(at for at in ends if cells[at] in ("", "(blank)", *_NULLS))
    test = f"{columns.reference(at)}!={cells[at]}"
    raise Undecided(
        f"{columns.table.at(row)}: a link needs two ends, and {lacks_end.sum():,} of "
        f"{is_kept.sum():,} rows lack one. If a blank means the cell above, fill those in. "
        f"To leave the rows out, set the option where to {test!r}.",
        [Answer("Leave these rows out", (("where", test),))],
    )
