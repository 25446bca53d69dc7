"""The browser's own ways back: the keys for Undo, and its Back button."""

import re

from playwright.sync_api import expect


def test_the_undo_keys_work_everywhere_but_in_a_box_that_is_being_typed_in(visit, app):
    visitor = visit(f"{app}/?data=karate&method=paper")
    page, colour = visitor.page, visitor.field("Colour by")
    visitor.pick("Colour by", "Degree")
    visitor.sees("degree (log scale)")
    for undo, redo in (("Control+z", "Control+Shift+Z"), ("Meta+z", "Control+y")):
        page.keyboard.press(undo)
        visitor.sees("betweenness (log scale)")
        expect(colour).to_have_value("Betweenness")
        page.keyboard.press(redo)
        visitor.sees("degree (log scale)")
        expect(colour).to_have_value("Degree")

    visitor.click("Parameters")
    seed = page.get_by_label("Seed", exact=True)
    visitor.type("Seed", 3)
    expect(page).to_have_url(re.compile("seed=3"))
    expect(seed).to_be_focused()
    page.keyboard.press("Control+z")
    expect(seed).to_have_value("0")
    page.keyboard.press("Control+y")
    expect(seed).to_have_value("3")

    seed.press("ArrowUp")
    expect(page).to_have_url(re.compile("seed=4"))
    page.keyboard.press("Control+z")
    expect(page).to_have_url(re.compile("seed=3"))

    seed.press("End")
    seed.press("7")
    expect(seed).to_have_value("37")
    page.keyboard.press("Control+z")
    expect(seed).to_have_value("3")
    page.keyboard.press("PageDown")  # its answer comes after that to any Undo
    expect(page).to_have_url(re.compile("seed=3&generation=1"))


def test_back_stops_at_each_preset_and_leaves_the_theme_alone(visit, app):
    visitor = visit(f"{app}/?data=karate")
    page, method = visitor.page, visitor.field("Method")
    expect(page).to_have_url(re.compile("page=evolve"))
    for preset, address in (("Paper", "method=paper"), ("Memetic (best)", "memetic&seed=0&gen")):
        visitor.pick("Method", preset)
        expect(page).to_have_url(re.compile(address))
    visitor.click("Dark theme")
    expect(page).to_have_url(re.compile("dark=on"))
    for move, preset in (
        (page.go_back, "Paper"),
        (page.go_back, "Easy to watch"),
        (page.go_forward, "Paper"),
        (page.go_forward, "Memetic (best)"),
    ):
        move()
        expect(method).to_have_value(preset)
        expect(page).to_have_url(re.compile("dark=on"))
        expect(visitor.text("Best tree of")).to_have_css("color", "rgb(233, 237, 242)")
