"""Reading where places are, or how far apart."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from explorer.data.dataset import Dataset
from explorer.data.places import Place, Places
from explorer.errors import ExplorerError
from explorer.io.cells import unescape
from explorer.io.files import read_links
from explorer.io.options import ReadOptions
from explorer.io.table import read_table

_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_TABLES = (".csv", ".tsv", ".txt")
_LATITUDES, _LONGITUDES = ("lat", "latitude"), ("lon", "lng", "long", "longitude")


def with_places(dataset: Dataset, path: Path) -> Dataset:
    """Join a table of points or a file of shapes, by the column that holds the most ids."""
    columns, shapes = _read_points(path) if path.suffix.lower() in _TABLES else _read_shapes(path)
    ids = dataset.flows.ids
    key = max(columns, key=lambda name: len(set(columns[name]).intersection(ids)), default=None)
    keys = pd.Index(columns[key] if key is not None else [])
    if missing := [id_ for id_ in ids if id_ not in keys]:
        raise ExplorerError(f"{path.name} has no place for {_some(missing)}.")
    if twice := sorted(set(keys[keys.duplicated()]).intersection(ids)):
        raise ExplorerError(f"{path.name} has more than one place for {_some(twice)}.")
    names = next(
        (values for name, values in columns.items() if name.casefold() == "name"), list(keys)
    )
    places = [
        Place(name or id_, name or id_, shape)
        for id_, name, shape in zip(keys, names, shapes, strict=True)
    ]
    row, wanted = {id_: at for at, id_ in enumerate(keys)}, set(ids)
    nodes = tuple(places[row[id_]] for id_ in ids)
    unused = [at for at, id_ in enumerate(keys) if id_ not in wanted]
    notes = [f"Places joined by the column {key!r} of {path.name}."]
    if unused:
        notes.append(f"Places that are not in the data: {_some(list(keys[unused]))}.")
    backdrop = tuple(places[at] for at in unused if shapely.get_dimensions(shapes[at]) == 2)
    return replace(
        dataset,
        places=Places(nodes, backdrop),
        names=tuple(place.name for place in nodes),
        notes=(*dataset.notes, *notes),
    )


def with_distances(dataset: Dataset, path: Path) -> Dataset:
    """Join an edge list or a matrix of distances or travel times. One direction serves for both."""
    links, ids = read_links(path, ReadOptions()), pd.Index(dataset.flows.ids)
    if links.weights is None:
        raise ExplorerError(f"{path.name} has pairs of places, but no distances.")
    origin, destination = (
        ids.get_indexer(pd.Index(links.sources)),
        ids.get_indexer(pd.Index(links.targets)),
    )
    used = (origin >= 0) & (destination >= 0)
    table = np.full((len(ids),) * 2, np.nan)
    table[origin[used], destination[used]] = links.weights[used]
    table = np.where(np.isnan(table), table.T, table)
    np.fill_diagonal(table, 0)
    for a, b in np.argwhere(~np.isfinite(table))[:1]:
        raise ExplorerError(f"{path.name} has no distance between {ids[a]!r} and {ids[b]!r}.")
    return replace(
        dataset, own_distances=table, notes=(*dataset.notes, f"Distances from {path.name}.")
    )


def _some(ids: Sequence[str]) -> str:
    return ", ".join(map(repr, ids[:5])) + (f" and {len(ids) - 5:,} more" if len(ids) > 5 else "")


def _read_points(path: Path) -> tuple[dict[str, list[str]], Any]:
    table = read_table(path, ReadOptions())

    def axes(row: list[str]) -> list[list[int]]:
        names = [cell.casefold() for cell in row]
        return [
            [at for at, name in enumerate(names) if name in words]
            for words in (_LONGITUDES, _LATITUDES)
        ]

    top = next((at for at, row in enumerate(table.rows) if all(axes(row))), None)
    if top is None:
        raise ExplorerError(f"{path.name} needs the columns id, lat and lon.")
    header = table.rows[top]
    found, body = axes(header), [[*cells, *[""] * len(header)] for cells in table.rows[top + 1 :]]
    degrees = np.empty((len(body), 2))
    for axis, ((column, *_), most) in enumerate(zip(found, (360, 90), strict=True)):
        for at, cells in enumerate(body):
            cell = cells[column].replace(",", ".").replace("−", "-")
            if not _DECIMAL.fullmatch(cell) or abs(float(cell)) > most:
                raise table.error(
                    top + 1 + at, f"{cells[column]!r} is not a {header[column]} in degrees."
                )
            degrees[at, axis] = float(cell)
    columns = {name: [unescape(cells[at]) for cells in body] for at, name in enumerate(header)}
    return columns, shapely.points(degrees)


def _read_shapes(path: Path) -> tuple[dict[str, list[str]], Any]:
    from pyogrio.raw import read
    from pyproj import Transformer

    try:
        meta, _, geometry, fields = read(path, force_2d=True)
    except RuntimeError as error:
        raise ExplorerError(f"{path.name} cannot be read as shapes: {error}") from None
    shapes = shapely.from_wkb(geometry)
    if geometry is None or (shapely.is_missing(shapes) | shapely.is_empty(shapes)).any():
        raise ExplorerError(f"{path.name} has rows without a shape.")
    if meta["crs"]:
        to_degrees = Transformer.from_crs(meta["crs"], "EPSG:4326", always_xy=True)
        shapes = shapely.transform(shapes, to_degrees.transform, interleaved=False)
    if not (np.abs(shapely.total_bounds(shapes)) <= (360, 90, 360, 90)).all():
        raise ExplorerError(
            f"{path.name} is not in degrees, and does not name its coordinate system."
        )
    frame = pd.DataFrame(dict(zip(meta["fields"], fields, strict=True))).convert_dtypes()
    return {name: frame[name].astype("string").fillna("").tolist() for name in frame}, shapes
