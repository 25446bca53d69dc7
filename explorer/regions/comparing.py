"""Comparing partitions of places."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from explorer.data.arrays import Array, Floats
from explorer.data.dataset import Dataset
from explorer.data.originals import positions_in
from explorer.errors import ExplorerError
from explorer.regions.baselines import fixed_strengths
from explorer.regions.louvain import louvain
from explorer.regions.mask import Mask
from explorer.regions.merges import SET_ASIDE


def overlaps(first: Array, second: Array, weights: Floats | None = None) -> sparse.csr_array:
    """How many places, or how much weight, each region shares with each of another partition."""
    return sparse.csr_array((np.ones(len(first)) if weights is None else weights, (first, second)))


def jaccards(first: Array, second: Array) -> sparse.csr_array:
    """For each pair of regions, the places in both over the places in either."""
    table = overlaps(first, second).tocoo()
    table.data /= np.bincount(first)[table.row] + np.bincount(second)[table.col] - table.data
    return table.tocsr()


def mean_best_overlap(regions: Array, others: Iterable[Array]) -> Floats:
    """For each region number, its Jaccard overlap with its best match, averaged over `others`."""
    best = [jaccards(regions, other).max(axis=1).toarray() for other in others]
    return np.asarray(np.mean(best, axis=0))


def in_minority(first: Array, second: Array, weights: Floats) -> Array:
    """Mark the places whose two regions are neither one's main counterpart."""
    in_both = (first != SET_ASIDE) & (second != SET_ASIDE)
    table = overlaps(first, second, np.maximum(weights, np.finfo(float).tiny) * in_both)
    is_main = (table.argmax(axis=1)[first] == second) | (table.argmax(axis=0)[second] == first)
    return np.asarray(in_both & ~is_main)


def best_matches(first: Array, second: Array) -> dict[int, int]:
    """Pair regions one to one, so that they share the most. Some may go without a match."""
    table = overlaps(first, second)[1:, 1:]
    # Each region may also go unmatched, to a spare column that is worth less than any overlap.
    rows, columns = table.shape
    least = table.data.min() if table.nnz else 1
    choices = sparse.hstack([table, sparse.eye_array(rows) * (least / (rows + 1))], format="csr")
    matches = zip(*min_weight_full_bipartite_matching(choices, maximize=True), strict=True)
    return {int(a) + 1: int(b) + 1 for a, b in matches if b < columns}


def adjusted_rand_index(first: Array, second: Array) -> float:
    """1 for equal partitions, and about 0 for unrelated ones (Hubert and Arabie, 1985)."""
    table = overlaps(first, second)
    both, rows, columns = (
        (n * (n - 1)).sum() for n in (table.data, table.sum(axis=1), table.sum(axis=0))
    )
    chance = rows * columns / max(len(first) * (len(first) - 1), 1)
    most = (rows + columns) / 2 - chance
    return float((both - chance) / most) if most else 1.0


def agreement(first: pd.Series, second: pd.Series) -> float:
    """The adjusted Rand index of two sections, over the places that they share."""
    ours, theirs = _on_shared_places(first, second)
    return adjusted_rand_index(ours.to_numpy(), theirs.to_numpy())


def _on_shared_places(first: pd.Series, second: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Both sections for the places that they share, in the order of the first."""
    positions = positions_in(second.index, first.index)
    return first[positions >= 0], second.iloc[positions[positions >= 0]]


def renumbered_like(section: pd.Series, other: pd.Series) -> pd.Series:
    """Give regions the other section's numbers, so that the most places keep theirs."""
    ours, theirs = _on_shared_places(section, other)
    if ours.empty:
        raise ExplorerError("The two fits have no place in common.")
    number = {0: 0} | best_matches(ours.to_numpy(), theirs.to_numpy())
    unmatched = sorted(set(section) - set(number))
    spare = sorted(set(range(1, other.max() + len(unmatched) + 1)) - set(number.values()))
    return section.map(number | dict(zip(unmatched, spare, strict=False)))


def who_moved(before: pd.Series, after: pd.Series) -> pd.DataFrame:
    """List the places that are in another region in a second section.

    Regions are first matched so that as many places as possible stay. Places that are in only one
    of the sections are ignored.

    Parameters
    ----------
    before, after : pandas.Series
        Each place's region, as `Hierarchy.section` gives it, or its label as text.

    Returns
    -------
    pandas.DataFrame
        The columns before and after for each place that moved. Two sections are both given in the
        numbering of `after`, and labels are given as they are.

    Examples
    --------
    >>> import pandas as pd
    >>> import explorer as ex
    >>> before = pd.Series({"a": 1, "b": 1, "c": 1, "d": 2, "e": 2})
    >>> after = pd.Series({"a": 2, "b": 2, "c": 1, "d": 1, "e": 1})
    >>> ex.who_moved(before, after).index.tolist()
    ['c']
    """
    is_numbered = before.dtype.kind in "iu" and after.dtype.kind in "iu"
    if not is_numbered:
        before, after = _on_shared_places(before.dropna(), after.dropna())
        moved = who_moved(_numbered(before), _numbered(after)).index
        return pd.DataFrame(
            {"before": before.to_numpy()[moved], "after": after.to_numpy()[moved]},
            after.index[moved],
        )
    old, new = _on_shared_places(renumbered_like(before, after), after)
    both = pd.DataFrame({"before": old.to_numpy(), "after": new.to_numpy()}, new.index)
    return both[both["before"] != both["after"]]


def _numbered(labels: pd.Series) -> pd.Series:
    """A number from 1 for each label, indexed by position."""
    return pd.Series(pd.factorize(labels)[0] + 1)


def modularity_section(dataset: Dataset, seed: int = 0) -> pd.Series:
    """Find the partition of highest modularity in several runs of the Louvain method.

    Parameters
    ----------
    dataset : Dataset
        The flows, from `load`.
    seed : int
        The seed of the random choices.

    Returns
    -------
    pandas.Series
        Each place's region, numbered from large to small. Places without flow get 0.

    Examples
    --------
    >>> import explorer as ex
    >>> ex.modularity_section(ex.load("karate")).nunique()
    4
    """
    flows, everything = dataset.flows, Mask.of_all(len(dataset.names))
    graph = fixed_strengths(dataset, everything).graph(everything, flows.both_ways().sum())
    labels = louvain(graph, np.random.default_rng(seed))
    by_size = np.argsort(-np.bincount(labels, flows.traffic > 0), kind="stable")
    regions = np.where(flows.traffic > 0, 1 + np.argsort(by_size)[labels], SET_ASIDE)
    return pd.Series(regions, dataset.nodes, name="modularity")


def are_same_places(one: pd.Index, other: pd.Index) -> bool:
    """Whether most of the smaller set is in the other. Codes of two countries can share a few."""
    return 2 * len(one.intersection(other)) > min(len(one), len(other))
