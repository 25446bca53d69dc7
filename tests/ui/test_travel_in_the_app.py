"""Lengths and demand on the pages: the controls, the map, the lists and the exports."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import explorer as ex
from explorer.ui.shell.lessons import PRESETS

QUICK = "method=paper&population=6&generations=3"
FILES = {
    "roads.csv": b"from,to,km\n<i>a,b,2\nb,c,1\nc,d,4\nd,<i>a,3\nd,e,1\n",
    "trips.csv": b"origin,dest,flow\n<i>a,c,5\nb,d,1\nc,d,2\ne,<i>a,4\n",
    "towns.csv": b"id,lon,lat\n<i>a,179,50\nb,179,51\nc,-179,51\nd,-179,50\n",
}


def test_the_controls_give_the_librarys_run_and_it_is_drawn_on_the_map(visit):
    visitor = visit(f"data=us-airports&{QUICK}")
    visitor.pick("Length", "distance")
    visitor.pick("Demand", "the flows")
    [nodes] = visitor.sources("load")
    places, widths = nodes.data["x"].copy(), nodes.data["width"].copy()
    visitor.click("End")
    visitor.reload()
    options = {"method": "paper", "population": 6, "generations": 3, "criterion": "cost"}
    run = ex.evolve(ex.load("us-airports"), length="distance", demand="flows", **options)
    assert visitor.scene.run.history.equals(run.history)
    assert f"Cost {run.best.cost:.4f} · baseline 1.8900" in visitor.text
    assert "baseline: minimum spanning tree" in visitor.text

    [nodes], east = visitor.sources("load"), run.network.ids.index
    assert np.array_equal(nodes.data["x"], places) and (nodes.data["width"] != widths).any()
    assert places[east("LAX")] < places[east("DEN")] < places[east("ORD")] < places[east("BOS")]
    assert (np.diff(nodes.data["width"][np.argsort(run.best.loads)]) >= 0).all()
    assert len(visitor.sources("x0")[0].data["x0"]) == run.network.edge_count
    visitor.click("Springs")
    assert not np.array_equal(nodes.data["x"], places) and visitor.address["show-springs"] == "on"
    assert len(visitor.sources("x0")[0].data["x0"]) == 0

    visitor.click("Worst detours")
    worst = ex.detours(run.best).iloc[0]
    assert f"({worst['dest']}) {worst['flow']:,.0f} {worst['shortest']:,.0f}" in visitor.text
    visitor.pick("Criterion", "Local fitness")
    assert "cannot use lengths or a demand" in visitor.error
    assert visitor.address["criterion"] == "cost"


def test_dropped_roads_trips_and_places_give_a_backbone_and_its_files(visit):
    visitor = visit(f"data=karate&{QUICK}")
    visitor.open("data")
    visitor.drop_together(FILES)
    visitor.choose("Role of km", "Length")
    visitor.click("Evolve trees")
    visitor.click("End")
    visitor.click("Links to add")
    assert visitor.error == "" and "Without a place, put among neighbours: 1." in visitor.text
    assert "<i>a" not in visitor.view._travel.layout.object

    # The best tree lacks the road from c to d. The trips have a length of 44 in the network.
    table = pd.read_csv(io.BytesIO(visitor.export("loads.csv")))
    loads = {frozenset(row[:2]): row.load for row in table.itertuples(index=False)}
    pairs = (("<i>a", "b"), ("b", "c"), ("<i>a", "d"), ("d", "e"))
    assert loads == dict(zip(map(frozenset, pairs), (8, 7, 7, 4), strict=True))
    assert table["travel"].sum() / 44 == pytest.approx(visitor.scene.tree.cost)
    [link] = pd.read_csv(io.BytesIO(visitor.export("shortcuts.csv"))).itertuples()
    assert (link.source, link.target, link.saving, link.cost) == ("c", "d", 4, 1)
    features = json.loads(visitor.export("loads.geojson"))["features"]
    assert [one["properties"] for one in features] == table.to_dict("records")
    lines = {frozenset(list(one["properties"].values())[:2]): one["geometry"] for one in features}
    assert lines[frozenset("de")] is None
    assert lines[frozenset("bc")]["coordinates"] == [
        [[-179, 51], [-180, 51]],
        [[180, 51], [179, 51]],
    ]
    assert b"8 trips" in visitor.export("tree.svg") and b'"ground"' in visitor.export("replay.html")


def test_the_lesson_grows_a_backbone_beside_the_minimum_spanning_tree(visit):
    growing, beside, _ = PRESETS["A backbone for the airports"]
    run = visit(f"{growing.address}&generation=20").scene.run
    shortest = ex.minimum_spanning_tree(run.dataset)
    assert run.tree(0).edges() == shortest.edges() and round(shortest.cost, 2) == 1.89
    assert run.best.cost < 1.8
    left, middle, _ = (slot.drawing.tree for slot in visit(beside.address).scene.slots)
    assert left.edges() == shortest.edges() and round(middle.cost, 2) == 1.43
