import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["README.md", "docs/trees.md", "docs/regions.md"])
def test_examples_run(name, capsys):
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.S)), {})
    assert capsys.readouterr().out


def test_the_notebook_runs():
    cells, names = json.loads((ROOT / "notebooks/start.ipynb").read_text("utf-8"))["cells"], {}
    exec("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"), names)
    assert names["view"].tree.stretch > 1
