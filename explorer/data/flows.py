"""Weighted links between named nodes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from explorer.data.arrays import Floats


@dataclass(frozen=True, eq=False)
class Flows:
    """Links as the input lists them, without loops and zeros. Rows are origins.

    `ids` is in `id_order`, so that the order of the input's rows cannot change a result.
    `unknown` marks the pairs whose flow was given as not available.
    """

    ids: tuple[str, ...]
    weights: sparse.csr_array
    unknown: sparse.csr_array
    directed: bool

    def observed(self) -> Floats:
        """The dense matrix of flows, in which an undirected link runs both ways."""
        listed = self.weights.toarray()
        return listed if self.directed else np.maximum(listed, listed.T)

    def known(self) -> Floats:
        """The dense matrix with 1 for every pair a ≠ b whose flow is known, and else 0."""
        unknown = self.unknown.toarray()
        if not self.directed:
            unknown = (unknown | unknown.T) & (self.observed() == 0)
        return 1.0 - (unknown | np.eye(len(self.ids), dtype=bool))


def id_order(ids: Sequence[str]) -> list[int]:
    """The permutation that sorts ids: whole numbers by value, then the rest by code point.

    >>> id_order(["b", "10", "9", "a"])
    [2, 1, 3, 0]
    """
    whole_number = re.compile(r"[0-9]+").fullmatch
    keys = [(0, len(id_), id_) if whole_number(id_) else (1, 0, id_) for id_ in ids]
    return sorted(range(len(ids)), key=keys.__getitem__)
