"""A flow that is unknown never counts as zero in self-containment."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.ui.regions.table_markup import scores_markup, table_markup
from tests.regions.test_rule import links, totals_by_pandas

SHARES = ["supply_containment", "demand_containment", "self_containment"]
SIDES = pd.Series([1, 1, 2, 2], [*"abcd"])


def two_towns(between, loop=10):
    def flow(a, b):
        return loop if a == b else 40 if SIDES[a] == SIDES[b] else between

    return links(*((a, b, flow(a, b)) for a in "abcd" for b in "abcd"))


def test_unknown_flows_between_regions_leave_containment_unknown(tmp_path):
    places = pd.DataFrame({"id": [*"abcd"], "lat": range(4), "lon": 0})
    fit = ex.infer_regions(ex.load(two_towns(None), places))
    ex.save(ex.cut_regions(fit, min_containment=0.9), tmp_path / "run.hierarchy")
    regions = ex.cut_regions(ex.reopen(tmp_path / "run.hierarchy"))
    table, scores = regions.table(), regions.scores().iloc[0]
    assert table[SHARES].isna().all(axis=None) and not table["meets_rule"].any()
    assert table["unknown_pairs"].tolist() == [8, 8] and scores["failing_rule"] == 2
    assert scores[["kept_inside", "lowest_containment", "median_containment"]].isna().all()
    assert regions.flows()["share"].isna().all() and regions.flows()["flow"].isna().sum() == 2
    assert "may not meet the rule" in regions.notes[0]
    assert "100" not in table_markup(regions, 0, opened=1).replace("<b>100</b>", "").replace(
        ">100<", ""
    )
    assert "unknown" in scores_markup(regions.scores())
    for name in ("region-table.csv", "regions.geojson", "region-flows.xlsx"):
        ex.export(regions, tmp_path / name)
    assert pd.read_csv(tmp_path / "region-table.csv")["self_containment"].isna().all()
    first = json.loads((tmp_path / "regions.geojson").read_text())["features"][0]["properties"]
    assert first["self_containment"] is None and first["flow_to_region"] == {"1": 100, "2": None}


def test_an_unknown_diagonal_gives_a_lower_bound_which_may_pass_a_rule(tmp_path):
    ex.save(ex.infer_regions(ex.load(two_towns(5, None))), tmp_path / "run.hierarchy")
    regions = ex.cut_regions(ex.reopen(tmp_path / "run.hierarchy"), min_containment=0.8)
    table = regions.table()
    assert table["self_containment"].isna().all() and table["meets_rule"].all()
    assert table["self_containment_at_least"].tolist() == [0.8, 0.8]
    assert "≥&nbsp;80.0%" in table_markup(regions, 0)
    assert ex.shrink(regions.dataset, 3).flows.gaps.diagonal().all()


def test_a_fit_with_loops_does_not_take_an_unknown_loop_for_zero():
    flows = two_towns(5).astype({"flow": float})
    flows.loc[0, "flow"] = np.nan
    fitted = ex.infer_regions(ex.load(flows), loops=True).fitted()
    assert np.diag(fitted) == pytest.approx([10] * 4, rel=0.02)


def test_a_flow_that_one_period_lacks_is_unknown_in_the_sum(tmp_path):
    table = pd.concat([two_towns(5).assign(year=1), two_towns(None).assign(year=2)])
    ex.save(ex.infer_regions(ex.load(table, period="year")), tmp_path / "run.hierarchy")
    regions = ex.cut_regions(ex.reopen(tmp_path / "run.hierarchy"), 2)
    assert regions.table()["self_containment"].isna().all()
    assert regions.table()["self_containment_at_most"].tolist() == pytest.approx([200 / 220] * 2)
    by_year = ex.track_regions(regions).table["self_containment"]
    assert by_year["1"].tolist() == pytest.approx([100 / 120] * 2) and by_year["2"].isna().all()


@given(st.sets(st.integers(0, 15), min_size=1, max_size=6))
def test_the_bounds_are_what_the_unknown_flows_can_make_of_a_share(hidden):
    flows = two_towns(5).astype({"flow": float})
    is_hidden = flows.index.isin(hidden)
    is_inside = flows["origin"].map(SIDES) == flows["dest"].map(SIDES)
    data = ex.load(flows.assign(flow=flows["flow"].mask(is_hidden)), direction="directed")
    table = ex.region_table(data, SIDES)
    for end, is_huge in (("at_least", ~is_inside), ("at_most", is_inside)):
        filled = flows.assign(flow=flows["flow"].mask(is_hidden, 1e12 * is_huge))
        expected = totals_by_pandas(filled, SIDES)[SHARES].fillna(0).to_numpy()
        found = table[[f"{name}_{end}" for name in SHARES]].to_numpy()
        assert found == pytest.approx(expected, abs=1e-8)


def test_modularity_expects_nothing_of_unknown_pairs():
    """All known flows are alike, so they show no groups. As zeros, the unknown ones would."""
    matrix, halves = np.ones((40, 40)), np.arange(40) // 20
    matrix[(halves[:, None] != halves) & (np.add.outer(range(40), range(40)) % 2 == 0)] = np.nan
    assert abs(ex.partition(ex.load(matrix), halves).scores()["modularity"].item()) < 0.02


@pytest.mark.parametrize(
    "name", ["State_to_State_Migrations_Table_2019.xls", "us-migration-2019-matrix.csv"]
)
def test_the_census_tables_do_not_say_who_moved_within_a_state(data_dir, name):
    table = ex.cut_regions(ex.infer_regions(ex.load(data_dir / name)), 5).table()
    assert table["self_containment"].isna().all()
    assert table["unknown_pairs"].equals(table["places"])
    assert table["self_containment_at_least"].between(0.2, 0.8).all()
