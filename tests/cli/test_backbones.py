"""Lengths and demand on the command line, and in saved runs."""

import io
import json
import shlex
import zipfile

import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.cli.main import main
from explorer.exports.reproduce import command_for, python_for

OPTIONS = "roads.csv --length km --demand trips.csv --places towns.csv"


@pytest.fixture
def run(capsys, write, tmp_path, monkeypatch):
    write("from,to,km\na,b,2\nb,c,1\nc,d,4\nd,a,3\nd,e,0\n", "roads.csv")
    write("origin,dest,flow\na,c,5\nb,d,1\nc,d,2\ne,a,4\n", "trips.csv")
    write("id,lon,lat\na,9,50\nb,9,51\nc,10,51\nd,10,50\ne,10,49\n", "towns.csv")
    monkeypatch.chdir(tmp_path)

    def call(line, status=0):
        assert main(shlex.split(line)) == status
        return capsys.readouterr()

    return call


def test_evolve_writes_loads_and_score_agrees(run, tmp_path):
    run(f"evolve {OPTIONS} --criterion cost --out run")
    summary = json.loads((tmp_path / "run/summary.json").read_text())
    # Without the road from c to d, its two trips go 6 in place of 4.
    assert (summary["travel"], summary["network_travel"], summary["gap"]) == (44, 40, 0)
    assert pd.read_csv("run/loads.csv")["travel"].sum() == 44
    assert len(json.loads((tmp_path / "run/loads.geojson").read_text())["features"]) == 4
    scores = json.loads(run(f"score {OPTIONS} run/tree.csv").out)
    assert scores["cost"] == 1.1 and scores.items() <= summary.items()
    assert json.loads(run("score roads.csv run/tree.csv --criterion cost").out)["cost"] == 20 / 16
    assert "counts hops" in run(f"score {OPTIONS} run/tree.csv --criterion topics", 1).err
    run("export run --out detours.csv")
    assert pd.read_csv("detours.csv").to_numpy().tolist() == [["c", "d", 2, 4, 6, 1.5, 4]]


def test_a_saved_run_keeps_them_and_says_how_to_make_it_again(run, write):
    options = f"{OPTIONS} --criterion cost --method paper"
    run(f"evolve {options} --generations 4 --out whole")
    run(f"evolve {options} --generations 2 --out half")
    run("resume half --generations 4 --out half")
    whole = ex.reopen("whole")
    assert ex.reopen("half").history.equals(whole.history)
    run(command_for(whole).removeprefix("hierarchy-explorer"))
    exec(python_for(whole), names := {})
    assert names["run"].history.equals(ex.reopen("results").history)
    write("origin,dest,flow\na,c,6\n", "trips.csv")
    assert "--overwrite" in run(f"evolve {options} --generations 4 --out whole", 1).err


@pytest.mark.parametrize("name", ["lengths_data.npy", "demand_data.npy"])
def test_a_saved_run_with_negative_lengths_or_demand_is_damaged(run, name):
    run(f"evolve {OPTIONS} --generations 0 --out run")
    with (
        zipfile.ZipFile("run/run.hierarchy") as saved,
        zipfile.ZipFile("bad.hierarchy", "w") as bad,
    ):
        np.save(negated := io.BytesIO(), -np.load(io.BytesIO(saved.read(name))))
        for member in saved.namelist():
            bad.writestr(member, negated.getvalue() if member == name else saved.read(member))
    with pytest.raises(ex.ExplorerError, match=f"damaged.* {name.partition('_')[0]}"):
        ex.reopen("bad.hierarchy")
