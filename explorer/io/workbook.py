"""From the sheets of an Excel or OpenDocument workbook to tables."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from typing import Any
from unicodedata import normalize

from python_calamine import CalamineError, CalamineWorkbook

from explorer.errors import ExplorerError
from explorer.io.source import File
from explorer.io.table import Row, Table, trimmed

_MOST_CELLS = 50_000_000
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_ERROR = re.compile(rb't="e"(?=[^<>]*>)')  # in a tag, not in a cell's text
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z0-9]*:([A-Z]{1,3})(\d{1,7})"')


def read_sheets(file: File) -> dict[str, Table]:
    """Each sheet that is not empty, by name."""
    sheets = {name: file.member(name).data for name in filter(_SHEET.match, file.members)}
    _refuse_vast_sheets(file, sheets)
    try:
        book = CalamineWorkbook.from_filelike(_with_errors_as_text(file, sheets))
        grids = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in book.sheet_names
        }
    except (CalamineError, OSError) as error:
        raise ExplorerError(f"{file.name} is not a readable workbook ({error}).") from None
    # Numbers leave a workbook with a decimal point, as in a file with commas between columns.
    tables = {name: Table(file.name, _rows(grid), ",", []) for name, grid in grids.items()}
    if filled := {name: table for name, table in tables.items() if table.rows}:
        return filled
    raise ExplorerError(f"{file.name} has no rows of data.")


def _refuse_vast_sheets(file: File, sheets: dict[str, bytes]) -> None:
    """The reader holds every cell up to the last, so one stray cell could fill the memory."""
    for xml in sheets.values():
        if extent := _EXTENT.search(xml, 0, 4096):
            columns = reduce(lambda number, letter: 26 * number + letter - 64, extent[1], 0)
            if columns * int(extent[2]) > _MOST_CELLS:
                raise ExplorerError(
                    f"{file.name} reaches to the cell {extent[1].decode()}{int(extent[2])}, past "
                    f"the limit of {_MOST_CELLS:,} cells. Delete what lies beyond the data."
                )


def _with_errors_as_text(file: File, sheets: dict[str, bytes]) -> io.BytesIO:
    """The reader would give #N/A and #DIV/0! as empty cells, which count as 1 or 0."""
    if not any(map(_ERROR.search, sheets.values())):
        return io.BytesIO(file.data)
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(file.data)) as old, zipfile.ZipFile(packed, "w") as new:
        for name in dict.fromkeys(old.namelist()):
            data = (
                _ERROR.sub(b't="str"', sheets[name]) if name in sheets else file.member(name).data
            )
            new.writestr(name, data)
    packed.seek(0)
    return packed


def _rows(grid: list[list[Any]]) -> Iterator[Row]:
    for line, values in enumerate(grid, 1):
        if cells := trimmed([cell_text(value) for value in values]):
            yield line, cells


def cell_text(value: Any) -> str:
    """A typed value as it was entered: 7.0 is the id 7."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return normalize("NFC", str(value)).strip()
