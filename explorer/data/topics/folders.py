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
    all folders have one of their own. `is_inside` marks those that have an index above them.
    """

    of_page: Nodes
    headed: Nodes
    stop: Nodes
    is_inside: Array


NO_FOLDERS = Folders(*(np.zeros(0, kind) for kind in (np.int32, np.int32, np.int32, bool)))


def folders_of(ids: Sequence[str], links: sparse.csr_array) -> Folders | None:
    """Those of a site's pages, or None if no folder holds just a part of them.

    >>> ids = ["/", "/a/", "/a/x", "/b/y.html", "/b/z.html"]
    >>> folders = folders_of(ids, sparse.csr_array((5, 5)))
    >>> folders.of_page.tolist(), folders.is_inside.tolist()
    ([0, 1, 1, 2, 2], [False, False, True, False, False])
    """
    paths = [_parts_of(id_) for id_ in ids]
    holding = {path[:length] for path in paths for length in range(len(path))}
    own = [path if path in holding else path[:-1] for path in paths]
    # A home page alone above one folder, such as /docs/, does not make that a section.
    names = zip(*sorted(own, key=len)[1:], strict=False)
    shared = len(list(takewhile(lambda at_one_depth: len(set(at_one_depth)) == 1, names)))
    folders = sorted({folder[shared:] for folder in own})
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
    _add_lists(headed, of_page, np.array([bool(folder) for folder in folders]), links)
    indexed = np.unique(headed[headed >= 0])
    opened = np.bincount(indexed, minlength=len(stop) + 1)
    above = (opened - np.bincount(stop[indexed], minlength=len(opened))).cumsum()[of_page]
    return Folders(of_page, headed, stop, above > (headed == of_page))


def _add_lists(headed: Nodes, of_page: Nodes, is_real: Array, links: sparse.csr_array) -> None:
    """A folder without an index takes the page that links to most of it, and mostly to it."""
    count = len(of_page)
    into = (links @ sparse.csr_array((np.ones(count), (np.arange(count), of_page)))).tocoo()
    pages, folders = into.coords
    fit = into.data / np.maximum(np.bincount(of_page)[folders], links.sum(axis=1)[pages])
    is_open = is_real.copy()
    is_open[headed[headed >= 0]] = False
    fitting = np.flatnonzero((fit > 0.5) & (into.data > 1))
    for at in fitting[np.argsort(-fit[fitting], kind="stable")]:
        if is_open[folders[at]] and headed[pages[at]] < 0:
            headed[pages[at]], is_open[folders[at]] = folders[at], False


def is_path(id_: str) -> bool:
    return id_.startswith(("http://", "https://", "/")) or id_.endswith((".html", ".htm", ".md"))


def _parts_of(id_: str) -> tuple[str, ...]:
    """An index page goes by its folder's name."""
    path = id_.partition("?")[0]
    if path.startswith(("http://", "https://")):
        path = path.partition("//")[2].partition("/")[2]
    parts = [part for part in path.split("/") if part]
    return tuple(parts[:-1] if parts and parts[-1].startswith("index.") else parts)
