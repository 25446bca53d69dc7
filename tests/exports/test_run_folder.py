"""What the commands do to their folder: when they finish, are refused, or are stopped."""

import csv
import itertools
import json
import os
import shlex
import shutil
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import explorer as ex
from explorer.cli.main import main
from explorer.exports.exporters import exporters_for
from explorer.reading.file import File
from explorer.writing import Content, csv_content, write_files
from tests.servers import without_notice

TREES = "evolve florentine --method paper --generations 3"
REGIONS = "regions florentine --effort 0.01"
needs_signals = pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals")
needs_modes = pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
SAVED = Path(__file__).parents[1] / "saved"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command with `--out`, and return what it said."""
    monkeypatch.chdir(tmp_path)

    def call(line, out="out", status=0):
        assert main([*shlex.split(line), "--out", out]) == status
        return capsys.readouterr().err

    return call


def held(folder="out"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def hold_open(monkeypatch, name):
    """As Windows treats a file that Excel has open."""
    move = Path.replace

    def refusing(source, target):
        if Path("out", name) in (source, target):
            raise PermissionError(13, "The file is in use")
        return move(source, target)

    monkeypatch.setattr(Path, "replace", refusing)


def interrupt(*_, **__):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (TREES, f"{TREES} --seed 1"),
        (TREES, TREES.replace("3", "2")),
        (TREES, TREES.replace("florentine", "karate")),
        (TREES, REGIONS),
        (f"{REGIONS} --pairs --check", f"{REGIONS} --seed 1"),
        (f"{REGIONS} --pairs", TREES),
    ],
)
def test_a_different_run_needs_overwrite_which_spares_other_files(run, first, second):
    run(first)
    Path("out/notes.csv").write_text("mine")
    before = held()
    run(first)
    assert "--overwrite" in run(second, status=1)
    assert held() == before
    run(f"{second} --overwrite")
    run(second, "fresh")
    assert held() == held("fresh") | {"notes.csv": b"mine"}


def test_another_start_or_other_places_make_a_different_run(run, write):
    write("a,b\nb,c\nc,d\nd,a\na,c\n")
    write("b,a\nc,b\nd,c\n", "chain.csv")
    write("b,a\nc,a\nd,a\n", "star.csv")
    write("id,lat,lon\na,1,1\nb,2,1\nc,2,3\nd,5,4\n", "near.csv")
    write("id,lat,lon\na,1,1\nb,2,1\nc,2,3\nd,9,4\n", "far.csv")
    for words, first, second in (
        ("evolve data.csv --generations 0 --start-tree", "chain.csv", "star.csv"),
        ("regions data.csv --effort 0.01 --spatial --places", "near.csv", "far.csv"),
    ):
        for _ in range(2):
            run(f"{words} {first}", words[:6])
        assert "--overwrite" in run(f"{words} {second}", words[:6], status=1)


def test_a_run_is_known_by_its_summary_too_and_a_damaged_one_can_be_replaced(run):
    run(TREES)
    whole = held()
    Path("out/run.hierarchy").unlink()
    assert "--overwrite" in run(f"{TREES} --seed 1", status=1)
    run(TREES)
    Path("out/run.hierarchy").write_text("damaged")
    assert "--overwrite" in run(TREES, status=1)
    run(f"{TREES} --overwrite")
    assert held() == whole


def test_files_that_no_summary_lists_are_the_users(run):
    Path("out").mkdir()
    shutil.copy(SAVED / "trees-1.hierarchy", "out/run.hierarchy")
    for name in ("summary.json", "tree.csv", "history.csv"):
        run("export out", f"out/{name}")
    before = held()
    assert "your own 'tree.csv', 'history.csv'" in run("resume out --overwrite", status=1)
    assert held() == before
    run("resume out", "new")
    assert ex.reopen("new").history.equals(ex.reopen("out").history)


@pytest.mark.parametrize("command", [TREES, f"{REGIONS} --pairs"])
def test_an_exported_summary_leaves_the_folder_whole(run, command):
    run(command)
    whole = held()
    for resume in ("resume out", "resume out --overwrite"):
        run("export out", "out/summary.json")
        ex.export(ex.reopen("out"), "out/summary.json")
        run(resume)
        assert held() == whole
    for name in set(whole) - {"run.hierarchy"}:  # as a stopped run leaves it
        Path("out", name).unlink()
    run("export out", "out/summary.json")
    run("resume out")
    assert held() == whole


@pytest.mark.parametrize("earlier", [None, REGIONS, f"{REGIONS} --seed 1 --check", TREES])
def test_a_kill_between_any_two_renames_leaves_a_folder_to_go_on_with(run, monkeypatch, earlier):
    """A copy of the folder before each rename is what a kill there would leave."""
    if earlier:
        run(earlier)
    wanted, copies, move = f"{REGIONS} --k 3 --pairs", [], Path.replace

    def copying(source, target):
        if source != target:
            copies.append(str(shutil.copytree("out", f"killed-{len(copies)}")))
        return move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copying)
        run(f"{wanted} --overwrite")
    assert len(copies) >= 4
    for copy, flag in itertools.product(copies, ("", "--overwrite")):
        folder = str(shutil.copytree(copy, copy + flag + "-resumed"))
        if earlier or Path(folder, "run.hierarchy").exists():
            run(f"resume {folder} {flag}", folder)
            assert set(held(folder)) == set(json.loads(held(folder)["summary.json"])["files"])
        run(f"{wanted} --overwrite", folder)
        assert held(folder) == held()


def test_a_second_command_is_refused_until_the_first_is_killed(run):
    program = f"""if True:
        import sys
        from explorer.cli import commands, main

        def breed(*_):
            print(flush=True)
            sys.stdin.read()

        commands.breed = breed
        main.main({[*TREES.split(), "--out", "out"]})
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as first:
        try:
            assert first.stdout.readline()
            for second in (REGIONS, f"{REGIONS} --overwrite", "study budget florentine --runs 1"):
                assert "Another command is writing to out" in run(second, status=1)
        finally:
            first.kill()
    run(REGIONS)
    assert set(held()) == {"regions.csv", "summary.json", "run.hierarchy"}


def test_a_repeated_command_keeps_the_names_and_captions_given_since(run):
    run(REGIONS)
    shutil.copy("out/run.hierarchy", "unnamed.hierarchy")
    run("resume out --rename 1=Centre --title Florence --source-line Padgett")
    named = held()
    for again in (REGIONS, f"{REGIONS} --overwrite", "resume unnamed.hierarchy"):
        run(again)
        assert held() == named
    run(f"{REGIONS} --k 2 --title Families")
    kept = ex.reopen("out").annotations
    assert (*kept.names.values(), kept.title, kept.source_line) == ("Centre", "Families", "Padgett")
    run("resume out --title '' --source-line ''")
    assert ex.reopen("out").annotations.title == ""
    run(f"{REGIONS} --seed 1 --overwrite")
    assert not ex.reopen("out").annotations.names


def test_a_name_given_to_a_command_that_is_stopped_is_saved(run, monkeypatch):
    run(REGIONS)
    with monkeypatch.context() as patch:
        patch.setattr("explorer.cli.finishing.check_regions", interrupt)
        assert "The run is saved" in run("resume out --check --rename 1=Centre", status=130)
    assert "regions.csv" in held()
    run("resume out")
    assert b"Centre" in held()["region-table.csv"] and "stability.csv" in held()


def test_resume_takes_a_rule_a_level_and_a_comparison_off(run, write):
    ids = ex.load("florentine").flows.ids
    write("id,side\n" + "".join(f"{id_},{'ab'[id_ < 'M']}\n" for id_ in ids), "sides.csv")
    run(REGIONS, "plain")
    run(f"{REGIONS} --min-containment 0.5 --level 0.4 --compare sides.csv")
    run("resume out --no-rule --min-size 3")
    assert ex.reopen("out").outputs.given() == {"min_size": 3}
    run("resume out --no-rule --no-level --no-compare")
    assert held() == held("plain")
    run(TREES, "trees")
    assert "--no-rule is for regions" in run("resume trees --no-rule", "trees", status=1)


def test_a_study_never_replaces_the_users_own_report(run, write):
    Path("out").mkdir()
    write("mine", "out/report.html")
    assert "your own 'report.html'" in run("study budget florentine --runs 1", status=1)
    assert held() == {"report.html": b"mine"}


def test_results_that_are_no_longer_asked_for_do_not_stay(run):
    run(f"{REGIONS} --pairs")
    assert "Removed pairs.csv" in run(REGIONS)
    Path("out/pairs.csv").write_text("mine")
    run(f"{REGIONS} --seed 1 --overwrite")
    assert held()["pairs.csv"] == b"mine"


def test_overwrite_spares_an_earlier_result_that_is_now_the_input(run):
    run(TREES)
    tree = held()["tree.csv"]
    assert "your own" in run(f"{TREES} --start-tree out/tree.csv --overwrite", status=1)
    run("regions out/tree.csv --source child --target parent --effort 0.01 --overwrite")
    assert held()["tree.csv"] == tree and "history.csv" not in held()


def test_resume_never_replaces_the_places_file(run, write):
    Path("data").mkdir()
    write("a,b\nb,c\nc,a\n")
    places = write("id,lat,lon\na,1,1\nb,2,1\nc,2,3\n", "data/regions.csv")
    run("regions data.csv --effort 0.01 --places data/regions.csv")
    shutil.copy("out/run.hierarchy", "data")
    assert "your own" in run("resume data --overwrite", "data", status=1)
    assert places.read_text().startswith("id,lat,lon")


def test_resume_keeps_the_runs_outputs_unless_others_are_given(run):
    run(f"{REGIONS} --k 7 --k 3 --check --pairs")
    run("resume out", "again")
    assert held("again") == held()
    run("resume out --k 4 --no-check")
    assert set(held()) == {"regions.csv", "pairs.csv", "summary.json", "run.hierarchy"}
    assert list(pd.read_csv("out/regions.csv")) == ["node", "k4"]
    run(TREES, "trees")
    assert "is for regions" in run("resume trees --k 3", "trees", status=1)
    assert "--overwrite" in run("resume trees", status=1)


@pytest.mark.parametrize("cut", [{"level": 0.4}, {"min_containment": 0.3}])
def test_resume_keeps_a_cut_that_was_exported_beside_its_summary(run, cut):
    hierarchy = ex.infer_regions(ex.load("us-state-flights"), effort=0.01)
    regions = ex.cut_regions(hierarchy, **cut)
    for name in ("run.hierarchy", "summary.json"):
        ex.export(regions, name)
    run("resume run.hierarchy")
    assert ex.reopen("out").outputs.cut == regions.cut


def test_a_run_reopens_at_the_number_of_regions_that_it_was_saved_at(run):
    hierarchy = ex.infer_regions(ex.load("us-state-flights"), effort=0.01)
    assert hierarchy.outputs.k == ()
    ex.save(hierarchy, "saved", k=12)
    assert ex.reopen("saved").outputs.k == (12,)
    run("export saved", "regions.geojson")
    assert len(json.loads(Path("regions.geojson").read_text())["features"]) == 12
    exported = exporters_for(hierarchy, 9)["run.hierarchy"]()().data
    assert ex.reopen(File("run.hierarchy", exported)).outputs.k == (9,)
    with pytest.raises(ex.ExplorerError, match="k must be"):
        ex.save(hierarchy, "saved", k=0)


@pytest.mark.parametrize("name", ["regions.csv", "pairs.csv", "summary.json", "run.hierarchy"])
def test_a_file_that_is_opened_during_the_work_leaves_all_as_it_was(run, monkeypatch, name):
    run(f"{REGIONS} --pairs")
    before, wanted = held(), f"{REGIONS} --seed 1 --check --overwrite"
    monkeypatch.setattr("tempfile.tempdir", str(Path.cwd()))
    with monkeypatch.context() as patch:

        def stages(*arguments, **settings):
            hold_open(patch, name)
            return ex.region_stages(*arguments, **settings)

        patch.setattr("explorer.cli.finishing.region_stages", stages)
        said = run(wanted, status=1)
        assert f"{name}: it is open in another program" in said and held() == before
        patch.setattr("explorer.cli.finishing.region_stages", pytest.fail)
        assert "it is open" in run(wanted, status=1)
    run(said.rpartition("to write it: hierarchy-explorer")[2])
    run(wanted, "fresh")
    assert held() == held("fresh")


def test_files_get_the_permissions_of_any_new_file(run, monkeypatch):
    monkeypatch.setattr("tempfile.mkdtemp", pytest.fail)  # on Windows its files stay private
    run(TREES)
    Path("out/mine").touch()
    assert len({path.stat().st_mode for path in Path("out").iterdir()}) == 1


def mode_of(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@needs_modes
def test_rewritten_results_keep_their_modes_though_a_save_removes_them(run, monkeypatch):
    run(REGIONS)
    modes = {"run.hierarchy": 0o600, "regions.csv": 0o640, "summary.json": 0o664}
    for name, mode in modes.items():
        Path("out", name).chmod(mode)
    run(f"{REGIONS} --seed 1 --check --overwrite")
    assert {name: mode_of(f"out/{name}") for name in held()} == modes | {"stability.csv": 0o600}
    ex.save(ex.reopen("out"), "out/run.hierarchy")
    assert mode_of("out/run.hierarchy") == 0o600


@needs_modes
@pytest.mark.parametrize("may_keep_group", [True, False])
def test_a_file_is_never_more_open_than_the_one_that_it_replaces(
    write, monkeypatch, may_keep_group
):
    path, modes, create = write("old"), [], os.open
    groups = {1} if os.getuid() == 0 else set(os.getgroups()) - {path.stat().st_gid}
    if not groups:
        pytest.skip("the user is in only one group")
    os.chown(path, -1, group := groups.pop())
    path.chmod(0o640)

    def creating(*arguments):
        modes.append(stat.S_IMODE(os.fstat(descriptor := create(*arguments)).st_mode))
        return descriptor

    monkeypatch.setattr(os, "open", creating)
    if not may_keep_group:
        monkeypatch.setattr(os, "fchown", lambda *_: None)
    write_files(path.parent, {path.name: Content(b"new")})
    assert modes == [0o600] and (path.stat().st_gid == group) == may_keep_group
    assert mode_of(path) == (0o640 if may_keep_group else 0o600)


@pytest.mark.parametrize("names", [["=1+1", "@to"], ["a;=1", "+b"], ["# from", "'=to"]])
def test_a_header_is_no_formula_and_reads_back(names):
    table = pd.DataFrame({names[1]: ["b", "c"]}, pd.Index(["a", "b"], name=names[0]))
    content = csv_content(table.reset_index())
    for separator in ",;":
        header = next(csv.reader(content.data.decode().splitlines(), delimiter=separator))
        assert not any(cell.startswith(("=", "@", "+")) for cell in header)
    data = ex.load(File("links.csv", content.data), source=names[0], target=names[1])
    assert data.flows.ids == ("a", "b", "c") and content.notice


@pytest.mark.parametrize("command", [TREES, REGIONS, "study final karate", "resume saved"])
@pytest.mark.parametrize("out", ["file", "file/below", "new/" + "x" * 300])
def test_a_bad_folder_is_refused_before_anything_is_read(run, write, monkeypatch, command, out):
    write("", "file")
    monkeypatch.setattr("explorer.cli.commands.load", pytest.fail)
    assert "Cannot write to" in run(command, out, status=1)
    assert set(held(".")) == {"file"}


def test_a_fit_is_saved_before_its_check(run, monkeypatch):
    def check(*_, **__):
        assert ex.reopen("out").is_final
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("explorer.cli.finishing.check_regions", check)
        said = run(f"{REGIONS} --k 3 --check", status=130)
    assert said.endswith("hierarchy-explorer resume out --out out\n")
    with monkeypatch.context() as patch:
        patch.setattr("explorer.cli.finishing.region_stages", pytest.fail)
        run("resume out")
    run(f"{REGIONS} --k 3 --check", "whole")
    assert held() == held("whole")


def test_a_search_is_saved_on_ctrl_c_but_never_over_its_own_end(run, monkeypatch):
    def stages(*arguments, **settings):
        yield next(ex.region_stages(*arguments, **settings))
        raise KeyboardInterrupt

    run(f"{REGIONS} --k 3", "whole")
    whole = held("whole")
    with monkeypatch.context() as patch:
        patch.setattr("explorer.cli.finishing.region_stages", stages)
        for out in ("whole", "out"):
            run(f"{REGIONS} --k 3", out, status=130)
        patch.setattr("explorer.cli.finishing.region_stages", interrupt)
        assert "Nothing was saved" in run(REGIONS, "none", status=130)
    assert not ex.reopen("out").is_final and not Path("none").exists()
    run("resume out")
    assert held() == held("whole") == whole


def test_a_run_is_saved_while_a_long_step_is_under_way(run, monkeypatch):
    def breed(*_):
        yield next(ex.generations(ex.load("florentine"), method="paper", generations=3))
        deadline = time.monotonic() + 60
        while not Path("out/run.hierarchy").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        raise MemoryError  # like a kill, this saves nothing itself

    with monkeypatch.context() as patch:
        patch.setattr("explorer.cli.autosave.PAUSE_SECONDS", 0.01)
        patch.setattr("explorer.cli.commands.breed", breed)
        run(TREES, status=1)
    assert set(held()) == {"run.hierarchy"}
    run("resume out")
    run(TREES, "whole")
    assert held() == held("whole")


@needs_signals
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_run_to_resume(run, sent):
    """The process signals itself once it has bred some generations."""
    endless = "evolve florentine --method paper --patience 0 --generations 100000 --out out"
    program = f"""if True:
        import os, sys
        from explorer.cli import finishing, main

        def add_record(records, generation, add=finishing.add_record):
            add(records, generation)
            if generation.index == 3:
                os.kill(os.getpid(), {int(sent)})

        finishing.add_record = add_record
        sys.exit(main.main({endless.split()}))
    """
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (ended.returncode, without_notice(ended.stderr).count("\n")) == (128 + sent, 1)
    assert "The run is saved" in ended.stderr
    generations = f"--generations {ex.reopen('out').last_generation + 2}"
    run(f"resume out {generations}")
    run(f"evolve florentine --method paper --patience 0 {generations}", "whole")
    assert held() == held("whole")
