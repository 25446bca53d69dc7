"""Connected samples of a network, in the three ways of the paper's section 5.1.1."""

import re
from bisect import bisect_left
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from explorer.compiling import kernel
from explorer.data.arrays import Array, Nodes
from explorer.data.dataset import Dataset, require_dataset
from explorer.data.flows import Flows, periods_with_flow
from explorer.data.lengths import lengths_along
from explorer.data.network import Network
from explorer.errors import ExplorerError, require_choice, require_whole

SAMPLERS = ("deletion", "induced-walk", "walk")
_STEPS_PER_NODE = 100  # after so many, a walk counts as stuck and restarts from a visited node


def shrink(data: Dataset, nodes: int, sampler: str = SAMPLERS[0], seed: int = 0) -> Dataset:
    """Draw a connected sample of a network.

    Parameters
    ----------
    data : Dataset
        The network, from `load`.
    nodes : int
        The exact number of nodes to keep.
    sampler : {"deletion", "induced-walk", "walk"}
        "deletion" removes nodes at random for as long as the largest component is large enough.
        "walk" keeps the links that a random walk takes, and "induced-walk" all links among its
        nodes.
    seed : int
        The seed of the random choices.

    Returns
    -------
    Dataset
        The sampled nodes, with their flows, names and places.

    Examples
    --------
    >>> import explorer as ex
    >>> ex.shrink(ex.load("les-miserables"), 20).network.node_count
    20
    """
    network, flows = require_dataset(data).network, data.flows
    require_choice("sampler", sampler, SAMPLERS)
    nodes = require_whole("The sample's size", nodes, 2, network.node_count)
    seed = require_whole("seed", seed, 0)
    rng = np.random.default_rng(seed)
    if sampler == "deletion":
        chosen = _after_deletion(network, nodes, rng)
    else:
        chosen, walked = _walk(network.indptr, network.indices, nodes, rng)
    chosen = np.sort(chosen)
    kept = pd.Index(flows.ids).get_indexer([network.ids[node] for node in chosen])
    sample = data.among(kept)
    if sampler == "walk":
        taken = sparse.csr_array(
            (walked, network.indices, network.indptr), network.adjacency.shape
        )[chosen][:, chosen]
        taken = taken + taken.T
        periods = {period: _only(taken, own) for period, own in sample.periods.items()}
        sample = replace(
            sample, flows=_only(taken, sample.flows), periods=periods_with_flow(periods)
        )
        if sample.lengths is not None:
            links = sample.linked.multiply(taken)
            sample = replace(sample, lengths=lengths_along(links, sample.lengths))
    note = f"A sample of {nodes:,} of {network.node_count:,} nodes, by {sampler}, with seed {seed}."
    recipe = data.recipe
    if recipe is not None:
        recipe = recipe._replace(samples=(*recipe.samples, (nodes, sampler, seed)))
    return replace(sample, title=f"{data.title}, {nodes:,} nodes", notes=(note,), recipe=recipe)


def _only(links: sparse.csr_array, flows: Flows) -> Flows:
    weights = sparse.csr_array(flows.weights.multiply(links))
    weights.eliminate_zeros()
    return replace(flows, weights=weights)


def parse_sample(text: str) -> tuple[int, str, int]:
    """The arguments of `shrink`, from N, N,SAMPLER or N,SAMPLER,SEED."""
    parts = re.fullmatch(r"(\d{1,9})(?:,([^,]+)(?:,(\d{1,30}))?)?", text)
    if parts is None:
        raise ExplorerError(f"shrink takes N, N,SAMPLER or N,SAMPLER,SEED, not {text!r}.")
    return int(parts[1]), parts[2] or SAMPLERS[0], int(parts[3] or 0)


def _after_deletion(network: Network, size: int, rng: np.random.Generator) -> Array:
    order = rng.permutation(network.node_count)
    shuffled = network.adjacency[order][:, order]

    def largest(left: int) -> Array:
        _, component = connected_components(shuffled[:left, :left], directed=False)
        return np.flatnonzero(component == np.bincount(component).argmax())

    left = bisect_left(range(len(order)), size, lo=size, key=lambda left: len(largest(left)))
    # One more deletion would cut off too many nodes, so the farthest few are dropped instead.
    reached, _ = breadth_first_order(shuffled[:left, :left], largest(left)[0])
    return order[reached[:size]]


@kernel
def _walk(
    indptr: Nodes, indices: Nodes, size: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The nodes visited, and a mask over `indices` of the links taken."""
    seen, walked = np.zeros(len(indptr) - 1, np.bool_), np.zeros(len(indices), np.bool_)
    node = int(rng.random() * len(seen))
    seen[node], visited, steps = True, [node], 0
    while len(visited) < size:
        steps += 1
        if steps > _STEPS_PER_NODE * size:
            node, steps = visited[int(rng.random() * len(visited))], 0
        link = indptr[node] + int(rng.random() * (indptr[node + 1] - indptr[node]))
        walked[link], node = True, indices[link]
        if not seen[node]:
            seen[node] = True
            visited.append(node)
    return np.array(visited), walked
