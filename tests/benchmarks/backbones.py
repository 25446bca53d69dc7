"""Trees with lengths and demand: the best known costs, made-up towns, and scale."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree
from scipy.spatial import Delaunay

import explorer as ex
from explorer.trees.local_search.climbing_exchange import climb_routes
from tests.benchmarks.measure import command, report

BEST_KNOWN = {
    "sioux-falls": 1.38105, "massachusetts": 1.24287, "anaheim": 1.19120, "chicago": 1.59741,
}  # fmt: skip


def town(folder, nodes, zones, trips, seed=0):
    """Files of winding roads between random points, and of trips that fall with distance."""
    rng = np.random.default_rng(seed)
    points = rng.random((nodes, 2))
    corners = Delaunay(points).simplices
    sides = np.vstack([corners[:, :2], corners[:, 1:], corners[:, ::2]])
    a, b = np.unique(np.sort(sides, axis=1), axis=0).T
    straight = np.hypot(*(points[a] - points[b]).T)
    needed = minimum_spanning_tree(sparse.csr_array((straight, (a, b)), (nodes, nodes)))[a, b] > 0
    is_road = needed | ((rng.random(len(a)) < 0.3) & (straight < 3 / nodes**0.5))
    roads = {"source": a, "target": b, "length": straight * rng.uniform(1, 1.3, len(a))}
    pd.DataFrame(roads)[is_road].to_csv(folder / "roads.csv", index=False)
    if not zones:
        return folder / "roads.csv", None
    mass, (origin, dest) = rng.lognormal(0, 1, zones), rng.integers(zones, size=(2, trips))
    flow = mass[origin] * mass[dest] * np.exp(-6 * np.hypot(*(points[origin] - points[dest]).T))
    demand = pd.DataFrame({"origin": origin, "dest": dest, "flow": flow.round(4)})
    demand.to_csv(folder / "trips.csv", index=False)
    return folder / "roads.csv", folder / "trips.csv"


def evolved(roads, trips, seed=0, criterion="cost"):
    demand = ("--demand", trips) if trips else ()
    options = "--length", "length", *demand, "--criterion", criterion, "--seed", seed
    return command("evolve", roads, *options)


def long_annealing(data):
    """The best of four runs, each with about the steps of half a default run."""

    def once(seed):
        pairs, rng = data.network.trips.for_cost, np.random.default_rng(seed)
        return climb_routes(ex.baseline(data), pairs, 5, 15 * 10**9, 10**6, rng).cost

    with ThreadPoolExecutor() as pool:
        return min(pool.map(once, range(4)))


def against(name, roads, trips, best, unit):
    runs = [evolved(roads, trips, seed) for seed in range(3)]
    worst, slowest = max(run.summary["cost"] for run in runs), max(run.seconds for run in runs)
    measured = f"{worst:.5f} (baseline {runs[0].summary['baseline']['cost']:.4f})"
    measured += f", {worst / best - 1:+.2%}, {slowest / unit:.1f} units"
    report(f"{name}: worst of 3 seeds", measured, "+0.2%, 10 units")


def error_of_large_scores(roads):
    """Above 4,000 nodes the table of all pairs has single precision."""
    tree = ex.baseline(ex.load(roads, length="length"))
    network, (child, parent) = tree.network, tree.pairs().T
    matrix = network.length_matrix
    in_tree = dijkstra(
        sparse.csr_array((matrix[child, parent], (child, parent)), matrix.shape), False
    )
    shortest = dijkstra(matrix)
    stretch = (in_tree[shortest > 0] / shortest[shortest > 0]).mean()
    return max(abs(tree.stretch / stretch - 1), abs(tree.cost * shortest.sum() / in_tree.sum() - 1))


def main(unit):
    folder = Path(os.environ["EXPLORER_DATA_DIR"], "roads")
    evolved(folder / "sioux-falls-roads.csv", folder / "sioux-falls-trips.csv.gz")  # compiles
    for name, best in BEST_KNOWN.items():
        against(name, folder / f"{name}-roads.csv", folder / f"{name}-trips.csv.gz", best, unit)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for nodes, zones, count in ((800, 800, 50_000), (2_000, 300, 40_000)):
            roads, trips = town(folder, nodes, zones, count, seed=7)
            best = long_annealing(ex.load(roads, length="length", demand=trips))
            against(f"{nodes:,} nodes, {zones} zones, against annealing", roads, trips, best, unit)
        roads, _ = town(folder, 4_200, 0, 0)
        report(
            "scores of 4,200 nodes against SciPy's", f"{error_of_large_scores(roads):.0e}", "1e-9"
        )
        evolved(roads, None, criterion="stretch")  # compiles for single precision
        for zones, count, criterion in (
            (1_500, 1_000_000, "cost"), (12_000, 200_000, "cost"), (0, 0, "cost"), (0, 0, "stretch"),
        ):  # fmt: skip
            run = evolved(*town(folder, 12_000, zones, count), criterion=criterion)
            scores = run.summary[criterion], run.summary["baseline"][criterion]
            measured = "{:.4f} (baseline {:.4f})".format(*scores)
            measured += f", {run.seconds / unit:.1f} units, {run.gigabytes:.2f} GB"
            demand = f"{count:,} trips among {zones:,} zones" if zones else "all pairs"
            report(f"12,000 nodes, {demand}, by {criterion}", measured, "30 units")
