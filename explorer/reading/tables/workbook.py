"""From the sheets of an Excel or OpenDocument workbook to tables."""

import io
import re
import zipfile
from functools import reduce
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, CellError

from explorer.errors import ExplorerError
from explorer.reading.file import File
from explorer.reading.tables.table import Table, without_empty_rows

_MAX_CELLS = 50_000_000
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_FORMULA_CELL = re.compile(
    rb'<c r="(\w+)"[^<>]*><f\b[^<>]*(?:/>|>[^<>]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z0-9]*:([A-Z]{1,3})(\d{1,7})"')


def read_sheets(file: File) -> dict[str, Table]:
    """Each sheet that is not empty, by name."""
    sheets = {name: file.member(name).data for name in filter(_SHEET.match, file.members)}
    _refuse_vast_sheets(file, sheets)
    try:
        book = CalamineWorkbook.from_filelike(_with_uncomputed_as_unknown(file, sheets))
        grids = {
            name: _grid(book.get_sheet_by_name(name, load_merged_cells=True))
            for name in book.sheet_names
        }
    except (CalamineError, OSError) as error:
        raise ExplorerError(f"{file.name} is not a readable workbook ({error}).") from None
    tables = {name: _table(file.name, grid) for name, grid in grids.items()}
    if filled := {name: table for name, table in tables.items() if len(table)}:
        return filled
    raise ExplorerError(f"{file.name} has no rows of data.")


def _refuse_vast_sheets(file: File, sheets: dict[str, bytes]) -> None:
    """Refuse a sheet with a far-off stray cell: reading up to it could fill the memory."""
    for xml in sheets.values():
        if extent := _EXTENT.search(xml, 0, 4096):
            columns = reduce(lambda number, letter: 26 * number + letter - 64, extent[1], 0)
            if columns * int(extent[2]) > _MAX_CELLS:
                raise ExplorerError(
                    f"{file.name} reaches to the cell {extent[1].decode()}{int(extent[2])}, past "
                    f"the limit of {_MAX_CELLS:,} cells. Delete what lies beyond the data."
                )


def _with_uncomputed_as_unknown(file: File, sheets: dict[str, bytes]) -> io.BytesIO:
    """Mark formulas without a saved value as unknown, so that they do not count as 0."""
    marked = {
        name: _FORMULA_CELL.sub(_as_unknown, xml) for name, xml in sheets.items() if b"<f" in xml
    }
    if all(xml == sheets[name] for name, xml in marked.items()):
        return io.BytesIO(file.data)
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(file.data)) as old, zipfile.ZipFile(packed, "w") as new:
        for name in dict.fromkeys(old.namelist()):
            new.writestr(name, marked.get(name) or file.member(name).data)
    packed.seek(0)
    return packed


def _as_unknown(cell: re.Match[bytes]) -> bytes:
    if b't="str"' in cell[0]:  # its value is the empty text
        return cell[0]
    return b'<c r="%s" t="e"><v>#N/A</v></c>' % cell[1]


def _grid(sheet: Any) -> list[list[Any]]:
    """A cell that is merged down a column, such as an origin, counts in each of its rows."""
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, column), (bottom, last_column) in sheet.merged_cell_ranges or ():
        if column == last_column and top < len(grid) and column < len(grid[top]):
            for row in grid[top + 1 : bottom + 1]:
                row[column] = grid[top][column]
    return grid


def _table(name: str, grid: list[list[Any]]) -> Table:
    rows = [[_plain(value) for value in row] if any(row) else row for row in grid]
    cells = pd.DataFrame(rows, range(1, len(rows) + 1), dtype=object)
    return Table(name, without_empty_rows(cells))


def _plain(value: Any) -> Any:
    if isinstance(value, CellError):
        return value.value
    return value.strip() if isinstance(value, str) else value
