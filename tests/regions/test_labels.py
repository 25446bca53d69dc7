"""In labels from elsewhere 0 is a group and -1 is none. In our own sections 0 is no region."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.cli.main import main
from explorer.regions.partitions.partition import groups_in_places
from explorer.regions.partitions.who_moved import agreement
from tests.regions.test_rule import links

GRAPH = nx.karate_club_graph()
CLUBS = np.array([club == "Officer" for _, club in GRAPH.nodes(data="club")], int)
FORMS = [
    pd.Series,
    np.array,
    list,
    lambda labels: dict(enumerate(labels)),
    lambda labels: pd.Series(labels, dtype=float),
    lambda labels: pd.Series(labels, dtype="Int64"),
    lambda labels: pd.Series(labels, dtype="category"),
    lambda labels: pd.Series(labels, name="region").astype(str),
    lambda labels: pd.Series(labels, name="k2"),
]
# Two towns, a place without flow, and a small island.
TOWNS = links(
    ("a", "b", 900), ("b", "a", 900), ("c", "d", 800), ("d", "c", 800), ("b", "c", 9),
    ("e", "e", 5), ("x", "y", 1),
)  # fmt: skip


@pytest.mark.parametrize("form", FORMS)
def test_0_is_a_group_and_minus_1_is_none(form):
    data = ex.load(GRAPH)
    groups = [set(np.flatnonzero(club == CLUBS)) for club in (0, 1)]
    scores = ex.partition(data, form(CLUBS)).scores().iloc[0]
    assert scores["modularity"] == pytest.approx(nx.community.modularity(GRAPH, groups))
    noisy = np.where(np.arange(34) == 5, -1, CLUBS)
    table = ex.region_table(data, form(noisy)).set_index("name")
    assert table["members"].map(set).to_dict() == {"0": groups[0] - {5}, "1": groups[1]}
    assert ex.partition(data, CLUBS + 1).compared_with(form(noisy)).compared.count == 2
    other = np.where(np.arange(34) == 1, 0, 1 - CLUBS)
    assert ex.who_moved(form(noisy), form(other)).index.tolist() == [1]


def test_files_and_places_follow_the_same_rule(write):
    labels = [0, 0, 1, -1]
    places = pd.DataFrame({"id": range(4), "lat": range(4), "lon": 0, "cluster": labels})
    data = ex.load(nx.path_graph(4), places)
    texts = ("".join(f"{at},{one}\n" for at, one in enumerate(labels)),)
    files = [write(f"node,{title}\n{texts[0]}", f"{title}.csv") for title in ("region", "k2")]
    for source in (*files, "cluster"):
        assert ex.load_groups(data, source).tolist() == ["0", "0", "1", None]
    assert groups_in_places(data)[0].labels == ("0", "0", "1", "")


def test_labels_that_cannot_be_placed_are_refused():
    with pytest.raises(ex.ExplorerError, match="3 labels for 34 places"):
        ex.partition(ex.load(GRAPH), [0, 1, 1])
    with pytest.raises(TypeError, match="each place's group"):
        ex.partition(ex.load(GRAPH), [{0, 1}, {2}])


def test_our_own_sections_come_back_with_0_as_no_region(tmp_path):
    TOWNS.to_csv(tmp_path / "towns.csv", index=False)
    data = ex.load(tmp_path / "towns.csv")
    regions = ex.cut_regions(hierarchy := ex.infer_regions(data), 2)
    ex.export(regions, exported := tmp_path / "regions.csv")
    options = ["--k=2", "--level=0.9", "--min-containment=0.9", f"--out={tmp_path / 'out'}"]
    assert main(["regions", str(tmp_path / "towns.csv"), *options]) == 0
    written = tmp_path / "out" / "regions.csv"
    sections = [
        hierarchy.section(2),
        hierarchy.section(2).rename("mine").astype(str),
        hierarchy.section(2) - 1,
        regions.section,
        ex.modularity_section(data),
        *(pd.read_csv(exported, index_col="node")[column] for column in ("region", "k2")),
        *(ex.load_groups(data, exported, column=column) for column in ("region", "k2")),
        *(ex.load_groups(data, written, column=column) for column in ("k2", "rule")),
    ]
    for section in sections:
        members = ex.region_table(data, section)["members"]
        assert (
            sorted(map(sorted, members)) == [["a", "b"], ["c", "d"]] or section.name == "modularity"
        )
        assert ex.partition(data, section).section["e"] == 0
    next_year = ex.load(pd.concat([TOWNS, links(("e", "a", 50), ("x", "c", 50))]))
    for path, column in ((exported, "region"), (written, "rule")):
        assert ex.load_groups(next_year, path, column=column).count() == 4
    later = ex.infer_regions(next_year).section(2)
    assert ex.who_moved(regions.section, later).empty and agreement(regions.section, later) == 1
