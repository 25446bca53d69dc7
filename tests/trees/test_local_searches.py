"""The searches for deep trees and for local fitness, against scoring every move in full."""

import io
import threading
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.trees.local_search.climbing_exchange import climb
from explorer.trees.local_search.fitness_search import improve_fitness
from explorer.trees.local_search.improving import is_long
from explorer.trees.menus.costs import topics_costs
from explorer.trees.menus.rehanging import rehang
from tests.reference import assert_spans, random_network, seeds

small_networks = st.builds(random_network, st.integers(3, 12), st.integers(0, 8), seeds)

SAVED = Path(__file__).parents[1] / "saved"


def random_start(graph, seed):
    """A tree that is rooted at node 0. With an odd seed, its scores are weighted by visits."""
    visits = {node: 1 + node % 3 for node in graph} if seed % 2 else None
    options = {"start": "random", "population": 2, "generations": 0, "seed": seed}
    return ex.evolve(ex.load(graph), root=0, visits=visits, **options).final.worst


@settings(max_examples=40)
@given(small_networks, seeds)
def test_climbing_leaves_no_better_exchange(graph, seed):
    start = random_start(graph, seed)
    settled = climb(start, np.zeros(40), 10**9, 1, np.random.default_rng(seed))
    assert_spans(settled)
    assert settled.stretch <= start.stretch + 1e-9
    tree = settled.to_networkx()
    for a, b in nx.difference(graph, tree).edges:
        for dropped in nx.utils.pairwise(nx.shortest_path(tree, a, b)):
            other = nx.Graph([*tree.edges, (a, b)])
            other.remove_edge(*dropped)
            assert ex.Tree.from_edges(start.network, other.edges).stretch >= settled.stretch - 1e-4


@settings(max_examples=40)
@given(small_networks, seeds)
def test_the_fitness_search_leaves_no_better_parent(graph, seed):
    start = random_start(graph, seed)
    settled = improve_fitness(start, 0.0, 3_000_000, np.random.default_rng(seed))
    assert_spans(settled)
    assert settled.local_fitness >= start.local_fitness - 1e-9
    parent_of, menu = dict(settled.edges()), settled.to_networkx(directed=True)
    for child in parent_of:
        for above in set(graph[child]) - nx.descendants(menu, child):
            other = ex.Tree.from_edges(start.network, (parent_of | {child: above}).items())
            assert other.local_fitness <= settled.local_fitness + 1e-4


def test_local_fitness_rises_on_a_large_network():
    data = ex.load(nx.watts_strogatz_graph(2000, 6, 0.05, seed=1))
    assert ex.evolve(data, criterion="local-fitness", generations=2).best.local_fitness >= 0.60


def test_a_long_network_improves():
    graph, rng = nx.grid_2d_graph(55, 55), np.random.default_rng(1)
    graph.remove_edges_from([edge for edge in graph.edges if rng.random() < 0.2])
    data = ex.load(graph)
    run = ex.evolve(data, generations=2)
    assert is_long(data.network) and run.best.stretch < run.history["best"][0] - 0.05


@pytest.mark.parametrize(
    ("graph", "criterion"),
    [
        (nx.cycle_graph(500), "stretch"),
        (nx.path_graph(9), "topics"),
        (nx.petersen_graph(), "tree-step-fitness"),
    ],
)
def test_a_run_that_starts_at_the_optimum_ends_at_once(graph, criterion):
    run = ex.evolve(ex.load(graph), criterion=criterion)
    assert (run.last_generation, run.has_ended, run.summary()["gap"]) == (0, True, 0)
    assert ex.evolve(ex.load(graph), criterion=criterion, patience=0, generations=1).last_generation


def test_a_grids_baseline_grows_from_its_middle():
    graph = nx.grid_2d_graph(9, 9)
    data = ex.load(graph)
    baseline = ex.baseline(data)
    assert nx.shortest_path_length(baseline.to_networkx(), baseline.root) == (
        nx.shortest_path_length(graph, baseline.root)
    )
    assert nx.shortest_path_length(graph, baseline.root, (4, 4)) <= 1
    corner = ex.Tree.from_edges(data.network, nx.bfs_edges(graph, (1, 1)))
    assert baseline.stretch < corner.stretch


@pytest.mark.parametrize("name", ["grid", "ladder", "fitness", "ring"])
def test_runs_of_an_earlier_search_open_whole_and_breed_on(name, tmp_path):
    """Each file is a whole run of two generations, whose search or baseline has changed since."""
    path = SAVED / f"trees-2-old-{name}.hierarchy"
    old, criterion = ex.reopen(path), ex.reopen(path).settings.criterion
    with zipfile.ZipFile(path) as archive:
        scores = np.load(io.BytesIO(archive.read("scores.npy")))
    assert [criterion(record.best) for record in old.records] == pytest.approx(scores[:, 0])
    assert [criterion(tree) for tree in old.final.population] == pytest.approx(scores[-1])
    assert old.baseline.id_edges() == ex.baseline(old.dataset).id_edges()
    longer = ex.resume(old, 3)
    assert longer.history[:3].equals(old.history)
    assert longer.last_generation == (2 if name == "ring" else 3)  # a ring begins at its optimum
    ex.save(longer, tmp_path / "longer")
    assert ex.reopen(tmp_path / "longer").history.equals(longer.history)


def test_a_population_that_cannot_be_bred_again_is_refused():
    with pytest.raises(ex.ExplorerError, match="Generation 0 cannot be bred again"):
        ex.reopen(SAVED / "trees-2-old-grid.hierarchy").generation(0)


def test_a_run_without_its_own_criterion_keeps_the_baseline_that_it_scored(tmp_path, monkeypatch):
    own = ex.Criterion(lambda tree: tree.stretch, "lower")
    with monkeypatch.context() as patch:
        patch.setattr("explorer.trees.starts._CENTRAL_ROOTS", 0)  # as the baseline once was
        run = ex.evolve(
            ex.load(nx.grid_2d_graph(9, 9)), criterion=own, method="paper", generations=0
        )
        ex.save(run, tmp_path / "own")
    assert repr(ex.reopen(tmp_path / "own")) == repr(run)


ENDLESS = {
    "climb": lambda tree, size, rng: climb(tree, np.ones(min(size, 10**6)), size, 1, rng),
    "fitness": lambda tree, size, rng: improve_fitness(tree, 1.0, size, rng),
    "rehang": lambda tree, size, rng: rehang(
        tree.shape, tree.network.limits, topics_costs(tree.network), np.ones(1), size, rng
    ),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_a_search_that_would_take_hours_stops(name):
    tree, stop = ex.baseline(ex.load("grid")), ex.Stop()
    ENDLESS[name](tree, 10, np.random.default_rng(0))  # compiling cannot be stopped
    threading.Timer(0.2, stop.request).start()
    with pytest.raises(ex.Stopped):
        stop.run(ENDLESS[name], tree, 10**14, np.random.default_rng(0))
