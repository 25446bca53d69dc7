import json
import re

import pandas as pd
from playwright.sync_api import expect

import explorer as ex
from tests.exports.test_exports import NAMES, words_in


def test_new_york_is_uploaded_fitted_mapped_exported_saved_and_reopened(
    data_dir, visit, app, tmp_path
):
    flows, shapes = data_dir / "NY_commuting_flows_2011.csv", data_dir / "NY_counties_2011.geojson"
    hierarchy = ex.infer_regions(ex.load(flows, places=shapes), effort=0.05)
    visitor = visit(f"{app}/?page=regions&data=florentine&effort=0.05")
    visitor.sees("15 places")
    visitor.open("Your data")
    visitor.drop(shapes, flows)
    visitor.sees("62 nodes, 1,892 links")
    visitor.sees("joined by the column 'tile_id'")
    visitor.click("Find regions")
    visitor.sees(f"poisson {hierarchy.objective_value:,.0f}")
    expect(visitor.button("End")).to_be_disabled()
    assert hierarchy.section(5).astype(str).tolist() in visitor.columns("region")
    assert visitor.hovering_shows("Hamilton, NY")

    features = json.loads(visitor.export("regions.geojson", tmp_path).read_text())["features"]
    assert sorted(f["properties"]["places"] for f in features) == sorted(
        hierarchy.section(5).value_counts()
    )
    assert any(text.startswith("5. ") for text in words_in(visitor.export("map.svg", tmp_path)))
    saved = visitor.export("run.hierarchy", tmp_path)
    visitor.open("Runs")
    visitor.sees("regions NY_commuting_flows_2011.csv --places NY_counties_2011.geojson")

    visitor.page.context.clear_cookies()  # another browser
    other = visit(f"{app}/?page=runs")
    other.sees("The runs of this visit")
    expect(other.text("NY_commuting")).to_have_count(0)
    other.drop(saved)
    other.sees(f"poisson {hierarchy.objective_value:,.0f}")
    assert hierarchy.section(5).astype(str).tolist() in other.columns("region")


def test_questions_errors_and_names_that_stay_text(visit, app, write, tmp_path):
    visitor = visit(f"{app}/?page=data")
    visitor.drop(write("Trips\n,a,b\na,0,7\nb,1,0\nc,2,2\n", "matrix.csv"))
    visitor.button("The table ends on line 4").press("Enter")
    visitor.sees("2 nodes, 2 links")
    expect(visitor.button("The table ends on line 4")).to_be_focused()
    visitor.page.get_by_role("cell", name="7", exact=True).click()
    visitor.sees("First line: 3")

    rows = pd.DataFrame({"from": NAMES, "to": [*NAMES[1:], NAMES[0]], "<b>cars</b>": 2, "bikes": 3})
    visitor.drop(write(rows.to_csv(index=False), "$$trips$$.csv"))
    visitor.sees("'<b>cars</b>', 'bikes'")
    expect(visitor.button("Evolve trees")).to_be_disabled()
    visitor.pick("Role of <b>cars</b>", "Weight")
    visitor.sees("Total weight 16")
    visitor.click("Evolve trees")
    visitor.sees("8 nodes")
    visitor.click("Step")
    visitor.sees("Best tree of generation 1")
    assert visitor.fits_the_screen("breadth-first baseline")
    assert "'=1+1" in visitor.export("nodes.csv", tmp_path).read_text()
    visitor.sees("have a leading '")

    visitor.open("Inside")
    visitor.sees("Selection")
    assert visitor.hovering_shows(NAMES[2])
    visitor.open("Your data")
    visitor.click("Shrink a network")
    visitor.type("Nodes", 5)
    visitor.click("Shrink")
    visitor.sees("5 nodes, 4 edges")
    visitor.open("Runs")
    visitor.sees(
        re.compile(r"ex.load\('\$\$trips\$\$.csv', weight='<b>cars</b>'\)\s+data = ex.shrink")
    )
    visitor.page.get_by_role("button", name="Open", exact=True).last.click()  # the oldest
    visitor.sees("Best tree of generation 1")
    visitor.sees("8 nodes")


def test_the_irs_table_goes_from_upload_to_map(data_dir, visit, app):
    visitor = visit(f"{app}/?page=regions&data=florentine&effort=0.05")
    visitor.sees("15 places")
    visitor.open("Your data")
    visitor.page.set_viewport_size({"width": 1280, "height": 720})
    visitor.drop(data_dir / "countyoutflow1718.csv.gz")
    visitor.sees("4 questions to answer")
    for answer in ("From y1_statefips+y1_countyfips", "Weigh by n2", "Take '-1'", "Leave out '"):
        button = visitor.page.get_by_role("button", name=answer)
        button.click()
        expect(button).to_have_count(0)
    visitor.sees("3,141 nodes, 49,058 links")
    expect(visitor.page.get_by_role("switch", name="Keep 96000")).not_to_be_checked()
    small_map = visitor.page.get_by_role("img", name="A map of the places")
    for part in (visitor.text("Total weight 10,942,661"), small_map, visitor.text("Links read")):
        expect(part).to_be_in_viewport(ratio=0.99)
    visitor.click("Find regions")
    visitor.sees("3,141 places")
    expect(visitor.button("End")).to_be_disabled()
    assert visitor.hovering_shows("San Bernardino, CA")


def test_bike_trips_go_from_upload_to_map(data_dir, visit, app):
    visitor = visit(f"{app}/?page=data")
    visitor.drop(data_dir / "JC-202102-citibike-tripdata.csv.gz")
    visitor.sees("56 nodes, 1,106 links")
    visitor.click("Rules")
    visitor.pick("Column", "13. member_casual")
    visitor.type("Value", "member")
    visitor.sees("Rows left out by the rule 'member_casual=member'")
    visitor.click("Find regions")
    visitor.sees("5 regions")
    expect(visitor.button("End")).to_be_disabled()
    assert visitor.hovering_shows("Journal Square")
    visitor.open("Runs")
    visitor.sees("--where member_casual=member")
