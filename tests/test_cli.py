import json
import socket
import subprocess
import sys

import pandas as pd
import pytest

import explorer as ex
from explorer.cli.main import main
from explorer.io import results
from tests.reference import objective_value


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
    assert "Loops dropped: 1." in info["notes"]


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
        "--objective",
        "chi2",
        "--pairs",
        "--out",
    ]
    assert "No level gives 99 regions" in run(*words, tmp_path).err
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
        ("regions karate --objective fit", "poisson, chi2, squared"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(run, tmp_path, words, cause):
    output = run(*words.split(), "--out", tmp_path / "out", status=1)
    assert cause in output.err
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert not (tmp_path / "out").exists()


def test_the_input_is_never_overwritten(run, write, tmp_path):
    data = write("a,b\nb,c\nc,a\n", "tree.csv")
    assert "replace your own" in run("evolve", data, "--out", tmp_path, status=1).err
    assert data.read_text() == "a,b\nb,c\nc,a\n"


def test_a_full_disk_leaves_the_earlier_results(run, tmp_path, monkeypatch):
    run("evolve", "karate", "--generations", 1, "--out", tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def fail(*_, **__):
        raise OSError(28, "No space left on device", "summary.json")

    monkeypatch.setattr(results.Path, "write_text", fail)
    assert (
        "No space"
        in run("evolve", "les-miserables", "--generations", 1, "--out", tmp_path, status=1).err
    )
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_taken_port_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1:{port}" in run("--no-browser", "--port", port, status=1).err


def test_the_library_loads_no_panel():
    code = "import sys, explorer as ex; ex.load, ex.evolve, ex.infer_regions"
    code += "; print('panel' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
