"""A hierarchy as a sequence of two-way merges, which is SciPy's form of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from explorer.cached import cached
from explorer.data.arrays import Array, Floats
from explorer.data.shape import shape_of
from explorer.regions.model import Fit

_SAME_LEVEL = 1e-9  # in log f: rounding must not pass for structure


@dataclass(frozen=True, eq=False)
class Merges:
    """Merge i joins `parts[i]` at `f[i]` and makes node n + i. The larger part is listed first."""

    parts: Array
    f: Floats

    @classmethod
    def of(cls, components: Sequence[tuple[Array, Fit]], count: int) -> "Merges":
        """Join the fits of connected parts, and then the places in none of them, at f = 0."""
        clusters = []
        for number, (_, fit) in enumerate(components):
            shape, size = shape_of(fit.parent), len(fit.w_out)
            for node in range(size, len(fit.parent)):
                clusters.append((-fit.log_f[node], -shape.depth[node], number, node))
        parts: list[list[int]] = []
        f: list[float] = []
        sizes = [1] * count

        def merge(nodes: list[int], level: float, by_size: bool = True) -> int:
            def join(left: int, right: int) -> int:
                parts.append([left, right])
                f.append(level)
                sizes.append(sizes[left] + sizes[right])
                return len(sizes) - 1

            return reduce(join, sorted(nodes, key=lambda n: -sizes[n]) if by_size else nodes)

        waiting: dict[tuple[int, int], list[int]] = {}
        for number, (places, fit) in enumerate(components):
            for place, above in zip(places, fit.parent, strict=False):
                waiting.setdefault((number, above), []).append(int(place))
        tied = -np.inf
        for minus_log_f, _, number, node in sorted(clusters):
            tied = tied if minus_log_f - tied < _SAME_LEVEL else minus_log_f
            merged = merge(waiting.pop((number, node)), float(np.exp(-tied)))
            waiting.setdefault((number, components[number][1].parent[node]), []).append(merged)
        flowing = merge([waiting[number, -1][0] for number in range(len(components))], 0.0)
        idle = np.setdiff1d(np.arange(count), np.concatenate([places for places, _ in components]))
        merge([flowing, *idle], 0.0, by_size=False)
        return cls(np.array(parts), np.array(f))

    @cached
    def sizes(self) -> Array:
        """The number of places in each node."""
        sizes = [1] * (len(self.f) + 1)
        for first, second in self.parts:
            sizes.append(sizes[first] + sizes[second])
        return np.array(sizes)

    @cached
    def starts(self) -> Array:
        """Where each node's places begin, in an order that keeps every cluster together."""
        count = len(self.f) + 1
        starts = np.zeros(2 * count - 1, int)
        for merge in reversed(range(count - 1)):
            first, second = self.parts[merge]
            starts[first] = starts[count + merge]
            starts[second] = starts[first] + self.sizes[first]
        return starts

    @cached
    def order(self) -> Array:
        """The places, in that order."""
        return np.argsort(self.starts[: len(self.f) + 1])

    def in_order(self) -> "Merges":
        """The same merges from high f to low, as `cut` needs them after levels have changed."""
        count, order = len(self.f) + 1, np.argsort(-self.f, kind="stable")
        number = np.append(np.arange(count), count + np.argsort(order))
        return Merges(number[self.parts[order]], self.f[order])

    def span(self, node: int) -> slice:
        return slice(self.starts[node], self.starts[node] + self.sizes[node])

    def cut(self, k: int, skip: int = 0) -> Array:
        """Undo k − 1 merges from the top, passing over the last `skip`, and number what leaves."""
        count = len(self.f) + 1
        regions = np.ones(count, int)
        for region in range(2, k + 1):
            regions[self.span(self.parts[count - skip - region, 1])] = region
        return regions[self.starts[:count]]

    def affinity(self) -> Floats:
        """f for all pairs, and 0 on the diagonal."""
        count = len(self.f) + 1
        ordered = np.zeros((count, count))
        for (first, second), f in zip(self.parts, self.f, strict=True):
            ordered[self.span(first), self.span(second)] = f
            ordered[self.span(second), self.span(first)] = f
        return ordered[np.ix_(self.starts[:count], self.starts[:count])]
