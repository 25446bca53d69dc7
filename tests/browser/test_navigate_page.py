import networkx as nx
import pytest
from playwright.sync_api import expect

import explorer as ex


@pytest.fixture
def visitor(visit, app):
    visitor = visit(f"{app}/?page=navigate")
    visitor.sees("Evolved tree · stretch")
    visitor.find("Napoleon", "From")
    visitor.find("Jondrette", "To")
    visitor.sees("Shortest path · 5 hops")
    return visitor


def test_routes_by_name_by_click_and_step_by_step(visitor):
    tree = ex.evolve(ex.load("les-miserables")).best.to_networkx()
    path = nx.shortest_path(tree, "Napoleon", "Jondrette")
    visitor.sees(" → ".join(path))
    visitor.slide("Home")
    visitor.slide("ArrowRight", 2)
    visitor.sees(" → ".join([*path[:3], "…"]))
    for name, label in (("Myriel", "From"), ("Valjean", "To")):
        visitor.page.mouse.click(*visitor.spot(name))
        expect(visitor.page.get_by_label(label, exact=True)).to_have_value(name)
        visitor.page.wait_for_timeout(400)  # or two clicks would be a double click
    visitor.sees("Decentralized search · 1 hop")


def test_guides_outline_and_a_search_of_ones_own(visitor):
    visitor.click("Guides compared")
    visitor.sees("the same random pairs for all")
    data = ex.load("les-miserables")
    trees = [ex.evolve(data, method=method).best for method in ("memetic", "paper")]
    table = ex.compare_guides(
        data, dict(enumerate([*trees, ex.baseline(data), ex.infer_regions(data).distances(), None]))
    )
    visitor.wait_for_sources("hops", "s => s.length >= 2")
    assert table.xs("greedy", level="strategy")["hops"].tolist() in visitor.columns("hops")

    visitor.click("Outline")
    expect(visitor.button("Napoleon")).to_have_count(0)
    visitor.click("Myriel")
    visitor.sees("Valjean / Myriel")
    expect(visitor.button("Napoleon")).to_be_visible()

    visitor.click("Try it yourself")
    visitor.sees("Click your way to Jondrette")
    for name in ("Myriel", "Valjean", "Gavroche", "MmeBurgon"):
        visitor.click(name)
        visitor.sees(f"→ {name}")
    visitor.text("Show the tree’s hints").click()
    visitor.click("Jondrette (0)")
    visitor.sees("You arrived in 5")


def test_results_that_come_while_the_page_is_being_built_are_shown(visit, app):
    visitor = visit(f"{app}/?page=compare&data=karate&runs=1")
    visitor.sees("baseline has stretch")
    throttle = visitor.page.context.new_cdp_session(visitor.page)
    throttle.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    visitor.open("Navigate")
    visitor.sees(f"Evolved tree · stretch {ex.evolve(ex.load('karate')).best.stretch:.3f}")


def test_a_whole_name_counts_when_its_box_is_left_by_tab(visitor):
    box = visitor.page.get_by_label("From", exact=True)
    box.fill("gavroche")
    box.press("Tab")
    visitor.sees("Gavroche → MmeBurgon → Jondrette")
    expect(box).to_have_value("Gavroche")


def test_the_choices_start_at_their_top_after_a_step(visit, app):
    query = "page=navigate&data=us-airports&from=ORD&to=ANC&guide=baseline&panel=own_search"
    visitor = visit(f"{app}/?{query}")
    visitor.page.set_viewport_size({"width": 1024, "height": 600})
    task = visitor.text("Click your way to")
    expect(task).to_be_in_viewport()
    chips = visitor.page.locator("[data-action=go].chip")
    chips.last.scroll_into_view_if_needed()
    expect(task).not_to_be_in_viewport()
    hub = chips.filter(has_text="Salt Lake").first  # its own list is long enough to scroll too
    hub.click()
    expect(visitor.page.locator(".crumbs")).to_contain_text("Salt Lake")
    expect(task).to_be_in_viewport()
    expect(chips.last).not_to_be_in_viewport()
