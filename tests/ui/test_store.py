"""What visitors keep has a limit in bytes, and none loses work to another."""

import time

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapely

import explorer as ex
from explorer.ui.controls.export_menu import Downloads
from explorer.ui.jobs.pool import Budget, Pool
from explorer.ui.shell import store as module
from explorer.ui.shell.sizes import bytes_held
from explorer.ui.shell.store import KEPT_SECONDS, SAFE_SECONDS, Store
from explorer.writing import Content

MB = 2**20


@pytest.fixture
def budget():
    return Budget(1000 * MB)


@pytest.fixture
def store(budget):
    return Store(budget)


@pytest.fixture
def wait(monkeypatch):
    def let_pass(seconds):
        later = module.monotonic() + seconds
        monkeypatch.setattr(module, "monotonic", lambda: later)

    return let_pass


def keeping(store, key, megabytes):
    tab = store.enter(key)
    tab.belongings.upload = np.empty(megabytes * MB, np.uint8)
    store.measure()
    return tab


def has_upload(store, key):
    tab = store.enter(key)
    store.leave(key, tab)
    return hasattr(tab.belongings, "upload")


def may_work(tab, **options):
    done = []
    tab.jobs.start("slot", lambda _: True, done.append, "Working", **options)
    tab.jobs.wait(60)
    return bool(done)


def test_who_keeps_too_much_is_refused_and_nobody_else(store):
    large, small = keeping(store, "large", 600), keeping(store, "small", 50)
    assert not may_work(large) and "0.60 GB" in large.jobs.error
    assert may_work(small) and may_work(store.enter("new"))
    assert may_work(large, is_brief=True) and has_upload(store, "large")
    store.end("large")
    assert may_work(store.enter("large")) and not has_upload(store, "large")


def test_who_is_refused_can_still_export(store):
    tab, written = keeping(store, "large", 600), []

    def write():
        written.append(True)
        return Content(b"")

    Downloads(tab.jobs).send("table.csv", lambda: write)
    tab.jobs.wait(60)
    assert written


def test_what_an_open_tab_gains_is_measured_unasked(store, budget):
    tab = keeping(store, "a", 0)
    tab.jobs.start(tab, lambda _: np.empty(600 * MB, np.uint8), lambda got: setattr(tab, "a", got))
    tab.jobs.wait(60)
    deadline = time.monotonic() + 60
    while budget.kept < 600 * MB and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not may_work(tab)


def test_jobs_get_only_the_memory_that_is_not_kept(store, budget):
    keeping(store, "a", 400)
    with pytest.raises(ex.ExplorerError, match=r"the app has 0\.6 GB"):
        Pool(1, budget).submit(bool, 700 * MB)


def test_only_the_absent_who_are_over_their_limit_make_room_and_they_are_told(store, wait):
    for key, megabytes in (("small", 50), ("large", 800)):
        store.leave(key, keeping(store, key, megabytes))
    present = keeping(store, "present", 200)
    assert not may_work(present)  # the other may only be reloading
    wait(SAFE_SECONDS + 1)
    assert may_work(present)
    may_work(present, memory=5000 * MB)
    assert has_upload(store, "small") and not has_upload(store, "large")
    assert [store.take_loss(key) for key in ("small", "large", "large")] == [False, True, False]


def test_a_visit_is_kept_for_hours_and_no_longer(store, wait):
    store.leave("a", keeping(store, "a", 900))
    wait(KEPT_SECONDS - 60)
    assert has_upload(store, "a")
    wait(KEPT_SECONDS + 60)
    assert not has_upload(store, "a")


def test_the_servers_own_data_counts_for_nobody(store, budget):
    data = ex.load(nx.cycle_graph(4_000))
    store.enter("a", [data]).belongings.upload = data.network.distances
    store.measure()
    assert budget.kept < 15 * MB < bytes_held(data, {})


@pytest.mark.parametrize(
    "make",
    [
        lambda: np.ones(2 * MB, np.uint8)[::2],
        lambda: np.frombuffer(bytes(2 * MB)),
        lambda: tuple(f"{number:050}" for number in range(20_000)),
        lambda: np.array([f"{number:050}" for number in range(20_000)], object),
        lambda: pd.DataFrame({"a": np.ones(MB // 4)}),
        lambda: shapely.linestrings(np.ones((300, 300, 2))),
        lambda: shapely.linestrings(np.ones((3, 30_000, 2))),
    ],
)
def test_sizes_are_near_the_truth(make):
    value = make()
    assert 1.8 * MB < bytes_held({"once": value, "again": [value]}, {}) < 2.4 * MB
