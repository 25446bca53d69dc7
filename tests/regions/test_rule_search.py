"""The sliding rule and the search, against the published formula, pandas and brute force."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer as ex
from explorer.regions.partitions.containment import Totals
from explorer.regions.partitions.rule import Rule
from explorer.regions.rule_search import search
from explorer.regions.rule_search.grouping import contracted, region_totals
from explorer.regions.rule_search.rebuilding import rebuilt
from explorer.regions.rule_search.ties import ties_among
from tests.regions.test_rule import links, squares, totals_by_pandas, town_flows

SLIDING = {"min_containment": 0.6, "min_size": 150, "target_containment": 0.75, "target_size": 900}


def is_valid(share, size, min_containment, min_size, target_containment, target_size):
    """As Coombes and Bond write it."""
    ratio = min_containment / target_containment
    by_size = 1 - (1 - ratio) * np.maximum(target_size - size, 0) / (target_size - min_size)
    return np.minimum(share / target_containment, 1) * by_size >= ratio - 1e-12


def index_of(table):
    return (table["supply_containment"] * table["demand_containment"]).sum()


@pytest.mark.parametrize("values", [(0.667, 3500, 0.75, 25_000), (0.6, 1000, 0.75, 10_000)])
def test_the_line_is_the_published_criterion(values):
    rng = np.random.default_rng(0)
    size, share = rng.integers(1, 40_000, 5000).astype(float), rng.uniform(0.5, 0.9, 5000)
    size[:4], share[:4] = np.repeat(values[1::2], 2), np.tile(values[::2], 2)  # the corners
    rule = Rule(preset="ons" if values[1] == 3500 else "istat")
    assert rule.limits(0) == values
    expected = is_valid(share, size, *values)
    assert expected[:4].tolist() == [False, True, True, True]
    assert Totals(size, size, size * share).meets(rule, 0).tolist() == expected.tolist()
    assert Totals(3 * size, size, 3 * size * share).meets(rule, 3).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"min_containment": 0.6, "target_size": 9}, "needs min_containment, target_containment"),
        ({"preset": "ons", "min_containment": 0.8}, "target_containment must be at least"),
        ({"preset": "ons", "target_size": 10}, "target_size must be at least min_size"),
        ({"preset": "insee"}, "preset must be one of ons, istat"),
    ],
)
def test_a_bad_sliding_rule_is_refused(keywords, cause):
    with pytest.raises(ex.ExplorerError, match=cause):
        Rule(**keywords)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(0, 90), st.integers(0, 30), st.booleans())
def test_rebuilding_keeps_regions_valid_and_linked_and_loses_no_index(seed, least, size, touching):
    flows = town_flows(seed, 4)
    flows["flow"] = (flows["flow"] + 1) / flows["flow"].sum() * 16
    data = ex.load(flows, squares(4))
    places = np.flatnonzero(data.flows.traffic > 0)
    least, size = least / 100, size / 10
    rule = Rule(least, size, touching)
    ties, linked = ties_among(data, places, rule)
    graph = nx.Graph(linked.pairs.tolist())
    start = np.zeros(len(places), np.int32)
    for label, part in enumerate(nx.connected_components(graph)):
        start[list(part)] = label
    region = rebuilt(ties, start, rule.limits(0), 2e4, seed, np.zeros(1, bool))
    before, after = (
        totals_by_pandas(flows, pd.Series(labels + 1, data.nodes[places].astype(int)))
        for labels in (start, region)
    )

    def failing(table):
        return (
            (table["self_containment"] < least - 1e-9) | (table["flow_from"] < size - 1e-9)
        ).sum()

    assert failing(after) <= failing(before) and index_of(after) >= index_of(before) - 1e-9
    for label in set(region):
        assert nx.is_connected(graph.subgraph(np.flatnonzero(region == label).tolist()))
    labels, group = np.unique(region, return_inverse=True)
    order, expected = np.argsort(group, kind="stable"), after.iloc[:, :3].to_numpy()
    coarse = contracted(ties, order.astype(np.int32), group.astype(np.int32), len(labels))
    assert coarse.totals == pytest.approx(expected)
    assert region_totals(ties, region)[labels] == pytest.approx(expected)


def partitions_of(count):
    rows = [[0]]
    for _ in range(count - 1):
        rows = [[*row, label] for row in rows for label in range(max(row) + 2)]
    return np.array(rows)


def test_small_cases_come_close_to_the_best_of_all_partitions():
    members = (partitions_of(9)[:, :, None] == np.arange(9)).astype(float)
    reached = []
    for seed in range(6):
        flows = town_flows(seed, 3)
        matrix = np.zeros((9, 9))
        matrix[flows["origin"], flows["dest"]] = flows["flow"]
        starting, ending = (matrix.sum(axis=axis) @ members for axis in (1, 0))
        within = (members * (matrix @ members)).sum(axis=1)
        larger = np.maximum(starting, ending)
        are_valid = (within >= 0.6 * larger).all(axis=1)
        best = (within**2 / np.maximum(starting * ending, 1)).sum(axis=1)[are_valid].max()
        data = ex.load(flows, include=list("012345678"))  # a hub is no total
        regions = ex.cut_regions(ex.infer_regions(data, effort=0.2), min_containment=0.6)
        reached.append(regions.scores().at["regions", "interaction_index"] / best)
    assert 0.95 < min(reached) <= max(reached) < 1 + 1e-9
    assert np.median(reached) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(3))
def test_the_search_beats_the_cut_under_a_sliding_rule(seed):
    flows = town_flows(seed, 10)
    hierarchy = ex.infer_regions(ex.load(flows, squares(10)), effort=0.2)
    found, cut = (ex.cut_regions(hierarchy, **SLIDING, search=own) for own in (True, False))
    table = totals_by_pandas(flows, found.section)
    assert is_valid(table["self_containment"], table["flow_from"], **SLIDING).all()
    assert found.scores().at["regions", "interaction_index"] == pytest.approx(index_of(table))
    assert index_of(table) > index_of(totals_by_pandas(flows, cut.section))


def test_among_hubs_the_search_does_not_end_below_the_cut():
    hierarchy = ex.infer_regions(ex.load("us-airports"), effort=0.3)
    found, cut = (
        ex.cut_regions(hierarchy, min_containment=0.3, search=own) for own in (True, False)
    )
    assert index_of(found.table()) >= index_of(cut.table())


def test_one_seed_gives_one_result_whatever_the_threads_and_rows(monkeypatch):
    flows = town_flows(0, 10)

    def section(table):
        return ex.cut_regions(ex.infer_regions(ex.load(table), effort=0.1), **SLIDING).section

    expected = section(flows)
    monkeypatch.setattr(search, "core_count", lambda: 1)
    assert section(flows[::-1]).equals(expected)


def test_a_stopped_search_leaves_nothing_behind():
    hierarchy, stop = ex.infer_regions(ex.load(town_flows(0)), effort=0.1), ex.Stop()
    with pytest.raises(ex.Stopped):
        stop.run(search.regions_by_rule, hierarchy, Rule(0.6), lambda done: stop.request())
    assert search.found_regions(hierarchy.merges) == {}


@pytest.mark.parametrize("contiguous", [False, True])
def test_an_island_joins_what_is_near_and_not_a_far_fluke(contiguous):
    """The island i has a little more flow with z, 900 km away, than with a on its own coast."""
    left = np.array([0, 0.2, 8, 8.2, -0.4])
    places = pd.DataFrame({"id": [*"abyzi"], "shape": shapely.box(left, 0, left + 0.2, 0.2)})
    loops = [(place, place, 5000) for place in "abyz"]
    coasts = [("a", "b", 900), ("b", "a", 900), ("y", "z", 900), ("z", "y", 900), ("b", "y", 1)]
    flows = links(*loops, *coasts, ("i", "i", 100), ("i", "a", 20), ("i", "z", 30))
    hierarchy = ex.infer_regions(ex.load(flows, places))
    rule = {"min_containment": 0.7, "min_size": 1000, "contiguous": contiguous}
    cut, found = (ex.cut_regions(hierarchy, **rule, search=own).section for own in (False, True))
    assert cut["i"] == cut["z"] and found["i"] == found["a"]


def test_places_that_lean_elsewhere_are_those_that_pandas_finds():
    flows = town_flows(1)
    regions = ex.cut_regions(ex.infer_regions(ex.load(flows), effort=0.1), k=12)
    moving = flows.query("origin != dest")
    both = pd.concat([moving, moving.rename(columns={"origin": "dest", "dest": "origin"})])
    section = regions.section
    table = both.groupby(["origin", both["dest"].map(section)])["flow"].sum().unstack(fill_value=0)
    own = pd.Series({place: table.at[place, section[place]] for place in table.index})
    has_company = section.map(section.value_counts()) > 1
    expected = table.idxmax(axis=1)[(table.max(axis=1) > own) & has_company[table.index]]
    assert len(expected) and regions.leaning()["other_region"].to_dict() == expected.to_dict()


@pytest.mark.parametrize(
    ("name", "preset", "fewest", "index"),
    [
        ("sardinia", "istat", 46, 32.5),
        ("belgium", "ons", 18, 10.6),
        ("us-county", "ons", 1280, 910),
    ],
)
def test_real_labour_markets(data_dir, name, preset, fewest, index):
    path = data_dir / f"{name}-commuting.csv.gz"
    regions = ex.cut_regions(ex.infer_regions(ex.load(path)), preset=preset)
    table = totals_by_pandas(pd.read_csv(path, dtype={"origin": str, "dest": str}), regions.section)
    limits = Rule(preset=preset).limits(0)
    assert is_valid(table["self_containment"], table["flow_from"], *limits).all()
    assert len(table) >= fewest and index_of(table) >= index
    if name == "us-county":
        larger = ex.cut_regions(regions.hierarchy, min_containment=0.667, min_size=25_000).section
        assert larger["25019"] == larger["25001"]  # Nantucket and Barnstable
