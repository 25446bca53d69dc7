"""Input that could be misread without an error: long ids, grids, and columns in another order."""

import io

import geopandas
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
import shapely

import explorer as ex
from explorer.reading.file import File
from explorer.reading.node_rows import read_kept, read_visits
from explorer.trees.settings import Settings

A, B, C = LONG = [2**60 + 1, 2**60 + 2, 2**60 + 3]  # one and the same as floats
ENDS = {"from": [A, B, C, A, None], "to": [B, C, A, C, A]}


def parquet(columns):
    pyarrow.parquet.write_table(pa.table(columns), packed := io.BytesIO())
    return File("table.parquet", packed.getvalue())


@pytest.mark.parametrize(
    "table",
    [
        parquet,
        pa.table,
        pl.DataFrame,
        pl.LazyFrame,
        lambda ends: parquet({end: pa.array(ids, pa.uint64()) for end, ids in ends.items()}),
        lambda ends: pa.table(
            {end: pa.array(ids).dictionary_encode() for end, ids in ends.items()}
        ),
        lambda ends: pd.DataFrame(ends, dtype="Int64"),
        lambda ends: pd.DataFrame(ends, dtype="int64[pyarrow]"),
        lambda ends: pd.DataFrame(ends, dtype="Int64").astype("category"),
    ],
)
def test_a_null_leaves_long_ids_exact(table):
    data = ex.load(table(ENDS))
    assert data.flows.ids == tuple(map(str, LONG)) and data.flows.weights.nnz == 4
    assert list(map(int, data.nodes)) == LONG


def test_ids_that_pandas_has_rounded_already_are_refused():
    with pytest.raises(ex.ExplorerError, match="lost their last digits"):
        ex.load(pd.DataFrame(ENDS))


@pytest.mark.parametrize("first", [2**53, 2**60])
@pytest.mark.parametrize("format_", ["parquet", "csv"])
def test_so_are_those_in_the_files_that_it_wrote(first, format_, tmp_path):
    rounded = pd.DataFrame({"from": [first + 1, None, first + 3], "to": [first + 2, first, first]})
    getattr(rounded, f"to_{format_}")(path := tmp_path / f"flows.{format_}", index=False)
    with pytest.raises(ex.ExplorerError, match="lost their last digits"):
        ex.load(path)


def test_ids_that_excel_shortened_are_refused_unless_they_are_text(write):
    path = write("from,to\n3.60610E+11,3.60470E+11\n")
    with pytest.raises(ex.ExplorerError, match="lost their last digits"):
        ex.load(path)
    assert len(ex.load(path, ids="text").nodes) == 2
    assert len(ex.load(write("from,to\n99999,1e+05\n")).nodes) == 2  # as R writes 100000


@pytest.mark.parametrize("kind", ["parquet", "polars", "gpkg"])
def test_a_null_leaves_the_long_ids_of_places_exact(kind, tmp_path):
    columns = {"id": [*LONG, None], "lon": [1.0, 2, 3, 4], "lat": [5.0, 6, 7, 8]}
    places = parquet(columns) if kind == "parquet" else pl.DataFrame(columns, strict=False)
    if kind == "gpkg":
        points = shapely.points(columns["lon"], columns["lat"])
        codes = {"code": pd.array(columns["id"], "Int64")}
        geopandas.GeoDataFrame(codes, geometry=points, crs=4326).to_file(
            places := tmp_path / "p.gpkg"
        )
    data = ex.load(pd.DataFrame(ENDS, dtype="Int64"), places=places)
    assert shapely.get_x(data.places.shapes).tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    "axes", ["easting,northing", "Eastings,Northings", "x_km,y_km", "X (m),Y (m)", "utm_x,utm_y"]
)
def test_small_numbers_on_a_grid_are_not_degrees(write, axes):
    flows, places = write("a,b\nb,c\n"), write(f"id,{axes}\na,0,0\nb,30,40\nc,9,1\n", "p.csv")
    with pytest.raises(ex.ExplorerError, match=r"not degrees\. Set the option crs"):
        ex.load(flows, places=places)
    kilometres = ex.load(flows, places=places, crs="EPSG:4087").place_distances()
    assert kilometres[0, 1] == pytest.approx(0.05, rel=0.01)


def test_the_receipt_says_that_x_and_y_were_taken_as_degrees(write):
    data = ex.load(write("a,b\nb,c\n"), places=write("id,x,y\na,0,0\nb,3,4\nc,9,1\n", "p.csv"))
    note = "Places have 'x' as longitude and 'y' as latitude (option: crs)."
    assert note in data.receipt()


def in_every_form(header, rows, read, setting):
    """Functions that read the table as text, as Parquet, and as frames."""
    frame = pd.DataFrame(rows, columns=header.split(","))
    columns = frame.to_dict("list")
    return [
        lambda: read(File("table.csv", frame.to_csv(index=False).encode())),
        lambda: read(parquet(columns)),
        lambda: list(getattr(Settings.of(**{setting: frame}), setting)),
        lambda: list(getattr(Settings.of(**{setting: pl.DataFrame(columns)}), setting)),
    ]


def pins(header, rows):
    return in_every_form(header, rows, lambda file: read_kept(file, ["a", "b", "c"]), "keep")


def visits(header, rows):
    return in_every_form(header, rows, read_visits, "visits")


@pytest.mark.parametrize(
    "header",
    [
        "node,child", "Node,Children", "parent,node", "Parent page,Child page", "child of,page",
        "category,page", "page,subpage", "section,sub-section",
    ],
)  # fmt: skip
def test_pins_go_by_their_header_in_either_order(header):
    other_way = ",".join(header.split(",")[::-1])
    edges = [("a", "b"), ("c", "b")]
    for read in pins(header, [edge[::-1] for edge in edges]) + pins(other_way, edges):
        assert read() == edges


@pytest.mark.parametrize(
    "header", ["Page views,id", "Total views,Page ID", "Sessions,Seite", "Besuche,id", "hits,page"]
)
def test_visits_go_by_their_header_in_either_order(header):
    other_way = ",".join(header.split(",")[::-1])
    for read in visits(header, [(50, 1), (70, 2)]) + visits(other_way, [(1, 50), (2, 70)]):
        assert read() == [("1", 50), ("2", 70)]


def test_a_header_that_could_mean_either_is_refused():
    unclear = pins("from,to", [("a", "b")]) + pins("category,section", [("a", "b")])
    for read in unclear + visits("views,visits", [(1, 2)]):
        with pytest.raises(ex.ExplorerError, match="do not say which is"):
            read()
