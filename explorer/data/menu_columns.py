"""Which of two columns is which, in a table of edges to keep or of visits."""

from collections.abc import Sequence

from explorer.errors import ExplorerError

CHILD, PARENT = ("child", "node"), ("parent",)
NODE, COUNT = ("node", "page", "id", "url"), ("count", "visits", "views", "pageviews", "hits")
_LINK_STARTS = ("from", "source", "origin")


def is_parent_first(names: Sequence[str], table: str) -> bool:
    """The child is first unless the names say otherwise. Those of a link could mean either."""
    for words, if_first in ((PARENT, True), (CHILD, False)):
        first, second = (_has_any(name, words) for name in names)
        if first != second:
            return first == if_first
    if any(_has_any(name, _LINK_STARTS) for name in names):
        raise ExplorerError(
            f"{table} has the columns {names[0]!r} and {names[1]!r}, which do not say which is the "
            "parent. Name them child and parent."
        )
    return False


def is_count_first(names: Sequence[str]) -> bool:
    first, second = (name.strip().casefold() in COUNT for name in names)
    return first and not second


def _has_any(name: str, words: Sequence[str]) -> bool:
    return any(word in name.casefold() for word in words)
