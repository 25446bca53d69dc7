"""What a finished study shows, beside what the paper says."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.studies import published
from explorer.studies.running import Study
from explorer.trees.scoring.criteria import LOCAL_FITNESS, STRETCH

HOLDS, FAILS, UNCLEAR = "holds", "does not hold", "within noise"
RULE = (
    "A number holds within 10%, or a count of hubs within 1. An order holds, or fails, where a "
    "Mann–Whitney test gives p < 0.05; otherwise it is within noise."
)
_TOLERANCE, _LEVEL = 0.1, 0.05


class Finding(NamedTuple):
    what: str
    ours: str
    paper: str = ""
    verdict: str = ""


def findings(study: Study) -> pd.DataFrame:
    """State what a finished study shows, beside what the paper says.

    Parameters
    ----------
    study : Study
        A result of `study`. A sweep or an unfinished study has no findings.

    Returns
    -------
    pandas.DataFrame
        The columns what and ours. On the paper's own data and criterion, also paper and verdict.

    Examples
    --------
    >>> import explorer as ex
    >>> study = ex.study("budget", ex.load("florentine"), runs=1, workers=1)
    >>> ex.findings(study).columns.tolist()
    ['what', 'ours']
    """
    plan = study.plan
    if plan.name not in _FINDINGS or len(study.outcomes) < study.total:
        return pd.DataFrame(columns=Finding._fields[:2])
    find, networks, criteria = _FINDINGS[plan.name]
    table = pd.DataFrame(find(study), columns=Finding._fields)
    is_papers = (
        published.papers_network(study.dataset.network) in networks and plan.criterion in criteria
    )
    return table if is_papers else table[["what", "ours"]]


def _text(value: float) -> str:
    if pd.isna(value):
        return "undefined"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _number(what: str, ours: float, paper: float | None, least_tolerance: int = 0) -> Finding:
    if paper is None:
        return Finding(what, _text(ours))
    tolerance = max(_TOLERANCE * abs(paper), least_tolerance)
    return Finding(what, _text(ours), f"{paper:g}", _verdict(abs(ours - paper) <= tolerance))


def _verdict(holds: Any) -> str:
    return HOLDS if holds else FAILS


def _is_lower(first: Any, second: Any) -> str:
    from scipy.stats import mannwhitneyu

    if not len(first) or not len(second):
        return UNCLEAR
    test = mannwhitneyu(first, second)
    return (
        _verdict(test.statistic < len(first) * len(second) / 2) if test.pvalue < _LEVEL else UNCLEAR
    )


class _ScoresBySetting:
    """A study's scores by setting, as costs: lower is better."""

    def __init__(self, study: Study) -> None:
        assert study.plan.criterion
        self.medians = study.summary()["median"]
        self.costs = {k: study.plan.criterion.sign * np.array(v) for k, v in study.values().items()}

    def ranked(self, settings: Any) -> list[str]:
        return sorted(
            settings,
            key=lambda setting: (np.median(self.costs[setting]), self.costs[setting].mean()),
        )

    def named(self, setting: str) -> str:
        return f"{setting} (median {_text(self.medians[setting])})"

    def extreme(self, what: str, claimed: str, among: Any, worst: bool = False) -> Finding:
        """Test the claim that a setting is the best, or the worst, against its nearest rival."""
        ranked = self.ranked(among)
        if worst:
            ranked.reverse()
        rival = next(setting for setting in ranked if setting != claimed)
        better, worse = (rival, claimed) if worst else (claimed, rival)
        ours = self.named(ranked[0])
        if ranked[0] != claimed:
            ours += f"; the paper's choice is {self.named(claimed)}"
        return Finding(what, ours, claimed, _is_lower(self.costs[better], self.costs[worse]))

    def versus(self, what: str, better: str, worse: str, paper: str) -> Finding:
        ours = f"{_text(self.medians[better])} against {_text(self.medians[worse])}"
        return Finding(what, ours, paper, _is_lower(self.costs[better], self.costs[worse]))


def _elite(study: Study) -> Iterator[Finding]:
    scores = _ScoresBySetting(study)
    best = published.BEST_ELITE.get(getattr(study.plan.criterion, "name", ""), "5")
    yield scores.extreme("worst elite", "0", scores.costs, worst=True)
    yield scores.extreme("best elite", best, scores.costs)
    yield scores.versus(f"an elite of {best} against one of 10", best, "10", "slightly better")


def _mutation(study: Study) -> Iterator[Finding]:
    scores = _ScoresBySetting(study)
    constant = [setting for setting in scores.costs if "decaying" not in setting]
    yield scores.extreme("worst rate", "0%", constant, worst=True)
    yield scores.extreme("best constant rate", "10%", constant)
    spread, effect = np.ptp(scores.medians[constant[1:]]), np.ptp(scores.medians[constant])
    ours = f"medians differ by {_text(spread)}, and by {_text(effect)} with 0%"
    yield Finding("rates from 5% to 25%", ours, "secondary", _verdict(2 * spread < effect))
    yield scores.versus("10% decaying against constant", "10%, decaying", "10%", "slightly better")


def _budget(study: Study) -> Iterator[Finding]:
    scores = _ScoresBySetting(study)
    usual, *doubled = scores.costs
    for setting in doubled:
        yield scores.versus(f"doubled {setting} against nothing", setting, usual, "better")
    yield scores.extreme("best to double", "generations", doubled)
    yield scores.versus(
        "a doubled population with a doubled elite against without",
        doubled[1],
        doubled[0],
        "better",
    )
    gain = 100 * abs(scores.medians["generations"] / scores.medians[usual] - 1)
    yield _number(
        "gain from doubled generations (%)", gain, 10 if study.plan.criterion == STRETCH else None
    )


def _sampling(study: Study) -> Iterator[Finding]:
    runs = study.runs
    for measure, what in (
        ("degree_distance", "degrees"),
        ("shape_distance", "degrees over their mean"),
    ):
        distances = runs.groupby("sampler")[measure]
        medians = distances.median().sort_values()
        rival = next(sampler for sampler in medians.index if sampler != "deletion")
        verdict = _is_lower(distances.get_group("deletion"), distances.get_group(rival))
        listed = ", ".join(f"{sampler} {_text(value)}" for sampler, value in medians.items())
        yield Finding(
            f"nearest distribution of {what} (median distance)", listed, "deletion", verdict
        )
    sizes = sorted(set(runs["nodes"]))
    ratios = (
        runs[runs["nodes"] >= sizes[len(sizes) // 2]].groupby("sampler")["density_ratio"].median()
    )
    listed = ", ".join(f"{sampler} {_text(value)}" for sampler, value in ratios.items())
    yield Finding(
        f"density over the original’s, from {sizes[len(sizes) // 2]} nodes up", listed,
        "deletion is near 1", _verdict(0.5 < ratios["deletion"] < 2),
    )  # fmt: skip


def _criteria(study: Study) -> Iterator[Finding]:
    row, _ = study.best_run()
    ours = {name: np.nan if value is None else value for name, value in row.items()}
    yield _number(
        "r of stretch and local fitness, in the best run",
        ours["correlation"],
        published.CORRELATION,
    )
    yield _number(
        "r of stretch and tree-step fitness", ours["tree_step_correlation"], published.CORRELATION
    )
    yield Finding(
        "rank correlation of stretch and local fitness", _text(ours["rank_correlation"]),
        "good by one is good by the other", _verdict(ours["rank_correlation"] < -0.5),
    )  # fmt: skip
    yield _number("trees in that run", ours["trees"], published.TREES_IN_A_RUN)


def _optima(study: Study) -> Iterator[Finding]:
    for method, gaps in study.runs.groupby("method", sort=False)["gap"]:
        ours = (
            f"{(gaps == 0).mean():.0%} of runs; mean gap {gaps.mean():.2%}, worst {gaps.max():.2%}"
        )
        yield Finding(f"{method} finds the optimum in", ours)


def _final(study: Study) -> Iterator[Finding]:
    network, plan = study.dataset.network, study.plan
    assert plan.criterion
    by_method = dict(list(study.runs.groupby("setting")))
    runs, best = by_method["paper"], "min" if plan.criterion.sign > 0 else "max"
    start, final, weak = runs["first_best"], runs[plan.measure], runs[f"worst_{plan.measure}"]
    hub_counts = {
        "degree hubs, mean": runs["degree_hubs"].mean(),
        "navigational hubs, median": runs["navigation_hubs"].median(),
        "navigational hubs, most": runs["navigation_hubs"].max(),
    }
    ours = {
        "start, best": start.agg(best),
        "start, median": start.median(),
        "start, SD": start.std(),
        "final, best": final.agg(best),
        "final, median": final.median(),
        "final, SD": final.std(),
        "runs that stop early (%)": 100 * (runs["last_generation"] < runs["generations"]).mean(),
        "generation of the best tree, mean": runs["best_generation"].mean(),
        "trees with one degree hub (%)": 100 * (runs["degree_hubs"] == 1).mean(),
        "trees with one navigational hub (%)": 100 * (runs["navigation_hubs"] == 1).mean(),
        **hub_counts,
        "diameter, median": runs["diameter"].median(),
        "the network’s diameter": np.nan if network.is_sampled else network.distances.diameter,
        "worst trees, median": weak.median(),
    }
    paper = published.FINAL.get(published.papers_network(network) or "", {}) | published.BOTH
    for what, value in ours.items():
        yield _number(what, value, paper.get(what), least_tolerance=int(what in hub_counts))
    for name in ("the bad", "the ugly"):
        if name not in paper:
            continue
        span = f"{_text(weak.min())} to {_text(weak.max())}"
        among = weak.min() <= paper[name] <= weak.max()
        yield Finding(
            f"worst trees, beside {name} of figure 7", span, f"{paper[name]:g}", _verdict(among)
        )
    gain = abs(1 - ours["final, best"] / (ours["start, best"] or np.nan))
    yield Finding("gain over the best start", f"{gain:.1%}", "over 96%", _verdict(gain > 0.96))
    leaves = runs["leaf_share"].mean()
    yield Finding("leaves", f"{leaves:.0%}", "most nodes", _verdict(leaves > 0.5))
    navigational, by_degree = (
        _hub_correlation(study, k) for k in ("navigation_hubs", "degree_hubs")
    )
    yield Finding(
        "r of degree and betweenness, navigational hubs",
        _text(navigational),
        "above 0.61",
        _verdict(navigational > 0.61),
    )
    yield Finding(
        "r of degree and betweenness, degree hubs",
        _text(by_degree),
        "below 0.36",
        _verdict(by_degree < 0.36),
    )
    apart = np.abs(
        np.subtract(*(study.mean_distribution("paper", k)[1] for k in ("degrees", "worst_degrees")))
    ).max()
    yield Finding(
        "best against worst trees: distance of degree distributions",
        _text(apart),
        "none",
        _verdict(apart < _LEVEL),
    )
    for measure, words in (("navigation_hubs", "navigational hubs"), ("diameter", "diameter")):
        pair = runs[measure].astype(float), runs[f"worst_{measure}"].astype(float)
        medians = " against ".join(_text(values.median()) for values in pair)
        yield Finding(
            f"best against worst trees: {words}, median", medians, "far less", _is_lower(*pair)
        )
    baseline = by_method["baseline"][plan.measure].iloc[0]
    beats = plan.criterion.sign * (ours["final, best"] - baseline) < 0
    yield Finding("baseline", _text(baseline), "its trees are good", _verdict(beats))
    yield Finding("memetic, median", f"{by_method['memetic'][plan.measure].median():.6g}")


def _hub_correlation(study: Study, kind: str) -> float:
    """Over the hubs of all of the paper's runs together."""
    hubs = [
        hub for row, detail in study.ordered if row["setting"] == "paper" for hub in detail[kind]
    ]
    return float(pd.DataFrame(hubs).corr().at[0, 1])


_TUNED = (("wikipedia-sample",), (STRETCH, LOCAL_FITNESS))
_FINDINGS: dict[str, Any] = {
    "elite": (_elite, *_TUNED),
    "mutation": (_mutation, *_TUNED),
    "budget": (_budget, *_TUNED),
    "final": (_final, ("wikipedia", "facebook"), (STRETCH,)),
    "sampling": (_sampling, ("wikipedia",), (STRETCH,)),
    "criteria": (_criteria, ("wikipedia",), (LOCAL_FITNESS,)),
    "optima": (_optima, (), ()),
}
