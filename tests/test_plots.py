from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import shapely
from pyproj import Geod

import explorer as ex
from explorer.plots.backdrop import Viewport, shade_edges
from explorer.plots.layout import tree_layout
from explorer.plots.projection import project
from explorer.plots.repulsion import repulsion
from explorer.reading.places.atlas import us_states


@pytest.mark.parametrize("count", [40, 900])
def test_repulsion_is_close_to_the_sum_over_all_pairs(count):
    points = np.random.default_rng(0).normal(size=(count, 2)) ** 3
    apart = points[:, None] - points
    exact = (apart / ((apart**2).sum(axis=2, keepdims=True) + 0.01) ** 1.25).sum(axis=1) @ (1, 1j)
    assert np.linalg.norm(repulsion(points @ (1, 1j), 0.1) - exact) < 0.03 * np.linalg.norm(exact)


@pytest.mark.parametrize(
    "graph", [nx.path_graph(2), nx.path_graph(400), nx.star_graph(50), nx.balanced_tree(3, 4)]
)
def test_any_tree_gets_distinct_places_in_the_square(graph):
    points = tree_layout(ex.baseline(ex.load(graph)).shape)
    assert np.abs(points).max() == pytest.approx(1)
    assert len(np.unique(points, axis=0)) == len(graph)


def test_branches_hardly_cross():
    shape = ex.baseline(ex.load(nx.random_labeled_tree(200, seed=1))).shape
    points = tree_layout(shape)
    lines = [shapely.LineString(points[[node, shape.parent[node]]]) for node in shape.preorder[1:]]
    assert sum(a.crosses(b) for a, b in combinations(lines, 2)) <= 5


def test_a_small_change_moves_few_nodes():
    graph = nx.barabasi_albert_graph(300, 1, seed=2)
    before = tree_layout(ex.baseline(ex.load(graph)).shape)
    graph.remove_edge(299, next(iter(graph[299])))
    graph.add_edge(299, 0)
    after = tree_layout(ex.baseline(ex.load(graph)).shape, like=before)
    assert np.median(np.hypot(*(after - before).T)) < 0.08


def test_the_map_is_equal_area_with_insets_clear_of_the_mainland():
    states = {state.code: state.shape for state in us_states()}
    flat = dict(zip(states, project(list(states.values())), strict=True))
    for code, shape in states.items():
        true_area = abs(Geod(ellps="GRS80").geometry_area_perimeter(shape)[0])
        assert flat[code].area == pytest.approx(
            true_area * (0.35**2 if code == "AK" else 1), rel=0.01
        )
    for inset in ("AK", "HI"):
        assert not any(
            flat[inset].intersects(shape) for code, shape in flat.items() if code != inset
        )


def test_the_backdrop_shows_what_is_in_view():
    points, edges = np.array([[-1.0, 0.55], [1, 0.55]]), np.array([[0, 1]])
    image = shade_edges(points, edges, Viewport((0, 1), (0, 1), 10, 10))["image"][0]
    opaque = image.view(np.uint8).reshape(10, 10, 4)[..., 3] > 0
    assert opaque[5].all() and opaque.sum() == 10
