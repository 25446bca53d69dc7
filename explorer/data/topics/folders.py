"""The folders of a site's pages, which tell its sections better than its links do."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array, Nodes

_LAST_NAME = chr(0x10FFFF)


class Folders(NamedTuple):
    """Folders are numbered so that f holds those from f up to `stop[f]`.

    A page lies in `of_page` and is the index of `headed`, which is -1 for most. The pages above
    all folders lie in 0.
    """

    of_page: Nodes
    headed: Nodes
    stop: Nodes

    def indexes_of(self, root: int) -> Array:
        """For each page, how many other pages than the root are an index of one of its folders."""
        own = np.where(np.arange(len(self.headed)) == root, -1, self.headed)
        indexed, length = own[own >= 0], len(self.stop) + 1
        steps = np.bincount(indexed, minlength=length)
        steps -= np.bincount(self.stop[indexed], minlength=length)
        is_own = (own >= 0) & (own <= self.of_page) & (self.of_page < self.stop[own])
        return np.asarray(steps.cumsum()[self.of_page] - is_own)


NO_FOLDERS = Folders(*[np.zeros(0, np.int32)] * 3)


def folders_of(ids: Sequence[str], links: sparse.csr_array) -> Folders | None:
    """Those of a site's pages, or None if no folder holds just a part of them.

    >>> ids = ["/", "/a/", "/a/x", "/b/y.html", "/b/z.html"]
    >>> folders = folders_of(ids, sparse.csr_array((5, 5)))
    >>> folders.of_page.tolist(), folders.indexes_of(0).tolist()
    ([0, 1, 1, 2, 2], [0, 0, 1, 0, 0])
    """
    paths = [_parts_of(id_) for id_ in ids]
    holding = {path[:length] for path in paths for length in range(len(path))}
    own = [path if path in holding else path[:-1] for path in paths]
    # A home page alone above one folder, such as /docs/, does not make that a section.
    names = zip(*sorted(own, key=len)[1:], strict=False)
    shared = len(list(takewhile(lambda at_one_depth: len(set(at_one_depth)) == 1, names)))
    folders = sorted({(), *(folder[shared:] for folder in own)})
    if not any(folders):
        return None
    number = {folder: at for at, folder in enumerate(folders)}
    stop = np.array(
        [bisect_left(folders, (*folder, _LAST_NAME)) if folder else 1 for folder in folders],
        np.int32,
    )
    of_page = np.array([number[folder[shared:]] for folder in own], np.int32)
    is_index = [path in holding and len(path) > shared for path in paths]
    headed = np.where(is_index, of_page, -1).astype(np.int32)
    _add_lists(headed, of_page, links)
    return Folders(of_page, headed, stop)


def _add_lists(headed: Nodes, of_page: Nodes, links: sparse.csr_array) -> None:
    """A folder without an index takes a page that links to most of it.

    That page must link mostly to the folder, or else lie in it.
    """
    count = len(of_page)
    into = (links @ sparse.csr_array((np.ones(count), (np.arange(count), of_page)))).tocoo()
    pages, folders = into.coords
    is_inside = of_page[pages] == folders
    covered = into.data / np.maximum(np.bincount(of_page)[folders] - is_inside, 1)
    fit = np.minimum(covered, into.data / links.sum(axis=1)[pages])
    is_fitting = (fit > 0.5) & (into.data > 1) | (covered > 0.5) & is_inside
    fitting, taken = np.flatnonzero(is_fitting), {0, *headed.tolist()}
    for at in fitting[np.lexsort((pages[fitting], -fit[fitting]))]:
        if folders[at] not in taken and headed[pages[at]] < 0:
            headed[pages[at]] = folders[at]
            taken.add(folders[at])


def is_path(id_: str) -> bool:
    return id_.startswith(("http://", "https://", "/")) or id_.endswith((".html", ".htm", ".md"))


def _parts_of(id_: str) -> tuple[str, ...]:
    """An index page goes by its folder's name."""
    path = id_.partition("?")[0]
    if path.startswith(("http://", "https://")):
        path = path.partition("//")[2].partition("/")[2]
    parts = [part for part in path.split("/") if part]
    return tuple(parts[:-1] if parts and parts[-1].startswith("index.") else parts)
