"""A map that is printed from the app shows what the browser does."""

import numpy as np
from bokeh.models import IndexFilter

import explorer as ex
from explorer.exports.pictures import picture_of_map
from explorer.exports.printing.figures import to_matplotlib
from explorer.plots.maps.basemap import map_of
from explorer.plots.maps.colouring import partition_colours
from explorer.plots.maps.region_figure import RegionFigure
from tests.regions.test_rule import squares, town_flows


def test_a_zoomed_map_lists_the_regions_in_view_and_those_that_the_user_named():
    data = ex.load(town_flows(1, 20), squares(20))
    regions = ex.partition(data, np.arange(400) + 1).renamed({400: "Ours"})
    basemap = map_of(data.places)
    figure = RegionFigure(basemap, data, False, IndexFilter(indices=[]))
    figure.show_partition(regions, colours := partition_colours(regions, basemap.neighbours))
    corner = [0, 1, 20, 21]
    for range_, axis in zip(
        (figure.plot.x_range, figure.plot.y_range), basemap.points[corner].T, strict=True
    ):
        range_.update(start=axis.min() - 1e4, end=axis.max() + 1e4)
    page = to_matplotlib(picture_of_map(figure, regions, colours))
    listed = [text.get_text() for text in page.legends[0].get_texts()]
    names = [data.names[place] for place in corner]
    in_view = [f"{place + 1}. {name}" for place, name in zip(corner, names, strict=True)]
    assert listed[:6] == [*in_view, "400. Ours", "and 395 out of view"]
    assert sorted(text.get_text() for text in page.axes[0].texts) == ["1", "2", "21", "22"]
