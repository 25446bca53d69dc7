import gzip
import io
import zipfile
from contextlib import suppress

import networkx as nx
import pandas as pd
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import explorer as ex
from explorer.reading import file as source
from explorer.reading.file import File
from explorer.reading.loading import load_file
from explorer.reading.options import ReadOptions
from explorer.reading.preview import preview
from explorer.reading.proposing.proposal import Proposal
from tests.reading.test_reading import TRIPS, links

GRAPH = nx.DiGraph([(*pair, {"weight": float(weight)}) for pair, weight in TRIPS.items()])
CSV = b"origin,dest,count\na,b,2\nb,c,3\n"
LOCATIONS = [
    ["id", "name", "lat", "lon"],
    ["a", "Aa", 1, 2],
    ["b", "Bb", 3, 4.5],
    ["c", "Cc", 5, 6],
]


def written(writer, graph=GRAPH):
    writer(graph, buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def previewed(file):
    proposal = Proposal(file.name, ReadOptions())
    with suppress(ex.ExplorerError):
        load_file(file, proposal, None, None)
    return preview(proposal)


FILES = {
    "t.graphml": written(nx.write_graphml),
    "t.gexf": written(nx.write_gexf),
    "t.gml": written(nx.write_gml),
    "t.net": written(nx.write_pajek),
    "t.xlsx": workbook(
        s=[["Trips"], [], [None, "von", "nach", "Zahl"], *([None, *p, w] for p, w in TRIPS.items())]
    ),
    "matrix.xlsx": written(lambda g, to: nx.to_pandas_adjacency(g).to_excel(to)),
    "t.csv": nx.to_pandas_edgelist(GRAPH).to_csv(index=False).encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_plain_packed_and_misnamed(write, name):
    content = FILES[name]
    clutter = {"README.txt": "hello", "__MACOSX/._t": "x"}
    for path in (
        write(content, name),
        write(content, "download"),
        write(gzip.compress(content), f"{name}.gz"),
        write(zipped(**{f"folder/{name}": content}, **clutter), "t.zip"),
    ):
        dataset = ex.load(path)
        assert links(dataset) == TRIPS
        assert dataset.flows.directed == (name not in ("t.csv", "matrix.xlsx"))  # these do not say


@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
def test_matrix_market(write, symmetry):
    matrix = nx.to_scipy_sparse_array(nx.karate_club_graph())
    dataset = ex.load(
        write(written(lambda m, to: scipy.io.mmwrite(to, m, symmetry=symmetry), matrix))
    )
    assert (dataset.flows.observed() == matrix.toarray()).all()
    assert (dataset.flows.ids[0], dataset.flows.directed) == ("1", symmetry == "general")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            '% note\r\n*Vertices 3\r\n1 "New York" 0.1 0.2\r\n2 b\r\n*Arcs\r\n1 2 '
            "5\r\n*Edges\r\n2 3 c Blue",
            {("New York", "b"): 5, ("b", "3"): 1, ("3", "b"): 1},
        ),
        ("*Vertices 3\n*Edgeslist\n1 2 3\n3\n", {("1", "2"): 1, ("1", "3"): 1}),
        ('*Vertices 2\n1 "x"\n2 "x"\n*Matrix\n0 1.5\n0 0\n', {("1", "2"): 1.5}),
        (
            'Creator "me"\ngraph\n[ node [ id 0 ] node [ id 7 ]\n'
            + "edge [ source 0 target 7 value 2 ]" * 2
            + "]",
            {("0", "7"): 4},
        ),
        (
            '<gexf xmlns="http://www.gexf.net/1.3"><graph><nodes><node id="06" '
            'label="Six"/><node id="NA"/>'
            '</nodes><edges><edge source="06" target="NA" weight="3"/></edges></graph></gexf>',
            {("06", "NA"): 3},
        ),
        (
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><key id="w" for="edge" '
            'attr.name="Weight" '
            'attr.type="double"><default>4</default></key><graph edgedefault="directed">'
            '<node id="a"/>'
            '<node id="b"/><edge source="a" target="b"/></graph></graphml>',
            {("a", "b"): 4},
        ),
    ],
)
def test_graph_files_as_other_programs_write_them(write, content, expected):
    assert links(ex.load(write(content, "graph.txt"))) == expected


def test_cells_of_a_workbook_are_taken_as_they_are(write):
    rows = [["from", "to", "n"], [7, "06037", 1.234], ["'=x", "NA", 2], [7.0, "NA", 1000]]
    expected = {("7", "06037"): 1.234, ("'=x", "NA"): 2, ("7", "NA"): 1000}
    assert links(ex.load(write(workbook(s=rows), "t.xlsx"))) == expected


def test_error_cells_of_a_workbook_are_read_as_in_its_csv(write):
    rows = [["from", "to", "count"], ["a", 't="e"', 2], ["b", "a", "#N/A"]]
    flows = ex.load(write(workbook(s=rows), "t.xlsx")).flows
    assert (flows.ids, flows.weights.sum(), flows.unknown.nnz) == (("a", "b", 't="e"'), 2, 1)
    with pytest.raises(ex.ExplorerError, match="weight '#DIV/0!' on line 4 is not a number"):
        ex.load(write(workbook(s=[*rows, ["a", "b", "#DIV/0!"]]), "t.xlsx"))


def test_flowmap_blue_needs_no_setting(write):
    flows = [["origin", "dest", "count"], ["a", "b", 2], ["b", "c", 3]]
    book = workbook(
        properties=[["property", "value"], ["title", "Mine"]], locations=LOCATIONS, flows=flows
    )
    locations = pd.DataFrame(LOCATIONS).to_csv(index=False, header=False)
    for content in (book, zipped(**{"flows.csv": CSV, "locations.csv": locations})):
        dataset = ex.load(write(content, "both"))
        assert (dataset.names, dataset.flows.weights.sum()) == (("Aa", "Bb", "Cc"), 5)


def test_several_sheets_or_members_are_a_question(write):
    rows = [["from", "to"], ["a", "b"]]
    for option, content in (
        ("sheet", workbook(one=rows, two=[*rows, ["b", "c"]])),
        ("member", zipped(one="a,b", two="a,b\nb,c")),
    ):
        path = write(content, "several")
        with pytest.raises(ex.ExplorerError, match=f"'one', 'two'. Set the option {option}") as ask:
            ex.load(path)
        assert sorted(one.options for one in ask.value.questions[0].answers) == [
            ((option, "one"),),
            ((option, "two"),),
        ]
        assert len(ex.load(path, **{option: "two"}).names) == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.graphml", FILES["t.graphml"][:400], r"as GraphML.*line \d"),
        ("t.gml", b"graph [\nnode [ id 1 ]\n?? ]", r"as GML.*\(3, "),
        ("t.net", b"*Vertices 2\n*Arcs\n1 3\n", "line 3: '3' is not a number from 1 to 2"),
        ("t.net", b"*Vertices 2\n*Arcs\n1 2 many\n", "weight 'many' on line 3"),
        ("t.net", b"*Vertices 999999999\n", "line 1"),
        ("t.mtx", b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 x 1\n", "Line 3"),
        ("t.mtx", b"%%MatrixMarket matrix array real general\n900000 900000\n1\n", "too large"),
        ("t.xlsx", workbook(s=[["from", "to", "n"], [], ["a", "b", -1]]), "line 3.*negative"),
        ("t.xlsx", workbook(s=[{"XFD": 1}, *[[]] * 9_000, [1]]), "XFD9002, past the limit"),
        ("t.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "not a readable workbook"),
        ("t.csv.gz", gzip.compress(CSV)[:-9], "cannot be unpacked"),
        ("t.zip", zipped(**{"README": "x"}), "no data file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_named_with_its_cause(write, name, content, message):
    with pytest.raises(ex.ExplorerError, match=f"{name}.*{message}"):
        ex.load(write(content, name))


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(data=data)])
def test_the_limit_holds_after_unpacking(write, monkeypatch, pack):
    monkeypatch.setattr(source, "MAX_BYTES", 10_000)
    with pytest.raises(ex.ExplorerError, match="once unpacked, is larger than the limit"):
        ex.load(write(pack(CSV * 1_000)))


@given(st.data())
@pytest.mark.parametrize("name", [*FILES, "t.zip", "t.gz"])
def test_a_damaged_file_is_read_or_refused(name, data):
    content = bytearray(
        FILES.get(name) or (zipped(a=CSV) if name == "t.zip" else gzip.compress(CSV))
    )
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content) - 1))
        content[at : at + data.draw(st.integers(0, 4))] = data.draw(
            st.sampled_from([b"", b"*", b"-1", b"\n", b'"', b"\xff"])
        )
    file = File(name, bytes(content))
    try:
        previewed(file)
        assert ex.load(file).names
    except ex.ExplorerError as error:
        assert name.removesuffix(".gz") in str(error) or name == "t.zip"


def test_the_attributes_of_a_graph_are_offered_as_its_weight():
    content = written(nx.write_graphml, nx.Graph([("a", "b", {"km": 3})]))
    assert previewed(File("g.graphml", content)).names == ["source", "target", "km"]
