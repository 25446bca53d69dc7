"""The default method for trees: best known values, networks without hubs, and scale."""

from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay

import explorer as ex
from explorer.trees.local_search.exchange import anneal
from tests.benchmarks.measure import command, report

SEEDS = range(3)
LONG_RUN = np.geomspace(50, 0.05, 20_000)  # sweeps; more than all children of a default run make


def roads(count, seed):
    """The shortest roads that connect random towns, and a third of the other short ones."""
    rng, graph = np.random.default_rng(seed), nx.Graph()
    towns = rng.random((count, 2))
    for triangle in Delaunay(towns).simplices.tolist():
        for a, b in zip(triangle, triangle[1:] + triangle[:1], strict=True):
            graph.add_edge(a, b, length=np.hypot(*(towns[a] - towns[b])))
    extra = [
        (a, b)
        for a, b, d in graph.edges(data="length")
        if d < 2 / count**0.5 and rng.random() < 1 / 3
    ]
    return nx.Graph([*nx.minimum_spanning_tree(graph, weight="length").edges, *extra])


def long_annealing(data):
    def once(seed):
        return anneal(ex.baseline(data), LONG_RUN, np.random.default_rng(seed), settle=50).stretch

    with ThreadPoolExecutor() as pool:
        return min(pool.map(once, range(2)))


def main(unit):
    command("evolve", "karate")  # compiles
    for name, target in (
        ("wikipedia-sample", "1.21566"),
        ("facebook", "1.09092, 15 units"),
        ("wikipedia", "1.33340, 15 units"),
    ):
        runs = [command("evolve", name, "--seed", seed) for seed in SEEDS]
        worst, slowest = (
            max(run.summary["stretch"] for run in runs),
            max(run.seconds for run in runs),
        )
        report(
            f"`memetic` on {name}, worst of 3 seeds",
            f"{worst:.6f}, {slowest / unit:.1f} units",
            target,
        )

    run = command("evolve", "scale-free")
    stretch, baseline = (
        f"{s['stretch']:.4f} ± {s['stretch_error']:.4f}"
        for s in (run.summary, run.summary["baseline"])
    )
    measured = f"{stretch} (baseline {baseline}; estimates)"
    measured += f", {run.seconds / unit:.1f} units, {run.gigabytes:.2f} GB"
    report("`memetic` on 100,000 nodes", measured, "60 units, 2 GB")

    for name, graph in {
        "grid, 18 × 24": nx.grid_2d_graph(18, 24),
        "ring with shortcuts, 500": nx.newman_watts_strogatz_graph(500, 4, 0.05, seed=11),
        "geometric, 450": nx.random_geometric_graph(450, 0.085, seed=12),
        "roads, 600": roads(600, 13),
    }.items():
        data = ex.load(graph)
        worst = max(ex.evolve(data, seed=seed).best.stretch for seed in SEEDS)
        measured = f"{worst:.4f} (baseline {ex.baseline(data).stretch:.4f})"
        measured += f", {worst / long_annealing(data) - 1:+.2%}"
        report(f"{name}: worst of 3 seeds, against long annealing", measured, "+1%")
