"""No file, click or reload loses an upload or its answers."""

from itertools import pairwise

import pytest

from explorer.ui.data.page import upload_in
from tests.ui import files

WRONG = {"a.png": files.PICTURE, "a.json": files.SHAPES, "a.csv": b"from,to\na,\nb,\nc,\n"}


def inputs(visitor):
    return upload_in(visitor.tab.state).inputs


def add_rule(visitor, kind, value, column=None):
    visitor.pick("Rule", kind)
    if column:
        visitor.pick("Column", column)
    visitor.type("Value", value)


@pytest.fixture
def visitor(visit):
    """With an upload that has needed answers."""
    visitor = visit("page=data")
    visitor.drop("years.csv", files.BY_YEAR)
    assert visitor.scene.reading.answers
    add_rule(visitor, "Keep rows where", "2020", "3. year")
    visitor.pick("Weight", "4. trips")
    assert visitor.scene.reading.dataset
    return visitor


@pytest.mark.parametrize("name", WRONG)
def test_a_refused_file_displaces_nothing(visitor, name):
    before, dataset = inputs(visitor), visitor.scene.reading.dataset
    visitor.drop(name, WRONG[name])
    assert name in visitor.error
    assert inputs(visitor) == before and visitor.scene.reading.dataset is dataset


@pytest.mark.parametrize("state", ["read", "a question", "a refused rule"])
def test_wrong_files_in_a_row_and_their_removal_leave_the_work(visitor, state):
    if state == "a question":
        visitor.click("Keep rows where year=2020")
    elif state == "a refused rule":
        add_rule(visitor, "Keep rows where", "1999", "3. year")
    before = inputs(visitor)
    for name, data in (
        ("a.docx", files.WORD),
        ("places.csv", files.PLACES),
        ("a.png", files.PICTURE),
    ):
        visitor.drop(name, data)
    visitor.click(f"Remove {inputs(visitor).links.name}")
    visitor.reload()
    visitor.click("Switch to years.csv")
    assert inputs(visitor) == before


def test_a_picture_is_no_places_while_a_question_is_open(visitor):
    visitor.click("Keep rows where year=2020")
    before = inputs(visitor)
    visitor.drop("a.png", files.PICTURE, nth=1)
    assert "a.png" in visitor.error and inputs(visitor) == before


@pytest.mark.parametrize("steps", range(4))
def test_a_reload_while_files_are_read_drops_none(visitor, steps):
    visitor.is_patient = False
    visitor.drop("flows.csv", files.FLOWS)
    visitor.drop("places.csv", files.PLACES, nth=1)
    for _ in range(steps):
        visitor.work()
    visitor.is_patient = True
    visitor.reload()
    assert (
        visitor.scene.reading.dataset.title == "flows.csv" and visitor.scene.reading.dataset.places
    )


def test_going_on_waits_for_places_that_are_being_read(visitor):
    visitor.is_patient = False
    visitor.drop("places.csv", files.PLACES, nth=1)
    visitor.click("Find regions")
    visitor.wait()
    assert visitor.tab.state.page == "regions" and visitor.scene.dataset.places


@pytest.mark.parametrize(
    ("ids", "asks_first"), [("xyz", False), ("xyz", True), (("Ayr", "Bath", "z"), False)]
)
def test_new_flows_keep_the_places_only_if_those_fit(visitor, ids, asks_first):
    visitor.drop("places.csv", files.PLACES, nth=1)
    visitor.drop("flows.csv", files.FLOWS)
    before = inputs(visitor)
    assert visitor.scene.reading.dataset.places and visitor.tab.jobs.notice == ""
    rows = [f"{a},{b},{year},5" for a, b in pairwise([*ids, ids[0]]) for year in (2001, 2002)]
    text = "\n".join(["from,to,year,flow", *rows[:: 1 if asks_first else 2]])
    visitor.drop("elsewhere.csv", text.encode())
    if asks_first:
        visitor.click(visitor.scene.reading.answers[0].label)
    dataset = visitor.scene.reading.dataset
    assert set(dataset.names) == set(ids) and dataset.places is None
    assert "on their own" in visitor.text and visitor.error == ""
    visitor.click("Switch to flows.csv")
    assert inputs(visitor) == before


def test_switching_the_places_leaves_the_rules_for_the_flows(visitor):
    for name in ("first.csv", "second.csv"):
        visitor.drop(name, files.PLACES, nth=1)
    visitor.drop("wrong.csv", b"no,places\n1,2\n", nth=1)
    add_rule(visitor, "Leave out the node", "Ayr")
    options, preview = inputs(visitor).options, visitor.scene.reading.preview
    assert preview.left_out and all("Ayr" in preview.rows[line] for line in preview.left_out)
    for name in ("wrong.csv", "first.csv"):
        visitor.click(f"Switch to {name}")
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
    visitor.drop("places.csv", files.PLACES, nth=1)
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
