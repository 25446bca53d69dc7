"""The app's pictures, made from results alone."""

import pandas as pd
from bokeh.models import IndexFilter

from explorer.plots import palette
from explorer.plots.colouring import section_colours
from explorer.plots.ground import Ground, ground_for
from explorer.plots.legend import (
    STRATEGY_KEYS,
    Key,
    Picture,
    region_keys,
    trajectory_keys,
    tree_keys,
)
from explorer.plots.region_figure import RegionFigure
from explorer.plots.trajectory import Trajectory
from explorer.plots.tree_figure import MEASURES, Drawing, TreeFigure
from explorer.plots.tree_order import TreeOrder
from explorer.reading.catalogue.entries import label_of
from explorer.regions.checking import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.trees.criteria import STRETCH
from explorer.trees.run import Run
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree

CUT_KEY = Key("line", palette.SELECTED, "the cut", 4)


def tree_caption(tree: Tree) -> str:
    baseline = baseline_tree(tree.network)
    return f"stretch {tree.score('stretch'):.4f}, baseline {baseline.score('stretch'):.4f}"


def trees_picture(title: str, drawings: dict[str, Drawing]) -> Picture:
    panels = []
    for name, drawing in drawings.items():
        figure = TreeFigure(600 if len(drawings) == 1 else 320)
        figure.show(drawing, MEASURES[0])
        panels.append((name + tree_caption(drawing.tree), figure.plot))
    return Picture(title, panels, tree_keys(drawing.tree.network, MEASURES[0]), len(panels))


def structure_picture(title: str, trees: dict[str, Tree]) -> Picture:
    from explorer.plots.distributions import degree_chart, depth_chart

    peers = [tree.structure for tree in trees.values()]
    panels = [
        (name, chart(tree.structure, peers))
        for chart in (degree_chart, depth_chart)
        for name, tree in trees.items()
    ]
    return Picture(title, panels, (), max(2, len(trees)))


def run_title(run: Run) -> str:
    return f"{label_of(run.dataset)}: {run.settings.label}, seed {run.settings.seed}"


def history_picture(run: Run) -> Picture:
    criterion, last = run.settings.criterion, run.last_generation
    trajectory = Trajectory(criterion.name, logarithmic=criterion == STRETCH)
    scores = dict(enumerate(run.history.to_numpy()))
    trajectory.show(scores, last, max(last, 1), criterion(run.baseline), None, [])
    return Picture(run_title(run), [("", trajectory.plot)], trajectory_keys(False))


def map_title(hierarchy: Hierarchy, k: int) -> str:
    k = hierarchy.attainable(k)
    regions = f"{k} region{'s' * (k > 1)}"
    return f"{label_of(hierarchy.dataset)}: {regions} at {hierarchy.describe_cut(k)}"


def map_picture(hierarchy: Hierarchy, k: int) -> Picture:
    ground, section = ground_for(hierarchy), hierarchy.section(k)
    figure = RegionFigure(ground, hierarchy.dataset, False, IndexFilter([]))
    colours = section_colours(hierarchy.merges, k, ground.neighbours)
    figure.show(section.to_numpy(), colours)
    keys = region_keys(hierarchy.dataset, section, colours)
    return Picture(map_title(hierarchy, k), [("", figure.plot)], keys)


def dendrogram_picture(hierarchy: Hierarchy, k: int, ground: Ground | None = None) -> Picture:
    figures, section = TreeOrder(lambda _: None, IndexFilter([])), hierarchy.section(k)
    ground = ground or ground_for(hierarchy)
    colours = section_colours(hierarchy.merges, k, ground.neighbours)
    figures.show(hierarchy, ground.labels, section.to_numpy(), colours, hierarchy.level_at(k))
    keys = [*region_keys(hierarchy.dataset, section, colours), CUT_KEY]
    return Picture(map_title(hierarchy, k), [("", figures.dendrogram), ("", figures.matrix)], keys)


def fit_picture(hierarchy: Hierarchy, check: Check | None = None) -> Picture:
    from explorer.plots.fit_charts import decay_chart, models_chart, observed_chart

    panels = [("", observed_chart(hierarchy))]
    if hierarchy.settings.spatial:
        panels.append(("", decay_chart(hierarchy)))
    if check:
        panels.append(("Pairs that the fits never saw", models_chart(check)))
    keys = [
        Key("circle", palette.BEST, "a pair of places"),
        Key("line", palette.INK, "perfect fit", 1),
    ]
    return Picture(f"{label_of(hierarchy.dataset)}: how well the hierarchy fits", panels, keys, 2)


def how_many_picture(check: Check) -> Picture:
    from explorer.plots.fit_charts import by_k_charts

    k = check.suggested_k
    words = f"suggested: {k:,} regions" if k > 1 else "no section clearly beats the baseline"
    key = Key("line", palette.BASELINE, words, 2, (6, 3))
    return Picture("How many regions?", [("", chart) for chart in by_k_charts(check)], [key], 2)


def guides_picture(table: pd.DataFrame) -> Picture:
    from explorer.plots.guide_chart import guide_charts

    panels = [("", chart) for chart in guide_charts(table)]
    return Picture("Guides compared, on the same random pairs", panels, STRATEGY_KEYS, 2)
