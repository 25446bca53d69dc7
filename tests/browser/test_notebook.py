import json
import re

from tests.browser.driver import Visitor
from tests.servers import running

CELL = (
    'import explorer as ex\nview = ex.view(ex.load("karate"), method="paper", generations=12)\nview'
)


def test_a_widget_steps_and_plays_in_jupyterlab_without_internet(browser, tmp_path):
    cells = [
        {
            "cell_type": "code",
            "id": f"c{at}",
            "metadata": {},
            "source": source,
            "outputs": [],
            "execution_count": None,
        }
        for at, source in enumerate([CELL, 'print("shown", view.run.last_generation)'])
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    (tmp_path / "try.ipynb").write_text(json.dumps(notebook))
    command = [
        *(
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--IdentityProvider.token=test",
        ),
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    private = dict.fromkeys(
        ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"), tmp_path / "home"
    )
    with running(command, tmp_path / "log", cwd=tmp_path, **private) as url:
        visitor = Visitor(browser, f"{url}/lab/tree/try.ipynb?token=test")
        visitor.sees(re.compile(r"\| Idle"))
        editors = visitor.page.locator(".jp-Cell .cm-content")
        editors.first.press("Control+Enter")
        visitor.sees("Best tree of generation 0")
        visitor.click("Step")
        visitor.sees("Best tree of generation 1")
        visitor.click("Play")
        visitor.sees("Best tree of generation 12")
        editors.last.press("Control+Enter")
        visitor.sees("shown 12")
        visitor.page.close()
