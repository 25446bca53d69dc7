"""Opening the saved runs of format 2."""

from dataclasses import replace
from typing import Any

from explorer.data.dataset import TAKEN_AS_UNDIRECTED, Dataset
from explorer.data.flows import periods_with_flow
from explorer.data.topics.folders import is_path
from explorer.declaring import declared
from explorer.regions.partitions.rule import Rule


def migrated(index: dict[str, Any], dataset: Dataset) -> Dataset:
    """Bring `index` up to date in place, and return the data as it is held today."""
    flows, periods = dataset.flows, periods_with_flow(dataset.periods)
    outputs = index.get("regions", {}).get("outputs", {})
    if outputs and Rule(**{name: outputs.get(name) for name in declared(Rule)}).given():
        outputs["search"] = False  # its regions were the hierarchy's cut, and are not stored
    if periods and outputs.get("min_size"):
        # It was a size in the sum of all periods. The same regions must come back.
        outputs["min_size"] /= len(periods)
    settings = index.get("trees", {}).get("settings", {})
    if settings.get("criterion") == "topics" and any(map(is_path, flows.ids)):
        settings["folders"] = False  # its scores went by the links alone
    if unknown := [own.unknown for own in dataset.periods.values()]:
        flows = replace(flows, understated=sum(unknown[1:], unknown[0]) > flows.unknown)
    return replace(dataset, flows=flows, periods=periods)


def is_same_data(saved: Dataset, data: Dataset) -> bool:
    """Flows that each ran one way counted as undirected, whatever their header said."""
    flows = data.flows
    if TAKEN_AS_UNDIRECTED in saved.notes and flows.weights.multiply(flows.weights.T).nnz == 0:
        flows = replace(flows, directed=False)
    return flows.checksum() == saved.checksum
