"""Two partitions, perhaps of different data, on the places that they share: who moved?"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.arrays import Array, Floats
from explorer.data.labels import Labels, as_section, as_series, label_texts
from explorer.data.originals import positions_in
from explorer.errors import ExplorerError
from explorer.regions.partitions.matching import renumbered, successors
from explorer.regions.partitions.overlaps import adjusted_rand_index
from explorer.regions.partitions.partition import Partition


class _Shared(NamedTuple):
    """The labels of the places that have a region in both, and their flow if that is at hand."""

    before: pd.Series
    after: pd.Series
    volume: Floats | None

    @classmethod
    def of(cls, before: Labels | Partition, after: Labels | Partition) -> "_Shared":
        first, second = _as_series(before, after)
        positions = positions_in(second.index, first.index)
        if (positions < 0).all():
            raise ExplorerError("The two partitions have no place in common.")
        is_in_second = np.append(label_texts(second) != "", False)[positions]
        ours = np.flatnonzero((label_texts(first) != "") & is_in_second)
        theirs, volume = positions[ours], None
        if isinstance(before, Partition) and isinstance(after, Partition):
            volume = before.dataset.flows.volume[ours] + after.dataset.flows.volume[theirs]
        return cls(first.iloc[ours], second.iloc[theirs], volume)

    def numbers(self) -> tuple[Array, Array]:
        return pd.factorize(self.before)[0] + 1, pd.factorize(self.after)[0] + 1


def _as_series(*both: Labels | Partition) -> list[pd.Series]:
    """An array is in the order of the other partition."""
    given = [own.section if isinstance(own, Partition) else own for own in both]
    indexed = [own for own in given if not isinstance(own, list | tuple | np.ndarray)]
    nodes = as_series((indexed or given)[0]).index
    return [as_series(own, nodes) for own in given]


def who_moved(before: Labels | Partition, after: Labels | Partition) -> pd.DataFrame:
    """List the places that are in another region in a second partition.

    Regions are first matched one to one. Those of two `Partition` objects are matched so that as
    much flow as possible stays, as in `track_regions`, and bare labels so that as many places as
    possible do. A few stray places do not match two regions. Places that have a region in only one
    of the partitions are ignored.

    Parameters
    ----------
    before, after : Partition, pandas.Series, dict or array
        The regions, a section, or labels as `partition` takes them. An array is in the order of the
        other partition.

    Returns
    -------
    pandas.DataFrame
        The columns before and after for each place that moved. Two partitions by number are both
        given in the numbering of `after`, and other labels are given as they are.

    Examples
    --------
    >>> import pandas as pd
    >>> import explorer as ex
    >>> before = pd.Series({"a": 1, "b": 1, "c": 1, "d": 2, "e": 2})
    >>> after = pd.Series({"a": 2, "b": 2, "c": 1, "d": 1, "e": 1})
    >>> ex.who_moved(before, after).index.tolist()
    ['c']
    """
    shared = _Shared.of(before, after)
    old, new = shared.numbers()
    labels, has_moved = shared.before.to_numpy(), np.zeros(len(old), bool)
    if len(old):
        has_moved = renumbered(old, successors(old, new, shared.volume), new.max() + 1) != new
        if shared.before.dtype.kind in "iu" and shared.after.dtype.kind in "iu":
            labels = shared.before.map(_new_numbers(shared, *_as_series(before, after))).to_numpy()
    both = pd.DataFrame({"before": labels, "after": shared.after.to_numpy()}, shared.after.index)
    return both[has_moved]


def renumbered_like(before: pd.Series | Partition, after: pd.Series | Partition) -> pd.Series:
    """The first section in the numbering of the second, with regions matched as in `who_moved`."""
    first, second = _as_series(before, after)
    numbers = first.map(_new_numbers(_Shared.of(before, after), first, second))
    return as_section(numbers.fillna(0).to_numpy(int), first.index, str(first.name))


def _new_numbers(shared: _Shared, first: pd.Series, second: pd.Series) -> dict[int, int]:
    """For each region of the first, the number of its successor, or one that the second lacks."""
    old, new = shared.before.unique(), shared.after.unique()
    pairs = successors(*shared.numbers(), shared.volume)
    number = {int(old[a - 1]): int(new[b - 1]) for a, b in pairs.items()}
    rest = sorted(set(first[label_texts(first) != ""].tolist()) - set(number))
    return number | {region: int(second.max()) + at for at, region in enumerate(rest, 1)}


def agreement(first: Labels | Partition, second: Labels | Partition) -> float:
    """The adjusted Rand index, over the places that have a region in both."""
    ours, theirs = _Shared.of(first, second).numbers()
    return adjusted_rand_index(ours, theirs) if len(ours) else np.nan
