"""The data that comes with the package."""

from dataclasses import replace
from typing import Any

import pandas as pd
import shapely

from explorer.data.dataset import Dataset
from explorer.data.geography.places import Place, Places
from explorer.reading.building import build_dataset
from explorer.reading.graphs.edges import graph_links, of_networkx
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.places.atlas import ASSETS, TERRITORIES, on_atlas, outlines
from explorer.reading.proposing.proposal import Proposal


def karate() -> Dataset:
    import networkx as nx

    return _of_graph("karate", nx.karate_club_graph())


def les_miserables() -> Dataset:
    import networkx as nx

    return _of_graph("les-miserables", nx.les_miserables_graph())


def florentine() -> Dataset:
    import networkx as nx

    return _of_graph("florentine", nx.florentine_families_graph())


def grid() -> Dataset:
    import networkx as nx

    squares = nx.relabel_nodes(nx.grid_2d_graph(20, 20), lambda at: f"{chr(65 + at[0])}{at[1] + 1}")
    return _of_graph("grid", squares)


def scale_free() -> Dataset:
    import networkx as nx

    graph = nx.barabasi_albert_graph(100_000, 5, seed=0)
    return _of_graph("scale-free", graph)


def us_airports() -> Dataset:
    flights, airports = _flights()
    dataset = build_dataset("us-airports", _flight_links(flights))
    nodes = tuple(
        Place(
            f"{row.city} ({row.Index})", str(row.Index), shapely.Point(row.longitude, row.latitude)
        )
        for row in airports.loc[list(dataset.flows.ids)].itertuples()
    )
    return replace(
        dataset, names=tuple(p.name for p in nodes), places=Places(nodes, outlines("us-states"))
    )


def us_state_flights() -> Dataset:
    flights, airports = _flights()
    for end in ("origin", "destination"):
        flights[end] = flights[end].map(airports["state"])
    flights = flights[~flights[["origin", "destination"]].isin(TERRITORIES).any(axis=1)]
    links = _flight_links(flights.groupby(["origin", "destination"], as_index=False).sum())
    links = links.noting("Flights summed by state, without territories. Delaware and DC have none.")
    return on_atlas(build_dataset("us-state-flights", links), "us-states")


def _of_graph(title: str, graph: Any) -> Dataset:
    return build_dataset(
        title, graph_links(of_networkx(title, graph), Proposal(title, ReadOptions()))
    )


def _flights() -> tuple[pd.DataFrame, pd.DataFrame]:
    airports = pd.read_csv(ASSETS / "us-airports.csv", index_col="iata")
    return pd.read_csv(ASSETS / "us-flights-2008.csv"), airports


def _flight_links(flights: pd.DataFrame) -> Links:
    origins, destinations = flights["origin"].tolist(), flights["destination"].tolist()
    return Links.between(origins, destinations, flights["count"].to_numpy(float))
