import tracemalloc
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import xlogy

import explorer as ex
from explorer.regions.ancestors import lowest_common_merges
from explorer.regions.checking.held_out import Fold
from explorer.regions.checking.mask import Mask
from explorer.regions.models.baselines import fixed_strengths
from explorer.regions.models.gravity import Gravity
from explorer.regions.modular.crossover import best_of
from explorer.regions.modular.levels import levelled, merge_sums
from explorer.regions.modular.linked import linked, parts_of, replay
from explorer.regions.modular.moves import move_subtrees, subtrees_to_move, swept
from explorer.regions.modular.start import agglomerate
from explorer.stopping import stop_flag
from tests.planted import plant, plant_trips
from tests.reference import adjusted_rand_index, objective_value, seeds
from tests.regions.test_region_search import on_a_map
from tests.regions.test_regions import modularity, random_flows

sizes = st.integers(3, 25)


def awkward_data(count, seed):
    """Sparse or dense, with unknown pairs, and with distances."""
    rng = np.random.default_rng(seed)
    flows = random_flows(count, seed, rng.choice([0.2, 20]))
    flows[rng.random(flows.shape) < rng.choice([0, 0.15])] = np.nan
    flows[0, 1] = flows[1, 2] = 3
    distances = rng.uniform(1, 9, flows.shape)
    return replace(ex.load(flows), own_distances=distances + distances.T)


def any_graph(count, seed):
    data, rng = awkward_data(count, seed), np.random.default_rng(seed)
    mask = Mask.folds(count, 5, rng)[0] if seed % 2 and count > 10 else Mask.of_all(count)
    expectation = Gravity(data, "power").fit(mask) if seed % 3 == 0 else fixed_strengths(data, mask)
    return expectation.graph(mask, 1.0), expectation, mask


def random_tree(count, rng):
    loose, parts = list(range(count)), []
    while len(loose) > 1:
        parts.append([loose.pop(rng.integers(len(loose))) for _ in range(2)])
        loose.append(count + len(parts) - 1)
    return np.array(parts, np.int32)


def clusters_of(parts):
    clusters = [frozenset([place]) for place in range(len(parts) + 1)]
    for first, second in parts:
        assert not clusters[first] & clusters[second]
        clusters.append(clusters[first] | clusters[second])
    assert len(clusters[-1]) == len(parts) + 1
    return clusters


def all_pairs(count):
    return np.arange(count)[:, None], np.arange(count)


@given(sizes, seeds)
def test_sums_by_merge_are_those_of_the_pairs_in_view(count, seed):
    graph, expectation, mask = any_graph(count, seed)
    flows, parts = expectation.dataset.flows, random_tree(count, np.random.default_rng(seed))
    in_view, clusters = flows.known() & mask.shows(*all_pairs(count)), clusters_of(parts)
    tables = flows.observed() * in_view, expectation.between(*all_pairs(count)) * in_view
    for sums, table in zip(merge_sums(graph, parts), tables, strict=True):
        blocks = [np.ix_(list(clusters[a]), list(clusters[b])) for a, b in parts]
        assert sums == pytest.approx([(table + table.T)[at].sum() for at in blocks], abs=1e-7)
    assert graph.expected() == pytest.approx(tables[1].sum())
    first, second = np.triu_indices(count, 1)
    for a, b, merge in zip(first, second, lowest_common_merges(parts, first, second), strict=True):
        assert clusters[count + merge] == min((c for c in clusters if {a, b} <= c), key=len)


@given(sizes, seeds)
def test_a_cold_sweep_never_loses_and_a_crossover_beats_both_parents(count, seed):
    graph, rng = any_graph(count, seed)[0], np.random.default_rng(seed)
    start = levelled(graph, agglomerate(graph))
    first, second = (swept(graph, start, np.ones(2), rng, stop_flag()) for _ in range(2))
    child = best_of(graph, first, second)
    assert child.likelihood >= max(first.likelihood, second.likelihood)
    assert set(clusters_of(child.parts)) <= {*clusters_of(first.parts), *clusters_of(second.parts)}
    cooled = swept(graph, first, np.zeros(1), rng, stop_flag())
    assert cooled.likelihood >= first.likelihood - 1e-7 * abs(first.likelihood)


@given(sizes, seeds, st.integers(1, 4))
def test_replayed_moves_give_a_tree_and_those_of_one_shard_its_own(count, seed, shards):
    graph, rng = any_graph(count, seed)[0], np.random.default_rng(seed)
    tree = levelled(graph, agglomerate(graph))
    links, moves = linked(tree.parts), []
    for movers in np.array_split(subtrees_to_move(tree, links, rng), shards):
        moves.append(
            move_subtrees(graph, tree, copy := links.copy(), movers, 1.0, rng, stop_flag())
        )
    replay(links, np.vstack(moves), np.cumsum([len(own) for own in moves]))
    replayed = set(clusters_of(parts_of(links, rng)))
    assert shards > 1 or replayed == set(clusters_of(parts_of(copy, rng)))


@pytest.mark.parametrize("seed", range(4))
def test_six_places_get_the_best_of_all_945_trees(seed):
    def trees(loose, parts):
        if len(loose) == 1:
            yield np.array(parts, np.int32)
        for pair in combinations(loose, 2):
            yield from trees([*(set(loose) - {*pair}), 6 + len(parts)], [*parts, pair])

    data, everything = ex.load(random_flows(6, seed)), Mask.of_all(6)
    graph = fixed_strengths(data, everything).graph(everything, 1.0)
    best = max(levelled(graph, parts).likelihood for parts in trees(list(range(6)), []))
    found = ex.infer_regions(data, seed=seed).merges.parts
    assert levelled(graph, found).likelihood == pytest.approx(best)


def test_strengths_are_the_totals_and_the_section_at_one_half_is_the_most_modular():
    flows = plant(60, 3).flows
    hierarchy = ex.infer_regions(ex.load(flows))
    expected = np.outer(flows.sum(axis=1), flows.sum(axis=0)) / flows.sum()
    assert np.outer(hierarchy.w_out, hierarchy.w_in) == pytest.approx(expected)
    by_k = [modularity(flows, hierarchy.section(k).to_numpy()) for k in range(1, 15)]
    assert hierarchy.count_at(0.5) == 1 + np.argmax(by_k)
    graph = nx.DiGraph(flows)
    louvain = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
    assert max(by_k) >= louvain - 1e-9
    assert modularity(flows, ex.modularity_section(ex.load(flows)).to_numpy()) >= louvain - 1e-9


def test_unknown_flows_are_not_taken_as_zero():
    planted = plant(24, 1, groups=3, subgroups=1)
    flows, own = planted.flows.astype(float), np.flatnonzero(planted.top == planted.top[0])
    flows[0, own[3:]] = flows[own[3:], 0] = np.nan
    hierarchy = ex.infer_regions(ex.load(flows))
    assert adjusted_rand_index(hierarchy.section(3), planted.top) == 1
    as_zero = ex.infer_regions(ex.load(np.nan_to_num(flows)))
    assert hierarchy.w_out[0] > 1.05 * as_zero.w_out[0]
    pairs = hierarchy.pairs().dropna()
    value = objective_value("poisson", pairs["observed"], pairs["fitted"])
    assert hierarchy.objective_value == pytest.approx(value)


@pytest.mark.parametrize("form", ["curve", "bins", "power", "exponential"])
def test_gravity_keeps_every_total_and_equals_the_dense_fit(form):
    data = on_a_map(plant(40, 2, decay=1.5))
    expected = Gravity(data, form).fit(Mask.of_all(40)).between(*all_pairs(40)) * data.flows.known()
    observed = data.flows.observed()
    for axis in (0, 1):
        assert expected.sum(axis) == pytest.approx(observed.sum(axis), rel=2e-3)
    dense = ex.infer_regions(data, method="search", spatial=True, decay=form, effort=0.01)
    value = objective_value("poisson", observed.ravel(), expected.ravel())
    assert value == pytest.approx(dense.baseline_value, rel=2e-3)


def test_held_out_deviances_are_those_of_the_hidden_pairs():
    flows, rng = plant(30, 4, groups=3, subgroups=2).flows, np.random.default_rng(0)
    data, masks, known = ex.load(flows), Mask.folds(30, 4, rng), ~np.eye(30, dtype=bool)
    assert (sum(~mask.shows(*all_pairs(30)) for mask in masks) == 1).all()
    fold = Fold(fixed_strengths(data, masks[0]), masks[0])
    merges, expected = fold.refit(0, 0.1, print), fold.expectation.between(*all_pairs(30))
    shown = masks[0].shows(*all_pairs(30))

    def deviance(f):
        seen, fitted = flows[known & ~shown], (expected * f)[known & ~shown]
        return 2 * (xlogy(seen, seen / fitted) - seen + fitted).sum()

    def by_class(classes):
        seen, sizes = (
            np.bincount(classes[known & shown], t[known & shown]) for t in (flows, expected)
        )
        return deviance((seen / np.maximum(sizes, 1e-300))[np.minimum(classes, len(seen) - 1)])

    assert fold.tree_deviance(merges) == pytest.approx(deviance(merges.affinity()))
    assert fold.baseline_deviance() == pytest.approx(by_class(np.zeros((30, 30), int)))
    two = merges.cut(2)
    at_two = by_class(np.where(two[:, None] == two, two, 0))
    assert fold.partition_deviance(two) == pytest.approx(at_two)
    by_k = [fold.baseline_deviance(), at_two, fold.tree_deviance(merges)]
    assert fold.section_deviances(merges)[[0, 1, -1]] == pytest.approx(by_k)


def test_the_check_suggests_more_than_thirty_regions_where_there_are():
    planted = plant_trips(900, 30_000, 0, groups=45, subgroups=1, shares=(0.8, 0))
    check = ex.check_regions(ex.infer_regions(ex.load(planted.flows), effort=0.2))
    assert check.suggested_k == 45 and check.by_k.index.max() >= 800


def test_a_fit_says_when_its_flows_hold_no_hierarchy():
    flights = ex.load("us-state-flights")
    assert "no clear hierarchy beyond gravity" in ex.infer_regions(flights, spatial=True).notes[0]
    assert ex.infer_regions(flights).notes == ()
    noise = ex.load(nx.gnm_random_graph(100, 500, seed=0))
    assert (
        "no clear hierarchy beyond strengths alone" in ex.infer_regions(noise, effort=0.1).notes[0]
    )


@pytest.mark.parametrize("seed", range(3))
def test_nine_blocks_in_three_groups(seed):
    block = np.arange(9)
    chances = np.where(block[:, None] // 3 == block // 3, 0.08, 0.01) + 0.32 * np.eye(9)
    data = ex.load(nx.stochastic_block_model([20] * 9, chances, seed=seed))
    hierarchy = ex.infer_regions(data, seed=seed)
    assert adjusted_rand_index(hierarchy.section(3), np.arange(180) // 60) >= 0.95
    assert adjusted_rand_index(hierarchy.section(9), np.arange(180) // 20) >= 0.9


@pytest.mark.parametrize("seed", range(3))
def test_fragments_do_not_use_up_k(seed):
    planted = plant_trips(600, 30_000, seed, groups=5, subgroups=1, shares=(0.8, 0))
    flows = np.pad(planted.flows.toarray(), (0, 6))
    for first, neighbour in ((600, 0), (602, 1), (604, 2)):
        flows[first, first + 1] = flows[first + 1, first] = 30
        flows[first, neighbour] = 1
    hierarchy = ex.infer_regions(ex.load(flows), effort=0.2)
    five = hierarchy.section(5).to_numpy()
    assert adjusted_rand_index(five[:600], planted.top) > 0.97
    assert five[600:].tolist() == five[[0, 0, 1, 1, 2, 2]].tolist()
    pairs = hierarchy.pairs()
    value = objective_value("poisson", pairs["observed"], pairs["fitted"])
    assert hierarchy.objective_value == pytest.approx(value)


def test_county_migration_has_five_regions_and_not_a_giant_with_fragments(data_dir):
    five = ex.infer_regions(ex.load(data_dir / "us-county-migration.csv.gz")).section(5)
    assert five[five > 0].value_counts(normalize=True).between(0.02, 0.6).all()


def test_one_seed_gives_one_result_on_any_number_of_cores(monkeypatch):
    data, linkages = ex.load(plant_trips(3_000, 60_000, 0, 4, 3).flows), []
    for cores in (1, 3):
        monkeypatch.setattr("loky.cpu_count", lambda cores=cores: cores)
        linkages.append(ex.infer_regions(data, effort=0.1).linkage)
    assert np.array_equal(*linkages)


def test_25_000_places_need_no_table_of_all_pairs(tmp_path):
    planted = plant_trips(25_000, 400_000, 0, groups=6, subgroups=5)
    data = ex.load(planted.flows)
    tracemalloc.start()
    hierarchy = ex.infer_regions(data, effort=0.2)
    check = ex.check_regions(hierarchy, folds=2)
    check.place_stability(10_000)
    for name in ("run.hierarchy", "regions.csv", "summary.json", "hierarchy.nwk"):
        ex.export(hierarchy, tmp_path / name)
    reopened = ex.reopen(tmp_path / "run.hierarchy")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25_000**2 / 2
    assert adjusted_rand_index(reopened.section(6), planted.top) > 0.98
    assert adjusted_rand_index(reopened.section(30), planted.lower) > 0.95
    with pytest.raises(ex.ExplorerError, match=r"pairs has a value for every pair.* 6,000 places"):
        hierarchy.pairs()


@pytest.mark.parametrize(
    ("name", "leiden", "paris_shortfall"),
    [
        ("us-county-commuting", [0.9457, 0.9279, 0.9033, 0.8650, 0.8069, 0.7191], 0.0102),
        ("belgium-commuting", [0.7613, 0.6670, 0.5601, 0.4279, 0.2948, 0.1584], 0.0129),
    ],
)
def test_real_flows_fall_short_of_leiden_by_a_third_of_paris(
    data_dir, name, leiden, paris_shortfall
):
    """The references are from igraph and scikit-network, at resolutions from 1/4 to 8."""
    data = ex.load(data_dir / f"{name}.csv.gz")
    hierarchy, graph = ex.infer_regions(data, seed=7), nx.DiGraph(data.flows.weights)
    ours = []
    for resolution in 2.0 ** np.arange(-2, 4):
        section = hierarchy.section(level=1 / (1 + resolution))
        regions = section.groupby(section).indices.values()
        ours.append(nx.community.modularity(graph, regions, resolution=resolution))
    assert np.mean(leiden) - np.mean(ours) < paris_shortfall / 3
    assert hierarchy.section(12).value_counts(normalize=True).max() < 0.3


def test_the_catalogue_reads_the_published_county_table(data_dir):
    data = ex.load("us-county-commuting")
    assert (len(data.names), data.flows.weights.nnz) == (3_221, 132_484)
    assert data.flows.weights.sum() == 38_911_585
    assert data.names[data.flows.ids.index("46113")] == "Oglala Lakota, SD"
