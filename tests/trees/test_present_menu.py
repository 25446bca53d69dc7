"""Improving a site's present menu by a few moves."""

import json
import shutil
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.cli.main import main
from explorer.trees.validity import InvalidTree
from tests.planted import misfiled_site


def moves_of(run):
    return dict(run.moves()[["node", "to"]].to_numpy())


@pytest.mark.parametrize("seed", range(3))
def test_misfiled_pages_go_back_although_their_heading_does_not_link_to_them(seed):
    graph, menu, right = misfiled_site(seed)
    run = ex.evolve(ex.load(graph), menu=menu, max_moves=len(right))
    assert not any(graph.has_edge(above, page) for page, above in right.items())
    assert moves_of(run) == right
    moves = run.moves()
    assert moves["gain"].sum() == pytest.approx(run.baseline.topics - run.best.topics)
    assert moves["gain"].is_monotonic_decreasing and (moves["gain"] > 0).all()
    for move in moves.itertuples():
        there = {page for page in nx.all_neighbors(graph, move.node) if page[0] == move.to}
        assert f"linked with {len(there)} pages there" in move.reason
        assert set(move.links.split("; ")) <= there


def test_following_links_allows_no_move_that_needs_a_new_one():
    graph, menu, _ = misfiled_site(0)
    run = ex.evolve(ex.load(graph), menu=menu, max_moves=3, follow_links=True)
    assert all(graph.has_edge(above, page) for page, above in run.best.id_edges())


@pytest.mark.parametrize("criterion", ["topics", "stretch"])
def test_one_move_is_the_best_of_all(criterion):
    graph, menu, _ = misfiled_site(4)
    run = ex.evolve(ex.load(graph), menu=menu, max_moves=1, criterion=criterion)
    network, scores = run.network, []
    for page in range(network.node_count):
        for place in network.neighbours(page):
            parent = run.baseline.parent.copy()
            parent[page] = place
            try:
                scores.append(getattr(ex.Tree(network, parent), criterion))
            except InvalidTree:
                continue
    assert getattr(run.best, criterion) == pytest.approx(min(scores))


@pytest.mark.parametrize("criterion", ["topics", "stretch", "local-fitness", "tree-step-fitness"])
def test_no_tree_of_a_run_moves_too_many(criterion):
    graph, menu, _ = misfiled_site(1)
    options = {"criterion": criterion, "mutation": 0.3, "generations": 2}
    run = ex.evolve(ex.load(graph), menu=menu, max_moves=2, **options)
    for number in range(3):
        for tree in run.generation(number).population:
            assert len(set(tree.id_edges()) - set(menu.items())) <= 2
    assert dict(run.baseline.id_edges()) == menu


def test_a_popular_page_rises_and_is_listed():
    graph, menu, _ = misfiled_site(0, misfiled=0)
    menu |= {"a7": "a6", "a8": "a7"}
    visits = dict.fromkeys(graph, 1) | {"a8": 100}
    run = ex.evolve(ex.load(graph), menu=menu, visits=visits, max_moves=1)
    assert moves_of(run) == {"a8": "home"}
    assert (
        f"3 clicks nearer the top, with {100 / sum(visits.values()):.1%}" in run.moves().reason[0]
    )
    popular = run.popular_and_deep()
    assert popular[["node", "clicks", "clicks_after"]].to_numpy().tolist() == [["a8", 4, 1]]


def test_a_pin_accepts_or_refuses_a_move():
    graph, menu, right = misfiled_site(2)
    refused, *others = right
    run = ex.evolve(ex.load(graph), menu=menu, max_moves=2, keep={refused: menu[refused]})
    assert set(moves_of(run)) == set(others)
    run = ex.evolve(ex.load(graph), menu=menu, max_moves=1, keep={"b": "c3"})
    assert moves_of(run) == {"b": "c3"}


def test_a_menu_that_does_not_fit_its_links_is_scored_from_its_own_root():
    graph = nx.Graph([("x", "hub"), ("y", "hub"), ("z", "hub"), ("hub", "lost"), ("p", "q")])
    menu = [("x", "top"), ("hub", "top"), ("y", "x"), ("z", "y"), ("p", "x"), ("q", "p")]
    run = ex.evolve(ex.load(graph), menu=menu, max_moves=0)
    assert run.best.root == "top" and sorted(run.best.id_edges()) == sorted(menu)
    assert run.unreached == ["lost"] and run.summary()["mean_clicks"] == pytest.approx(12 / 7)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_moves": 3}, "Give that as menu"),
        ({"menu": [("0", "1"), ("1", "2"), ("2", "0")]}, "cycle"),
        ({"menu": [("x", "y"), ("z", "y")]}, "not in"),
        ({"menu": dict.fromkeys("1234", "0"), "max_children": 2, "max_moves": 1}, "move 2 pages"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ex.ExplorerError, match=message):
        ex.evolve(ex.load("karate"), **options)


def test_a_saved_run_keeps_its_moves_and_the_menu_its_order(tmp_path):
    graph, menu, right = misfiled_site(0)
    backwards = dict(reversed(menu.items()))
    run = ex.evolve(ex.load(graph), menu=backwards, max_moves=3)
    ex.save(run, tmp_path / "run.hierarchy")
    again = ex.reopen(tmp_path / "run.hierarchy")
    pd.testing.assert_frame_equal(again.moves(), run.moves())
    ex.export(again, tmp_path / "menu.csv")
    listed = pd.read_csv(tmp_path / "menu.csv").groupby("parent")["node"].agg(list)
    for heading, entries in listed.items():
        stayed = [page for page in backwards if menu[page] == heading and page not in right]
        assert entries[: len(stayed)] == stayed


def test_a_built_site_goes_to_its_moves_in_one_command(tmp_path, capsys):
    graph, menu, right = misfiled_site(0)
    site, order = tmp_path / "site", ["home", *sorted(menu, reverse=True)]
    site.mkdir()
    name, after = (
        {page: f"{page}.html" for page in graph} | {"home": "index.html"},
        dict(pairwise(order)),
    )
    for page in graph:
        head = f'<link rel="next" href="{name[after[page]]}">' if page in after else ""
        up = f'<a accesskey="U" href="{name[menu[page]]}">Up</a>' if len(page) == 2 else ""
        links = "".join(f'<a href="{name[other]}">link</a>' for other in graph[page])
        (site / name[page]).write_text(f"<title>Page {page}</title>{head}<body>{up}{links}")
    zipped = shutil.make_archive(tmp_path / "site", "zip", site)
    for at, menu_source in enumerate((site, zipped)):
        out = tmp_path / f"out{at}"
        options = ["--menu", str(menu_source), "--max-moves", "3", "--out", str(out)]
        assert main(["evolve", str(site), *options]) == 0
        moves = pd.read_csv(out / "moves.csv")
        assert dict(moves[["node", "to"]].to_numpy()) == {
            name[a]: name[b] for a, b in right.items()
        }
        assert f"1. Move “{moves['name'][0]}” from" in capsys.readouterr().err
        tops = json.loads((out / "menu.json").read_text("utf-8"))["children"]
        assert [top["id"] for top in tops] == [name[page] for page in order if len(page) == 1]


def test_most_of_ten_pages_misfiled_in_a_real_menu_are_found(data_dir):
    links = pd.read_csv(data_dir / "sites/postgres-links.csv.gz")
    menu = dict(pd.read_csv(data_dir / "sites/postgres-menu.csv").to_numpy())
    rng, headings = np.random.default_rng(0), sorted(set(menu.values()))
    pages = rng.choice(sorted(set(menu) - set(headings)), 10, replace=False).tolist()
    wrong = menu | dict(zip(pages, rng.choice(headings, 10).tolist(), strict=True))
    found = moves_of(ex.evolve(ex.load(links), menu=wrong, max_moves=20))
    assert sum(found.get(page) == menu[page] for page in pages) >= 7
