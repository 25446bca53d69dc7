import json
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.servers import running

CHECKOUT = Path(__file__).parents[2]


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def test_the_command_line_works_on_the_cache_that_panel_serve_filled(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "numba"))
    monkeypatch.setenv("NUMBA_OPT", "0")  # compiles sooner
    command = [
        "panel",
        "serve",
        "explorer",
        "--address",
        "127.0.0.1",
        "--allow-websocket-origin",
        "*",
    ]
    with running(command, tmp_path / "log", cwd=CHECKOUT) as url:
        visitor = visit(f"{url}/explorer")
        visitor.sees("Best tree of generation 0")
        visitor.click("Step")
        visitor.sees("Best tree of generation 1")
        visitor.page.goto("about:blank")
    assert any((tmp_path / "numba").rglob("*.nbi"))
    words = [
        "-m",
        "explorer",
        "evolve",
        "karate",
        "--method",
        "paper",
        "--generations",
        "2",
        "--out",
        "out",
    ]
    output(sys.executable, *words, cwd=tmp_path)
    assert json.loads((tmp_path / "out/summary.json").read_text())["stretch"] > 1


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_runs_when_installed_outside_the_checkout(source, tmp_path):
    if source == "wheel":
        output(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, CHECKOUT)
        [package] = tmp_path.glob("*.whl")
    elif (CHECKOUT / ".git").exists():
        package = f"git+{CHECKOUT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    venv.create(tmp_path / "venv")
    [python] = [p for p in (tmp_path / "venv").glob("*/python*") if p.stem == "python"]
    packages = output(
        python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"
    ).strip()
    # Borrow the dependencies. A folder added this way does not bring its editable installs along.
    Path(packages, "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    output(
        python,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        package,
    )

    where = output(python, "-c", "import explorer; print(explorer.__file__)", cwd=tmp_path)
    assert where.startswith(packages)
    info = output(python.with_stem("hierarchy-explorer"), "info", "us-state-flights", cwd=tmp_path)
    assert json.loads(info)["nodes"] == 49
