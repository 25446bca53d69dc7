"""What large jobs take at their peak, beside the estimate by which the app admits them."""

import ctypes
import gc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import explorer as ex
from explorer.footprints import memory_needed
from explorer.regions.settings import RegionSettings
from explorer.trees.settings import Settings
from tests.benchmarks.measure import megabytes, report, ring

QUICK = {"effort": 0.01}
# The data, the settings, and whether it is their check.
JOBS = (
    ("wikipedia", Settings.of("paper", generations=1), False),
    ("wikipedia", Settings.of(generations=1, population=4), False),
    (100_000, Settings.of(generations=2), False),
    (100_000, RegionSettings(**QUICK), False),
    (100_000, RegionSettings(**QUICK), True),
    ("wikipedia", RegionSettings("search", **QUICK), False),
    ("us-county-commuting", RegionSettings(**QUICK), True),
    ("us-county-commuting", RegionSettings(spatial=True, **QUICK), False),
    ("us-county-commuting", RegionSettings(spatial=True, **QUICK), True),
    (1_500, RegionSettings("search", **QUICK), True),
    (1_500, RegionSettings("search", spatial=True, **QUICK), False),
    (1_500, RegionSettings("search", spatial=True, **QUICK), True),
)


def fit_and_show(data, settings):
    """As in the app, a stage's hierarchy is made while the search goes on."""
    with ThreadPoolExecutor(1) as pool:
        for stage in ex.region_stages(data, **settings.describe()):
            pool.submit(stage.hierarchy)


def job(data, settings, check):
    if isinstance(settings, Settings):
        return lambda: ex.evolve(data, **vars(settings)).summary()
    if not check:
        return lambda: fit_and_show(data, settings)
    hierarchy = replace(ex.infer_regions(data, **QUICK), settings=settings)
    return lambda: ex.check_regions(hierarchy, folds=2)


def rise(work):
    gc.collect()
    ctypes.CDLL("libc.so.6").malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = megabytes("VmRSS")
    work()
    return megabytes("VmHWM") - before


def main(_unit):
    for name, settings, check in JOBS:
        job(ex.load("us-state-flights"), settings, check)()  # compiles
        data = replace(ex.load(name)) if isinstance(name, str) else ring(name)
        what = ", ".join(
            [settings.method, *["spatial"] * getattr(settings, "spatial", 0), *["check"] * check]
        )
        estimate = memory_needed(data, settings, check) / 2**20
        measured = rise(job(data, settings, check))
        report(f"{what} | {name}", f"{measured:,.0f} MB", f"{estimate:,.0f} MB")
