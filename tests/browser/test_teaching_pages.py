import re

import pandas as pd
from playwright.sync_api import expect

import explorer as ex
from tests.exports.test_exports import NAMES, words_in

PAPER = "(name) => [...Bokeh.documents.at(-1).all_models].find(m => m.type == 'Text')[name].value"


def test_the_tour_with_a_mating_and_a_game(visit, app, tmp_path):
    visitor = visit(app)
    visitor.click("Lessons ▾")
    visitor.click("Take the tour")
    visitor.sees("1 of 6")
    visitor.click("Next")
    visitor.sees("Drawn by the roulette wheel")
    for title in ("A new root", "Attempt 1: two paths", "Rejected: a cycle"):
        visitor.page.keyboard.press("ArrowRight")
        visitor.sees(title)
    visitor.slide("ArrowRight", 2, "Move")
    visitor.sees("Injection into B")
    assert "a cycle" in words_in(visitor.export("mating.svg", tmp_path))
    assert "rank" in words_in(visitor.export("population.svg", tmp_path))

    visitor.click("Next")
    visitor.sees("Stretch 1.7021")
    visitor.click_between("Medici", "Albizzi")
    visitor.sees("That closes a cycle")
    visitor.click_between("Guadagni", "Albizzi")
    visitor.sees("after 1 swap")
    expect(visitor.text("Stretch 1.7021")).to_have_count(0)
    visitor.click("Take back")
    visitor.sees("Stretch 1.7021")
    visitor.click("Show the optimum")
    visitor.sees("Stretch 1.2802 · the optimum")
    visitor.click("Close")
    expect(visitor.text("3 of 6")).to_have_count(0)


def test_keys_themes_and_a_reload_that_gives_the_same_picture(visit, app):
    visitor = visit(f"{app}/?data=karate&method=paper&seed=4&generations=9")
    page = visitor.page
    visitor.sees("Best tree of generation 0")
    page.keyboard.press("Space")
    visitor.sees("Best tree of generation 9")
    page.keyboard.press("PageUp")
    visitor.sees("Best tree of generation 8")
    visitor.click("Dark theme")
    visitor.click("Large type, for a projector")
    page.wait_for_url(re.compile("generation=8&reached=9&projector=on&dark=on"))
    page.reload()
    title = visitor.text("Best tree of generation 8")
    tree = ex.evolve(ex.load("karate"), method="paper", seed=4).tree(8)
    visitor.sees(f"Stretch {tree.stretch:.4f}")
    expect(title).to_have_css("color", "rgb(233, 237, 242)")
    expect(title).to_have_css("font-size", "23.4px")
    page.wait_for_function(f"({PAPER})('background_fill_color') == '#121212'")
    assert visitor.fits_the_screen("Zachary 1977")
    visitor.click("Dark theme")
    page.wait_for_function(f"({PAPER})('background_fill_color') == 'white'")

    page.goto(f"{app}/?seed=<img src=x onerror=alert(1)>")
    visitor.sees("seed must be a whole number, not '<img")
    visitor.sees("Best tree of generation 0")


def test_a_sweep_fills_its_boxes(visit, app, tmp_path):
    visitor = visit(f"{app}/?page=studies")
    visitor.pick("Study", "sweep: trees")
    visitor.type("Values", "4, lots")
    visitor.type("Runs", 3)
    visitor.click("Run")
    visitor.sees("“Population” must be a whole number, not 'lots'")
    visitor.type("Values", "4, 8")
    visitor.click("Run")
    visitor.sees("6 of 6 runs.")
    visitor.wait_for_sources("runs", "([boxes]) => String(boxes.data.runs) == '3,3'")
    runs = pd.read_csv(visitor.export("runs.csv", tmp_path), converters={"stretch": float})
    assert (
        runs["stretch"].iloc[-1]
        == ex.evolve(ex.load("les-miserables"), method="paper", population=8, seed=2).best.stretch
    )


def test_a_replay_needs_nothing_but_a_browser(visit, tmp_path):
    rows = [
        (a, b, 1 + (3 * i + j * j) % 7) for i, a in enumerate(NAMES) for j, b in enumerate(NAMES)
    ]
    data = ex.load(pd.DataFrame(rows, columns=["from", "to", "count"]))
    run = ex.evolve(data, method="paper", generations=3)
    ex.export(run, tmp_path / "run.html")
    visitor = visit((tmp_path / "run.html").as_uri())
    visitor.click("Play")
    visitor.sees(f"stretch {run.best.stretch:.4f} · baseline")
    visitor.sees("best tree of generation 3")
