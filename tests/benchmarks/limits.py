"""Each stated limit, from just within and just past it, under a cap on memory and time."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import networkx as nx
import xlsxwriter

import explorer as ex
from tests.benchmarks.measure import random_places, report, ring_links, timed

GIGABYTES, SECONDS = 8, 600


def network(nodes, path):
    ring_links(nodes).to_csv(path, index=False)


def on_a_map(nodes, path):
    network(nodes, path)
    random_places(nodes).to_csv(path.with_name("at.csv"), index=False)


def megabytes(size, path):
    rows = "".join(f"place-{at % 997:06},place-{at % 991:06},{at:03}\n" for at in range(1000))
    path.write_text("from,to,count\n" + rows * (size * 2**20 // len(rows) - 1))


def sheet(cells, path):
    """Three links, and an empty cell far away."""
    with xlsxwriter.Workbook(path) as book:
        page = book.add_worksheet()
        for row, values in enumerate([("from", "to"), "ab", "bc", "ca"]):
            page.write_row(row, 0, values)
        page.write_string((cells - 1) // 1_000, 999, " ")


def run_on(nodes, path):
    network(nodes, path)
    settings = {"start": "breadth-first", "local_search": False, "population": 2, "generations": 3}
    ex.save(ex.evolve(ex.load(path), **settings), path)


def clique_less_a_ring(nodes, path):
    """Dense, and with no node linked to all, so that the optimum must be searched for."""
    nx.write_edgelist(nx.complement(nx.cycle_graph(nodes)), path, data=False)


ONCE, PAPER = "--generations 1 --population 2 --out OUT", "--method paper --out OUT"
SWEEP = (
    'ex.sweep(ex.load("karate"), "generations", [0], "OUT", runs=SIZE, method="paper", '
    "population=2)"
)
MATING = 'ex.view_mating(ex.evolve(ex.load("FILE"), method="paper", generations=1))'
# What is limited, the limit, what makes FILE, and a command or a line of Python.
LIMITS = (
    ("nodes of a tree", 2_000_000, network, f"evolve FILE {ONCE} --no-local-search"),
    ("nodes of a depth-first start", 200_000, network, f"evolve FILE {ONCE} --method paper"),
    ("nodes with exact scores", 12_000, network, f"evolve FILE {ONCE}"),
    ("nodes with a known optimum", 16, clique_less_a_ring, f"evolve FILE {ONCE}"),
    ("trees in a generation", 1_000, None, f"evolve wikipedia {PAPER} --population SIZE"),
    ("generations", 100_000, None, f"evolve karate {PAPER} --patience 0 --generations SIZE"),
    ("runs of a study", 100_000, None, SWEEP),
    ("places for `modular`", 500_000, network, "regions FILE --out OUT"),
    (
        "places in a spatial fit",
        12_000,
        on_a_map,
        "regions FILE --places at.csv --spatial --out OUT",
    ),
    ("places in `pairs`", 6_000, network, 'ex.infer_regions(ex.load("FILE")).pairs()'),
    ("places for `search`", 6_000, network, "regions FILE --method search --effort 0.01 --out OUT"),
    ("places for `paper`", 400, network, f"regions FILE {PAPER}"),
    (
        "times the effort",
        1_000,
        lambda _, path: network(5, path),
        "regions FILE --effort SIZE --out OUT",
    ),
    ("megabytes in a file", 250, megabytes, "info FILE"),
    ("cells in a sheet", 50_000_000, sheet, "info FILE"),
    ("nodes in a replay", 200_000, run_on, "replay FILE --out OUT/replay.html"),
    ("nodes in a mating", 12_000, network, MATING),
    ("rows in an exported sheet", 1_048_575, run_on, "export FILE --out OUT/nodes.xlsx"),
)


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (GIGABYTES << 30,) * 2)


def attempt(make, size, words):
    with tempfile.TemporaryDirectory() as folder:
        if make:
            make(size, Path(folder, "FILE"))
        parts = ["-m", "explorer", *words.split()]
        if words.startswith("ex."):
            parts = ["-c", f"import explorer as ex; {words}"]
        command = [sys.executable, *(part.replace("SIZE", str(size)) for part in parts)]
        options = {"capture_output": True, "text": True, "timeout": SECONDS, "preexec_fn": capped}
        seconds, done = timed(lambda: subprocess.run(command, cwd=folder, **options))
    if done.returncode == 0:
        return f"done in {seconds:.0f} s"
    return f"refused in {seconds:.0f} s: {done.stderr.strip().splitlines()[-1]}"


def main(_unit):
    for what, limit, make, words in LIMITS:
        report(f"{limit:,} {what}", *(attempt(make, size, words) for size in (limit, limit + 1)))
