"""Sections beside those of Paris, Leiden and Infomap, at the same k and at the same resolution."""

import os
import random
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import igraph
import numpy as np
from infomap import Infomap
from scipy import sparse
from sknetwork.hierarchy import Paris

import explorer as ex
from explorer.regions.ancestors import lowest_common_merges
from explorer.regions.merges import Merges
from tests.benchmarks.measure import report, timed
from tests.planted import Planted, plant, plant_trips
from tests.reference import adjusted_rand_index

REAL_SETS = (
    "us-county-commuting", "us-county-migration", "belgium-commuting", "england-wales-commuting",
    "world-migration",
)  # fmt: skip
COUNTS, RESOLUTIONS, SEEDS = (5, 12, 50), 2.0 ** np.arange(-2, 4), 3


def real_set(name):
    return ex.load(Path(os.environ["EXPLORER_DATA_DIR"], f"{name}.csv.gz"))


def modularity(flows, labels, resolution=1.0):
    flows = flows.tocoo() / flows.sum()
    inside = flows.data[labels[flows.row] == labels[flows.col]].sum()
    out, into = (np.bincount(labels, flows.sum(axis=axis)) for axis in (1, 0))
    return inside - resolution * out @ into


def best_modularities(flows, linkage):
    """At each resolution, that of the best of all the sections of a hierarchy."""
    flows, parts = flows.tocoo() / flows.sum(), linkage[:, :2].astype(np.int32)
    merges = lowest_common_merges(parts, *(ends.astype(np.int64) for ends in flows.coords))
    inside = np.bincount(merges, flows.data, len(parts)).cumsum()
    out, into = (flows.sum(axis=axis).tolist() for axis in (1, 0))
    expected = [np.dot(out, into)]
    for a, b in parts:
        expected.append(expected[-1] + out[a] * into[b] + out[b] * into[a])
        out.append(out[a] + out[b])
        into.append(into[a] + into[b])
    return (inside - RESOLUTIONS[:, None] * expected[1:]).max(axis=1)


def paris(flows):
    both = sparse.csr_matrix(flows + flows.T, dtype=float)
    both.indices, both.indptr = both.indices.astype(np.int32), both.indptr.astype(np.int32)
    return Paris().fit_predict(both)


def cut(linkage, k):
    return Merges(linkage[:, :2].astype(np.int32), 1 / (1 + linkage[:, 2]), 0).cut(k)


def igraph_of(flows, directed):
    links = (flows if directed else sparse.triu(flows + flows.T)).tocoo()
    graph = igraph.Graph(flows.shape[0], np.column_stack(links.coords), directed=directed)
    graph.es["weight"] = links.data.tolist()
    return graph


def leiden(graph, resolution):
    found = graph.community_leiden("modularity", "weight", resolution=resolution, n_iterations=5)
    return np.array(found.membership)


def leiden_at(flows, k):
    """The resolution is bisected until it gives k regions, or the nearest number that it can."""
    graph, low, high, found = igraph_of(flows, True), 1e-3, 1e3, []
    for _ in range(16):
        found.append(leiden(graph, middle := np.sqrt(low * high)))
        count = found[-1].max() + 1
        if count == k:
            break
        low, high = (middle, high) if count < k else (low, middle)
    return min(found, key=lambda labels: abs(labels.max() + 1 - k))


def infomap_at(flows, k):
    search = Infomap(silent=True, directed=True, two_level=True, preferred_number_of_modules=k)
    links = flows.tocoo()
    search.add_nodes(range(flows.shape[0]))
    search.add_links(zip(links.row.tolist(), links.col.tolist(), links.data.tolist(), strict=True))
    search.run()
    modules = search.get_modules()
    return np.array([modules[node] for node in range(flows.shape[0])])


def described(flows, labels, k):
    sizes = np.unique(labels, return_counts=True)[1]
    text = f"{modularity(flows, labels):.3f}, {sizes.max() / sizes.sum():.0%}"
    return text if len(sizes) == k else f"{text} (k = {len(sizes)})"


def least_agreement(fits, k):
    return min(adjusted_rand_index(a.section(k), b.section(k)) for a, b in combinations(fits, 2))


def at_the_same_resolution(name, data):
    flows = data.flows.both_ways()
    graphs = [igraph_of(flows, directed) for directed in (True, False)]
    reference = [
        max(modularity(flows, leiden(graph, gamma), gamma) for graph in graphs * 3)
        for gamma in RESOLUTIONS
    ]
    seconds, fits = zip(
        *(timed(lambda seed=seed: ex.infer_regions(data, seed=seed)) for seed in range(SEEDS)),
        strict=True,
    )
    paris_seconds, linkage = timed(lambda: paris(flows))
    *ours, theirs = (
        np.mean(reference - best_modularities(flows, own))
        for own in (*(fit.linkage for fit in fits), linkage)
    )
    agreement = ", ".join(f"{least_agreement(fits, k):.2f}" for k in COUNTS)
    times = f"{max(seconds):.2f} | {paris_seconds:.2f}"
    report(name, f"{max(ours):.4f} | {theirs:.4f} | {agreement}", times)


def at_the_same_k(name, data):
    hierarchy = ex.infer_regions(data)
    counted = np.flatnonzero(hierarchy.section(1))
    flows = data.flows.both_ways()[counted][:, counted]
    linkage = paris(flows)
    for k in COUNTS:
        ours = hierarchy.section(k).to_numpy()[counted]
        sections = ours, cut(linkage, k), leiden_at(flows, k), infomap_at(flows, k)
        report(name, k, " | ".join(described(flows, labels, k) for labels in sections))


def recovery(planted, spatial):
    """Each method's adjusted Rand index with both planted levels, given their numbers of groups."""
    data, flows = ex.load(planted.flows), sparse.csr_array(planted.flows, dtype=float)
    if spatial:
        apart = np.hypot(*(planted.lon_lat[:, None] - planted.lon_lat).T)
        data = replace(data, own_distances=apart)
    sections = {
        "`modular`": ex.infer_regions(data, spatial=spatial).section,
        "`search`": ex.infer_regions(data, method="search", spatial=spatial).section,
        "Paris": lambda k: cut(paris(flows), k),
        "Leiden": lambda k: leiden_at(flows, k),
        "Infomap": lambda k: infomap_at(flows, k),
    }
    return {name: agreements(section, planted) for name, section in sections.items()}


def agreements(section, planted):
    levels = planted.top, planted.lower
    return [adjusted_rand_index(section(level.max() + 1), level) for level in levels]


def large_planted():
    planted = plant_trips(100_000, 2_000_000, 0)
    # Paris would spend its first cuts on the places without a trip.
    kept = np.flatnonzero(ex.load(planted.flows).flows.traffic)
    planted = Planted(planted.flows[kept][:, kept], planted.top[kept], planted.lower[kept], None)
    data = ex.load(planted.flows)
    ours, hierarchy = timed(lambda: ex.infer_regions(data))
    theirs, linkage = timed(lambda: paris(data.flows.weights))
    for name, seconds, section in (
        ("`modular`", ours, hierarchy.section),
        ("Paris", theirs, lambda k: cut(linkage, k)),
    ):
        top, lower = agreements(section, planted)
        report(f"100,000 planted places | {name}", f"{top:.3f}, {lower:.3f}", f"{seconds:.1f} s")


def main(_unit):
    random.seed(0)  # igraph draws from Python's generator
    ex.infer_regions(ex.load("karate"))  # loads the kernels
    sets = {name: real_set(name) for name in REAL_SETS}
    others = {name: ex.load(name) for name in ("us-airports", "wikipedia", "facebook")}
    for name, data in (sets | others).items():
        at_the_same_resolution(name, data)
    large_planted()
    for name, data in sets.items():
        at_the_same_k(name, data)
    for case, design in {
        "dense": {},
        "sparse": {"mean_flow": 0.3},
        "faint": {"mean_flow": 3, "ratios": (1.5, 1.5)},
        "with distance": {"decay": 2},
    }.items():
        results = [recovery(plant(200, seed, **design), "decay" in design) for seed in range(10)]
        for name in results[0]:
            top, lower = np.mean([result[name] for result in results], axis=0)
            report(case, name, f"{top:.2f}, {lower:.2f}")
