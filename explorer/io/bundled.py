"""The data that comes with the package."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd
import shapely
from shapely.geometry import shape

from explorer.data.dataset import Dataset
from explorer.data.places import Place, Places
from explorer.io.links import Links, build_dataset
from explorer.io.objects import graph_links
from explorer.io.options import ReadOptions

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the folder inside the package; a checkout has it at the top.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets/data"
_TERRITORIES = ("PR", "VI")


@cache
def _outlines() -> tuple[Place, ...]:
    features = json.loads((ASSETS / "us-states.geojson").read_text(encoding="utf-8"))["features"]
    return tuple(
        Place(
            feature["properties"]["name"], feature["properties"]["code"], shape(feature["geometry"])
        )
        for feature in features
    )


def us_states() -> tuple[Place, ...]:
    """The 50 states and DC."""
    return tuple(place for place in _outlines() if place.code not in _TERRITORIES)


def on_state_map(dataset: Dataset) -> Dataset:
    """Give outlines and full names to a data set whose ids are states' names or postal codes."""
    state = {key: place for place in us_states() for key in (place.name, place.code)}
    nodes = tuple(state[id_] for id_ in dataset.flows.ids)
    backdrop = tuple(place for place in us_states() if place not in nodes)
    return replace(dataset, names=tuple(p.name for p in nodes), places=Places(nodes, backdrop))


def karate() -> Dataset:
    import networkx as nx

    return build_dataset("karate", graph_links(nx.karate_club_graph(), ReadOptions()))


def les_miserables() -> Dataset:
    import networkx as nx

    return build_dataset("les-miserables", graph_links(nx.les_miserables_graph(), ReadOptions()))


def florentine() -> Dataset:
    import networkx as nx

    return build_dataset("florentine", graph_links(nx.florentine_families_graph(), ReadOptions()))


def grid() -> Dataset:
    import networkx as nx

    squares = nx.relabel_nodes(nx.grid_2d_graph(20, 20), lambda at: f"{chr(65 + at[0])}{at[1] + 1}")
    return build_dataset("grid", graph_links(squares, ReadOptions()))


def scale_free() -> Dataset:
    import networkx as nx

    graph = nx.barabasi_albert_graph(100_000, 5, seed=0)
    return build_dataset("scale-free", graph_links(graph, ReadOptions()))


def us_airports() -> Dataset:
    flights, airports = _flights()
    dataset = build_dataset("us-airports", _flight_links(flights))
    nodes = tuple(
        Place(
            f"{row.city} ({row.Index})", str(row.Index), shapely.Point(row.longitude, row.latitude)
        )
        for row in airports.loc[list(dataset.flows.ids)].itertuples()
    )
    return replace(dataset, names=tuple(p.name for p in nodes), places=Places(nodes, _outlines()))


def us_state_flights() -> Dataset:
    flights, airports = _flights()
    for end in ("origin", "destination"):
        flights[end] = flights[end].map(airports["state"])
    flights = flights[~flights[["origin", "destination"]].isin(_TERRITORIES).any(axis=1)]
    links = _flight_links(flights.groupby(["origin", "destination"], as_index=False).sum())
    links.notes.append("Flights summed by state, without territories. Delaware and DC have none.")
    return on_state_map(build_dataset("us-state-flights", links))


def _flights() -> tuple[pd.DataFrame, pd.DataFrame]:
    airports = pd.read_csv(ASSETS / "us-airports.csv", index_col="iata")
    return pd.read_csv(ASSETS / "us-flights-2008.csv"), airports


def _flight_links(flights: pd.DataFrame) -> Links:
    origins, destinations = flights["origin"].tolist(), flights["destination"].tolist()
    return Links(origins, destinations, flights["count"].to_numpy(float))
