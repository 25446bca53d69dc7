"""Proposing where a table begins and ends, and whether it has a header."""

from collections import Counter
from collections.abc import Callable
from itertools import takewhile

from explorer.cached import cached
from explorer.errors import Answer, some
from explorer.reading.options import MOST_HEADER_ROWS
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.tables.columns import fullness
from explorer.reading.tables.names import find_ends, is_amount, twin_columns
from explorer.reading.tables.numbers import is_number, is_weight
from explorer.reading.tables.table import Table

Row = list[str]
LONGEST_TITLE = MOST_HEADER_ROWS // 2
_SAMPLE = 200
_YEARS = {str(year) for year in range(1_900, 2_100)}


class Shape:
    """What the records of a table look like, by which other rows are told from them."""

    def __init__(self, table: Table, is_node: Callable[[str], bool] | None = None) -> None:
        self.table, self.rows, self.is_node = table, table.head, is_node
        counts = Counter(_filled(row) for row in self.rows[:_SAMPLE] if _filled(row) > 1)
        self.usual = max(counts, key=lambda cells: (cells * counts[cells], cells), default=1)

    def is_wide(self, row: Row) -> bool:
        return _filled(row) > max(1, self.usual / 2)

    @cached
    def numeric(self) -> dict[int, bool]:
        """The columns of numbers, and for each whether they are years."""
        wide = list(filter(self.is_wide, self.rows[:_SAMPLE]))
        found = {}
        for at in range(max(map(len, wide), default=0)):
            cells = [row[at] for row in wide[1:] if row[at:]]
            numbers = list(filter(is_number, cells))
            if len(numbers) > sum(not is_weight(cell) for cell in cells):
                found[at] = 2 * sum(cell in _YEARS for cell in numbers) > len(numbers)
        return found

    def above_numbers(self, row: Row) -> Row:
        return [row[at] for at in self.numeric if row[at:]]

    def has_words(self, row: Row) -> bool:
        """Whether a row has mostly words above numbers. 2A004 among codes is no word."""
        cells = self.above_numbers(row)
        words = [cell for cell in cells if not (is_weight(cell) or cell[0].isdecimal())]
        return len(words) > sum(is_number(cell) and cell not in _YEARS for cell in cells)

    def has_years(self, row: Row) -> bool:
        """Whether a row has several years above other numbers, and something else beside them."""
        cells = {row[at] for at, are_years in self.numeric.items() if row[at:] and not are_years}
        return len(cells & _YEARS) > 1 and not all(map(is_number, row))

    def recurs(self, at: int) -> bool:
        """Whether a row names a node: a known one, or one that comes again below it."""
        row = self.rows[at]
        if self.is_node:
            return any(map(self.is_node, row))
        first = set(list(filter(None, row))[:2])
        below = (other for other in self.rows[at + 1 :] if not first.isdisjoint(other))
        return any(other != row and not self.has_words(other) for other in below)

    def could_be_link(self, at: int) -> bool:
        row = self.rows[at]
        if _filled(row) < 2:
            return has_other_separator(row, self.table)
        return self.is_wide(row) or self.recurs(at)


def has_other_separator(row: Row, table: Table) -> bool:
    """Whether a row's only cell is really a link that was written with another separator."""
    for mark in (",", ";", "|", None) if len(row) == 1 else ():
        first, *rest = map(str.strip, row[0].split(mark) or [""])
        if 0 < len(rest) < table.width:
            cells = set().union(*table.head)
            return first in cells and (rest[0] in cells or is_number(rest[0]))
    return False


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def names_ends(row: Row) -> bool:
    """Whether a row has the names of a link's ends. A heading that spans columns has gaps."""
    has_gaps = 3 * row[1:].count("") > len(row)
    return not has_gaps and bool(find_ends(row) or twin_columns(row))


def propose_header(
    table: Table,
    proposal: Proposal,
    is_known: Callable[[Row], bool],
    is_node: Callable[[str], bool] | None,
) -> None:
    """`is_known` tells a row of names that are expected in this kind of table."""
    shape, given = Shape(table, is_node), proposal.given
    headings = [] if given.header == "no" else _headings(shape, is_known)
    if headings:
        first, last = _header_rows(shape, headings, is_known)
        first = 0 if given.first_row else first
        note = f"The header takes {last - first + 1} rows (option: header_rows)."
        proposal.assume(note if last > first else "", header="yes", header_rows=last - first + 1)
    else:
        tops = range(0 if given.first_row else min(len(shape.rows), LONGEST_TITLE))
        first = next(filter(shape.could_be_link, tops), 0)
        proposal.assume(header="no")
    propose_first_row(table, first, proposal)
    if given.header is None and given.header_rows is None:
        _ask_if_header(shape, first, bool(headings), is_known, proposal)
    propose_last_row(table, proposal, shape)


def propose_first_row(table: Table, first: int, proposal: Proposal) -> None:
    title = some([" ".join(table.head[0]).strip()])
    note = f"Title lines skipped: {first}, from {title} (option: first_row)." if first else ""
    proposal.assume(note, first_row=table.lines[first])


def _headings(shape: Shape, is_known: Callable[[Row], bool]) -> list[int]:
    """The rows above the first record that could name columns."""
    found: list[int] = []
    for at, row in enumerate(shape.rows[:LONGEST_TITLE]):
        # A sentence such as "trips from home to work" has the words, but not the width.
        is_sentence = shape.table.separator == " " and len(row) > shape.usual + 1
        if _filled(row) < 2 or is_sentence:
            continue
        has_numbers = any(is_number(cell) for cell in row)
        is_link = shape.is_wide(row) and shape.recurs(at)
        has_words = shape.has_words(row) or shape.has_years(row)
        if is_link:  # the first row of words is a header even if its names are ids too
            has_words = shape.has_words(row) and not found
        if found and is_known(shape.rows[found[-1]]) and not has_words:
            break
        is_named = shape.is_wide(row) and is_known(row) and not (has_numbers and is_link)
        if is_named or has_words or _is_numbering(shape, at):
            found.append(at)
        elif is_link or (shape.is_wide(row) and _has_amount(shape, row)):
            break
    return found


def _has_amount(shape: Shape, row: Row) -> bool:
    return any(is_number(cell) and cell not in _YEARS for cell in shape.above_numbers(row))


def _is_numbering(shape: Shape, at: int) -> bool:
    """Detect the header 0, 1, 2 that pandas writes for unnamed columns."""
    row = shape.rows[at]
    names = row[1:] if row[0] == "" else row
    is_numbering = at == 0 and names == [str(number) for number in range(len(names))]
    return is_numbering and (row[0] == "" or not {0, 1} & shape.numeric.keys())


def _header_rows(
    shape: Shape, headings: list[int], is_known: Callable[[Row], bool]
) -> tuple[int, int]:
    """The row of names, with the units below it, and the headings above if the names need them."""

    def rank(at: int) -> tuple[bool, tuple[int, int], int]:
        filled, distinct = fullness(shape.rows[at])
        is_likely = shape.is_wide(shape.rows[at]) and is_known(shape.rows[at])
        return is_likely, (min(filled, shape.usual), min(distinct, shape.usual)), at

    first = last = max(headings, key=rank)
    while last + 1 in headings:
        last += 1
    names = shape.rows[first]
    are_unclear = len(set(names) - {""}) < max(len(names), shape.usual)
    while first and are_unclear and "" in (above := shape.rows[first - 1]):
        if not (2, 2) <= fullness(above) < fullness(names):
            break
        first -= 1
    return first, last


def _ask_if_header(
    shape: Shape, first: int, is_header: bool, is_known: Callable[[Row], bool], proposal: Proposal
) -> None:
    """Ask where the row that the table begins with could be a header as well as a link."""
    rows, row, lines = shape.rows, shape.rows[first], shape.table.lines
    labels = {"yes": "It is a header", "no": "It is a link"}
    answers = [Answer(label, (("header", value),)) for value, label in labels.items()]
    advice = "Set the option header to 'yes' if it is, and else to 'no'."
    start = f"{some(row[:3])} on line {lines[first]}"
    if not is_header:
        if len(rows) > 3 and _stands_apart(shape, first):
            cause = f"{start} occur in no other row, so this could be a header."
            proposal.ask(cause, advice, answers)
    elif not shape.numeric:
        if first and len(rows[first - 1]) == len(row) and lines[first - 1] + 1 == lines[first]:
            answers[0] = Answer("It is a header", (("first_row", str(lines[first])),))
            advice = f"Set the option first_row to {lines[first]} if it is, or else header to 'no'."
            proposal.ask(f"{start} could be a header, or one link among others.", advice, answers)
    elif not is_known(row) and not any(map(is_amount, row)):
        body = rows[first + (proposal.recipe.header_rows or 1) :]
        nodes = {cell for other in body if other != row for cell in other[:2]}
        if nodes.issuperset(row[:2]) and all(row[:2]):
            proposal.ask(f"{start} could be a header, or a link without a weight.", advice, answers)


def _stands_apart(shape: Shape, first: int) -> bool:
    """Whether the first row's ids occur nowhere else, and it is alone in that or in its looks."""
    rows = shape.rows[first:]
    if len(rows[0]) < 2 or any(is_number(cell) and cell not in _YEARS for cell in rows[0]):
        return False
    if shape.recurs(first):
        return False
    times = Counter(shape.table.column(0).tolist() + shape.table.column(1).tolist())
    is_tied_in = [any(times[cell] > 1 for cell in row[:2]) for row in rows]
    looks = [{_look(cell) for cell in row[:2]} for row in rows]
    is_unlike = all(map(looks[0].isdisjoint, looks[1:]))
    return not is_tied_in[0] and (is_unlike or sum(is_tied_in) >= 0.9 * (len(rows) - 1))


def _look(cell: str) -> tuple[bool, bool]:
    return cell.islower(), any(map(str.isdecimal, cell))


def propose_last_row(table: Table, proposal: Proposal, shape: Shape) -> None:
    """Notes below a table name no node, are no whole records, and begin like a note."""
    start = max(len(table) - min(_SAMPLE, 20 + 5_000 // table.width), 0)
    rows, lines = table.rows(slice(start, None)), table.lines[start:]
    records = [row for row in (*shape.rows[:start], *rows) if _filled(row) >= shape.usual]
    nodes = set().union(*(row for row in records if not shape.has_words(row)), shape.rows[0]) - {""}

    def could_be_note(at: int) -> bool:
        first_cells = list(filter(None, rows[at]))[:2]
        is_known = shape.is_node and any(map(shape.is_node, first_cells))
        is_link = is_known or has_other_separator(rows[at], table)
        return nodes.isdisjoint(first_cells) and not is_link

    def begins_note(at: int) -> bool:
        return _filled(rows[at]) < 2 or lines[at] > lines[at - 1] + 1 or ":" in rows[at][0]

    closing = list(takewhile(could_be_note, range(len(rows) - 1, 0, -1)))
    first = next(filter(begins_note, reversed(closing)), None)
    if first is not None and proposal.given.last_row is None:
        note = some([" ".join(rows[first]).strip()])
        proposal.assume(
            f"Closing lines skipped: {len(rows) - first}, from {note} (option: last_row).",
            last_row=lines[first - 1],
        )
