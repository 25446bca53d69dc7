"""The kernels that a run needs after its first generation, for `compiling_ahead`."""

import numpy as np

from explorer.data.network import Network
from explorer.trees.local_search.exchange import anneal
from explorer.trees.tree import Tree


def rehearse() -> None:
    ids, indptr, indices = ("a", "b"), np.array([0, 1, 2], np.int32), np.array([1, 0], np.int32)
    tree = Tree.unchecked(Network(ids, ids, indptr, indices), np.array([-1, 0], np.int32))
    anneal(tree, np.ones(1), np.random.default_rng(0)).scores()
