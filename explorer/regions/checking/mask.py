"""Hide pairs of places for cross-validation, without listing the pairs."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array


class Mask(NamedTuple):
    """The pair (a, b) is visible if `shown[groups[a], groups[b]]`. `shown` is symmetric."""

    groups: Array
    shown: Array

    @classmethod
    def of_all(cls, count: int) -> "Mask":
        return cls(np.zeros(count, np.int64), np.ones((1, 1), bool))

    @classmethod
    def folds(cls, count: int, folds: int, rng: np.random.Generator) -> list["Mask"]:
        """Masks that each hide a share of every place's pairs, and together every pair once."""
        groups = rng.permutation(count) % folds
        fold_of = np.add.outer(np.arange(folds), np.arange(folds)) % folds
        return [cls(groups, fold_of != fold) for fold in range(folds)]

    def inverted(self) -> "Mask":
        return Mask(self.groups, ~self.shown)

    def shows(self, first: Array, second: Array) -> Array:
        return np.asarray(self.shown[self.groups[first], self.groups[second]])

    def applied_to(self, matrix: sparse.csr_array) -> sparse.csr_array:
        entries = matrix.tocoo()
        kept = self.shows(*entries.coords)
        coords = entries.row[kept], entries.col[kept]
        return sparse.csr_array((entries.data[kept], coords), shape=matrix.shape)
