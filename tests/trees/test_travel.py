"""Trees with lengths and demand, against SciPy, networkx and trying everything."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import floyd_warshall

import explorer as ex
from explorer.trees.local_search.climbing_exchange import climb_routes
from explorer.trees.starts import random_tree
from tests.reference import assert_spans, random_network, seeds


class Roads:
    """Random roads, of which some are parallel or of length 0, and mostly a demand."""

    def __init__(self, count, extra_edges, seed):
        rng, self.count = np.random.default_rng(seed), count
        edges = [*random_network(count, extra_edges, seed).edges]
        edges += [(b, a) for a, b in edges if rng.random() < 0.2]
        lengths = rng.choice([0, 1, 2.5, *rng.uniform(0.1, 9, 5)], len(edges))
        self.rows = pd.DataFrame(edges, columns=["source", "target"]).assign(km=lengths)
        self.rows.loc[(self.rows[["source", "target"]] == 0).any(axis=1), "km"] += 1
        self.graph = nx.Graph()
        for a, b, km in self.rows.sort_values("km", ascending=False).itertuples(index=False):
            self.graph.add_edge(a, b, weight=km)
        self.trips, self.flow = None, np.triu(np.ones((count, count)), 1)
        if seed % 4:
            pairs = [(0, count - 1), *rng.choice(count, (seed % 23, 2))]
            self.trips = pd.DataFrame(pairs, columns=["origin", "dest"])
            self.trips["flow"] = rng.uniform(0.1, 50, len(pairs))
            flow = np.zeros((count, count))
            np.add.at(flow, tuple(np.array(pairs).T), self.trips["flow"])
            self.flow = np.triu(flow + flow.T, 1)
        self.data = ex.load(self.rows, demand=self.trips, length="km", totals="include")
        self.shortest = self.distances(self.graph.edges)

    def distances(self, edges):
        links = self.graph.edge_subgraph(map(tuple, edges))
        return floyd_warshall(nx.to_scipy_sparse_array(links, range(self.count), float))

    def travel(self, edges):
        return (self.flow * self.distances(edges)).sum()

    def score(self, criterion, edges):
        if criterion == "cost":
            return self.travel(edges) / (self.flow * self.shortest).sum()
        apart = self.shortest > 0
        ratios = self.distances(edges)[apart] / self.shortest[apart]
        return np.average(ratios, weights=self.flow[apart])

    def some_tree(self, seed):
        return random_tree(self.data.network, np.random.default_rng(seed))


roads = st.builds(Roads, st.integers(3, 25), st.integers(0, 25), seeds)
small_roads = st.builds(Roads, st.integers(3, 8), st.integers(0, 5), seeds)
criteria = st.sampled_from(["cost", "stretch"])


@given(roads, seeds)
def test_scores_and_loads_are_those_of_scipy_and_networkx(roads, seed):
    tree = roads.some_tree(seed)
    for name in ("cost", "stretch"):
        assert tree.scores()[name] == pytest.approx(roads.score(name, tree.edges()), rel=1e-11)
    assert tree.scores()["travel"] == pytest.approx(roads.travel(tree.edges()))
    for child, parent in tree.edges():
        rest = nx.restricted_view(tree.to_networkx(), [], [(child, parent)])
        side = np.isin(range(roads.count), list(nx.node_connected_component(rest, child)))
        crossing = roads.flow[side[:, None] != side].sum()
        assert tree.loads[child] == pytest.approx(crossing, rel=1e-9, abs=0)


@given(roads, seeds)
def test_detours_and_shortcuts_are_those_of_trying_all(roads, seed):
    tree = roads.some_tree(seed)
    extra = roads.flow * (roads.distances(tree.edges()) - roads.shortest)
    listed = ex.detours(tree, 3)
    assert listed["extra_travel"].tolist() == pytest.approx(-np.sort(-extra[extra > 1e-9])[:3])
    assert extra[listed["origin"].astype(int), listed["dest"].astype(int)] == pytest.approx(
        listed["extra_travel"].to_numpy()
    )
    travel, listed = roads.travel(tree.edges()), ex.shortcuts(tree, 2)
    savings = np.array([travel - roads.travel([*tree.edges(), e]) for e in roads.graph.edges])
    assert listed["saving"].tolist() == pytest.approx(-np.sort(-savings[savings > 1e-9])[:2])
    for link in listed.itertuples():
        more = [*tree.edges(), (link.source, link.target)]
        assert link.cost == pytest.approx(roads.score("cost", more))
        gains = roads.distances(more) < roads.distances(tree.edges()) - 1e-9
        assert link.flow == pytest.approx(roads.flow[gains].sum())


@given(roads, criteria, seeds)
def test_climbing_leaves_no_better_exchange(roads, criterion, seed):
    start, rng = roads.some_tree(seed), np.random.default_rng(seed)
    pairs = getattr(start.network.trips, f"for_{criterion}")
    settled = climb_routes(climb_routes(start, pairs, 5, 10**9, 9, rng), pairs, 0, 10**9, 30, rng)
    assert_spans(settled)
    tree, least = settled.to_networkx(), settled.score(criterion).value
    for a, b in nx.difference(roads.graph, tree).edges:
        for dropped in nx.utils.pairwise(nx.shortest_path(tree, a, b)):
            edges = [*nx.restricted_view(tree, [], [dropped]).edges, (a, b)]
            assert ex.Tree.from_edges(start.network, edges).score(criterion).value > least - 1e-4


@settings(max_examples=15)
@given(small_roads, criteria)
def test_the_optimum_is_the_best_of_all_trees_and_the_search_finds_it(roads, criterion):
    subsets = combinations(roads.graph.edges, roads.count - 1)
    trees = [e for e in subsets if len(one := nx.Graph(e)) == roads.count and nx.is_tree(one)]
    least = min(roads.score(criterion, edges) for edges in trees)
    assert roads.score(criterion, ex.optimum(roads.data, criterion).edges()) == pytest.approx(least)
    run = ex.evolve(roads.data, criterion=criterion, generations=2)
    assert run.summary()["gap"] == pytest.approx(0, abs=1e-9)


def test_the_baseline_is_the_better_of_the_two_simple_trees():
    winners = set()
    for seed in range(1, 16):
        roads = Roads(12, 14, seed)
        for at, (_, _, values) in enumerate(roads.graph.edges(data=True)):
            values["weight"] += 0.001 * 1.3**at % 0.1  # so that no two ways tie
        data = ex.load(roads.graph, length="weight", demand=roads.trips)
        roads.shortest = roads.distances(roads.graph.edges)
        volume = (roads.flow + roads.flow.T).sum(axis=0)
        paths = nx.shortest_path(roads.graph, (roads.shortest @ volume).argmin(), weight="weight")
        simple = [
            nx.minimum_spanning_tree(roads.graph).edges,
            [p[-2:] for p in paths.values() if p[1:]],
        ]
        assert ex.minimum_spanning_tree(data).cost == pytest.approx(roads.score("cost", simple[0]))
        for name in ("cost", "stretch"):
            scores = [roads.score(name, edges) for edges in simple]
            assert ex.baseline(data, name).score(name).value == pytest.approx(min(scores))
            winners.add(np.argmin(scores))
    assert winners == {0, 1}


def test_one_seed_gives_one_tree_whatever_the_threads_or_the_order_of_rows():
    roads = Roads(60, 70, 22)
    turned = roads.rows[::-1].rename(columns={"source": "target", "target": "source"})
    other = ex.load(turned, demand=roads.trips[::-1], length="km", totals="include")
    first, second = (
        ex.evolve(data, criterion="cost", generations=2, threads=threads)
        for data, threads in ((roads.data, 1), (other, 3))
    )
    assert first.history.equals(second.history) and first.best.edges() == second.best.edges()


def test_a_root_a_cap_and_kept_edges_hold_and_the_search_gains():
    roads = Roads(40, 70, 22)
    kept = {next(iter(roads.graph[0])): 0}
    run = ex.evolve(roads.data, criterion="cost", root=0, max_children=2, keep=kept, generations=2)
    for tree in (run.baseline, *run.final.population):
        assert tree.root == 0 and tree.scores()["most_children"] <= 2
        assert kept.items() <= set(tree.edges())
        assert tree.cost == pytest.approx(roads.score("cost", tree.edges()))
    assert run.best.cost < run.baseline.cost


def test_visits_weigh_pairs_with_lengths_but_not_beside_a_demand():
    roads, visits = Roads(15, 12, 4), {node: node % 4 for node in range(15)}
    roads.flow *= np.outer(*[list(visits.values())] * 2)
    for name in ("cost", "stretch"):
        best = ex.evolve(roads.data, criterion=name, visits=visits, generations=1).best
        assert best.score(name).value == pytest.approx(roads.score(name, best.edges()))
    with pytest.raises(ex.ExplorerError, match="visits and a demand"):
        ex.evolve(Roads(15, 12, 5).data, visits=visits)


def test_the_papers_method_and_own_operators_work_with_them():
    roads = Roads(30, 40, 21)

    def move_a_leaf(tree, rng):
        parent = tree.parent.copy()
        leaf = rng.choice(sorted(set(range(len(parent))) - set(parent)))
        parent[leaf] = rng.choice(tree.network.neighbours(leaf))
        return ex.Tree(tree.network, parent)

    for own in ({}, {"mutation": move_a_leaf}):
        run = ex.evolve(roads.data, method="paper", criterion="cost", generations=8, **own)
        assert run.best.cost == pytest.approx(roads.score("cost", run.best.edges()))
        assert run.best.cost < run.tree(0).cost


def test_cost_without_lengths_or_demand_compares_wiener_indices():
    graph = nx.florentine_families_graph()
    run = ex.evolve(ex.load(graph), criterion="cost", generations=1)
    ratio = nx.wiener_index(run.best.to_networkx()) / nx.wiener_index(graph)
    assert run.summary()["cost"] == pytest.approx(ratio) and run.summary()["gap"] == 0


@pytest.mark.parametrize("criterion", ["local-fitness", "tree-step-fitness", "topics"])
def test_a_criterion_that_cannot_use_them_says_so(criterion):
    data = Roads(8, 5, 1).data
    for call in (ex.evolve, ex.optimum, lambda data, **given: ex.study("elite", data, **given)):
        with pytest.raises(ex.ExplorerError, match=f"{criterion} counts hops and cannot use len"):
            call(data, criterion=criterion)


def test_a_demand_gives_exact_scores_beyond_the_limit_of_all_pairs():
    ring = pd.DataFrame({"source": range(13_000), "target": np.roll(range(13_000), -1), "km": 2})
    trips = pd.DataFrame({"origin": [0, 5], "dest": [12_999, 10], "flow": [3, 1]})
    data = ex.load(ring, length="km", demand=trips)
    path = ex.Tree(data.network, np.arange(-1, 12_999))
    assert path.score("cost") == (pytest.approx((3 * 12_999 + 5) / 8), None)
    assert ex.baseline(data).cost == 1 and "distances" not in vars(data.network)
    with pytest.raises(ex.ExplorerError, match="limited to 12,000 nodes"):
        ex.evolve(ex.load(ring, length="km"))


def test_the_roads_of_massachusetts(data_dir):
    roads, trips = (
        data_dir / f"roads/massachusetts-{one}" for one in ("roads.csv", "trips.csv.gz")
    )
    run = ex.evolve(ex.load(roads, length="length", demand=trips), criterion="cost")
    costs = ex.minimum_spanning_tree(run.dataset).cost, run.baseline.cost, run.best.cost
    assert costs == pytest.approx((1.8512, 1.5010, 1.24287), abs=5e-5)
