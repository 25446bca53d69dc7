from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

import explorer as ex
from explorer.data.geography.places import Place, Places
from explorer.regions.fitted import search
from explorer.regions.fitted.model import Problem
from explorer.regions.fitted.unrooted import agglomerate
from explorer.regions.isotonic import isotonic_ratios
from explorer.regions.models.objectives import OBJECTIVES
from explorer.regions.partitions import overlaps as comparing
from tests.planted import plant
from tests.reference import adjusted_rand_index, objective_value, seeds
from tests.regions.test_regions import MODELS, merges_of_fit, random_fit, random_flows

best_methods = pytest.mark.parametrize("method", ["modular", "search"])


def on_a_map(planted):
    points = tuple(Place("", "", shapely.Point(*at)) for at in planted.lon_lat)
    return replace(ex.load(planted.flows), places=Places(points, ()))


@given(st.integers(4, 14), seeds, st.sampled_from(list(OBJECTIVES)), st.sampled_from([1, 30]))
def test_a_greedy_sweep_never_makes_a_fit_worse(count, seed, name, mean):
    known, rng = ~np.eye(count, dtype=bool), np.random.default_rng(seed)
    flows = (random_flows(count, seed, mean) + np.eye(count, k=1)) * known
    problem = Problem.of(flows, known, OBJECTIVES[name])
    tree = agglomerate(problem, *problem.fit_strengths(1.0)).swept(
        problem, np.full(2, flows.mean()), rng
    )
    for _ in range(3):
        before, tree = (
            problem.value(tree.affinity(), tree.u, tree.v),
            tree.swept(problem, np.zeros(1), rng),
        )
        assert problem.value(tree.affinity(), tree.u, tree.v) <= before * (1 + 1e-9) + 1e-9
    graph = nx.Graph(
        (node, above, {"weight": tree.length[node]})
        for node, above in enumerate(tree.parent)
        if above >= 0
    )
    assert nx.is_tree(graph) and (tree.length >= 0).all()
    assert [graph.degree[node] for node in range(len(graph))] == [1] * count + [3] * (count - 2)
    assert tree.affinity() == pytest.approx(
        np.exp(-nx.floyd_warshall_numpy(graph, range(len(graph))))[:count, :count]
    )


@pytest.mark.parametrize("name", OBJECTIVES)
def test_five_places_get_the_best_of_all_fifteen_trees(name):
    flows, pairs = random_flows(5, 3) + 1, ~np.eye(5, dtype=bool)

    def best_value(*cherries):
        cuts = [np.not_equal(*np.meshgrid(*[np.isin(range(5), cherry)] * 2)) for cherry in cherries]

        def value(x):
            fitted = np.exp(x[:5, None] + x[5:10] - x[10] * cuts[0] - x[11] * cuts[1])
            return OBJECTIVES[name].value(flows[pairs], fitted[pairs])

        return minimize(
            value, np.append(np.full(10, 1.6), [0, 0]), bounds=[(-9, 9)] * 10 + [(0, 9)] * 2
        ).fun

    edges = list(nx.complete_graph(5).edges)
    best = min(best_value(a, b) for a in edges for b in edges if a < b and not {*a} & {*b})
    found = ex.infer_regions(ex.load(flows), method="search", objective=name)
    assert found.objective_value == pytest.approx(best, rel=1e-4)


@pytest.mark.parametrize(("count", "mean_flow", "seed"), [(64, 30, 5), (90, 3, 6), (400, 0.5, 7)])
@best_methods
def test_planted_levels_are_recovered(method, count, mean_flow, seed):
    planted = plant(count, seed, mean_flow=mean_flow)
    hierarchy = ex.infer_regions(ex.load(planted.flows), method=method, effort=0.3)
    assert adjusted_rand_index(hierarchy.section(4), planted.top) >= 0.95
    flow_of_group = np.bincount(planted.top, planted.flows.sum(axis=1))
    if method == "search" or flow_of_group.max() < 3 * flow_of_group.min():
        assert adjusted_rand_index(hierarchy.section(12), planted.lower) >= 0.95
    # With strengths held, the subgroups of very unequal groups part at different levels.
    sections = [hierarchy.section(k).to_numpy() for k in range(1, 40)]
    for subgroup in range(12):
        inside = planted.lower == subgroup
        regions = (own == np.bincount(own[inside]).argmax() for own in sections)
        assert max((inside & own).sum() / (inside | own).sum() for own in regions) >= 0.9


@pytest.mark.parametrize("seed", [3, 6, 8])
@best_methods
def test_groups_that_ignore_geography_need_the_spatial_model(method, seed):
    planted = plant(64, seed, decay=2)
    plain, spatial = (
        ex.infer_regions(on_a_map(planted), method=method, spatial=on, effort=0.3)
        for on in (False, True)
    )
    assert adjusted_rand_index(plain.section(4), planted.top) < 0.5
    assert adjusted_rand_index(spatial.section(4), planted.top) >= 0.95
    assert adjusted_rand_index(spatial.section(12), planted.lower) >= 0.95


@pytest.mark.parametrize("method", ["modular", "search", "paper"])
@pytest.mark.parametrize("decay", ["curve", "bins", "power", "exponential"])
def test_every_form_of_g_reports_the_objective_of_its_pairs(method, decay):
    data = on_a_map(plant(12, 1, groups=2, subgroups=2, decay=1))
    joint, held = (
        ex.infer_regions(data, method=method, spatial=True, decay=decay, hold_decay=hold)
        for hold in (False, True)
    )
    for fit in (joint, held):
        pairs = fit.pairs()
        assert fit.objective_value == pytest.approx(
            objective_value("poisson", pairs["observed"], pairs["fitted"])
        )
        assert fit.objective_value < fit.baseline_value
    assert joint.objective_value < held.objective_value or method == "paper"


@best_methods
def test_sparse_links_do_not_drag_the_root_away(method):
    graph = nx.karate_club_graph()
    joined_officer = [int(club == "Officer") for _, club in graph.nodes(data="club")]
    assert (
        adjusted_rand_index(
            ex.infer_regions(ex.load(graph), method=method).section(2), joined_officer
        )
        > 0.7
    )


@pytest.mark.filterwarnings("error")
@best_methods
def test_neighbours_whose_flow_is_unknown_do_not_drift_together(method):
    """Distance leaves little hierarchy in these flights. Drift would double the deviance."""
    hierarchy = ex.infer_regions(
        ex.load("us-state-flights"), method=method, spatial=True, effort=0.05
    )
    held_out = ex.check_regions(hierarchy, folds=5).models
    assert held_out["hierarchy"] < 1.25 * held_out["gravity"]


@pytest.mark.filterwarnings("error")
def test_a_place_whose_strength_vanishes_does_not_spoil_the_search():
    flows = np.zeros((4, 4))
    flows[0, 3], flows[2, 1], flows[3, 1] = 1, 1e6, 7
    assert ex.infer_regions(ex.load(flows), objective="squared").objective_value < 1.001


@best_methods
def test_places_at_one_spot(method):
    planted = plant(12, 1, groups=2, subgroups=2)
    for decay in ("curve", "bins", "power", "exponential"):
        fit = ex.infer_regions(
            on_a_map(planted._replace(lon_lat=np.ones((12, 2)))),
            method=method,
            spatial=True,
            decay=decay,
        )
        assert adjusted_rand_index(fit.section(2), planted.top) == 1


@pytest.mark.parametrize(
    "graph",
    [nx.path_graph(150), nx.star_graph(9), nx.complete_graph(8), nx.balanced_tree(2, 4)],
    ids=["path", "star", "clique", "tree"],
)
@pytest.mark.parametrize(("method", "objective"), MODELS[:4])
def test_degenerate_networks(graph, method, objective):
    fit = ex.infer_regions(ex.load(graph), method=method, objective=objective, effort=0.05)
    assert np.isfinite(fit.pairs()[["fitted", "h"]]).all(axis=None)
    assert fit.objective_value <= fit.baseline_value + 1e-9


@settings(max_examples=15)
@given(st.integers(3, 9), seeds)
def test_levels_are_the_isotonic_regression(count, seed):
    merges = merges_of_fit(random_fit(count, seed))
    pull, mass = np.random.default_rng(seed).uniform(0.5, 3, (2, count - 1))
    rules = [
        {"type": "ineq", "fun": lambda f, inner=part - count, outer=merge: f[inner] - f[outer]}
        for merge, parts in enumerate(merges.parts)
        for part in parts[parts >= count]
    ]
    best = minimize(
        lambda f: (mass * (f - pull / mass) ** 2).sum(),
        np.ones(count - 1),
        constraints=rules,
        tol=1e-12,
    )
    assert isotonic_ratios(merges.parts, pull, mass) == pytest.approx(best.x, abs=1e-4)


def test_loops_get_a_level_of_their_own():
    flows = random_flows(9, 1) + np.diag(np.arange(300, 1200, 100))
    fit = ex.infer_regions(ex.load(flows), loops=True)
    assert fit.fitted().sum(axis=0) == pytest.approx(flows.sum(axis=0))
    assert np.trace(fit.fitted()) == pytest.approx(np.trace(flows), rel=1e-2)
    assert fit.objective_value == pytest.approx(
        objective_value("poisson", flows.ravel(), fit.fitted().ravel())
    )
    assert (np.diff(fit.linkage[:, 2]) >= 0).all() and 0 < fit.loop_level < fit.linkage[-1, 2]


@best_methods
def test_a_check_finds_the_planted_number_and_knows_noise(method):
    planted = plant(45, 2, groups=5, subgroups=1)
    check = ex.check_regions(ex.infer_regions(ex.load(planted.flows), method=method, effort=0.2))
    assert check.suggested_k == 5
    assert check.models.idxmin() in ("hierarchy", "modularity")
    assert (check.place_stability(5) == 1).all() and (check.region_stability(5) == 1).all()
    noise = plant(45, 2, ratios=(1, 1))
    check = ex.check_regions(ex.infer_regions(ex.load(noise.flows), method=method, effort=0.2))
    assert check.models.idxmin() != "hierarchy"
    assert check.by_k.loc[5, "stability"] < 0.6
    assert check.suggested_k == 1 and "no clear hierarchy beyond strengths alone" in check.verdict


def test_region_table_and_who_moved():
    data = ex.load("us-state-flights")
    before = pd.Series(1, list(data.flows.ids)).mask(lambda s: s.index.isin(["CA", "NV", "FL"]), 2)
    table, flows = (
        ex.region_table(data, before),
        pd.DataFrame(data.flows.observed() + np.diag(data.flows.loops), before.index, before.index),
    )
    members = ["CA", "FL", "NV"]
    assert (table.loc[2, "members"], table.loc[2, "pieces"]) == (members, 2)
    assert table.loc[2, "supply_containment"] == flows.loc[members, members].sum(
        axis=None
    ) / flows.loc[members].sum(axis=None)
    after = (3 - before).mask(before.index == "FL", 2)
    assert ex.who_moved(before, after).to_dict("index") == {"FL": {"before": 1, "after": 2}}
    assert comparing.adjusted_rand_index(
        np.array([0, 0, 1, 1]), np.array([0, 0, 1, 2])
    ) == pytest.approx(4 / 7)


def test_too_many_places_are_refused_at_once():
    with pytest.raises(ex.ExplorerError, match="search is limited to 6,000"):
        ex.infer_regions(ex.load(nx.path_graph(search.MAX_PLACES + 1)), method="search")
    with pytest.raises(ex.ExplorerError, match=r"spatial fit .* is limited to 12,000"):
        ex.infer_regions(ex.load(nx.path_graph(12_001)), spatial=True)


@pytest.mark.parametrize(
    ("name", "objective", "best_known"),
    [
        ("us-migration", "chi2", 2_076_993),
        ("us-migration", "poisson", 1_899_869),
        ("us-migration", "squared", 8.25185e9),
        ("NY_commuting_flows_2011.csv", "chi2", 708_970),
    ],
)
def test_best_known_values(data_dir, name, objective, best_known):
    data = ex.load(data_dir / name if name.endswith(".csv") else name)
    assert (
        ex.infer_regions(data, method="search", objective=objective, seed=11).objective_value
        <= 1.001 * best_known
    )


def test_the_papers_figures(data_dir):
    data = ex.load("us-migration")
    assert ex.modularity_section(data).max() in (3, 4)
    fit = ex.infer_regions(data, objective="chi2", spatial=True, decay="bins")
    assert fit.objective_value < 1_345_000
    assert fit.section(5)[["Florida", "New York", "New Jersey", "Pennsylvania"]].nunique() == 1


def test_a_section_counts_by_its_ids_in_any_order():
    data = ex.load("florentine")
    section = ex.infer_regions(data, effort=0.01).section(3)
    assert ex.region_table(data, section.sort_values()).equals(ex.region_table(data, section))
