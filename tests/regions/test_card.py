"""A place's card, against sums made with pandas."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer as ex
from tests.regions.test_rule import links, town_flows


@pytest.mark.parametrize("cut", [{"k": 7}, {"min_containment": 0.6}])
def test_a_card_has_the_region_and_the_shares_at_each_scale(cut):
    flows = town_flows(0).set_axis(["origin", "dest", "flow"], axis=1)
    hierarchy = ex.infer_regions(ex.load(flows), effort=0.1)
    regions = ex.cut_regions(hierarchy, **cut)
    scales = [ex.cut_regions(hierarchy, k) for k in (2, 5, 12)]
    scales.insert(2 if "k" in cut else 3, regions)
    back = flows.rename(columns={"origin": "dest", "dest": "origin"})
    for place, own in list(pd.concat([flows, back]).groupby("origin"))[::7]:
        card = ex.place_card(regions, place)
        shares = own.groupby("dest")["flow"].sum() / own["flow"].sum()
        for scale, row in zip(scales, card.itertuples(), strict=True):
            names = scale.place_labels
            by_region = shares.drop(place, errors="ignore").groupby(names).sum()
            rivals = by_region.drop(names[place], errors="ignore")
            assert (row.name, row.places) == (names[place], (names == names[place]).sum())
            assert row.within_place == pytest.approx(shares.get(place, 0))
            assert row.rest_of_region == pytest.approx(by_region.get(names[place], 0))
            expected = [*rivals.nlargest(2), 0, 0][:2]
            assert [row.runner_up_share, row.third_share] == pytest.approx(expected)
            assert rivals.get(row.runner_up, 0) == pytest.approx(expected[0])


@pytest.mark.parametrize(
    ("own", "other", "verdict"),
    [
        (200, 100, "clear"), (199, 100, "narrow"), (110, 100, "within noise"),
        (3, 1, "within noise"), (50, 100, "leans elsewhere"), (0.3, 0.1, "clear"),
    ],
)  # fmt: skip
def test_the_verdict_weighs_the_region_against_the_runner_up(own, other, verdict):
    data = ex.load(links(("a", "b", own), ("c", "a", other), ("d", "c", 1)), direction="directed")
    regions = ex.partition(data, {"a": "ours", "b": "ours", "c": "theirs"})
    found = [ex.place_card(regions, place)["verdict"].item() for place in "acd"]
    assert found == [verdict, "alone", "no region"]


def test_a_link_without_direction_counts_once_and_a_check_adds_the_stability():
    graph = nx.florentine_families_graph()
    check = ex.check_regions(ex.infer_regions(ex.load(graph)), folds=2)
    regions = ex.cut_regions(check, 2)
    row, section = ex.place_card(regions, "medici").loc["2 regions"], regions.section
    assert row["rest_of_region"] == np.mean(section[list(graph["Medici"])] == section["Medici"])
    assert row["stability"] == check.place_stability(2)["Medici"]
    with pytest.raises(ex.ExplorerError, match=r"no place 'Med'\. It has 'Medici'"):
        ex.place_card(regions, "Med")


def test_a_place_is_given_by_its_id_or_by_a_name_that_no_other_has():
    names = ["Ash", "Elm", "Elm", "Oak"]
    data = replace(ex.load(links(("a", "b", 1), ("c", "d", 1))), names=tuple(names))
    regions = ex.partition(data, [1, 2, 3, 4])
    assert [ex.place_card(regions, own)["region"].item() for own in ("c", "Oak")] == [3, 4]
    with pytest.raises(ex.ExplorerError, match="Give one of their ids: 'b', 'c'"):
        ex.place_card(regions, "Elm")
