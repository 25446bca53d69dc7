"""Reading the US Census Bureau's tables of state-to-state migration."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.io.bundled import on_state_map, us_states
from explorer.io.links import Links, build_dataset
from explorer.io.numbers import parse_weights


def read_migration(path: Path) -> Dataset:
    """Read the movers among the 50 states and DC; the sheet's rows are destinations.

    Layouts differ by year and repeat their headings, so rows and columns are found by the states'
    names. A state's name stands above its estimate, and the margin of error follows.
    """
    try:
        sheet = pd.read_excel(path, engine="calamine", header=None, dtype=str, na_filter=False)
    except Exception as error:  # the engine has an error type for each way a file can be broken
        raise ExplorerError(f"{path} is not a readable Excel workbook ({error}).") from None
    cells = np.char.strip(sheet.to_numpy(dtype=str))
    states = {state.name for state in us_states()}
    heading: Iterable[str] = next((row for row in cells if states <= set(row)), [])
    columns = {str(name): column for column, name in enumerate(heading) if name in states}
    rows = {str(row[0]): number for number, row in enumerate(cells) if row[0] in states}
    if not len(rows) == len(columns) == len(states):
        raise ExplorerError(f"{path} is not a Census table of migration among 50 states and DC.")

    pairs = [
        (origin, destination) for destination in rows for origin in columns if origin != destination
    ]
    notes = ["Movers among the 50 states and DC; Puerto Rico and abroad are left out."]
    movers = parse_weights(
        [cells[rows[destination], columns[origin]] for origin, destination in pairs],
        np.nan,
        ",",
        ".",
        lambda at, cause: ExplorerError(f"{path}, row {rows[pairs[at][1]] + 1}: {cause}"),
        notes,
    )
    if not np.nansum(movers):
        raise ExplorerError(f"{path} has the states' names, but no movers.")
    origins, destinations = zip(*pairs, strict=True)
    links = Links(origins, destinations, movers, directed=True, notes=notes)
    return on_state_map(build_dataset(path.name, links))
