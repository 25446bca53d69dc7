import re

import pandas as pd
from playwright.sync_api import expect

import explorer as ex
from tests.browser.conftest import SERVE
from tests.servers import running


def regions_of(visit, url):
    visitor = visit(url)
    visitor.sees("Best tree of generation 0")
    visitor.open("Regions")
    return visitor


def test_migration_cut_by_number_and_by_level(data_dir, visit, app):
    hierarchy = ex.infer_regions(ex.load("us-migration"))
    visitor = regions_of(visit, app)
    visitor.sees(f"5 regions · level h = {hierarchy.levels[5]:.3f}")
    assert visitor.fits_the_screen("American Community Survey 2019")
    assert visitor.hovering_shows("Texas")
    visitor.slide("ArrowRight", 7)
    visitor.sees(f"12 regions · level h = {hierarchy.levels[12]:.3f}")
    sections = [hierarchy.section(k).astype(str).tolist() for k in (2, 5, 12, 12)]
    assert sorted(visitor.columns("region")) == sorted(sections)
    visitor.click("By level")
    visitor.sees(re.compile("^Level h"))
    visitor.slide("End")
    visitor.sees("1 region · level h = 1.000")


def test_without_internet_it_opens_on_flights_and_says_what_to_put_where(visit, tmp_path):
    with running(SERVE, tmp_path / "log", EXPLORER_DATA_DIR=None) as url:
        visitor = regions_of(visit, url)
        visitor.sees("Grey: no data")
        visitor.click("Fetch US migration")
        visitor.sees("put State_to_State_Migrations_Table_2019.xls in")
        expect(visitor.field("Flows")).to_contain_text("Flights between US states")
        visitor.sees("49 places")
        visitor.page.goto("about:blank")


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
        visitor.open("Regions")
        for name in names:
            visitor.sees(name)
        assert visitor.hovering_shows(names[4])
        visitor.page.goto("about:blank")
