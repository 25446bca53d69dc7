import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import explorer as ex
from tests.servers import SERVE, running

_PLACE_COLOURS = """() => [...Bokeh.documents.at(-1).all_models]
    .filter(model => model.type == "ColumnDataSource" && "region" in model.data)
    .map(source => [...source.data.colour])"""


def regions_of(visit, url):
    return visit(f"{url}/?page=regions&effort=0.05")


def test_migration_cut_by_number_and_by_level(data_dir, visit, app):
    hierarchy = ex.infer_regions(ex.load("us-migration"), effort=0.05)
    visitor = regions_of(visit, app)
    visitor.sees(f"poisson {hierarchy.objective_value:,.0f}")
    expect(visitor.button("End")).to_be_disabled()
    visitor.sees(f"5 regions · level {hierarchy.describe_cut(5)}")
    assert visitor.fits_the_screen("American Community Survey 2019")
    assert visitor.hovering_shows("Texas")
    visitor.slide("ArrowRight", 7, "Regions")
    visitor.sees(f"12 regions · level {hierarchy.describe_cut(12)}")
    sections = [hierarchy.section(k).astype(str).tolist() for k in (2, 5, 12, 12)]
    assert sorted(visitor.columns("region")) == sorted(sections)
    visitor.click("By level")
    visitor.sees(re.compile("^Level h"))
    visitor.type("h", hierarchy.level_at(9))
    visitor.sees(f"9 regions · level {hierarchy.describe_cut(9)}")
    visitor.slide("End", label="Level h")
    visitor.sees("1 region · level h = 1.000")


def test_the_counties_at_fifty_regions_and_a_method_that_follows_the_objective(
    data_dir, visit, app
):
    data = ex.load("us-county-commuting")
    visitor = visit(f"{app}/?page=regions&data=us-county-commuting&effort=0.05")
    visitor.sees("3,221 places")
    expect(visitor.button("End")).to_be_disabled()
    visitor.type("k", 50)
    visitor.sees("50 regions · level")
    section = ex.infer_regions(data, effort=0.05).section(50).to_numpy()
    drawn = visitor.columns("region").index(section.astype(str).tolist())
    colours = np.array(visitor.page.evaluate(_PLACE_COLOURS)[drawn])
    first, second = data.places.neighbours.T
    assert ((colours[first] == colours[second]) == (section[first] == section[second])).all()

    before = visitor.spot("Bexar, TX")[0] - visitor.spot("Kerr, TX")[0]
    visitor.find("Gillespie, TX", "Find a place")
    visitor.sees("That is part of the larger region")
    visitor.page.wait_for_timeout(500)
    assert visitor.spot("Bexar, TX")[0] - visitor.spot("Kerr, TX")[0] > 2 * before

    visitor.pick("Flows", "Karate club")
    visitor.sees("34 places")
    visitor.click("Parameters")
    visitor.pick("Objective", "chi2")
    expect(visitor.field("Method").locator(":checked")).to_have_text("search")
    visitor.pick("Method", "modular")
    expect(visitor.field("Objective").locator(":checked")).to_have_text("poisson")
    expect(visitor.page.get_by_role("alert")).to_have_count(0)


def test_the_panels_beside_the_map(visit, app):
    hierarchy = ex.infer_regions(ex.load("us-state-flights"), effort=0.05)
    visitor = visit(f"{app}/?page=regions&data=florentine&effort=0.05")
    visitor.pick("Flows", "Flights between US states")
    visitor.sees("49 places")
    expect(visitor.button("End")).to_be_disabled()
    visitor.sees(f"poisson {hierarchy.objective_value:,.0f}")

    visitor.page.mouse.click(*visitor.spot("California"))
    visitor.sees("How sure")
    visitor.click("Drill into California")
    visitor.sees("California in 3 parts")
    visitor.click("Back to all regions")
    visitor.sees("5 regions")

    visitor.click("Dendrogram")
    visitor.drag_cut(hierarchy.levels[5], (hierarchy.levels[1] + hierarchy.levels[2]) / 2)
    visitor.sees("2 regions · level")
    visitor.click("Four figures")
    visitor.sees("Space-independent, maybe chance: 5 regions")
    visitor.click("How many?")
    visitor.click(f"{ex.check_regions(hierarchy).suggested_k} regions")
    visitor.click("Fit")
    visitor.sees("predicts them best")
    visitor.wait_for_sources("words", "s => s.some(lines => lines.data.words.length == 12)")

    visitor.click("Table")
    visitor.sees("stability")
    visitor.page.get_by_role("checkbox", name="Flows").click()
    visitor.wait_for_sources("words", "s => s.some(lines => lines.data.words.length == 671)")
    visitor.slide("Home", label="Search step")
    start = next(ex.region_stages(hierarchy.dataset)).hierarchy()
    visitor.sees(f"poisson {start.objective_value:,.0f}")

    visitor.pick("Distance", "taken out")
    visitor.sees("from gravity")
    visitor.click("Compare")
    visitor.sees("adjusted Rand index")
    visitor.click("Fit")
    visitor.wait_for_sources("g", "s => s.length")
    visitor.pick("Distance", "left in")
    visitor.sees("their sizes would suggest")
    expect(visitor.button("End")).to_be_disabled()
    expect(visitor.page.get_by_role("alert")).to_have_count(0)


def test_without_internet_it_opens_on_flights_and_says_what_to_put_where(visit, tmp_path):
    with running(SERVE, tmp_path / "log", EXPLORER_DATA_DIR=None) as url:
        visitor = regions_of(visit, url)
        visitor.sees("Grey: no data")
        visitor.click("Fetch US migration")
        visitor.sees("put State_to_State_Migrations_Table_2019.xls in")
        expect(visitor.field("Flows").locator(":checked")).to_contain_text(
            "Flights between US states"
        )
        visitor.sees("49 places")
    visitor.sees("The connection is lost")
    visitor.page.goto("about:blank")
    visitor.errors.clear()  # the browser logs each try to reach the server


def test_data_without_places_is_a_network_and_names_stay_text(visit, tmp_path):
    names = ["<img src=x onerror=alert(1)>", "$$x$$", "{a}", "**stars**", "<b>bold</b>", "@name"]
    rows = [
        (a, b, 1 + (7 * i + j * j) % 5) for i, a in enumerate(names) for j, b in enumerate(names)
    ]
    path = tmp_path / "$$file$$.csv"
    pd.DataFrame(rows, columns=["from", "to", "count"]).to_csv(path, index=False)
    with running([*SERVE, "--data", path], tmp_path / "log") as url:
        visitor = visit(url)
        visitor.sees("6 nodes")
        visitor.sees("$$file$$.csv")
        assert visitor.hovering_shows(names[0])
        visitor.open("Map of regions")
        visitor.sees("6 places")
        expect(visitor.button("End")).to_be_disabled()
        for name in names:
            visitor.sees(name)
        assert visitor.hovering_shows(names[4])
        visitor.page.goto("about:blank")
