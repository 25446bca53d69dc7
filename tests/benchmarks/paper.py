"""Table 1, and the time to breed and score a tree by local fitness."""

from functools import partial

import numpy as np

import explorer as ex
from tests.benchmarks.measure import report, timed


def timed_run(data, **settings):
    seconds, run = timed(partial(ex.evolve, data, method="paper", **settings))
    bred = run.settings.population + run.last_generation * (
        run.settings.population - run.settings.elite
    )
    return run.best.stretch, seconds / bred


def main(unit):
    for name, target in (("facebook", "6.1 to 7.8"), ("wikipedia", "9 to 11.8")):
        data = ex.load(name)
        timed_run(data, generations=1)  # compiles
        stretches = [timed_run(data, seed=seed)[0] for seed in range(5)]
        report(
            f"`paper` on {name}, median stretch of seeds 0 to 4",
            f"{np.median(stretches):.2f}",
            target,
        )
    _ = ex.baseline(data).local_fitness
    _, per_tree = timed_run(data, criterion="local-fitness", generations=5)
    report(
        "breeding and scoring a Wikipedia tree by local fitness",
        f"1/{unit / per_tree:.0f} unit",
        "1/25",
    )
