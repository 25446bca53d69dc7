import networkx as nx
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.region_calls import region_table
from explorer.trees.genetic.mating import pair_count, trace_mating
from explorer.trees.settings import Settings
from explorer.ui.game.board import BOARDS, SetUp
from explorer.ui.game.page import clicked
from explorer.ui.jobs.jobs import Job
from explorer.ui.shell.address import go_to_stop
from explorer.ui.shell.lessons import LESSONS, PRESETS, TOUR
from tests.reference import assert_spans, networks, seeds


@given(networks, seeds, st.sampled_from(["paper", "memetic"]))
def test_the_moves_lead_to_the_runs_own_children(graph, seed, method):
    data, given = ex.load(graph), {"method": method, "seed": seed, "population": 6, "mutation": 0.4}
    parents, following = ex.generations(data, generations=1, patience=0, **given)
    settings, children = Settings.of(**given), []
    for pair in range(pair_count(settings)):
        mating = trace_mating(parents, settings, pair)
        first, last = mating.scenes[0], mating.scenes[-1]
        assert [s.parent.tolist() for s in first.sides] == [
            parents.population[r].parent.tolist() for r in mating.ranks
        ]
        children += [side.parent.tolist() for side in last.sides]
        for side in (side for scene in mating.scenes for side in scene.sides):
            assert_spans(ex.Tree(data.network, side.parent))
            if cycle := side.marked.get("cycle"):
                assert nx.is_eulerian(nx.DiGraph(cycle))
    elite = [tree.parent.tolist() for tree in parents.population[: settings.elite]]
    assert sorted(elite + children) == sorted(tree.parent.tolist() for tree in following.population)


def click_link(visitor, link):
    visitor.view.does_in_scene(clicked)(*link)
    visitor.go_on()


def test_a_swap_takes_two_clicks_in_either_order_and_can_be_taken_back(visit):
    visitor = visit("page=game")
    start, network = visitor.scene.edges, visitor.scene.tree.network
    for edge in map(tuple, network.edges.tolist()):
        click_link(visitor, edge)
        others = {tuple(other) for other in network.edges.tolist()} - {edge}
        keeps_a_tree = {
            o
            for o in others
            if len(e := start ^ {edge, o}) == len(start)
            and nx.is_tree(g := nx.Graph(e))
            and len(g) == 15
        }
        assert visitor.scene.partners == keeps_a_tree
        if keeps_a_tree:
            click_link(visitor, partner := min(keeps_a_tree))
            assert visitor.scene.edges == start ^ {edge, partner}
        visitor.click("Take back")
        assert (visitor.scene.edges, visitor.scene.picked) == (start, None)
    visitor.click("Show the optimum")
    assert visitor.scene.tree.stretch == ex.optimum(ex.load("florentine")).stretch
    assert visitor.scene.own_trees == visitor.scene.trees[:1]


def test_a_new_start_keeps_the_board(visit):
    visitor = visit("page=game&board=karate")
    before = visitor.scene
    visitor.click("New start")
    assert before.board.dataset.checksum == visitor.scene.board.dataset.checksum
    assert before.tree.id_edges() != visitor.scene.tree.id_edges()


@pytest.mark.parametrize(
    "stop", [s for stops in LESSONS.values() for s in stops], ids=lambda s: s.title
)
def test_every_stop_of_a_lesson_opens(visit, stop):
    visitor = visit(f"{stop.address}&effort=0.02")
    assert visitor.error == "" and visitor.scene.is_final
    assert f"page={visitor.tab.state.page}" in stop.address


def test_a_remark_goes_with_its_settings_and_back_visits_each_preset(visit):
    visitor = visit("data=karate")
    for name in ("No elite", "No mutation"):
        go_to_stop(visitor.tab, name, 0)
        visitor.go_on()
    visitor.click("Dark theme")
    visitor.back()
    assert "With no tree kept" in visitor.text and visitor.address["dark"] == "on"
    visitor.click("Step")
    assert "With no tree kept" in visitor.text
    visitor.type("Elite", 3)
    assert "With no tree kept" not in visitor.text and "lesson" not in visitor.address
    visitor.press("undo")
    assert "With no tree kept" in visitor.text


def test_the_presets_make_their_points(visit):
    def played(name):
        scene = visit(PRESETS[name][0].address + "&generation=100").scene
        return scene.run, min(scene.rival.curve)

    run, rival = played("No elite")
    assert (run.history["best"].diff() > 0).sum() > 20 and run.best.stretch > rival
    run, rival = played("No mutation")
    assert run.history["worst"].iloc[-1] < 1.1 * run.best.stretch and run.best.stretch > 1.3 * rival
    run, rival = played("Too much mutation")
    assert run.best.stretch > 1.1 * rival
    paper, memetic = (
        visit(f"{stop.address}&generation=100").scene.run
        for stop in PRESETS["The paper against the baseline"]
    )
    for run, sign in ((paper, 1), (memetic, -1)):  # by at least a twentieth of the chart's height
        heights = np.log(
            [run.history.min(axis=None), run.history.max(axis=None), run.baseline.stretch]
        )
        assert sign * np.log(run.best.stretch / run.baseline.stretch) > np.ptp(heights) / 20


def test_the_tour_follows_two_of_the_better_trees(visit):
    mating = visit(TOUR[1].address).scene.traced.mating
    assert max(mating.ranks) < 8
    assert any("cycle" in side.marked for scene in mating.scenes for side in scene.sides)


@pytest.mark.parametrize("board", BOARDS.values())
def test_no_node_of_a_board_lies_on_a_link_that_passes_it(board):
    for first in range(6):
        dataset, points, *_ = SetUp(board, first).work(Job())
        for link in dataset.network.edges:
            others = shapely.multipoints(np.delete(points, link, axis=0))
            assert shapely.LineString(points[link]).distance(others) > 0.09


def test_the_region_lessons_show_what_they_say(visit):
    def shown(name):
        scenes = [visit(stop.address).scene for stop in PRESETS[name]]
        return [(scene.partition.hierarchy, scene.section) for scene in scenes]

    (_, plain), (spatial, scattered) = shown("With and without distance")
    for states in ("CA WA CO", "NY FL MD", "IL MN OH", "TX LA TN"):
        assert plain[states.split()].nunique() == 1
    assert plain[["CA", "NY", "IL", "TX"]].nunique() == 4
    assert "may be chance" in spatial.notes[0]
    assert region_table(spatial.dataset, scattered)["pieces"].min() > 1
    (modular, even), (search, uneven) = shown("Which method for regions?")
    assert even.value_counts().between(4, 16).all()
    assert uneven.value_counts().max() > 24 and uneven.value_counts().min() == 1
    assert search.objective_value < modular.objective_value
