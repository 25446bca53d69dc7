"""A hierarchy, with its cut and what the user added, as plain values and arrays, and back."""

from dataclasses import replace

import numpy as np

from explorer.data.dataset import Dataset
from explorer.errors import require_choice, require_whole
from explorer.exports.saved.packing import (
    Arrays,
    Values,
    finite_numbers,
    group_labels,
    require_sound,
)
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import max_places
from explorer.regions.merges import SET_ASIDE, Merges
from explorer.regions.models.decay import DistanceModel
from explorer.regions.outputs import RegionOutputs
from explorer.regions.partitions.cut import Annotations, Edit, Groups, Towns
from explorer.regions.partitions.naming import one_line
from explorer.regions.partitions.rule import Rule
from explorer.regions.periods.tracking import period_data
from explorer.regions.rule_search.search import found_regions
from explorer.regions.settings import RegionSettings


def pack_hierarchy(hierarchy: Hierarchy, arrays: Arrays, whole: Hierarchy | None = None) -> Values:
    """`whole` is the fit of all periods, if this is that of one."""
    arrays |= {"w_out": hierarchy.w_out, "w_in": hierarchy.w_in, "decay": hierarchy.g_parameters}
    arrays |= {"merges": hierarchy.merges.parts, "f": hierarchy.merges.f}
    names = ("loop_f", "objective_value", "baseline_value", "notes", "is_final")
    values = {"settings": hierarchy.settings.describe(), "aside": hierarchy.merges.aside}
    values["outputs"] = vars(hierarchy.outputs)
    values["annotations"] = vars(hierarchy.annotations) | {
        "edits": [(edit.cut.keywords(), *edit[1:]) for edit in hierarchy.annotations.edits]
    }
    values["rules"] = _pack_found(hierarchy.merges, whole or hierarchy, arrays)
    values["period_fits"] = fits = {}
    for number, period in enumerate(hierarchy.dataset.periods):
        if fit := hierarchy.period_fits.get(period):
            own: Arrays = {}
            fits[period] = pack_hierarchy(fit, own, hierarchy)
            arrays |= {f"period_{number}_{name}": array for name, array in own.items()}
    return values | {name: getattr(hierarchy, name) for name in names}


def _pack_found(merges: Merges, whole: Hierarchy, arrays: Arrays) -> list[Values]:
    """The regions of each rule that is in use, since another release may find others."""
    cuts = [whole.outputs.cut, *(edit.cut for edit in whole.annotations.edits)]
    found = found_regions(merges)
    rules = list(dict.fromkeys(cut.rule for cut in cuts if cut.rule and cut.rule in found))
    arrays |= {f"rule_{at}": found[rule].astype(np.int32) for at, rule in enumerate(rules)}
    return [rule.given() for rule in rules]


def _unpack_found(rules: list[Values], arrays: Arrays, merges: Merges) -> None:
    is_aside = merges.cut(1) == SET_ASIDE
    for at, rule in enumerate(rules):
        numbers = finite_numbers(arrays, f"rule_{at}", len(is_aside)).astype(int)
        are_numbered = np.array_equal(np.unique(numbers[~is_aside]), 1 + np.arange(numbers.max()))
        require_sound(are_numbered and (numbers[is_aside] == SET_ASIDE).all(), "regions")
        found_regions(merges)[Rule(**rule)] = numbers


def _unpack_edit(ids: set[str], values: Values, kind: str, place: str, target: str) -> Edit:
    require_sound({place, target} <= ids, "edits and places")
    cut = RegionOutputs(**values).cut
    return Edit(cut, require_choice("An edit", kind, ("move", "merge")), place, target)


def _unpack_annotations(values: Values | None, dataset: Dataset) -> Annotations:
    if values is None:
        return Annotations()
    ids, count = set(dataset.flows.ids), len(dataset.names)
    compared, towns = values["compared"], values.get("towns")
    if towns:
        by_place, source, column = towns
        towns = Towns({id_: str(town) for id_, town in by_place.items()}, str(source), str(column))
    return Annotations(
        {place: one_line("A name", name) for place, name in values["names"].items()},
        one_line("The title", values["title"]),
        one_line("The source line", values["source_line"]),
        compared and Groups(str(compared[0]), group_labels(compared[1], count)),
        towns or None,
        tuple(_unpack_edit(ids, *edit) for edit in values.get("edits", ())),
    )


def _unpack_period_fits(values: Values, arrays: Arrays, dataset: Dataset) -> dict[str, Hierarchy]:
    fits = {}
    for number, period in enumerate(dataset.periods):
        if period in values:
            prefix = f"period_{number}_"
            own = {n.removeprefix(prefix): a for n, a in arrays.items() if n.startswith(prefix)}
            fits[period] = unpack_hierarchy(values[period], own, period_data(dataset, period))
    return fits


def unpack_hierarchy(values: Values, arrays: Arrays, dataset: Dataset) -> Hierarchy:
    settings, count = RegionSettings(**values["settings"]), len(dataset.names)
    require_sound(count <= max_places(settings), "places")
    parts = finite_numbers(arrays, "merges", count - 1, 2).astype(np.int32)
    is_tree = np.array_equal(np.sort(parts.ravel()), np.arange(2 * count - 2))
    require_sound(is_tree and (parts.max(axis=1) < count + np.arange(count - 1)).all(), "merges")
    aside = require_whole("aside", values["aside"], 0, count - 2)
    require_sound(
        np.array_equal(parts[::-1][:aside, 0], 2 * count - 3 - np.arange(aside)), "merges"
    )
    hierarchy = Hierarchy(
        dataset=dataset,
        settings=settings,
        merges=Merges(parts, finite_numbers(arrays, "f", count - 1), aside),
        w_out=finite_numbers(arrays, "w_out", count),
        w_in=finite_numbers(arrays, "w_in", count),
        distance_model=None,
        g_parameters=finite_numbers(arrays, "decay", len(arrays["decay"])),
        loop_f=values["loop_f"] and float(values["loop_f"]),
        objective_value=float(values["objective_value"]),
        baseline_value=float(values["baseline_value"]),
        notes=tuple(map(str, values["notes"])),
        is_final=bool(values["is_final"]),
        outputs=RegionOutputs(**values.get("outputs", {})),
        annotations=_unpack_annotations(values.get("annotations"), dataset),
        period_fits=_unpack_period_fits(values.get("period_fits", {}), arrays, dataset),
    )
    _unpack_found(values.get("rules", []), arrays, hierarchy.merges)
    if not settings.spatial:
        return hierarchy
    model = DistanceModel.of(settings.decay, dataset.place_distances())
    require_sound(len(hierarchy.g_parameters) == len(model.flat()), "distances")
    return replace(hierarchy, distance_model=model)
