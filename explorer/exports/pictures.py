"""Every picture of a result, built once for the app, for files and for Python."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
from bokeh.models import IndexFilter

from explorer.errors import ExplorerError
from explorer.plots import palette
from explorer.plots.charts.dendrogram_figure import DendrogramFigure
from explorer.plots.charts.nesting_charts import Scales, over_time
from explorer.plots.charts.study_pictures import study_pictures
from explorer.plots.charts.trajectory import Trajectory
from explorer.plots.legend import (
    STRATEGY_KEYS,
    Key,
    Picture,
    trajectory_keys,
    tree_keys,
)
from explorer.plots.maps.basemap import Basemap, basemap_for, basemap_of_regions
from explorer.plots.maps.colouring import partition_colours
from explorer.plots.maps.map_sheet import (
    MOST_LISTED,
    comparison_keys,
    map_sheet,
    marked_centres,
    nesting_keys,
    own_title,
    region_keys,
)
from explorer.plots.maps.region_figure import RegionFigure
from explorer.plots.node_colours import node_colours
from explorer.plots.trees.ground import has_map
from explorer.plots.trees.tree_figure import MEASURES, Drawing, TreeFigure
from explorer.reading.catalogue.entries import label_of
from explorer.region_calls import as_partition
from explorer.regions.checking.cross_validation import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.scales import scales_of
from explorer.regions.partitions.selection import Selection
from explorer.regions.periods.tracking import RegionHistory
from explorer.studies.running import Study
from explorer.trees.comparison import good_bad_ugly
from explorer.trees.optimum import known_optimum
from explorer.trees.run import Run
from explorer.trees.scoring.criteria import COST, STRETCH, Criterion
from explorer.trees.starts import baseline_name, baseline_tree
from explorer.trees.tree import Tree

CUT_KEY = Key("line", palette.SELECTED, "the cut", 4)
COLOURED_PICTURES = ("tree", "trees", "springs", "map")


def pictures_of(
    result: Any, k: int | None = None, colour: pd.Series | None = None
) -> dict[str, Callable[[], Picture]]:
    """A function that builds each of a result's pictures, by name. The main picture is first."""
    result = as_partition(result, k)
    if isinstance(result, Run):
        of_best = _tree_pictures(
            "tree", f"{run_title(result)}, best tree", {"": result.best}, colour,
            result.settings.criterion,
        )  # fmt: skip
        return of_best | {"history": partial(history_picture, result)}
    if isinstance(result, Tree):
        return _tree_pictures("tree", "A spanning tree", {"": result}, colour)
    if isinstance(result, Partition):
        pictures = {"map": partial(map_picture, result, colour)}
        if result.hierarchy:
            pictures["dendrogram"] = partial(dendrogram_picture, result)
            pictures["icicle"] = partial(icicle_picture, result)
            pictures["alluvial"] = partial(alluvial_picture, result)
            pictures["fit"] = partial(fit_picture, result.hierarchy)
        if result.cut.rule:
            pictures["rule-chart"] = partial(_rule_picture, result)
        return dict(pictures)
    if isinstance(result, RegionHistory):
        return {"alluvial": partial(periods_picture, result)}
    if isinstance(result, Study):
        built = study_pictures(result)
        return {name: partial(built.__getitem__, name) for name in built}
    if isinstance(result, Check):
        return {"how-many": partial(how_many_picture, result)}
    if isinstance(result, pd.DataFrame) and result.index.names == ["guide", "strategy"]:
        return {"guides": partial(guides_picture, result)}
    if isinstance(result, Mapping) and all(isinstance(own, Tree) for own in result.values()):
        if len({tree.network.ids for tree in result.values()}) != 1:
            raise ExplorerError("Trees that stand side by side must span the same nodes.")
        trees = {str(name): tree for name, tree in result.items()}
        return _tree_pictures("trees", "Spanning trees", trees, colour)
    if isinstance(result, Sequence) and all(isinstance(run, Run) for run in result):
        choices = good_bad_ugly(result)._asdict()
        trees = {f"The {name}": choice.tree for name, choice in choices.items()}
        return _tree_pictures(
            "trees", label_of(result[0].dataset), trees, colour, result[0].settings.criterion
        )
    raise TypeError(
        "Expected a tree, trees by name, a run, a list of runs, a hierarchy, its check, a "
        f"partition, a table of guides or a study, not a {type(result).__name__}."
    )


def _tree_pictures(
    name: str,
    title: str,
    trees: dict[str, Tree],
    colour: pd.Series | None,
    criterion: Criterion | None = None,
) -> dict[str, Callable[[], Picture]]:
    picture = partial(trees_picture, title, trees, colour, criterion)
    pictures: dict[str, Callable[[], Picture]] = {name: partial(picture, Drawing.placed)}
    if has_map(next(iter(trees.values())).network):
        pictures["springs"] = partial(picture, Drawing.of)
    return pictures | {"structure": partial(structure_picture, title, trees)}


def tree_caption(tree: Tree, criterion: Criterion | None = None) -> str:
    """Its stretch or its cost, beside the baseline's."""
    is_by_cost = criterion == COST or (tree.network.is_weighted and criterion != STRETCH)
    measure = COST if is_by_cost else STRETCH
    own, usual = map(measure.reported, (tree, baseline_tree(tree.network, measure)))
    name = "baseline" if tree.network.root is None else "constrained baseline"
    return f"{measure.name} {own:.4f}, {name} {usual:.4f}"


def trees_picture(
    title: str,
    trees: dict[str, Tree],
    colour: pd.Series | None,
    criterion: Criterion | None,
    draw: Callable[[Tree], Drawing],
) -> Picture:
    """Trees of one network side by side, coloured by betweenness or by `colour`."""
    network = next(iter(trees.values())).network
    colours = None if colour is None else node_colours(colour, network.nodes)
    panels = []
    for name, tree in trees.items():
        figure, drawing = TreeFigure(600 if len(trees) == 1 else 320), draw(tree)
        if colours:
            # An image in place of a large tree's nodes could not show their colours.
            figure.show(drawing._replace(image=None), MEASURES[0])
            colours.apply(figure.plot, figure.dots)
        else:
            figure.show(drawing, MEASURES[0])
        panels.append((f"{name}\n{tree_caption(tree, criterion)}".strip(), figure.plot))
    scale, *keys = tree_keys(drawing, MEASURES[0])
    return Picture(title, panels, [*(colours.keys if colours else [scale]), *keys], len(panels))


def structure_picture(title: str, trees: dict[str, Tree]) -> Picture:
    from explorer.plots.charts.distributions import degree_chart, depth_chart

    peers = [tree.structure for tree in trees.values()]
    panels = [
        (name, chart(tree.structure, peers))
        for chart in (degree_chart, depth_chart)
        for name, tree in trees.items()
    ]
    return Picture(title, panels, (), max(2, len(trees)))


def run_title(run: Run) -> str:
    return f"{label_of(run.dataset)}: {run.settings.caption}"


def history_picture(run: Run, rival_scores: Sequence[float] = (), rival_name: str = "") -> Picture:
    """The scores by generation, against the baseline, any known optimum, and a rival's best."""
    criterion, last = run.settings.criterion, run.last_generation
    optimum = known_optimum(run.network, criterion)
    trajectory = Trajectory(criterion.name, logarithmic=criterion in (STRETCH, COST))
    trajectory.show(
        dict(enumerate(run.history.to_numpy())),
        now=last,
        span=max(last, len(rival_scores) - 1, 1),
        baseline=criterion(run.baseline),
        optimum=criterion(optimum) if optimum else None,
        rival=rival_scores,
    )
    rival = rival_name if len(rival_scores) else ""
    keys = trajectory_keys(baseline_name(run.network, criterion), optimum is not None, rival)
    return Picture(run_title(run), [("", trajectory.plot)], keys)


def map_title(partition: Partition) -> str:
    return f"{own_title(partition)}: {partition.description}"


def map_picture(partition: Partition, colour: pd.Series | None = None) -> Picture:
    """The places, coloured by their regions or by `colour`."""
    dataset, basemap = partition.dataset, basemap_of_regions(partition)
    figure = RegionFigure(basemap, dataset, False, IndexFilter(indices=[]))
    colours = partition_colours(partition, basemap.neighbours)
    figure.show_partition(partition, colours)
    if colour is None:
        return picture_of_map(figure, partition, colours)
    own = node_colours(colour, dataset.nodes)
    figure.recolour(own)
    keys, count = own.keys, partition.count
    if basemap.outlines and count > 1:
        keys = [
            *keys,
            Key("line", palette.BORDER, f"borders of {count:,} regions", 0.9),
            *nesting_keys(partition, basemap),
        ]
    return Picture(f"{label_of(dataset)}: {own.name}", [("", figure.plot)], keys)


def picture_of_map(
    figure: RegionFigure, partition: Partition, colours: Sequence[str], keys: Sequence[Key] = ()
) -> Picture:
    """A figure that shows this partition, as a page to print. `keys` add to its legend."""
    basemap, in_view = figure.basemap, figure.places_in_view()
    if marked_centres(partition, basemap, in_view):
        keys = [Key("circle", palette.INK, "a region’s centre"), *keys]
    return Picture(
        own_title(partition),
        [(partition.description, figure.plot)],
        [
            *region_keys(partition, colours, MOST_LISTED, in_view),
            *nesting_keys(partition, basemap),
            *comparison_keys(partition, basemap),
            *keys,
        ],
        sheet=map_sheet(partition, basemap, in_view),
    )


def dendrogram_picture(partition: Partition, basemap: Basemap | None = None) -> Picture:
    """A cut by rule lies at no one level, so it has no line."""
    hierarchy = partition.hierarchy
    assert hierarchy
    figures = DendrogramFigure(lambda _: None, IndexFilter(indices=[]))
    basemap = basemap or basemap_for(hierarchy)
    colours = partition_colours(partition, basemap.neighbours)
    level = partition.level
    figures.show(hierarchy, basemap.labels, partition.numbers, colours, level)
    keys = [*region_keys(partition, colours), *([] if level is None else [CUT_KEY])]
    return Picture(map_title(partition), [("", figures.dendrogram), ("", figures.matrix)], keys)


def icicle_picture(
    partition: Partition, scales: Scales | None = None, selection: Selection | None = None
) -> Picture:
    caption, drawing = (scales or _scales(partition)).icicle(partition, selection)
    return Picture(f"{own_title(partition)}: how the regions nest", [(caption, drawing.plot())])


def alluvial_picture(partition: Partition, scales: Scales | None = None) -> Picture:
    caption, drawing = (scales or _scales(partition)).alluvial(partition)
    title = f"{own_title(partition)}: regions from scale to scale"
    return Picture(title, [(caption, drawing.plot())])


def periods_picture(history: RegionHistory) -> Picture:
    family = next(iter(history.periods.values())).family
    assert family
    caption, drawing = over_time(history, basemap_of_regions(family.whole).neighbours)
    return Picture(f"{own_title(family.whole)}: regions over time", [(caption, drawing.plot())])


def _scales(partition: Partition) -> Scales:
    return Scales(scales_of(partition), basemap_of_regions(partition).neighbours)


def fit_picture(hierarchy: Hierarchy, check: Check | None = None) -> Picture:
    from explorer.plots.charts.fit_charts import (
        decay_chart,
        models_chart,
        observed_chart,
        sample_note,
    )

    panels = [(sample_note(hierarchy), observed_chart(hierarchy))]
    if hierarchy.settings.spatial:
        panels.append(("", decay_chart(hierarchy)))
    if check:
        panels.append(("Pairs that the fits never saw", models_chart(check)))
    keys = [
        Key("circle", palette.BEST, "a pair of places"),
        Key("line", palette.INK, "perfect fit", 1),
    ]
    return Picture(f"{label_of(hierarchy.dataset)}: how well the hierarchy fits", panels, keys, 2)


def _rule_picture(regions: Partition) -> Picture:
    from explorer.plots.charts.rule_chart import rule_picture  # loads HoloViews

    return rule_picture(regions)


def how_many_picture(check: Check) -> Picture:
    from explorer.plots.charts.fit_charts import by_k_charts

    k = check.suggested_k
    words = f"suggested: {k:,} regions" if k > 1 else "no section clearly beats the baseline"
    key = Key("line", palette.BASELINE, words, 2, (6, 3))
    return Picture("How many regions?", [("", chart) for chart in by_k_charts(check)], [key], 2)


def guides_picture(table: pd.DataFrame) -> Picture:
    from explorer.plots.charts.guide_chart import guide_charts

    panels = [("", chart) for chart in guide_charts(table)]
    return Picture("Guides compared, on the same random pairs", panels, STRATEGY_KEYS, 2)
