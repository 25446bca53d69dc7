"""Which column is which, in a table of edges to keep or of visits. Files and frames share this."""

import re
from collections.abc import Callable, Sequence

from explorer.errors import ExplorerError

_LINK_STARTS = ("from", "source", "origin")
_HEADINGS = {"heading", "category", "section", "folder", "menu", "above"}
_NODES = {"node", "page", "id", "url", "path", "title", "name"}
_SUBORDINATES = {"sub", "below", *(f"sub{word}" for word in _HEADINGS | _NODES)}
_COUNTS = {
    "count", "counts", "visits", "views", "pageviews", "hits", "sessions", "clicks", "visitors",
    "users", "impressions", "traffic", "weight",
}  # fmt: skip


def is_parent_first(names: Sequence[str], table: str) -> bool:
    """The child is first unless the names say otherwise. Those of a link could mean either.

    >>> [is_parent_first(["node", other], "pins") for other in ("parent", "child", "child of")]
    [False, True, False]
    """
    first, second = map(_height, names)
    if first != second:
        return first > second
    if first or any(word in name.casefold() for name in names for word in _LINK_STARTS):
        raise _unclear(table, names, "the parent", "child and parent")
    return _only(names, lambda name: _words(name) == ["node"]) == 1


def is_count_first(names: Sequence[str], table: str) -> bool:
    """The node is first unless the names say otherwise.

    >>> is_count_first(["Page views", "id"], "visits")
    True
    """
    if all(map(_is_count, names)):
        raise _unclear(table, names, "the node", "node and count")
    if any(map(_is_count, names)):
        return _is_count(names[0])
    return _only(names, lambda name: not _NODES.isdisjoint(_words(name)[-1:])) == 1


def _height(name: str) -> int:
    """How clearly a column's name says parent (above 0) or child (below 0)."""
    text, words = name.casefold(), _words(name)
    height = 2 * (("parent" in text) - ("child" in text))
    if height:
        return -height if words[-1] in ("of", "childof", "parentof") else height
    if not _SUBORDINATES.isdisjoint(words):
        return -1
    return int(not _HEADINGS.isdisjoint(words[-1:]))


def _is_count(name: str) -> bool:
    words = _words(name)
    return not _COUNTS.isdisjoint(words) and words[-1] not in ("id", "url")


def _only(names: Sequence[str], test: Callable[[str], bool]) -> int | None:
    """The position of the name that passes, if just one does."""
    passing = [at for at, name in enumerate(names) if test(name)]
    return passing[0] if len(passing) == 1 else None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _unclear(table: str, names: Sequence[str], role: str, wanted: str) -> ExplorerError:
    return ExplorerError(
        f"{table} has the columns {names[0]!r} and {names[1]!r}, which do not say which is {role}. "
        f"Name them {wanted}."
    )
