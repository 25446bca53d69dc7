"""The labels, legend and letters of a printed map."""

import numpy as np
import pytest

import explorer as ex
from explorer.exports.printing.figures import picture_content
from explorer.plots.maps.basemap import map_of
from tests.exports.test_exports import words_in
from tests.regions.test_rule import squares, town_flows


@pytest.fixture(scope="module")
def data():
    return ex.load(town_flows(1, 20), squares(20))


def test_a_name_lies_on_its_own_region_and_the_users_always_gets_room(data):
    groups = np.where(np.arange(400) < 200, "The west", "The east").astype(object)
    groups[[105, 310]] = "Far too long for one square", "other"
    regions = ex.partition(data, groups).renamed({"other": "Also too long for a square"})
    figure = ex.figure(regions)
    axes, points = figure.axes[0], map_of(data.places).points
    labels = {text.get_text().replace("\n", " "): text.get_position() for text in axes.texts}
    small = str(regions.numbers[105])
    assert labels.keys() == {"The west", "The east", "Also too long for a square", small}
    for name in ("The west", "The east"):
        assert groups[np.hypot(*(points - labels[name]).T).argmin()] == name


def test_a_name_that_is_a_number_gives_way_to_the_regions_number(data):
    regions = ex.partition(data, np.where(np.arange(400) < 300, "2", "77"))
    assert regions.names.tolist() == ["2", "77"]
    assert sorted(text.get_text() for text in ex.figure(regions).axes[0].texts) == ["1", "2"]


@pytest.mark.parametrize(("letter", "is_installed"), [("の", True), ("\U0003134a", False)])
def test_a_letter_that_the_usual_font_lacks_comes_from_another(letter, is_installed, tmp_path):
    """matplotlib's own fonts for mathematics have this one kana."""
    regions = ex.partition(ex.load("florentine"), [f"a{letter}"] * 15)
    figure = ex.figure(regions)
    assert bool(picture_content(figure, "png", dpi=20).notice) != is_installed
    (tmp_path / "map.svg").write_bytes(picture_content(figure, "svg").data)
    assert f"1. a{letter}" in words_in(tmp_path / "map.svg")
