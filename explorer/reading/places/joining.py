"""Joining places to a data set."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import shapely

from explorer.data.dataset import Dataset
from explorer.data.geography.places import Place, Places
from explorer.data.geography.plane import Plane
from explorer.errors import ExplorerError, Question, Undecided, one_of, some
from explorer.reading.options import ReadOptions
from explorer.reading.places.atlas import atlas_names, loose_key
from explorer.reading.places.names import group_columns, name_column
from explorer.reading.places.shapes import Layer, in_degrees
from explorer.reading.proposing.proposal import Proposal

_FEW, _NEARLY_ALL = 0.2, 0.8


class _Join(NamedTuple):
    """A candidate match of one column to the ids. `nodes` has each row's node number, or -1."""

    layer: Layer
    key: str
    nodes: tuple[int, ...]

    @property
    def rank(self) -> tuple[int, int, bool]:
        """A sort key: prefer more nodes, then fewer rows, then a real column over a row number."""
        matched = [node for node in self.nodes if node >= 0]
        return len(set(matched)), -len(matched), self.key not in ("row number", "feature id")

    @property
    def is_of_mere_counting(self) -> bool:
        """Row numbers hold any small whole numbers. They are ids only if nearly all are used."""
        texts = self.layer.columns[self.key]
        if self.key != "row number" or not (texts and all(map(str.isdecimal, texts))):
            return False
        numbers = [int(text) for text in texts]  # a GeoPackage's can be real codes
        counts_up = min(numbers) <= 1 and max(numbers) <= len(numbers)
        return counts_up and sum(node >= 0 for node in self.nodes) < _NEARLY_ALL * len(texts)


def with_places(dataset: Dataset, name: str, layers: list[Layer], options: ReadOptions) -> Dataset:
    """Join points or shapes by the column that holds the most ids. A node's shapes are united."""
    ids = dataset.flows.ids
    if options.layer is not None:
        chosen = Proposal(name, options).choose("layer", [layer.name for layer in layers])
        layers = [layer for layer in layers if layer.name == chosen]
    layer, key, nodes = _best_join(name, ids, layers, options.key)
    plane = None
    if (options.crs or "").casefold() == "plane":
        plane = _plane_of(name, layer)
        layer = layer._replace(shapes=plane.in_degrees(layer.shapes), crs=None, is_on_a_grid=False)
    shapes = in_degrees(name, layer if plane else layer._replace(crs=options.crs or layer.crs))
    keys = layer.columns[key]
    if options.key is None:
        refuse_chance_matches(name, ids, keys, nodes, " If it is right, set the option key.")
    rows = {node: row for row, node in enumerate(nodes) if node >= 0}
    columns = {title: [own[row] for row in rows.values()] for title, own in layer.columns.items()}
    named_by = _checked_name(name, layer, options.name) or name_column(columns, key)
    names = [
        id_ if node < 0 else dataset.names[node] for node, id_ in zip(nodes, keys, strict=True)
    ]
    names = layer.columns[named_by] if named_by else names
    placed: list[Place | None] = [None] * len(ids)
    unused = []
    for node, id_, title, shape in zip(nodes, keys, names, shapes, strict=True):
        if shape.is_empty:
            continue
        place = Place(title or id_, title or id_, shape)
        if node < 0:
            unused.append(place._replace(code=id_))
        elif (other := placed[node]) is None:
            placed[node] = place
        elif shapely.get_dimensions(shape) == 2 or shape == other.shape:
            placed[node] = other._replace(shape=other.shape | shape)
        else:
            raise ExplorerError(f"{name} has more than one place for {id_!r}.")
    if not any(placed):
        raise ExplorerError(f"{name} has no shape for any of {some(ids)}.")
    notes = [f"Places in {name}: {note}" for note in layer.notes]
    places = replace(Places.of(ids, placed, _one_for_each_code(unused)), plane=plane)
    if named_by is None and dataset.names == ids:
        places = atlas_names(ids, places)
    elif named_by and named_by.casefold() != "name":
        notes.append(f"Places are named by the column {named_by!r} (option: name).")
    notes.append(f"Places joined by the column {key!r} of {name} (option: key).")
    if layer.planar_axes and not options.crs:
        x, y = layer.planar_axes
        notes.append(f"Places have {x!r} as longitude and {y!r} as latitude (option: crs).")
    if plane:
        notes.append("Places lie in a plane, and distances are in their own unit (option: crs).")
    if len(layers) > 1:
        notes.append(f"Places come from the layer {layer.name!r} (option: layer).")
    by_node = {
        title: [own[rows[node]] if node in rows else "" for node in range(len(ids))]
        for title, own in layer.columns.items()
        if title not in (key, named_by)
    }
    return dataset.with_places(replace(places, groups=group_columns(by_node)), notes)


def _plane_of(name: str, layer: Layer) -> Plane:
    corners = shapely.get_coordinates(layer.shapes)
    if not len(corners) or not (abs(corners) < 1e150).all():
        raise ExplorerError(f"{name} needs x and y that are finite numbers.")
    return Plane.around(layer.shapes)


def refuse_chance_matches(
    name: str, ids: Sequence[str], texts: Sequence[str], nodes: Sequence[int], advice: str = ""
) -> None:
    """A file may cover few of the places, or many more. One that does both is of other places."""
    found, listed = len(set(nodes) - {-1}), len(set(texts))
    if found < _FEW * min(len(ids), listed):
        raise ExplorerError(
            f"{name} seems to be of other places: only {found:,} of the {len(ids):,} ids are among "
            f"its {listed:,}. The ids begin with {some(ids[:3])}.{advice}"
        )


def _one_for_each_code(places: list[Place]) -> list[Place]:
    """A place can have a row for each of its polygons."""
    rows: dict[object, list[Place]] = {}
    for at, place in enumerate(places):
        is_polygon = place.code and shapely.get_dimensions(place.shape) == 2
        rows.setdefault(place.code if is_polygon else at, []).append(place)
    united = []
    for first, *more in rows.values():
        shape = shapely.union_all([own.shape for own in (first, *more)]) if more else first.shape
        united.append(first._replace(shape=shape))
    return united


def _checked_name(name: str, layer: Layer, option: str | None) -> str | None:
    if option is not None and option not in layer.columns:
        cause = (
            f"The places have no column {option!r} of names, but {some(list(layer.columns), 20)}."
        )
        raise _question(name, cause, "name", list(layer.columns))
    return option


def node_finder(ids: Sequence[str]) -> Callable[[list[str]], tuple[int, ...]]:
    """A function that gives the node of each text in a column, or -1. Spellings may differ."""
    exact = {id_: node for node, id_ in enumerate(ids)}
    keys = [loose_key(id_) for id_ in ids]
    times = Counter(keys)
    loose = {own: node for node, own in enumerate(keys) if times[own] == 1}

    def nodes(texts: list[str]) -> tuple[int, ...]:
        taken = {exact[text] for text in texts if text in exact}
        found = {text: loose.get(loose_key(text), -1) for text in set(texts) - set(exact)}
        found = {text: -1 if node in taken else node for text, node in found.items()}
        return tuple(exact[text] if text in exact else found[text] for text in texts)

    return nodes


def _best_join(name: str, ids: Sequence[str], layers: list[Layer], key: str | None) -> _Join:
    nodes = node_finder(ids)
    joins = [
        _Join(layer, column, nodes(texts))
        for layer in layers
        for column, texts in layer.columns.items()
        if key in (None, column)
    ]
    joins = [join for join in joins if key or not join.is_of_mere_counting]
    columns = list(dict.fromkeys(column for layer in layers for column in layer.columns))
    most = max((join.rank for join in joins), default=(0, 0, False))
    if not most[0]:
        which = "No column" if key is None else f"No column {key!r}"
        raise ExplorerError(
            f"{name}: {which} holds ids such as {some(ids[:3])}. It has {some(columns, 20)}."
        )
    best = [join for join in joins if join.rank == most]
    rival_layers = list(dict.fromkeys(join.layer.name for join in best))
    if len(rival_layers) > 1:
        cause = f"The layers {some(rival_layers)} match the ids equally well."
        raise _question(name, cause, "layer", rival_layers)
    best = [join for join in best if join.key.casefold() == "id"] or best
    if len({join.nodes for join in best}) > 1:
        rivals = [join.key for join in best]
        raise _question(name, f"Any of {some(rivals)} could hold the places' ids.", "key", rivals)
    return best[0]


def _question(name: str, cause: str, option: str, values: list[str]) -> Undecided:
    advice = f"Set the option {option} to one of them."
    return Undecided(name, [Question(cause, advice, one_of(option, values))])
