"""`topics` on a site whose pages are filed in folders."""

import json
import zipfile

import networkx as nx
import pandas as pd
import pytest

import explorer as ex
from explorer.cli.main import main

MENU = {"root": "index.html", "follow_links": True, "criterion": "topics", "generations": 2}


def site():
    """Two sections, and a glossary and a home page that link to everything."""
    graph = nx.DiGraph([("index.html", "glossary.html")])
    for folder in ("guide", "api"):
        for name in ("index", *"abcdef"):
            page = f"{folder}/{name}.html"
            hubs = ("index.html", "glossary.html", f"{folder}/index.html")
            graph.add_edges_from((hub, page) for hub in hubs if hub != page)
            graph.add_edges_from([(page, "glossary.html"), (page, "index.html")])
    return ex.load(graph)


def top_sections(run):
    parent = dict(run.best.id_edges())

    def top(page):
        return page if parent[page] == "index.html" else top(parent[page])

    return {page: top(page) for page in parent}


def test_each_folder_becomes_a_section_under_its_index():
    for page, top in top_sections(ex.evolve(site(), max_children=8, **MENU)).items():
        assert top == (f"{page.split('/')[0]}/index.html" if "/" in page else page)


@pytest.mark.parametrize(
    "ids",
    [
        ["AC/DC", "Either/Or", "Either/And"],
        ["https://a.example/wiki/X", "https://a.example/wiki/Y"],
        ["/", "/docs/", "/docs/a", "/docs/b/index.html"],
    ],
)
def test_names_with_slashes_and_a_site_in_one_folder_have_no_sections(ids):
    assert ex.load(nx.complete_graph(ids)).network.folders is None


def test_a_released_run_keeps_its_scores(tmp_path):
    run = ex.evolve(site(), max_children=8, folders=False, **MENU)
    ex.save(run, tmp_path / "new.hierarchy")
    with (
        zipfile.ZipFile(tmp_path / "new.hierarchy") as new,
        zipfile.ZipFile(tmp_path / "old.hierarchy", "w") as old,
    ):
        index = json.loads(new.read("run.json")) | {"version": 2}
        del index["trees"]["settings"]["folders"]
        for name in new.namelist():
            old.writestr(name, json.dumps(index) if name == "run.json" else new.read(name))
    for name in ("new", "old"):
        assert ex.reopen(tmp_path / f"{name}.hierarchy").best.topics == run.best.topics
    assert run.best.within(run.dataset.network).topics != run.best.topics


def test_pythons_library_stays_in_the_library(data_dir):
    run = ex.evolve(ex.load(data_dir / "sites/python-links.csv.gz"), max_children=40, **MENU)
    tops = pd.Series(top_sections(run))
    assert (tops[tops.index.str.startswith("library/")] == "library/index.html").mean() > 0.99


def test_score_prints_topics_and_clicks_from_a_root(tmp_path, capsys):
    run = ex.evolve(ex.load("karate"), root="5", criterion="topics", generations=1)
    ex.export(run, tmp_path / "tree.csv")
    assert main(["score", "karate", str(tmp_path / "tree.csv"), "--root", "5"]) == 0
    scores = json.loads(capsys.readouterr().out)
    depths = nx.shortest_path_length(nx.Graph(run.best.id_edges()), "5")
    assert scores["mean_clicks"] == pytest.approx(sum(depths.values()) / len(depths))
    assert scores["topics"] == pytest.approx(run.best.topics)


def test_a_subfolder_stays_under_its_folder():
    pages = ["ref/index.html", "ref/gis/index.html", *(f"ref/gis/{n}.html" for n in range(70))]
    graph = nx.DiGraph([(pages[0], pages[1]), *((pages[1], page) for page in pages[2:])])
    graph.add_edges_from(("index.html", page) for page in (*pages[:2], "about.html"))
    assert dict(ex.evolve(ex.load(graph), **MENU).best.id_edges())[pages[1]] == pages[0]


def test_folders_are_sections_where_every_page_links_to_all_and_none_is_an_index():
    pages = ["index.html", *(f"{folder}/{n}.html" for folder in "abc" for n in range(6))]
    tops = top_sections(ex.evolve(ex.load(nx.complete_graph(pages, nx.DiGraph)), **MENU))
    assert len(set(tops.values())) == 3 and all(a[0] == b[0] for a, b in tops.items())


def test_links_that_only_serve_to_get_around_do_not_count():
    chapters = {f"{c}.html": [f"{c}{n}.html" for n in range(5)] for c in "abc"}
    graph = nx.Graph((above, page) for above, pages in chapters.items() for page in pages)
    telling = {frozenset(edge) for edge in graph.edges}
    for pages in chapters.values():
        nx.add_path(graph, pages[1:-1])
    graph.add_edges_from([("a1.html", "a3.html")])
    graph = graph.to_directed()
    graph.add_edges_from([edge for p in graph for edge in ((p, "index.html"), ("all.html", p))])
    network = ex.load(graph).network
    kept = {
        frozenset(network.ids[n] for n in pair)
        for pair in zip(*network.topical_links.nonzero(), strict=True)
    }
    assert kept - telling == {
        frozenset((f"{c}2.html", f"{c}{n}.html")) for c in "bc" for n in (1, 3)
    }
    assert telling <= kept
