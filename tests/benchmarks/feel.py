"""How the app feels, in a real browser on the same machine."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import shapely
from playwright.sync_api import expect, sync_playwright
from shapely.geometry import mapping

from tests.benchmarks.measure import fastest, report
from tests.benchmarks.regions import county_sized, write_flows
from tests.browser.driving.driver import Visitor, launch
from tests.servers import SERVE, running

# Times are taken inside the page, at each painted frame, so that polling from outside adds nothing.
WATCH = """(title) => {
    const root = title.getRootNode()
    window.painted = []
    const look = () => {
        const text = root.querySelector("h2").textContent
        if (text != painted.at(-1)?.[1]) painted.push([performance.now(), text])
        requestAnimationFrame(look)
    }
    look()
}"""
DRAWN = """(words) => new Promise(resolve => {
    const isTitle = (model) => model.object?.includes?.(words)
    const look = () => {
        const page = window.Bokeh?.documents[0]
        if (!(page?.is_idle && [...page.all_models].some(isTitle))) return setTimeout(look, 25)
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())))
    }
    look()
})"""
PAUSE = """(button) => new Promise(resolve => {
    const start = performance.now()
    const look = () => button.textContent == "Play"
        ? resolve(performance.now() - start) : requestAnimationFrame(look)
    button.click()
    look()
})"""
MENU = """async (button) => {
    const root = button.getRootNode(), start = performance.now()
    const isOpen = () => root.querySelector(".veil")
    button.click()
    while (!isOpen()) await new Promise(requestAnimationFrame)
    const taken = performance.now() - start
    isOpen().click()
    while (isOpen()) await new Promise(requestAnimationFrame)
    return taken
}"""
ANSWER = """async (control, shows) => {
    const frame = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))
    const start = performance.now(), models = () => [...Bokeh.documents[0].all_models]
    if (control.tagName == "SELECT") {
        control.selectedIndex += 1
        control.dispatchEvent(new Event("change"))
    } else control.click()
    const times = []
    for (const condition of shows.map(eval.bind(null))) {
        while (!models().some(model => condition(model, control))) await frame()
        await frame()
        times.push(performance.now() - start)
    }
    return times
}"""
CUT = """async (slider, root) => {
    const frame = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))
    await new Promise(resolve => setTimeout(resolve, 700))
    const before = root.querySelector("h2").textContent, start = performance.now()
    slider.stepUp()
    slider.dispatchEvent(new Event("input"))
    while (root.querySelector("h2").textContent == before) await frame()
    await frame()
    return performance.now() - start
}"""
SELECT = """async (place) => {
    const frame = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))
    await new Promise(resolve => setTimeout(resolve, 700))
    const models = [...Bokeh.documents[0].all_models], { data_source: places } = models
        .find(m => m.name == "Places" && Bokeh.index.find_one(m).plot_view.frame.bbox.height > 200)
    const dots = models.find(m => m.data?.tip), before = dots.data.tip.at(-1)
    const start = performance.now()
    places.selected.indices = [place]
    while (dots.data.tip.at(-1) == before) await frame()
    await frame()
    return performance.now() - start
}"""


def main(_unit):
    asking = [sys.executable, "-m", "explorer", "--help"]
    seconds = fastest(lambda: subprocess.run(asking, capture_output=True, check=True))
    report("`--help`", f"{seconds:.2f} s", "0.5 s")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser, start = launch(playwright), time.perf_counter()
        with running(SERVE, Path(scratch, "log"), NUMBA_CACHE_DIR=scratch) as url:
            _first_picture(browser, url, "Best tree")
            seconds = time.perf_counter() - start
            report("first picture after the first start ever", f"{seconds:.1f} s", "10 s")
            for helper in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    if "--multiprocessing-fork" in helper.cmdline():
                        helper.terminate()  # it would go on compiling, and slow the rest
    with (
        tempfile.TemporaryDirectory() as scratch,
        running(SERVE, Path(scratch, "log")) as url,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright)
        visits = [_first_picture(browser, url, "Best tree", "Stretch 2") for _ in range(5)]
        first, rest = (max(seconds) for seconds in zip(*visits, strict=True))
        report("first picture after opening the page, slowest of 5", f"{first:.1f} s", "3 s")
        report("controls and curves around it", f"{rest:.1f} s")
        visitor = _opened(browser, url)
        visitor.pick("Method", "Paper")
        visitor.pick("Network", "Wikipedia")
        visitor.sees("4,589 nodes")
        visitor.pick("Speed", "Fastest")
        pauses = []
        for _ in range(8):
            visitor.click("Play")
            visitor.page.wait_for_timeout(400)
            pauses.append(visitor.button("Pause").evaluate(PAUSE) / 1000)
        report("Pause on Wikipedia, slowest of 8", f"{max(pauses):.2f} s", "0.2 s")
        visitor.click("Play")
        menus = [visitor.button("Export ▾").evaluate(MENU) / 1000 for _ in range(8)]
        report("opening a menu in that run, slowest of 8", f"{max(menus):.2f} s", "0.2 s")

        visitor.click("Reset")
        visitor.sees("Best tree of generation 0")
        visitor.text("Best tree of generation").evaluate(WATCH)
        visitor.click("Play")
        visitor.page.wait_for_function(
            "painted.at(-1)[1].includes('the last')", polling=500, timeout=120_000
        )
        painted = visitor.page.evaluate("painted")[1:]
        drawn = len({re.search(r"\d+", text)[0] for _, text in painted})
        rate = 1000 * (drawn - 1) / (painted[-1][0] - painted[0][0])
        report("drawn generations a second, Wikipedia `paper` run", f"{rate:.1f}", "10")

        _other_controls(visitor)
        visitor.sees("51 places")
        report("moving the cut on the states, slowest of 10", f"{_slowest_cut(visitor):.2f} s")
    _county_map()
    _england()


def _other_controls(visitor):
    """Each is used for the first time, while Wikipedia plays. The last leaves for Regions."""
    tab = visitor.page.get_by_role("tab", name="Map of regions")
    for name, control, *shows in (
        (
            "Colour by",
            visitor.field("Colour by"),
            "(_, own) => own.selectedIndex",
            _says("degree (log"),
        ),
        (
            "Parameters",
            visitor.button("Parameters"),
            "(_, own) => own.ariaPressed",
            "m => m.visible && m.children?.length == 12",
        ),
        ("Reset", visitor.button("Reset"), "m => m.label == 'Play'", _says("generation 0")),
        (
            "a tab",
            tab,
            "(_, tab) => tab.ariaSelected == 'true'",
            "m => m.label == 'Fetch US migration'",
        ),
    ):
        if not visitor.button("Pause").count():
            visitor.click("Play")
        visitor.page.wait_for_timeout(1_000)
        times = (f"{taken / 1000:.2f} s" for taken in control.evaluate(ANSWER, shows))
        report(f"{name} in that run", ", its picture after ".join(times), "0.2 s")


def _says(words):
    return f"m => m.object?.includes?.('{words}')"


def _county_map():
    """3,000 places, as cells of some 30 corners each."""
    planted = county_sized()
    cells = shapely.voronoi_polygons(shapely.multipoints(planted.lon_lat), ordered=True).geoms
    cells = shapely.segmentize(shapely.intersection(list(cells), shapely.box(0, -5, 10, 5)), 0.03)
    features = [
        {"type": "Feature", "properties": {"key": str(at)}, "geometry": mapping(cell)}
        for at, cell in enumerate(cells)
    ]
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        shapes = Path(scratch, "cells.geojson")
        shapes.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
        data = [
            "--data",
            write_flows(planted.flows, Path(scratch, "flows.csv")),
            "--places",
            shapes,
        ]
        with running((*SERVE, *data), Path(scratch, "log")) as url:
            visitor = _opened(launch(playwright), url)
            visitor.open("Map of regions")
            visitor.text(re.compile(r"^\d+ regions")).wait_for(timeout=120_000)  # its first step
            visitor.sees("3,000 places")
            visitor.button("Cancel").dispatch_event("click")  # it is redrawn with each report
            report(
                "moving the cut on 3,000 shapes, slowest of 10",
                f"{_slowest_cut(visitor):.2f} s",
                "0.3 s",
            )


def _england():
    stem = Path(os.environ["EXPLORER_DATA_DIR"], "england-wales")
    data = "--data", f"{stem}-commuting.csv.gz", "--places", f"{stem}-places.csv"
    with (
        tempfile.TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        running((*SERVE, *data), Path(scratch, "log")) as url,
    ):
        visitor = Visitor(launch(playwright), f"{url}/?page=regions&k=30")
        visitor.text(re.compile(r"^30 regions")).wait_for(timeout=120_000)
        expect(visitor.button("End")).to_be_disabled()
        report("moving the cut on 7,264 zones", f"{_slowest_cut(visitor):.2f} s", "0.15 s")
        first, *later = (visitor.page.evaluate(SELECT, 700 * at) / 1000 for at in range(10))
        report("selecting a zone", f"{first:.2f} s at first, then {max(later):.2f} s", "0.15 s")
        visitor.click("Nesting")
        report("moving the cut beside the icicle", f"{_slowest_cut(visitor):.2f} s", "0.15 s")


def _slowest_cut(visitor):
    """From a key press on the slider to the frame after the one that shows the new title."""
    visitor.page.wait_for_timeout(9000)  # for the search to end
    title = visitor.text(re.compile(r"^\d+ regions")).element_handle()
    slider = visitor.page.locator("input[type=range][aria-label=Regions]")
    root = title.evaluate_handle("title => title.getRootNode()")
    return max(slider.evaluate(CUT, root) for _ in range(10)) / 1000


def _first_picture(browser, url, *titles):
    page = Visitor(browser, url).page
    seconds = [page.evaluate(DRAWN, words) / 1000 for words in titles]
    page.close()
    return seconds


def _opened(browser, url):
    visitor = Visitor(browser, url)
    visitor.sees("Best tree of generation 0")
    return visitor
