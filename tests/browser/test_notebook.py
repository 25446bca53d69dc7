"""Every control of every embedded view reaches Python, and Python's answer reaches the figure."""

import re

import numpy as np
import pytest

import explorer as ex
from tests.browser.driving.lab import jupyterlab

KARATE = ex.load("karate")
EVOLVE = {
    "Criterion": ("criterion", "Local fitness", "local-fitness"),
    "Start": ("start", "random", "random"),
    "Selection": ("selection", "roulette", "roulette"),
    "Crossover": ("crossover", "path", "path"),
    "Local search": ("local_search", "off", False),
    "Population": ("population", 10, 10),
    "Elite": ("elite", 3, 3),
    "Mutation": ("mutation", 0.2, 0.2),
    "Its decay": ("decay", 0.9, 0.9),
    "Generations": ("generations", 9, 9),
    "Patience": ("patience", 0, 0),
    "Seed": ("seed", 7, 7),
}
MENU = {
    "Most children (0: any)": ("max_children", 6, 6),
    "Links": ("follow_links", "parent to child", True),
}
REGIONS = {
    "Effort": ("effort", 0.02, 0.02),
    "Distance": ("spatial", "taken out", True),
    "Form of g(d)": ("decay", "power", "power"),
    "g(d) is fitted": ("hold_decay", "first, then held", True),
    "Method": ("method", "search", "search"),
    "Objective": ("objective", "chi2", "chi2"),
    "Loops": ("loops", "fitted", True),
    "Seed": ("seed", 3, 3),
}


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with jupyterlab(browser, tmp_path_factory.mktemp("lab")) as lab:
        yield lab


def change_settings(lab, changes, settings="view.state.settings"):
    for label, (name, entered, value) in changes.items():
        (lab.pick if isinstance(entered, str) else lab.type)(label, entered)
        lab.comes_to(f"{settings}.describe().get({name!r})", value)
    return {name: value for name, _, value in changes.values()}


def draws(lab, column, values):
    """Wait until a source of the view holds these numbers."""
    lab.wait_for_sources(
        column,
        f"sources => sources.some(({{data}}) => data.{column}.length == {len(values)} && "
        f"{list(map(float, values))}.every((v, at) => Math.abs(v - data.{column}[at]) < 1e-4))",
    )


def use_the_trees_controls(lab, tree):
    lab.pick("Colour by", "Degree")
    draws(lab, "value", tree.structure.degree)
    lab.find("33")
    lab.wait_for_sources("betweenness", "all => all.every(nodes => nodes.selected.indices.length)")


def make_a_menu(lab, folder):
    lab.pick("Crossover", "graft")
    lab.comes_to("view.state.settings.crossover", "graft")
    lab.click("Menu")
    lab.find("33", "Root")
    lab.comes_to("view.state.settings.root", "33")
    limits = change_settings(lab, MENU)
    tables = {"keep": {"0": "31"}, "visits": {"0": 5, "16": 2, "33": 1}}
    for label, (name, rows) in zip(("Pins", "Visits"), tables.items(), strict=True):
        (folder / "rows.csv").write_text("".join(f"{a},{b}\n" for a, b in rows.items()))
        with lab.page.expect_file_chooser() as chooser:
            lab.click(f"{label} from a file")
        chooser.value.set_files(folder / "rows.csv")
        lab.comes_to(f"dict(view.state.settings.{name} or ())", rows)
    given = {name: value for name, _, value in EVOLVE.values()} | {"crossover": "graft"}
    run = ex.evolve(KARATE, root="33", **given, **limits, **tables)
    draws(lab, "betweenness", run.tree(0).structure.betweenness)

    lab.click("Outline")
    parent_of = dict(run.tree(0).id_edges())
    page = next(node for node in ("14", "15", "18", "20", "22") if node not in parent_of.values())
    place = "33" if parent_of[page] == "32" else "32"
    lab.find(page)
    lab.pick("Move under", place)
    lab.click("Search again")
    lab.sees("Best tree of generation 9")
    assert [page, place] in lab.python("view.tree.id_edges()")
    lab.click("Curves")
    lab.comes_to("view.state.watched.outline", False)

    present = dict(lab.python("view.tree.id_edges()"))
    (folder / "menu.csv").write_text("".join(f"{a},{b}\n" for a, b in present.items()))
    with lab.page.expect_file_chooser() as chooser:
        lab.click("Present menu")
    chooser.value.set_files(folder / "menu.csv")
    lab.comes_to("dict(view.state.settings.menu or ())", present)
    change_settings(lab, {"Most moves": ("max_moves", 2, 2)})


def test_evolve(lab, tmp_path):
    lab.show('ex.view(ex.load("karate"), method="paper")', "Best tree of generation 0")
    lab.pick("Method", "Memetic (best)")
    lab.click("End")
    lab.sees("· the last")
    draws(lab, "betweenness", ex.evolve(KARATE).best.structure.betweenness)
    assert lab.python("view.run.settings.method") == "memetic"

    lab.click("Parameters")
    lab.pick("Demand", "the flows")
    lab.sees(f"baseline {ex.baseline(KARATE.with_travel(demand='flows')).cost:.4f}")
    lab.pick("Demand", "all pairs alike")
    lab.comes_to("view.state.watched.data.demand", "")
    run = ex.evolve(KARATE, **change_settings(lab, EVOLVE))
    lab.pick("Race against", "Paper")
    lab.comes_to("view.state.watched.rival", "Paper")
    lab.pick("Speed", "Fastest")
    lab.comes_to("view.tab.speed", 60)
    lab.click("Step")
    lab.sees("Best tree of generation 1")
    lab.click("Play")
    lab.sees("Best tree of generation 9")
    draws(lab, "betweenness", run.tree(9).structure.betweenness)
    assert lab.python("view.run.history['best']") == run.history["best"].tolist()
    lab.slide("ArrowLeft")
    lab.sees("Best tree of generation 8")
    lab.click("Reset")
    lab.sees("Best tree of generation 0")
    draws(lab, "betweenness", run.tree(0).structure.betweenness)
    use_the_trees_controls(lab, run.tree(0))
    lab.page.get_by_role("checkbox").locator("visible=true").check()
    lab.wait_for_sources("image", "all => all.some(source => source.data.image.length)")
    make_a_menu(lab, tmp_path)
    assert lab.unused_controls() == set()


def test_changes_that_wait_for_a_busy_kernel_keep_their_order(lab):
    lab.show('ex.view(ex.load("karate"), method="paper")', "Best tree of generation 0")
    lab.click("Parameters")
    lab.field("Selection").wait_for()
    lab.kernel.execute("__import__('time').sleep(3)")
    lab.pick("Colour by", "Degree")  # the rest queue up behind this, and go in one message
    lab.pick("Method", "Memetic (best)")
    lab.type("Seed", 4)
    lab.click("End")
    lab.sees("· the last")
    draws(lab, "betweenness", ex.evolve(KARATE, seed=4).best.structure.betweenness)
    assert lab.python("view.run.settings.changes()") == {"method": "memetic", "seed": 4}


def test_the_browser_does_not_echo_what_python_sets(lab):
    lab.show('ex.view(ex.load("karate"), method="paper")', "Best tree of generation 0")
    lab.page.evaluate("""() => {
        const doc = Bokeh.documents.at(-1), create = doc.create_json_patch.bind(doc)
        window.sent = []
        doc.create_json_patch = events => {
            sent.push(...events.map(event => event.attr ?? event.kind))
            return create(events)
        }
    }""")
    lab.click("Step")
    lab.sees("Best tree of generation 1")
    lab.page.wait_for_timeout(500)
    sent = lab.page.evaluate("sent")
    assert "MessageSent" in sent and "text" not in sent and "value" not in sent


def test_a_tree(lab, tmp_path):
    lab.show('ex.view(ex.evolve(ex.load("karate")).best)', "degree hubs")
    use_the_trees_controls(lab, ex.evolve(KARATE).best)
    lab.page.get_by_role("checkbox").locator("visible=true").check()
    lab.wait_for_sources("image", "all => all.some(source => source.data.image.length)")
    assert len(lab.export("tree.csv", tmp_path).read_text().splitlines()) >= 34
    assert lab.unused_controls() == set()


def test_a_mating(lab):
    def shows_move(move):
        lab.comes_to("view.state.timeline.shown", move)
        for side in range(lab.python(f"len(view.state.traced.mating.scenes[{move}].sides)")):
            parent = np.array(
                lab.python(f"view.state.traced.mating.scenes[{move}].sides[{side}].parent.tolist()")
            )
            x = np.array(lab.python(f"view.state.traced.points[{move}][{side}][:, 0].tolist()"))
            draws(lab, "x1", x[parent[parent >= 0]])

    lab.show('ex.view_mating(ex.evolve(ex.load("florentine"), method="paper"))', "Mate A")
    lab.type("Generation", 2)
    lab.sees("Parents: generation 1")
    pair = 2 if lab.python("view.state.pair") == 1 else 1
    lab.type("Pair", pair)
    lab.comes_to("view.state.pair", pair)
    lab.click("Step")
    shows_move(1)
    lab.click("End")
    shows_move(last := lab.python("view.state.timeline.last"))
    lab.slide("ArrowLeft")
    shows_move(last - 1)
    lab.click("Reset")
    shows_move(0)
    lab.click("Play")
    shows_move(1)
    lab.click("Pause")
    lab.comes_to("view.tab.is_playing", False)
    assert lab.unused_controls() == set()


def test_the_game(lab):
    def shows_the_tree():
        lab.sees(f"Stretch {lab.python('view.tree.stretch'):.4f}")
        draws(lab, "x1", lab.python("[view.state.board.points[b, 0] for _, b in view.state.edges]"))

    lab.show('ex.view_game(ex.load("florentine"))', "Your tree after 0 swaps")
    lab.click("New start")
    lab.comes_to("view.tab.page.address(view.tab.state, view.tab.results).get('first')", 1)
    shows_the_tree()
    names = lab.python("view.tree.network.names")
    links = lab.python("view.tree.network.edges.tolist()")
    link = next(link for link in links if link not in lab.python("view.state.edges"))
    lab.click_between(*(names[end] for end in link))
    lab.sees("That closes a cycle")
    lab.click_between(*(names[end] for end in lab.python("sorted(view.state.partners)")[0]))
    lab.sees("Your tree after 1 swap")
    shows_the_tree()
    lab.click("Show the optimum")
    lab.sees("· the optimum")
    shows_the_tree()
    lab.click("Take back")
    lab.sees("Your tree after 1 swap")
    shows_the_tree()
    assert lab.unused_controls() == set()


def test_the_comparison(lab):
    lab.show(
        'ex.view([ex.evolve(ex.load("karate"), method="paper", seed=s) for s in (0, 1)])',
        "The ugly",
    )
    lab.type("Runs", 1)
    seeds = "[slot.choice and slot.choice.run.settings.seed for slot in view.state.slots]"
    lab.type("First seed", 4)
    lab.comes_to(seeds, [4, 4, 4])
    lab.click("Next seeds")
    lab.comes_to(seeds, [5, 5, 5])
    run = ex.evolve(KARATE, method="paper", seed=5)
    for at in range(3):
        lab.pick("Run", "Breadth-first baseline", at)
        lab.comes_to(f"view.state.slots[{at}].choice is None", True)
        lab.field("Run", at).select_option(lab.page.get_by_text("seed 5").first.text_content())
        lab.comes_to(f"view.state.slots[{at}].choice is None", False)
        lab.type("Generation", at + 1, at)
        lab.comes_to(f"view.state.slots[{at}].choice.generation", at + 1)
        lab.type("Rank", 20, at)
        draws(lab, "betweenness", run.tree(at + 1, 19).structure.betweenness)
    use_the_trees_controls(lab, run.tree(3, 19))
    assert lab.unused_controls() == set()


def test_regions(lab):
    def shows(section):
        regions = [str(region or "none") for region in section]
        lab.wait_for_sources(
            "region", f"all => all.some(({{data}}) => `${{data.region}}` == `${{{regions}}}`)"
        )

    data = ex.load("us-state-flights")
    lab.show('ex.view(ex.infer_regions(ex.load("us-state-flights")))', "5 regions")
    lab.click("Parameters")
    hierarchy = ex.infer_regions(
        data, **change_settings(lab, REGIONS, "view.state.regions.settings")
    )
    lab.comes_to("view.state.is_final and view.state.timeline.at_end", True)
    shows(hierarchy.section(5))
    assert lab.python("view.regions.cut.k") == 5
    lab.type("k", 8)
    shows(hierarchy.section(8))
    lab.slide("ArrowRight", label="Regions")
    shows(hierarchy.section(9))
    assert lab.python("view.section") == hierarchy.section(9).tolist()
    for at, k in enumerate((3, 4, 6)):
        lab.page.get_by_role("spinbutton", name="Regions").nth(at).fill(str(k))
        lab.page.keyboard.press("Enter")
        shows(hierarchy.section(k))
    lab.page.get_by_role("checkbox").locator("visible=true").check()
    lab.wait_for_sources("words", "all => all.some(({data}) => data.words.length)")

    lab.click("By level")
    lab.type("h", hierarchy.level_at(7))
    shows(hierarchy.section(hierarchy.count_at(hierarchy.level_at(7))))
    lab.slide("End", label="Level")
    lab.comes_to("view.regions.count", 1)
    lab.click("By rule")
    lab.type("Least share", 0.3)
    lab.sees("at least 30%")
    lab.slide("ArrowLeft", label="Self-containment")
    lab.sees("at least 29%")
    lab.type("Least flow", 100_000)
    lab.sees("size at least 100,000")
    lab.slide("ArrowRight", label="Size")
    lab.sees("size at least 150,000")
    lab.page.get_by_role("checkbox", name="In one piece").check()
    by_rule = ex.cut_regions(hierarchy, min_containment=0.29, min_size=150_000, contiguous=True)
    shows(by_rule.section)
    lab.click("Istat")
    lab.type("Target share", 0.8)
    lab.type("Target size", 20_000)
    lab.sees("from 80% at the least size of 1,000 to 60% at 20,000")
    for kind in ("ONS", "Flat", "Sliding", "Flat"):
        lab.click(kind)
    lab.type("Least share", 0.29)
    lab.type("Least flow", 150_000)
    for is_searched in (False, True):
        lab.page.get_by_role("checkbox", name="Search").set_checked(is_searched)
        lab.comes_to("view.regions.cut.keywords().get('search', True)", is_searched)
    lab.comes_to("view.regions.cut.keywords()", by_rule.cut.keywords())
    lab.click(by_rule.names[1])
    lab.type("Name", "First")
    lab.comes_to("view.regions.names[1]", "First")
    lab.click("Title and source")
    lab.type("Title", "Air")
    lab.type("Source line", "BTS")
    lab.comes_to(
        "[view.regions.annotations.title, view.regions.annotations.source_line]", ["Air", "BTS"]
    )
    lab.click("By number")
    shows(hierarchy.section(by_rule.count))
    lab.type("Filter by region or place", "tex")
    lab.find("Texas", "Find a place")
    for tab, words in {
        "Nesting": "Each region splits",
        "Place": "How sure",
        "Review": "Your edits",
        "Dendrogram": "Drag the red line",
        "Four figures": "Space-independent",
        "How many?": "Unstable places are faded",
        "Fit": "predicts them best",
        "Compare": "adjusted Rand index",
        "Table": re.compile("The hierarchy removes"),
    }.items():
        lab.click(tab)
        lab.sees(words)

    lab.pick("Speed", "Fastest")
    last = lab.python("view.state.timeline.last")
    lab.slide("Home", label="Search step")
    lab.comes_to("view.state.timeline.shown", 0)
    lab.click("Step")
    lab.comes_to("view.state.timeline.shown", 1)
    lab.click("End")
    lab.comes_to("view.state.timeline.shown", last)
    lab.python("(seen := []) or view.tab.on_change(lambda: seen.append(view.tab.scene.timeline))")
    lab.click("Search again")
    lab.comes_to("sorted({timeline.shown for timeline in seen})", list(range(last + 1)))
    lab.slide("Home", label="Search step")
    lab.comes_to("view.state.timeline.shown", 0)
    lab.click("Play")
    lab.comes_to("view.state.timeline.shown", last)
    assert lab.unused_controls() == set()
