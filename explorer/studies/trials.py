"""Making one run of a study, in any worker process."""

import time
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.data.dataset import Dataset
from explorer.data.network import Network
from explorer.data.samplers import shrink
from explorer.regions.inference import infer_regions
from explorer.studies.plans import Trial, score_column
from explorer.studies.solved import solved_network
from explorer.trees.genetic.evolution import breed
from explorer.trees.menus.constraining import network_for
from explorer.trees.optimum import gap, known_optimum
from explorer.trees.run import Run, evolve
from explorer.trees.scoring.scores import SCORE_NAMES
from explorer.trees.settings import TABLES, Settings
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree

Values = dict[str, Any]


class Outcome(NamedTuple):
    """`row` goes into `runs.csv`; `detail` holds the lists that the report's figures need."""

    row: Values
    detail: Values


def run_trial(data: Dataset, trial: Trial, worker: str) -> Outcome:
    started = time.perf_counter()
    row, detail = _KINDS[trial.kind](data, trial.seed, **trial.values)
    named = {"setting": trial.setting, "seed": trial.seed}
    return Outcome(
        named | row | {"seconds": time.perf_counter() - started, "worker": worker}, detail
    )


def _run_row(run: Run) -> Values:
    settings, bests = run.settings, run.history["best"]
    score = settings.criterion.reported(run.best)
    column = score_column(settings.criterion)
    left_out = ("seed", "closed", *TABLES)  # a cell cannot hold a table
    return {
        **{k: v for k, v in settings.describe().items() if k not in left_out and v is not None},
        column: score.value,
        **({} if score.error is None else {f"{column}_error": score.error}),
        "first_best": float(bests.iloc[0]),
        "last_best": float(bests.iloc[-1]),
        "best_generation": run.best_generation,
        "last_generation": run.last_generation,
    }


def _trees(data: Dataset, seed: int, **settings: Any) -> Outcome:
    return Outcome(_run_row(evolve(data, threads=1, seed=seed, **settings)), {})


def _regions(data: Dataset, seed: int, **settings: Any) -> Outcome:
    hierarchy = infer_regions(data, seed=seed, **settings)
    measures = ("explained", "objective_value", "baseline_value")
    return Outcome(
        hierarchy.settings.describe() | {m: float(getattr(hierarchy, m)) for m in measures}, {}
    )


def _structure(data: Dataset, seed: int, method: str, criterion: Any) -> Outcome:
    """Measure a run's best tree, and the worst of its last generation (section 6.2)."""
    column = score_column(criterion)
    if method == "baseline":
        trees = {"": baseline_tree(network_for(data, Settings.of(criterion=criterion)), criterion)}
        row = {"method": method, "criterion": criterion.name}
    else:
        run = evolve(data, threads=1, seed=seed, method=method, criterion=criterion)
        trees = {"": run.best, "worst_": run.tree(run.last_generation, run.settings.population - 1)}
        row = _run_row(run)
    detail = {}
    for prefix, tree in trees.items():
        structure = tree.structure
        measures = {
            column: criterion.reported(tree).value,
            "diameter": structure.diameter,
            "leaf_share": structure.leaf_share,
            "mean_depth": float(structure.depth.mean()),
            "degree_hubs": len(structure.degree_hubs),
            "navigation_hubs": len(structure.navigation_hubs),
        }
        row |= {prefix + name: value for name, value in measures.items()}
        detail[f"{prefix}degrees"] = _counted(structure.degree)
    best = trees[""].structure
    centralities = np.column_stack([best.degree_centrality, best.betweenness])
    detail |= {
        kind: centralities[getattr(best, kind)].tolist()
        for kind in ("degree_hubs", "navigation_hubs")
    }
    return Outcome(row, detail)


def _criteria(data: Dataset, seed: int, **settings: Any) -> Outcome:
    """Score every tree of a run by all three criteria (section 6.3)."""
    checked, scores = Settings.of(seed=seed, **settings), []

    def scored() -> Any:
        known: tuple[Tree, ...] = ()
        for generation in breed(network_for(data, checked), checked, 1):
            for tree in generation.population:
                if tree not in known:
                    scores.append([tree.score(name, in_search=True).value for name in SCORE_NAMES])
            known = generation.population
            yield generation

    row = _run_row(Run.collect(data, checked, scored()))
    table = pd.DataFrame(scores, columns=SCORE_NAMES)
    linear, by_rank = table.corr(), table.corr("spearman")
    correlations = {
        "correlation": linear.at["stretch", "local_fitness"],
        "rank_correlation": by_rank.at["stretch", "local_fitness"],
        "tree_step_correlation": linear.at["stretch", "tree_step_fitness"],
        "tree_step_rank_correlation": by_rank.at["stretch", "tree_step_fitness"],
    }
    row |= {"trees": len(table)} | {
        k: None if np.isnan(r) else float(r) for k, r in correlations.items()
    }
    return Outcome(row, table.to_dict("list"))


def _sample(data: Dataset, seed: int, sampler: str, size: int) -> Outcome:
    """Compare a sample's degrees with the whole network's.

    `shape_distance` is `degree_distance` after dividing each network's degrees by their mean.
    """
    # A sample may have no demand, which would be refused.
    whole, part = data.network, replace(shrink(data, size, sampler, seed), demand=None).network
    row = {
        "sampler": sampler,
        "nodes": part.node_count,
        "edges": part.edge_count,
        "degree_distance": _largest_gap(whole.degrees, part.degrees),
        "shape_distance": _largest_gap(*(n.degrees / n.degrees.mean() for n in (whole, part))),
        "density": _density(part),
        "density_ratio": _density(part) / _density(whole),
    }
    return Outcome(row, {"degrees": _counted(part.degrees)})


def _optimum(data: Dataset, seed: int, network: str, method: str, criterion: Any) -> Outcome:
    solved = solved_network(data, network)
    best = known_optimum(solved.network, criterion)
    assert best
    if method == "baseline":
        tree = baseline_tree(solved.network, criterion)
    else:
        tree = evolve(solved, threads=1, seed=seed, method=method, criterion=criterion).best
    row = {"network": network, "nodes": solved.network.node_count, "method": method}
    scores = {score_column(criterion): criterion(tree), "optimum": criterion(best)}
    return Outcome(row | scores | {"gap": gap(*scores.values())}, {})


def _largest_gap(first: Any, second: Any) -> float:
    """The Kolmogorov–Smirnov distance between two samples."""
    from scipy.stats import ks_2samp

    return float(ks_2samp(first, second, method="asymp").statistic)


def _density(network: Network) -> float:
    return 2 * network.edge_count / (network.node_count * (network.node_count - 1))


def _counted(degrees: Any) -> list[list[int]]:
    return np.column_stack(np.unique(degrees, return_counts=True)).tolist()


_KINDS: dict[str, Any] = {
    "trees": _trees,
    "regions": _regions,
    "structure": _structure,
    "criteria": _criteria,
    "sample": _sample,
    "optimum": _optimum,
}
