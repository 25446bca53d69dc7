"""What the frame needs of a page."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Page(NamedTuple):
    """`enter` and `leave` are called as the visitor comes to the page and goes from it."""

    content: Any
    enter: Callable[[], object] = lambda: None
    leave: Callable[[], object] = lambda: None
