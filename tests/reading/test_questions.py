"""What must not be guessed: each kind is asked about, and its answers give the right flows."""

import shlex
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.cli.main import main
from explorer.errors import Undecided
from explorer.exports.reproduce import command_for, python_for
from explorer.reading.file import File
from tests.reading.test_formats import workbook, written
from tests.reading.test_published import answered
from tests.reading.test_reading import links
from tests.reference import seeds

TOWNS = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak", "Pine", "Rowan", "Yew"]


def table(seed=0, ids=TOWNS):
    flows = pd.DataFrame(permutations(ids, 2), columns=["origin", "dest"])
    return flows.assign(flow=np.random.default_rng(seed).integers(1, 99, len(flows)))


def sums(frame):
    return frame.groupby(["origin", "dest"])["flow"].sum().to_dict()


def saved(frame, **options):
    return File("t.csv", frame.to_csv(**{"index": False} | options).encode())


def stacked(column, values):
    return pd.concat([table(seed).assign(**{column: value}) for seed, value in enumerate(values)])


@pytest.mark.parametrize(
    "as_input", [saved, pd.DataFrame, lambda f: pl.DataFrame(f.to_dict("list"))]
)
@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("year", [2019, 2020]),
        ("wave", [2019, 2020, 2021]),
        ("mode", ["bus", "car"]),
        ("sex", [1, 2]),
    ],
)
def test_rows_that_a_column_tells_apart(as_input, column, values):
    frame = stacked(column, values)
    frame["moe"] = np.arange(len(frame)) % 17
    with pytest.raises(Undecided, match=f"differ in '{column}' [^&]*where.*sum_over") as asked:
        ex.load(as_input(frame))
    assert "moe" not in asked.value.questions[0].cause
    assert links(ex.load(as_input(frame), sum_over=column)) == sums(frame)
    assert links(answered(as_input(frame))) == sums(frame[frame[column] == values[-1]])


@pytest.mark.parametrize("total", ["Total", "T", "Both sexes", "0"])
def test_a_total_beside_its_parts_counts_once(total):
    parts = stacked("sex", ["1", "2"])
    whole = parts.groupby(["origin", "dest"], as_index=False)["flow"].sum().assign(sex=total)
    file = saved(pd.concat([parts, whole]))
    assert links(answered(file)) == sums(parts)
    assert total == "0" or links(ex.load(file, sum_over="sex")) == sums(parts)


def test_records_add_up_unasked_but_a_duration_is_no_weight():
    rows = stacked("mode", ["bus", "car", "foot"])
    rows["time"] = pd.date_range("2020-01-01", periods=len(rows), freq="7min")
    assert links(ex.load(saved(rows.drop(columns="mode")))) == sums(rows)
    trips = rows.drop(columns="mode").rename(columns={"flow": "duration"})
    assert set(links(ex.load(saved(trips))).values()) == {3}


@pytest.mark.parametrize("name", ["World", "Total", "All places", "99"])
@pytest.mark.parametrize("sides", [["dest"], ["origin"], ["dest", "origin"]])
def test_a_node_that_sums_the_others(name, sides):
    frame = table()
    for side in sides:
        other = "origin" if side == "dest" else "dest"
        totals = frame.groupby(other, as_index=False)["flow"].sum().assign(**{side: name})
        frame = pd.concat([frame, totals])
    assert links(answered(saved(frame))) == sums(table())
    assert name in ex.load(saved(frame), include=name).names


@pytest.mark.parametrize("code", ["-8", "999999", "No fixed place"])
def test_a_code_that_is_only_a_destination(code):
    frame = pd.concat([table(), pd.DataFrame({"origin": TOWNS, "dest": code, "flow": 7})])
    with pytest.raises(Undecided, match=f"'{code}'.*exclude.*include"):
        ex.load(saved(frame))
    data = answered(saved(frame))
    assert links(data) == sums(table())
    assert f"Rows left out by exclude '{code}': 11, with a flow of 77." in data.notes


def test_groups_among_countries_are_asked_about():
    frame = table(ids=["France", "Spain", "Kenya", "Mali", "South Africa", "Europe", "Africa"])
    assert set(answered(saved(frame)).flows.ids) == {
        "France",
        "Spain",
        "Kenya",
        "Mali",
        "South Africa",
    }


@given(seeds, st.integers(2, 14), st.sampled_from([0.1, 0.5, 1]), st.booleans())
def test_plain_flows_raise_no_question(seed, count, density, has_loops):
    rng = np.random.default_rng(seed)
    flows = rng.lognormal(3, 2, (count, count)).round() * (rng.random((count, count)) < density)
    flows[0, 1] = flows[1, 0] = 5
    flows[np.diag_indices(count)] *= has_loops
    names = np.array([f"p{at}" for at in range(count)])
    origin, dest = flows.nonzero()
    frame = pd.DataFrame(
        {"origin": names[origin], "dest": names[dest], "flow": flows[origin, dest]}
    )
    assert links(ex.load(saved(frame))) == sums(frame[origin != dest])


@pytest.mark.parametrize(
    ("test", "query"),
    [
        ("year=2019", "year == 2019"),
        ("year = 2019.0, 2021", "year != 2020"),
        ("year!=2019,2020", "year == 2021"),
        ("flow>50", "flow > 50"),
        ("flow<=50", "flow <= 50"),
        ("1=Ash,Oak", "origin in ['Ash', 'Oak']"),
    ],
)
def test_where_keeps_the_rows_that_pandas_keeps(test, query):
    frame = stacked("year", [2019, 2020, 2021])
    kept, data = frame.query(query), ex.load(saved(frame), where=test, sum_over="year")
    assert links(data) == sums(kept)
    lost = frame["flow"].sum() - kept["flow"].sum()
    assert f"{len(frame) - len(kept)}, with a flow of {lost:,}." in " ".join(data.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "__import__('os')"}, "takes COLUMN=A,B"),
        ({"where": "flow<len('a')"}, "needs a number"),
        ({"where": "yaer=2019"}, "no column 'yaer'"),
        ({"where": "origin=Asch"}, "no row has 'Asch' in 'origin', which holds 'Ash'"),
        ({"where": "flow>1000"}, "no row passes"),
        ({"exclude": "Asch"}, "no node 'Asch'"),
        ({"sum_over": "year"}, "no column 'year'"),
        ({"name": "title"}, "column 'title'"),
    ],
)
def test_a_slip_in_an_option_is_refused(options, message):
    with pytest.raises(ex.ExplorerError, match=message):
        ex.load(saved(table()), **options)


def test_options_come_back_in_the_code_that_reproduces_a_run(write, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(saved(stacked("year", [2019, 2020]).replace({"flow": {5: -1}})).data)
    data = ex.load("data.csv", sum_over="year", exclude=["Ash", "Oak"], missing=-1)
    run = ex.evolve(data, generations=1)
    exec(python_for(run), names := {})
    assert main(shlex.split(command_for(run))[1:]) == 0
    assert names["data"].checksum == ex.reopen("results").dataset.checksum == data.checksum
    assert len(data.names) == 9 and "Trees span" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("from,to\n01001,2003\n02003,1005\n", {}, {("01001", "02003"), ("02003", "01005")}),
        ("from,to\n1,2.0\n2,30.0\n", {}, {("1", "2"), ("2", "30")}),
        ("from,to\n1.0,1.5\n1.5,2.0\n", {}, {("1.0", "1.5"), ("1.5", "2.0")}),
        ("from,to\n01,2\n1,2\n", {"ids": "text"}, {("01", "2"), ("1", "2")}),
        ("from,to\n01,20\n1,30\n", {"ids": "numbers"}, {("01", "20"), ("01", "30")}),
        (
            "from,to\nNew York,X7\n7,New.York\n",
            {"ids": "loose"},
            {("New York", "7"), ("7", "New York")},
        ),
        ("a,b,c,d\n1,11,011,001\n", {"source": "a+b", "target": "c+d"}, {("001011", "011001")}),
        ("a,b,c,d\nX,IL,X,MA\n", {"source": "a+b", "target": "3+4"}, {("X, IL", "X, MA")}),
        (
            "from,to\n1,2\n2,3\n3,4\n4,5\n5,6\n6,NA\n",
            {},
            {(f"{n}", f"{n + 1}") for n in range(1, 6)},
        ),
    ],
)
def test_spellings_of_ids(write, content, options, expected):
    assert set(links(ex.load(write(content), **options))) == expected


def test_a_header_of_two_rows_and_ids_in_two_columns(write):
    rows = [
        ["Table 1. Commuting"],
        ["Residence", None, None, "Place of Work", None, None, "Commuting Flow"],
        [*["State FIPS Code", "County FIPS Code", "County Name"] * 2, "Workers", "Margin of Error"],
        ["01", "001", "Autauga", "001", "003", "Baldwin", 20, 5],
        ["01", "003", "Baldwin", "013", "001", "Appling", 7, 6],
        ["01", "003", "Baldwin", "301", None, None, 2, 3],
        ["13", "001", "Appling", "001", "001", "Autauga", 4, 2],
        ["13", "001", "Appling", "001", "003", "Baldwin", 1, 2],
        [],
        ["Source: a survey."],
    ]
    path = write(workbook(s=rows), "t.xlsx")
    expected = {("01001", "01003"): 20, ("01003", "13001"): 7, ("13001", "01001"): 4}
    for data in (answered(path), ex.load(path, source="1+2", target="4+5", weight="Workers")):
        assert links(data) == expected | {("13001", "01003"): 1}


def test_ends_that_share_no_id():
    frame = table().assign(dest_name=table()["dest"], dest=table()["dest"].map(TOWNS.index))
    with pytest.raises(Undecided, match="share few ids or none"):
        ex.load(saved(frame))
    assert links(answered(saved(frame))) == sums(table())
    clubs = saved(nx.to_pandas_edgelist(nx.davis_southern_women_graph()), header=False)
    assert len(ex.load(clubs).names) == 32


@given(seeds)
def test_an_undirected_network_is_one_data_set_however_it_is_listed(seed):
    rng, once = np.random.default_rng(seed), table().query("origin < dest")
    turned = once.rename(columns={"origin": "dest", "dest": "origin"})
    is_turned = rng.random(len(once)) < 0.5
    graph = nx.from_pandas_edgelist(once, "origin", "dest", "flow")
    as_edges = {"origin": "source", "dest": "target"}  # origin and dest would say a direction
    listings = [
        ex.load(saved(once.rename(columns=as_edges))),
        ex.load(pd.concat([once[~is_turned], turned[is_turned]]).rename(columns=as_edges)),
        ex.load(pd.concat([once, turned[is_turned]]), direction="undirected"),
        ex.load(nx.to_pandas_adjacency(graph, weight="flow").where(np.tri(11, dtype=bool), 0)),
        ex.load(graph),
    ]
    assert {(d.checksum, d.flows.weights.sum(), d.flows.directed) for d in listings} == {
        (listings[0].checksum, once["flow"].sum(), False)
    }


def test_frames_and_arrays_of_other_shapes():
    frame = table().query("origin != 'Ash'")
    counts = frame.groupby(["origin", "dest"])["flow"].sum()
    crosstab = pd.crosstab(
        frame["origin"], frame["dest"], frame["flow"], aggfunc="sum", margins=True
    )
    parquet = File("t.parquet", written(lambda f, to: f.to_parquet(to), frame))
    lazy = pl.DataFrame(frame.to_dict("list")).lazy()
    for data in (
        counts,
        crosstab,
        counts.unstack().rename_axis(index=None, columns=None),
        parquet,
        lazy,
    ):
        assert links(ex.load(data)) == sums(frame)
    masked = ex.load(np.ma.masked_equal([[0, 9, 2], [3, 0, 1], [1, 1, 0]], 9))
    assert (masked.flows.weights.sum(), masked.flows.unknown.nnz) == (8, 1)


def test_unlabelled_totals_of_a_matrix():
    matrix = table().pivot_table("flow", "origin", "dest", "sum", 0, True, margins_name="")
    assert links(ex.load(saved(matrix.rename_axis(None), index=True))) == sums(table())


GRAPH = nx.DiGraph(
    [
        ("a", "b", {"weight": 2e-05}),
        ("b", "a", {"weight": np.float64(3)}),
        ("c", "a", {"weight": 1}),
    ]
)


@pytest.mark.parametrize(
    "writer",
    [nx.write_edgelist, nx.write_multiline_adjlist, nx.write_weighted_edgelist, nx.write_adjlist],
)
def test_the_lists_that_networkx_writes(writer):
    weights = {
        (a, b): 1 if writer is nx.write_adjlist else w for a, b, w in GRAPH.edges(data="weight")
    }
    assert links(ex.load(File("graph.txt", written(writer, GRAPH)))) == weights


def test_lists_of_neighbours_without_a_sign_are_asked_about(write):
    assert set(links(answered(write("0 1 2\n1 2\n2 3 0\n3\n")))) == {
        ("0", "1"), ("0", "2"), ("1", "2"), ("2", "3"), ("2", "0"),
    }  # fmt: skip


@pytest.mark.parametrize(
    "content",
    [
        '<graphml><graph id="1"><edge source="a" target="b"/></graph>'
        '<graph id="2"><edge source="c" target="d"/></graph></graphml>',
        "*Network 1\n*Vertices 2\n*Edges\n1 2\n*Partition p\n*Vertices 2\n1\n1\n"
        '*Network 2\n*Vertices 2\n1 "c"\n2 "d"\n*Edges\n1 2',
        'graph [ node [ id 0 ] ]\ngraph [ node [ id 0 label "c" ] node [ id 1 label "d" ] '
        "edge [ source 0 target 1 ] ]",
    ],
)
def test_several_graphs_are_a_question(write, content):
    with pytest.raises(Undecided, match="option graph"):
        ex.load(write(content))
    assert links(ex.load(write(content), graph=2)) == {("c", "d"): 1}


def test_a_graph_file_keeps_all_its_edges_and_their_order(write):
    path = write(
        '<gexf><graph><edges><edge source="b" target="a" weight="2" kind="road"/></edges>'
        '<edges><edge source="b" target="c" kind="rail"/></edges></graph></gexf>'
    )
    assert links(ex.load(path, direction="directed")) == {("b", "a"): 2, ("b", "c"): 1}
    assert links(ex.load(path, where="kind=rail")) == {("b", "c"): 1}
    assert ex.load(path, exclude="c").flows.ids == ("a", "b")


def test_the_catalogue_can_leave_a_node_out():
    whole, rest = (ex.load("us-state-flights", exclude=ids) for ids in ([], ["AK", "HI"]))
    assert links(rest) == {
        pair: w for pair, w in links(whole).items() if not {"AK", "HI"} & {*pair}
    }
    assert len(rest.places.nodes) == len(whole.names) - 2


ROWS = list(table().itertuples(index=False))


def lines(header, row, separator=","):
    rows = (separator.join(map(str, row(at, *link))) for at, link in enumerate(ROWS))
    return File("t.txt", "\n".join([header, *rows]).encode())


@pytest.mark.parametrize(
    "file",
    [
        lines("Arbeitsort;Wohnort;Pendler", lambda _, a, b, n: (b, a, n), ";"),
        lines("receiver,sender,AM peak hour", lambda _, a, b, n: (b, a, n)),
        lines("OBJECTID,from,to,passengers_year", lambda at, *link: (at + 1, *link)),
        lines("X,V1,V2,V3", lambda at, *link: (at + 1, *link)),
        lines(",0,1,2", lambda *row: row),
        lines('"from" "to" "n"', lambda at, *link: (at + 1, *link), " "),
        lines("a,b,n", lambda _, a, b, n: (f"{a}: town of origin", f"{b}: town of destination", n)),
        lines(
            "unit,partner,geo\\TIME_PERIOD\t2020 ",
            lambda _, a, b, n: (f"NR,{a},{b}", f"{n} p"),
            "\t",
        ),
        saved(
            table().pivot_table("flow", "dest", "origin", "sum", 0).rename_axis("To / From"),
            index=True,
        ),
        saved(table().pivot_table("flow", "dest", "origin", "sum", 0), index=True),
        File(
            "t.xlsx", written(lambda s, to: s.to_excel(to), table().set_index(["origin", "dest"]))
        ),
        table().pivot_table(index="dest", columns="origin"),
        table().set_axis(range(3), axis=1),
    ],
)
def test_one_table_under_other_headers(file):
    assert links(answered(file)) == sums(table())


@pytest.mark.parametrize(
    "file",
    [
        lines("", lambda at, a, b, _: (28_800 + 20 * at, TOWNS.index(a), TOWNS.index(b)), " "),
        lines("No.,from,to", lambda at, a, b, _: (at + 1, TOWNS.index(a), TOWNS.index(b))),
        lines(
            "start,end,start zone,end zone,bike,metres",
            lambda at, a, b, n: ("8:00", "8:20", TOWNS.index(a), TOWNS.index(b), 900 + at % 7, n),
        ),
    ],
)
def test_times_and_row_numbers_are_neither_ends_nor_weights(file):
    assert links(answered(file)) == dict.fromkeys(permutations(map(str, range(11)), 2), 1)


def test_a_firm_called_total_and_a_link_like_the_header_are_kept(write):
    firms = write("Total,BP,50\nBP,Shell,10\nShell,Eni,12\nEni,Total,20\nTotal,Shell,7\n")
    assert ex.load(firms).flows.weights.sum() == 99
    assert len(links(ex.load(pd.DataFrame([(0, 1), (1, 2), (2, 3)])))) == 3
    assert len(links(ex.load(write("start,end,2\nstart,a,5\na,end,1\n")))) == 3


@pytest.mark.parametrize(
    ("content", "kind"),
    [('{"nodes": [], "links": []}', "JSON"), ("digraph G {\na -> b\n}", "DOT"), ("<html>", "HTML")],
)
def test_another_format_is_named(write, content, kind):
    with pytest.raises(ex.ExplorerError, match=f"{kind}, which cannot be read"):
        ex.load(write(content))
