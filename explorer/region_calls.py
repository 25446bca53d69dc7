"""The library's calls that make a `Partition`, or its table."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.data.dataset import Dataset, require_dataset
from explorer.data.labels import Labels, as_series
from explorer.data.originals import positions_in
from explorer.declaring import takes
from explorer.errors import ExplorerError, require_whole, some
from explorer.reading.groups import SeveralGroupings, load_groups
from explorer.regions.checking.cross_validation import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import Cut, Groups, Towns
from explorer.regions.partitions.partition import Partition, groups_of, of_hierarchy, of_labels
from explorer.regions.partitions.rule import Rule


@takes(Rule)
def cut_regions(
    fit: Hierarchy | Check,
    k: int | None = None,
    *,
    level: float | None = None,
    towns: Any = None,
    towns_column: str | None = None,
    move: Mapping[Hashable, int | str] | None = None,
    merge: Mapping[int | str, int | str] | None = None,
    **rule: Any,
) -> Partition:
    """Cut a hierarchy into named regions: by their number, at a level, or by a rule.

    A rule gives the regions of the highest interaction index that a search finds, among those that
    each meet it. The search has the hierarchy's `seed` and `effort`. Without `k`, `level` or a
    rule, the cut is the one that the hierarchy was saved with, or else 5 regions.

    Parameters
    ----------
    fit : Hierarchy or Check
        What to cut. With the result of `check_regions`, the table has each region's stability.
    k : int, optional
        The number of regions.
    level : float, optional
        A level from 0 to 1.
    towns : str, path, pandas.Series, dict or array, optional
        Each place's town or district: a file or a column of the places, as `load_groups` takes
        them, or the labels themselves. A region is named after the one with most of its flow.
        "" takes off the towns that the hierarchy was saved with.
    towns_column : str, optional
        That file's column of towns, where several could hold them.
    move, merge : dict, optional
        Edits by hand, in this order: each place's new region, as for `Partition.moved`, and each
        region to merge with another, as for `Partition.merged`.
    **rule

    Returns
    -------
    Partition
        The regions, with any names and edits that were saved. Its `notes` say what fails the rule.

    Examples
    --------
    >>> import explorer as ex
    >>> hierarchy = ex.infer_regions(ex.load("karate"))
    >>> regions = ex.cut_regions(hierarchy, min_containment=0.7)
    >>> bool(regions.table()["self_containment"].min() >= 0.7)
    True
    """
    hierarchy, refits = (fit.hierarchy, fit.refits) if isinstance(fit, Check) else (fit, ())
    if not isinstance(hierarchy, Hierarchy):
        raise TypeError(
            f"Expected a Hierarchy, not {type(fit).__name__}: call explorer.infer_regions first."
        )
    asked = Rule(**rule)
    cut = Cut(k, level, asked if asked.given() else None)
    if sum(part is not None for part in cut) > 1:
        raise ExplorerError("A cut takes only one of k, level and a rule.")
    if cut == Cut():
        cut = hierarchy.outputs.changed(search=rule.get("search")).cut
    annotations = hierarchy.annotations
    if towns is not None or towns_column is not None:
        annotations = replace(annotations, towns=read_towns(hierarchy.dataset, towns, towns_column))
    regions = replace(of_hierarchy(hierarchy, cut, annotations), refits=refits)
    for place, region in _pairs("move", move):
        regions = regions.moved(place, region)
    for region, into in _pairs("merge", merge):
        regions = regions.merged(region, into)
    return regions


def _pairs(name: str, given: Any) -> list[tuple[Any, Any]]:
    if given is not None and not hasattr(given, "items"):
        raise ExplorerError(f"{name} takes a dict, not {given!r}.")
    return [] if given is None else list(given.items())


def read_towns(
    dataset: Dataset, source: str | Path | Labels | None, column: str | None
) -> Towns | None:
    """The towns in a file, a column of the places or labels. "" gives none."""
    if not isinstance(source, str | Path):
        if source is None or column is not None:
            raise ExplorerError("A column of towns needs a file of towns to be read from.")
        labels, name = source, ""
    elif source == "":
        return None
    else:
        try:
            labels = load_groups(dataset, source, column=column)
        except SeveralGroupings as several:
            raise ExplorerError(
                f"{Path(source).name}: any of {some(several.columns, 20)} could hold the towns. "
                "Name one with towns_column= in Python, or with --towns-column."
            ) from None
        # A saved run names files without their folders, which are the user's own business.
        is_column = dataset.places is not None and source in dataset.places.groups
        name = str(source) if is_column else Path(source).name
    return towns_of(dataset, groups_of(dataset, labels), name, column or "")


def towns_of(dataset: Dataset, groups: Groups, source: str, column: str = "") -> Towns:
    towns = zip(dataset.flows.ids, groups.labels, strict=True)
    return Towns({id_: town for id_, town in towns if town}, source, column)


def as_partition(result: Any, k: int | None) -> Any:
    """Cut a hierarchy at `k`, or else as it was saved. Any other result is returned as it is."""
    if k is not None:
        require_whole("k", k, 1)
        if isinstance(result, Partition):
            raise ExplorerError("k is for a hierarchy, and these regions are cut already.")
    return cut_regions(result, k) if isinstance(result, Hierarchy) else result


def hierarchy_to_save(regions: Partition) -> Hierarchy:
    """The hierarchy, with all that `cut_regions` needs to give these regions and names again."""
    annotations, regions = regions.annotations, regions.parent or regions
    hierarchy = regions.hierarchy
    if hierarchy is None:
        raise ExplorerError(
            f"{regions.label} is not a cut of a hierarchy. It is saved with one that it is "
            "compared with."
        )
    if regions.family:  # a period is saved alone, so the names that it inherited become its own
        ids = hierarchy.ids
        names = {ids[own[0]]: regions.names[region] for region, own in regions.members.items()}
        annotations = replace(annotations, names=names)
    return replace(
        hierarchy, outputs=hierarchy.outputs.showing(regions.cut), annotations=annotations
    )


def partition(data: Dataset, groups: Labels) -> Partition:
    """Take any groups of places as regions, for the same table, scores and map as a cut has.

    Parameters
    ----------
    data : Dataset
        The flows, from `load`.
    groups : pandas.Series, dict or array
        Each place's group by node, as `load_groups` gives it, or an array in the order of
        `data.nodes`. Labels become the names, and 0 is a label like any other. A place with -1 or
        without a label is in no region, as is one with 0 in a section of this package. Regions that
        are numbered from 1 keep their numbers.

    Returns
    -------
    Partition
        The groups, numbered from the largest down unless they had numbers from 1.

    Examples
    --------
    >>> import networkx as nx
    >>> import pandas as pd
    >>> import explorer as ex
    >>> graph = nx.karate_club_graph()
    >>> clubs = pd.Series(dict(graph.nodes(data="club")))
    >>> ex.partition(ex.load(graph), clubs).names.tolist()
    ['Mr. Hi', 'Officer']
    """
    return of_labels(require_dataset(data), groups)


def region_table(dataset: Dataset, section: Labels) -> pd.DataFrame:
    """Describe each region of a section, as `Partition.table` does.

    Parameters
    ----------
    dataset : Dataset
        The flows, from `load`.
    section : pandas.Series, dict or array
        The region of every place, as `Hierarchy.section` gives it, or as `partition` takes it.

    Returns
    -------
    pandas.DataFrame
        A row for each region, with its name, flows, self-containment and members. Places in no
        region have no row.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> hierarchy = ex.infer_regions(data)
    >>> ex.region_table(data, hierarchy.section(1)).at[1, "members"][0]
    'Medici'
    """
    regions = partition(dataset, section)
    positions = positions_in(as_series(section, dataset.nodes).index, dataset.nodes)
    if (positions < 0).any():
        absent = dataset.flows.nodes[positions.argmin()]
        raise ExplorerError(f"The section gives no region for the place {absent!r}.")
    return regions.table()
