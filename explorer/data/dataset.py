"""What `load` returns."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.cached import cached, cached_once
from explorer.data.arrays import Array, Floats, pair_table
from explorer.data.flows import Flows, periods_with_flow
from explorer.data.geography.places import Places, kilometres, on_the_globe
from explorer.data.lengths import both_ways, links_of, shortest_of_each
from explorer.data.network import Network
from explorer.data.originals import Originals, node_index
from explorer.display import table_html
from explorer.errors import ExplorerError, some

_MAX_PLACING_ROUNDS = 4
# Saved runs hold this note, and `has_direction` looks for it, so its words must stay.
TAKEN_AS_UNDIRECTED = "Taken as undirected: no pair is listed both ways (option: direction)."


class Recipe(NamedTuple):
    """How to load the data again: the arguments of `load`, and then those of each `shrink`."""

    data: str
    options: tuple[tuple[str, str], ...] = ()
    samples: tuple[tuple[int, str, int], ...] = ()

    @classmethod
    def of(cls, data: Any, options: Any, samples: Any) -> "Recipe":
        """From the lists of a saved file. Options are named in code, so their names are checked."""
        if not all(name.isidentifier() for name, _ in options):
            raise ValueError("it names an unknown option.")
        pairs = tuple((name, str(value)) for name, value in options)
        return cls(
            str(data), pairs, tuple((int(n), str(how), int(seed)) for n, how, seed in samples)
        )


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A network or flows between places, as `load` returns it.

    Nodes are numbered from 0, in the order of `nodes`.

    Attributes
    ----------
    title : str
        What tables and pictures call the data.
    flows : Flows
        The text `ids`, the sparse matrix of `weights` with origins as rows, and whether the links
        are `directed`.
    names : tuple of str
        Each node's name for display.
    notes : tuple of str
        What reading assumed, merged and left out.
    places : Places or None
        Each node's outline or point.
    credit : str
        The source of a data set of the catalogue.
    own_distances : numpy.ndarray or None
        The distances that you gave to `load`, for all pairs.
    recipe : Recipe or None
        How to load the data again, if it came from files or the catalogue.
    periods : mapping
        With the option `period`, the flows of each period in order. `flows` is then their sum.
    lengths : scipy.sparse.csr_array or None
        With the option `length`, that of each link as it is listed. An entry of 0 is a link too.
    demand : scipy.sparse.csr_array or None
        With `demand`, the trips that trees serve, with origins as rows.

    Examples
    --------
    >>> import explorer as ex
    >>> ex.load("florentine")
    Dataset('florentine', 15 nodes, 20 links)
    """

    title: str
    flows: Flows
    names: tuple[str, ...]
    notes: tuple[str, ...] = ()
    places: Places | None = None
    credit: str = ""
    own_distances: Floats | None = None
    recipe: Recipe | None = None
    periods: Mapping[str, Flows] = field(default_factory=dict)
    lengths: sparse.csr_array | None = None
    demand: sparse.csr_array | None = None

    @cached
    def nodes(self) -> pd.Index:
        """The nodes as you gave them in Python, or else their text ids. Results use this index."""
        return node_index(self.flows.nodes)

    def with_originals(self, originals: Originals) -> "Dataset":
        """Replace the node objects and attributes that results carry.

        Parameters
        ----------
        originals : Originals
            The objects and attributes, by text id.

        Returns
        -------
        Dataset
            A copy with the same ids and flows.

        Examples
        --------
        >>> import explorer as ex
        >>> from explorer.data.originals import Originals
        >>> data = ex.load("florentine")
        >>> data.with_originals(Originals({"Acciaiuoli": 1})).nodes[0]
        1
        """
        return replace(self, flows=replace(self.flows, originals=originals))

    def with_places(self, places: Places, notes: Iterable[str]) -> "Dataset":
        """Attach places that are already matched to the nodes. `load` does the matching.

        Parameters
        ----------
        places : Places
            One place for each node. Their names become the names for display.
        notes : iterable of str
            Lines to add to the receipt.

        Returns
        -------
        Dataset
            A copy whose receipt also lists what did not match on either side.

        Examples
        --------
        >>> import explorer as ex
        >>> states = ex.load("us-state-flights")
        >>> ex.load("us-state-flights", places="none").with_places(states.places, []).has_distances
        True
        """
        joined = replace(self, places=places)
        notes = [*self.notes, *notes]
        if missing := joined.unplaced:
            notes.append(f"Nodes without a place, fitted but not drawn: {some(missing, 12)}.")
        if unused := [place.name for place in places.backdrop]:
            notes.append(f"Places that are not in the data: {some(unused, 12)}.")
        names = (
            own if place.name == id_ else place.name
            for id_, own, place in zip(self.flows.ids, self.names, places.nodes, strict=True)
        )
        return replace(joined, names=tuple(names), notes=tuple(notes))

    @property
    def unplaced(self) -> list[str]:
        """The ids that the places do not cover."""
        if self.places is None:
            return []
        return [self.flows.ids[node] for node in np.flatnonzero(~self.places.is_placed)]

    @cached
    def checksum(self) -> str:
        """SHA-256 of the ids, flows, lengths and demand, whatever their format or row order."""
        if self.lengths is None and self.demand is None:
            return self.flows.checksum()
        digest = hashlib.sha256(self.flows.checksum().encode())
        lengths = None if self.lengths is None else both_ways(self.lengths)
        demand = None if self.demand is None else (self.demand + self.demand.T).sorted_indices()
        for name, matrix in ((b"lengths", lengths), (b"demand", demand)):
            for part in () if matrix is None else (matrix.indptr, matrix.indices, matrix.data):
                digest.update(name + part.astype("<f8").tobytes())
        return digest.hexdigest()

    @property
    def linked(self) -> sparse.csr_array:
        """The links that trees may use, as listed. One with a length needs no flow."""
        return self.flows.weights.astype(bool) if self.lengths is None else links_of(self.lengths)

    def with_travel(self, length: str | None = None, demand: str | None = None) -> "Dataset":
        """Take lengths or a demand from what the data holds already.

        Parameters
        ----------
        length : {"distance"}, optional
            Give each link the distance between its ends: yours, or else great-circle kilometres.
        demand : {"flows"}, optional
            Let each pair of nodes count by its flow.

        Returns
        -------
        Dataset
            The data as `load` gives it with these keywords.

        Examples
        --------
        >>> import explorer as ex
        >>> ex.load("us-airports").with_travel("distance", "flows").network.is_weighted
        True
        """
        for name, value, word in (("length", length, "distance"), ("demand", demand, "flows")):
            if value is not None and not (isinstance(value, str) and value == word):
                raise ExplorerError(
                    f"{name} can only be {word!r} here. Give any other to load, as in "
                    "load('roads.csv', length='km', demand='trips.csv')."
                )
        data, given = self, {"length": length, "demand": demand}
        if length:
            how = "great-circle kilometres" if self.own_distances is None else "the given distances"
            if self.own_distances is None and self.places and self.places.plane:
                how = "straight lines"
            notes = (*data.notes, f"The links' lengths are {how} between their ends.")
            data = replace(data, lengths=self._link_distances(), notes=notes)
        if demand:
            notes = (*data.notes, "The demand is the data's own flows.")
            data = replace(data, demand=self.flows.weights, notes=notes)
        if self.recipe and data is not self:
            options = [one for one in self.recipe.options if not given.get(one[0])]
            options += [(name, value) for name, value in given.items() if value]
            data = replace(data, recipe=self.recipe._replace(options=tuple(options)))
        return data

    def _link_distances(self) -> sparse.csr_array:
        if not self.has_distances:
            raise ExplorerError(
                f"Lengths by distance need places or distances, and {self.title} has neither."
            )
        source, target = self.linked.nonzero()
        if self.own_distances is None and self.places:
            lacking = np.intersect1d([source, target], np.flatnonzero(~self.places.is_placed))
            if len(lacking):
                ids = some([self.flows.ids[node] for node in lacking])
                raise ExplorerError(
                    f"The links of {ids} have no length, since they lack a place. Leave such nodes "
                    "out with the option only_placed."
                )
        values = self.distances_between(source, target)
        return shortest_of_each(source, target, values, len(self.names))

    def among(self, nodes: Array) -> "Dataset":
        """Keep some of the nodes, and the links among them.

        Parameters
        ----------
        nodes : array of int
            The numbers of the nodes to keep, in rising order.

        Returns
        -------
        Dataset
            The smaller data set.

        Examples
        --------
        >>> import explorer as ex
        >>> data = ex.load("florentine")
        >>> data.among([0, 1]).names
        ('Acciaiuoli', 'Albizzi')
        """
        places, distances = self.places, self.own_distances
        periods = {period: own.among(nodes) for period, own in self.periods.items()}
        return replace(
            self,
            flows=self.flows.among(nodes),
            names=tuple(self.names[node] for node in nodes),
            places=places and places.among(nodes),
            periods=periods_with_flow(periods),
            own_distances=None if distances is None else distances[np.ix_(nodes, nodes)],
            lengths=None if self.lengths is None else self.lengths[nodes][:, nodes],
            demand=None if self.demand is None else self.demand[nodes][:, nodes],
        )

    def without(self, ids: Sequence[str]) -> "Dataset":
        """Leave some nodes out.

        Parameters
        ----------
        ids : sequence of str
            The text ids of the nodes.

        Returns
        -------
        Dataset
            The rest. Its receipt says how much flow was left out.

        Examples
        --------
        >>> import explorer as ex
        >>> data = ex.load("florentine")
        >>> data.without(["Medici"])
        Dataset('florentine', 14 nodes, 14 links)
        """
        if absent := [id_ for id_ in ids if id_ not in self.flows.ids]:
            raise ExplorerError(f"{self.title} has no node {absent[0]!r} to exclude.")
        rest = self.among(np.flatnonzero(~np.isin(self.flows.ids, ids)))
        lost = self.flows.weights.sum() - rest.flows.weights.sum()
        note = f"Nodes left out: {some(ids, 12)}, with a flow of {lost:,.10g}."
        return replace(rest, notes=(*self.notes, note))

    def receipt(self) -> list[str]:
        """Say what was read, assumed, merged and left out, and what trees ignore.

        Returns
        -------
        list of str
            One sentence for each fact.

        Examples
        --------
        >>> import explorer as ex
        >>> data = ex.load("florentine")
        >>> data.receipt()[0]
        'Links read: 20.'
        """
        try:
            return [*self.notes, *self.network.notes]
        except ExplorerError as error:
            return [*self.notes, str(error)]

    @cached_once
    def network(self) -> Network:
        """The largest connected component, without direction."""
        return Network.from_flows(self.flows, self.names, self.places, self.lengths, self.demand)

    @cached
    def constrained_networks(self) -> dict[Any, Network]:
        """The networks that the last few runs with constraints searched, kept for the next."""
        return {}

    @property
    def has_direction(self) -> bool:
        """Whether links can be followed as listed: nothing said that they are undirected."""
        return self.flows.directed or TAKEN_AS_UNDIRECTED in self.notes

    @property
    def has_distances(self) -> bool:
        """Whether it has places or distances, which a spatial fit needs."""
        return self.places is not None or self.own_distances is not None

    def place_distances(self) -> Floats:
        """Tabulate `distances_between` for all pairs of places.

        Returns
        -------
        numpy.ndarray
            A square table, in the order of `nodes`.

        Examples
        --------
        >>> import explorer as ex
        >>> distances = ex.load("us-state-flights").place_distances()
        >>> bool((distances == distances.T).all())
        True
        """
        self.require_distances()
        return pair_table(len(self.names), self.distances_between)

    def distances_between(self, first: Array, second: Array) -> Floats:
        """Measure the distances between pairs of places.

        Parameters
        ----------
        first, second : array of int
            Node numbers, which are broadcast against each other.

        Returns
        -------
        numpy.ndarray
            The distances that you gave to `load`, or else great-circle kilometres. With
            `crs="plane"` they are straight lines, in the places' own unit.

        Examples
        --------
        >>> import numpy as np
        >>> import explorer as ex
        >>> ex.load("us-state-flights").distances_between(np.array([0]), np.array([1, 2])).shape
        (2,)
        """
        if self.own_distances is not None:
            return self.own_distances[first, second]
        assert self.places
        return kilometres(self._centres, first, second) * self.places.units_a_kilometre

    @cached
    def _centres(self) -> Floats:
        """Each node's centre. Without a place, it is the flow-weighted mean of its partners'."""
        assert self.places
        centres, is_placed = self.places.centres.copy(), self.places.is_placed.copy()
        exchange = self.flows.weights + self.flows.weights.T
        for _ in range(_MAX_PLACING_ROUNDS):
            waiting = np.flatnonzero(~is_placed)
            pull = (exchange[waiting] @ centres.T).T
            found = np.linalg.norm(pull, axis=0) > 0
            centres[:, waiting[found]] = on_the_globe(pull[:, found])
            is_placed[waiting[found]] = True
        centres[:, ~is_placed] = on_the_globe(centres.sum(axis=1, keepdims=True))
        return centres

    def require_distances(self) -> None:
        """Check that a spatial fit is possible.

        Raises
        ------
        ExplorerError
            If the data has neither places nor distances.

        Examples
        --------
        >>> import explorer as ex
        >>> ex.load("us-state-flights").require_distances()
        """
        if not self.has_distances:
            raise ExplorerError(
                f"A spatial fit needs places or distances, and {self.title} has neither."
            )

    def info(self) -> dict[str, Any]:
        """Collect the counts, ids and notes that the `info` command prints.

        Returns
        -------
        dict
            Plain values that JSON can hold.

        Examples
        --------
        >>> import explorer as ex
        >>> data = ex.load("florentine")
        >>> data.info()["links"]
        20
        """
        return {
            "nodes": len(self.flows.ids),
            "links": self.flows.weights.nnz,
            "total_weight": float(self.flows.weights.sum()),
            "directed": self.flows.directed,
            "labels": list(self.flows.ids),
            "notes": self.receipt(),
            **({"unmatched": self._unmatched()} if self.places else {}),
        }

    def _unmatched(self) -> dict[str, list[str]]:
        assert self.places
        return {"nodes": self.unplaced, "places": [place.name for place in self.places.backdrop]}

    def _repr_html_(self) -> str:
        title = f"{self.title}: {len(self.names):,} nodes, {self.flows.weights.nnz:,} links"
        return table_html(pd.DataFrame({"receipt": self.receipt()}), title)

    def __repr__(self) -> str:
        nodes, links = len(self.flows.ids), self.flows.weights.nnz
        return f"Dataset({self.title!r}, {nodes:,} nodes, {links:,} links)"


def require_dataset(data: object) -> Dataset:
    """Refuse a path or a graph, and say that it must be loaded first."""
    if not isinstance(data, Dataset):
        raise TypeError(f"Expected a Dataset, not {type(data).__name__}: call explorer.load first.")
    return data
