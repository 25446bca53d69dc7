import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving.driver import Visitor, find_browser, launch
from tests.servers import SERVE, running


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        if find_browser(playwright) is None:
            reason = "no browser: install Chromium, or run `playwright install chromium`"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        yield launch(playwright)


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """The app, with the papers' data if that is at hand."""
    log = tmp_path_factory.mktemp("app") / "log"
    with running(SERVE, log) as url:
        yield url
    assert "explorer" not in log.read_text().partition("Traceback")[2]


@pytest.fixture
def visit(browser):
    """Opens tabs. No page may log an error, or ask for anything beyond its own server."""
    visitors = []
    browser.clear_cookies()  # or an earlier test's uploads and runs would be there

    def open_tab(url):
        visitors.append(Visitor(browser, url))
        return visitors[-1]

    yield open_tab
    for visitor in visitors:
        errors, outside = list(visitor.errors), list(visitor.outside)
        visitor.page.close()
        assert (errors, outside) == ([], [])
