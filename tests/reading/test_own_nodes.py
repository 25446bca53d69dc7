import json
from datetime import date

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.exports.tables.partition_files import geojson_content
from explorer.exports.tables.region_files import membership_table, pairs_table
from explorer.exports.tables.tree_files import edge_table

LABELS = {
    "integers": lambda n: 70 - 10 * n,
    "tuples": lambda n: (n // 4, f"seat {n % 4}"),
    "dates": lambda n: date(2020, 1, 1 + n),
    "mixed": lambda n: [n, f"n{n}", (n,), n + 0.5][n % 4],
}


def two_cliques(label):
    """Nodes 0 to 3 and 4 to 7, with one edge between them."""
    return nx.relabel_nodes(nx.barbell_graph(4, 0), label)


@pytest.mark.parametrize("label", LABELS.values(), ids=LABELS)
@pytest.mark.parametrize("form", [lambda graph: graph, nx.to_pandas_edgelist], ids=["nx", "frame"])
def test_results_carry_the_nodes_that_were_given(label, form):
    graph, cliques = two_cliques(label), {frozenset(map(label, range(a, a + 4))) for a in (0, 4)}
    data = ex.load(form(graph))
    hierarchy = ex.infer_regions(data, effort=0.1)
    section = hierarchy.section(2)
    nx.set_node_attributes(graph, section.to_dict(), "region")
    assert set(map(frozenset, nx.utils.groups(dict(graph.nodes("region"))).values())) == cliques
    assert set(map(frozenset, ex.region_table(data, section)["members"])) == cliques
    assert set(ex.modularity_section(data).index) == set(graph)
    assert set(hierarchy.distances().columns) == set(graph)
    linked = hierarchy.pairs().query("observed > 0")
    assert set(zip(linked.origin, linked.destination, strict=True)) == set(
        graph.to_directed().edges
    )
    moved = section.copy()
    moved.iloc[0] = 3 - moved.iloc[0]
    assert list(ex.who_moved(section, moved).index) == [section.index[0]]

    tree = ex.baseline(data)
    assert all(graph.has_edge(*edge) for edge in tree.edges())
    assert ex.Tree.from_edges(data.network, tree.edges()).edges() == tree.edges()
    assert set(ex.baseline(ex.shrink(data, 5)).to_networkx()) < set(graph)
    guides = {"hierarchy": hierarchy, "table": hierarchy.distances().iloc[::-1]}
    table = ex.compare_guides(data, guides, pairs=20)
    assert table.loc["hierarchy"].equals(table.loc["table"])


def test_matrices_have_numbered_nodes_and_files_have_text(write):
    matrix = nx.to_numpy_array(nx.path_graph(3))
    labelled = pd.DataFrame(matrix, [7, 8, 9], [7, 8, 9])
    assert ex.load(matrix).nodes.tolist() == [0, 1, 2]
    assert ex.load(labelled).nodes.tolist() == [7, 8, 9]
    assert ex.load(labelled.reset_index(names="place")).nodes.tolist() == [7, 8, 9]
    from_file = ex.load(write("source,target\n0,1\n1,2\n"))
    assert from_file.nodes.tolist() == ["0", "1", "2"]
    assert from_file.checksum == ex.load(nx.path_graph(3)).checksum


def test_the_stabilities_of_a_check_carry_the_nodes():
    graph = nx.karate_club_graph()
    check = ex.check_regions(ex.infer_regions(ex.load(graph), effort=0.1), folds=2)
    assert check.place_stability(2).index.tolist() == list(graph)


def test_sections_by_text_id_still_match_numbered_nodes():
    data = ex.load(two_cliques(int))
    by_text = pd.Series([1, 1, 1, 2, 2, 2, 2, 2], list("01234567"))
    assert sorted(ex.region_table(data, by_text).at[1, "members"]) == [0, 1, 2]
    assert ex.who_moved(by_text, ex.modularity_section(data)).index.tolist() == [3]
    with pytest.raises(ex.ExplorerError, match="no region for the place 7"):
        ex.region_table(data, by_text.iloc[:-1])


def test_files_and_summaries_keep_text_ids():
    places = pd.DataFrame({"id": range(8), "lat": range(40, 48), "lon": range(8)})
    data = ex.load(two_cliques(int), places)
    hierarchy, tree, ids = ex.infer_regions(data, effort=0.1), ex.baseline(data), set("01234567")
    assert set(membership_table(ex.cut_regions(hierarchy, 2))["node"]) == ids
    assert set(pairs_table(hierarchy)["origin"]) == set(edge_table(tree).stack()) == ids
    features = json.loads(geojson_content(ex.cut_regions(hierarchy, 2)).data)["features"]
    assert {id_ for feature in features for id_ in feature["properties"]["members"]} == ids
    assert tree.scores()["main_hub"] in ("3", "4")


@pytest.mark.parametrize("kind", LABELS)
def test_nodes_survive_saving_where_json_can_hold_them(kind, tmp_path):
    graph, path = two_cliques(LABELS[kind]), tmp_path / "saved.hierarchy"
    data = ex.load(graph)
    for result in (ex.evolve(data, method="paper", generations=1), ex.infer_regions(data)):
        ex.save(result, path)
        assert set(ex.reopen(path).dataset.nodes) == set(
            map(str, graph) if kind == "dates" else graph
        )
        assert set(ex.reopen(path, data).dataset.nodes) == set(graph)


def test_a_tree_as_a_graph_has_attributes_and_direction():
    graph = nx.path_graph(5)
    nx.set_node_attributes(graph, {0: "red"}, "colour")
    nx.set_edge_attributes(graph, {(0, 1): 7, (3, 4): 9}, "toll")
    tree = ex.baseline(ex.load(graph))
    directed, plain = tree.to_networkx(directed=True), tree.to_networkx()
    assert dict(directed.edges) == {
        (2, 1): {},
        (2, 3): {},
        (1, 0): {"toll": 7},
        (3, 4): {"toll": 9},
    }
    assert (plain.graph, plain.adj, plain.nodes) == ({"root": 2}, graph.adj, graph.nodes)
    plain.nodes[0]["colour"] = "blue"
    assert tree.to_networkx().nodes[0] == graph.nodes[0] == {"colour": "red"}


@pytest.mark.parametrize(
    ("parents", "cause"),
    [
        (np.zeros(4), "exactly one node"),
        ([-1, 0, 1], "one parent each"),
        ([-1, 0, 1, 4], "from 0 to 3"),
        ([-1, 0, 1, 2**32 + 2], "from 0 to 3"),
        ([-1, 0, 1, 1.5], "from 0 to 3"),
        ([-1, 0, 0, 0], "join 2 and 0"),
        ([-1, 2, 1, 2], "cycle through [12]"),
    ],
)
def test_parents_that_are_no_tree_are_refused(parents, cause):
    with pytest.raises(ex.ExplorerError, match=cause):
        ex.Tree(ex.load(nx.cycle_graph(4)).network, parents)
