"""Telling a matrix from an edge list, and proposing where its labels and its flows are."""

from itertools import takewhile
from typing import NamedTuple

import numpy as np

from explorer.errors import Answer, one_of, some
from explorer.reading.ids import loose_id, spelled, stems
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.header import (
    LONGEST_TITLE,
    Row,
    Shape,
    names_ends,
    propose_first_row,
    propose_last_row,
)
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.listing import Applied, sides
from explorer.reading.tables.names import is_total_word, plain, side_of, words_of
from explorer.reading.tables.numbers import is_number, is_weight
from explorer.reading.tables.table import Table

_LABEL_COLUMNS = 6
_CORNER_MARKS = str.maketrans("/\\|", ";;;")


class Corner(NamedTuple):
    """The row and the column that have the labels. `is_sure` is false for a mere likeness."""

    row: int | None
    column: int | None
    is_sure: bool = True


def _rows(table: Table) -> list[Row]:
    return table.head if table.header is None else [list(table.header), *table.head]


def find_corner(table: Table, options: ReadOptions) -> Corner | None:
    """None for a table that is no matrix."""
    rows = _rows(table)
    tops = rows[: LONGEST_TITLE if table.header is None else 1]
    full = (at for at, row in enumerate(tops) if len(row) >= len(rows[len(rows) // 2]))
    headers = (at for at in full if names_ends(tops[at][:60]))
    tops = tops[: next(headers, LONGEST_TITLE) + 1]
    for column in range(min(table.width - 1, _LABEL_COLUMNS)):
        down = _keys(["".join(row[column : column + 1]) for row in rows[:300]], options)
        for at, row in enumerate(tops):
            across = _keys(row[column + 1 :], options)
            shared = set(across).intersection(down[at + 1 :]) - {""}
            if len(shared) > 1:
                if _labels_a_matrix(rows[at:], column, across, down[at:], shared):
                    return Corner(at, column)
                break
    return _unmatched_corner(table, rows, is_matrix=options.layout == "matrix")


def _keys(labels: list[str], options: ReadOptions) -> list[str]:
    cut = {label: spelled(label, options) for label in set(labels)}
    stem = stems([cut[label] for label in labels[1:] if label])
    keys = {label: loose_id(stem.get(own, own)) for label, own in cut.items()}
    return [keys[label] for label in labels]


def _labels_a_matrix(
    rows: list[Row], column: int, across: Row, down: Row, shared: set[str]
) -> bool:
    """Rows such as "1 2 3" and "2 3 1" are links, though they look like a matrix."""
    corner, labels, body = rows[0][column], set(across) - {""}, rows[1:51]
    cells = [cell for row in body for cell in row[column + 1 : 60]]
    if 2 * sum(map(is_weight, cells)) <= len(cells):
        return False
    if names_ends(rows[0][:60]):  # places can be called Start and End
        return labels == shared
    if max(map(len, body)) == len(rows[0]) + 1 and down[0] == down[1]:  # R leaves the corner out
        return True
    if is_number(corner) or (corner and down[0] in down[1:] and down[0] in labels):
        return across == down[1:] and len(across) > 3
    is_list = all(map(is_number, labels)) and len(set(down)) > 2 * len(labels) + LONGEST_TITLE
    return not is_list and 2 * len(shared) >= min(len(labels), len(body))


def _unmatched_corner(table: Table, rows: list[Row], is_matrix: bool) -> Corner | None:
    """A block of numbers whose labels are on one side, on none, or of two kinds."""
    wide = list(filter(Shape(table).is_wide, rows))
    if len(wide) < 2 or (names_ends(wide[0][:60]) and not is_matrix):
        return Corner(0, 0) if is_matrix else None
    top, width, count = rows.index(wide[0]), max(map(len, wide)), len(wide) - 1
    count += len(table) - len(table.head)
    first, *body = (row + [""] * (width - len(row)) for row in wide)
    columns = dict(enumerate(zip(*body[:50], strict=True)))
    used = [at for at, cells in columns.items() if any(cells) or first[at]]
    text = [at for at in used if 2 * sum(map(is_weight, columns[at])) <= len(columns[at])]
    numbers = [at for at in used if at not in text]
    has_header = count == len(numbers) or not first[used[0]]
    has_header |= not all(is_weight(first[at]) for at in numbers)
    is_square = count + (not has_header) == len(numbers)
    corner = Corner(top if has_header else None, text[0] if text else None)
    if is_matrix:
        return corner if is_square else Corner(top, [*text, *used][0])
    if not text:
        square = body if has_header else [first, *body]
        is_full = is_square and count > 1 and all(map(all, (row[used[0] :] for row in square)))
        diagonal = {row[at] for at, row in zip(used, square, strict=False)}
        has_no_loops = is_full and diagonal == {"0"}
        return corner if has_no_loops or (is_full and len(used) > 4) else None
    has_labels = text == used[:1] and len({row[text[0]] for row in body}) == len(body)
    is_sure = not first[used[0]] if has_header else is_square and len(numbers) > 3
    if has_labels and (is_sure or (has_header and len(numbers) > 2)) and len(numbers) > 1:
        return corner._replace(is_sure=is_sure)
    return None


def propose_matrix(table: Table, corner: Corner, proposal: Proposal) -> Columns:
    given, rows = proposal.given, _rows(table)
    proposal.assume(layout="matrix", labels="both")
    if not corner.is_sure and given.layout is None:
        proposal.ask(
            "It could be a matrix, though no label is both a row's and a column's.",
            "Set the option layout to 'matrix' if it is, or else name source and target.",
            [Answer("It is a matrix", (("layout", "matrix"),))],
        )
    if table.header is None:
        _propose_extent(table, corner, proposal)
    proposal.columns = columns = Columns.of(table, proposal.recipe)
    margin = table.width - columns.table.width
    if corner.column is not None:
        proposal.assume(source=columns.reference(max(corner.column - margin, 0)))
    labelled = columns.role("source", proposal.recipe)
    proposal.assume(target=columns.reference(_first_flows(columns, max(labelled, default=-1) + 1)))
    if corner.row is None or corner.column is None:
        proposal.assume("A matrix without labels on both sides, in one order (option: layout).")
    if given.rows is None:
        flows = margin + columns.role("target", proposal.recipe)[0]
        above = rows[corner.row - 1] if corner.row else []
        title = "".join(columns.names[at] for at in labelled[:1] if columns.table.header)
        beside, over = (" ".join(filter(None, cells)) for cells in (above[:flows], above[flows:]))
        is_heading = len(set(above[flows:])) < 4  # and no second row of labels
        _propose_rows(title, beside, over if is_heading else "", proposal)
    if given.rows or proposal.recipe.rows == "destinations":
        proposal.assume(direction="directed")
    return columns


def _propose_extent(table: Table, corner: Corner, proposal: Proposal) -> None:
    """Further rows of the header lie between the labels and the first row with numbers."""
    shape, rows = Shape(table), table.head
    first = corner.row
    if first is None:
        first = next((at for at, row in enumerate(rows) if shape.is_wide(row)), 0)
    top, column = first, corner.column or 0
    if corner.row and not "".join(rows[first][column : column + 1]):
        top -= len(rows[first - 1]) > column + 1  # headings, of which one may name the labels
    top = 0 if proposal.given.first_row else top
    propose_first_row(table, top, proposal)

    def has_only_words(row: Row) -> bool:
        cells = list(filter(None, row[(corner.column or 0) + 1 :]))
        return len(cells) > 1 and not any(map(is_weight, cells))

    more = len(list(takewhile(has_only_words, rows[first + 1 : first + LONGEST_TITLE])))
    proposal.assume(
        header="no" if corner.row is None else "yes", header_rows=first - top + 1 + more
    )
    propose_last_row(table, proposal, shape)


def _first_flows(columns: Columns, start: int) -> int:
    """Skip the columns of words, such as names and notes, and the codes between them."""
    first = start
    for at in range(start, min(start + _LABEL_COLUMNS, len(columns.names) - 1)):
        cells = {row[at] for row in columns.table.head if row[at:]} - {""}
        words = [cell for cell in cells if not is_weight(cell)]
        is_unused = at == first and not columns.names[at]
        if is_unused or len(words) > max(1, len(cells) / 2):
            first = at + 1
    return first if first < len(columns.names) else 0


def rows_are_destinations(corner: str) -> bool:
    r"""Tell whether the rows are destinations. A corner such as "To \ From" names rows first."""
    parts = corner.translate(_CORNER_MARKS).split(";")
    of_rows = [part for part in parts if {"down", "row", "rows"}.intersection(words_of(part))]
    return side_of((of_rows or parts)[0]) > 0 and plain(corner) != "to"  # it points to the columns


def _propose_rows(corner: str, beside: str, over: str, proposal: Proposal) -> None:
    """`over` is the heading above the columns' labels, and `beside` the one above the corner."""
    by_corner, by_heading = rows_are_destinations(corner), side_of(over) < 0 < len(over) < 60
    # Headings such as "residence in 2010" and "residence before" tell the way in unknown words.
    are_alike = not set(words_of(over)).isdisjoint(words_of(f"{beside} {corner}"))
    is_told = are_alike and "labels" not in words_of(over)  # as Excel heads any pivot table
    is_told = is_told and not any(map(side_of, (corner, beside, over)))
    if by_corner and (by_heading or ";" in corner.translate(_CORNER_MARKS)):
        note = f"The rows are destinations, as {corner!r} says (option: rows)."
        proposal.assume(note, rows="destinations")
    elif by_corner or is_told or (by_heading and side_of(corner) == 0):
        headings = some(list(dict.fromkeys(filter(None, (beside, corner, over)))))
        proposal.ask(
            f"It has the headings {headings}. Are its rows origins or destinations?",
            "Set the option rows to 'destinations' or 'origins'.",
            one_of("rows", ["destinations", "origins"]),
        )
    else:
        proposal.assume("A matrix whose rows are taken as origins (option: rows).", rows="origins")


def ask_about_labels(columns: Columns, applied: Applied, proposal: Proposal) -> None:
    """Ask where the labels of a square could be the same places, spelled in two ways."""
    nodes, given = set(applied.links.nodes), proposal.given
    origins, destinations = (
        [label for label in side if label in nodes and not is_total_word(label)]
        for side in sides(applied.links)
    )
    apart = sorted(set(origins) ^ set(destinations))
    if apart:
        proposal.assume(f"Labels on one side only: {some(apart)}.")
    if apart and len(applied.without_end) and given.labels is None:
        line = columns.table.lines[applied.listing.rows[applied.without_end[0]]]
        proposal.ask(
            f"Flows on line {line} have no label, and {some(apart, 3)} are on one side only.",
            "Set the option labels to 'rows' or 'columns' if both sides are in one order, or to "
            "'both' to leave those flows out.",
            one_of("labels", ["both", "rows", "columns"]),
        )
    elif apart and len(origins) == len(destinations) > 2 and given.labels is None:
        is_same = np.equal(np.array(origins, object), np.array(destinations, object))
        is_in_order = 2 * (~is_same).sum() == len(apart)
        if is_in_order:
            at = int(is_same.argmin())
            proposal.ask(
                f"It is square, but has {origins[at]!r} on one side for {destinations[at]!r} on "
                "the other.",
                "Set the option labels to 'rows' or 'columns' if they are the same places in one "
                "order, or else to 'both'.",
                one_of("labels", ["rows", "columns", "both"]),
                has_evidence=bool(is_same.mean() > 0.5),
            )
