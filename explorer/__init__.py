"""Hierarchy Explorer: find, see and teach the hierarchy in a network.

Names are imported on first use, so that `--help` is quick and only `view` loads Panel.
"""

import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.data.dataset import Dataset
    from explorer.data.samplers import shrink
    from explorer.errors import ExplorerError
    from explorer.exports.export_call import export
    from explorer.exports.plot_calls import figure, plot
    from explorer.exports.saved.archive import reopen, save
    from explorer.exports.saved.resuming import resume
    from explorer.exports.study_calls import study, sweep
    from explorer.reading.catalogue.entries import at_hand
    from explorer.reading.groups import load_groups
    from explorer.reading.loading import load
    from explorer.region_calls import cut_regions, partition, region_table
    from explorer.regions.checking.cross_validation import check_regions
    from explorer.regions.hierarchy import Hierarchy
    from explorer.regions.inference import infer_regions, region_stages
    from explorer.regions.partitions.card import place_card
    from explorer.regions.partitions.overlaps import modularity_section
    from explorer.regions.partitions.partition import Partition
    from explorer.regions.partitions.who_moved import who_moved
    from explorer.regions.periods.tracking import track_regions
    from explorer.stopping import Stop, Stopped
    from explorer.studies.findings import findings
    from explorer.trees.comparison import good_bad_ugly
    from explorer.trees.detours import detours, shortcuts
    from explorer.trees.navigation import compare_guides
    from explorer.trees.run import (
        Run,
        baseline,
        evolve,
        generations,
        minimum_spanning_tree,
        optimum,
    )
    from explorer.trees.scoring.criteria import Criterion
    from explorer.trees.tree import Tree
    from explorer.ui.shell.notebook import view, view_game, view_mating

__all__ = [
    "Criterion",
    "Dataset",
    "ExplorerError",
    "Hierarchy",
    "Partition",
    "Run",
    "Stop",
    "Stopped",
    "Tree",
    "at_hand",
    "baseline",
    "check_regions",
    "compare_guides",
    "cut_regions",
    "detours",
    "evolve",
    "export",
    "figure",
    "findings",
    "generations",
    "good_bad_ugly",
    "infer_regions",
    "load",
    "load_groups",
    "minimum_spanning_tree",
    "modularity_section",
    "optimum",
    "partition",
    "place_card",
    "plot",
    "region_stages",
    "region_table",
    "reopen",
    "resume",
    "save",
    "shortcuts",
    "shrink",
    "study",
    "sweep",
    "track_regions",
    "view",
    "view_game",
    "view_mating",
    "who_moved",
]

_HOMES = {
    "Criterion": "trees.scoring.criteria",
    "Dataset": "data.dataset",
    "ExplorerError": "errors",
    "Hierarchy": "regions.hierarchy",
    "Partition": "regions.partitions.partition",
    "Run": "trees.run",
    "Stop": "stopping",
    "Stopped": "stopping",
    "Tree": "trees.tree",
    "at_hand": "reading.catalogue.entries",
    "baseline": "trees.run",
    "check_regions": "regions.checking.cross_validation",
    "compare_guides": "trees.navigation",
    "cut_regions": "region_calls",
    "detours": "trees.detours",
    "evolve": "trees.run",
    "export": "exports.export_call",
    "figure": "exports.plot_calls",
    "findings": "studies.findings",
    "generations": "trees.run",
    "good_bad_ugly": "trees.comparison",
    "infer_regions": "regions.inference",
    "load": "reading.loading",
    "load_groups": "reading.groups",
    "minimum_spanning_tree": "trees.run",
    "modularity_section": "regions.partitions.overlaps",
    "optimum": "trees.run",
    "partition": "region_calls",
    "place_card": "regions.partitions.card",
    "plot": "exports.plot_calls",
    "region_stages": "regions.inference",
    "region_table": "region_calls",
    "reopen": "exports.saved.archive",
    "resume": "exports.saved.resuming",
    "save": "exports.saved.archive",
    "shortcuts": "trees.detours",
    "shrink": "data.samplers",
    "study": "exports.study_calls",
    "sweep": "exports.study_calls",
    "track_regions": "regions.periods.tracking",
    "view": "ui.shell.notebook",
    "view_game": "ui.shell.notebook",
    "view_mating": "ui.shell.notebook",
    "who_moved": "regions.partitions.who_moved",
}


# pooch and Panel would else warn notebook users of a progress bar that is never used.
warnings.filterwarnings("ignore", "IProgress not found")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(f"explorer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
