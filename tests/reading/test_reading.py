import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import explorer as ex
from explorer.reading import file as source

TRIPS = {("Köln", "Bonn"): 1200.5, ("Bonn", "Münster"): 3, ("Münster", "Köln"): 40}


def links(dataset):
    ids, weights = dataset.flows.ids, dataset.flows.weights.tocoo()
    return {(ids[a], ids[b]): w for a, b, w in zip(*weights.coords, weights.data, strict=True)}


@pytest.mark.parametrize(
    "content",
    [
        "source,target,weight\nKöln,Bonn,1200.5\nBonn,Münster,3\nMünster,Köln,40\n",
        "Köln Bonn 1200.5\nBonn  Münster\t3\nMünster Köln 40",
        "Köln Bonn 1200,5\nBonn Münster 3\nMünster Köln 40",
        '\ufeffcount,dest,origin\r\n"1,200.5",Bonn,Köln\r\n3,Münster,Bonn\r\n40,Köln,Münster\r\n',
        "Zug, 2021;;\n;;\nvon;nach;Zahl\nKöln;Bonn;1.200,5\n\nBonn;Münster;3\nMünster;Köln;40\n",
        "# a note\n% another\nKöln\tBonn\t1 200,5\nBonn\tMünster\t3\n# more\nMünster\tKöln\t40\n",
        "# weight source target\n1200.5 Köln Bonn\n3 Bonn Münster\n40 Münster Köln\n",
        "from|to|n\rKöln | Bonn | 1200.5\rBonn|Münster|3\rMünster|Köln|40\r",
        ",from,to,n,\n0,Köln,Bonn,1200.5,\n1,Bonn,Münster,3,\n2,Münster,Köln,40,\n",
        "from,to,n\nKöln,Bonn,1200.5\nBonn,Münster,3\nMünster,Köln,40\nTotal,,1243.5\n\nBy: us\n",
        "from,to,n\nKöln,Bonn,1200\nBonn,Münster,3\nfrom,to,n\nMünster,Köln,40\nKöln,Bonn,0.5\n",
        "from\tto\tn\nKöln\tBonn\t1200.5\nBonn\tMünster\t3\nMünster\tKöln\t40\n".encode("utf-16"),
        "Trips\n,Münster,Bonn,Köln\nKöln,,1200.5,x\nBonn,3,-,0\nMünster,N/A,-,40\n",
        "Köln,Bonn,Münster\n0,1200.5,0\n0,0,3\n40,0,0\n",
        "Köln Bonn Münster\nKöln 0 1200.5 0\nBonn 0 0 3\nMünster 40 0 0\n",
        "to,Köln,Bonn,Münster,Total\nKöln,0,1200.5,0,1200.5\nBonn,0,0,3,3\nMünster,40,0,0,40\n"
        "Total,40,1200.5,3,1243.5\n",
    ],
)
def test_one_table_saved_in_many_ways(write, content):
    dataset = ex.load(write(content))
    assert links(dataset) == TRIPS
    assert dataset.flows.ids == ("Bonn", "Köln", "Münster")


@pytest.mark.parametrize(("named", "is_node"), [("Ann,P1\nBob,P2\nCy,P3\n", True), ("", False)])
def test_na_means_the_same_at_both_ends(write, named, is_node):
    path = "".join(f"P{at},P{at + 1}\n" for at in range(1, 41))
    found = links(ex.load(write(f"from,to\n{path}{named}NA,P5\nP9,NA\n")))
    assert sum("NA" in pair for pair in found) == (2 if is_node else 0)


@pytest.mark.parametrize("shape", ["codes", "matrix"])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Liège"]),
        ("cp1252", ["Doña Ana"]),
        ("cp1252", ["Åre", "Malmö"]),
        ("mac-roman", ["Köln", "Zürich", "Münster"]),
        ("cp1250", ["Łódź", "Kraków", "Gdańsk"]),
        ("cp1251", ["Москва", "Тверь"]),
        ("cp874", ["กรุงเทพ", "เชียงใหม่"]),
        ("cp932", ["東京", "大阪", "名古屋"]),
        ("utf-16-le", ["Liège"]),
    ],
)
def test_a_few_accents_among_many_numbers_keep_their_letters(write, encoding, names, shape):
    ids = [*names, "Gent", "Mons", *(f"E0{number}" for number in range(40))]
    if shape == "matrix":
        table = pd.DataFrame(np.arange(len(ids) ** 2).reshape(len(ids), -1), ids, ids).to_csv()
    else:
        table = pd.DataFrame({"from": ids[:-1], "to": ids[1:], "n": 3}).to_csv(index=False)
    assert set(ex.load(write(table.encode(encoding))).flows.ids) == set(ids)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("NA,06037\nnull,06037\n", {("NA", "06037"): 1, ("null", "06037"): 1}),
        ("%C3%81\tC#\n#tag\t%C3%81\n", {("%C3%81", "C#"): 1, ("#tag", "%C3%81"): 1}),
        (
            "New York,Los Angeles\nLos Angeles,Reno\n",
            {("New York", "Los Angeles"): 1, ("Los Angeles", "Reno"): 1},
        ),
        ('"a, b";c\nc;"say ""d"""\n', {("a, b", "c"): 1, ("c", 'say "d"'): 1}),
        ("1 2 3\n2 3 1\n3 1 2\n", {("1", "2"): 3, ("2", "3"): 1, ("3", "1"): 2}),
        ("0 1 1\n1 0 0\n0 5 0\n", {("0", "1"): 1, ("0", "2"): 1, ("1", "0"): 1, ("2", "1"): 5}),
        ("a b\nb c 2\nc a 3\n", {("b", "c"): 2, ("c", "a"): 3}),
        ("1 2 5 1999\n2 3 6 2001\n", {("1", "2"): 5, ("2", "3"): 6}),
        ("a,b,9\nTotal,a,2\n", {("a", "b"): 9, ("Total", "a"): 2}),
        ("# FromNodeId\tToNodeId\n0\t1\n", {("0", "1"): 1}),
        ("Ko\u0308ln,a\na,K\u00f6ln\n", {("Köln", "a"): 1, ("a", "Köln"): 1}),
        (",A,B\na,0,1\nb,2,0\n", {("a", "b"): 1, ("b", "a"): 2}),
        ("'=1+1,it's\n", {("=1+1", "it's"): 1}),
    ],
)
def test_what_looks_like_something_else(write, content, expected):
    assert links(ex.load(write(content))) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("from,to,n\na,b,1\nb,c,-4\n", "weight '-4' on line 3 is negative"),
        ("from,to,n\n\na,b,1\nb,c,many\nc,a,2\n", "weight 'many' on line 4 is not a number"),
        ("a,b,many\nb,c,1\nc,a,2\n", "'many' on line 1 could be a header"),
        ("from,to,n\na,b,inf\nb,c,2\n", "line 2"),
        ("from,to,n\na,b,1e999\n", "weights run from 0"),
        ("from;to;n\na;b;1.234\nb;c;5\n", "line 2.*decimal"),
        ("from;to;n\na;b;1.5\nb;c;2,5\n", "line 3.*decimal mark"),
        ("from,to,n\na,b,1,200\nb,c,5\n", "4 cells on line 2"),
        (
            "from,to,n\na,b,1\n,c,2\n,d,3\nb,a,1\n",
            "two ends, and 2 of 4 rows lack one, first on line 3",
        ),
        ('from,to\na,b\n"c,d\ne,f\n', "line 3: unmatched quotes"),
        ("from,to,cars,bikes\na,b,1,2\n", "weight could be 'cars', 'bikes'"),
        (",a,b\na,0,1\nb,x1,0\n", "weight 'x1' on line 3"),
        (",a,b,c\na,0,1,1\nb,1,0,1\na,1,1,0\n", "second row is labelled 'a', on line 4"),
        ("b,a,\n1,0,a\n0,2,b\n", "layout to 'matrix'"),
        ("lonely\nwords\n", "line 1"),
        ("source,target\n", "no rows"),
        ("", "no rows"),
        (b"PK\x03\x04" + bytes(range(256)) * 4, "cannot be unpacked"),
        (bytes(range(256)) * 4, "neither text nor"),
        ("a,b\nb,c\n\nc;a\nc,d\n", "'c;a' on line 4 lacks the separator"),
    ],
)
def test_bad_input_is_refused_with_its_cause(write, content, message):
    with pytest.raises(ex.ExplorerError, match=f"(?s)data.csv.*{message}"):
        ex.load(write(content))


def test_options_settle_what_is_ambiguous(write):
    assert links(ex.load(write("a;b;1.234\n"), decimal=",")) == {("a", "b"): 1234}
    assert links(ex.load(write("from,to,x,y\na,b,1,2\n"), weight="y")) == {("a", "b"): 2}
    assert links(ex.load(write("p,q\na,b\n"), header="yes", source="q", target=1)) == {
        ("b", "a"): 1
    }
    assert links(ex.load(write(",a,b\na,0,7\nb,0,0\n"), rows="destinations")) == {("b", "a"): 7}


def test_nothing_is_dropped_in_silence(write):
    dataset = ex.load(write("a,b,1\na,b,2\nc,c,5\nd,a,0\ne,E,1\nb,g,1\n"))
    notes = " ".join([*dataset.notes, *dataset.network.notes])
    for words in (
        "Loops left out: 1",
        "zero dropped: 1",
        "added up: 1",
        "without any link: 2",
        "3 of 7",
        "'E' and 'e'",
    ):
        assert words in notes


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_a_long_even_file_reads_like_one_with_a_title(write, separator):
    """The two are parsed by different libraries."""
    rng, names = np.random.default_rng(0), ["NA", "007", "a,b", 'say "x"', "'=1", "é", "New York"]
    rows = pd.DataFrame(rng.choice(names, (25_000, 2)), columns=["from", "to"])
    text = rows.assign(n=rng.choice(["1", "2.5", "N/A"], len(rows))).to_csv(
        sep=separator, index=False
    )
    even, titled = (ex.load(write(above + text)) for above in ("", "Flows\n\n"))
    assert even.checksum == titled.checksum and len(even.names) == len(names)


def test_a_long_file_is_judged_by_its_head_and_read_to_its_end(write):
    rows = "".join(f",n{row % 300},n{row % 7},2\n" for row in range(30_000))
    dataset = ex.load(write(f"# flows\n,from,to,count\n{rows}# late\n,Total,,1\n\nBy us\n"))
    assert dataset.flows.weights.sum() + dataset.flows.loops.sum() == 60_000
    assert {"Links read: 30,000.", "Comment lines skipped: 2."} <= set(dataset.notes)
    with pytest.raises(ex.ExplorerError, match="weight 'x' on line 30002"):
        ex.load(write(f",from,to,count\n{rows},a,b,x\n"))


@pytest.mark.parametrize(
    ("content", "directed"),
    [
        ("Source,Target,Type,Weight\na,b,Undirected,2\n", False),
        ("% sym posweighted\n1 2 3\n", False),
        ("# Directed graph: roads\n1 2\n", True),
        ("sep=;\na;b;2\nb;a;1\n", True),
        ("from,to,trips\na,b,5\nb,c,4\nc,a,3\n", True),
        ("destination,origin,weight\na,b,5\n", True),
        ("home_county,work_county,workers\na,b,5\n", True),
        ("from,to,trips,type\na,b,5,undirected\n", False),
        ("from,to\na,b\n", False),
        ("from,to,cost\na,b,5\n", False),
        ("from,to,weight\na,b,5\n", False),
        ("source,target,value\na,b,5\n", False),
    ],
)
def test_a_file_may_state_its_direction(write, content, directed):
    assert ex.load(write(content)).flows.directed == directed


def test_too_many_nodes_are_refused(write, monkeypatch):
    monkeypatch.setattr("explorer.reading.building.MAX_NODES", 1_500)
    with pytest.raises(ex.ExplorerError, match="5,001 nodes, past the limit of 1,500"):
        ex.load(write("".join(f"{at},{at + 1}\n" for at in range(5_000))))


def test_a_file_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 3)
    with pytest.raises(ex.ExplorerError, match="larger than the limit"):
        ex.load(write("a,b\n"))


@given(
    st.lists(st.sampled_from([*'ab01,,;\t"#% .-\n\n', "from", "to", "Total", "N/A"]), max_size=40)
)
def test_any_text_is_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_text("".join(pieces), encoding="utf-8")
    try:
        assert ex.load(path).info()["nodes"] > 0
    except ex.ExplorerError as error:
        assert "fuzz.csv" in str(error)


def test_python_objects():
    frame = pd.DataFrame(
        [(*pair, w) for pair, w in TRIPS.items()], columns=["origin", "dest", "count"]
    )
    graph = nx.DiGraph([(*pair, {"weight": w}) for pair, w in TRIPS.items()])
    for data in (frame, graph, nx.to_pandas_adjacency(graph).iloc[::-1]):
        assert links(ex.load(data)) == TRIPS
    for data in (np.array([[0, 2], [0, 0]]), sparse.csr_matrix([[0, 2], [0, 0]])):
        assert links(ex.load(data)) == {("0", "1"): 2}
    assert ex.load(nx.Graph([(0, 1)])).flows.observed().tolist() == [[0, 1], [1, 0]]


def test_the_shared_inputs(data_dir):
    folder = data_dir.parent / "inputs"
    if not folder.is_dir():
        pytest.skip("there is no folder of inputs beside the papers' data")
    for name, expected in json.loads(
        (folder / "expected.json").read_text(encoding="utf-8")
    ).items():
        del expected["why"]
        if expected.get("refuse"):
            with pytest.raises(ex.ExplorerError, match="line 3"):
                ex.load(folder / name)
        else:
            assert expected.items() <= ex.load(folder / name).info().items(), name


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("links.tsv", (4592, 119_772, 119_772)),
        ("wiki-sample.txt", (500, 2054, 2054)),
        ("State_to_State_Migrations_Table_2019.xls", (51, 2351, 7_398_337)),
        ("facebook_combined.txt", (4039, 88_234, 88_234)),
        ("us-migration-2019-matrix.csv", (51, 2351, 7_398_337)),
        ("NY_commuting_flows_2011.csv", (62, 1892, 2_978_046)),
    ],
)
def test_real_files(data_dir, name, counts):
    info = ex.load(data_dir / name).info()
    assert (info["nodes"], info["links"], info["total_weight"]) == counts


@pytest.mark.parametrize(("back", "flow", "note"), [(3, 3, "counted once"), (4, 7, "added up")])
def test_without_direction_no_flow_is_lost(write, back, flow, note):
    data = ex.load(write(f"a,b,3\nb,a,{back}\nc,b,1\n"), direction="undirected")
    assert data.flows.observed().tolist() == [[0, flow, 0], [flow, 0, 1], [0, 1, 0]]
    assert any(note in line for line in data.notes)


def test_an_accent_is_one_id_however_it_was_typed():
    frame = pd.DataFrame({"from": ["\u00e9", "e\u0301"], "to": ["a", "b"]})
    assert ex.load(frame).flows.ids == ("a", "b", "\u00e9")


def test_codes_of_which_none_is_a_us_county_are_places(write):
    """Sardinia's communes are numbered from 90001, where summary rows are among US counties."""
    rows = "".join(f"{90001 + at},{90001 + (at + 1) % 6},{at + 5}\n" for at in range(6))
    assert len(ex.load(write(f"origin,dest,flow\n{rows}")).names) == 6
