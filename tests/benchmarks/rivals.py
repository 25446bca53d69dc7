"""Regions beside other ways to group places: held-out deviance, planted recovery and time."""

import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from infomap import Infomap
from scipy import sparse
from scipy.cluster.hierarchy import average, cophenet, cut_tree
from scipy.spatial.distance import squareform
from sknetwork.clustering import Louvain
from sknetwork.hierarchy import Paris

import explorer as ex
from explorer.regions.checking import class_model, hiding
from explorer.regions.decay import DistanceModel
from explorer.regions.model import Problem
from explorer.regions.objectives import POISSON
from tests.benchmarks.measure import report, timed
from tests.planted import plant
from tests.reference import adjusted_rand_index

FOLDS, SEEDS = 5, 10
CUTS = (2, 3, 5, 8, 12, 20, 30)


def average_linkage(flows):
    both = flows + flows.T
    affinity = both * both.sum() / np.maximum(np.outer(both.sum(0), both.sum(0)), 1e-300)
    return average(squareform(1 / (1 + affinity), checks=False))


def paris(flows):
    linkage = Paris().fit_predict(sparse.csr_matrix(flows + flows.T))
    return np.column_stack([linkage[:, :2], np.arange(len(linkage)), linkage[:, 3]])


def louvain(flows):
    return Louvain(random_state=0).fit_predict(sparse.csr_matrix(flows))[:, None]


def infomap(flows):
    search = Infomap(silent=True, directed=True, num_trials=10, seed=1)
    search.add_nodes(range(len(flows)))
    search.add_links(
        (int(a), int(b), float(flows[a, b])) for a, b in zip(*flows.nonzero(), strict=True)
    )
    search.run()
    modules = search.get_multilevel_modules()
    return np.array([modules[node] for node in range(len(flows))])


HIERARCHIES = {"average linkage": average_linkage, "Paris": paris}
PARTITIONS = {"Louvain": louvain, "Infomap": infomap}  # one column a level


def pair_classes(name, found):
    """Ways to give pairs their factors: by merge, with the merges below some cut taken as one."""
    if name in PARTITIONS:
        inside = [np.where(level[:, None] == level, level + 1, 0) for level in found.T]
        codes = sum(classes * (len(found) + 2) ** at for at, classes in enumerate(inside))
        return [np.unique(codes, return_inverse=True)[1]]
    ranks = np.column_stack([found[:, :2], np.arange(len(found)), found[:, 3]])
    merge = squareform(cophenet(ranks)).astype(int)
    cuts = [cut_tree(ranks, k).ravel() for k in CUTS]
    return [merge, *(np.where(cut[:, None] == cut, cut, merge + len(cut)) for cut in cuts)]


def held_out(data):
    """Deviance without and with distance. Every hierarchy is taken at its best cut."""
    observed, known = data.flows.observed(), data.flows.known()
    fold_of = np.triu(np.random.default_rng(0).integers(FOLDS, size=known.shape))
    fold_of += fold_of.T
    model = DistanceModel.of("curve", data.place_distances())
    deviances = defaultdict(float)
    for fold in range(FOLDS):
        hidden = known & (fold_of == fold)
        plain = Problem.of(np.where(hidden, 0, observed), known & ~hidden, POISSON)
        gravity = model.values(plain.with_gravity(model).decay)
        gains = {False: 1.0, True: gravity}
        alone = {s: np.outer(*plain.fit_strengths(g, rounds=100)) * g for s, g in gains.items()}
        # Rivals cannot leave a pair out, so they get gravity's guess for it.
        filled = np.where(hidden, alone[True], observed)
        rivals = {n: pair_classes(n, f(filled)) for n, f in (HIERARCHIES | PARTITIONS).items()}
        for spatial, gain in gains.items():
            ours = ex.infer_regions(hiding(data, hidden), spatial=spatial)
            cuts = [class_model(plain, gain, c) for c in pair_classes("ours", ours.linkage)]
            fits = {"`search`, whole": [ours.fitted()], "no groups": [alone[spatial]]}
            fits |= {"`search`": [ours.fitted(), *cuts]}
            fits |= {n: [class_model(plain, gain, c) for c in ways] for n, ways in rivals.items()}
            for name, ways in fits.items():
                for way, fitted in enumerate(ways):
                    predicted = np.maximum(fitted[hidden], 0.01)
                    deviances[name, spatial, way] += POISSON.value(observed[hidden], predicted)
    return pd.Series(deviances).groupby(level=[0, 1], sort=False).min().unstack(sort=False)


def recovery(planted, spatial):
    """Each contestant's seconds, and its adjusted Rand index at its best level for each level."""
    data = ex.load(planted.flows)
    if spatial:
        apart = np.hypot(*(planted.lon_lat[:, None] - planted.lon_lat).T)
        data = replace(data, own_distances=apart)
    flows = planted.flows.astype(float)
    ways = {"`search`": lambda _: ex.infer_regions(data, spatial=spatial).linkage}
    for name, find in (ways | HIERARCHIES | PARTITIONS).items():
        seconds, found = timed(lambda find=find: find(flows))
        levels = found if name in PARTITIONS else cut_tree(found)[:, -40:]
        truths = planted.top, planted.lower
        yield name, [seconds, *(max(adjusted_rand_index(c, t) for c in levels.T) for t in truths)]


def main(_unit):
    folder = Path(os.environ["EXPLORER_DATA_DIR"])
    commuting = ex.load(folder / "NY_commuting_flows_2011.csv", folder / "NY_counties_2011.geojson")
    for data in (ex.load("us-migration"), commuting, ex.load("us-state-flights")):
        for name, row in held_out(data).iterrows():
            report(f"{data.title} | {name}", f"{row[False]:,.0f} | {row[True]:,.0f}")
    for case, design in {
        "dense": {},
        "sparse": {"mean_flow": 0.3},
        "faint": {"mean_flow": 3, "ratios": (1.5, 1.5)},
        "with distance": {"decay": 2},
    }.items():
        results = [
            dict(recovery(plant(200, seed, **design), "decay" in design)) for seed in range(SEEDS)
        ]
        for name in results[0]:
            seconds, top, lower = np.mean([result[name] for result in results], axis=0)
            report(f"{case} | {name}", f"{top:.3f} | {lower:.3f} | {seconds:.3f} s")
