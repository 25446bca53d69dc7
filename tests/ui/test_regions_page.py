"""The page Regions shows the library's fits and cuts."""

import io
import json

import networkx as nx
import pandas as pd
import pytest

import explorer as ex
from explorer.exports.reproduce import command_for, python_for
from explorer.memory import GIGABYTE
from explorer.plots import palette
from explorer.reading.file import File
from explorer.ui.jobs.pool import BUDGET, LONG
from explorer.ui.regions.actions import with_flows
from explorer.ui.regions.state import PANELS
from explorer.ui.state.data import Data
from explorer.ui.style.text import Markup
from tests.exports.test_map_page import shown_in
from tests.ui import files
from tests.ui.visitor import links_in

KARATE = "page=regions&data=karate&effort=0.1"
FLIGHTS = "page=regions&data=us-state-flights&effort=0.1"


def saved(visitor):
    return ex.reopen(File("run.hierarchy", visitor.export("run.hierarchy")))


def drill(visitor, place):
    visitor.tap("region", int(place))
    visitor.click(f"Drill into {visitor.scene.partition.place_labels.iloc[place]}")


def rows(visitor):
    """The numbers of the regions in the table."""
    links = (
        link for markup in visitor.all(Markup, visitor.view.layout) for link in links_in(markup)
    )
    return [number for action, number, _ in links if action == "open"]


def by_year(visit):
    visitor = visit("page=data")
    visitor.drop("years.csv", files.BY_YEAR)
    visitor.choose("Role of year", "Period")
    visitor.click("Find regions")
    return visitor


@pytest.mark.parametrize("query", [KARATE, FLIGHTS])
def test_the_data_is_on_show_at_once_and_steps_are_marked_until_the_last(visit, query):
    visitor = visit(query, is_patient=False)
    visitor.wait(until=lambda: visitor.scene)  # the newest job first, so the search never begins
    assert "no regions yet" in visitor.text and visitor.view.exporters() == {}
    assert set(visitor.sources("region")[0].data["colour"]) == {palette.NO_DATA}
    visitor.work_a_little(until=lambda: visitor.scene.sliced)
    assert "unfinished search" in visitor.text and visitor.tab.is_playing
    visitor.wait()
    expected = ex.infer_regions(visitor.scene.dataset, effort=0.1)
    assert visitor.scene.section.equals(expected.section(5)) and "unfinished" not in visitor.text


def test_a_search_is_scrubbed_and_drilled_into(visit):
    visitor = visit(FLIGHTS)
    final, data = visitor.scene.partition.hierarchy, visitor.scene.dataset
    visitor.slide("Search step", 0)
    stage = visitor.scene.partition.hierarchy
    assert stage.objective_value > final.objective_value and "unfinished" in stage.verdict
    assert command_for(stage) is None and "stopped early" in python_for(stage)
    visitor.click("End")
    assert (
        visitor.belongings.results(ex.Hierarchy) == [visitor.scene.partition.hierarchy] == [final]
    )
    inside = visitor.scene.section == visitor.scene.section["CA"]
    drill(visitor, data.flows.ids.index("CA"))
    assert (visitor.scene.section > 0).equals(inside)
    for count, k in enumerate(visitor.scene.sliced.cuts, 1):
        assert final.section(k)[inside].nunique() == count
    visitor.click("Back to all regions")
    assert visitor.scene.section.equals(final.section(5))


@pytest.mark.parametrize("button", ["End", "Play"])
@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_cancelled_search_is_listed_and_can_be_finished(visit, is_reopened, button):
    visitor = visit(KARATE, is_patient=False)
    visitor.work_a_little(until=lambda: visitor.scene and visitor.scene.sliced)
    visitor.is_patient = True
    visitor.cancel()
    assert [fit.is_final for fit in visitor.belongings.results(ex.Hierarchy)] == [False]
    if is_reopened:
        run, visitor = visitor.export("run.hierarchy"), visit("page=runs")
        visitor.drop("run.hierarchy", run)
        visitor.reload()
        assert "unfinished search" in visitor.text and visitor.address["step"] == "saved"
    visitor.click(button)
    assert "step" not in visitor.address and visitor.scene.partition.hierarchy.is_final


def test_a_saved_fit_plays_every_step_and_stays_the_same_fit(visit):
    visitor, shown = visit("page=runs"), []
    visitor.drop("run.hierarchy", files.saved_regions())
    fit = visitor.scene.partition.hierarchy
    visitor.tab.on_change(
        lambda: visitor.scene.is_final and shown.append(visitor.scene.timeline.shown)
    )
    visitor.click("Play")
    assert list(dict.fromkeys(shown)) == list(range(visitor.scene.timeline.last + 1))
    assert visitor.scene.partition.hierarchy is fit and "Saved name" in visitor.text


@pytest.mark.parametrize(("caption", "value"), [("Seed", 4), ("Least share", 0.7)])
def test_cancelled_work_leads_back_to_the_map_before_it(visit, caption, value):
    visitor = visit(f"{KARATE}&min_containment=0.3")
    query, section = visitor.query, visitor.scene.section
    visitor.is_patient = False
    visitor.type(caption, value)
    visitor.is_patient = True
    visitor.cancel()
    assert visitor.query == query and visitor.scene.section.equals(section)


def test_a_fit_that_can_never_fit_is_refused(visit, monkeypatch):
    visitor = visit(f"{KARATE}&method=search")
    monkeypatch.setattr(BUDGET, "total", GIGABYTE)
    monkeypatch.setattr("explorer.ui.jobs.jobs.LONG", LONG)
    visitor.view.does(with_flows)(Data(ex.load(nx.cycle_graph(5_000))))
    visitor.wait()
    assert "needs about 2.5 GB of memory, and the app has 1.0 GB" in visitor.error
    assert "34 places" in visitor.text


def test_a_cancelled_check_stays_stopped_until_it_is_carried_on_and_outlasts_a_reload(visit):
    visitor = visit(KARATE)
    visitor.is_patient = False
    visitor.click("How many?")
    visitor.is_patient = True
    visitor.cancel()
    visitor.type("k", 3)
    visitor.click("Carry on")
    check = visitor.scene.check
    visitor.reload()
    assert visitor.scene.check is check and check.suggested_k >= 1


def test_heavy_stages_are_let_go_when_the_search_ends(visit, monkeypatch):
    monkeypatch.setattr("explorer.ui.regions.searching._MOST_PLACES_WITH_TABLES", 10)
    scene = visit(f"{KARATE}&method=search&k=3").scene
    assert scene.section.max() == 3 and not scene.searched.stages


def test_the_cut_keeps_its_kind_through_other_data_and_settings(visit):
    visitor = visit(f"{KARATE}&min_containment=0.4")
    visitor.pick("Flows", "Flights between US states")
    assert visitor.scene.partition.cut.rule.min_containment == 0.4
    visitor.click("By number")
    visitor.click("Dendrogram")
    figures, levels = visitor.view._panels["dendrogram"]._figures, visitor.scene.sliced.shown.levels
    figures._cut.location = float(figures._scale.position((levels[11] + levels[12]) / 2))
    visitor.pick("Distance", "taken out")
    assert visitor.scene.partition.count == 12


def test_the_method_comes_back_when_no_setting_needs_another(visit):
    visitor = visit(FLIGHTS)
    for loops, method in (("fitted", "search"), ("left out", "modular")):
        visitor.pick("Loops", loops)
        visitor.reload()
        assert visitor.control("Method").chosen == method
    visitor.pick("Method", "search")
    visitor.type("Seed", 1)
    assert visitor.scene.partition.hierarchy.settings.method == "search"


def test_the_other_fits_map_comes_back_after_it_was_hidden(visit):
    visitor = visit(f"{KARATE}&panel=compare")
    visitor.type("Seed", 1)
    visitor.pick("Compare with", "nothing")
    maps = len(visitor.sources("region"))
    visitor.press("undo")
    assert len(visitor.sources("region")) == maps + 1


def test_the_four_figures_do_not_follow_the_control_for_distance(visit):
    plain, spatial = (
        visit(f"{FLIGHTS}&panel=figures&spatial={is_on}").scene.figures for is_on in ("off", "on")
    )
    assert len(plain) == 4
    assert all(a[1].equals(b[1]) for a, b in zip(plain, spatial, strict=True))


@pytest.mark.parametrize("panel", list(PANELS)[:-1])
def test_looking_at_a_panel_leaves_the_cut_alone(visit, panel):
    visitor = visit("page=regions&data=florentine&effort=0.1&k=9")
    visitor.click(panel)
    assert (
        visitor.error == "" and visitor.address["k"] == "9" and visitor.scene.partition.count == 9
    )


@pytest.mark.parametrize("cut", ["k=3", "min_containment=0.5", "k=2&drill=0&at=2&parts=3"])
def test_the_page_to_mail_has_the_regions_on_show(visit, cut):
    visitor = visit(f"{KARATE}&{cut}")
    names, colours = shown_in(visitor.export("map.html").decode())
    sliced = visitor.scene.sliced
    assert names == sliced.partition.place_labels.tolist() and colours == sliced.colours


def test_a_rule_and_its_names_are_the_same_after_a_reload_and_in_every_save(visit):
    visitor = visit(FLIGHTS)
    visitor.click("By rule")
    visitor.is_patient = False
    for percent in (10, 20, 30):  # as a slider sends them, faster than the cuts are made
        visitor.slide("Self-containment", percent)
    visitor.is_patient = True
    visitor.wait()
    visitor.rename(2, "Second")
    fit = visitor.scene.partition.hierarchy
    expected = ex.cut_regions(fit, min_containment=0.3).renamed({2: "Second"}).table()
    visitor.reload()
    assert visitor.scene.partition.table().equals(expected)
    for page in ("regions", "runs"):
        visitor.open(page)
        other = visit("page=data")
        other.drop("run", visitor.export("run.hierarchy"))
        assert other.scene.partition.table().equals(expected)


@pytest.mark.parametrize("cut", ["k=4", "min_containment=0.3"])
def test_the_files_of_a_region_drilled_into_are_of_its_parts(visit, cut):
    visitor = visit(f"{FLIGHTS}&{cut}")
    whole = visitor.scene.partition
    drill(visitor, whole.members[1][0])
    table = pd.read_csv(io.BytesIO(visitor.export("region-table.csv")))
    assert len(table) == 3
    assert set(table["members"].str.split("; ").sum()) == set(whole.table().at[1, "members"])
    assert f"{whole.names[1]} in 3 parts" in visitor.export("map.svg").decode()
    assert ex.cut_regions(saved(visitor)).section.equals(whole.section)


def test_a_region_and_its_main_part_have_names_of_their_own(visit):
    visitor = visit(FLIGHTS)
    place = int(visitor.scene.partition.members[1][0])
    visitor.rename(1, "Whole")
    drill(visitor, place)
    assert "Whole" not in visitor.scene.partition.names.tolist()
    visitor.rename(int(visitor.scene.partition.numbers[place]), "Core")
    assert visitor.scene.partition.label == ex.cut_regions(saved(visitor)).names[1] == "Whole"
    assert visitor.scene.partition.place_labels.iloc[place] == "Core"


def test_a_drilled_map_has_only_true_borders_of_the_groups(visit):
    visitor = visit(f"{FLIGHTS}&panel=compare")
    ids = visitor.scene.dataset.flows.ids
    drill(visitor, ids.index("CA"))
    for odd_one, has_borders in (("ME", False), ("CA", True)):
        rows = "".join(f"{id_},{'ab'[id_ == odd_one]}\n" for id_ in ids)
        visitor.drop("groups.csv", f"state,group\n{rows}".encode())
        assert "only with its places" in visitor.text
        assert bool(len(visitor.view._map.figure._other_borders.data["x"])) == has_borders


def test_a_rule_is_there_to_go_back_to_after_a_reload_while_drilled(visit):
    visitor = visit(f"{KARATE}&min_containment=0.6&min_size=9&drill=0")
    visitor.click("By rule")
    assert visitor.scene.partition.cut.rule.given() == {"min_containment": 0.6, "min_size": 9}


def test_the_groups_of_a_saved_run_stay_when_others_are_compared(visit, tmp_path):
    regions = ex.cut_regions(ex.infer_regions(ex.load("karate"), effort=0.05))
    ex.save(regions.compared_with((regions.section % 2).rename("halves")), tmp_path / "run")
    visitor = visit("page=runs")
    visitor.drop("run", (tmp_path / "run").read_bytes())
    visitor.click("Compare")
    visitor.pick("Compare with", "nothing")
    visitor.pick("Compare with", "groups: halves")
    assert "Who differs?" in visitor.text


def test_a_period_has_the_whole_runs_summary_and_other_data_closes_its_panel(visit):
    visitor = by_year(visit)
    visitor.click("Over time")
    visitor.slide("Period", 2)
    query = visitor.query
    assert visitor.scene.partition.dataset.title == "years.csv, 2021"
    assert json.loads(visitor.export("summary.json"))["data"] == "years.csv"
    visitor.pick("Flows", "Karate club")
    assert visitor.error == "" and "panel" not in visitor.address
    visitor.back()
    assert visitor.query == query and "moved since 2020" in visitor.text


def test_a_place_that_is_found_has_the_librarys_card_and_its_flows_on_the_map(visit):
    visitor = visit(f"{FLIGHTS}&k=7")
    visitor.find("Find a place", "texas")
    regions, flows = visitor.scene.partition, visitor.scene.dataset.flows
    card = ex.place_card(regions, "TX")
    own = card.loc["7 regions"]
    assert f"It is in the region {own['name']} , which has {own['places']} places" in visitor.text
    assert f"With the rest of its region {own['rest_of_region']:.1%}" in visitor.text
    assert f"With the region {own['runner_up']} {own['runner_up_share']:.1%}" in visitor.text
    assert own["verdict"] in visitor.text.lower()
    for scale, row in card.iterrows():
        assert f"{row['name']} {row['places']} places · 1 of {scale.split()[0]}" in visitor.text
    both_ways = (flows.weights + flows.weights.T).toarray()[flows.ids.index("TX")]
    partners = [visitor.scene.dataset.names[at] for at in both_ways.argsort()[:-7:-1]]
    tips = visitor.sources("tip")[0].data["tip"]
    assert [tip.split(":")[0] for tip in tips] == [*partners, "Texas"]
    assert "its main flows" in visitor.export("map.svg").decode()
    visitor.send(visitor.view._panels["place"].layout, ["scale", 0])
    assert visitor.scene.partition.count == 2 and visitor.address["place"] == "TX"


def test_the_selection_outlasts_a_cut_a_reload_back_and_undo(visit):
    visitor = visit(FLIGHTS)
    name = visitor.scene.partition.names[2]
    visitor.find("Find a place", f"{name} (region)")
    assert visitor.control("Name").value == name and visitor.scene.selection.is_region
    query = visitor.query
    visitor.type("k", 49)
    visitor.tap("region", 0)  # a region of one place
    assert "a region by itself" in visitor.text and "Drill" not in visitor.text
    visitor.reload()
    visitor.press("undo")
    visitor.press("undo")
    assert visitor.query == query and visitor.scene.selection.name == name
    visitor.pick("Flows", "Karate club")
    assert visitor.scene.selection is None
    visitor.back()
    assert visitor.query == query and visitor.control("Find a place").shown == name
    assert "place" not in visit(f"{KARATE}&place=nowhere").address


def test_a_regions_main_flows_are_those_of_its_table(visit):
    visitor = visit(FLIGHTS)
    regions = visitor.scene.partition
    visitor.click(regions.names[1])
    table = regions.flows().pivot(index="origin", columns="destination", values="flow")
    expected = (table[1] + table.loc[1]).drop(1).sort_values(ascending=False)
    selection = visitor.scene.selection
    assert regions.numbers[selection.partners].tolist() == expected.index.tolist()
    assert selection.amounts.tolist() == expected.tolist()


def test_drilling_steps_back_up_and_a_place_outside_leaves_it(visit):
    visitor, sections = visit(f"{FLIGHTS}&k=2"), []
    for _ in range(3):
        sections.append(visitor.scene.section)
        drill(visitor, max(visitor.scene.partition.members.values(), key=len)[0])
    visitor.reload()
    for _ in range(2):
        visitor.click("One step up")
        assert visitor.scene.section.equals(sections.pop())
    visitor.tap("region", int(visitor.scene.partition.numbers.argmin()))
    assert visitor.scene.section.equals(sections.pop()) and visitor.scene.selection


def test_the_table_sorts_filters_and_turns_to_the_selection(visit, monkeypatch):
    monkeypatch.setattr("explorer.ui.regions.table_markup.PAGE", 5)
    visitor = visit(f"{FLIGHTS}&k=20")
    regions = visitor.scene.partition
    by_size = regions.table().sort_values("flow_from", ascending=False).index.tolist()
    visitor.click("size")
    visitor.reload()
    assert rows(visitor) == by_size[:5]
    visitor.click("Page 4")
    assert rows(visitor) == by_size[15:]
    visitor.find("Find a place", f"{regions.names[by_size[7]]} (region)")
    assert rows(visitor) == by_size[5:10]
    visitor.type("Filter by region or place", "VERMONT")
    assert rows(visitor) == [regions.section["VT"]]
    visitor.type("Filter by region or place", "<b>")
    assert "No region or place" in visitor.text


def test_towns_come_from_a_file_and_stay_in_the_list(visit):
    visitor = visit(f"{KARATE}&k=2")
    visitor.click("Towns")
    lines = "".join(f"{at},<b>Town {at % 3}</b>,Shire {at % 2}\n" for at in range(34))
    visitor.give("File of towns", "towns.csv", f"id,town,shire\n{lines}".encode())
    assert "several columns" in visitor.tab.jobs.notice and "<b>Town " in visitor.text
    visitor.give("File of towns", "a.png", files.PICTURE)
    assert visitor.error and "<b>Town " in visitor.text
    visitor.pick("Name regions after", "their main places")
    assert "Town " not in visitor.text
    visitor.pick("Name regions after", "towns.csv: shire")
    names = visitor.scene.partition.place_labels.tolist()
    assert all("Shire" in name for name in names)
    assert shown_in(visitor.export("map.html").decode())[0] == names
    assert "--towns towns.csv --towns-column shire" in command_for(saved(visitor))


@pytest.mark.parametrize(
    ("chart", "cut"), [("Icicle", "k=3&drill=0&at=3&parts=2"), ("Alluvial", "min_containment=0.5")]
)
def test_a_click_on_a_bar_selects_its_region_at_its_scale(visit, chart, cut):
    visitor = visit(f"{KARATE}&{cut}&panel=nesting")
    visitor.click(chart)
    name = visitor.sources("number")[0].data["name"][1]
    visitor.tap("number", 1)
    assert visitor.address["k"] == "2" and visitor.scene.selection.name == name
    assert f"{chart.lower()}.svg" in visitor.view.exporters()


def test_the_icicle_and_the_dendrogram_follow_the_selection(visit):
    visitor = visit(f"{FLIGHTS}&k=12&panel=dendrogram")
    visitor.tap("foot", visitor.scene.dataset.flows.ids.index("TX"))
    shaded = visitor.sources("until")[0].data
    assert (shaded["until"] - shaded["from"]).tolist() == [len(visitor.scene.selection.members)]
    visitor.click("Nesting")
    assert len(visitor.sources("number")[0].data["name"]) == 1  # zoomed in
    visitor.click("Clear selection")
    assert len(visitor.sources("number")[0].data["name"]) == 2


def test_a_sliding_rule_from_its_preset_to_the_address(visit):
    visitor = visit(f"{FLIGHTS}&min_containment=0.3")
    visitor.click("Istat")
    visitor.type("Least share", 0.8)
    expected = {"min_containment": 0.8, "min_size": 1000, "target_containment": 0.8}
    visitor.type("Target size", 5)
    assert "target_size must be at least min_size" in visitor.error
    visitor.reload()
    assert visitor.scene.partition.cut.keywords() == expected | {"target_size": 10_000}
    visitor.click("Flat")
    assert not visitor.scene.partition.cut.rule.is_sliding


def test_edits_on_the_map_wait_at_another_cut_and_are_saved(visit):
    visitor = visit(f"{KARATE}&min_containment=0.4")
    first = visitor.scene.partition
    place, target = first.members[1][-1], first.members[2][0]
    visitor.tap("region", int(place))
    visitor.click("Move to…")
    visitor.tap("region", int(target))
    visitor.click("Merge region with…")
    visitor.find("Find a place", f"{first.names[3]} (region)")
    expected = first.moved(str(place), first.names[2]).merged(first.names[2], first.names[3])
    assert visitor.scene.section.tolist() == expected.numbers.tolist()
    assert f"Move {place} to" in visitor.text and "self-containment from" in visitor.text
    visitor.type("Least share", 0.5)
    assert not visitor.scene.partition.edits
    visitor.type("Least share", 0.4)
    visitor.reload()
    assert ex.cut_regions(saved(visitor)).numbers.tolist() == expected.numbers.tolist()
    visitor.click("Take back")
    assert visitor.scene.section.tolist() == expected.undone().numbers.tolist()
    visitor.press("undo")
    assert len(visitor.scene.partition.edits) == 2


def test_the_check_is_of_the_regions_on_show(visit):
    visitor = visit(f"{KARATE}&min_containment=0.4&panel=how-many")
    expected = ex.cut_regions(visitor.scene.check, min_containment=0.4).stability
    assert f"agree with them at {expected:.2f}" in visitor.text
