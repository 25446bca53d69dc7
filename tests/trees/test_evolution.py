from collections import Counter
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import explorer as ex
from explorer.trees.draws import seeded_generator
from explorer.trees.operators import crossover, inject_path, mutate, roulette_shares
from explorer.trees.scoring.criteria import CRITERIA, LOCAL_FITNESS
from explorer.trees.starts import depth_first_tree
from tests.reference import assert_spans, networks, random_network, seeds


def paper(data, **settings):
    return ex.evolve(data, **{"method": "paper"} | settings)


@given(networks, seeds)
def test_every_operator_gives_a_spanning_tree(graph, seed):
    network, rng = ex.load(graph).network, np.random.default_rng(seed)
    parents = [depth_first_tree(network, rng) for _ in range(2)]
    before = [tree.parent.copy() for tree in parents]
    children = crossover(*parents, rng)
    for tree in (*parents, *children, mutate(children[0], 0.3, rng), mutate(children[1], 1, rng)):
        assert_spans(tree)
    assert all((tree.parent == old).all() for tree, old in zip(parents, before, strict=True))
    inherited = {frozenset(edge) for tree in parents for edge in tree.edges()}
    assert all(frozenset(edge) in inherited for tree in children for edge in tree.edges())
    assert children[0].parent.argmin() == children[1].parent.argmin()


@given(networks, seeds)
def test_a_start_is_depth_first(graph, seed):
    tree = depth_first_tree(ex.load(graph).network, np.random.default_rng(seed))
    downwards = nx.DiGraph(
        (parent, child) for child, parent in enumerate(tree.parent) if parent >= 0
    )
    assert all(nx.has_path(downwards, a, b) or nx.has_path(downwards, b, a) for a, b in graph.edges)


def test_a_path_is_injected_nearest_the_root_first():
    donor, host = np.array([-1, 0, 1, 2], np.int32), np.array([-1, 2, 3, 0], np.int32)
    assert inject_path(donor, host, 3, 0)  # in the other order, 3 under 2 would be a cycle
    assert host.tolist() == [-1, 0, 1, 2]


def test_an_injection_that_closes_a_cycle_is_rejected():
    donor, host = np.array([-1, 0, 1, 2], np.int32), np.array([-1, 2, 3, 0], np.int32)
    assert not inject_path(donor, host, 3, 2)


def test_mutation_changes_its_share_of_genes_and_picks_evenly():
    star = ex.baseline(ex.load(nx.complete_graph(41)))
    rng = np.random.default_rng(0)
    mutants = np.array([mutate(star, 0.1, rng).parent for _ in range(1000)])
    assert (mutants[:, 1:] != 0).mean() == pytest.approx(0.1, abs=0.005)
    assert min(Counter(mutants[mutants > 0]).values()) > 60


def test_roulette_shares():
    assert roulette_shares(np.array([0.6, 0.2]), LOCAL_FITNESS) == pytest.approx([0.75, 0.25])
    assert roulette_shares(np.array([-3.0, 0, 0, 2]), CRITERIA["stretch"]) * 11 == pytest.approx(
        [4, 3, 3, 1]
    )


@pytest.mark.parametrize("name", CRITERIA)
def test_the_elite_passes_unchanged(name):
    steps = list(ex.generations(ex.load("karate"), method="paper", criterion=name, generations=8))
    elite = 6 if name.endswith("fitness") else 5
    for old, new in pairwise(steps):
        assert len(new.population) == 24
        assert len(set(old.population) & set(new.population)) == elite
        assert set(old.population[:elite]) <= set(new.population)
        assert new.scores.tolist() == [CRITERIA[name](tree) for tree in new.population]


def test_a_run_stops_after_20_generations_without_gain():
    assert paper(ex.load(nx.path_graph(5))).last_generation == 20
    assert paper(ex.load(nx.path_graph(5)), patience=0, generations=30).last_generation == 30


@pytest.mark.parametrize("better", ["lower", "higher"])
def test_a_criterion_of_ones_own(better):
    criterion = ex.Criterion(lambda tree: tree.structure.diameter - 15, better)
    best = paper(ex.load("karate"), criterion=criterion, generations=30).history["best"]
    assert criterion.sign * best.iloc[-1] < criterion.sign * best.iloc[0]


def test_a_criterion_must_give_a_number():
    with pytest.raises(ex.ExplorerError, match="not a finite number"):
        paper(ex.load("karate"), criterion=ex.Criterion(lambda tree: np.nan, "lower"))


@pytest.mark.parametrize("method", ["paper", "memetic"])
def test_neither_threads_nor_row_order_change_a_result(write, method):
    rows = [f"n{a},n{b}" for a, b in random_network(700, 1500, 0).edges]
    runs = [
        ex.evolve(
            ex.load(write("\n".join(order))), method=method, seed=3, generations=2, threads=threads
        )
        for order, threads in ((rows, 1), (rows[::-1], 4))
    ]
    assert runs[0].best.edges() == runs[1].best.edges()
    assert runs[0].history.equals(runs[1].history)


def test_any_tree_of_a_run_can_be_had_again():
    data = ex.load("karate")
    steps = list(ex.generations(data, method="paper", seed=2, generations=6))
    run = paper(data, seed=2, generations=6)
    for generation, rank in ((3, 7), (6, 23), (2, 0)):
        assert run.tree(generation, rank).edges() == steps[generation].population[rank].edges()


def test_without_an_elite_the_best_of_all_generations_is_kept():
    run = paper(ex.load("karate"), elite=0, mutation=0.5, generations=25)
    assert run.best.stretch == run.history["best"].min() < run.history["best"].iloc[-1]


def test_good_bad_ugly():
    runs = [paper(ex.load("les-miserables"), seed=seed, generations=10) for seed in range(5)]
    good, bad, ugly = (choice.tree.stretch for choice in ex.good_bad_ugly(runs))
    worsts = [run.history["worst"].iloc[-1] for run in runs]
    assert (good, bad, ugly) == (
        min(run.best.stretch for run in runs),
        np.median(worsts),
        max(worsts),
    )


@pytest.mark.parametrize(
    "settings",
    [{"elite": 24}, {"population": 1}, {"mutation": 1.5}, {"mutation": np.nan}, {"seed": -1},
     {"generations": 2.5}, {"method": "magic"}, {"criterion": "beauty"},
     {"start": "middle"}, {"selection": "vote"}, {"decay": 2}],
)  # fmt: skip
def test_bad_settings_are_named(settings):
    with pytest.raises(ex.ExplorerError, match=next(iter(settings))):
        paper(ex.load("karate"), **settings)


@pytest.mark.parametrize(("name", "low", "high"), [("wikipedia", 9, 11.8), ("facebook", 6.1, 7.8)])
def test_table_1(data_dir, name, low, high):
    data = ex.load(name)
    assert low <= np.median([paper(data, seed=seed).best.stretch for seed in range(5)]) <= high


@pytest.mark.parametrize("words", [(0, 0, 0), (7, 3, 12, 1), (2**70, 1, 2)])
def test_a_stream_is_numpys_also_the_second_time(words):
    for _ in range(2):
        assert (
            seeded_generator(*words).random(5).tolist()
            == np.random.default_rng(words).random(5).tolist()
        )
