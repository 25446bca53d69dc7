"""The default method for regions: best known values, agreement of seeds, and 3,000 places."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import explorer as ex
from tests.benchmarks.measure import command, report
from tests.planted import plant
from tests.reference import adjusted_rand_index

SEEDS = range(3)


def county_sized():
    return plant(3000, 1, groups=8, subgroups=6, mean_flow=0.06, ratios=(10, 6), spread=1)


def write_flows(flows, path):
    origin, destination = np.nonzero(flows)
    table = {"origin": origin, "dest": destination, "count": flows[origin, destination]}
    pd.DataFrame(table).to_csv(path, index=False)
    return path


def main(unit):
    command("regions", "karate")  # compiles
    commuting = Path(os.environ["EXPLORER_DATA_DIR"], "NY_commuting_flows_2011.csv")
    for name, data, objective, best_known in (
        ("migration 2019", "us-migration", "poisson", 1_899_869),
        ("migration 2019", "us-migration", "chi2", 2_076_993),
        ("migration 2019", "us-migration", "squared", 8.25185e9),
        ("New York commuting", commuting, "chi2", 708_970),
        ("migration 2018", "us-migration-2018", "poisson", None),
        ("migration 2009", "us-migration-2009", "poisson", None),
    ):
        runs = [
            command("regions", data, "--objective", objective, "--seed", seed) for seed in SEEDS
        ]
        best_known = best_known or ex.infer_regions(ex.load(data), effort=5, seed=9).objective_value
        worst = max(run.summary["objective_value"] for run in runs)
        agreement = min(
            adjusted_rand_index(a.regions["k5"], b.regions["k5"]) for a in runs for b in runs
        )
        measured = f"{worst:,.0f} ({worst / best_known - 1:+.3%})"
        measured += f", {max(run.seconds for run in runs) / unit:.1f} units"
        report(
            f"`search` on {name}, {objective}, worst of 3 seeds",
            f"{measured}, ARI {agreement:.2f}",
            "+0.1%, 5 units, 0.8",
        )

    planted = county_sized()
    with tempfile.TemporaryDirectory() as scratch:
        run = command(
            "regions", write_flows(planted.flows, Path(scratch, "flows.csv")), "--k", 8, "--k", 48
        )
    found = run.regions.set_index("node")
    top, lower = (
        adjusted_rand_index(found[k], level[found.index])
        for k, level in (("k8", planted.top), ("k48", planted.lower))
    )
    measured = (
        f"ARI {top:.3f} and {lower:.3f}, {run.seconds / unit:.0f} units, {run.gigabytes:.2f} GB"
    )
    report(
        f"3,000 places, {(planted.flows > 0).mean():.1%} of pairs with flow",
        measured,
        "0.95 at the top, 60 units, 2 GB",
    )
