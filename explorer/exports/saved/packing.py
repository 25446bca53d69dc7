"""Data sets and runs of trees as plain values and arrays, and back.

Kernels check no bounds, so whatever is unpacked is checked before one can see it.
"""

import math
from collections.abc import Hashable, Mapping
from typing import Any, NoReturn

import numpy as np
import shapely
from scipy import sparse

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset, Recipe
from explorer.data.flows import Flows
from explorer.data.geography.places import Place, Places
from explorer.data.geography.plane import Plane
from explorer.data.network import Network
from explorer.data.originals import Originals
from explorer.errors import ExplorerError
from explorer.trees.genetic.evolution import Generation, own_start
from explorer.trees.menus.constraining import network_for
from explorer.trees.node_tables import Rows
from explorer.trees.run import Record, Run
from explorer.trees.scoring.criteria import CRITERIA, Criterion
from explorer.trees.settings import CONSTRAINTS, Settings
from explorer.trees.tree import Tree

Arrays = dict[str, Array]
Values = dict[str, Any]
_CSR_PARTS = ("data", "indices", "indptr")


def require_sound(holds: Any, part: str) -> None:
    if not holds:
        raise ValueError(f"its {part} do not fit together.")


def finite_numbers(arrays: Arrays, name: str, *shape: int) -> Array:
    values = arrays[name].astype(np.float64)
    require_sound(values.shape == shape and np.isfinite(values).all(), name)
    return values


def pack_dataset(dataset: Dataset, arrays: Arrays) -> Values:
    flows, places = dataset.flows, dataset.places
    _pack_flows(flows, "", arrays)
    for number, own in enumerate(dataset.periods.values()):
        _pack_flows(own, f"period_{number}_", arrays)
    if dataset.own_distances is not None:
        arrays["distances"] = dataset.own_distances
    for name, matrix in (("lengths", dataset.lengths), ("demand", dataset.demand)):
        if matrix is not None:
            _pack_matrix(matrix, name, arrays)
    return {
        "title": dataset.title,
        "checksum": dataset.checksum,
        "credit": dataset.credit,
        "recipe": dataset.recipe,
        "notes": dataset.notes,
        "directed": bool(flows.directed),
        "ids": flows.ids,
        "nodes": _packed_nodes(flows),
        "names": dataset.names,
        "places": places
        and [
            [(place.name, place.code, place.shape.wkb_hex) for place in group]
            for group in (places.nodes, places.backdrop)
        ],
        "plane": places and places.plane,
        "groups": dict(places.groups) if places else {},
        "periods": list(dataset.periods),
    }


def _pack_flows(flows: Flows, prefix: str, arrays: Arrays) -> None:
    matrices = {"weights": flows.weights, "unknown": flows.unknown}
    if flows.understated.nnz:
        matrices["understated"] = flows.understated
    for name, matrix in matrices.items():
        _pack_matrix(matrix, prefix + name, arrays)
    arrays[f"{prefix}loops"] = flows.loops


def _pack_matrix(matrix: sparse.csr_array, name: str, arrays: Arrays) -> None:
    arrays |= {f"{name}_{part}": getattr(matrix, part) for part in _CSR_PARTS}


def _unpack_matrix(name: str, count: int, arrays: Arrays) -> sparse.csr_array:
    parts = tuple(arrays[f"{name}_{part}"] for part in _CSR_PARTS)
    unpacked = sparse.csr_array(parts, (count, count))
    unpacked.check_format()
    return unpacked


def _unpack_travel(name: str, count: int, arrays: Arrays) -> sparse.csr_array | None:
    """The "lengths" or the "demand", if there are any."""
    if f"{name}_data" not in arrays:
        return None
    matrix = _unpack_matrix(name, count, arrays).astype(np.float64, copy=False)
    values, has_loops = matrix.data, np.equal(*matrix.tocoo().coords).any()
    is_in_range = np.isfinite(values) & (values >= 0 if name == "lengths" else values > 0)
    require_sound(is_in_range.all() and not has_loops, name)
    return matrix


def _unpack_flows(ids: tuple[str, ...], directed: bool, prefix: str, arrays: Arrays) -> Flows:
    count = len(ids)

    def matrix(name: str) -> sparse.csr_array:
        return _unpack_matrix(prefix + name, count, arrays)

    weights, understated = matrix("weights"), sparse.csr_array((count, count), dtype=bool)
    if f"{prefix}understated_data" in arrays:
        understated = matrix("understated").astype(bool)
    require_sound((weights.data > 0).all() and not weights.diagonal().any(), "flows")
    loops = finite_numbers(arrays, f"{prefix}loops", count)
    return Flows(ids, weights, matrix("unknown"), directed, loops, understated)


def group_labels(values: Any, count: int) -> tuple[str, ...]:
    require_sound(len(values) == count and any(map(str, values)), "groups")
    return tuple(map(str, values))


def _packed_nodes(flows: Flows) -> list[Any] | None:
    """The caller's nodes, if JSON can hold them all: numbers, text, and tuples of those."""

    def plain(node: Any) -> Any:
        if isinstance(node, tuple):
            return [plain(part) for part in node]
        if isinstance(node, np.number | np.bool_):
            node = node.item()
        if isinstance(node, str | int) or (isinstance(node, float) and math.isfinite(node)):
            return node
        raise TypeError

    try:
        return None if flows.nodes == flows.ids else [plain(node) for node in flows.nodes]
    except TypeError:
        return None


def _unpacked_node(value: Any) -> Hashable:
    require_sound(isinstance(value, list | str | int | float), "nodes")
    return tuple(map(_unpacked_node, value)) if isinstance(value, list) else value


def unpack_dataset(values: Values, arrays: Arrays) -> Dataset:
    ids, names, notes = (tuple(map(str, values[key])) for key in ("ids", "names", "notes"))
    count, directed, places = len(ids), bool(values["directed"]), None
    if values["places"]:
        nodes, backdrop = (
            tuple(Place(str(name), str(code), shapely.from_wkb(shape)) for name, code, shape in own)
            for own in values["places"]
        )
        groups = {
            title: group_labels(own, count) for title, own in values.get("groups", {}).items()
        }
        plane = Plane(*map(float, values["plane"])) if values.get("plane") else None
        require_sound(plane is None or (np.isfinite(plane).all() and plane.span > 0), "places")
        places = Places(nodes, backdrop, groups, plane)
    periods = {
        str(period): _unpack_flows(ids, directed, f"period_{number}_", arrays)
        for number, period in enumerate(values.get("periods", ()))
    }
    require_sound(
        len(set(ids)) == len(names) == count == len(places.nodes if places else ids), "names"
    )
    recipe = values["recipe"]
    dataset = Dataset(
        str(values["title"]),
        _unpack_flows(ids, directed, "", arrays),
        names,
        notes,
        places,
        str(values["credit"]),
        finite_numbers(arrays, "distances", count, count) if "distances" in arrays else None,
        recipe and Recipe.of(*recipe),
        periods,
        _unpack_travel("lengths", count, arrays),
        _unpack_travel("demand", count, arrays),
    )
    is_whole = values["checksum"] in (dataset.checksum, dataset.flows.checksum_as_listed())
    require_sound(is_whole, "data and checksum")
    if not values.get("nodes"):
        return dataset
    own_nodes = [_unpacked_node(value) for value in values["nodes"]]
    require_sound(len(own_nodes) == len(set(own_nodes)) == count, "nodes")
    return dataset.with_originals(Originals(dict(zip(ids, own_nodes, strict=True))))


def pack_run(run: Run, arrays: Arrays) -> Values:
    """Each tree is stored once, and named by its row."""
    settings, rows = run.settings, dict[Tree, int]()

    def row(tree: Tree) -> int:
        return rows.setdefault(tree, len(rows))

    network, start = run.network, settings.start
    values = {
        "settings": settings.describe(),
        "files": {n: v.file for n, v in settings.constraints.items() if isinstance(v, Rows)},
        "better": settings.criterion.better,
        "is_built_in": settings.criterion in CRITERIA.values(),
        "own_operators": settings.own_operators,
        "baseline": [row(run.baseline), settings.criterion(run.baseline)],
        "start": row(own_start(start, network)) if isinstance(start, Tree) else None,
        "bests": [row(record.best) for record in run.records],
        "population": run.final and [row(tree) for tree in run.final.population],
    }
    narrow = np.int16 if network.node_count < 2**15 else np.int32
    arrays["parents"] = np.array([tree.parent for tree in rows], narrow)
    arrays["scores"] = np.array([record.scores for record in run.records])
    return values


def unpack_run(values: Values, arrays: Arrays, dataset: Dataset, code: Mapping[str, Any]) -> Run:
    """`code` has any criterion and operators that the user gave again, by setting."""
    given, network = values["settings"], _network_of(values, dataset)
    trees = [Tree(network, parents) for parents in arrays["parents"]]
    for name, file in values.get("files", {}).items():
        given[name] = Rows.of(given[name], str(file))
    scores = finite_numbers(arrays, "scores", len(values["bests"]), given["population"])
    records = tuple(Record(trees[row], s) for row, s in zip(values["bests"], scores, strict=True))
    final = None
    if values["population"]:
        require_sound(len(values["population"]) == given["population"], "trees and scores")
        final = Generation(
            len(records) - 1, tuple(trees[r] for r in values["population"]), scores[-1]
        )
    if values["start"] is not None:
        given["start"] = trees[values["start"]]
    if not values["is_built_in"]:
        known = [(trees[values["baseline"][0]], float(values["baseline"][1]))]
        known += [(best, own_scores[0]) for best, own_scores in records]
        known += zip(final.population, final.scores, strict=True) if final else []
        given["criterion"] = code["criterion"] or _remembered(
            str(given["criterion"]), values["better"], known
        )
    for role, name in values.get("own_operators", {}).items():
        given[role] = code[role] or _MissingOperator(role, str(name))
    settings = Settings.of(**given)
    require_sound(0 < len(records) <= settings.generations + 1, "generations")
    run = Run(dataset, settings, records, final)
    has_known_scores = not (values["is_built_in"] or code["criterion"])  # and no other has one
    if has_known_scores or run.network.is_limited:  # within limits, releases differ in theirs
        vars(run)["baseline"] = trees[values["baseline"][0]]
    return run


def _network_of(values: Values, dataset: Dataset) -> Network:
    given = values["settings"]
    constraints = {name: given[name] for name in (*CONSTRAINTS, "folders") if name in given}
    criterion = given["criterion"] if values["is_built_in"] else None
    return network_for(dataset, Settings.of(criterion=criterion, **constraints))


class _MissingOperator:
    """Stands in for a user's own operator, under its name."""

    def __init__(self, role: str, name: str) -> None:
        self._role, self.__name__ = role, name

    def __call__(self, *_: Any) -> NoReturn:
        raise ExplorerError(
            f"The {self._role} {self.__name__!r} is code, which is not saved. "
            f"To go on, reopen the run in Python with {self._role}=..."
        )


def _remembered(name: str, better: Any, known: list[tuple[Tree, float]]) -> Criterion:
    """Stands in for a user's own criterion, with the scores that it gave."""
    scores = {tree.parent.tobytes(): score for tree, score in known}

    def recall(tree: Tree) -> float:
        if tree.parent.tobytes() not in scores:
            raise ExplorerError(
                f"The criterion {name!r} is code, which is not saved. "
                "To go on, reopen the run in Python with criterion=..."
            )
        return scores[tree.parent.tobytes()]

    return Criterion(recall, better, name)
