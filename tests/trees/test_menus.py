"""Constraints, visits and topics, against networkx and against trying every tree."""

from itertools import permutations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.data import network as network_module
from explorer.data.topics import walks
from explorer.reading.catalogue.entries import load_categories
from explorer.trees.genetic.mating import trace_mating
from explorer.trees.scoring.criteria import CRITERIA
from explorer.trees.settings import STARTS
from tests.reference import networks, pair_scores, seeds, subject_agreement


def site(count, links, seed):
    """Pages with random links, all of which page 0 reaches."""
    rng = np.random.default_rng(seed)
    graph = nx.DiGraph((int(rng.integers(page)), page) for page in range(1, count))
    graph.add_edges_from((a, b) for a, b in rng.integers(count, size=(links, 2)).tolist() if a != b)
    return graph


def obeys(parent_of, graph, cap, keep=()):
    menu = nx.DiGraph((above, child) for child, above in parent_of.items())
    return (
        set(menu) == nx.descendants(graph, 0) | {0}
        and nx.is_arborescence(menu)
        and 0 not in parent_of
        and all(graph.has_edge(*edge) for edge in menu.edges)
        and max(dict(menu.out_degree).values()) <= cap
        and all(parent_of[child] == above for child, above in dict(keep).items())
    )


def all_menus(graph, cap, keep=()):
    pages = sorted(set(graph) - {0})
    choices = (dict(zip(pages, c, strict=True)) for c in product(*map(graph.predecessors, pages)))
    return [parent_of for parent_of in choices if obeys(parent_of, graph, cap, keep)]


def topics_by_definition(graph, parent_of, visits=None):
    nodes = sorted(graph)
    weight = np.zeros((len(nodes),) * 2)
    for a, b in graph.edges:
        shared = len(list(nx.common_neighbors(graph, a, b)))
        weight[a, b] = weight[b, a] = (shared + 1) / (graph.degree[a] * graph.degree[b]) ** 0.5
    step = weight / weight.sum(axis=1, keepdims=True)
    walk = sum(np.linalg.matrix_power(step, length) for length in range(1, 7)) / 6
    unrelated = 1 / (1 + walk / (weight.sum(axis=1) / weight.sum()))
    costs = []
    for page in nodes:
        above = [page]
        while above[-1] in parent_of:
            above.append(parent_of[above[-1]])
        rounded = np.rint(255 * unrelated[page, above[1:-1]]) / 255
        costs.append(len(above) - 1 + 50 * (rounded**2).sum())
    return np.average(costs, weights=visits)


@pytest.mark.parametrize("criterion", [*CRITERIA, "own"])
@pytest.mark.parametrize("start", STARTS)
def test_every_tree_of_a_run_obeys(criterion, start):
    graph = site(60, 200, 1)
    graph.add_edge(60, 0)
    keep = {page: min(graph.predecessors(page)) for page in (20, 40, 59)}
    if criterion == "own":
        criterion = ex.Criterion(lambda tree: tree.structure.diameter, "lower")
    options = {"root": 0, "max_children": 3, "follow_links": True, "keep": keep}
    options |= {"criterion": criterion, "start": start, "generations": 2, "mutation": 0.2}
    if start == "random":
        options["visits"] = {page: page % 5 for page in graph}
    data = ex.load(graph)
    run = ex.evolve(data, **options)
    trees = [tree for step in ex.generations(data, **options) for tree in step.population]
    assert all(obeys(dict(tree.edges()), graph, 3, keep) for tree in [run.baseline, *trees])
    assert run.unreached == [60] and run.summary()["unreached"] == ["60"]
    assert any("does not reach" in note for note in run.summary()["notes"])
    assert trace_mating(run.final, run.settings).scenes[-1].title == "The children"
    sign, criterion = run.settings.criterion.sign, run.settings.criterion
    if criterion.is_built_in:
        assert sign * criterion(run.best) < sign * criterion(run.baseline)


@settings(max_examples=150)
@given(st.integers(3, 7), st.integers(0, 9), st.integers(1, 3), st.integers(0, 2), seeds)
def test_a_menu_is_refused_only_if_there_is_none(count, links, cap, kept, seed):
    graph, rng = site(count, links, seed), np.random.default_rng(seed)
    keep = {int(child): int(above) for above, child in rng.permutation(graph.edges)[:kept]}
    options = {"root": 0, "max_children": cap, "follow_links": True, "keep": keep}
    if 0 not in keep and all_menus(graph, cap, keep):
        best = ex.evolve(ex.load(graph), generations=0, **options).best
        assert obeys(dict(best.edges()), graph, cap, keep)
    else:
        with pytest.raises(ex.ExplorerError, match=r"(keep|max_children).*'\d'"):
            ex.evolve(ex.load(graph), generations=0, **options)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(4))
def test_it_finds_the_best_small_menu(criterion, seed):
    graph = site(8, 20, seed)
    visits = {page: 1 + page**2 for page in graph} if seed % 2 else None
    options = {"root": 0, "max_children": 2, "follow_links": True, "visits": visits}
    run = ex.evolve(ex.load(graph), criterion=criterion, **options)
    score = run.settings.criterion
    trees = [ex.Tree.from_edges(run.network, one.items()) for one in all_menus(graph, 2)]
    best = min(score.sign * score(tree) for tree in trees)
    assert score.sign * score(run.best) == pytest.approx(best)


@settings(max_examples=25)
@given(networks, seeds)
def test_scores_with_visits_follow_their_definitions(graph, seed):
    visits = np.random.default_rng(seed).integers(4, size=len(graph)) + (np.arange(len(graph)) < 2)
    options = {"start": "random", "generations": 0, "population": 2, "root": seed % len(graph)}
    tree = ex.evolve(ex.load(graph), visits=pd.Series(visits), **options).best
    weights = [visits[s] * visits[t] for s, t in permutations(graph, 2)]
    right = np.average(pair_scores(graph, tree.to_networkx()), axis=0, weights=weights)
    assert [tree.stretch, tree.local_fitness, tree.tree_step_fitness] == pytest.approx(right)
    assert tree.root == seed % len(graph)
    assert tree.topics == pytest.approx(
        topics_by_definition(graph, dict(tree.edges()), visits), 0.01
    )


def test_visited_pages_come_near_each_other():
    graph = nx.grid_2d_graph(7, 7)
    visits = dict.fromkeys(graph, 1) | {(0, 0): 1000, (0, 6): 1000}
    tree = ex.evolve(ex.load(graph), visits=visits, generations=2).best.to_networkx()
    assert nx.shortest_path_length(tree, (0, 0), (0, 6)) == 6


def test_topics_finds_planted_topics():
    graph = nx.planted_partition_graph(4, 30, 0.3, 0.02, seed=1)
    graph.add_edges_from((120, page) for page in range(0, 120, 3))
    tree = ex.evolve(ex.load(graph), criterion="topics", max_children=4, generations=2).best
    menu = tree.to_networkx(directed=True)
    branches = [np.array([top, *nx.descendants(menu, top)]) // 30 for top in menu[120]]
    assert sorted(branch[0] for branch in branches) == [0, 1, 2, 3]
    assert sum((branch == branch[0]).sum() for branch in branches) >= 115


def test_a_root_alone_costs_nothing():
    data = ex.load("karate")
    rooted = ex.evolve(data, root="11")
    assert rooted.best.stretch == pytest.approx(ex.evolve(data).best.stretch)
    assert "11" not in dict(rooted.best.id_edges())


def test_a_start_is_fitted_to_the_constraints():
    data, graph = ex.load(site(60, 200, 1)), site(60, 200, 1)
    options = {"root": 0, "max_children": 3, "follow_links": True}
    before = ex.evolve(data, generations=1, **options).best
    old = dict(before.edges())
    leaf = next(p for p in old if p not in old.values() and graph.in_degree[p] > 1)
    keep = {leaf: next(p for p in graph.predecessors(leaf) if p != old[leaf])}
    new = dict(ex.evolve(data, start=before, keep=keep, generations=0, **options).best.edges())
    assert obeys(new, graph, 3, keep) and len(new.items() - old.items()) <= 3
    free = ex.evolve(data, start=ex.baseline(data), generations=0, **options).best
    assert obeys(dict(free.edges()), graph, 3)
    with pytest.raises(ex.ExplorerError, match="starting tree has no edge"):
        ex.evolve(data, start=ex.baseline(ex.load("florentine")), **options)


def test_threads_and_the_order_of_rows_change_nothing():
    rows = pd.DataFrame(site(80, 300, 2).edges, columns=["source", "target"])
    options = {"root": 0, "max_children": 3, "follow_links": True, "criterion": "topics"}
    one, other = (
        ex.evolve(ex.load(table), threads=threads, generations=2, **options).best.id_edges()
        for table, threads in ((rows, 1), (rows[::-1], 3))
    )
    assert one == other


def test_links_are_followed_as_listed_unless_they_are_undirected(write):
    path = write("a,b\nb,c\nd,a\n")
    assert ex.evolve(ex.load(path), root="a", follow_links=True).unreached == ["d"]
    either_way = ex.load(path, direction="undirected")
    assert ex.evolve(either_way, root="a", follow_links=True).unreached == []
    assert ex.evolve(ex.load(path), follow_links=True).best.root == "d"


def test_a_root_outside_the_largest_component_spans_its_own():
    run = ex.evolve(ex.load(nx.Graph([(0, 1), (1, 2), (3, 4)])), root=4)
    assert (run.best.edges(), run.unreached) == ([(3, 4)], [0, 1, 2])


def test_an_own_operator_is_held_to_the_constraints():
    def to_the_root(tree, rng):
        parent = tree.shape.parent.copy()
        parent[tree.network.neighbours(0)] = 0
        return ex.Tree(tree.network, parent)

    with pytest.raises(
        ex.ExplorerError, match=r"'to_the_root'.*16 children, and max_children is 5"
    ):
        ex.evolve(ex.load("karate"), root="0", max_children=5, mutation=to_the_root)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "paper", "root": "home"}, "paper stays as published, and takes no root"),
        ({"method": "paper", "visits": {"a": 1}}, "takes no visits"),
        ({"crossover": "path", "max_children": 3}, "path moves the root"),
        ({"root": "hom"}, "root names 'hom'.*Did you mean 'home'"),
        ({"root": "x", "follow_links": True}, "'x' links to no other"),
        ({"max_children": 0}, "at least 1"),
        ({"max_children": 2, "root": "home"}, r"3 nodes \('x', 'y', 'z'\) can only hang under 'b'"),
        ({"keep": {"x": "home"}}, "'x' under 'home', which has no link to it"),
        ({"keep": {"q": "home"}}, "keep names 'q'"),
        ({"keep": [("b", "a"), ("b", "home")]}, "'b' two parents"),
        ({"keep": {"a": "b", "b": "a"}, "root": "home"}, "cycle: 'a', 'b'"),
        ({"keep": {"home": "a"}, "root": "home"}, "the root 'home' under 'a'"),
        ({"keep": {"b": "x"}, "root": "home"}, "'b' under nodes that the root 'home' reaches only"),
        ({"keep": {"x": "b", "y": "b"}, "max_children": 1}, "'b' 2 children"),
        ({"keep": {"a": "home"}, "root": "b", "follow_links": True}, "not reach: 'a', 'home'"),
        ({"keep": "keep.csv"}, "pandas.read_csv"),
        ({"keep": ["ab"]}, "pairs of child and parent"),
        ({"visits": {"a": -1}}, "'a' has -1"),
        ({"visits": {"a": "many"}}, "'a' has 'many'"),
        ({"visits": {"a": 1, "q": 2}}, "two nodes.*not in the data: 'q'"),
    ],
)
def test_a_refusal_names_its_cause(options, message):
    links = [("home", "a"), ("home", "b"), ("a", "b"), ("b", "x"), ("b", "y"), ("b", "z")]
    with pytest.raises(ex.ExplorerError, match=message):
        ex.evolve(ex.load(nx.DiGraph(links)), **options)


def test_a_sampled_network_takes_a_cap_and_topics_but_visits_only_for_topics(monkeypatch):
    monkeypatch.setattr(network_module, "MAX_EXACT_NODES", 700)
    graph = nx.barabasi_albert_graph(800, 3, seed=1)
    data = ex.load(graph)
    run = ex.evolve(data, root=0, max_children=5, generations=1)
    assert obeys(dict(run.best.edges()), graph.to_directed(), 5)
    assert run.best.stretch < run.baseline.stretch
    with pytest.raises(ex.ExplorerError, match=r"limited to [\d,]+ nodes"):
        ex.evolve(data, visits={0: 1, 1: 1})
    run = ex.evolve(data, criterion="topics", visits={5: 1, 700: 3}, max_children=9, generations=1)
    assert run.best.topics < run.baseline.topics
    monkeypatch.setattr(network_module, "MAX_TOPICS_NODES", 700)
    with pytest.raises(ex.ExplorerError, match="topics is limited to 700 nodes"):
        ex.evolve(ex.load(graph), criterion="topics")


def test_groups_of_nodes_find_the_topics_of_a_large_network(monkeypatch):
    monkeypatch.setattr(walks, "MOST_SINGLE_NODES", 100)
    monkeypatch.setattr(walks, "_GROUPS", 60)
    graph = nx.planted_partition_graph(4, 60, 0.3, 0.01, seed=1)
    tree = ex.evolve(ex.load(graph), criterion="topics", max_children=8, generations=1).best
    assert len(tree.network.relatedness.table) == 60
    below_the_top = [(a, b) for a, b in tree.edges() if b != tree.root]
    assert np.mean([a // 60 == b // 60 for a, b in below_the_top]) > 0.97


def test_the_baseline_under_a_tight_cap_beats_a_random_start(data_dir):
    data = ex.load("wikipedia-sample")
    run = ex.evolve(data, root="13", max_children=7, start="random", generations=0)
    assert run.summary()["baseline"]["most_clicks"] <= 10
    assert run.baseline.stretch < run.history["best"].iloc[0]


def test_a_closed_heading_takes_no_other_entries():
    run = ex.evolve(ex.load("karate"), root="0", keep={"1": "0", "4": "0", "11": "0"}, closed="0")
    assert {child for child, above in run.best.id_edges() if above == "0"} == {"1", "4", "11"}
    with pytest.raises(ex.ExplorerError, match=r"closed headings.*'11'"):
        ex.evolve(ex.load("karate"), root="0", keep={"1": "0", "4": "0"}, closed="0")


def test_wikipedia_as_a_menu(data_dir):
    data = ex.load("wikipedia")
    options = {"root": "United_States", "max_children": 12, "follow_links": True, "generations": 2}
    assert ex.evolve(data, **options).best.stretch <= 2.98
    menu = ex.evolve(data, criterion="topics", **options).best.to_networkx(directed=True)
    depths = nx.shortest_path_length(menu, "United_States")
    assert len(depths) == 4055 and np.mean(list(depths.values())) <= 4.3
    assert subject_agreement(menu, load_categories(data)) >= 0.2


def test_the_usual_root_has_most_links_in_and_out():
    graph = nx.DiGraph([("home", "shop"), *(("shop", page) for page in "abc")])
    graph.add_edges_from([*((page, "home") for page in "abcd"), ("a", "d")])
    run = ex.evolve(ex.load(graph, direction="directed"), follow_links=True, generations=0)
    assert run.summary()["root"] == "home"
