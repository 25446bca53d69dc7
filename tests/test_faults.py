"""Degenerate inputs and accidents: each ends in a right result, or in one clear message."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from Bio import Phylo
from scipy.cluster.hierarchy import is_valid_linkage

import explorer as ex
from explorer.cli.main import main
from explorer.exports.exporters import exporters_for
from tests import reference
from tests.exports.test_exports import marks_in
from tests.servers import without_notice

SHAPES = {
    "two nodes": nx.path_graph(2),
    "star": nx.star_graph(6),
    "path": nx.path_graph(7),
    "clique": nx.complete_graph(5),
    "tree": nx.balanced_tree(2, 2),
}


def flows(*weights):
    pairs = [(a, b) for a in "abcde" for b in "abcde" if a != b]
    counts = np.resize(weights, len(pairs))
    return pd.DataFrame(pairs, columns=["from", "to"]).assign(count=counts)


def exported(result, folder):
    """Write every export but the PNGs and workbooks, and check that the saved run reopens."""
    for name in exporters_for(result):
        if not name.endswith((".png", ".xlsx")):
            ex.export(result, folder / name)
    summary = json.loads((folder / "summary.json").read_text("utf-8"))
    assert summary["data_checksum"] == ex.reopen(folder / "run.hierarchy").dataset.checksum
    assert '"names":["0","1"' in (folder / "replay.html").read_text("utf-8")
    return {path.stem: marks_in(path.read_bytes()) for path in folder.glob("*.svg")}


def check_exports_of_a_run(run, folder):
    marks, count = exported(run, folder), run.dataset.network.node_count
    edges = {(str(child), str(parent)) for child, parent in run.best.edges()}
    assert set(pd.read_csv(folder / "tree.csv", dtype=str).itertuples(index=False)) == edges
    assert set(nx.read_graphml(folder / "tree.graphml").edges) == edges
    assert set(nx.read_gexf(folder / "tree.gexf").edges) == edges
    assert np.isfinite(pd.read_csv(folder / "nodes.csv")[["x", "y"]]).sum().tolist() == [count] * 2
    assert pd.read_csv(folder / "history.csv")["best"].tolist() == pytest.approx(
        run.history["best"].tolist()
    )
    assert marks["tree"][0]["segments"] == count and marks["tree"][0]["shapes"] > count
    assert marks["structure"][0]["lines"] == 1 and marks["structure"][1]["boxes"] >= 2
    assert marks["history"][0]["bands"] == 1 and marks["history"][0]["lines"] >= 3


@pytest.mark.parametrize("method", ["paper", "memetic"])
@pytest.mark.parametrize("shape", SHAPES)
def test_trees_of_degenerate_networks(shape, method, tmp_path):
    graph = nx.relabel_nodes(SHAPES[shape], str)
    for criterion in ("stretch", "local-fitness", "tree-step-fitness"):
        run = ex.evolve(ex.load(graph), method=method, criterion=criterion, generations=2)
        scores = run.best.stretch, run.best.local_fitness, run.best.tree_step_fitness
        assert scores == pytest.approx(reference.criteria(graph, run.best.to_networkx()))
    if method == "memetic":
        check_exports_of_a_run(run, tmp_path)


@pytest.mark.parametrize("shape", ["two nodes", "clique"])
def test_every_export_of_a_hierarchy_without_levels(shape, tmp_path):
    count = len(SHAPES[shape])
    marks = exported(ex.infer_regions(ex.load(SHAPES[shape])), tmp_path)
    assert len(pd.read_csv(tmp_path / "regions.csv")) == count
    assert is_valid_linkage(pd.read_csv(tmp_path / "linkage.csv").to_numpy(float))
    assert Phylo.read(tmp_path / "hierarchy.nwk", "newick").count_terminals() == count
    pairs = pd.read_csv(tmp_path / "pairs.csv")
    assert pairs["fitted"].tolist() == pytest.approx([1] * count * (count - 1))
    assert marks["map"][0]["shapes"] == count
    assert marks["dendrogram"][1]["images"] == 1 and marks["dendrogram"][1]["boxes"] >= 1
    assert marks["fit"][0]["shapes"] >= 1 and marks["fit"][0]["lines"] == 1


@pytest.mark.parametrize("source", [nx.empty_graph(1), nx.Graph([(0, 0)]), flows(0)])
@pytest.mark.parametrize("work", [ex.evolve, ex.infer_regions])
def test_nothing_to_work_on(source, work):
    with pytest.raises(ex.ExplorerError, match=r"no (link|flow)|at least one link"):
        work(ex.load(source))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["search", "paper"])
@pytest.mark.parametrize("objective", ["poisson", "chi2", "squared"])
@pytest.mark.parametrize("weights", [(1e-90, 3e-90, 7e-90), (1e90, 3e90, 7e90), (1e-30, 1e30, 1)])
def test_huge_and_tiny_weights(weights, objective, method):
    hierarchy = ex.infer_regions(ex.load(flows(*weights)), method=method, objective=objective)
    h = hierarchy.distances().to_numpy()
    assert (h[:, None] <= np.maximum(h[:, :, None], h) + 1e-12).all()
    assert 0 <= hierarchy.objective_value <= hierarchy.baseline_value * (1 + 1e-9) < np.inf


@pytest.mark.parametrize("weights", [(1e308, 1e307), (1e-320, 1e-310), (1e-200, 1e200)])
def test_weights_beyond_arithmetic_are_refused(weights):
    with pytest.raises(ex.ExplorerError, match=r"too small to square|weights run from"):
        ex.infer_regions(ex.load(flows(*weights)), objective="squared")


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_before_the_first_generation_leaves_the_earlier_results(tmp_path):
    assert main(["evolve", "karate", "--generations", "0", "--out", str(tmp_path)]) == 0
    earlier = {path: path.read_bytes() for path in tmp_path.iterdir()}
    script = """if True:
        import sys, time
        from explorer.cli import finishing, main
        finishing.add_record = lambda *_: print(flush=True) or time.sleep(600)
        sys.exit(main.main())"""
    words = ["evolve", "grid", "--overwrite", "--out", tmp_path]
    with subprocess.Popen(
        [sys.executable, "-c", script, *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        said = without_notice(process.stderr.read().decode())
        assert said == "hierarchy-explorer: Interrupted. Nothing was saved.\n"
    assert process.returncode == 130
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == earlier


def test_nowhere_to_keep_compiled_code_is_one_message(tmp_path):
    """As in a read-only install with a read-only home."""
    (tmp_path / "file").touch()
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
    }
    command = [sys.executable, "-m", "explorer", "info", "karate"]
    said = subprocess.run(command, env=os.environ | nowhere, capture_output=True, text=True).stderr
    assert "NUMBA_CACHE_DIR" in said and said.count("\n") == 1


def test_the_kernels_keep_within_their_arrays(tmp_path):
    """The property tests of all kernels, compiled anew with numba's bounds checks."""
    names = (
        "trees/test_scoring",
        "trees/test_evolution",
        "trees/test_memetic",
        "trees/test_travel",
        "regions/test_regions",
        "regions/test_region_search",
        "regions/test_modular",
        "regions/test_rule_search",
        "plots/test_plots",
        "studies/test_studies",
    )
    files = [f"tests/{name}.py" for name in names]
    chosen = "hypothesis or repulsion or (estimates and hubs)"
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0", "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-n0", "-q", "-k", chosen, *files],
        env=os.environ | checked,
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
