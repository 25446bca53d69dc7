"""Fitting loops too (eq. 4 and 6): m(a, a) = w_out(a) w_in(a) f, at one level for all places.

Loops say nothing of which places belong together, so the tree is found without them. They do pin
the strengths down, so strengths and levels are then fitted again.
"""

from dataclasses import replace

import numpy as np

from explorer.data.arrays import Floats
from explorer.regions.fitted.model import Problem
from explorer.regions.isotonic import isotonic_ratios
from explorer.regions.merges import Merges

_ROUNDS = 300


def with_loops(problem: Problem, loops: Floats) -> Problem:
    """A loop that is NaN is unknown, and stays out of the fit."""
    observed = problem.observed + np.diag(np.nan_to_num(loops))
    return replace(problem, observed=observed, gain=problem.gain + np.diag(~np.isnan(loops)))


def fit_levels(problem: Problem, merges: Merges) -> tuple[Merges, float, Floats]:
    """Refit levels and strengths. Return the unsorted merges, the loops' f and (w_out, w_in)."""
    objective, loop_f, w_in, value = problem.objective, float(merges.f.max()), None, np.inf
    order = np.ix_(merges.order, merges.order)
    for _ in range(_ROUNDS):
        affinity = merges.affinity() + loop_f * np.eye(len(problem))
        w_out, w_in = problem.fit_strengths(affinity, w_in, rounds=5)
        before, value = value, problem.value(affinity, w_out, w_in)
        if before - value < 1e-7 * value:
            break
        terms = objective.terms(problem.observed, problem.fitted(1.0, w_out, w_in))
        loop_f = float(objective.best_factor(*(np.trace(part) for part in terms)))
        both = [(part + part.T)[order] for part in terms]
        sums = [
            [part[merges.span(a), merges.span(b)].sum() for part in both] for a, b in merges.parts
        ]
        pull, mass = np.array(sums).T.copy()
        f = objective.best_factor(isotonic_ratios(merges.parts, pull, mass), np.ones(len(pull)))
        merges = replace(merges, f=f)
    joined = merges.f > 0
    pairs = merges.sizes[merges.parts[joined]].prod(axis=1)
    scale = np.exp(np.average(np.log(merges.f[joined]), weights=pairs))
    merges, loop_f = replace(merges, f=merges.f / scale), loop_f / scale
    affinity = merges.affinity() + loop_f * np.eye(len(problem))
    return merges, loop_f, np.array(problem.fit_strengths(affinity, w_in))
