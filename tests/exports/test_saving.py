import io
import json
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.cli.main import main
from explorer.exports.reproduce import command_for, python_for
from explorer.exports.saved.archive import saved_content
from explorer.reading.file import File
from explorer.trees.run import Run
from explorer.trees.settings import Settings

FIXTURES = Path(__file__).parents[1] / "saved"


def stopped(data, at, **settings):
    steps = ex.generations(data, **settings)
    return Run.collect(data, Settings.of(**settings), (next(steps) for _ in range(at + 1)))


@pytest.mark.parametrize(
    "settings",
    [{"method": "paper", "patience": 6}, {"method": "paper", "elite": 0, "generations": 15}, {}],
)
@pytest.mark.parametrize("at", [0, 5])
def test_a_saved_run_goes_on_as_if_never_stopped(tmp_path, settings, at):
    data = ex.load("karate")
    whole = ex.evolve(data, seed=2, **settings)
    for index in (at, whole.last_generation - 1, whole.last_generation):
        ex.save(stopped(data, index, seed=2, **settings), tmp_path / "run")
        assert saved_content(ex.resume(ex.reopen(tmp_path / "run"))) == saved_content(whole)


def test_a_finished_run_goes_on_with_more_generations(tmp_path):
    for name, generations in (("short", 4), ("long", 9)):
        main(
            [
                "evolve",
                "karate",
                "--method=paper",
                f"--generations={generations}",
                f"--out={tmp_path / name}",
            ]
        )
    assert (
        main(["resume", str(tmp_path / "short"), "--generations=9", f"--out={tmp_path / 'short'}"])
        == 0
    )
    for file in (tmp_path / "long").iterdir():
        assert file.read_bytes() == (tmp_path / "short" / file.name).read_bytes()


def test_a_stopped_search_ends_as_it_would_have(tmp_path):
    data, settings = ex.load("us-state-flights"), {"effort": 0.05, "spatial": True, "loops": True}
    ex.save(next(ex.region_stages(data, **settings)).hierarchy(), tmp_path / "early")
    whole = ex.infer_regions(data, **settings)
    ex.save(ex.resume(ex.reopen(tmp_path / "early")), tmp_path / "late")
    reopened = ex.reopen(tmp_path / "late")
    assert reopened.pairs().equals(whole.pairs())
    assert reopened.summary() == whole.summary()
    assert reopened.dataset.places.nodes == data.places.nodes


def test_a_criterion_and_a_start_of_ones_own(tmp_path):
    data, narrow = ex.load("karate"), ex.Criterion(lambda tree: tree.structure.diameter, "lower")
    settings = {
        "method": "paper",
        "criterion": narrow,
        "start": ex.baseline(data),
        "generations": 6,
    }
    ex.save(stopped(data, 2, **settings), tmp_path / "run")
    assert "custom 5" in repr(ex.reopen(tmp_path / "run")) or "custom 6" in repr(
        ex.reopen(tmp_path / "run")
    )
    with pytest.raises(ex.ExplorerError, match="is code, which is not saved"):
        ex.resume(ex.reopen(tmp_path / "run"))
    resumed = ex.resume(ex.reopen(tmp_path / "run", criterion=narrow))
    assert resumed.history.equals(ex.evolve(data, **settings).history)


def test_files_of_format_1_open_whole():
    run = ex.reopen(FIXTURES / "trees-1.hierarchy", data=ex.load("florentine"))
    assert (run.settings.seed, run.last_generation, len(run.final.population)) == (3, 4, 24)
    assert [tree.stretch for tree in run.final.population] == pytest.approx(run.final.scores)
    assert ex.resume(run, generations=8).last_generation == 8
    hierarchy = ex.reopen(FIXTURES / "regions-1.hierarchy")
    assert hierarchy.dataset.names[:2] == ("Arizona", "California")
    assert hierarchy.settings.spatial and hierarchy.section(3).nunique() == 3
    pairs = hierarchy.pairs()
    assert pairs["fitted"].sum() == pytest.approx(pairs["observed"].sum())


def test_a_fit_of_format_1_keeps_the_sections_that_it_had(tmp_path):
    """Its three last places are an island, which that format counted as regions."""
    had = {
        2: [1, 1, 1, 1, 1, 1, 1, 1, 0, 2, 2, 2],
        4: [3, 1, 1, 1, 4, 1, 3, 4, 0, 2, 2, 2],
        6: [3, 1, 1, 1, 4, 1, 3, 4, 0, 2, 6, 5],
        11: [3, 7, 1, 9, 4, 11, 10, 8, 0, 2, 6, 5],
    }
    opened = ex.reopen(FIXTURES / "regions-1-islands.hierarchy")
    ex.save(opened, tmp_path / "again.hierarchy")
    for hierarchy in (opened, ex.reopen(tmp_path / "again.hierarchy")):
        assert hierarchy.settings.method == "search"
        assert {k: hierarchy.section(k).tolist() for k in had} == had
    ex.save(ex.infer_regions(opened.dataset), tmp_path / "new.hierarchy")
    assert ex.reopen(tmp_path / "new.hierarchy").section(1).tolist() == [1] * 8 + [0] * 4


def test_runs_of_format_1_still_match_their_data():
    once = pd.DataFrame({"from": [*"bcc"], "to": [*"abd"], "count": [5, 7, 1]})
    twice = pd.concat([once, once[:1].rename(columns={"from": "to", "to": "from"})])
    for name, data in (
        ("listed-once", ex.load(once)),
        ("listed-once", ex.load(once, direction="directed")),
        ("both-ways", ex.load(twice, direction="undirected")),
    ):
        path = FIXTURES / f"trees-1-{name}.hierarchy"
        assert ex.reopen(path, data).dataset is data
        assert ex.reopen(path).dataset.flows.weights.sum() == 13
        with pytest.raises(ex.ExplorerError, match="other data"):
            ex.reopen(path, ex.load(once.replace(7, 8)))


def test_a_spatial_fit_of_format_1_keeps_its_distances(tmp_path):
    """It was made with France's centre among all its lands."""
    ex.save(opened := ex.reopen(FIXTURES / "regions-1-countries.hierarchy"), tmp_path / "again")
    for hierarchy in (opened, ex.reopen(tmp_path / "again")):
        had = [6.382647709859293, 5.623766459959435, 3.6993306546946574]
        assert hierarchy.pairs()["fitted"][:3].tolist() == pytest.approx(had)


def rewritten(change):
    with zipfile.ZipFile(FIXTURES / "trees-1.hierarchy") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts = {
        n: json.loads(b) if n == "run.json" else np.load(io.BytesIO(b)) for n, b in parts.items()
    }
    change(parts)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("run.json", json.dumps(parts.pop("run.json")))
        for name, array in parts.items():
            with archive.open(name, "w") as member:
                np.save(member, array)
    return File("bad.hierarchy", packed.getvalue())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda parts: parts["run.json"].update(version=4), "later Hierarchy Explorer"),
        (lambda parts: parts["weights_data.npy"].fill(9), "checksum"),
        (lambda parts: parts["weights_indices.npy"].fill(99), "damaged"),
        (lambda parts: parts["parents.npy"][0].put([0, 1], [-1, 500]), "not a spanning tree"),
        (lambda parts: parts.update({"scores.npy": np.array([{}])}), "allow_pickle"),
        (lambda parts: parts.pop("scores.npy"), "damaged"),
    ],
)
def test_a_changed_file_is_refused(change, message):
    with pytest.raises(ex.ExplorerError, match=f"bad.hierarchy.*{message}"):
        ex.reopen(rewritten(change))


@given(st.floats(0, 0.999), st.booleans())
def test_a_cut_or_flipped_file_is_whole_or_refused(share, is_cut):
    data = bytearray((FIXTURES / "trees-1.hierarchy").read_bytes())
    at = int(share * len(data))
    data[at:] = b"" if is_cut else bytes([data[at] ^ 0x55]) + data[at + 1 :]
    try:
        run = ex.reopen(File("run.hierarchy", bytes(data)))
    except ex.ExplorerError as error:
        assert "run.hierarchy" in str(error)
    else:
        assert run.history.equals(ex.reopen(FIXTURES / "trees-1.hierarchy").history)


def test_other_data_is_refused():
    with pytest.raises(ex.ExplorerError, match="checksums differ"):
        ex.reopen(FIXTURES / "trees-1.hierarchy", data=ex.load("karate"))


@pytest.mark.parametrize("name", ["it's $(mine).csv", "-x", "karate"])
def test_the_python_and_the_command_make_the_run_again(write, tmp_path, monkeypatch, name):
    rows = "".join(f"{a};{b};{a * b % 7}\n" for a in range(12) for b in range(12))
    write("-a;b;n\n" + rows, name)
    monkeypatch.chdir(tmp_path)
    data = ex.shrink(ex.load(File.at(name), source="-a", target="b"), 9, "walk", 4)
    run = stopped(data, 3, method="paper", seed=5, population=7, criterion="local-fitness")
    hierarchy = ex.infer_regions(data, objective="chi2", effort=0.1, hold_decay=True)
    for result, variable, table in (
        (run, "run", lambda r: r.history),
        (hierarchy, "hierarchy", lambda h: h.pairs()),
    ):
        exec(python_for(result), names := {})
        assert main([*shlex.split(command_for(result))[1:], "--overwrite"]) == 0
        assert table(result).equals(table(names[variable]))
        assert table(result).equals(table(ex.reopen("results")))
    assert str(tmp_path) not in python_for(ex.evolve(ex.load(tmp_path / name), generations=0))


def test_numpys_numbers_are_settings_like_any_other(tmp_path):
    one = np.int64(1)
    data = ex.shrink(ex.load("karate"), 10 * one, seed=one)
    hierarchy = ex.infer_regions(data, seed=one, effort=np.float32(0.25), loops=np.False_)
    for result in (hierarchy, ex.resume(ex.evolve(data, generations=one), 2 * one)):
        ex.save(result, tmp_path / "saved")
        assert ex.reopen(tmp_path / "saved").settings == result.settings


def test_one_way_flows_that_were_saved_as_undirected_still_match_their_file(write):
    saved = FIXTURES / "regions-2-one-way.hierarchy"
    flows = "from,to,trips\na,b,5\nb,c,4\nc,a,3\n"
    assert not ex.reopen(saved, ex.load(write(flows))).dataset.flows.directed
    with pytest.raises(ex.ExplorerError, match="other data"):
        ex.reopen(saved, ex.load(write(flows + "b,a,5\n")))
