"""Addresses, reloads and a browser's several tabs."""

from urllib.parse import parse_qsl

import pytest

import explorer as ex
from explorer.ui.regions.actions import renamed
from explorer.ui.shell.address import go_to
from tests.ui import files

RUN = "data=karate&method=paper&seed=3&generation=2&reached=4"
LEFT_AT = {
    "evolve": f"{RUN}&show-colour=degree",
    "inside": f"{RUN}&children=3&pair=2&move=1",
    "compare": f"{RUN}&runs=2&first=7&b=baseline",
    "navigate": f"{RUN}&from=5&to=26&panel=outline&step=1",
    "regions": "data=les-miserables&effort=0.1&k=7&panel=dendrogram",
    "game": "board=karate&first=4",
    "studies": "data=florentine",
}
# As the release at format 2 wrote them.
RELEASED = {
    "page=regions&data=karate&method=modular&seed=0&panel=how-many&k=3": "3 regions",
    f"page=compare&runs=1&first=0&{RUN}": "1 run of paper",
    f"page=navigate&from=5&to=26&guide=own&search=greedy&panel=routes&{RUN}": "Your run’s best",
    "page=game&board=florentine&first=0": "Your tree after 0 swaps",
    f"page=data&{RUN}": "Bring your own links",
    "page=runs&projector=on": "The runs of this visit",
}


@pytest.mark.parametrize(
    "query",
    [
        "page=evolve&data=karate&method=paper&seed=3&elite=0&generation=7&rival=Paper&dark=on",
        "page=evolve&data=les-miserables&shrink=30,walk,2&generation=2",
        "page=inside&data=florentine&method=paper&generation=3&pair=2&move=4",
        "page=studies&data=karate",
        "page=regions&data=us-state-flights&effort=0.05&spatial=True&k=7",
        "page=game&board=karate&first=2&swaps=optimum",
        "page=evolve&data=karate&method=paper&generation=2&reached=6&rival=earlier settings"
        "&rival-method=paper&rival-elite=1&lesson=Take the tour&stop=3",
        "page=compare&data=karate&runs=2&first=4&a=baseline&c-method=memetic&c-generation=2&c-rank=3",
        "page=navigate&data=karate&from=16&to=26&guide=paper&search=ε-greedy&panel=outline",
        "page=regions&data=us-state-flights&k=4&drill=CA&at=4&parts=2",
        "page=regions&data=us-state-flights&step=2",
        "page=regions&data=us-state-flights&h=0.5",
        "page=studies&data=karate&study=sweep: trees&runs=1&method=paper&parameter=elite&values=1",
    ],
)
def test_an_address_comes_back_as_it_was_given(visit, query):
    visitor = visit(query)
    assert dict(parse_qsl(query)).items() <= visitor.address.items()
    assert visit(visitor.query).query == visitor.query


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("page=admin", "page must be"),
        (f"data={__file__}", "no data set"),
        ("population=1000000", "population must be"),
        ("mutation=nan", "mutation must be"),
        ("seed=<b>", "seed must be a whole number"),
        ("generation=-1", "generation must be"),
        ("page=regions&effort=inf", "effort must be"),
        ("shrink=9999", "size must be"),
        ("dark=maybe", "on or off"),
    ],
)
def test_a_bad_address_is_refused_and_the_app_opens(visit, query, cause):
    visitor = visit(query)
    assert cause in visitor.error and "Best tree of generation 0" in visitor.text


@pytest.mark.parametrize("query", RELEASED)
def test_a_released_address_opens(visit, query):
    visitor = visit(query)
    assert visitor.error == "" and RELEASED[query] in visitor.text


def test_an_address_gives_the_librarys_tree(visit):
    tree = visit("data=karate&method=paper&seed=3&generation=7").scene.tree
    assert tree.edges() == ex.evolve(ex.load("karate"), method="paper", seed=3).tree(7).edges()


def test_after_two_reloads_each_page_opens_as_it_was_left(visit):
    visitor = visit()
    for page, query in LEFT_AT.items():
        go_to(visitor.tab, dict(parse_qsl(query), page=page))
    visitor.open("runs")
    visitor.reload()
    visitor.reload()
    for page, query in LEFT_AT.items():
        visitor.open(page)
        assert dict(parse_qsl(query)).items() <= visitor.address.items()


def test_undo_outlasts_a_reload_and_leads_to_the_page_of_the_change(visit):
    visitor = visit("data=karate")
    visitor.type("Seed", 4)
    visitor.open("game")
    visitor.reload()
    visitor.press("undo")
    assert (visitor.address["page"], visitor.address["seed"]) == ("evolve", "0")
    visitor.press("redo")
    visitor.open("evolve")
    assert visitor.address["seed"] == "4"


def test_tabs_share_names_and_undo_leaves_the_others_alone(visit):
    first = visit("page=regions&data=karate&effort=0.05")
    second = visit(first.query, belongings=first.belongings)
    second.type("k", 4)
    first.rename(1, "One")
    second.rename(2, "Two")
    assert second.scene.partition.names[[1, 2]].tolist() == ["One", "Two"]
    second.press("undo")
    second.press("undo")
    first.reload()
    assert "One" in first.text and "Two" not in first.text


def test_a_step_that_another_tab_has_overtaken_is_not_left_to_undo(visit):
    first = visit("page=regions&data=karate&effort=0.05")
    second = visit(first.query, belongings=first.belongings)
    first.type("k", 4)
    first.view.does_in_scene(renamed)(1, "One")  # without the steps that select its row
    second.rename(2, "Two")
    first.press("undo")
    assert first.address == second.address and "Two" in first.text


def test_an_upload_opens_only_in_its_own_browser(visit):
    visitor = visit("page=data")
    visitor.drop("flows.csv", files.FLOWS)
    visitor.click("Find regions")
    assert (
        visit(visitor.query, belongings=visitor.belongings).scene.dataset is visitor.scene.dataset
    )
    assert "upload it again" in visit(visitor.query).error
