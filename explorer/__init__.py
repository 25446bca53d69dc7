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
    from explorer.exports.exporting import export
    from explorer.exports.plotting import figure, plot
    from explorer.exports.resuming import resume
    from explorer.exports.saved import reopen, save
    from explorer.exports.study_files import study, sweep
    from explorer.reading.catalogue.entries import at_hand
    from explorer.reading.groups import load_groups
    from explorer.reading.loading import load
    from explorer.regions.checking import check_regions
    from explorer.regions.comparing import modularity_section
    from explorer.regions.cutting import cut_regions, partition, region_table
    from explorer.regions.hierarchy import Hierarchy
    from explorer.regions.inference import infer_regions, region_stages
    from explorer.regions.partition import Partition
    from explorer.regions.tracking import track_regions
    from explorer.regions.two_partitions import who_moved
    from explorer.stopping import Stop, Stopped
    from explorer.studies.findings import findings
    from explorer.trees.comparison import good_bad_ugly
    from explorer.trees.criteria import Criterion
    from explorer.trees.navigation import compare_guides
    from explorer.trees.run import Run, baseline, evolve, generations, optimum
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
    "evolve",
    "export",
    "figure",
    "findings",
    "generations",
    "good_bad_ugly",
    "infer_regions",
    "load",
    "load_groups",
    "modularity_section",
    "optimum",
    "partition",
    "plot",
    "region_stages",
    "region_table",
    "reopen",
    "resume",
    "save",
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
    "Criterion": "trees.criteria",
    "Dataset": "data.dataset",
    "ExplorerError": "errors",
    "Hierarchy": "regions.hierarchy",
    "Partition": "regions.partition",
    "Run": "trees.run",
    "Stop": "stopping",
    "Stopped": "stopping",
    "Tree": "trees.tree",
    "at_hand": "reading.catalogue.entries",
    "baseline": "trees.run",
    "check_regions": "regions.checking",
    "compare_guides": "trees.navigation",
    "cut_regions": "regions.cutting",
    "evolve": "trees.run",
    "export": "exports.exporting",
    "figure": "exports.plotting",
    "findings": "studies.findings",
    "generations": "trees.run",
    "good_bad_ugly": "trees.comparison",
    "infer_regions": "regions.inference",
    "load": "reading.loading",
    "load_groups": "reading.groups",
    "modularity_section": "regions.comparing",
    "optimum": "trees.run",
    "partition": "regions.cutting",
    "plot": "exports.plotting",
    "region_stages": "regions.inference",
    "region_table": "regions.cutting",
    "reopen": "exports.saved",
    "resume": "exports.resuming",
    "save": "exports.saved",
    "shrink": "data.samplers",
    "study": "exports.study_files",
    "sweep": "exports.study_files",
    "track_regions": "regions.tracking",
    "view": "ui.shell.notebook",
    "view_game": "ui.shell.notebook",
    "view_mating": "ui.shell.notebook",
    "who_moved": "regions.two_partitions",
}


# pooch and Panel would else warn notebook users of a progress bar that is never used.
warnings.filterwarnings("ignore", "IProgress not found")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(f"explorer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
