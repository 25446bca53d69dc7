"""Getting changes to the browser, from a server and from a notebook."""

from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakSet

import panel as pn
from panel.viewable import Viewable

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
