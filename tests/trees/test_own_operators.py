import json
import threading
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

import explorer as ex
from explorer.exports.reproduce import command_for, python_for
from explorer.trees.genetic.mating import pair_count, trace_mating
from explorer.trees.operators import graft, mutate


def better_half(population, scores, rng):
    return population[rng.integers(len(population) // 2)]


def mix(first, second, rng):
    both = nx.Graph()
    both.add_weighted_edges_from((*e, rng.random()) for e in first.edges() + second.edges())
    trees = nx.minimum_spanning_tree(both), nx.maximum_spanning_tree(both)
    return [ex.Tree.from_edges(first.network, tree.edges) for tree in trees]


def move_a_leaf(tree, rng):
    parent = tree.parent.copy()
    leaf = rng.choice(np.setdiff1d(np.arange(len(parent)), parent))
    parent[leaf] = rng.choice(tree.network.neighbours(leaf))
    return ex.Tree(tree.network, parent)


OWN = {"selection": better_half, "crossover": mix, "mutation": move_a_leaf}
SMALL = {"method": "paper", "population": 6, "elite": 1, "generations": 3}


@pytest.fixture(scope="module")
def data():
    return ex.load("karate")


def parents_of(generation):
    return [tree.parent.tolist() for tree in generation.population]


def test_own_operators_alone_decide_the_children(data):
    first, second = ex.generations(
        data,
        **SMALL | {"elite": 0, "generations": 1},
        selection=lambda population, scores, rng: population[scores.argmax()],
        crossover=lambda first, second, rng: (first, second),
        mutation=lambda tree, rng: tree,
    )
    assert parents_of(second) == [first.worst.parent.tolist()] * 6


def test_built_in_operators_as_functions_give_the_built_in_run(data):
    named = ex.evolve(data, **SMALL, crossover="graft", mutation=0.2)
    own = ex.evolve(data, **SMALL, crossover=graft, mutation=lambda t, rng: mutate(t, 0.2, rng))
    by_path = ex.evolve(data, **SMALL, mutation=0.2)
    assert parents_of(own.final) == parents_of(named.final) != parents_of(by_path.final)


def test_own_operators_stay_on_the_callers_thread(data):
    seen = set()

    def watched(tree, rng):
        seen.add(threading.current_thread())
        return tree

    ex.evolve(data, mutation=watched, generations=1, threads=2)
    assert seen == {threading.current_thread()}


@pytest.mark.parametrize(
    ("role", "operator", "cause"),
    [
        ("mutation", lambda tree, rng: None, "must be a Tree, not None"),
        ("mutation", lambda t, rng: ex.Tree(t.network, t.parent * 0), "exactly one node"),
        ("mutation", lambda t, rng: ex.Tree.unchecked(t.network, t.parent * 0), "exactly one"),
        ("mutation", lambda t, rng: ex.Tree.from_edges(t.network, t.edges()[1:]), "does not span"),
        ("mutation", lambda tree, rng: ex.baseline(ex.load("florentine")), "another network"),
        ("mutation", lambda tree: tree, r"mutation\(tree, rng\)"),
        ("crossover", lambda first, second, rng: first, "two trees"),
        ("selection", lambda population, scores, rng: 0, "one tree of the population"),
    ],
)
def test_a_faulty_operator_is_named(data, role, operator, cause):
    with pytest.raises(ex.ExplorerError, match=f"The {role} '<lambda>' .*{cause}"):
        ex.evolve(data, **SMALL, **{role: operator})


def test_an_operator_cannot_change_the_population(data):
    def in_place(tree, rng):
        tree.parent[:] = 0
        return tree

    with pytest.raises(ValueError, match=r"(?s)your mutation 'in_place'.*copy"):
        ex.evolve(data, **SMALL, mutation=in_place)


@pytest.mark.parametrize("roles", [list(OWN), ["crossover"], ["mutation"]])
def test_a_traced_mating_ends_in_the_runs_children(data, roles):
    run = ex.evolve(data, **SMALL | {"generations": 1}, **{role: OWN[role] for role in roles})
    start = run.generation(0)
    matings = [trace_mating(start, run.settings, at) for at in range(pair_count(run.settings))]
    children = [side.parent.tolist() for mating in matings for side in mating.scenes[-1].sides]
    assert sorted([start.best.parent.tolist(), *children]) == sorted(parents_of(run.final))
    told = " ".join(scene.sentence for scene in matings[0].scenes)
    assert [role for role in OWN if OWN[role].__name__ in told] == roles
    if "selection" in roles:
        assert matings[0].shares == pytest.approx([1 / 3] * 3 + [0] * 3, abs=0.04)


def test_a_saved_run_needs_its_operators_only_to_go_on(data, tmp_path):
    run, path = ex.evolve(data, **SMALL, **OWN), tmp_path / "own.hierarchy"
    ex.save(run, path)
    ex.save(ex.reopen(path), path)
    assert ex.reopen(path).history.equals(run.history)
    assert ex.reopen(path).summary()["settings"]["crossover"] == "own mix"
    with pytest.raises(ex.ExplorerError, match=r"'mix' is code.*crossover=\.\.\."):
        ex.resume(ex.reopen(path, selection=better_half), 5)
    whole = ex.evolve(data, **SMALL | {"generations": 5}, **OWN)
    assert parents_of(ex.resume(ex.reopen(path, **OWN), 5).final) == parents_of(whole.final)


def test_the_code_to_reproduce_names_the_operators(data):
    run = ex.evolve(data, **SMALL, **OWN)
    names = {operator.__name__: operator for operator in OWN.values()}
    exec(python_for(run), names)
    assert parents_of(names["run"].final) == parents_of(run.final)
    assert command_for(run) is None


def test_a_sweep_sends_functions_to_its_workers(data):
    values = [0.1, move_a_leaf, lambda tree, rng: tree, lambda tree, rng: move_a_leaf(tree, rng)]
    study = ex.sweep(data, "mutation", values, runs=1, workers=1, **SMALL)
    labels = ["0.1", "move_a_leaf", "<lambda>", "<lambda> (4)"]
    scores = [[ex.evolve(data, **SMALL, mutation=value).best.stretch] for value in values]
    assert study.values() == dict(zip(labels, scores, strict=True))


def test_a_journal_that_names_no_crossover_goes_on(data, tmp_path):
    def swept(runs):
        with ThreadPoolExecutor(1) as executor:
            return ex.sweep(data, "elite", [1], tmp_path, runs=runs, executor=executor, **SMALL)

    first, journal = swept(1), tmp_path / "study.jsonl"
    head, (row, detail) = map(json.loads, journal.read_text().splitlines())
    del head["settings"]["1"]["crossover"], row["crossover"]
    journal.write_text(f"{json.dumps(head)}\n{json.dumps([row, detail])}\n")
    runs = swept(2).runs
    assert runs.iloc[:1].equals(first.runs)  # the seconds too, so it was not run again
    assert runs["crossover"].tolist() == ["path", "path"]
