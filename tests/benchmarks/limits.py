"""Each stated limit, from just within and just past it, under a cap on memory and time."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.measure import report, timed

GIGABYTES, SECONDS = 8, 600


def network(nodes, path):
    """A ring, with one random link more from each node."""
    ends = np.arange(nodes)
    others = np.append((ends + 1) % nodes, np.random.default_rng(0).integers(nodes, size=nodes))
    pd.DataFrame({"from": np.tile(ends, 2), "to": others}).to_csv(path, index=False)


def megabytes(size, path):
    rows = "".join(f"place-{at % 997:06},place-{at % 991:06},{at:03}\n" for at in range(1000))
    path.write_text("from,to,count\n" + rows * (size * 2**20 // len(rows) - 1))


ONCE = "--generations 1 --population 2"
LIMITS = (
    ("nodes of a tree", 2_000_000, network, f"evolve {ONCE} --no-local-search"),
    ("nodes of a depth-first start", 200_000, network, f"evolve {ONCE} --method paper"),
    ("places for `search`", 6_000, network, "regions --effort 0.01"),
    ("places for `paper`", 400, network, "regions --method paper"),
    ("megabytes in a file", 250, megabytes, "info"),
)


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (GIGABYTES << 30,) * 2)


def attempt(make, size, words):
    with tempfile.TemporaryDirectory() as folder:
        make(size, path := Path(folder, "data.csv"))
        out = [] if words == "info" else ["--out", folder]
        command = [sys.executable, "-m", "explorer", *words.split(), path, *out]
        options = {"capture_output": True, "text": True, "timeout": SECONDS, "preexec_fn": capped}
        seconds, done = timed(lambda: subprocess.run(command, **options))
    if done.returncode == 0:
        return f"done in {seconds:.0f} s"
    return f"refused in {seconds:.0f} s: {done.stderr.strip()}"


def main(_unit):
    for what, limit, make, words in LIMITS:
        report(f"{limit:,} {what}", *(attempt(make, size, words) for size in (limit, limit + 1)))
