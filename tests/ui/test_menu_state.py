"""A menu in the app's models: one state for the run, the address and the other pages."""

from xml.etree import ElementTree

import pytest

import explorer as ex
from explorer.ui.evolve.pins import Pins
from explorer.ui.shell.address import address_of, go_to
from explorer.ui.shell.workspace import Workspace
from explorer.ui.trees.preset_select import preset_select

MENU = {"data": "us-airports", "method": "memetic", "generations": "1", "generation": "1"}
MENU |= {"root": "ORD", "max_children": "40", "follow_links": "on"}


def opened(values, **given):
    workspace = Workspace(**given)
    go_to(workspace, values)
    workspace.jobs.wait()
    return workspace


def test_a_moved_page_is_in_the_next_run_and_its_address():
    workspace = opened(MENU)
    evolution, pins = workspace.evolution, Pins(workspace.evolution)
    tree, flows, before = evolution.tree, evolution.dataset.flows, address_of(workspace)
    ids, node = tree.network.ids, tree.network.ids.index("ANC")
    linking = {flows.ids[at] for at in flows.weights[:, [flows.ids.index("ANC")]].nonzero()[0]}
    places = pins.places_for(node)
    assert places and {ids[place] for place in places} < linking
    pins.move(node, places[-1])
    assert pins.wanted["ANC"] == ids[places[-1]] and address_of(workspace) == before
    wanted = pins.wanted
    pins.search_again()
    workspace.jobs.wait()
    assert not pins.waiting and wanted.items() <= set(evolution.tree.id_edges())
    assert opened(address_of(workspace)).evolution.tree.id_edges() == evolution.tree.id_edges()
    pins.unpin(node)
    assert "ANC" not in pins.wanted and "ANC" in dict(evolution.settings.keep)


def test_a_long_table_is_held_for_its_own_browser():
    workspace = opened(MENU)
    visits = dict.fromkeys(workspace.evolution.dataset.flows.ids, 2)
    workspace.evolution.restart(settings=workspace.evolution.settings.changed("visits", visits))
    workspace.jobs.wait()
    address = address_of(workspace)
    assert len(address["visits"]) < 30
    again = opened(address, belongings=workspace.belongings)
    assert again.evolution.settings == workspace.evolution.settings
    assert "only for the browser that gave it" in opened(address).jobs.error


def test_other_data_drops_the_constraints_that_name_nodes():
    workspace = opened(MENU | {"keep": '[["ATL","ORD"]]'})
    workspace.network.source = "karate"
    workspace.jobs.wait()
    assert workspace.jobs.error == ""
    assert workspace.evolution.settings.constraints == {"max_children": 40, "follow_links": True}


def test_the_rival_without_limits_shows_their_price():
    values = MENU | {"data": "karate", "root": "0", "max_children": "4", "rival": "without limits"}
    evolution, data = opened(values).evolution, ex.load("karate")
    free = ex.evolve(data, root="0", generations=1)
    assert evolution.rival_curve() == free.history["best"].tolist()
    assert evolution.run.best.stretch > free.best.stretch


@pytest.mark.parametrize("page", ["inside", "navigate", "compare", "runs"])
def test_other_pages_take_a_run_that_spans_only_some_nodes(page):
    workspace = opened(MENU)
    assert workspace.evolution.run.unreached
    workspace.turn_to(page)
    workspace.pages[page].build().exporters()
    workspace.jobs.wait()
    assert workspace.jobs.error == ""


def test_a_refused_search_keeps_the_menu_and_the_waiting_changes():
    workspace = opened(MENU | {"data": "karate", "root": "0", "max_children": "4"})
    evolution, pins = workspace.evolution, Pins(workspace.evolution)
    tree, root = evolution.tree, evolution.tree.network.ids.index("0")
    pins.pin_entries(root)
    pins.move(next(n for n in tree.network.neighbours(root) if tree.shape.parent[n] != root), root)
    waiting = pins.waiting
    pins.search_again()
    workspace.jobs.wait()
    assert "5 children" in workspace.jobs.error
    assert evolution.is_ready and evolution.tree is tree and pins.waiting == waiting
    evolution.restart(settings=evolution.settings.changed("max_children", 5))
    workspace.jobs.wait()
    pins.search_again()
    workspace.jobs.wait()
    assert waiting.items() <= set(evolution.tree.id_edges())


def test_constraints_outlast_a_turn_through_the_other_methods():
    workspace = opened(MENU | {"data": "karate", "root": "0", "max_children": "4"})
    evolution, widget = workspace.evolution, preset_select(workspace.evolution, workspace.jobs)
    constraints = evolution.settings.constraints
    for name in ("Price of a menu", "Easy to watch", "Paper", "Memetic (best)"):
        widget.value = name
        assert evolution.settings.constraints == constraints
        assert ("takes no constraints" in workspace.jobs.error) == (name == "Paper")
        assert widget.value == ("Easy to watch" if name == "Paper" else name)
    evolution.restart(settings=evolution.settings.unconstrained())
    widget.value = "Paper"
    assert (evolution.settings.method, evolution.rival) == ("paper", "")


def test_a_constrained_baseline_is_never_shown_beside_a_free_run():
    workspace = opened({"data": "karate", "method": "paper", "generation": "3"})
    go_to(workspace, MENU | {"data": "karate", "root": "0", "max_children": "4"})
    workspace.jobs.wait()
    runs = workspace.pages["runs"]
    view = runs.build()
    runs.enter()
    assert len(runs.model.results) == 2
    for name in ("runs.svg", "history.svg"):
        texts = ElementTree.fromstring(view.exporters()[name]()().data).itertext()
        words = " ".join(" ".join(texts).split())
        assert "max children 4" in words and "paper" not in words


def test_a_rival_on_other_nodes_and_a_run_that_navigate_leaves_out_are_marked():
    workspace = opened(MENU | {"rival": "without limits"})
    assert workspace.evolution.rival_label == "without limits, on 305 nodes"
    workspace.turn_to("navigate")
    workspace.pages["navigate"].enter()
    assert "not among these trees" in workspace.jobs.notice
