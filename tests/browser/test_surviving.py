"""Work outlives a reload, Back and a dropped connection, and stays with its browser."""

import re

from playwright.sync_api import expect

import explorer as ex
from tests.browser.driving.driver import Visitor

FLOWS = "from,to,trips\nAnn,Bob,5\nBob,Cy,2\nCy,Di,7\nDi,Ann,1\nAnn,Cy,3\nDi,Ed,4\n"
NOTE_SOCKETS = """window.sockets = []
    WebSocket = class extends WebSocket {
        constructor(...given) { super(...given); sockets.push(this) }
    }"""


def with_own_run(visitor, folder):
    (folder / "mine.csv").write_text(FLOWS)
    visitor.drop(folder / "mine.csv")
    visitor.sees("5 nodes, 6 links")
    visitor.click("Evolve trees")
    visitor.sees("mine.csv: 5 nodes")
    visitor.click("Step")
    expect(visitor.page).to_have_url(re.compile("mine.csv.*generation=1"))


def test_an_upload_and_its_run_survive_a_reload_and_back(app, visit, tmp_path):
    visitor = visit(f"{app}/?page=data")
    with_own_run(visitor, tmp_path)
    address, drawn = visitor.page.url, visitor.columns("to_x")
    visitor.page.reload()
    visitor.sees("Best tree of generation 1")
    assert visitor.columns("to_x") == drawn
    visitor.open("Runs")
    visitor.sees("Trees: mine.csv")
    expect(visitor.page).to_have_url(re.compile("page=runs"))
    visitor.page.go_back()
    visitor.sees("Best tree of generation 1")
    visitor.page.go_back()
    visitor.sees("5 nodes, 6 links")
    visitor.page.go_forward()
    visitor.sees("Best tree of generation 1")

    stranger = visitor.page.context.browser.new_context()
    Visitor(stranger, address).sees("upload it again")
    stranger.close()


def test_the_pages_out_of_view_survive_two_reloads(app, visit):
    visitor = visit(f"{app}/?page=evolve&data=karate&method=paper&generation=3")
    visitor.sees("Best tree of generation 3")
    visitor.open("Map of regions")
    visitor.pick("Flows", "Karate club")
    visitor.sees("34 places")
    visitor.type("k", 7)
    visitor.sees("7 regions")
    visitor.open("Beat it")
    for _ in range(2):
        expect(visitor.page).to_have_url(re.compile("page=game"))
        visitor.page.reload()
        visitor.sees("optimum")
    visitor.open("Map of regions")
    visitor.sees("7 regions")
    visitor.sees("34 places")
    visitor.open("Evolve")
    visitor.sees("Best tree of generation 3")
    expect(visitor.page).to_have_url(re.compile("data=karate&method=paper"))


def test_a_name_goes_to_its_own_region_when_another_is_clicked(app, visit):
    visitor = visit(f"{app}/?page=regions&data=karate&k=3")
    names = ex.cut_regions(ex.infer_regions(ex.load("karate")), k=3).names
    visitor.sees("The hierarchy removes")
    expect(visitor.button("Step")).to_be_disabled()
    row, box = '[data-action="open"][data-node="{}"]', visitor.page.get_by_label("Name", exact=True)
    visitor.page.locator(row.format(1)).click()
    box.fill("West")
    visitor.page.locator(row.format(2)).click()
    expect(visitor.page.locator(row.format(1))).to_have_text("West")
    expect(visitor.page.locator(row.format(2))).to_have_text(names[2])
    expect(box).to_have_value(names[2])
    for _ in range(2):  # a refused name is taken back each time
        visitor.type("Name", "West")
        visitor.sees("cannot both be called")
        expect(box).to_have_value(names[2])


def test_what_is_being_typed_is_not_overwritten(app, visit):
    visitor = visit(f"{app}/?page=inside&data=karate&method=paper&generation=2")
    visitor.sees("Mate A")
    box = visitor.page.get_by_label("Generation", exact=True)
    box.fill("7")
    visitor.page.evaluate("""() => Bokeh.documents[0].all_models.forEach(model => {
        if (model.caption == "Generation") model.setv({ value: 3 }, { sync: false })
    })""")
    box.press("Enter")
    expect(visitor.page).to_have_url(re.compile("children=7"))


def test_looks_and_the_chosen_run_survive_a_reload(app, visit):
    visitor = visit(f"{app}/?page=evolve&data=karate")
    page = visitor.page
    visitor.pick("Colour by", "Degree")
    visitor.open("Map of regions")
    page.get_by_role("checkbox", name="Flows").check()
    small = page.get_by_role("spinbutton", name="Regions").nth(2)
    small.fill("20")
    small.press("Enter")
    expect(page).to_have_url(re.compile("show-flows=on&show-small-3=20"))
    expect(visitor.button("Step")).to_be_disabled()
    visitor.open("Runs")
    expect(page).to_have_url(re.compile("page=runs$"))
    page.reload()
    visitor.sees("hierarchy-explorer regions")
    visitor.open("Map of regions")
    expect(page.get_by_role("checkbox", name="Flows")).to_be_checked()
    expect(small).to_have_value("20")
    visitor.wait_for_sources("words", "all => all.some(({data}) => data.words.length)")
    visitor.open("Evolve")
    expect(visitor.field("Colour by")).to_have_value("Degree")


def test_a_dropped_connection_comes_back_by_itself(app, visit, tmp_path):
    visitor = visit("about:blank")
    page = visitor.page
    page.add_init_script(NOTE_SOCKETS)
    page.goto(f"{app}/?page=data")
    with_own_run(visitor, tmp_path)
    page.route("**/*", lambda route: route.abort())
    page.evaluate("() => { WebSocket = undefined; sockets.forEach(socket => socket.close()) }")
    visitor.sees("The connection is lost")
    page.wait_for_timeout(4000)  # long enough for the server to end the session
    page.unroute("**/*")
    expect(page.get_by_text("The connection is lost")).to_be_hidden()
    visitor.sees("Best tree of generation 1")
    visitor.click("Step")
    visitor.sees("Best tree of generation 2")
    visitor.errors.clear()  # the browser logs each failed request


def test_an_upload_can_be_shrunk_at_once(app, visit, tmp_path):
    visitor = visit(f"{app}/?page=data")
    (tmp_path / "mine.csv").write_text(FLOWS)
    visitor.drop(tmp_path / "mine.csv")
    visitor.sees("5 nodes, 6 links")
    visitor.click("Shrink a network")
    visitor.type("Nodes", 4)
    visitor.click("Shrink")
    visitor.sees(re.compile("mine.csv.*: 4 nodes"))


def test_every_link_of_a_crowded_board_can_be_clicked(app, visit):
    visitor = visit(f"{app}/?page=game&board=les-miserables")
    visitor.sees("Your tree after 0 swaps")
    visitor.page.wait_for_timeout(1000)
    spots = visitor.link_spots()
    assert min(room for _, room, _ in spots) > 6
    pointed = """() => [...Bokeh.index.all_views()].find(view => view.model.match_aspect)
        .model.renderers.at(-1).view.filter.indices"""
    for at, (_, _, (x, y)) in enumerate(spots):
        visitor.page.mouse.move(x, y)
        visitor.page.wait_for_function(f"({pointed})()[0] === {at}", timeout=10_000)
    visitor.page.mouse.click(x, y)
    expect(visitor.button("Take back")).to_be_enabled()


def test_drilling_moves_a_map_that_was_panned(app, visit):
    visitor = visit(f"{app}/?page=regions&data=us-state-flights&effort=0.1")
    expect(visitor.button("End")).to_be_disabled()
    visitor.page.wait_for_timeout(1000)
    x, y = visitor.spot("Colorado")
    visitor.page.mouse.move(x, y)
    visitor.page.mouse.down()
    visitor.page.mouse.move(x + 40, y + 10, steps=5)
    visitor.page.mouse.up()
    visitor.page.wait_for_timeout(600)
    before = visitor.spot("Texas")[0] - visitor.spot("Colorado")[0]
    visitor.page.mouse.click(*visitor.spot("Texas"))
    visitor.text("Drill into").click()
    visitor.sees("Back to all regions")
    visitor.page.wait_for_timeout(1000)
    assert visitor.spot("Texas")[0] - visitor.spot("Colorado")[0] > 1.2 * before


def test_a_click_on_a_neighbour_is_a_step_and_name_boxes_follow_the_route(app, visit):
    query = "page=navigate&data=florentine&from=Pazzi&to=Strozzi&guide=baseline&panel=own_search"
    visitor = visit(f"{app}/?{query}")
    visitor.sees("Click your way to")
    visitor.page.wait_for_timeout(1000)
    visitor.page.mouse.click(*visitor.spot("Salviati"))
    visitor.sees("Pazzi → Salviati")
    box = visitor.page.get_by_label("To", exact=True)
    box.fill("Nobody")
    visitor.sees("No such name")
    box.blur()
    expect(box).to_have_value("Strozzi")


def test_the_screen_has_room_after_every_page_and_panel_was_open(visit, app):
    visitor = visit(f"{app}/?page=regions&data=us-state-flights&effort=0.05")
    visitor.sees("5 regions")
    for panel in ("Dendrogram", "Four figures", "How many?", "Fit", "Compare", "Table"):
        visitor.click(panel)
    for page in ("Inside", "Beat it", "Good, bad", "Navigate", "Studies", "Your data", "Runs"):
        visitor.open(page)
    for page, last_line in (
        ("Evolve", "Les Misérables: 77 nodes"),
        ("Map of regions", "49 places"),
    ):
        visitor.open(page)
        visitor.sees(last_line)
        assert visitor.fits_the_screen(last_line)
