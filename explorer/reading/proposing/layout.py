"""Proposing whether a table is an edge list or a matrix, and which part of it holds the links."""

from collections.abc import Callable
from statistics import mode

from explorer.errors import Answer, ExplorerError, Question, Undecided, one_of
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.header import Row, names_ends, propose_header
from explorer.reading.proposing.matrix import find_corner, propose_matrix
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.tables.census import is_census_table
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.numbers import is_number
from explorer.reading.tables.table import Table

_IGNORE = (("extra_cells", "ignore"),)


def likelihood_of_links(table: Table) -> int:
    """Rate from 0 to 2 how likely a sheet is to hold the links."""
    if is_census_table(table):
        return 2
    corner = find_corner(table, ReadOptions())
    return int(any(map(names_ends, table.head[:20])) or bool(corner and corner.is_sure))


def propose_layout(table: Table, proposal: Proposal) -> Columns:
    given = proposal.given
    table = _as_given(table, proposal)
    has_lengths = given.length not in (None, "distance")  # a matrix has no column of them
    is_open = not (given.layout or given.source or given.target or has_lengths)
    if (is_open or given.layout == "matrix") and (corner := find_corner(table, given)):
        return propose_matrix(table, corner, proposal)

    options = (given.source, given.target, given.weight, given.length if has_lengths else None)
    wanted = {name for one in filter(None, options) for name in (one, *one.split("+"))}
    wanted = {name for name in wanted - {"", "none"} if not name.isdecimal()}
    proposal.assume(layout="edges")
    columns = columns_of(table, proposal, lambda row: names_ends(row) or bool(wanted & set(row)))
    if given.extra_cells is None:
        _ask_about_ragged_rows(columns.table, proposal)
    return columns


def columns_of(
    table: Table,
    proposal: Proposal,
    is_known: Callable[[Row], bool],
    is_node: Callable[[str], bool] | None = None,
) -> Columns:
    """Take the titles, the header and the closing notes off a table of any kind."""
    table = _as_given(table, proposal)
    if table.header is None:
        propose_header(table, proposal, is_known, is_node)
    proposal.columns = Columns.of(table, proposal.recipe)
    return proposal.columns


def _as_given(table: Table, proposal: Proposal) -> Table:
    table = table.between(proposal.given.first_row, proposal.given.last_row)
    if len(table) == 0 or table.width == 0:
        raise ExplorerError(f"{table.name} has no rows of data.")
    return table


def _ask_about_ragged_rows(table: Table, proposal: Proposal) -> None:
    """More cells than columns come of a separator within a cell, or of lists of neighbours."""
    lengths = [len(row) for row in table.head]
    width = len(table.header or ()) or max(lengths)
    if table.header is None and len(set(lengths)) > 1:
        nodes = {cell for row in table.head for cell in row[:2]}
        further = [cell in nodes for row in table.head for cell in row[2:]]
        has_a_row_each = len(table.column(0).texts) == len(table)
        if has_a_row_each and 2 * sum(further) > len(further) and proposal.given.layout is None:
            cause = "Its rows are of several lengths, each for another node."
            advice = "Set the option layout to 'adjacency' if they list neighbours, or to 'edges'."
            answers = one_of("layout", ["adjacency", "edges"])
            raise Undecided(table.name, [Question(cause, advice, answers)])
        if table.separator == " ":
            has_weights = any(len(row) == 3 and is_number(row[2]) for row in table.head)
            width = max(mode(lengths), 3 if has_weights else 2)
    for at in range(width, table.width):
        if (is_extra := table.column(at).passes(bool)).any():
            row = int(is_extra.argmax())
            count = len(table.rows(slice(row, row + 1))[0])
            cause = (
                f"There are {count} cells on line {table.lines[row]}, and {width} on the others."
            )
            if table.separator == " ":  # a name with a space has shifted all that follows it
                advice = "Mend the line, or set the option separator to 'fixed' if columns line up."
                raise Undecided(
                    table.name, [Question(cause, advice, one_of("separator", ["fixed"]))]
                )
            advice = (
                "Mend the line, or set the option extra_cells to 'ignore' if its link's cells are "
                "in their right places, or layout to 'matrix' if the table is one."
            )
            proposal.ask(cause, advice, [Answer("Ignore the extra cells", _IGNORE)])
            break
