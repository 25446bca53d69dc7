"""The model m(a, b) = w_out(a) w_in(b) f(a, b) g(a, b), and the fit of its strengths w."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Array, Floats, Nodes, cell_by_cell
from explorer.regions.models.decay import DistanceModel
from explorer.regions.models.objectives import Objective, power
from explorer.stopping import Flag, checkpoint, stop_flag


class Fit(NamedTuple):
    """A rooted tree whose first nodes are the places, with log f at each cluster above them.

    f never falls from a cluster to one inside it. The places' own entries of `log_f` are unused.
    """

    parent: Nodes
    log_f: Floats
    w_out: Floats
    w_in: Floats
    g_parameters: Floats


class Step(NamedTuple):
    """What a search yields: its fit so far, and the share of its work that is done."""

    fit: Fit
    done: float


@dataclass(frozen=True, eq=False)
class Problem:
    """Dense flows to be fitted. `known` is each pair's weight, and `gain` is that times g(d)."""

    observed: Floats
    known: Array
    gain: Floats
    objective: Objective
    distance_model: DistanceModel | None
    covariate: Array  # of each pair's distance
    g_parameters: Floats
    fits_decay: bool

    @classmethod
    def of(cls, observed: Floats, known: Array, objective: Objective) -> "Problem":
        checkpoint()
        nothing = np.empty(0)
        return cls(observed, known, known.astype(float), objective, None, nothing, nothing, False)

    def __len__(self) -> int:
        return len(self.observed)

    def among(self, places: Array) -> "Problem":
        if len(places) == len(self):
            return self
        block, names = np.ix_(places, places), ["observed", "known", "gain"]
        if self.distance_model:
            names.append("covariate")
        tables = {}
        for name in names:
            checkpoint()
            tables[name] = getattr(self, name)[block]
        return replace(self, **tables)

    def with_decay(self, g_parameters: Floats) -> "Problem":
        model = self.distance_model
        g = cell_by_cell(partial(model.values, g_parameters), self.covariate) if model else 1.0
        return replace(self, g_parameters=g_parameters, gain=self.known * g)

    def with_gravity(self, form: str, distances: Floats) -> "Problem":
        """Add the distance decay g, fitted as if there were no hierarchy."""
        model = DistanceModel.of(form, distances)
        covariate = cell_by_cell(model.covariate_of, distances)
        problem = replace(self, distance_model=model, covariate=covariate)
        problem, w_in = problem.with_decay(model.flat()), None
        for _ in range(int(np.clip(2e8 // len(self) ** 2, 15, 100))):
            w_out, w_in = problem.fit_strengths(1.0, w_in, rounds=3)
            problem = problem.refit_decay(1.0, w_out, w_in)
        return problem

    def refit_decay(self, affinity: Floats | float, w_out: Floats, w_in: Floats) -> "Problem":
        assert self.distance_model
        terms = self.objective.terms(self.observed, self.fitted(affinity, w_out, w_in))
        g_parameters = self.distance_model.improved(
            self.g_parameters, self.covariate, self.objective, *terms
        )
        return self.with_decay(g_parameters)

    def without_distance(self) -> Floats:
        """The observed flows, divided by g."""
        return self.observed * power(self.gain, -1) if self.distance_model else self.observed

    def fitted(self, affinity: Floats | float, w_out: Floats, w_in: Floats) -> Floats:
        """m for all pairs, given f for all pairs."""
        factors = np.broadcast_arrays(self.gain, affinity, w_out[:, None], w_in)
        return cell_by_cell(lambda gain, f, out, into: gain * f * out * into, *factors)

    def value(self, affinity: Floats | float, w_out: Floats, w_in: Floats) -> float:
        return self.objective.value(self.observed, self.fitted(affinity, w_out, w_in))

    def fit_strengths(
        self,
        affinity: Floats | float,
        w_in: Floats | None = None,
        tolerance: float = 1e-10,
        rounds: int = 2_000,
    ) -> tuple[Floats, Floats]:
        """Update w_out and w_in in turn until they converge, and scale them to equal sums."""
        checkpoint()
        objective = self.objective
        pull, mass = objective.terms(self.observed, self.gain * affinity)
        w_in = self.observed.sum(axis=0) if w_in is None else w_in.copy()
        w_out = update_strengths(
            pull, mass, objective.low, objective.high, w_in, tolerance, rounds, stop_flag()
        )
        checkpoint()
        balance = np.sqrt(w_out.sum() / w_in.sum())
        return w_out / balance, w_in * balance


@partial(kernel, fastmath={"reassoc"})
def update_strengths(
    pull: Floats,
    mass: Floats,
    low: int,
    high: int,
    w_in: Floats,
    tolerance: float,
    rounds: int,
    stopping: Flag,
) -> Floats:
    """Update w_out and w_in in turn. Change w_in in place, and return w_out.

    The loops are written out because BLAS rounds differently with different numbers of threads.
    """
    count = len(w_in)
    w_out = np.empty(count)
    for _ in range(rounds):
        in_low = np.array([w**low if w > 0 else 0.0 for w in w_in])
        in_high = w_in**high
        column_pull, column_mass = np.zeros(count), np.zeros(count)
        for a in range(count):
            row_pull = row_mass = 0.0
            for b in range(count):
                row_pull += pull[a, b] * in_low[b]
                row_mass += mass[a, b] * in_high[b]
            w_out[a] = best_factor(row_pull, row_mass, high - low)
            if w_out[a] > 0:
                out_low, out_high = w_out[a] ** low, w_out[a] ** high
                for b in range(count):
                    column_pull[b] += pull[a, b] * out_low
                    column_mass[b] += mass[a, b] * out_high
        settled = True
        for b in range(count):
            before, w_in[b] = w_in[b], best_factor(column_pull[b], column_mass[b], high - low)
            settled &= abs(w_in[b] - before) <= tolerance * w_in[b]
        if settled or stopping[0]:
            break
    return w_out


@inlined
def scalar_power(value: float, exponent: int) -> float:
    """`power` for kernels, and for the exponents -1 to 2 that objectives have."""
    if exponent < 0:
        return 1 / value if value > 0 else 0.0
    if exponent == 0:
        return 1.0
    return value if exponent == 1 else value * value


@inlined
def best_factor(pull: float, mass: float, root: int) -> float:
    """`Objective.best_factor` for kernels."""
    if pull <= 0 or mass <= 0:
        return 0.0
    return pull / mass if root == 1 else np.sqrt(pull / mass)
