"""Run the methods `search` and `paper`, which fit the strengths too, on a table of all pairs."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.cached import cached
from explorer.data.arrays import Array, Floats
from explorer.data.components import Components
from explorer.data.dataset import Dataset
from explorer.data.shape import shape_of
from explorer.errors import ExplorerError
from explorer.regions.fitted import paper, search
from explorer.regions.fitted.loops import fit_levels, with_loops
from explorer.regions.fitted.model import Fit, Problem, Step
from explorer.regions.fitted.rooting import apply_root_rule
from explorer.regions.hierarchy import Hierarchy, Stage
from explorer.regions.models.objectives import OBJECTIVES
from explorer.regions.ordering import merges_of
from explorer.regions.settings import RegionSettings


@dataclass(frozen=True, eq=False)
class _Task:
    """The state that all stages share. Flows are scaled to mean 1, and fitted by component."""

    dataset: Dataset
    settings: RegionSettings
    problem: Problem
    unit: float
    parts: list[Array]
    notes: tuple[str, ...]

    def value(
        self, affinity: Floats | float, problem: Problem, strengths: Sequence[Floats]
    ) -> float:
        objective = problem.objective
        return problem.value(affinity, *strengths) * self.unit ** (2 if objective.high == 2 else 1)

    @cached
    def baseline_value(self) -> float:
        problem = with_loops(self.problem, self.loops) if self.settings.loops else self.problem
        return self.value(1.0, problem, problem.fit_strengths(1.0, rounds=200))

    @property
    def loops(self) -> Array:
        flows = self.dataset.flows
        is_unknown = flows.gaps.diagonal() & (flows.loops == 0)
        return np.where(is_unknown, np.nan, flows.loops / self.unit)

    def steps(self, number: int) -> Iterator[Step]:
        part = self.problem.among(self.parts[number])
        part = replace(part, fits_decay=part.fits_decay and number == 0)
        rng = np.random.default_rng([self.settings.seed, number])
        if self.settings.method == "paper":
            return paper.paper_search(part, rng)
        # Small parts share the effort of one, or hundreds of them would take long.
        share = 1 if number == 0 else max(len(part) / len(self.problem), 0.01)
        return search.annealing_search(part, rng, self.settings.effort * share)

    def hierarchy(self, fits: Sequence[Fit], is_final: bool) -> Hierarchy:
        count, flows = len(self.problem), self.dataset.flows.both_ways()
        problem = self.problem.with_decay(fits[0].g_parameters)
        rooted = [
            (places, apply_root_rule(fit, problem.among(places).without_distance()))
            for places, fit in zip(self.parts, fits, strict=True)
        ]
        merges = merges_of(*binary_merges(rooted, count), flows)
        affinity, strengths = merges.affinity(), np.zeros((2, count))
        rounds = int(np.clip(2e9 // count**2, 100, 2_000))
        for places, fit in rooted:
            block = affinity if len(places) == count else affinity[np.ix_(places, places)]
            strengths[:, places] = problem.among(places).fit_strengths(
                block, fit.w_in, rounds=rounds
            )
        loop_f = None
        if self.settings.loops:
            problem = with_loops(problem, self.loops)
            merges, loop_f, strengths = fit_levels(problem, merges)
            merges = merges_of(merges.parts, merges.f, flows)
            affinity = merges.affinity() + loop_f * np.eye(count)
        w_out, w_in = np.sqrt(self.unit) * strengths
        return Hierarchy(
            dataset=self.dataset,
            settings=self.settings,
            merges=merges,
            w_out=w_out,
            w_in=w_in,
            distance_model=problem.distance_model,
            g_parameters=problem.g_parameters,
            loop_f=loop_f,
            objective_value=self.value(affinity, problem, list(strengths)),
            baseline_value=self.baseline_value,
            notes=self.notes,
            is_final=is_final,
        )


def free_stages(data: Dataset, settings: RegionSettings, notes: tuple[str, ...]) -> Iterator[Stage]:
    """Fit the smaller components, and then yield the stages of the largest one's search."""
    unit = float(data.flows.weights.data.mean())
    if settings.objective == "squared" and unit < 1e-100:
        raise ExplorerError(f"The flows of {data.title} are too small to square; change the unit.")
    problem = Problem.of(
        data.flows.observed() / unit, data.flows.known(), OBJECTIVES[settings.objective]
    )
    if settings.spatial:
        problem = problem.with_gravity(settings.decay, data.place_distances())
        problem = replace(problem, fits_decay=not settings.hold_decay)
    task = _Task(data, settings, problem, unit, Components.of(data.flows.weights).members(), notes)
    smaller = [deque(task.steps(number), maxlen=1)[0].fit for number in range(1, len(task.parts))]
    for fit, done in task.steps(0):
        yield Stage(done, partial(task.hierarchy, (fit, *smaller), done == 1))


def binary_merges(fits: Sequence[tuple[Array, Fit]], count: int) -> tuple[Array, Floats]:
    """Convert the components' fitted trees to binary merges. Return their parts and f."""
    parts: list[tuple[int, int]] = []
    f: list[float] = []
    for places, fit in fits:
        merged = dict(enumerate(places.tolist()))  # what each node of the fit holds so far
        for node in shape_of(fit.parent).preorder[:0:-1].tolist():
            above = int(fit.parent[node])
            if above in merged:
                parts.append((merged[above], merged[node]))
                f.append(np.exp(fit.log_f[above]))
                merged[above] = count + len(parts) - 1
            else:
                merged[above] = merged[node]
    return np.array(parts), np.array(f)
