"""Reading a table of places: coordinates in two columns, or shapes as WKT."""

import re

import numpy as np
import shapely

from explorer.data.arrays import Array
from explorer.errors import ExplorerError
from explorer.reading.places.shapes import Layer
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
    return _find_header(table) is not None


def read_points(name: str, table: Table) -> Layer:
    """Read a table of places. A row without coordinates gets no shape."""
    found = _find_header(table)
    if found is None:
        raise ExplorerError(
            f"{table.name} needs the columns id, lat and lon; or x and y; or shapes as WKT."
        )
    header, body, geometry = found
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


def _find_header(table: Table) -> tuple[list[str], Table, list[int]] | None:
    """The header, the rows below it, and the columns that hold the geometry."""
    tops = [list(table.header)] if table.header else table.head[:_HEADER_ROWS]
    for number, header in enumerate(tops):
        first = 0 if table.header else number + 1
        sample = table.head[first : first + 50]
        shapes = [at for at in range(len(header)) if any(_is_wkt(row, at) for row in sample)]
        is_header = sum(map(bool, header)) > 1 and not any(map(_WKT.fullmatch, header))
        geometry = (
            (shapes[:1] if is_header else []) or _axes(header, _DEGREES) or _axes(header, _PLANAR)
        )
        if geometry:
            return header, table.take(slice(first, None)), geometry
    return None


def _is_wkt(row: list[str], at: int) -> bool:
    return at < len(row) and "(" in row[at] and bool(_WKT.fullmatch(row[at]))


def _axes(header: list[str], axes: tuple[set[str], set[str]]) -> list[int]:
    """Find the coordinate columns. An exact name wins over a longer one such as centroid_lat."""
    found = []
    for words in axes:
        whole = [at for at, name in enumerate(header) if plain(name) in words]
        partly = [
            at
            for at, name in enumerate(header)
            if words.intersection(words_of(name)) and _NO_CENTRE.isdisjoint(words_of(name))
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
