"""A hierarchy as a sequence of two-way merges, which is SciPy's form of it."""

from dataclasses import dataclass

import numpy as np

from explorer.cached import cached
from explorer.data.arrays import Array, Floats, Nodes, pair_table
from explorer.regions.ancestors import lowest_common_merges, spans

SET_ASIDE = 0  # the region number of places that are in no region


@dataclass(frozen=True, eq=False)
class Merges:
    """Merge i joins `parts[i]` at `f[i]` and makes node n + i. The larger part is listed first.

    The last `aside` merges each add, as their second part, places that no section counts.
    """

    parts: Nodes
    f: Floats
    aside: int

    @cached
    def _spans(self) -> tuple[Nodes, Nodes]:
        return spans(self.parts)

    @property
    def starts(self) -> Nodes:
        """Each node's first position in the leaf order."""
        return self._spans[0]

    @property
    def sizes(self) -> Nodes:
        """The number of places in each node."""
        return self._spans[1]

    @cached
    def order(self) -> Array:
        """The places in leaf order, which keeps every cluster together."""
        return np.argsort(self.starts[: len(self.f) + 1])

    @cached
    def splits(self) -> Array:
        """The merges that sections undo, from the top down. Undoing one adds a region."""
        count, kept = len(self.f) + 1, len(self.f) - self.aside
        counted = self.sizes[self.parts[kept, 0]] if self.aside else count
        return np.flatnonzero(self.starts[count : count + kept] < counted)[::-1]

    def span(self, node: int) -> slice:
        return slice(self.starts[node], self.starts[node] + self.sizes[node])

    def cut(self, k: int) -> Array:
        """Number each place's region after k − 1 splits. Each second part gets a new number."""
        leaving = self.starts[self.parts[self.splits[: k - 1], 1]]
        firsts = np.concatenate([[0], leaving, [len(self.splits) + 1]])
        numbers = np.append(np.arange(1, len(firsts)), SET_ASIDE)
        by_position = np.argsort(firsts)
        positions = self.starts[: len(self.f) + 1]
        return numbers[by_position[np.searchsorted(firsts[by_position], positions, "right") - 1]]

    def split_from(self, k: int) -> Array:
        """For each region number up to k, give the region that it split from; 0 for 0 and 1."""
        staying = self.order[self.starts[self.parts[self.splits[: k - 1], 0]]]
        return np.append([0, 0], self.cut(k)[staying])

    def affinity_between(self, first: Array, second: Array) -> Floats:
        """f for pairs of places, whose numbers are broadcast; 0 for a place with itself."""
        first, second = np.broadcast_arrays(first, second)
        f, differ = np.zeros(first.shape), first != second
        ends = (end[differ].astype(np.int64) for end in (first, second))
        f[differ] = self.f[lowest_common_merges(self.parts, *ends)]
        return f

    def affinity(self) -> Floats:
        """f for all pairs."""
        return pair_table(len(self.f) + 1, self.affinity_between)
