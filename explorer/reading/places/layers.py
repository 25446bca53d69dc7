"""List the layers of a file or a frame that might hold the places."""

import json

import numpy as np
import pandas as pd
import shapely

from explorer.errors import ExplorerError
from explorer.reading.file import File
from explorer.reading.options import ReadOptions
from explorer.reading.places.points import holds_places, read_points
from explorer.reading.places.shapes import Layer, holds_shapes, read_layers
from explorer.reading.side_tables import about_side_file, side_tables
from explorer.reading.tables.parquet import arrow_table, frame_of_arrow
from explorer.reading.tables.table import Table


@about_side_file("places")
def place_layers(source: File | Table, options: ReadOptions) -> list[Layer]:
    own = _own_options(options)
    if isinstance(source, Table):
        return [read_points("", source, own)]
    file = source.gunzipped().beside(options.encoding)
    if len(file.members) == 1 and not (inner := file.member(file.members[0])).members:
        file = inner.gunzipped()
    if holds_shapes(file):
        return read_layers(file, own.encoding or options.encoding)
    if file.is_parquet:
        return [_parquet_layer(file, options)]
    tables = side_tables(file, own)
    likely = {name: table for name, table in tables.items() if holds_places(table)}
    return [read_points(name, table, own) for name, table in (likely or tables).items()]


def _own_options(options: ReadOptions) -> ReadOptions:
    return options.of_side("places", "coordinates")


def frame_layer(
    name: str, frame: pd.DataFrame, options: ReadOptions, crs: str | None = None
) -> Layer:
    """A frame with shapes, as a GeoDataFrame has, or with coordinates. Ids may be in its index."""
    if getattr(frame, "crs", None) is not None and not isinstance(frame.crs, pd.Series):
        crs = frame.crs.to_wkt()
    active = getattr(frame, "active_geometry_name", None)
    frame = pd.DataFrame(frame)
    if not isinstance(frame.index, pd.RangeIndex) and frame.index.names == [None]:
        frame = frame.rename_axis("index")
    shaped = [
        title
        for title in frame
        if any(isinstance(cell, shapely.Geometry) for cell in frame[title].iloc[:100])
    ]
    if not shaped:
        return read_points("", Table.of_frame(name, frame), _own_options(options))
    shapes = np.array(frame[active or shaped[0]], object)
    table = Table.of_frame(name, frame.drop(columns=shaped))
    columns = {title: table.column(at).tolist() for at, title in enumerate(table.header or ())}
    columns["row number"] = [str(row) for row in range(len(frame))]
    shapes[~shapely.is_geometry(shapes)] = None
    return Layer("", columns, shapes, crs)


def _parquet_layer(file: File, options: ReadOptions) -> Layer:
    """Read a Parquet file of places. GeoParquet names its WKB column in its metadata."""
    table = arrow_table(file)
    frame, crs = frame_of_arrow(table), None
    if geo := (table.schema.metadata or {}).get(b"geo"):
        try:
            title = json.loads(geo)["primary_column"]
            system = json.loads(geo)["columns"][title].get("crs")
            frame[title], crs = shapely.from_wkb(frame[title]), system and json.dumps(system)
        except (ValueError, LookupError, TypeError, shapely.errors.ShapelyError) as error:
            raise ExplorerError(f"{file.name} cannot be read as GeoParquet: {error}") from None
    return frame_layer(file.name, frame, options, crs)
