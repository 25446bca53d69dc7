"""After a reload, every page of the tab is as it would have been without one."""

from dataclasses import replace
from itertools import cycle, permutations
from urllib.parse import parse_qsl

import networkx as nx
import pytest

import explorer as ex
from explorer.exports.saved.archive import saved_content
from explorer.ui.evolve.pins import Pins
from explorer.ui.regions.analyses import RegionAnalyses
from explorer.ui.shell.address import address_of, go_to
from explorer.ui.shell.left_pages import LeftPages
from explorer.ui.shell.workspace import Workspace
from explorer.ui.studies.model import Request
from tests.ui.test_menu_state import MENU, opened

RUN = "data=karate&method=paper&seed=3&generation=2&reached=4"
LEFT_AT = {
    "evolve": RUN,
    "inside": f"{RUN}&children=3&pair=2&move=1",
    "compare": f"{RUN}&runs=2&first=7&b=baseline",
    "navigate": f"{RUN}&from=5&to=26&panel=outline&step=1",
    "regions": "data=les-miserables&effort=0.1&k=7&panel=dendrogram",
    "game": "board=florentine&first=4",
    "studies": "data=florentine",
}


class BrowserTab:
    """Does what the frame and the browser do with the addresses."""

    def __init__(self, values, belongings=None, queries=None):
        self.workspace, self.queries = Workspace(belongings=belongings), dict(queries or {})
        self.left = LeftPages(self.workspace)
        self.left.remember(self.queries)
        self.workspace.param.watch(self._turn, "page")
        self.go_to(values)

    def _turn(self, event):
        if event.old:
            self.workspace.pages[event.old].leave()
        self.workspace.pages[event.new].enter()
        self.queries |= self.left.queries()

    def go_to(self, values):
        go_to(self.workspace, values)
        self.workspace.jobs.wait()

    def open(self, page):
        self.left.turn_to(page)
        self.workspace.jobs.wait()
        assert self.workspace.jobs.error == ""
        return address_of(self.workspace)

    def reloaded(self):
        return BrowserTab(address_of(self.workspace), self.workspace.belongings, self.queries)


def used_tab():
    tab = BrowserTab({})
    for page, query in LEFT_AT.items():
        tab.go_to({"page": page, **dict(parse_qsl(query))})
    return tab


@pytest.mark.parametrize(("last", "order"), list(zip([*LEFT_AT, "runs"], cycle([1, -1]))))
def test_each_page_opens_as_it_was_left(last, order):
    tab = used_tab()
    tab.open(last)
    again = tab.reloaded().reloaded()
    for page in list(LEFT_AT)[::order]:
        address = again.open(page)
        assert address == tab.open(page)
        assert dict(parse_qsl(LEFT_AT[page])).items() <= address.items()


@pytest.mark.parametrize(
    "steps", list(permutations(["reload", "other data", "other generation"], 2))
)
def test_a_page_that_was_left_does_not_undo_later_work(steps):
    def after(steps):
        tab = used_tab()
        tab.open("evolve")
        for step in steps:
            if step == "reload":
                tab.open("regions")
                tab = tab.reloaded()
                tab.open("evolve")
            elif step == "other data":
                tab.workspace.network.source = "florentine"
            else:
                tab.workspace.evolution.timeline.seek(5)
            tab.workspace.jobs.wait()
        return [tab.open(page) for page in ("inside", "compare", "evolve")]

    assert after(steps) == after([step for step in steps if step != "reload"])


@pytest.mark.parametrize("name", ["evolve", "compare", "navigate", "regions"])
def test_looks_are_set_before_there_is_anything_to_draw(name):
    looks = {"colour": "degree", "network": "on", "hints": "on", "flows": "on"}
    looks |= {f"small-{at}": "7" for at in (1, 2, 3)}
    workspace = Workspace()
    page = workspace.pages[name]
    page.looks.texts, controls = looks, page.build().looks
    defaults = {own: control.value for own, control in controls.items()}
    page.looks.tie(controls)
    assert controls and all(controls[own].value != defaults[own] for own in controls)
    page.looks.texts = dict.fromkeys(looks, "-1")
    assert {own: control.value for own, control in controls.items()} == defaults


@pytest.mark.parametrize("last", ["inside", "navigate", "game", "data"])
def test_runs_opens_on_the_run_that_was_last_on_show(last):
    tab = BrowserTab({"data": "florentine", "generation": "1"})
    tab.open("runs")
    tab.go_to({"data": "karate", "generation": "1"})
    tab.open(last)
    again = tab.reloaded()
    again.open("runs")
    assert again.workspace.pages["runs"].model.chosen.dataset.title == "karate"


def test_back_from_other_data_keeps_the_generation():
    tab = BrowserTab({"data": "karate", "generation": "3"})
    address = tab.open("data")
    tab.go_to({"data": "florentine"})
    tab.go_to(address)
    assert tab.open("evolve")["generation"] == "3"


def test_a_page_whose_upload_has_gone_opens_afresh():
    tab = BrowserTab({}, queries={"regions": "data=gone.csv&version=12345678"})
    tab.left.turn_to("regions")
    tab.workspace.jobs.wait()
    assert tab.workspace.page == "regions" and "gone.csv" in tab.workspace.jobs.notice
    assert tab.workspace.pages["regions"].model.is_finished


def test_pins_that_wait_are_there_for_the_same_menu_only():
    workspace = opened(MENU)
    pins = Pins(workspace.evolution)
    pins.pin(workspace.evolution.tree.network.ids.index("ANC"))
    again = opened(address_of(workspace), belongings=workspace.belongings)
    assert "ANC" in pins.waiting and Pins(again.evolution).waiting == pins.waiting
    other = opened(MENU | {"root": "ATL"}, belongings=workspace.belongings)
    assert Pins(other.evolution).waiting == {}


def test_pins_wait_through_other_data_but_not_once_they_are_searched_with():
    workspace = opened(MENU)
    address, pins = address_of(workspace), Pins(workspace.evolution)
    pins.pin(workspace.evolution.tree.network.ids.index("ANC"))
    workspace.network.source = "karate"
    workspace.jobs.wait()
    assert pins.waiting == {}
    for are_waiting in (True, False):
        go_to(workspace, address)
        workspace.jobs.wait()
        assert ("ANC" in pins.waiting) == are_waiting
        pins.search_again()
        workspace.jobs.wait()


def dropped(*results):
    tab = BrowserTab({"page": "runs"})
    for result in results:
        tab.workspace.pages["runs"].reopen("run.hierarchy", saved_content(result).data)
        tab.workspace.jobs.wait()
    return tab


@pytest.mark.parametrize("source", ["karate", nx.petersen_graph()])
def test_saved_runs_of_one_network_can_be_compared(source):
    data = ex.load(source)
    runs = [ex.evolve(data, method="paper", seed=seed, generations=2) for seed in (8, 9)]
    tab = dropped(*runs)
    tab.open("compare")
    offered = tab.workspace.pages["compare"].model.current_runs
    assert {run.settings for run in runs} < {run.settings for run in offered}
    assert len(tab.workspace.belongings.datasets) == (source != "karate")


def test_two_saved_runs_with_the_same_settings_and_other_trees_both_stay():
    one, other = (ex.evolve(ex.load("karate"), method="paper", seed=seed) for seed in (1, 2))
    kept = dropped(one, replace(other, settings=one.settings)).workspace.belongings.runs
    assert [run.best.stretch for run in kept] == [one.best.stretch, other.best.stretch]


def test_a_study_says_when_the_controls_have_moved_on():
    tab = BrowserTab({"page": "studies", "data": "florentine", "study": "elite", "runs": "1"})
    view = tab.workspace.pages["studies"].build()
    assert "earlier choices" not in view._title.object
    view._controls.show(Request("elite", 2))
    assert "earlier choices: elite, 1 run." in view._title.object


def test_a_tab_that_goes_while_it_plays_keeps_its_run_and_tells_no_view():
    workspace, heard = BrowserTab({"data": "karate"}).workspace, []
    timeline = workspace.evolution.timeline
    timeline.play()
    workspace.jobs.wait(until=lambda: timeline.shown >= 2)
    for model in (timeline, workspace.evolution, workspace.jobs):
        model.param.watch(heard.append, list(model.param))
    workspace.close()
    assert not heard
    assert workspace.belongings.runs[0].last_generation == timeline.shown


def test_the_optimum_that_was_shown_is_not_the_players():
    page = BrowserTab({"page": "game", "swaps": "optimum"}).workspace.pages["game"]
    assert page.model.own_trees == page.model.trees[:1] != page.model.trees


def test_a_new_start_keeps_the_board():
    game = BrowserTab({"page": "game", "board": "karate"}).workspace.pages["game"].model
    other = (
        BrowserTab({"page": "game", "board": "karate", "first": "1"}).workspace.pages["game"].model
    )
    assert game.board.dataset.checksum == other.board.dataset.checksum
    assert game.tree.id_edges() != other.tree.id_edges()


def test_saved_regions_are_told_from_the_catalogue():
    workspace = dropped(ex.infer_regions(ex.load("karate"))).workspace
    labels = [label for label in workspace.flows.options() if "Karate" in label]
    assert labels == ["Karate club, as saved", "Karate club"]


@pytest.mark.parametrize("own", ["criterion", "start", "mutation"])
def test_a_saved_run_with_own_parts_survives_a_reload(own):
    data = ex.load("karate")
    parts = {
        "criterion": ex.Criterion(lambda tree: tree.structure.diameter, "lower"),
        "start": ex.evolve(data, generations=0).best,
        "mutation": lambda tree, rng: tree,
    }
    run = ex.evolve(data, method="paper", generations=3, **{own: parts[own]})
    tab = dropped(run)
    again = tab.reloaded().workspace
    assert again.jobs.error == "" and again.evolution.run.history.equals(run.history)
    assert "Drop that on Runs" in BrowserTab(address_of(again)).workspace.jobs.error


def test_a_reopened_search_plays_every_step():
    tab = BrowserTab({"page": "regions", "data": "karate"})
    last = tab.workspace.pages["regions"].model.timeline.last
    workspace, shown = tab.reloaded().workspace, []
    timeline = workspace.pages["regions"].model.timeline
    timeline.speed = 60
    timeline.param.watch(lambda event: shown.append(event.new), "shown")
    timeline.play()
    workspace.jobs.wait()
    assert last > 1 and [step for step in shown if step >= 0] == list(range(last + 1))


def test_a_check_survives_a_reload():
    tab = BrowserTab({"page": "regions", "data": "karate", "effort": "0.05"})
    analyses = RegionAnalyses(tab.workspace.pages["regions"].model, tab.workspace.jobs)
    analyses.check()
    tab.workspace.jobs.wait()
    again = tab.reloaded().workspace
    kept = RegionAnalyses(again.pages["regions"].model, again.jobs).check(start=False)
    assert kept is analyses.check() and kept is not None


def test_the_groups_of_a_saved_run_stay_when_others_are_compared():
    regions = ex.cut_regions(ex.infer_regions(ex.load("karate"), effort=0.05))
    saved = regions.compared_with(regions.section % 2)
    workspace = dropped(saved).workspace
    model = workspace.pages["regions"].model
    model.annotate(compared=regions.compared_with(regions.section % 3).annotations.compared)
    assert workspace.belongings.groups[model.shown.dataset] == [saved.annotations.compared]


def test_playing_a_reopened_search_keeps_the_fit_and_so_its_checks():
    workspace = BrowserTab({"page": "regions", "data": "karate"}).reloaded().workspace
    model = workspace.pages["regions"].model
    fit = model.hierarchy
    model.timeline.speed = 60
    model.timeline.play()
    workspace.jobs.wait()
    assert model.has_stages and model.is_finished and model.hierarchy is fit


def test_a_run_keeps_its_number_as_others_come_and_go(monkeypatch):
    monkeypatch.setattr("explorer.ui.state.belongings.MAX_RUNS", 1)
    data, belongings = ex.load("florentine"), Workspace().belongings
    belongings.add_fit(fit := ex.infer_regions(data, effort=0.01))
    for seed in range(2):
        belongings.add_runs(run := ex.evolve(data, method="paper", generations=1, seed=seed))
    assert belongings.results == [fit, run]
    assert [belongings.number_of(own) for own in (fit, run)] == [1, 3]


def test_the_address_keeps_a_guide_whose_tree_is_on_its_way():
    workspace, guides = Workspace(), set()
    workspace.param.watch(lambda event: workspace.pages[event.new].enter(), "page")
    workspace.on_change(lambda *_: guides.add(workspace.pages["navigate"].address().get("guide")))
    go_to(workspace, {"page": "navigate", "data": "karate", "guide": "paper"})
    workspace.jobs.wait()
    assert guides - {None} == {"paper"}
