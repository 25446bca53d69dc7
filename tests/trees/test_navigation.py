import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import explorer as ex
from explorer.reading.catalogue.entries import load_categories
from explorer.trees.navigation import category_guide, search, shortest_route, tree_guide
from tests.reference import as_tree, networks, random_spanning_tree, seeds


@given(networks, seeds)
def test_routes(graph, seed):
    rng, spanning = np.random.default_rng(seed), random_spanning_tree(graph, seed)
    tree, (source, target) = as_tree(graph, spanning), rng.integers(len(graph), size=2).tolist()
    network, estimates = tree.network, tree_guide(tree)(target)
    assert dict(enumerate(estimates)) == nx.shortest_path_length(spanning, target)
    shortest = shortest_route(network, source, target)
    assert len(shortest) - 1 == nx.shortest_path_length(graph, source, target)
    greedy, exploring = (search(network, estimates, source, target, rng, e) for e in (0, 0.8))
    assert all(
        nx.is_path(graph, route) and route[0] == source for route in (shortest, greedy, exploring)
    )
    assert greedy[-1] == target and len(greedy) - 1 <= estimates[source]


def test_exploration_decays():
    network, rng = ex.load(nx.grid_2d_graph(9, 9)).network, np.random.default_rng(0)
    estimates = network.distances.table[0]
    routes = np.array(
        [estimates[search(network, estimates, 60, 0, rng, 0.8)[:7]] for _ in range(2000)], int
    )
    astray = (np.diff(routes) > 0).mean(axis=0)
    assert astray[0] == pytest.approx(0.4, abs=0.04)  # half of all random steps lead away
    assert astray[5] < 0.05


def test_a_perfect_guide_takes_shortest_paths_and_none_does_worse():
    data = ex.load(nx.grid_2d_graph(8, 8))
    table = ex.compare_guides(
        data, {"map": lambda t: data.network.distances.table[t], "none": None}, 300
    )
    perfect, blind = table.loc["map", "greedy"], table.loc["none", "greedy"]
    assert (perfect["success"], perfect["success_error"], perfect["hops"]) == (
        1,
        0,
        perfect["shortest"],
    )
    assert table.loc[("map", "ε-greedy"), "hops"] > perfect["hops"]
    share = blind["success"]
    assert share < 0.9
    assert blind["success_error"] == pytest.approx(np.sqrt(share * (1 - share) / 299))


def test_category_distances():
    network = ex.load(nx.path_graph(4)).network
    categories = {
        "0": [("all", "art", "music")],
        "1": [("all", "maths"), ("all", "art")],
        "2": [("all", "maths")],
    }
    assert category_guide(network, categories)(0).tolist() == [0, 1, 3, np.inf]


def test_wikipedias_own_categories_help(data_dir):
    data = ex.load("wikipedia")
    guides = {
        "tree": ex.baseline(data),
        "categories": category_guide(data.network, load_categories(data)),
        "none": None,
    }
    success = ex.compare_guides(data, guides, 300).xs("greedy", level="strategy")["success"]
    assert success["tree"] > success["categories"] > success["none"]
