"""Menus on the command line, as files, and in saved runs."""

import io
import json
import shlex
from html.parser import HTMLParser

import networkx as nx
import pandas as pd
import pytest
import yaml
from markdown_it import MarkdownIt

import explorer as ex
from explorer.cli.main import main
from explorer.exports.reproduce import command_for, python_for
from explorer.exports.saved.archive import saved_content
from explorer.reading.file import File
from explorer.reading.node_rows import read_kept, read_visits
from explorer.trees.settings import Settings
from tests.trees.test_menus import obeys, site

SCRIPT = "</script><img src=x onerror=alert(1)>"
LIMITS = ["--root", "0", "--max-children", "3", "--follow-links", "--generations", "2"]


@pytest.fixture
def links(tmp_path, monkeypatch):
    """A site in links.csv, with a page that no other links to, a pin and visits."""
    monkeypatch.chdir(tmp_path)
    graph = site(40, 120, 3)
    graph.add_edge(40, 0)
    nx.to_pandas_edgelist(graph).to_csv("links.csv", index=False)
    (tmp_path / "pins.csv").write_text(f"child,parent\n39,{min(graph.predecessors(39))}\n")
    (tmp_path / "hits.csv").write_text("node,count\n" + "".join(f"{n},{n % 7}\n" for n in graph))
    return graph


class Nesting(HTMLParser):
    """Each name's parent in a page's nested lists, and the tags that it uses."""

    def __init__(self, page):
        super().__init__()
        self.parent_of, self.tags, self.links, self._open, self._in_name = {}, set(), [], [], False
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._in_name |= ("class", "name") in attributes
        self._open += [None] * (tag == "li")
        self.links += [dict(attributes)["href"]] if tag == "a" else []

    def handle_data(self, text):
        if self._in_name:
            self.parent_of[text] = self._open[-2] if len(self._open) > 1 else None
            self._open[-1], self._in_name = text, False

    def handle_endtag(self, tag):
        if tag == "li":
            self._open.pop()


def test_the_command_writes_one_menu_in_every_form(links, tmp_path, capsys):
    tables = ["--keep", "pins.csv", "--visits", "hits.csv", "--criterion", "topics"]
    assert main(["evolve", "links.csv", *LIMITS, *tables, "--out", "out"]) == 0
    assert "does not reach, left out of the tree: 1 of 41 ('40')" in capsys.readouterr().err
    parent_of = dict(pd.read_csv("out/tree.csv").to_numpy().tolist())
    assert obeys(parent_of, links, 3, {39: min(links.predecessors(39))})

    nested = json.loads((tmp_path / "out/menu.json").read_text())
    menu = nx.relabel_nodes(nx.tree_graph(nested), int)
    assert {child: above for above, child in menu.edges} == parent_of
    assert nested["unreached"] == [{"id": "40", "name": "40"}]
    assert pd.read_csv("out/unreached.csv")["node"].tolist() == [40]

    table = pd.read_csv("out/menu.csv", dtype={"breadcrumb": str}).set_index("node")
    for page, path in nx.shortest_path(menu, 0).items():
        row = table.loc[page, ["breadcrumb", "depth", "children", "pages_below"]].tolist()
        below = len(nx.descendants(menu, page))
        assert row == [" › ".join(map(str, path)), len(path) - 1, menu.out_degree[page], below]

    listed = {str(child): str(above) if above else None for child, above in parent_of.items()}
    page = Nesting((tmp_path / "out/menu.html").read_text("utf-8"))
    assert page.parent_of == listed | {"Other pages": None, "40": "Other pages"}
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert summary["topics"] < summary["baseline"]["topics"]
    assert sorted(summary["files"]) == sorted(file.name for file in (tmp_path / "out").iterdir())


def test_constraints_are_saved_shown_and_resumed(links, tmp_path):
    words = ["evolve", "links.csv", *LIMITS, "--keep", "pins.csv", "--visits", "hits.csv"]
    assert main([*words, "--out", "whole"]) == main([*words, "--generations=1", "--out=part"]) == 0
    run = ex.reopen("whole")
    assert saved_content(ex.resume(ex.reopen("part"), 2)) == saved_content(run)
    assert "--follow-links --keep pins.csv --visits hits.csv" in command_for(run)
    assert main(shlex.split(command_for(run))[1:]) == 0
    assert saved_content(ex.reopen("results")) == saved_content(run)
    ex.export(run, "visits.csv")
    exec(python_for(run), names := {})
    assert names["run"].history.equals(run.history)
    assert main([*words, "--out", "whole"]) == 0
    assert main([*words, "--max-children=4", "--out", "whole"]) != 0
    again = ["--start-tree", "whole/tree.csv", "--keep", "whole/menu.csv", "--out", "again"]
    assert main(["evolve", "links.csv", *LIMITS, *again]) == 0
    assert ex.reopen("again").best.id_edges() == run.best.id_edges()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--method=paper", "--root=0"], "takes no root"),
        (["--method=paper", "--keep=pins.csv"], "takes no keep"),
        (["--root=nowhere"], "root names 'nowhere'"),
        (["--root=0", "--max-children=1", "--follow-links"], "max_children is 1"),
        (["--keep=absent.csv"], "no file 'absent.csv'"),
        (["--keep=hits.csv"], "keep"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(links, tmp_path, capsys, words, message):
    assert main(["evolve", "links.csv", *words, "--out", "out"]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not (tmp_path / "out").exists()


def test_names_stay_text_and_only_addresses_become_links(tmp_path):
    pages = [SCRIPT, "=1+1", "javascript:alert(1)", "//elsewhere", '/a"b', "https://example.org/$x"]
    run = ex.evolve(ex.load(nx.star_graph(["home", *pages])), root="home")
    for name in ("menu.html", "menu.csv"):
        ex.export(run, tmp_path / name)
    page = Nesting((tmp_path / "menu.html").read_text("utf-8"))
    assert set(page.parent_of) == set(pages) and "img" not in page.tags
    assert sorted(page.links) == pages[-2:]
    assert "'=1+1" in pd.read_csv(tmp_path / "menu.csv")["name"].tolist()


def test_a_blog_lists_its_chain_of_posts_side_by_side(write, tmp_path, capsys):
    path = write("".join(f"{node},{node + 1}\n" for node in range(200)))
    assert main(["evolve", str(path), "--root=0", f"--out={tmp_path / 'out'}"]) == 0
    assert "The tree has 200 levels" in capsys.readouterr().err
    menu = pd.read_csv(tmp_path / "out/menu.csv")
    assert menu["node"].tolist() == list(range(201)) and menu["depth"].max() == 1
    assert len(pd.read_csv(tmp_path / "out/tree.csv")["parent"].dropna().unique()) == 200


@pytest.mark.parametrize(
    "text",
    [
        "child,parent\na,b\nc,b\n",
        "a,b\nc,b\n",
        "My pins\n\nParent;Child\nb;a\nb;c\n",
        "Seite\tOberseite\na\tb\nc\tb\n",
        "node,name,parent\nb,B,\na,A,b\nc,C,b\n",
    ],
)
def test_pins_are_read_with_any_header(text):
    assert read_kept(File("pins.csv", text.encode()), "abc") == [("a", "b"), ("c", "b")]


@pytest.mark.parametrize(
    "text",
    [
        "node,count\n007,1200.5\nb,\n",
        "007,1200.5\nb,0\n",
        "Seite;Besuche\n007;1.200,5\nb;0\n",
        'views,title,page\n"1,200.5",A,007\n0,B,b\n',
    ],
)
def test_visits_are_read_as_people_write_them(text):
    assert read_visits(File("hits.csv", text.encode()), ["007", "b"]) == [("007", 1200.5), ("b", 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("node,count\na,1\nb,-2\n", "'-2' on line 3 is negative"),
        ("node,count\na,1\nb,many\n", "'many' on line 3 is not a number"),
        ("a,1,2\nb,3,4\n", "Which column holds the visits"),
    ],
)
def test_faulty_visits_are_refused(text, message):
    with pytest.raises(ex.ExplorerError, match=message):
        read_visits(File("hits.csv", text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        "parent,child\nb,a",
        "Parent page,Child page\nb,a",
        "Child page,Under\na,b",
        "page,parent\na,b",
    ],
)
def test_the_header_says_which_column_is_the_parent(text):
    assert read_kept(File("keep.csv", text.encode()), {"a", "b"}) == [("a", "b")]
    assert Settings.of(keep=pd.read_csv(io.StringIO(text))).keep == (("a", "b"),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("from,to\na,b", "do not say which is the parent"),
        ("child,parent\n", "no rows of data"),
        ("child,parent\na,\nb,", "no row has both"),
    ],
)
def test_edges_that_are_missing_or_could_go_either_way_are_refused(text, cause):
    with pytest.raises(ex.ExplorerError, match=cause):
        read_kept(File("keep.csv", text.encode()), {"a", "b"})


def test_visits_in_a_frame_go_by_its_names():
    visits = pd.DataFrame({"count": [5, 7], "node": [1, 2]})
    assert Settings.of(visits=visits).visits == (("1", 5), ("2", 7))


def test_a_menu_for_mkdocs_and_markdown_keeps_names_as_text(tmp_path):
    names = {"index.html": "Home", "a b/x.html": "Zürich: *1*", "e.html": "Évry <b>", "n10": "n10"}
    graph = nx.Graph([("index.html", "a b/x.html"), ("index.html", "e.html")])
    graph.add_edges_from([("e.html", "n10"), ("e.html", "n9")])
    nx.set_node_attributes(graph, names, "label")
    run = ex.evolve(ex.load(graph), root="index.html", generations=0)
    for name in ("menu.yml", "menu.md"):
        ex.export(run, tmp_path / name)
    assert yaml.safe_load((tmp_path / "menu.yml").read_text("utf-8"))["nav"] == [
        {"Home": "index.md"},
        {"Évry <b>": [{"Évry <b>": "e.md"}, {"n9": "n9"}, {"n10": "n10"}]},
        {"Zürich: *1*": "a b/x.md"},
    ]
    html = MarkdownIt().render((tmp_path / "menu.md").read_text("utf-8"))
    assert '<a href="e.html">Évry &lt;b&gt;</a>' in html and html.count("<ul>") == 3
    assert '<a href="a%20b/x.html">Zürich: *1*</a>' in html
