"""A notebook's views outlive a reload of JupyterLab's page."""

import json

import pytest

import explorer as ex
from tests.browser.driving.lab import jupyterlab
from tests.browser.test_notebook import KARATE, draws

CELLS = (
    'import explorer as ex; view = ex.view(ex.load("karate"), method="paper", seed=2); view',
    'game = ex.view_game(ex.load("florentine"), height=350); runs = globals().get("runs", 0) + 1',
    "game",
)


@pytest.fixture
def lab(browser, tmp_path):
    with jupyterlab(browser, tmp_path, CELLS) as lab:
        yield lab


def run_all(lab):
    before = lab.python("globals().get('runs', 0)")
    lab.menu("Run", "Run All Cells")
    lab.comes_to("globals().get('runs')", before + 1)
    lab.sees("Best tree of generation 0")
    lab.sees("Your tree after 0 swaps")


def test_views_come_back_as_python_has_them(lab, tmp_path):
    run = ex.evolve(KARATE, method="paper", seed=2, criterion="tree-step-fitness")
    run_all(lab)
    run_all(lab)
    lab.save()
    cells = json.loads((tmp_path / "try.ipynb").read_text())["cells"]
    assert [len(json.dumps(cell)) > 2e6 for cell in cells] == [True, False, False]  # the scripts

    lab.pick("Criterion", "Tree-step fitness")  # its curves are not in the saved output
    lab.pick("Colour by", "Degree")
    lab.click("Parameters")
    for generation in (1, 2):
        lab.click("Step")
        lab.sees(f"Best tree of generation {generation}")
    lab.page.reload()
    lab.sees("Your tree after 0 swaps")
    for generation in (2, 3):
        lab.sees(f"Best tree of generation {generation}")
        lab.sees(f"Tree-step fitness {run.history['best'][generation]:.4f}")
        draws(lab, "value", run.tree(generation).structure.degree)
        draws(lab, "best", run.history["best"][: generation + 1])
        assert lab.field("Colour by").input_value() == "Degree"
        assert lab.button("Parameters").get_attribute("aria-pressed") == "true"
        assert lab.python("view.state.generation") == generation
        lab.click("Step")
    assert lab.errors == []


def test_a_new_view_shows_after_a_reload_that_lost_the_scripts(lab):
    run_all(lab)
    lab.menu("Edit", "Clear Outputs of All Cells")
    lab.save()
    lab.page.reload()
    lab.sees("| Idle")
    editor = lab.page.locator(".jp-Cell .cm-content").last
    editor.fill('ex.view(ex.load("karate"))')
    editor.press("Control+Enter")
    lab.sees("Best tree of generation 0")
