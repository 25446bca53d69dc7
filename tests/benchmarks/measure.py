"""The unit of time, and the table that the benchmarks print."""

import time

import networkx as nx
from scipy.sparse.csgraph import shortest_path

import explorer as ex


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def measure_unit():
    """Seconds for SciPy's shortest_path over all pairs of one Wikipedia spanning tree."""
    tree = nx.to_scipy_sparse_array(ex.baseline(ex.load("wikipedia")).to_networkx())
    return min(
        timed(lambda: shortest_path(tree, directed=False, unweighted=True))[0] for _ in range(2)
    )


def report(what, measured, target=""):
    print(f"| {what} | {measured} | {target} |", flush=True)
