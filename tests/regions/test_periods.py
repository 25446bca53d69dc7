"""Periods: their order, the size in a mean one, who moved between them, and saving them."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import linear_sum_assignment

import explorer as ex
from explorer.cli.main import main
from explorer.regions.partitions.matching import _heaviest_pairs
from explorer.regions.periods import tracking
from explorer.regions.periods.noise import within_noise
from explorer.regions.periods.numbering import numbered_through
from tests.regions.test_partitions import towns_by_year, years
from tests.regions.test_rule import links
from tests.ui.visitor import Visitor
from tests.ui.workers import manual_workers

FIXTURES = Path(__file__).parents[1] / "saved"
TRIANGLE = (("a", "b", 1), ("b", "c", 2), ("c", "a", 3), ("b", "a", 4))


def by_period(tables):
    return pd.concat(table.assign(when=label) for label, table in tables.items())


def listed(*labels):
    return by_period({label: links(*TRIANGLE) for label in labels})


@pytest.mark.parametrize(
    "labels",
    [
        ["Nov-19", "Dec-19", "Jan-20"],
        ["30/11/2019", "15/12/2019", "01/01/2020"],
        ["11.2019", "12.2019", "01.2020"],
        ["11.19", "12.19", "01.20"],
        ["112019", "122019", "12020"],
        ["30112019", "31122019", "31012020"],
        ["2019.9", "2019.10", "2019.11"],
        ["98", "99", "00"],
        ["before", "after"],
        ["spring", "summer", "autumn", "winter"],
    ],
)
def test_periods_keep_the_files_order(labels, write):
    by_pair = listed(*labels).sort_values(["origin", "dest"], kind="stable")
    for table in (listed(*labels), by_pair, by_pair[1:]):  # the first pair lacks the first period
        assert list(ex.load(write(table.to_csv(index=False)), period="when").periods) == labels


@pytest.mark.parametrize(
    "labels", [["-1", "0.25", "0.5", "9", "10"], ["2019-12-31", "2020-01-02", "2020-10-01"]]
)
def test_numbers_and_iso_dates_sort(labels):
    assert list(ex.load(listed(*labels[::-1]), period="when").periods) == labels


def test_the_user_orders_the_periods(tmp_path):
    table = listed("late", "early, wet", "middle")
    for order in (["early, wet", "middle"], ["early, wet", "middle,late"]):
        periods = ex.load(table, period="when", period_order=order).periods
        assert list(periods) == ["early, wet", "middle", "late"]
    with pytest.raises(ex.ExplorerError, match="no period 'soon'"):
        ex.load(table, period="when", period_order="soon")
    years().to_csv(tmp_path / "years.csv", index=False)
    options = ["--period=year", "--period-order=2021,2020", "--k=3", f"--out={tmp_path / 'out'}"]
    assert main(["regions", str(tmp_path / "years.csv"), *options]) == 0
    assert list(ex.reopen(tmp_path / "out").dataset.periods) == ["2021", "2020", "2019"]
    moves = pd.read_csv(tmp_path / "out" / "moves.csv")
    assert moves[["node", "from_period", "to_period", "within_noise"]].to_numpy().tolist() == [
        [3, 2020, 2019, False]
    ]


@pytest.mark.parametrize(
    "total", ["Total", "All years", "Annual", "2019 to 2020", "2019-20", "9999", "0"]
)
@pytest.mark.parametrize("is_weighted", [True, False])
def test_a_total_is_no_period_and_is_not_added(total, is_weighted):
    table = pd.concat([listed("2019", "2020"), listed(total), listed(total)])
    data = ex.load(table, period="when", weight="flow" if is_weighted else "none")
    one = 10 if is_weighted else 4
    assert {period: own.weights.sum() for period, own in data.periods.items()} == {
        "2019": one,
        "2020": one,
    }
    assert data.flows.weights.sum() == 2 * one


@pytest.mark.parametrize(
    "labels", [["201912", "202001", "202002"], ["20191231", "20200101"], ["01", "09", "10"]]
)
def test_numbers_that_run_with_time_are_sorted(labels):
    assert list(ex.load(listed(*labels[::-1]), period="when").periods) == labels


def test_a_total_of_one_period_does_not_replace_the_parts_of_another():
    table = pd.concat([listed("1").assign(sex="Total"), listed("1", "2").assign(sex="F")])
    assert ex.load(table, period="when", sum_over="sex").periods["2"].weights.sum() == 10


@pytest.mark.parametrize(("label", "flow"), [("2020", 0), ("2020", None), (None, 5)])
def test_an_empty_period_does_not_refuse_the_rest(label, flow):
    table = pd.concat([listed("2019", "2021"), listed(label).assign(flow=flow)])
    data = ex.load(table, period="when")
    history = ex.track_regions(ex.cut_regions(ex.infer_regions(data), k=2))
    assert list(history.periods) == ["2019", "2021"] and "left out" in " ".join(data.notes)


def test_a_link_without_direction_adds_up_whichever_end_a_period_lists_first():
    table = by_period({1: links(("a", "b", 5)), 2: links(("b", "a", 5))})
    assert ex.load(table, period="when", direction="undirected").flows.weights.sum() == 10


def test_a_sample_is_the_sum_of_its_periods():
    sample = ex.shrink(ex.load(years(), period="year"), 6, "walk")
    assert (sum(own.weights for own in sample.periods.values()) != sample.flows.weights).nnz == 0


def test_min_size_is_the_size_in_a_mean_period():
    year = years().query("year == 2019").drop(columns="year")
    alone = ex.cut_regions(ex.infer_regions(ex.load(year)), min_size=500)
    data = ex.load(by_period(dict.fromkeys(range(10), year)), period="when")
    summed = ex.cut_regions(ex.infer_regions(data), min_size=500)
    assert summed.section.equals(alone.section)
    assert summed.table()["flow_from_per_period"].tolist() == alone.table()["flow_from"].tolist()
    too_much = ex.cut_regions(summed.hierarchy, min_size=2 * year["flow"].sum())
    assert too_much.table()["meets_rule"].tolist() == [False]
    assert too_much.scores()["failing_rule"].tolist() == [1]


@given(st.lists(st.lists(st.integers(0, 4), min_size=12, max_size=12), min_size=2, max_size=5))
def test_the_same_regions_twice_give_no_moves_whatever_came_before(sections):
    whole, *periods = (np.array([1, *own]) for own in sections)
    periods.append(np.array([0, 3, 4, 1, 2])[periods[-1]])
    volumes = list(np.random.default_rng(0).lognormal(size=(len(periods), 13)))
    numbered = numbered_through(periods, volumes, whole)
    assert (numbered[-1] == numbered[-2]).all()
    for own, numbers in zip(periods, numbered, strict=True):
        assert len(set(zip(own, numbers, strict=True))) == len(set(own)) == len(set(numbers))


def test_over_time_and_compare_find_the_same_moves():
    rng = np.random.default_rng(3)
    towns = [rng.permutation(np.arange(24) % 4) for _ in range(3)]
    history = ex.track_regions(ex.cut_regions(towns_by_year(*towns, towns[-1]), k=4))
    moves = history.moves
    assert "3" not in set(moves["to_period"])
    for (_, before), (period, after) in pairwise(history.periods.items()):
        alone = (ex.cut_regions(own.hierarchy, k=4) for own in (before, after))
        assert set(ex.who_moved(*alone).index) == set(moves.index[moves["to_period"] == period])


def test_a_place_that_is_absent_for_a_year_has_not_moved():
    table = years().query("year != 2020 or (`from` != 8 and to != 8)")
    history = ex.track_regions(ex.cut_regions(ex.infer_regions(ex.load(table, period="year")), k=3))
    assert history.sections.at[8, "2020"] == 0 and history.moves.index.tolist() == [3]
    sections = history.sections
    for before, after in (
        (sections["2019"], sections["2020"]),
        (history.periods["2019"], history.periods["2020"]),
    ):
        assert ex.who_moved(before, after).index.tolist() == [3]


def test_a_guest_does_not_leave_with_the_number_of_its_host():
    """The second region joins the first, outgrows it, and stays as the first joins the third."""
    periods = np.array([[1, 1, 2, 2, 3, 3], [1, 1, 1, 1, 2, 2], [2, 2, 1, 1, 2, 2]])
    volumes = np.array([[9, 9, 1, 1, 30, 30], [5, 5, 6, 6, 30, 30], [5, 5, 20, 20, 30, 30]], float)
    assert numbered_through(periods, volumes, periods[0])[2].tolist() == [3, 3, 2, 2, 3, 3]


def test_a_number_comes_back_only_to_the_region_that_last_had_it():
    """Number 2 drifts from the third and fourth places to the fifth and sixth, and then ends."""
    periods = np.array(
        [[1, 1, 2, 2, 1, 1], [1, 1, 2, 2, 2, 2], [1, 1, 1, 1, 2, 2], [1, 1, 2, 2, 1, 1]]
    )
    volumes = np.tile([9.0, 9, 1, 1, 2, 2], (4, 1))
    assert numbered_through(periods, volumes, periods[1])[3].tolist() == [1, 1, 3, 3, 1, 1]


def on_a_grid(seed, swaps=(), side=12, scale=60):
    """Three draws of flows that fall with distance. In the last, pairs of places swap positions."""
    rng, tables = np.random.default_rng(seed), {}
    size, at = rng.lognormal(0, 0.5, side * side), np.arange(side * side)
    for period in range(3):
        for a, b in swaps if period == 2 else ():
            at[[a, b]] = at[[b, a]]
        x, y = np.divmod(at, side)
        mean = scale * np.outer(size, size) / (1 + np.hypot(x - x[:, None], y - y[:, None])) ** 3
        origin, dest = (counts := rng.poisson(mean)).nonzero()
        tables[period] = pd.DataFrame(
            {"origin": origin, "dest": dest, "flow": counts[origin, dest]}
        )
    return by_period(tables)


def moves_of(table, **cut):
    hierarchy = ex.infer_regions(ex.load(table, period="when"))
    return ex.track_regions(ex.cut_regions(hierarchy, **cut)).moves


@pytest.mark.parametrize("cut", [{"k": 7}, {"min_containment": 0.6, "search": False}])
@pytest.mark.parametrize("unit", [1, 40, 0.001])
def test_noise_alone_gives_no_real_moves_and_planted_moves_are_real(cut, unit):
    swaps = [(0, 143), (13, 130), (22, 121)]
    table = on_a_grid(0, swaps)
    moves = moves_of(table.assign(flow=table["flow"] * unit), **cut)
    real = moves[~moves["within_noise"]]
    assert (moves["to_period"] == "1").sum() > 10
    assert set(real.index) >= set(np.ravel(swaps)) and set(real["to_period"]) == {"2"}
    for other in set(real.index) - set(np.ravel(swaps)):  # its neighbour is new, so its flows are
        assert np.isin(np.abs(np.ravel(swaps) - other), (1, 12)).any()


def test_many_small_places_show_a_split_that_none_shows_alone():
    rng, halves = np.random.default_rng(0), np.arange(200) // 100
    means = np.full((200, 200), 0.1), np.where(halves[:, None] == halves, 0.17, 0.03)
    earlier, later, again = (ex.load(rng.poisson(means[at])).flows for at in (0, 1, 0))
    before, after = np.ones(200, int), halves + 1
    assert not within_noise(earlier, later, before, after)[100:].any()
    assert within_noise(earlier, again, before, after).all()


@pytest.mark.parametrize("settings", [{}, {"spatial": True, "effort": 0.1}])
def test_a_saved_run_has_its_periods_without_a_refit(settings, tmp_path, monkeypatch):
    places = pd.DataFrame({"id": range(12), "lat": np.arange(12) ** 1.5, "lon": 0})
    hierarchy = ex.infer_regions(ex.load(years(), places, period="year"), **settings)
    history = ex.track_regions(regions := ex.cut_regions(hierarchy, k=3).renamed({1: "Mine"}))
    finer = ex.track_regions(ex.cut_regions(hierarchy, k=5))
    ex.save(regions, tmp_path / "run.hierarchy")
    monkeypatch.delattr(tracking, "region_stages")
    saved = ex.reopen(tmp_path / "run.hierarchy")
    again = ex.track_regions(ex.cut_regions(saved))
    assert again.table.equals(history.table) and again.moves.equals(history.moves)
    assert ex.track_regions(ex.cut_regions(saved, k=5)).sections.equals(finer.sections)


def test_a_run_of_format_2_keeps_its_regions_and_names(tmp_path):
    """It was cut with min_size=1800 for the sum of three years, and two regions were named."""
    opened = ex.reopen(FIXTURES / "regions-2-years.hierarchy", ex.load(years(), period="year"))
    ex.save(opened, tmp_path / "again.hierarchy")
    for hierarchy in (opened, ex.reopen(tmp_path / "again.hierarchy")):
        regions = ex.cut_regions(hierarchy)
        assert not regions.cut.rule.search and hierarchy.outputs.changed(min_size=1).search
        assert regions.section.tolist() == [3, 3, 3, 2, 2, 2, 2, 2, 1, 1, 1, 1]
        for own in (regions, *ex.track_regions(regions).periods.values()):
            assert own.place_labels[[0, 4]].tolist() == ["Old town", "New town"]


def test_no_other_region_takes_the_number_of_the_united_states(data_dir):
    table = pd.read_csv(data_dir / "abel-sander-2014.csv.gz", low_memory=False)
    ends = {"country_orig_id": "origin", "country_dest_id": "dest"}
    columns = [f"countryflow_{year}" for year in (1990, 1995, 2000, 2005)]
    table = table.rename(columns=ends).melt(list(ends.values()), columns, "when", "flow")
    hierarchy = ex.infer_regions(ex.load(table, period="when"))
    for k in (5, 8, 12):
        whole = ex.cut_regions(hierarchy, k)
        for own in ex.track_regions(whole).periods.values():
            assert (
                own.section["USA"] == whole.section["USA"]
                or whole.section["USA"] not in own.members
            )


@given(st.lists(st.integers(0, 9), min_size=20, max_size=20).filter(any))
def test_the_pairs_weigh_as_much_as_those_of_scipys_dense_solver(cells):
    table = 20.0 * np.reshape(cells, (4, 5)) ** 3
    rows, columns = _heaviest_pairs(sparse.coo_array(table))
    assert len(set(rows)) == len(set(columns)) == len(rows)
    assert table[rows, columns].sum() == table[linear_sum_assignment(table, maximize=True)].sum()


def test_the_command_and_the_app_say_which_moves_are_within_noise(tmp_path, capsys):
    on_a_grid(0, [(0, 143)]).to_csv(tmp_path / "grid.csv", index=False)
    options = ["--period=when", "--k=7", "--effort=0.1", f"--out={tmp_path / 'out'}"]
    assert main(["regions", str(tmp_path / "grid.csv"), *options]) == 0
    moves = pd.read_csv(tmp_path / "out" / "moves.csv")
    assert f"{moves['within_noise'].sum()} of them within noise" in "".join(capsys.readouterr())
    with manual_workers() as workers:
        visitor = Visitor(workers, "page=runs")
        visitor.drop("run.hierarchy", (tmp_path / "out" / "run.hierarchy").read_bytes())
        visitor.click("Over time")
        visitor.slide("Period", 3)  # the first stop is the sum
    listed = visitor.view._panels["over-time"]._moves.object.split("</p>")
    assert "within noise" not in listed[0] and "within noise" in listed[-2]
