"""From listed links to a data set: the one place where rows are merged, dropped and noted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.data.arrays import Array, Floats
from explorer.data.dataset import Dataset
from explorer.data.flows import Flows, id_order
from explorer.errors import ExplorerError, some

TOTAL_WORDS = frozenset(
    {"total", "totals", "grand total", "sum", "all", "summe", "gesamt", "insgesamt", "totaal"}
)
LARGEST_WEIGHT = 1e100  # sums of squares must stay finite


@dataclass
class Links:
    """Links as a reader found them. NaN is an unknown weight, and no weights at all count 1 each.

    `nodes` adds ids that may have no link. `directed` is None where the input does not say.
    `names` holds what to display for an id. `blanks` are the links whose weight was left out.
    `attributes` are those of a graph's edges, of which any might be the weight.
    """

    sources: Sequence[str]
    targets: Sequence[str]
    weights: Floats | None = None
    nodes: Iterable[str] = ()
    directed: bool | None = None
    notes: list[str] = field(default_factory=list)
    names: Mapping[str, str] = field(default_factory=dict)
    blanks: Sequence[int] = ()
    attributes: Sequence[str] = ()


def build_dataset(title: str, links: Links) -> Dataset:
    """Put ids in order, add up repeats, drop loops, zeros and totals, and say so in the notes."""
    count = len(links.sources)
    notes = [f"Links read: {count:,}.", *links.notes]
    if links.blanks:
        notes.append(f"Links without a weight, counted as 1: {len(links.blanks):,}.")
    weights = np.ones(count) if links.weights is None else np.asarray(links.weights, dtype=float)
    for bad in np.flatnonzero((weights < 0) | (weights > LARGEST_WEIGHT))[:1]:
        raise ExplorerError(
            f"{title}: the link from {links.sources[bad]!r} to {links.targets[bad]!r} has the "
            f"weight {weights[bad]}; weights run from 0 to {LARGEST_WEIGHT:g}."
        )
    source, target, found = _numbered(links)
    totals = [] if links.weights is None else _totals(found, source, target, weights)
    if totals:
        notes.append(f"Dropped as totals, not nodes: {', '.join(repr(found[t]) for t in totals)}.")
    order = [code for code in id_order(list(found)) if code not in totals]
    if not order:
        raise ExplorerError(f"{title} has no links.")
    number = np.full(len(found), -1)
    number[order] = np.arange(len(order))
    source, target = number[source], number[target]

    between_nodes = (source >= 0) & (target >= 0)
    loop = between_nodes & (source == target)
    unknown = between_nodes & ~loop & np.isnan(weights)
    kept = between_nodes & ~loop & (weights > 0)
    matrix = _add_up(source[kept], target[kept], weights[kept], len(order))
    gaps = _add_up(source[unknown], target[unknown], np.ones(unknown.sum()), len(order))
    gaps = (gaps > 0) > (matrix > 0)
    ids = tuple(found[order])
    idle = np.flatnonzero(matrix.sum(axis=0) + matrix.sum(axis=1) == 0)
    for amount, note in (
        ((loop & (weights > 0)).sum(), "Loops left out"),
        ((between_nodes & ~loop & (weights == 0)).sum(), "Links of weight zero dropped"),
        (kept.sum() - matrix.nnz, "Repeated links added up"),
        (gaps.nnz, "Pairs of unknown weight, left out of region fits"),
    ):
        if amount:
            notes.append(f"{note}: {amount:,}.")
    if len(idle):
        examples = some([ids[node] for node in idle])
        notes.append(f"Nodes kept without any link: {len(idle):,} ({examples}).")

    notes.extend(_look_alikes(ids))

    directed = links.directed
    if directed is None:
        directed = links.weights is not None or matrix.multiply(matrix.T).nnz > 0
        if not directed:
            notes.append(
                "Taken as undirected: no weights, and no pair is listed both ways "
                "(option: direction)."
            )
    if not directed:
        matrix = _without_direction(matrix, notes)
    loop &= weights > 0
    loops = _add_up(source[loop], target[loop], weights[loop], len(ids)).diagonal()
    names = tuple(links.names.get(id_, id_) for id_ in ids)
    return Dataset(title, Flows(ids, matrix, gaps, directed, loops), names, tuple(notes))


def _without_direction(matrix: sparse.csr_array, notes: list[str]) -> sparse.csr_array:
    """Pairs listed both ways are one link each if all agree, and else two that add up."""
    mutual = matrix.multiply(matrix.T > 0)
    if mutual.nnz == 0:
        return matrix
    agree = (mutual != mutual.T).nnz == 0
    how = "with equal weights, counted once" if agree else "added up"
    notes.append(f"Pairs listed both ways, {how}: {mutual.nnz // 2:,}.")
    return matrix if agree else sparse.triu(matrix + matrix.T, format="csr")


def _numbered(links: Links) -> tuple[Array, Array, Array]:
    """Both ends as positions among the ids, and the ids. An edge list comes numbered already."""
    sources: Any = links.sources
    targets: Any = links.targets
    ids = getattr(sources, "categories", None)
    if ids is not None and ids is targets.categories and not links.nodes:
        return sources.codes, targets.codes, ids.to_numpy()
    codes, found = pd.factorize(np.fromiter(chain(sources, targets, links.nodes), object))
    return codes[: len(sources)], codes[len(sources) : 2 * len(sources)], found


def _look_alikes(ids: Sequence[str]) -> list[str]:
    """Ids count to the letter, but two that differ in case or a full stop may be a slip."""
    first: dict[str, str] = {}
    for id_ in ids:
        if (twin := first.setdefault(normalize("NFKC", id_).casefold().rstrip("."), id_)) != id_:
            return [f"Ids that look alike are kept apart, such as {twin!r} and {id_!r}."]
    return []


def _totals(ids: Array, source: Array, target: Array, weights: Floats) -> list[int]:
    """Ids that are named like a total and carry as much as all other links together."""
    named = [code for code, id_ in enumerate(ids) if id_.casefold() in TOTAL_WORDS]
    theirs = np.isin(source, named) | np.isin(target, named)
    others = np.nansum(weights[~theirs & (source != target)])
    return named if np.nansum(weights[theirs]) >= 0.99 * others > 0 else []


def _add_up(source: Array, target: Array, weights: Floats, count: int) -> sparse.csr_array:
    if weights.sum() < 2**53 and (weights == np.floor(weights)).all():
        return sparse.csr_array((weights, (source, target)), shape=(count, count))
    # Sorting by weight too makes the rounding of sums independent of the order of rows.
    pair = source.astype(np.int64) * count + target
    order = np.lexsort((weights, pair))
    pair = pair[order]
    starts = np.flatnonzero(np.diff(pair, prepend=-1))
    sums = np.add.reduceat(weights[order], starts)
    return sparse.csr_array((sums, np.divmod(pair[starts], count)), shape=(count, count))
