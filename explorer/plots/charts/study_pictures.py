"""The figures of a study."""

import numpy as np

from explorer.plots import palette
from explorer.plots.charts.boxes import Boxes, box_keys
from explorer.plots.charts.curves import curves_chart, scatter_chart
from explorer.plots.legend import Key, Picture
from explorer.reading.catalogue.entries import label_of
from explorer.studies.plans import Plan, score_column
from explorer.studies.running import Study
from explorer.trees.menus.constraining import network_for
from explorer.trees.settings import CONSTRAINTS, Settings
from explorer.trees.starts import baseline_tree

_EXPLANATIONS = {
    "degree_distance": "The largest gap between the two degree distributions. Lower is better.",
    "correlation": "Of stretch and local fitness, over all trees of a run. −1 is full agreement.",
    "gap": "How far the score is from the optimum, as a share of it. Lower is better.",
    "explained": "The share of the baseline’s misfit that is removed. Higher is better.",
}


def boxes_caption(plan: Plan) -> str:
    better = getattr(plan.criterion, "better", "")
    return _EXPLANATIONS.get(
        plan.measure, f"Each dot is the best tree of a run. {better.capitalize()} is better."
    )


def baseline_of(study: Study) -> float | None:
    criterion = study.plan.criterion
    if criterion is None or study.plan.measure != score_column(criterion):
        return None
    fixed = study.plan.arms[0].values
    constraints = {name: fixed[name] for name in CONSTRAINTS if name in fixed}
    network = network_for(study.dataset, Settings.of(criterion=criterion, **constraints))
    return criterion.reported(baseline_tree(network, criterion)).value


def boxes_for(plan: Plan, measure: str | None = None) -> Boxes:
    measure = measure or plan.measure
    settings = [arm.setting for arm in plan.arms]
    return Boxes(settings, plan.varied, measure, measure in ("stretch", "density_ratio"))


def study_pictures(study: Study) -> dict[str, Picture]:
    """The boxes, and for a finished study any further figures, by a name for their files."""
    plan, baseline = study.plan, baseline_of(study)
    boxes = boxes_for(plan)
    boxes.show(study.values(), baseline)
    title = f"{label_of(study.dataset)}: {plan.question}"
    if len(study.outcomes) < study.total:
        title += f" ({len(study.outcomes):,} of {study.total:,} runs)"
    main = {"boxes": Picture(title, [(boxes_caption(plan), boxes.plot)], box_keys(baseline))}
    further = _EXTRA_PICTURES.get(plan.name) if len(study.outcomes) == study.total else None
    return main | (further(study) if further else {})


def _degree_picture(title: str, curves: dict[str, tuple]) -> Picture:
    plot, keys = curves_chart(curves, "degree", "P(X ≤ degree)", "x")
    return Picture(title, [("", plot)], keys)


def _final(study: Study) -> dict[str, Picture]:
    curves = {
        "paper, best trees": study.mean_distribution("paper"),
        "paper, worst trees": study.mean_distribution("paper", "worst_degrees"),
        "memetic": study.mean_distribution("memetic"),
        "baseline": study.mean_distribution("baseline"),
    }
    panels = []
    for measure in ("navigation_hubs", "degree_hubs", "diameter"):
        best, worst = (study.values(prefix + measure)["paper"] for prefix in ("", "worst_"))
        boxes = Boxes(["best", "worst"], "", measure.replace("navigation", "navigational"))
        boxes.show({"best": best, "worst": worst})
        panels.append(("", boxes.plot))
    return {
        "degrees": _degree_picture("Mean degree distributions (the paper’s figure 6)", curves),
        "structure": Picture(
            "The paper’s method: each run’s best tree, and its last worst",
            panels,
            box_keys(None),
            3,
        ),
    }


def _sampling(study: Study) -> dict[str, Picture]:
    sizes = sorted(set(study.runs["nodes"]))
    middle = study.runs.loc[study.runs["nodes"] == sizes[len(sizes) // 2], "setting"].unique()
    curves = {setting: study.mean_distribution(setting) for setting in middle}
    counts = np.bincount(study.dataset.network.degrees)
    curves["the whole network"] = np.arange(1, len(counts)), counts.cumsum()[1:] / counts.sum()
    boxes = boxes_for(study.plan, "density_ratio")
    boxes.show(study.values("density_ratio"))
    return {
        "degrees": _degree_picture("Mean degree distributions, at the middle size", curves),
        "density": Picture(
            "Density over that of the whole network; 1 is best", [("", boxes.plot)], box_keys(None)
        ),
    }


def _criteria(study: Study) -> dict[str, Picture]:
    _, scores = study.best_run()
    panels = [
        ("", scatter_chart(scores["stretch"], scores[name], "stretch", label, "x"))
        for name, label in (
            ("local_fitness", "local fitness"),
            ("tree_step_fitness", "tree-step fitness"),
        )
    ]
    return {
        "criteria": Picture(
            "All trees of the best run", panels, [Key("circle", palette.BEST, "one tree")], 2
        )
    }


_EXTRA_PICTURES = {"final": _final, "sampling": _sampling, "criteria": _criteria}
