import json

import pytest
from pyproj import Geod, Transformer

import explorer as ex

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
        ("places", "p.csv", "id,lat,lon\n01,1,1\n", "no place for 'NA', 'x'"),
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
    with pytest.raises(ex.ExplorerError, match=f"{name}.*{message}"):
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
