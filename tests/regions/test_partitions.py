"""Names, partitions from outside, and regions over time."""

import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.errors import Undecided
from explorer.plots.maps.basemap import basemap_for
from explorer.plots.maps.colouring import colours_beside, partition_colours
from explorer.regions.partitions.matching import successors
from explorer.regions.partitions.naming import still_fits
from explorer.regions.partitions.partition import parts_of
from explorer.regions.periods.tracking import fit_periods, history_of
from tests.reference import adjusted_rand_index
from tests.regions.test_rule import links, squares, totals_by_pandas, town_flows

TOWNS = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"]
RING = links(*((f"0{at}", f"0{at % 6 + 1}", at) for at in range(1, 7)))
SIDES = {f"0{at}": "West" if at < 4 else "East" for at in range(1, 7)}


def write_provinces(data_dir, folder):
    """Belgium's provinces follow from the first digits of the communes' codes."""
    by_digits = {
        "1": "Antwerp", "21": "Brussels", "25": "Walloon Brabant", "2": "Flemish Brabant",
        "3": "West Flanders", "4": "East Flanders", "5": "Hainaut", "6": "Liège", "7": "Limburg",
        "8": "Luxembourg", "9": "Namur",
    }  # fmt: skip
    codes = pd.read_csv(data_dir / "belgium-commuting.csv.gz", dtype=str)["origin"].unique()
    provinces = [by_digits.get(code[:2]) or by_digits[code[0]] for code in codes]
    path = folder / "provinces.csv"
    pd.DataFrame({"commune": codes, "province": provinces}).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def hierarchy():
    places = squares().assign(
        name=lambda table: "Town " + table["id"].map(lambda n: chr(0x3B1 + n))
    )
    places["half"] = np.where(places["id"] < 21, "west", "east")
    return ex.infer_regions(ex.load(town_flows(0), places), effort=0.1)


@pytest.mark.parametrize(
    ("columns", "names"),
    [
        ({"Communes": TOWNS}, TOWNS),
        ({"STATE_NAME": ["Ohio"] * 6, "area": range(6), "LAD21NM": TOWNS}, TOWNS),
        ({"mayor": TOWNS[::-1], "nom_commune": TOWNS}, TOWNS),
        ({"iso": ["AA", "AB", "AC", "AD", "AE", "AF"], "side": [*SIDES.values()]}, [*SIDES]),
        ({"link": [f"https://example.org/{town}" for town in TOWNS]}, [*SIDES]),
    ],
)
def test_the_column_of_names_is_found(columns, names):
    places = pd.DataFrame({"code": [*SIDES], "lat": range(6), "lon": 0, **columns})
    assert list(ex.load(RING, places).names) == names


def test_own_shapes_keep_the_names_of_the_atlas_only_if_they_lie_there(data_dir):
    flows = data_dir / "NY_commuting_flows_2011.csv"
    data = ex.load(flows, data_dir / "NY_counties_2011.geojson")
    assert data.names == ex.load(flows).names and "Kings, NY" in data.names
    elsewhere = pd.DataFrame({"id": data.flows.ids, "lat": 50, "lon": np.linspace(0, 9, 62)})
    assert ex.load(flows, elsewhere).names == data.flows.ids


def test_a_name_follows_its_main_place_through_other_cuts_and_a_save(hierarchy, tmp_path):
    regions = ex.cut_regions(hierarchy, min_containment=0.5, contiguous=True)
    main_place = regions.table().at[1, "members"][0]
    regions = regions.renamed({1: " The \n capital "}).captioned(title="T", source_line="S")
    regions = regions.compared_with(ex.load_groups(hierarchy.dataset, "half"))
    ex.save(regions, tmp_path / "run.hierarchy")
    saved = ex.reopen(tmp_path / "run.hierarchy")
    again = ex.cut_regions(saved)
    assert again.table().equals(regions.table()) and again.scores().equals(regions.scores())
    assert again.annotations == regions.annotations and again.names[1] == "The capital"
    assert ex.load_groups(saved.dataset, "half").equals(ex.load_groups(hierarchy.dataset, "half"))
    assert ex.cut_regions(saved, 49).place_labels[main_place] == "The capital"
    assert regions.renamed({"The capital": ""}).names[1].startswith("Town")


def test_names_are_distinct(hierarchy):
    regions = ex.cut_regions(hierarchy, 3)
    for names, cause in (
        ({1: regions.names[2]}, "both be called"),
        ({9: "x"}, "no region 9"),
        ({1: 5}, "must be text"),
    ):
        with pytest.raises(ex.ExplorerError, match=cause):
            regions.renamed(names)
    swapped = regions.renamed({1: regions.names[2], 2: regions.names[1]})
    assert swapped.names.tolist() == regions.names[[2, 1, 3]].tolist()
    twins = ex.load(RING, pd.DataFrame({"id": [*SIDES], "name": "Ash", "lat": range(6), "lon": 0}))
    assert ex.cut_regions(ex.infer_regions(twins), 6).names.nunique() == 6


def test_labels_get_the_table_and_scores_of_a_section(hierarchy):
    data, flows = hierarchy.dataset, town_flows(0)
    halves = ex.partition(data, ex.load_groups(data, "half"))
    assert set(halves.table().set_index("name").at["west", "members"]) == set(range(21))
    expected = totals_by_pandas(flows, halves.section)
    assert halves.table()[expected.columns].to_numpy() == pytest.approx(expected.to_numpy())
    regions = ex.cut_regions(hierarchy, 4).compared_with(halves)
    scores = regions.scores()
    assert scores.loc["half"].drop("agreement").equals(halves.scores().loc["half"])
    assert scores.at["regions", "agreement"] == pytest.approx(
        adjusted_rand_index(regions.numbers, halves.numbers)
    )


def test_who_differs_is_in_the_minority_both_ways():
    data = ex.load(nx.path_graph(9))
    regions = ex.partition(data, pd.Series([*"aaaabbbbb"]))
    other = pd.Series([*"xxxyyyyz", None], name="other")
    differences = regions.compared_with(other).differences()
    assert differences[["region_name", "group"]].T.to_dict("list") == {3: ["a", "y"]}
    assert regions.compared_with(other).compared.notes == [
        "Places without a group in other: 1 ('8')."
    ]
    assert "'a' and 'A.'" in ex.partition(data, pd.Series([*"aaaabbbb", "A."])).notes[0]
    moved = ex.who_moved(regions.place_labels, other)
    assert moved.T.to_dict("list") == {3: ["a", "y"], 7: ["b", "z"]}


@pytest.mark.parametrize(
    "text",
    [
        "node,side\n{0},{1}",
        "{0},{1}",
        "Sides of the ring\n\nside;node\n{1};{0}",
        "name\tcode\tyear\tside\nTown {0}\t{0}\t2020\t{1}",
    ],
)
@pytest.mark.parametrize("spelled", [str, int])
def test_groups_are_read_from_a_table(write, text, spelled):
    *head, row = text.split("\n")
    rows = [row.format(spelled(id_), side) for id_, side in {**SIDES, "77": "West"}.items()]
    groups = ex.load_groups(ex.load(RING), write("\n".join([*head, *rows]), "side.csv"))
    assert (groups.name, groups.to_dict()) == ("side", SIDES)


def test_groups_are_read_from_workbooks_and_shapes(write, tmp_path):
    pd.Series(SIDES, name="side").rename_axis("id").to_excel(tmp_path / "sides.xlsx")
    features = [
        {"type": "Feature", "properties": {"id": id_, "side": side}, "geometry": None}
        for id_, side in SIDES.items()
    ]
    shapes = write(json.dumps({"type": "FeatureCollection", "features": features}), "s.geojson")
    for path in (tmp_path / "sides.xlsx", shapes):
        assert ex.load_groups(ex.load(RING), path).to_dict() == SIDES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,g\nx,a\ny,b", "no column with ids such as '01'"),
        ("id\n01\n02", "needs two columns"),
        ("id,g\n01,a\n02,a\n01,b", "puts '01' in both 'a' and 'b'"),
        ("id,g,h\n01,a,x\n02,a,y\n03,b,y", "any of 'g', 'h' could hold the groups"),
    ],
)
def test_a_bad_file_of_groups_is_refused(write, text, cause):
    with pytest.raises(ex.ExplorerError, match=cause):
        ex.load_groups(ex.load(RING), write(text))


def test_many_small_groups_are_not_taken_for_names(write):
    rows = "".join(f"{at},Town {at},z{max(at, 2)},{at % 2}\n" for at in range(12))
    with pytest.raises(ex.ExplorerError, match="any of 'zone', 'coastal' could hold"):
        ex.load_groups(ex.load(years(), period="year"), write(f"id,name,zone,coastal\n{rows}"))


def test_a_section_beside_a_period_has_its_colours():
    whole = ex.cut_regions(ex.infer_regions(ex.load(years(), period="year")), k=3)
    neighbours, are_renumbered = np.array([[at, at + 1] for at in range(11)]), []
    for own in ex.track_regions(whole).periods.values():
        section = own.hierarchy.merges.cut(3)
        large = np.array(partition_colours(own, neighbours))[own.numbers]
        assert (np.array(colours_beside(own, 3, neighbours))[section] == large).all()
        assert len(set(colours_beside(own, 6, neighbours))) == 7
        are_renumbered.append((section != own.numbers).any())
    assert any(are_renumbered)


def years():
    """Three towns. Place 3 goes over to the second, and then the third outgrows both."""
    towns = {2019: "aaaabbbbcccc", 2020: "aaabbbbbcccc", 2021: "aaabbbbbcccc"}
    rows = []
    for year, town in towns.items():
        for a, b in np.ndindex(12, 12):
            growth = 9 if year == 2021 and town[a] == town[b] == "c" else 1
            hub = 3 if a % 4 == 0 else 1
            rows.append((a, b, year, (40 * growth * hub if town[a] == town[b] else 1)))
    return pd.DataFrame(rows[::-1], columns=["from", "to", "year", "flow"])


def test_a_table_of_years_offers_to_step_through_them():
    with pytest.raises(Undecided) as question:
        ex.load(years())
    assert (("period", "year"),) in [
        answer.options for answer in question.value.questions[0].answers
    ]
    data = ex.load(years(), period="year", exclude="11")
    assert data.checksum == ex.load(years(), sum_over="year", exclude="11").checksum
    assert {year: flows.checksum() for year, flows in data.periods.items()} == {
        year: ex.load(years(), where=f"year={year}", exclude="11").checksum
        for year in ("2019", "2020", "2021")
    }
    assert list(data.periods) == ["2019", "2020", "2021"]
    for options, cause in (
        ({"where": "year=2019"}, "needs 2 to 100 periods"),
        ({"weight": "year"}, "cannot be the period"),
    ):
        with pytest.raises(ex.ExplorerError, match=cause):
            ex.load(years(), period="year", **options)


@pytest.mark.parametrize("cut", [{"k": 3}, {"min_containment": 0.85}])
def test_regions_keep_numbers_names_and_colours_over_time(cut, tmp_path):
    ex.save(ex.infer_regions(ex.load(years(), period="year")), tmp_path / "years.hierarchy")
    hierarchy = ex.reopen(tmp_path / "years.hierarchy")
    whole = ex.cut_regions(hierarchy, **cut)
    whole = whole.renamed({whole.section[0]: "Old town", whole.section[4]: "New town"})
    history, neighbours = ex.track_regions(whole), basemap_for(hierarchy).neighbours
    moves = history.moves[["from_period", "to_period", "before_name", "after_name"]]
    assert moves.T.to_dict("list") == {3: ["2019", "2020", "Old town", "New town"]}
    assert history.sections.drop(3).nunique(axis=1).eq(1).all()
    for own in history.periods.values():
        assert own.names.equals(whole.names)
        assert partition_colours(own, neighbours) == partition_colours(whole, neighbours)
    ex.export(history, tmp_path / "moves.csv")
    assert pd.read_csv(tmp_path / "moves.csv")["node"].tolist() == [3]


def towns_by_year(*towns):
    tables = []
    for year, town in enumerate(towns):
        rows = [(a, b, 50 if town[a] == town[b] else 1) for a, b in np.ndindex(24, 24)]
        tables.append(links(*rows).assign(year=year))
    return ex.infer_regions(ex.load(pd.concat(tables), period="year"))


def test_a_name_given_in_a_period_is_that_of_the_same_number_in_all():
    rng = np.random.default_rng(0)
    hierarchy = towns_by_year(*(rng.permutation(np.arange(24) % 4) for _ in range(3)))
    whole, have_drifted = ex.cut_regions(hierarchy, k=4), []
    fits = fit_periods(hierarchy, bool)
    for own in history_of(whole, fits).periods.values():
        for region, identity in own.named_after.items():
            have_drifted.append(own.section[int(identity.main_place)] != region)
            named = replace(whole, annotations=own.renamed({region: "Mine"}).annotations)
            for other in history_of(named, fits).periods.values():
                mine = other.names.index[other.names == "Mine"].tolist()
                assert mine == [region] * (region in other.members)
    assert any(have_drifted)


def test_a_region_gets_its_own_number_back_after_a_merger():
    """The first town swallows the second, which is then the larger when they part."""
    usual, merged, parted = "a" * 9 + "b" * 7, "a" * 16, "a" * 6 + "b" * 10
    towns = [usual + "c" * 8] * 3 + [merged + "ccccdddd", parted + "c" * 8]
    sections = ex.track_regions(ex.cut_regions(towns_by_year(*towns), k=3)).sections
    assert sections.loc[[0, 15, 16], "4"].equals(sections.loc[[0, 15, 16], "0"])


def test_a_region_that_loses_its_one_large_place_keeps_its_number():
    """Place 0 goes to the third region, and the second one's large place joins the first."""
    old, new = np.array([1, 1, 1, 1, 2, 2, 3]), np.array([3, 1, 1, 1, 1, 2, 3])
    assert successors(old, new, np.array([50, 1, 1, 1, 40, 60, 90])) == {1: 1, 2: 2, 3: 3}


def test_a_newcomer_of_one_period_keeps_its_name_at_a_finer_cut():
    """c and d stand apart in one year only, when d is the larger. In the sum, c is."""
    usual = [("a", "a", 900), ("a", "c", 500), ("c", "a", 500), ("c", "d", 300), ("d", "c", 300)]
    apart = [("a", "a", 900), ("a", "c", 1), ("c", "d", 90), ("d", "c", 90), ("d", "d", 50)]
    tables = [links(*rows).assign(year=at) for at, rows in enumerate([usual, apart])]
    hierarchy = ex.infer_regions(ex.load(pd.concat(tables), period="year"))
    whole = ex.cut_regions(hierarchy, min_containment=0.9)
    year = ex.track_regions(whole).periods["1"]
    assert whole.count == 1 and year.table().at[2, "members"][0] == "d"
    assert year.renamed({2: "Apart"}).annotations.names == {"c": "Apart"}


def test_a_file_that_matches_a_few_ids_by_chance_is_refused(write):
    data = ex.load("karate")
    for last in (3, 400):
        rows = "".join(f"{at},{'ab'[at % 2]}\n" for at in range(last))
        assert ex.load_groups(data, write(f"id,side\n{rows}")).count() == min(last, 34)
    rows = "".join(f"{at},{'ab'[at % 2]}\n" for at in range(30, 400))
    with pytest.raises(ex.ExplorerError, match="other places: only 4 of the 34"):
        ex.load_groups(data, write(f"id,side\n{rows}"))


def test_a_new_region_gets_a_new_number_and_keeps_it_when_it_comes_back():
    apart = [("a", "a", 90), ("b", "b", 50), ("a", "b", 1), ("b", "a", 1)]
    joined = [("a", "a", 90), ("b", "b", 50), ("a", "b", 900), ("b", "a", 900)]
    tables = [links(*rows).assign(year=2000 + at) for at, rows in enumerate([apart, joined, apart])]
    data = ex.load(pd.concat(tables), period="year")
    history = ex.track_regions(ex.cut_regions(ex.infer_regions(data), min_containment=0.9))
    assert history.sections.T.to_dict("list") == {"a": [1, 1, 1], "b": [2, 1, 2]}
    assert history.periods["2002"].names[2] == "b"


def test_a_region_is_not_named_after_a_place_that_it_has_lost():
    assert still_fits("01 – 02", ex.load(RING), np.array([2, 1, 0]), ())
    assert not still_fits("01 – 02", ex.load(RING), np.array([3, 1]), ())


@pytest.mark.parametrize("index", [None, "index", "OBJECTID"])
@pytest.mark.parametrize("rows", [34, 30])
def test_row_numbers_are_not_taken_for_the_ids(index, rows, write):
    clubs = pd.Series(nx.get_node_attributes(nx.karate_club_graph(), "club")).rename(str)
    clubs = clubs.sample(rows, random_state=0)
    table = pd.DataFrame({"member": [*clubs.index[:-1], "stranger"], "club": clubs.to_numpy()})
    groups = ex.load_groups(ex.load("karate"), write(table.rename_axis(index).to_csv()))
    assert groups.dropna().to_dict() == clubs.iloc[:-1].to_dict()


def test_two_columns_that_could_hold_the_ids_are_asked_about(write):
    text = "rank,town,side\n" + "".join(f"{at},{3 - at},{'ab'[at // 2]}\n" for at in range(4))
    with pytest.raises(ex.ExplorerError, match="any of 'rank', 'town' could hold the ids"):
        ex.load_groups(ex.load(nx.path_graph(4)), write(text))


@pytest.mark.parametrize(("other", "expected"), [("EU", "NA"), ("Europe", None)])
def test_na_is_a_group_among_codes(other, expected, write):
    groups = ex.load_groups(ex.load(nx.path_graph(3)), write(f"id,g\n0,NA\n1,{other}\n2,{other}"))
    assert groups[0] == expected


def test_a_regions_parts_are_compared_with_the_groups_of_its_own_places():
    hierarchy = ex.infer_regions(ex.load(nx.karate_club_graph()))
    whole = ex.cut_regions(hierarchy, k=2)
    inside, groups = whole.numbers == 1, hierarchy.section(6)
    scores = parts_of(whole.compared_with(groups), inside, 6).scores()
    assert scores.iloc[0].tolist() == pytest.approx(scores.iloc[1].tolist())
    elsewhere = parts_of(whole.compared_with(groups[~inside]), inside, 6)
    assert elsewhere.scores()["regions"].iloc[1] == 0 and elsewhere.differences().empty
    assert ex.figure(elsewhere).axes
