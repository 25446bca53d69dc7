"""How much memory a value holds."""

import gc
import sys
from types import FrameType, FunctionType, MethodType, ModuleType

import numpy as np
import pandas as pd
import shapely
from bokeh.document import Document
from bokeh.model import Model
from panel.viewable import Viewable

# Through code and through what is drawn, the whole process could be reached.
_NOT_DATA = (type, ModuleType, FunctionType, MethodType, FrameType, Viewable, Model, Document)
_PLAIN = str | int | float | shapely.Geometry | None
_SAMPLE = 200
_PER_COORDINATE = 24


def bytes_held(value: object, seen: dict[int, object]) -> int:
    """Estimate the bytes of all data that can be reached from a value, and add it to `seen`.

    What is in `seen` already, by its id, is not counted again.
    """
    size, pending = 0, [value]
    while pending:
        one = pending.pop()
        if id(one) in seen or issubclass(type(one), _NOT_DATA):
            continue
        seen[id(one)] = one
        size += sys.getsizeof(one)
        if isinstance(one, pd.DataFrame | pd.Series | pd.Index):
            continue  # their size includes their content
        parts = _parts_of(one)
        if isinstance(one, np.ndarray) and not isinstance(one.base, np.ndarray | None):
            size += one.nbytes  # an array that numba made does not count its own buffer
        # Walking through millions of names would stall every page.
        sample = parts[:: len(parts) // _SAMPLE | 1]
        if len(parts) > _SAMPLE and all(isinstance(part, _PLAIN) for part in sample):
            size += sum(map(_plain_size, sample)) * len(parts) // len(sample)
        elif isinstance(one, shapely.Geometry):
            size += _plain_size(one)
        else:
            pending += parts
    return size


def _parts_of(value: object) -> list[object]:
    if not isinstance(value, np.ndarray):
        return gc.get_referents(value)
    if isinstance(value.base, np.ndarray):
        return [value.base]
    return value.ravel().tolist() if value.dtype == object else []


def _plain_size(value: object) -> int:
    if isinstance(value, shapely.Geometry):
        return _PER_COORDINATE * int(shapely.get_num_coordinates(value))
    return sys.getsizeof(value)
