"""Cutting by rule, and the table of regions, against pandas and networkx."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapely

import explorer as ex
from explorer.data.geography.neighbours import nearby_points, touching_outlines

SIDE = 7


def town_flows(seed, side=SIDE):
    """Commuting on a grid of squares, with loops, that falls with distance."""
    rng, (x, y) = np.random.default_rng(seed), np.divmod(np.arange(side * side), side)
    homes, jobs = rng.lognormal(size=(2, side * side))
    counts = rng.poisson(
        60 * np.outer(homes, jobs) / (1 + np.hypot(x - x[:, None], y - y[:, None])) ** 4
    )
    origin, dest = np.nonzero(counts)
    return pd.DataFrame({"origin": origin, "dest": dest, "flow": counts[origin, dest]})


def squares(side=SIDE):
    x, y = np.divmod(np.arange(side * side), side)
    return pd.DataFrame({"id": x * side + y, "shape": shapely.box(x, y, x + 1, y + 1)})


def totals_by_pandas(flows, section):
    origin, dest = (flows[end].map(section) for end in ("origin", "dest"))
    sums = {
        "flow_from": flows["flow"].groupby(origin).sum(),
        "flow_to": flows["flow"].groupby(dest).sum(),
        "flow_within": flows["flow"].where(origin == dest, 0).groupby(origin).sum(),
    }
    table = pd.DataFrame(sums).fillna(0).drop(0, errors="ignore")
    table["supply_containment"] = table["flow_within"] / table["flow_from"]
    table["demand_containment"] = table["flow_within"] / table["flow_to"]
    table["self_containment"] = table[["supply_containment", "demand_containment"]].min(axis=1)
    return table.sort_index()


@pytest.fixture(scope="module", params=range(3))
def town(request):
    flows = town_flows(request.param)
    return flows, ex.infer_regions(ex.load(flows, squares()), effort=0.1)


@pytest.mark.parametrize("contiguous", [False, True])
@pytest.mark.parametrize(("least", "size"), [(0.4, None), (0.6, 200), (0.75, None), (None, 700)])
def test_every_region_meets_the_rule_and_no_section_has_more(town, least, size, contiguous):
    flows, hierarchy = town

    def meets_rule(section):
        table = totals_by_pandas(flows, section)
        return (
            (table["self_containment"] >= (least or 0)) & (table["flow_from"] >= (size or 0))
        ).all()

    regions = ex.cut_regions(hierarchy, min_containment=least, min_size=size, contiguous=contiguous)
    assert meets_rule(regions.section) and regions.table()["meets_rule"].all()
    assert sorted(set(regions.section) - {0}) == list(range(1, regions.count + 1))
    assert regions.table()["flow_from"].is_monotonic_decreasing
    if contiguous:
        shapes = squares().set_index("id")["shape"]
        for members in regions.table()["members"]:
            assert shapely.union_all(shapes[members]).buffer(0.01).geom_type == "Polygon"
    else:
        assert not meets_rule(hierarchy.section(regions.count + 1))


def test_the_tables_count_loops_as_pandas_does(town):
    flows, hierarchy = town
    regions = ex.cut_regions(hierarchy, 6)
    section, table, expected = (
        regions.section,
        regions.table(),
        totals_by_pandas(flows, regions.section),
    )
    assert table[expected.columns].to_numpy() == pytest.approx(expected.to_numpy())
    assert table["members"].map(set).to_dict() == {
        region: set(own.index) for region, own in section[section > 0].groupby(section)
    }
    between = flows.groupby([flows["origin"].map(section), flows["dest"].map(section)])[
        "flow"
    ].sum()
    assert (
        regions.flows().set_index(["origin", "destination"])["flow"].to_dict() == between.to_dict()
    )
    graph = nx.from_pandas_edgelist(
        flows.query("origin != dest"), "origin", "dest", "flow", nx.DiGraph
    )
    groups = [set(own.index) & set(graph) for _, own in section.groupby(section)]
    scores = regions.scores().loc["regions"]
    assert scores["modularity"] == pytest.approx(nx.community.modularity(graph, groups, "flow"))
    assert scores["kept_inside"] == pytest.approx(
        expected["flow_within"].sum() / flows["flow"].sum()
    )


def links(*rows):
    return pd.DataFrame(rows, columns=["origin", "dest", "flow"])


def test_a_region_that_only_receives_has_no_supply_side_and_fails():
    data = ex.load(links(("a", "b", 5), ("b", "a", 3), ("a", "a", 2), ("a", "c", 4)))
    row = ex.region_table(data, pd.Series({"a": 1, "b": 1, "c": 2})).loc[2]
    assert np.isnan(row["supply_containment"])
    assert (row["demand_containment"], row["self_containment"]) == (0, 0)


def test_what_cannot_meet_the_rule_is_named():
    flows = links(("a", "b", 50), ("b", "a", 50), ("c", "d", 5), ("d", "c", 5), ("e", "e", 99))
    regions = ex.cut_regions(ex.infer_regions(ex.load(flows)), min_size=20)
    assert regions.section.to_dict() == {"a": 1, "b": 2, "c": 3, "d": 3, "e": 0}
    assert regions.table()["meets_rule"].tolist() == [True, True, False]
    failing, outside = regions.notes
    assert "cannot meet the rule" in failing and "'c – d'" in failing
    assert outside == "Places in no region: 1 ('e')."


def test_an_island_joins_by_flow_and_the_mainland_by_its_borders():
    """a and c exchange most, but b lies between them."""
    shapes = shapely.box([0, 1, 2, 3, 9], 0, [1, 2, 3, 4, 10], 1)
    places = pd.DataFrame({"id": [*"abcdi"], "shape": shapes})
    loops = [
        (place, place, size) for place, size in zip("abcdi", (500, 400, 1, 300, 1), strict=True)
    ]
    pairs = [
        ("c", "a", 30),
        ("c", "d", 5),
        ("i", "b", 30),
        ("a", "b", 2),
        ("b", "a", 2),
        ("d", "b", 1),
    ]
    hierarchy = ex.infer_regions(ex.load(links(*loops, *pairs), places))

    def groups(**rule):
        table = ex.cut_regions(hierarchy, min_containment=0.7, **rule).table()
        return sorted("".join(sorted(members)) for members in table["members"])

    assert groups() == ["ac", "bi", "d"]
    assert groups(contiguous=True) == ["a", "bi", "cd"]


def test_stability_is_that_of_the_same_cut_in_the_refits(town):
    check = ex.check_regions(town[1], folds=2)
    assert (
        ex.cut_regions(check, 4).table()["stability"].tolist() == check.region_stability(4).tolist()
    )
    by_rule = ex.cut_regions(check, min_containment=0.6).table()["stability"]
    assert by_rule.between(0, 1, "right").all() and by_rule.mean() > 0.4


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"min_containment": 75}, "min_containment must be a number from 0 to 1"),
        ({"min_size": float("nan")}, "min_size must be a number"),
        ({"k": 3, "min_size": 2}, "only one of k, level and a rule"),
        ({"contiguous": True}, "contiguous needs places"),
    ],
)
def test_a_bad_rule_is_refused(keywords, cause):
    with pytest.raises(ex.ExplorerError, match=cause):
        ex.cut_regions(ex.infer_regions(ex.load("florentine"), effort=0.01), **keywords)


def test_neighbours_bridge_slivers_but_not_the_sea():
    shapes = np.array(
        [
            shapely.box(0, 0, 1, 1),
            shapely.box(1.0001, 0, 2, 1),
            shapely.box(2.1, 0, 3, 1),
            shapely.Point(),
        ]
    )
    assert touching_outlines(shapes).tolist() == [[0, 1]]
    grid = np.column_stack(np.divmod(np.arange(16.0), 4))
    graph = nx.Graph(nearby_points(np.vstack([grid, grid + 20])).tolist())
    assert sorted(map(sorted, nx.connected_components(graph))) == [[*range(16)], [*range(16, 32)]]


def test_the_city_of_brussels_keeps_its_own_workers(data_dir):
    data = ex.load(data_dir / "belgium-commuting.csv.gz", data_dir / "belgium-communes.gpkg")
    city = ex.partition(data, pd.Series({"21004": 1})).table().loc[1]
    assert (city["name"], round(city["supply_containment"], 2)) == ("Bruxelles", 0.44)
