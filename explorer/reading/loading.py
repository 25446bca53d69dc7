"""One call that loads anything: from bytes or an object to links, a data set, and its places."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer.data.dataset import Dataset, Recipe
from explorer.declaring import takes
from explorer.errors import ExplorerError, some
from explorer.reading.building import build_dataset
from explorer.reading.catalogue.entries import CATALOGUE, load_entry
from explorer.reading.demand import with_demand
from explorer.reading.file import File
from explorer.reading.graphs.edges import graph_links
from explorer.reading.links import Links
from explorer.reading.objects import FRAME, as_frame, object_links
from explorer.reading.opening import open_file
from explorer.reading.options import ReadOptions
from explorer.reading.places.atlas import ATLASES, on_any_atlas, on_atlas
from explorer.reading.places.distances import with_distances
from explorer.reading.places.joining import with_places
from explorer.reading.places.layers import frame_layer, place_layers
from explorer.reading.places.shapes import Layer
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.sites.built import built_in, site_of

_ABOUT_PLACES = ("Drawn on", "Places ", "Nodes without a place", "The outlines are")
_FOR_THE_CATALOGUE = (
    "exclude", "only_placed", "key", "name", "layer", "crs", "coordinates", "encoding",
    "side_option", "length",
)  # fmt: skip


@takes(ReadOptions)
def load(
    data: Any, places: Any = None, distances: Any = None, demand: Any = None, **options: Any
) -> Dataset:
    """Load a network, or flows between places.

    The keywords are needed only where a file is ambiguous, and the error then names them. Results
    carry the nodes of a graph or a frame as you gave them, and the row numbers of a bare matrix.
    The nodes of a file or of the catalogue are text.

    Parameters
    ----------
    data : str, path or object
        A name in the catalogue, a path, a networkx graph, a pandas or polars frame, or a NumPy or
        SciPy matrix.
    places : str, path or frame, optional
        A file of shapes or points, a frame of points, a GeoDataFrame, the name of bundled outlines,
        or "none".
    distances : path or frame, optional
        An edge list or a matrix of distances or travel times.
    demand : str, path or object, optional
        For trees, the trips by which each pair of nodes counts: rows of origin, destination and
        flow, or a matrix. "flows" takes the data's own.
    **options

    Returns
    -------
    Dataset
        Its `receipt()` says what was read, assumed and left out.

    Examples
    --------
    >>> import pandas as pd
    >>> import explorer as ex
    >>> ex.load("karate")
    Dataset('karate', 34 nodes, 78 links)
    >>> ex.load(pd.DataFrame({"from": [1, 2], "to": [2, 3]})).nodes.tolist()
    [1, 2, 3]
    """
    checked = ReadOptions(**options)
    if isinstance(data, str) and data in CATALOGUE:
        dataset = _placed(_from_the_catalogue(data, checked), places, checked)
        return _finished(dataset, data, places, distances, demand, checked)
    if isinstance(data, str | os.PathLike) and data and Path(data).expanduser().is_dir():
        folder = Path(data).expanduser().resolve()
        proposal = Proposal(folder.name, checked)
        with proposal.settling():
            links = proposal.noted(graph_links(site_of(built_in(folder)), proposal))
            dataset = _built(folder.name, links, None, places, checked)
            return _finished(dataset, folder, places, distances, demand, checked)
    if isinstance(data, str | os.PathLike | File):
        file = _data_file(data)
        return load_file(file, Proposal(file.name, checked), places, distances, demand)
    proposal = Proposal(FRAME, checked)
    with proposal.settling():
        title, links = object_links(data, proposal)
        dataset = _built(title, proposal.noted(links), None, places, checked)
        return _finished(dataset, data, places, distances, demand, checked)


def load_file(
    file: File, proposal: Proposal, places: Any, distances: Any, demand: Any = None
) -> Dataset:
    """`load` for a file. The proposal keeps how it was read, also after a refusal."""
    options = proposal.given
    with proposal.settling():
        opened = open_file(file, proposal)
        links = opened.links(proposal)
        dataset = _built(file.name, proposal.noted(links), opened.locations, places, options)
        return _finished(dataset, file, places, distances, demand, options)


def reading_options(dataset: Dataset) -> ReadOptions:
    """The options that a data set was loaded with, which also bear on files that come later."""
    given = dataset.recipe.options if dataset.recipe else ()
    return ReadOptions.of(one for one in given if one[0] in ("encoding", "decimal", "side_option"))


def _data_file(data: str | os.PathLike[str] | File) -> File:
    if isinstance(data, File) or Path(data).expanduser().is_file():
        return _file(data)
    names = ", ".join(name for name in CATALOGUE if not name[-1].isdigit())
    raise ExplorerError(
        f"{str(data)!r} is neither a file nor in the catalogue: {names}, and "
        "us-migration-YEAR for 2005 to 2019 and 2021 to 2024."
    )


def _file(given: Any) -> File:
    return given if isinstance(given, File) else File.at(given)


def _from_the_catalogue(name: str, options: ReadOptions) -> Dataset:
    for option, _ in options.given():
        if option not in _FOR_THE_CATALOGUE:
            raise ExplorerError(
                f"{name} is in the catalogue, and does not take the option {option}."
            )
    dataset = load_entry(name)
    ids = [id_ for id_ in options.exclude if id_ in dataset.flows.ids]
    names = [name for name in options.exclude if name not in ids]
    return _without_named(dataset.without(ids) if ids else dataset, names, options)


def _built(title: str, links: Links, beside: Any, places: Any, options: ReadOptions) -> Dataset:
    """Build the data set. Take places from the argument, the archive, the rows, or an atlas."""
    dataset = build_dataset(title, links, options)
    own_names = dataset.names
    is_named = options.name is not None and links.from_a_table and bool(links.names)
    options = replace(options, name=None) if is_named else options
    if places is not None:
        dataset = _placed(dataset, places, options)
    elif beside is not None:
        dataset = with_places(dataset, title, place_layers(beside, options), options)
    elif links.points is not None:
        _refuse_name(options)
        dataset = with_places(dataset, "the rows' own coordinates", [links.points], ReadOptions())
    else:
        dataset = on_any_atlas(_placed(dataset, None, options), bool(options.only_placed))
    dataset = replace(dataset, names=own_names) if is_named else dataset
    return _without_named(dataset, links.not_excluded, options)


def _without_named(dataset: Dataset, names: Sequence[str], options: ReadOptions) -> Dataset:
    """Leave nodes out by the names that their places gave them. A filter may have left none."""
    absent = [name for name in names if name not in dataset.names]
    if absent and not options.where:
        raise ExplorerError(
            f"{dataset.title} has no node {absent[0]!r} to exclude; it has {some(dataset.names)}."
        )
    ids = [id_ for id_, name in zip(dataset.flows.ids, dataset.names, strict=True) if name in names]
    return dataset.without(ids) if ids else dataset


def _placed(dataset: Dataset, places: Any, options: ReadOptions) -> Dataset:
    if places is None or (isinstance(places, str) and places in (*ATLASES, "none")):
        _refuse_name(options)
    if places is None:
        return dataset
    notes = (note for note in dataset.notes if not note.startswith(_ABOUT_PLACES))
    dataset = replace(dataset, places=None, notes=tuple(notes))
    layers: list[Layer]
    if (frame := as_frame(places)) is not None:
        name, layers = "The DataFrame", [frame_layer("The DataFrame", frame, options)]
    elif not isinstance(places, str | os.PathLike | File):
        raise TypeError(f"places must be a path or a DataFrame, not a {type(places).__name__}.")
    elif places == "none":
        return dataset
    elif places in ATLASES:
        return on_atlas(dataset, places)
    else:
        file = _file(places)
        name, layers = file.name, place_layers(file, options)
    return with_places(dataset, name, layers, options)


def _refuse_name(options: ReadOptions) -> None:
    if options.name is not None:
        raise ExplorerError(f"No table has a column {options.name!r} for the option name.")


def _finished(
    dataset: Dataset, data: Any, places: Any, distances: Any, demand: Any, options: ReadOptions
) -> Dataset:
    if options.only_placed:
        if dataset.places is None:
            raise ExplorerError(
                f"{dataset.title} has no places, which the option only_placed needs."
            )
        notes = tuple(
            note for note in dataset.notes if not note.startswith("Nodes without a place")
        )
        if unplaced := dataset.unplaced:
            dataset = replace(dataset, notes=notes).without(unplaced)
    needs_lengths = options.length is not None and dataset.lengths is None
    if needs_lengths and options.length != "distance":
        raise ExplorerError(
            f"{dataset.title} has no column {options.length!r} for the option length. "
            "It can be 'distance', for lengths from places or distances."
        )
    if distances is not None:
        given = _beside(distances, options)
        dataset = with_distances(dataset, given, options.of_side("distances"), needs_lengths)
    if needs_lengths and dataset.lengths is None:
        dataset = dataset.with_travel(length="distance")
    if isinstance(demand, str) and demand == "flows":
        dataset = dataset.with_travel(demand=demand)
    elif demand is not None:
        dataset = with_demand(dataset, _beside(demand, options), options.of_side("demand"))
    inputs = {"data": data, "places": places, "distances": distances, "demand": demand}
    return replace(dataset, recipe=_recipe(inputs, options))


def _beside(given: Any, options: ReadOptions) -> Any:
    is_file = isinstance(given, str | os.PathLike | File)
    return _file(given).beside(options.encoding) if is_file else given


def _recipe(inputs: dict[str, Any], options: ReadOptions) -> Recipe | None:
    """Record how to load the data again. Folders are left out, since others may see a recipe."""
    given = {role: value for role, value in inputs.items() if value is not None}
    if not all(isinstance(value, str | os.PathLike | File) for value in given.values()):
        return None
    reserved = (*CATALOGUE, *ATLASES, "none", "flows")
    words = {}
    for role, value in given.items():
        name = value.name if isinstance(value, File) else Path(value).name
        is_misleading = name.startswith(("-", "~")) or (name in reserved and value != name)
        words[role] = f"./{name}" if is_misleading else name
    return Recipe(words.pop("data"), (*words.items(), *options.given()))
