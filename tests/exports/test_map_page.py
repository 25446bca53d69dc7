"""What the interactive map's file holds. `tests/browser/pages` uses it as a reader would."""

import base64
import json

import networkx as nx
import numpy as np
import pandas as pd

import explorer as ex
from explorer.cli.main import main
from tests.regions.test_partitions import years


def values_in(page):
    return json.loads(page.split('type="application/json">')[1].split("</script>")[0])


def shown_in(page):
    """The name of each place's region when the page opens, and the regions' colours."""
    values = values_in(page)
    scale = values["scales"][values["start"]]
    kind, data = scale["regions"].split(":")
    regions = np.frombuffer(base64.b64decode(data), f"<{kind}")
    return [scale["names"][region] for region in regions], scale["colours"]


def test_a_report_export_and_replay_write_one_page_of_the_regions_by_rule(tmp_path):
    out = tmp_path / "out"
    assert (
        main(["regions", "karate", "--effort=0.05", "--min-containment=0.5", f"--out={out}"]) == 0
    )
    for command in ("export", "replay"):
        assert main([command, str(out), f"--out={tmp_path / 'again.html'}"]) == 0
        assert (tmp_path / "again.html").read_bytes() == (out / "map.html").read_bytes()
    names = pd.read_csv(out / "region-table.csv", dtype={"name": str}, index_col="region")["name"]
    expected = pd.read_csv(out / "regions.csv")["rule"].map(names).tolist()
    assert shown_in((out / "map.html").read_text("utf-8"))[0] == expected


def test_a_period_and_groups_from_outside_have_their_own_page(tmp_path):
    data = ex.load(years(), period="year")
    history = ex.track_regions(ex.cut_regions(ex.infer_regions(data), k=3))
    for regions in (*history.periods.values(), ex.partition(data, [*"aaabbbccc", -1, -1, -1])):
        ex.export(regions, tmp_path / "map.html")
        names, _ = shown_in((tmp_path / "map.html").read_text("utf-8"))
        assert names == regions.place_labels.tolist()


def test_the_page_keeps_the_warning_of_chance_and_the_licence_of_its_library(tmp_path):
    regions = ex.cut_regions(ex.infer_regions(ex.load(nx.gnp_random_graph(40, 0.3, 1))), k=3)
    ex.export(regions, tmp_path / "map.html")
    page = (tmp_path / "map.html").read_text("utf-8")
    assert "The regions may be chance." in values_in(page)["warning"]
    assert "Mike Bostock\n\nPermission to use" in page
