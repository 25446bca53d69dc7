"""The files of a report: tables, dissolved shapes and the printed map."""

import json
import shlex
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shapely
from shapely.geometry import shape

import explorer as ex
from explorer.cli.main import main
from explorer.data.geography.places import Place, Places, kilometres
from explorer.exports.tables.dissolving import dissolved
from explorer.plots.maps.basemap import map_of
from tests.exports.test_exports import words_in
from tests.reference import adjusted_rand_index
from tests.regions.test_partitions import years
from tests.regions.test_rule import links, squares, town_flows


@pytest.fixture(scope="module")
def regions():
    hierarchy = ex.infer_regions(ex.load(town_flows(0), squares()), effort=0.1)
    halves = pd.Series(np.where(np.arange(49) < 21, "west", "east"), name="half")
    regions = ex.cut_regions(hierarchy, min_containment=0.6).renamed({1: "=1+1", 2: "$x^$ <b>"})
    return regions.compared_with(halves).captioned(title="$a_{$", source_line="Source: <i>")


def test_tables_and_shapes_hold_the_same(regions, tmp_path):
    for name in ("region-table", "region-flows", "differences", "regions", "compared-table"):
        for suffix in ("csv", "xlsx"):
            ex.export(regions, tmp_path / f"{name}.{suffix}")
        text, sheet = (
            pd.read_csv(tmp_path / f"{name}.csv"),
            pd.read_excel(tmp_path / f"{name}.xlsx", engine="openpyxl"),
        )
        pd.testing.assert_frame_equal(text.replace("'=1+1", "=1+1"), sheet)
    table, sheet = (
        regions.table(),
        pd.read_excel(tmp_path / "region-table.xlsx", index_col="region", engine="openpyxl"),
    )
    pd.testing.assert_frame_equal(
        sheet[table.columns[:-1]], table.iloc[:, :-1], check_dtype=False, check_index_type=False
    )
    ex.export(regions, tmp_path / "regions.geojson")
    flows = regions.flows().set_index(["origin", "destination"])["flow"]
    features = json.loads((tmp_path / "regions.geojson").read_text())["features"]
    assert len(features) == len(table)
    for feature, (region, row) in zip(features, table.iterrows(), strict=True):
        own, ids = feature["properties"], [str(node) for node in row["members"]]
        assert {name: own[name] for name in table} == row.to_dict() | {"members": ids}
        assert own["flow_to_region"] == flows[region].rename(str).to_dict()
        assert sheet.at[region, "members"].split("; ") == ids
        assert shape(feature["geometry"]).area == pytest.approx(row["places"])


def test_slivers_are_filled_but_lakes_and_enclaves_stay():
    pond, enclave = shapely.box(0.4, 0.4, 0.41, 0.41), shapely.box(0.995, 0.1, 1.005, 0.11)
    sliver, lake = shapely.box(0.9999, 0.2, 1.0001, 0.4), shapely.box(0.8, 0.5, 1.2, 0.9)
    gaps = shapely.union_all([pond, enclave, sliver, lake])
    shapes = [shapely.box(0, 0, 1, 1) - gaps, shapely.box(1, 0, 2, 1) - gaps, enclave]
    region = dissolved(Places(tuple(Place("", "", own) for own in shapes), ()), np.array([0, 1]))
    holes = sorted(shapely.Polygon(ring).area for ring in region.interiors)
    assert holes == pytest.approx([pond.area, enclave.area, lake.area])


def test_new_yorks_regions_have_no_holes(data_dir, tmp_path):
    data = ex.load(data_dir / "NY_commuting_flows_2011.csv", data_dir / "NY_counties_2011.geojson")
    ex.export(ex.infer_regions(data), tmp_path / "a.geojson", k=12)
    shapes = shapely.get_parts(shapely.from_geojson((tmp_path / "a.geojson").read_text()))
    assert shapely.is_valid(shapes).all()
    assert shapely.get_num_interior_rings(shapely.get_parts(shapes)).sum() == 0
    assert shapely.area(shapes).sum() == pytest.approx(shapely.area(data.places.shapes).sum(), 1e-3)


def test_the_users_words_are_printed_as_they_are(regions, tmp_path):
    ex.export(regions, tmp_path / "map.svg")
    expected = {"$a_{$", "Source: <i>", "1. =1+1", "2. $x^$ <b>", "borders by half"}
    assert expected | {regions.description} <= set(words_in(tmp_path / "map.svg"))
    ex.export(regions, tmp_path / "map.pdf")
    pdf = (tmp_path / "map.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/FontFile2" in pdf and b"CreationDate" not in pdf


def test_the_scale_bar_is_true(regions):
    figure = ex.figure(regions)
    halves = figure.findobj(lambda artist: str(artist.get_gid()).startswith("scale-bar"))
    pixels = sum(half.get_window_extent().width for half in halves)
    [length] = [text.get_text() for text in figure.texts if text.get_text().endswith(" km")]
    places = regions.dataset.places
    corners = figure.axes[0].transData.transform(map_of(places).points[[0, 48]])
    drawn = np.hypot(*np.diff(corners, axis=0)[0]) / pixels * float(length.split()[0])
    assert drawn == pytest.approx(kilometres(places.centres, 0, 48), rel=0.01)


def test_200_regions_are_all_listed_and_labelled_without_collisions():
    data = ex.load(town_flows(1, 20), squares(20))
    regions = ex.cut_regions(ex.infer_regions(data, effort=0.01), 200)
    figure = ex.figure(regions)
    figure.draw_without_rendering()
    listed = [text.get_text() for text in figure.legends[0].get_texts()]
    assert listed[:200] == [f"{region}. {name}" for region, name in regions.names.items()]
    labels = figure.axes[0].texts
    assert sorted(int(label.get_text()) for label in labels) == list(range(1, 201))
    parts = [*labels, *figure.texts, figure.legends[0], figure.artists[-1]]
    boxes = [part.get_window_extent() for part in parts]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(figure.bbox.contains(x, y) for box in boxes for x, y in box.corners())


@pytest.mark.parametrize("k", [6, 12, 20])
def test_among_few_places_no_name_covers_a_place_of_another_region(k):
    regions = ex.cut_regions(ex.infer_regions(ex.load("us-state-flights"), effort=0.1), k)
    figure = ex.figure(regions)
    figure.draw_without_rendering()
    axes, number = figure.axes[0], {name: region for region, name in regions.names.items()}
    points = axes.transData.transform(map_of(regions.dataset.places).points)
    labels = {text.get_text().replace("\n", " "): text for text in axes.texts}
    assert len(labels.keys() & number.keys()) > 3
    for name in labels.keys() & number.keys():
        foreign = points[regions.numbers != number[name]]
        assert labels[name].get_window_extent().count_contains(foreign) == 0, name


@pytest.mark.parametrize(("spread", "has_areas"), [(0.03, True), (2, False)])
def test_points_become_areas_in_a_town_and_lie_on_land_in_a_country(spread, has_areas):
    lon, lat = np.random.default_rng(0).uniform(-spread, spread, (2, 30))
    places = pd.DataFrame({"id": range(30), "lon": 2.5 + lon, "lat": 47 + lat})
    basemap = map_of(ex.load(links(*((at, (at + 1) % 30, 1) for at in range(30))), places).places)
    assert (basemap.outlines is not None) == has_areas
    assert ("France" in basemap.backdrop_names) != has_areas


def test_a_list_too_long_for_a_cell_goes_on_in_the_next(tmp_path):
    ids = [f"place number {at:07}" for at in range(2_000)]
    data = ex.load(links(*zip(ids, ids[1:] + ids[:1], [1] * 2_000, strict=True)))
    ex.export(ex.partition(data, pd.Series("all", ids)), tmp_path / "region-table.xlsx")
    row = pd.read_excel(tmp_path / "region-table.xlsx", engine="openpyxl").iloc[0]
    assert (row["members"] + row["members_2"]).split("; ") == ids


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder of flows, shapes and groups. Gives its status and its notices."""
    monkeypatch.chdir(tmp_path)
    town_flows(0).to_csv("flows.csv", index=False)
    squares().to_csv("shapes.csv", index=False)
    pd.DataFrame({"id": range(49), "half": np.arange(49) // 21}).to_csv("halves.csv", index=False)
    years().to_csv("years.csv", index=False)
    return lambda line: (main(shlex.split(line)), capsys.readouterr().err)


def test_one_command_writes_the_report_and_later_ones_keep_it(command):
    status, _ = command(
        "regions flows.csv --places shapes.csv --effort 0.1 --min-containment 0.6 --contiguous "
        "--compare halves.csv --title Towns --out a"
    )
    assert status == 0
    hierarchy = ex.infer_regions(ex.load("flows.csv", "shapes.csv"), effort=0.1)
    regions = ex.cut_regions(hierarchy, min_containment=0.6, contiguous=True)
    sections = pd.read_csv("a/regions.csv")
    assert sections.columns.tolist() == ["node", "k5", "k12", "rule"]
    assert sections["rule"].tolist() == regions.numbers.tolist()
    scores = pd.read_csv("a/scores.csv", index_col="partition")
    assert scores.index.tolist() == ["k5", "k12", "rule", "half"]
    for cut in ("k5", "rule"):
        index = adjusted_rand_index(sections[cut], np.arange(49) // 21)
        assert scores.at[cut, "agreement"] == pytest.approx(index)
    listed = json.loads(Path("a/summary.json").read_text())["files"]
    assert sorted(listed) == sorted(path.name for path in Path("a").iterdir())
    assert {"map.pdf", "regions.geojson", "differences.csv"} < set(listed)

    assert command("resume a --out a --rename 2=x=y")[0] == 0
    assert pd.read_csv("a/region-table.csv").at[1, "name"] == "x=y"
    assert command("export a --out map.svg --rename x=y=z")[0] == 0
    assert {"Towns", "2. z", regions.description, "borders by half"} <= set(
        words_in(Path("map.svg"))
    )
    assert command("export a --k 3 --out region-table.csv")[0] == 0
    assert len(pd.read_csv("region-table.csv")) == 3


def test_the_command_follows_regions_over_time(command):
    assert command("regions years.csv --period year --k 3 --out a")[0] == 0
    assert pd.read_csv("a/moves.csv")[["node", "to_period"]].to_numpy().tolist() == [[3, 2020]]
    assert command("export a --of-period 2019 --out regions.csv")[0] == 0
    assert pd.read_csv("regions.csv")["region"].equals(pd.read_csv("a/periods.csv")["2019"])
    assert command("export a --of-period 2021 --rename 2=Mid --out region-table.csv")[0] == 0
    assert pd.read_csv("region-table.csv", index_col="region").at[2, "name"] == "Mid"
    for options, cause in (("--of-period 1999", "no period '1999'"), ("--rename x=y", "OLD=NEW")):
        status, message = command(f"export a {options} --out x.csv")
        assert status == 1 and cause in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--min-containment 75", "from 0 to 1"),
        ("--contiguous", "contiguous needs places"),
        ("--compare none.csv", "no file 'none.csv'"),
        ("--compare halves.csv --compare-column x", "no column 'x'"),
    ],
)
def test_a_bad_option_is_refused_before_the_work(command, options, cause):
    status, message = command(f"regions flows.csv {options} --out a")
    assert (status, message.count("\n")) == (1, 1) and cause in message
    assert not Path("a").exists()
