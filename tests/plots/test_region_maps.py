from colorsys import rgb_to_hsv
from dataclasses import replace
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapely
from bokeh.models import ColumnDataSource, IndexFilter
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_rgb

import explorer as ex
from explorer.data.geography.cells import cells_around
from explorer.data.geography.neighbours import neighbouring_points
from explorer.data.geography.places import Place, Places, kilometres
from explorer.plots.charts.level_scale import LevelScale
from explorer.plots.maps.basemap import basemap_for, joined, map_of
from explorer.plots.maps.bearings import states_of
from explorer.plots.maps.colouring import partition_colours, region_colours, section_colours
from explorer.plots.maps.land import beside
from explorer.plots.maps.region_figure import RegionFigure
from explorer.reading.places.atlas import outlines
from tests.reference import seeds
from tests.regions.test_regions import merges_of_fit, random_fit


@cache
def any_fit():
    return ex.infer_regions(ex.load("florentine"), effort=0.05)


@given(st.integers(2, 70), seeds, st.sampled_from([0.05, 1]))
def test_neighbours_differ_and_a_region_keeps_its_colour_at_every_k(count, seed, density):
    merges = merges_of_fit(random_fit(count, seed))
    hierarchy = replace(any_fit(), dataset=ex.load(nx.path_graph(count)), merges=merges)
    pairs = np.array(nx.gnp_random_graph(count, density, seed).edges, int).reshape(-1, 2)
    finest = section_colours(hierarchy, count, pairs)
    for k in range(1, count + 1, 7):
        regions = merges.cut(k)
        assert section_colours(hierarchy, k, pairs) == finest[: k + 1]
        for colours in (finest, region_colours(regions, pairs)):
            assert all((colours[a] == colours[b]) == (a == b) for a, b in regions[pairs])


@pytest.mark.parametrize("cut", [{"k": 20}, {"min_containment": 0.2}])
def test_regions_take_the_hue_of_their_coarse_region_whose_borders_are_heavier(cut):
    hierarchy = ex.infer_regions(ex.load("us-state-flights"), effort=0.05)
    data, basemap = hierarchy.dataset, basemap_for(hierarchy)
    regions, coarse = ex.cut_regions(hierarchy, **cut), ex.cut_regions(hierarchy, 5)
    shades, hues = (partition_colours(own, basemap.neighbours) for own in (regions, coarse))
    flow = pd.crosstab(regions.numbers, coarse.numbers, data.flows.volume, aggfunc="sum")
    holder = flow.idxmax(axis=1)
    assert regions.count > 5
    for region in regions.members:
        shade, hue = (rgb_to_hsv(*to_rgb(one))[0] for one in (shades[region], hues[holder[region]]))
        assert shade == pytest.approx(hue, abs=0.03)
    pairs = regions.numbers[basemap.neighbours]
    assert all((shades[a] == shades[b]) == (a == b) for a, b in pairs)

    figure = RegionFigure(basemap, data, False, IndexFilter(indices=[]))
    figure.show_partition(regions, shades)
    own, heavy, _ = (one for one in figure.plot.renderers if one.name in ("Borders", "Coarser"))
    assert heavy.glyph.line_width > 1.5 * own.glyph.line_width
    x, _, pair = basemap.borders
    are_apart = np.array([holder[a] != holder[b] for a, b in pairs])
    np.testing.assert_array_equal(heavy.data_source.data["x"], x[are_apart[pair.astype(int)]])


def test_outlines_that_do_not_quite_meet_still_have_whole_borders():
    squares = [shapely.box(at + 1e-5, 0, at + 1, 1) for at in range(3)]
    places = Places(tuple(Place("", "", square) for square in squares), ())
    basemap = basemap_for(ex.infer_regions(replace(ex.load(np.ones((3, 3))), places=places)))
    assert basemap.neighbours.tolist() == [[0, 1], [1, 2]]
    _, y, pair = basemap.borders
    height = np.ptp(basemap.outlines[1][1])
    for border in (0, 1):
        assert np.nanmax(y[pair == border]) - np.nanmin(y[pair == border]) > 0.99 * height


@pytest.mark.parametrize("spread", [(1, 1), (1, 0), (0, 0)], ids=["plane", "line", "spot"])
def test_every_point_lies_in_a_cell_of_its_own(spread):
    points = np.random.default_rng(0).normal(size=(200, 2)) * spread
    points[1], points[2] = points[0], np.nan
    cells = cells_around(points)
    assert cells[2].is_empty and 2 not in neighbouring_points(points)
    cells, points = np.delete(cells, 2), np.delete(points, 2, axis=0)
    assert shapely.dwithin(cells, shapely.points(points), 1e-3).all()
    assert shapely.area(cells).sum() == pytest.approx(shapely.union_all(cells).area, rel=1e-4)


@pytest.mark.parametrize("levels", [[0.4, 0.45], [0.02, 0.6], [1e-7, 0.9999], [0.0, 1.0]])
def test_the_scale_of_levels_reaches_both_ends_and_has_true_ticks(levels):
    scale = LevelScale.around(np.array(levels))
    assert (scale.level(scale.low), scale.level(scale.high)) == (0, 1)
    assert [scale.level(scale.position(level)) for level in levels] == levels
    assert 1 <= len(scale.ticks()) <= 8
    assert all(scale.level(at) == float(text) for at, text in scale.ticks().items())


@pytest.mark.parametrize("seed", range(4))
def test_the_stations_of_a_town_touch_where_their_areas_do_on_the_map(seed):
    rng = np.random.default_rng(seed)
    spots = [2.5, 47] + 0.005 * rng.standard_t(3, (50, 2))
    table = pd.DataFrame(spots, columns=["lon", "lat"]).rename_axis("id").reset_index()
    flows = pd.DataFrame({"from": range(50), "to": np.roll(range(50), 1)})
    places = ex.load(flows, table).places
    counted, drawn = (set(map(tuple, own.neighbours)) for own in (places, map_of(places)))
    # The map also joins areas that are less than a line's width apart.
    assert counted <= drawn and len(counted) > 0.9 * len(drawn)


def map_of_points(*spots):
    places = Places(tuple(Place("", "", shapely.Point(lon, lat)) for lat, lon in spots), ())
    return map_of(places), places


def test_a_map_across_the_pacific_has_asia_on_the_left_and_land_under_its_ports():
    singapore, tokyo, sydney, los_angeles = (1.4, 103.8), (35.7, 139.7), (-33.9, 151), (34, -118.2)
    basemap, _ = map_of_points(singapore, tokyo, sydney, (21.4, -158), los_angeles)
    assert (np.diff(basemap.points[:, 0]) > 0).all()
    x, y, _ = joined(basemap.backdrop)
    for spot in basemap.points:
        assert np.nanmin(np.hypot(x - spot[0], y - spot[1])) < 100_000
    assert np.nanmax(x) - np.nanmin(x) < 1.2 * np.ptp(basemap.points[:, 0])


@pytest.mark.parametrize(
    ("spots", "has_scale", "beneath"),
    [
        ([(49.3, -123.1), (43.7, -79.4), (45.5, -73.6), (49.9, -97.1)], True, "Canada"),
        ([(47.6, -122.3), (40.7, -74), (25.8, -80.3), (39.7, -105)], True, "Kansas"),
        ([(41, 29), (35.7, 139.7), (28.6, 77.2)], False, "Iran"),
        ([(-17.8, 178), (-13.9, -171.8), (-37, 174.9)], True, "Fiji"),
    ],
)
def test_a_map_has_a_scale_only_where_that_is_true(spots, has_scale, beneath):
    basemap, places = map_of_points(*spots)
    assert (basemap.scale is not None) == has_scale and beneath in basemap.backdrop_names
    for a, b in combinations(range(len(spots)), 2) if has_scale else ():
        drawn = np.hypot(*(basemap.points[a] - basemap.points[b])) / 1000
        assert drawn == pytest.approx(kilometres(places.centres, a, b), rel=0.03)


def test_the_note_on_alaska_is_for_views_that_have_it():
    basemap, _ = map_of_points((61.2, -149.9), (30.3, -97.7), (40.7, -74))
    notes = [
        basemap.scale.note_for((x - 9e4, x + 9e4), (y - 9e4, y + 9e4)) for x, y in basemap.points
    ]
    assert notes == ["(Alaska is drawn at 35%)", "", ""]


def counties_of(*states):
    counties = [own for own in outlines("us-counties") if own.name[-2:] in states]
    return Places(tuple(counties), ())


def test_state_lines_are_the_borders_between_counties_of_two_states_and_land_lies_around():
    places = counties_of("CO", "UT", "WY")
    basemap, states = map_of(places), np.array([own.name[-2:] for own in places.nodes])
    first, second = states[basemap.neighbours.T]
    expected = basemap.borders[:2, (first != second)[basemap.borders[2].astype(int)]]
    assert basemap.divided_by == "state" and expected.size
    np.testing.assert_array_equal(basemap.bearings, expected)
    assert len(basemap.land[0]) >= 8 and not basemap.backdrop_names
    assert map_of(counties_of("CO")).bearings.size == 0


def test_a_town_that_only_seems_to_be_across_a_border_gets_no_country_line():
    [spain] = [own.shape for own in outlines("countries") if own.code == "ES"]
    grid = shapely.points(*np.mgrid[-7:-1:0.5, 38:42:0.5].reshape(2, -1))
    inside = grid[shapely.contains(spain, grid)]
    across = shapely.shortest_line(spain, shapely.Point(-8, 39.7)).interpolate(0.03)
    assert states_of(np.append(inside, across))[0] == ""
    assert states_of(np.append(inside, shapely.Point(-8, 39.7)))[0] == "country"


def test_coarse_land_leaves_no_rim_at_the_coast_and_no_gap_inland():
    own, other = shapely.box(0, 0, 1e5, 1e5), shapely.box(1e5, 0, 2e5, 1e5)
    area = shapely.box(2e3, 2e3, 0.98e5, 0.98e5)
    land = shapely.union_all(beside(np.array([own, other]), np.array([area])))
    assert land.contains(shapely.Point(0.99e5, 5e4))
    assert not land.intersects(shapely.MultiPoint([(1e3, 5e4), (5e4, 1e3)]))


def test_among_many_places_a_figure_follows_each_cut_and_a_small_one_is_an_image():
    side = 46
    boxes = [
        shapely.box(x, y, x + 0.01, y + 0.01)
        for x, y in np.mgrid[:side, :side].reshape(2, -1).T / 100
    ]
    data = ex.load(nx.path_graph(side**2))
    basemap = map_of(Places(tuple(Place("", "", box) for box in boxes), ()))
    figure = RegionFigure(basemap, data, True, IndexFilter(indices=[]))
    colours = ["#000000", "#ff0000", "#0000ff"]
    for east in (side * 23, side * 24):
        regions = 1 + (np.arange(side**2) >= east)
        figure.show(regions, colours)
        assert figure.places.data["colour"] == [colours[region] for region in regions]
        [[image]] = [
            own.data["image"] for own in figure.plot.select(ColumnDataSource) if "image" in own.data
        ]
        red, _, blue, _ = image.view(np.uint8).reshape(*image.shape, 4).T / 255
        assert red[0].any() and not blue[0].any()
        assert red.sum() / (red + blue).sum() == pytest.approx(east / side**2, abs=0.005)


@pytest.mark.parametrize("name", ["karate", "us-airports"])
def test_the_dendrogram_names_its_busiest_leaves_and_the_matrix_is_blank_without_flow(name):
    hierarchy = ex.infer_regions(ex.load(name), effort=0.01)
    tree, matrix = ex.figure(hierarchy, "dendrogram").axes[:2]
    labels, flows = basemap_for(hierarchy).labels, hierarchy.dataset.flows
    for text in tree.texts:
        assert labels[hierarchy.merges.order[int(text.xy[0])]] == text.get_text()
    assert len(tree.texts) >= 25 and tree.texts[0].get_text() == labels[flows.traffic.argmax()]
    assert matrix.images[0].get_array().count() <= flows.both_ways().nnz
