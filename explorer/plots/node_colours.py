"""Colours for nodes or places, from a Series of the caller's own values."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource, HoverTool, LinearColorMapper, Plot
from bokeh.models.renderers import GlyphRenderer
from bokeh.transform import transform
from pandas.api.types import is_any_real_numeric_dtype

from explorer.data.arrays import Array
from explorer.data.originals import node_index, positions_in
from explorer.errors import ExplorerError, some
from explorer.plots import palette
from explorer.plots.legend import Key
from explorer.plots.maps.colouring import distinct_colours

_MOST_KEYS = 20
_LONGEST_KEY = 40
_NO_VALUE = Key("box", palette.LINK, "no value")


class NodeColours(NamedTuple):
    """A colour and a value for each node, with the legend. Only numbers have `limits`."""

    name: str
    colours: list[str]
    values: Array
    keys: list[Key]
    limits: tuple[float, float] | None = None

    def apply(self, plot: Plot, renderer: GlyphRenderer) -> None:
        """Colour a renderer that has one row for each node, and show the values on hover."""
        source = renderer.data_source
        assert isinstance(source, ColumnDataSource)
        source.data.update(colour=self.colours, value=self.values)
        if self.limits:
            low, high = self.limits
            mapper = LinearColorMapper(
                palette=palette.VALUES, low=low, high=high, nan_color=_NO_VALUE.colour
            )
            renderer.glyph.update(fill_color=transform("value", mapper))
        else:
            renderer.glyph.update(fill_color="colour")
        for tool in plot.tools:
            if isinstance(tool, HoverTool) and renderer in tool.renderers:
                assert isinstance(tool.tooltips, list)
                tool.update(tooltips=[*tool.tooltips, ("value", "@value")])


def node_colours(series: pd.Series, nodes: Sequence[Hashable]) -> NodeColours:
    """Put numbers on a linear scale, and give any other values a colour each."""
    values = _aligned(series, nodes)
    name = "value" if series.name is None else str(series.name)
    if is_any_real_numeric_dtype(series.dtype):
        return _by_number(name, values.to_numpy(float, na_value=np.nan))
    return _by_category(name, values)


def _aligned(series: pd.Series, nodes: Sequence[Hashable]) -> pd.Series:
    """The values in the order of the nodes. A label also matches a node with the same text."""
    if not isinstance(series, pd.Series):
        raise ExplorerError(
            f"colour must be a pandas Series indexed by node, not a {type(series).__name__}."
        )
    labels = node_index(list(series.index))
    texts = pd.Index([str(label) for label in labels], dtype=object)
    is_repeated = labels.duplicated() | texts.duplicated()
    if is_repeated.any():
        repeated = texts[is_repeated].unique().tolist()
        raise ExplorerError(f"colour has more than one value for {some(repeated)}.")
    positions = positions_in(labels, nodes)
    if (positions < 0).all():
        ids = [str(node) for node in nodes]
        raise ExplorerError(
            f"The index of colour names none of the nodes, whose ids are {some(ids)}."
        )
    if not is_any_real_numeric_dtype(series.dtype):
        series = series.astype("category")
    return series.reset_index(drop=True).reindex(positions)  # -1 gets a missing value


def _by_number(name: str, numbers: Array) -> NodeColours:
    is_known = np.isfinite(numbers)
    if not is_known.any():
        raise ExplorerError("colour has no finite number for any of the nodes.")
    low, high = float(numbers[is_known].min()), float(numbers[is_known].max())
    if low == high:
        margin = abs(low) / 2 or 1
        low, high = low - margin, high + margin
    shares = (np.where(is_known, numbers, low) - low) / (high - low)
    steps = np.minimum(shares * len(palette.VALUES), len(palette.VALUES) - 1).astype(int)
    colours = np.where(is_known, np.array(palette.VALUES)[steps], _NO_VALUE.colour).tolist()
    keys = [Key("linear scale", "", name, ends=(low, high))]
    if not is_known.all():
        keys.append(_NO_VALUE)
    return NodeColours(name, colours, np.where(is_known, numbers, np.nan), keys, (low, high))


def _by_category(name: str, values: pd.Series) -> NodeColours:
    """Unused categories keep their colours, so that pictures of parts of a Series agree."""
    codes = values.cat.codes.to_numpy()
    texts = [str(category) for category in values.cat.categories]
    colours = distinct_colours(len(texts))
    used = np.unique(codes[codes >= 0])
    keys = [Key("box", colours[code], texts[code][:_LONGEST_KEY]) for code in used[:_MOST_KEYS]]
    if len(used) > _MOST_KEYS:
        keys.append(Key("", "", f"and {len(used) - _MOST_KEYS:,} more values"))
    if (codes < 0).any():
        keys.append(_NO_VALUE)
    # A missing value has the code -1, which picks the last entry.
    of_nodes = np.array([*colours, _NO_VALUE.colour])[codes].tolist()
    return NodeColours(name, of_nodes, np.array([*texts, _NO_VALUE.text], object)[codes], keys)
