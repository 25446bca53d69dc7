"""Reading the US Census Bureau's tables of state-to-state migration."""

import numpy as np

from explorer.errors import ExplorerError, Undecided
from explorer.reading.column import Column
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.places.atlas import us_states
from explorer.reading.tables.names import is_error
from explorer.reading.tables.numbers import number_in, parse_weights
from explorer.reading.tables.table import Table

_HEADING_ROWS = 12
_NOT_AVAILABLE = ("N", "X")

Cell = tuple[str, str, int, str]  # origin, destination, the row, and the movers


def is_census_table(table: Table) -> bool:
    """Whether states head the columns, with margins of error beside them, or the rows in pairs."""
    top = table.head[:_HEADING_ROWS]
    if any(sum(map(is_error, row)) > 50 for row in top):
        # The Bureau's other tables of this form, such as by birthplace, have a diagonal.
        columns = _state_columns(table)
        cells = _wide(table.rows(slice(None)), columns) if columns else []
        diagonal = [number_in(movers) > 0 for a, b, _, movers in cells if a == b]
        return bool(columns) and 2 * sum(diagonal) <= len(diagonal)
    starts = ([_plain(cell).casefold() for cell in row[:2]] for row in top)
    return table.width < 8 and ["current residence", "residence 1 year ago"] in starts


def read_census(table: Table, options: ReadOptions) -> Links:
    """Read the movers among the 50 states and DC. The destination comes first in each row."""
    states, rows = {state.name for state in us_states()}, table.rows(slice(None))
    columns = _state_columns(table)
    listed = _wide(rows, columns) if columns else _long(rows)
    cells = [cell for cell in listed if cell[0] != cell[1] and set(cell[:2]) <= states]
    if len({cell[:2] for cell in cells}) != len(cells) or len({c[1] for c in cells}) < len(states):
        raise ExplorerError(
            f"{table.name} is not a Census table of migration among 50 states and DC."
        )
    origins, destinations, lines, movers = zip(*cells, strict=True)
    markers = ReadOptions(
        missing=(*options.missing, *_NOT_AVAILABLE), decimal=options.decimal or "."
    )
    parsed = parse_weights(Column.of(movers), np.nan, ",", markers)
    weights = parsed.values
    if faults := parsed.questions(slice(None), lambda at: f"on line {table.lines[lines[at]]}"):
        raise Undecided(table.name, faults)
    if not np.nansum(weights):
        raise ExplorerError(f"{table.name} has the states' names, but no movers.")
    notes = [
        *table.notes,
        "Movers among the 50 states and DC; Puerto Rico and abroad are left out.",
    ]
    # The cell of a state with itself never holds those who moved within it.
    loops = sorted(states)
    sources, targets = Column.of([*origins, *loops]), Column.of([*destinations, *loops])
    weights = np.append(weights, np.full(len(loops), np.nan))
    return Links(sources, targets, weights, directed=True, notes=notes)


def _wide(rows: list[list[str]], columns: dict[str, int]) -> list[Cell]:
    """Read the matrix layout. It differs by year, so rows and columns are found by state names.

    A state's name stands above its estimate, and the margin of error follows.
    """
    by_state = {_plain(row[0]): number for number, row in enumerate(rows) if row}
    return [
        (origin, destination, number, "".join(rows[number][column : column + 1]))
        for destination, number in by_state.items()
        for origin, column in columns.items()
    ]


def _long(rows: list[list[str]]) -> list[Cell]:
    return [
        (_plain(row[1]), _plain(row[0]), number, row[2])
        for number, row in enumerate(rows)
        if len(row) > 2
    ]


def _plain(name: str) -> str:
    """Remove line breaks and a footnote number from a cell."""
    return " ".join(name.split()).rstrip("0123456789 ")


def _state_columns(table: Table) -> dict[str, int]:
    states = {state.name for state in us_states()}
    top = ([_plain(cell) for cell in row] for row in table.head[:_HEADING_ROWS])
    heading = next((row for row in top if states <= set(row)), [])
    return {name: column for column, name in enumerate(heading) if name in states}
