"""How the app feels, in a real browser on the same machine."""

import re
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks.measure import report, timed
from tests.browser.driver import Visitor, find_browser
from tests.servers import running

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
PAUSE = """(button) => new Promise(resolve => {
    const start = performance.now()
    const look = () => button.textContent == "Play"
        ? resolve(performance.now() - start) : requestAnimationFrame(look)
    button.click()
    look()
})"""


def main(_unit):
    with (
        tempfile.TemporaryDirectory() as scratch,
        running(("explorer", "serve", "--no-browser"), Path(scratch, "log")) as url,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_browser(playwright))
        seconds, visitor = timed(lambda: _opened(browser, url))
        report("first picture after opening the page", f"{seconds:.1f} s")
        visitor.pick("Method", "Paper")
        visitor.pick("Network", "Wikipedia")
        visitor.sees("4,589 nodes")
        visitor.pick("Speed", "Fastest")
        pauses = []
        for _ in range(8):
            visitor.click("Play")
            visitor.page.wait_for_timeout(600)
            pauses.append(visitor.button("Pause").evaluate(PAUSE) / 1000)
        report("Pause on Wikipedia, slowest of 8", f"{max(pauses):.2f} s", "0.3 s")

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
        report("drawn generations a second, Wikipedia `paper` run", f"{rate:.1f}", "5")


def _opened(browser, url):
    visitor = Visitor(browser, url)
    visitor.sees("Best tree of generation 0")
    return visitor
