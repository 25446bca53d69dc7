"""Driving the app as a visitor would, and reading what its figures hold."""

import os
import re
import shutil
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

expect.set_options(timeout=60_000)  # the first picture may have to wait for compilation

_POLL_MS = 100  # a look in every frame would take a core from the server
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_OUTSIDE = re.compile(r"https?://(?!127\.0\.0\.1:)")
# A document's `all_models` holds on to replaced ones for a while.
_SOURCES = """(column) => Bokeh.index.roots
    .filter(view => view.el?.isConnected).flatMap(view => [...view.model.references()])
    .filter(model => model.type == "ColumnDataSource" && column in model.data)"""
_PLOTS = """() => [...Bokeh.index.all_views()]
    .filter(view => view.model.type == "Figure" && view.el.offsetParent)
    .filter(view => view.model.match_aspect)"""


def find_browser(playwright):
    """EXPLORER_BROWSER, a Chromium on the PATH, or the one that Playwright installed."""
    names = (os.environ.get("EXPLORER_BROWSER"), *_BROWSERS)
    paths = [*(shutil.which(name) for name in names if name), playwright.chromium.executable_path]
    return next((path for path in paths if path and Path(path).exists()), None)


def launch(playwright):
    """A browser profile at 1366 × 768, for which no address but 127.0.0.1 exists."""
    browser = playwright.chromium.launch(
        executable_path=find_browser(playwright),
        args=[
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
            "--disable-gpu",
        ],
    )
    return browser.new_context(viewport={"width": 1366, "height": 768})


class Visitor:
    """A tab which notes errors and outside requests."""

    def __init__(self, browser, url):
        self.errors, self.outside = [], []
        self.page = page = browser.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("dialog", self.answer)
        page.on("request", lambda ask: _OUTSIDE.match(ask.url) and self.outside.append(ask.url))
        page.goto(url)

    def answer(self, dialog):
        self.errors.append("a dialog opened")
        dialog.dismiss()

    def text(self, words):
        return self.page.get_by_text(words).locator("visible=true").first

    def sees(self, words):
        expect(self.text(words)).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).locator("visible=true").first

    def click(self, name):
        self.button(name).click()

    def open(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def field(self, label, nth=0):
        fields = self.page.get_by_role("combobox", name=label, exact=True)
        return fields.locator("visible=true").nth(nth)

    def pick(self, label, option, nth=0):
        self.field(label, nth).select_option(label=option)

    def type(self, label, value, nth=0):
        box = self.page.get_by_label(label, exact=True).locator("visible=true").nth(nth)
        box.fill(str(value))
        box.press("Enter")

    def find(self, name, label="Find by name"):
        self.page.get_by_label(label, exact=True).locator("visible=true").fill(name[:12])
        self.page.get_by_role("option", name=name, exact=True).click()

    def slide(self, key, times=1, label=""):
        for _ in range(times):
            self.page.locator(
                f"input[type=range][aria-label^='{label}']:visible"
                if label
                else "input[type=range]:visible"
            ).first.press(key)

    def drag_cut(self, start, end):
        """Drag the dendrogram's cut from one level to another."""
        self.wait_for_sources("to", "([leaves]) => leaves?.data.to.length")
        self.page.wait_for_timeout(1000)
        x, *ys = self.page.evaluate(
            """(levels) => {
                const view = [...Bokeh.index.all_views()]
                    .find(view => view.model.center?.some(part => part.editable))
                const box = view.el.getBoundingClientRect()
                const logOdds = levels.map(h => Math.log(h / (1 - h)))
                const ys = logOdds.map(y => box.y + view.frame.y_scale.compute(y))
                return [box.x + box.width / 2, ...ys]
            }""",
            [start, end],
        )
        self.page.mouse.move(x, ys[0])
        self.page.mouse.down()
        self.page.mouse.move(x, ys[1], steps=8)
        self.page.mouse.up()

    def columns(self, column):
        """The column of that name, from every source that has it."""
        return self.page.evaluate(f"(c) => ({_SOURCES})(c).map(s => [...s.data[c]])", column)

    def wait_for_sources(self, column, condition):
        self.page.wait_for_function(
            f"(c) => ({condition})(({_SOURCES})(c))", arg=column, timeout=60_000, polling=_POLL_MS
        )

    def spot(self, name, plot=0):
        """Where on the screen a node or place is drawn."""
        self.page.wait_for_function(
            f"""([name, nth]) => ({_PLOTS})()[nth]?.model.renderers
                .some(({{data_source: {{data}}}}) => data.name?.includes(name))""",
            arg=[name, plot],
            polling=_POLL_MS,
        )
        return self.page.evaluate(
            f"""([name, nth]) => {{
                const view = ({_PLOTS})()[nth], box = view.el.getBoundingClientRect()
                const {{data}} = view.model.renderers.map(r => r.data_source)
                    .find(s => "x" in s.data && s.data.name?.includes(name))
                const at = data.name.indexOf(name), {{x_scale, y_scale}} = view.frame
                return [box.x + x_scale.compute(data.x[at]), box.y + y_scale.compute(data.y[at])]
            }}""",
            [name, plot],
        )

    def hovering_shows(self, name, plot=0):
        """Point at a node until its tooltip names it; the figure may still be settling."""
        tooltip = self.page.locator(".bk-tooltip-content:visible").filter(has_text=name)
        for _ in range(20):
            x, y = self.spot(name, plot)
            self.page.mouse.move(x + 20, y + 20)
            self.page.mouse.move(x, y, steps=4)
            self.page.wait_for_timeout(250)
            if tooltip.count():
                return True
        return False

    def drop(self, *paths):
        """Upload files together, through the drop area in view."""
        self.page.locator("button:visible + input.dropper").set_input_files(paths)

    def export(self, name, folder):
        self.click("Export ▾")
        with self.page.expect_download(timeout=60_000) as download:
            self.click(name)
        download.value.save_as(folder / name)
        return folder / name

    def link_spots(self):
        """For each link of a board: its ends, its room in pixels, and where it has most room."""
        return self.page.evaluate(
            f"""() => {{
            const [view] = ({_PLOTS})(), {{ x_scale, y_scale }} = view.frame
            const {{ data }} = view.model.renderers.at(-1).data_source
            const box = view.el.getBoundingClientRect(), shares = [...Array(101).keys()]
            const along = [...data.x0].map((x0, at) => shares.map(share => [
                box.x + x_scale.compute(x0 + (data.x1[at] - x0) * share / 100),
                box.y + y_scale.compute(data.y0[at] + (data.y1[at] - data.y0[at]) * share / 100),
            ]))
            return along.map(own => {{
                const others = along.filter(other => other != own).flat()
                const room = ([x, y]) =>
                    Math.min(...others.map(([a, b]) => Math.hypot(a - x, b - y)))
                const [best] = own.map(spot => [room(spot), spot]).sort((a, b) => b[0] - a[0])
                return [[own[0], own.at(-1)], ...best]
            }})
        }}"""
        )

    def click_between(self, first, second):
        """Click the link between two nodes."""
        self.page.wait_for_timeout(400)  # two quick clicks would be a double click
        middle = np.mean([self.spot(first), self.spot(second)], axis=0)
        links = self.link_spots()
        _, _, spot = min(links, key=lambda link: np.hypot(*(np.mean(link[0], axis=0) - middle)))
        self.page.mouse.click(*spot)

    def fits_the_screen(self, words):
        box = self.text(words).bounding_box()
        return box["y"] + box["height"] <= 768 and box["x"] + box["width"] <= 1366
