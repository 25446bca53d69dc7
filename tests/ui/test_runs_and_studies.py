"""Runs that are listed, saved and reopened, and studies that are not lost."""

from dataclasses import replace

import networkx as nx
import pytest

import explorer as ex
from explorer.exports.saved.archive import saved_content
from tests.ui import files

SWEEP = "page=studies&data=florentine&study=sweep: trees&runs=2&method=paper&parameter=generations"


def dropped(visit, *results):
    visitor = visit("page=runs")
    for result in results:
        visitor.open("runs")
        visitor.drop("run.hierarchy", saved_content(result).data)
    return visitor


def test_the_app_saves_what_is_on_show_and_plays_it_on(visit):
    first, other = visit("data=karate&method=paper&generations=12&generation=4"), visit("page=data")
    other.drop("renamed.zip", first.export("run.hierarchy"))
    assert other.scene.generation == other.scene.run.final.index == 4
    other.click("End")
    expected = ex.evolve(ex.load("karate"), method="paper", generations=12)
    assert other.scene.run.history.equals(expected.history)


@pytest.mark.parametrize("source", ["karate", nx.petersen_graph()])
def test_saved_runs_of_one_network_can_be_compared(visit, source):
    data = ex.load(source)
    runs = [ex.evolve(data, method="paper", seed=seed, generations=2) for seed in (8, 9)]
    visitor = dropped(visit, *runs)
    visitor.open("compare")
    assert visitor.control("Run").labels[:2] == ["1. paper, seed 8", "2. paper, seed 9"]
    assert len(visitor.belongings.datasets) == (source != "karate")


def test_two_saved_runs_with_the_same_settings_and_other_trees_both_stay(visit):
    one, other = (ex.evolve(ex.load("karate"), method="paper", seed=seed) for seed in (1, 2))
    visitor = dropped(visit, one, replace(other, settings=one.settings))
    kept = visitor.belongings.results(ex.Run)
    assert [run.best.stretch for run in kept] == [one.best.stretch, other.best.stretch]
    visitor.open("inside")
    assert "cannot be bred again" in visitor.error


def test_saved_regions_are_told_from_the_catalogue(visit):
    visitor = dropped(visit, ex.infer_regions(ex.load("karate"), effort=0.05))
    labels = [label for label in visitor.control("Flows").labels if "Karate" in label]
    assert labels == ["Karate club, as saved", "Karate club"]


@pytest.mark.parametrize("own", ["criterion", "start", "mutation"])
def test_a_saved_run_with_own_parts_survives_a_reload(visit, own):
    data = ex.load("karate")
    parts = {
        "criterion": ex.Criterion(lambda tree: tree.structure.diameter, "lower"),
        "start": ex.evolve(data, generations=0).best,
        "mutation": lambda tree, rng: tree,
    }
    run = ex.evolve(data, method="paper", generations=3, **{own: parts[own]})
    visitor = dropped(visit, run)
    visitor.reload()
    assert visitor.error == "" and visitor.scene.run.history.equals(run.history)
    assert "Upload that run on the Runs page" in visit(visitor.query).error


def test_an_unfinished_run_with_own_code_is_shown_though_it_cannot_go_on(visit):
    data = ex.load("karate")
    run = ex.evolve(data, method="paper", generations=3, mutation=lambda tree, rng: tree)
    visitor = dropped(visit, replace(run, settings=replace(run.settings, generations=9)))
    assert visitor.scene.generation == 3
    visitor.click("Step")
    assert visitor.error and visitor.scene.generation == 3


def test_a_file_that_is_no_run_is_refused_in_words(visit):
    visitor = visit("page=runs")
    visitor.drop("flows.csv", files.FLOWS)
    assert "flows.csv is damaged, or is not a saved run" in visitor.error
    assert "zip" not in visitor.error and visitor.tab.state.page == "runs"
    visitor.drop("a.docx", files.WORD)
    assert "a.docx is a Word document" in visitor.error


def test_runs_lists_what_was_run_and_opens_on_what_was_last_on_show(visit):
    visitor = visit("data=karate&method=paper")
    visitor.open("runs")
    assert visitor.scene.chosen.result.last_generation == 0 and not visitor.belongings.listed
    visitor.open("evolve")
    visitor.slide("Generation", 5)
    visitor.click("Reset")
    visitor.open("game")
    visitor.reload()
    visitor.open("runs")
    assert visitor.scene.listed == (visitor.scene.chosen,)
    assert visitor.scene.chosen.result.last_generation == 5


def test_each_fit_is_reopened_at_its_own_cut(visit):
    visitor = visit("page=regions&data=karate&effort=0.05&k=3")
    visitor.type("Seed", 1)
    visitor.type("k", 7)
    visitor.open("runs")
    visitor.click("1. Regions: Karate club")
    assert "--k 3" in visitor.text
    visitor.send(visitor.view._list, ["open", 1])
    assert visitor.scene.partition.count == 3 and visitor.address["seed"] == "0"


def test_a_run_keeps_its_number_as_others_come_and_go(visit, monkeypatch):
    monkeypatch.setattr("explorer.ui.state.belongings.MAX_RUNS", 1)
    data = ex.load("florentine")
    runs = [ex.evolve(data, method="paper", generations=1, seed=seed) for seed in range(2)]
    belongings = dropped(visit, ex.infer_regions(data, effort=0.01), *runs).belongings
    assert [listed.number for listed in belongings.listed.values()] == [1, 3]


def test_sampled_scores_are_called_estimates_in_runs_and_replays(visit, monkeypatch):
    monkeypatch.setattr("explorer.data.network.MAX_EXACT_NODES", 1_000)
    run = ex.evolve(
        ex.load(nx.barabasi_albert_graph(1_500, 2, seed=1)), method="paper", generations=1
    )
    visitor = visit("page=runs")
    visitor.belongings.keep(run)
    visitor.reload()
    assert f"stretch {run.best.score('stretch'):.4f}" in visitor.text
    assert visitor.text.count("(estimate)") == 2
    assert b"estimated stretch" in visitor.export("replay.html")


def test_back_and_forward_show_finished_studies_and_start_none(visit):
    visitor = visit(f"{SWEEP}&values=1, 2")
    first = visitor.scene.outcome
    visitor.type("Values", "2, 3")
    assert "earlier choices: sweep: trees, paper, generations 1, 2, 2 runs." in visitor.text
    visitor.click("Run")
    second = visitor.scene.outcome
    visitor.is_patient = False
    for move, outcome in (
        (visitor.back, first),
        (visitor.forward, second),
        (visitor.reload, second),
    ):
        move()
        assert visitor.scene.outcome is outcome and not visitor.workers.waiting


def test_a_study_stays_in_view_under_other_data_and_goes_on_after_a_stop(visit):
    visitor = visit(f"{SWEEP}&values=1, 2", is_patient=False)
    visitor.work_a_little(until=lambda: visitor.scene.outcome)
    visitor.pick("Data", "Karate club")
    assert "Florentine families, " in visitor.text and "earlier choices" in visitor.text
    visitor.is_patient = True
    visitor.click("Stop")
    visitor.reload()
    assert visitor.scene.outcome.findings is None and not visitor.scene.is_running
    visitor.pick("Data", "Florentine families")
    visitor.click("Run")
    assert "4 of 4 runs" in visitor.text


def test_a_refused_sweep_leaves_the_findings_and_what_was_typed(visit):
    visitor = visit(f"{SWEEP}&values=1, 2")
    outcome = visitor.scene.outcome
    visitor.type("Values", "many")
    visitor.click("Run")
    assert "whole number" in visitor.error and visitor.scene.outcome is outcome
    assert visitor.control("Values").value == "many"
