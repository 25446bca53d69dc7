"""The page shows a file as it will be read, and no file, click or reload loses any answers."""

import re
from itertools import pairwise

import pytest

from explorer.reading.options import ReadOptions
from explorer.ui.controls import dropper
from explorer.ui.controls.wording import OPTION_LABELS
from explorer.ui.data.upload import upload_in
from explorer.ui.style.text import Markup
from tests.ui import files
from tests.ui.visitor import lists_in

WRONG = {
    "a.png": files.PICTURE,
    "a.docx": files.WORD,
    "a.json": files.SHAPES,
    "a.csv": b"from,to\na,\nb,\nc,\n",
    "elsewhere.csv": b"id,name,lat,lon,lad\n1,p,50,1,x\n2,q,51,2,x\n3,r,52,3,y\n",
    "zones.csv": b"id,district\n" + b"".join(b"E%d,Ayr\n" % at for at in range(30)),
}
TITLED = b"Trips\nin,May\nfrom,to,trips\na,b,5\nb,c,4\nc,a,3\nb,a,2\nd,a,1\n"
TWO_DOUBTS = b"from,to,cars,bikes\na,b,5,1\nb,c,-1,2\nc,a,3,3\nb,a,2,4\n"


def inputs(visitor):
    return upload_in(visitor.tab.state).inputs


def names_by_role(visitor):
    return {role: file.name for role, file in inputs(visitor).files.items()}


def roles(visitor):
    lists = (own for markup in visitor.all(Markup) for own in lists_in(markup))
    return {label.removeprefix("Role of "): shown for _, label, _, shown in lists}


def struck(visitor):
    markup = "".join(one.object for one in visitor.all(Markup))
    return [int(line) for line in re.findall(r'<tr class="out[^>]*data-node="(\d+)"', markup)]


def links(visitor):
    flows = visitor.scene.reading.dataset.flows
    return {(flows.ids[a], flows.ids[b]): own for (a, b), own in flows.weights.todok().items()}


def add_rule(visitor, kind, value, column=None):
    visitor.pick("Rule", kind)
    if column:
        visitor.pick("Column", column)
    visitor.type("Value", value)


@pytest.fixture
def having(visit):
    def with_file(data, name="flows.csv"):
        visitor = visit("page=data")
        visitor.drop(name, data)
        return visitor

    return with_file


@pytest.fixture
def visitor(having):
    """With an upload that has needed an answer."""
    visitor = having(files.BY_YEAR, "years.csv")
    visitor.click("Keep year = 2020")
    assert visitor.scene.reading.dataset
    return visitor


def test_a_click_moves_the_header_and_the_end_and_all_lines_stay_on_show(having):
    visitor = having(TITLED)
    whole = links(visitor)
    assert struck(visitor) == [1, 2] and visitor.control("First line").value == "3"
    visitor.click("The table ends on line 6")
    assert struck(visitor) == [1, 2, 7, 8] and len(links(visitor)) == 3
    visitor.click("Line 4 is the header")
    assert struck(visitor)[:3] == [1, 2, 3] and "5" in roles(visitor)
    visitor.click("Line 4 is no header")
    assert "column 3" in roles(visitor)
    visitor.click("The table ends on line 2")
    assert "cannot end above" in visitor.error
    visitor.click("Line 3 is the header")
    visitor.click("Drop Last line: 6")
    assert links(visitor) == whole


def test_headings_show_and_set_the_roles(having):
    visitor = having(b"from,to,k,m,trips\na,b,1,2,5\nb,a,1,2,4\nb,c,2,2,3\n")
    assert [roles(visitor)[name] for name in ("from", "to", "trips")] == ["From", "To", "Weight"]
    visitor.choose("Role of to", "From")
    assert links(visitor)["b", "a"] == 5 and roles(visitor)["from"] == "To"
    visitor.choose("Role of k", "Part of From")
    visitor.choose("Role of m", "Part of To")
    assert {("source", "to+k"), ("target", "from+m")} <= set(inputs(visitor).options)
    assert roles(visitor)["to"] == roles(visitor)["k"] == "Part of From"
    visitor.choose("Role of k", "Ignored")
    visitor.choose("Role of m", "Ignored")
    visitor.choose("Role of trips", "Ignored")
    assert set(links(visitor).values()) == {1}
    before = inputs(visitor)
    visitor.choose("Role of to", "Ignored")
    assert "another column first" in visitor.error and inputs(visitor) == before


def test_a_column_has_one_role_at_a_time(having):
    visitor = having(files.BY_YEAR)
    visitor.choose("Role of year", "Period")
    assert list(visitor.scene.reading.dataset.periods) == ["2020", "2021"]
    visitor.choose("Role of year", "Add up over")
    assert inputs(visitor).options == (("sum_over", "year"),)


def test_a_matrix_has_roles_of_its_own(having):
    visitor = having(b"name,size,a,b,c\na,9,0,7,1\nb,8,1,0,2\nc,7,3,4,0\n")
    visitor.choose("Role of a", "First flows")
    shown = [roles(visitor)[name] for name in ("name", "size", "a", "b")]
    assert shown == ["Labels", "Ignored", "First flows", "Flows"] and len(links(visitor)) == 6
    assert visitor.control("Rows are").chosen == "origins (proposed)"
    visitor.pick("Rows are", "destinations")
    assert links(visitor)["b", "a"] == 7


def test_all_questions_show_at_once_and_can_be_answered_in_any_order(having):
    visitor = having(TWO_DOUBTS)
    assert "2 questions to answer So far: 3 nodes" in visitor.text
    assert roles(visitor)["cars"] == "Weight?" and not re.search(r"\boption\b", visitor.text)
    assert visitor.scene.reading.dataset is None
    visitor.is_patient = False
    visitor.click("Take '-1' as unknown")
    visitor.click("Weigh by cars")
    visitor.wait()
    assert links(visitor)["a", "b"] == 5 and not re.search(r"\boption\b", visitor.text)


def test_an_answer_with_evidence_is_marked(having):
    visitor = having(b"from,to,flow\na,b,5\nb,c,secret\nc,a,3\n")
    visitor.click("Take 'secret' as unknown · suggested")
    assert "No places, so no map" in visitor.text


def test_a_node_is_left_out_by_its_switch_or_by_its_name_on_the_map(having):
    rows = [f"{a},{b},5" for a, b in pairwise(["CA", "TX", "NY", "FL", "OH", "WA", "CA", "NY"])]
    visitor = having("\n".join(["from,to,flow", *rows]).encode())
    whole = links(visitor)
    assert "small-map" in visitor.scene.reading.small_map
    visitor.click("Keep Texas")
    add_rule(visitor, "Leave out the node", "ohio")
    assert set(visitor.scene.reading.dataset.flows.ids) == {"CA", "NY", "FL", "WA"}
    assert struck(visitor) == [2, 3, 5, 6]
    visitor.reload()
    visitor.click("Keep Texas")
    visitor.click("Drop Leave out the node: Ohio")
    assert links(visitor) == whole


def test_a_total_that_the_reader_leaves_out_can_be_switched_on(having):
    visitor = having(b",a,b,c,Total\na,0,7,1,8\nb,1,0,2,3\nc,3,4,0,7\nTotal,4,11,3,18\n")
    assert "3 nodes" in visitor.text
    visitor.click("Keep Total")
    assert "4 nodes" in visitor.text


def test_every_option_has_a_control_that_shows_what_is_proposed(having):
    visitor = having(b"from;to;flow\na;b;1,5\nb;a;2\n")
    controls = [*visitor.view._options.shown, *visitor.view._options.folded]
    labels = {own.caption for own in controls} | {"From", "To", "Weight", "Length"}
    labels |= set(visitor.control("Rule").labels)
    assert {OPTION_LABELS[name] for name in vars(ReadOptions())} <= labels
    for caption, value in (("Separator", "semicolon"), ("Decimal mark", "comma")):
        assert visitor.control(caption).chosen == f"{value} (proposed)"
    visitor.type("First line", "x")
    assert "“First line” must be" in visitor.error and visitor.control("First line").value == "1"


def test_a_rule_sets_an_option_of_the_places(having):
    visitor = having(files.FLOWS)
    visitor.drop("places.csv", files.PLACES)
    visitor.pick("Rule", "Option of another file")
    visitor.pick("Option", "Last line")
    visitor.type("Value", "6")
    assert visitor.scene.reading.dataset.unplaced == ["Frome"]
    visitor.pick("Only nodes with a place", "yes")
    assert "5 nodes" in visitor.text and 6 in struck(visitor)
    visitor.click("Drop Places, Last line: 6")
    assert "6 nodes" in visitor.text


def test_a_users_text_stays_text(having):
    tag = "<img src=x>"
    text = f'from,to,{tag},b\n{tag},"""q",1,2\n"""q",{tag},3,4\n'
    visitor = having(text.encode(), f"{tag}.csv")
    for click in (f"Weigh by {tag}", f"Keep {tag}", "Line 2 is the header"):
        assert not any("<img" in markup.object for markup in visitor.all(Markup))
        visitor.click(click)


def test_files_that_come_together_are_sorted_and_are_one_step(visitor):
    before = inputs(visitor)
    together = {"d.csv": files.DISTANCES, "p.csv": files.PLACES, "f.csv": files.FLOWS}
    visitor.drop_together({"a.docx": files.WORD, **together, "g.csv": files.ELSEWHERE})
    assert names_by_role(visitor) == {"flows": "f.csv", "places": "p.csv", "distances": "d.csv"}
    assert "a.docx is a Word document" in visitor.error and roles(visitor)["g.csv"] == "Set aside"
    assert visitor.scene.reading.dataset.own_distances is not None
    visitor.press("undo")
    assert inputs(visitor) == before


def test_places_wait_for_their_flows(having):
    visitor = having(files.PLACES, "places.csv")
    assert "places.csv holds places. Now drop the flows" in visitor.text
    visitor.drop("flows.csv", files.FLOWS)
    assert visitor.scene.reading.dataset.places


def test_flows_come_back_when_what_displaced_them_gets_another_role_or_goes(visitor):
    before = inputs(visitor)
    visitor.drop("far.csv", files.DISTANCES.replace(b"minutes", b"value"))
    assert names_by_role(visitor) == {"flows": "far.csv"}
    visitor.choose("Role of far.csv", "Distances")
    assert names_by_role(visitor) == {"flows": "years.csv", "distances": "far.csv"}
    assert visitor.scene.reading.dataset.own_distances is not None
    visitor.click("Remove far.csv")
    visitor.drop("other.csv", files.ELSEWHERE)
    visitor.click("Remove other.csv")
    assert inputs(visitor) == before and len(upload_in(visitor.tab.state).files) == 1
    visitor.click("Remove years.csv")
    assert "Bring your own" in visitor.text
    visitor.press("undo")
    assert inputs(visitor) == before


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_file_displaces_nothing(visitor, name):
    before, dataset = inputs(visitor), visitor.scene.reading.dataset
    visitor.drop(name, WRONG[name])
    assert name in visitor.error and "option" not in visitor.error
    assert inputs(visitor) == before and visitor.scene.reading.dataset is dataset


@pytest.mark.parametrize("state", ["read", "a question", "a refused rule"])
def test_wrong_files_in_a_row_and_their_removal_leave_the_work(visitor, state):
    if state == "a question":
        visitor.click("Drop Keep rows where: year=2020")
    elif state == "a refused rule":
        add_rule(visitor, "Keep rows where", "1999", "3. year")
    before = inputs(visitor)
    for name, data in WRONG.items():
        visitor.drop(name, data)
    visitor.reload()
    for file in upload_in(visitor.tab.state).files:
        if file.name in WRONG:
            visitor.click(f"Remove {file.name}")
    assert inputs(visitor) == before


def test_too_much_at_a_time_is_refused(visitor, monkeypatch):
    monkeypatch.setattr(dropper, "MAX_BYTES", len(files.FLOWS))
    visitor.drop_together({"a.csv": files.FLOWS, "b.csv": files.PLACES})
    assert "past the limit" in visitor.error and names_by_role(visitor) == {"flows": "years.csv"}


@pytest.mark.parametrize("steps", range(4))
def test_a_reload_while_files_are_read_drops_none(visitor, steps):
    visitor.is_patient = False
    visitor.drop("flows.csv", files.FLOWS)
    visitor.drop("places.csv", files.PLACES)
    for _ in range(steps):
        visitor.work()
    visitor.is_patient = True
    visitor.reload()
    dataset = visitor.scene.reading.dataset
    assert dataset.title == "flows.csv" and dataset.places


def test_going_on_waits_for_places_that_are_being_read(visitor):
    visitor.is_patient = False
    visitor.drop("places.csv", files.PLACES)
    visitor.click("Find regions")
    visitor.wait()
    assert visitor.tab.state.page == "regions" and visitor.scene.dataset.places


@pytest.mark.parametrize(
    ("ids", "asks_first"), [("xyz", False), ("xyz", True), (("Ayr", "Bath", "z"), False)]
)
def test_new_flows_keep_the_places_only_if_those_fit(visitor, ids, asks_first):
    visitor.drop("places.csv", files.PLACES)
    visitor.drop("flows.csv", files.FLOWS)
    before = inputs(visitor)
    assert visitor.scene.reading.dataset.places and visitor.tab.jobs.notice == ""
    rows = [f"{a},{b},{year},5" for a, b in pairwise([*ids, ids[0]]) for year in (2001, 2002)]
    text = "\n".join(["from,to,year,flow", *rows[:: 1 if asks_first else 2]])
    visitor.drop("elsewhere.csv", text.encode())
    if asks_first:
        visitor.click("Keep year = 2002")
    dataset = visitor.scene.reading.dataset
    assert set(dataset.names) == set(ids) and dataset.places is None
    assert "on their own" in visitor.text and visitor.error == ""
    visitor.choose("Role of flows.csv", "Flows")
    assert inputs(visitor) == before


def test_other_places_leave_the_rules_for_the_flows(visitor):
    for name in ("first.csv", "second.csv"):
        visitor.drop(name, files.PLACES)
    visitor.drop("wrong.csv", WRONG["elsewhere.csv"])
    add_rule(visitor, "Leave out the node", "Ayr")
    options = inputs(visitor).options
    for name in ("wrong.csv", "first.csv"):
        visitor.choose(f"Role of {name}", "Places")
        assert (inputs(visitor).places.name, inputs(visitor).options) == (name, options)
    assert visitor.scene.reading.dataset.places


def test_names_go_on_to_the_same_file_under_a_rule_and_to_no_other_file(visitor):
    visitor.click("Find regions")
    visitor.rename(1, "North")
    visitor.open("data")
    add_rule(visitor, "Leave out the node", "Frome")
    first = visitor.belongings.datasets[-1]
    visitor.click("Find regions")
    assert visitor.scene.dataset.checksum != first.checksum
    assert "North" in visitor.scene.partition.names.tolist()
    assert "kept from the last reading" in visitor.tab.jobs.notice
    visitor.open("data")
    visitor.drop("years.csv", files.FLOWS.replace(b",4", b",5"))
    visitor.click("Find regions")
    assert "North" not in visitor.scene.partition.names.tolist()


def test_a_second_reading_has_its_own_address_and_keeps_the_names(visitor):
    visitor.click("Find regions")
    visitor.rename(1, "North")
    first, query = visitor.scene.dataset, visitor.query
    visitor.open("data")
    visitor.drop("places.csv", files.PLACES)
    visitor.click("Find regions")
    second = visitor.scene.dataset
    assert second.places and visitor.scene.partition.names[1] == "North"
    assert visitor.control("Flows").labels[:2] == ["years.csv (2)", "years.csv"]
    visitor.reload()
    assert visitor.scene.dataset is second
    visitor.back(2)
    assert visitor.query == query and visitor.scene.dataset is first


def test_a_sample_that_is_refused_stays_on_the_page(visitor):
    visitor.click("Shrink")
    assert "size must be" in visitor.error and visitor.tab.state.page == "data"
    visitor.type("Nodes", 4)
    visitor.click("Shrink")
    visitor.reload()
    assert "years.csv, 4 nodes: 4 nodes" in visitor.text
