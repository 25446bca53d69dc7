"""One call that loads anything."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.io.catalogue import CATALOGUE, load_entry
from explorer.io.files import read_links
from explorer.io.links import Links, build_dataset
from explorer.io.objects import frame_links, graph_links, matrix_links
from explorer.io.options import ReadOptions
from explorer.io.places import with_distances, with_places


def load(data: Any, places: Any = None, distances: Any = None, **options: Any) -> Dataset:
    """Load a catalogue name, a path, a networkx graph, a DataFrame, or a NumPy or SciPy matrix.

    `places` is a file of shapes or of id, lat and lon; `distances` is an edge list or a matrix.
    `options` are the fields of `ReadOptions`. The result's `notes` say what was assumed.

    >>> load("karate")
    Dataset('karate', 34 nodes, 78 links)
    """
    dataset = _load(data, ReadOptions(**options))
    for path, join in ((places, with_places), (distances, with_distances)):
        if path is not None:
            if not Path(path).expanduser().is_file():
                raise ExplorerError(f"There is no file {str(path)!r}.")
            dataset = join(dataset, Path(path).expanduser())
    return dataset


def _load(data: Any, checked: ReadOptions) -> Dataset:
    if isinstance(data, str) and data in CATALOGUE:
        if checked != ReadOptions():
            raise ExplorerError(f"{data} is in the catalogue, and takes no reading options.")
        return load_entry(data)
    title, links = _read(data, checked)
    if checked.direction:
        links = replace(links, directed=checked.direction == "directed")
    return build_dataset(title, links)


def _read(data: Any, options: ReadOptions) -> tuple[str, Links]:
    if isinstance(data, str | os.PathLike):
        path = Path(data).expanduser()
        if not path.is_file():
            names = ", ".join(name for name in CATALOGUE if not name[-1].isdigit())
            raise ExplorerError(
                f"{str(data)!r} is neither a file nor in the catalogue: {names}, and "
                "us-migration-YEAR for 2005 to 2019 and 2021."
            )
        return path.name, read_links(path, options)
    if isinstance(data, pd.DataFrame):
        return "DataFrame", frame_links(data, options)
    if isinstance(data, np.ndarray) or sparse.issparse(data):
        return "matrix", matrix_links(data, options)
    if hasattr(data, "is_directed") and hasattr(data, "edges"):
        return str(data.name or "graph"), graph_links(data, options)
    raise TypeError(f"Cannot load a {type(data).__name__}.")
