"""How long work takes to end after a request to stop it: the slowest of several moments."""

import threading
import time
from contextlib import suppress
from dataclasses import replace

import explorer as ex
from tests.benchmarks.measure import report, ring

MOMENTS = (0.3, 1, 3, 8)  # seconds into the work
MOST = {"effort": 1000}


def check(data):
    hierarchy = ex.infer_regions(data, effort=0.01)
    slow = replace(hierarchy, settings=replace(hierarchy.settings, **MOST))
    return lambda: ex.check_regions(slow)


def fit(**settings):
    return lambda data: lambda: ex.infer_regions(data, **MOST, **settings)


def evolve(**settings):
    return lambda data: lambda: ex.evolve(replace(data), **settings)


def sweep(data):
    return lambda: ex.sweep(data, "effort", [1000], regions=True)


JOBS = (
    ("`modular`", "us-airports", fit()),
    ("`modular`", 500_000, fit()),
    ("`modular`, spatial", "us-county-commuting", fit(spatial=True)),
    ("`search`", "us-airports", fit(method="search")),
    ("`search`", "wikipedia", fit(method="search")),
    ("`search`, spatial", "us-county-commuting", fit(method="search", spatial=True)),
    ("regions by `paper`", 400, fit(method="paper")),
    ("a check", "us-county-commuting", check),
    ("`memetic`, 200 trees", "wikipedia", evolve(population=200)),
    ("`memetic`", 12_000, evolve()),
    ("`memetic`", 1_000_000, evolve()),
    ("a sweep", "us-airports", sweep),
)


def delay(work, moment):
    stop, started = ex.Stop(), time.perf_counter()
    threading.Timer(moment, stop.request).start()
    with suppress(ex.Stopped):
        stop.run(work)
    return time.perf_counter() - started - moment


def main(_unit):
    for what, name, prepare in JOBS:
        work = prepare(ex.load(name) if isinstance(name, str) else ring(name))
        delay(work, 1)  # compiles
        report(f"{what} | {name}", f"{max(delay(work, moment) for moment in MOMENTS):.2f} s", "1 s")
