from collections import Counter
from itertools import pairwise
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pyogrio.raw
import pytest
import shapely
from Bio import Phylo
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from openpyxl import load_workbook
from scipy.cluster.hierarchy import cophenet, fcluster, is_valid_linkage
from scipy.spatial.distance import squareform

import explorer as ex
from explorer.cli.main import main
from explorer.exports.exporters import exporters_for
from explorer.exports.pictures import fit_picture, history_picture
from explorer.exports.printing.figures import picture_content, to_matplotlib
from explorer.plots import palette
from tests.reference import adjusted_rand_index

NAMES = [
    "=1+1",
    "{=A1}",
    "<img src=x onerror=alert(1)>",
    "$x^$",
    "it's (a), b:c;=1",
    "</script>",
    "007",
    "http://a.b",
]
# By the names that matplotlib gives the groups of an SVG.
MARK_KINDS = {
    "PathCollection": "shapes",
    "LineCollection": "segments",
    "PolyCollection": "boxes",
    "FillBetweenPolyCollection": "bands",
    "line2d": "lines",
}


@pytest.fixture(scope="module")
def odd():
    rows = [
        (a, b, 1 + (3 * i + j * j) % 7) for i, a in enumerate(NAMES) for j, b in enumerate(NAMES)
    ]
    data = ex.load(pd.DataFrame(rows, columns=["from", "to", "count"]))
    return ex.evolve(data, method="paper", generations=3), ex.infer_regions(data, effort=0.05)


@pytest.fixture(scope="module")
def states():
    return ex.infer_regions(ex.load("us-state-flights"), effort=0.05, spatial=True)


@pytest.fixture
def export(tmp_path):
    def write(result, name, **options):
        ex.export(result, tmp_path / name, **options)
        return tmp_path / name

    return write


def words_in(svg):
    return [text.text for text in ElementTree.parse(svg).findall(".//{*}text")]


@pytest.mark.parametrize(
    ("name", "read"), [("t.graphml", nx.read_graphml), ("t.gexf", nx.read_gexf)]
)
def test_a_tree_as_a_graph_file(export, odd, name, read):
    run, path = odd[0], export(odd[0], name)
    graph = read(path)
    assert set(graph.edges) == set(run.best.edges())
    betweenness = nx.betweenness_centrality(graph.to_undirected())
    assert dict(graph.nodes(data="betweenness")) == pytest.approx(betweenness)
    places = [values.get("viz", {}).get("position", values) for _, values in graph.nodes(data=True)]
    assert len({(place["x"], place["y"]) for place in places}) == len(NAMES)
    assert ex.load(path).flows.ids == run.dataset.flows.ids


def test_names_are_escaped_in_csv_and_unchanged_in_a_workbook(export, odd, capsys):
    run, hierarchy = odd
    table = pd.read_csv(export(run, "nodes.csv"), dtype=str)
    assert "leading '" in capsys.readouterr().err
    assert set(table["node"]) == {"'=1+1", *NAMES[1:]}
    assert {"x", "y", "degree", "betweenness", "parent"} <= set(table)
    for result, name in ((run, "nodes.xlsx"), (hierarchy, "regions.xlsx")):
        cells = load_workbook(export(result, name)).active["A"][1:]
        assert {(c.value, c.data_type, c.hyperlink) for c in cells} == {
            (n, "s", None) for n in NAMES
        }
    for name in ("tree.csv", "tree.xlsx"):
        assert set(ex.load(export(run, name)).flows.ids) == set(NAMES)
    assert set(hierarchy.section(2).index) == set(NAMES)


def test_newick_and_linkage_give_back_the_distances(export, odd):
    hierarchy = odd[1]
    h = hierarchy.distances()
    tree = Phylo.read(export(hierarchy, "h.nwk"), "newick")
    leaves = {leaf.name: leaf for leaf in tree.get_terminals()}
    assert set(leaves) == set(NAMES)
    for a, b in pairwise(NAMES):
        assert tree.distance(leaves[a], leaves[b]) == pytest.approx(2 * h.at[a, b])
    linkage = pd.read_csv(export(hierarchy, "linkage.csv")).to_numpy()
    assert is_valid_linkage(linkage)
    assert squareform(cophenet(linkage)) == pytest.approx(h.to_numpy())
    members = pd.read_csv(export(hierarchy, "regions.csv"))
    assert adjusted_rand_index(members["k2"], fcluster(linkage, 2, "maxclust")) == 1


def test_regions_are_dissolved(export, states):
    meta, _, shapes, fields = pyogrio.raw.read(export(states, "out.geojson", k=4))
    regions, section = dict(zip(meta["fields"], fields, strict=True)), states.section(4)
    assert meta["crs"] == "EPSG:4326"
    for region, members, shape in zip(
        regions["region"], regions["members"], shapely.from_wkb(shapes), strict=True
    ):
        own = states.dataset.places.shapes[section == region]
        assert set(members) == set(section.index[section == region])
        assert shape.is_valid and shape.area == pytest.approx(shapely.area(own).sum(), rel=1e-3)
    assert (
        shapely.length(shapely.from_wkb(shapes)).sum()
        < 0.8 * shapely.length(states.dataset.places.shapes).sum()
    )


def test_a_map_has_its_regions_colours_and_legend(export, states):
    pixels = imread(export(states, "map.png", k=3))[..., :3].reshape(-1, 3)
    shown = [
        (np.abs(pixels - to_rgb(palette.HUES[r - 1])).max(axis=1) < 0.002).sum() > 500
        for r in (1, 2, 3, 4)
    ]
    assert shown == [True, True, True, False]
    words = words_in(export(states, "map.svg", k=3))
    assert {"no data", "Texas", "OK"} <= set(words)
    assert sum(text[:2] in ("1.", "2.", "3.") for text in words) == 3


def marks_in(svg):
    """For each panel of an SVG, how many marks of each kind it has, beside its axes."""
    panels = []
    for axes in ElementTree.fromstring(svg).iterfind("{*}g/{*}g"):
        if axes.get("id").startswith("axes"):
            panels.append(marks := Counter())
            for group in axes:
                kind = MARK_KINDS.get(group.get("id", "").partition("_")[0])
                marks[kind] += len(group.findall(".//{*}use")) + len(group.findall("{*}path"))
                marks["images"] += len(group.findall("{*}image"))
    return panels


def svg_of(picture):
    return picture_content(to_matplotlib(picture), "svg").data


def test_every_picture_is_drawn(export, odd, states):
    run, hierarchy = odd
    count, check = len(NAMES), ex.check_regions(hierarchy, 2)
    guides = ex.compare_guides(run.dataset, {"best": run.best, "none": None}, pairs=5)

    def marks(result, name):
        assert name.replace(".svg", ".png") in exporters_for(result)
        return marks_in(export(result, name).read_bytes())

    for tree in (marks(run, "tree.svg")[0], *marks([run], "trees.svg")[:3]):
        assert tree["segments"] == count  # the root's has no length
        assert tree["shapes"] >= count + 2  # and a mark for each kind of hub
    degrees, depths = marks(run, "structure.svg")
    assert degrees["lines"] == 1 and depths["boxes"] == run.best.structure.depth.max() + 1
    [history] = marks(run, "history.svg")
    assert (history["bands"], history["lines"]) == (1, 4)  # best, mean, baseline and optimum

    [map_] = marks(states, "map.svg")
    assert map_["shapes"] >= len(states.ids) and map_["lines"] == 2  # and coarser borders
    assert {"Texas", "OK"} <= set(words_in(export(states, "map.svg")))
    dendrogram, matrix, _ = marks(states, "dendrogram.svg")
    assert dendrogram["segments"] == 3 * (states.most_regions - 1)
    assert (matrix["images"], matrix["boxes"]) == (1, 5)
    flows, decay = marks(states, "fit.svg")
    assert flows["shapes"] == states.dataset.flows.weights.nnz and decay["lines"] == 1
    assert marks_in(svg_of(fit_picture(hierarchy, check)))[1]["boxes"] == len(check.models)
    assert [(p["shapes"], p["lines"]) for p in marks(check, "how-many.svg")] == [
        (len(check.by_k), 2)
    ] * 2
    assert [(p["shapes"], p["segments"]) for p in marks(guides, "guides.svg")] == [(4, 4)] * 2

    large = ex.baseline(ex.load(nx.balanced_tree(5, 6)))
    assert marks(large, "tree.svg")[0]["images"] == 1


def test_names_stay_text_in_pictures(export, odd):
    run, hierarchy = odd
    guides = ex.compare_guides(run.dataset, {"$$a^$$": run.best}, pairs=5)
    words = words_in(export(run, "tree.svg"))
    assert {"navigational hub", "betweenness (log scale)"} <= set(words)
    assert {"$x^$", "</script>"} <= set(words_in(export(hierarchy, "dendrogram.svg")))
    assert {"$$a^$$", "greedy"} <= set(words_in(export(guides, "guides.svg")))


def test_a_history_can_show_a_rival(odd):
    picture = history_picture(odd[0], [9, 8, 7, 6, 5, 4], "Paper")
    figure = to_matplotlib(picture)
    assert [9, 8, 7, 6, 5, 4] in [list(line.get_ydata()) for line in figure.axes[0].lines]
    assert figure.axes[0].get_xlim()[1] > 5
    assert "rival: Paper" in [text.get_text() for text in figure.legends[0].get_texts()]


def test_a_stem_that_names_a_table_or_picture_never_gets_another(export, odd, tmp_path):
    run, hierarchy = odd
    for result, name in (
        (hierarchy, "pairs.xlsx"),
        (hierarchy, "Tree.csv"),
        (hierarchy, "how_many.svg"),
        (run.best, "history.png"),
    ):
        with pytest.raises(ex.ExplorerError, match=f"cannot be exported as {name}. Its files"):
            export(result, name)
    assert list(tmp_path.iterdir()) == []
    assert "fitted" in pd.read_csv(export(hierarchy, "Pairs.csv"))
    assert "k2" in pd.read_csv(export(hierarchy, "mine.csv"))
    assert "k2" in pd.read_csv(export(hierarchy, "pairs.csv", what="regions"))
    for name in {*exporters_for(run), *exporters_for(hierarchy)} - {*exporters_for([run])}:
        if name.endswith((".csv", ".svg")):
            with pytest.raises(ex.ExplorerError):
                export([run], name.replace(".csv", ".svg"))


def test_results_display_as_tables_of_text(odd):
    for result in (*odd, odd[0].best, odd[0].dataset):
        assert "<table" in result._repr_html_()
    assert "&lt;img" in odd[1]._repr_html_() and "<img" not in odd[1]._repr_html_()


def test_the_commands_export_and_replay(tmp_path, capsys):
    main(["regions", "karate", "--effort=0.05", f"--out={tmp_path}"])
    saved = (tmp_path / "run.hierarchy").read_bytes()
    assert main(["export", str(tmp_path), "--what=dendrogram", f"--out={tmp_path / 'a.svg'}"]) == 0
    assert "level h" in words_in(tmp_path / "a.svg")
    assert main(["replay", str(tmp_path), f"--out={tmp_path / 'a.html'}"]) == 0
    capsys.readouterr()
    for words, cause in (
        (["export", tmp_path, "--out", tmp_path / "a.geojson"], "cannot be exported"),
        (["replay", tmp_path, "--out", tmp_path / "run.hierarchy"], "replace your own"),
        (["replay", tmp_path / "none", "--out", tmp_path / "b.html"], "no saved run"),
    ):
        assert main(list(map(str, words))) == 1
        assert cause in capsys.readouterr().err
    assert (tmp_path / "run.hierarchy").read_bytes() == saved
