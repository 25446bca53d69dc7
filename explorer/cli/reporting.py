"""The options that choose, name and compare the regions of a report."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from explorer.data.dataset import Dataset
from explorer.declaring import declared
from explorer.errors import ExplorerError, some
from explorer.exports.tables.partition_files import HISTORY_STEMS
from explorer.reading.groups import load_groups
from explorer.region_calls import cut_regions, read_towns
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.outputs import RegionOutputs
from explorer.regions.partitions.cut import Annotations
from explorer.regions.partitions.edits import with_typed_edit
from explorer.regions.partitions.naming import one_line
from explorer.regions.partitions.partition import Partition, groups_of
from explorer.regions.partitions.rule import Rule
from explorer.regions.periods.tracking import RegionHistory, track_regions
from explorer.trees.run import Run

_CAPTIONS = ("title", "source_line")
_TOWNS = ("towns", "towns_column")
_CUT = ("level", *declared(Rule))
_OTHERS = (
    "compare", "compare_column", "rename", "undo", "of_period", "no_rule", "no_level", "no_compare",
)  # fmt: skip


def refuse_for_trees(arguments: Namespace, *more: str) -> None:
    if arguments.edits:
        raise ExplorerError("--move and --merge are for regions, and this is a run of trees.")
    for name in (*more, *_CUT, *_CAPTIONS, *_TOWNS, *_OTHERS):
        if getattr(arguments, name, None) is not None:
            flag = name.replace("_", "-")
            raise ExplorerError(f"--{flag} is for regions, and this is a run of trees.")


def without_cuts(arguments: Namespace, saved: RegionOutputs) -> RegionOutputs:
    """The saved outputs, less the rule and the level if the options take them off."""
    if arguments.no_rule:
        saved = replace(saved, **vars(Rule()))
    return replace(saved, level=None) if arguments.no_level else saved


def with_names_of(held: Run | Hierarchy | None, own: Annotations) -> Annotations:
    """Add what the user gave to the run that will be replaced, where `own` has none of it."""
    if not isinstance(held, Hierarchy):
        return own
    earlier = held.annotations
    return replace(
        own,
        names={**earlier.names, **own.names},
        title=own.title or earlier.title,
        source_line=own.source_line or earlier.source_line,
        towns=own.towns or earlier.towns,
        edits=own.edits + tuple(edit for edit in earlier.edits if not own.edits_at(edit.cut)),
    )


def annotations_from(arguments: Namespace, dataset: Dataset, earlier: Annotations) -> Annotations:
    """The earlier annotations, with the captions, towns and comparison that the options give."""
    changes: dict[str, Any] = {
        name: one_line(name, text)
        for name in _CAPTIONS
        if (text := getattr(arguments, name)) is not None
    }
    if arguments.towns is not None or arguments.towns_column is not None:
        changes["towns"] = read_towns(dataset, arguments.towns, arguments.towns_column)
    if arguments.compare is not None:
        groups = load_groups(dataset, arguments.compare, column=arguments.compare_column)
        changes["compared"] = groups_of(dataset, groups)
    elif arguments.compare_column is not None:
        raise ExplorerError("--compare-column names a column of the file that --compare gives.")
    elif getattr(arguments, "no_compare", None):
        changes["compared"] = None
    return replace(earlier, **changes)


def edited(regions: Partition, arguments: Namespace) -> Partition:
    regions = regions.undone(getattr(arguments, "undo", None) or 0)
    for kind, text in arguments.edits or ():
        regions = with_typed_edit(regions, kind, text)
    return regions


def renamed(regions: Partition, options: list[str] | None) -> Partition:
    """Apply each OLD=NEW. A name may hold "=" itself, so the longest OLD that is a region wins."""
    known = {str(region): region for region in regions.members}
    known |= {name: region for region, name in regions.names.items()}
    names: dict[int | str, str] = {}
    for option in options or ():
        old = max((old for old in known if option.startswith(f"{old}=")), key=len, default=None)
        if old is None:
            raise ExplorerError(
                f"--rename takes OLD=NEW, where OLD is a region's number or name, such as "
                f"{some(regions.names.tolist(), 3)}; not {option!r}."
            )
        names[known[old]] = option[len(old) + 1 :]
    return regions.renamed(names)


def regions_to_export(arguments: Namespace, saved: Hierarchy) -> Partition | RegionHistory:
    annotations = annotations_from(arguments, saved.dataset, saved.annotations)
    cut = {name: value for name in _CUT if (value := getattr(arguments, name)) is not None}
    regions = cut_regions(replace(saved, annotations=annotations), arguments.k, **cut)
    regions, period = edited(regions, arguments), arguments.of_period
    if period is not None:
        if saved.dataset.periods and period not in saved.dataset.periods:
            periods = some(list(saved.dataset.periods), 12)
            raise ExplorerError(f"The run has no period {period!r}; it has {periods}.")
        return renamed(track_regions(regions).periods[period], arguments.rename)
    regions = renamed(regions, arguments.rename)
    wanted = (arguments.what or arguments.out.stem).lower().replace("_", "-")
    return track_regions(regions) if wanted in HISTORY_STEMS else regions
