import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, fcluster, is_valid_linkage
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import squareform

import explorer as ex
from explorer.regions.merges import Merges
from explorer.regions.model import Fit
from explorer.regions.objectives import OBJECTIVES
from explorer.regions.rooting import apply_root_rule
from explorer.regions.settings import METHODS
from tests.reference import adjusted_rand_index, objective_value, seeds

every_method = pytest.mark.parametrize("method", METHODS)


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


def affinity(fit):
    count = len(fit.w_out)
    return Merges.of([(np.arange(count), fit)], count).affinity()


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
    rooted = apply_root_rule(fit)
    before, after = (np.outer(f.w_out, f.w_in) * affinity(f) for f in (fit, rooted))
    assert after == pytest.approx(before, rel=1e-7)
    assert np.log(squareform(affinity(rooted))).mean() == pytest.approx(0, abs=1e-8)


@given(st.integers(4, 12), seeds)
def test_no_other_root_hangs_places_more_evenly(count, seed):
    rooted = apply_root_rule(random_fit(count, seed))
    inner = nx.Graph()
    inner.add_nodes_from(rooted.parent[:count])
    for node in range(count, len(rooted.parent)):
        if (above := rooted.parent[node]) >= 0:
            inner.add_edge(node, above, weight=rooted.log_f[node] - rooted.log_f[above])
    distance = dict(nx.all_pairs_dijkstra_path_length(inner))
    chosen = rooted.log_f[rooted.parent[:count]].var()
    for a, b, length in inner.edges(data="weight"):
        for along in np.linspace(0, length, 12):
            depths = [
                min(distance[a][at] + along, distance[b][at] + length - along)
                for at in rooted.parent[:count]
            ]
            assert np.var(depths) >= chosen - 1e-9


@every_method
@settings(max_examples=12)
@given(st.integers(2, 10), seeds, st.sampled_from(list(OBJECTIVES)), st.sampled_from([0.4, 30]))
def test_every_fit_is_an_ultrametric_whose_sections_nest(method, count, seed, objective, mean):
    flows = random_flows(count, seed, mean)
    flows[0, 1] += 1
    hierarchy = ex.infer_regions(ex.load(flows), method=method, objective=objective, seed=seed)
    h, pairs = hierarchy.distances().to_numpy(), hierarchy.pairs()
    assert (h <= np.maximum(h[:, None, :], h[None, :, :]).min(axis=2)).all()
    assert (pairs["h"] > 0).all() and (pairs["h"] <= 1).all() and np.isfinite(pairs["fitted"]).all()
    assert is_valid_linkage(hierarchy.linkage)
    assert squareform(cophenet(hierarchy.linkage)) == pytest.approx(h)
    value = objective_value(objective, pairs["observed"], pairs["fitted"])
    assert hierarchy.objective_value == pytest.approx(value, rel=1e-8, abs=1e-8)

    coarser = hierarchy.section(1)
    for k, level in hierarchy.levels.items():
        section = hierarchy.section(k)
        flowing = section[section > 0]
        assert sorted(set(flowing)) == list(range(1, k + 1))
        assert section.equals(hierarchy.section(level=level))
        assert (coarser.groupby(section).nunique() == 1).all()
        assert (section[section != coarser] > coarser.max()).all()  # only what leaves is renumbered
        scipys = fcluster(hierarchy.linkage, level, "distance")[section > 0]
        assert len(set(scipys)) == len(set(zip(scipys, flowing, strict=True))) == k
        coarser = section


@every_method
def test_poisson_keeps_every_places_totals(method):
    pairs = ex.infer_regions(ex.load(random_flows(12, 1)), method=method).pairs()
    for end in ("origin", "destination"):
        totals = pairs.groupby(end, observed=True)[["observed", "fitted"]].sum()
        assert totals["fitted"].to_numpy() == pytest.approx(totals["observed"].to_numpy(), rel=1e-7)


@every_method
@pytest.mark.parametrize("objective", OBJECTIVES)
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


@every_method
def test_unknown_flows_are_left_out_and_not_taken_as_zero(method):
    flows = np.outer([1.0, 2, 3, 4, 5], [5.0, 1, 4, 2, 3])
    flows[1, 2] = np.nan
    pairs = (
        ex.infer_regions(ex.load(flows), method=method).pairs().set_index(["origin", "destination"])
    )
    assert pd.isna(pairs.loc[("1", "2"), "observed"])
    assert pairs.loc[("1", "2"), "fitted"] == pytest.approx(8, rel=0.02)


@every_method
@pytest.mark.parametrize("unit", [2.0**-200, 2.0**200])
def test_the_unit_of_flows_does_not_matter(method, unit):
    flows = random_flows(8, 2)
    plain, scaled = (ex.infer_regions(ex.load(f), method=method) for f in (flows, flows * unit))
    assert scaled.section(4).equals(plain.section(4))
    assert scaled.objective_value == pytest.approx(plain.objective_value * unit)


def test_an_unattainable_k_says_what_was_given():
    hierarchy = ex.infer_regions(ex.load(random_flows(3, 0)))  # three places have no inner edge
    assert hierarchy.section(2).name == "k1"
    assert hierarchy.section(50).name == "k3"


def test_no_flow_at_all_is_refused():
    with pytest.raises(ex.ExplorerError, match="no flow"):
        ex.infer_regions(ex.load(np.eye(3)))


@pytest.mark.parametrize(("objective", "best_known"), [("poisson", 1_899_869), ("chi2", 2_076_993)])
def test_the_papers_search_on_migration(data_dir, objective, best_known):
    hierarchy = ex.infer_regions(ex.load("us-migration"), method="paper", objective=objective)
    assert best_known < hierarchy.objective_value < 1.3 * best_known
