"""A menu in the app: one state for the run, its pins, the address and the other pages."""

import io
from xml.etree import ElementTree

import pandas as pd
import pytest

import explorer as ex
from explorer.ui.evolve.pins import places_for, waiting_pins, wanted_pins

SEARCH = "method=memetic&generations=1&generation=1&outline=on"
AIRPORTS = f"data=us-airports&{SEARCH}&root=ORD&max_children=40&follow_links=on"
KARATE = f"data=karate&{SEARCH}&root=0&max_children=4"


def select(visitor, id_):
    node = visitor.scene.tree.network.ids.index(id_)
    visitor.tap("to_x", node)
    return node


def waiting(visitor):
    return waiting_pins(visitor.tab.state, visitor.scene.run.dataset)


def test_a_moved_page_is_in_the_next_run_and_its_address(visit):
    visitor = visit(AIRPORTS)
    query, flows, ids = (
        visitor.query,
        visitor.scene.run.dataset.flows,
        visitor.scene.tree.network.ids,
    )
    places = places_for(visitor.scene, select(visitor, "ANC"))
    linking = {flows.ids[at] for at in flows.weights[:, [flows.ids.index("ANC")]].nonzero()[0]}
    assert places and {ids[place] for place in places} < linking
    visitor.pick("Move under", visitor.scene.tree.network.names[places[-1]])
    wanted = wanted_pins(visitor.tab.state, visitor.scene.run)
    assert wanted["ANC"] == ids[places[-1]] and visitor.query == query
    visitor.click("Search again")
    assert not waiting(visitor) and wanted.items() <= set(visitor.scene.tree.id_edges())
    assert visit(visitor.query).scene.tree.id_edges() == visitor.scene.tree.id_edges()
    visitor.click("Unpin")
    assert waiting(visitor) == {"ANC": None} and "ANC" in dict(visitor.scene.settings.keep)


def test_waiting_pins_outlast_other_constraints_and_are_exported(visit):
    visitor = visit(KARATE)
    select(visitor, "33")
    visitor.click("Pin here")
    pins = waiting(visitor)
    visitor.find("Root", "1")
    visitor.give("Pins from a file", "pins.csv", b"child,parent\n12,3\n")
    visitor.pick("Network", "Florentine families")
    assert waiting(visitor) == {}
    visitor.back()
    visitor.reload()
    visitor.click("Curves")
    assert waiting(visitor) == pins and "to the pins" in visitor.text
    table = pd.read_csv(io.BytesIO(visitor.export("next-pins.csv")), dtype=str)
    assert dict(table.to_numpy()) == pins | {"12": "3"}


def test_a_cancelled_search_keeps_what_it_has_bred(visit):
    visitor = visit(KARATE.replace("generations=1", "generations=50&patience=0"))
    visitor.click("Pin its entries")
    visitor.is_patient = False
    visitor.click("Search again")
    assert "Best tree of generation" in visitor.text
    visitor.work_a_little(until=lambda: visitor.scene and visitor.scene.generation > 3)
    visitor.is_patient = True
    visitor.cancel()
    assert 3 < visitor.scene.generation < 50 and visitor.scene.settings.keep


def test_a_refused_search_keeps_the_menu_and_the_waiting_changes(visit):
    visitor = visit(KARATE)
    tree = visitor.scene.tree
    root = tree.network.ids.index("0")
    visitor.click("Pin its entries")
    other = next(n for n in tree.network.neighbours(root) if tree.shape.parent[n] != root)
    select(visitor, tree.network.ids[other])
    visitor.pick("Move under", "0")
    pins = waiting(visitor)
    visitor.click("Search again")
    assert "“Pinned” gives '0' 5 children" in visitor.text and "max_children" not in visitor.text
    assert visitor.scene.tree is tree and waiting(visitor) == pins
    visitor.type("Most children (0: any)", 5)
    visitor.click("Search again")
    assert pins.items() <= set(visitor.scene.tree.id_edges())


def test_a_long_table_is_held_for_its_own_browser(visit):
    visitor = visit(AIRPORTS)
    rows = "".join(f"{id_},2\n" for id_ in visitor.scene.run.dataset.flows.ids)
    visitor.give("Visits from a file", "visits.csv", f"node,count\n{rows}".encode())
    assert len(visitor.address["visits"]) < 30
    again = visit(visitor.query, belongings=visitor.belongings)
    assert again.scene.settings == visitor.scene.settings
    assert "only for the browser that gave it" in visit(visitor.query).error


def test_other_data_drops_the_constraints_that_name_nodes(visit):
    visitor = visit(f'{AIRPORTS}&keep=[["ATL","ORD"]]')
    visitor.pick("Network", "Karate club")
    assert visitor.error == ""
    assert visitor.scene.settings.constraints == {"max_children": 40, "follow_links": True}


def test_the_rival_without_limits_shows_their_price(visit):
    scene = visit(f"{KARATE}&rival=without limits").scene
    free = ex.evolve(ex.load("karate"), root="0", generations=1)
    assert scene.rival.curve == free.history["best"].tolist()
    assert scene.run.best.stretch > free.best.stretch


def test_other_pages_take_a_run_that_spans_only_some_nodes(visit):
    visitor = visit(f"page=compare&runs=1&{AIRPORTS}&rival=without limits")
    visitor.open("evolve")
    assert (
        visitor.scene.run.unreached and visitor.scene.rival.label == "without limits, on 305 nodes"
    )
    for page in ("inside", "compare", "runs", "navigate"):
        visitor.open(page)
        assert visitor.view.exporters() and visitor.error == ""
    assert "not among these trees" in visitor.text


def test_constraints_outlast_a_turn_through_the_other_methods(visit):
    visitor = visit(KARATE)
    constraints = visitor.scene.settings.constraints
    for name in ("Price of a menu", "Easy to watch", "Paper", "Memetic (best)"):
        visitor.pick("Method", name)
        assert visitor.scene.settings.constraints == constraints
        assert ("takes no constraints" in visitor.error) == (name == "Paper")
        assert visitor.control("Method").chosen == ("Easy to watch" if name == "Paper" else name)
    visitor.click("Clear all")
    visitor.pick("Method", "Paper")
    assert (visitor.scene.settings.method, visitor.scene.rival) == ("paper", None)


@pytest.mark.parametrize("name", ["runs.svg", "history.svg"])
def test_a_constrained_baseline_is_never_shown_beside_a_free_run(visit, name):
    first = visit("data=karate&method=paper&generation=3")
    visitor = visit(KARATE, belongings=first.belongings)
    visitor.open("runs")
    assert len(visitor.scene.listed) == 2
    words = " ".join(" ".join(ElementTree.fromstring(visitor.export(name)).itertext()).split())
    assert "max children 4" in words and "paper" not in words


def test_suggested_moves_are_accepted_or_refused(visit):
    visitor = visit("data=les-miserables")
    menu = dict(ex.baseline(ex.load("les-miserables")).id_edges())
    rows = "".join(f"{child},{above}\n" for child, above in menu.items())
    visitor.give("Present menu", "menu.csv", f"child,parent\n{rows}".encode())
    first, second, *_ = visitor.scene.advice.moves.to_dict("records")
    assert first["reason"] in visitor.text and dict(visitor.scene.run.baseline.id_edges()) == menu
    visitor.click("Refuse")
    visitor.click("Accept")
    assert waiting(visitor) == {first["node"]: first["from"], second["node"]: second["to"]}
    visitor.click("Keep only the 1 accepted move")
    assert dict(visitor.scene.tree.id_edges()) == menu | {second["node"]: second["to"]}
    visitor.reload()
    assert pd.read_csv(io.BytesIO(visitor.export("moves.csv")))["node"].tolist() == [second["node"]]


def test_pinning_the_entries_of_the_root_lets_no_more_in(visit):
    visitor = visit(KARATE.replace("generations=1", "generations=0&start=random"))
    visitor.type("Most children (0: any)", 5)
    entries = {child for child, above in visitor.scene.tree.id_edges() if above == "0"}
    visitor.click("Pin its entries")
    visitor.click("Search again")
    visitor.type("Most children (0: any)", 0)
    for scene in (visitor.scene, visit(visitor.query).scene):
        assert {child for child, above in scene.tree.id_edges() if above == "0"} == entries
