import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.regions.test_partitions import write_provinces
from tests.servers import without_notice

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https://)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        *(
            f"docs/{n}.md"
            for n in ("first-steps", "trees", "menus", "backbones", "regions", "results", "studies")
        ),
    ],
)
def test_examples_run(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.S)), {})
    assert capsys.readouterr().out


def test_the_report_page_runs_and_has_its_figures(data_dir, tmp_path, monkeypatch):
    for name in ("belgium-commuting.csv.gz", "belgium-communes.gpkg"):
        shutil.copy(data_dir / name, tmp_path)
    write_provinces(data_dir, tmp_path)
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/report.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names := {})
    regions = names["regions"]
    assert f"The rule gives {regions.count} regions" in page
    assert "| Brussels | {:,} | {:,} | {:,} | {:,} |".format(*regions.table().iloc[0, 1:5]) in page
    groups = regions.differences()["group"]
    assert f"on {len(groups)} communes, of which {sum(groups == 'East Flanders')} lie" in page


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda p: p.stem)
def test_a_notebook_has_no_outputs_and_runs(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, 4)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    for cell in list(notebook.cells):  # the answers run too, where they stand
        for answer in reversed(re.findall(r"```python\n(.*?)```", cell.source, re.S)):
            notebook.cells.insert(notebook.cells.index(cell) + 1, nbformat.v4.new_code_cell(answer))
    for name in ("JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.delenv("EXPLORER_DATA_DIR", raising=False)  # bundled data must be enough
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("application/vnd.holoviews_exec.v0+json" in out.get("data", {}) for out in outputs)
    assert without_notice("".join(out.text for out in outputs if out.get("name") == "stderr")) == ""
