import re

import pytest
from playwright.sync_api import expect

import explorer as ex
from tests.exports.test_exports import words_in
from tests.servers import SERVE, running


@pytest.fixture
def visitor(visit, app):
    visitor = visit(app)
    visitor.sees("Best tree of generation 0")
    return visitor


def generation(visitor):
    return int(re.search(r"\d+", visitor.text("Best tree of generation").inner_text())[0])


def test_step_play_pause_scrub_and_reset(visitor):
    run = ex.evolve(ex.load("us-airports"), method="paper")
    visitor.pick("Network", "US airports")
    visitor.pick("Method", "Paper")
    best = run.history["best"]
    visitor.sees(f"Stretch {best[0]:.4f} · baseline {run.baseline.stretch:.4f}")
    assert visitor.fits_the_screen("305 nodes")
    visitor.click("Step")
    visitor.sees(f"Stretch {best[1]:.4f}")
    visitor.sees(f"Local fitness {run.tree(1).local_fitness:.4f}")

    visitor.pick("Speed", "5 a second")
    visitor.click("Play")
    visitor.sees(re.compile(r"Best tree of generation [4-9]"))
    visitor.click("Pause")
    expect(visitor.button("Play")).to_be_visible()
    paused_at = generation(visitor)
    visitor.page.wait_for_timeout(600)
    assert generation(visitor) == paused_at

    visitor.slide("ArrowLeft", 2)
    visitor.sees(f"Best tree of generation {paused_at - 2}")
    visitor.click("End")
    visitor.sees(f"Best tree of generation {run.last_generation} · the last")
    assert best.tolist() in visitor.columns("best")
    visitor.click("Reset")
    visitor.sees("Best tree of generation 0")


def test_parameters_reach_the_run_and_bad_ones_are_named(visit, app):
    visitor = visit(f"{app}/?data=karate&method=paper")
    visitor.pick("Criterion", "Tree-step fitness")
    visitor.click("Parameters")
    visitor.type("Seed", 3)
    visitor.type("Seed", 7)  # a second entry, without leaving the box
    start = next(
        ex.generations(ex.load("karate"), method="paper", criterion="tree-step-fitness", seed=7)
    )
    visitor.sees(f"Tree-step fitness {start.scores[0]:.4f}")
    visitor.type("Elite", 99)
    visitor.sees("“Elite” must be a whole number from 0 to 23")
    visitor.sees(f"Tree-step fitness {start.scores[0]:.4f}")


def test_search_hover_colour_and_the_network_beneath(visitor):
    visitor.sees("77 nodes")
    visitor.click("End")
    visitor.sees("the last")
    visitor.find("Napoleon")
    visitor.wait_for_sources("text", "s => s.some(labels => labels.data.text.includes('Napoleon'))")
    assert visitor.hovering_shows("Valjean")
    visitor.pick("Colour by", "Degree")
    visitor.sees("degree (log scale)")
    assert visitor.columns("value") == visitor.columns("degree")

    visitor.text("Show network").click()
    visitor.wait_for_sources("dw", "s => s.some(image => image.data.dw.length)")
    [whole] = max(visitor.columns("dw"))
    visitor.page.mouse.move(*visitor.spot("Valjean"))
    visitor.page.mouse.wheel(0, -500)
    visitor.wait_for_sources("dw", f"s => s.some(image => image.data.dw[0] < 0.8 * {whole})")
    visitor.slide("ArrowLeft")
    visitor.page.wait_for_timeout(800)
    assert max(visitor.columns("dw"))[0] < 0.8 * whole  # the zoom survives a new frame


def test_a_choice_and_a_key_at_the_same_moment_both_count(visitor):
    visitor.field("Colour by").evaluate(
        """(box) => {
            box.selectedIndex = 1
            box.dispatchEvent(new Event("change"))
            dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }))
        }"""
    )
    visitor.sees("degree (log scale)")
    visitor.sees("Best tree of generation 1")


def test_menus_fit_a_small_projector_and_close_on_escape(visitor):
    visitor.page.set_viewport_size({"width": 1024, "height": 768})
    visitor.click("Export ▾")
    box = visitor.page.get_by_role("dialog").bounding_box()
    assert box["x"] > 0 and box["x"] + box["width"] <= 1024
    expect(visitor.button("tree.svg")).to_be_visible()
    visitor.page.keyboard.press("Escape")
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)


def test_the_history_is_the_same_file_as_in_python(visit, app, tmp_path):
    visitor = visit(f"{app}/?data=florentine&method=paper&seed=4&generations=6&generation=6")
    visitor.sees("Best tree of generation 6")
    run = ex.evolve(ex.load("florentine"), method="paper", seed=4, generations=6)
    ex.export(run, tmp_path / "python.svg", "history")
    from_app = visitor.export("history.svg", tmp_path)
    assert "optimum" in words_in(from_app)
    assert from_app.read_bytes() == (tmp_path / "python.svg").read_bytes()


def test_a_race_and_the_gap_to_the_optimum(visitor, tmp_path):
    data = ex.load("florentine")
    visitor.pick("Method", "Memetic (best)")
    visitor.pick("Network", "Florentine families")
    visitor.sees("15 nodes")
    visitor.click("Parameters")
    visitor.pick("Race against", "Paper")
    visitor.click("End")
    visitor.sees(f"The optimum is {ex.optimum(data).stretch:.4f}, a gap of 0.00%")
    rival = ex.evolve(data, method="paper").history["best"].tolist()
    visitor.wait_for_sources("rival", f"s => s.some(c => c.data.rival.length == {len(rival)})")
    assert rival in visitor.columns("rival")
    assert "rival: Paper" in words_in(visitor.export("history.svg", tmp_path))


def test_a_large_tree_is_an_image_with_detail_on_zoom_and_its_scores_are_estimates(visit, app):
    visitor = visit(f"{app}/?data=scale-free&method=memetic&population=2&generations=1")
    visitor.sees(re.compile(r"Stretch 1\.\d+ ± 0\.00"))
    visitor.sees("All are estimates")
    visitor.click("Step")
    visitor.sees("Best tree of generation 1")
    visitor.wait_for_sources("dw", "s => s.some(image => image.data.dw[0] > 2)")
    [whole] = visitor.columns("name")
    visitor.page.mouse.move(*visitor.spot(whole[-1]))
    visitor.page.mouse.wheel(0, -500)
    visitor.page.mouse.wheel(0, -500)
    visitor.wait_for_sources("dw", "s => s.some(image => image.data.dw[0] < 1.5)")
    assert set(visitor.columns("name")[0]) - set(whole)


def test_visitors_do_not_share_a_run(visitor, visit, app):
    visitor.click("Step")
    visitor.sees("Best tree of generation 1")
    visit(app).sees("Best tree of generation 0")
    assert generation(visitor) == 1


def test_wikipedia_plays_to_its_end(data_dir, visit, app):
    visitor = visit(f"{app}/?data=wikipedia&method=paper&generations=30")
    visitor.sees("4,589 nodes")
    visitor.pick("Speed", "Fastest")
    visitor.click("Play")
    visitor.sees("the last")
    visitor.wait_for_sources(
        "text", "s => s.some(labels => labels.data.text.includes('United States'))"
    )


def test_a_crowded_server_sends_generations_for_the_browser_to_pace(visit, tmp_path):
    (tmp_path / "crowded.py").write_text(
        "import runpy, explorer.ui.controls.status as status\n"
        "status._POLL_MILLISECONDS = 800\n"
        "if __name__ == '__main__':\n"
        "    runpy.run_module('explorer', run_name='__main__')\n"
    )
    run = ex.evolve(ex.load("karate"), method="paper", patience=0, generations=1000)
    with running(("crowded", *SERVE[1:]), tmp_path / "log", cwd=tmp_path) as url:
        visitor = visit(f"{url}/?data=karate&method=paper&patience=0&generations=1000")
        visitor.text("Best tree of generation 0").evaluate(
            """title => {
                const root = title.getRootNode(), look = () => {
                    const { data } = [...Bokeh.documents[0].all_models]
                        .find(model => model.data?.betweenness)
                    const generation = root.querySelector("h2").textContent.match(/\\d+/)[0]
                    painted[generation] = [...data.degree]
                    requestAnimationFrame(look)
                }
                window.painted = {}
                look()
            }"""
        )
        visitor.click("Play")
        visitor.page.wait_for_function("Object.keys(painted).some(at => at > 60)", timeout=90_000)
        visitor.click("Pause")
        expect(visitor.button("Play")).to_be_visible()
        visitor.page.wait_for_timeout(1500)
        painted = visitor.page.evaluate("painted")
        assert len(painted) > 30  # the server came by fewer than half as often
        for generation, degrees in painted.items():
            assert degrees == run.tree(int(generation)).structure.degree.tolist()
        assert visitor.page.url.endswith(f"generation={max(map(int, painted))}")
        visitor.page.goto("about:blank")


def test_the_list_of_networks_widens_for_a_long_name(visit, app):
    visitor = visit(f"{app}/?data=karate")
    networks = visitor.field("Network")
    before = networks.bounding_box()["width"]
    visitor.pick("Network", "Florentine families")
    visitor.sees("15 nodes")
    assert networks.bounding_box()["width"] > before
