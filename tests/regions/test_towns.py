"""Regions that are named after towns."""

import shlex

import pandas as pd
import pytest

import explorer as ex
from explorer.cli.main import main
from explorer.exports.reproduce import command_for, python_for
from tests.regions.test_partitions import years

# Two groups. The busiest place is Mill, but the two places of Ashby have more flow together.
FLOWS = pd.DataFrame(
    [
        ("Mill", "North", 30), ("Mill", "South", 25), ("North", "South", 10), ("Mill", "Quay", 1),
        ("Quay", "Dock", 20), ("Dock", "Moor", 5), ("Quay", "Moor", 6),
    ],
    columns=["from", "to", "flow"],
)  # fmt: skip
TOWNS = {"Mill": "Brent", "North": "Ashby", "South": "Ashby", "Quay": "Ashby", "Dock": "Cole"}


def centres(regions):
    return {own.name: regions.dataset.names[own.centre] for own in regions.namesakes.values()}


def test_a_region_takes_the_town_with_most_of_its_flow_and_a_lesser_part_says_which_it_is():
    hierarchy = ex.infer_regions(ex.load(FLOWS))
    assert centres(ex.cut_regions(hierarchy, 2, towns=TOWNS)) == {
        "Ashby": "North",
        "Quay, Ashby": "Quay",
    }
    assert "Moor" in ex.cut_regions(hierarchy, 6, towns=TOWNS).names.tolist()


@pytest.mark.parametrize(("stayers", "name"), [(40, "Core"), (400, "Shire")])
def test_a_wide_district_names_a_region_only_with_half_of_its_flow_or_without_a_hub(stayers, name):
    rows = [(suburb, "Core", 20) for suburb in "abc"] + [("x", "y", stayers), ("y", "Core", 1)]
    data = ex.load(pd.DataFrame(rows, columns=["from", "to", "flow"]), direction="directed")
    towns = {own: own for own in data.nodes} | {"x": "Shire", "y": "Shire"}
    assert ex.cut_regions(ex.infer_regions(data), 1, towns=towns).names.tolist() == [name]


def test_towns_are_saved_resumed_reproduced_and_taken_off(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    FLOWS.to_csv("flows.csv", index=False)
    table = pd.DataFrame({"id": list(TOWNS), "town": list(TOWNS.values()), "code": [*"xyyyz"]})
    table.to_csv("towns.csv", index=False)
    command = ["regions", "flows.csv", "--k=2", f"--towns={tmp_path / 'towns.csv'}", "--out=out"]
    assert main(command) == 1 and "--towns-column" in capsys.readouterr().err
    assert main([*command, "--towns-column=town"]) == 0
    assert main(["resume", "out", "--out=out", "--rename=Ashby=Ours"]) == 0
    assert pd.read_csv("out/region-table.csv")["name"].tolist() == ["Ours", "Quay, Ashby"]

    saved = ex.reopen("out")
    exec(python_for(saved, saved.outputs.cut), names := {})
    assert main(shlex.split(command_for(saved, saved.outputs.cut))[1:]) == 0
    for again in (names["regions"].names, pd.read_csv("results/region-table.csv")["name"]):
        assert again.tolist() == ["Ashby", "Quay, Ashby"]
    assert ex.cut_regions(saved, towns="").names.tolist() == ["Ours", "Quay – Dock"]


def test_a_column_of_the_places_names_the_regions_of_every_period():
    places = pd.DataFrame({"id": range(12), "lat": range(12), "lon": 0, "town": [*"AAAABBBBCCCC"]})
    hierarchy = ex.infer_regions(ex.load(years(), places, period="year"))
    for own in ex.track_regions(ex.cut_regions(hierarchy, 3, towns="town")).periods.values():
        assert own.place_labels[[0, 4, 8]].tolist() == ["A", "B", "C"]
    with pytest.raises(ex.ExplorerError, match="needs a file of towns"):
        ex.cut_regions(hierarchy, towns_column="town")
