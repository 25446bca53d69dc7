"""Reading a table of places: coordinates in two columns, or shapes as WKT."""

import re
from collections.abc import Sequence, Set

import numpy as np
import shapely

from explorer.data.arrays import Array
from explorer.errors import ExplorerError
from explorer.reading.options import ReadOptions
from explorer.reading.places.shapes import Layer
from explorer.reading.side_tables import side_columns
from explorer.reading.tables.names import LATITUDE_WORDS, LONGITUDE_WORDS, plain, words_of
from explorer.reading.tables.numbers import UNKNOWN_WORDS
from explorer.reading.tables.table import Table

_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_WKT = re.compile(
    r"(?:SRID=(\d+);)?\s*((?:MULTI)?(?:POINT|POLYGON)\b.*)", re.IGNORECASE | re.DOTALL
)
_DEGREES = (
    LONGITUDE_WORDS | {"intptlong", "intptlon", "longitud", "länge", "längengrad"},
    LATITUDE_WORDS | {"intptlat", "latitud", "breite", "breitengrad"},
)
_NO_CENTRE = {"min", "max", "name"}
_EASTINGS = {"easting", "eastings", "rechtswert"}
_NORTHINGS = {"northing", "northings", "hochwert"}
_PLANAR = ({"x", "xcoord"} | _EASTINGS, {"y", "ycoord"} | _NORTHINGS)
# Plain x and y are often degrees. With one of these words, as in x_km, they are not.
_GRID_WORDS = _EASTINGS | _NORTHINGS | {
    "m", "km", "metre", "metres", "meter", "meters", "kilometres", "kilometers", "ft", "feet", "mi",
    "miles", "px", "pixel", "pixels", "utm", "bng", "lambert", "proj", "projected",
}  # fmt: skip
_HEADER_ROWS = 20


def holds_places(table: Table) -> bool:
    rows = [list(table.header or ()), *table.head[:_HEADER_ROWS]]
    return any(_named_axes(row) or _shape_columns([row]) for row in rows)


def has_degrees(header: Sequence[str]) -> bool:
    return bool(_axes(header, _DEGREES))


def read_points(name: str, table: Table, options: ReadOptions) -> Layer:
    """Read a table of places. A row without coordinates gets no shape."""
    has_shapes = bool(_shape_columns(table.head))

    def is_header(row: list[str]) -> bool:
        return not _shape_columns([row]) if has_shapes else bool(_named_axes(row))

    found = side_columns(table, options, is_header)
    header, body = found.names, found.table
    geometry = list(found.role("coordinates", options))
    geometry = geometry or _shape_columns(body.head)[:1] or _named_axes(header)
    if not 0 < len(geometry) < 3:
        raise ExplorerError(
            f"{table.name} needs the columns id, lat and lon; or x and y; or shapes as WKT. The "
            f"option coordinates names others. {found.described()}"
        )
    crs, planar = None, list[str]()
    if len(geometry) == 1:
        shapes, crs = _from_wkt(body, geometry[0], header)
    else:
        shapes = _points(body, geometry, header)
        if _axes(header, _DEGREES) != geometry:
            planar = [header[at] for at in geometry]
    columns = {
        title: body.column(at).tolist() for at, title in enumerate(header) if at not in geometry
    }
    is_on_a_grid = any(_GRID_WORDS.intersection(words_of(title)) for title in planar)
    return Layer(name, columns, shapes, crs, tuple(planar), is_on_a_grid, table.notes)


def _shape_columns(rows: list[list[str]]) -> list[int]:
    cells = ((at, cell) for row in rows[:50] for at, cell in enumerate(row) if "(" in cell)
    return sorted({at for at, cell in cells if _WKT.fullmatch(cell)})


def _named_axes(header: list[str]) -> list[int]:
    return _axes(header, _DEGREES) or _axes(header, _PLANAR)


def _axes(header: Sequence[str], axes: Sequence[Set[str]]) -> list[int]:
    """Find the coordinate columns. An exact name wins over a longer one such as centroid_lat."""
    found = []
    for words in axes:
        whole = [at for at, name in enumerate(header) if plain(name) in words]
        partly = [
            at
            for at, name in enumerate(header)
            if not words.isdisjoint(words_of(name)) and _NO_CENTRE.isdisjoint(words_of(name))
        ]
        found += (whole or partly)[:1]
    return found if len(set(found)) == 2 else []


def _is_blank(cell: str, title: str) -> bool:
    return cell in ("", "-", title) or cell.casefold() in UNKNOWN_WORDS


def _points(body: Table, axes: list[int], header: list[str]) -> Array:
    values = []
    is_degrees = _axes(header, _DEGREES) == axes
    for at, most in zip(axes, (360, 90) if is_degrees else (np.inf, np.inf), strict=True):
        column = body.column(at)
        numbers = np.full(len(column.texts), np.nan)
        for code, cell in enumerate(column.texts):
            text = cell.replace(",", ".").replace("−", "-").removesuffix("°")
            if _DECIMAL.fullmatch(text) and abs(float(text)) <= most:
                numbers[code] = float(text)
            elif not _is_blank(cell, header[at]):
                unit = " in degrees" if is_degrees else ""
                row = int((column.codes == code).argmax())
                raise body.error(row, f"{cell!r} is not a {header[at]}{unit}.")
        values.append(numbers[column.codes])
    points: Array = shapely.points(*np.nan_to_num(values))
    points[np.isnan(values).any(axis=0)] = None
    return points


def _from_wkt(body: Table, at: int, header: list[str]) -> tuple[Array, str | None]:
    shapes, crs = np.full(len(body), None), None
    for row, cell in enumerate(body.column(at).tolist()):
        if _is_blank(cell, header[at]):
            continue
        parts = _WKT.fullmatch(cell)
        shapes[row] = shapely.from_wkt(parts[2], on_invalid="ignore") if parts else None
        if parts is None or shapes[row] is None:
            raise body.error(row, f"{cell[:40]!r} is not a point or a polygon in WKT.")
        crs = f"EPSG:{parts[1]}" if parts[1] else crs
    return shapes, crs
