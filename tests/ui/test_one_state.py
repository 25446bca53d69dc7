"""After a cancel, a refusal or a reload, a page shows what its controls and its address say."""

import io
import json
import time
from dataclasses import replace
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.exports.reproduce import command_for, python_for
from explorer.plots.trees.tree_figure import Drawing
from explorer.reading.file import File
from explorer.regions.inference import region_stages
from explorer.regions.partitions.cut import Cut, Groups
from explorer.regions.partitions.overlaps import are_same_places
from explorer.regions.partitions.rule import Rule
from explorer.stopping import checkpoint
from explorer.trees.scoring.criteria import LOCAL_FITNESS
from explorer.ui.controls.name_search import NameSearch
from explorer.ui.navigate.routes import outcome, route_markup
from explorer.ui.regions.analyses import RegionAnalyses
from explorer.ui.regions.model import Panel
from explorer.ui.regions.scene import Choice
from explorer.ui.shell.address import address_of, go_to, go_to_stop
from explorer.ui.shell.lessons import LESSONS
from explorer.ui.shell.workspace import Workspace
from explorer.ui.state.readiness import Readiness
from explorer.ui.studies.model import TREE_SWEEP, Request
from explorer.ui.trees.watching import PINNED
from tests.ui.test_teaching import opened

FLOWS = b"from,to,year,trips\na,b,1,5\nb,c,1,2\nc,d,1,7\nd,a,1,1\na,b,2,9\nb,c,2,3\nc,d,2,4\n"
SHAPES = b'{"type": "Feature", "geometry": {"type": "Point", "coordinates": [1, 2]}}'


def entered(query):
    workspace = opened(query)
    workspace.pages[workspace.page].enter()
    workspace.jobs.wait()
    return workspace


def reloaded(workspace):
    again = Workspace(belongings=workspace.belongings)
    go_to(again, address_of(workspace))
    again.jobs.wait()
    return again


def uploaded():
    workspace = Workspace()
    upload = workspace.pages["data"].model
    upload.take("links", "flows.csv", FLOWS)
    workspace.jobs.wait()
    upload.set_options([("where", "year=1"), ("weight", "trips")])
    workspace.jobs.wait()
    return workspace, upload


@pytest.mark.parametrize("name", ["evolve", "inside", "compare", "navigate", "regions"])
def test_a_cancel_on_new_data_leaves_nothing_old_on_show(name):
    workspace = entered(f"page={name}&data=karate&runs=1")
    page = workspace.pages[name]
    model, view = workspace.evolution if name == "evolve" else page.model, page.build()
    assert view.exporters()
    page.choice.choose(ex.load(nx.petersen_graph()))
    if name == "evolve":
        workspace.jobs.poll()  # which starts the breeding
    elif name == "regions":
        model._stages = []  # as before the first stage
    workspace.jobs.cancel()
    workspace.jobs.wait()
    assert (model.readiness, view.exporters()) == (Readiness.STOPPED, {})
    model.try_again()
    workspace.jobs.wait()
    assert model.is_ready and view.exporters()


def test_a_refusal_leaves_nothing_old_on_show():
    workspace = entered("page=evolve&data=karate")
    workspace.network.choose(ex.load(nx.empty_graph(3)))
    workspace.jobs.wait()
    assert workspace.jobs.error
    assert (workspace.evolution.readiness, workspace.evolution.run) == (Readiness.STOPPED, None)


def test_a_cancelled_refit_goes_back_to_the_fit_and_its_settings():
    workspace = entered("page=regions&data=karate&k=3")
    regions, address = workspace.pages["regions"].model, address_of(workspace)
    regions.fit(settings=regions.settings.changed("seed", 4))
    regions._stages = []  # as before the first stage
    workspace.jobs.cancel()
    workspace.jobs.wait()
    assert regions.is_finished and address_of(workspace) == address


@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_cancelled_search_is_listed_and_end_finishes_it(is_reopened, monkeypatch):
    def endless(*given, **settings):
        yield next(region_stages(*given, **settings))
        while True:
            checkpoint()
            time.sleep(0.01)

    workspace = Workspace()
    regions = workspace.pages["regions"].model
    with monkeypatch.context() as patch:
        patch.setattr("explorer.ui.regions.model.region_stages", endless)
        regions.fit(ex.load("karate"))
        workspace.jobs.wait(until=lambda: regions.is_ready)
    workspace.jobs.cancel()
    workspace.jobs.wait()
    assert [fit.is_final for fit in workspace.belongings.fits] == [False]
    if is_reopened:
        regions.open(regions.hierarchy)
        workspace.jobs.wait()
    assert workspace.pages["regions"].build()._steps.shows_value != is_reopened
    regions.timeline.seek(regions.timeline.horizon)
    workspace.jobs.wait()
    assert regions.is_finished


def test_a_cancelled_check_says_so_and_can_be_carried_on():
    workspace = entered("page=regions&data=karate")
    analyses = RegionAnalyses(workspace.pages["regions"].model, workspace.jobs)
    analyses.check()
    workspace.jobs.cancel()
    assert analyses.check() is None and "Carry on" in analyses.waiting()
    analyses.carry_on()
    analyses.check()
    workspace.jobs.wait()
    assert analyses.check().suggested_k >= 1


def test_heavy_stages_are_let_go_when_the_search_ends(monkeypatch):
    monkeypatch.setattr("explorer.ui.regions.model._MOST_PLACES_WITH_TABLES", 10)
    regions = entered("page=regions&data=karate&method=search&k=3").pages["regions"].model
    assert regions.is_finished and regions.section.max() == 3 and not regions._stages


def test_a_stage_is_not_called_finished():
    stage = entered("page=regions&data=karate&step=1").pages["regions"].model.hierarchy
    assert "unfinished" in stage.verdict and not stage.summary()["finished"]
    assert command_for(stage) is None and "stopped early" in python_for(stage)


def test_a_saved_fit_reopens_at_its_number_of_regions():
    view = entered("page=regions&data=karate&k=12").pages["regions"].build()
    workspace = Workspace()
    workspace.pages["data"].model.take("links", "run", view.exporters()["run.hierarchy"]()().data)
    workspace.jobs.wait()
    assert workspace.pages["regions"].model.section.max() == 12


def exported(workspace, name):
    return workspace.pages[workspace.page].build().exporters()[name]()().data


@pytest.mark.parametrize(("cut", "says_so"), [("k=3", False), ("min_containment=0.5", True)])
def test_a_replay_says_when_its_regions_are_not_those_on_show(cut, says_so):
    replay = exported(entered(f"page=regions&data=karate&{cut}"), "replay.html")
    assert (b"not those of the rule" in replay) == says_so


def test_a_rule_and_its_names_are_the_same_after_a_reload_and_in_every_save():
    workspace = entered("page=regions&data=us-state-flights&effort=0.1")
    regions = workspace.pages["regions"].model
    for share in (0.1, 0.2, 0.3):  # as a slider sends them, faster than the cuts are made
        regions.cut_by_rule(Rule(share))
    workspace.jobs.wait()
    regions.rename(2, "Second")
    workspace.jobs.wait()
    expected = ex.cut_regions(regions.hierarchy, min_containment=0.3).renamed({2: "Second"})
    shown = [regions.partition, reloaded(workspace).pages["regions"].model.partition]
    for page in ("regions", "runs"):
        workspace.turn_to(page)
        workspace.pages[page].enter()
        other = Workspace()
        other.pages["data"].model.take("links", "run", exported(workspace, "run.hierarchy"))
        other.jobs.wait()
        shown.append(other.pages["regions"].model.partition)
    assert all(own.table().equals(expected.table()) for own in shown)


def test_a_cancelled_rule_leaves_the_cut_and_the_address_as_they_were():
    workspace = entered("page=regions&data=karate&k=3")
    regions, address = workspace.pages["regions"].model, address_of(workspace)
    regions.cut_by_rule(Rule(0.7))
    workspace.jobs.cancel()
    workspace.jobs.wait()
    assert regions.choice.cut.k == regions.partition.count == 3 and address_of(workspace) == address


@pytest.mark.parametrize("cut", ["k=4", "min_containment=0.3"])
def test_the_files_of_a_region_drilled_into_are_of_its_parts(cut):
    workspace = entered(f"page=regions&data=us-state-flights&effort=0.1&{cut}")
    regions = workspace.pages["regions"].model
    whole = regions.partition
    regions.drill(int(whole.members[1][0]))
    workspace.jobs.wait()
    table = pd.read_csv(io.BytesIO(exported(workspace, "region-table.csv")))
    assert len(table) == 3
    assert set(table["members"].str.split("; ").sum()) == set(whole.table().at[1, "members"])
    assert f"{whole.names[1]} in 3 parts" in exported(workspace, "map.svg").decode()
    assert reloaded(workspace).pages["regions"].model.section.equals(regions.section)
    saved = ex.reopen(File("run.hierarchy", exported(workspace, "run.hierarchy")))
    assert ex.cut_regions(saved).section.equals(whole.section)


def test_uploads_options_and_runs_outlive_the_page():
    workspace, upload = uploaded()
    workspace.use(upload.reading.dataset, "regions")
    workspace.jobs.wait()
    again = reloaded(workspace)
    assert again.pages["regions"].model.hierarchy is workspace.pages["regions"].model.hierarchy
    assert again.pages["data"].model.inputs == upload.inputs
    assert "upload it again" in opened(address_of(workspace)).jobs.error


def test_two_readings_of_one_file_have_their_own_addresses():
    workspace, upload = uploaded()
    workspace.use(first := upload.reading.dataset, "evolve")
    address = address_of(workspace)
    upload.unset("where", "year=1")
    upload.set_options([("where", "year=2")])
    workspace.jobs.wait()
    workspace.use(upload.reading.dataset, "evolve")
    go_to(workspace, address)
    workspace.jobs.wait()
    assert workspace.evolution.dataset is first


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0", "a.png"),
        ("a.json", SHAPES, "as the places"),
        ("a.csv", b"from,to\na,\nb,\nc,\n", "a.csv"),
    ],
)
def test_a_refused_file_leaves_the_good_one_and_its_options(name, data, cause):
    workspace, upload = uploaded()
    inputs, dataset = upload.inputs, upload.reading.dataset
    upload.take("links", name, data)
    workspace.jobs.wait()
    assert cause in workspace.jobs.error
    assert upload.inputs == inputs and upload.reading.dataset is dataset


def test_a_file_that_raises_a_question_can_be_switched_back_from():
    workspace, upload = uploaded()
    checksum = upload.reading.dataset.checksum
    upload.take("links", "other.csv", FLOWS)
    workspace.jobs.wait()
    assert upload.reading.answers
    upload.switch()
    workspace.jobs.wait()
    assert upload.reading.dataset.checksum == checksum


@pytest.mark.parametrize("state", ["a refused rule", "a question"])
def test_wrong_files_leave_the_work_also_while_it_is_held_up(state):
    workspace, upload = uploaded()
    if state == "a question":
        upload.unset("where", "year=1")
    else:
        upload.set_options([("where", "nothing=1")])
    workspace.jobs.wait()
    inputs = upload.inputs
    assert upload.reading.problem
    for name, data in (("a.pdf", b"%PDF\0"), ("b.csv", b"a,b\nb,c\n"), ("c.pdf", b"%PDF\0")):
        upload.take("links", name, data)
        workspace.jobs.wait()
        assert (upload.inputs == inputs) == (name == "a.pdf")
    upload.switch()
    assert upload.inputs == inputs


def test_replaced_flows_can_be_switched_back_to_after_places_are_added():
    workspace, upload = uploaded()
    inputs = upload.inputs
    upload.take("links", "other.csv", b"a,b\nb,c\n")
    workspace.jobs.wait()
    upload.take("places", "places.csv", b"id,lat,lon\na,1,1\nb,2,2\nc,3,1\n")
    workspace.jobs.wait()
    assert upload.dataset.places
    upload.switch()
    assert upload.inputs == inputs


@pytest.mark.parametrize(("ids", "asks_first"), [("xyz", False), ("xyz", True), ("abz", False)])
def test_new_flows_keep_the_places_only_if_those_fit(ids, asks_first):
    workspace, upload = uploaded()
    for role, data in (
        ("places", b"id,lat,lon\na,1,1\nb,2,2\nc,3,1\n"),
        ("links", b"a,b\nb,c\n"),
    ):
        upload.take(role, f"{role}.csv", data)
        workspace.jobs.wait()
    inputs = upload.inputs
    assert upload.dataset.places and workspace.jobs.notice == ""
    rows = [f"{a},{b},{year},5" for a, b in pairwise(ids + ids[0]) for year in (2001, 2002)]
    text = "\n".join(["from,to,year,flow", *rows[:: 1 if asks_first else 2]])
    upload.take("links", "elsewhere.csv", text.encode())
    workspace.jobs.wait()
    if asks_first:
        upload.set_options(upload.reading.answers[0].options)
        workspace.jobs.wait()
    assert set(upload.dataset.names) == set(ids) and upload.dataset.places is None
    assert "on their own" in workspace.jobs.notice and workspace.jobs.error == ""
    upload.switch()
    assert upload.inputs == inputs


def test_switching_the_places_leaves_the_rules_for_the_flows():
    workspace, upload = uploaded()
    for name in ("first.csv", "second.csv"):
        upload.take("places", name, b"id,lat,lon\na,1,1\nb,2,2\nc,3,1\n")
        workspace.jobs.wait()
    upload.take("places", "wrong.csv", b"no,places\n1,2\n")
    workspace.jobs.wait()
    upload.set_options([("exclude", "a")])
    options = upload.inputs.options
    for kind, name in (("refused", "wrong.csv"), ("places", "second.csv")):
        upload.switch(kind)
        workspace.jobs.wait()
        assert (upload.inputs.files["places"].name, upload.inputs.options) == (name, options)
    assert upload.dataset.places


def test_the_preview_strikes_out_the_rows_of_an_excluded_node():
    workspace, upload = uploaded()
    upload.set_options([("exclude", "a")])
    workspace.jobs.wait()
    preview = upload.reading.preview
    assert (list(preview.rows), preview.left_out) == ([2, 3, 4], {2})


def test_a_region_and_its_main_part_have_names_of_their_own():
    workspace = entered("page=regions&data=us-state-flights&effort=0.1")
    regions = workspace.pages["regions"].model
    place = int(regions.partition.members[1][0])
    regions.rename(1, "Whole")
    regions.drill(place)
    assert "Whole" not in regions.partition.names.tolist()
    regions.rename(int(regions.partition.numbers[place]), "Core")
    assert regions.partition.label == "Whole"
    saved = ex.reopen(File("run.hierarchy", exported(workspace, "run.hierarchy")))
    assert ex.cut_regions(saved).names[1] == "Whole"
    assert regions.partition.place_labels.iloc[place] == "Core"


def test_a_drilled_map_has_only_true_borders_of_the_groups():
    workspace = entered("page=regions&data=us-state-flights&effort=0.1")
    regions, view = workspace.pages["regions"].model, workspace.pages["regions"].build()
    regions.annotate(compared=Groups("all", ("one",) * len(regions.hierarchy.ids)))
    regions.drill(int(regions.partition.members[1][0]))
    assert (
        regions.focus is not None and "only with its places" in regions.partition.compared.notes[0]
    )
    assert len(view._map.figure._other_borders.data["x"]) == 0
    regions.annotate(compared=Groups("each", tuple(regions.hierarchy.ids)))
    assert len(view._map.figure._other_borders.data["x"]) > 0


def test_a_rule_is_there_to_go_back_to_after_a_reload_while_drilled():
    workspace = entered("page=regions&data=karate&min_containment=0.6&min_size=9&drill=0")
    regions, view = workspace.pages["regions"].model, workspace.pages["regions"].build()
    view._map._cut._switch("rule")
    assert regions.choice == Choice(Cut(rule=Rule(0.6, 9)))


def test_the_network_is_printed_beneath_the_tree():
    workspace = entered("page=evolve&data=karate")
    view = workspace.pages["evolve"].build()
    view.looks["network"].value = ["Show network"]
    workspace.jobs.wait()
    picture = view.exporters()["tree.svg"]()().data
    assert picture.index(b"<image") < picture.index(b'id="LineCollection')


def test_a_lesson_ends_with_its_data():
    workspace = Workspace()
    go_to_stop(workspace, next(iter(LESSONS)), 0)
    workspace.jobs.wait()
    assert workspace.lesson
    workspace.network.choose(ex.load(nx.petersen_graph()))
    assert workspace.lesson is None


def test_a_refused_sweep_leaves_the_findings():
    workspace = entered("page=studies&data=karate&study=elite&runs=1")
    studies = workspace.pages["studies"].model
    shown = studies.shown
    studies.run(shown.study.dataset, Request(TREE_SWEEP, 1, "", "paper", "elite", "many"))
    workspace.jobs.wait()
    assert "whole number" in workspace.jobs.error
    assert shown.findings is not None and studies.shown is shown
    assert reloaded(workspace).pages["studies"].model.shown is shown


def test_a_study_shows_only_under_its_own_data():
    workspace = entered("page=studies&data=karate&study=elite&runs=1")
    view = workspace.pages["studies"].build()
    assert view.exporters()
    workspace.studied.choose(ex.load("florentine"))
    assert not view.exporters() and "Choose one" in view._title.object


def test_inside_keeps_its_place_while_evolve_keeps_its_own():
    workspace = entered("page=inside&data=karate&method=paper&generation=3")
    page, evolution = workspace.pages["inside"], workspace.evolution
    page.model.turn_to(evolution.dataset, evolution.settings, 5, 0, 2)
    workspace.jobs.wait()
    page.enter()
    workspace.jobs.wait()
    assert (page.model.generation, page.model.timeline.shown) == (5, 2)


def test_only_the_run_in_the_address_is_a_guide():
    workspace = entered("page=navigate&data=karate&method=paper&generation=9&guide=own")
    navigation = workspace.pages["navigate"].model
    assert reloaded(workspace).evolution.kept.best is navigation.drawing.tree
    for name in ("florentine", "karate"):
        workspace.network.source = name
        workspace.jobs.wait()
    assert address_of(workspace)["guide"] == "evolved"


def test_a_game_comes_back_swap_by_swap():
    workspace = entered("page=game")
    game = workspace.pages["game"].model
    for link in map(tuple, game.tree.network.edges.tolist()):
        if link not in game.edges:
            game.click(*link)
            game.click(*min(game.partners()))
    again = opened(address_of(workspace)).pages["game"].model
    assert len(game.trees) > 3
    assert [tree.edges() for tree in again.trees] == [tree.edges() for tree in game.trees]


def test_a_tree_has_one_layout_however_it_was_reached():
    workspace = opened("data=karate&method=paper")
    for generation in range(8):
        workspace.evolution.timeline.seek(generation)
        workspace.jobs.wait()
    tree = ex.evolve(ex.load("karate"), method="paper").tree(7)
    assert np.array_equal(workspace.evolution.drawing.points, Drawing.of(tree).points)


def test_a_pinned_rival_names_its_settings_and_follows_the_criterion():
    evolution = opened("data=karate&method=paper").evolution
    evolution.race(PINNED)
    evolution.restart(settings=evolution.settings.changed("criterion", LOCAL_FITNESS))
    evolution.restart(settings=evolution.settings.changed("mutation", 0.5))
    assert evolution.rival_label == "earlier settings (mutation 0.1)"


def test_a_route_marks_its_gaps_and_its_hops_against_links():
    data = ex.load(nx.path_graph(84, nx.DiGraph))
    route = [data.network.ids.index(str(node)) for node in range(84)]
    forward, backward = route_markup(data, route), route_markup(data, route[::-1])
    assert forward.startswith("0 → 1") and "24 more nodes" in forward and "←" not in forward
    assert "→" not in backward
    assert (outcome(route[:21], route[-1]), outcome(route[:2], route[1])) == (
        "gave up after 20 hops",
        "1 hop",
    )


def test_names_are_found_whatever_their_accents():
    box = NameSearch("From", print)
    box.offer(("Salvador_Dalí", "Łódź", "Straße", "Smith", "Smith"), tuple("abcde"))
    assert box.matches("smi") == [(3, "Smith (d)"), (4, "Smith (e)")]
    found = [box.matches(typed)[0][0] for typed in ("dor Dali", "lodz", "STRASSE", "Dalí")]
    assert found == [0, 1, 2, 0]


def test_sampled_scores_are_called_estimates_in_runs_and_replays(monkeypatch):
    monkeypatch.setattr("explorer.data.network.MAX_EXACT_NODES", 1_000)
    workspace = Workspace()
    data = ex.load(nx.barabasi_albert_graph(1_500, 2, seed=1))
    workspace.belongings.add_runs(run := ex.evolve(data, method="paper", generations=1))
    page = workspace.pages["runs"]
    view = page.build()
    page.enter()
    assert f"stretch {run.best.score('stretch'):.4f}" in view._list.object
    assert view._list.object.count("(estimate)") == 2
    assert b"estimated stretch" in view.exporters()["replay.html"]()().data


def test_each_fit_is_saved_and_reopened_at_its_own_cut():
    workspace = entered("page=regions&data=karate&k=3")
    regions, runs = workspace.pages["regions"].model, workspace.pages["runs"]
    first = regions.hierarchy
    regions.fit(settings=replace(regions.settings, seed=1))
    workspace.jobs.wait()
    regions.cut(k=7)
    runs.enter()
    assert [runs.model.as_saved(fit).outputs.k for fit in runs.model.results] == [(3,), (7,)]
    workspace.open(first)
    workspace.jobs.wait()
    assert regions.partition.count == 3


def test_runs_lists_what_was_run_and_chooses_among_that():
    workspace = entered("page=evolve&data=karate&method=paper")
    runs = workspace.pages["runs"]
    runs.enter()
    assert runs.model.chosen.last_generation == 0 and workspace.belongings.runs == []
    for generation in (5, 0):
        workspace.evolution.restart(workspace.evolution.dataset)
        workspace.evolution.timeline.seek(generation)
        workspace.jobs.wait()
    runs.enter()
    assert runs.model.results == [runs.model.chosen] and runs.model.chosen.last_generation == 5


def test_the_side_panel_is_in_the_address_and_a_stage_is_called_unfinished():
    workspace = entered("page=regions&data=karate&panel=how-many&step=0")
    regions = reloaded(workspace).pages["regions"].model
    assert regions.panel.value == "How many?"
    assert "unfinished search" in regions.partition.description
    without_years = entered("page=regions&data=karate&panel=over-time").pages["regions"].model
    assert without_years.panel.value == "Table"


def test_a_second_reading_has_its_own_address_and_keeps_the_names():
    workspace, upload = uploaded()
    page, regions = workspace.pages["data"], workspace.pages["regions"].model
    page.use(upload.dataset, "regions")
    workspace.jobs.wait()
    regions.annotate(title="Trips")
    regions.cut_by_rule(Rule(0.2))
    workspace.jobs.wait()
    first, address = upload.dataset, address_of(workspace)
    upload.take("places", "at.csv", b"id,lat,lon\na,1,1\nb,1,2\nc,2,2\nd,2,1\n")
    workspace.jobs.wait(until=lambda: upload.tried)
    assert upload.dataset is None  # going on now would leave the places behind
    workspace.jobs.wait()
    page.use(upload.dataset, "regions")
    workspace.jobs.wait()
    assert regions.partition.dataset.places and regions.annotations.title == "Trips"
    assert regions.partition.cut.rule == Rule(0.2)
    assert list(workspace.flows.options())[:2] == ["flows.csv (2)", "flows.csv"]
    assert reloaded(workspace).flows.dataset is upload.dataset
    go_to(workspace, address)
    workspace.jobs.wait()
    assert workspace.flows.dataset is first


def fitted_by_year():
    workspace, upload = uploaded()
    upload.unset("where")
    upload.set_options([("period", "year")])
    workspace.jobs.wait()
    workspace.use(upload.dataset, "regions")
    workspace.jobs.wait()
    return workspace, upload


def test_the_summary_is_the_whole_runs_while_a_period_is_on_show():
    workspace, upload = fitted_by_year()
    regions = workspace.pages["regions"].model
    regions.step_to("2")
    workspace.jobs.wait()
    assert regions.shown is not regions.hierarchy
    assert json.loads(exported(workspace, "summary.json"))["data"] == upload.dataset.title


def test_data_without_years_closes_the_panel_for_them():
    workspace, _ = fitted_by_year()
    page = workspace.pages["regions"]
    view = page.build()
    page.model.panel = Panel.OVER_TIME
    address = address_of(workspace)
    workspace.flows.source = "karate"
    workspace.jobs.wait()
    assert workspace.jobs.error == "" and page.model.panel is Panel.TABLE
    assert "map.svg" in view.exporters()
    go_to(workspace, address)
    workspace.jobs.wait()
    assert workspace.jobs.error == "" and address_of(workspace) == address


@pytest.mark.parametrize("panel", [own for own in Panel if own is not Panel.OVER_TIME])
def test_looking_at_a_panel_leaves_the_cut_alone(panel):
    workspace = entered("page=regions&data=florentine&k=9")
    page = workspace.pages["regions"]
    page.build()
    page.model.panel = panel
    workspace.jobs.wait()
    assert workspace.jobs.error == ""
    assert address_of(workspace)["k"] == "9" and page.model.partition.count == 9


def test_going_back_to_a_stage_does_not_search_again():
    workspace = entered("page=regions&data=karate&step=1")
    regions, address = workspace.pages["regions"].model, address_of(workspace)
    stage = regions.hierarchy
    workspace.turn_to("runs")
    go_to(workspace, address)
    workspace.jobs.wait()
    assert regions.hierarchy is stage and address_of(workspace) == address


def test_fits_that_share_a_few_codes_by_chance_are_not_compared():
    codes = pd.Index(range(100))
    assert are_same_places(codes, codes[:10]) and not are_same_places(codes, codes + 96)


def test_an_unfinished_search_stays_listed():
    workspace = entered("page=regions&data=karate&step=1")
    stage, runs = workspace.pages["regions"].model.hierarchy, workspace.pages["runs"]
    runs.enter()
    workspace.flows.source = "les-miserables"
    workspace.jobs.wait()
    runs.enter()
    assert stage in runs.model.results


def test_a_finished_search_is_played_from_its_start():
    workspace = entered("page=regions&data=karate")
    timeline, shown = workspace.pages["regions"].model.timeline, []
    timeline.param.watch(lambda event: shown.append(event.new), "shown")
    timeline.toggle()
    workspace.jobs.wait(60, until=lambda: len(shown) > 1)
    assert shown[:2] == [0, 1]
    workspace.jobs.wait(60)
    assert timeline.at_end and not timeline.playing
