"""Work that would take minutes or hours must end when asked. The bounds are far from tight."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.regions.models.quantiles import quantiles
from explorer.stopping import checkpoint, interruptibly
from explorer.trees.local_search.exchange import anneal
from explorer.ui.jobs.jobs import Jobs

PATIENCE = 20


@pytest.fixture(scope="module")
def airports():
    return ex.load("us-airports")


def fit(**settings):
    return lambda data, size: ex.infer_regions(data, effort=size, **settings)


def check(data, size):
    quick = ex.infer_regions(data, effort=0.001)
    ex.check_regions(replace(quick, settings=replace(quick.settings, effort=size)), folds=2)


def sweep(data, size):
    with ThreadPoolExecutor(1) as executor:
        ex.sweep(data, "effort", [size], regions=True, runs=2, executor=executor)


def evolve(data, size):
    ex.evolve(data, population=max(int(size), 3), generations=int(size), patience=0)


WORK = {
    "modular": fit(),
    "spatial": fit(spatial=True),
    "search": fit(method="search"),
    "check": check,
    "sweep": sweep,
    "memetic": evolve,
}


@pytest.mark.parametrize("name", WORK)
def test_cancel_frees_the_jobs_thread(airports, name):
    WORK[name](ex.load("us-state-flights"), 0.001)  # compiling cannot be stopped
    jobs, ended = Jobs(), threading.Event()

    def work(_):
        try:
            WORK[name](airports, 1000)
        finally:
            ended.set()

    jobs.start("slot", work, pytest.fail, "Working")
    assert not ended.wait(1)
    jobs.cancel()
    assert ended.wait(PATIENCE)
    jobs.wait()
    assert jobs.error == ""


def test_a_kernel_sees_the_request_while_it_runs():
    """A sweep is one call of one kernel, and is slow on so deep a tree."""
    tree, rng = ex.baseline(ex.load("karate")), np.random.default_rng(0)
    anneal(tree, np.ones(1), rng)
    path = ex.load(nx.circular_ladder_graph(6_000))
    deep, stop = ex.baseline(path), ex.Stop()
    _ = path.network.distances.reciprocals, path.network.distances.closeness
    threading.Timer(0.2, stop.request).start()
    started = time.thread_time()
    with pytest.raises(ex.Stopped):
        stop.run(anneal, deep, np.ones(1), rng)
    assert time.thread_time() - started < 3  # the whole sweep takes over ten times that


def test_ctrl_c_stops_the_work_behind_it():
    ended = threading.Event()

    def work():
        signal.raise_signal(signal.SIGINT)
        try:
            for _ in range(100 * PATIENCE):
                checkpoint()
                time.sleep(0.01)
        except ex.Stopped:
            ended.set()

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a notebook's test leaves its own
    with pytest.raises(KeyboardInterrupt):
        interruptibly(work)
    assert ended.wait(PATIENCE)
    assert ex.evolve(ex.load("karate"), generations=1).last_generation == 1


def test_ones_own_code_runs_on_ones_own_thread():
    threads = set()
    noting = ex.Criterion(lambda _: threads.add(threading.current_thread()) or 1.0, "lower")
    ex.evolve(ex.load("karate"), criterion=noting, method="paper", generations=1)
    assert threads == {threading.current_thread()}


@given(st.lists(st.lists(st.floats(1e-9, 1e9) | st.just(1.0), min_size=1), min_size=1))
def test_quantiles_in_steps_are_numpys(blocks):
    shares = np.linspace(0, 1, 13)
    found = quantiles([np.sort(block) for block in blocks], shares)
    assert found.tolist() == np.quantile(np.concatenate(blocks), shares).tolist()
