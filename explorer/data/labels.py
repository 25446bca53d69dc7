"""Which places a partition leaves without a group.

In labels from elsewhere 0 is a group, and -1 is none. Only our own sections use 0 for no region.
"""

import json
import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from explorer.data.arrays import Array
from explorer.data.components import Components
from explorer.data.dataset import Dataset
from explorer.data.originals import node_index
from explorer.errors import ExplorerError

Labels: TypeAlias = pd.Series | Mapping[Any, Any] | Sequence[Any] | Array

_IN_NO_REGION = "places in no region"  # a key of pandas's `attrs`
_NO_GROUP = re.compile(r"(-1(\.0+)?)?")
_OWN_COLUMNS = ("region", "level", "rule", "modularity")


def as_section(numbers: Array, nodes: pd.Index, name: str) -> pd.Series:
    """Region numbers as a Series that is recognised as a section when it comes back."""
    section = pd.Series(numbers, nodes, name=name, copy=True)
    section.attrs = section_mark(nodes[numbers == 0])
    return section


def section_mark(outside: pd.Index) -> dict[Hashable, str]:
    """The `attrs` of sections in which these places have 0.

    pandas passes `attrs` on to whatever is computed from a Series, so a plain flag would also mark
    `section - 1`. It copies them each time, which is quickest for one text.
    """
    return {_IN_NO_REGION: json.dumps([str(node) for node in outside])} if len(outside) else {}


def as_series(labels: Labels, nodes: pd.Index | None = None) -> pd.Series:
    """Labels by node. An array or a list has one for each of `nodes`, in their order."""
    if isinstance(labels, pd.Series):
        return labels
    if isinstance(labels, Mapping):
        return pd.Series(list(labels.values()), node_index(list(labels)))
    is_listed = isinstance(labels, list | tuple | np.ndarray)
    if not is_listed or not all(map(pd.api.types.is_hashable, labels)):
        raise TypeError(
            f"Expected a Series, a dict or an array with each place's group, not this "
            f"{type(labels).__name__}. explorer.load_groups reads one from a file or a column of "
            "the places."
        )
    if nodes is not None and len(labels) != len(nodes):
        raise ExplorerError(f"There are {len(labels):,} labels for {len(nodes):,} places.")
    return pd.Series(labels, nodes)


def label_texts(labels: pd.Series, data: Dataset | None = None) -> Array:
    """Each label as text, which is "" for a place without a group."""
    codes, values = pd.factorize(labels)
    texts = np.array([*map(_text, values.tolist()), ""], object)[codes]
    if (texts == "0").any() and _is_section(labels, texts, data):
        texts[texts == "0"] = ""
    return texts


def _text(value: Any) -> str:
    # A column of whole numbers turns to floats once a value is missing.
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return "" if _NO_GROUP.fullmatch(text) else text


def _is_section(labels: pd.Series, texts: Array, data: Dataset | None) -> bool:
    """Whether these labels, of which some are 0, came from this package: as a Series or a file."""
    zeros = {str(node) for node in labels.index[texts == "0"]}
    if _IN_NO_REGION in labels.attrs:
        return zeros <= set(json.loads(labels.attrs[_IN_NO_REGION]))
    name = str(labels.name)
    # Our column k5 runs from 1 to 5, where five clusters from elsewhere run from 0 to 4.
    if re.fullmatch(r"k\d+", name) and name[1:] in texts:
        return True
    if data is None or not (re.fullmatch(r"k\d+", name) or name in (*_OWN_COLUMNS, *data.periods)):
        return False
    parts = Components.of(data.periods.get(name, data.flows).weights)
    set_aside = data.nodes[~parts.is_counted[parts.labels]]
    return zeros <= {str(node) for node in set_aside}
