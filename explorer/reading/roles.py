"""Telling whether a file holds flows, places, distances or demand."""

import io
import zipfile
from collections.abc import Sequence

import numpy as np

from explorer.data.arrays import Floats
from explorer.errors import ExplorerError
from explorer.reading.column import on_common_texts
from explorer.reading.file import SHAPEFILE_PARTS, File
from explorer.reading.links import Links
from explorer.reading.opening import open_file
from explorer.reading.options import ReadOptions
from explorer.reading.places.layers import place_layers
from explorer.reading.places.points import has_degrees, holds_places
from explorer.reading.places.shapes import holds_shapes
from explorer.reading.proposing.header import names_ends
from explorer.reading.proposing.matrix import find_corner
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.proposing.tables import table_links
from explorer.reading.proposing.weight import propose_distance
from explorer.reading.tables import names as words
from explorer.reading.tables.parquet import arrow_table
from explorer.reading.tables.table import Table

ROLES = ("flows", "places", "distances", "demand")
_DISTANCE_WORDS = frozenset(
    {"distance", "distances", "dist", "km", "miles", "metres", "meters", "length", "minutes",
     "seconds", "duration", "durations", "time", "times", "traveltime", "traveltimes", "skim"}
)  # fmt: skip
_DEMAND_WORDS = frozenset({"demand", "trips", "od"})
_SIDECARS = (*SHAPEFILE_PARTS, ".sbn", ".sbx", ".qix", ".qmd", ".xml")
_HEADER_ROWS = 20
_LEAST_FOR_TRIANGLES, _MOST_FOR_TRIANGLES = 5, 60


def role_of(file: File) -> str:
    """Flows, places or distances. What is no file of data at all, such as a picture, is refused.

    >>> role_of(File("towns.csv", b"id,lat,lon\\nAyr,55.5,-4.6\\nEly,52.4,0.3"))
    'places'
    """
    file = file.gunzipped()
    is_packed = bool(file.members) or file.is_workbook or file.is_parquet
    try:
        content = open_file(file, Proposal(file.name, ReadOptions())).content
    except ExplorerError:
        is_json = file.data.lstrip().startswith(b"{")
        if holds_shapes(file) and (not is_json or _place_columns(file)):
            return "places"
        if not is_packed:
            file.text(None, [])
        return "flows"  # an option may yet make it readable
    if not isinstance(content, Table):
        return "flows"
    if _has_places(file, content):
        return "places"
    return "distances" if _has_distances(file, content) else "flows"


def demand_among(flows: Sequence[File]) -> File | None:
    """Of two files of flows that come together, the one that is named as trips, if only one is."""
    named = [file for file in flows if words.has_word(file.name, _DEMAND_WORDS)]
    return named[0] if (len(flows), len(named)) == (2, 1) else None


def with_shapefiles_packed(files: Sequence[File]) -> list[File]:
    """The parts of a shapefile that come together become one file."""
    found = list(files)
    for main in (file for file in files if file.suffix == ".shp"):
        stem = main.name[: -len("shp")]
        parts = [own for own in found if own.name.startswith(stem) and own.suffix in _SIDECARS]
        if len(parts) > 1:
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w") as archive:
                for part in parts:
                    archive.writestr(part.name, part.data)
            found = [own for own in found if own not in parts]
            found.append(File(main.name, packed.getvalue()))
    return found


def _top_rows(table: Table) -> list[list[str]]:
    return [list(table.header)] if table.header else table.head[:_HEADER_ROWS]


def _has_places(file: File, table: Table) -> bool:
    """Trips have coordinates too, but name a link's ends, or have no id for each row."""
    if file.is_parquet and b"geo" in (arrow_table(file).schema.metadata or {}):
        has_shapes = True
    else:
        has_shapes = holds_places(table)
    rows = _top_rows(table)
    # A place can have a start_date and an end_date.
    if not has_shapes or any(names_ends([x for x in row if not words.is_time(x)]) for row in rows):
        return False
    if columns := _place_columns(file):
        is_one_each = any(len(set(column)) > 0.9 * len(column) for column in columns)
        return is_one_each or not any(map(has_degrees, rows))
    return any(map(has_degrees, rows))


def _place_columns(file: File) -> list[list[str]]:
    """The columns beside the coordinates, if the file can be read as places."""
    try:
        layers = place_layers(file, ReadOptions())
    except ExplorerError:
        return []
    return [list(column) for layer in layers for column in layer.columns.values()]


def _has_distances(file: File, table: Table) -> bool:
    """Distances are given once for every pair. A road network's lengths are not."""
    is_matrix = find_corner(table, ReadOptions()) is not None
    names = [] if is_matrix else next(filter(names_ends, _top_rows(table)), _top_rows(table)[0])
    is_named = any(words.has_word(name, _DISTANCE_WORDS) for name in (file.name, *names))
    if any(map(words.is_amount, names)) and not words.has_word(file.name, _DISTANCE_WORDS):
        return False
    if not (is_named or is_matrix):
        return False
    proposal = Proposal(file.name, ReadOptions(totals="include"))
    try:
        links = table_links(table, proposal, propose_distance)
    except ExplorerError:
        return False
    weight = "" if is_matrix else proposal.recipe.weight or ""
    is_named = any(words.has_word(name, _DISTANCE_WORDS) for name in (file.name, weight))
    square = _square(links)
    return square is not None and (is_named or _is_metric(square))


def _square(links: Links) -> Floats | None:
    """The weights between all nodes, or None if a pair is missing or comes twice."""
    sources, targets = on_common_texts(links.sources, links.targets)
    nodes, ends = np.unique([sources.codes, targets.codes], return_inverse=True)
    count, ends = len(nodes), ends.reshape(2, -1)
    if links.weights is None or not count * (count - 1) / 2 <= len(links) <= count**2:
        return None
    if len(np.unique(ends[0] * count + ends[1])) < len(links):
        return None
    square = np.full((count, count), np.nan)
    square[ends[0], ends[1]] = links.weights
    square = np.where(np.isnan(square), square.T, square)
    np.fill_diagonal(square, np.nan_to_num(square.diagonal()))
    return square if np.isfinite(square).all() else None


def _is_metric(square: Floats) -> bool:
    """Whether it is the same both ways, and no detour is shorter. Flows are hardly ever so."""
    part = square[:_MOST_FOR_TRIANGLES, :_MOST_FOR_TRIANGLES]
    if len(np.unique(part)) <= _LEAST_FOR_TRIANGLES or len(part) < _LEAST_FOR_TRIANGLES:
        return False
    shortest_detour = (part[:, :, None] + part[None, :, :]).min(axis=1)
    is_even = np.allclose(part, part.T) and not part.diagonal().any()
    return bool(is_even and (part <= 1.02 * shortest_detour).all())
