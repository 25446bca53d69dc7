"""Remake the README's pictures from the real app."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import Visitor, find_browser
from tests.servers import running

ASSETS = Path(__file__).parents[2] / "assets"


def save(visitor, name):
    visitor.page.mouse.move(0, 0)
    visitor.page.wait_for_timeout(6000)
    visitor.page.screenshot(path=ASSETS / name)


with (
    tempfile.TemporaryDirectory() as scratch,
    running(("explorer", "serve", "--no-browser"), Path(scratch, "log")) as url,
    sync_playwright() as playwright,
):
    visitor = Visitor(playwright.chromium.launch(executable_path=find_browser(playwright)), url)
    visitor.sees("Best tree of generation 0")
    visitor.pick("Method", "Paper")
    visitor.pick("Network", "Wikipedia")
    visitor.sees("4,589 nodes")
    visitor.click("Play")
    visitor.sees("the last")
    save(visitor, "evolve.png")
    visitor.open("Regions")
    visitor.sees("51 places")
    expect(visitor.button("End")).to_be_disabled()
    visitor.click("Dendrogram")
    save(visitor, "regions.png")
