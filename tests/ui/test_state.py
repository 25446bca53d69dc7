import threading
import time

import networkx as nx
import pytest

import explorer as ex
from explorer.regions.settings import RegionSettings
from explorer.trees.comparison import Choice
from explorer.trees.scoring.criteria import LOCAL_FITNESS
from explorer.trees.settings import Settings
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.jobs.pool import Budget, Pool
from explorer.ui.shell.workspace import Workspace


@pytest.fixture
def workspace():
    workspace = Workspace(
        [ex.load("karate"), ex.load(nx.empty_graph(3)), ex.load("les-miserables")]
    )
    workspace.evolution.settings = Settings.of(method="paper", seed=1, generations=12)
    workspace.network.load()
    workspace.jobs.wait()
    return workspace


def test_stepping_playing_and_scrubbing_show_the_librarys_run(workspace):
    evolution, timeline, jobs = workspace.evolution, workspace.evolution.timeline, workspace.jobs
    expected = ex.evolve(evolution.dataset, method="paper", seed=1, generations=12)
    for _ in range(3):  # faster than frames come
        timeline.step()
    jobs.wait()
    assert timeline.shown == evolution.run.last_generation == 3
    timeline.speed = 60
    timeline.play()
    jobs.wait()
    assert timeline.at_end and not timeline.playing
    assert evolution.run.history.equals(expected.history)
    timeline.seek(2)
    jobs.wait()
    assert evolution.drawing.tree.edges() == expected.tree(2).edges()
    trailing = [best for best, *_ in evolution.curve(LOCAL_FITNESS).values()]
    assert trailing == [record.best.local_fitness for record in expected.records]
    assert len(workspace.belongings.runs) == 1


def test_a_change_of_data_in_mid_run(workspace):
    workspace.evolution.timeline.play()
    workspace.jobs.poll()
    workspace.network.source = list(workspace.network.options().values())[2]
    workspace.jobs.wait()
    assert workspace.evolution.timeline.shown == 0
    assert workspace.evolution.drawing.tree.network.node_count == 77


def test_data_without_a_tree_gives_a_message_and_the_app_lives_on(workspace):
    karate, empty, *_ = workspace.network.options().values()
    workspace.network.source = empty
    workspace.jobs.wait()
    assert "at least one link" in workspace.jobs.error
    workspace.network.source = karate
    workspace.jobs.wait()
    assert workspace.evolution.timeline.shown == 0


def test_a_cancelled_run_goes_on_to_the_same_result(workspace):
    evolution, jobs = workspace.evolution, workspace.jobs
    evolution.timeline.seek(12)
    jobs.poll()
    jobs.cancel()
    jobs.wait()
    assert evolution.timeline.shown < 12
    evolution.timeline.seek(12)
    jobs.wait()
    expected = ex.evolve(evolution.dataset, method="paper", seed=1, generations=12)
    assert evolution.run.history.equals(expected.history)


def test_a_cancelled_skip_shows_and_keeps_what_was_bred_and_breeds_no_more(workspace):
    evolution, jobs = workspace.evolution, workspace.jobs
    evolution.restart(settings=Settings.of("paper", seed=1, generations=10_000, patience=0))
    jobs.wait()
    evolution.timeline.seek(10_000)
    jobs.wait(until=lambda: len(evolution._now.records) > 30)
    jobs.cancel()
    bred = len(evolution._now.records)
    jobs.wait()
    shown = evolution.timeline.shown
    assert shown == bred - 2 and len(evolution._now.records) == bred
    assert workspace.belongings.runs[-1].last_generation == shown
    evolution.timeline.seek(shown + 5)
    jobs.wait()
    expected = ex.evolve(
        evolution.dataset, method="paper", seed=1, generations=shown + 5, patience=0
    )
    assert evolution.run.history.equals(expected.history)


def test_any_slot_takes_any_tree_or_the_baseline(workspace):
    comparison, jobs = workspace.pages["compare"].model, workspace.jobs
    comparison.run_count = 2
    comparison.turn_to(workspace.network.dataset)
    jobs.wait()
    run, (first, second, _) = comparison.current_runs[1], comparison.slots
    comparison.place(first, Choice(run, 3, 9))
    comparison.place(second, None)
    jobs.wait()
    assert first.drawing.tree.stretch == run.records[3].scores[9]
    assert second.drawing.tree.stretch == run.baseline.stretch


def test_a_search_is_followed_scrubbed_and_drilled_into(workspace):
    regions, jobs, data = (
        workspace.pages["regions"].model,
        workspace.jobs,
        ex.load("us-state-flights"),
    )
    regions.fit(data, RegionSettings(effort=0.1))
    jobs.wait()
    final = regions.hierarchy
    assert final.objective_value == ex.infer_regions(data, effort=0.1).objective_value
    regions.timeline.seek(0)
    jobs.wait()
    assert regions.hierarchy.objective_value > final.objective_value
    regions.timeline.seek(regions.timeline.horizon)
    jobs.wait()
    assert regions.belongings.fits == [regions.hierarchy] == [final]

    inside = regions.section == regions.section["CA"]
    regions.drill(data.flows.ids.index("CA"))
    assert (regions.section > 0).equals(inside)
    for count, k in enumerate(regions.cuts, 1):
        assert final.section(k)[inside].nunique() == count
    regions.drill(None)
    assert regions.section.equals(final.section(5))


def test_play_takes_up_a_cancelled_search(workspace):
    regions, jobs = workspace.pages["regions"].model, workspace.jobs
    regions.fit(ex.load("les-miserables"), RegionSettings(effort=0.3))
    while regions.hierarchy is None:
        jobs.poll()
        time.sleep(0.002)
    jobs.cancel()
    jobs.wait()
    regions.timeline.play()
    jobs.wait()
    assert regions.is_finished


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
    view.state.timeline.play()  # searches again, to the same end
    view.jobs.wait()
    assert view.state.timeline.last > 0
    assert view.section.equals(hierarchy.section(5))
