"""The method `search`: an agglomerative start, then annealed subtree moves."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.cores import core_count
from explorer.data.arrays import Floats
from explorer.regions.fitted.model import Fit, Problem, Step
from explorer.regions.fitted.unrooted import Unrooted, agglomerate
from explorer.stopping import StoppableThreads, checkpoint

MAX_PLACES = 6_000

# Effort is counted in steps and not in seconds, so that one seed gives one result on any machine.
_PAIR_VISITS, _SWEEPS_PER_PLACE = 3e7, 400
_CHAINS, _ROUNDS = 4, 30
_SWEEPS_PER_REFIT = 10  # of the distance decay
_MIN_SWEEPS = 24
_PSEUDO_COUNT = 0.02
# Temperatures are in units of the mean misfit of a pair.
_COOLEST_START, _HOTTEST_START, _COOLING = 3.0, 40.0, 12


class _Chain(NamedTuple):
    value: float
    tree: Unrooted
    problem: Problem


def annealing_search(problem: Problem, rng: np.random.Generator, effort: float) -> Iterator[Step]:
    """Yield the start, and the best fit after each round."""
    count = len(problem)
    u, v = problem.fit_strengths(1.0)
    if count < 4:  # there is no inner edge
        fit = Fit(
            np.array([count] * count + [-1], np.int32),
            np.zeros(count + 1),
            u,
            v,
            problem.g_parameters,
        )
        yield Step(fit, 1.0)
        return
    problem = _with_pseudocounts(problem, u, v)
    best = _scored(agglomerate(problem, u, v), problem)
    usual = min(max(_PAIR_VISITS / count**2, _MIN_SWEEPS), _SWEEPS_PER_PLACE * count)
    sweeps = max(4, int(effort * usual))
    settling = np.zeros(min(_SWEEPS_PER_REFIT, 2 + sweeps // 50))
    if problem.known.sum() < count * (count - 1):
        share = min(_annealed(best, settling, rng).value / (problem.value(1.0, u, v) + 1e-300), 1)
        best = _scored(best.tree, _with_imputed_flows(problem, u, v, share**2))
    rounds = _reheats if sweeps >= 4 * _CHAINS * _ROUNDS else _one_cooling
    yield _step(best, 0.0)
    for chain, done in rounds(best, sweeps, rng):
        best = chain
        yield _step(best, 0.95 * done)
    for _ in range(int(np.clip(sweeps // 100, 1, 60))):
        settled = _annealed(best, settling, rng)
        if not settled.value < best.value * (1 - 1e-8):
            break
        best = settled
    yield _step(best, 1.0)


def _with_pseudocounts(problem: Problem, u: Floats, v: Floats) -> Problem:
    """Give each empty pair a pseudo-count: 2% of its expected flow, or of the smallest flow.

    Where flows are sparse the best fit lies at infinity: edges grow without bound, and the root
    moves with them. Only the search uses the pseudo-counts; the reported objective does not.
    """
    has_flow = problem.observed > 0
    pseudo_counts = np.minimum(
        problem.fitted(_PSEUDO_COUNT, u, v), _PSEUDO_COUNT * problem.observed[has_flow].min()
    )
    checkpoint()
    return replace(problem, observed=np.where(has_flow, problem.observed, pseudo_counts))


def _with_imputed_flows(problem: Problem, u: Floats, v: Floats, weight: float) -> Problem:
    """Impute each unknown pair as the baseline's flow, with a small weight.

    Otherwise nothing would determine the edge above two neighbours whose own flow is unknown.
    """
    unknown = ~problem.known & ~np.eye(len(problem), dtype=bool)
    imputed = replace(problem, known=unknown * weight ** (1 / problem.objective.high))
    imputed = imputed.with_decay(problem.g_parameters)
    return replace(
        problem,
        observed=problem.observed + imputed.fitted(1.0, u, v),
        known=problem.known + imputed.known,
        gain=problem.gain + imputed.gain,
    )


def _reheats(
    start: _Chain, sweeps: int, rng: np.random.Generator
) -> Iterator[tuple[_Chain, float]]:
    """For few places: reheat and cool several chains repeatedly, keeping improvements."""

    def cycle(seed: int, number: int, chain: _Chain) -> _Chain:
        own = np.random.default_rng([seed, number])
        hottest = np.exp(own.uniform(np.log(_COOLEST_START), np.log(_HOTTEST_START)))
        each = sweeps // (_CHAINS * _ROUNDS)
        heat = np.geomspace(hottest, hottest / _COOLING, each - each // 5)
        return min(
            chain, _annealed(chain, np.append(heat, np.zeros(each // 5 + 1)), own), key=_value
        )

    chains = [start] * _CHAINS
    with StoppableThreads(core_count()) as pool:
        for done in range(1, _ROUNDS + 1):
            seed = int(rng.integers(2**63))
            chains = sorted(pool.map(partial(cycle, seed), range(_CHAINS), chains), key=_value)
            if done > _ROUNDS // 3:
                chains[-1] = chains[0]
            yield chains[0], done / _ROUNDS


def _one_cooling(
    start: _Chain, sweeps: int, rng: np.random.Generator
) -> Iterator[tuple[_Chain, float]]:
    """For many places: cool one chain once."""
    heat = np.append(np.geomspace(_COOLEST_START, 0.3, sweeps - sweeps // 4), np.zeros(sweeps // 4))
    chain = best = start
    stages = np.array_split(heat, min(_ROUNDS, sweeps // 2))
    for done, stage in enumerate(stages, 1):
        chain = _annealed(chain, stage, rng)
        best = min(best, chain, key=_value)
        yield best, done / len(stages)


def _annealed(chain: _Chain, heat: Floats, rng: np.random.Generator) -> _Chain:
    value, tree, problem = chain
    temperatures = heat * value / len(problem) ** 2
    parts = math.ceil(len(heat) / _SWEEPS_PER_REFIT) if problem.fits_decay else 1
    for part in np.array_split(temperatures, parts):
        if problem.fits_decay:
            problem = problem.refit_decay(tree.affinity(), tree.u, tree.v)
        tree = tree.swept(problem, part, rng)
    return _scored(tree, problem)


def _scored(tree: Unrooted, problem: Problem) -> _Chain:
    value = problem.value(tree.affinity(), tree.u, tree.v)
    return _Chain(value if np.isfinite(value) else np.inf, tree, problem)


def _value(chain: _Chain) -> float:
    return chain.value


def _step(chain: _Chain, done: float) -> Step:
    return Step(chain.tree.rooted(chain.problem.g_parameters), done)
