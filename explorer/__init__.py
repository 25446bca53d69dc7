"""Hierarchy Explorer: find, see and teach the hierarchy in a network.

Names are imported on first use, so that `--help` is quick and only `view` loads Panel.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.data.dataset import Dataset
    from explorer.errors import ExplorerError
    from explorer.io.loading import load
    from explorer.regions.checking import check_regions
    from explorer.regions.hierarchy import Hierarchy
    from explorer.regions.inference import infer_regions, region_stages
    from explorer.regions.partitions import modularity_section, region_table, who_moved
    from explorer.trees.comparison import good_bad_ugly
    from explorer.trees.criteria import Criterion
    from explorer.trees.navigation import compare_guides
    from explorer.trees.run import Run, baseline, evolve, generations, optimum
    from explorer.trees.tree import Tree
    from explorer.widgets.view import view

__all__ = [
    "Criterion",
    "Dataset",
    "ExplorerError",
    "Hierarchy",
    "Run",
    "Tree",
    "baseline",
    "check_regions",
    "compare_guides",
    "evolve",
    "generations",
    "good_bad_ugly",
    "infer_regions",
    "load",
    "modularity_section",
    "optimum",
    "region_stages",
    "region_table",
    "view",
    "who_moved",
]

_HOMES = {
    "Criterion": "trees.criteria",
    "Dataset": "data.dataset",
    "ExplorerError": "errors",
    "Hierarchy": "regions.hierarchy",
    "Run": "trees.run",
    "Tree": "trees.tree",
    "baseline": "trees.run",
    "compare_guides": "trees.navigation",
    "evolve": "trees.run",
    "generations": "trees.run",
    "good_bad_ugly": "trees.comparison",
    "infer_regions": "regions.inference",
    "load": "io.loading",
    "optimum": "trees.run",
    "check_regions": "regions.checking",
    "region_stages": "regions.inference",
    "region_table": "regions.partitions",
    "who_moved": "regions.partitions",
    "modularity_section": "regions.partitions",
    "view": "widgets.view",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(f"explorer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
