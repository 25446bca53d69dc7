"""The three ways to measure how far modelled flows m are from observed flows A."""

from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from scipy.special import kl_div, xlogy

from explorer.data.arrays import Array, Floats, cell_by_cell


@dataclass(frozen=True)
class Objective:
    """An objective, written so that any one factor x of m = x q has a closed-form optimum.

    The best x is (pull / mass)^(1 / (`high` − `low`)). Throughout this package, "pull" is that
    numerator, Σ A^`data_power` q^`low`, and "mass" is that denominator, Σ q^`high`. The sums run
    over the pairs that x affects. For `poisson` they are the observed and the expected flow.
    """

    name: str
    data_power: int
    low: int
    high: int

    def value(self, observed: Floats, fitted: Floats) -> float:
        """The sum over pairs. A pair with A = m = 0 adds 0.

        >>> CHI2.value(np.array([4.0, 0.0]), np.array([2.0, 0.0]))
        2.0
        """
        if self.low == 0:
            return float(2 * cell_by_cell(kl_div, observed, fitted).sum())
        return float(cell_by_cell(self._squares, observed, fitted).sum())

    def _squares(self, observed: Floats, fitted: Floats) -> Floats:
        squares = (observed - fitted) ** 2
        return squares * power(fitted, -1) if self.low < 0 else squares

    def terms(self, observed: Floats, others: Floats) -> tuple[Floats, Floats]:
        """Each pair's part of the pull and of the mass, given the other factors' product q."""
        pull = observed if self.low == 0 else cell_by_cell(self._pull, observed, others)
        return pull, others if self.high == 1 else others**self.high

    def _pull(self, observed: Floats, others: Floats) -> Floats:
        return observed**self.data_power * power(others, self.low)

    def best_factor(self, pull: Array, mass: Array) -> Floats:
        """Return the best x, which is 0 where the pull is 0."""
        return (pull * power(mass, -1)) ** (1 / (self.high - self.low))

    def cost(self, pull: Array, mass: Array, factor: Array) -> Floats:
        """The objective over the pairs that x touches, less what does not depend on x."""
        if self.low == 0:
            return 2 * (mass * factor - xlogy(pull, factor))
        return mass * factor**self.high - self.high / self.low * pull * power(factor, self.low)


def power(values: Array, exponent: int) -> Floats:
    """values^exponent, where 1/0 is taken as 0: a factor is 0 only where no flow was seen."""
    if exponent >= 0:
        return np.asarray(values, float) ** exponent
    return np.divide(1.0, values, out=np.zeros(np.shape(values)), where=np.asarray(values) > 0)


POISSON = Objective("poisson", data_power=1, low=0, high=1)
CHI2 = Objective("chi2", data_power=2, low=-1, high=1)
SQUARED = Objective("squared", data_power=1, low=1, high=2)
OBJECTIVES = MappingProxyType({objective.name: objective for objective in (POISSON, CHI2, SQUARED)})
