"""One call that loads anything."""

import os
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.data.dataset import Dataset, Recipe
from explorer.errors import ExplorerError
from explorer.io.atlas import ATLASES, on_any_atlas, on_atlas
from explorer.io.catalogue import CATALOGUE, load_entry
from explorer.io.distances import with_distances
from explorer.io.files import links_in, open_file
from explorer.io.links import Links, build_dataset
from explorer.io.objects import frame_layer, frame_links, graph_links, matrix_links
from explorer.io.options import ReadOptions
from explorer.io.places import place_layers, with_places
from explorer.io.source import File

_ABOUT_PLACES = ("Drawn on", "Places ", "Nodes without a place")


def load(data: Any, places: Any = None, distances: Any = None, **options: Any) -> Dataset:
    """Load a catalogue name, a path, a networkx graph, a DataFrame, or a NumPy or SciPy matrix.

    `places` is a file of shapes, a file or DataFrame of id, lat and lon, the name of bundled
    outlines, or "none". `distances` is a file with an edge list or a matrix. `options` are the
    fields of `ReadOptions`. The result's `receipt()` says what was read, assumed and dropped.

    >>> load("karate")
    Dataset('karate', 34 nodes, 78 links)
    """
    checked = ReadOptions(**options)
    if isinstance(data, str) and data in CATALOGUE:
        if checked != ReadOptions(key=checked.key):
            raise ExplorerError(f"{data} is in the catalogue, and takes no reading options.")
        dataset = load_entry(data)
    else:
        title, links, beside = _read(data, checked)
        if checked.direction:
            links = replace(links, directed=checked.direction == "directed")
        dataset = build_dataset(title, links)
        if places is None and beside is not None:
            dataset = with_places(dataset, title, place_layers(beside), checked.key)
        elif places is None:
            dataset = on_any_atlas(dataset)
    if places is not None:
        dataset = _placed(dataset, places, checked.key)
    if distances is not None:
        dataset = with_distances(dataset, _file(distances))
    return replace(
        dataset, recipe=_recipe(data, {"places": places, "distances": distances}, checked)
    )


def _file(given: Any) -> File:
    return given if isinstance(given, File) else File.at(given)


def _read(data: Any, options: ReadOptions) -> tuple[str, Links, Any]:
    """A title, the links, and any places that came packed with them."""
    if isinstance(data, str | os.PathLike) and not Path(data).expanduser().is_file():
        names = ", ".join(name for name in CATALOGUE if not name[-1].isdigit())
        raise ExplorerError(
            f"{str(data)!r} is neither a file nor in the catalogue: {names}, and "
            "us-migration-YEAR for 2005 to 2019 and 2021."
        )
    if isinstance(data, str | os.PathLike | File):
        file = _file(data)
        opened = open_file(file, options)
        return file.name, links_in(opened, options), opened.locations
    if isinstance(data, pd.DataFrame):
        return "DataFrame", frame_links(data, options), None
    if isinstance(data, np.ndarray) or sparse.issparse(data):
        return "matrix", matrix_links(data, options), None
    if hasattr(data, "is_directed") and hasattr(data, "edges"):
        return str(data.name or "graph"), graph_links(data, options), None
    raise TypeError(f"Cannot load a {type(data).__name__}.")


def _placed(dataset: Dataset, places: Any, key: str | None) -> Dataset:
    if isinstance(places, pd.DataFrame):
        return with_places(dataset, "The DataFrame", [frame_layer(places)], key)
    if places == "none":
        notes = (note for note in dataset.notes if not note.startswith(_ABOUT_PLACES))
        return replace(dataset, places=None, notes=tuple(notes))
    if places in ATLASES:
        return on_atlas(dataset, places)
    file = _file(places)
    return with_places(dataset, file.name, place_layers(file), key)


def _recipe(data: Any, joined: dict[str, Any], options: ReadOptions) -> Recipe | None:
    """Files go by their names alone: a recipe is shown to visitors, and saved with runs."""
    given = {name: value for name, value in ({"data": data} | joined).items() if value is not None}
    if not all(isinstance(value, str | os.PathLike | File) for value in given.values()):
        return None
    reserved = (*CATALOGUE, *ATLASES, "none")
    words = {}
    for role, value in given.items():
        name = value.name if isinstance(value, File) else Path(value).name
        is_misleading = name.startswith(("-", "~")) or (name in reserved and value != name)
        words[role] = f"./{name}" if is_misleading else name
    words |= {name: str(value) for name, value in asdict(options).items() if value is not None}
    return Recipe(words.pop("data"), tuple(words.items()))
