"""From an analyst's files to the map and the table of a report."""

import json
import re

import pandas as pd
from playwright.sync_api import expect

import explorer as ex
from tests.browser.driving.legibility import faults
from tests.exports.test_exports import words_in
from tests.regions.test_partitions import write_provinces, years

_ROWS = """rows => rows.filter(row => row.querySelector(".name")).map(row => [
    row.querySelector(".name").textContent, ...[...row.cells].slice(1).map(cell => cell.textContent)
])"""


def test_belgium_is_cut_by_rule_compared_renamed_and_exported(data_dir, visit, app, tmp_path):
    flows, shapes = data_dir / "belgium-commuting.csv.gz", data_dir / "belgium-communes.gpkg"
    hierarchy = ex.infer_regions(ex.load(flows, shapes), effort=0.1)
    expected = ex.cut_regions(hierarchy, min_containment=0.667, min_size=3_500, contiguous=True)
    visitor = visit(f"{app}/?page=regions&data=florentine&effort=0.1")
    visitor.sees("15 places")
    visitor.open("Your data")
    visitor.drop(flows, shapes)
    visitor.sees("named by the column 'Communes'")
    visitor.click("Find regions")
    visitor.sees(f"poisson {hierarchy.objective_value:,.0f}")

    visitor.click("By rule")
    visitor.type("Least share", 0.667)
    visitor.type("Least flow", 3_500)
    visitor.page.get_by_role("checkbox", name="In one piece").check()
    visitor.sees("Self-containment at least 66.7%, size at least 3,500, in one piece")
    visitor.sees(f"{expected.count} regions · by rule")
    visitor.click("Bruxelles")
    visitor.sees("Sends most to")
    visitor.type("Name", "<b>Capital</b>")
    visitor.sees("<b>Capital</b>")
    visitor.click("Title and source")
    visitor.type("Title", "Labour markets")
    visitor.type("Source line", "Source: Statbel")
    visitor.sees("Labour markets: ")
    assert visitor.fits_the_screen("122,612 flows")
    on_screen = visitor.page.locator("table.regions:visible tr").evaluate_all(_ROWS)

    visitor.click("Compare")
    visitor.drop(write_provinces(data_dir, tmp_path))
    visitor.sees("Who differs?")
    differences = pd.read_csv(visitor.export("differences.csv", tmp_path))
    visitor.sees(f"· {len(differences)} places")
    visitor.sees(differences["name"].iloc[-1])
    scores = pd.read_csv(visitor.export("scores.csv", tmp_path), index_col="partition")
    visitor.sees(f"{scores.at['province', 'kept_inside']:.1%}")

    table = pd.read_excel(visitor.export("region-table.xlsx", tmp_path), engine="openpyxl")
    assert on_screen == [
        [
            row.name,
            f"{row.flow_from:,}",
            f"{row.supply_containment:.1%}",
            f"{row.demand_containment:.1%}",
            "1",
        ]
        for row in table.itertuples()
    ]
    places = pd.read_csv(visitor.export("regions.csv", tmp_path))
    assert places["region"].tolist() == expected.numbers.tolist()
    assert places["region"].astype(str).tolist() in visitor.columns("region")
    assert places["region_name"].tolist() in visitor.columns("region_name")
    features = json.loads(visitor.export("regions.geojson", tmp_path).read_text())["features"]
    assert [feature["properties"]["name"] for feature in features] == table["name"].tolist()
    printed = {"Labour markets", "Source: Statbel", "1. <b>Capital</b>", "borders by province"}
    assert printed <= set(words_in(visitor.export("map.svg", tmp_path)))
    saved = ex.cut_regions(ex.reopen(visitor.export("run.hierarchy", tmp_path)))
    assert saved.place_labels.tolist() == places["region_name"].tolist()
    assert len(saved.differences()) == len(differences)

    visitor.page.set_viewport_size({"width": 1024, "height": 768})
    visitor.page.goto(f"{visitor.page.url}&projector=on")
    visitor.sees(f"Labour markets: {expected.count} regions · by rule")
    visitor.sees("<b>Capital</b>")
    assert not faults(visitor.page)
    visitor.click("Compare")
    visitor.sees("Who differs?")
    assert not faults(visitor.page)
    visitor.open("Runs")
    visitor.sees("--min-containment 0.667 --min-size 3500.0 --contiguous")


def test_years_are_stepped_through(visit, app, tmp_path):
    years().to_csv(tmp_path / "years.csv", index=False)
    visitor = visit(f"{app}/?page=regions&data=florentine&k=3")
    visitor.sees("15 places")
    visitor.open("Your data")
    visitor.drop(tmp_path / "years.csv")
    visitor.click("Step through year")
    visitor.click("Find regions")
    visitor.sees("12 places")
    expect(visitor.button("End")).to_be_disabled()
    visitor.click("Over time")
    visitor.sees("All periods")
    visitor.slide("ArrowRight", 2, "Period")
    visitor.sees("1 place moved since 2019")
    visitor.sees("2020: 3 regions")
    periods = pd.read_csv(visitor.export("periods.csv", tmp_path))
    assert periods["2020"].astype(str).tolist() in visitor.columns("region")
    expect(visitor.page).to_have_url(re.compile("period=2020"))
    visitor.page.reload()
    visitor.sees("2020: 3 regions")
