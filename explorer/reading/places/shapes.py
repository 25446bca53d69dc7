"""Reading GeoJSON, TopoJSON, GeoPackage and zipped shapefiles.

GDAL follows paths and addresses that a file names. It therefore gets only files whose kind is
known from their bytes, under names of our own, and never their word on a coordinate system.
"""

import json
import re
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry import shape

from explorer.data.arrays import Array
from explorer.data.geography.antimeridian import within_one_turn
from explorer.errors import ExplorerError, some
from explorer.reading.column import cell_text
from explorer.reading.file import SHAPEFILE_PARTS, File

_SHAPEFILE = b"\0\0\x27\x0a"
_GEOPACKAGE = b"SQLite format 3\0"
_CODE = re.compile(r"(EPSG|ESRI)[:/]+(?:[\d.]*[:/])?(\d+)$", re.IGNORECASE)


class Layer(NamedTuple):
    """Columns of text, and a shape for each row. `name` tells the layers of one file apart.

    `planar_axes` names the two columns of coordinates, unless they are longitude and latitude.
    `is_on_a_grid` is true if those names rule degrees out, as easting and northing do.
    `notes` say what was assumed in reading the table.
    """

    name: str
    columns: dict[str, list[str]]
    shapes: Array
    crs: str | None = None
    planar_axes: tuple[str, ...] = ()
    is_on_a_grid: bool = False
    notes: tuple[str, ...] = ()


def holds_shapes(file: File) -> bool:
    is_json = file.data[:200].strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")
    is_packed = any(name.lower().endswith(".shp") for name in file.members)
    return is_json or is_packed or file.data.startswith((_GEOPACKAGE, _SHAPEFILE))


def read_layers(file: File, encoding: str | None) -> list[Layer]:
    if file.data.startswith(_SHAPEFILE):
        raise ExplorerError(f"{file.name} is one part of a shapefile. Zip it with the other parts.")
    try:
        if file.data.startswith(_GEOPACKAGE):
            return _through_gdal({"places.gpkg": file.data})
        return _shapefiles(file, encoding) if file.members else _json_layers(file)
    except ExplorerError:
        raise
    except (
        RuntimeError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        shapely.errors.ShapelyError,
    ) as error:
        cause = re.sub(r"[^\s']*[/\\](?=places\.)", "", str(error))
        raise ExplorerError(f"{file.name} cannot be read as shapes: {cause}") from None


def in_degrees(name: str, layer: Layer) -> Array:
    """A layer's shapes in longitude and latitude. A row without a shape gets an empty one."""
    from pyproj import Transformer
    from pyproj.exceptions import ProjError

    shapes = shapely.force_2d(
        np.where(shapely.is_missing(layer.shapes), shapely.Point(), layer.shapes)
    )
    if layer.crs:
        try:
            to_degrees = Transformer.from_crs(layer.crs, "EPSG:4326", always_xy=True)
        except ProjError:
            raise ExplorerError(f"{name} names a coordinate system that is not known.") from None
        shapes = shapely.transform(shapes, to_degrees.transform, interleaved=False)
    elif layer.is_on_a_grid:
        raise ExplorerError(
            f"{name} has the columns {some(layer.planar_axes)}, which are not degrees. Set the "
            "option crs, for example to EPSG:27700 for the British grid, to EPSG:4087 for a "
            "local grid in metres, or to plane for any other x and y."
        )
    if not (np.abs(shapely.get_coordinates(shapes)) <= (360, 90.001)).all():
        raise ExplorerError(
            f"{name} is not in degrees, and does not name its coordinate system. "
            "Set the option crs, for example to EPSG:27700 for the British grid, or to plane for "
            "places that are not on the Earth."
        )
    is_plain_point = (shapely.get_type_id(shapes) == 0) & (
        np.abs(shapely.bounds(shapes)[:, 0]) < 180
    )
    shapes[~is_plain_point] = [within_one_turn(one) for one in shapes[~is_plain_point]]
    return np.asarray(shapes)


def _json_layers(file: File) -> list[Layer]:
    systems = []

    def without_crs(members: dict[str, Any]) -> dict[str, Any]:
        for key in [k for k in members if k.lower() == "crs" and isinstance(members[k], dict)]:
            systems.append(str(members.pop(key)["properties"].get("name")))
        return members

    content = json.loads(file.text(None, []), object_hook=without_crs)
    code = _CODE.search(systems[-1]) if systems else None
    crs = f"{code[1]}:{code[2]}" if code else None
    if content["type"] == "Topology":
        topology = {
            key: content[key] for key in ("type", "transform", "objects", "arcs") if key in content
        }
        layers = _through_gdal({"places.topojson": json.dumps(topology).encode()}, "TopoJSON:")
        return [layer._replace(crs=crs) for layer in layers]
    features = content["features"] if content["type"] == "FeatureCollection" else [content]
    rows = [{"feature id": one.get("id")} | (one.get("properties") or {}) for one in features]
    columns = {
        key: _texts([row.get(key) for row in rows]) for key in {k: 0 for r in rows for k in r}
    }
    shapes = [one["geometry"] and shape(one["geometry"]) for one in features]
    return [Layer("", columns, np.array(shapes, object), crs)]


def _shapefiles(file: File, encoding: str | None) -> list[Layer]:
    parts: dict[PurePosixPath, dict[str, bytes]] = {}
    for name in file.members:
        if (suffix := PurePosixPath(name).suffix.lower()) in SHAPEFILE_PARTS:
            stem = PurePosixPath(name).with_suffix("")
            parts.setdefault(stem, {})[f"places{suffix}"] = file.member(name).data
    layers = []
    for stem, files in parts.items():
        if files.get("places.shp", b"").startswith(_SHAPEFILE):
            if missing := [part for part in (".shx", ".dbf") if f"places{part}" not in files]:
                raise ValueError(f"its {' and '.join(missing)} is missing.")
            layers.append(
                _shapefile({"places.shp": b""} | files, encoding)._replace(name=stem.name)
            )
    return layers


def _shapefile(files: dict[str, bytes], encoding: str | None) -> Layer:
    """Read a shapefile. Without a .cpg file GDAL assumes Latin-1, though UTF-8 is more common."""
    if "places.cpg" not in files:
        with suppress(UnicodeDecodeError):
            return _through_gdal(files, encoding=encoding or "utf-8")[0]
        layer = _through_gdal(files)[0]
        accented = [text for own in layer.columns.values() for text in own if not text.isascii()]
        note = f"Read as Latin-1 for want of a .cpg, as in {some(accented[:4])} (option: encoding)."
        return layer._replace(notes=(note,))
    return _through_gdal(files)[0]


def _through_gdal(
    files: dict[str, bytes], driver: str = "", encoding: str | None = None
) -> list[Layer]:
    """Read all layers of the first file."""
    from pyogrio import list_layers
    from pyogrio.raw import read, read_arrow

    layers = []
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        path = driver + str(Path(folder, next(iter(files))))
        for name, kind in list_layers(path):
            if kind is not None:
                meta, numbers, shapes, fields = read(
                    path, layer=name, return_fids=True, encoding=encoding
                )
                columns = {
                    key: _texts(values.tolist())
                    for key, values in zip(meta["fields"], fields, strict=True)
                }
                rounded = [  # one null turns a column of 64-bit ids into floats
                    key
                    for key, own, values in zip(meta["fields"], meta["dtypes"], fields, strict=True)
                    if own == "int64" and values.dtype.kind == "f"
                ]
                if rounded:
                    _, exact = read_arrow(
                        path, layer=name, columns=rounded, read_geometry=False, encoding=encoding
                    )
                    columns |= {key: _texts(exact[key].to_pylist()) for key in rounded}
                if path.endswith(".gpkg"):  # a column of whole numbers may have become the row id
                    columns["row number"] = _texts(numbers.tolist())
                layers.append(
                    Layer(name, columns, shapely.from_wkb(shapes, on_invalid="fix"), meta["crs"])
                )
    return layers


def _texts(values: list[Any]) -> list[str]:
    return ["" if value is None or value != value else cell_text(value) for value in values]
