"""Reading the US Census Bureau's tables of state-to-state migration."""

import numpy as np

from explorer.errors import ExplorerError
from explorer.io.atlas import us_states
from explorer.io.links import Links
from explorer.io.numbers import parse_weights
from explorer.io.options import ReadOptions
from explorer.io.table import Table

_HEADING_ROWS = 12


def is_census_table(table: Table) -> bool:
    """Whether every state heads a column, with margins of error beside the estimates."""
    has_margins = any(row.count("MOE") > 50 for row in table.rows[:_HEADING_ROWS])
    return has_margins and bool(_state_columns(table))


def read_census(table: Table, options: ReadOptions) -> Links:
    """Read the movers among the 50 states and DC; the sheet's rows are destinations.

    Layouts differ by year and repeat their headings, so rows and columns are found by the states'
    names. A state's name stands above its estimate, and the margin of error follows.
    """
    columns = _state_columns(table)
    rows = {row[0]: number for number, row in enumerate(table.rows) if row[0] in columns}
    if not columns or len(rows) < len(columns):
        raise ExplorerError(
            f"{table.name} is not a Census table of migration among 50 states and DC."
        )
    pairs = [
        (origin, destination) for destination in rows for origin in columns if origin != destination
    ]
    notes = ["Movers among the 50 states and DC; Puerto Rico and abroad are left out."]
    movers = parse_weights(
        [
            "".join(table.rows[rows[destination]][columns[origin] :][:1])
            for origin, destination in pairs
        ],
        np.nan,
        ",",
        options.decimal or ".",
        lambda at, cause: table.error(rows[pairs[at][1]], cause),
        notes,
    )
    if not np.nansum(movers):
        raise ExplorerError(f"{table.name} has the states' names, but no movers.")
    origins, destinations = zip(*pairs, strict=True)
    return Links(origins, destinations, movers, directed=True, notes=notes)


def _state_columns(table: Table) -> dict[str, int]:
    states = {state.name for state in us_states()}
    heading = next((row for row in table.rows[:_HEADING_ROWS] if states <= set(row)), [])
    return {name: column for column, name in enumerate(heading) if name in states}
