"""Whole commands: `modular` on large flows, and `search` against the best known values.

Also regions by rule beside Istat's algorithm, and the interactive map.
"""

import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright
from scipy import sparse

import explorer as ex
from tests.benchmarks.measure import command, report, timed
from tests.browser.driving.driver import launch
from tests.planted import plant, plant_trips
from tests.reference import adjusted_rand_index

SEEDS = range(3)
# Milliseconds from an action until the browser has drawn its result.
_UNTIL_DRAWN = """async (action) => {
  const start = performance.now()
  eval(action)
  for (const pen of pens) pen.getImageData(0, 0, 1, 1)
  await new Promise(requestAnimationFrame)
  return performance.now() - start
}"""
_ACTIONS = {
    "select": "update({ place: busiest[{}] })",
    "scale": "slideTo(last - 1 - {})",
    "zoom": "d3.select(map).call(zoom.scaleBy, 1.5)",
}


def county_sized():
    return plant(3000, 1, groups=8, subgroups=6, mean_flow=0.06, ratios=(10, 6), spread=1)


def write_flows(flows, path):
    flows = sparse.coo_array(flows)
    table = {"origin": flows.row, "dest": flows.col, "count": flows.data.astype(int)}
    pd.DataFrame(table).to_csv(path, index=False)
    return path


def cost(run, unit):
    return f"{run.seconds:.1f} s | {run.seconds / unit:.1f} units | {run.gigabytes:.2f} GB"


def recovered(planted, unit, *options):
    levels = planted.top, planted.lower
    with tempfile.TemporaryDirectory() as scratch:
        cuts = [word for level in levels for word in ("--k", level.max() + 1)]
        path = write_flows(planted.flows, Path(scratch, "flows.csv"))
        run = command("regions", path, *cuts, *options)
    found = run.regions.set_index("node")
    top, lower = (adjusted_rand_index(found[f"k{t.max() + 1}"], t[found.index]) for t in levels)
    return f"{cost(run, unit)}, ARI {top:.3f} and {lower:.3f}"


def modular(unit):
    folder = Path(os.environ["EXPLORER_DATA_DIR"])
    counties, england = (folder / f"{at}-commuting.csv.gz" for at in ("us-county", "england-wales"))
    county_places = "--places", folder / "us-county-centres.csv"
    england_places = "--places", folder / "england-wales-places.csv"
    command("regions", "us-airports", "--spatial", "--check")  # compiles
    for name, words, target in (
        ("migration 2019", ["us-migration"], ""),
        ("US counties", [counties], "3 units"),
        ("US counties, `--check`", [counties, "--check"], ""),
        ("US counties, `--spatial`", [counties, *county_places, "--spatial"], ""),
        ("England and Wales", [england], "10 units"),
        ("England and Wales, `--check`", [england, "--check"], ""),
        ("England and Wales, `--spatial`", [england, *england_places, "--spatial"], ""),
    ):
        report(name, cost(command("regions", *words), unit), target)
    large = plant_trips(100_000, 2_000_000, 0)
    report("100,000 planted places", recovered(large, unit), "20 units, 2 GB, 0.98")


def rule(unit):
    folder = Path(os.environ["EXPLORER_DATA_DIR"])

    def row(regions):
        own = regions.scores().iloc[0]
        return f"{own.regions:,.0f}; {own.interaction_index:.1f}; {own.kept_inside:.1%}"

    for stem, places, preset, istat, target in (
        ("sardinia", None, "istat", "sardinia", "46; 32.5"),
        ("belgium", "belgium-communes.gpkg", "ons", "belgium", "18; 10.6"),
        ("us-county", None, "ons", "us-counties", "1,280; 910; 5 units"),
        ("england-wales", "england-wales-places.csv", "ons", None, "110; 66.5"),
    ):
        flows = folder / f"{stem}-commuting.csv.gz"
        data = ex.load(flows, places and folder / places)
        fits = [ex.infer_regions(data, seed=seed) for seed in SEEDS]
        runs = [timed(partial(ex.cut_regions, fit, preset=preset)) for fit in fits]
        found = [regions for _, regions in runs]
        agreement = np.mean([adjusted_rand_index(found[0].numbers, r.numbers) for r in found[1:]])
        whole = command(
            "regions", flows, "--preset", preset, *(["--places", folder / places] if places else [])
        )
        measured = [" / ".join(map(row, found)), f"agreement {agreement:.2f}"]
        measured += [f"search {runs[-1][0]:.1f} s", f"command {whole.seconds / unit:.1f} units"]
        measured.append(f"cut {row(ex.cut_regions(fits[0], preset=preset, search=False))}")
        if istat:
            theirs = ex.load_groups(data, folder / "istat-algorithm" / f"{istat}.csv")
            own = found[0].compared_with(theirs).scores().iloc[1]
            measured.append(
                f"Istat {own.regions:,.0f} ({own.failing_rule:.0f} invalid); "
                f"{own.interaction_index:.1f}; {own.kept_inside:.1%}"
            )
        report(stem, ", ".join(measured), target)


def scattered_points(count):
    """Points in a town, each with trips to its nearest."""
    from scipy.spatial import KDTree

    spots = np.random.default_rng(0).normal([2.5, 47], 0.1, (count, 2))
    nearest = KDTree(spots).query(spots, 9)[1]
    flows = pd.DataFrame({"from": np.repeat(range(count), 9), "to": nearest.ravel()})
    return ex.load(flows, pd.DataFrame(spots, columns=["lon", "lat"]).reset_index(names="id"))


def map_page():
    england = Path(os.environ["EXPLORER_DATA_DIR"], "england-wales")
    zones = ex.load(f"{england}-commuting.csv.gz", f"{england}-places.csv")
    for name, data, cut, target in (
        ("US counties", ex.load("us-county-commuting"), {"min_containment": 0.75}, "5 MB, 2 s"),
        ("England and Wales", zones, {"min_containment": 0.667, "min_size": 25_000}, "0.15 s"),
        ("100,000 points", scattered_points(100_000), {"k": 50}, ""),
    ):
        regions = ex.cut_regions(ex.infer_regions(data), **cut)
        with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
            path, page = Path(scratch, "map.html"), launch(playwright).new_page()
            writing, _ = timed(partial(ex.export, regions, path))
            page.goto(path.as_uri())
            page.wait_for_function("painted")
            measured = f"{path.stat().st_size / 1e6:.1f} MB, written in {writing:.1f} s"
            measured += f", open in {page.evaluate('performance.now()') / 1000:.1f} s"
            for action, code in _ACTIONS.items():
                times = [page.evaluate(_UNTIL_DRAWN, code.replace("{}", n)) for n in "012"]
                measured += f", {action} {max(times) / 1000:.2f} s"
        report(f"map.html of {name}", measured, target)


def search(unit):
    command("regions", "karate", "--method", "search")  # compiles
    commuting = Path(os.environ["EXPLORER_DATA_DIR"], "NY_commuting_flows_2011.csv")
    for name, data, objective, best_known in (
        ("migration 2019", "us-migration", "poisson", 1_899_869),
        ("migration 2019", "us-migration", "chi2", 2_076_993),
        ("migration 2019", "us-migration", "squared", 8.23556e9),
        ("New York commuting", commuting, "chi2", 708_931),
        ("migration 2018", "us-migration-2018", "poisson", None),
        ("migration 2009", "us-migration-2009", "poisson", None),
    ):
        words = "regions", data, "--method", "search", "--objective", objective
        runs = [command(*words, "--seed", seed) for seed in SEEDS]
        if best_known is None:
            longer = ex.infer_regions(ex.load(data), method="search", effort=5, seed=9)
            best_known = longer.objective_value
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
    report("`search` on 3,000 places", recovered(county_sized(), unit, "--method", "search"))


def main(unit):
    modular(unit)
    rule(unit)
    map_page()
    search(unit)
