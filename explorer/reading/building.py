"""Build a data set from links: merge repeated ones, and decide whether they are directed."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array, Floats
from explorer.data.dataset import TAKEN_AS_UNDIRECTED, Dataset
from explorer.data.flows import Flows, id_order, once_each, periods_with_flow
from explorer.data.lengths import both_ways, links_of, shortest_of_each
from explorer.data.look_alikes import look_alikes
from explorer.data.network import MAX_NODES
from explorer.errors import ExplorerError, some
from explorer.reading.column import Column, on_common_texts
from explorer.reading.links import Links, amount
from explorer.reading.options import ReadOptions
from explorer.reading.periods import in_periods

LARGEST_WEIGHT = 1e100  # sums of squares must stay finite


def build_dataset(title: str, links: Links, options: ReadOptions | None = None) -> Dataset:
    """Put ids in order, add up repeats, drop loops and zeros, and say so in the notes."""
    options = options or ReadOptions()
    links, labels = in_periods(title, links, options)
    notes = [f"Links read: {len(links):,}.", *links.notes]
    weights = np.ones(len(links)) if links.weights is None else links.weights.astype(float)
    require_usable(title, links, weights)
    ids, source, target = _numbered(title, links)
    is_loop, is_unknown, is_zero = source == target, np.isnan(weights), weights == 0
    kept = ~(is_loop | is_unknown | is_zero)
    matrix = add_up(source[kept], target[kept], weights[kept], len(ids))
    unknown, understated = _gaps(source[is_unknown], target[is_unknown], matrix)
    unknown_loops = understated.diagonal().sum()
    is_zero &= ~is_loop
    has_lengths = links.lengths is not None
    is_loop &= weights > 0
    loops = add_up(source[is_loop], target[is_loop], weights[is_loop], len(ids)).diagonal()

    if is_loop.any():
        given = None if links.weights is None else weights
        is_of_flows = given is not None or kept.sum() > matrix.nnz  # as are records of trips
        of_flows = " Self-containment counts them, as do fits with loops." if is_of_flows else ""
        notes.append(f"Loops left out: {amount(is_loop, given)}.{of_flows}")
    for count, note in (
        (is_zero.sum(), f"Links of weight zero dropped{' for regions' * has_lengths}"),
        (kept.sum() - matrix.nnz, "Repeated links added up"),
        (unknown.nnz, "Pairs of unknown weight, left out of region fits"),
        (understated.nnz - unknown_loops, "Pairs with an unknown weight in some of their rows"),
        (unknown_loops, "Loops of unknown weight"),
    ):
        if count:
            notes.append(f"{note}: {count:,}.")
    lengths, linked = None, matrix
    if links.lengths is not None:
        lengths = shortest_of_each(source, target, links.lengths, len(ids))
        linked = links_of(lengths)
        if parallel := (source != target).sum() - both_ways(lengths).nnz // 2:
            notes.append(f"Parallel or reverse links, of which the shortest counts: {parallel:,}.")
    idle = np.flatnonzero(linked.sum(axis=0) + linked.sum(axis=1) == 0)
    if len(idle):
        examples = some([ids[node] for node in idle])
        notes.append(f"Nodes kept without any link: {len(idle):,} ({examples}).")
    notes.extend(look_alikes("Ids", ids))

    directed = links.directed if options.direction is None else options.direction == "directed"
    if directed is None:
        directed = _has_mutual_pair(matrix)
        if not directed:
            notes.append(TAKEN_AS_UNDIRECTED)
    if not directed:
        matrix = _without_direction(matrix, notes)
    names = tuple(links.names.get(id_, id_) for id_ in ids)
    flows = Flows(ids, matrix, unknown, directed, loops, understated, links.originals)
    periods = periods_with_flow(_by_period(title, links, flows, labels))
    if periods and not directed:
        # Equal weights both ways are one link within a period, but two links in two periods.
        total = sum((own.weights for own in periods.values()), sparse.csr_array(matrix.shape))
        if not np.isclose(total.sum(), matrix.sum(), rtol=1e-9, atol=0):
            flows = replace(flows, weights=sparse.triu(total + total.T, format="csr"))
    if periods:
        notes.append(
            "Periods kept apart for regions over time, in this order (option: period_order): "
            f"{some(list(periods), 12)}."
        )
    if empty := [label for label in labels if label not in periods]:
        notes.append(f"Periods left out, with no flow between places: {some(empty, 12)}.")
    return Dataset(title, flows, names, tuple(notes), periods=periods, lengths=lengths)


def _gaps(
    source: Array, target: Array, known: sparse.csr_array
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Sort the links of unknown weight into the `unknown` and the `understated` of `Flows`."""
    listed = sparse.csr_array((np.ones(len(source), bool), (source, target)), shape=known.shape)
    if listed.nnz == 0:
        return listed, listed
    unknown = listed > (known > 0) + sparse.eye_array(known.shape[0], dtype=bool, format="csr")
    return unknown, listed > unknown


def _by_period(title: str, links: Links, whole: Flows, labels: list[str]) -> dict[str, Flows]:
    """Each period's flows, among all the nodes of the whole."""
    if links.periods is None:
        return {}
    periods = {}
    as_the_whole = ReadOptions(direction="directed" if whole.directed else "undirected")
    for label in labels:
        own = links.take(links.periods.passes(label.__eq__))
        own = replace(own, nodes=whole.ids, periods=None, lengths=None)
        periods[label] = build_dataset(title, own, as_the_whole).flows
    return periods


def require_usable(title: str, links: Links, weights: Floats) -> None:
    unusable = (weights < 0) | (weights > LARGEST_WEIGHT)
    if unusable.any():
        row = int(unusable.argmax())
        advice = " If it means unknown, set the option missing." if weights[row] < 0 else ""
        raise ExplorerError(
            f"{title}: the link from {links.sources.text_at(row)!r} to "
            f"{links.targets.text_at(row)!r} has the weight {weights[row]}; weights run from 0 to "
            f"{LARGEST_WEIGHT:g}.{advice}"
        )


def _numbered(title: str, links: Links) -> tuple[tuple[str, ...], Array, Array]:
    """The ids in order, and the ends of the links as numbers."""
    sources, targets, nodes = on_common_texts(links.sources, links.targets, Column.of(links.nodes))
    found, source, target = sources.texts, sources.codes, targets.codes
    is_node = np.zeros(len(found), bool)
    is_node[source] = is_node[target] = is_node[nodes.codes] = True
    if is_node.sum() > MAX_NODES:
        raise ExplorerError(
            f"{title} has {is_node.sum():,} nodes, past the limit of {MAX_NODES:,}."
        )
    present = np.flatnonzero(is_node)
    if len(present) == 0:
        raise ExplorerError(f"{title} has no links.")
    order = present[id_order(list(found[present]))]
    number = np.zeros(len(found), np.int32)
    number[order] = np.arange(len(order))
    return tuple(found[order]), number[source], number[target]


def _has_mutual_pair(matrix: sparse.csr_array) -> bool:
    """Tell whether any pair has flow both ways. Try the first rows first, which is cheaper."""
    for count in (64, matrix.shape[0]):
        if matrix[:count].multiply(matrix[:, :count].T.astype(bool)).nnz:
            return True
    return False


def _without_direction(matrix: sparse.csr_array, notes: list[str]) -> sparse.csr_array:
    """Merge pairs listed both ways: keep one weight if all pairs agree, and else add both."""
    mutual = matrix.multiply(matrix.T > 0)
    if mutual.nnz == 0:
        return matrix
    agree = (mutual != mutual.T).nnz == 0
    how = "with equal weights, counted once" if agree else "added up"
    notes.append(f"Pairs listed both ways, {how}: {mutual.nnz // 2:,}.")
    return once_each(matrix) if agree else sparse.triu(matrix + matrix.T, format="csr")


def add_up(source: Array, target: Array, weights: Floats, count: int) -> sparse.csr_array:
    if weights.sum() < 2**53 and (weights == np.floor(weights)).all():
        return sparse.csr_array((weights, (source, target)), shape=(count, count))
    # Sorting by weight too makes the rounding of sums independent of the order of rows.
    pair = source.astype(np.int64) * count + target
    order = np.lexsort((weights, pair))
    pair = pair[order]
    starts = np.flatnonzero(np.diff(pair, prepend=-1))
    sums = np.add.reduceat(weights[order], starts)
    return sparse.csr_array((sums, np.divmod(pair[starts], count)), shape=(count, count))
