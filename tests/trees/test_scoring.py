import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy.sparse.csgraph import shortest_path

import explorer as ex
from explorer.cli.tree_file import read_tree
from explorer.data.distances import hop_distances
from explorer.reading.file import File
from explorer.trees.starts import depth_first_tree
from tests import reference
from tests.reference import as_tree, networks, random_spanning_tree, seeds


def scores(tree):
    return tree.stretch, tree.local_fitness, tree.tree_step_fitness


@given(networks)
def test_distances_agree_with_scipy(graph):
    network = ex.load(graph).network
    nodes = np.arange(network.node_count, dtype=np.int32)
    table = hop_distances(network.indptr, network.indices, nodes).table
    assert (table == shortest_path(network.adjacency, unweighted=True)).all()


@given(networks, seeds)
def test_criteria_agree_with_their_definitions(graph, seed):
    tree = random_spanning_tree(graph, seed)
    assert scores(as_tree(graph, tree)) == pytest.approx(reference.criteria(graph, tree), rel=1e-12)


@pytest.mark.parametrize(
    "graph",
    [nx.cycle_graph(530), nx.wheel_graph(300), nx.circulant_graph(300, [1, 22])],
    ids=["network deeper than 255", "shallow network", "diameter near the widest table"],
)
def test_trees_deeper_than_255(graph):
    path = nx.path_graph(len(graph))
    assert scores(as_tree(graph, path)) == pytest.approx(reference.criteria(graph, path), rel=1e-12)


def test_deep_trees_do_not_overflow_whole_number_sums():
    network = ex.load(nx.connected_watts_strogatz_graph(2500, 6, 0.12, seed=1)).network
    assert network.distances.whole_reciprocals[1] >= 2520
    tree = depth_first_tree(network, np.random.default_rng(0))
    in_tree = shortest_path(nx.to_scipy_sparse_array(tree.to_networkx(), network.nodes))
    pairs = ~np.eye(2500, dtype=bool)
    assert tree.stretch == pytest.approx(
        (in_tree[pairs] / network.distances.table[pairs]).mean(), rel=1e-12
    )


def test_a_very_long_path_is_its_own_perfect_tree():
    assert scores(ex.baseline(ex.load(nx.path_graph(8300)))) == pytest.approx((1, 1, 1), abs=1e-9)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("depth-first", (23.82390, 0.55195, 0.39762)),
        ("mutated", (4.84722, 0.72037, 0.53086)),
        ("breadth-first", (1.56764, 0.82274, 0.74605)),
    ],
)
def test_reference_trees(data_dir, name, expected):
    tree = read_tree(
        ex.load("wikipedia-sample").network, File.at(data_dir / "reference-trees" / f"{name}.txt")
    )
    assert scores(tree) == pytest.approx(expected, abs=5e-6)


@given(networks, seeds)
def test_structure_agrees_with_networkx(graph, seed):
    tree = random_spanning_tree(graph, seed)
    structure, nodes = as_tree(graph, tree).structure, sorted(tree)
    betweenness, degree = nx.betweenness_centrality(tree), dict(tree.degree)
    assert structure.betweenness == pytest.approx([betweenness[node] for node in nodes])
    assert structure.degree_centrality == pytest.approx(
        [nx.degree_centrality(tree)[n] for n in nodes]
    )
    assert structure.diameter == nx.diameter(tree)
    assert structure.leaf_share == np.mean([degree[node] == 1 for node in nodes])
    assert dict(enumerate(structure.depth)) == nx.shortest_path_length(tree, structure.main_hub)
    for hubs, centrality in (
        (structure.degree_hubs, degree),
        (structure.navigation_hubs, betweenness),
    ):
        least = 0.75 * max(centrality.values()) - 1e-12
        assert set(hubs) == {node for node in nodes if centrality[node] >= least}


@pytest.mark.parametrize(
    ("edges", "cause"),
    [
        ([(0, 1), (1, 2)], "does not span"),
        ([(0, 1), (1, 2), (2, 3), (3, 0)], "cycle"),
        ([(0, 1), (1, 2), (1, 3)], "joins 1 and 3, but the network does not"),
        ([(0, 1), (1, 2), (2, 9)], "the node 9"),
        ([], "no edges"),
    ],
)
def test_what_is_no_spanning_tree_is_refused(edges, cause):
    with pytest.raises(ex.ExplorerError, match=cause):
        ex.Tree.from_edges(ex.load(nx.cycle_graph(4)).network, edges)
