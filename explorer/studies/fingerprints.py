"""Telling whether a user's own functions and trees are still those that a study began with."""

import hashlib
import inspect
from collections.abc import Iterator
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np
import pandas as pd

from explorer.studies.plans import Plan
from explorer.trees.scoring.criteria import Criterion
from explorer.trees.tree import Tree


def own_fingerprint(plan: Plan) -> str | None:
    """A hash of what the plan's description knows only by name, or None if there is nothing."""
    own = [value for arm in plan.arms for value in arm.values.values() if _is_own(value)]
    if not own:
        return None
    return hashlib.sha256("\n".join(_parts(tuple(own), {})).encode()).hexdigest()


def _is_own(value: Any) -> bool:
    if isinstance(value, Criterion):
        return not value.is_built_in
    return callable(value) or isinstance(value, Tree)


def _parts(value: Any, seen: dict[int, Any]) -> Iterator[str]:
    """The code and the data that decide a result. `seen` ends the walk where it meets itself."""
    if value is None or isinstance(value, str | bytes | int | float | np.generic):
        yield repr(value)
    elif isinstance(value, tuple):
        for item in value:
            yield from _parts(item, seen)
    elif id(value) not in seen:
        seen[id(value)] = value
        yield from _parts(_contents(value), seen)


def _contents(value: Any) -> Any:
    match value:
        case list():
            return tuple(value)
        case set() | frozenset():
            return tuple(sorted(value, key=repr))
        case dict():
            return tuple(value.items())
        case np.ndarray():
            return (
                value.tolist()
                if value.dtype == object
                else hashlib.sha256(value.tobytes()).digest()
            )
        case pd.Series() | pd.DataFrame():
            return value.to_csv()
        case Tree():
            return sorted(map(sorted, value.id_edges()))
        case Criterion():
            return value.better, value.function
        case partial():
            return value.func, value.args, value.keywords
        case CodeType():
            return value.co_code, value.co_names, value.co_consts
        case MethodType():
            return value.__func__, getattr(value.__self__, "__dict__", None)
        case FunctionType():
            return _made_of(value)
    if callable(value):
        return getattr(value, "__wrapped__", _call_of(value))
    return type(value).__name__  # such as a Dataset, whose caches change as it is used


def _call_of(value: Any) -> Any:
    """An object's own method `__call__`, or the name of a class or a built-in function."""
    return value.__call__ if inspect.ismethod(value.__call__) else getattr(value, "__name__", None)


def _made_of(function: FunctionType) -> tuple[Any, ...]:
    """Its code, defaults and closure, and what it uses of its own module."""
    used = [function.__globals__.get(name) for name in _names_in(function.__code__)]
    module = function.__module__
    return (
        function.__code__,
        function.__defaults__,
        function.__kwdefaults__,
        inspect.getclosurevars(function).nonlocals,
        *(one for one in used if not callable(one) or getattr(one, "__module__", "") == module),
    )


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
