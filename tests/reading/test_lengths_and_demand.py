"""The option length, and files of demand."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import explorer as ex

ROADS = "source,target,km\na,b,2\nb,a,1.5\nb,c,0\nc,d,4\nd,a,3\n"
LENGTHS = {("a", "b"): 1.5, ("a", "d"): 3, ("b", "c"): 0, ("c", "d"): 4}


def lengths_of(data):
    network = data.network
    ids, matrix = network.ids, network.length_matrix
    return {(ids[a], ids[b]): matrix[a, b] for a, b in network.edges}


def demand_of(data):
    ids = data.network.ids
    return {(ids[a], ids[b]): flow for (a, b), flow in data.network.demand.todok().items()}


@pytest.mark.parametrize(
    ("text", "column"),
    [
        (ROADS, "km"),
        (ROADS.replace("km", "weight"), "weight"),
        (ROADS.replace("km", "distance"), "distance"),
        (ROADS.replace(",", ";").replace(".", ","), "km"),
        (ROADS.partition("\n")[2].replace(",", " "), "3"),
        ("from,to,lanes,speed,km\na,b,2,50,1.5\nb,c,1,30,0\nc,d,3,80,4\nd,a,2,50,3\n", "km"),
        ("from,to,flow,km\na,b,0,1.5\nb,c,7,0\nc,d,NA,4\nd,a,2,3\n", "km"),
    ],
)
def test_the_shortest_of_parallel_links_counts_and_any_length_is_a_link(write, text, column):
    data = ex.load(write(text), length=column)
    assert lengths_of(data) == LENGTHS
    assert "flow" in text or (data.flows.weights.data == 1).all()


def test_a_graph_gives_lengths_by_an_attribute(tmp_path):
    graph = nx.MultiGraph([(a, b, {"weight": km}) for (a, b), km in LENGTHS.items()])
    graph.add_edge("a", "b", weight=9)
    nx.write_gexf(graph, tmp_path / "roads.gexf")
    for given in (graph, tmp_path / "roads.gexf"):
        assert lengths_of(ex.load(given, length="weight")) == LENGTHS
    graph.add_edge("a", "c")
    with pytest.raises(ex.ExplorerError, match="edge from 'a' to 'c' is missing"):
        ex.load(graph, length="weight")


@pytest.mark.parametrize(
    ("cell", "words"),
    [("-1", "is negative"), ("", "is missing"), ("NA", "is missing"), ("-", "is missing"),
     ("far", "is not a number"), ("1e999", "is too large")],
)  # fmt: skip
def test_a_bad_length_is_named_with_its_line(write, cell, words):
    with pytest.raises(ex.ExplorerError, match=f"on line 5 {words}"):
        ex.load(write(ROADS.replace("4", cell)), length="km")


def test_lengths_that_cannot_be_had_are_refused(write):
    places = pd.DataFrame({"id": list("abc"), "lon": [0, 1, 2], "lat": [50, 51, 50]})
    for options, words in (
        ({"length": "miles"}, "no column 'miles'"),
        ({"length": "km", "weight": "km"}, "both the length and the weight"),
        ({"length": "distance"}, "need places or distances"),
        ({"length": "distance", "places": places}, "links of 'd' have no length"),
    ):
        with pytest.raises(ex.ExplorerError, match=words):
            ex.load(write(ROADS), **options)
    with pytest.raises(ex.ExplorerError, match="Give any other to load"):
        ex.evolve(ex.load(write(ROADS)), length="km")


def test_distances_give_lengths_and_need_cover_only_the_links(write):
    links, distances = write("from,to\na,b\nb,c\nc,d\nd,a\n"), write(ROADS, "km.csv")
    assert lengths_of(ex.load(links, distances=distances, length="distance")) == LENGTHS
    with pytest.raises(ex.ExplorerError, match="no distance for the link from 'c' to 'd'"):
        ex.load(links, distances=write(ROADS.replace("c,d,4\n", ""), "km.csv"), length="distance")
    airports = lengths_of(ex.load("us-airports", length="distance"))
    assert airports["JFK", "LAX"] == pytest.approx(3_974, abs=10)


@pytest.mark.parametrize(
    "text",
    [
        "origin,dest,flow\na,c,2\nc,a,2\nb,d,1\na,a,9\na,x,5\n",
        "Trips in 2020\n\nto;from;trips\nc;a;1,5\nc;a;2,5\nd;b;1\n",
        ",a,b,c,d,Total\na,0,0,3,0,3\nb,0,0,0,1,1\nc,1,0,0,0,1\nd,0,0,0,0,0\n",
        "origin,dest\na,c\na,c\nc,a\na,c\nd,b\n",
        "<END OF METADATA>\nOrigin a\n c : 4.0;\nOrigin b\n d : 1.0; a : 0.0;\n",
    ],
)
def test_demand_is_read_as_any_flows_are(write, text):
    data = ex.load(write(ROADS), length="km", demand=write(text, "trips.csv"))
    assert demand_of(data) == {("a", "c"): 4, ("b", "d"): 1}
    assert ("left out: 1, with a flow of 5" in " ".join(data.receipt())) == ("x,5" in text)


def test_bad_demand_is_refused_and_a_doubt_is_answered_for_that_file(write):
    for text, words in (
        ("origin,dest,flow\nx,y,2\n", "no demand between two nodes .* It names 'x', 'y'"),
        ("origin,dest,flow\na,c,-2\nb,d,1\n", "For the demand: .* is negative"),
        ("origin,dest,cars,bikes\na,c,2,5\nb,d,1,0\n", "side_option"),
    ):
        trips = write(text, "trips.csv")
        with pytest.raises(ex.ExplorerError, match=words):
            ex.load(write(ROADS), demand=trips)
    data = ex.load(write(ROADS), demand=trips, side_option="demand.weight=bikes")
    assert demand_of(data) == {("a", "c"): 5}
    with pytest.raises(ex.ExplorerError, match="numbers its nodes from 0"):
        ex.load(nx.path_graph([1, 2, 3]), demand=np.ones((3, 3)))


def test_they_change_the_checksum_and_follow_the_nodes_into_samples(write):
    given = ({}, {"length": "km"}, {"demand": "flows"}, {"length": "km", "demand": "flows"})
    assert len({ex.load(write(ROADS), **options).checksum for options in given}) == 4
    whole = ex.load("us-airports", length="distance", demand="flows")
    for sampler in ("deletion", "walk"):
        part = ex.shrink(whole, 40, sampler)
        assert lengths_of(part).items() <= lengths_of(whole).items()
        assert demand_of(part).items() <= demand_of(whole).items()
        assert (
            part.network.edge_count
            == ex.shrink(ex.load("us-airports"), 40, sampler).network.edge_count
        )
