from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, fcluster, is_valid_linkage
from scipy.linalg import block_diag
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import squareform

import explorer as ex
from explorer.declaring import declared
from explorer.regions.ancestors import by_level
from explorer.regions.fitted.free_strengths import binary_merges
from explorer.regions.fitted.model import Fit
from explorer.regions.fitted.rooting import apply_root_rule
from explorer.regions.merges import Merges
from explorer.regions.models.objectives import OBJECTIVES
from explorer.regions.settings import RegionSettings
from tests.reference import adjusted_rand_index, objective_value, seeds

METHODS = declared(RegionSettings)["method"].choices

every_method = pytest.mark.parametrize("method", METHODS)
free_strengths = pytest.mark.parametrize("method", ["search", "paper"])
MODELS = [("modular", "poisson"), *product(("search", "paper"), OBJECTIVES)]


def random_flows(count, seed, mean=20):
    rng = np.random.default_rng(seed)
    return rng.poisson(mean * rng.lognormal(size=(count, count))).astype(float)


def random_fit(count, seed):
    rng = np.random.default_rng(seed)
    parent, log_f, loose = [-1] * count, [0.0] * count, list(range(count))
    while len(loose) > 1:
        for _ in range(min(len(loose), rng.integers(2, 4))):
            parent[loose.pop(rng.integers(len(loose)))] = len(parent)
        loose.append(len(parent))
        parent.append(-1)
        log_f.append(log_f[-1] - rng.exponential())
    return Fit(
        np.array(parent, np.int32), np.array(log_f), *rng.lognormal(size=(2, count)), np.empty(0)
    )


def merges_of_fit(fit):
    count = len(fit.w_out)
    return Merges(*by_level(*binary_merges([(np.arange(count), fit)], count)), aside=0)


def affinity(fit):
    return merges_of_fit(fit).affinity()


def modularity(flows, regions):
    graph = nx.DiGraph(flows * ~np.eye(len(flows), dtype=bool))
    return nx.community.modularity(graph, [np.flatnonzero(regions == r) for r in set(regions)])


@pytest.mark.parametrize("name", OBJECTIVES)
def test_closed_forms_find_the_best_factor(name):
    objective, (observed, others) = OBJECTIVES[name], np.random.default_rng(0).gamma(2, size=(2, 9))
    pull, mass = (terms.sum() for terms in objective.terms(observed, others))

    def value(factor):
        return objective_value(name, observed, factor * others)

    best = minimize_scalar(value, bounds=(0.01, 50), options={"xatol": 1e-9}).x
    assert objective.best_factor(pull, mass) == pytest.approx(best, rel=1e-5)
    assert objective.cost(pull, mass, 2.0) - objective.cost(pull, mass, 3.0) == pytest.approx(
        value(2) - value(3)
    )


@given(st.integers(2, 14), seeds)
def test_rooting_keeps_every_prediction_and_fixes_the_scale(count, seed):
    fit = random_fit(count, seed)
    rooted = apply_root_rule(fit, random_flows(count, seed))
    before, after = (np.outer(f.w_out, f.w_in) * affinity(f) for f in (fit, rooted))
    assert after == pytest.approx(before, rel=1e-7)
    assert np.log(squareform(affinity(rooted))).mean() == pytest.approx(0, abs=1e-8)


@given(st.integers(4, 12), seeds)
def test_the_root_is_the_evenest_point_on_the_edge_of_highest_modularity(count, seed):
    flows = random_flows(count, seed) * ~np.eye(count, dtype=bool)
    rooted = apply_root_rule(random_fit(count, seed), flows)
    tree = nx.Graph((node, above) for node, above in enumerate(rooted.parent) if above >= 0)
    root = rooted.parent.argmin()
    if tree.degree[root] > 2:
        assert tree.degree[root] == count  # a star has no inner edge
        return

    def side_of(edge):
        below = nx.node_connected_component(nx.restricted_view(tree, [], [edge]), edge[0])
        return np.isin(range(count), list(below))

    top_edge = min(tree[root]), root
    best = max(modularity(flows, side_of(edge)) for edge in tree.edges if min(edge) >= count)
    assert modularity(flows, side_of(top_edge)) == pytest.approx(best)
    depths, sign = rooted.log_f[rooted.parent[:count]], np.where(side_of(top_edge), -1, 1)
    down, up = rooted.log_f[sorted(tree[root])] - rooted.log_f[root]
    for shift in np.linspace(-up, down, 12):
        assert (depths + sign * shift).var() >= depths.var() - 1e-9


@every_method
@settings(max_examples=12)
@given(st.integers(2, 10), seeds, st.sampled_from(list(OBJECTIVES)), st.sampled_from([0.4, 30]))
def test_every_fit_is_an_ultrametric_whose_sections_nest(method, count, seed, objective, mean):
    flows = random_flows(count, seed, mean)
    flows[0, 1] += 1
    objective = "poisson" if method == "modular" else objective
    hierarchy = ex.infer_regions(ex.load(flows), method=method, objective=objective, seed=seed)
    h, pairs = hierarchy.distances().to_numpy(), hierarchy.pairs()
    assert (h <= np.maximum(h[:, None, :], h[None, :, :]).min(axis=2)).all()
    assert (pairs["h"] > 0).all() and (pairs["h"] <= 1).all() and np.isfinite(pairs["fitted"]).all()
    assert is_valid_linkage(hierarchy.linkage)
    assert squareform(cophenet(hierarchy.linkage)) == pytest.approx(h)
    value = objective_value(objective, pairs["observed"], pairs["fitted"])
    assert hierarchy.objective_value == pytest.approx(value, rel=1e-8, abs=1e-8)

    coarser = hierarchy.section(1)
    for k in range(1, (coarser > 0).sum() + 1):
        section = hierarchy.section(k)
        flowing = section[section > 0]
        assert sorted(set(flowing)) == list(range(1, k + 1))
        assert (coarser.groupby(section).nunique() == 1).all()
        assert (section[section != coarser] > coarser.max()).all()  # only what leaves is renumbered
        coarser = section
    for k, level in hierarchy.levels.items():
        section = hierarchy.section(k)
        assert section.equals(hierarchy.section(level=level))
        scipys = fcluster(hierarchy.linkage, level, "distance")[section > 0]
        assert len(set(scipys)) == len(set(zip(scipys, section[section > 0], strict=True))) == k


@free_strengths
def test_poisson_keeps_every_places_totals(method):
    pairs = ex.infer_regions(ex.load(random_flows(12, 1)), method=method).pairs()
    for end in ("origin", "destination"):
        totals = pairs.groupby(end, observed=True)[["observed", "fitted"]].sum()
        assert totals["fitted"].to_numpy() == pytest.approx(totals["observed"].to_numpy(), rel=1e-7)


@pytest.mark.parametrize(("method", "objective"), MODELS)
def test_clear_groups_are_found(method, objective):
    rng, group = np.random.default_rng(4), np.repeat([0, 1, 2], 4)
    mean = np.outer(*rng.uniform(10, 20, (2, 12))) * np.where(group[:, None] == group, 30, 1)
    data = ex.load(rng.poisson(mean))
    # The paper's search stops in local optima, so it gets several starts.
    starts = range(5 if method == "paper" else 1)
    fits = [
        ex.infer_regions(data, method=method, objective=objective, seed=seed) for seed in starts
    ]
    hierarchy = min(fits, key=lambda fit: fit.objective_value)
    assert adjusted_rand_index(hierarchy.section(3), group) == 1
    assert hierarchy.explained > 0.95


@every_method
def test_idle_places_and_disconnected_parts(method):
    flows = np.zeros((9, 9))
    flows[:5, :5], flows[6:, 6:] = random_flows(5, 0), random_flows(3, 1)
    hierarchy = ex.infer_regions(ex.load(flows), method=method)
    assert hierarchy.section(2).tolist() == [1, 1, 1, 1, 1, 0, 2, 2, 2]
    assert hierarchy.distances().iloc[0, 5:].tolist() == [1, 1, 1, 1]
    assert len(hierarchy.notes) == 2


@free_strengths
def test_unknown_flows_are_left_out_and_not_taken_as_zero(method):
    flows = np.outer([1.0, 2, 3, 4, 5], [5.0, 1, 4, 2, 3])
    flows[1, 2] = np.nan
    pairs = (
        ex.infer_regions(ex.load(flows), method=method).pairs().set_index(["origin", "destination"])
    )
    assert pd.isna(pairs.loc[(1, 2), "observed"])
    assert pairs.loc[(1, 2), "fitted"] == pytest.approx(8, rel=0.02)


@every_method
@pytest.mark.parametrize("unit", [2.0**-200, 2.0**200])
def test_the_unit_of_flows_does_not_matter(method, unit):
    flows = random_flows(8, 2)
    plain, scaled = (ex.infer_regions(ex.load(f), method=method) for f in (flows, flows * unit))
    assert scaled.section(4).equals(plain.section(4))
    assert scaled.objective_value == pytest.approx(plain.objective_value * unit)


@every_method
def test_k_means_k_and_the_best_split_of_a_tie_comes_first(method):
    """Six parts have no flow between them, so all their splits are tied."""
    flows = block_diag(*(random_flows(3, seed) * (1 + seed) for seed in range(6)))
    hierarchy, part = ex.infer_regions(ex.load(flows), method=method), np.arange(18) // 3
    assert [hierarchy.section(k).nunique() for k in range(1, 20)] == [*range(1, 19), 18]
    assert hierarchy.section(50).name == "k18"
    for k in range(1, 6):
        before = hierarchy.section(k).to_numpy()
        splits = [
            np.where(np.isin(part, leaving), 0, before)
            for size in range(1, 6)
            for leaving in combinations(range(6), size)
            if len(set(before[::3][list(leaving)])) == 1
        ]
        best = max(modularity(flows, split) for split in splits)
        assert modularity(flows, hierarchy.section(k + 1).to_numpy()) == pytest.approx(best)
    assert hierarchy.describe_cut(3) == "h = 1.000, within a tie"


@every_method
def test_islands_do_not_use_up_k(method):
    flows = block_diag(random_flows(6, 0), [[0, 1], [2, 0]], [[0]], random_flows(3, 1))
    hierarchy = ex.infer_regions(ex.load(flows), method=method)
    assert hierarchy.section(2).tolist() == [1] * 6 + [0] * 3 + [2] * 3
    assert sorted(hierarchy.section(9)) == [0, 0, 0, *range(1, 10)]
    assert hierarchy.summary()["set_aside"] == ["6", "7", "8"]
    assert "under 1%" in hierarchy.notes[-1] and "('6', '7')" in hierarchy.notes[-1]
    assert hierarchy.fitted()[6, 7] > 0


def test_a_printed_level_gives_the_same_cut_also_near_0_and_1():
    size = np.geomspace(1, 1e7, 24)
    flows = np.outer(size, size) ** 0.5 * 0.02 ** np.abs(np.subtract.outer(*[np.arange(24)] * 2))
    flows = block_diag(flows, flows[::-1, ::-1] * 1.1)
    flows[23, 24] = 3
    hierarchy = ex.infer_regions(ex.load(flows))
    assert hierarchy.levels.iloc[-2] < 1e-5 and hierarchy.levels.iloc[0] > 1 - 1e-5
    for k in hierarchy.levels.index:
        typed = hierarchy.describe_cut(k).removeprefix("h = ")
        assert hierarchy.section(level=float(typed)).max() == k and len(typed) < 14


def test_the_method_follows_from_the_settings_unless_it_is_named():
    data = ex.load(random_flows(5, 0))
    given = ({}, {"objective": "chi2"}, {"loops": True})
    methods = [ex.infer_regions(data, effort=0.01, **one).settings.method for one in given]
    assert methods == ["modular", "search", "search"]
    with pytest.raises(ex.ExplorerError, match="modular cannot use the objective chi2"):
        ex.infer_regions(data, method="modular", objective="chi2")


def test_no_flow_at_all_is_refused():
    with pytest.raises(ex.ExplorerError, match="no flow"):
        ex.infer_regions(ex.load(np.eye(3)))


@pytest.mark.parametrize(("objective", "best_known"), [("poisson", 1_899_869), ("chi2", 2_076_993)])
def test_the_papers_search_on_migration(data_dir, objective, best_known):
    hierarchy = ex.infer_regions(ex.load("us-migration"), method="paper", objective=objective)
    assert best_known < hierarchy.objective_value < 1.3 * best_known
