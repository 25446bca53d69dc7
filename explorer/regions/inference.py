"""From flows to a hierarchy."""

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from explorer.cached import cached
from explorer.data.arrays import Array
from explorer.data.dataset import Dataset, require_dataset
from explorer.errors import ExplorerError
from explorer.regions import paper, search
from explorer.regions.decay import DistanceModel
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.loops import fit_levels, with_loops
from explorer.regions.merges import Merges
from explorer.regions.model import Fit, Problem
from explorer.regions.objectives import OBJECTIVES
from explorer.regions.rooting import apply_root_rule
from explorer.regions.settings import RegionSettings

_MOST_PLACES = {"search": search.MAX_PLACES, "paper": paper.MAX_PLACES}


@dataclass(frozen=True, eq=False)
class _Task:
    """What all stages of one inference share. The search sees flows of mean size 1."""

    dataset: Dataset
    settings: RegionSettings
    problem: Problem
    unit: float
    parts: list[Array]
    notes: tuple[str, ...]

    def value(self, affinity: Any, problem: Problem, strengths: Any) -> float:
        objective = problem.objective
        return problem.value(affinity, *strengths) * self.unit ** (2 if objective.high == 2 else 1)

    @cached
    def baseline_value(self) -> float:
        problem = with_loops(self.problem, self.loops) if self.settings.loops else self.problem
        return self.value(1.0, problem, problem.fit_strengths(1.0, rounds=200))

    @property
    def loops(self) -> Array:
        return self.dataset.flows.loops / self.unit


class Stage(NamedTuple):
    """A moment of the search. `done` runs up to 1; `hierarchy()` does the work of rooting."""

    done: float
    task: _Task
    fits: tuple[Fit, ...]

    def hierarchy(self) -> Hierarchy:
        task, count = self.task, len(self.task.problem)
        rooted = [
            (places, apply_root_rule(fit))
            for places, fit in zip(task.parts, self.fits, strict=True)
        ]
        merges, problem = Merges.of(rooted, count), task.problem.with_decay(self.fits[0].decay)
        affinity, strengths = merges.affinity(), np.zeros((2, count))
        rounds = int(np.clip(2e9 // count**2, 100, 2_000))
        for places, fit in rooted:
            block = affinity if len(places) == count else affinity[np.ix_(places, places)]
            strengths[:, places] = problem.among(places).fit_strengths(
                block, fit.w_in, rounds=rounds
            )
        loop_f = None
        if task.settings.loops:
            problem = with_loops(problem, task.loops)
            merges, loop_f, strengths = fit_levels(problem, merges)
            affinity = merges.affinity() + loop_f * np.eye(count)
        w_out, w_in = np.sqrt(task.unit) * strengths
        return Hierarchy(
            dataset=task.dataset,
            settings=task.settings,
            merges=merges,
            w_out=w_out,
            w_in=w_in,
            distance_model=problem.distance_model,
            decay=problem.decay,
            loop_f=loop_f,
            objective_value=task.value(affinity, problem, strengths),
            baseline_value=task.baseline_value,
            notes=task.notes,
            is_final=self.done == 1,
        )


def infer_regions(data: Dataset, **settings: Any) -> Hierarchy:
    """Fit Sobolevsky's model, and root it where places hang at the most nearly equal depth.

    `settings` are the fields of `RegionSettings`. Parts with no flow between them are fitted
    apart, and join at h = 1.

    >>> import explorer as ex
    >>> ex.infer_regions(ex.load("florentine")).section(k=5).nunique()
    5
    """
    return last_hierarchy(region_stages(data, **settings))


def last_hierarchy(stages: Any) -> Hierarchy:
    """Follow stages to their end."""
    last: Stage = deque(stages, maxlen=1)[0]
    return last.hierarchy()


def region_stages(data: Dataset, **settings: Any) -> Iterator[Stage]:
    """`infer_regions` step by step; the caller drives. The stages follow the largest part."""
    return _stages(_prepare(require_dataset(data), RegionSettings(**settings)))


def _prepare(data: Dataset, settings: RegionSettings) -> _Task:
    count, most = len(data.flows.ids), _MOST_PLACES[settings.method]
    if count > most:
        raise ExplorerError(
            f"{data.title} has {count:,} places; "
            f"the method {settings.method} is limited to {most:,}."
        )
    parts, notes = _connected_parts(data)
    if settings.loops and not data.flows.loops.any():
        raise ExplorerError(f"{data.title} has no loops to fit.")
    unit = float(data.flows.weights.data.mean())
    if settings.objective == "squared" and unit < 1e-100:
        raise ExplorerError(f"The flows of {data.title} are too small to square; change the unit.")
    problem = Problem.of(
        data.flows.observed() / unit, data.flows.known(), OBJECTIVES[settings.objective]
    )
    if not settings.spatial and {"decay", "hold_decay"} & set(settings.changes()):
        notes.append("The settings of g(d) have no effect, since the fit is not spatial.")
    if settings.spatial:
        problem = problem.with_gravity(DistanceModel.of(settings.decay, data.place_distances()))
        problem = replace(problem, fits_decay=not settings.hold_decay)
    return _Task(data, settings, problem, unit, parts, tuple(notes))


def _stages(task: _Task) -> Generator[Stage, None, None]:
    def steps(number: int) -> Any:
        part = task.problem.among(task.parts[number])
        part = replace(part, fits_decay=part.fits_decay and number == 0)
        rng = np.random.default_rng([task.settings.seed, number])
        if task.settings.method == "paper":
            return paper.paper_search(part, rng)
        # Small parts share the effort of one, or hundreds of them would take long.
        share = 1 if number == 0 else max(len(part) / len(task.problem), 0.01)
        return search.annealing_search(part, rng, task.settings.effort * share)

    smaller = [deque(steps(number), maxlen=1)[0].fit for number in range(1, len(task.parts))]
    for fit, done in steps(0):
        yield Stage(done, task, (fit, *smaller))


def _connected_parts(data: Dataset) -> tuple[list[Array], list[str]]:
    """The groups of places that flows connect, the largest first."""
    _, labels = connected_components(data.flows.weights, directed=False)
    sizes = np.bincount(labels)
    parts = [np.flatnonzero(labels == label) for label in np.flatnonzero(sizes > 1)]
    if not parts:
        raise ExplorerError(f"{data.title} has no flow between two different places.")
    notes = []
    if len(parts) > 1:
        notes.append(f"{len(parts):,} parts have no flow between them, and join at h = 1.")
    if idle := int((sizes == 1).sum()):
        notes.append(f"Places without flow, which get region 0 and are not counted in k: {idle:,}.")
    return sorted(parts, key=len, reverse=True), notes
