"""The unit of time, and the table that the benchmarks print."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse.csgraph import shortest_path

import explorer as ex


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def fastest(work, times=3):
    return min(timed(work)[0] for _ in range(times))


def measure_unit():
    """Seconds for SciPy's shortest_path over all pairs of one Wikipedia spanning tree."""
    tree = nx.to_scipy_sparse_array(ex.baseline(ex.load("wikipedia")).to_networkx())
    return fastest(lambda: shortest_path(tree, directed=False, unweighted=True))


def ring_links(nodes):
    """A ring, with one random link more from each node."""
    ends = np.arange(nodes)
    others = np.append((ends + 1) % nodes, np.random.default_rng(0).integers(nodes, size=nodes))
    return pd.DataFrame({"from": np.tile(ends, 2), "to": others})


def random_places(nodes):
    lon, lat = np.random.default_rng(0).uniform(0, 10, (2, nodes))
    return pd.DataFrame({"id": range(nodes), "lon": lon, "lat": lat})


def ring(nodes):
    """Those links as data, with places where a spatial fit could use them."""
    return ex.load(ring_links(nodes), random_places(nodes) if nodes <= 12_000 else None)


class Outcome(NamedTuple):
    summary: dict
    seconds: float
    gigabytes: float
    regions: pd.DataFrame | None


def megabytes(field, pid="self"):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def _peak_megabytes(process):
    """Wait for its end. `ru_maxrss` would count this process too, from which it was forked."""
    peak = 0
    while process.poll() is None:
        with suppress(StopIteration):  # it has just ended
            peak = megabytes("VmHWM", process.pid)
        time.sleep(0.02)
    return peak


def command(*words):
    """Time a whole command, from the interpreter's start. Peak memory needs Linux."""
    with tempfile.TemporaryDirectory() as out:
        words = [sys.executable, "-m", "explorer", *map(str, words), "--out", out]
        process = subprocess.Popen(words, stderr=subprocess.DEVNULL)
        seconds, peak = timed(lambda: _peak_megabytes(process))
        assert process.returncode == 0, words
        summary = {} if words[3] == "study" else json.loads(Path(out, "summary.json").read_text())
        regions = pd.read_csv(Path(out, "regions.csv")) if words[3] == "regions" else None
    return Outcome(summary, seconds, peak / 1024, regions)


def report(what, measured, target=""):
    print(f"| {what} | {measured} | {target} |", flush=True)
