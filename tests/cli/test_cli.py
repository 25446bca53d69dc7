import json
import socket
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.cli.main import main
from tests.planted import plant
from tests.reference import adjusted_rand_index, objective_value


@pytest.fixture
def run(capsys):
    def call(*words, status=0):
        assert main([str(word) for word in words]) == status
        return capsys.readouterr()

    return call


def test_info(run, write):
    info = json.loads(run("info", write("from,to,n\n01,NA,2.5\nNA,NA,9\nNA,01,1\n")).out)
    assert (info["nodes"], info["links"], info["total_weight"], info["labels"]) == (
        2,
        2,
        3.5,
        ["01", "NA"],
    )
    assert "Loops left out: 1, with a flow of 9." in " ".join(info["notes"])


def test_evolve_writes_what_score_reads(run, tmp_path):
    words = ["evolve", "karate", "--method", "paper", "--seed", "4", "--generations", "7", "--out"]
    assert run(*words, tmp_path).out == ""
    summary = json.loads((tmp_path / "summary.json").read_text())
    history = pd.read_csv(tmp_path / "history.csv", converters={"best": float})
    assert list(history) == ["generation", "best", "mean", "worst"]
    assert history["generation"].tolist() == list(range(8))
    assert (tmp_path / "tree.csv").read_text().splitlines()[0] == "child,parent"
    scores = json.loads(run("score", "karate", tmp_path / "tree.csv").out)
    assert scores.items() <= summary.items()
    in_python = ex.evolve(ex.load("karate"), method="paper", seed=4, generations=7)
    assert scores["stretch"] == history["best"].iloc[-1] == in_python.best.stretch
    assert summary["baseline"]["stretch"] == in_python.baseline.stretch


def test_odd_ids_survive_a_round_trip_and_never_run_as_formulas(run, write, tmp_path):
    ids = ["=1+1", "@home", "-x", "# 1", "a,b", "<b>", "007", "'=q", "-5", "Köln"]
    rows = pd.DataFrame({"source": ids, "target": ids[1:] + ids[:1]})
    data = write(rows.replace("'=q", "''=q").to_csv(index=False, quoting=1))
    assert "leading '" in run("evolve", data, "--generations", 1, "--out", tmp_path / "out").err
    tree = pd.read_csv(tmp_path / "out/tree.csv", dtype=str)
    assert {*tree["child"], *tree["parent"]} == {
        "'=1+1",
        "'@home",
        "'-x",
        "''=q",
        *ids[3:7],
        *ids[8:],
    }
    assert json.loads(run("score", data, tmp_path / "out/tree.csv").out)["nodes"] == len(ids)


def test_regions(run, tmp_path):
    words = [
        "regions",
        "us-state-flights",
        "--k",
        "5",
        "--k",
        "99",
        "--objective=chi2",
        "--effort=0.1",
        "--pairs",
        "--out",
    ]
    assert "the column k99 holds 49 regions" in run(*words, tmp_path).err
    regions, pairs = (pd.read_csv(tmp_path / name) for name in ("regions.csv", "pairs.csv"))
    assert list(regions) == ["node", "k5", "k99"]
    assert regions["k5"].nunique() == 5
    assert list(pairs) == ["origin", "destination", "observed", "fitted", "h"]
    assert len(pairs) == 49 * 48
    value = json.loads((tmp_path / "summary.json").read_text())["objective_value"]
    assert value == pytest.approx(objective_value("chi2", pairs["observed"], pairs["fitted"]))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("evolve nowhere.csv", "neither a file nor in the catalogue"),
        ("regions us-migration-2020", "2005 to 2019 and 2021"),
        ("evolve karate --method paper --elite 30", "elite"),
        ("evolve karate --threads 0", "threads"),
        ("evolve karate --start-tree none.csv", "no file"),
        ("regions karate --k 0", "k must be"),
        ("regions karate --spatial", "needs places or distances"),
        ("regions karate --loops", "no loops"),
        ("regions karate --objective fit", "poisson, chi2, squared"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(run, tmp_path, words, cause):
    output = run(*words.split(), "--out", tmp_path / "out", status=1)
    assert cause in output.err
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert not (tmp_path / "out").exists()


def test_regions_with_places_loops_and_a_check(run, write, tmp_path):
    planted = plant(40, 0, groups=3, subgroups=1, decay=1.5)
    flows = write(pd.DataFrame(planted.flows + np.diag(planted.flows.sum(axis=1))).to_csv())
    places = write(
        pd.DataFrame(planted.lon_lat, columns=["lon", "lat"]).rename_axis("id").to_csv(),
        "places.csv",
    )
    words = [
        "--spatial",
        "--decay",
        "power",
        "--loops",
        "--check",
        "--effort",
        "0.2",
        "--k",
        "3",
        "--out",
    ]
    run("regions", flows, "--places", places, *words, tmp_path / "out")
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert summary["decay"]["gamma"] == pytest.approx(1.5, abs=0.05)
    assert 0 < summary["loop_level"] < 1
    assert min(summary["held_out_deviance"].items(), key=lambda item: item[1])[0] == "hierarchy"
    assert adjusted_rand_index(pd.read_csv(tmp_path / "out/regions.csv")["k3"], planted.top) == 1
    assert (pd.read_csv(tmp_path / "out/stability.csv")["k3"] > 0.9).all()


def test_the_input_is_never_overwritten(run, write, tmp_path):
    data = write("a,b\nb,c\nc,a\n", "tree.csv")
    assert "replace your own" in run("evolve", data, "--out", tmp_path, status=1).err
    assert data.read_text() == "a,b\nb,c\nc,a\n"


def test_a_full_disk_leaves_the_earlier_results(run, tmp_path, monkeypatch):
    run("evolve", "karate", "--generations", 1, "--out", tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def fail(*_, **__):
        raise OSError(28, "No space left on device", "summary.json")

    monkeypatch.setattr("os.fsync", fail)
    assert "No space" in run("evolve", "florentine", "--overwrite", "--out", tmp_path, status=1).err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_taken_port_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1:{port}" in run("--no-browser", "--port", port, status=1).err


def test_the_library_loads_no_panel():
    code = "import sys, explorer as ex; ex.load, ex.evolve, ex.infer_regions"
    code += "; print('panel' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
