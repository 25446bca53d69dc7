"""The reader proposes a recipe, asks once, and has options that reach any table."""

import shlex
from dataclasses import asdict
from itertools import permutations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.cli.main import main
from explorer.errors import Undecided
from explorer.exports.reproduce import command_for, python_for
from explorer.reading.file import File
from explorer.reading.loading import load_file
from explorer.reading.node_rows import read_kept, read_visits
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.proposal import Proposal
from tests.reading.test_formats import workbook, written
from tests.reading.test_questions import TOWNS, saved, stacked, sums, table
from tests.reading.test_reading import links
from tests.reference import seeds

COUNTRIES = ["France", "Spain", "Kenya", "Mali", "Peru", "Chile", "India", "Nepal"]


def text(content, name="t.csv"):
    return File(name, content.encode())


def refusal(data, **options):
    with pytest.raises(Undecided) as asked:
        ex.load(data, **options)
    return asked.value


def after_one_round(data, **options):
    """Load with the first answer to each question of the one refusal."""
    chosen = [one for own in refusal(data, **options).questions for one in own.answers[0].options]
    return ex.load(data, **asdict(ReadOptions.of(ReadOptions(**options).given() + chosen)))


def as_matrix(frame):
    return frame.pivot_table("flow", "origin", "dest", "sum", 0).rename_axis(None)


@st.composite
def published_tables(draw):
    """Flows, and a file of them with any of the trimmings that publishers add."""
    frame = table(draw(seeds), draw(st.sampled_from([TOWNS[:5], ["01", "02", "2A", "13", "75"]])))
    shown = frame
    if draw(st.booleans()):
        totals = frame.groupby("origin", as_index=False)["flow"].sum().assign(dest="Total")
        shown = pd.concat([frame, totals])
    if is_matrix := draw(st.booleans()):
        shown = as_matrix(shown)
    else:
        names = draw(st.sampled_from([("from", "to", "n"), ("Wohnort", "Arbeitsort", "Personen")]))
        shown = shown[["origin", "dest", "flow"]].set_axis(names, axis=1)
        shown = shown[list(draw(st.permutations(names)))] if names[0] == "from" else shown
    separator = draw(st.sampled_from(",;\t"))
    above = draw(st.sampled_from(["", "Table 4\n\n", "Table 4\nYear|2020\nUnit|persons\n\n"]))
    below = draw(st.sampled_from(["", "\nSource: a survey\n", "\nMade on:|01022021\nAll rights\n"]))
    body = shown.to_csv(sep=separator, index=is_matrix)
    return sums(frame), text((above + body + below).replace("|", separator))


@given(published_tables())
def test_a_proposed_recipe_is_right_and_reads_the_same_when_given(case):
    expected, file = case
    proposal = Proposal(file.name, ReadOptions())
    data = load_file(file, proposal, None, None)
    assert links(data) == expected
    recipe = proposal.recipe
    assert recipe.layout and recipe.first_row and recipe.header and recipe.source and recipe.ids
    again = Proposal(file.name, recipe)
    assert links(load_file(file, again, None, None)) == expected
    assert set(again.recipe.given()) - {("direction", "directed")} <= set(recipe.given())


def test_all_questions_come_in_one_short_message_with_the_columns(write, capsys):
    frame = stacked("year", [2019, 2020]).rename(columns={"flow": "cars"}).assign(vans=3)
    frame = frame.astype({"cars": object})
    frame.iloc[4, 2] = "X"
    rest = pd.DataFrame({"origin": TOWNS, "dest": "-8", "cars": 5, "year": 2020, "vans": 1})
    path = str(write(saved(pd.concat([frame, rest])).data))
    assert main(["info", path]) == 1
    message = capsys.readouterr().err
    for words in ("4 questions", "'cars', 'vans'", "'year'", "'-8'", "'X'", "2 dest: 'Birch'"):
        assert words in message
    assert len(message) < 1_200
    # Nothing speaks for a weight or a year, so the example leaves those open.
    example = message.partition("beside your own answer to 1 and 2: ")[2]
    assert shlex.split(example) == ["--exclude=-8", "--missing", "X"]
    assert main(["info", path, "--weight=cars", "--where=year=2020", *shlex.split(example)]) == 0


def test_questions_on_the_places_come_in_the_same_round():
    places = text("a,b,lat,lon\nAsh,Birch,1,1\nBirch,Ash,2,2\n", "p.csv")
    flows = text("from,to,cars,vans\nAsh,Birch,1,2\n")
    asked = refusal(flows, places=places).questions
    assert [question.answers[0].options[0][0] for question in asked] == ["weight", "key"]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("x,y\nq,r\nfrom,to\na,b\nc,d\n", {"first_row": 3, "last_row": 4}, {"ab": 1}),
        ('A "title\n;;;\nfrom,to\na,b\n', {"first_row": 3}, {"ab": 1}),
        ("from,to\na (1),b (2)\n", {"id_before": " ("}, {"ab": 1}),
        ("from,to\n01: a,b\n", {"id_after": ":"}, {"ab": 1}),
        ("from,to\nA.,b\na,b\n", {"alias": "A.=a"}, {"ab": 2}),
        ("from,to\na,b\nall of a,b\n", {"where": "from!~all"}, {"ab": 1}),
        ("from,to,kind\na,b,by bus\nb,a,by car\n", {"where": "kind~bus"}, {"ab": 1}),
        ("from,to,n\na,b,1\n,c,2\nb,a,3\n", {"fill_down": "from"}, {"ab": 1, "ac": 2, "ba": 3}),
        ("from,to,m,f\na,b,1,2\nb,a,3,4\n", {"weight": "m+f"}, {"ab": 3, "ba": 7}),
        (
            "from,to,out,back\na,b,1,2\n",
            {"weight": "out", "counterflow": "back"},
            {"ab": 1, "ba": 2},
        ),
        ('from,to\na,"b, c"\nb,c\n', {"split_at": ","}, {"ab": 1, "ac": 1, "bc": 1}),
        (",a,a,b\na,0,0,1\na,0,0,2\nb,3,4,0\n", {"sum_over": "1"}, {"ab": 3, "ba": 7}),
        ("from,to,n,note;\na,b,1,x;\nb,a,2,y;\n", {}, {"ab": 1, "ba": 2}),
        ("from,to,n,note\na,b,1,so, so\n", {"extra_cells": "ignore"}, {"ab": 1}),
        ('from,to\n"a,b\n', {"quoting": "no"}, {'"ab': 1}),
        (
            "from   to  n\na a    b   1\nb      c   2\n",
            {"separator": "fixed"},
            {"a ab": 1, "bc": 2},
        ),
        ("a,0,1\nb,2,0\n", {"layout": "matrix"}, {"ab": 1, "ba": 2}),
        (",A.,B.\na1,0,1\nb1,2,0\n", {"labels": "columns"}, {"A.B.": 1, "B.A.": 2}),
        ("b,a,\n1,0,a\n0,2,b\n", {"layout": "matrix"}, {"ab": 1, "ba": 2}),
        (
            "year,,a,b\n1,a,0,1\n1,b,2,0\n2,a,0,5\n2,b,6,0\n",
            {"where": "year=2"},
            {"ab": 5, "ba": 6},
        ),
        ("code,name,a,b\na,Ash,0,1\nb,Birch,2,0\n", {}, {"ab": 1, "ba": 2}),
        (",a,b\n,Ash,Birch\na,0,1\nb,2,0\n", {}, {"ab": 1, "ba": 2}),
        ("from,to\n1,1\n", {"ids": "two-kinds"}, {"left 1right 1": 1}),
    ],
)
def test_options_reach_any_layout(content, options, expected):
    found = links(ex.load(text(content), **options))
    assert {a + b: weight for (a, b), weight in found.items()} == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('a\t"b\t1\n12" c\ta\t2\n', {("a", '"b'): 1, ('12" c', "a"): 2}),
        ('"a ""x"""\tb\t1\n', {('a "x"', "b"): 1}),
        ("x,y\nchild,x\nparent,child\ny,parent\n", dict.fromkeys(
            [("x", "y"), ("child", "x"), ("parent", "child"), ("y", "parent")], 1
        )),
        ("s,t,count\ns,t,7\nt,s,2\n", {("s", "t"): 7, ("t", "s"): 2}),
        ("2A,13,5\n13,75,2\n75,69,1\n69,13,4\n", {
            ("2A", "13"): 5, ("13", "75"): 2, ("75", "69"): 1, ("69", "13"): 4
        }),
        ("from,to\n1,X1\n1,X2\n", {("1", "X1"): 1, ("1", "X2"): 1}),
        ("a,b,line,time\n1,2,3,4\n2,3,3,9\n", {("1", "2"): 1, ("2", "3"): 1}),
        ("from,to,distance_km\na,b,900\n", {("a", "b"): 1}),
        ("recipe,ingredient,grams\nsoup,leek,5\nsoup,salt,2\n", {
            ("soup", "leek"): 5, ("soup", "salt"): 2
        }),
        ("destzone,origzone,n\na,b,5\n", {("b", "a"): 5}),
    ],
)  # fmt: skip
def test_nothing_is_deleted_merged_or_reversed_by_a_guess(content, expected):
    assert links(ex.load(text(content))) == expected


def test_a_hub_that_equals_a_sum_by_chance_gets_no_example():
    ring = [(a, b, 1) for a, b in zip(TOWNS[:6], np.roll(TOWNS[:6], 1), strict=True)]
    rows = ring + [(town, "Paris", 2) for town in TOWNS[:6]]
    frame = pd.DataFrame(rows + [(b, a, n) for a, b, n in rows], columns=["from", "to", "trains"])
    (question,) = refusal(frame).questions
    assert "'Paris'" in question.cause and not question.has_evidence
    assert "Paris" in ex.load(frame, include="Paris").names


@pytest.mark.parametrize("are_first", [True, False])
def test_subtotals_are_found_by_their_sums_whatever_they_are_called(are_first):
    flows = as_matrix(table())
    rows = []
    for name, members in (("North", TOWNS[:4]), ("Middle", TOWNS[4:5]), ("South", TOWNS[5:])):
        block = [flows.loc[members].sum().to_frame(name).T, flows.loc[members]]
        rows += block if are_first else block[::-1]
    file = saved(pd.concat(rows), index=True)
    assert links(after_one_round(file)) == sums(table())


def test_only_placed_leaves_out_what_is_no_country():
    frame = table(ids=[*COUNTRIES, "Melanesia", "High income", "Benelux"])
    (question,) = refusal(frame).questions
    assert "also lacks 'Benelux', 'Melanesia'" in question.cause and not question.has_evidence
    data = ex.load(frame, only_placed=True)
    kept = frame[frame[["origin", "dest"]].isin(COUNTRIES).all(axis=1)]
    assert links(data) == sums(kept) and data.unplaced == []
    with pytest.raises(ex.ExplorerError, match="no places"):
        ex.load(table(), only_placed=True)


def test_cantons_are_no_countries_and_trade_codes_are():
    cantons = table(ids=["AG", "BE", "BS", "FR", "GE", "LU", "SO", "ZH", "UR", "VD", "TI"])
    assert ex.load(cantons.assign(flow=cantons["flow"] * (1 + 9 * (cantons["dest"] == "ZH")))).names
    data = ex.load(table(ids=["251", "699", "842", "757", "004"]))
    assert {"France", "India", "Switzerland"} < set(data.names) and data.unplaced == []


def test_a_value_named_like_a_total_must_hold_its_parts():
    frame = stacked("vote", ["J", "T"])
    assert links(ex.load(saved(frame), sum_over="vote")) == sums(frame)


@pytest.mark.parametrize(
    "respell",
    [
        lambda frame: frame.assign(origin="7: " + frame["origin"]),
        lambda frame: frame.assign(dest=frame["dest"] + " (town)"),
        lambda frame: frame.assign(dest=frame["dest"].str.upper()),
        lambda frame: frame.assign(origin=frame["origin"].mask(frame["origin"].duplicated(), "")),
    ],
)
def test_sides_that_do_not_meet_are_asked_about(respell):
    assert links(after_one_round(saved(respell(table())))) == sums(table())


def test_lists_of_destinations_are_asked_about():
    mails = table().groupby("origin", as_index=False)["dest"].agg("; ".join)
    assert links(after_one_round(saved(mails))) == dict.fromkeys(permutations(TOWNS, 2), 1)


def test_the_smallest_table_with_a_total_is_asked_about():
    rows = "from,to,sex,flow\na,b,M,2\na,b,F,3\na,b,Total,5\nb,a,M,1\nb,a,Total,1\n"
    assert links(after_one_round(text(rows))) == {("a", "b"): 5, ("b", "a"): 1}


def test_a_node_is_left_out_by_the_name_that_its_place_gives_it():
    data = ex.load(table(ids=["FRA", "ESP", "KEN", "MLI"]), exclude=["Spain", "KEN"])
    assert data.names == ("France", "Mali")


def test_long_lists_are_asked_about_too_and_origins_off_the_map_are_no_totals():
    needs = pd.DataFrame({"from": [f"p{at}" for at in range(6_000)]})
    needs["to"] = [f"p{at // 2};p{at // 3 + 1}" for at in range(6_000)]
    assert refusal(needs).questions[0].answers[0].options == (("split_at", ";"),)
    abroad = pd.DataFrame(product(TOWNS[:6], COUNTRIES), columns=["from", "to"])
    assert len(ex.load(abroad.assign(n=np.random.default_rng(0).integers(50, 99, 48))).names) == 14


def test_a_country_under_two_names_and_a_misspelled_label():
    frame = table(ids=[*COUNTRIES, "Czechia"])
    data = after_one_round(frame.replace({"origin": {"Czechia": "Czech Rep."}}))
    assert links(data) == sums(frame.replace("Czechia", "Czech Rep."))
    matrix = as_matrix(table()).rename(columns={"Elm": "Elm 2)"})
    assert links(after_one_round(saved(matrix, index=True))) == sums(table())


def test_headings_above_a_matrix_say_or_ask_its_direction():
    body = as_matrix(table()).T.to_csv()
    assert links(ex.load(text(f"Destination,Origin\n{body}"))) == sums(table())
    assert links(after_one_round(text(f"Lugar en 2010,Lugar en 2005\n{body}"))) == sums(table())


def test_headers_of_three_rows_and_a_row_of_units():
    rows = [
        ["Route", None, "Seats", None, "Passengers"],
        ["From", "To"],
        ["Code", "Code", 2022, 2023, 2022, 2023],
        [None, None, "seats", "seats", "people", "people"],
        *([a, b, 9, 9, 5, 7] for a, b in permutations("abc", 2)),
    ]
    data = ex.load(File("t.xlsx", workbook(s=rows)), source=1, target=2, weight=6)
    assert links(data) == dict.fromkeys(permutations("abc", 2), 7)


def test_a_graph_file_is_read_like_a_table():
    graph = nx.MultiDiGraph()
    graph.add_nodes_from([("a", {"lat": 46.0, "lon": 14.0}), ("b", {"lat": 47.0, "lon": 15.0})])
    for year, trips in ((2019, 5), (2020, 7)):
        graph.add_edge("a", "b", year=year, trips=trips, km=3.5)
    for writer in (nx.write_graphml, nx.write_gexf, nx.write_gml):
        file = File("g.xml", written(writer, graph))
        data = after_one_round(file)
        assert links(data) == {("a", "b"): 7}
        assert data.places.nodes[1].shape.coords[0] == (15, 47)
        assert links(ex.load(file, sum_over="year")) == {("a", "b"): 12}


def test_tntp_networks_trips_and_nodes():
    trips = text(
        "<NUMBER OF ZONES> 2\n<END OF METADATA>\n~ made up\nOrigin \t1\n 1 : 9.0; 2 :\t1.250;\n"
        "Origin 2\n1:3e+001;\n", "t.txt",
    )  # fmt: skip
    nodes = text("Node\tX\tY\t;\n1\t-96.7\t43.6\t;\n2 \t \t-96.8\t43.5\t;\n", "n.tntp")
    data = ex.load(trips, nodes)
    assert links(data) == {("1", "2"): 1.25, ("2", "1"): 30} and data.unplaced == []
    roads = text(
        "<NUMBER OF LINKS> 2\n<END OF METADATA>\n\n~\tinit_node\tterm_node\tcapacity\tlength\t;\n"
        "\t1\t2\t900\t6\t;\n2 3 800 4;\n", "r.tntp",
    )  # fmt: skip
    assert links(ex.load(roads)) == {("1", "2"): 1, ("2", "3"): 1}
    assert links(ex.load(roads, weight="length")) == {("1", "2"): 6, ("2", "3"): 4}
    with pytest.raises(ex.ExplorerError, match="line 3: this is no list"):
        ex.load(text("Origin 1\n2 : 1;\n3 4\n", "t.tntp"))


def test_side_files_take_the_same_options():
    flows = text("from,to\na,b\n")
    places = text("Towns\n\nkey;year;E;N\n1 a;1;9;9\n1 a;2;3;4\n2 b;2;5;6\n", "p.csv")
    sides = ["places.where=year=2", "places.id-after= ", "distances.weight=car"]
    distances = text("from,to,car,foot\na,b,4,9\n", "d.csv")
    (question,) = refusal(flows, distances=distances).questions
    assert question.answers[0].options == (("side_option", sides[2]),)
    data = ex.load(flows, places, distances, coordinates="E+N", side_option=sides)
    assert [place.shape.coords[0] for place in data.places.nodes] == [(3, 4), (5, 6)]
    assert data.place_distances().max() == 4
    groups = File("g.xlsx", workbook(old=[["a", 1], ["b", 1]], new=[["Zones"], ["a", 1], ["b", 2]]))
    assert ex.load_groups(data, groups, sheet="new").to_dict() == {"a": "1", "b": "2"}
    pins = text("who,when,under\na,1,b\nb,2,a\n")
    options = ReadOptions(side_option=["keep.source=1", "keep.target=under", "keep.where=when=1"])
    assert read_kept(pins, ["a", "b"], options) == [("a", "b")]
    with pytest.raises(ex.ExplorerError, match=r"takes FILE\.OPTION=VALUE"):
        ex.load(flows, side_option="place.sheet=1")


def test_visits_of_an_analytics_export_find_their_addresses():
    visits = text("# Pages\n# 2024\nPage path,Views,Active users\n/,146,48\n/a/,248,82\n/x,1,1\n")
    nodes = ["https://site.example/", "https://site.example/a/"]
    assert read_visits(visits, nodes) == [(nodes[0], 146), (nodes[1], 248), ("/x", 1)]
    with pytest.raises(Undecided, match="Which column holds the visits"):
        read_visits(text("path,reads,likes\n/,1,2\n"))


def test_files_of_other_kinds_and_guessed_accents_are_named():
    with pytest.raises(ex.ExplorerError, match="holds places"):
        ex.load(text("name,district,lat,lon\nAsh,N,1,2\nElm,N,3,4\n"))
    data = ex.load(File("t.csv", "from,to\nKöln,Münster\n".encode("cp1252")))
    assert "as in 'Köln', 'Münster' (option: encoding)" in " ".join(data.notes)


def test_the_new_options_come_back_in_the_code_that_reproduces_a_run(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(b"Title\n" + saved(table(ids=[*COUNTRIES, "Benelux"])).data)
    data = ex.load("data.csv", first_row=2, only_placed=True)
    run = ex.evolve(data, generations=1)
    exec(python_for(run), names := {})
    assert main(shlex.split(command_for(run))[1:]) == 0
    assert names["data"].checksum == ex.reopen("results").dataset.checksum == data.checksum
    assert len(data.names) == len(COUNTRIES)
