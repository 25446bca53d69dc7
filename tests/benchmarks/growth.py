"""Each job at its usual size and at ten times that, in a process of its own."""

import ctypes
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse.csgraph import breadth_first_order

import explorer as ex
from explorer.plots.trees.layout import tree_layout
from tests.benchmarks.measure import megabytes, report, timed
from tests.planted import plant, plant_trips


def scale_free(nodes):
    return ex.load(nx.to_scipy_sparse_array(nx.barabasi_albert_graph(nodes, 5, seed=0)))


def reading(rows, folder, places=None):
    rng = np.random.default_rng(0)
    ends = rng.integers(places or rows // 25, size=(2, rows))
    table = {"origin": ends[0], "dest": ends[1], "count": rng.integers(1, 500, rows)}
    pd.DataFrame(table).to_csv(folder / "flows.csv", index=False)
    return lambda: ex.load(folder / "flows.csv")


def evolving(**settings):
    def prepare(nodes, _):
        data = scale_free(nodes)
        return lambda: ex.evolve(data, patience=0, **settings)

    return prepare


def generations(count, _):
    return lambda: ex.evolve(scale_free(500), method="paper", generations=count, patience=0)


def searching(nodes, _):
    """A yardstick: linear work that jumps about in memory."""
    graph = scale_free(nodes).network.graph
    return lambda: [breadth_first_order(graph, root) for root in range(200)]


def laying_out(nodes, _):
    shape = ex.baseline(scale_free(nodes)).shape
    return lambda: tree_layout(shape)


def fitting(places, _):
    data = ex.load(plant(places, 1, mean_flow=300 / places).flows)
    return lambda: ex.infer_regions(data, method="search")


def fitting_trips(places, _):
    data = ex.load(plant_trips(places, 20 * places, 1).flows)
    return lambda: ex.infer_regions(data)


def exporting(name):
    def prepare(nodes, folder):
        run = ex.evolve(scale_free(nodes), start="random", local_search=False, generations=5)
        _ = run.summary()
        return lambda: ex.export(run, folder / name)

    return prepare


# What is varied, its usual amount, how much more work ten times that needs, and the preparation.
JOBS = {
    "reading an edge list of 20,000 places": ("rows", 500_000, 10, partial(reading, places=20_000)),
    "the same, with a place for every 25 rows": ("rows", 500_000, 10, reading),
    "`paper`, 20 generations": ("nodes", 1_200, 100, evolving(method="paper", generations=20)),
    "`paper`, 500 nodes": ("generations", 1_000, 10, generations),
    "`memetic`, exact, 2 generations": ("nodes", 1_200, 100, evolving(generations=2)),
    "`memetic`, sampled, 2 generations": ("nodes", 20_000, 10, evolving(generations=2)),
    "SciPy's breadth-first search, 200 times": ("nodes", 20_000, 10, searching),
    "laying out a tree": ("nodes", 5_000, 13, laying_out),
    "`modular`, 20 trips a place": ("places", 30_000, 10, fitting_trips),
    "`search`": ("places", 300, 100, fitting),
    "saving a run": ("nodes", 13_000, 10, exporting("run.hierarchy")),
    "exporting GraphML": ("nodes", 13_000, 10, exporting("tree.graphml")),
}


def measure(job, factor):
    """Seconds, and how far memory rose above what the preparation left."""
    _, usual, _, prepare = JOBS[job]
    with tempfile.TemporaryDirectory() as folder:
        prepare(usual, Path(folder))()  # loads the kernels
        work = prepare(usual * factor, Path(folder))
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
        before, seconds = megabytes("VmRSS"), timed(work)[0]
        risen = megabytes("VmHWM") - before
        # Short jobs are repeated, so that both sizes meet the machine's busy and quiet moments.
        again = [timed(work)[0] for _ in range(min(9, int(15 / seconds)))] if factor == 1 else []
    return np.mean([seconds, *again]), risen


def main(_unit):
    for job, (what, usual, needed, _) in JOBS.items():
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            # The large size runs between two of the usual, since the machine's speed drifts.
            (before, few), (large, many), (after, _) = pool.map(measure, [job] * 3, (1, 10, 1))
        small = (before + after) / 2
        measured = f"{usual:,} {what} | {small:.2f} s, {few:.0f} MB | {large:.2f} s, {many:.0f} MB"
        report(job, f"{measured} | {large / small:.1f}", needed)
