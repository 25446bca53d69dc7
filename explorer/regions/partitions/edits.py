"""Changing regions by hand: a place moves to another region, or two regions merge.

An edit names regions by places that they hold, so it can be applied to a refit or to a period too.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from explorer.data.arrays import Array
from explorer.errors import ExplorerError, some
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.cut import Annotations, Edit

if TYPE_CHECKING:
    from explorer.regions.partitions.partition import Partition

MOST_EDITS = 1_000
_MEASURES = ("places", "flow_from", "self_containment", "pieces", "meets_rule")


def numberings(hierarchy: Hierarchy, numbers: Array, edits: Sequence[Edit]) -> list[Array]:
    """The regions before the edits, and after each. Those that remain keep their numbers."""
    steps = [numbers]
    for edit in edits:
        place, target = (hierarchy.ids.get_loc(id_) for id_ in (edit.place, edit.target))
        numbers = numbers.copy()
        if numbers[target] != SET_ASIDE and edit.kind == "move":
            numbers[place] = numbers[target]
        elif SET_ASIDE not in (numbers[place], numbers[target]):
            numbers[numbers == numbers[place]] = numbers[target]
        steps.append(numbers)
    return steps


def with_edit(regions: "Partition", kind: str, place: int, region: int) -> "Partition":
    """Move the place at this position, or merge its region, into a region."""
    if regions.hierarchy is None or regions.parent or regions.family:
        raise ExplorerError("Only a cut of all places and periods of a hierarchy can be edited.")
    if regions.numbers[place] == region:
        return regions
    if len(regions.annotations.edits) >= MOST_EDITS:
        raise ExplorerError(f"The limit is {MOST_EDITS:,} edits.")
    ids = regions.dataset.flows.ids
    edit = Edit(regions.cut, kind, ids[place], ids[regions.members[region][0]])
    before, after = numberings(regions.hierarchy, regions.numbers, [edit])
    annotations = replace(regions.annotations, edits=(*regions.annotations.edits, edit))
    return replace(
        regions, numbers=after, earlier=(*regions.earlier, before), annotations=annotations
    )


def merged(regions: "Partition", region: int, into: int) -> "Partition":
    """A name that the user gave is not lost to a region that has none."""
    if region == into:
        raise ExplorerError(f"{regions.names[into]!r} cannot be merged with itself.")
    is_named = [
        regions.named_after[own].main_place in regions.annotations.names for own in (region, into)
    ]
    if is_named == [True, False]:
        region, into = into, region
    return with_edit(regions, "merge", regions.members[region][0], into)


def without_edit(regions: "Partition", at: int) -> Annotations:
    """The annotations, less the edit at this position among those of the cut."""
    edits = regions.annotations.edits
    gone = [position for position, edit in enumerate(edits) if edit.cut == regions.cut][at]
    return replace(regions.annotations, edits=edits[:gone] + edits[gone + 1 :])


def region_number(regions: "Partition", region: Hashable) -> int:
    """A region by its name or number. One from before an edit leads to where it has gone."""
    for count in range(len(regions.earlier), -1, -1):
        then = regions.after_edits(count)
        known: dict[Hashable, int] = {number: number for number in then.members}
        known |= {str(number): number for number in then.members}
        known |= {name: number for number, name in then.names.items()}
        if (number := known.get(region)) is not None:
            is_left = number in regions.members
            return number if is_left else int(regions.numbers[then.members[number][0]])
    alike = [name for name in regions.names if str(region).casefold() in name.casefold()]
    raise ExplorerError(
        f"There is no region {region!r}. Give a region's number or name, such as "
        f"{some(alike or regions.names.tolist(), 3)}."
    )


def with_typed_edit(regions: "Partition", kind: str, text: str) -> "Partition":
    """Apply PLACE=REGION or A=B. Names may hold "=" too, so each split is tried."""
    form = "PLACE=REGION" if kind == "move" else "A=B, two regions"
    refusal = ExplorerError(f"{kind} takes {form}, not {text!r}.")
    for at in (at for at, sign in enumerate(text) if sign == "="):
        try:
            edit = regions.moved if kind == "move" else regions.merged
            return edit(text[:at].strip(), text[at + 1 :].strip())
        except ExplorerError as error:
            refusal = error
    raise refusal


def edit_arguments(regions: "Partition") -> Iterator[tuple[str, str, str]]:
    """Each edit's kind, and a place's id or a region's name and a region's name to repeat it."""
    for edit, before, _, loser, gainer in edit_steps(regions):
        if loser != gainer and gainer != SET_ASIDE and edit.kind == "move":
            yield edit.kind, edit.place, before.names[gainer]
        elif loser != gainer and SET_ASIDE not in (loser, gainer):
            yield edit.kind, before.names[loser], before.names[gainer]


def edit_steps(regions: "Partition") -> Iterator[tuple[Edit, "Partition", "Partition", int, int]]:
    """Each edit, the regions before and after it, and the numbers of those that lose and gain."""
    states = (regions.after_edits(count) for count in range(len(regions.earlier) + 1))
    for edit, (before, after) in zip(regions.edits, pairwise(states), strict=False):
        assert regions.hierarchy
        loser, gainer = before.numbers[regions.hierarchy.ids.get_indexer([edit.place, edit.target])]
        yield edit, before, after, int(loser), int(gainer)


def edit_text(edit: Edit, before: "Partition", loser: int, gainer: int) -> str:
    assert before.hierarchy
    old, new = (before.names.get(region, "no region") for region in (loser, gainer))
    if edit.kind == "merge":
        return f"Merge {old} with {new}"
    return f"Move {before.dataset.names[before.hierarchy.ids.get_loc(edit.place)]} to {new}"


def edit_table(regions: "Partition") -> pd.DataFrame:
    """The table of `Partition.edit_table`."""
    rows: list[dict[str, Any]] = []
    for count, (edit, before, after, *touched) in enumerate(edit_steps(regions), 1):
        for region in dict.fromkeys(own for own in touched if own != SET_ASIDE):
            row = {"step": count, "edit": edit_text(edit, before, *touched), "region": region}
            row["name"] = after.names.get(region, before.names[region])
            for measure in before.measures.columns.intersection(_MEASURES):
                row[f"{measure}_before"] = before.measures.at[region, measure]
                if region in after.members:
                    row[f"{measure}_after"] = after.measures.at[region, measure]
                else:
                    row[f"{measure}_after"] = 0 if measure in ("places", "flow_from") else np.nan
            rows.append(row)
    return pd.DataFrame(rows or None, columns=None if rows else ["step", "edit", "region", "name"])


def edit_outcomes(regions: "Partition") -> list[str]:
    """For each edit, what it did to its regions, in sentences."""
    outcomes = []
    for (_, edit), rows in edit_table(regions).groupby(["step", "edit"]):
        changes = (_change(row) for row in rows.to_dict("records") if row["places_after"])
        outcomes.append(" ".join([f"{edit}.", *changes]))
    return outcomes


def _change(row: dict[str, Any]) -> str:
    before, after = (
        "unknown" if np.isnan(share) else f"{share:.1%}"
        for share in (row["self_containment_before"], row["self_containment_after"])
    )
    text = (
        f"{row['name']}: self-containment from {before} to {after}, size from "
        f"{row['flow_from_before']:,.10g} to {row['flow_from_after']:,.10g}"
    )
    if row.get("pieces_after", 0) > row.get("pieces_before", 0):
        text += f", in {row['pieces_after']:.0f} pieces"
    if "meets_rule_after" not in row:
        return f"{text}."
    when = "still" if row["meets_rule_before"] == row["meets_rule_after"] else "now"
    return f"{text}; it {when} {'meets' if row['meets_rule_after'] else 'fails'} the rule."
