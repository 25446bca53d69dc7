from itertools import combinations

import holoviews as hv
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import shapely
from bokeh import models
from bokeh.core.validation import check_integrity
from matplotlib.colors import to_hex
from pyproj import Geod

import explorer as ex
from explorer.exports.pictures import pictures_of
from explorer.plots import palette
from explorer.plots.backdrop import Viewport, shade_edges
from explorer.plots.maps.projection import Projection
from explorer.plots.trees.layout import tree_layout
from explorer.plots.trees.repulsion import repulsion
from explorer.reading.places.atlas import us_states


@pytest.mark.parametrize("count", [40, 900])
def test_repulsion_is_close_to_the_sum_over_all_pairs(count):
    points = np.random.default_rng(0).normal(size=(count, 2)) ** 3
    apart = points[:, None] - points
    exact = (apart / ((apart**2).sum(axis=2, keepdims=True) + 0.01) ** 1.25).sum(axis=1) @ (1, 1j)
    assert np.linalg.norm(repulsion(points @ (1, 1j), 0.1) - exact) < 0.03 * np.linalg.norm(exact)


@pytest.mark.parametrize(
    "graph", [nx.path_graph(2), nx.path_graph(400), nx.star_graph(50), nx.balanced_tree(3, 4)]
)
def test_any_tree_gets_distinct_places_in_the_square(graph):
    points = tree_layout(ex.baseline(ex.load(graph)).shape)
    assert np.abs(points).max() == pytest.approx(1)
    assert len(np.unique(points, axis=0)) == len(graph)


def test_branches_hardly_cross():
    shape = ex.baseline(ex.load(nx.random_labeled_tree(200, seed=1))).shape
    points = tree_layout(shape)
    lines = [shapely.LineString(points[[node, shape.parent[node]]]) for node in shape.preorder[1:]]
    assert sum(a.crosses(b) for a, b in combinations(lines, 2)) <= 5


def test_a_small_change_moves_few_nodes():
    graph = nx.barabasi_albert_graph(300, 1, seed=2)
    before = tree_layout(ex.baseline(ex.load(graph)).shape)
    graph.remove_edge(299, next(iter(graph[299])))
    graph.add_edge(299, 0)
    after = tree_layout(ex.baseline(ex.load(graph)).shape, like=before)
    assert np.median(np.hypot(*(after - before).T)) < 0.08


def test_the_map_is_equal_area_with_insets_clear_of_the_mainland():
    states = {state.code: state.shape for state in us_states()}
    shapes = np.array(list(states.values()))
    flat = dict(zip(states, Projection.suiting(shapes).project(shapes), strict=True))
    for code, shape in states.items():
        true_area = abs(Geod(ellps="GRS80").geometry_area_perimeter(shape)[0])
        assert flat[code].area == pytest.approx(
            true_area * (0.35**2 if code == "AK" else 1), rel=0.01
        )
    for inset in ("AK", "HI"):
        assert not any(
            flat[inset].intersects(shape) for code, shape in flat.items() if code != inset
        )


def test_the_backdrop_shows_what_is_in_view():
    points, edges = np.array([[-1.0, 0.55], [1, 0.55]]), np.array([[0, 1]])
    image = shade_edges(points, edges, Viewport((0, 1), (0, 1), 10, 10))["image"][0]
    opaque = image.view(np.uint8).reshape(10, 10, 4)[..., 3] > 0
    assert opaque[5].all() and opaque.sum() == 10


@pytest.fixture(scope="module")
def run():
    return ex.evolve(ex.load(nx.karate_club_graph()), method="paper", generations=3)


@pytest.fixture(scope="module")
def states():
    return ex.infer_regions(ex.load("us-state-flights"), effort=0.05, spatial=True)


def legend_of(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def node_colours_in(figure, ids):
    _edges, nodes, _hubs = figure.axes[0].collections
    return dict(zip(ids, map(to_hex, nodes.get_facecolors()), strict=True))


def test_every_picture_renders_in_holoviews_with_its_panels_and_legend(run, states, caplog):
    guides = ex.compare_guides(run.dataset, {"best": run.best}, pairs=5)
    study = ex.sweep(run.dataset, "elite", [1, 2], runs=2, method="paper", generations=1, workers=1)
    check = ex.check_regions(ex.infer_regions(run.dataset, effort=0.05), 2)
    large = ex.baseline(ex.load(nx.balanced_tree(5, 6)))
    for result in (run, [run], states, check, guides, study, large):
        for name, build in pictures_of(result, 5).items():
            picture, shown = build(), ex.plot(result, name)
            panels = shown.values() if isinstance(shown, hv.Layout) else [shown]
            assert len(panels) == len(picture.panels)
            for panel in panels:
                assert any(len(layer) for layer in panel if not layer.label), name
            rendered = hv.render(shown, backend="bokeh")
            assert check_integrity(rendered.references()).error == []
            legend = {item.label.value for item in rendered.select({"type": models.LegendItem})}
            assert legend == {key.text for key in picture.keys if key.mark != "scale"}
    assert [record.message for record in caplog.records if record.levelname != "DEBUG"] == []


def test_holoviews_pictures_hold_the_data_and_compose(run, states):
    history = ex.plot(run, "history")
    curves = [layer["y"].tolist() for layer in history if isinstance(layer, hv.Curve)]
    assert run.history["best"].tolist() in curves
    composed = hv.render(history * hv.Curve([(0, 2), (50, 2)]), backend="bokeh")
    assert composed.x_range.end >= 50 and composed.yaxis[0].axis_label == "stretch (log)"

    places = ex.plot(states, k=3).Places.I
    regions = places.dimension_values("region", expanded=False).astype(int)
    assert regions.tolist() == states.section(3).tolist()

    tree = ex.plot(run).opts({"Points.Nodes": {"color": "red"}}, backend="bokeh")
    glyphs = [renderer.glyph for renderer in hv.render(tree, backend="bokeh").renderers]
    assert [getattr(glyph, "fill_color", None) for glyph in glyphs].count("red") == 1


def test_nodes_are_coloured_by_numbers_whatever_the_order_and_type_of_the_labels(run):
    values = pd.Series({33: 10.0, 5: -2.0, 0: np.inf, 99: 1e9}, name="wealth")
    ids = run.dataset.network.ids
    figure = ex.figure(run, colour=values)
    colours = node_colours_in(figure, ids)
    assert (colours.pop("5"), colours.pop("33")) == (
        to_hex(palette.VALUES[0]),
        to_hex(palette.VALUES[-1]),
    )
    assert set(colours.values()) == {palette.LINK} and "no value" in legend_of(figure)
    assert (figure.axes[1].get_xlabel(), figure.axes[1].get_xlim()) == ("wealth", (-2, 10))
    assert ex.plot(run, colour=values).Nodes.I["value"][ids.index("5")] == -2


@pytest.mark.parametrize(
    "values",
    [["b", "a", "b"], [True, False, True], pd.Categorical([7, 3, 7]), [(2, 1), (1,), (2, 1)]],
)
def test_nodes_are_coloured_by_categories(run, values):
    series = pd.Series(values, [4, 9, 2])
    figure = ex.figure(run, colour=series)
    colours = node_colours_in(figure, run.dataset.network.ids)
    first, second = palette.REGIONS[:2]
    assert [colours[id_] for id_ in "4921"] == [second, first, second, palette.LINK]
    assert legend_of(figure)[:3] == [str(series[9]), str(series[4]), "no value"]


@pytest.mark.parametrize("own", [float, lambda number: (number, "a")], ids=["floats", "tuples"])
def test_pictures_know_the_callers_own_nodes(own):
    links = [(own(first), own(second), 1) for first, second in nx.barbell_graph(4, 0).edges]
    data = ex.load(nx.Graph([link[:2] for link in links]))
    from_frame = ex.load(pd.DataFrame(links, columns=["from", "to", "count"]))
    for dataset in (data, from_frame):
        hierarchy = ex.infer_regions(dataset, effort=0.05)
        main_places = ex.region_table(dataset, hierarchy.section(2))["members"].str[0]
        assert set(main_places) == {own(3), own(4)}
        for text, (region, node) in zip(
            legend_of(ex.figure(hierarchy, k=2)), main_places.items(), strict=True
        ):
            assert text.startswith(f"{region}. {node}")
        section = hierarchy.section(2)
        nodes = ex.plot(ex.baseline(dataset), colour=section[::-1]).Nodes.I
        assert nodes["value"].tolist() == section.tolist()
        places = ex.plot(hierarchy, colour=pd.Series({own(7): 2.5})).Places.I
        assert dataset.nodes[places["value"] == 2.5].tolist() == [own(7)]


def test_places_are_coloured_by_a_series(states):
    colour = pd.Series({"TX": "south", "MN": "north"})
    places = ex.plot(states, colour=colour).Places.I
    names, colours = (places.dimension_values(name, expanded=False) for name in ("name", "color"))
    found = dict(zip(names, colours, strict=True))
    assert (found["Minnesota"], found["Texas"], found["Ohio"]) == (
        *palette.REGIONS[:2],
        palette.LINK,
    )


def test_a_callers_text_is_neither_formatted_nor_typeset_nor_html():
    text = r"$$a$$ {b} \(c\) <i>"
    graph = nx.path_graph(4)
    graph.name = text
    tree_run = ex.evolve(ex.load(graph), generations=1)
    rendered = hv.render(ex.plot(tree_run, colour=pd.Series({0: 1}, name=text)), backend="bokeh")
    for shown in (rendered.title.text, rendered.select_one({"type": models.ColorBar}).title):
        assert text in shown.replace("\u2060", "") and "$$" not in shown and "\\(" not in shown
    layout = hv.render(ex.plot(tree_run, "structure"), backend="bokeh")
    assert "{b}" in (title := layout.select_one({"type": models.Div}).text) and "<i>" not in title


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"what": "map"}, "one of tree, structure, history"),
        ({"what": "history", "colour": pd.Series({0: 1})}, "not to history"),
        ({"colour": "red"}, "must be a pandas Series"),
        ({"colour": pd.Series({"x": 1})}, "names none of the nodes"),
        ({"colour": pd.Series([1, 2], [0, "0"])}, "more than one value for '0'"),
        ({"colour": pd.Series({0: np.nan})}, "no finite number"),
    ],
)
def test_a_picture_that_cannot_be_made_is_refused(run, options, message):
    with pytest.raises(ex.ExplorerError, match=message):
        ex.figure(run, **options)


def test_a_figure_shows_in_a_notebook(run):
    assert ex.figure(run)._repr_png_().startswith(b"\x89PNG")


def test_a_sample_of_flows_has_the_largest_and_says_so():
    flows = np.random.default_rng(0).lognormal(0, 1, (80, 80)) * (1 - np.eye(80))
    axes = ex.figure(ex.infer_regions(ex.load(flows), effort=0.01), "fit").axes[0]
    assert axes.get_title("left").startswith("4,000 of 6,320 flows")
    shown = np.sort(axes.collections[0].get_offsets()[:, 1])
    assert shown[-100:].tolist() == pytest.approx(np.sort(flows.ravel())[-100:].tolist())
