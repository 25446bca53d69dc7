"""The icicle and the alluvial chart, against sums made with pandas."""

import holoviews as hv
import numpy as np
import pandas as pd
import pytest

import explorer as ex
from tests.regions.test_partitions import years


def test_each_bar_of_an_icicle_is_as_high_as_its_flow_and_lies_beside_its_whole():
    hierarchy = ex.infer_regions(ex.load("karate"), effort=0.05)
    columns = ex.plot(hierarchy, "icicle", k=7).traverse(lambda bars: bars.dframe(), hv.Rectangles)
    flow, before = hierarchy.dataset.flows.volume, None
    for k, bars in zip((2, 5, 7, 12), columns, strict=True):
        names = ex.cut_regions(hierarchy, k).place_labels.to_numpy()
        spans = np.sort(bars.set_index("name").loc[names, ["y", "y1"]].to_numpy())
        shares = pd.Series(flow / flow.sum()).groupby(names).transform("sum")
        assert np.diff(spans).ravel() == pytest.approx(shares.to_numpy())
        if before is not None:
            assert (spans[:, 0] > before[:, 0] - 1e-9).all()
            assert (spans[:, 1] < before[:, 1] + 1e-9).all()
        before = spans


def test_regions_over_time_are_drawn_with_a_band_for_those_who_moved():
    data = ex.load(years(), period="year")
    history = ex.track_regions(ex.cut_regions(ex.infer_regions(data), k=3))
    assert [tick.get_text() for tick in ex.figure(history).axes[0].get_xticklabels()] == [
        *data.periods
    ]
    [bands] = ex.plot(history).traverse(lambda bands: bands.split(), hv.Polygons)
    first, second = ([band for band in bands if int(band["x"].min()) == at] for at in (0, 1))
    widths = np.sort([np.ptp(band["y"][band["x"] == band["x"].min()]) for band in first])
    shared = pd.Series(data.flows.volume, data.nodes).groupby(
        [history.sections["2019"], history.sections["2020"]]
    )
    assert widths / widths.sum() == pytest.approx(np.sort(shared.sum() / data.flows.volume.sum()))
    assert (len(first), len(second)) == (4, 3)


def test_an_icicle_prints_the_names_that_have_room_and_keeps_all_for_zooming_in():
    hierarchy = ex.infer_regions(ex.load("les-miserables"), effort=0.05)
    printed = ex.figure(hierarchy, "icicle", k=60).axes[0].texts
    plot = hv.render(ex.plot(hierarchy, "icicle", k=60), backend="bokeh")
    [names] = [own for own in plot.renderers if "room_up" in own.data_source.data]
    assert len(printed) < len(names.data_source.data["text"]) == 2 + 5 + 12 + 60
    assert names.view.filter.args["plot"] is plot
