import io
import json
import zipfile

import geopandas
import numpy as np
import pandas as pd
import pyogrio.raw
import pytest
import shapely
from pyproj import Geod, Transformer

import explorer as ex
from explorer.data.geography.antimeridian import within_one_turn
from explorer.plots.maps.basemap import basemap_for
from explorer.reading.places.atlas import outlines
from tests.servers import file_server

FLOWS = "from,to,n\n01,NA,5\nNA,x,2\n"
POINTS = {"01": (2.35, 48.85), "NA": (17.08, -22.56), "x": (-179.9, 10.5)}


@pytest.mark.parametrize(
    "table",
    [
        "id,lat,lon\n01,48.85,2.35\nNA,-22.56,17.08\nx,10.5,-179.9\nspare,0,0\n",
        "Towns\nLongitude;Latitude;size;code\n-179,9;10,5;7;x\n2,35;48,85;8;01\n17,08;-22,56;9;NA\n",
    ],
)
def test_points_and_their_great_circle_distances(write, table):
    data = ex.load(write(FLOWS), places=write(table, "places.csv"))
    assert {
        id_: place.shape.coords[0]
        for id_, place in zip(data.flows.ids, data.places.nodes, strict=True)
    } == POINTS
    sphere = Geod(a=6371008.8, f=0)
    assert data.place_distances()[0, 2] == pytest.approx(
        sphere.inv(*POINTS["01"], *POINTS["x"])[2] / 1000
    )


def test_shapes_in_another_coordinate_system(write):
    to_metres = Transformer.from_crs(4326, 3857, always_xy=True).transform
    features = [
        {
            "type": "Feature",
            "properties": {"name": f"Town {id_}", "key": id_},
            "geometry": {"type": "Point", "coordinates": to_metres(*at)},
        }
        for id_, at in POINTS.items()
    ]
    crs = {"type": "name", "properties": {"name": "EPSG:3857"}}
    shapes = write(
        json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}), "p.geojson"
    )
    data = ex.load(write(FLOWS), places=shapes)
    assert data.places.nodes[1].shape.coords[0] == pytest.approx(POINTS["NA"])
    assert data.names[0] == "Town 01"


@pytest.mark.parametrize(
    ("option", "name", "content", "message"),
    [
        ("places", "p.csv", "id,lat,lon\nzz,1,1\n", "No column holds ids such as '01'"),
        ("places", "p.csv", "a,b,lat,lon\n01,x,1,1\nx,01,2,2\n", "Any of 'a', 'b' could hold"),
        ("places", "p.shp", "<OGRVRTDataSource/>", "lat and lon|cannot be read|No column"),
        (
            "places",
            "p.csv",
            "id,lat,lon\n01,1,1\nNA,1,1\nx,1,1\nx,2,2\n",
            "more than one place for 'x'",
        ),
        ("places", "p.csv", "id,lat,lon\n01,1,1\nNA,120,1\n", "line 3: '120' is not a lat"),
        ("places", "p.csv", "id,a,b\n01,1,1\n", "needs the columns id, lat and lon"),
        ("places", "p.geojson", "{", "cannot be read as shapes"),
        (
            "distances",
            "d.csv",
            "from,to,minutes\n01,NA,5\nNA,x,2\n",
            "no distance between '01' and 'x'",
        ),
    ],
)
def test_bad_places_are_refused(write, option, name, content, message):
    with pytest.raises(ex.ExplorerError, match=f"{name}.*({message})"):
        ex.load(write(FLOWS), **{option: write(content, name)})


def test_travel_times_of_ones_own(write):
    data = ex.load(
        write(FLOWS),
        distances=write("from,to,minutes\n01,NA,5\nNA,01,6\nNA,x,2\nx,01,9\n", "d.csv"),
    )
    assert data.place_distances().tolist() == [[0, 5, 9], [6, 0, 2], [9, 2, 0]]


def test_new_york_counties(data_dir):
    data = ex.load(
        data_dir / "NY_commuting_flows_2011.csv", places=data_dir / "NY_counties_2011.geojson"
    )
    assert "'tile_id'" in data.notes[-1]
    assert (ex.region_table(data, ex.infer_regions(data).section(5))["pieces"] == 1).all()


SQUARES = shapely.box([0, 1, 2], 50, [1, 2, 3], 51)


def ring_of(ids):
    return pd.DataFrame({"from": ids, "to": [*ids[1:], ids[0]], "count": range(1, len(ids) + 1)})


@pytest.mark.parametrize("kind", ["gpkg", "shp", "zip"])
def test_geopackage_and_shapefiles_in_a_national_grid(write, tmp_path, kind):
    shapes = shapely.transform(
        SQUARES, Transformer.from_crs(4326, 2154, always_xy=True).transform, interleaved=False
    )
    path = tmp_path / ("areas.gpkg" if kind == "gpkg" else "areas.shp")
    columns = [np.array(["x", "NA", "1"], object), np.array(["Île", "Ö", "Z"], object)]
    pyogrio.raw.write(
        path,
        shapely.to_wkb(shapes),
        columns,
        ["code", "NAME"],
        geometry_type="Polygon",
        crs="EPSG:2154",
    )
    if kind == "zip":
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for part in tmp_path.glob("areas.*"):
                archive.write(part, f"folder/{part.name}")
        path = write(packed.getvalue(), "packed.zip")
    data = ex.load(write(FLOWS), places=path)
    assert data.names == ("Z", "Ö", "Île")  # the id 01 finds the code that lost its zero
    assert shapely.bounds(data.places.shapes) == pytest.approx(
        shapely.bounds(SQUARES[::-1]), abs=1e-6
    )


def test_topojson_and_the_layer_that_fits(write):
    def layer(*ids):
        parts = [{"type": "Polygon", "arcs": [[at]], "id": id_} for at, id_ in enumerate(ids)]
        return {"type": "GeometryCollection", "geometries": parts}

    topology = {
        "type": "Topology",
        "transform": {"scale": [0.5, 0.5], "translate": [0, 50]},
        "arcs": [[[2 * at, 0], [2, 0], [0, 2], [-2, 0], [0, -2]] for at in range(3)],
        "objects": {"other": layer("q"), "towns": layer("01", "NA", "x")},
    }
    data = ex.load(write(FLOWS), places=write(json.dumps(topology), "p.json"))
    assert shapely.equals(data.places.shapes, SQUARES).all()


@pytest.mark.parametrize("kind", ["FeatureCollection", "Topology"])
def test_an_address_in_a_file_of_shapes_is_never_opened(write, kind):
    point = {"type": "Point", "coordinates": [1, 2]}
    with file_server({}) as (url, requests):
        content = {
            "type": kind,
            "crs": {"type": "link", "properties": {"href": f"{url}/crs", "type": "proj4"}},
            "features": [{"type": "Feature", "id": "x", "geometry": point}],
            "arcs": [],
            "objects": {"all": {"type": "GeometryCollection", "geometries": [point | {"id": "x"}]}},
        }
        data = ex.load(write(FLOWS), places=write(json.dumps(content), "p.json"))
    assert (requests, data.unplaced) == ([], ["01", "NA"])


@pytest.mark.parametrize("suffix", [".png", ".html", ".geojson"])
@pytest.mark.parametrize(
    "places",
    [pd.DataFrame({"id": ["CA", "TX", "spare"], "lat": [1, 2, 3], "lon": [4, 6, 5]}), "us-states"],
)
def test_what_does_not_match_is_listed_and_the_rest_is_drawn(places, suffix, tmp_path):
    data = ex.load(ring_of(["CA", "TX", "Abroad"]), places=places)
    unmatched = data.info()["unmatched"]
    assert unmatched["nodes"] == ["Abroad"]
    assert {"spare", "Ohio"} & set(unmatched["places"])
    ex.export(ex.infer_regions(data), tmp_path / f"out{suffix}", k=2)
    assert "have flow with: 1 ('Abroad')" in " ".join(ex.infer_regions(data, spatial=True).notes)
    (_, to_california, to_texas), (_, _, between), _ = data.place_distances()
    assert to_california + to_texas == pytest.approx(between) and to_california < to_texas


@pytest.mark.parametrize(
    ("ids", "names"),
    [
        (["CA", "NY", "tx"], {"California", "New York", "Texas"}),
        (["06", "36", "48"], {"California", "New York", "Texas"}),
        (["6037", "06059", "0500000US32003"], {"Los Angeles, CA", "Orange, CA", "Clark, NV"}),
        (
            ["Kings County, NY", "Saint Louis city, Missouri", "St. Louis, MO"],
            {"Kings, NY", "St. Louis city, MO", "St. Louis, MO"},
        ),
        (["Kings", "Queens", "Orange"], {"Kings, NY", "Queens, NY", "Orange, NY"}),
        (
            ["NA", "ZAF", "Cote d'Ivoire", "UK"],
            {"Namibia", "South Africa", "Côte d'Ivoire", "United Kingdom"},
        ),
        (["Georgia", "Armenia", "Turkey"], {"Georgia", "Armenia", "Turkey"}),
        (["10", "11", "12", "13"], None),
        ([str(number) for number in range(1, 51)], None),
        (["CA", "DE", "IN"], None),  # states or countries
        (["Ash", "Birch", "Chad"], None),
    ],
)
def test_bundled_outlines_are_found_without_a_file(ids, names):
    data = ex.load(ring_of(ids))
    assert (data.places and set(data.names)) == names
    assert data.flows.ids == ex.load(ring_of(ids), places="none").flows.ids


@pytest.mark.parametrize("east", [-179, 181])
def test_a_shape_across_the_antimeridian_is_cut_and_keeps_its_area(east):
    hole = [(179.5, -0.5), (east - 0.5, -0.5), (east - 0.5, 0.5), (179.5, 0.5)]
    cut = within_one_turn(shapely.Polygon([(179, -1), (east, -1), (east, 1), (179, 1)], [hole]))
    assert (cut.area, cut.is_valid, len(cut.geoms)) == (3, True, 2)
    assert within_one_turn(shapely.box(-180, -60, 180, 60)).area == 360 * 120


@pytest.mark.parametrize("ids", [["FJ", "NZ", "WS", "AU"], ["KI", "RU", "US", "BR", "AQ"]])
def test_countries_keep_their_true_areas_on_a_map(ids):
    basemap = basemap_for(ex.infer_regions(ex.load(ring_of(ids))))
    square_km = {"FJ": 18_270, "NZ": 268_000, "RU": 17_098_000, "AU": 7_692_000, "BR": 8_516_000}
    for code, xs, ys in zip(basemap.labels, *basemap.outlines, strict=True):
        if code in square_km:
            x, y = np.array(xs), np.array(ys)
            area = abs(np.nansum(x[:-1] * y[1:] - x[1:] * y[:-1])) / 2e6
            assert area == pytest.approx(square_km[code], rel=0.2 if code == "FJ" else 0.03)
    assert all(place.shape.is_valid for place in outlines("countries"))


def test_a_blank_distance_is_missing_and_not_1(write):
    flows = write("a,b\nb,c\n")
    with pytest.raises(ex.ExplorerError, match="no distance between 'a' and 'b'"):
        ex.load(flows, distances=write("from,to,km\na,b,\nb,c,5\na,c,7\n", "km.csv"))
    data = ex.load(flows, distances=write("from,to,km\nb,a,3\na,b,\nb,c,5\na,c,7\n", "km.csv"))
    assert data.place_distances()[0].tolist() == [0, 3, 7]


def test_places_and_distances_as_frames(tmp_path):
    flows = ring_of(["a", "b", "c"])
    areas = geopandas.GeoDataFrame({"title": [*"ABC"]}, index=[*"abc"], geometry=SQUARES, crs=4326)
    areas.to_crs(3857).rename_axis("id").to_parquet(tmp_path / "areas.parquet")
    for places in (areas, areas.to_crs(3857), tmp_path / "areas.parquet"):
        data = ex.load(flows, places=places, name="title")
        assert data.names == ("A", "B", "C")
        assert shapely.bounds(data.places.shapes) == pytest.approx(
            shapely.bounds(SQUARES), abs=1e-6
        )
    square = pd.DataFrame([[0, 1, 2], [1, 0, 3], [2, 3, 0]], [*"abc"], [*"abc"])
    listed = square.stack().rename_axis(["from", "to"]).reset_index(name="time")
    for distances in (square.iloc[::-1], listed):
        own = ex.load(flows, distances=distances)
        assert (own.place_distances() == square.to_numpy()).all()


def test_points_as_x_and_y_need_their_coordinate_system_unless_in_degrees(write):
    grid = write("id,X,Y\n01,530000,180000\nNA,NA,NA\nx,,\n", "p.csv")
    with pytest.raises(ex.ExplorerError, match="option crs"):
        ex.load(write(FLOWS), places=grid)
    for places, crs in ((grid, "EPSG:27700"), (write("id,x,y\n01,-0.128,51.504\n", "q.csv"), None)):
        data = ex.load(write(FLOWS), places=places, crs=crs)
        assert data.places.shapes[0].coords[0] == pytest.approx((-0.128, 51.504), abs=2e-3)
        assert data.unplaced == ["NA", "x"]


def test_names_from_a_column_of_the_flows(write):
    path = write("from,to,town,n\n1,2,Two,5\n2,1,One,3\n1,3,Three,1\n")
    assert ex.load(path, name="town").names == ("One", "Two", "Three")


def test_a_place_with_a_row_for_each_polygon_is_left_over_once(data_dir):
    files = data_dir / "belgium-commuting.csv.gz", data_dir / "belgium-communes.gpkg"
    assert list(ex.load(*files, exclude="13002").info()["unmatched"]["places"]) == ["Baarle-Hertog"]


def test_places_that_match_a_few_ids_by_chance_are_refused():
    flows = pd.DataFrame({"from": range(30), "to": range(1, 31)})
    places = pd.DataFrame({"id": range(28, 90), "lat": np.linspace(1, 9, 62), "lon": 0})
    with pytest.raises(ex.ExplorerError, match="other places: only 3 of the 31"):
        ex.load(flows, places)
    assert ex.load(flows, places, key="id").places


def test_small_whole_ids_are_not_joined_to_the_row_numbers_of_other_shapes(data_dir):
    flows = pd.DataFrame({"from": range(600, 700), "to": range(601, 701)})
    shapes = "belgium-communes.gpkg"
    with pytest.raises(ex.ExplorerError, match="No column holds ids"):
        ex.load(flows, data_dir / shapes)
    assert ex.load(flows, data_dir / shapes, key="row number").places


def test_a_column_of_ones_own_may_be_called_row_number():
    places = pd.DataFrame({"id": [*"ab"], "row number": ["1a", "2"], "lat": [1, 2], "lon": 0})
    assert ex.load(pd.DataFrame({"from": ["a"], "to": ["b"]}), places).unplaced == []
