"""The folders of a site's pages, which tell its sections better than its links do."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.arrays import Array, row_blocks
from explorer.data.relatedness import UNRELATED

_MOST_LEVELS = 4


class Folders(NamedTuple):
    """`levels` has a row for each depth, with each page's folder by number, or -1 if it lies above.

    `indexes` has the same shape, with the index page of that folder, or -1.
    """

    levels: Array
    indexes: Array

    @property
    def is_inside(self) -> Array:
        """The pages whose top folder has an index page, other than that page."""
        return np.asarray(
            (self.indexes[0] >= 0) & (self.indexes[0] != np.arange(len(self.indexes[0])))
        )

    def parting(self, unrelated: Array) -> Array:
        """A copy of a table in which pages filed apart are unrelated, and an index fits its own."""
        table, (top, *deeper) = unrelated.copy(), self.levels
        for rows in row_blocks(table):
            is_apart = top[rows, None] != top
            for own in deeper:
                is_apart |= (own[rows, None] != own) & (own[rows, None] >= 0) & (own >= 0)
            table[rows][is_apart] = UNRELATED
        for index in self.indexes:
            pages = np.flatnonzero(index >= 0)
            table[pages, index[pages]] = table[index[pages], pages] = 0
        return table


def folders_of(ids: Sequence[str]) -> Folders | None:
    """None unless the ids are paths or addresses, and some folder holds a part of them.

    >>> folders = folders_of(["/", "/a/", "/a/x", "/b/y.html", "/b/z.html"])
    >>> folders.levels.tolist(), folders.is_inside.tolist()
    ([[-1, 0, 0, 1, 1]], [False, False, True, False, False])
    """
    if not all(map(is_path, ids)):
        return None
    paths = [_parts_of(id_) for id_ in ids]
    holding = {path[:length] for path in paths for length in range(len(path))}
    folders = [path if path in holding else path[:-1] for path in paths]
    # A home page alone above one folder, such as /docs/, does not make that a section.
    names = zip(*sorted(folders, key=len)[1:], strict=False)
    shared = len(list(takewhile(lambda at_one_depth: len(set(at_one_depth)) == 1, names)))
    levels, indexes, page_at = [], [], {path: page for page, path in enumerate(paths)}
    for depth in range(shared + 1, shared + 1 + _MOST_LEVELS):
        own = [folder[:depth] if len(folder) >= depth else None for folder in folders]
        if any(own):
            levels.append(pd.factorize(np.array([path and "/".join(path) for path in own]))[0])
            indexes.append([page_at.get(path, -1) if path else -1 for path in own])
    return Folders(np.array(levels), np.array(indexes)) if levels else None


def is_path(id_: str) -> bool:
    return id_.startswith(("http://", "https://", "/")) or id_.endswith((".html", ".htm", ".md"))


def _parts_of(id_: str) -> tuple[str, ...]:
    """An index page goes by its folder's name."""
    path = id_.partition("?")[0]
    if path.startswith(("http://", "https://")):
        path = path.partition("//")[2].partition("/")[2]
    parts = [part for part in path.split("/") if part]
    return tuple(parts[:-1] if parts and parts[-1].startswith("index.") else parts)
