"""The tables of regions and of the flows between them, and the notes that go with those."""

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.errors import some
from explorer.regions.partitions.containment import Containment, count_pieces, share
from explorer.regions.partitions.rule import Rule


def region_measures(dataset: Dataset, numbers: Array, own: Containment) -> pd.DataFrame:
    """The flows, shares and pieces of `Partition.table`, with a row for every number from 0."""
    columns = {
        "places": np.bincount(numbers),
        "flow_from": _whole_if_possible(own.totals.starting),
        "flow_to": _whole_if_possible(own.totals.ending),
        "flow_within": _whole_if_possible(own.totals.within),
    }
    if dataset.periods:
        columns["flow_from_per_period"] = own.totals.starting / len(dataset.periods)
    shares = {
        "supply_containment": own.supply,
        "demand_containment": own.demand,
        "self_containment": own.lower_side,
    }
    columns |= {name: bounds.value for name, bounds in shares.items()}
    if own.has_gaps:
        columns["unknown_pairs"] = own.unknown_pairs
        for name, bounds in shares.items():
            columns |= bounds.columns(name)
    if dataset.places:
        columns["pieces"] = count_pieces(dataset.places, numbers)
    return pd.DataFrame(columns)


def region_flows(own: Containment, names: Array) -> pd.DataFrame:
    """The table of `Partition.flows`. `names` has one for every number from 0."""
    origins, destinations = ends = (
        sparse.csr_array(own.between + own.gaps).sorted_indices().nonzero()
    )
    flow, unknown = own.between[ends], own.gaps[ends]
    whole = np.where(own.unknown.starting > 0, 0, own.totals.starting)
    table = pd.DataFrame(
        {
            "origin": origins,
            "destination": destinations,
            "origin_name": names[origins],
            "destination_name": names[destinations],
            "flow": _whole_if_possible(np.where(flow > 0, flow, np.nan)),
            "share": share(flow, whole[origins]),
        }
    )
    return table.assign(unknown_pairs=unknown.astype(int)) if own.has_gaps else table


def rule_notes(
    dataset: Dataset,
    own: Containment,
    rule: Rule | None,
    names: pd.Series,
    meets_rule: Array,
    is_edited: bool,
) -> list[str]:
    """Sentences on the regions that do not meet a rule, and on what self-containment lacks."""
    notes, regions = [], names.index
    if rule is not None:
        is_unsure = (own.meets_on_known_flows(rule) & ~own.meets(rule))[regions]
        failing = "cannot meet the rule, since nothing is left that they could join"
        if is_edited:
            failing = "do not meet the rule after the edits"
        for chosen, reason in (
            (~meets_rule[regions] & ~is_unsure, failing),
            (is_unsure, "may not meet the rule, since flows to or from them are unknown"),
        ):
            if chosen.any():
                notes.append(
                    f"Regions that {reason}: {chosen.sum():,} ({some(names[chosen].tolist())})."
                )
        has_loops = dataset.flows.loops.any() or dataset.flows.gaps.diagonal().any()
        if rule.min_containment and not has_loops:
            notes.append(
                "The data has no loops, so self-containment counts only flow between places."
            )
    if count := (own.unknown_pairs[regions] > 0).sum():
        notes.append(f"Regions with unknown flows, whose self-containment is a bound: {count:,}.")
    return notes


def _whole_if_possible(values: Array) -> Array:
    """Counts are written as 12, and not as 12.0."""
    is_whole = (values == np.floor(values)).all() and values.max(initial=0) < 2**53
    return values.astype(np.int64) if is_whole else values
