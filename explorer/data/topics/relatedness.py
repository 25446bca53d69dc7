"""How badly a heading fits a page: by the links and a site's folders, or by its present menu."""

from typing import NamedTuple

import numpy as np
from numba import uint64

from explorer.compiling import inlined, kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.topics.folders import NO_FOLDERS, Folders
from explorer.data.topics.sections import DETOUR, Sections
from explorer.data.topics.walks import UNRELATED


class Relatedness(NamedTuple):
    """A node's row and column in the `table` of `walked` is its `group`. Any part can be empty."""

    table: Array = np.zeros((0, 0), np.uint8)
    group: Nodes = np.zeros(0, np.int32)
    folders: Folders = NO_FOLDERS
    sections: Sections = Sections()

    def on_offer(self, root: int) -> Floats | float:
        """For each page, what all headings together could take off its `misfit`."""
        if len(self.sections.price):
            return np.asarray(self.sections.as_matrix().sum(axis=1))
        return DETOUR * self.folders.indexes_of(root) if len(self.folders.stop) else 0.0


@inlined
def misfit(related: Relatedness, page: int, heading: int) -> float:
    """What a page pays for a heading, in clicks. It is below 0 for one that it must not skip."""
    folders, sections = related.folders, related.sections
    if len(sections.price):
        low, high = sections.indptr[page], sections.indptr[page + 1]
        while low < high:
            middle = (low + high) >> 1
            if sections.headings[middle] == heading:
                return float(sections.price[heading] - sections.worth[middle])
            low, high = (middle + 1, high) if sections.headings[middle] < heading else (low, middle)
        return float(sections.price[heading])
    row, column = related.group[uint64(page)], related.group[uint64(heading)]
    unrelated = float(related.table[uint64(row), uint64(column)])
    if len(folders.stop):
        own, other = folders.of_page[page], folders.of_page[heading]
        headed = folders.headed[heading]
        if headed >= 0 and headed <= own < folders.stop[headed]:
            return -DETOUR
        if max(own, other) >= folders.stop[min(own, other)]:
            return DETOUR
        if own == other and own > 0:
            unrelated /= 2
    return unrelated * unrelated * (DETOUR / UNRELATED**2)


@kernel
def misfit_table(related: Relatedness, headings: Array, pages: Array) -> Array:
    """A row for each heading."""
    table = np.empty((len(headings), len(pages)), np.float32)
    for row in range(len(headings)):
        for column in range(len(pages)):
            table[row, column] = misfit(related, pages[column], headings[row])
    return table
