"""Opening the saved runs of format 1."""

from dataclasses import replace
from functools import partial
from typing import Any

from explorer.data.arrays import pair_table
from explorer.data.dataset import Dataset
from explorer.data.flows import once_each
from explorer.data.geography.places import centres_of, kilometres


def migrated(index: dict[str, Any], dataset: Dataset) -> Dataset:
    """Bring `index` up to date in place, and return the data as it is held today."""
    flows = dataset.flows
    if regions := index.get("regions"):
        regions["aside"] = int((flows.traffic == 0).sum())  # the places without flow, and no others
        if regions["settings"]["spatial"] and dataset.own_distances is None and dataset.places:
            # g was fitted to distances between the centres of all of each place's parts.
            centres = centres_of(dataset.places.shapes, main_land=False)
            distances = pair_table(len(flows.ids), partial(kilometres, centres))
            dataset = replace(dataset, own_distances=distances)
    if flows.directed:
        return dataset
    return replace(dataset, flows=replace(flows, weights=once_each(flows.weights)))


def is_same_data(saved: Dataset, data: Dataset) -> bool:
    """Weighted links that were each listed once counted as directed, and no longer do."""
    flows = saved.flows
    is_one_way = flows.weights.multiply(flows.weights.T).nnz == 0
    as_undirected = is_one_way and replace(flows, directed=False).checksum()
    return data.checksum in (saved.checksum, as_undirected)
