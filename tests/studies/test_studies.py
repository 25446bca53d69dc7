import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.cli.main import main
from explorer.data.samplers import SAMPLERS
from explorer.studies import published
from explorer.studies.plans import STUDIES, plan_study
from explorer.studies.running import run_plan
from tests.reference import networks, seeds
from tests.servers import running, without_notice


@pytest.fixture(scope="module")
def here():
    with ThreadPoolExecutor(1) as executor:
        yield {"executor": executor}


def results(table):
    return table.drop(columns=["seconds", "worker"])


@given(networks, seeds, st.sampled_from(SAMPLERS), st.floats(0, 1))
def test_a_sample_is_connected_and_of_the_size_asked(graph, seed, sampler, share):
    size = 2 + int(share * (len(graph) - 2))
    network = ex.shrink(ex.load(graph), size, sampler, seed).network
    edges = {frozenset(int(network.ids[node]) for node in edge) for edge in network.edges}
    induced = set(map(frozenset, graph.subgraph(map(int, network.ids)).edges))
    assert network.node_count == size
    assert edges <= induced if sampler == "walk" else edges == induced


def test_the_studies_have_the_papers_sizes():
    data = ex.load(nx.path_graph(4589))
    sizes = {name: len(plan_study(name, data).trials) for name in STUDIES if name != "optima"}
    assert sizes == {
        "final": 56,
        "elite": 440,
        "mutation": 320,
        "budget": 160,
        "sampling": 150,
        "criteria": 5,
    }


@pytest.mark.parametrize("name", STUDIES)
def test_each_study_writes_its_table_and_report(name, here, tmp_path):
    study = ex.study(name, ex.load("florentine"), tmp_path, runs=1, **here)
    table = pd.read_csv(tmp_path / "runs.csv", dtype={"setting": str})
    assert table["setting"].tolist() == [arm.setting for arm in study.plan.arms]
    assert table[study.plan.measure].notna().all()
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "data:image/svg+xml" in report and "http" not in report
    assert list(ex.findings(study)) == ["what", "ours"]  # this is not the paper's data


def test_a_row_is_the_librarys_run_and_all_share_one_start(here):
    data = ex.load("les-miserables")
    runs = ex.study("budget", data, runs=2, seed=7, **here).runs.set_index(["setting", "seed"])
    run = ex.evolve(data, method="paper", generations=100, patience=0, seed=8, start_seed=7)
    assert runs.at[("generations", 8), "stretch"] == run.best.stretch
    assert runs.loc[["nothing", "generations"], "first_best"].nunique() == 1
    assert runs["stretch"].nunique() > 4


def test_measures_against_networkx_and_numpy(here):
    graph, data = nx.les_miserables_graph(), ex.load("les-miserables")
    row = ex.study("sampling", data, runs=1, **here).runs.iloc[-1]
    part = graph.subgraph(ex.shrink(data, row["nodes"], "deletion").flows.ids)
    whole, sampled = (np.array([d for _, d in g.degree]) for g in (graph, part))
    assert row["density"] == pytest.approx(nx.density(part))
    assert row["degree_distance"] == pytest.approx(
        max(abs((whole <= d).mean() - (sampled <= d).mean()) for d in range(40))
    )

    steps = ex.generations(data, method="paper", criterion="local-fitness")
    trees = list(dict.fromkeys(tree for step in steps for tree in step.population))
    row = ex.study("criteria", data, runs=1, **here).runs.iloc[0]
    assert row["trees"] == len(trees)
    assert row["correlation"] == pytest.approx(
        np.corrcoef([(t.stretch, t.local_fitness) for t in trees], rowvar=False)[0, 1]
    )


def test_the_papers_values_stand_beside_ours_on_its_data(data_dir, here, tmp_path):
    ex.study("budget", ex.load(data_dir / "wiki-sample.txt"), tmp_path, runs=1, **here)
    assert "<th>verdict</th>" in (tmp_path / "report.html").read_text("utf-8")
    for name in ("wikipedia", "facebook"):
        assert published.papers_network(ex.load(name).network) == name


def test_sweeps_of_either_method_with_a_criterion_of_ones_own():
    data, narrow = ex.load("karate"), ex.Criterion(lambda tree: tree.structure.diameter, "lower")
    trees = ex.sweep(
        data, "mutation", [0, 0.2], runs=2, method="paper", criterion=narrow, generations=3
    )
    assert trees.values()["0.2"][1] == narrow(
        ex.evolve(data, method="paper", criterion=narrow, generations=3, mutation=0.2, seed=1).best
    )
    with ThreadPoolExecutor(2) as executor:
        regions = ex.sweep(
            data, "objective", ["chi2"], runs=1, regions=True, effort=0.05, executor=executor
        )
    assert regions.values() == {
        "chi2": [ex.infer_regions(data, objective="chi2", effort=0.05).explained]
    }
    with pytest.raises(ex.ExplorerError, match="elite must be"):
        ex.sweep(data, "elite", [1, 99])


@pytest.mark.skipif(os.name == "nt", reason="sends Ctrl-C to a process group")
def test_an_interrupted_study_goes_on_and_mixes_with_nothing(tmp_path, here, capsys):
    words = ["study", "elite", "karate", "--runs", "6", "--out", str(tmp_path)]
    journal = tmp_path / "study.jsonl"
    process = subprocess.Popen(
        [sys.executable, "-m", "explorer", *words],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    while process.poll() is None and not (journal.exists() and journal.read_text().count("\n") > 4):
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[1] == "hierarchy-explorer: Interrupted.\n"
    assert not (tmp_path / "runs.csv").exists()
    kept = [json.loads(line)[0] for line in journal.read_text().splitlines()[1:]]
    with journal.open("a") as file:
        file.write('[{"setting": "cut o')

    data = ex.load("karate")
    resumed = ex.study("elite", data, tmp_path, runs=6, **here).runs
    assert (resumed["worker"] != "executor").sum() == len(kept) < 66
    assert results(resumed).equals(results(ex.study("elite", data, runs=6, **here).runs))

    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for other, cause in (
        (["study", "budget", *words[2:]], "another study"),
        (["study", "elite", "florentine", *words[3:]], "other data"),
        ([*words, "--seed=1"], "another first seed"),
        ([*words, "--criterion=local-fitness"], "other settings"),
    ):
        assert main(other) == 1
        assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_cluster_that_loses_a_worker_gives_the_same_rows(here):
    distributed = pytest.importorskip("distributed")
    data = ex.load("les-miserables")
    plan = plan_study("budget", data, runs=8)

    def held(dask_worker):
        [holder] = [p for name, p in dask_worker.plugins.items() if name.startswith("hierarchy")]
        return os.getpid(), id(vars(holder.data.network).get("distances"))

    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
        closing(run_plan(plan, data, scheduler=cluster.scheduler_address)) as stages,
    ):
        study = next(
            stage for stage in stages if len({row["worker"] for row, _ in stage.outcomes}) == 2
        )
        victim, survivor = (tables := client.run(held))
        assert len(study.outcomes) < study.total
        os.kill(tables[victim][0], signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
        study = next(stage for stage in stages if len(stage.outcomes) == stage.total)
        assert client.run(held, workers=[survivor])[survivor] == tables[survivor]
    assert results(study.runs).equals(results(ex.study("budget", data, runs=8, **here).runs))


@pytest.mark.parametrize("cause", ["has no workers", "was lost"])
def test_a_cluster_that_cannot_go_on_gives_one_message(tmp_path, cause):
    pytest.importorskip("distributed")
    dask = ["distributed.cli.dask_scheduler", "--host", "127.0.0.1", "--no-dashboard"]
    dask += ["--dashboard-address", "127.0.0.1:0"]
    program = """if True:
        import sys
        from explorer.cli.main import main
        from explorer.studies import cluster

        def require_alive(watch, require=cluster._Watch.require_alive):
            print("waiting", flush=True)
            require(watch)

        cluster._Watch.require_alive = require_alive
        cluster._WORKERLESS_SECONDS = float(sys.argv[1])
        sys.exit(main(sys.argv[2:]))
    """
    with running(dask, tmp_path / "log") as url:
        words = ["study", "elite", "karate", "--runs=1", f"--out={tmp_path / 'out'}"]
        words += ["--scheduler", url.removeprefix("http://")]
        patience = "600" if cause == "was lost" else "0.5"
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        study = subprocess.Popen([sys.executable, "-c", program, patience, *words], **pipes)
        assert study.stdout.readline() == "waiting\n"
        if cause == "has no workers":
            study.wait(60)
    said = without_notice(study.communicate(timeout=60)[1])
    assert cause in said
    assert (study.returncode, said.count("\n")) == (1, 1), said


def test_a_sweep_of_the_regions_decay_makes_spatial_fits(here):
    data, forms = ex.load("us-state-flights"), ["power", "exponential"]
    found = ex.sweep(data, "decay", forms, runs=1, regions=True, effort=0.05, **here).values()
    fits = {form: ex.infer_regions(data, spatial=True, decay=form, effort=0.05) for form in forms}
    assert found == {form: [fit.explained] for form, fit in fits.items()}
    assert found["power"] != found["exponential"]


def test_the_word_off_turns_local_search_off(here):
    data, short = ex.load("les-miserables"), {"start": "random", "generations": 1}
    off, on = (ex.evolve(data, local_search=is_on, **short).best.stretch for is_on in (False, True))
    assert ex.evolve(data, local_search="off", **short).best.stretch == off > on
    study = ex.sweep(data, "local_search", ["off", "on"], runs=1, **short, **here)
    assert study.values() == {"off": [off], "on": [on]}


def test_a_mistyped_keyword_of_a_sweep_lists_the_valid_ones():
    data = ex.load("karate")
    with pytest.raises(TypeError, match=r"Did you mean 'runs'.*workers.*population"):
        ex.sweep(data, "elite", [1], run=2)
    with pytest.raises(TypeError, match=r"no keyword 'population'.*spatial"):
        ex.sweep(data, "effort", [1], regions=True, population=2)
    with pytest.raises(ex.ExplorerError, match=r"one of .*elite.*not 'elit'"):
        ex.sweep(data, "elit", [1])
