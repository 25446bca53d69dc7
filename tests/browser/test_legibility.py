"""Every page on a small projector, with large type."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving.legibility import faults

# An address, the words that show that it is ready, and buttons to press with their words.
PAGES = {
    "evolve": (
        "data=us-airports&method=paper&generation=100&rival=Memetic (best)&lesson=No elite",
        "the last",
        {"Parameters": "Race against"},
    ),
    "menu": (
        "data=us-airports&method=memetic&root=ORD&max_children=30&follow_links=on&criterion=topics"
        '&keep=[["ATL","ORD"]]&visits=[["ATL",2],["ANC",1]]&rival=without limits&generation=2',
        "generation 2",
        {"Menu": "1 pin", "Outline": "Move under"},
    ),
    "three curves": ("data=karate&criterion=tree-step-fitness&generation=3", "generation 3", {}),
    "inside": ("page=inside&data=les-miserables&method=paper&move=3", "Mate B", {}),
    "game": ("page=game&board=les-miserables", "Your tree after", {}),
    "compare": ("page=compare&data=les-miserables&runs=2", "baseline has stretch", {}),
    "navigate": (
        "page=navigate&data=us-airports",
        "Shortest path",
        {"Guides compared": "the same random", "Outline": "below", "Try it yourself": "your way"},
    ),
    "regions": (
        "page=regions&data=us-state-flights&effort=0.1",
        "hierarchy removes",
        {
            "Dendrogram": "Drag the red line",
            "Four figures": "Space-independent",
            "How many?": "Unstable places",
            "Fit": "predicts them best",
            "Compare": "Who moved?",
            "Parameters": "Effort",
        },
    ),
    "regions by rule": (
        "page=regions&data=us-state-flights&effort=0.1&min_containment=0.3&place=TX",
        "by rule",
        {"Title and source": "Source line", "By level": "Level h"},
    ),
    "studies": ("page=studies&data=karate&study=elite&runs=2", "Findings", {}),
    "data": ("page=data", "Bring your own links", {}),
    "runs": ("page=compare&data=karate&runs=3", "baseline has", {"Runs": "Make it again"}),
}


@pytest.mark.parametrize("name", PAGES)
def test_no_text_is_cut_off_or_covered(app, visit, name):
    query, words, buttons = PAGES[name]
    visitor = visit(f"{app}/?{query}&projector=on")
    visitor.page.set_viewport_size({"width": 1024, "height": 768})
    visitor.sees(words)
    found = {}
    for button, answer in {"": words, **buttons}.items():
        if button:
            (visitor.open if button == "Runs" else visitor.click)(button)
            visitor.sees(answer)
        expect(visitor.button("Cancel")).to_have_count(0)  # progress floats above the last line
        for theme in ("first", "second"):
            found[button, theme] = faults(visitor.page)
            visitor.page.get_by_title("Dark theme").click()
    assert {state: own for state, own in found.items() if own} == {}


def test_the_check_finds_what_it_is_for(app, visit):
    page = visit(f"{app}/?page=runs").page
    page.get_by_text("The runs of this visit").evaluate(
        """title => {
            title.style.cssText = "width: 60px; overflow: hidden; white-space: nowrap"
            title.nextSibling.style.marginTop = "-22px"
        }"""
    )
    assert {fault.split(":")[0] for fault in faults(page)} == {"cut off", "overlap"}
