"""Remake the README's animation and pictures from the real app and the interactive map."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

import explorer as ex
from tests.browser.driving.driver import Visitor, launch
from tests.servers import SERVE, running

ASSETS = Path(__file__).parents[2] / "assets"
GENERATIONS = (0, 1, 2, 3, 4, 6, 9, 13, 18, 24, 32, 42, 54, 68, 84, 100)


def frame(visitor, milliseconds=700):
    visitor.page.mouse.move(0, 0)
    visitor.page.wait_for_timeout(milliseconds)
    return Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")


def evolving(visitor):
    visitor.sees("4,589 nodes")
    for before, generation in zip((0, *GENERATIONS), GENERATIONS, strict=False):
        for _ in range(generation - before):
            visitor.page.keyboard.press("ArrowRight")
        visitor.sees(f"Best tree of generation {generation}")
        expect(visitor.text("Local fitness …")).to_have_count(0)
        yield frame(visitor)


with (
    tempfile.TemporaryDirectory() as scratch,
    running(SERVE, Path(scratch, "log")) as url,
    sync_playwright() as playwright,
):
    visitor = Visitor(launch(playwright), f"{url}/?data=wikipedia&method=paper")
    first, *rest = (
        image.resize((1024, 576), Image.LANCZOS).quantize(128, Image.FASTOCTREE, dither=Image.NONE)
        for image in evolving(visitor)
    )
    pauses = [1200, *[400] * (len(rest) - 1), 2500]
    first.save(ASSETS / "evolve.gif", save_all=True, append_images=rest, duration=pauses, loop=0)
    visitor.page.goto(f"{url}/?page=regions&data=us-county-commuting&k=12")
    visitor.sees("3,221 places")
    expect(visitor.button("End")).to_be_disabled()
    visitor.click("Dendrogram")
    frame(visitor, 4000).save(ASSETS / "regions.png", optimize=True)
    counties = ex.infer_regions(ex.load("us-county-commuting"))
    ex.export(counties, page := Path(scratch, "map.html"), k=200)
    visitor.page.goto(page.as_uri())
    visitor.type("Find a place", "Gillespie, TX")
    visitor.click("Show the whole map")
    frame(visitor).save(ASSETS / "map.png", optimize=True)
