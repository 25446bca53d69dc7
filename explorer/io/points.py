"""Reading a table of points."""

import re

import numpy as np
import shapely

from explorer.errors import ExplorerError
from explorer.io.shapes import Layer
from explorer.io.table import Table

_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_AXES = (("lon", "lng", "long", "longitude"), ("lat", "latitude"))


def axis_columns(row: list[str]) -> list[int] | None:
    """Where a header has longitude and latitude."""
    names = [cell.casefold() for cell in row]
    found = [[at for at, name in enumerate(names) if name in words] for words in _AXES]
    return [columns[0] for columns in found] if all(found) else None


def read_points(table: Table) -> Layer:
    """A row with neither coordinate has no shape."""
    table.hold()
    top = next((at for at, row in enumerate(table.rows) if axis_columns(row)), None)
    if top is None:
        raise ExplorerError(f"{table.name} needs the columns id, lat and lon.")
    header = table.rows[top]
    axes = axis_columns(header) or []
    body = [[*cells, *[""] * len(header)] for cells in table.rows[top + 1 :]]
    shapes = np.full(len(body), None)
    for at, cells in enumerate(body):
        if cells != [*header, *[""] * len(header)] and any(cells[column] for column in axes):
            degrees = [cells[column].replace(",", ".").replace("−", "-") for column in axes]
            for column, cell, most in zip(axes, degrees, (360, 90), strict=True):
                if not _DECIMAL.fullmatch(cell) or abs(float(cell)) > most:
                    cause = f"{cells[column]!r} is not a {header[column]} in degrees."
                    raise table.error(top + 1 + at, cause)
            shapes[at] = shapely.Point(*map(float, degrees))
    columns = {
        name: [cells[at] for cells in body] for at, name in enumerate(header) if at not in axes
    }
    return Layer(columns, shapes)
