"""How unrelated a heading is to a page, by the links, a site's folders and its present menu."""

from typing import NamedTuple

import numpy as np
from numba import njit

from explorer.data.arrays import Array, Nodes
from explorer.data.shape import Shape
from explorer.data.topics.folders import NO_FOLDERS, Folders
from explorer.data.topics.walks import UNRELATED

_NO_NODES = np.zeros(0, np.int32)


class Relatedness(NamedTuple):
    """A node's row and column in the `table` of `walked` is its `group`. Any part can be empty."""

    table: Array = np.zeros((0, 0), np.uint8)
    group: Nodes = _NO_NODES
    folders: Folders = NO_FOLDERS
    menu: Shape = Shape(*[_NO_NODES] * 5)


@njit(cache=True, nogil=True, inline="always")
def unrelatedness(related: Relatedness, page: int, heading: int) -> int:
    """From 0 to `UNRELATED`."""
    value = int(related.table[related.group[page], related.group[heading]])
    folders, menu = related.folders, related.menu
    if len(folders.stop):
        own, other, headed = (
            folders.of_page[page],
            folders.of_page[heading],
            folders.headed[heading],
        )
        if headed >= 0 and headed <= own < folders.stop[headed]:
            return 0
        if max(own, other) >= folders.stop[min(own, other)]:
            value = UNRELATED
    if len(menu.parent):
        is_below = 0 <= menu.position[page] - menu.position[heading] < menu.size[heading]
        if is_below or menu.parent[page] == menu.parent[heading]:
            return value // 2
    return value


@njit(cache=True, nogil=True)
def unrelatedness_table(related: Relatedness, headings: Array, pages: Array) -> Array:
    """A row for each heading."""
    table = np.empty((len(headings), len(pages)), np.uint8)
    for row in range(len(headings)):
        for column in range(len(pages)):
            table[row, column] = unrelatedness(related, pages[column], headings[row])
    return table
