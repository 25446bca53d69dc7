"""A smoke test in Firefox."""

import os
import shutil

import pytest

from tests.browser.driving.firefox import CONTROL, ENTER, firefox

_DRAWS_REGIONS = """[...Bokeh.documents[0].all_models]
    .some(model => new Set(model.data?.region).size == {})"""


@pytest.fixture
def tab(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not installed")
    with firefox(program, tmp_path) as tab:
        yield tab


def test_a_cut_undo_and_play(tab, app):
    tab.goto(f"{app}/?page=regions&data=us-state-flights&effort=0.05")
    tab.find("h2", "^5 regions")
    tab.click("input", "^k$")
    for keys in ((CONTROL, "a"), "8", ENTER):
        tab.press(*keys)
    tab.find("h2", "^8 regions")
    tab.wait_for(_DRAWS_REGIONS.format(8))
    tab.press(CONTROL, "z")
    tab.find("h2", "^5 regions")

    tab.click("[role=tab]", "Evolve")
    tab.find("h2", "Best tree of generation 0")
    tab.click("button", "^Play$")
    tab.find("h2", r"Best tree of generation ([3-9]|\d\d)")

    tab.wait_for("!console.error('the only one')")  # which shows that errors are heard
    tab.wait_for("new Promise(requestAnimationFrame)")
    assert tab.errors == ["the only one"]
