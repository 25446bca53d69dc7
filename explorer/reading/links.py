"""Links as a reader found them, and the count of what it left out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.data.originals import Originals
from explorer.errors import ExplorerError, some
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
    Unless the links come `from_a_table`, their nodes are taken as they are, and none as a total.
    `periods` has each link's period, if the option `period` names a column.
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
        weights = None if self.weights is None else self.weights[rows]
        sources, targets = self.sources.take(rows), self.targets.take(rows)
        periods = None if self.periods is None else self.periods.take(rows)
        return replace(self, sources=sources, targets=targets, weights=weights, periods=periods)

    def touching(self, ids: Collection[str]) -> Array:
        return self.sources.passes(ids.__contains__) | self.targets.passes(ids.__contains__)

    def excluding(self, title: str, options: ReadOptions) -> tuple["Links", Array | slice]:
        """Drop the nodes of the option `exclude`. Return the remaining links and their rows."""
        if not options.exclude:
            return self, slice(None)
        links, rows = self, np.arange(len(self))
        known = {*self.sources.present(), *self.targets.present(), *self.nodes}
        for given in options.exclude:
            ids = {given} & known or {id_ for id_ in known if number_key(id_) == number_key(given)}
            if not ids and not options.where:
                raise ExplorerError(
                    f"{title} has no node {given!r} to exclude; it has {some(sorted(known))}."
                )
            dropped = links.touching(ids)
            note = left_out(f"by exclude {given!r}", dropped, links.weights)
            nodes = [id_ for id_ in links.nodes if id_ not in ids]
            links, rows = replace(links.take(~dropped), nodes=nodes).noting(note), rows[~dropped]
        return links, rows


def amount(rows: Array, weights: Floats | None) -> str:
    """Describe for a note how many rows are chosen, and their flow."""
    count = f"{rows.sum():,}"
    if weights is None:
        return count
    return f"{count}, with a flow of {np.nansum(weights[rows]):,.10g}"


def left_out(why: str, rows: Array, weights: Floats | None) -> str:
    return f"Rows left out {why}: {amount(rows, weights)}."
