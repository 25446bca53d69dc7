"""Moving places and merging regions by hand, in Python and on the command line."""

import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

import explorer as ex
from explorer.cli.main import main
from explorer.exports.exporters import exporters_for
from explorer.exports.reproduce import command_for, python_for
from explorer.regions.rule_search import search
from tests.regions.test_partitions import years
from tests.regions.test_rule import squares, totals_by_pandas, town_flows

RULE = {"min_containment": 0.6, "min_size": 100, "contiguous": True}


@pytest.fixture(scope="module")
def flows():
    return town_flows(0)


@pytest.fixture(scope="module")
def regions(flows):
    return ex.cut_regions(ex.infer_regions(ex.load(flows, squares()), effort=0.1), **RULE)


def test_a_move_is_tested_again_with_before_and_after(regions, flows):
    place = next(own for own in range(14) if (regions.section == regions.section[own]).sum() > 1)
    old, far = regions.section[place], regions.section[48]
    moved = regions.moved(place, far)
    expected = regions.section.mask(regions.section.index == place, far)
    assert moved.section.equals(expected) and "edited by hand" in moved.description
    table = moved.edit_table().set_index("region")
    assert table.index.tolist() == [old, far]
    for when, section in (("before", regions.section), ("after", expected)):
        shares = totals_by_pandas(flows, section)["self_containment"][[old, far]]
        assert table[f"self_containment_{when}"].tolist() == pytest.approx(shares.tolist())
    assert table.loc[far, ["meets_rule_before", "meets_rule_after"]].tolist() == [True, False]
    assert table.at[far, "pieces_after"] == 2 and "after the edits" in moved.notes[0]
    assert moved.undone().section.equals(regions.section) and moved.undone().edits == ()


def test_a_name_stays_with_its_region(regions):
    named = regions.renamed({1: "Big", 3: "Small"})
    main_place = named.table().at[1, "members"][0]
    assert named.moved(main_place, "Small").names[[1, 3]].tolist() == ["Big", "Small"]
    merged = named.merged("Small", 2)
    assert merged.names[3] == "Small" and 2 not in merged.names
    assert merged.moved(main_place, 2).section[main_place] == 3  # the old number leads there


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda own: own.moved("nowhere", 1), "has no place 'nowhere'"),
        (lambda own: own.moved(0, "nowhere"), "There is no region 'nowhere'"),
        (lambda own: own.merged(1, 1), "cannot be merged with itself"),
        (lambda own: own.undone(), "this cut has 0"),
        (lambda own: ex.partition(own.dataset, own.section).merged(1, 2), "Only a cut"),
        (lambda own: ex.cut_regions(own.hierarchy, move=["0=1"]), "move takes a dict"),
    ],
)
def test_a_bad_edit_is_refused(regions, edit, cause):
    with pytest.raises(ex.ExplorerError, match=cause):
        edit(regions)


def test_a_saved_run_has_its_regions_and_edits_without_a_search(regions, tmp_path, monkeypatch):
    edited = regions.merged(2, 1).moved(0, 3)
    ex.save(edited, tmp_path / "run.hierarchy")
    monkeypatch.delattr(search, "_search")
    saved = ex.reopen(tmp_path / "run.hierarchy")
    again = ex.cut_regions(saved)
    assert again.table().equals(edited.table()) and again.edit_table().equals(edited.edit_table())
    other = ex.cut_regions(saved, 4)
    assert other.section.tolist() == saved.section(4).tolist() and "another cut" in other.notes[0]


def test_an_edited_section_has_every_file(regions):
    edited = ex.cut_regions(regions.hierarchy, 5, merge={2: 1}, move={0: 5})
    assert list(edited.members) == [1, 3, 4, 5]
    for name, export in exporters_for(edited).items():
        if name.endswith((".csv", ".html", ".geojson", ".svg")):
            assert export()().data, name
    assert ex.place_card(edited, 0).at["4 regions, edited", "region"] == 5


def test_edits_apply_in_every_period():
    whole = ex.cut_regions(ex.infer_regions(ex.load(years(), period="year")), k=3)
    history = ex.track_regions(whole.moved(0, int(whole.section[11])))
    assert (history.sections.loc[0] == history.sections.loc[11]).all()


def test_the_command_line_edits_undoes_and_reproduces(flows, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    named = flows.assign(**{end: "p=" + flows[end].astype(str) for end in ("origin", "dest")})
    named.to_csv("flows.csv", index=False)

    def run(line):
        return main(shlex.split(line)), capsys.readouterr().err

    def section(folder):
        return pd.read_csv(f"{folder}/regions.csv", index_col="node")["rule"]

    status, told = run("regions flows.csv --effort 0.1 --min-containment 0.6 --check --out a")
    assert status == 0 and "without a search" in told and "refits with other seeds" in told
    assert "section of 5" not in told and "rule" in pd.read_csv("a/stability.csv")
    assert 0 < json.loads(Path("a/summary.json").read_text())["stability"]["rule"] <= 1
    first = section("a")
    status, told = run("resume a --out a --no-check --merge 2=1 --move p=0=p=48")
    assert status == 0 and "Move p=0 to" in told and "the rule" in told
    expected = first.replace(2, 1)
    expected["p=0"] = expected["p=48"]
    assert section("a").equals(expected) and pd.read_csv("a/edits.csv")["step"].max() == 2
    assert run("resume a --out a --move p=0=nowhere")[0] != 0 and section("a").equals(expected)

    saved = ex.reopen("a")
    assert run(command_for(saved, saved.outputs.cut).partition(" ")[2])[0] == 0
    exec(python_for(saved, saved.outputs.cut), names := {})
    assert section("results").equals(expected)
    assert names["regions"].section.to_dict() == expected.to_dict()

    assert run("export a --undo --out less.csv")[0] == 0
    assert pd.read_csv("less.csv")["region"].tolist() == first.replace(2, 1).tolist()
    assert run("resume a --out a --undo 2")[0] == 0
    assert section("a").equals(first) and not Path("a/edits.csv").exists()
