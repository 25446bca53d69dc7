from urllib.parse import parse_qsl

import networkx as nx
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.regions.partitions.library_calls import region_table
from explorer.trees.genetic.mating import pair_count, trace_mating
from explorer.trees.settings import Settings
from explorer.ui.game.model import BOARDS
from explorer.ui.shell.address import address_of, go_to
from explorer.ui.shell.lessons import LESSONS, PRESETS, TOUR
from explorer.ui.shell.workspace import Workspace
from tests.reference import assert_spans, networks, seeds


def opened(query):
    workspace = Workspace()
    go_to(workspace, dict(parse_qsl(query)) if isinstance(query, str) else query)
    workspace.jobs.wait(until=lambda: workspace.page)
    workspace.pages[workspace.page].enter()  # as the frame does
    workspace.jobs.wait()
    return workspace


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


def test_a_swap_takes_two_clicks_in_either_order_and_can_be_undone():
    game = opened("page=game").pages["game"].model
    start, network = game.edges, game.tree.network
    for edge in map(tuple, network.edges.tolist()):
        game.click(*edge)
        others = {tuple(other) for other in network.edges.tolist()} - {edge}
        keeps_a_tree = {
            o
            for o in others
            if len(e := start ^ {edge, o}) == len(start)
            and nx.is_tree(g := nx.Graph(e))
            and len(g) == 15
        }
        assert game.partners() == keeps_a_tree
        if keeps_a_tree:
            game.click(*(partner := min(keeps_a_tree)))
            assert game.edges == start ^ {edge, partner}
        game.undo()
        assert (game.edges, game.picked) == (start, None)
    game.reveal()
    assert game.tree.stretch == ex.optimum(ex.load("florentine")).stretch


@pytest.mark.parametrize(
    "query",
    [
        "page=evolve&data=karate&method=paper&seed=3&elite=0&generation=7&rival=Paper&dark=on",
        "page=evolve&data=les-miserables&shrink=30,walk,2&generation=2",
        "page=inside&data=florentine&method=paper&generation=3&pair=2&move=4",
        "page=studies&data=karate",
        "page=regions&data=us-state-flights&effort=0.05&spatial=True&k=7",
        "page=game&board=karate&first=2&swaps=optimum",
        "page=evolve&data=karate&method=paper&generation=2&reached=6&rival=earlier settings"
        "&rival-method=paper&rival-elite=1&lesson=Take the tour&stop=3",
        "page=compare&data=karate&runs=2&first=4&a=baseline&c-method=memetic&c-generation=2&c-rank=3",
        "page=navigate&data=karate&from=16&to=26&guide=paper&search=ε-greedy&panel=outline",
        "page=regions&data=us-state-flights&k=4&drill=CA&at=4&parts=2",
        "page=regions&data=us-state-flights&step=2",
        "page=regions&data=us-state-flights&h=0.5",
        "page=studies&data=karate&study=sweep: trees&runs=1&method=paper&parameter=elite&values=1",
    ],
)
def test_an_address_comes_back_as_it_was_given(query):
    address = address_of(opened(query))
    assert dict(parse_qsl(query)).items() <= address.items()
    assert address_of(opened(address)) == address


def test_an_address_gives_the_librarys_tree():
    tree = opened("data=karate&method=paper&seed=3&generation=7").evolution.drawing.tree
    assert tree.edges() == ex.evolve(ex.load("karate"), method="paper", seed=3).tree(7).edges()


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("page=admin", "page must be"),
        (f"data={__file__}", "no data set"),
        ("population=1000000", "population must be"),
        ("mutation=nan", "mutation must be"),
        ("seed=<b>", "seed must be a whole number"),
        ("generation=-1", "generation must be"),
        ("page=regions&effort=inf", "effort must be"),
        ("shrink=9999", "size must be"),
        ("dark=maybe", "on or off"),
    ],
)
def test_a_bad_address_is_refused_and_the_app_opens(query, cause):
    workspace = opened(query)
    assert cause in workspace.jobs.error
    assert workspace.page == "evolve"


@pytest.mark.parametrize(
    "stop", [s for stops in LESSONS.values() for s in stops], ids=lambda s: s.title
)
def test_every_stop_of_a_lesson_opens(stop):
    values = dict(parse_qsl(stop.address))
    workspace = opened(values | {"effort": "0.02"})
    assert (workspace.jobs.error, workspace.page) == ("", values["page"])


def test_the_presets_make_their_points():
    def played(name):
        evolution = opened(PRESETS[name][0].address + "&generation=100").evolution
        return evolution.run, min(evolution.rival_curve())

    run, rival = played("No elite")
    assert (run.history["best"].diff() > 0).sum() > 20 and run.best.stretch > rival
    run, rival = played("No mutation")
    assert run.history["worst"].iloc[-1] < 1.1 * run.best.stretch and run.best.stretch > 1.3 * rival
    run, rival = played("Too much mutation")
    assert run.best.stretch > 1.1 * rival
    paper, memetic = (
        opened(f"{stop.address}&generation=100").evolution.run
        for stop in PRESETS["The paper against the baseline"]
    )
    for run, sign in ((paper, 1), (memetic, -1)):  # by at least a twentieth of the chart's height
        heights = np.log(
            [run.history.min(axis=None), run.history.max(axis=None), run.baseline.stretch]
        )
        assert sign * np.log(run.best.stretch / run.baseline.stretch) > np.ptp(heights) / 20


def test_the_tour_follows_two_of_the_better_trees():
    mating = opened(TOUR[1].address).pages["inside"].model.traced.mating
    assert max(mating.ranks) < 8
    assert any("cycle" in side.marked for scene in mating.scenes for side in scene.sides)


@pytest.mark.parametrize("board", BOARDS.values())
def test_no_node_of_a_board_lies_on_a_link_that_passes_it(board):
    for first in range(6):
        dataset, points, *_ = (
            opened(f"page=game&board={board}&first={first}").pages["game"].model.board
        )
        for link in dataset.network.edges:
            others = shapely.multipoints(np.delete(points, link, axis=0))
            assert shapely.LineString(points[link]).distance(others) > 0.09


def test_the_region_lessons_show_what_they_say():
    def shown(name):
        pages = [opened(stop.address).pages["regions"].model for stop in PRESETS[name]]
        return [(page.hierarchy, page.hierarchy.section(page.k)) for page in pages]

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
