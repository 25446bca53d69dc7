"""Keeping tiny clusters, called scraps, from counting as regions in coarse sections.

Two villages that trade mostly with each other fit best at the very top of the tree, where they
would be one of five regions of a country. Such a scrap stays with the side that it exchanges most
with, until the regions are small enough for it to stand beside them.
"""

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array, Floats, Nodes
from explorer.regions.ancestors import node_sums
from explorer.regions.merges import Merges
from explorer.regions.modular.graph import Graph
from explorer.regions.modular.levels import Levelled, levelled
from explorer.regions.modular.linked import graft, linked, parts_of, prune
from explorer.regions.ordering import merges_of

# A cluster's size is the mean of its shares of the flow and of the places. A scrap is smaller than
# both of these: a share of the whole, and a share of the mean region.
_OF_THE_WHOLE, _OF_A_REGION = 0.01, 0.05
_MOST_REGIONS = 50  # finer sections, and those below h = 0.5, are left as they fit best
_MOST_ROUNDS = 3


def without_scraps(graph: Graph, tree: Levelled, flows: sparse.csr_array) -> tuple[Merges, float]:
    """The tree's merges, with scraps moved down, and their likelihood."""
    merges = merges_of(tree.parts, tree.f, flows)
    for _ in range(_MOST_ROUNDS):
        due = _split_off_levels(merges, flows)
        if not due:
            break
        tree = levelled(graph, _moved_down(merges, due, flows))
        merges = merges_of(tree.parts, tree.f, flows)
    return merges, tree.likelihood


def _split_off_levels(merges: Merges, flows: sparse.csr_array) -> dict[int, float]:
    """For each scrap that splits off too early, the f from which it is large enough to."""
    count, splits = len(merges.f) + 1, merges.splits[:_MOST_REGIONS]
    splits = splits[merges.f[splits] < 1]
    if len(splits) == 0:
        return {}
    traffic = node_sums(merges.parts, (flows.sum(axis=0) + flows.sum(axis=1))[:, None])[:, 0]
    top = count + splits[0]
    shares = (traffic / traffic[top] + merges.sizes / merges.sizes[top]) / 2
    due, within_scraps = {}, set()
    for made, merge in enumerate(splits):
        parts = merges.parts[merge].tolist()
        if count + merge in within_scraps:
            within_scraps.update(parts)
            continue
        smaller = min(parts, key=shares.__getitem__)
        last = min(int(_OF_A_REGION / shares[smaller]) - 2, len(splits) - 1)
        if shares[smaller] < _OF_THE_WHOLE and last > made and merges.f[merge] > 0:
            due[smaller] = float(merges.f[splits[last]])
            within_scraps.add(smaller)
    return due


def _moved_down(merges: Merges, due: dict[int, float], flows: sparse.csr_array) -> Nodes:
    count, links = len(merges.f) + 1, linked(merges.parts)
    for scrap in due:
        prune(links, scrap)
    targets = []
    for scrap, level in due.items():
        exchanged = _exchanged_with(merges, scrap, flows)
        node, is_due = int(links[-1, 0]), False
        while node >= count and not is_due:
            is_due = merges.f[node - count] > level
            node = int(max(links[node, :2], key=exchanged.__getitem__))
        targets.append(node)
    for scrap, target in zip(due, targets, strict=True):
        graft(links, scrap, target)
    return parts_of(links, np.random.default_rng(0))


def _exchanged_with(merges: Merges, scrap: int, flows: sparse.csr_array) -> Floats:
    """The flow between a scrap and the rest of each node."""
    inside: Array = np.zeros(len(merges.f) + 1)
    inside[merges.order[merges.span(scrap)]] = 1
    by_place = (flows @ inside + inside @ flows) * (1 - inside)
    return node_sums(merges.parts, by_place[:, None])[:, 0]
