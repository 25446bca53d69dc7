from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.data.geography.cells import cells_around
from explorer.data.geography.neighbours import neighbouring_points
from explorer.data.geography.places import Place, Places
from explorer.plots.charts.level_scale import LevelScale
from explorer.plots.maps.basemap import basemap_for, map_of
from explorer.plots.maps.colouring import region_colours, section_colours
from tests.reference import seeds
from tests.regions.test_regions import merges_of_fit, random_fit


@given(st.integers(2, 70), seeds, st.sampled_from([0.05, 1]))
def test_neighbours_differ_and_a_region_keeps_its_colour_at_every_k(count, seed, density):
    merges = merges_of_fit(random_fit(count, seed))
    pairs = np.array(nx.gnp_random_graph(count, density, seed).edges, int).reshape(-1, 2)
    finest = section_colours(merges, count, pairs)
    for k in range(1, count + 1, 7):
        regions = merges.cut(k)
        assert section_colours(merges, k, pairs) == finest[: k + 1]
        for colours in (finest, region_colours(regions, pairs)):
            assert all((colours[a] == colours[b]) == (a == b) for a, b in regions[pairs])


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
