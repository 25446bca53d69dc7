"""Evolve, Inside, the comparison and Navigate show the library's trees."""

import json

import networkx as nx
import numpy as np
import pytest

import explorer as ex
from explorer.plots.trees.tree_figure import Drawing
from explorer.trees.scoring.criteria import LOCAL_FITNESS
from explorer.ui.state.data import Data
from explorer.ui.trees.watched import with_network

RUN = "data=karate&method=paper&seed=1&generations=12"
ENDLESS = "data=karate&method=paper&seed=1&generations=10000&patience=0"


def expected(**settings):
    return ex.evolve(ex.load("karate"), **{"method": "paper", "seed": 1} | settings)


def choose(visitor, graph):
    visitor.view.does(with_network)(Data(ex.load(graph)))
    visitor.go_on()


def test_stepping_playing_and_scrubbing_show_the_librarys_run(visit):
    visitor, run = visit(RUN), expected(generations=12)
    visitor.is_patient = False
    for _ in range(3):  # faster than frames come
        visitor.click("Step")
    visitor.is_patient = True
    visitor.wait()
    assert visitor.scene.generation == visitor.scene.run.final.index == 3
    visitor.click("Play")
    assert visitor.scene.run.history.equals(run.history) and not visitor.tab.is_playing
    visitor.slide("Generation", 2)
    assert visitor.scene.tree.edges() == run.tree(2).edges()
    assert np.array_equal(visitor.scene.drawing.points, Drawing.of(run.tree(2)).points)
    trailing = [best for best, *_ in visitor.scene.curve(LOCAL_FITNESS).values()]
    assert trailing == [record.best.local_fitness for record in run.records]
    assert len(visitor.belongings.listed) == 1


def test_a_skip_shows_what_it_passes_and_a_cancel_keeps_that(visit):
    visitor = visit(ENDLESS)
    visitor.is_patient = False
    visitor.click("End")
    visitor.work_a_little(until=lambda: visitor.scene and visitor.scene.generation > 20)
    assert "on the way" in visitor.text
    visitor.is_patient = True
    visitor.cancel()
    shown = visitor.scene.generation
    assert 20 < shown < 40 and visitor.address["generation"] == str(shown)
    assert visitor.belongings.latest.result.last_generation == shown
    visitor.slide("Generation", shown + 5)
    assert visitor.scene.run.history.equals(expected(generations=shown + 5, patience=0).history)


@pytest.mark.parametrize("page", ["evolve", "inside", "compare", "navigate"])
def test_refused_data_leads_back_to_the_last_picture(visit, page):
    visitor = visit(f"page={page}&{RUN}&runs=1")
    query, names = visitor.query, visitor.view.exporters().keys()
    choose(visitor, nx.empty_graph(3))
    assert "at least one link" in visitor.error
    assert (visitor.query, visitor.view.exporters().keys()) == (query, names)


def test_a_cancel_before_the_first_picture_leads_back_and_redo_tries_again(visit):
    visitor = visit(RUN)
    visitor.is_patient = False
    choose(visitor, nx.petersen_graph())
    assert visitor.view.exporters() == {}
    visitor.is_patient = True
    visitor.cancel()
    assert "34 nodes" in visitor.text and visitor.control("Network").chosen == "Karate club"
    visitor.press("redo")
    assert "10 nodes" in visitor.text


def test_a_page_that_has_had_no_picture_says_that_it_was_stopped(visit):
    visitor = visit(RUN)
    visitor.is_patient = False
    visitor.open("inside")
    visitor.is_patient = True
    visitor.cancel()
    assert "Nothing to show yet" in visitor.text
    visitor.click("Try again")
    assert "Mate A" in visitor.text


def test_a_rival_says_how_far_it_is_and_names_its_settings(visit):
    visitor = visit(f"{RUN}&generation=3")
    visitor.pick("Race against", "These settings")
    visitor.pick("Criterion", "Local fitness")
    visitor.type("Mutation", 0.5)
    visitor.click("Step")
    assert "earlier settings (mutation 0.1), best" in visitor.text
    assert "by generation 1 of 12" in visitor.text
    visitor.click("End")
    rival = expected(generations=12, criterion="local-fitness")
    assert visitor.scene.rival.curve == rival.history["best"].tolist()
    assert "by generation" not in visitor.text


def test_a_rival_that_ends_at_its_start_has_a_mark(visit):
    visitor = visit(f"{RUN}&rival=earlier settings&rival-method=paper&rival-generations=0")
    assert visitor.view._curves[0]._trajectory._rival_end.data["x"] == [0]


def test_the_network_is_printed_beneath_the_tree(visit):
    visitor = visit(RUN)
    visitor.pick("Show network", "on")
    picture = visitor.export("tree.svg")
    assert picture.index(b"<image") < picture.index(b'id="LineCollection')


def test_inside_keeps_its_place_for_as_long_as_evolve_keeps_its_own(visit):
    visitor = visit(f"page=inside&{RUN}&generation=3")
    visitor.type("Generation", 5)
    visitor.click("Step")
    for steps, place in ((0, (5, 1)), (1, (4, 0))):
        visitor.open("evolve")
        visitor.slide("Generation", 3 + steps)
        visitor.open("inside")
        assert (visitor.scene.generation, visitor.scene.move) == place
    parents = expected(generations=12).generation(3)
    assert np.array_equal(visitor.scene.traced.mating.parents.scores, parents.scores)


def test_the_comparison_shows_the_baseline_and_then_each_run_as_it_ends(visit):
    visitor = visit("page=compare&data=karate&runs=3", is_patient=False)
    visitor.work_a_little(until=lambda: visitor.scene)
    assert "to come; this is the baseline" in visitor.text and visitor.view.exporters() == {}
    assert all(len(source.data["x"]) == 34 for source in visitor.sources("to_x"))
    visitor.work_a_little(until=lambda: "so far, of 1 run" in visitor.text)
    visitor.is_patient = True
    visitor.cancel()
    assert visitor.address["runs"] == "1" and "1 run of paper." in visitor.text
    visitor.type("Runs", 3)
    choices = ex.good_bad_ugly([expected(seed=seed) for seed in range(3)])
    shown = [slot.drawing.tree.edges() for slot in visitor.scene.slots]
    assert shown == [choice.tree.edges() for choice in choices]


def test_a_slot_takes_the_whole_of_a_run_that_was_played_on(visit):
    visitor, run = visit(f"{RUN}&generation=2"), expected(generations=12)
    visitor.open("compare")
    visitor.pick("Run", "1. paper, seed 1")
    visitor.open("evolve")
    visitor.click("End")
    visitor.open("compare")
    visitor.type("Generation", 11)
    visitor.type("Rank", 9)
    visitor.pick("Run", "Breadth-first baseline", nth=1)
    first, second, _ = (slot.drawing.tree.stretch for slot in visitor.scene.slots)
    assert (first, second) == (run.records[11].scores[8], run.baseline.stretch)


def test_a_generation_that_is_typed_at_once_goes_to_the_run_just_picked(visit):
    visitor = visit("page=compare&data=karate&runs=2")
    other = 1 - visitor.scene.slots[0].choice.run.settings.seed
    visitor.is_patient = False
    visitor.pick("Run", f"{other + 1}. paper, seed {other}")
    visitor.type("Generation", 1)
    visitor.wait()
    assert visitor.scene.slots[0].drawing.tree.edges() == expected(seed=other).tree(1).edges()


def test_only_the_run_in_the_address_is_a_guide(visit):
    visitor = visit(f"page=navigate&{RUN}&generation=9")
    assert visitor.scene.drawing.tree.edges() == expected(generations=9).best.edges()
    for name in ("Florentine families", "Karate club"):
        visitor.pick("Network", name)
    assert visitor.control("Guide").chosen == "Evolved tree"


def test_the_baseline_guides_until_the_chosen_tree_is_there(visit):
    visitor = visit("page=navigate&data=karate&guide=paper&panel=guides", is_patient=False)
    visitor.work_a_little(until=lambda: visitor.scene)
    visitor.cancel()
    visitor.is_patient = True
    visitor.click("Random pair")
    assert "The baseline guides until" in visitor.text and visitor.address["guide"] == "paper"
    visitor.click("Carry on")
    assert visitor.scene.guide == "paper" and "the same random pairs" in visitor.text


def test_a_whole_name_is_taken_and_a_walk_ends_where_it_arrives(visit):
    visitor = visit("page=navigate&data=florentine&panel=own_search")
    visitor.find("From", "pazzi")
    visitor.find("To", "Salviati")
    visitor.click("Salviati")
    visitor.tap("to_x", visitor.scene.dataset.network.ids.index("Medici"))
    assert "You arrived in 1." in visitor.text


def test_a_server_that_comes_seldom_sends_every_generation_in_between(visit):
    visitor, seen = visit(ENDLESS), []
    visitor.is_patient = False
    visitor.click("Play")
    for turn in range(30):
        visitor.work(turn)
        if visitor.scene.generation not in seen:
            script = visitor.view._film.script
            for _, values in json.loads(script)["frames"] if script else ():
                seen += [value for _, name, value in values if name == "value"]
            seen.append(visitor.scene.generation)
    assert seen == list(range(seen[0], seen[-1] + 1)) and len(seen) > 30


def test_a_list_goes_back_each_time_that_its_pick_is_refused(visit):
    visitor = visit("data=karate&method=memetic&generations=2&root=0&max_children=8")
    for _ in range(2):
        visitor.pick("Method", "Paper")
        assert visitor.error and visitor.control("Method").chosen == "Your own"
