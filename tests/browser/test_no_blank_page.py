"""A page shows its data while the work on it has yet to give a result."""

import pytest
from playwright.sync_api import expect

import explorer as ex
from explorer.plots import palette
from tests.servers import SERVE, running

_GATED = """
import pathlib, runpy, time
from explorer.ui.regions.searching import Search
from explorer.ui.trees.breeding import Breed

def gated(stream):
    def wait_and_stream(request, job, earlier):
        job.report(0)
        while not pathlib.Path(f"{type(request).__name__}.go").exists():
            time.sleep(0.02)
        yield from stream(request, job, earlier)
    return wait_and_stream

if __name__ == "__main__":
    for kind in (Search, Breed):
        kind.stream = gated(kind.stream)
    runpy.run_module("explorer", run_name="__main__")
"""


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    """An app whose searches wait for a file named after their kind, and the folder for it."""
    folder = tmp_path_factory.mktemp("gated")
    (folder / "gated.py").write_text(_GATED)
    with running(("gated", *SERVE[1:]), folder / "log", cwd=folder) as url:
        yield url, folder


def test_the_map_is_there_before_its_colours(visit, gated):
    url, folder = gated
    visitor = visit(f"{url}/?page=regions&data=us-state-flights&effort=0.05")
    visitor.sees("49 places · no regions yet")
    assert visitor.hovering_shows("Texas")
    colours = "all => all.filter(s => s.data.region?.length).map(s => new Set(s.data.colour))"
    visitor.wait_for_sources(
        "colour", f"all => ({colours})(all).every(own => `${{[...own]}}` == '{palette.NO_DATA}')"
    )
    expect(visitor.button("Cancel")).to_be_visible()
    (folder / "Search.go").touch()
    visitor.sees("5 regions · level")
    visitor.wait_for_sources("colour", f"all => ({colours})(all).some(own => own.size == 5)")


def test_the_baseline_is_there_before_the_runs(visit, gated):
    url, folder = gated
    baseline = ex.baseline(ex.load("florentine"))
    visitor = visit(f"{url}/?page=compare&data=florentine&runs=2")
    expect(visitor.page.get_by_text("to come; this is the baseline")).to_have_count(3)
    visitor.sees(f"{baseline.stretch:.4f}stretch")
    assert visitor.columns("degree").count(baseline.structure.degree.tolist()) == 3
    assert visitor.hovering_shows("Medici", plot=2)
    expect(visitor.button("Cancel")).to_be_visible()
    (folder / "Breed.go").touch()
    visitor.sees("the best of the runs’ best")
    expect(visitor.text("to come")).to_have_count(0)
