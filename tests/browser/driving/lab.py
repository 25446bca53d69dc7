"""A real JupyterLab, with a cell to show a view in and a side door to its kernel."""

import json
import re
import time
from ast import literal_eval
from contextlib import contextmanager

from jupyter_client import BlockingKernelClient

from tests.browser.driving.driver import Visitor
from tests.servers import running

_COMMAND = (
    "jupyterlab",
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--IdentityProvider.token=test",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
)
_CELL = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
_NOTEBOOK = {
    "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    "nbformat": 4,
    "nbformat_minor": 5,
}
_MARK_USED = """() => {
    for (const type of ["input", "change", "click"])
        addEventListener(type, event => { event.composedPath()[0].isUsed = true }, true)
}"""
_UNUSED = """controls => controls.filter(control => !control.isUsed).map(control =>
    control.ariaLabel ?? control.labels?.[0]?.textContent ?? control.textContent.trim())"""
_FIGURES_FIT = """() => [...Bokeh.index.all_views()]
    .filter(view => view.model?.type == "Figure" && view.el.offsetParent)
    .every(view => Math.abs(view.layout.bbox.height - view.el.offsetHeight) < 2)"""
_CONTROLS = ":is(select, input, button):not([data-action], [aria-pressed=true]):visible"


class Lab(Visitor):
    def __init__(self, browser, url, runtime):
        super().__init__(browser, f"{url}/lab/tree/try.ipynb?token=test")
        self.page.set_viewport_size({"width": 1700, "height": 1200})
        self.sees(re.compile(r"\| Idle"))
        self.page.evaluate(_MARK_USED)
        self.kernel = BlockingKernelClient(connection_file=str(next(runtime.glob("kernel-*"))))
        self.kernel.load_connection_file()
        self.kernel.start_channels()

    def answer(self, dialog):
        """JupyterLab asks before a reload."""
        if dialog.type == "beforeunload":
            dialog.accept()
        else:
            super().answer(dialog)

    def show(self, call, words):
        """Run the cell, whose view is then `view`, and wait for some words of it."""
        editor = self.page.locator(".jp-Cell .cm-content")
        editor.fill(f"import explorer as ex; view = {call}; view")
        editor.press("Control+Enter")
        self.sees(words)
        self.page.wait_for_timeout(1000)
        self.page.wait_for_function(_FIGURES_FIT)

    def menu(self, name, entry):
        self.page.get_by_role("menuitem", name=name, exact=True).click()
        self.page.locator(".lm-Menu").get_by_text(entry, exact=True).click()

    def save(self):
        with self.page.expect_response(
            lambda answer: answer.request.method == "PUT" and "/contents/" in answer.url
        ):
            self.menu("File", "Save Notebook")

    def python(self, expression):
        asked = {"value": f"__import__('json').dumps({expression}, default=list)"}
        reply = self.kernel.execute("", silent=True, user_expressions=asked, reply=True, timeout=60)
        answer = reply["content"]["user_expressions"]["value"]
        assert answer["status"] == "ok", answer["evalue"]
        return json.loads(literal_eval(answer["data"]["text/plain"]))

    def comes_to(self, expression, value):
        """Wait until an expression has this value in the kernel."""
        deadline = time.monotonic() + 60
        while (found := self.python(expression)) != value and time.monotonic() < deadline:
            self.page.wait_for_timeout(50)
        assert found == value, expression

    def unused_controls(self):
        controls = self.page.locator(".jp-OutputArea").locator(_CONTROLS)
        return set(controls.evaluate_all(_UNUSED))


@contextmanager
def jupyterlab(browser, folder, sources=("",)):
    cells = [_CELL | {"id": f"c{at}", "source": source} for at, source in enumerate(sources)]
    (folder / "try.ipynb").write_text(json.dumps(_NOTEBOOK | {"cells": cells}))
    private = dict.fromkeys(
        ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"),
        folder / "home",
    )
    with running(_COMMAND, folder / "log", cwd=folder, **private) as url:
        lab = Lab(browser, url, folder / "home")
        yield lab
        lab.kernel.stop_channels()
        lab.page.close()
