from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.data import network as network_module
from explorer.trees.local_search.exchange import anneal
from explorer.trees.local_search.improving import improve
from explorer.trees.local_search.mean_field import reattach_subtrees
from explorer.trees.operators import graft, tournament_shares
from explorer.trees.scoring.criteria import CRITERIA
from explorer.trees.settings import STARTS
from explorer.trees.starts import hub_first_tree, random_tree
from tests.reference import as_tree, assert_spans, networks, random_network, seeds

tiny_networks = st.builds(random_network, st.integers(3, 7), st.integers(0, 9), seeds)


def all_trees(graph):
    network = ex.load(graph).network
    for edges in combinations(graph.edges, len(graph) - 1):
        if len(tree := nx.Graph(edges)) == len(graph) and nx.is_tree(tree):
            yield ex.Tree.from_edges(network, edges)


@pytest.fixture
def sampled(monkeypatch):
    """Treat networks of over 1,000 nodes as large, so that exact scores can check estimates."""
    monkeypatch.setattr(network_module, "MAX_EXACT_NODES", 1_000)


@given(networks, seeds)
def test_every_operator_gives_a_spanning_tree(graph, seed):
    network, rng = ex.load(graph).network, np.random.default_rng(seed)
    first, second = random_tree(network, rng), hub_first_tree(network, seed % len(graph))
    children = graft(first, second, rng)
    improved = [improve(first, criterion, rng) for criterion in CRITERIA.values()]
    for tree in (first, second, *children, *improved, reattach_subtrees(first, 2, rng)):
        assert_spans(tree)
    inherited = {frozenset(edge) for edge in first.edges() + second.edges()}
    assert all(frozenset(edge) in inherited for tree in children for edge in tree.edges())


def test_random_trees_are_uniform():
    graph, rng = nx.house_x_graph(), np.random.default_rng(0)
    network = ex.load(graph).network
    counts = Counter(tuple(random_tree(network, rng).parent) for _ in range(8000))
    assert len(counts) == round(nx.number_of_spanning_trees(graph)) == 40
    assert 150 < min(counts.values()) <= max(counts.values()) < 250


def test_tournament_shares_are_those_of_two_draws():
    wins = np.bincount([min(a, b) for a in range(5) for b in range(5)]) / 25
    assert tournament_shares(np.arange(5.0), CRITERIA["stretch"]) == pytest.approx(wins)


@given(st.builds(random_network, st.integers(3, 12), st.integers(0, 14), seeds), seeds)
def test_settling_leaves_no_better_exchange(graph, seed):
    rng = np.random.default_rng(seed)
    start = random_tree(ex.load(graph).network, rng)
    settled = anneal(start, np.empty(0), rng, settle=100)
    assert settled.stretch <= start.stretch + 1e-12
    tree = settled.to_networkx()
    for a, b in nx.difference(graph, tree).edges:
        for dropped in nx.utils.pairwise(nx.shortest_path(tree, a, b)):
            other = nx.Graph([*tree.edges, (a, b)])
            other.remove_edge(*dropped)
            assert as_tree(graph, other).stretch >= settled.stretch - 1e-6


@given(networks, seeds)
def test_rehanging_lowers_the_weighted_length_of_paths(graph, seed):
    rng = np.random.default_rng(seed)
    start = random_tree(ex.load(graph).network, rng)
    u = start.network.distances.closeness

    def cost(tree):
        return u @ nx.floyd_warshall_numpy(tree.to_networkx(), tree.network.nodes) @ u

    moved = reattach_subtrees(start, 1, rng)
    assert cost(moved) < cost(start) or moved.edges() == start.edges()


@settings(max_examples=20)
@given(tiny_networks)
def test_optima_agree_with_trying_every_tree(graph):
    trees, data = list(all_trees(graph)), ex.load(graph)
    assert ex.optimum(data).stretch == pytest.approx(min(tree.stretch for tree in trees))
    best = ex.optimum(data, "tree-step-fitness").tree_step_fitness
    assert best == pytest.approx(max(tree.tree_step_fitness for tree in trees))


@pytest.mark.parametrize(
    ("graph", "stretch"),
    [
        (nx.complete_graph(30), 2 - 2 / 30),
        (nx.wheel_graph(30), 1 + 2 / 30),
        (nx.complete_bipartite_graph(9, 12), 1 + 4 * 8 * 11 / (21 * 20)),
        (nx.balanced_tree(2, 5), 1),
        (
            nx.cycle_graph(30),
            np.mean([(b - a) / min(b - a, 30 - b + a) for a, b in combinations(range(30), 2)]),
        ),
    ],
    ids=["clique", "wheel", "bipartite", "tree", "cycle"],
)
def test_families_whose_optimum_is_known(graph, stretch):
    summary = ex.evolve(ex.load(graph)).summary()
    assert (summary["optimum"], summary["gap"]) == pytest.approx((stretch, 0))


def test_no_optimum_is_claimed_beyond_reach():
    assert ex.optimum(ex.load("karate")) is None


@pytest.mark.parametrize("seed", range(25))
def test_it_finds_the_optimum_of_small_networks(seed):
    data = ex.load(random_network(10 - seed % 4, 4 + seed, seed))
    assert ex.evolve(data, seed=seed).best.stretch == pytest.approx(ex.optimum(data).stretch)


@pytest.mark.parametrize("name", CRITERIA)
@settings(max_examples=6)
@given(networks, seeds)
def test_it_never_ends_worse_than_the_baseline(name, graph, seed):
    run, criterion = (
        ex.evolve(ex.load(graph), criterion=name, seed=seed, generations=1),
        CRITERIA[name],
    )
    assert criterion.sign * criterion(run.best) <= criterion.sign * criterion(run.baseline)


@pytest.mark.parametrize("start", STARTS)
def test_local_search_is_worth_something_from_every_start(start):
    data = ex.load(nx.random_geometric_graph(80, 0.2, seed=1))
    off, on = (ex.evolve(data, start=start, local_search=on, generations=3) for on in (False, True))
    assert on.best.stretch < off.best.stretch


def test_a_start_of_ones_own_and_a_decaying_rate():
    own = ex.evolve(ex.load("karate"), method="paper", generations=0).best
    steps = list(
        ex.generations(
            ex.load("karate"),
            start=own,
            mutation=0.5,
            decay=0,
            local_search=False,
            elite=0,
            generations=2,
        )
    )
    assert all(tree.edges() == own.edges() for tree in steps[0].population)
    first, second = (
        {frozenset(e) for tree in step.population for e in tree.edges()} for step in steps[1:]
    )
    assert len(first) > 33 and second <= first  # only the first generation mutates


@pytest.mark.parametrize(
    ("name", "best_known"),
    [
        ("wikipedia-sample", 1.21566),
        ("facebook", 1.09092),
        ("wikipedia", 1.33340),
    ],
)
def test_best_known_values(data_dir, name, best_known):
    assert ex.evolve(ex.load(name), seed=7).best.stretch <= best_known


@pytest.mark.parametrize(
    "graph",
    [nx.barabasi_albert_graph(2500, 3, seed=1), nx.grid_2d_graph(45, 45)],
    ids=["hubs", "grid"],
)
def test_estimates_are_honest_and_beat_the_baseline(graph, sampled, monkeypatch):
    run = ex.evolve(ex.load(graph))
    network, summary = run.best.network, run.summary()
    assert not set(network.distances.targets) & set(network.held_out_distances.targets)
    assert "(estimate)" in repr(run)
    monkeypatch.undo()
    whole = ex.load(graph)
    exact = ex.Tree(whole.network, run.best.parent).scores()
    assert "stretch_error" not in exact
    for name in ("stretch", "local_fitness", "tree_step_fitness"):
        assert abs(summary[name] - exact[name]) < 3.5 * summary[f"{name}_error"] < 0.1
    assert exact["stretch"] < ex.baseline(whole).stretch


def test_a_network_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(network_module, "MAX_NODES", 30)
    with pytest.raises(ex.ExplorerError, match="34 nodes; trees are limited to 30"):
        ex.evolve(ex.load("karate"))
