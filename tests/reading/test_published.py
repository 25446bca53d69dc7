"""Files as their publishers wrote them: read right, or asked about with advice that works."""

import json
import shlex
from dataclasses import asdict
from itertools import product

import pandas as pd
import pytest

import explorer as ex
from explorer.cli.main import main
from explorer.cli.parser import build_parser
from explorer.declaring import declared
from explorer.errors import Undecided
from explorer.reading.file import File
from explorer.reading.options import ReadOptions, as_arguments
from explorer.reading.places.atlas import us_states
from tests.reading.test_reading import links

COUNTS = {"nodes", "links", "total_weight", "labels", "directed", "unmatched"}


@pytest.fixture
def published(data_dir, monkeypatch):
    folder = data_dir.parent / "inputs" / "published"
    if not folder.is_dir():
        pytest.skip("there is no folder of inputs beside the papers' data")
    monkeypatch.chdir(folder)
    return folder


def answered(path, **options):
    """Load, and take the first answer to each question."""
    given = ReadOptions(**options).given()
    for _ in range(8):
        try:
            return ex.load(path, **asdict(ReadOptions.of(given)))
        except Undecided as undecided:
            given += [one for own in undecided.questions for one in own.answers[0].options]
    raise AssertionError(f"The questions do not end: {given}")


def counts(dataset):
    return len(dataset.names), dataset.flows.weights.nnz, dataset.flows.weights.sum()


def info_of(words, capsys):
    status, (out, message) = main(["info", *words]), capsys.readouterr()
    return None if status else json.loads(out), message


def is_as_in(case, info):
    info = info | {"unmatched": info.get("unmatched", {}).get("nodes")}
    info["total_weight"] = round(info["total_weight"], 9)
    return all(info[key] == case[key] for key in case.keys() & COUNTS)


def after_one_round(words):
    """The command with each combination of the answers to its one refusal."""
    options = vars(build_parser().parse_args(["info", *words]))
    given = {name: options[name] for name in declared(ReadOptions) if options[name] is not None}
    with pytest.raises(Undecided) as refusal:
        ex.load(words[0], **given)
    for answers in product(*(question.answers for question in refusal.value.questions)):
        yield words + [x for own in answers for one in own.options for x in as_arguments(*one)]


@pytest.mark.parametrize("cases", ["published/cases", "guesses/cases", "guesses/crawls"])
def test_every_case_holds_after_one_message_at_most(published, cases, capsys, monkeypatch):
    listed = published.parent / f"{cases}.json"
    monkeypatch.chdir(listed.parent)
    faults = []
    for case in json.loads(listed.read_text(encoding="utf-8")):
        words = [case["file"], *case.get("options", [])]
        info, message = info_of(words, capsys)
        said = message + " ".join(info["notes"] if info else [])
        if info is None and case.get("or_refuse"):
            tried = (info_of(more, capsys)[0] for more in after_one_round(words))
            is_right = any(own and is_as_in(case, own) for own in tried)
            if example := shlex.split(message.partition("For example: ")[2]):
                is_right = is_as_in(case, info_of(words + example, capsys)[0])
        else:
            is_right = info is None if case.get("refuse") else info and is_as_in(case, info)
        if not is_right or not all(word in said for word in case.get("mentions", [])):
            faults.append((words, info, message))
    assert not faults, "\n".join(map(str, faults))


def test_the_census_table_of_2024_has_the_movers_from_dc(data_dir):
    """As an origin, the District of Columbia is written with a space at its end."""
    path = data_dir / "State_to_State_Migration_Table_2024_T13.xlsx"
    rows = pd.read_excel(path, names=["to", "from", "n", "moe"], engine="openpyxl")
    rows = rows.assign(**{end: rows[end].str.strip() for end in ("from", "to")})
    states = [state.name for state in us_states()]
    rows = rows[rows[["from", "to"]].isin(states).all(axis=1) & ~rows["n"].isin(["N", "X"])]
    expected = {(a, b): n for b, a, n, _ in rows.itertuples(index=False) if n}
    for data in (ex.load(path), ex.load("us-migration-2024")):
        assert links(data) == expected
        assert counts(data) == (51, 2_055, 7_129_487) and data.flows.unknown.nnz == 255


@pytest.mark.parametrize(
    ("name", "options", "tidy"),
    [
        ("jtw2009_2013.csv", {}, "us-county-commuting"),
        ("countyoutflow1718.csv.gz", {"weight": "n2"}, "us-county-migration"),
    ],
)
def test_the_first_answers_lead_to_the_tidy_county_tables(data_dir, name, options, tidy):
    assert links(answered(data_dir / name, **options)) == links(
        ex.load(data_dir / f"{tidy}.csv.gz")
    )


def test_bike_trips_need_no_option(data_dir):
    path = data_dir / "JC-202102-citibike-tripdata.csv.gz"
    for data in (ex.load(path), ex.load(pd.read_csv(path))):
        assert counts(data) == (56, 1_106, 4_179) and data.unplaced == []
        place = data.places.nodes[data.flows.ids.index("JC008")]
        assert data.names[data.flows.ids.index("JC008")] == "Newport Pkwy"
        assert place.shape.coords[0] == pytest.approx((-74.0321, 40.7287), abs=1e-4)


def test_a_country_lies_on_its_main_land(published):
    data = ex.load("europe.csv")
    table = pd.DataFrame(data.place_distances(), data.flows.ids, data.flows.ids)
    assert table.loc["FR", ["DE", "PT"]].round().tolist() == [762, 1_144]


def test_outlines_go_to_counties_of_any_year_and_not_to_cities(published):
    assert ex.load("texas-cities.csv").places is None
    assert ex.load("renamed.csv").unplaced == []
    connecticut = ex.load("ct-regions.csv")
    assert connecticut.unplaced == [f"091{at}0" for at in range(1, 10)]
    assert "2017" in " ".join(connecticut.notes)
    assert ex.infer_regions(connecticut, spatial=True).section(2).nunique() == 2


def test_layers_are_a_question_and_a_shapefile_needs_no_cpg(published):
    flows = pd.DataFrame({"from": [1, 2], "to": [2, 3]})
    with pytest.raises(Undecided, match=r"'depots', 'zones'.*option layer"):
        ex.load(flows, places="two-layers.gpkg")
    assert ex.load(flows, places="two-layers.gpkg", layer="zones").places.has_outlines
    for options in ({}, {"encoding": "utf-8"}):
        assert "Zürich" in ex.load(flows, places="utf8-no-cpg.zip", **options).names


def test_the_summary_rows_of_one_states_irs_table_are_found(data_dir):
    """Most destinations are then no origins."""
    rows = pd.read_csv(data_dir / "countyoutflow1718.csv.gz").query("y1_statefips == 10")
    data, counties = answered(rows, weight="n2"), rows.query("y2_statefips < 57")
    assert data.flows.weights.sum() + data.flows.loops.sum() == counties["n2"].sum()
    assert data.unplaced == []


def test_a_block_of_rows_that_was_pasted_twice_is_asked_about():
    rows = pd.DataFrame({"from": range(30), "to": range(1, 31), "flow": range(5, 35)})
    twice = pd.concat([rows[:25], rows])
    with pytest.raises(Undecided, match="copies of an earlier row"):
        ex.load(twice)
    assert ex.load(twice, copies="once").flows.weights.sum() == rows["flow"].sum()
    assert ex.load(twice, copies="add").flows.weights.sum() == twice["flow"].sum()


def test_a_table_of_states_with_a_diagonal_is_not_the_census_table_of_movers():
    states = [state.name for state in us_states()]
    lines = [["", *(cell for state in states for cell in (state, ""))]]
    lines += [["", *["Estimate", "MOE"] * 51], *([state, *["70", "9"] * 51] for state in states)]
    file = File("born.csv", "\n".join(map(",".join, lines)).encode())
    with pytest.raises(Undecided):
        ex.load(file)
