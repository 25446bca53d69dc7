"""The interactive map, as a reader uses it without a server."""

import pandas as pd
import pytest
from matplotlib.colors import to_hex
from playwright.sync_api import expect

import explorer as ex
from explorer.plots.maps.basemap import basemap_of_regions
from explorer.plots.maps.colouring import partition_colours

HARMFUL = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "$title", "Søren"]
# Notes the box of each name that is written on the map, until the canvas is cleared.
_WATCH_NAMES = """
const { fillText, scale } = CanvasRenderingContext2D.prototype
CanvasRenderingContext2D.prototype.scale = function (...given) {
  window.written = []
  scale.apply(this, given)
}
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  written.push([text, x, y, this.measureText(text).width, +this.font.match(/([\\d.]+)px/)[1]])
  fillText.call(this, text, x, y)
}"""
_MIDDLE = """() => {
  const canvas = document.querySelector("canvas")
  return [...canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data]
}"""


@pytest.fixture(scope="module")
def states(tmp_path_factory):
    hierarchy = ex.infer_regions(ex.load("us-state-flights"), effort=0.05)
    regions = ex.cut_regions(hierarchy, min_containment=0.2)
    path = tmp_path_factory.mktemp("map") / "map.html"
    ex.export(regions, path)
    return regions, path.as_uri()


def names_on(page):
    """The names on the map, of which none may cover another."""
    written = page.evaluate("written")
    for at, (_, x, y, width, size) in enumerate(written):
        for _, other_x, other_y, other_width, other_size in written[:at]:
            is_beside = 2 * abs(x - other_x) >= width + other_width
            assert is_beside or 2 * abs(y - other_y) >= size + other_size - 0.01
    return [text for text, *_ in written]


def test_a_place_is_found_explained_and_followed_through_the_scales_by_keyboard(visit, states):
    regions, address = states
    page = visit("about:blank").page
    page.emulate_media(reduced_motion="reduce")
    page.add_init_script(_WATCH_NAMES)
    page.goto(address)
    page.wait_for_function("window.written?.length")
    expect(page.locator("header")).to_contain_text(regions.description)
    assert len(names_on(page)) > 25

    page.keyboard.press("Tab")
    expect(page.get_by_label("Find a place")).to_be_focused()
    page.keyboard.type("wyom")
    page.keyboard.press("Enter")
    card, side = ex.place_card(regions, "Wyoming"), page.locator("aside")
    own = card.iloc[-1]
    expect(side).to_contain_text(f"It is in the region {own['name']}")
    expect(side).to_contain_text(f"With the rest of its region{own['rest_of_region']:.1%}")
    expect(side).to_contain_text(f"With the region {own['runner_up']}{own['runner_up_share']:.1%}")
    expect(side).to_contain_text(own["verdict"], ignore_case=True)
    flows = regions.dataset.flows
    both = pd.DataFrame((flows.weights + flows.weights.T).toarray(), *[regions.dataset.names] * 2)
    expect(side).to_contain_text(f"{both['Wyoming'].idxmax()}{both['Wyoming'].max():,.0f}")
    assert "Wyoming" in names_on(page)

    page.get_by_role("slider").press("Home")
    page.keyboard.press("PageDown")
    five = ex.cut_regions(regions.hierarchy, 5)
    expect(page.locator("header")).to_contain_text(five.description)
    expect(side).to_contain_text(f"It is in the region {card.at['5 regions', 'name']}")
    side.get_by_role("link").first.press("Enter")
    expect(side).to_contain_text(f"A region of {card.at['5 regions', 'places']} places")

    page.keyboard.press("Escape")
    for key in ("0", "+", "+", "Enter"):
        page.get_by_role("application").press(key)
    middle = five.dataset.names.index(side.locator("h2").text_content())
    colours = partition_colours(five, basemap_of_regions(five).neighbours)
    assert to_hex([part / 255 for part in page.evaluate(_MIDDLE)]) == colours[five.numbers[middle]]
    assert 0 < len(names_on(page)) < 25


def test_a_phone_taps_and_pinches(browser, states):
    size = {"width": 360, "height": 740}
    with browser.browser.new_context(viewport=size, has_touch=True, is_mobile=True) as phone:
        page = phone.new_page()
        page.goto(states[1])
        expect(page.locator("#bar")).to_contain_text("1,000 km")
        box = page.get_by_role("application").bounding_box()
        x, y = box["width"] / 2, box["y"] + box["height"] / 2
        screen = phone.new_cdp_session(page)
        for kind, gap in (("touchStart", 15), ("touchMove", 40), ("touchMove", 150)):
            fingers = [{"x": x - gap, "y": y}, {"x": x + gap, "y": y}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(page.locator("#bar")).to_contain_text("100 km")
        page.touchscreen.tap(x, y)
        expect(page.locator("aside h2")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"]


def test_names_stay_text_on_a_map_without_places(visit, tmp_path):
    flows = pd.DataFrame({"from": HARMFUL, "to": HARMFUL[1:] + HARMFUL[:1], "count": [9, 1, 9, 1]})
    regions = ex.cut_regions(ex.infer_regions(ex.load(flows)), k=2).renamed({1: "<b>Ours</b>"})
    regions = regions.captioned(title=HARMFUL[0], source_line=HARMFUL[1])
    ex.export(regions, tmp_path / "map.html")
    visitor = visit((tmp_path / "map.html").as_uri())
    for words in (*HARMFUL[:2], "<b>Ours</b>"):
        visitor.sees(words)
    for query, name in (("img", HARMFUL[1]), ("soren", "Søren"), ("ours", "<b>Ours</b>")):
        visitor.type("Find a place", query)
        expect(visitor.page.locator("aside h2")).to_have_text(name)
