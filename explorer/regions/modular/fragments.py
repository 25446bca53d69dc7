"""Keep tiny clusters, called fragments, from becoming regions of coarse sections.

Two villages that trade mostly with each other fit best at the very top of the tree, where they
would be one of five regions of a country. Such a fragment is kept with the side that it exchanges
most with, until the regions are small enough to be comparable with it.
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

# A cluster's size is the mean of its shares of the flow and of the places. A fragment is smaller
# than both of these: a share of the whole, and a share of the mean region.
_SHARE_OF_WHOLE, _SHARE_OF_REGION = 0.01, 0.05
_MAX_REGIONS = 50  # finer sections, and those below h = 0.5, are left as they fit best
_MAX_ROUNDS = 3


def without_fragments(
    graph: Graph, tree: Levelled, flows: sparse.csr_array
) -> tuple[Merges, float]:
    """Move fragments down the tree. Return the merges and their likelihood."""
    merges = merges_of(tree.parts, tree.f, flows)
    for _ in range(_MAX_ROUNDS):
        levels = _split_off_levels(merges, flows)
        if not levels:
            break
        tree = levelled(graph, _moved_down(merges, levels, flows))
        merges = merges_of(tree.parts, tree.f, flows)
    return merges, tree.likelihood


def _split_off_levels(merges: Merges, flows: sparse.csr_array) -> dict[int, float]:
    """Map each fragment that splits off too early to the f at which it may split off."""
    count, splits = len(merges.f) + 1, merges.splits[:_MAX_REGIONS]
    splits = splits[merges.f[splits] < 1]
    if len(splits) == 0:
        return {}
    traffic = node_sums(merges.parts, (flows.sum(axis=0) + flows.sum(axis=1))[:, None])[:, 0]
    top = count + splits[0]
    shares = (traffic / traffic[top] + merges.sizes / merges.sizes[top]) / 2
    levels, within_fragments = {}, set()
    for made, merge in enumerate(splits):
        parts = merges.parts[merge].tolist()
        if count + merge in within_fragments:
            within_fragments.update(parts)
            continue
        smaller = min(parts, key=shares.__getitem__)
        last = min(int(_SHARE_OF_REGION / shares[smaller]) - 2, len(splits) - 1)
        if shares[smaller] < _SHARE_OF_WHOLE and last > made and merges.f[merge] > 0:
            levels[smaller] = float(merges.f[splits[last]])
            within_fragments.add(smaller)
    return levels


def _moved_down(merges: Merges, levels: dict[int, float], flows: sparse.csr_array) -> Nodes:
    """Regraft each fragment at its level, following the side with which it has most flow."""
    count, links = len(merges.f) + 1, linked(merges.parts)
    for fragment in levels:
        prune(links, fragment)
    targets = []
    for fragment, level in levels.items():
        exchanged = _exchanged_with(merges, fragment, flows)
        node, has_arrived = int(links[-1, 0]), False
        while node >= count and not has_arrived:
            has_arrived = merges.f[node - count] > level
            node = int(max(links[node, :2], key=exchanged.__getitem__))
        targets.append(node)
    for fragment, target in zip(levels, targets, strict=True):
        graft(links, fragment, target)
    return parts_of(links, np.random.default_rng(0))


def _exchanged_with(merges: Merges, fragment: int, flows: sparse.csr_array) -> Floats:
    """Return the flow between a fragment and the other places of each node."""
    inside: Array = np.zeros(len(merges.f) + 1)
    inside[merges.order[merges.span(fragment)]] = 1
    by_place = (flows @ inside + inside @ flows) * (1 - inside)
    return node_sums(merges.parts, by_place[:, None])[:, 0]
