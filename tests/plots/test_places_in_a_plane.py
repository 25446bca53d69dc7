"""Places whose x and y are not longitude and latitude."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import explorer as ex
from explorer.plots.maps.basemap import map_of

FLOWS = pd.DataFrame({"from": range(20), "to": np.roll(range(20), 1)})


@pytest.mark.parametrize("unit", [1e-3, 40, 1e7])
def test_a_plane_keeps_its_shape_and_unit_in_maps_distances_and_files(unit, tmp_path):
    spots = unit * np.random.default_rng(0).uniform(0, (2, 1), (20, 2))
    table = pd.DataFrame(spots, columns=["x", "y"]).reset_index(names="id")
    ex.save(
        ex.infer_regions(ex.load(FLOWS, table, crs="plane"), effort=0.01), tmp_path / "a.hierarchy"
    )
    hierarchy = ex.reopen(tmp_path / "a.hierarchy")
    data, basemap = hierarchy.dataset, map_of(hierarchy.dataset.places)
    spots = spots[data.nodes]
    assert data.place_distances() == pytest.approx(squareform(pdist(spots)), rel=1e-4)
    drawn = pdist(basemap.sites) / pdist(spots)
    assert drawn == pytest.approx(drawn[0], rel=1e-4)
    assert basemap.scale is None and not basemap.backdrop_names
    ex.export(hierarchy, tmp_path / "regions.geojson", k=1)
    [region] = json.loads((tmp_path / "regions.geojson").read_text())["features"]
    assert np.sort(region["geometry"]["coordinates"], 0) == pytest.approx(np.sort(spots, 0))
