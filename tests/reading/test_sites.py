"""Crawlers' tables and built sites, as the links among one site's pages."""

import shutil

import pandas as pd
import pytest

import explorer as ex
from explorer.reading.file import File
from explorer.reading.node_rows import read_visits

HOME = "https://shop.example/"


def links_of(data):
    ids, weights = data.flows.ids, data.flows.weights.tocoo()
    return {(ids[a], ids[b]): n for a, b, n in zip(*weights.coords, weights.data, strict=True)}


def crawl(*rows):
    table = pd.DataFrame(rows, columns=["Type", "Source", "Destination", "Status Code"])
    return table.assign(**{"Size (Bytes)": range(1000, 1000 + len(rows))})


def test_a_crawl_keeps_the_sites_own_working_pages():
    table = crawl(
        ("Hyperlink", HOME, "http://www.shop.example/tea?utm_source=home#top", 200),
        ("Hyperlink", HOME, f"{HOME}old", 301),
        ("HTTP Redirect", f"{HOME}old", f"{HOME}older", 301),
        ("HTTP Redirect", f"{HOME}older", f"{HOME}node.js", 200),
        ("Hyperlink", f"{HOME}node.js", f"{HOME}index.html", 200),
        ("Hyperlink", f"{HOME}tea/", f"{HOME}tea/?page=2", 200),
        ("Hyperlink", f"{HOME}tea/", f"{HOME}prices.pdf", 200),
        ("Hyperlink", f"{HOME}tea/", f"{HOME}gone", 404),
        ("Hyperlink", f"{HOME}tea/", "mailto:tea@shop.example", 0),
        ("Hyperlink", f"{HOME}tea/", "https://blog.shop.example/", 200),
        ("Image", f"{HOME}tea/", f"{HOME}picture", 200),
    )
    expected = {
        (HOME, f"{HOME}tea/"): 1,
        (HOME, f"{HOME}node.js"): 1,
        (f"{HOME}node.js", HOME): 1,
        (f"{HOME}tea/", f"{HOME}tea/?page=2"): 1,
    }
    for rows in (table, table[::-1]):
        data = ex.load(rows)
        assert links_of(data) == expected and data.flows.directed
    assert sum("left out" in note for note in data.notes) == 4
    assert ex.load(table, site="no", weight="none", ids="text").flows.weights.nnz == len(table)


@pytest.mark.parametrize(
    "pairs",
    [
        [
            ("https://a.example/", "https://b.example/"),
            ("https://b.example/", "https://c.example/"),
        ],
        [(f"{HOME}terms#Cat", f"{HOME}terms#Animal"), (f"{HOME}terms#Dog", f"{HOME}terms#Animal")],
    ],
)
def test_links_between_sites_or_named_things_are_no_crawl(pairs):
    assert links_of(ex.load(pd.DataFrame(pairs, columns=["source", "target"]))) == dict.fromkeys(
        pairs, 1
    )


def test_clicks_between_pages_stay_the_weight():
    rows = [(HOME, f"{HOME}tea", 7), (f"{HOME}tea/", HOME, 2), (HOME, f"{HOME}tea/", 1)]
    data = ex.load(pd.DataFrame(rows, columns=["from", "to", "count"]))
    assert links_of(data) == {(HOME, f"{HOME}tea/"): 8, (f"{HOME}tea/", HOME): 2}


@pytest.fixture
def site(tmp_path):
    def page(title, *links, head=""):
        anchors = "".join(f'<a href="{link}">x</a>' for link in links)
        return f"<html><head><title>{title} | Shop</title>{head}</head><body>{anchors}"

    served = '<link rel="canonical" href="https://shop.example/v2/">'
    pages = {
        "index.html": page("Home", "tea/", "tea/#top", "old.html", "gone.html", head=served),
        "tea/index.html": page("Tea &amp; <more>", "../", "gr%C3%BCn", "/v2/logo.png", "/other/"),
        "tea/grün.html": page("Grün", "https://shop.example/v2/", "mailto:a@b.example", "?x=1")
        + '<!-- <a href="index.html"> -->',
        "old.html": page(
            "Moved", head='<meta http-equiv="refresh" content="0; url=tea/grün.html">'
        ),
        "empty.html": "",
        ".git/hidden.html": page("Hidden", "../index.html"),
    }
    for name, text in pages.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_text(text, "utf-8")
    return tmp_path / "site"


def test_a_folder_or_its_zip_gives_the_pages_with_their_titles(site):
    for source in (site, shutil.make_archive(site, "zip", site.parent, site.name)):
        data = ex.load(source)
        assert links_of(data) == {
            ("index.html", "tea/index.html"): 2,
            ("index.html", "tea/grün.html"): 1,
            ("tea/index.html", "index.html"): 1,
            ("tea/index.html", "tea/grün.html"): 1,
            ("tea/grün.html", "index.html"): 1,
        }
        assert data.names == ("empty.html", "Home", "Grün", "Tea & <more>")
        assert any("missing: 1 ('gone.html')" in note for note in data.notes)


def test_a_folder_without_pages_is_refused(tmp_path):
    with pytest.raises(ex.ExplorerError, match="a folder without HTML pages"):
        ex.load(tmp_path)


def test_the_paths_of_an_analytics_export_find_their_pages(site):
    export = "Page path,Views\n/,5\n/tea,3\n/tea/gr%C3%BCn.html?gclid=1,2\n/elsewhere,1\n"
    assert read_visits(File("views.csv", export.encode()), ex.load(site).flows.ids) == [
        ("index.html", 5), ("tea/index.html", 3), ("tea/grün.html", 2), ("/elsewhere", 1),
    ]  # fmt: skip
