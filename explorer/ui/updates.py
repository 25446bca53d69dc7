"""Getting changes to the browser, from a server and from a notebook."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakSet

import panel as pn
from panel.viewable import Viewable

_Method = TypeVar("_Method", bound=Callable[..., None])
_IN_NOTEBOOKS: WeakSet[Viewable] = WeakSet()


def embed(layout: Viewable) -> None:
    """Note a layout that a notebook shows."""
    _IN_NOTEBOOKS.add(layout)


@contextmanager
def batched(freeze: bool = False) -> Iterator[None]:
    """Send all changes of a handler together. Every handler runs under this.

    On a server, a change could else overtake its figure. In a notebook, Panel's `hold` would drop
    changes and leave later input unheard, and changes to Bokeh's figures must be pushed.
    """
    document = pn.state.curdoc
    if document is not None and document.session_context is not None:
        with pn.io.hold(freeze=freeze):
            yield
    else:
        yield
        pn.io.push_notebook(*_IN_NOTEBOOKS)


def update(component: Any, **values: Any) -> None:
    """Set those parameters that differ. Setting one to the value that it has takes time too."""
    changes = {name: value for name, value in values.items() if getattr(component, name) != value}
    if changes:
        component.param.update(**changes)


def when_changed(draw: _Method) -> _Method:
    """Skip a call of a view's method if its arguments are those of the call before."""
    name = f"last arguments of {draw.__name__}"

    @wraps(draw)
    def draw_if_changed(view: Any, *arguments: Any) -> None:
        before = vars(view).get(name)
        if before is None or not all(map(_is_same, before, arguments)):
            vars(view)[name] = arguments
            draw(view, *arguments)

    return cast(_Method, draw_if_changed)


def _is_same(one: Any, other: Any) -> bool:
    """Arrays, and tuples that hold some, are the same only as themselves."""
    if one is other:
        return True
    try:
        return hash(one) == hash(other) and bool(one == other)
    except TypeError:
        return False
