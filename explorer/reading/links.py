"""Links as a reader found them, and the count of what it left out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.data.originals import Originals
from explorer.errors import some
from explorer.reading.column import Column
from explorer.reading.ids import number_key
from explorer.reading.options import ReadOptions
from explorer.reading.places.shapes import Layer

MOST_PERIODS = 100


@dataclass(frozen=True, eq=False)
class Links:
    """Links as they were read. A NaN weight is unknown; without `weights`, each link counts 1.

    `nodes` adds ids that may have no link. `directed` is None where the input does not say.
    `names` holds what to display for an id, and `points` any places that the rows gave.
    Unless the links come `from_a_table`, their nodes are taken as they are.
    `periods` has each link's period, if the option `period` names a column. `positions` trace
    the links of a table back to its cells. `lengths` are those of the option `length`.
    """

    sources: Column
    targets: Column
    weights: Floats | None = None
    nodes: Sequence[str] = ()
    directed: bool | None = None
    notes: Sequence[str] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    points: Layer | None = None
    from_a_table: bool = False
    originals: Originals = field(default_factory=Originals)
    periods: Column | None = None
    not_excluded: Sequence[str] = ()
    positions: Array = field(default_factory=lambda: np.zeros(0, int))
    lengths: Floats | None = None

    @classmethod
    def between(
        cls, sources: Sequence[str], targets: Sequence[str], weights: Floats | None = None
    ) -> "Links":
        return cls(Column.of(sources), Column.of(targets), weights)

    def __len__(self) -> int:
        return len(self.sources.codes)

    def noting(self, *notes: str) -> "Links":
        return replace(self, notes=(*self.notes, *notes))

    def take(self, rows: Array) -> "Links":
        return replace(
            self,
            sources=self.sources.take(rows),
            targets=self.targets.take(rows),
            weights=None if self.weights is None else self.weights[rows],
            lengths=None if self.lengths is None else self.lengths[rows],
            periods=self.periods and self.periods.take(rows),
            positions=self.positions[rows] if len(self.positions) else self.positions,
        )

    def dropping(self, rows: Array, why: str) -> "Links":
        return self.take(~rows).noting(f"Rows left out {why}: {amount(rows, self.weights)}.")

    def touching(self, ids: Collection[str]) -> Array:
        return self.sources.passes(ids.__contains__) | self.targets.passes(ids.__contains__)

    def without(self, ids: Collection[str], why: str) -> "Links":
        nodes = [id_ for id_ in self.nodes if id_ not in ids]
        return replace(self.dropping(self.touching(ids), why), nodes=nodes)

    def ids_of(self, given: Collection[str]) -> set[str]:
        """The nodes that have these ids, or else these numbers or names."""
        known = {*self.sources.texts, *self.targets.texts, *self.nodes} if given else set()
        others = {number_key(text) for text in given if text not in known}
        found = known.intersection(given)
        if others:
            found |= {id_ for id_ in known if {number_key(id_), self.names.get(id_)} & others}
        return found

    def excluding(self, options: ReadOptions) -> "Links":
        """Drop the nodes of the option `exclude`. Its other values may yet be places' names."""
        if not options.exclude:
            return self
        links = self.without(
            self.ids_of(options.exclude), f"by exclude {some(options.exclude, 12)}"
        )
        return replace(links, not_excluded=[x for x in options.exclude if not self.ids_of([x])])


def amount(rows: Array, weights: Floats | None) -> str:
    """Describe for a note how many rows are chosen, and their flow."""
    count = f"{rows.sum():,}"
    if weights is None:
        return count
    return f"{count}, with a flow of {np.nansum(weights[rows]):,.10g}"
