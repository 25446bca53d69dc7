import gzip
import hashlib
import io
import tarfile

import pytest

import explorer as ex
from explorer.reading.catalogue.download import Remote, fetch, find
from explorer.reading.catalogue.entries import CATALOGUE, read_migration
from tests.servers import file_server

EDGES = b"a b\nb c\n"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EXPLORER_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("EXPLORER_DATA_DIR", raising=False)
    return tmp_path / "cache"


def archived(content):
    buffer, member = io.BytesIO(), tarfile.TarInfo("folder/edges.txt")
    member.size = len(content)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "nodes", "links"),
    [
        ("karate", 34, 78),
        ("les-miserables", 77, 254),
        ("us-airports", 305, 5366),
        ("us-state-flights", 49, 1297),
    ],
)
def test_bundled_data(cache, name, nodes, links):
    info = ex.load(name).info()
    assert (info["nodes"], info["links"]) == (nodes, links)


def test_states_without_flights_are_on_the_map():
    assert [place.code for place in ex.load("us-state-flights").places.backdrop] == ["DE", "DC"]


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "diameter"),
    [("wikipedia", 4589, 106_534, 5), ("facebook", 4039, 88_234, 8)],
)
def test_the_papers_networks(data_dir, name, nodes, edges, diameter):
    network = ex.load(name).network
    assert (network.node_count, network.edge_count, network.distances.diameter) == (
        nodes,
        edges,
        diameter,
    )


def test_wikipedia_keeps_its_ids_and_decodes_its_names(data_dir):
    data = ex.load("wikipedia")
    assert data.names[data.flows.ids.index("%C3%89douard_Manet")] == "Édouard Manet"


@pytest.mark.parametrize(
    ("year", "movers"), [(2019, 7_398_337), (2018, 7_571_282), (2009, 6_897_773)]
)
def test_census_tables(data_dir, year, movers):
    info = ex.load(f"us-migration-{year}").info()
    assert (info["nodes"], info["total_weight"]) == (51, movers)


def test_census_rows_are_destinations(data_dir):
    saved = ex.load(data_dir / "us-migration-2019-matrix.csv", rows="destinations").flows
    flows = ex.load("us-migration").flows
    assert (flows.observed() == saved.observed()).all()
    assert flows.observed()[flows.ids.index("New York"), flows.ids.index("Florida")] == 57_488


@pytest.mark.parametrize(
    ("path", "content", "member"),
    [
        ("/edges.txt", EDGES, ()),
        ("/edges.txt.gz", gzip.compress(EDGES), ()),
        ("/all.tar.gz", archived(EDGES), ("folder/edges.txt",)),
    ],
    ids=["plain", "gzip", "tar"],
)
def test_a_download_is_checked_unpacked_and_kept(cache, path, content, member):
    progress = []
    with file_server({path: content}) as (url, _):
        remote = Remote(
            "edges.txt", url + path, hashlib.sha256(content).hexdigest(), ex.load, member
        )
        assert find("edges.txt") is None
        fetch(remote, lambda done, total: progress.append((done, total)))
    assert find("edges.txt").read_bytes() == EDGES
    assert [path.name for path in cache.iterdir()] == ["edges.txt"]
    assert progress[-1] == (len(content), len(content))


@pytest.mark.parametrize(
    ("path", "sha256", "cut_off", "cause"),
    [
        ("/missing", None, False, "answered 404"),
        ("/file", "0" * 64, False, "not the published file"),
        ("/file", None, False, "not the published file"),
        ("/file", None, True, "connection failed"),
    ],
)
def test_a_failed_download_says_which_file_to_put_where(cache, path, sha256, cut_off, cause):
    with (
        file_server({"/file": b"<html>Sign in</html>"}, cut_off) as (url, _),
        pytest.raises(ex.ExplorerError, match=cause) as refusal,
    ):
        fetch(Remote("table.xls", url + path, sha256, read_migration))
    assert f"Get {url}{path}, and put table.xls in {cache}" in str(refusal.value)
    assert not any(cache.iterdir())


def test_the_data_folder_comes_before_any_download(cache, tmp_path, monkeypatch):
    assert not CATALOGUE["facebook"].at_hand
    (tmp_path / "facebook_combined.txt").write_bytes(EDGES)
    monkeypatch.setenv("EXPLORER_DATA_DIR", str(tmp_path))
    assert ex.load("facebook").flows.ids == ("a", "b", "c")
