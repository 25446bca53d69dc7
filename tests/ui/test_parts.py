"""Jobs, history, and parts of pages that work on their own."""

import threading
import time
from dataclasses import dataclass

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.regions.partitions.overlaps import are_same_places
from explorer.ui.controls.name_search import NameSearch
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.jobs.pool import Budget, Pool
from explorer.ui.navigate.routes import outcome, route_markup
from explorer.ui.state.state import History, State


@dataclass(frozen=True)
class Count:
    value: int = 0


@given(st.lists(st.sampled_from(["add", "slide", "undo", "redo"]), max_size=30))
def test_undo_and_redo_move_along_a_list_of_states(moves):
    history, values, at, last = History(State("page")), [0], 0, ""
    for number, move in enumerate(moves, 1):
        if move in ("add", "slide"):
            state = history.present.having(Count(number))
            history = history.after(state, "slider" if move == "slide" else "")
            at += not move == last == "slide"
            values[at:], last = [number], move
        elif 0 <= at + (step := 1 if move == "redo" else -1) < len(values):
            history = history.redone() if move == "redo" else history.undone()
            at, last = at + step, move
        states = (*history.past, history.present, *history.future)
        assert [state.of(Count).value for state in states] == values and len(history.past) == at


def test_long_jobs_at_the_head_of_a_crowd_do_not_hold_it_up():
    pool, release, done = Pool(3, Budget(0)), threading.Event(), threading.Semaphore(0)
    for work in [release.wait] * 2 + [done.release] * 20:
        pool.submit(work)
    have_ended = [done.acquire(timeout=30) for _ in range(20)]
    release.set()
    assert all(have_ended)


def test_closing_ends_the_work():
    jobs, begun, ended = Jobs(), threading.Event(), threading.Event()

    def work(job):
        begun.set()
        try:
            for _ in range(3000):
                job.report()
                time.sleep(0.01)
        finally:
            ended.set()

    jobs.start("slot", work, pytest.fail)
    assert begun.wait(20)
    jobs.close()
    assert ended.wait(20)
    jobs.wait()
    assert jobs.error == ""


def test_a_route_marks_its_gaps_and_its_hops_against_links():
    data = ex.load(nx.path_graph(84, nx.DiGraph))
    route = [data.network.ids.index(str(node)) for node in range(84)]
    forward, backward = route_markup(data, route), route_markup(data, route[::-1])
    assert forward.startswith("0 → 1") and "24 more nodes" in forward and "←" not in forward
    assert "→" not in backward
    assert (outcome(route[:21], route[-1]), outcome(route[:2], route[1])) == (
        "gave up after 20 hops",
        "1 hop",
    )


def test_names_are_found_whatever_their_accents():
    box = NameSearch("From", print)
    box.offer(("Salvador_Dalí", "Łódź", "Straße", "Smith", "Smith"), tuple("abcde"))
    assert box.matches("smi") == [(3, "Smith (d)"), (4, "Smith (e)")]
    found = [box.matches(typed)[0][0] for typed in ("dor Dali", "lodz", "STRASSE", "Dalí")]
    assert found == [0, 1, 2, 0]


def test_fits_that_share_a_few_codes_by_chance_are_not_compared():
    codes = pd.Index(range(100))
    assert are_same_places(codes, codes[:10]) and not are_same_places(codes, codes + 96)


def test_views_can_be_read_from_python():
    data = ex.load("karate")
    run = ex.evolve(data, method="paper", generations=5)
    assert ex.view(run).tree is run.records[-1].best
    assert ex.view(run.best).tree is run.best
    assert ex.view(data, method="paper").run.last_generation == 0
    assert ex.view([run]).state.slots[0].drawing.tree is run.best
    hierarchy = ex.infer_regions(ex.load("us-state-flights"), effort=0.05)
    view = ex.view(hierarchy)
    assert view.section.equals(hierarchy.section(5))
    view.tab.play_or_pause()  # searches again, to the same end
    view.tab.jobs.wait()
    assert view.state.timeline.last > 0 and view.regions.hierarchy is hierarchy


def test_a_view_of_what_cannot_be_shown_is_refused():
    with pytest.raises(ex.ExplorerError, match="at least one link"):
        ex.view(ex.load(nx.empty_graph(3)))
    runs = [ex.evolve(ex.load(name), generations=0) for name in ("karate", "florentine")]
    with pytest.raises(ex.ExplorerError, match="same data"):
        ex.view(runs)
