"""The app admits jobs by the memory that they need."""

import os
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import pytest

import explorer as ex
from explorer.footprints import memory_needed
from explorer.memory import GIGABYTE, memory_limit
from explorer.regions.settings import RegionSettings
from explorer.studies.plans import plan_sweep
from explorer.studies.workers import workers_within
from explorer.trees.settings import Settings
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.jobs.pool import BUDGET


@pytest.fixture
def visitors(monkeypatch):
    """Starts a visitor's job that takes so many of 5 GB, until its event is set."""
    monkeypatch.setattr(BUDGET, "total", 5 * GIGABYTE)
    events = []

    def start(gigabytes):
        jobs = Jobs()
        events.append(release := threading.Event())
        jobs.start("slot", lambda _: release.wait(60), bool, "Busy", memory=gigabytes * GIGABYTE)
        jobs.wait(60, until=lambda: jobs.activity)
        return jobs, release

    yield start
    for event in events:
        event.set()


def test_a_job_waits_for_memory_says_so_and_is_not_passed(visitors):
    (first, release), (second, _), (third, _), (tiny, _) = map(visitors, (3, 3, 1, 0))
    assert first.activity == tiny.activity == "Busy"
    assert second.activity == third.activity == "Waiting for other work to free memory"
    release.set()
    for jobs in (second, third):
        jobs.wait(60, until=lambda jobs=jobs: jobs.activity == "Busy")
        assert jobs.activity == "Busy"


def test_a_cancelled_job_gives_up_its_place(visitors):
    _, (second, _), (third, _) = map(visitors, (3, 3, 1))
    second.cancel()
    third.wait(60, until=lambda: third.activity == "Busy")
    assert third.activity == "Busy"


@pytest.mark.parametrize("settings", [RegionSettings("search", effort=0.001), Settings.of()])
def test_the_estimate_is_near_what_is_allocated(settings):
    def work(data):
        if isinstance(settings, Settings):
            return ex.evolve(data, generations=1)
        return ex.infer_regions(data, **settings.describe())

    work(ex.load("us-airports" if isinstance(settings, Settings) else "karate"))  # compiles
    size = 2_500 if isinstance(settings, Settings) else 600
    data = ex.load(nx.barabasi_albert_graph(size, 3, seed=0))
    estimate = memory_needed(data, settings)
    tracemalloc.start()
    try:
        work(data)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < estimate < 3 * peak


def test_distances_that_are_there_are_not_counted_again():
    data = ex.load(nx.barabasi_albert_graph(2_500, 3, seed=0))
    before = memory_needed(data, Settings.of())
    _ = data.network.distances.reciprocals
    assert memory_needed(data, Settings.of()) < before / 5


def test_a_study_takes_only_the_workers_that_fit(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 16)
    data = ex.load(nx.cycle_graph(5_000))
    plan = plan_sweep("method", ["modular", "search"], regions=True)
    count, needed = workers_within(6 * GIGABYTE, plan, data)
    assert count == 2 and 5 * GIGABYTE < needed < 6 * GIGABYTE


def test_the_limit_can_be_given(monkeypatch):
    monkeypatch.setenv("EXPLORER_MEMORY_GB", "1.5")
    assert memory_limit() == 1.5 * GIGABYTE
    monkeypatch.setenv("EXPLORER_MEMORY_GB", "6GB")
    with pytest.raises(ex.ExplorerError, match="number of gigabytes"):
        memory_limit()


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs an affinity mask")
def test_threads_are_as_many_as_the_cores_that_the_process_may_use(monkeypatch):
    sizes, start = [], ThreadPoolExecutor.__init__

    def note_size(pool, size):
        sizes.append(size)
        start(pool, size)

    monkeypatch.setattr(ThreadPoolExecutor, "__init__", note_size)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2})
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "64")
    data = ex.load(nx.karate_club_graph())
    ex.evolve(data, generations=1)
    for method in ("modular", "search"):
        ex.infer_regions(data, method=method, effort=0.01)
    assert len(sizes) >= 3 and max(sizes) <= 3


def test_no_module_counts_the_cores_for_itself():
    sources = Path(ex.__file__).parent.rglob("*.py")
    assert [file.name for file in sources if "cpu_count" in file.read_text("utf-8")] == ["cores.py"]
